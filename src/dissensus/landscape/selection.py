"""A consultation with its participants reordered, left out or repeated."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, Positions
from dissensus.inference.protocol import Indices


def taking(seen: Consultation, people: Indices, statements: Indices | None = None) -> Consultation:
    """These participants, who may repeat, and all the statements, in this order or their own."""
    statements = np.arange(len(seen.statements)) if statements is None else statements
    count = len(seen.participants)
    position = np.argsort(statements).astype(np.int32)

    def rows_of(voter: Indices) -> tuple[Indices, Positions]:
        """The rows of each of the `people` in turn, and whose each is."""
        cast = np.bincount(voter, minlength=count)
        owner = np.repeat(np.arange(len(people), dtype=np.int32), cast[people])
        shift = (cast.cumsum() - cast)[people] - (cast[people].cumsum() - cast[people])
        return np.arange(len(owner)) + shift[owner], owner

    def regrouped(grouping: Grouping) -> Grouping:
        group = grouping.group[people]
        used = np.bincount(group - NONE, minlength=len(grouping.names) + 1)[1:] > 0
        kept = np.append(used.cumsum() - 1, NONE)
        return Grouping(tuple(compress(grouping.names, used)), kept[group])

    (rows, voter), (pair_rows, chooser) = map(
        rows_of, (seen.votes.participant, seen.pairwise.participant)
    )
    votes, pairs, copies = seen.votes[rows], seen.pairwise[pair_rows], Counter[str]()
    ids = [seen.participants[at] for at in people.tolist()]
    for at, id_ in enumerate(ids if np.bincount(people).max() > 1 else ()):
        copies[id_] += 1
        ids[at] = id_ if copies[id_] == 1 else f"{id_} (copy {copies[id_]})"
    return replace(
        seen,
        participants=tuple(ids),
        statements=tuple(seen.statements[at] for at in statements),
        votes=replace(votes, participant=voter, statement=position[votes.statement]),
        details=tuple(seen.details[at] for at in statements),
        attributes={name: regrouped(one) for name, one in seen.attributes.items()},
        polis_groups=seen.polis_groups and regrouped(seen.polis_groups),
        pairwise=replace(
            pairs, participant=chooser, first=position[pairs.first], second=position[pairs.second]
        ),
        weights=None if seen.weights is None else seen.weights[people],
    )

"""A consultation with its participants reordered, left out or repeated."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, Positions, locate
from dissensus.inference.canonical import canonical_order
from dissensus.inference.protocol import Indices
from dissensus.landscape.blocks import Block


def taking(seen: Consultation, people: Indices, statements: Indices | None = None) -> Consultation:
    """These participants, who may repeat, and all the statements that they voted on, or more."""
    statements = np.arange(len(seen.statements)) if statements is None else statements
    count = len(seen.participants)
    position = np.full(len(seen.statements), NONE, np.int32)
    position[statements] = np.arange(len(statements))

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
    for at, id_ in enumerate(ids if np.any(np.bincount(people) > 1) else ()):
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
        earlier=None,
    )


def canonical(consultation: Consultation) -> tuple[Consultation, Indices, Indices]:
    """In an order that owes nothing to ids, and where each participant and statement went."""
    order = canonical_order(consultation)
    return (
        taking(consultation, *order),
        np.argsort(order.participants),
        np.argsort(order.statements),
    )


def counted_out(
    consultation: Consultation, counts: NDArray[np.float64], blocks: tuple[Block, ...]
) -> tuple[Consultation, tuple[Block, ...]]:
    """With a participant for each person whom a count stands for. Such copies make no block."""
    people = np.repeat(np.arange(len(counts)), counts.astype(np.intp))
    source = consultation.source.counting(
        int(np.sum(counts == 0)), "participant", "left out with a count of 0"
    )
    copies = replace(taking(consultation, people), weights=None, source=source)

    def with_copies(block: Block) -> Block:
        members = np.isin(people, locate(block.members, consultation.participants))
        return replace(block, members=tuple(compress(copies.participants, members)))

    return copies, tuple(block for block in map(with_copies, blocks) if block.members)


def without_votes(consultation: Consultation, people: NDArray[np.bool_]) -> Consultation:
    """These people are still participants, but cast no vote."""
    if not people.any():
        return consultation
    votes, pairwise = consultation.votes, consultation.pairwise
    return replace(
        consultation,
        votes=votes[~people[votes.participant]],
        pairwise=pairwise[~people[pairwise.participant]],
    )

"""Dividing votes into those that a model may see and those that judge it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation, Statement
from dissensus.data.votes import NONE, PASS, Grouping, Votes, in_natural_order, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.protocol import Indices
from dissensus.inference.tuning import VALIDATION_SHARE
from dissensus.progress import notice
from dissensus.readers.consultations.export import check_ids_match
from dissensus.wording import counted

TEST_SHARE = 0.15
FEWEST_VOTES = 20


@dataclass(frozen=True, eq=False)
class Split:
    """`seen` is all that a model gets. Validation and test votes are agrees and disagrees."""

    seen: Consultation
    validation: Votes
    test: Votes
    seed: tuple[int, int]
    withheld: tuple[Votes, ...] = ()  # real votes that neither train nor judge the model

    def generator(self, stream: int) -> np.random.Generator:
        """Numbers that depend on the split alone, and not on which other models are audited."""
        return np.random.default_rng([*self.seed, stream])


def random_split(consultation: Consultation, seed: int = 0, number: int = 0) -> Split:
    """70% of the agrees and disagrees for training, 15% for validation and 15% for the test."""
    votes = consultation.votes
    cast = np.flatnonzero(votes.value != PASS)
    if len(cast) < FEWEST_VOTES:
        raise InputError(
            f"An audit needs {FEWEST_VOTES} agrees and disagrees to hold some back, "
            f"and there are {len(cast)}",
            ("Collect more votes, or give held-out ones with ", Option("test")),
        )
    shuffled = np.random.default_rng([seed, number]).permutation(cast)
    ends = np.cumsum([round(share * len(cast)) for share in (TEST_SHARE, VALIDATION_SHARE)])
    test, validation, _ = (np.sort(part) for part in np.split(shuffled, ends))
    seen = _hiding(consultation, np.r_[test, validation])
    return Split(seen, votes[validation], votes[test], (seed, number))


def thinned(split: Split, most: int) -> Split:
    """Leave each participant at most `most` training votes, at random, and no pairwise ones."""
    seen, votes = split.seen, split.seen.votes.without_passes()
    votes = votes[np.lexsort((split.generator(4).random(len(votes)), votes.participant))]
    kept = np.arange(len(votes)) - np.searchsorted(votes.participant, votes.participant) < most
    seen = replace(seen, votes=votes[kept], pairwise=seen.pairwise[:0])
    return replace(split, seen=seen, withheld=(*split.withheld, votes[~kept]))


def given_split(
    consultation: Consultation, test: Consultation, seed: int = 0
) -> tuple[Consultation, Split]:
    """Both sets of votes as one consultation, and the split that holds `test` back.

    A model gets all of `consultation`, so there are no validation votes. Statements that it
    left out are left out of `test` too.
    """
    refusal = partial(InputError, file="the test set")
    check_ids_match(refusal, test.participants, consultation.participants, "participant")
    test = _without_statements(test, consultation.source.left_out)
    known = _with_ids_of(consultation, test)
    held = _renumbered(test, known).without_passes()
    _check_held_out(consultation, known, held)
    joined = replace(known, votes=concatenated(known.votes, held))
    hidden = np.flatnonzero(np.isin(cell_keys(joined.votes), cell_keys(held)))
    return joined, Split(_hiding(joined, hidden), held[:0], held, (seed, 0))


def concatenated(*parts: Votes) -> Votes:
    columns = zip(*((part.participant, part.statement, part.value) for part in parts), strict=True)
    return Votes(*map(np.concatenate, columns))


def cell_keys(votes: Votes) -> NDArray[np.int64]:
    return cell_key(votes.participant, votes.statement)


def cell_key(participant: Indices, statement: Indices) -> NDArray[np.int64]:
    """One number per cell, rising by participant and then by statement."""
    return (participant.astype(np.int64) << 32) + statement


def _hiding(consultation: Consultation, rows: Indices) -> Consultation:
    """Without these votes, or anything else that gives them away.

    Polis made its groups from all votes, and a pairwise vote such as "I agree with both" can
    repeat a hidden one.
    """
    hidden, pairs = cell_keys(consultation.votes[rows]), consultation.pairwise
    telling = np.isin(cell_key(pairs.participant, np.stack([pairs.first, pairs.second])), hidden)
    return replace(
        consultation,
        votes=consultation.votes[np.delete(np.arange(len(consultation.votes)), rows)],
        pairwise=pairs[~(telling[0] | telling[1])],
        polis_groups=None,
    )


def _without_statements(test: Consultation, unwanted: Collection[str]) -> Consultation:
    votes = test.votes[~np.isin(test.statements, [*unwanted])[test.votes.statement]]
    if not len(votes):
        raise InputError("Every test vote is on a statement that the consultation leaves out")
    if dropped := len(test.votes) - len(votes):
        notice(
            f"Left out {counted(dropped, 'test vote')} on rejected, meta or excluded statements."
        )
    return replace(test, votes=votes)


def _with_ids_of(consultation: Consultation, other: Consultation) -> Consultation:
    """The same votes, with room for the participants and statements of `other`'s votes."""
    voters = (other.participants[at] for at in np.unique(other.votes.participant))
    subjects = (other.statements[at] for at in np.unique(other.votes.statement))
    participants = in_natural_order([*consultation.participants, *voters])
    statements = in_natural_order([*consultation.statements, *subjects])
    row = locate(consultation.participants, participants)
    column = locate(consultation.statements, statements)
    details: dict[str, Statement] = {}
    for part in (other, consultation):
        details |= zip(part.statements, part.details, strict=True)
    votes, pairs = consultation.votes, consultation.pairwise
    return Consultation(
        participants,
        statements,
        Votes(row[votes.participant], column[votes.statement], votes.value),
        tuple(details[name] for name in statements),
        {
            name: _joined_attribute(name, [other, consultation], participants)
            for name in consultation.attributes
        },
        pairwise=type(pairs)(
            row[pairs.participant], column[pairs.first], column[pairs.second], pairs.choice
        ),
        source=consultation.source,
    )


def _joined_attribute(
    name: str, parts: Sequence[Consultation], participants: Sequence[str]
) -> Grouping:
    labels = {
        participant: grouping.names[group]
        for part in parts
        if (grouping := part.attributes.get(name))
        for participant, group in zip(part.participants, grouping.group, strict=True)
        if group != NONE
    }
    return Grouping.from_labels([labels.get(participant) for participant in participants])


def _renumbered(part: Consultation, whole: Consultation) -> Votes:
    row = locate(part.participants, whole.participants)
    column = locate(part.statements, whole.statements)
    return Votes(row[part.votes.participant], column[part.votes.statement], part.votes.value)


def _check_held_out(consultation: Consultation, known: Consultation, held: Votes) -> None:
    if not len(held):
        raise InputError("Every test vote is a pass", "Give agrees and disagrees to test on")
    leaked = held[np.isin(cell_keys(held), cell_keys(known.votes))]
    if len(leaked):
        raise InputError(
            f"The consultation already holds {counted(len(leaked), 'test vote')}, such as that of "
            f"participant {known.participants[leaked.participant[0]]!r} on statement "
            f"{known.statements[leaked.statement[0]]!r}",
            "Remove the test votes from the export, so that no model can see them",
        )
    new_people = locate(known.participants, consultation.participants)[held.participant] == NONE
    new_statements = locate(known.statements, consultation.statements)[held.statement] == NONE
    if new := np.count_nonzero(new_people | new_statements):
        notice(
            f"Scoring {counted(new, 'test vote')} whose participant or statement "
            "is not in the consultation."
        )

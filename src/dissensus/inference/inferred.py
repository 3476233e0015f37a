"""A consultation together with what a model makes of its missing votes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation, Statement
from dissensus.data.names import as_text
from dissensus.data.votes import AGREE, DISAGREE, NONE, Grouping, Positions, locate
from dissensus.errors import InputError
from dissensus.inference.completion import UNSEEN, Block, blocks, by_quota, predict
from dissensus.inference.protocol import Prediction, Probabilities, VoteModel
from dissensus.inference.registry import model_named
from dissensus.results import Displayed, Summary
from dissensus.wording import counted


@dataclass(frozen=True, slots=True)
class Cells:
    """Some cells of the matrix, by id."""

    participant: tuple[str, ...]
    statement: tuple[str, ...]
    probability: Probabilities  # of agreeing, given no pass: 1 or 0 where the vote is known
    observed: NDArray[np.int8]  # the vote that was cast, or UNSEEN
    strangers: int  # cells whose participant or statement is not in the consultation

    @property
    def inferred(self) -> NDArray[np.bool_]:
        return is_inferred(self.observed)


def is_inferred(observed: NDArray[np.int8]) -> NDArray[np.bool_]:
    """Where a probability is the model's: no vote was cast, or a pass, which takes no side."""
    return np.isin(observed, (AGREE, DISAGREE), invert=True)


def with_observed(probability: Probabilities, observed: NDArray[np.int8]) -> Probabilities:
    return np.where(is_inferred(observed), probability, observed == AGREE)


@dataclass(frozen=True, slots=True, repr=False)
class Inferred(Displayed):
    """The result of `infer`. Matrices are participants by statements, in the order of their ids."""

    consultation: Consultation
    model: str
    prediction: Prediction
    seed: int

    @property
    def missing(self) -> int:
        """The number of cells in which no vote was cast."""
        participants, statements = self.consultation.shape
        return participants * statements - len(self.consultation.votes)

    def cells(self, participants: Iterable[object], statements: Iterable[object]) -> Cells:
        """Look up pairs of ids. An id that was never seen counts as one without votes."""
        seen = self.consultation
        ids = [tuple(as_text(id_) or "" for id_ in side) for side in (participants, statements)]
        if len(ids[0]) != len(ids[1]):
            raise InputError("Each participant needs one statement to go with it")
        row, column = locate(ids[0], seen.participants), locate(ids[1], seen.statements)
        strangers = np.count_nonzero((row == NONE) | (column == NONE))
        row[row == NONE], column[column == NONE] = seen.shape
        observed = _observed(seen, row, column)
        probability = with_observed(predict(self.prediction, row, column), observed)
        return Cells(ids[0], ids[1], probability, observed, int(strangers))

    def blocks(self) -> Iterator[Block]:
        """The whole matrix, a few statements at a time."""
        return blocks(self.consultation, self.prediction)

    def completed_blocks(self, groups: Grouping | None) -> Iterator[tuple[Block, NDArray[np.int8]]]:
        """Each block with its quota completion."""
        rng = np.random.default_rng([self.seed, 1])
        return ((block, by_quota(block, groups, rng)) for block in self.blocks())

    def probabilities(self) -> Probabilities:
        """The probability of agreeing in every cell, which is 1 or 0 where the vote is known."""
        matrix = np.empty(self.consultation.shape, np.float32)
        for block in self.blocks():
            matrix[:, block.statements] = with_observed(block.probability, block.observed)
        return matrix

    def completion(self, groups: Grouping | None) -> NDArray[np.int8]:
        """A vote in every cell, such that each of the `groups` keeps its expected approval."""
        return np.hstack([votes for _, votes in self.completed_blocks(groups)])

    def _summary(self) -> Summary:
        missing = counted(self.missing, "missing vote")
        return Summary(f"{self.consultation}; {missing} inferred by {self.model}")


def infer(
    consultation: Consultation,
    model: str | VoteModel = "bayes",
    *,
    seed: int = 0,
    **options: object,
) -> Inferred:
    """Fit a vote model, given by name or as anything that fits `VoteModel`.

    `options` are the named model's own, such as `encoder`.

    >>> votes = Consultation.from_columns(["ann", "bo", "bo"], ["s1", "s1", "s2"], [1, 1, -1])
    >>> cells = infer(votes).cells(["bo", "ann"], ["s2", "s2"])
    >>> cells.inferred.tolist(), float(cells.probability[0])
    ([False, True], 0.0)
    """
    if isinstance(model, str):
        name, model = model, model_named(model, **options)
    elif not options:
        name = getattr(model, "__name__", type(model).__name__)
    else:
        raise InputError("Options go with a model's name", "Give them to your model itself")
    prediction = model(_with_strangers(consultation), rng=np.random.default_rng(seed))
    return Inferred(consultation, name, prediction, seed)


def _with_strangers(seen: Consultation) -> Consultation:
    """Add a last participant and a last statement, of whom nothing is known."""

    def padded(grouping: Grouping) -> Grouping:
        return replace(grouping, group=np.append(grouping.group, NONE))

    return replace(
        seen,
        participants=(*seen.participants, ""),
        statements=(*seen.statements, ""),
        details=(*seen.details, Statement()),
        attributes={name: padded(grouping) for name, grouping in seen.attributes.items()},
        polis_groups=seen.polis_groups and padded(seen.polis_groups),
    )


def _observed(seen: Consultation, row: Positions, column: Positions) -> NDArray[np.int8]:
    votes, width = seen.votes, np.int64(len(seen.statements) + 1)
    cast, wanted = votes.participant * width + votes.statement, row * width + column
    nearest = np.searchsorted(cast, wanted)
    found = np.append(cast, -1)[nearest] == wanted
    return np.append(votes.value, np.int8(UNSEEN))[np.where(found, nearest, -1)]

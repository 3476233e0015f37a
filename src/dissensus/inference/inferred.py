"""A consultation together with what a model makes of its missing votes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation, Statement
from dissensus.data.names import as_text
from dissensus.data.votes import AGREE, DISAGREE, NONE, Grouping, Positions, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.completion import UNSEEN, Block, blocks, by_quota, check_whole, predict
from dissensus.inference.protocol import Prediction, Probabilities, VoteModel
from dissensus.inference.registry import model_named
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted

if TYPE_CHECKING:
    import polars as pl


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


class Quotas(NamedTuple):
    """The groups that keep their expected approval in a completion."""

    attribute: str | None  # `None` for opinion groups
    groups: Grouping


@dataclass(frozen=True, repr=False)
class Inferred(Result):
    """A fitted vote model. Matrices are participants by statements, in the order of their ids.

    Its tables are "probabilities", and before that "pairs" or "votes" where those were asked for.

    Attributes:
        consultation: The votes that were cast.
        model: The model's name.
        prediction: The fitted model, which takes positions and gives probabilities.
        seed: The seed of the fit and of any completion.
        asked: The cells that were asked for as `pairs`.
        quotas: The groups of the completion, if one was asked for.
    """

    _report = "infer"

    consultation: Consultation
    model: str
    prediction: Prediction
    seed: int
    asked: Cells | None = None
    quotas: Quotas | None = None

    @property
    def convergence(self) -> Mapping[str, Any]:
        """For a model that iterates, whether it `converged` and after how many `sweeps`."""
        names, fitted = ("converged", "sweeps"), self.prediction
        known = all(hasattr(fitted, name) for name in names)
        return {name: getattr(fitted, name) for name in names if known}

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

    def _dict(self) -> dict[str, object]:
        fitted = {"model": self.model, "seed": self.seed, "missing": self.missing}
        pairs = {"pairs": self.to_frame("pairs").to_dicts()} if self.asked else {}
        return {**self.consultation.overview, **fitted, **self.convergence, **pairs}

    def _tables(self) -> Tables:
        tables: Tables = {"probabilities": self._probability_frames}
        if cells := self.asked:
            ids = {"participant": cells.participant, "statement": cells.statement}
            return {"pairs": lambda: _frame(ids, cells.probability, cells.observed), **tables}
        return {"votes": self._vote_frames, **tables} if self.quotas else tables

    def _probability_frames(self) -> Iterator["pl.DataFrame"]:
        check_whole(self.consultation)
        for block in self.blocks():
            probability = with_observed(block.probability, block.observed)
            yield _frame(self._ids(block), probability.ravel("F"), block.observed.ravel("F"))

    def _vote_frames(self) -> Iterator["pl.DataFrame"]:
        for block, votes in self.completed_blocks(self.quotas.groups if self.quotas else None):
            inferred = block.observed.ravel("F") == UNSEEN
            yield frame({**self._ids(block), "vote": votes.ravel("F"), "inferred": inferred})

    def _ids(self, block: Block) -> dict[str, "pl.Series"]:
        """The ids of a block's cells, one statement after another."""
        column, row = np.indices(block.observed.T.shape, np.uint32).reshape(2, -1)
        sides = {
            "participant": (self.consultation.participants, row),
            "statement": (self.consultation.statements[block.statements], column),
        }
        return {name: frame({name: ids})[name].gather(at) for name, (ids, at) in sides.items()}

    def _summary(self) -> Summary:
        missing = counted(self.missing, "missing vote")
        return Summary(f"{self.consultation}; fitted {self.model}, to infer {missing}")


def _frame(
    ids: Mapping[str, Iterable[str]], probability: Probabilities, observed: NDArray[np.int8]
) -> "pl.DataFrame":
    figures = {"probability": probability.astype(float).round(5), "inferred": is_inferred(observed)}
    table = frame({**ids, **figures, "observed": observed})
    return table.with_columns(table["observed"].replace(UNSEEN, None))


def fit(
    consultation: Consultation, model: str | VoteModel, seed: int, options: Mapping[str, object]
) -> Inferred:
    """Fit a model so that it also answers for newcomers. `options` go with a model's name."""
    if isinstance(model, str):
        name, model = model, model_named(model, **options)
    elif not callable(model):
        raise InputError((Option("model"), f" is {model!r}"), "Give a name, or a vote model")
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
        weights=None if seen.weights is None else np.append(seen.weights, 0),
    )


def _observed(seen: Consultation, row: Positions, column: Positions) -> NDArray[np.int8]:
    votes, width = seen.votes, np.int64(len(seen.statements) + 1)
    cast, wanted = votes.participant * width + votes.statement, row * width + column
    nearest = np.searchsorted(cast, wanted)
    found = np.append(cast, -1)[nearest] == wanted
    return np.append(votes.value, np.int8(UNSEEN))[np.where(found, nearest, -1)]

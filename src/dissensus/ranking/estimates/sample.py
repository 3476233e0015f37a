"""The votes as a sample: how much say each ballot has, and for how many voters it is evidence."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Positions, SparseScores
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.ranking.estimates.blocks import Block, find_blocks
from dissensus.ranking.estimates.likelihood import Reals, totals

Rows = TypeVar("Rows", Comparisons, SparseScores)
Hashes = NDArray[np.uint64]

_MOST_ROUNDS = 8
_SEED = 0


@dataclass(frozen=True, eq=False)
class Sample(Generic[Rows]):
    """A ballot stands for `count` independent voters, each of whom has the weight `say`."""

    preferences: Preferences
    rows: Rows  # of the ballots that have any weight
    count: Reals
    say: Reals  # 1 unless there are survey weights, whose mean it makes 1
    place: Positions  # per item, in an order that comes from the votes and not from names
    record: Positions  # per item: the same for those whose votes cannot be told apart
    blocks: tuple[Block, ...] = ()  # each is counted as one voter

    @property
    def size(self) -> int:
        return len(self.place)

    @cached_property
    def is_plain(self) -> bool:
        """Whether every ballot counts just as it does in the tally."""
        return not self.blocks and not is_survey(self.preferences)

    @property
    def effective_voters(self) -> float:
        """Kish's (1965) effective sample size, `(Σw)² / Σw²`."""
        return float((self.count @ self.say) ** 2 / (self.count @ self.say**2))

    def kish(self, item: Positions, voter: Positions) -> Reals:
        """Per item, `Σw / Σw²` over its votes, which scales their says to its effective size."""
        weight = (self.count * self.say)[voter]
        squares = totals(item, weight * self.say[voter], self.size)
        return np.divide(
            totals(item, weight, self.size), squares, np.ones(self.size), where=squares > 0
        )

    def normals(self, draws: int, rng: np.random.Generator) -> Reals:
        """Antithetic standard normal numbers, draws × items, dealt out by `place`."""
        half = rng.standard_normal((-(-draws // 2), self.size), dtype=np.float32)[:, self.place]
        return np.stack([half, -half], axis=1).reshape(-1, self.size)[:draws]


AnySample = Sample[Comparisons] | Sample[SparseScores]


def generator() -> np.random.Generator:
    """The same numbers every time: they only integrate, and the votes alone should decide."""
    return np.random.default_rng(_SEED)


def separated(preferences: Preferences) -> Preferences:
    """The same votes with each answer from a voter of its own, if the voters are no sample.

    A review slot is many people. A lone judge stands for no population, but their many answers
    can still describe them.
    """
    answers = preferences.answers
    if isinstance(answers, Comparisons):
        if len(preferences.voters) > 1:
            return preferences
    elif preferences.slots:
        answers = answers.entries()
    else:
        return preferences
    count = len(answers.voter)
    return replace(
        preferences,
        held=replace(answers, voter=np.arange(count)),
        voters=Numbered(count),
        weights=np.ones(count, dtype=np.int64),
        unit=Fraction(1),
        weighting=None,
        slots=False,
    )


def is_survey(preferences: Preferences) -> bool:
    return preferences.weighting == "survey"


def samples(preferences: Preferences, rows: Rows) -> list[Sample[Rows]]:
    """One sample; or, if there are blocks, one that counts each once and one that counts it whole.

    Nothing in the votes tells one person's copies from many people who follow one card, so what is
    claimed must hold both ways.
    """
    units = preferences.weights
    if not (counts := units[rows.voter] > 0).all():
        rows = type(rows)(*(getattr(rows, field.name)[counts] for field in fields(rows)))
    count, say = units * float(preferences.unit), np.ones(len(units))
    if is_survey(preferences):
        say, units = units / units[units > 0].mean(), np.sign(units)
        count = units.astype(float)
    records = _records(rows, units, len(preferences.items))
    whole = Sample(preferences, rows, count, say, records.place, records.of_item)
    blocks = find_blocks(rows, count, records.of_voter, whole.size)
    if not blocks:
        return [whole]
    once = count.copy()
    for block in blocks:
        once[block.ballots] /= len(block.ballots)
    return [replace(whole, count=once, blocks=blocks), whole]


def representatives(sample: AnySample, estimate: Reals) -> Positions:
    """For each item, the one that stands for all with its record and estimate, often itself.

    Their draws differ only by chance, so giving them all its figures makes them equal.
    """
    order = np.lexsort((sample.place, estimate, sample.record))
    new = (np.diff(sample.record[order], prepend=-1) != 0) | (
        np.diff(estimate[order], prepend=0) > 1e-6
    )
    group = np.empty(sample.size, dtype=np.intp)
    group[order] = np.cumsum(new) - 1
    first = np.minimum.reduceat(sample.place[order], np.flatnonzero(new))
    return np.argsort(sample.place)[first][group]


class _Records(NamedTuple):
    place: Positions
    of_item: Positions
    of_voter: Hashes


def _records(rows: Comparisons | SparseScores, units: NDArray[np.int64], size: int) -> _Records:
    """Colour refinement: hash each item's votes, with the hashes of their voters and opponents."""
    if isinstance(rows, Comparisons):
        voter, item = np.tile(rows.voter, 2), np.r_[rows.first, rows.second]
        rival, answer = np.r_[rows.second, rows.first], np.r_[rows.outcome + 1, rows.outcome + 4]
    else:
        voter, item, rival = rows.voter, rows.item, rows.item
        answer = np.unique(rows.score, return_inverse=True)[1]
    answer, copies = _mixed(answer.astype(np.uint64) + np.uint64(1)), units[voter].astype(np.uint64)

    def summed(group: Positions, hashes: Hashes, groups: int) -> Hashes:
        sums = np.zeros(groups, dtype=np.uint64)
        np.add.at(sums, group, hashes)
        return _mixed(sums)

    of_item, known = np.zeros(size, dtype=np.uint64), 1
    for _ in range(_MOST_ROUNDS):
        votes = _mixed(answer + of_item[rival])
        of_voter = summed(voter, votes, len(units))
        of_item = _mixed(of_item) + summed(item, copies * _mixed(votes + of_voter[voter]), size)
        distinct, record = np.unique(of_item, return_inverse=True)
        if len(distinct) in (known, size):
            break
        known = len(distinct)
    of_voter = summed(voter, _mixed(answer + of_item[item]), len(units))
    # Equal records go by who cast them. Items that are still equal can trade places unnoticed.
    cast_by = summed(item, _mixed(answer + voter.astype(np.uint64)), size)
    return _Records(np.argsort(np.lexsort((cast_by, record))), record, of_voter)


def _mixed(values: Hashes) -> Hashes:
    mixed = (values ^ values >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(mixed ^ mixed >> np.uint64(29), dtype=np.uint64)

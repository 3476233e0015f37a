"""The votes as a sample: how much say each ballot has, and for how many voters it is evidence."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Positions, SparseScores
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.ranking.estimates.blocks import Block, find_blocks
from dissensus.ranking.estimates.likelihood import Reals, antithetic, totals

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
    kept: Positions | slice = field(default_factory=lambda: slice(None))  # of all the answers

    @property
    def size(self) -> int:
        return len(self.place)

    @cached_property
    def prompt(self) -> Positions | None:
        """Per comparison, if there are several. The answers to one prompt describe that prompt."""
        battles = self.preferences.battles
        if battles is None or battles.prompt is None:
            return None
        return prompt if np.ptp(prompt := battles.prompt[self.kept]) else None

    def only(self, answers: Positions) -> "Sample[Rows]":
        """Some of the answers, from the same voters about the same items."""
        kept = answers if isinstance(self.kept, slice) else self.kept[answers]
        return replace(self, rows=_some(self.rows, answers), kept=kept)

    @cached_property
    def is_plain(self) -> bool:
        """Whether every ballot counts just as it does in the tally."""
        whole = isinstance(self.kept, slice)
        return whole and not self.blocks and not is_survey(self.preferences)

    @property
    def effective_voters(self) -> float:
        """Kish's (1965) effective sample size, `(Σw)² / Σw²`."""
        return float((self.count @ self.say) ** 2 / (self.count @ self.say**2))

    @property
    def voters(self) -> float:
        """How many gave any of the answers."""
        return float(self.count @ (np.bincount(self.rows.voter, minlength=len(self.count)) > 0))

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
        return antithetic(half, draws)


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
    kept = slice(None) if units.all() else np.flatnonzero(units[rows.voter])
    rows = rows if isinstance(kept, slice) else _some(rows, kept)
    count, say = units * float(preferences.unit), np.ones(len(units))
    if is_survey(preferences):
        say, units = units / units[units > 0].mean(), np.sign(units)
        count = units.astype(float)
    records = _records(rows, units, len(preferences.items))
    whole = Sample(preferences, rows, count, say, records.place, records.of_item, kept=kept)
    # Examples that every model gets right are alike, but are no copies of each other.
    blocks = () if preferences.examples else find_blocks(rows, count, records.of_voter, whole.size)
    if not blocks:
        return [whole]
    once = count.copy()
    for block in blocks:
        once[block.ballots] /= len(block.ballots)
    return [replace(whole, count=once, blocks=blocks), whole]


def _some(rows: Rows, answers: Positions) -> Rows:
    return type(rows)(*(getattr(rows, each.name)[answers] for each in fields(rows)))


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
    of_voter: Callable[[], Hashes]


def _records(rows: Comparisons | SparseScores, units: NDArray[np.int64], size: int) -> _Records:
    """Colour refinement: hash each item's votes, with the hashes of their voters and opponents."""
    sides: list[tuple[Positions, Positions, Positions]]
    if isinstance(rows, Comparisons):
        kinds = 6
        sides = [
            (rows.first, rows.second, rows.outcome + 1),
            (rows.second, rows.first, rows.outcome + 4),
        ]
    else:
        levels, level = np.unique(rows.score, return_inverse=True)
        kinds, sides = len(levels), [(rows.item, rows.item, level)]
    answers, voter = _mixed(np.arange(1, kinds + 1, dtype=np.uint64)), rows.voter
    copies = units.astype(np.uint64)[voter] if units.max() > 1 else np.uint64(1)

    def summed(parts: Iterable[tuple[Positions, Hashes]], groups: int) -> Hashes:
        sums = np.zeros(groups, dtype=np.uint64)
        for group, hashes in parts:
            np.add.at(sums, group, hashes)
        return _mixed(sums)

    of_item, known = np.zeros(size, dtype=np.uint64), 1
    votes = [(item, _mixed(answers)[answer]) for item, _, answer in sides]
    for _ in range(_MOST_ROUNDS):
        cast = summed(((voter, vote) for _, vote in votes), len(units))[voter]
        own = summed(((item, copies * _mixed(vote + cast)) for item, vote in votes), size)
        distinct, record = np.unique(of_item := _mixed(of_item) + own, return_inverse=True)
        if len(distinct) in (known, size):
            break
        known = len(distinct)
        votes = [(item, _mixed(answers[answer] + of_item[rival])) for item, rival, answer in sides]
    by_voter = ((voter, _mixed(answers[answer] + of_item[item])) for item, _, answer in sides)
    place = record
    if len(distinct) < size:
        # Equal records go by who cast them. Items that are still equal can trade places unnoticed.
        who = voter.astype(np.uint64)
        cast_by = summed(((item, _mixed(answers[answer] + who)) for item, _, answer in sides), size)
        place = np.argsort(np.lexsort((cast_by, record)))
    return _Records(place, record, lambda: summed(by_voter, len(units)))


def _mixed(values: Hashes) -> Hashes:
    mixed = values >> np.uint64(31)
    mixed ^= values
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    return mixed

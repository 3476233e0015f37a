"""Answers that share a voter or a prompt, and so are not independent.

A voter has a taste for an item, and an item gives one answer to a prompt. So two comparisons are
correlated if they share an item and a cluster. With m of them in such a cell and a correlation r,
each counts for 1 / (1 + r (m - 1)) (Kish's design effect), and the two kinds of cluster add up.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dissensus.data.answers import Comparisons, Positions
from dissensus.data.arrays import sorted_with_order
from dissensus.ranking.estimates.likelihood import Reals, grouped, totals
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Dispersion

_LEAST_CORRELATION = 0.02  # so that no voter counts for more than fifty on one item
_WORTH_MERGING = 6  # answers to each ordered pair


class Correlations(NamedTuple):
    """Between two answers about one item, from one voter or on one prompt."""

    voter: float = 0
    prompt: float = 0


def harmonic(both_sides: Reals) -> Reals:
    """Meeting an item that is shown all the time still informs a rare one."""
    return np.asarray(2 / (1 / both_sides[0] + 1 / both_sides[1]))


def _cell_keys(cluster: Positions, sample: Sample[Comparisons]) -> Positions:
    start = cluster * np.int64(sample.size)
    return np.concatenate([start + sample.rows.first, start + sample.rows.second])


def merged(sample: Sample[Comparisons]) -> tuple[Sample[Comparisons], Positions | slice]:
    """The same evidence in fewer rows, and the row that each answer went to.

    Equal answers that are correlated with no other become one ballot with a count.
    """
    rows, size, everything = sample.rows, sample.size, slice(None)
    answers = len(rows.voter)
    if answers < _WORTH_MERGING * size**2 or sample.prompt is not None or np.ptp(sample.say):
        return sample, everything
    alone = np.ones(answers, dtype=bool)
    if np.bincount(rows.voter).max() > 1:
        keys, order = sorted_with_order(_cell_keys(rows.voter, sample))
        again = np.flatnonzero(keys[1:] == keys[:-1])
        alone[np.r_[order[again], order[again + 1]] % answers] = False
    kept = np.flatnonzero(~alone)
    kinds, row = grouped((rows.first * np.int64(size) + rows.second) * 3 + (rows.outcome + 1))
    count = totals(row, sample.count[rows.voter] * alone)
    kinds, row, count = kinds[count > 0], (np.cumsum(count > 0) - 1)[row], count[count > 0]
    row[kept] = len(kinds) + np.arange(len(kept))
    voters, voter = grouped(rows.voter[kept])
    fewer = Comparisons(
        np.r_[np.arange(len(kinds)), len(kinds) + voter],
        np.r_[kinds // 3 // size, rows.first[kept]],
        np.r_[kinds // 3 % size, rows.second[kept]],
        np.r_[kinds % 3 - 1, rows.outcome[kept]].astype(np.int8),
    )
    count = np.r_[count, sample.count[voters]]
    return replace(sample, rows=fewer, count=count, say=np.ones(len(count))), row


@dataclass(frozen=True, eq=False)
class _Cells:
    """Each cluster's answers about one item."""

    cell: Positions  # 2 × answers: those of the first item and of the second
    item: Positions
    copies: Reals  # per cell: a ballot with a count is so many voters, each with a cell
    times: Reals | float  # per answer: on a prompt, those voters all fall into one cell

    @classmethod
    def of_voters(cls, sample: Sample[Comparisons]) -> "_Cells":
        keys, cell = grouped(_cell_keys(sample.rows.voter, sample))
        voter, item = np.divmod(keys, sample.size)
        return cls(cell.reshape(2, -1), item, sample.count[voter], 1)

    @classmethod
    def of_prompts(cls, sample: Sample[Comparisons], prompt: Positions) -> "_Cells":
        keys, cell = grouped(_cell_keys(prompt, sample))
        times = sample.count[sample.rows.voter]
        return cls(cell.reshape(2, -1), keys % sample.size, np.ones(len(keys)), times)

    def total(self, column: Reals, second_sign: int = 1) -> Reals:
        column = column * self.times
        return totals(self.cell.ravel(), np.concatenate([column, second_sign * column]))

    def per_item(self, column: Reals, size: int) -> Reals:
        return totals(self.item, column, size)

    @cached_property
    def repeats(self) -> Reals:
        return self.total(np.ones(self.cell.shape[1])).clip(min=1)

    def correlation(self, residual: Reals, variance: float) -> float:
        """Between two answers in a cell: the estimate plus its standard error."""
        repeats, copies = self.repeats, self.copies
        if repeats.max() <= 1:
            return 0
        answers = totals(self.item, copies * repeats)[self.item].clip(min=repeats)
        products = (self.total(residual, -1) ** 2 - self.total(residual**2)) / repeats
        # The fit has absorbed a cluster's taste in proportion to its share of an item's answers.
        pairs = copies @ ((repeats - 1) * (1 - repeats / answers))
        if pairs < 1:
            return 1
        absorbed = copies @ ((repeats - 1) / answers)
        estimate = (copies @ products / (variance + 1e-9) + absorbed) / pairs
        return float(np.clip(estimate + np.sqrt(2 * copies @ (1 - 1 / repeats)) / pairs, 0, 1))

    def others(self) -> Reals:
        """Per answer, how many more there are in its cells."""
        return harmonic(self.repeats[self.cell]) - 1

    def together(self, deviation: Reals) -> Reals:
        """Per cell, what a correlation of 1 adds to the variance of a sum of answers."""
        return self.total(deviation) ** 2 - self.total(deviation**2)


class _Lone(_Cells):
    """Where no voter answers twice, an answer's two cells are alike and share one column."""

    @classmethod
    def of_voters(cls, sample: Sample[Comparisons]) -> "_Lone":
        rows = sample.rows
        sides = np.stack([rows.first, rows.second])
        return cls(sides[:, :0], sides, sample.count[rows.voter], 1)

    def total(self, column: Reals, second_sign: int = 1) -> Reals:
        return column  # a signed total is only ever squared

    @cached_property
    def repeats(self) -> Reals:
        return np.ones(1)

    def others(self) -> Reals:
        return np.zeros(1)

    def per_item(self, column: Reals, size: int) -> Reals:
        first, second = map(totals, self.item, np.broadcast_to(column, self.item.shape), [size] * 2)
        return first + second


class Clusters:
    def __init__(self, sample: Sample[Comparisons]) -> None:
        kind = _Cells if np.bincount(sample.rows.voter).max(initial=0) > 1 else _Lone
        self._sample, self._voters = sample, kind.of_voters(sample)
        self._prompts = None if sample.prompt is None else _Cells.of_prompts(sample, sample.prompt)

    @property
    def exist(self) -> bool:
        return self._prompts is not None or self._voters.repeats.max() > 1

    @property
    def cells(self) -> float:
        """How many times some voter judged some item."""
        return float(np.broadcast_to(self._voters.copies, self._voters.item.shape).sum())

    def correlations(self, residual: Reals) -> Correlations:
        sample = self._sample
        variance = float(np.average(residual**2, weights=sample.count[sample.rows.voter]))
        voter = max(self._voters.correlation(residual, variance), _LEAST_CORRELATION)
        prompt = self._prompts.correlation(residual, variance) if self._prompts else 0
        return Correlations(voter, prompt)

    def say(self, correlations: Correlations) -> Reals:
        """Per answer, its voter's say, scaled to the evidence that it gives."""
        sample, rows = self._sample, self._sample.rows
        say = sample.say[rows.voter]
        if np.ptp(sample.say):
            sides = np.stack([rows.first, rows.second])
            say = say * harmonic(sample.kish(sides.ravel(), np.tile(rows.voter, 2))[sides])
        design: Reals | float = 1
        for cells, correlation in zip((self._voters, self._prompts), correlations, strict=True):
            if cells and correlation:
                design = design + correlation * cells.others()
        return say / design

    def dispersion(
        self, residual: Reals, variance: Reals, say: Reals, alike: Correlations
    ) -> tuple[Dispersion, float]:
        """Each item's squared scores by voter, against what is expected; and the common ratio."""
        cells, size, deviation = self._voters, self._sample.size, say * np.sqrt(variance)

        def per_item(column: Reals) -> Reals:
            return cells.per_item(column, size).clip(min=1e-12)

        squares = cells.copies * cells.total(say * residual, -1) ** 2
        counted = cells.total(say * variance)
        expected = (1 - alike.voter) * cells.total(deviation**2)
        expected += alike.voter * cells.total(deviation) ** 2
        information, spread = per_item(cells.copies * counted), per_item(cells.copies * expected)
        if prompts := self._prompts:
            spread += alike.prompt * prompts.per_item(prompts.together(deviation), size).clip(0)
        expected = expected * (1 - counted / information[cells.item]).clip(min=0)
        seen, usual = (cells.per_item(each, size) for each in (squares, cells.copies * expected))
        # Voters who weigh unequally tell less about the dispersion than their number suggests.
        equal = usual / per_item(cells.copies * expected**2)
        found = Dispersion.of(np.arange(size), seen * equal, usual * equal, size)
        # A lopsided record has little dispersion by nature, which must not narrow its interval.
        found = replace(found, ratio=found.ratio.clip(min=1), design=spread / information)
        return found, seen.sum() / usual.sum() if usual.sum() > 1e-9 else 0

    def pair_correlation(self, alike: Correlations) -> float:
        """Between answers about one pair on one prompt, which share both of their cells."""
        sample, cells = self._sample, self._prompts
        if cells is None:
            return 0
        low, high = np.sort(cells.cell, axis=0)
        same = totals(grouped(low * len(cells.item) + high)[1], sample.count[sample.rows.voter])
        sharing = cells.repeats @ (cells.repeats - 1)
        both = 2 * same @ (same - 1).clip(min=0) / max(sharing, 1)
        return float(min(2 * alike.prompt / (1 + both), 1))


def robust_variances(sample: Sample[Comparisons], scores: Reals) -> Reals:
    """Of each row's sum over the answers, by the sandwich estimate: a voter may have a pet side."""
    voter, prompt = sample.rows.voter, sample.prompt
    found = np.array([sample.count @ totals(voter, row, len(sample.count)) ** 2 for row in scores])
    if prompt is not None:  # Cameron, Gelbach and Miller (2011), but never below either alone
        count = sample.count[voter]
        by_prompt = np.array([np.sum(totals(prompt, count * row) ** 2) for row in scores])
        found = np.max([found, by_prompt, found + by_prompt - scores**2 @ count], axis=0)
    return found

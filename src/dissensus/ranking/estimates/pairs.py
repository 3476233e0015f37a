"""Each pair's own votes, as shares of an effective number of voters."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from dissensus.data.answers import Comparisons, Positions, SparseScores
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.likelihood import Reals, grouped, totals
from dissensus.ranking.estimates.sample import Sample, generator
from dissensus.ranking.tally import Tally

_UNITS = 2**24  # to the largest weight, since a tally counts in whole numbers


@dataclass(frozen=True, eq=False)
class Listing:
    """How the answers about each ordered pair were put."""

    ahead: Reals  # the share in which `first` stood first
    covariates: Reals  # their means in its favour, in those answers and in the rest: 2 × pairs × p

    def offsets(self, effects: Reals) -> tuple[Reals, Reals]:
        """What the covariates add to the lead of `first`, when it stands first and second."""
        return self.covariates[0] @ effects, self.covariates[1] @ effects


@dataclass(frozen=True, eq=False)
class Pairs:
    """The ordered pairs that anybody answered, each voter once, sorted by `first`."""

    first: Positions
    second: Positions
    asked: Reals  # Kish's effective number
    won: Reals  # shares of those asked
    lost: Reals
    listing: Listing | None = None  # where there are covariates

    def __getitem__(self, some: Positions) -> "Pairs":
        listing = self.listing and Listing(
            self.listing.ahead[some], self.listing.covariates[:, some]
        )
        asked, won, lost = (column[some] for column in (self.asked, self.won, self.lost))
        return Pairs(self.first[some], self.second[some], asked, won, lost, listing)


def compared(
    sample: Sample[Comparisons], covariates: Covariates | None, correlation: float = 0
) -> Pairs:
    """`correlation` is that between two answers about a pair on one prompt."""
    rows, size = sample.rows, sample.size
    pairs = _of_rows(rows.settled, sample.count, sample.say, size)
    if covariates is None or not (covariates.values.shape[1] or correlation):
        return pairs
    codes = pairs.first * size + pairs.second
    met, pair = grouped(rows.first * np.int64(size) + rows.second)
    pair = np.searchsorted(codes, met)[pair]
    reverse = np.searchsorted(codes, pairs.second * size + pairs.first)
    weight = (sample.count * sample.say)[rows.voter]
    ahead = totals(pair, weight, len(codes))
    if correlation and sample.prompt is not None:
        keys, battle = grouped(
            sample.prompt * np.int64(len(codes)) + np.minimum(pair, reverse[pair])
        )
        squares = totals(keys % len(codes), totals(battle, weight) ** 2, len(codes))
        prompts = (ahead + ahead[reverse]) ** 2 / (squares + squares[reverse])  # Kish's number
        design = 1 + correlation * (pairs.asked / prompts - 1).clip(min=0)
        pairs = replace(pairs, asked=pairs.asked / design)
    if not covariates.values.shape[1]:
        return pairs
    columns = covariates.values[: len(pair)].T  # a merged log is shorter, and they are constant
    sums = [totals(pair, weight * column, len(codes)) for column in columns]
    means = (sums / ahead.clip(min=1e-300)).T
    listing = Listing(ahead / (ahead + ahead[reverse]), np.stack([means, -means[reverse]]))
    return replace(pairs, listing=listing)


def scored(sample: Sample[SparseScores], tally: Tally | None) -> Pairs:
    """Every pair that one voter scored. `tally` is that of the preferences, if it is at hand."""
    if sample.is_plain:
        tally = tally or Tally.of(sample.preferences)
    else:
        tally = _weighted(sample, sample.count * sample.say)
    first, second = np.nonzero(tally.answered)
    first, second = first[first != second], second[first != second]
    answered = tally.answered[first, second].astype(float)
    asked = answered * float(tally.unit)
    if np.ptp(sample.say):
        squares = _weighted(sample, sample.count * sample.say**2)
        asked = asked**2 / (squares.answered[first, second] * float(squares.unit))
    won, lost = tally.wins[first, second] / answered, tally.wins[second, first] / answered
    return Pairs(first, second, asked, won, lost)


def neighbouring(sample: Sample[SparseScores], *, strangers: bool = False) -> Pairs:
    """Only about as many of those pairs as there are scores, taken without regard to them.

    With `strangers`, the scores of voters who gave one each are paired too, as if one had.
    """
    rows = sample.rows
    voter = np.where(strangers & (np.bincount(rows.voter)[rows.voter] == 1), -1, rows.voter)
    shuffled = np.empty(len(voter), dtype=np.intp)
    order = np.lexsort((rows.score, sample.place[rows.item]))
    shuffled[order] = generator().permutation(len(voter))
    # Among equal scores that order follows the file, which matters only if voters are known.
    by_item = generator().permutation(sample.size)[sample.place][rows.item]
    order = np.lexsort((np.where(voter < 0, shuffled, by_item), voter))
    same = (np.diff(voter[order]) == 0) & (np.diff(rows.item[order]) != 0)
    left, right = order[:-1][same], order[1:][same]
    outcome = np.sign(rows.score[left] - rows.score[right]).astype(np.int8)
    answers = Comparisons(rows.voter[left], rows.item[left], rows.item[right], outcome)
    return _of_rows(answers, sample.count, sample.say, sample.size)


def _weighted(sample: Sample[SparseScores], weights: Reals) -> Tally:
    weights = weights * (np.bincount(sample.rows.voter, minlength=len(weights)) > 0)
    unit = weights.max() / _UNITS
    units = np.ceil(weights / unit).astype(np.int64)
    return Tally.of(replace(sample.preferences, weights=units, unit=Fraction(unit)))


def _of_rows(rows: Comparisons, count: Reals, say: Reals, size: int) -> Pairs:
    low = np.minimum(rows.first, rows.second).astype(np.int64)
    codes, pair = grouped(low * size + np.maximum(rows.first, rows.second))
    weight, outcome = (count * say)[rows.voter], np.where(low == rows.first, 1, -1) * rows.outcome
    mass = totals(pair, weight)
    asked = mass**2 / totals(pair, weight * say[rows.voter])
    won, lost = (totals(pair, weight * (outcome == side)) / mass for side in (1, -1))
    low, high = np.divmod(codes, size)
    both = Pairs(
        np.r_[low, high], np.r_[high, low], np.r_[asked, asked], np.r_[won, lost], np.r_[lost, won]
    )
    return both[np.argsort(both.first * size + both.second)]

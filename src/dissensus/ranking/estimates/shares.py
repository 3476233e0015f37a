"""Head-to-head shares from strengths, and whether one strength per item explains the votes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from dissensus.data.answers import Positions
from dissensus.ranking.estimates.strengths import Reals, totals
from dissensus.ranking.from_draws import difference_variance
from dissensus.ranking.tally import Tally

_DRAWS_FOR_THE_CURVE = 20
_MOST_PAIRS_FOR_THE_CURVE = 200_000
_LEAST_VARIANCE = 0.02  # of one answer, so that a rare upset is not taken for a failed model
_RAREST = 1e-6
_NOTICEABLE = 0.04  # a typical departure of the shares from the model, below which it fits


@dataclass(frozen=True, eq=False)
class Pairs:
    """The ordered pairs that anybody answered, with each one's own votes."""

    first: Positions
    second: Positions
    asked: Reals
    won: Reals  # shares of those asked
    lost: Reals

    @classmethod
    def of(cls, tally: Tally) -> "Pairs":
        first, second = np.nonzero((tally.answered > 0) & ~np.eye(len(tally.items), dtype=bool))
        asked = tally.answered[first, second].astype(float)
        won, lost = tally.wins[first, second] / asked, tally.wins[second, first] / asked
        return cls(first, second, asked * float(tally.unit), won, lost)


@dataclass(frozen=True, slots=True)
class Curve:
    """Rao and Kupper's model of ties: a lead in strength must pass a threshold to be preferred."""

    slope: float
    threshold: float

    @classmethod
    def fit(cls, pairs: Pairs, draws: Reals) -> "Curve":
        """Logistic regression on draws, since means fitted to these votes would flatter it."""
        some = slice(None, None, len(pairs.asked) // _MOST_PAIRS_FOR_THE_CURVE + 1)
        draws = draws[:_DRAWS_FOR_THE_CURVE]
        lead = (draws[:, pairs.first[some]] - draws[:, pairs.second[some]]).ravel()
        asked, won = (np.tile(column[some], len(draws)) for column in (pairs.asked, pairs.won))
        terms, prior = np.stack([lead, -np.ones_like(lead)]), 0.1 * len(draws)
        fitted = np.zeros(2)
        for _ in range(25):
            chance = expit(fitted @ terms)
            curvature = terms * (asked * chance * (1 - chance)) @ terms.T + prior * np.eye(2)
            slope = terms @ (asked * (won - chance)) - prior * (fitted - [1, 0])
            fitted += (step := np.linalg.solve(curvature, slope))
            if np.abs(step).max() < 1e-4:
                break
        return cls(max(fitted[0], 0.05), max(fitted[1], 0))

    def prefer(self, lead: Reals) -> Reals:
        return np.asarray(expit(self.slope * lead - self.threshold))

    def points(self, lead: Reals) -> Reals:
        """The share of a comparison that is won, a tie counting half."""
        return (1 + self.prefer(lead) - self.prefer(-lead)) / 2

    def win_shares(self, draws: Reals) -> Reals:
        """The points that each strength takes, on average, from the other items."""
        size = draws.shape[1]
        field = np.quantile(draws[:50], (np.arange(500) + 0.5) / 500)
        grid = np.linspace(draws.min(), draws.max() + 1e-9, 400)
        against_all = self.points(grid[:, None] - field).mean(axis=1)
        # The field includes the item itself, against which it would score one half.
        against_others = ((size * against_all - 0.5) / (size - 1)).clip(0, 1)
        return np.asarray(np.interp(draws, grid, against_others))


@dataclass(frozen=True, slots=True)
class Departure:
    """How far pairs stray from the model beyond chance, as a share of one answer's variance."""

    estimate: float
    error: float

    @classmethod
    def of(cls, pairs: Pairs, residual: Reals, variance: Reals, size: int) -> "Departure":
        free = 1 - 2 * (size - 1) / max(len(residual), 1)  # what the strengths have not absorbed
        others = (pairs.asked - 1).clip(min=0)
        weight = others / (others + 20)
        if free <= 0 or weight @ others < 1:
            return cls(0, np.inf)
        excess = pairs.asked * residual**2 / variance.clip(min=_LEAST_VARIANCE) / free - 1
        error = 2 * np.sqrt(weight @ weight / free) / (weight @ others)
        return cls(float(np.clip(weight @ excess / (weight @ others), 0, 1)), float(error))

    @property
    def allowed(self) -> float:
        """What intervals make room for: a little more than was found."""
        return min(self.estimate + min(self.error, 0.05), 1)


@dataclass(frozen=True, slots=True)
class Fit:
    """Whether one strength per item explains the pairs' own votes."""

    fits: bool | None  # `None` when too few pairs were answered by several voters to tell
    departure: float | None  # of a typical pair's share from the model, beyond chance
    cycles: tuple[frozenset[str], ...]  # items whose majorities demonstrably run in a circle


def check_fit(pairs: Pairs, curve: Curve, strengths: Reals) -> tuple[Fit, Reals]:
    """The verdict, and the variance that the misfit adds to each item's strength.

    A pair's quirk cancels out of an item's average as far as it met all opponents equally often.
    """
    size, lead = len(strengths), strengths[pairs.first] - strengths[pairs.second]
    won, lost = curve.prefer(lead), curve.prefer(-lead)
    variance = (won + lost - (won - lost) ** 2) / 4
    departure = Departure.of(pairs, (pairs.won - pairs.lost - won + lost) / 2, variance, size)
    typical = float(np.average(variance, weights=pairs.asked))
    gradient = np.average(won * (1 - won), weights=pairs.asked) * curve.slope
    share = pairs.asked / totals(pairs.first, pairs.asked, size)[pairs.first]
    uneven = (totals(pairs.first, share**2, size) - 1 / (size - 1)).clip(min=0)
    added = departure.estimate * typical / gradient**2 * uneven
    points = float(np.sqrt(departure.estimate * typical))
    if points > _NOTICEABLE and departure.estimate > 3 * departure.error:
        return Fit(False, round(points, 3), ()), added
    return (
        Fit(None, None, ()) if departure.error > 0.1 else Fit(True, round(points, 3), ())
    ), added


@dataclass(frozen=True, eq=False)
class Shares:
    """[i, j]: the share who prefer i to j, as a normal distribution of its log-odds."""

    centre: Reals
    spread: Reals

    @classmethod
    def of(cls, pairs: Pairs, curve: Curve, draws: Reals) -> "Shares":
        """The model's share, moved towards the pair's own votes as far as pairs stray from it."""
        mean, seen = draws.mean(axis=0), (pairs.first, pairs.second)
        share = curve.prefer(mean[:, None] - mean)
        residual, variance = pairs.won - share[seen], (share * (1 - share))[seen]
        stray = Departure.of(pairs, residual, variance, len(mean)).allowed
        trust = np.zeros_like(share)
        trust[seen] = pairs.asked / (pairs.asked + max(1 / stray - 1, 2))
        share[seen] += trust[seen] * residual
        share = share.clip(_RAREST, 1 - _RAREST)
        of_pair = stray / (share * (1 - share)).clip(min=_LEAST_VARIANCE)
        of_model = curve.slope**2 * difference_variance(draws) + 1 / pairs.asked.sum() * 4
        # Log-odds that were cut short above take their error down in proportion.
        of_model /= (np.abs(curve.slope * (mean[:, None] - mean)) / logit(1 - _RAREST)).clip(1) ** 2
        return cls(logit(share), np.sqrt((1 - trust) * (of_pair + of_model)))

    def doubt(self, needed: float) -> Reals:
        """The chance that each share falls short."""
        return np.asarray(ndtr((logit(needed) - self.centre) / self.spread))

    def quantile(self, level: float) -> Reals:
        return np.asarray(expit(self.centre + ndtri(level) * self.spread))

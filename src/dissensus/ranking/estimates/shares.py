"""Head-to-head shares from strengths, and whether one strength per item explains the votes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from dissensus.data.answers import Positions
from dissensus.ranking.estimates.likelihood import Reals, totals
from dissensus.ranking.estimates.pairs import Pairs
from dissensus.ranking.estimates.strengths import Posterior
from dissensus.threads import spans

_DRAWS_FOR_THE_CURVE = 20
_MOST_PAIRS_FOR_THE_CURVE = 20_000
_LEAST_VARIANCE = 0.02  # of one answer, so that a rare upset is not taken for a failed model
_RAREST = 1e-6
_NOTICEABLE = 0.04  # a typical departure of the shares from the model, below which it fits
_PRIOR_DEPARTURE = 0.3  # its standard deviation, as a share of one answer's variance
_GRID = 1_000


def _leads(pairs: Pairs, strengths: Reals, effects: Reals) -> list[tuple[Reals | float, Reals]]:
    """The leads that `first` was given, each with the share of the pair's answers that had it."""
    lead = np.asarray(strengths[..., pairs.first] - strengths[..., pairs.second], dtype=float)
    if pairs.listing is None:
        return [(1, lead)]
    ahead, (first, second) = pairs.listing.ahead, pairs.listing.offsets(effects.T)
    return [(ahead, lead + first.T), (1 - ahead, lead + second.T)]


@dataclass(frozen=True, slots=True)
class Curve:
    """Rao and Kupper's (1967) model of ties.

    logit P(i is preferred to j) = slope (s[i] - s[j]) - threshold
    """

    slope: float
    threshold: float

    @classmethod
    def fit(
        cls, pairs: Pairs, found: Posterior, place: Positions, like: "Curve | None" = None
    ) -> "Curve":
        """Logistic regression on draws, since means fitted to these votes would flatter it.

        It stays near another that it is `like`, as far as the votes are few.
        """
        every = len(pairs.asked) // _MOST_PAIRS_FOR_THE_CURVE + 1
        pairs = pairs[np.flatnonzero((place[pairs.first] + place[pairs.second]) % every == 0)]
        some = slice(_DRAWS_FOR_THE_CURVE)
        cases = _leads(pairs, found.strengths[some], found.effects[some])
        usual = [like.slope, like.threshold] if like else [1, 0]
        fitted, prior = np.zeros(2), (25 if like else 0.1) * _DRAWS_FOR_THE_CURVE
        for _ in range(25):
            chance, gradient = np.zeros_like(cases[0][1]), np.zeros((2, *cases[0][1].shape))
            for share, lead in cases:
                one = expit(fitted[0] * lead - fitted[1])
                chance += share * one
                gradient += share * one * (1 - one) * np.stack([lead, -np.ones_like(lead)])
            weighted = gradient * (pairs.asked / (chance * (1 - chance)).clip(min=1e-12))
            curvature = np.tensordot(weighted, gradient, ([1, 2], [1, 2])) + prior * np.eye(2)
            slope = np.tensordot(weighted, pairs.won - chance) - prior * (fitted - usual)
            fitted += (step := np.linalg.solve(curvature, slope))
            if np.abs(step).max() < 1e-4:
                break
        return cls(max(fitted[0], 0.05), max(fitted[1], 0))

    def prefer(self, lead: Reals) -> Reals:
        return np.asarray(expit(self.slope * lead - self.threshold))

    def expected(self, pairs: Pairs, found: Posterior, sign: int = 1) -> Reals:
        """The share of each pair's answers, as they were put, that `first` should win (or lose)."""
        cases = _leads(pairs, found.mean, found.mean_effects)
        return np.asarray(sum(share * self.prefer(sign * lead) for share, lead in cases))

    def points(self, lead: Reals) -> Reals:
        """The share of a comparison that is won, a tie counting half."""
        return (1 + self.prefer(lead) - self.prefer(-lead)) / 2

    @property
    def steepness(self) -> float:
        """The slope of the log-odds of `points`, between equal items."""
        return float(4 * self.slope * expit(self.threshold) * expit(-self.threshold))


@dataclass(frozen=True, eq=False)
class Wins:
    """The points that a strength takes, on average, from the other items, on an even grid."""

    lowest: float
    step: float
    shares: Reals

    @classmethod
    def of(cls, curve: Curve, draws: Reals) -> "Wins":
        size = draws.shape[1]
        field = np.quantile(draws[: max(50, 20_000 // size)], (np.arange(200) + 0.5) / 200)
        grid, step = np.linspace(draws.min(), draws.max() + 1e-5, _GRID, retstep=True, dtype=float)
        against_all = curve.points(grid[:, None] - field).mean(axis=1)
        # The field includes the item itself, against which it would score one half.
        return cls(grid[0], step, ((size * against_all - 0.5) / (size - 1)).clip(0, 1))

    def __call__(self, strengths: Reals) -> Reals:
        shares, rise = np.empty_like(strengths), np.diff(self.shares, append=self.shares[-1])
        for span in spans(len(strengths), 2**18 // strengths.shape[-1]):
            at = (strengths[span] - self.lowest) / self.step
            below = at.astype(np.intp).clip(0, _GRID - 1)
            shares[span] = self.shares[below] + (at - below) * rise[below]
        return shares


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


def check_fit(pairs: Pairs, curve: Curve, found: Posterior) -> tuple[Fit, Reals]:
    """The verdict, and the variance that the misfit adds to each item's strength.

    A pair's quirk cancels out of an item's average as far as it met all opponents equally often.
    """
    size = len(found.mean)
    won, lost = curve.expected(pairs, found), curve.expected(pairs, found, -1)
    variance = (won + lost - (won - lost) ** 2) / 4
    departure = Departure.of(pairs, (pairs.won - pairs.lost - won + lost) / 2, variance, size)
    if departure.error == np.inf:
        return Fit(None, None, ()), np.zeros(size)
    typical = float(np.average(variance, weights=pairs.asked))
    gradient = np.average(won * (1 - won), weights=pairs.asked) * curve.slope
    share = pairs.asked / totals(pairs.first, pairs.asked, size)[pairs.first]
    uneven = (totals(pairs.first, share**2, size) - 1 / (size - 1)).clip(min=0)
    # From a handful of pairs, the estimate is mostly noise, which would swamp every interval.
    trusted = departure.estimate / (1 + (departure.error / _PRIOR_DEPARTURE) ** 2)
    added = trusted * typical / gradient**2 * uneven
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
    pairs: Pairs

    @classmethod
    def of(cls, pairs: Pairs, curve: Curve, found: Posterior, variance: Reals) -> "Shares":
        """The model's share, moved towards the pair's own votes as far as pairs stray from it.

        `variance` is that of each difference of strengths.
        """
        mean, seen = found.mean, (pairs.first, pairs.second)
        lead = curve.slope * (mean[:, None] - mean)
        expected = curve.expected(pairs, found)
        residual = pairs.won - expected
        stray = Departure.of(pairs, residual, expected * (1 - expected), len(mean)).allowed
        trust = pairs.asked / (pairs.asked + max(1 / stray - 1, 2))
        centre = (lead - curve.threshold).clip(logit(_RAREST), -logit(_RAREST))
        moved, unmoved = np.clip([expected + trust * residual, expected], _RAREST, 1 - _RAREST)
        centre[seen] += logit(moved) - logit(unmoved)
        of_pair = stray / (expit(centre) * expit(-centre)).clip(min=_LEAST_VARIANCE)
        of_model = curve.slope**2 * variance + 4 / max(pairs.asked.sum(), 1) * bool(len(trust))
        # Log-odds that were cut short above take their error down in proportion.
        total = of_pair + of_model / (np.abs(lead) / logit(1 - _RAREST)).clip(1) ** 2
        total[seen] *= 1 - trust
        if (
            listing := pairs.listing
        ) is not None:  # own votes are no surer than the effects in them
            ahead, behind = listing.covariates
            typical = listing.ahead[:, None] * (ahead - behind) + behind
            unsure = np.atleast_2d(np.cov(found.effects, rowvar=False))
            total[seen] += trust * curve.slope**2 * (typical @ unsure * typical).sum(axis=1)
        return cls(centre, np.sqrt(total), pairs)

    def doubt(self, needed: float, freedom: Reals | None) -> Reals:
        """The chance that each share falls short.

        Claims lie far out in the tail, where it matters that a few scores can hide how divisive an
        item is. Given the `freedom` behind each one's dispersion, this approximates Student's t.
        """
        z = (logit(needed) - self.centre) / self.spread
        if freedom is not None:
            both = np.add.outer(freedom, freedom).clip(min=1)
            z = np.sign(z) * np.sqrt((both - 0.5) * np.log1p(z**2 / both))
        return np.asarray(ndtr(z))

    def quantile(self, level: float) -> Reals:
        return np.asarray(expit(self.centre + ndtri(level) * self.spread))

    def bound(self, level: float, voters: float | None) -> Reals:
        """A quantile that also holds among the `voters` of a panel, had they filled every blank."""
        share, z = expit(self.centre), ndtri(level)
        outermost = np.minimum if level < 0.5 else np.maximum
        # Where voters agree on a pair, it is more one-sided than any log-odds allow for. On the
        # arcsine scale the binomial's variance is 1 / (4 n), and 0 and 1 can be reached.
        angle = np.arcsin(np.sqrt(share))
        turned = (angle + z * self.spread * np.sqrt(share * (1 - share)) / 2).clip(0, np.pi / 2)
        population = np.asarray(outermost(self.quantile(level), np.sin(turned) ** 2))
        if voters is None:
            return population
        asked, won = np.zeros((2, *share.shape))
        seen = self.pairs.first, self.pairs.second
        asked[seen] = self.pairs.asked.clip(max=voters)
        won[seen] = asked[seen] * self.pairs.won
        rest = voters - asked
        margin = np.hypot(np.arcsin(np.sqrt(population)) - angle, z / 2 / np.sqrt(rest + 1))
        unasked = rest * np.sin((angle + np.sign(z) * margin).clip(0, np.pi / 2)) ** 2
        return np.asarray(outermost(population, (won + np.minimum(unasked.round(), rest)) / voters))

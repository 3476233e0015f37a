"""The route without a model of strengths: each pair is judged on its own votes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv, ndtri

from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.pairs import Pairs
from dissensus.ranking.estimates.strengths import Posterior
from dissensus.ranking.graphs import Mask
from dissensus.ranking.standings import MOST_ASKS, Ask, Standings, from_claims
from dissensus.ranking.tally import Tally

# A pair's votes also went into the effects, so the two errors are not independent. Among three
# items in a fixed order, that takes the variance of the outer pair from 1 + 3 to 6.
_CORRELATED = 1.3


@dataclass(frozen=True, eq=False)
class OwnVotes:
    """Pairs' votes, with the covariates' effects in them and those effects' standard errors."""

    pairs: Pairs
    effects: Reals
    errors: Reals

    @classmethod
    def of(cls, pairs: Pairs, found: Posterior | None) -> "OwnVotes":
        if found is None or pairs.listing is None:
            return cls(pairs, np.zeros(0), np.zeros(0))
        # The effects were fitted to points, which ties make flatter than the share who prefer.
        tied = np.average(1 - pairs.won - pairs.lost, weights=pairs.asked)
        slope = 1 / max(1 - tied**2, 0.1)
        return cls(pairs, slope * found.mean_effects, slope * found.effects.std(axis=0))

    def adjusted(self, share: Reals, shift: Reals | float = 0) -> Reals:
        """What each pair's share would be without the effects, if they were `shift` larger.

        With odds x, and offsets log a and log b in a share f and 1 - f of the answers, this solves
        `share = f x a / (1 + x a) + (1 - f) x b / (1 + x b)`, which is quadratic in x.
        """
        if (listing := self.pairs.listing) is None:
            return share
        a, b = (np.exp(offset.clip(-30, 30)) for offset in listing.offsets(self.effects + shift))
        linear = (listing.ahead - share) * a + (1 - listing.ahead - share) * b
        root = np.sqrt(linear**2 + 4 * a * b * share * (1 - share))
        # Each branch is the form of the root that subtracts no nearly equal numbers.
        wins = np.where(linear > 0, 2 * share, root - linear)
        losses = np.where(linear > 0, root + linear, 2 * a * b * (1 - share))
        return np.asarray(np.divide(wins, wins + losses, share.copy(), where=wins + losses > 0))

    @property
    def shares(self) -> Reals:
        return self.adjusted(self.pairs.won)

    def bounds(self, error: float) -> tuple[Reals, Reals]:
        """Clopper and Pearson's bounds on each pair's share, each wrong at most so often.

        What the doubt about each effect adds to a margin is added in quadrature.
        """
        pairs = self.pairs
        # Most pairs have the same few counts, and inverting the beta function is slow.
        tallied = (pairs.asked + 1j * pairs.won * pairs.asked).round(6)
        counts, at = np.unique(tallied, return_inverse=True)
        won, rest = counts.imag, (counts.real - counts.imag).round(6)
        low = np.where(won > 0, betaincinv(won, rest + 1, error), 0)[at]
        high = np.where(rest > 0, betaincinv(won + 1, rest, 1 - error), 1)[at]
        return self._widened(low, -1, error), self._widened(high, 1, error)

    def _widened(self, bound: Reals, outwards: int, error: float) -> Reals:
        shares, adjusted = self.shares, self.adjusted(bound)
        squares = (adjusted - shares) ** 2
        for shift in np.diag(ndtri(error) * _CORRELATED * self.errors):
            moved = [
                outwards * (self.adjusted(share, way * shift) - unmoved)
                for share, unmoved in [(bound, adjusted), (self.pairs.won, shares)]
                for way in (-1, 1)
            ]
            squares += np.max(moved, axis=0).clip(min=0) ** 2
        return np.asarray(shares + outwards * np.sqrt(squares)).clip(0, 1)

    def matrix(self, column: Reals, size: int, unasked: float) -> Reals:
        cells = np.full((size, size), unasked, dtype=float)
        cells[self.pairs.first, self.pairs.second] = column
        return cells

    def joint_error(self, confidence: float) -> float:
        """What each pair is allowed if all are to hold together, by Bonferroni's correction."""
        return (1 - confidence) / max(len(self.pairs.asked), 2)

    def testable(self, needed: float, confidence: float) -> Mask:
        """The pairs with enough voters for a claim, if they were unanimous."""
        return np.asarray(self.pairs.asked * np.log(needed) < np.log(self.joint_error(confidence)))

    def sure_majorities(self, size: int, confidence: float) -> Mask:
        """[i, j]: more prefer i than j, for all the pairs together with the confidence."""
        pairs = self.pairs[np.flatnonzero(self.testable(0.5, confidence))]
        error = self.joint_error(confidence)
        decided = pairs.won + pairs.lost
        sides = replace(pairs, asked=pairs.asked * decided, won=pairs.won / decided.clip(min=1e-12))
        sure = np.zeros((size, size), dtype=bool)
        sure[pairs.first, pairs.second] = replace(self, pairs=sides).bounds(error)[0] > 0.5
        return sure


def widest_bounds(readings: Sequence[OwnVotes], size: int, error: float) -> tuple[Reals, Reals]:
    """[i, j]: bounds on the share who prefer i to j that hold for each way of counting."""
    lows, highs = zip(*(one.bounds(error) for one in readings), strict=True)
    matrix = readings[0].matrix
    return matrix(np.min(lows, axis=0), size, 0), matrix(np.max(highs, axis=0), size, 1)


def own_standings(
    tally: Tally, readings: Sequence[OwnVotes], needed: float, top: int | None, confidence: float
) -> Standings:
    """Claims whose lower bounds pass `needed`, all of them together with the confidence."""
    pairs = readings[0].pairs
    error = readings[0].joint_error(confidence)
    low, high = widest_bounds(readings, len(tally.items), error)
    holds = low > needed
    found = from_claims(tally, holds, could_hold=high > needed, top=top, confidence=confidence)
    waiting = np.array([found.at(at).shortlist in (None, "undecided") for at in range(len(low))])
    share = readings[0].adjusted((pairs.won * pairs.asked + 1) / (pairs.asked + 2))
    promising = (share > needed + 0.01) & ~holds[pairs.first, pairs.second]
    promising &= waiting[pairs.first] | waiting[pairs.second]
    enough = ndtri(error) ** 2 * needed * (1 - needed) / (share[promising] - needed) ** 2
    if pairs.listing is not None:  # taking out the effects costs evidence, as the margin shows
        margin = (share - low[pairs.first, pairs.second])[promising]
        shortfall = margin / (share[promising] - needed)
        enough = np.maximum(enough, pairs.asked[promising] * shortfall**2)
    votes = np.ceil(enough - pairs.asked[promising]).clip(min=1)
    first, second, names = pairs.first[promising], pairs.second[promising], np.array(tally.items)
    asks = (
        Ask(tally.items[first[at]], int(votes[at]), against=tally.items[second[at]])
        for at in np.lexsort((names[second], names[first], votes))[:MOST_ASKS]
    )
    return replace(found, asks=tuple(asks))

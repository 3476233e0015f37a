"""Approval: the share who would agree, of those who take a side, if everyone were asked.

Votes that were cast stay as they are, and the rest are forecast. An interval is that of the beta
distribution with the forecast's mean and variance, so no random number enters it. It then widens
by all that the votes cannot tell (Manski's bounds): the view of those who were not asked, and how
many people a block of near-identical ballots stands for.
"""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from dissensus.data.arrays import frozen

Rates = NDArray[np.floating[Any]]
Counts = NDArray[np.intp]

MIN_VOTES_IN_GROUP = 2

_MOST_DRAWS, _FEWEST_DRAWS, _MOST_VALUES = 2000, 400, 600_000
_TINY = 1e-9


class Belief(NamedTuple):
    """The approval of those who were asked and are in no block, as a scaled beta distribution."""

    mean: Rates
    least: Rates  # with `most`, the ends of its range
    most: Rates
    alpha: Rates
    beta: Rates
    steps: Rates  # the whole votes between the ends, or 0 if it is continuous

    def at(self, fraction: Rates) -> Rates:
        whole = np.rint(fraction * self.steps) / self.steps.clip(1)
        return self.least + (self.most - self.least) * np.where(self.steps > 0, whole, fraction)

    def quantile(self, level: float) -> Rates:
        return self.at(betaincinv(self.alpha, self.beta, level))


class Say(NamedTuple):
    """The weight of each kind of participant. Without weights, it is their number."""

    believed: Rates  # of those whom the `Belief` is about and who would take a side
    not_asked: Rates
    block_agrees: Rates
    block_disagrees: Rates
    block_missing: Rates

    @property
    def others(self) -> Rates:
        return self.not_asked + self.block_agrees + self.block_disagrees + self.block_missing

    @property
    def total(self) -> Rates:
        return self.believed + self.others


class Evidence(NamedTuple):
    """The counted votes that are independent: those outside blocks."""

    sides: Counts
    agree: Rates  # with `disagree`, weighted, and scaled to Kish's effective number of votes
    disagree: Rates


@dataclass(frozen=True, eq=False)
class Approval:
    """One set of participants on every statement: what was counted, and what is estimated.

    Attributes:
        size: How many they are.
        effective_size: How many equally weighted participants would say as much (Kish, 1965).
        agree: How many agreed with each statement. These three are never weighted.
        disagree: How many disagreed.
        passes: How many passed.
        not_asked: How many belong to a part of the participants that was not asked.
    """

    size: int
    effective_size: float
    agree: Counts
    disagree: Counts
    passes: Counts
    not_asked: Counts
    evidence: Evidence = field(repr=False)
    belief: Belief = field(repr=False)
    say: Say = field(repr=False)

    @property
    def sides(self) -> Counts:
        """How many agreed or disagreed."""
        return self.agree + self.disagree

    @property
    def possible_sides(self) -> Counts:
        """How many did not pass. The approval is theirs, whether they voted or not."""
        return self.size - self.passes

    @property
    def heard(self) -> NDArray[np.bool_]:
        """Where they cast enough votes to have a figure. The model alone never speaks for them."""
        return self.evidence.sides >= min(MIN_VOTES_IN_GROUP, self.size)

    @property
    def is_complete(self) -> bool:
        """Whether the figures are counts, so that nothing is estimated."""
        certain = np.all(self.belief.least == self.belief.most, where=self.sides > 0)
        return bool(certain and np.all(self.evidence.sides == self.possible_sides))

    @cached_property
    def among_asked(self) -> Self:
        """The same without those who were not asked."""
        if not self.not_asked.any():
            return self
        return replace(self, say=self.say._replace(not_asked=np.zeros(len(self.agree))))

    @cached_property
    def estimate(self) -> Rates:
        """Those who were not asked count at one half, the middle of what they might think."""
        say, mean = self.say, self.belief.mean
        agreeing = say.block_agrees + mean * say.block_missing + say.not_asked / 2
        return frozen(self._with_others(mean, agreeing, say.others).round(6))

    @cached_property
    def low(self) -> Rates:
        """With `high`, a 95% interval for each statement taken by itself, to four decimals."""
        against = self.say.not_asked + self.say.block_disagrees + self.say.block_missing
        low = self._with_others(self.belief.quantile(0.025), 0, against)
        # Round outwards, so that a bound of 2/3 holds 2/3. The slack is for single precision.
        return frozen(np.minimum(np.floor(low * 1e4 + 0.01) / 1e4, self.estimate))

    @cached_property
    def high(self) -> Rates:
        in_favour = self.say.not_asked + self.say.block_agrees + self.say.block_missing
        high = self._with_others(self.belief.quantile(0.975), in_favour, in_favour)
        return frozen(np.maximum(np.ceil(high * 1e4 - 0.01) / 1e4, self.estimate))

    @cached_property
    def draws(self) -> Rates:
        """Plausible values of every statement's approval: draws by statements.

        They serve to integrate over ranks, so they are fixed, as a quadrature's points are.
        """
        rng, say = np.random.default_rng(0), self.say
        count = int(np.clip(_MOST_VALUES // len(self.agree), _FEWEST_DRAWS, _MOST_DRAWS))
        # Random numbers go to statements by their figures, so that their ids make no difference.
        order = np.lexsort((self.estimate, self.high, self.low, self.disagree, self.agree))
        shape, back = (count, len(order)), np.argsort(order)
        fraction = rng.beta(self.belief.alpha[order], self.belief.beta[order], shape)[:, back]
        draws = self.belief.at(fraction)
        if say.others.any():
            # The unknown may go one way on every statement, or a different way on each.
            counts = rng.random((count, 1)) < 0.5
            agrees = rng.random(shape)[:, back] < rng.beta(0.5, 0.5, (count, 1))
            unknown = say.not_asked + counts * say.block_missing
            agreeing = counts * say.block_agrees + agrees * unknown
            others = counts * (say.block_agrees + say.block_disagrees) + unknown
            draws = self._with_others(draws, agreeing, others)
        return frozen(draws.astype(np.float32))

    def taking(self, index: Any) -> Self:
        """With every array indexed alike, as by the positions of some statements."""

        def taken(figures: Any) -> Any:
            if isinstance(figures, tuple):
                return type(figures)(*map(taken, figures))
            return frozen(figures[index]) if isinstance(figures, np.ndarray) else figures

        return replace(
            self, **{each.name: taken(getattr(self, each.name)) for each in fields(self)}
        )

    def _with_others(self, approval: Rates, agreeing: Rates | int, weight: Rates | int) -> Rates:
        mixed = (approval * self.say.believed + agreeing) / (self.say.believed + weight).clip(_TINY)
        return np.where(np.greater(weight, 0), mixed, approval)


def among_participants(
    mean: Rates, variance: Rates, least: Rates, most: Rates, steps: Rates
) -> Belief:
    """The beta distribution with these moments, within what the missing votes could bring about."""
    span = (most - least).clip(_TINY)
    fraction = ((mean - least) / span).clip(1e-6, 1 - 1e-6)
    size = (fraction * (1 - fraction) * span**2 / variance.clip(1e-14) - 1).clip(0.01, 1e8)
    return Belief(mean, least, most, size * fraction, size * (1 - fraction), steps)


def in_population(mean: Rates, variance: Rates, effective_size: Rates) -> Belief:
    """With the error of sampling the participants too, as Jeffreys's interval has it."""
    relative = variance / (mean * (1 - mean)).clip(_TINY) + 1 / effective_size.clip(_TINY)
    alpha, beta = (share / relative + 0.5 for share in (mean, 1 - mean))
    return Belief(mean, np.zeros_like(mean), np.ones_like(mean), alpha, beta, np.zeros_like(mean))

"""Length, formatting and other measures of the two sides: their effects, and who moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from dissensus.ranking.estimates.comparisons import Regression
from dissensus.ranking.estimates.covariates import (
    Covariates,
    Gap,
    Sway,
    contrast,
    is_confounded,
    share_won,
)
from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.log_fit import LogFit
from dissensus.ranking.estimates.ratings import POINTS
from dissensus.ranking.estimates.regression import Log
from dissensus.ranking.estimates.sample import generator
from dissensus.ranking.estimates.strengths import Posterior
from dissensus.ranking.graphs import Mask

_NOTICEABLE = 0.1  # an effect that moves a typical comparison by about one point in a hundred
_DRAWS = 1_000


@dataclass(frozen=True, slots=True)
class Effect:
    """How far one measure sways a comparison.

    Attributes:
        name: The measure's.
        controlled: Whether the estimates hold it equal.
        gap: The lead in it for which the effect is stated: "double" the other side's, a "tenth"
            more, "any" against none, or an `amount` more.
        amount: That amount.
        estimate: The share that a side with that lead would win between equal items. It and its
            bounds are `None` unless it is `separable`.
        low: Its lower bound.
        high: Its upper bound.
        favoured: Whether "more" or "less" of it wins, if either does beyond doubt.
        separable: Whether the log can tell it from merit. It cannot if each item keeps to a value.
        observed: The share that the side with more of it won.
    """

    name: str
    controlled: bool
    gap: Gap
    amount: float | None
    estimate: float | None
    low: float | None
    high: float | None
    favoured: Literal["more", "less"] | None
    separable: bool
    observed: float


@dataclass(frozen=True, slots=True)
class Move:
    """An item's place before and after some measures are held equal, and the points it gains."""

    item: str
    before: int
    after: int
    points: float


@dataclass(frozen=True, slots=True)
class Controls:
    """The measures that were asked for, and the others that plainly matter.

    Attributes:
        effects: One for each.
        moves: Every placed item's, under those that are controlled, the furthest first.
        further_moves: The same, were the others controlled too.
    """

    effects: tuple[Effect, ...] = ()
    moves: tuple[Move, ...] = ()
    further_moves: tuple[Move, ...] = ()

    @property
    def held(self) -> tuple[str, ...]:
        return tuple(effect.name for effect in self.effects if effect.controlled)

    @classmethod
    def of(cls, fit: LogFit, found: Posterior, placed: Mask, confidence: float) -> "Controls":
        sample, held = fit.people.sample, fit.people.covariates.controls
        battles, items = sample.preferences.battles, sample.preferences.items
        effects = [_effect(fit.people, found, name, confidence) for name in held]
        moves = _moves(items, LogFit.of(sample, ()).mean[0], found.mean, placed) if held else ()
        others = [name for name in (battles.measures if battles else ()) if name not in held]
        suspects, confounded = _screened(fit.people, others, confidence) if others else ([], [])
        further: tuple[Move, ...] = ()
        if suspects:
            wider = LogFit.of(sample, [*held, *suspects])
            drawn, _ = wider.draw(_DRAWS, generator())
            tested = [_effect(wider.people, drawn, name, confidence, held) for name in suspects]
            if plain := [effect for effect in tested if effect.favoured or not effect.separable]:
                effects += plain
            if any(effect.favoured for effect in plain):
                further = _moves(items, found.mean, drawn.mean, placed)
        effects += [_effect(fit.people, None, name, confidence, held) for name in confounded]
        return cls(tuple(effects), moves, further)


def _effect(
    fit: Regression,
    found: Posterior | None,
    name: str,
    confidence: float,
    held: Sequence[str] | None = None,
) -> Effect:
    measure, covariates, sway = contrast(fit.sample, name), fit.covariates, Sway()
    if found is not None and measure.values.any():
        column = covariates.sided + covariates.controls.index(name)
        sway = Sway.of(column, measure.at_gap, fit.evidence, found, confidence)
    favoured: Literal["more", "less"] = "more" if sway.sign > 0 else "less"
    return Effect(
        *(name, held is None, measure.gap, measure.amount, sway.estimate, sway.low, sway.high),
        favoured=favoured if sway.sign else None,
        separable=sway.estimate is not None,
        observed=share_won(fit.sample, np.sign(measure.values)),
    )


def _screened(fit: Regression, names: list[str], confidence: float) -> tuple[list[str], list[str]]:
    """Of measures that are not in the model, those that would matter, and those that might.

    The first are chosen by forward selection on score tests, so that of two that say the same only
    one is named. The second go with winning, but with the items too closely to be tested.
    """
    sample, own = fit.sample, fit.covariates.values.shape[1]
    wider = Covariates.of(sample, [*fit.covariates.controls, *names])
    log, weight = Log(sample.rows, wider, sample.size), fit.precision
    lead = log.lead(fit.mean[0], np.r_[fit.mean[1], np.zeros(len(names))])
    likelihood, terms = log.expand(log.points(weight), lead)
    mimics = np.array([likelihood.regressing(row) for row in terms.cross])
    precision, score = (
        terms.precision - mimics @ terms.cross.T,
        terms.score - mimics @ likelihood.score,
    )
    sure, taken = ndtri(1 - (1 - confidence) / 10 / len(names)), list(range(own))

    def alone(at: int) -> tuple[float, float]:
        """The effect and its variance, beside those already taken."""
        covariance = np.linalg.inv(precision[np.ix_(both := [*taken, at], both)])
        return covariance[-1] @ score[both], covariance[-1, -1]

    waiting = list(range(own, len(score)))
    vague = [at for at in waiting if is_confounded(alone(at)[1], 1 / terms.precision[at, at])]
    raw = (weight * (log.won - 0.5)) @ wider.values / np.sqrt(weight @ wider.values**2 / 4 + 1e-9)
    while tests := {at: alone(at) for at in waiting if at not in (*taken, *vague)}:
        z = {at: abs(b) / np.sqrt(v) * (abs(b) > _NOTICEABLE) for at, (b, v) in tests.items()}
        if z[best := max(z, key=z.__getitem__)] < sure:
            break
        taken.append(best)
    return [names[at - own] for at in taken[own:]], [
        names[at - own] for at in vague if abs(raw[at]) > sure
    ]


def _moves(items: Sequence[str], before: Reals, after: Reals, placed: Mask) -> tuple[Move, ...]:
    def places(strengths: Reals) -> list[int]:
        falling = -strengths[placed].round(6)
        return list((np.searchsorted(np.sort(falling), falling) + 1).tolist())

    points = (POINTS * (after - before)[placed]).round(1).tolist()
    names = [items[at] for at in np.flatnonzero(placed).tolist()]
    moves = map(Move, names, places(before), places(after), points)
    return tuple(sorted(moves, key=lambda m: (-abs(m.after - m.before), -abs(m.points), m.item)))

"""Machine judges' verdicts, used as far as people's votes bear them out.

Judge k has Bradley-Terry strengths t[k] of its own, which are precise and biased. People's are

    s = Σ slope[k] t[k] + e,    slope[k] ~ N(0, 1.5²),

with the deviations e as in `pooling`, so a judge may be trusted on some items and not on others.
On a battle that both saw, the judge's residual also predicts the person's and is subtracted, as in
prediction-powered inference (Angelopoulos, Duchi and Zrnic, 2023). The error of t enters both.

A judge whose log lacks a measure that is held equal, such as length, has it in t and in its
residuals. So s also gets a free multiple of the strengths that pass for that measure, and the
residuals lose their part that goes with it: its effect is learnt from people alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from dissensus.data.answers import Comparisons
from dissensus.data.battles import Judge
from dissensus.ranking.estimates.comparisons import LEAST_COMPARISONS, Regression
from dissensus.ranking.estimates.covariates import Covariates, SideBias
from dissensus.ranking.estimates.likelihood import Reals, antithetic, totals
from dissensus.ranking.estimates.pooling import (
    SLAB,
    Drawn,
    Factor,
    Pooled,
    Prediction,
    half_cauchy,
    root,
)
from dissensus.ranking.estimates.ratings import POINTS, Bounded, Interval
from dissensus.ranking.estimates.regression import LEVEL_VARIANCE, Log
from dissensus.ranking.estimates.sample import Sample, generator, samples, separated
from dissensus.ranking.estimates.strengths import Model, Posterior

_SLOPE = 1.5  # its prior standard deviation
_SWAY = 3.0  # the same, for the effect on a judge of a measure that its log lacks
_FEW_BLANKS = 0.02  # a log with more is taken to lack that measure
_SPREAD = 0.3  # the prior median of the deviations' spread, in log-odds
_LEAST_LEFT = 0.1  # of the variance of people's votes, however well a judge predicts them
_PASSES, _DRAWS = 2, 1_000


@dataclass(frozen=True, eq=False)
class Opinion:
    """A judge's own fit. What is per battle is in favour of the item that is listed earlier."""

    judge: Judge
    regression: Regression
    error: Reals  # the root of the strengths' covariance
    verdict: Reals  # per battle, from -1 to 1
    residual: Reals
    variance: Reals

    @classmethod
    def of(cls, judge: Judge, controls: Sequence[str]) -> "Opinion":
        verdicts = separated(judge.verdicts)
        assert isinstance(verdicts.answers, Comparisons)
        sample = samples(verdicts, verdicts.answers)[0]
        measures = verdicts.battles.measures if verdicts.battles else {}
        measured = [
            name
            for name in controls
            if name in measures and np.isnan(np.subtract(*measures[name])).mean() <= _FEW_BLANKS
        ]
        fit = Regression.of(sample, Covariates.of(sample, measured))
        prior, unit = fit.prior(), np.eye(sample.size)
        covariance = np.linalg.solve(unit + prior @ fit.likelihood.base, prior)
        centring = unit - 1 / sample.size
        battle, sign = judge.battle[sample.kept], _signs(sample)
        weight, battles = sample.count[sample.rows.voter], judge.battle.max() + 1
        residual, variance = fit.residuals(*fit.mean)
        mass = totals(battle, weight, battles).clip(min=1e-12)
        verdict, residual, variance = (
            np.r_[totals(battle, weight * column, battles) / mass, 0]  # the last is "not seen"
            for column in (sign * sample.rows.outcome, sign * residual, variance)
        )
        return cls(judge, fit, root(centring @ covariance @ centring), verdict, residual, variance)

    @property
    def strengths(self) -> Reals:
        return self.regression.mean[0]


def _signs(sample: Sample[Comparisons]) -> Reals:
    return np.where(sample.rows.first < sample.rows.second, 1.0, -1.0)


class _Lacking(NamedTuple):
    """The controls that some judge's log lacks, as people's log has them."""

    columns: list[int]  # among the covariates
    mimics: Reals  # items × measures: the strengths that best pass for one unit of each
    within: Reals  # votes × measures: what the items and the other covariates leave of each

    @classmethod
    def of(cls, people: Regression, opinions: Sequence[Opinion], weight: Reals) -> "_Lacking":
        own, rows, size = people.covariates, people.sample.rows, people.sample.size
        columns = [
            own.sided + at
            for at, name in enumerate(own.controls)
            if any(name not in one.regression.covariates.controls for one in opinions)
        ]
        if not columns:
            return cls(columns, np.zeros((size, 0)), np.zeros((len(weight), 0)))
        weighted, likelihood = own.values.T * weight, Log(rows, own, size).information(weight)
        cross = (totals(rows.first, x, size) - totals(rows.second, x, size) for x in weighted)
        mimics = np.array([likelihood.regressing(each) for each in cross]).T
        within = own.values - mimics[rows.first] + mimics[rows.second]
        return cls(columns, mimics[:, columns], within[:, columns])

    def removed(self, residual: Reals, weight: Reals, variance: Reals) -> Reals:
        """A judge's residuals, with the effects of the measures fitted as well."""
        weighted = self.within.T * weight
        precision = weighted * variance @ self.within + np.eye(len(weighted)) / _SWAY**2
        return residual - variance * (self.within @ np.linalg.solve(precision, weighted @ residual))


class Judged:
    """People's strengths, given their votes and the judges' opinions."""

    def __init__(self, people: Regression, opinions: Sequence[Opinion]) -> None:
        self.people, self.opinions, sample = people, opinions, people.sample
        log, weight = Log(sample.rows, people.covariates, sample.size), people.precision
        seen = [one.judge.shared[sample.kept] for one in opinions]
        theirs = np.array([one.residual[at] for one, at in zip(opinions, seen, strict=True)])
        theirs *= _signs(sample)
        self._lacking = lacking = _Lacking.of(
            people, opinions, weight * people.residuals(*people.mean)[1]
        )
        for own, one, at in zip(theirs, opinions, seen, strict=True):
            if one.regression.covariates.controls != people.covariates.controls:
                own[:] = lacking.removed(own, weight, one.variance[at])
        squared = weight**2 / sample.count[sample.rows.voter]
        overlaps = [
            log.information(weight * one.variance[at]).base
            for one, at in zip(opinions, seen, strict=True)
        ]
        self.mean, variance = people.mean, None
        slopes: Reals = np.ones(len(opinions))
        for _ in range(_PASSES):
            residual, chance = log.residuals(lead := log.lead(*self.mean))
            # A ridge of ten votes keeps a few shared battles from being fitted exactly.
            gram = theirs * squared @ theirs.T + 10 * np.mean(weight**2 / 4) * np.eye(len(theirs))
            trust = np.linalg.solve(gram, theirs * squared @ residual)
            left = max(1 - trust @ gram @ trust / (weight @ chance), _LEAST_LEFT)
            self._left = left
            points = log.points(weight / left, log.won - trust @ theirs)
            self.model = Model.plain(*log.expand(points, lead, variance))
            inverse = np.linalg.pinv(self.model.likelihood.base * left, 1e-9, hermitian=True)
            shifts = [-each * inverse @ g for each, g in zip(trust, overlaps, strict=True)]
            self.pooled = Pooled.of(self.model.marginal, self._prediction(slopes, shifts))
            self.mean = self.model.complete(self.pooled.mean.strengths)
            slopes = _SLOPE * self.pooled.mean.numbers[0]
            variance = 1 / (self.model.likelihood.diagonal + self.pooled.spread**-2)

    def _prediction(self, slopes: Reals, shifts: Sequence[Reals]) -> Prediction:
        strengths = np.array([one.strengths for one in self.opinions]).T
        factors = [
            Factor(_SLOPE * strengths),
            Factor(np.sqrt(LEVEL_VARIANCE) * self.people.model.directions),
            *(
                Factor(slope * one.error, True, shift @ one.error)
                for one, slope, shift in zip(self.opinions, slopes, shifts, strict=True)
            ),
        ]
        if (lacking := self._lacking).columns:
            # The residuals say nothing of these effects, which are as unsure as without them.
            unsure = self._unsure()[lacking.columns] * np.sqrt(1 / self._left - 1)
            factors.append(Factor(_SWAY * lacking.mimics))
            factors.append(Factor(0 * lacking.mimics, error=lacking.mimics * unsure))
        # The further out a judge puts an item, the further it may be wrong. Nothing has checked
        # its view of an item that no person saw, so that is taken for an exception.
        slab = SLAB + np.abs(strengths) ** 2 @ slopes**2 / 4
        unchecked = self.people.votes < LEAST_COMPARISONS
        return Prediction(np.zeros(len(slab)), factors, half_cauchy(_SPREAD), slab, unchecked)

    def _unsure(self) -> Reals:
        """The standard errors of the effects, were the strengths free."""
        terms, likelihood = self.model.effects, self.model.likelihood
        mimics = np.array([likelihood.regressing(row) for row in terms.cross])
        covariance = np.linalg.inv(terms.precision - mimics @ terms.cross.T)
        return np.asarray(np.sqrt(covariance.diagonal()))

    def prior(self) -> tuple[Reals, Reals]:
        """The mean and covariance that the judges give people's strengths."""
        pooled, directions = self.pooled, self.people.model.directions
        mean = pooled.mean.strengths - pooled.mean.deviations
        own = pooled.spread**2 + pooled.prediction.slab * pooled.prediction.exceptions
        return mean, np.diag(own) + LEVEL_VARIANCE * directions @ directions.T

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Posterior, Drawn]:
        drawn, evidence = self.pooled.draw(self.people.sample, count, rng), self.people.evidence
        design = evidence.effect_design.copy()
        design[self._lacking.columns] /= self._left
        normal = antithetic(rng.standard_normal((count, len(design))), count) * np.sqrt(design)
        strengths, effects = self.model.complete(
            evidence.dispersion.widened(drawn.strengths, self.mean[0]), normal
        )
        return Posterior(self.mean[0], strengths.astype(np.float32), self.mean[1], effects), drawn

    def p_value(self, drawn: Drawn) -> float:
        """Of the hypothesis that people's strengths have nothing to do with any judge's."""
        z = np.abs(self.pooled.mean.numbers[0]) / drawn.numbers[0].std(axis=0)
        return float(min(2 * len(z) * ndtr(-z.max()), 1))


@dataclass(frozen=True, eq=False)
class Trust:
    """How far one judge agrees with people. Arrays follow the items.

    Attributes:
        name: The judge's.
        verdicts: How many it gave.
        shared: How many of the people's votes are on battles that it saw.
        agreement: The share of those in which both picked the same side, of those in which both
            picked one.
        side_bias: How far it favours a side. That is taken out.
        slope: People's rating points for each of the judge's.
        follows: Whether its ratings run "with" people's or "against" them, beyond doubt.
        deviation: The rating points by which people typically differ from it, after the slope.
        flattery: The rating points by which it puts each item above where people do.
        flatters: The items for which that is positive beyond doubt, the most flattered first.
        slights: Those for which it is negative.
    """

    name: str
    verdicts: float
    shared: float
    agreement: float | None
    side_bias: SideBias | None
    slope: Bounded
    follows: Literal["with", "against"] | None
    deviation: float
    flattery: Interval
    flatters: tuple[str, ...]
    slights: tuple[str, ...]

    @classmethod
    def of(cls, judged: Judged, opinion: Opinion, confidence: float) -> "Trust":
        """As if it were the only judge."""
        people, own, rng = judged.people, opinion.regression, generator()
        alone = judged if len(judged.opinions) == 1 else Judged(people, [opinion])
        sample, tails = people.sample, [(1 - confidence) / 2, (1 + confidence) / 2]
        drawn, mean = alone.pooled.draw(sample, 4 * _DRAWS, rng), alone.pooled.mean
        follows: Literal["with", "against"] | None = None
        if alone.p_value(drawn) < (1 - confidence) / 5:
            follows = "with" if mean.numbers[0][0] > 0 else "against"
        slope = _SLOPE * np.r_[mean.numbers[0], np.quantile(drawn.numbers[0], tails)]
        checked = np.minimum(people.votes, own.votes) >= LEAST_COMPARISONS
        usual = checked & ~alone.pooled.prediction.exceptions
        both = np.vstack([mean.deviations, drawn.deviations])
        both = POINTS * ((both @ usual / max(usual.sum(), 1))[:, None] - both)
        centre, draws = both[0], both[1:]
        sure = np.abs(centre) > ndtri(1 - tails[0] / sample.size) * draws.std(axis=0)
        sure = (sure | ~usual) & checked & (follows == "with")
        names = [
            (sample.preferences.items[at], centre[at])
            for at in np.argsort(-np.abs(centre))
            if sure[at]
        ]
        seen, weight = opinion.judge.shared[sample.kept], sample.count[sample.rows.voter]
        agreed = np.sign(opinion.verdict[seen]) * _signs(sample) * sample.rows.outcome
        decided = weight @ (agreed != 0)
        side = None
        if own.covariates.sided:
            found = own.evidence.draw(own.sample.normals(_DRAWS, rng), rng)
            side = SideBias.of(own.sample, own.evidence, found, confidence)
        return cls(
            name=opinion.judge.name,
            verdicts=round(float(own.votes.sum()) / 2, 1),
            shared=round(float(weight @ (seen >= 0)), 1),
            agreement=round(float(weight @ (agreed > 0) / decided), 4) if decided else None,
            side_bias=side,
            slope=Bounded(*slope.round(3).tolist()),
            follows=follows,
            deviation=round(POINTS * alone.pooled.spread, 1),
            flattery=Interval.of(
                *np.where(checked, [centre, *np.quantile(draws, tails, axis=0)], np.nan), digits=1
            ),
            flatters=tuple(name for name, points in names if points > 0),
            slights=tuple(name for name, points in names if points < 0),
        )

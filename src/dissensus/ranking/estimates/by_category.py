"""Each category's share of a fitted log or table of scores, and its own fit within the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dissensus.data.answers import Comparisons, Positions, SparseScores
from dissensus.data.battles import Categories
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.ranking.estimates.categories import Hierarchy
from dissensus.ranking.estimates.clusters import Clusters, Correlations
from dissensus.ranking.estimates.comparisons import Regression
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.fitting import Fitted, allow_for_misfit
from dissensus.ranking.estimates.likelihood import Likelihood, Reals, totals
from dissensus.ranking.estimates.pairs import Pairs, compared, scored
from dissensus.ranking.estimates.pooling import Pooled, Prediction, check_size
from dissensus.ranking.estimates.regression import Log
from dissensus.ranking.estimates.sample import Sample, generator
from dissensus.ranking.estimates.scores import OrdinalFit, Panel
from dissensus.ranking.estimates.shares import Curve
from dissensus.ranking.estimates.strengths import Model, Posterior, Terms

_MOST_CELLS = 20_000  # categories × items
_PRIOR_VOTES = 50  # at this many, a category's own noise counts as much as that of the whole


@dataclass(frozen=True, eq=False)
class LogCategory:
    """Its effects have the whole's for a prior, so that a thin category need not learn them."""

    whole: Regression
    sample: Sample[Comparisons]
    effects: Reals
    effect_precision: Reals
    prediction: Prediction | None = None
    mean: Reals | None = None

    @cached_property
    def covariates(self) -> Covariates:
        kept, mine = self.whole.sample.kept, self.sample.kept
        assert not isinstance(mine, slice)
        return self.whole.covariates.only(
            mine if isinstance(kept, slice) else np.searchsorted(kept, mine)
        )

    @cached_property
    def _log(self) -> Log:
        return Log(self.sample.rows, self.covariates, self.sample.size)

    @cached_property
    def _count(self) -> Reals:
        return self.sample.count[self.sample.rows.voter]

    @cached_property
    def _clusters(self) -> Clusters:
        return Clusters(self.sample)

    @cached_property
    def _weight(self) -> Reals:
        whole, rows = self.whole, self.sample.rows
        usual = whole.untied
        own = (self._count @ (rows.outcome != 0) + _PRIOR_VOTES * usual) / (
            self._count.sum() + _PRIOR_VOTES
        )
        return np.asarray(
            self._count * self._clusters.say(whole.correlations) * usual / own / whole.noise
        )

    @property
    def votes(self) -> Reals:
        rows, size = self.sample.rows, self.sample.size
        return totals(rows.first, self._count, size) + totals(rows.second, self._count, size)

    @property
    def independent(self) -> float:
        """How many votes it has, once those that share a voter are discounted."""
        return float(self._count @ self._clusters.say(Correlations(self.whole.correlations.voter)))

    def model(self, strengths: Reals) -> Model:
        log, prior = self._log, self.effect_precision
        likelihood, terms = log.expand(log.points(self._weight), log.lead(strengths, self.effects))
        return Model.plain(
            likelihood,
            Terms(terms.cross, terms.precision + prior, terms.score + prior @ self.effects),
        )

    def likelihood(self, strengths: Reals) -> Likelihood:
        return self.model(strengths).marginal

    def pairs(self) -> Pairs:
        return compared(self.sample, self.covariates, self.whole.pair_correlation)

    def residuals(self, strengths: Reals) -> Reals:
        return self._log.residuals(self._log.lead(strengths, self.effects))[0]

    def scores(self) -> tuple[Sample[Comparisons], Covariates, Reals]:
        assert self.mean is not None
        return self.sample, self.covariates, self._weight / self._count * self.residuals(self.mean)

    def refitted(self, sample: Sample[Comparisons]) -> Reals:
        """With what the other categories predict held as it is."""
        assert self.mean is not None
        assert self.prediction
        rest, strengths = replace(self, sample=sample), self.mean
        for _ in range(2):
            strengths = Pooled.of(rest.likelihood(strengths), self.prediction).mean.strengths
        return strengths


@dataclass(frozen=True, eq=False)
class ScoreCategory:
    """`unit` is the number of log-odds to one unit of the whole's ordinal scores."""

    whole: OrdinalFit
    sample: Sample[SparseScores]
    answers: Positions
    unit: float

    @cached_property
    def _likelihood(self) -> Likelihood:
        whole, own = self.whole.evidence, self.whole.of_some(Panel(self.sample), self.answers)
        freedom = max(own.freedom, 0)
        noise = (own.noise * freedom + whole.noise * _PRIOR_VOTES) / (freedom + _PRIOR_VOTES)
        noise *= np.mean(whole.dispersion.widening**2)
        found = own.model.likelihood
        return Likelihood(found.base / noise / self.unit**2, found.score / noise / self.unit)

    @property
    def votes(self) -> Reals:
        rows = self.sample.rows
        return totals(rows.item, self.sample.count[rows.voter], self.sample.size)

    def likelihood(self, strengths: Reals) -> Likelihood:
        return self._likelihood


def check_categories(categories: Categories, size: int) -> None:
    check_size(size, "by")
    if (count := len(categories.names)) > (most := _MOST_CELLS // max(size, 100)):
        cause = f"{categories.title!r} has {count:,} values, over the limit of {most:,}"
        raise InputError(f"{cause} for {size:,} items", ("Choose some with ", Option("where")))


def by_category(
    whole: Fitted, categories: Categories, draws: int
) -> tuple[dict[str, Fitted], Hierarchy]:
    """The categories that have any votes."""
    sample = whole.sample
    of_answer = categories.category[sample.kept if whole.log else sample.rows.voter]
    order = np.argsort(of_answer, kind="stable")
    _, *members = np.split(order, np.searchsorted(of_answer[order], range(len(categories.names))))
    named = {name: some for name, some in zip(categories.names, members, strict=True) if len(some)}
    if not named:
        raise InputError(
            f"No vote that counts has a {categories.title!r}", ("Leave out ", Option("by"))
        )
    fits, hierarchy = (_of_log if whole.log else _of_scores)(whole, list(named.values()), draws)
    return dict(zip(named, fits, strict=True)), hierarchy


def _of_log(
    whole: Fitted, members: Sequence[Positions], draws: int
) -> tuple[list[Fitted], Hierarchy]:
    assert whole.log
    people, found = whole.log.people, whole.posterior
    unsure = found.effects - found.mean_effects
    # Each category gets its share of that knowledge, so that together they do not count it twice.
    precision = np.linalg.inv(unsure.T @ unsure / len(unsure)) / len(members)
    parts = [
        LogCategory(people, people.sample.only(some), found.mean_effects, precision)
        for some in members
    ]
    hierarchy = Hierarchy.of(parts, found.mean, whole.log.prior())
    if people.correlations.prompt:
        # Votes on one prompt also share its category, whose part in their likeness is now fitted.
        residual, _ = people.residuals(*people.mean)
        for some, part, pooled in zip(members, parts, hierarchy.pooled, strict=True):
            residual[some] = part.residuals(pooled.mean.strengths)
        left = Clusters(people.sample).correlations(residual).prompt
        if left < 0.9 * people.correlations.prompt:
            within = replace(people, correlations=people.correlations._replace(prompt=left))
            parts = [replace(part, whole=within) for part in parts]
            hierarchy = Hierarchy.of(parts, found.mean, whole.log.prior())
    # A voter's tastes recur from one category to the next, which the hierarchy takes for evidence.
    together = people.independent / sum(part.independent for part in parts)
    shared = np.sqrt(max(1 - together, 0)) * (found.strengths - found.mean)[::-1]

    def fitted() -> Iterator[Fitted]:
        for part, pooled in zip(parts, hierarchy.pooled, strict=True):
            rng, mean = generator(), pooled.mean.strengths
            rng = rng.spawn(1)[0]  # not the numbers behind `shared`
            model, drawn = part.model(mean), pooled.draw(part.sample, draws, rng).strengths
            centre, mean_effects = model.complete(mean)
            strengths, effects = model.complete(
                whole.evidence.dispersion.widened(drawn, centre) + shared,
                rng.standard_normal(unsure.shape),
            )
            own = Posterior(centre, strengths.astype(np.float32), mean_effects, effects)
            refit = replace(part, prediction=pooled.prediction, mean=mean)
            yield replace(_within(whole, part, part.pairs(), own, rng), refit=refit)

    return list(fitted()), hierarchy


def _of_scores(
    whole: Fitted, members: Sequence[Positions], draws: int
) -> tuple[list[Fitted], Hierarchy]:
    ordinal, panel = whole.ordinal, whole.panel
    assert ordinal
    assert panel
    unit = float(1.7 / np.sqrt(2 * ordinal.evidence.noise))
    parts = [ScoreCategory(ordinal, panel.sample.only(some), some, unit) for some in members]
    start, directions = unit * ordinal.evidence.mean()[0], ordinal.evidence.model.directions
    prior = (np.mean(start**2) + 0.1) * (np.eye(len(start)) + 4 * directions @ directions.T)
    hierarchy = Hierarchy.of(parts, start, (np.zeros(len(start)), prior))

    def fitted() -> Iterator[Fitted]:
        for part, pooled in zip(parts, hierarchy.pooled, strict=True):
            drawn = pooled.draw(part.sample, draws, rng := generator()).strengths
            mean, strengths = (
                ordinal.log_odds((s - s.mean(axis=-1, keepdims=True)) / unit)
                for s in (pooled.mean.strengths, drawn)
            )
            own = whole.posterior._replace(mean=mean, strengths=strengths.astype(np.float32))
            yield _within(whole, part, scored(part.sample, None), own, rng)

    return list(fitted()), hierarchy


def _within(
    whole: Fitted,
    part: LogCategory | ScoreCategory,
    pairs: Pairs,
    found: Posterior,
    rng: np.random.Generator,
) -> Fitted:
    curve = Curve.fit(pairs, found, part.sample.place, whole.curve)
    fit = allow_for_misfit(part.sample, pairs, curve, found, rng)
    return replace(
        whole,
        sample=part.sample,
        posterior=found,
        pairs=pairs,
        curve=curve,
        fit=fit,
        votes=part.votes,
    )

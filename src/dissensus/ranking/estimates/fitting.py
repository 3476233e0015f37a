"""One way of counting the votes, fitted by the model that suits them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dissensus.data.answers import Comparisons, Positions, SparseScores
from dissensus.ranking.counts import too_few
from dissensus.ranking.estimates.comparisons import LEAST_COMPARISONS
from dissensus.ranking.estimates.covariates import SideBias
from dissensus.ranking.estimates.fragility import Refittable
from dissensus.ranking.estimates.likelihood import Reals, totals
from dissensus.ranking.estimates.log_fit import LogFit
from dissensus.ranking.estimates.pairs import Pairs, neighbouring, scored
from dissensus.ranking.estimates.sample import AnySample, Sample, generator, representatives
from dissensus.ranking.estimates.scores import LEAST_SCORES, OrdinalFit, Panel
from dissensus.ranking.estimates.shares import Curve, Fit, Shares, Wins, check_fit
from dissensus.ranking.estimates.strengths import Evidence, Posterior
from dissensus.ranking.from_draws import difference_variance
from dissensus.ranking.graphs import Mask
from dissensus.ranking.tally import Tally

_NOTICEABLE = 0.5  # the error of a community's level, over that of an item within it


@dataclass(frozen=True, slots=True)
class WeakLinks:
    """Items fall into `groups`, such as committees' piles, which only `votes` connect."""

    groups: int
    votes: float


@dataclass(frozen=True, eq=False)
class Fitted:
    """Strengths are in log-odds, and their draws allow for what the model fails to explain."""

    sample: AnySample
    evidence: Evidence
    posterior: Posterior
    pairs: Pairs
    curve: Curve
    fit: Fit
    unknown: Mask  # items with too few votes to be placed
    votes: Reals
    p_value: float  # of equal strengths
    side_bias: SideBias | None = None
    log: LogFit | None = None
    refit: Refittable | None = None
    panel: Panel | None = None
    ordinal: OrdinalFit | None = None

    @property
    def _points(self) -> Curve:
        """A log is fitted to its points, so there the strengths give them as they are."""
        return Curve(1, 0) if self.log else self.curve

    @cached_property
    def wins(self) -> Wins:
        return Wins.of(self._points, self.posterior.strengths)

    @cached_property
    def win_shares(self) -> Reals:
        return self.wins(self.posterior.strengths)

    @property
    def log_odds(self) -> float:
        """Those of taking the points from a close rival, to one unit of strength."""
        return self._points.steepness

    @property
    def placed(self) -> Mask:
        """The items that have enough votes to be listed beside the rest."""
        judged = self.log and self.log.opinions
        return ~self.unknown if judged else ~(self.unknown | too_few(self.evidence.votes))

    @property
    def worth(self) -> Reals:
        """Per item, how many votes alone would place it as well as judges or categories help to."""
        if self.log is None or (self.refit is self.log and not self.log.opinions):
            return self.votes
        alone = 4 * self.evidence.noise / self.posterior.strengths.var(axis=0, dtype=float)
        return np.asarray(np.maximum(self.votes, alone[self.alike].round()))

    @cached_property
    def alike(self) -> Positions:
        return representatives(self.sample, self.posterior.mean)

    @property
    def panel_size(self) -> float | None:
        """How many voters could each have scored every item."""
        crowd = self.panel is None or self.panel.is_crowd
        return None if crowd else self.sample.effective_voters

    def weak_links(self) -> WeakLinks | None:
        """The communities within connected parts, if their levels add noticeably to the doubt."""
        found, draws = self.evidence.communities, self.posterior.strengths[:500]
        if found.count <= found.parts:
            return None

        def means(group: Positions) -> Reals:
            return (
                np.array([totals(group, draw) for draw in draws])[:, group]
                / np.bincount(group)[group]
            )

        level = means(found.of_item)
        between, within = (level - means(found.part)).std(axis=0), (draws - level).std(axis=0)
        if np.quantile(between, 0.9) < _NOTICEABLE * np.median(within):
            return None
        return WeakLinks(found.count, round(found.crossing, 1))

    def shares(self) -> Shares:
        variance = difference_variance(self.posterior.strengths)
        kinds, kind = np.unique(self.alike, return_inverse=True)
        if len(kinds) < len(kind):  # pairs that stand alike share one estimate of their variance
            community, met = self.evidence.communities.of_item, np.eye(len(kind), dtype=np.int8) * 2
            met[self.pairs.first, self.pairs.second] = 1
            group = (
                (kind[:, None] * len(kinds) + kind) * 6
                + 2 * met
                + (community[:, None] == community)
            )
            sums, counts = np.bincount(group.ravel(), variance.ravel()), np.bincount(group.ravel())
            variance = sums[group] / counts[group]
        return Shares.of(self.pairs, self.curve, self.posterior, variance)


def fit_comparisons(sample: Sample[Comparisons], draws: int, confidence: float) -> Fitted:
    log, rng = LogFit.of(sample), generator()
    (found, p_value), evidence, pairs = (
        log.draw(draws, rng),
        log.people.evidence,
        log.people.pairs(),
    )
    side = SideBias.of(sample, evidence, found, confidence) if log.people.covariates.sided else None
    curve = Curve.fit(pairs, found, sample.place)
    fit = allow_for_misfit(sample, pairs, curve, found, rng)
    unknown, votes = log.seen < LEAST_COMPARISONS, evidence.votes
    return Fitted(
        sample, evidence, found, pairs, curve, fit, unknown, votes, p_value, side, log, log
    )


def fit_scores(
    sample: Sample[SparseScores], draws: int, tally: Tally | None, *, every_pair: bool
) -> Fitted:
    panel, rng = Panel(sample), generator()
    ordinal = OrdinalFit.of(panel)
    evidence = ordinal.evidence
    found = evidence.draw(sample.normals(draws, rng), rng)
    found = found._replace(
        mean=ordinal.log_odds(found.mean), strengths=ordinal.log_odds(found.strengths)
    )
    pairs = scored(sample, tally) if every_pair else neighbouring(sample)
    met = neighbouring(sample, strangers=True) if panel.is_crowd else pairs
    curve = Curve.fit(met, found, sample.place)
    fit = allow_for_misfit(sample, pairs, curve, found, rng)
    tested = evidence.votes < LEAST_SCORES, evidence.votes, evidence.p_value
    return Fitted(sample, evidence, found, pairs, curve, fit, *tested, panel=panel, ordinal=ordinal)


def allow_for_misfit(
    sample: AnySample, pairs: Pairs, curve: Curve, found: Posterior, rng: np.random.Generator
) -> Fit:
    """Widen the draws, in place, as far as the pairs stray from the model."""
    strengths, (fit, added) = found.strengths, check_fit(pairs, curve, found)
    if added.any():
        strengths += sample.normals(len(strengths), rng) * np.sqrt(added, dtype=np.float32)
    return fit

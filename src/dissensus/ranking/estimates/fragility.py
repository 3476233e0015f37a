"""The fewest votes found whose removal changes the leader or the top K (Huang et al., 2026).

Votes are ordered by their influence on the lead of one item over a rival across the line, which is
their score times the posterior covariance. They are dropped in that order, and the log is fitted
again until the line is crossed. So the answer is confirmed, though fewer votes may exist.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from dissensus import progress
from dissensus.data.answers import Comparisons, Positions
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Posterior
from dissensus.ranking.graphs import Mask

_CLEAR = 1e-3  # in log-odds: a lead that still shows once ratings are rounded
_MOST_RIVALRIES, _NEAREST = 4, 20
_MOST_REFITS = 12
_ANSWERS_TO_REFIT = 200_000  # in looking for fewer votes, once some are confirmed


@dataclass(frozen=True, slots=True)
class Fragility:
    """Votes without which the first `top` items would be others.

    Attributes:
        top: 1 for the leader.
        votes: How many, or `None` if none were found that do it.
        rows: Their data rows, from 1.
        counts: How many votes to take from each row: 1, unless rows have counts.
        leaves: The item that then falls out.
        enters: The one that takes its place.
    """

    top: int
    votes: int | None = None
    rows: tuple[int, ...] = ()
    counts: tuple[int, ...] = ()
    leaves: str | None = None
    enters: str | None = None


class Refittable(Protocol):
    def scores(self) -> tuple[Sample[Comparisons], Covariates, Reals]: ...

    def refitted(self, sample: Sample[Comparisons]) -> Reals: ...


class _Rivalry(NamedTuple):
    """The lead of an item over a rival, and its covariance with the strengths and the effects."""

    lead: float
    strengths: Reals
    effects: Reals


@dataclass(frozen=True, eq=False)
class Search:
    """All that it takes to find the votes, which costs a few fits and so waits to be asked."""

    fit: Refittable
    inside: Positions
    outside: Positions
    rivalries: tuple[_Rivalry, ...]

    @classmethod
    def of(cls, fit: Refittable, found: Posterior, placed: Mask, top: int) -> "Search | None":
        order = np.flatnonzero(placed)[np.argsort(-found.mean[placed].round(6), kind="stable")]
        if len(order) <= top:
            return None
        inside, outside = order[:top], order[top:]
        upper, lower = (
            each.ravel() for each in np.meshgrid(inside[-_NEAREST:], outside[:_NEAREST])
        )
        leads, draws = found.mean[upper] - found.mean[lower], found.strengths
        spread = draws[:, upper] - draws[:, lower] - leads.astype(np.float32)
        # One vote moves a lead in proportion to its variance.
        cost = (leads + _CLEAR) / np.mean(spread**2, axis=0)
        rivalries = (
            _Rivalry(
                leads[at],
                *(
                    spread[:, at] @ (each - mean) / len(draws)
                    for each, mean in [(draws, found.mean), (found.effects, found.mean_effects)]
                ),
            )
            for at in np.argsort(cost, kind="stable")[:_MOST_RIVALRIES]
            if cost[at] < 4 * cost.min()
        )
        return cls(fit, inside, outside, tuple(rivalries))

    def run(self) -> Fragility:
        sample, covariates, scores = self.fit.scores()
        plans = [_Plan.of(sample, covariates, scores, rivalry) for rivalry in self.rivalries]
        plan = min(plans, key=lambda each: (each.votes_for(each.lead + _CLEAR), each.lead))
        with progress.task("Refitting"):
            found = self._fewest(plan) if len(plan.answers) else None
        if found is None:
            return Fragility(len(self.inside))
        votes, strengths = found
        answers, counts = plan.taken(votes)
        preferences = sample.preferences
        known = np.arange(len(scores)) if isinstance(sample.kept, slice) else sample.kept
        rows = known[answers] + 1 if preferences.rows is None else preferences.rows[known[answers]]
        # A row of counts holds several answers.
        rows, row = np.unique(rows, return_inverse=True)
        return Fragility(
            top=len(self.inside),
            votes=int(counts.sum()),
            rows=tuple(rows.tolist()),
            counts=tuple(np.bincount(row, counts).astype(int).tolist()),
            leaves=preferences.items[self.inside[strengths[self.inside].argmin()]],
            enters=preferences.items[self.outside[strengths[self.outside].argmax()]],
        )

    def _fewest(self, plan: "_Plan") -> tuple[int, Reals] | None:
        """By the secant method, between a number that fails and one that is confirmed."""
        spare, every = _ANSWERS_TO_REFIT // len(plan.sample.rows.voter), int(plan.votes[-1])
        failing, best = (0, plan.lead), None
        other = failing
        votes = plan.votes_for((plan.lead + _CLEAR) * (1 if spare else 1.03))
        for _ in range(_MOST_REFITS):
            votes = int(np.clip(votes, failing[0] + 1, best[0] - 1 if best else every))
            if not len((rest := plan.without(votes)).rows.voter):
                break
            strengths = self.fit.refitted(rest)
            lead = strengths[self.inside].min() - strengths[self.outside].max()
            if lead < -_CLEAR:
                best, other = (votes, strengths), (votes, lead)
            else:
                failing = votes, lead
            spare -= best is not None
            if spare < 0 or failing[0] + 1 >= (best[0] if best else every + 1):
                break
            (one, at_one), (two, at_two) = ((plan.shift(n), at) for n, at in (failing, other))
            rate = max((at_one - at_two) / (two - one), 0.1)
            votes = plan.votes_for(one + (at_one + _CLEAR) / rate * (1 if best else 1.1))
        return best


@dataclass(frozen=True, eq=False)
class _Plan:
    """The answers that add to one lead, the weightiest first, with running totals from 0."""

    sample: Sample[Comparisons]
    lead: float
    answers: Positions
    votes: Reals
    shifts: Reals

    @classmethod
    def of(
        cls, sample: Sample[Comparisons], covariates: Covariates, scores: Reals, rivalry: _Rivalry
    ) -> "_Plan":
        rows, strengths = sample.rows, rivalry.strengths
        pull = strengths[rows.first] - strengths[rows.second] + covariates.values @ rivalry.effects
        influence = scores * pull
        answers = np.flatnonzero(influence > max(influence.max(), 0) / 20)
        answers = answers[np.argsort(-influence[answers].round(12), kind="stable")]
        count = sample.count[rows.voter[answers]]
        votes, shifts = (
            np.r_[0, np.cumsum(c)] for c in (np.ceil(count), count * influence[answers])
        )
        return cls(sample, rivalry.lead, answers, votes, shifts)

    def shift(self, votes: int) -> float:
        return float(np.interp(votes, self.votes, self.shifts))

    def votes_for(self, shift: float) -> int:
        """By a linear guess; one more than there are if they would not do."""
        return math.ceil(np.interp(shift, self.shifts, self.votes, right=2**53) - 1e-9)

    def taken(self, votes: int) -> tuple[Positions, Reals]:
        """The last row may keep some of its count, if that belongs to no other row."""
        reached, voter = np.searchsorted(self.votes, votes), self.sample.rows.voter
        answers, ends = self.answers[:reached], self.votes[: reached + 1]
        divisible = np.count_nonzero(voter == voter[answers[-1]]) == 1
        return answers, np.diff(ends.clip(max=votes if divisible else np.inf))

    def without(self, votes: int) -> Sample[Comparisons]:
        sample, (answers, counts) = self.sample, self.taken(votes)
        stays, last = np.ones(len(sample.rows.voter), dtype=bool), sample.rows.voter[answers[-1]]
        stays[answers] = False
        if counts[-1] < sample.count[last]:
            stays[answers[-1]], count = True, sample.count.copy()
            count[last] -= counts[-1]
            sample = replace(sample, count=count)
        return sample.only(np.flatnonzero(stays))

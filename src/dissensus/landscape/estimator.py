"""Each set of participants' approval, from the votes that were cast and the model's forecast."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from dissensus.data.consultation import Consultation
from dissensus.data.votes import DISAGREE, Grouping, locate
from dissensus.inference.posterior import Posterior
from dissensus.inference.propagation.effects import indicators, missed_effects
from dissensus.landscape.approval import (
    Approval,
    Belief,
    Evidence,
    Rates,
    Say,
    among_participants,
    in_population,
)
from dissensus.landscape.exposure import NotAsked
from dissensus.landscape.forecast import Audience, Forecast, Totals, forecast

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Estimator:
    """One fit, from which any sets of participants can be estimated under any weights.

    Attributes:
        consultation: The votes.
        posterior: The model, fitted to the same participants and statements.
        in_block: Who belongs to a block of near-identical ballots.
        not_asked: The parts of the participants whose votes on some statements are unknown.
        made_from_votes: The groupings that were found in these same votes.
    """

    consultation: Consultation
    posterior: Posterior
    in_block: NDArray[np.bool_]
    not_asked: Sequence[NotAsked] = ()
    made_from_votes: Sequence[Grouping] = ()

    def approval(
        self, groupings: Sequence[Grouping], weights: Rates | None = None
    ) -> list[dict[str, Approval]]:
        """For each grouping, the approval within each of its groups.

        With `weights` the participants stand for a population, and the intervals include the error
        of sampling them. Only the weights' ratios matter.
        """
        members, free = np.hstack([*map(indicators, groupings)]), ~self.in_block
        own = np.ones(len(members)) if weights is None else weights / weights.mean()
        # Rounded so that scaling the weights leaves no trace, even in the last digit.
        own = own.astype(np.float32).astype(float)
        tally = _Tally(self.consultation, members, self.audience())
        heads, independent, blocks = (
            tally.of(each) for each in (np.ones(len(own)), free, own * ~free)
        )
        counted, squares = (tally.of(free * own**power) for power in (1, 2))
        with threadpool_limits(1, "blas"):
            say = members * (free * own).astype("f")[:, None]
            found = forecast(self.consultation, self.posterior, say, tally.audience, counted)
            found = self._with_missed_effects(found, groupings)

        kish = counted.sides / squares.sides.clip(_ROUNDING)
        unknown = blocks.missing + blocks.not_asked
        every = Approval(
            size=0,
            effective_size=0,
            agree=heads.agree.astype(np.intp),
            disagree=heads.disagree.astype(np.intp),
            passes=heads.passes.astype(np.intp),
            not_asked=heads.not_asked.astype(np.intp),
            evidence=Evidence(
                independent.sides.astype(np.intp), counted.agree * kish, counted.disagree * kish
            ),
            belief=_belief(found, counted, None if weights is None else squares),
            say=Say(found.deciding, counted.not_asked, blocks.agree, blocks.disagree, unknown),
        )
        sizes = members.sum(axis=0, dtype=np.intp).tolist()
        effective = (own @ members) ** 2 / (own**2 @ members).clip(_ROUNDING)
        approvals = (
            replace(every.taking(np.s_[:, at]), size=size, effective_size=kish_size)
            for at, (size, kish_size) in enumerate(
                zip(sizes, effective.round(1).tolist(), strict=True)
            )
        )
        return [{name: next(approvals) for name in grouping.names} for grouping in groupings]

    def audience(self) -> Audience:
        """Whose missing votes may be inferred."""
        people, statements = self.consultation.participants, self.consultation.statements
        who, what = (
            np.zeros((len(self.not_asked), len(ids)), bool) for ids in (people, statements)
        )
        for at, part in enumerate(self.not_asked):
            who[at, locate(part.members, people)] = True
            what[at, locate(part.statements, statements)] = True
        # A last row of ones keeps the patterns from being empty.
        patterns, of_statement = np.unique(
            np.r_[what, np.ones((1, len(statements)), bool)].T, axis=0, return_inverse=True
        )
        return Audience(~(patterns[:, :-1] @ who), of_statement.ravel())

    def _with_missed_effects(self, found: Forecast, groupings: Sequence[Grouping]) -> Forecast:
        """Allow for the effects of groups that have none in the fit (Fay and Herriot, 1979)."""
        mean, variance, start = found.approval.copy(), found.variance.copy(), 0
        for grouping in groupings:
            groups = slice(start, start := start + len(grouping.names))
            if np.ptp(grouping.group) and not self.posterior.has_effects(grouping):
                shift, doubt = missed_effects(self.posterior.residuals, grouping)
                if grouping in self.made_from_votes:
                    # Such groups tell the model nothing new, and only show where it fits badly.
                    # The votes that made them overstate that, by about as much again.
                    shift, doubt = shift / 2, 0 * doubt
                mean[:, groups] += found.slope[:, groups] * shift[: len(mean)]
                variance[:, groups] += found.slope[:, groups] ** 2 * doubt[: len(mean)]
        return found._replace(approval=mean, variance=variance)


def _belief(found: Forecast, counted: Totals, squares: Totals | None) -> Belief:
    """`squares` holds the sums of squared weights, if the participants stand for a population."""
    possible = (counted.sides + counted.missing).clip(_ROUNDING)
    least, most = counted.agree / possible, 1 - counted.disagree / possible
    mean = np.where(counted.missing > 0, found.approval.clip(least, most), (least + most) / 2)
    if squares is None:
        most = np.where((counted.missing == 0) & (counted.sides > 0), least, most)
        return among_participants(mean, found.variance, least, most, counted.missing)
    deciding = (found.deciding - counted.sides) / counted.missing.clip(_ROUNDING)
    spread = squares.sides + deciding.clip(0, 1) * squares.missing
    return in_population(mean, found.variance, found.deciding**2 / spread.clip(_ROUNDING))


class _Tally:
    """Sums of a figure per participant, by statement and set."""

    def __init__(self, consultation: Consultation, members: Rates, audience: Audience) -> None:
        votes, (people, statements) = consultation.votes, consultation.shape
        cells = (
            (votes.value.astype(np.intp) - DISAGREE) * statements + votes.statement,
            votes.participant,
        )
        self._votes = csr_array((np.ones(len(votes)), cells), shape=(3 * statements, people))
        self._members, self.audience = csr_array(members), audience

    def of(self, figure: NDArray[Any]) -> Totals:
        weighted = csr_array(self._members * figure.astype(float)[:, None])
        disagree, passes, agree = np.split((self._votes @ weighted).toarray(), 3)
        whole = weighted.sum(axis=0)
        asked = (self.audience.people.astype(float) @ weighted)[self.audience.of_statement]
        missing, not_asked = (
            np.where(rest > _ROUNDING * whole, rest, 0)
            for rest in (asked - agree - disagree - passes, whole - asked)
        )
        return Totals(agree, disagree, passes, missing, not_asked)

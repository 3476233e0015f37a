"""Estimates by either route."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus import progress
from dissensus.data.answers import Comparisons
from dissensus.data.battles import needing_a_model
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Seed, public
from dissensus.ranking.estimates.aim import Aim, draws_for
from dissensus.ranking.estimates.controls import Controls
from dissensus.ranking.estimates.covariates import has_sides
from dissensus.ranking.estimates.from_model import fitted, from_model
from dissensus.ranking.estimates.own_votes import OwnVotes, own_standings, widest_bounds
from dissensus.ranking.estimates.pairs import compared, scored
from dissensus.ranking.estimates.ratings import Interval
from dissensus.ranking.estimates.result import Block, Estimate, Route
from dissensus.ranking.estimates.sample import AnySample, is_survey, samples, separated
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.standings import CONFIDENCE, check_confidence, check_top
from dissensus.ranking.tally import Tally
from dissensus.ranking.tau import Tau, exact_tau

__all__ = ["Estimate", "estimate"]

_MOST_ITEMS_IN_PAIRS = 5_000  # for the route of that name


@public
def estimate(
    preferences: Preferences,
    *,
    top: int | None = None,
    tau: Tau | None = None,
    confidence: float = CONFIDENCE,
    route: Route = "model",
    seed: Seed = 0,
    tally: Tally | None = None,
) -> Estimate:
    """Estimate ranks, a shortlist and head-to-head shares, as if everyone had answered everything.

    The `model` route pools the evidence through one strength per item; `pairs` uses each pair's
    own votes alone. Both assume that who answered what has nothing to do with their opinion of it.

    Args:
        preferences: The votes, with any controls, judges or categories that they were read with.
        top: The size of a shortlist, to say which items are in, out or undecided.
        tau: The most dissent that a pairwise claim may have in the population.
        confidence: That of the rank ranges, verdicts and intervals.
        route: "model" or "pairs".
        seed: Has no effect: the result depends on the votes alone.
        tally: The preferences' tally, if it is at hand, which saves counting them again.
    """
    size = len(preferences.items)
    check_top(top, size)
    check_confidence(confidence)
    if route == "pairs":
        _check_without_model(preferences)
    limit = None if tau is None else exact_tau(tau)
    needed = 0.5 if limit is None else min(1 - float(limit), 1 - 1e-9)
    aim = Aim(top, needed, confidence, draws_for(size, confidence))
    given, preferences = preferences, separated(preferences)
    # Judges and categories solve thousands of small systems, where threads only wait on each other.
    threads = threadpool_limits(1, "blas") if needing_a_model(preferences) else nullcontext()
    with progress.task("Estimating"), threads:
        tally = tally if preferences is given else None
        answers = preferences.answers
        counted: Sequence[AnySample]
        if isinstance(answers, Comparisons):
            counted = samples(preferences, answers)
        else:
            counted = samples(preferences, answers.entries())
        if route == "pairs" or size < 2 or not len(counted[0].rows.voter):
            found = _from_own_votes(counted, tally or Tally.of(preferences), aim)
        else:
            found = from_model(counted, tally, aim)
    return replace(
        found,
        tau=limit,
        one_voter=preferences is not given and not given.slots,
        blocks=tuple(Block(len(one.ballots), one.answers) for one in counted[0].blocks),
        effective_voters=round(counted[0].effective_voters, 1) if is_survey(preferences) else None,
    )


def _check_without_model(preferences: Preferences) -> None:
    if (size := len(preferences.items)) > _MOST_ITEMS_IN_PAIRS:
        cause = f"{size:,} items are more than the limit of {_MOST_ITEMS_IN_PAIRS:,}"
        raise InputError(
            f"{cause} for each pair's own votes", "Estimate from a model, or one category at a time"
        )
    for name in needing_a_model(preferences):
        raise InputError((Option(name), " needs a model"), "Estimate from one")


def _from_own_votes(counted: Sequence[AnySample], tally: Tally, aim: Aim) -> Estimate:
    size, side_bias, controls = len(tally.items), None, Controls()
    readings: list[OwnVotes] = []
    for sample in counted:
        found = None
        if not isinstance(sample.rows, Comparisons):
            pairs = scored(sample, tally)
        elif has_sides(sample) or (sample.preferences.battles and len(sample.rows.voter)):
            fit = fitted(sample, tally, aim)  # only to learn what sways the votes
            pairs, found, side_bias = fit.pairs, fit.posterior, side_bias or fit.side_bias
            if fit.log and not readings:
                controls = Controls.of(fit.log, found, fit.placed, aim.confidence)
        else:
            pairs = compared(sample, None)
        readings.append(OwnVotes.of(pairs, found))
    observed = readings[0].matrix(readings[0].shares, size, np.nan)
    return Estimate(
        route="pairs",
        standings=own_standings(tally, readings, aim.needed, aim.top, aim.confidence),
        shares=Interval.of(observed, *widest_bounds(readings, size, aim.tails[0])),
        votes=votes_per_item(counted[0].preferences),
        in_pairs=True,
        side_bias=side_bias,
        controls=controls,
        testable_pairs=int(np.count_nonzero(readings[0].testable(aim.needed, aim.confidence))) // 2,
    )

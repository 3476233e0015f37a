"""What sparse votes say about the population that the voters stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from dissensus import progress
from dissensus.data.answers import Comparisons, SparseScores
from dissensus.data.arrays import frozen
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, unknown
from dissensus.ranking.claims import Claims
from dissensus.ranking.estimates.asking import with_asks
from dissensus.ranking.estimates.comparisons import comparison_evidence
from dissensus.ranking.estimates.own_votes import bounds, own_standings, sure_majorities
from dissensus.ranking.estimates.scores import leniency, log_odds, score_evidence
from dissensus.ranking.estimates.shares import Curve, Fit, Pairs, Shares, check_fit
from dissensus.ranking.estimates.strengths import Evidence, Reals
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.from_draws import Parts, ValueDraws
from dissensus.ranking.standings import CONFIDENCE, Standings, check_confidence, check_top
from dissensus.ranking.tally import Tally
from dissensus.ranking.tau import Tau, exact_tau
from dissensus.results import Displayed, FrozenDict, Summary

Route = Literal["model", "pairs"]
Rows = TypeVar("Rows", Comparisons, SparseScores)

MOST_ITEMS = 5_000
_DRAWS = 2_000
_DRIFT = 3  # of a group that no votes connect to the rest, in standard deviations of strengths
_LEAST_SCORES, _LEAST_COMPARISONS = 2, 3  # an item with fewer would be placed by the prior alone


class Interval(NamedTuple):
    """Arrays of estimates, each with bounds that hold one at a time."""

    estimate: Reals
    low: Reals
    high: Reals

    @classmethod
    def of(cls, *columns: Reals) -> "Interval":
        # Rounding removes what depends on the order of summation.
        return cls(*(frozen(column.round(4)) for column in columns))


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(Displayed):
    """Estimates, not guarantees. Arrays follow `standings.items`."""

    route: Route
    standings: Standings
    shares: Interval  # [i, j]: the share of the population who prefer i to j
    votes: Reals  # each item's scores or comparisons
    in_pairs: bool  # whether the votes, or those to ask for, are comparisons
    win_share: Interval | None = None  # against the other items, a tie counting half
    fit: Fit | None = None
    leniency: Mapping[str, float] | None = None  # by voter, in points of the scale
    unlinked: int = 0  # how many groups of items were never compared with each other
    tau: Fraction | None = None  # the limit on dissent from its claims
    one_voter: bool = False  # so the estimates describe that voter, and no population

    def _summary(self) -> Summary:
        return self.standings._summary()


def estimate(
    preferences: Preferences,
    *,
    top: int | None = None,
    tau: Tau | None = None,
    confidence: float = CONFIDENCE,
    route: Route = "model",
    seed: int = 0,
    tally: Tally | None = None,
) -> Estimate:
    """Estimate ranks, a shortlist and head-to-head shares, as if everyone had answered everything.

    The `model` route pools the evidence through one strength per item; `pairs` uses each pair's
    own votes alone. Both assume that who answered what has nothing to do with their opinion of it.
    `tau` limits the dissent from pairwise claims. A `tally` of the preferences saves counting.
    """
    size = len(preferences.items)
    _check(size, top, confidence, route)
    limit = None if tau is None else exact_tau(tau)
    needed = 0.5 if limit is None else min(1 - float(limit), 1 - 1e-9)
    separated = _each_answer_a_voter(preferences)
    with progress.task("Estimating"):
        preferences = separated or preferences
        tally = Tally.of(separated or tally or preferences)
        pairs = Pairs.of(tally)
        if route == "pairs" or not (pairs.won > 0).any():
            found = _from_own_votes(preferences, tally, pairs, needed, top, confidence)
        else:
            found = _from_model(preferences, tally, pairs, needed, top, confidence, seed)
    return replace(found, tau=limit, one_voter=separated is not None)


def _each_answer_a_voter(preferences: Preferences) -> Preferences | None:
    """A lone judge stands for no population, but their many answers can still describe them."""
    answers = preferences.answers
    if not isinstance(answers, Comparisons) or len(preferences.voters) > 1:
        return None
    rows = len(answers.voter)
    separate = replace(answers, voter=np.arange(rows))
    return Preferences.of(separate, "pairs", items=preferences.items, voters=Numbered(rows))


def _check(size: int, top: int | None, confidence: float, route: str) -> None:
    check_top(top, size)
    check_confidence(confidence)
    if route not in ("model", "pairs"):
        raise unknown("route", route, ["model", "pairs"])
    if size > MOST_ITEMS:
        cause = f"{size:,} items are more than the limit of {MOST_ITEMS:,} for estimates"
        raise InputError(cause, "Estimate one category at a time")


def _from_own_votes(
    preferences: Preferences,
    tally: Tally,
    pairs: Pairs,
    needed: float,
    top: int | None,
    confidence: float,
) -> Estimate:
    size = len(tally.items)
    observed = np.full((size, size), np.nan)
    observed[pairs.first, pairs.second] = pairs.won
    shares = Interval.of(observed, *bounds(pairs, size, (1 - confidence) / 2))
    found = own_standings(tally, pairs, needed, top, confidence)
    return Estimate("pairs", found, shares, votes_per_item(preferences), in_pairs=True)


def _from_model(
    preferences: Preferences,
    tally: Tally,
    pairs: Pairs,
    needed: float,
    top: int | None,
    confidence: float,
    seed: int,
) -> Estimate:
    items, rng = preferences.items, np.random.default_rng(seed)
    in_pairs = isinstance(preferences.answers, Comparisons)
    evidence, lenient = _evidence(preferences)
    count = max(_DRAWS, round(20 / (1 - confidence)))
    # Dealt out by name, so that the order of the file does not matter.
    normal = rng.standard_normal((2, count, len(items)))[..., np.argsort(np.argsort(items))]
    strengths = evidence.draw(normal[0], rng)
    strengths = strengths if in_pairs else log_odds(strengths)
    curve = Curve.fit(pairs, strengths)
    fit, added = check_fit(pairs, curve, strengths.mean(axis=0))
    if cycles := Claims(items, sure_majorities(pairs, len(items), confidence)).cycles:
        fit = replace(fit, fits=False, cycles=cycles)
    circling = np.isin(items, [item for cycle in cycles for item in cycle])
    strengths += np.sqrt(added) * normal[1] + _DRIFT * strengths.std() * evidence.drift(normal[1])
    draws = ValueDraws(
        items=items,
        values=curve.win_shares(strengths),
        votes=evidence.votes,
        divided=evidence.dispersion.divided(confidence) | circling,
        unknown=evidence.votes < (_LEAST_COMPARISONS if in_pairs else _LEAST_SCORES),
        p_value=evidence.p_value,
        confidence=confidence,
        parts=Parts(evidence.part, strengths) if evidence.unlinked else None,
    )
    shares = Shares.of(pairs, curve, strengths)
    found = draws.standings(draws.claims(shares.doubt(needed)), top)
    levels = [0.5, (1 - confidence) / 2, (1 + confidence) / 2]
    wins = np.vstack([draws.values.mean(axis=0), np.quantile(draws.values, levels[1:], axis=0)])
    return Estimate(
        route="model",
        standings=with_asks(found, draws, tally, circling, in_pairs=in_pairs),
        shares=Interval.of(*map(shares.quantile, levels)),
        votes=votes_per_item(preferences),
        in_pairs=in_pairs,
        win_share=Interval.of(*np.where(draws.unknown, np.nan, wins)),
        fit=fit,
        leniency=lenient,
        unlinked=len(evidence.unlinked),
    )


def _evidence(preferences: Preferences) -> tuple[Evidence, Mapping[str, float] | None]:
    answers, size = preferences.answers, len(preferences.items)
    weights = _weights(preferences)
    if isinstance(answers, Comparisons):
        return comparison_evidence(_counting(answers, weights), weights, size), None
    scores = _counting(answers.entries(), weights)
    evidence = score_evidence(scores, weights, size, scale=preferences.kind != "ranks")
    if preferences.kind != "ratings" or isinstance(preferences.voters, Numbered):
        return evidence, None
    named = zip(preferences.voters, leniency(scores, weights, size).round(3).tolist(), strict=True)
    return evidence, FrozenDict({name: by for name, by in named if not np.isnan(by)})


def _weights(preferences: Preferences) -> Reals:
    return np.asarray(preferences.weights * float(preferences.unit))


def _counting(rows: Rows, weights: Reals) -> Rows:
    """The rows of voters who have any weight."""
    counts = weights[rows.voter] > 0
    return type(rows)(*(getattr(rows, field.name)[counts] for field in fields(rows)))

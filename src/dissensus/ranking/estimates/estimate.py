"""What sparse votes say about the population that the voters stand for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.answers import Comparisons, SparseScores
from dissensus.data.arrays import frozen
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.public import Seed, public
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
from dissensus.results import FrozenDict, Result, Summary, Tables, frame

Route = Literal["model", "pairs"]
Rows = TypeVar("Rows", Comparisons, SparseScores)

MOST_ITEMS = 5_000
_MOST_ITEMS_WITH_SHARES = 100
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

    def at(self, index: Any) -> dict[str, object]:
        return {name: column[index] for name, column in self._asdict().items()}


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(Result):
    """Estimates, not guarantees. Arrays follow `standings.items`.

    Attributes:
        route: Whether they come from a model, or from each pair's own votes.
        standings: Rank ranges, the shortlist, pairwise claims and what to ask next.
        shares: At [i, j], the share of the population who prefer i to j.
        votes: How many scores or comparisons each item has.
        in_pairs: Whether the votes, or those to ask for, are comparisons.
        win_share: Each item's wins against the others, a tie counting half.
        fit: How closely the model follows each pair's own votes.
        leniency: By voter, in points of the scale.
        unlinked: How many groups of items were never compared with each other.
        tau: The limit on dissent from its claims.
        one_voter: Whether one voter gave every answer, so that no population is described.
    """

    _report = "estimates"

    route: Route
    standings: Standings
    shares: Interval
    votes: Reals
    in_pairs: bool
    win_share: Interval | None = None
    fit: Fit | None = None
    leniency: Mapping[str, float] | None = None
    unlinked: int = 0
    tau: Fraction | None = None
    one_voter: bool = False

    def columns(self) -> dict[str, Iterable[object]]:
        """The columns that it adds to a table of the items."""
        columns: dict[str, Iterable[object]] = {**self.standings.columns()}
        titles = ["win_share", "win_share_low", "win_share_high"]
        columns |= zip(titles, self.win_share or (), strict=False)
        return {
            title if title.startswith("ask_") else f"estimated_{title}": cells
            for title, cells in columns.items()
        }

    def pair_columns(self) -> dict[str, NDArray[Any]]:
        """The same for a table of pairs, each as a matrix."""
        if self.standings.claims is None:
            return {}
        titles = ["estimated_share", "estimated_share_low", "estimated_share_high"]
        shares = dict(zip(titles, self.shares, strict=True))
        return {**shares, "estimated_claim": self.standings.claims.above}

    def _dict(self) -> dict[str, object]:
        standings, fit, order = self.standings, self.fit, self.standings.order
        items = [
            {
                "item": standings.items[at],
                "votes": self.votes[at],
                "win_share": self.win_share and self.win_share.at(at),
                **standings.at(at).to_dict(),
            }
            for at in order
        ]
        few = len(order) <= _MOST_ITEMS_WITH_SHARES
        return {
            "route": self.route,
            "fit": fit
            and {"fits": fit.fits, "departure": fit.departure, "cycles": map(sorted, fit.cycles)},
            "one_voter": self.one_voter,
            "unlinked": self.unlinked,
            "items": items,
            **standings.overview(),
            "leniency": self.leniency and dict(sorted(self.leniency.items())),
            "shares": self.shares.at(np.ix_(order, order)) if few else None,
        }

    def _tables(self) -> Tables:
        items, order = self.standings.items, self.standings.order
        return {"items": lambda: frame({"item": items, **self.columns()})[order]}

    def _summary(self) -> Summary:
        return self.standings._summary()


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
        preferences: The votes.
        top: The size of a shortlist, to say which items are in, out or undecided.
        tau: The most dissent that a pairwise claim may have in the population.
        confidence: That of the rank ranges, verdicts and intervals.
        route: "model" or "pairs".
        seed: The same votes and seed give the same result.
        tally: The preferences' tally, if it is at hand, which saves counting them again.
    """
    size = len(preferences.items)
    _check(size, top, confidence)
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


def _check(size: int, top: int | None, confidence: float) -> None:
    check_top(top, size)
    check_confidence(confidence)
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

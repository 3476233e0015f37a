"""What sparse votes say about the population that the voters stand for."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.answers import Comparisons
from dissensus.data.arrays import frozen
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Seed, public
from dissensus.ranking.claims import Claims
from dissensus.ranking.estimates.asking import with_asks
from dissensus.ranking.estimates.covariates import SideBias, has_sides
from dissensus.ranking.estimates.fitting import Fitted, WeakLinks, fit_comparisons, fit_scores
from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.merit import panel_merit
from dissensus.ranking.estimates.own_votes import OwnVotes, own_standings, widest_bounds
from dissensus.ranking.estimates.pairs import compared, scored
from dissensus.ranking.estimates.sample import AnySample, is_survey, samples, separated
from dissensus.ranking.estimates.shares import Fit
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.from_draws import ValueDraws
from dissensus.ranking.standings import (
    CONFIDENCE,
    MOST_ITEMS_UNASKED,
    Standings,
    check_confidence,
    check_top,
)
from dissensus.ranking.tally import Tally
from dissensus.ranking.tau import Tau, exact_tau
from dissensus.results import Result, Summary, Tables, frame

Route = Literal["model", "pairs"]

_MOST_ITEMS_IN_PAIRS = 5_000  # for the route of that name
_MOST_ITEMS_WITH_SHARES = 100
_MOST_CELLS = 100_000_000  # draws × items


class Block(NamedTuple):
    """Near-identical ballots: how many there are, and how many answers they have in common."""

    ballots: int
    answers: int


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
        shares: At [i, j], the share of the population who prefer i to j. From a model of more
            than 2,000 items it is `None`, and so are the pairwise claims.
        votes: How many scores or comparisons each item has.
        in_pairs: Whether the votes, or those to ask for, are comparisons.
        win_share: Each item's wins against the others, a tie counting half.
        fit: How closely the model follows each pair's own votes.
        leniency: By voter, in points of the scale.
        unlinked: How many groups of items were never compared with each other.
        tau: The limit on dissent from its claims.
        one_voter: Whether one voter gave every answer, so that no population is described.
        weak_links: The groups of items that so few votes connect that their order is unsure.
        side_bias: In a log that says which item stood first, how far that side is favoured.
        blocks: Sets of near-identical ballots. The estimates count each as one voter, and the
            ranges and claims also hold if all its ballots count.
        effective_voters: With survey weights, how many equal voters would tell as much.
        items_differ: Whether the model's test rules out that all items are equal. If it does not,
            nothing is claimed, which is no evidence that they are equal.
        testable_pairs: Without a model, how many pairs had enough voters to be ordered.
    """

    _report = "estimates"

    route: Route
    standings: Standings
    shares: Interval | None
    votes: Reals
    in_pairs: bool
    win_share: Interval | None = None
    fit: Fit | None = None
    leniency: Mapping[str, float] | None = None
    unlinked: int = 0
    tau: Fraction | None = None
    one_voter: bool = False
    weak_links: WeakLinks | None = None
    side_bias: SideBias | None = None
    blocks: tuple[Block, ...] = ()
    effective_voters: float | None = None
    items_differ: bool | None = None
    testable_pairs: int | None = None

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
        if self.standings.claims is None or self.shares is None:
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
            "weak_links": self.weak_links and asdict(self.weak_links),
            "side_bias": self.side_bias and asdict(self.side_bias),
            "blocks": [block._asdict() for block in self.blocks],
            "effective_voters": self.effective_voters,
            "items_differ": self.items_differ,
            "testable_pairs": self.testable_pairs,
            "items": items,
            **standings.overview(),
            "leniency": self.leniency and dict(sorted(self.leniency.items())),
            "shares": self.shares.at(np.ix_(order, order)) if self.shares and few else None,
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
        seed: Has no effect: the result depends on the votes alone.
        tally: The preferences' tally, if it is at hand, which saves counting them again.
    """
    size = len(preferences.items)
    check_top(top, size)
    check_confidence(confidence)
    limit = None if tau is None else exact_tau(tau)
    needed = 0.5 if limit is None else min(1 - float(limit), 1 - 1e-9)
    aim = _Aim(top, needed, confidence, _draws(size, confidence, route))
    given, preferences = preferences, separated(preferences)
    with progress.task("Estimating"):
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
            found = _from_model(counted, tally, aim)
    return replace(
        found,
        tau=limit,
        one_voter=preferences is not given and not given.slots,
        blocks=tuple(Block(len(one.ballots), one.answers) for one in counted[0].blocks),
        effective_voters=round(counted[0].effective_voters, 1) if is_survey(preferences) else None,
    )


class _Aim(NamedTuple):
    top: int | None
    needed: float  # the share of the population that a claim needs
    confidence: float
    draws: int

    @property
    def tails(self) -> tuple[float, float]:
        return (1 - self.confidence) / 2, (1 + self.confidence) / 2


def _draws(size: int, confidence: float, route: Route) -> int:
    """Enough to leave 20 outside a range, and more where they are cheap; or a refusal."""
    if route == "pairs" and size > _MOST_ITEMS_IN_PAIRS:
        cause = f"{size:,} items are more than the limit of {_MOST_ITEMS_IN_PAIRS:,}"
        raise InputError(
            f"{cause} for each pair's own votes", "Estimate from a model, or one category at a time"
        )
    count = max(
        round(20 / (1 - confidence)), 1_000 if size > 2_000 else 2_000 if size > 100 else 4_000
    )
    if count * size > _MOST_CELLS:
        cause = (
            f"A confidence of {100 * confidence:g}% takes {count:,} draws of each of {size:,} items"
        )
        highest = math.floor(1000 * (1 - 20 * size / _MOST_CELLS)) / 1000
        raise InputError(
            f"{cause}, which is over the limit", ("Use ", Option("confidence", highest))
        )
    return count


def _fitted(sample: AnySample, tally: Tally | None, aim: _Aim) -> Fitted:
    if isinstance(sample.rows, Comparisons):
        return fit_comparisons(sample, aim.draws, aim.confidence)
    every_pair = sample.size <= MOST_ITEMS_UNASKED
    return fit_scores(sample, aim.draws, tally, every_pair=every_pair)


def _from_own_votes(counted: Sequence[AnySample], tally: Tally, aim: _Aim) -> Estimate:
    size, readings, side_bias = len(tally.items), [], None
    for sample in counted:
        found = None
        if not isinstance(sample.rows, Comparisons):
            pairs = scored(sample, tally)
        elif has_sides(sample):
            fitted = _fitted(sample, tally, aim)  # only to learn how far the side is favoured
            pairs, found, side_bias = fitted.pairs, fitted.posterior, side_bias or fitted.side_bias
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
        testable_pairs=int(np.count_nonzero(readings[0].testable(aim.needed, aim.confidence))) // 2,
    )


def _from_model(counted: Sequence[AnySample], tally: Tally | None, aim: _Aim) -> Estimate:
    """The first way of counting gives the estimates, and all of them together the bounds."""
    fits = [_fitted(sample, tally, aim) for sample in counted]
    main, preferences = fits[0], counted[0].preferences
    items, evidence, fit = preferences.items, main.evidence, main.fit
    in_pairs, few = main.panel is None, len(items) <= MOST_ITEMS_UNASKED
    if few and (cycles := _cycles(main, aim.confidence)):
        fit = replace(fit, fits=False, cycles=cycles)
    circling = np.isin(items, [item for cycle in fit.cycles for item in cycle])
    draws = ValueDraws(
        items=items,
        values=_stacked([one.win_shares for one in fits]),
        votes=evidence.votes,
        divided=evidence.dispersion.divided(aim.confidence) | circling,
        unknown=main.unknown,
        p_value=evidence.p_value,
        confidence=aim.confidence,
        strengths=_stacked([one.posterior.strengths for one in fits]),
        part=evidence.communities.part if evidence.communities.parts > 1 else None,
        alike=main.alike,
        estimate=main.win_shares.mean(axis=0, dtype=float),
    )
    shares, claims = _pairwise(fits, draws, aim) if few else (None, None)
    found = draws.standings(claims, aim.top)
    lows, highs = zip(
        *(np.quantile(one.win_shares, aim.tails, axis=0) for one in fits), strict=True
    )
    wins = draws.own(np.vstack([draws.typical, np.min(lows, axis=0), np.max(highs, axis=0)]))
    leniency = None
    if (
        main.panel
        and preferences.kind == "ratings"
        and not isinstance(preferences.voters, Numbered)
    ):
        leniency = panel_merit(main.panel, draws=2).leniency or None
    return Estimate(
        route="model",
        standings=with_asks(found, draws, main.pairs, circling, in_pairs=in_pairs),
        shares=shares,
        votes=votes_per_item(preferences),
        in_pairs=in_pairs,
        win_share=Interval.of(*np.where(draws.unknown, np.nan, wins)),
        fit=fit,
        leniency=leniency,
        unlinked=0 if draws.part is None else evidence.communities.parts,
        weak_links=main.weak_links(),
        side_bias=main.side_bias,
        items_differ=draws.differ,
    )


def _stacked(draws: list[Reals]) -> Reals:
    return draws[0] if len(draws) == 1 else np.concatenate(draws)


def _cycles(fitted: Fitted, confidence: float) -> tuple[frozenset[str], ...]:
    items = fitted.sample.preferences.items
    own = OwnVotes.of(fitted.pairs, fitted.posterior)
    return Claims(items, own.sure_majorities(len(items), confidence)).cycles


def _pairwise(fits: Sequence[Fitted], draws: ValueDraws, aim: _Aim) -> tuple[Interval, Claims]:
    shares = [one.shares() for one in fits]
    voters = [one.panel_size for one in fits]
    low, high = (
        outermost.reduce([one.bound(level, size) for one, size in zip(shares, voters, strict=True)])
        for outermost, level in zip((np.minimum, np.maximum), aim.tails, strict=True)
    )
    freedom = fits[0].evidence.dispersion.freedom if fits[0].panel else None
    doubt = np.maximum.reduce([one.doubt(aim.needed, freedom) for one in shares])
    return Interval.of(shares[0].quantile(0.5), low, high), draws.claims(doubt.round(12))

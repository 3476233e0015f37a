"""Selective tiers with all that `rank` adds to them: explanations, ranges and estimates."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons
from dissensus.data.arrays import frozen
from dissensus.data.battles import needing_a_model
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.ranking.assignment import Asked, Assignment, assignment, tables_of
from dissensus.ranking.counts import Counts, counts_of
from dissensus.ranking.explain import Collapse, Explanation, why, why_one_tier
from dissensus.ranking.exposure import blanks_look_chosen
from dissensus.ranking.graphs import Mask
from dissensus.ranking.lead import Lead, Listing
from dissensus.ranking.method_names import Estimating
from dissensus.ranking.overruled import overruled
from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking, selective
from dissensus.ranking.sensitivity import Sensitivity, sensitivity
from dissensus.ranking.standings import CONFIDENCE, MOST_ITEMS_UNASKED, Ranks, Standings, standings
from dissensus.ranking.tau import Tau
from dissensus.ranking.tiers import described
from dissensus.ranking.worth import estimated_worth, has_merit, top_chances
from dissensus.results import Summary, Tables, frame
from dissensus.wording import listing

if TYPE_CHECKING:
    import polars as pl

    from dissensus.ranking.estimates.result import Estimate

Withheld = Literal["chosen_blanks", "only_counts"]


@dataclass(frozen=True, repr=False)
class SelectiveResult(SelectiveRanking):
    """The guaranteed tiers, and what can be said beyond them.

    Attributes:
        path: The tiers at every other limit on dissent.
        limit: The ranking at the stated τ, or else just below one half. Margins refer to it.
        top: The size of the shortlist, if one was asked for.
        explanation: Of the two items that were named.
        collapse: Why there is one tier, if there is.
        ranges: Whether every item's rank range was asked for.
        estimate: The leaderboard or shortlist that a model makes of sparse votes.
        withheld: Why there is no estimate, though blanks leave one tier.
        assignment: Who should review what next, if that was asked. Its table is "assignments".
    """

    path: SelectivePath
    limit: SelectiveRanking
    top: int | None
    explanation: Explanation | None
    collapse: Collapse | None
    ranges: bool
    estimate: "Estimate | None" = field(compare=False)
    withheld: Withheld | None
    assignment: Assignment | None = field(default=None, compare=False)

    @cached_property
    def counts(self) -> Counts:
        """The plain counts; and beside a model of scores, the means adjusted for harshness."""
        preferences, plain = self.tally.preferences, counts_of(self.tally.preferences, self.tally)
        if self.estimate and self.estimate.route == "model" and has_merit(preferences, plain):
            return estimated_worth(preferences, draws=2).counts
        return plain

    @cached_property
    def listing(self) -> Listing:
        """The one order in which the items are listed, and those that are set apart."""
        return Listing(self, self.counts, self.estimate)

    @cached_property
    def listed(self) -> Ranks:
        return self.listing.order

    @cached_property
    def leader(self) -> Lead:
        """Who leads, and whether by a majority, head to head or on an estimate."""
        return self.listing.leader(within_limit=self.limit.tau < self.path.spamaj.tau)

    @cached_property
    def shortlist(self) -> Lead | None:
        """The first `top` items, and the firmest basis that sets them apart."""
        return None if self.top is None else self.listing.shortlist(self.top)

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        """A panel's shortlist again, without each reviewer and under other weights."""
        preferences, lead = self.tally.preferences, self.shortlist
        is_panel = preferences.criteria or self.counts.main == "merit"
        if lead is None or not lead.items or not is_panel:
            return None
        size, names = len(lead.items), np.array(preferences.items)
        apart = self.listing.set_apart

        def select(varied: Preferences) -> Mask:
            if self.listing.estimated:
                order = np.lexsort((names, -estimated_worth(varied, draws=2).mean, apart))
            else:
                order = Listing(selective(varied).at(self.tau), counts_of(varied), None).order
            return np.isin(np.arange(len(names)), order[:size])

        return sensitivity(preferences, select(preferences), select)

    @property
    def tiers_answer(self) -> bool:
        """Whether a split between tiers sets apart the shortlist, or else the leaders."""
        size = len((self.shortlist or self.leader).items)
        return any(cut.after == size for cut in self.listing.cuts)

    @cached_property
    def standings(self) -> Standings | None:
        """What holds pair by pair, within the same limit as the tiers."""
        if len(self.path.order) > MOST_ITEMS_UNASKED and not self.ranges:
            return None
        return standings(self.tally, tau=self.tau, top=self.top)

    @property
    def top_cut(self) -> Cut | None:
        """The cut that sets the shortlist apart, at whatever τ it needs."""
        return next((cut for cut in self.path.cuts if cut.after == self.top), None)

    @cached_property
    def overruled(self) -> NDArray[np.int64] | None:
        """Per ballot, how many of the ordered pairs it opposes."""
        preferences = self.tally.preferences
        return frozen(overruled(preferences, self)) if preferences.has_ballots else None

    def margin(self, cut: Cut) -> int | float:
        return self.limit.margin(cut)

    def _dict(self) -> dict[str, object]:
        counts, voters = self.overruled, self.tally.preferences.voters
        return {
            **super()._dict(),
            **self.path.overview(),
            "cuts": [
                {**asdict(cut), "margin": self.margin(cut) if cut.tau <= self.limit.tau else None}
                for cut in self.path.cuts
            ],
            "leader": asdict(self.leader),
            "shortlist": self.shortlist and asdict(self.shortlist),
            "set_apart": [self.tally.items[at] for at in self.listed if self.listing.set_apart[at]],
            "sensitivity": self.sensitivity and asdict(self.sensitivity),
            "assignments": self.assignment and self.assignment._dict(self.tally.preferences),
            "top": self._top(),
            "one_tier": self.collapse and asdict(self.collapse),
            "why": self.explanation and self._why(self.explanation),
            "standings": self.standings and self.standings._dict(),
            "estimates": self.estimate and self.estimate.own_dict(),
            "by": self.estimate and self.estimate.by_dict(),
            "estimates_withheld": self.withheld,
            "comparisons": self.comparisons,
            "overruled": None
            if counts is None
            else dict(zip(voters, counts.tolist(), strict=True)),
        }

    def _why(self, asked: Explanation) -> dict[str, object]:
        pair = self.listing.in_order(asked.counts.first, asked.counts.second)
        basis = self.listing.basis_between(*map(self.tally.position, pair))
        return asked._dict() | {"ahead": basis and pair[0], "basis": basis}

    def _top(self) -> dict[str, object] | None:
        if self.top is None:
            return None
        cut = self.top_cut
        return {
            "k": self.top,
            "items": cut and sorted(self.path.order[: cut.after]),
            "dissenters": cut and cut.dissenters,
            "tau": cut and cut.tau,
            "sizes": self.path.top_sizes,
        }

    def _tables(self) -> Tables:
        assigned = tables_of(self.assignment, self.tally.preferences)
        estimated = self.estimate.further_tables() if self.estimate else {}
        return {**super()._tables(), **self.path._tables(), **assigned, **estimated}

    def _items(self) -> "pl.DataFrame":
        """The columns of whatever produced the ranking come first."""
        items, apart = self.tally.items, self.listing.set_apart
        own: dict[str, Any] = {
            "place": [
                None if out else place
                for out, place in zip(apart, self.listing.places, strict=True)
            ]
        }
        if self.shortlist:
            own["in_top"] = np.isin(items, self.shortlist.items)
        own |= self.counts.table() | ({"set_apart": apart} if apart.any() else {})
        more: dict[str, Any] = {}
        for part in filter(None, [self.standings, self.estimate]):
            more |= part.columns()
        tiers = super()._items()
        table = tiers.drop([*own, *more], strict=False).hstack(frame(own | more)[self.listed])
        if self.tiers_answer:
            return table
        verdicts = ["estimated_shortlist", "estimated_chance"]
        first = [
            "item",
            "title",
            "place",
            "in_top",
            *verdicts,
            *own,
            *described(self.tally.preferences),
        ]
        return table.select(
            [n for n in dict.fromkeys([*first, *table.columns]) if n in table.columns]
        )

    def _pairs(self) -> Iterator["pl.DataFrame"]:
        claims = None if self.standings is None else self.standings.claims
        claimed = {} if claims is None else {"claimed": claims.above}
        return self.tally.pair_frames(
            claimed | (self.estimate.pair_columns() if self.estimate else {})
        )

    def _summary(self) -> Summary:
        if self.tiers_answer or not self.leader.basis:
            return (
                self.estimate._summary()
                if self.estimate and not self.listing.cuts
                else super()._summary()
            )
        columns = {"item": self.tally.items, **self.counts.table()}
        places = np.where(self.listing.set_apart, "–", self.listing.places.astype(str))
        rows = ([places[at], *(cells[at] for cells in columns.values())] for at in self.listed)
        title = f"First by {self.leader.basis}: {listing(self.leader.items)}"
        headers = (name.replace("_", " ").capitalize() for name in ["place", *columns])
        return Summary(title.replace("head_to_head", "head-to-head wins"), list(headers), rows)


def selective_result(
    path: SelectivePath,
    *,
    tau: Tau | None = None,
    top: int | None = None,
    explain: tuple[str, str] | None = None,
    ranges: bool = False,
    estimating: Estimating | None = None,
    confidence: float | None = None,
    next_round: Asked | None = None,
) -> SelectiveResult:
    """Rank at `tau`; else at the least dissent that isolates a `top`; else just below one half.

    Estimates are added if `estimating` or `confidence` asks for them, if blanks leave one tier, or
    if the votes call for a leaderboard.
    """
    limit = path.spamaj if tau is None else path.at(tau)
    isolating = None if top is None else path.top(top)
    ranking = isolating if isolating and tau is None else limit
    explanation = why(path, *explain, ranking.tau) if explain else None
    collapse, estimated, withheld = why_one_tier(ranking), None, None
    if estimating is None and (confidence is not None or _is_leaderboard(path.tally.preferences)):
        estimating = "model"
    if estimating is None and collapse and collapse.blank and collapse.cause != "disagreement":
        withheld = _obstacle(path)
        estimating = "none" if withheld else "model"
    if estimating is not None and estimating != "none":
        from dissensus.ranking.estimates.estimate import estimate

        estimated = estimate(
            path.tally.preferences,
            top=top,
            tau=tau,
            confidence=CONFIDENCE if confidence is None else confidence,
            route=estimating,
            tally=path.tally,
        )
    chances = None if top is None else partial(top_chances, top=top)
    return SelectiveResult(
        ranking.tiers,
        ranking.method,
        ranking.tally,
        ranking.tau,
        ranking.cuts,
        path=path,
        limit=limit,
        top=top,
        explanation=explanation,
        collapse=collapse,
        ranges=ranges,
        estimate=estimated,
        withheld=withheld,
        assignment=next_round and assignment(path.tally.preferences, chances, next_round),
    )


def _is_leaderboard(votes: Preferences) -> bool:
    """Whether tiers would count as voters what are none, or miss what sways the votes."""
    if votes.slots or votes.examples or needing_a_model(votes):
        return True
    if not isinstance(votes.held, Comparisons):
        return False
    lone = len(votes.voters) == 1 and votes.held.repeats
    return bool(
        isinstance(votes.voters, Numbered) or lone or (votes.battles and votes.battles.measures)
    )


def _obstacle(path: SelectivePath) -> Withheld | None:
    preferences = path.tally.preferences
    if not preferences.has_ballots:
        return "only_counts"
    return "chosen_blanks" if blanks_look_chosen(preferences, path.tally) else None

"""Selective tiers with all that `rank` adds to them: explanations, ranges and estimates."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.ranking.explain import Collapse, Explanation, why, why_one_tier
from dissensus.ranking.exposure import blanks_look_chosen
from dissensus.ranking.method_names import Estimating
from dissensus.ranking.overruled import overruled
from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking
from dissensus.ranking.standings import CONFIDENCE, MOST_ITEMS_UNASKED, Standings, standings
from dissensus.ranking.tau import Tau
from dissensus.results import Summary, Tables, frame

if TYPE_CHECKING:
    import polars as pl

    from dissensus.ranking.estimates.estimate import Estimate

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
    """

    path: SelectivePath
    limit: SelectiveRanking
    top: int | None
    explanation: Explanation | None
    collapse: Collapse | None
    ranges: bool
    estimate: "Estimate | None" = field(compare=False)
    withheld: Withheld | None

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
            "top": self._top(),
            "one_tier": self.collapse and asdict(self.collapse),
            "why": self.explanation and self.explanation._dict(),
            "standings": self.standings and self.standings._dict(),
            "estimates": self.estimate and self.estimate._dict(),
            "estimates_withheld": self.withheld,
            "comparisons": self.comparisons,
            "overruled": None
            if counts is None
            else dict(zip(voters, counts.tolist(), strict=True)),
        }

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
        return {**super()._tables(), **self.path._tables()}

    def _items(self) -> "pl.DataFrame":
        columns: dict[str, Any] = {"item": self.tally.items}
        for part in filter(None, [self.standings, self.estimate]):
            columns |= part.columns()
        table = super()._items().join(frame(columns), "item", maintain_order="left")
        if self.estimate and not self.cuts:
            best_first = frame({"item": [one.item for one in self.estimate.standings]})
            return best_first.join(table, "item", maintain_order="left")
        return table

    def _pairs(self) -> Iterator["pl.DataFrame"]:
        claims = None if self.standings is None else self.standings.claims
        claimed = {} if claims is None else {"claimed": claims.above}
        return self.tally.pair_frames(
            claimed | (self.estimate.pair_columns() if self.estimate else {})
        )

    def _summary(self) -> Summary:
        return self.estimate._summary() if self.estimate and not self.cuts else super()._summary()


def selective_result(
    path: SelectivePath,
    *,
    tau: Tau | None = None,
    top: int | None = None,
    explain: tuple[str, str] | None = None,
    ranges: bool = False,
    estimating: Estimating | None = None,
    confidence: float | None = None,
) -> SelectiveResult:
    """Rank at `tau`; else at the least dissent that isolates a `top`; else just below one half.

    Estimates are added if `estimating` or `confidence` asks for them, if blanks leave one tier, or
    if the voters are only review slots.
    """
    limit = path.spamaj if tau is None else path.at(tau)
    isolating = None if top is None else path.top(top)
    ranking = isolating if isolating and tau is None else limit
    explanation = why(path, *explain, ranking.tau) if explain else None
    collapse, estimated, withheld = why_one_tier(ranking), None, None
    if estimating is None and (confidence is not None or path.tally.preferences.slots):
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
    )


def _obstacle(path: SelectivePath) -> Withheld | None:
    preferences = path.tally.preferences
    if not preferences.has_ballots:
        return "only_counts"
    return "chosen_blanks" if blanks_look_chosen(preferences, path.tally) else None

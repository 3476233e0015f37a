"""Everything that `dissensus rank` says about a selective ranking, computed once for all views."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.ranking.explain import Collapse, Explanation, why, why_one_tier
from dissensus.ranking.exposure import blanks_look_chosen
from dissensus.ranking.method_names import Estimating
from dissensus.ranking.overruled import overruled
from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking, selective
from dissensus.ranking.standings import CONFIDENCE, MOST_ITEMS_UNASKED, Standings, standings
from dissensus.ranking.tau import Tau

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate

Withheld = Literal["too_many_items", "chosen_blanks", "only_counts"]


@dataclass(frozen=True, eq=False)
class SelectiveReport:
    preferences: Preferences
    path: SelectivePath
    ranking: SelectiveRanking  # the one that was asked for
    limit: SelectiveRanking  # the one at the stated τ, or else just below one half
    top: int | None
    explanation: Explanation | None
    collapse: Collapse | None
    ranges: bool  # whether every item's rank range was asked for
    estimate: "Estimate | None"
    withheld: Withheld | None  # why there is no estimate, though blanks leave one tier

    @cached_property
    def standings(self) -> Standings | None:
        """What holds pair by pair, within the same limit as the tiers."""
        if len(self.path.order) > MOST_ITEMS_UNASKED and not self.ranges:
            return None
        return standings(self.path.tally, tau=self.ranking.tau, top=self.top)

    @property
    def top_cut(self) -> Cut | None:
        return next((cut for cut in self.path.cuts if cut.after == self.top), None)

    @cached_property
    def overruled(self) -> NDArray[np.int64] | None:
        if not self.preferences.has_ballots:
            return None
        return frozen(overruled(self.preferences, self.ranking))


def selective_report(
    preferences: Preferences,
    *,
    tau: Tau | None = None,
    top: int | None = None,
    explain: tuple[str, str] | None = None,
    ranges: bool = False,
    estimating: Estimating | None = None,
    confidence: float | None = None,
    seed: int = 0,
) -> SelectiveReport:
    """Rank at `tau`; else at the least dissent that isolates a `top`; else just below one half.

    Estimates are added if `estimating` or `confidence` asks for them, or if blanks leave one tier.
    """
    path = selective(preferences)
    limit = path.spamaj if tau is None else path.at(tau)
    isolating = None if top is None else path.top(top)
    ranking = isolating if isolating and tau is None else limit
    explanation = why(path, *explain, ranking.tau) if explain else None
    collapse, estimated, withheld = why_one_tier(ranking), None, None
    if estimating is None and confidence is not None:
        estimating = "model"
    if estimating is None and collapse and collapse.blank and collapse.cause != "disagreement":
        withheld = _obstacle(preferences, path)
        estimating = "none" if withheld else "model"
    if estimating is not None and estimating != "none":
        from dissensus.ranking.estimates.estimate import estimate

        estimated = estimate(
            preferences,
            top=top,
            tau=tau,
            confidence=CONFIDENCE if confidence is None else confidence,
            route=estimating,
            seed=seed,
            tally=path.tally,
        )
    return SelectiveReport(
        preferences, path, ranking, limit, top, explanation, collapse, ranges, estimated, withheld
    )


def _obstacle(preferences: Preferences, path: SelectivePath) -> Withheld | None:
    if not preferences.has_ballots:
        return "only_counts"
    if len(preferences.items) > MOST_ITEMS_UNASKED:
        return "too_many_items"
    return "chosen_blanks" if blanks_look_chosen(preferences, path.tally) else None

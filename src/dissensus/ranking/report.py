"""Everything that `dissensus rank` says about a selective ranking, computed once for all views."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.ranking.explain import Collapse, Explanation, why, why_one_tier
from dissensus.ranking.overruled import overruled
from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking, selective
from dissensus.ranking.tau import Tau


@dataclass(frozen=True, eq=False)
class SelectiveReport:
    preferences: Preferences
    path: SelectivePath
    ranking: SelectiveRanking  # the one that was asked for
    limit: SelectiveRanking  # the one at the stated τ, or else just below one half
    top: int | None
    explanation: Explanation | None
    collapse: Collapse | None

    @property
    def top_cut(self) -> Cut | None:
        return next((cut for cut in self.path.cuts if cut.after == self.top), None)

    @cached_property
    def overruled(self) -> NDArray[np.int64]:
        return frozen(overruled(self.preferences, self.ranking))


def selective_report(
    preferences: Preferences,
    *,
    tau: Tau | None = None,
    top: int | None = None,
    explain: tuple[str, str] | None = None,
) -> SelectiveReport:
    """Rank at `tau`; else at the least dissent that isolates a `top`; else just below one half."""
    path = selective(preferences)
    limit = path.spamaj if tau is None else path.at(tau)
    isolating = None if top is None else path.top(top)
    ranking = isolating if isolating and tau is None else limit
    explanation = why(path, *explain, ranking.tau) if explain else None
    return SelectiveReport(
        preferences, path, ranking, limit, top, explanation, why_one_tier(ranking)
    )

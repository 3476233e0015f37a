"""The scale on which voters scored, where they share one."""

from dataclasses import dataclass

import numpy as np

from dissensus.data.answers import Comparisons, Floats, ScoreGrid
from dissensus.data.preferences import Preferences
from dissensus.ranking.support import Reals

_OTHER_UNITS = 5  # one voter's scores are in other units if all are this many times another's
_MOST_MEASURES = 300  # more voters than this are people


@dataclass(frozen=True, slots=True)
class Scale:
    """From the `worst` score that was given to the `best`, as `Preferences` holds them."""

    worst: float
    best: float
    lower_is_better: bool

    def shown(self, scores: Reals) -> Reals:
        """As the voters wrote them."""
        return 0 - scores if self.lower_is_better else scores

    def upright(self, scores: Floats) -> Floats:
        """Points that can be added up: where 1 is best and 5 worst, a 1 is worth 5."""
        return scores - (self.worst + self.best) if self.lower_is_better else scores


def scale_of(preferences: Preferences) -> Scale | None:
    """`None` for pairs, and for columns such as benchmarks that each have units of their own."""
    answers = preferences.answers
    if isinstance(answers, Comparisons):
        return None
    scores = answers.scores if isinstance(answers, ScoreGrid) else answers.score
    worst = float(np.fmin.reduce(scores, axis=None, initial=np.inf))
    best = float(np.fmax.reduce(scores, axis=None, initial=-np.inf))
    columns = preferences.kind == "ratings" and preferences.ballot != "assigned"
    if worst > best or (columns and isinstance(answers, ScoreGrid) and _in_own_units(scores)):
        return None
    return Scale(worst, best, preferences.kind == "ranks" or preferences.lower_is_better)


def _in_own_units(grid: Reals) -> bool:
    sizes = np.abs(grid[:_MOST_MEASURES])
    sizes = sizes[2 * np.isnan(sizes).sum(axis=1) < grid.shape[1]]
    if len(grid) > _MOST_MEASURES or not len(sizes):
        return False
    largest = np.nanmax(sizes, axis=1)
    are_marks = not np.nansum(sizes % 1) and largest.max() <= 10
    return not are_marks and bool(largest.max() > _OTHER_UNITS * largest.min())

"""The scale on which voters scored, where they share one."""

from dataclasses import dataclass

import numpy as np

from dissensus.data.answers import Comparisons, Floats
from dissensus.data.preferences import Preferences
from dissensus.ranking.support import Reals

_OTHER_UNITS = 5  # one voter's scores are in other units if all are this many times another's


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
    if isinstance(answers, Comparisons) or not len((rows := answers.entries()).score):
        return None
    if preferences.kind == "ratings" and preferences.ballot != "assigned":
        largest = np.zeros(len(preferences.voters))
        np.maximum.at(largest, rows.voter, np.abs(rows.score))
        full = largest[2 * np.bincount(rows.voter, minlength=len(largest)) > len(preferences.items)]
        whole = (rows.score % 1 == 0).all() and largest.max() <= 10
        if len(full) and not whole and full.max() > _OTHER_UNITS * full.min():
            return None
    lower = preferences.kind == "ranks" or preferences.lower_is_better
    return Scale(float(rows.score.min()), float(rows.score.max()), lower)

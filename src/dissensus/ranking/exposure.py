"""How often each item was answered, and whether that looks like the voters' own choice."""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import ScoreGrid
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.ranking.counting import weight_per_item
from dissensus.ranking.tally import Tally

_FAR_MORE_THAN_CHANCE = 4  # times the variance of counts that are dealt out at random
_UNEVEN = 0.1  # the standard deviation of the counts, over their mean
_LINKED = 0.3  # a correlation


def votes_per_item(preferences: Preferences) -> NDArray[np.float64]:
    """The scores or comparisons of each item, a ballot counting for its count but not its say."""
    answers, weights, unit = preferences.answers, preferences.weights, float(preferences.unit)
    if preferences.weighting == "survey":
        weights, unit = np.sign(weights), 1
    if isinstance(answers, ScoreGrid):
        units = np.einsum("v,vi->i", weights, ~np.isnan(answers.scores))
    else:
        units = weight_per_item(answers, weights, len(preferences.items))
    return frozen(np.asarray(units * unit, dtype=float).round(6))


def blanks_look_chosen(preferences: Preferences, tally: Tally) -> bool:
    """Whether some items are ranked far more often, or the better ones scored far more often."""
    if preferences.kind == "pairs":
        return False
    votes = votes_per_item(preferences)
    if votes.var() <= max(_FAR_MORE_THAN_CHANCE * votes.mean(), (_UNEVEN * votes.mean()) ** 2):
        return False
    if preferences.kind == "ranks":  # among a voter's few favourites, a rare one may do well
        return True
    wins, answered = tally.stored
    met = answered.sum(axis=1, dtype=float) - answered.diagonal()
    lead = (wins.sum(axis=1) - wins.sum(axis=0)) / met.clip(min=1)
    return bool(lead.any() and np.corrcoef(votes, lead)[0, 1] > _LINKED)

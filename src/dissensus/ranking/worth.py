"""What each item is worth to a list, and how unsure that is."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from dissensus.data.answers import Comparisons, Floats
from dissensus.data.preferences import Preferences
from dissensus.ranking.counts import Counts, counts_of, with_merit
from dissensus.ranking.support import Reals, is_ranked
from dissensus.results import FrozenDict

if TYPE_CHECKING:
    from dissensus.ranking.estimates.merit import Merit

DRAWS = 1_000


@dataclass(frozen=True, eq=False)
class Worth:
    """Higher is better, and worths can be added up. Arrays follow the items.

    Attributes:
        mean: The expected worth.
        draws: Draws × items. There is one draw where votes are only counted.
        counts: The counts to show beside it, of which it is the main one.
        p_value: Of the hypothesis that all the items are worth the same.
        merit: The model behind it, if it is in points of a scale.
    """

    mean: Reals
    draws: Floats
    counts: Counts
    p_value: float = 0
    merit: "Merit | None" = None

    @property
    def is_estimated(self) -> bool:
        return len(self.draws) > 1

    @classmethod
    def counted(cls, counts: Counts) -> "Worth":
        return cls(counts.strength, counts.strength[None], counts)


def has_merit(preferences: Preferences, counts: Counts) -> bool:
    return counts.scale is not None and not (is_ranked(preferences) or preferences.examples)


def estimated_worth(preferences: Preferences, draws: int | None = None) -> Worth:
    """Merit, where voters score on one scale; otherwise the expected share of head-to-head wins."""
    counts = counts_of(preferences)
    if len(preferences.items) == 1:
        return Worth.counted(replace(counts, main=counts.main or "win_share", strength=np.ones(1)))
    if counts.scale and "votes" in counts.columns and counts.columns["votes"].max() <= 1:
        mean = counts.scale.upright(counts.strength.clip(min=counts.scale.worst))
        return Worth(mean, mean[None], counts)  # one score each says nothing of their noise
    if counts.scale is None or not has_merit(preferences, counts):
        return _win_shares(preferences, counts)
    from dissensus.ranking.estimates.merit import merit

    found, upright = merit(preferences, draws=draws or DRAWS), counts.scale.upright
    counts = replace(with_merit(counts, found), thin=counts.thin | found.unknown)
    return Worth(upright(found.mean).round(9), upright(found.draws), counts, found.p_value, found)


def _win_shares(preferences: Preferences, counts: Counts) -> Worth:
    from dissensus.ranking.estimates.fitting import fit_comparisons, fit_scores
    from dissensus.ranking.estimates.sample import samples
    from dissensus.ranking.standings import CONFIDENCE

    answers = preferences.answers
    if isinstance(answers, Comparisons):
        fits = [fit_comparisons(one, DRAWS, CONFIDENCE) for one in samples(preferences, answers)]
    else:
        counted = samples(preferences, answers.entries())
        fits = [fit_scores(one, DRAWS, None, every_pair=False) for one in counted]
    main = fits[0]
    mean = main.wins(main.posterior.mean)[main.alike].round(6)
    columns = FrozenDict({**counts.columns, "win_share": mean})
    thin = counts.thin | main.unknown
    counts = replace(counts, columns=columns, main="win_share", strength=mean, thin=thin)
    draws = np.concatenate([one.win_shares for one in fits])
    return Worth(mean, draws, counts, main.p_value)


def top_chances(draws: Floats, top: int) -> Reals:
    """How often each item is among the first `top` of a draw."""
    first = np.argpartition(-draws, top - 1, axis=1)[:, :top]
    return np.bincount(first.ravel(), minlength=draws.shape[1]) / len(draws)

"""The caution on a ranking that takes a log's answers as they stand, favoured side and all."""

from dataclasses import replace

import numpy as np

from dissensus.data.answers import Comparisons
from dissensus.data.preferences import Preferences
from dissensus.hints import Hinted, Option
from dissensus.reports.document import Document, Note
from dissensus.wording import percent

_FALSE_ALARM = 0.01


def cautioned(document: Document, preferences: Preferences) -> Document:
    """With a warning, if one side wins more often and the items did not take turns on it."""
    if (won := _first_sides_share(preferences)) is None:
        return document
    warning = Hinted(
        f"The {'first' if won > 0.5 else 'second'} side won {percent(max(won, 1 - won))} of the "
        "comparisons, and some items stood there far more often than others. Nothing here tells a "
        "favoured side from merit.",
        *("The default method with ", Option("estimate", "model"), " allows for it."),
    )
    return replace(
        document,
        headline=f"{document.headline} A favoured side could explain this.",
        blocks=[Note(warning, warning=True), *document.blocks],
    )


def _first_sides_share(preferences: Preferences) -> float | None:
    """Of the wins, a tie counting half; or `None` unless two chi-squared tests both object."""
    log, size = preferences.held, len(preferences.items)
    if not (preferences.sided and isinstance(log, Comparisons) and (log.outcome < 0).any()):
        return None
    from scipy.special import chdtrc

    count = np.ones(len(log.voter))
    if preferences.weighting != "survey":
        count *= preferences.weights[log.voter]
    lead, decided = float(count @ log.outcome), float(count @ np.abs(log.outcome))
    first, second = (np.bincount(side, count, size) for side in (log.first, log.second))
    uneven = np.sum((first - second) ** 2 / (first + second).clip(1)) * (1 - 1 / size)
    chance = max(chdtrc(1, lead**2 / max(decided, 1)), chdtrc(size - 1, uneven))
    return float(1 + lead / count.sum()) / 2 if chance < _FALSE_ALARM else None

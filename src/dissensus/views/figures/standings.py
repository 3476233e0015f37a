"""The estimates behind rank ranges, as a figure."""

import numpy as np

from dissensus.views.figures.axes import Scale
from dissensus.views.figures.charts import Estimates, intervals
from dissensus.views.figures.figure import Figure
from dissensus.views.ranking.standings_text import Wording

_MOST_ROWS = 30


def estimated_values(words: Wording, values: Estimates, name: str) -> Figure:
    """The intervals of the leading items."""
    items, order = words.standings.items, words.standings.order[:_MOST_ROWS]
    leading = Estimates(*(np.asarray(column)[order] for column in values))
    labels = [words.label(items[at]) for at in order]
    which = f"The first {len(order)} of {len(items):,} {words.noun}s. " * (len(order) < len(items))
    panel = intervals(labels, {"": leading}, Scale(name, percent=True))
    return Figure(f"Estimated {name.lower()}", [panel], f"{which}Each interval holds by itself.")

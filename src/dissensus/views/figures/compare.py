"""The figures of a comparison of methods: their rankings joined by lines, and their metrics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, count, pairwise

import numpy as np
from numpy.typing import NDArray

from dissensus.ranking.comparison import RULES, TITLES, Comparison
from dissensus.ranking.tiers import Ranking
from dissensus.views.figures import axes, charts
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure, Panel
from dissensus.views.figures.marks import Box, Line, Mark
from dissensus.views.figures.palette import series_colour

# From the method that keeps closest to the answers, to the one that claims least.
_COLUMNS = ("kemeny", "bioconsert", "copeland", "mc4", "borda", "spamaj", "spamin", "spa0")
_MOST_PLACES = 12
_ROW = 36  # pixels
_FLAT = 0.2  # how far a line runs level on each side of its dot, in columns


def figures(comparison: Comparison) -> dict[str, Figure]:
    return {"rankings": rankings(comparison), "metrics": metrics(comparison)}


def rankings(comparison: Comparison) -> Figure:
    """The first paper's Figure 5."""
    ranked = [comparison.methods[name].ranking for name in _COLUMNS]
    items = ranked[0].tally.items
    shown = min(len(items), _MOST_PLACES)
    places = _places(ranked)
    followed = np.flatnonzero((places[: len(RULES)] < shown).any(axis=0))
    followed = followed[np.argsort(places[0, followed])]
    tiers = np.array([ranking.tier_of for ranking in ranked[: len(RULES)]])
    marks: list[Mark] = [
        box for column, ranking in enumerate(ranked) for box in _ties(ranking, column, shown)
    ]
    series = count()
    for item in followed:
        # As in `Place`, an item holds the same places only if its whole tier does.
        above, level = ((test(tiers, tiers[:, [item]])).sum(axis=1) for test in (np.less, np.equal))
        steady = len({*zip(above, level, strict=True)}) == 1
        marks += _thread(items[item], places[:, item], shown, None if steady else next(series))
    names = [items[item] for item in followed[:shown]]
    caption = (
        "Each line follows an item, named where Kemeny puts it, and is coloured if its place "
        "depends on the standard rule. A shaded block is one tier, with no order inside it."
    )
    if shown < len(items):
        names.append("lower")
        caption += f" These are {shown} of {len(items):,} places; the key names any late entrants."
    x = axes.columns([TITLES[name] for name in _COLUMNS])
    panel = Panel(x, axes.rows(names), marks, height=_ROW * len(names))
    return Figure("The same votes, ranked eight ways", [panel], caption)


def _places(ranked: Sequence[Ranking]) -> NDArray[np.intp]:
    """By method and item, a row of its own. In a tier, lines keep the order that they came in."""
    items = ranked[0].tally.items
    places = [np.argsort(sorted(range(len(items)), key=items.__getitem__))]
    for ranking in ranked:
        places.append(np.argsort(np.lexsort((places[-1], ranking.tier_of))))
    return np.array(places[1:])


def _ties(ranking: Ranking, column: int, shown: int) -> Iterator[Box]:
    for start, stop in pairwise([0, *accumulate(map(len, ranking.tiers))]):
        if start < shown and stop - start > 1:
            down = (start - 0.42, min(stop, shown + 1) - 0.58)
            yield Box((column - 0.27, column + 0.27), down, colour="wash")


def _thread(name: str, places: NDArray[np.intp], shown: int, series: int | None) -> list[Mark]:
    """An item's line, grey unless it is a numbered series. The legend names a late entrant."""
    columns, rows, key = np.arange(len(places)), places.clip(max=shown), f"item-{places[0]}"
    entrant = rows[0] == shown
    x = np.column_stack([columns - _FLAT, columns + _FLAT]).ravel()
    x[0], x[-1] = 0 if entrant else -0.5, columns[-1]
    stops = charts.Points(columns, np.where(rows < shown, rows, np.nan), [name] * len(rows))
    colour = "quiet" if series is None else series_colour(series)
    dots = replace(charts.dots(stops, series or 0, name if entrant else ""), colour=colour, key=key)
    return [Line(x, np.repeat(rows, 2), colour=colour, key=key), dots]


def metrics(comparison: Comparison) -> Figure:
    methods = comparison.methods.values()
    rates = {
        "Answers contradicted": [method.disagreement for method in methods],
        "Pairs left open": [method.abstention for method in methods],
        "Pairs reversed by flips, at worst": [method.flip.inversions for method in methods],
    }
    names = [TITLES[name] for name in comparison.methods]
    panels = [
        charts.bars(names, {"": np.array(values, float)}, Scale(percent=True, gaps=3), title)
        for title, values in rates.items()
    ]
    caption = "A pair that is left open contradicts nobody, and cannot be reversed."
    return Figure("What each method gives up", panels, caption, columns=3)

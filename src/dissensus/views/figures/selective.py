"""The figures of a selective path: its tiers, and its trade-off (the first paper's Figure 2)."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dissensus.ranking.selective import SelectivePath, SelectiveRanking, Step, selective
from dissensus.views.figures import axes, charts
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure, Panel
from dissensus.views.figures.marks import Box, Label, Mark
from dissensus.wording import counted, number

_MOST_ROWS = 24
_MOST_COLUMNS = 8
_LARGEST_SPELLED_OUT = 8


def figures(result: SelectivePath | SelectiveRanking) -> dict[str, Figure]:
    path = result if isinstance(result, SelectivePath) else selective(result.tally)
    return {"path": path_diagram(path), "trade-off": trade_off(path)} if path.cuts else {}


def path_diagram(path: SelectivePath) -> Figure:
    names, starts, end = _rows(path)
    places = np.linspace(0, len(path.steps) - 1, min(len(path.steps), _MOST_COLUMNS)).round()
    steps = {int(place): path.steps[int(place)] for place in places}
    marks = [
        mark
        for column, (place, step) in enumerate(steps.items())
        for mark in _column(path, step, column, starts, end, key=f"step-{place}")
    ]
    voters = number(path.tally.voters(path.tally.total))
    heads = [_compact(step.dissenters) for step in steps.values()]
    x = axes.columns(heads, f"Voters overruled, of {voters}")
    panel = Panel(x, axes.rows(names), marks, height=max(len(names) * charts.ROW, 260))
    caption = "Each column is a ranking, and each block a tier with no order inside it."
    if len(steps) < len(path.steps):
        caption += f" These are {len(steps)} of {len(path.steps):,} steps."
    if end < len(path.order):
        caption += f" The first {end:,} of {len(path.order):,} items are shown."
    return Figure("How the tiers split", [panel], caption)


def _compact(voters: float) -> str:
    """Short enough to head a narrow column."""
    return f"{voters / 1000:,.0f}k" if voters >= 10_000 else number(round(voters, 1))


def _rows(path: SelectivePath) -> tuple[list[str], list[int], int]:
    """Each row's name, its start in the order, and the last one's end. A crowd shares a row."""
    rows: list[tuple[str, int]] = []
    for start, stop in pairwise([0, *path.top_sizes, len(path.order)]):
        if stop - start > _LARGEST_SPELLED_OUT and len(path.order) > _MOST_ROWS:
            tier = [(counted(stop - start, "other item" if start else "item"), start)]
        else:
            tier = [(path.order[at], at) for at in range(start, stop)]
        if len(rows) + len(tier) > _MOST_ROWS:
            stop = start
            break
        rows += tier
    return [name for name, _ in rows], [start for _, start in rows], stop


def _column(
    path: SelectivePath, step: Step, column: int, starts: list[int], end: int, key: str
) -> Iterator[Mark]:
    cuts = [cut.after for cut in path.cuts if cut.tau <= step.tau]
    edges = [0, *(bisect_left(starts, after) for after in cuts if after < end), len(starts)]
    for tier, (first, last) in enumerate(pairwise(edges), 1):
        leading = tier == 1 and bool(cuts)
        across, down = (column - 0.44, column + 0.44), (first - 0.44, last - 0.56)
        yield Box(across, down, colour="accent" if leading else "wash", key=key)
        ink = "card" if leading else "ink"
        yield Label(column, sum(down) / 2, str(tier), bold=leading, colour=ink)


def trade_off(path: SelectivePath) -> Figure:
    steps = path.steps
    points = charts.Points(
        x=[1 - (step.abstention or 0) for step in steps],
        y=[step.disagreement or 0 for step in steps],
        labels=[f"{number(step.dissenters)} overruled" for step in steps],
    )
    panel = charts.lines(
        {"": points},
        x=Scale("Pairs of items put in order", percent=True, low=0),
        y=Scale("Voters' answers contradicted", percent=True, low=0),
    )
    caption = "Each dot is a ranking. To order more pairs, one must contradict more answers."
    return Figure("What saying more costs", [panel], caption)

"""The leaderboards of the categories, side by side."""

from collections.abc import Callable, Mapping

import numpy as np

from dissensus.hints import Option
from dissensus.ranking.estimates.result import ByCategory, Estimate
from dissensus.ranking.standings import rank_range
from dissensus.reports import chart
from dissensus.reports.basis import basis
from dissensus.reports.cells import Amount, Cell, decimal
from dissensus.reports.chart import Box, Chart, Label, Mark, Panel
from dissensus.reports.document import (
    Block,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.plots import ROW
from dissensus.wording import counted, level, listing, shortened_apart

Boards = Mapping[str, Estimate]

_FEWEST_VOTERS = 5  # behind a leaderboard that is shared, unless the whole has fewer
_MOST_COLUMNS, _MOST_ROWS, _IN_A_PANEL, _MOST_PANELS = 6, 30, 5, 4


def section(estimate: Estimate, table: Callable[[Estimate], list[Block]]) -> Block:
    """`table` gives one leaderboard."""
    if (by := estimate.by) is None or (common := estimate.categories) is None:
        return None
    shared = _shared(by, common)

    def for_readers() -> list[Block]:
        hidden = counted(len(by) - len(shared), "category is", "categories are")
        withheld = Note(f"{hidden} withheld, since so few people voted there.")
        blocks: list[Block] = [withheld if len(shared) < len(by) else None]
        if shared:
            blocks += [_differences(common, shared), _leaders(shared), _figure(estimate, shared)]
            blocks += [Folded("The grid in figures", _grid(estimate, shared))]
        return [*blocks, *(Folded(name, table(one)) for name, one in shared.items())]

    grid = _grid(estimate, by) if len(by) <= _MOST_COLUMNS else []
    blocks: list[Block] = [
        ForAnalyst([_differences(common, by), _leaders(by), *grid]),
        ForReaders(for_readers),
    ]
    lead = "One fit: the fewer votes a category has, the more it is drawn towards the others."
    return Section("By category", blocks, lead)


def _shared(by: Boards, common: ByCategory) -> Boards:
    fewest = min(_FEWEST_VOTERS, common.everybody)
    return {name: one for name, one in by.items() if common.voters[name] >= fewest}


def other_leaders(estimate: Estimate) -> str | None:
    """The categories in which the leader of the whole could not be first."""
    if not (estimate.by and estimate.categories) or estimate.standings.says_nothing:
        return None
    first = next(iter(estimate.standings)).item
    others = [
        f"{name} ({next(iter(one.standings)).item} leads)"
        for name, one in _shared(estimate.by, estimate.categories).items()
        if one.standings[first].low > 1
    ]
    return f"{first} is not first in {listing(others, most=5)}." if others else None


def _differences(common: ByCategory, boards: Boards) -> str:
    if not common.differ:
        return "No item is shown to differ between the categories, which does not make them equal."
    told = [
        f"{one.item} (at its best in {one.best}, and its worst in {one.worst})"
        if one.best in boards and one.worst in boards
        else one.item
        for one in common.differ
    ]
    return f"{counted(len(told), 'item is', 'items are')} shown to differ: {listing(told)}."


def _leaders(boards: Boards) -> Table:
    def row(name: str, board: Estimate) -> list[Cell]:
        standings = board.standings
        votes = board.votes.sum() / 2 if board.in_pairs else board.votes.sum()
        if standings.says_nothing:
            return [name, float(votes), None, "any"]
        leader, *rest = (one for one in standings)
        return [name, float(votes), leader.item, [one.item for one in rest if one.low == 1]]

    header = ["Category", "Votes", "Leads", "Could also be first"]
    return Table(header, [row(*each) for each in boards.items()], _MOST_ROWS, Option("json"))


def _grid(whole: Estimate, boards: Boards) -> list[Block]:
    def cell(board: Estimate, at: int) -> Amount:
        assert board.rating
        assert board.win_share
        figure = board.rating.estimate[at] if board.in_pairs else 100 * board.win_share.estimate[at]
        text = f"{figure:.0f}{'%' * (not board.in_pairs)} ({rank_range(board.standings.at(at))})"
        return decimal(None, 0) if np.isnan(figure) else Amount(text, float(figure))

    rows: list[list[Cell]] = [
        [whole.standings.items[at], *(cell(one, at) for one in (whole, *boards.values()))]
        for at in whole.standings.order.tolist()
    ]
    figure = "rating" if whole.in_pairs else "share of wins"
    legend = f"Each cell: the {figure}, and the {level(whole.standings.confidence)} rank range."
    caption = " ".join([legend, *basis(whole)])
    table = Table(["Item", "All", *boards], rows, _MOST_ROWS, main=True, legend=caption)
    return [table, Note(legend)]


def _figure(whole: Estimate, boards: Boards) -> Plot:
    return Plot("categories", lambda: _heat_map(whole, boards))


def _heat_map(whole: Estimate, boards: Boards) -> Chart:
    order = whole.standings.order[:_MOST_ROWS].tolist()
    largest = sorted(boards, key=lambda name: -boards[name].votes.sum())[
        : _IN_A_PANEL * _MOST_PANELS
    ]
    names = [name for name in boards if name in largest]
    rows = chart.rows([whole.standings.items[at] for at in order])
    shares = np.array([boards[name].win_share.estimate[order] for name in names])  # type: ignore[union-attr]
    shade = np.nan_to_num(
        (shares - np.nanmin(shares)) / max(np.nanmax(shares) - np.nanmin(shares), 0.2)
    )
    panels, short = [], shortened_apart(names, 14)
    for some in np.array_split(range(len(names)), -(-len(names) // _IN_A_PANEL)):
        marks: list[Mark] = []
        for x, column in enumerate(some.tolist()):
            standings = boards[names[column]].standings
            for y, at in enumerate(order):
                opacity = round(0.03 + 0.45 * float(shade[column, y]), 2)
                marks.append(Box((x - 0.48, x + 0.48), (y - 0.46, y + 0.46), opacity=opacity))
                marks.append(Label(x, y, rank_range(standings.at(at)), colour="ink", size=11))
        heads = chart.columns([short[column] for column in some.tolist()])
        panels.append(Panel(heads, rows, marks, height=ROW * len(order)))
    caption = "Each cell is a rank range. The stronger its colour, the more the item wins there."
    if len(order) < len(whole.standings):
        caption += f" These are the first {len(order)} items."
    if len(names) < len(boards):
        caption += f" These are the {len(names)} largest categories."
    return Chart("Ranks by category", panels, caption)

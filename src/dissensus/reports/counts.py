"""The columns that say what each item is and which votes it got, for any list of items."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np

from dissensus.data.about import About
from dissensus.data.names import Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.ranking.counts import Count, Counts
from dissensus.reports.cells import NO_FIGURE, Amount, Cell, decimal, share
from dissensus.reports.document import Block, ForAnalyst, ForReaders, Note, Table
from dissensus.wording import counted, money, number, shortened

Columns = dict[str, Sequence[Cell]]

HEADERS: dict[Count, str] = {
    "approvals": "Approvals",
    "first_choices": "First choices",
    "points": "Points",
    "supporters": "Voters",
    "mean": "Mean",
    "adjusted_mean": "Adjusted",
    "merit": "Merit",
    "win_share": "Wins",
    "won": "Won",
    "lost": "Lost",
    "votes": "Votes",
}
MOST_ROWS = 15
_MEANS = ("mean", "adjusted_mean", "merit")
_MOST_GROUPS, _MOST_VALUES, _LONGEST_TITLE = 2, 30, 40


def labels(preferences: Preferences, *, short: bool = False) -> list[str]:
    """Each item's name, with its title if it has one."""
    titles = preferences.about and preferences.about.titles
    if not titles:
        return list(preferences.items)
    return [
        f"{item}: {shortened(title, _LONGEST_TITLE) if short else title}" if title else item
        for item, title in zip(preferences.items, titles, strict=True)
    ]


def about_columns(preferences: Preferences, wanted: Collection[str] = ()) -> Columns:
    """The cost, the `wanted` groups, and the first few others that name no voter."""
    if (about := preferences.about) is None:
        return {}
    named = () if isinstance(preferences.voters, Numbered) else preferences.voters[:10_000]
    voters = {key(voter) for voter in named if not voter.isdigit()}
    safe = [
        header
        for header, cells in about.groups.items()
        if voters.isdisjoint(key(cell or "") for cell in (header, *cells))
    ]
    others = [header for header in safe if _is_a_grouping(about.groups[header])][:_MOST_GROUPS]
    shown = [header for header in safe if header in wanted] or others
    columns: Columns = {header[0].upper() + header[1:]: about.groups[header] for header in shown}
    return columns | ({"Cost": _costs(about)} if about.costs else {})


def _is_a_grouping(cells: Sequence[str | None]) -> bool:
    return 1 < len(set(cells)) <= min(_MOST_VALUES, max(len(cells) - 1, 2))


def _costs(about: About) -> list[Cell]:
    return [
        None if cost is None else Amount(money(cost), float(cost), 2 * (cost.denominator > 1))
        for cost in about.costs or ()
    ]


def count_columns(counts: Counts, *, shared: bool, without: Collection[Count] = ()) -> Columns:
    """Where it is `shared`, an item with one vote has no mean, since that would be the vote."""
    alone = counts.columns.get("votes", np.full(len(counts.thin), 2)) <= shared

    def cells(name: Count) -> list[Cell]:
        column = counts.columns[name]
        if name in _MEANS:
            return [
                Amount(NO_FIGURE) if one else decimal(n, 2)
                for n, one in zip(column, alone, strict=True)
            ]
        return list(map(share, column)) if name == "win_share" else column.round(2).tolist()

    return {HEADERS[name]: cells(name) for name in counts.columns if name not in without}


def legend(counts: Counts, headers: Collection[str]) -> Iterator[Note]:
    if counts.first_place and "Points" in headers:
        first = counted(counts.first_place, "point")
        yield Note(f"Points: {first} for a first place, and one fewer for each place below it.")
    if counts.scale and counts.scale.lower_is_better and "Mean" in headers:
        yield Note(f"Lower is better: the best that was given is {number(-counts.scale.best)}.")
    adjusted = "the mean once each reviewer's harshness and use of the scale are allowed for"
    if "Adjusted" in headers:
        yield Note(f"Adjusted: {adjusted}.")
    if "Merit" in headers:
        yield Note(f"Merit: {adjusted}, drawn towards the average as far as it is unsure.")


def table(
    columns: Columns, items: Iterable[int], counts: Counts, limit: int = MOST_ROWS
) -> list[Block]:
    """A row for each of some items, and the legend."""
    rows = [[cells[at] for cells in columns.values()] for at in items]
    return [Table(list(columns), rows, limit), *legend(counts, columns)]


def for_each_reader(make: Callable[..., list[Block]]) -> list[Block]:
    """Blocks that `make(shared=...)` words in one way for the analyst, and in another to share."""
    return [ForAnalyst(make(shared=False)), ForReaders(lambda: make(shared=True))]

"""The cells of a report's tables. Their type decides how they are aligned, sorted and exported."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, SupportsFloat

from dissensus.wording import listing, number, percent

NO_FIGURE = "–"


class Amount(NamedTuple):
    """A figure as it is written, and the number by which it is sorted.

    With `digits` it is that number, and a spreadsheet holds it as one.
    """

    text: str
    value: float | None = None
    digits: int | None = None
    percent: bool = False
    ends: tuple["Amount", ...] = ()  # of its interval


class Tag(NamedTuple):
    """A verdict. A page colours it by its tone, and can filter a table by it."""

    text: str
    tone: Literal["good", "open", "bad"]
    kind: str = ""  # what the filter calls it, where the text goes on to give a reason


Cell = str | int | float | Amount | Tag | list[str] | None
"""A list holds names, of which a terminal shows the first few."""


def text_of(cell: Cell, most_names: int | None = None) -> str:
    match cell:
        case Amount() | Tag():
            return cell.text
        case list():
            return listing(cell, most=most_names or len(cell))
        case str() | None:
            return cell or ""
    return NO_FIGURE if math.isnan(cell) else number(cell)


def figure_columns(rows: Sequence[Sequence[Cell]]) -> set[int]:
    """The columns that hold figures, and so are aligned right."""
    figure = Amount | int | float
    return {at for row in rows for at, cell in enumerate(row) if isinstance(cell, figure)}


def name_column(rows: Sequence[Sequence[Cell]]) -> int:
    """The first column that holds words."""
    figures = figure_columns(rows)
    return next((at for at in range(len(rows[0])) if at not in figures), 0)


def share(rate: SupportsFloat | None, digits: int = 0) -> Amount:
    text = percent(rate, digits)
    return Amount(text, None if rate is None or text == NO_FIGURE else float(rate), digits, True)


def decimal(value: float | None, digits: int, *, signed: bool = False) -> Amount:
    """
    >>> decimal(0.1234, 2, signed=True).text, decimal(math.nan, 2).text
    ('+0.12', '–')
    """
    if value is None or math.isnan(value):
        return Amount(NO_FIGURE)
    return Amount(f"{value:{'+' * signed}z,.{digits}f}", float(value), digits)


def interval(estimate: float, low: float, high: float) -> Amount:
    """
    >>> interval(0.5, 0.41, 0.6).text
    '50% (41–60)'
    """
    if math.isnan(estimate):
        return Amount(NO_FIGURE)
    ends = share(low), share(high)
    spread = f" ({100 * low:.0f}–{100 * high:.0f})" if high - low > 2e-4 else ""
    return Amount(f"{estimate:.0%}{spread}", float(estimate), 0, True, ends)

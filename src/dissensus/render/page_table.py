"""A table's rows as HTML. There may be tens of thousands, which a template would be slow over."""

from bisect import bisect
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from dissensus.reports.cells import Amount, Cell, Tag, figure_columns, name_column, text_of
from dissensus.reports.document import Table
from dissensus.wording import listing, printable

_LONG = 20  # rows
_PROSE = 32  # letters
_NAMES_IN_VIEW = 12


class LaidOut(NamedTuple):
    long: bool  # so it gets search, sort and filters
    right: set[int]
    name: int  # the column that names each row
    filters: list[tuple[str, str, list[tuple[str, str]]]]  # key, title, and choices
    body: Markup


def laid_out(table: Table) -> LaidOut:
    right, name = figure_columns(table.rows), name_column(table.rows)
    # A row that carries on from the one above must stay under it.
    long = len(table.rows) > _LONG and all(row[0] != "" for row in table.rows)
    columns = list(zip(*table.rows, strict=True))
    tags = {
        at: list(dict.fromkeys(_verdict(cell) for cell in column if isinstance(cell, Tag)))
        for at, column in enumerate(columns if long else ())
    }
    filters = [(f"c{at}", table.header[at], [(t, t) for t in found]) for at, found in tags.items()]
    cells = [
        _figures(column, long) if at in right else [_words(cell, at == name) for cell in column]
        for at, column in enumerate(columns)
    ]
    rows = (
        f"<tr{_filtered_by(row) if long else ''}>{''.join(html)}"
        for row, html in zip(table.rows, zip(*cells, strict=True), strict=True)
    )
    return LaidOut(long, right, name, filters, Markup("\n".join(rows)))


def _text(text: str) -> str:
    return escape(printable(text))


def _verdict(tag: Tag) -> str:
    return tag.kind or tag.text


def _filtered_by(row: Sequence[Cell]) -> str:
    tags = ((at, cell) for at, cell in enumerate(row) if isinstance(cell, Tag))
    return "".join(f' data-c{at}="{_text(_verdict(tag))}"' for at, tag in tags)


def _figures(column: Sequence[Cell], sortable: bool) -> list[str]:
    """They are sorted by their order alone, since their values have more digits than are shown."""
    values = [cell.value if isinstance(cell, Amount) else cell for cell in column]
    known = [it if isinstance(it, int | float) and it == it else None for it in values]
    ascending = sorted({value for value in known if value is not None and sortable})
    orders = (
        f' data-order="{bisect(ascending, value)}"' if ascending and value is not None else ""
        for value in known
    )
    pairs = zip(column, orders, strict=True)
    return [f'<td class="right"{order}>{_text(text_of(cell))}' for cell, order in pairs]


def _words(cell: Cell, names_the_row: bool) -> str:
    text = text_of(cell)
    html = f"<bdi>{_text(text)}</bdi>"
    if isinstance(cell, Tag):
        html = f'<span class="tag {cell.tone}">{html}</span>'
    elif isinstance(cell, list) and len(cell) > 2 * _NAMES_IN_VIEW:
        first, rest = ", ".join(cell[:_NAMES_IN_VIEW]), cell[_NAMES_IN_VIEW:]
        html = (
            f"<bdi>{_text(first)}</bdi> <details><summary>and {len(rest):,} more</summary> "
            f"<bdi>{_text(listing(rest, most=len(rest)))}</bdi></details>"
        )
    tag = 'th scope="row"' if names_the_row else "td"
    prose = ' class="prose"' if len(text) > _PROSE and not isinstance(cell, Tag) else ""
    return f"<{tag}{prose}>{html}"

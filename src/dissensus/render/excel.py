"""A document as a workbook: its words on the first sheet, and each table on one of its own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import count
from typing import Any

from xlsxwriter import Workbook

from dissensus.progress import track
from dissensus.reports.cells import Amount, Cell, text_of
from dissensus.reports.document import (
    Block,
    Document,
    Facts,
    Group,
    Note,
    Quote,
    Section,
    Sheet,
    Table,
)
from dissensus.wording import shortened

_LONGEST_NAME, _LONGEST_TEXT = 31, 32_767  # Excel's limits for a sheet and for a cell
_WIDEST = 70  # letters


def render(document: Document) -> bytes:
    buffer, blocks = BytesIO(), document.shown()
    with Workbook(buffer, {"in_memory": True}) as workbook:
        style = cache(lambda **settings: workbook.add_format({"valign": "top", **settings}))
        summary, taken = workbook.add_worksheet("Summary"), {"summary", "history"}
        summary.set_column(0, 0, 120)
        lines = [
            (document.title or document.kind, True),
            (document.headline, True),
            *_words(blocks),
        ]
        for row, (text, bold) in enumerate(lines):
            summary.write_string(row, 0, text, style(bold=bold, text_wrap=True))
        for title, table, note in track(list(_tables(blocks, "Table")), "Writing the workbook"):
            sheet, tidy = workbook.add_worksheet(_sheet_name(title, taken)), _tidy(table)
            _write(sheet, tidy, style)
            if note:
                sheet.write_string(len(tidy.rows) + 2, 0, note, style(italic=True, text_wrap=True))
    return buffer.getvalue()


def _words(blocks: Iterable[Block]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is a heading."""
    for block in blocks:
        match block:
            case str(text) | Note(text):
                yield text, False
            case Facts(values):
                yield "; ".join(f"{figure} {name}" for name, figure in values.items()), False
            case Quote():
                yield f"“{block.text}” {block.caption}", False
            case Group(title, inside):
                lead = [(block.lead, False)] if isinstance(block, Section) and block.lead else []
                below = list(_words(inside))
                yield from [*[(title, True)] * bool(title), *lead, *below] if below else []


def _tables(blocks: Iterable[Block], title: str) -> Iterator[tuple[str, Table, str]]:
    """Each with its title, and any note that goes under it."""
    for block in blocks:
        match block:
            case Table():
                yield title, block, ""
            case Sheet():
                yield block.title, block.make(), block.note
            case Group():
                yield from _tables(block.blocks, block.title or title)


def _sheet_name(title: str, taken: set[str]) -> str:
    allowed = " ".join(re.sub(r"[\x00-\x1f\[\]:*?/\\']", " ", title).split()) or "Table"
    endings = (f" {number}" if number > 1 else "" for number in count(1))
    names = (shortened(allowed, _LONGEST_NAME - len(ending)) + ending for ending in endings)
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name


def _tidy(table: Table) -> Table:
    """One name to a row, where one column lists several; and an interval's ends in two columns."""
    columns = list(zip(*table.rows, strict=True))
    lists = [at for at, cells in enumerate(columns) if any(isinstance(c, list) for c in cells)]
    ranged = {at for at, cells in enumerate(columns) if any(getattr(c, "ends", ()) for c in cells)}

    def spread(at: int, cell: Cell) -> Sequence[Cell]:
        ends = cell.ends if isinstance(cell, Amount) else ()
        return [cell, *(ends or (None, None))] if at in ranged else [cell]

    def each_name(row: Sequence[Cell]) -> list[Sequence[Cell]]:
        names = row[lists[0]] if len(lists) == 1 else None
        if not isinstance(names, list):
            return [row]
        return [[*row[: lists[0]], name, *row[lists[0] + 1 :]] for name in names]

    header = [
        f"{title}{end}"
        for at, title in enumerate(table.header)
        for end in ("", ", low", ", high")[: 3 if at in ranged else 1]
    ]
    rows = (one for row in table.rows for one in each_name(row))
    return Table(header, [[c for pair in enumerate(row) for c in spread(*pair)] for row in rows])


def _write(sheet: Any, table: Table, style: Any) -> None:
    """Text is written as text whatever it looks like, and a figure with the digits on the page."""
    for at, title in enumerate(table.header):
        sheet.write_string(0, at, title, style(bold=True, text_wrap=True, bottom=1))
        longest = max((len(text_of(row[at])) for row in table.rows), default=0)
        sheet.set_column(at, at, min(max(longest, min(len(title), 14)) + 3, _WIDEST))
    for line, row in enumerate(table.rows, 1):
        for at, cell in enumerate(row):
            if isinstance(cell, Amount) and cell.digits is not None and cell.value is not None:
                spelling = f"{0:.{cell.digits}f}" + "%" * cell.percent
                value = round(cell.value, cell.digits + 2 * cell.percent)
                sheet.write_number(line, at, value, style(num_format=spelling))
            elif isinstance(cell, int | float) and cell == cell:
                sheet.write_number(line, at, round(cell, 6), style())
            elif text := shortened(text_of(cell), _LONGEST_TEXT):
                sheet.write_string(line, at, text, style(text_wrap=True, num_format="@"))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table.rows), len(table.header) - 1)

"""What went wrong, with the lines of the file where it did."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from itertools import islice

from dissensus.app.inputs import Input
from dissensus.errors import InputError
from dissensus.hints import Option, Phrase
from dissensus.interpretation import Interpretation
from dissensus.readers.tables.source import Folder, Source
from dissensus.wording import shortened

_AROUND, _LONGEST_LINE = 2, 300
_MOST_GARBLED = 20  # letters, past which it is no text to show


@dataclass(frozen=True)
class Trouble:
    """`lines` are numbered as the error's. `details` is the traceback of a fault of our own."""

    cause: Phrase
    remedy: Phrase = ""
    file: str | None = None
    line: int | None = None
    lines: tuple[tuple[int, str], ...] = ()
    details: str = ""
    of_input: bool = False  # so that another try would end alike

    @property
    def options(self) -> set[str]:
        parts = (part for it in (self.cause, self.remedy) if isinstance(it, tuple) for part in it)
        return {part.name for part in parts if isinstance(part, Option)}


def trouble_of(error: InputError, inputs: Iterable[Input]) -> Trouble:
    lines: dict[int, str] = {}
    for origin in (each.opened() for each in inputs):
        for source in origin.files if isinstance(origin, Folder) else [origin]:
            if error.line and source.name == error.file:
                with suppress(InputError):
                    lines = _lines_around(source, error.line, error.interpretation)
    shown = tuple((number, shortened(text, _LONGEST_LINE)) for number, text in lines.items())
    return Trouble(error.cause, error.remedy, error.file, error.line, shown, of_input=True)


def _lines_around(source: Source, line: int, seen: Interpretation | None) -> dict[int, str]:
    from dissensus.readers.panels.sheets import sheets_of
    from dissensus.readers.tables.read import is_text, read_table

    first, last = max(line - _AROUND, 1), line + _AROUND
    if is_text(source):
        text = TextIOWrapper(BytesIO(source.data), source.encoding, "replace")
        lines = dict(enumerate(map(str.rstrip, islice(text, first - 1, last)), first))
        return {} if "".join(lines.values()).count("\ufffd") > _MOST_GARBLED else lines
    # An error names a workbook's row, and its sheet only by the headers that were being read.
    headers = tuple(column.header for column in seen.columns) if seen else None
    sheets = [table for table in sheets_of(source).values() if table.titles == headers]
    if sheets[1:]:
        return {}
    table = sheets[0] if sheets else read_table(source, ragged=True)
    near = table.where((first <= table.lines) & (table.lines <= last))
    rows = {table.header_line: table.titles} if table.header_line else {}
    cells = rows | dict(zip(near.lines.tolist(), near.cells.rows(), strict=True))
    return {at: " | ".join(cell or "" for cell in row) for at, row in cells.items()}

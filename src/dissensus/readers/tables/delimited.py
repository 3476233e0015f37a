"""CSV and its relatives: any usual separator and encoding, under any title rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.names import original_text
from dissensus.errors import InputError
from dissensus.readers.tables.grid import (
    FOOTER,
    Body,
    Record,
    body_of,
    reach,
    split_head,
    text_schema,
    tidy_table,
)
from dissensus.readers.tables.source import MAX_BYTES, Source
from dissensus.readers.tables.table import ShortRow, Table, plain
from dissensus.threads import spans

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

MAX_SHORT_ROWS, MAX_PADDED_CELLS = 8_000_000, 40_000_000
_LARGE_BYTES, _BYTES_AT_ONCE = 30_000, 2**23

csv.field_size_limit(MAX_BYTES)


def read_delimited(source: Source, headed: bool = True) -> Table:
    separator, data = _separator(source.head.replace("\0", "")), source.utf8
    above, header, rest = split_head(source.name, records_of(source, separator), headed)
    _check_padding(source.name, data, separator, len(header.cells))
    body = _split_regular(data, separator, header) if len(data) > _LARGE_BYTES else None
    stripped = body is not None and source.is_ascii and _is_bare(data, separator)
    body = body or body_of(source.name, header, rest)
    table = tidy_table(source.name, header, body, above, separator, stripped=stripped)
    return _unprotected(table) if b"'" in data else table


def _check_padding(name: str, data: bytes, separator: str, width: int) -> None:
    """Short rows are filled up, so a modest file can make a huge table."""
    most = min(MAX_SHORT_ROWS, MAX_PADDED_CELLS // width)
    if len(data) <= most or _count(data, "\n") <= most:
        return
    rows = marks = 0
    for text, outside in _outside_quotes(data):
        rows += int(np.count_nonzero((text == ord("\n")) & outside))
        marks += int(np.count_nonzero((text == ord(separator)) & outside))
    if rows > most and marks < 0.9 * rows * (width - 1) and (data.count(b'"') % 2 == 0):
        cause = f"{rows:,} rows of uneven length are more than the limit of {most:,}"
        remedy = "Give equal rows once, with a column 'count', or split the file into shards"
        raise InputError(cause, remedy, name)


def _count(data: bytes, mark: str, start: int = 0) -> int:
    """Several times as quick as `bytes.count`."""
    text = np.frombuffer(data, np.uint8)[start:]
    return int(sum(np.count_nonzero(text[at] == ord(mark)) for at in spans(len(text), 2**18)))


def _outside_quotes(data: bytes, start: int = 0) -> Iterator[tuple[Bytes, Mask]]:
    """A piece of the text at a time, with which of its bytes are not quoted."""
    is_open = False
    for at in range(start, len(data), _BYTES_AT_ONCE):
        text = np.frombuffer(data, np.uint8)[at : at + _BYTES_AT_ONCE]
        inside = np.logical_xor.accumulate(text == ord('"')) ^ is_open
        is_open = bool(inside[-1])
        yield text, ~inside


def _unprotected(table: Table) -> Table:
    """Without the apostrophes that keep a spreadsheet from running a name as a formula."""
    cells = table.cells
    for column in table.cells:
        if quoted := column.filter(column.str.starts_with("'")).unique().to_list():
            cells = cells.with_columns(column.replace(quoted, list(map(original_text, quoted))))
    header, titles = (tuple(map(original_text, each)) for each in (table.header, table.titles))
    return replace(table, header=header, titles=titles, cells=cells)


def _separator(sample: str) -> str:
    if declared := re.match(r"sep=([,;\t|])[\r\n]", sample):
        return declared[1]
    lines = sample.splitlines()
    uses = {mark: sum(mark in line for line in lines) for mark in ",;\t|" if mark in sample}
    # One that is missing at the top and rare below is somebody's punctuation.
    top, usual = "".join(lines[:3]), max(uses.values(), default=0)
    present = [mark for mark, count in uses.items() if mark in top or count > usual / 10]
    if len(present) < 2:
        return "".join(present) or ","
    import clevercsv  # a fifth of the command's start-up, so only when there is a choice

    dialect = clevercsv.Sniffer().detect(sample, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else present[0]


def records_of(source: Source, separator: str) -> Iterator[Record]:
    """Every record, with the line on which it starts."""
    if not source.is_ascii and (nul := source.utf8.find(b"\0")) >= 0:
        line = source.utf8.count(b"\n", 0, nul) + 1
        raise source.error("this line holds a NUL byte", "Save the file as CSV in UTF-8", line)
    lines = io.TextIOWrapper(io.BytesIO(source.utf8), "utf-8", newline="")
    # Two empty lines mark the end. Only a quote that was left open can swallow them.
    reader = csv.reader(chain(lines, ["\n", "\n"]), delimiter=separator, skipinitialspace=True)
    record, line = Record(1, next(reader)), reader.line_num + 1
    for cells in reader:
        yield record
        record, line = Record(line, cells), reader.line_num + 1
    if record.cells:
        raise source.error("a quotation mark is never closed", "Close or remove it", record.line)


def _split_regular(data: bytes, separator: str, header: Record) -> Body | None:
    """The fast way, for a file that Polars splits just as `csv` does; `None` for any other."""
    if data.endswith((b"\n\n", b"\n\r\n")):
        data = data.rstrip(b"\r\n")
    stream = io.BytesIO(data)
    skipped = header.line + sum(title.count("\n") for title in header.cells)
    above = [stream.readline() for _ in range(skipped)]
    quoted = b'"' in data
    spaced_quote = quoted and b' "' in data and re.search(f'[\n{separator}] +"'.encode(), data)
    if spaced_quote or any(b"\r" in line[:-2] for line in above):
        return None
    width = len(header.cells)
    try:
        cells = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            skip_lines=header.line - 1,  # Polars takes the width from the first row
            schema=text_schema(width),
        )[1:]
    except pl.exceptions.PolarsError:
        return None

    def within(mark: str) -> NDArray[np.int64]:
        """How often each row's cells hold it."""
        counts = pl.sum_horizontal(pl.all().str.count_matches(mark, literal=True))
        return cells.lazy().select(counts.cast(pl.Int64)).collect().to_series().to_numpy()

    lines = np.arange(skipped + 1, skipped + 1 + cells.height)
    if quoted and (extra := data.count(b"\n", stream.tell(), -1) + 1 - cells.height):
        # A quote inside a bare cell, as in 5" disk, also makes Polars join lines.
        if (breaks := within("\n")).sum() != extra or _has_stray_quote(data, separator):
            return None
        lines += np.cumsum(breaks) - breaks
    # Polars pads a short row with nulls, so only a null in the last column can hide one.
    if cells[:, -1].has_nulls():
        marks = _count(data, separator, stream.tell())
        if marks - (within(separator).sum() if quoted else 0) != cells.height * (width - 1):
            if quoted and _has_stray_quote(data, separator):
                return None
            return _with_short_rows(Body(cells, lines), data, stream.tell(), separator, header)
    return Body(cells, lines)


def _with_short_rows(
    body: Body, data: bytes, start: int, separator: str, header: Record
) -> Body | None:
    """The separators between a row's ends tell how many cells it has."""
    marks, before_ends = 0, []
    for text, outside in _outside_quotes(data, start):
        so_far = np.cumsum((text == ord(separator)) & outside, dtype=np.int32) + marks
        before_ends.append(so_far[(text == ord("\n")) & outside])
        marks = int(so_far[-1])
    before_ends += [np.array([marks], np.int32)] * (not data.endswith(b"\n"))
    widths = np.diff(np.concatenate(before_ends), prepend=np.int32(0)) + 1
    if len(widths) != len(body.lines) or data.count(b"\r") != data.count(b"\r\n"):
        return None
    filled = body.cells.select(pl.any_horizontal(pl.all().str.strip_chars() != "").fill_null(False))
    short = (widths < reach(header.cells)) & filled.to_series().to_numpy()
    if not short.any():
        return body
    row = int(np.argmin(np.where(short, widths, len(header.cells))))
    if widths[row] == 1 and FOOTER.match(plain(body.cells[row, 0])):
        return None
    return body._replace(short=ShortRow(int(body.lines[row]), int(widths[row])))


def _has_stray_quote(data: bytes, separator: str) -> bool:
    """Whether a quote that would open a cell stands anywhere but at a cell's start."""
    text = np.frombuffer(data, np.uint8)
    opening = np.flatnonzero(text == ord('"'))[::2]
    return not np.isin(text[opening[opening > 0] - 1], list(f'{separator}\n"'.encode())).all()


def _is_bare(data: bytes, separator: str) -> bool:
    """Whether no cell of ASCII text can need stripping, which spares a pass over them all."""
    marks = set('\t\v\f"') - {separator}
    if any(mark.encode() in data for mark in marks):
        return False
    if b" " not in data:
        return True
    text, ends = np.frombuffer(data, np.uint8), np.zeros(256, dtype=bool)
    ends[list(f"{separator}\r\n".encode())] = True
    spaces = np.flatnonzero(text[1:-1] == ord(" "))
    return not (data.endswith(b" ") or ends[text[spaces]].any() or ends[text[spaces + 2]].any())

"""CSV and its relatives: any usual separator and encoding, under any title rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from dissensus.data.names import original_text
from dissensus.readers.tables.grid import Body, Record, body_of, split_head, text_schema, tidy_table
from dissensus.readers.tables.source import MAX_BYTES, Source
from dissensus.readers.tables.table import Table

SAMPLE_CHARACTERS = 32_768
_LARGE_CHARACTERS = 200_000

csv.field_size_limit(MAX_BYTES)


def read_delimited(source: Source) -> Table:
    separator = _separator(source.text[:SAMPLE_CHARACTERS])
    above, header, rest = split_head(source.name, records_of(source, separator))
    body, stripped = None, False
    if len(source.text) > _LARGE_CHARACTERS:
        data = (
            source.data
            if len(source.data) == len(source.text) and source.text.isascii()
            else source.text.encode()
        )
        body = _split_regular(data, separator, header)
        stripped = body is not None and _is_bare(data, separator)
    body = body or body_of(source.name, header, rest)
    table = tidy_table(source.name, header, body, above, separator, stripped=stripped)
    return _unprotected(table) if "'" in source.text else table


def _unprotected(table: Table) -> Table:
    """Without the apostrophes that keep a spreadsheet from running a name as a formula."""
    cells = table.cells
    for column in table.cells:
        if quoted := column.filter(column.str.starts_with("'")).unique().to_list():
            cells = cells.with_columns(column.replace(quoted, list(map(original_text, quoted))))
    return replace(table, header=tuple(map(original_text, table.header)), cells=cells)


def _separator(sample: str) -> str:
    if declared := re.match(r"sep=([,;\t|])[\r\n]", sample):
        return declared[1]
    present = [separator for separator in ",;\t|" if separator in sample]
    if len(present) < 2:
        return "".join(present) or ","
    import clevercsv  # a fifth of the command's start-up, so only when there is a choice

    dialect = clevercsv.Sniffer().detect(sample, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else present[0]


def records_of(source: Source, separator: str) -> Iterator[Record]:
    """Every record, with the line on which it starts."""
    if (nul := source.text.find("\0")) >= 0:
        line = source.text.count("\n", 0, nul) + 1
        raise source.error("this line holds a NUL byte", "Save the file as CSV in UTF-8", line)
    lines = (found[0] for found in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", source.text))
    # Two empty lines mark the end. Only a quote that was left open can swallow them.
    reader = csv.reader(chain(lines, ["\n", "\n"]), delimiter=separator, skipinitialspace=True)
    record, line = Record(1, next(reader)), reader.line_num + 1
    for cells in reader:
        yield record
        record, line = Record(line, cells), reader.line_num + 1
    if record.cells:
        raise source.error("a quotation mark is never closed", "Close or remove it", record.line)


def _split_regular(data: bytes, separator: str, header: Record) -> Body | None:
    """The fast way, for a file with one full record on every line; `None` for any other."""
    if data.endswith((b"\n\n", b"\n\r\n")):
        data = data.rstrip(b"\r\n")
    stream = io.BytesIO(data)
    above = [stream.readline() for _ in range(header.line)]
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
            skip_lines=header.line,
            schema=text_schema(width),
        )
    except pl.exceptions.PolarsError:
        return None
    if quoted and cells.height != data.count(b"\n", stream.tell(), -1) + 1:
        return None
    # Polars pads a short row with nulls, so only a null in the last column can hide one.
    if cells[:, -1].has_nulls() and (
        quoted or data.count(separator.encode(), stream.tell()) != cells.height * (width - 1)
    ):
        return None
    return Body(cells, np.arange(header.line + 1, header.line + 1 + cells.height))


def _is_bare(data: bytes, separator: str) -> bool:
    """Whether no cell can need stripping, which spares a pass over them all."""
    marks = set(' \t\v\f"') - {separator}
    return data.isascii() and not any(mark.encode() in data for mark in marks)

"""CSV and its relatives: any usual separator and encoding, under any title rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.readers.grid import HEAD_ROWS, Record, find_header, reach, tidy_table
from dissensus.readers.source import MAX_BYTES, Source
from dissensus.readers.table import Table

_SAMPLE_CHARACTERS = 32_768
_LARGE_CHARACTERS = 200_000

csv.field_size_limit(MAX_BYTES)


def read_delimited(source: Source, text: str) -> Table:
    separator = _separator(text)
    records = _records(source, text, separator)
    head = list(islice(records, HEAD_ROWS))
    position = find_header(source.name, head)
    header = head[position]
    body = None
    if len(text) > _LARGE_CHARACTERS:
        body = _split_regular(text, separator, header)
    if body is None:
        body = _split_any(source, chain(head[position + 1 :], records), header)
    return tidy_table(source.name, head[:position], header, *body, separator=separator)


def _separator(text: str) -> str:
    sample = text[:_SAMPLE_CHARACTERS]
    if declared := re.match(r"sep=([,;\t|])[\r\n]", sample):
        return declared[1]
    present = [separator for separator in ",;\t" if separator in sample]
    if len(present) < 2:
        return "".join(present) or ","
    import clevercsv  # a fifth of the command's start-up, so only when there is a choice

    dialect = clevercsv.Sniffer().detect(sample, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _records(source: Source, text: str, separator: str) -> Iterator[Record]:
    """Every record that holds something, with the line on which it starts."""
    lines = (found[0] for found in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    # A quote left open swallows the end marker; one closed too late is caught as a ragged row.
    reader = csv.reader(chain(lines, ["\n", "\n"]), delimiter=separator, skipinitialspace=True)
    line, cells = 1, [""]
    for cells in reader:
        if any(map(str.strip, cells)):
            yield Record(start := line, cells)
        line = reader.line_num + 1
    if cells:
        raise source.error("a quotation mark is never closed", "Close or remove it", start)


def _split_any(
    source: Source, records: Iterator[Record], header: Record
) -> tuple[pl.DataFrame, NDArray[np.int64]]:
    width, named = len(header.cells), reach(header.cells)
    lines, rows = [], []
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < named or reach(cells) > width:
                raise source.error(
                    f"the header has {named} cells but this row has {len(cells)}",
                    "Give every row one cell per column, empty where there is no answer, "
                    "and put quotes around text that holds the separator",
                    line,
                )
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        rows.append(cells)
    return pl.DataFrame(rows, _schema(width), orient="row"), np.array(lines, dtype=np.int64)


def _split_regular(
    text: str, separator: str, header: Record
) -> tuple[pl.DataFrame, NDArray[np.int64]] | None:
    """The fast way, for a file with one full record on every line; `None` for any other."""
    data = text.encode().rstrip(b"\r\n")
    stream = io.BytesIO(data)
    above = [stream.readline() for _ in range(header.line)]
    quoted = b'"' in data
    spaced_quote = quoted and b' "' in data and re.search(f'[\n{separator}] +"', text)
    if spaced_quote or any(b"\r" in line[:-2] for line in above):
        return None
    width = len(header.cells)
    try:
        cells = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            skip_lines=header.line,
            schema=_schema(width),
        )
    except pl.exceptions.PolarsError:
        return None
    if quoted and cells.height != data.count(b"\n", stream.tell()) + 1:
        return None
    # Polars pads a short row with nulls, so only a null in the last column can hide one.
    if cells[:, -1].has_nulls() and (
        quoted or data.count(separator.encode(), stream.tell()) != cells.height * (width - 1)
    ):
        return None
    return cells, np.arange(header.line + 1, header.line + 1 + cells.height)


def _schema(width: int) -> dict[str, type[pl.String]]:
    return dict.fromkeys(map(str, range(width)), pl.String)

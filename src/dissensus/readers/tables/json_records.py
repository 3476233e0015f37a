"""JSON and JSON Lines, as a table with a row per record."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from dissensus.readers.tables.arena_metadata import FIELD, lengths_in
from dissensus.readers.tables.grid import Body, Record, check_table_size, table_of, tidy_table
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table

LINES_SUFFIXES = (".jsonl", ".ndjson")
_SHAPES = "Give a list of records, one record per line, or an object with a list per column"
_SPACE = re.compile(r"\s*")
_Numbered = tuple[int, Any]  # a value and the line on which it starts


def read_json(source: Source) -> Table:
    values = json_values(source)
    first = next(values, None)
    second = next(values, None)
    if first is None:
        raise source.error("the file is empty", _SHAPES, 1)
    is_array = source.text.lstrip().startswith("[")
    if second is None and not is_array and source.suffix not in LINES_SUFFIXES:
        return _table(source, [(first[0], row) for row in _rows_within(source, first[1])])
    return _table(
        source, (row for part in ([first], filter(None, [second]), values) for row in part)
    )


def json_values(source: Source) -> Iterator[_Numbered]:
    """The members of a top-level array, or else each top-level value, one at a time."""
    text, position, line, counted = source.text, 0, 1, 0

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            raise source.error("a key appears twice in one object", "Keep one of them", line)
        return record

    def after_space(start: int) -> int:
        return found.end() if (found := _SPACE.match(text, start)) else start

    # Numbers stay as the file spelled them, so that ids do.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=without_repeats
    )
    position, end = after_space(0), len(text.rstrip())
    if in_array := text.startswith("[", position):
        if text[end - 1] != "]":
            raise source.error(
                "the list is never closed",
                "Check that the file is whole",
                text.count("\n", 0, end) + 1,
            )
        position, end = after_space(position + 1), end - 1
    while position < end:
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise source.error(f"this is not JSON ({error.msg})", _SHAPES, error.lineno) from None
        except RecursionError:
            raise source.error("the JSON is nested too deeply", _SHAPES, line) from None
        yield line, value
        position = after_space(position)
        if in_array and text.startswith(",", position):
            position = after_space(position + 1)


def _rows_within(source: Source, document: Any) -> list[Any]:
    """The records of a single object: a list that it wraps, its columns, or its named rows."""
    if not isinstance(document, dict):
        return [document]
    members = list(document.values())
    lists = [member for member in members if isinstance(member, list)]
    if len(lists) == 1 and all(isinstance(row, dict) for row in lists[0]):
        return lists[0]
    if lists and len(lists) == len(members) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if members and all(isinstance(member, dict) for member in members):
        numbers = list(map(str, range(len(members[0]))))
        if all(list(member) == numbers for member in members):  # as pandas writes columns
            return [{name: column[row] for name, column in document.items()} for row in numbers]
        return [{"": name, **row} for name, row in document.items()]
    if lists:
        raise source.error("it is not clear which list holds the votes", _SHAPES, 1)
    return [document]


def _table(source: Source, rows: Iterable[_Numbered]) -> Table:
    columns: dict[str, list[str]] = {}
    lines: list[int] = []
    arrays: list[Record] = []
    for line, row in rows:
        if isinstance(row, list) and not lines:
            arrays.append(Record(line, list(map(_text, row))))
            continue
        if not isinstance(row, dict) or arrays:
            raise source.error("this is not a record like the others", _SHAPES, line)
        row.update(lengths_in(row.get(FIELD), row))
        for name in row:
            if name not in columns:
                columns[name] = [""] * len(lines)
        check_table_size(source.name, len(lines), len(columns))
        for name, cells in columns.items():
            cells.append(_text(row.get(name)))
        lines.append(line)
    try:
        if arrays:
            return table_of(source.name, arrays)
        "".join(columns).encode()
        frame = pl.DataFrame(
            {str(n): pl.Series(c, dtype=pl.String) for n, c in enumerate(columns.values())}
        )
    except UnicodeEncodeError:
        raise source.error("a \\u escape is half of a character", "Export it again") from None
    return tidy_table(source.name, Record(1, list(columns)), Body(frame, np.array(lines, np.int64)))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return " > ".join(map(_text, value))  # a ranking or a list of labels, if its key says so
    return "" if value is None else "…"

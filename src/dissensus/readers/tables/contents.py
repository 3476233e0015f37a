"""What a column holds, judged by its cells and not by its header."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
import polars as pl

from dissensus.readers.options import Options
from dissensus.readers.tables.numbers import (
    BLANKS,
    VERY_WIDE,
    head_of,
    ordinary_spelling,
    rough_numbers,
)
from dissensus.readers.tables.scales import KNOWN_LABELS, NO_OPINION, parse_order, unnumbered
from dissensus.readers.tables.table import Table, keyword, plain, words

Content = Literal["empty", "numbers", "labels", "times", "emails", "text"]

_SAMPLE = 300
_MANY_COLUMNS, _FEW_TEXTS = 50, 20_000
_LETTERS = ({"x"}, {"y"}, {"n"}, {"y", "n"})  # which among other texts are names
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)? ?%?")
_TIME = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ t,].*)?|.*\b\d{1,2}:\d\d(:\d\d)?\b.{0,16}")
_MONTH = re.compile(r"(19|20)\d\d[-/](0?[1-9]|1[0-2])")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_TIME_WORDS = frozenset(
    {"timestamp", "tstamp", "date", "datetime", "time", "created", "submitdate", "datestamp"}
)


def sample_of(cells: pl.Series) -> list[str]:
    """Some filled cells from all over a column."""
    if len(cells) > _SAMPLE and cells.null_count() > len(cells) / 2:
        cells = cells.drop_nulls()
    if len(cells) > _SAMPLE:  # an odd step, so as not to fall in with rows that alternate
        cells = cells.gather_every(len(cells) // _SAMPLE | 1)
    return [cell for cell in cells.to_list() if cell]


def contents(table: Table, columns: Sequence[int], options: Options) -> list[Content]:
    """What at least half of each column's cells are. The options say which words are answers."""
    skipped = set(map(keyword, options.skip))
    ordered = parse_order(options.order).keys() if options.order else ()

    def content(column: int) -> Content:
        uses: Counter[Content] = Counter()
        cells = Counter(sample_of(table.text(column)))
        if 0 < len(cells) < 5 and set(map(plain, cells)) in _LETTERS and not skipped:
            return "labels"
        for cell, count in cells.items():
            if not skipped or keyword(cell) not in skipped:
                uses["labels" if ordered and keyword(cell) in ordered else _kind(cell)] += count
        del uses["empty"]
        kinds: tuple[Content, ...] = ("numbers", "labels", "times", "emails")
        most = max(kinds, key=uses.__getitem__)
        return "empty" if not uses else most if 2 * uses[most] >= uses.total() else "text"

    if len(columns) < _MANY_COLUMNS or ordered or skipped:
        return list(map(content, columns))
    numeric = np.mean(~np.isnan(rough_numbers(table, columns)), axis=0) >= 0.5
    worded = np.zeros_like(numeric)
    if np.count_nonzero(~numeric) >= VERY_WIDE and len((head := head_of(table))[0]) < _FEW_TEXTS:
        is_label = np.array([bool(text) and _kind(text) == "labels" for text in head[0]])
        worded = is_label[head[1][:, columns]].mean(axis=0) >= 0.5
    return [
        "numbers" if is_numeric else "labels" if is_worded else content(column)
        for column, is_numeric, is_worded in zip(columns, numeric, worded, strict=True)
    ]


def content_of(table: Table, column: int, options: Options | None = None) -> Content:
    return contents(table, [column], options or Options())[0]


@lru_cache(2**14)
def _kind(cell: str) -> Content:
    if _NUMBER.fullmatch(cell):
        return "numbers"
    text = plain(cell[:200])
    if text in BLANKS or text in NO_OPINION:
        return "empty"
    if _MONTH.fullmatch(text):
        return "times"
    if _NUMBER.fullmatch(ordinary_spelling(text) or ""):
        return "numbers"
    if unnumbered(text) in KNOWN_LABELS and text not in ("x", "y", "n"):
        return "labels"
    return "times" if _TIME.fullmatch(text) else "emails" if _EMAIL.fullmatch(text) else "text"


def is_yes_or_no(table: Table, column: int) -> bool:
    """Such a column names nobody, even if it is headed "Member"."""
    said = set(map(plain, set(sample_of(table.text(column)))))
    return bool(said) and said <= {"yes", "no", "true", "false"}


def is_time(table: Table, column: int) -> bool:
    """A column of dates, or one that is called so and holds no durations."""
    content = content_of(table, column)
    if content == "times" or _TIME_WORDS.isdisjoint(words(table.header[column])):
        return content == "times"
    if content == "numbers":
        return all(len(cell.partition(".")[0]) > 9 for cell in sample_of(table.text(column)))
    return content == "text" and words(table.header[column]) in (("timestamp",), ("time", "stamp"))


def is_prose(cells: pl.Series) -> bool:
    """Remarks, as opposed to names or labels: long, and hardly ever the same twice."""
    sample = sample_of(cells)
    long = sum(cell.count(" ") > 4 for cell in sample)
    return 2 * long > len(sample) and len(set(sample)) > 0.9 * len(sample) and len(sample) > 3


def share_names(table: Table, columns: Sequence[int]) -> list[int]:
    """The largest set of columns that are linked by texts which they have in common."""
    groups: list[tuple[set[str], list[int]]] = []
    for column in columns:
        texts = set(map(plain, sample_of(table.text(column)))) - set(BLANKS)
        linked = [group for group in groups if not texts.isdisjoint(group[0])]
        groups = [group for group in groups if texts.isdisjoint(group[0])]
        known, members = linked.pop() if linked else (set(), [])
        known.update(texts, *(theirs for theirs, _ in linked))
        members += [column, *(other for _, others in linked for other in others)]
        groups.append((known, members))
    largest = max((members for _, members in groups), key=len, default=[])
    return sorted(largest) if len(largest) > 1 else []


def run_of_names(table: Table, columns: Sequence[int]) -> list[int]:
    """Those of `share_names`, with the columns between them and any that are numbered alike."""
    if not (linked := share_names(table, columns)):
        return []
    stem = {column: table.header[column].rstrip("0123456789") for column in columns}
    return [
        column
        for column in columns
        if linked[0] <= column <= linked[-1]
        or stem[linked[-1]] == stem[column] != table.header[column]
    ]

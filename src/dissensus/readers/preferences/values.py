"""The cells of a table as numbers or as ordered labels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.answers import Floats
from dissensus.errors import InputError, Undecided
from dissensus.hints import Answer, Option, Question, Shareable
from dissensus.interpretation import Direction
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import sample_of
from dissensus.readers.tables.numbers import (
    BLANKS,
    cell_error,
    column_blocks,
    numbers,
    ordinary_spelling,
    spellings_in,
)
from dissensus.readers.tables.places import rank_in
from dissensus.readers.tables.scales import (
    NO_OPINION,
    RECUSED,
    better_end,
    closest_scale,
    evident_orders,
    numbered_levels,
    parse_order,
    possible_orders,
    unnumbered,
)
from dissensus.readers.tables.table import Table, keyword, spelled_as
from dissensus.wording import counted, listing

_NAME_THE_ORDER = ("give the order of the labels, as in ", Option("order", "good > fair > poor"))
_TICKS = frozenset({"1", "x", "✓", "✔", "☑", "y", "yes", "true", "checked", "selected", "approve"})
_NOT_APPLICABLE = RECUSED | {"n/a", "n.a", "not applicable"}
_MOST_STRAYS = 3


class Cells(NamedTuple):
    """Rows × columns of numbers, NaN where blank. Words have become scores, and have a meaning."""

    values: Floats
    meaning: str | None = None
    are_places: bool = False  # written as "1st", "2nd choice" and so on
    are_ticks: bool = False  # a mark or nothing
    are_excused: bool = False  # some say that the voter could not answer
    better: Direction | None = None  # if words beside the numbers say which end is


def read_cells(
    table: Table, columns: Sequence[int], reading: Reading, *, are_voters: bool = False
) -> Cells:
    """Read some columns as numbers or, if they hold words, as ordered labels."""
    skip, table = reading.options.skip, table.columns(columns)
    whole, filled = table, sum(table.cells.count().row(0))
    if skip:
        table = _blanked(table, skip)
        if sum(table.cells.count().row(0)) < filled:
            reading.applies("skip")
    cells = (
        _words(table, reading, spellings_in(table, range(len(table.header))))
        if reading.options.order
        else _numbers_or_words(table, reading, are_voters)
    )
    if not (given := np.count_nonzero(cells.values == cells.values)):
        raise table.error("every answer is blank", "Fill in the ranks or ratings")
    if marked := filled - given:
        marks = listing(map(repr, _marks(whole, cells.values)))
        reading.notes.append(
            Shareable(
                f"Took {counted(marked, 'cell')} marked {marks} as blank.",
                shared=f"Took {counted(marked, 'marked cell')} as blank.",
            )
        )
    sample = [cell for column in table.cells[:, :20] for cell in sample_of(column)]
    said = set(map(keyword, {*sample, *skip}))
    answers = said - {*BLANKS, *map(keyword, skip)}
    return cells._replace(
        are_places=bool(answers) and all(rank_in(cell) for cell in answers),
        are_ticks=answers <= _TICKS and np.nanmin(cells.values) == np.nanmax(cells.values),
        are_excused=not _NOT_APPLICABLE.isdisjoint(said),
        better=None if cells.meaning else better_end(answers),
    )


def _marks(table: Table, values: Floats) -> list[str]:
    """The texts that were taken as blank."""
    blank = (
        cells.filter(np.isnan(values[:, part].T).ravel()).unique()
        for part, cells in column_blocks(table, range(len(table.header)))
    )
    return sorted(pl.concat(blank).drop_nulls().unique())


def _blanked(table: Table, labels: Sequence[str]) -> Table:
    cells = (cells.set(spelled_as(cells, labels), None) for cells in table.cells)
    return replace(table, cells=pl.DataFrame(list(cells)))


def _numbers_or_words(table: Table, reading: Reading, apart: bool) -> Cells:
    every = range(len(table.header))
    sample = {keyword(cell) for column in table.cells[:, :20] for cell in sample_of(column)}
    labels = set(map(unnumbered, sample)) - {*BLANKS, *NO_OPINION}
    # "1 - Agree" goes by its words, unless those are coarser, as in "6: accept" and "9: accept".
    if labels and labels <= closest_scale(labels).keys():
        spellings = spellings_in(table, every)
        levels = numbered_levels(map(keyword, spellings))
        if len(set(levels)) == len(levels):
            return _words(table, reading, spellings)
    remedy = ("Correct the cell, ", Option("skip"), " its text, or ", *_NAME_THE_ORDER)
    try:
        return Cells(numbers(table, *every, remedy=remedy, apart=apart))
    except InputError as unread:
        spellings = spellings_in(table, every)
        strays = [cell for cell in spellings if _is_word(cell)]
        if len(strays) + sum(keyword(cell) in BLANKS for cell in spellings) == len(spellings):
            return _words(table, reading, spellings)
        if not 0 < len(strays) <= _MOST_STRAYS:
            worded = all(re.search(r"[^\W\d]", cell) for cell in spellings)
            raise _with_orders(unread, evident_orders(spellings.to_list()) * worded) from None
        if unsure := [cell for cell in strays if keyword(cell) not in NO_OPINION | RECUSED]:
            error = cell_error(table, every, unsure, "is not a number", "")
            blank = Answer(f"Take {listing(map(repr, unsure))} as blank", (Option("skip", unsure),))
            text = f"{error.cause}. Does {' or '.join(map(repr, unsure))} stand for no answer?"
            reading.doubt(text, blank, line=error.line)
        return Cells(numbers(_blanked(table, strays), *every, remedy=remedy, apart=apart))


def _with_orders(error: InputError, orders: Sequence[Answer]) -> InputError:
    question = Question(f"{error.cause}. In which order are they?", tuple(orders))
    return Undecided([question], error.file, error.line) if orders else error


def _is_word(cell: str) -> bool:
    text = ordinary_spelling(cell)
    return text is not None and not text.lstrip("+-.,")[:1].isdigit()


def _words(table: Table, reading: Reading, spellings: pl.Series) -> Cells:
    every, order = range(len(table.header)), reading.options.order
    words = {cell: keyword(cell) if order else unnumbered(keyword(cell)) for cell in spellings}
    scale = parse_order(order) if order else closest_scale(set(words.values()))
    reading.applies("order")
    if not order and "x" in words.values() and (ticks := [s for s in words if s in "✓✔☑✅"]):
        cross = next(spelling for spelling, word in words.items() if word == "x")
        reading.doubt(
            f"There are both {ticks[0]!r} and {cross!r}. What does {cross!r} mean?",
            Answer("No", (Option("order", f"{' = '.join(ticks)} > x"),)),
            Answer("Yes", (Option("rename", {cross: ticks[0]}),)),
        )
    if strangers := [s for s, word in words.items() if word not in {*scale, *BLANKS, *NO_OPINION}]:
        remedy = (f"The labels are {listing(map(repr, words), most=8)}: ", *_NAME_THE_ORDER)
        error = cell_error(table, every, strangers, "has no known place among the labels", remedy)
        labels = [cell for cell, word in words.items() if word not in {*BLANKS, *NO_OPINION}]
        raise error if order else _with_orders(error, possible_orders(labels))
    if reading.options.values == "ranks":
        raise table.error("the answers are labels, not ranks", ("Leave out ", Option("values")))
    scores = pl.Series([scale.get(word) for word in words.values()], dtype=pl.Float32)
    values = np.empty((len(every), len(table)), np.float32)
    for part, cells in column_blocks(table, every):
        block = cells.replace_strict(spellings, scores, default=None, return_dtype=pl.Float32)
        values[part] = block.to_numpy().reshape(-1, len(table))
    used = {word: spelling for spelling, word in words.items() if word in scale}
    best_first = groupby(sorted(used, key=scale.__getitem__, reverse=True), scale.__getitem__)
    ordered = " > ".join(" = ".join(used[word] for word in equal) for _, equal in best_first)
    return Cells(values.T, f"labels ({ordered})")

"""What a table's values mean. A wrong direction inverts a ranking, so it is never guessed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Floats, Positions
from dissensus.data.names import key
from dissensus.errors import InputError
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.hints import Hints, Values
from dissensus.readers.tables.numbers import BLANKS, numbers
from dissensus.readers.tables.scales import NO_OPINION, closest_scale, parse_order
from dissensus.readers.tables.table import Table, first_true, plain, spelled_as
from dissensus.wording import counted, listing

COLUMN_MEANINGS: dict[str, Values] = {
    **dict.fromkeys(("rank", "ranks", "ranking", "rankings"), "ranks"),
    **dict.fromkeys(("rating", "ratings", "score", "scores"), "ratings"),
}
_IS = r" ?(=|is|being|for|means) ?(the |your )?"
_POINTS = re.compile(
    r"\b(scores?|scored|ratings?|rate|points|stars)\b"
    rf"|\b([2-9]|\d\d){_IS}(best|most|top|highest|favou?rite)|\b1{_IS}(worst|least|lowest)"
)
_NAME_THE_ORDER = ("give the order of the labels, as in ", Option("order", "good > fair > poor"))


class Cells(NamedTuple):
    """Rows × columns of numbers, NaN where blank. Words have become scores, and have a meaning."""

    values: NDArray[np.float64]
    meaning: str | None
    notes: list[str]


def read_cells(table: Table, columns: Sequence[int], hints: Hints) -> Cells:
    """Read some columns as numbers or, if they hold only words, as ordered labels."""
    blanks = sum(table.text(column).null_count() for column in columns)
    if hints.skip:
        table = _skipping(table, hints.skip)
    cells = _read_words(table, columns, hints) if hints.order else None
    if cells is None:
        remedy = ("Correct the cell, ", Option("ignore"), " the column, or ", *_NAME_THE_ORDER)
        try:
            cells = Cells(numbers(table, *columns, remedy=remedy), None, [])
        except InputError:
            if (cells := _read_words(table, columns, hints)) is None:
                raise
    if np.isnan(cells.values).all():
        raise table.error("every answer is blank", "Fill in the ranks or ratings")
    if marked := int(np.isnan(cells.values).sum()) - blanks:
        marks = listing([*map(repr, hints.skip), "NA or the like"])
        cells.notes.append(f"Took {counted(marked, 'cell')} marked {marks} as blank.")
    return cells


def _skipping(table: Table, labels: Sequence[str]) -> Table:
    cells = (cells.set(spelled_as(cells, labels), None) for cells in table.cells)
    return replace(table, cells=pl.DataFrame(list(cells)))


def _word(spelling: str, hints: Hints) -> str:
    """Forms number their scales, as in "1 - Strongly agree"."""
    word = plain(spelling)
    return word if hints.order else re.sub(r"^\d{1,2} ?[-–=.:)] ?(?=[a-z])", "", word)


def _read_words(table: Table, columns: Sequence[int], hints: Hints) -> Cells | None:
    text = pl.concat([table.text(column) for column in columns])
    words = {spelling: _word(spelling, hints) for spelling in text.unique().drop_nulls().sort()}
    scale = parse_order(hints.order) if hints.order else closest_scale(set(words.values()))
    strangers = [s for s, word in words.items() if word not in {*scale, *BLANKS, *NO_OPINION}]
    used = {word: spelling for spelling, word in words.items() if word in scale}
    if not (hints.order or used or hints.values == "labels"):
        return None
    if strangers:
        column, row = divmod(first_true(text.is_in(strangers)), len(table))
        found = listing(map(repr, words), most=8)
        raise table.error(
            f"the place of {table.text(columns[column])[row]!r} among the labels is not known",
            (f"The labels are {found}: ", *_NAME_THE_ORDER),
            row,
        )
    if hints.values == "ranks":
        raise table.error("the answers are labels, not ranks", ("Leave out ", Option("values")))
    scores = {spelling: scale.get(word) for spelling, word in words.items()}
    values = text.replace_strict(scores, default=None, return_dtype=pl.Float64).to_numpy()
    best_first = groupby(sorted(used, key=scale.__getitem__, reverse=True), scale.__getitem__)
    order = " > ".join(" = ".join(used[word] for word in equal) for _, equal in best_first)
    return Cells(values.reshape(len(columns), len(table)).T, f"labels ({order})", [])


def direction(
    table: Table, hints: Hints, cells: Cells, title: str, all_rankings: Callable[[Floats], bool]
) -> tuple[Values, str]:
    """Whether the cells are ranks, ratings or labels, and the evidence for it.

    `all_rankings` says whether every voter's part of some such values is a ranking.
    """
    kind, reason = _direction(table, hints, cells, title, all_rankings)
    values = cells.values
    if kind == "ranks" and (lowest := np.nanmin(values)) <= 0:
        places = np.where(values > 0, values, np.nan)
        if all_rankings(places) and not all_rankings(values + 1):
            cause = f"the ranks start at 1, so {lowest:g} may stand for no answer, and would win"
            raise table.error(cause, ("Add ", Option("skip", [f"{lowest:g}"]), " for a blank"))
    return kind, reason


def _direction(
    table: Table, hints: Hints, cells: Cells, title: str, all_rankings: Callable[[Floats], bool]
) -> tuple[Values, str]:
    if cells.meaning:
        order = "the order that was given" if hints.order else "a well-known scale"
        return "labels", f"The answers are words, ranked by {order}."
    if hints.values:
        return hints.values, f"The numbers are {hints.values}, as was given."
    stem = PurePath(table.name).name.lower().split(".")[0]
    ending = re.search(r"(?:^|[\W_])(rankings|ratings)$", stem)
    by_name, by_title = ending and COLUMN_MEANINGS[ending[1]], COLUMN_MEANINGS.get(key(title))
    cause = "The file does not say whether high or low is best"
    if by_name and by_title and by_name != by_title and key(title) not in table.roles:
        cause = f"The file's name contradicts its column {title!r}"
    elif by_title:
        return by_title, f"The numbers are {by_title}, because their column is called {title!r}."
    elif by_name:
        return by_name, f"The numbers are {by_name}, because of how the file's name ends."
    elif not _may_be_points(table, stem, title) and all_rankings(cells.values):
        return "ranks", "The numbers are ranks, because each voter's are the places 1, 2, 3 and on."
    raise table.ask(
        f"{cause}. Which is better?",
        Answer("Lower is better", (Option("values", "ranks"),)),
        Answer("Higher is better", (Option("values", "ratings"),)),
    )


def _may_be_points(table: Table, *titles: str) -> bool:
    """Points that are handed out as 3, 2, 1 look just like ranks, and mean the reverse."""
    around = [*titles, table.format, *table.preamble, *table.header[:200]]
    return bool(_POINTS.search(plain(" | ".join(around)).replace("_", " ")))


def form_rankings(voter: Positions, values: Floats) -> bool:
    """Whether each voter's numbers are the places 1, 2, 3, ..., ties as 1, 2, 2, 4 or 2.5, 2.5.

    Ties written 1, 2, 2, 3 do not count, since ratings that use a whole scale look the same.
    """
    given = ~np.isnan(values)
    halves = 2 * values[given]
    room = 2**16  # over twice the last place of the largest ranking
    if not ((halves >= 2) & (halves < room) & (halves == np.rint(halves))).all():
        return False
    # Voter and number share one integer, so that one plain sort orders both.
    answers = np.sort(voter[given].astype(np.int64) * room + halves.astype(np.int64))
    starts = np.flatnonzero(np.diff(answers, prepend=-1))  # of each voter's runs of equal numbers
    who, stated = answers[starts] // room, answers[starts] % room
    place = 1 + starts - np.maximum.accumulate(starts * (np.diff(who, prepend=-1) != 0))
    others_tied = np.diff(starts, append=len(answers)) - 1
    return bool(((stated == 2 * place) | (stated == 2 * place + others_tied)).all())

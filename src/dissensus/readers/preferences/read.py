"""One function that opens any file of preferences."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike

from dissensus import progress
from dissensus.data.names import as_text
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, located
from dissensus.hints import Option
from dissensus.public import Tabular, public
from dissensus.readers.preferences.ballot_lines import (
    is_ballot_lines,
    read_ballot_column,
    read_ballot_lines,
)
from dissensus.readers.preferences.cast_votes import read_cast_votes
from dissensus.readers.preferences.hints import (
    ROLES,
    Hints,
    Orientation,
    Overvote,
    Unranked,
    Values,
)
from dissensus.readers.preferences.long import read_long
from dissensus.readers.preferences.pabulib import is_pabulib, read_pabulib
from dissensus.readers.preferences.pairwise import read_pairwise
from dissensus.readers.preferences.preflib import is_preflib, read_preflib
from dissensus.readers.preferences.survey import read_survey
from dissensus.readers.preferences.wide import read_wide
from dissensus.readers.tables.frames import FRAME
from dissensus.readers.tables.margins import without_footer, without_index
from dissensus.readers.tables.named_columns import check_roles
from dissensus.readers.tables.read import is_json, is_text, read_table
from dissensus.readers.tables.source import Source, source_of
from dissensus.readers.tables.table import Table
from dissensus.wording import counted

_TEXT_FORMATS = (
    (is_pabulib, read_pabulib),
    (is_preflib, read_preflib),
    (is_ballot_lines, read_ballot_lines),
)
# Each gives `None` for a table that is not its own. A wide table has no marks, so it comes last.
_LAYOUTS = (read_pairwise, read_long, read_survey, read_cast_votes, read_ballot_column)


@public
def read_preferences(
    origin: Tabular,
    *,
    values: Values | None = None,
    items: Orientation | None = None,
    unranked: Unranked | None = None,
    order: str | None = None,
    question: str | int | None = None,
    overvote: Overvote | None = None,
    skip: Iterable[object] = (),
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
) -> Preferences:
    """Read a file ("-" is standard input), or a pandas or Polars frame laid out like one.

    An option is needed only where the file gives no evidence, and the error then names it.

    Args:
        origin: The file or frame.
        values: Whether numbers are ranks (lower is better), or ratings or labels (higher is).
        items: Whether a wide table's items are its rows, its columns or the names in its cells.
        unranked: Whether a blank is a missing answer, or is tied in last place.
        order: How labels rank, as "good > fair > poor".
        question: Which question of a survey: its number, code or part of its text.
        overvote: Whether a ballot is cut at an overvote, skips it, or is dropped.
        skip: Labels that count as no answer.
        sheet: Which sheet of a workbook.
        columns: The header that plays each role, as {"voter": "Juror", "rating": "Overall"}.
        ignore: Headers of columns to leave out.
    """
    asked = None if question is None else str(question)
    hints = Hints(
        values,
        items,
        unranked,
        order,
        asked,
        overvote,
        (skip,) if isinstance(skip, str) else tuple(as_text(label) or "" for label in skip),
    )
    check_roles(columns or (), ROLES)
    if isinstance(origin, str | PathLike):
        origin = source_of(origin)
    is_file = isinstance(origin, Source)
    with progress.task("Reading"), located(origin.name if is_file else FRAME):
        if is_file and (read := text_reader(origin)):
            if sheet or columns or ignore:
                option = Option("sheet" if sheet else "columns" if columns else "ignore")
                raise origin.error("is not a table", ("Leave out ", option))
            preferences = read(origin, hints)
        else:
            table = read_table(origin, sheet=sheet, columns=columns, ignore=ignore)
            preferences = _from_table(table, hints)
        _check_direction(preferences, values)
        return preferences.unranked_last() if unranked == "last" else preferences


def text_reader(source: Source) -> Callable[[Source, Hints], Preferences] | None:
    """The reader for a file of preferences that is not a table."""
    if not is_text(source) or is_json(source):
        return None
    return next((read for recognise, read in _TEXT_FORMATS if recognise(source)), None)


def _check_direction(preferences: Preferences, values: Values | None) -> None:
    """A format with a direction of its own must not seem to have obeyed the opposite one."""
    if (
        values
        and preferences.kind != "pairs"
        and (values == "ranks") != (preferences.kind == "ranks")
    ):
        raise InputError(
            f"this file can only be read as {preferences.meaning}", ("Leave out ", Option("values"))
        )


def _from_table(table: Table, hints: Hints) -> Preferences:
    if not len(table):
        raise table.error("there is a header but no rows", "Add the votes below it")
    table, notes = without_footer(without_index(table))
    if skipped := len(table.preamble):
        notes.insert(0, f"Skipped {counted(skipped, 'line')} above the header.")
    readings = (read(table, hints) for read in _LAYOUTS)
    return (next(filter(None, readings), None) or read_wide(table, hints)).noting(*notes)

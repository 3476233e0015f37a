"""One function that opens any file of preferences."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import partial
from inspect import signature
from typing import Any

from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.public import Tabular, check, public
from dissensus.readers.options import (
    Options,
    Orientation,
    Overvote,
    Texts,
    Twice,
    Unranked,
    Values,
)
from dissensus.readers.panels.criteria import read_criteria
from dissensus.readers.panels.described import read_described
from dissensus.readers.panels.reviews import table_of_votes
from dissensus.readers.preferences.abif import is_abif, read_abif
from dissensus.readers.preferences.ballot_lines import is_ballot_lines, read_ballot_lines
from dissensus.readers.preferences.battles import with_controls
from dissensus.readers.preferences.best_worst import read_best_worst
from dissensus.readers.preferences.blt import is_blt, read_blt
from dissensus.readers.preferences.categories import category_column, has_a_part, with_categories
from dissensus.readers.preferences.examples import read_examples
from dissensus.readers.preferences.families import family_columns, with_families
from dissensus.readers.preferences.judges import with_judges
from dissensus.readers.preferences.long import read_long
from dissensus.readers.preferences.pabulib import is_pabulib, read_pabulib
from dissensus.readers.preferences.pairwise import read_pairwise
from dissensus.readers.preferences.preflib import is_preflib, read_preflib
from dissensus.readers.preferences.schedules import with_ballots_in_rows
from dissensus.readers.preferences.survey import read_survey
from dissensus.readers.preferences.wide import read_wide
from dissensus.readers.reading import Reading, answerable
from dissensus.readers.tables.named_columns import check_roles
from dissensus.readers.tables.opening import open_table, opened
from dissensus.readers.tables.read import is_json, is_text
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table

ROLES = (
    *("voter", "item", "rank", "rating", "label", "weight", "count", "first", "second"),
    *("winner", "loser", "pref", "ballot", "rank1", "best", "worst"),
    *("prompt", "battle", "example", "benchmark", "family", "title", "cost"),
    *("first_score", "second_score"),
)
_TEXT_FORMATS = (
    (is_pabulib, read_pabulib),
    (is_preflib, read_preflib),
    (is_blt, read_blt),
    (is_ballot_lines, read_ballot_lines),
)
# Each gives `None` for a table that is not its own. A wide table has no marks, so it comes last.
_LAYOUTS = (read_criteria, read_pairwise, read_best_worst, read_examples, read_long, read_survey)
_GROUPING = (read_examples,)  # which reads such columns itself


@public
@answerable
def read_preferences(
    origin: Tabular,
    *,
    values: Values | None = None,
    lower: Texts = (),
    higher: Texts = (),
    items: Orientation | None = None,
    unranked: Unranked | None = None,
    order: str | None = None,
    question: str | int | None = None,
    overvote: Overvote | None = None,
    twice: Twice | None = None,
    skip: Texts = (),
    keep: Texts = (),
    rename: Mapping[Any, Any] | None = None,
    keep_case: bool = False,
    where: Texts = (),
    sheet: str | None = None,
    encoding: str | None = None,
    no_header: bool = False,
    columns: Mapping[str, Any] | None = None,
    ignore: Texts = (),
    criteria: str | Mapping[str, float] | None = None,
    about: Tabular = None,
    family: Texts = (),
    control: Texts = (),
    judge: Any = None,
    by: str | None = None,
) -> Preferences:
    """Read a file ("-" is standard input), or a pandas or Polars frame laid out like one.

    An option is needed only where the file gives no evidence, or its cells contradict its
    headers. The `Undecided` that is then raised lists the `questions`. An option that has no
    effect on the file is an error.

    Args:
        origin: The file or frame.
        values: Whether numbers are ranks (lower is better), or ratings or labels (higher is).
        lower: The voters, or the one column of answers, for which lower is better.
        higher: Those for which higher is better.
        items: Whether a wide table's items are its rows, its columns or the names in its cells.
        unranked: Whether a blank is a missing answer, or is tied in last place.
        order: How labels rank, as "good > fair > poor". In a pairwise log, its codes for
            "first wins > tie > second wins".
        question: Which question of a survey: its number, code or part of its text.
        overvote: Whether a ballot is cut at an overvote, skips it, or is dropped.
        twice: What counts of a voter's several answers: the last, the first, their mean, or
            all, as those of different people.
        skip: Labels that count as no answer.
        keep: Columns, names or numbers that count, although they look as if they should not.
        rename: Other spellings of names, as {"ann": "Ann"}.
        keep_case: Names that differ only in letter case are different.
        where: Conditions that a row must meet, as "track=Health" or "date>2026-01-31".
        sheet: Which sheet of a workbook, or "all" for those that have the same columns.
        encoding: The text's encoding, where the detected one is wrong.
        no_header: The first row holds votes too. The columns are then called "#1", "#2" and on.
        columns: The header that plays each role, as {"voter": "Juror", "rating": "Overall"}.
        ignore: Headers of columns to leave out.
        criteria: The weight of each of a review's scores, as "merit=2,budget=1" or a dict. They
            may have a column each, or a row each.
        about: The items' ids, then any of `title`, `cost` and columns to group by: a file, a frame
            or the name of a sheet in the same workbook.
        family: Benchmarks that have one say together, as "mmlu*" or "maths=gsm8k,math".
        control: In a log, measures such as "length" that estimates hold equal. Each has a column
            for each side, as `length_a` and `length_b`.
        judge: A log of a machine judge's verdicts that estimates draw on, a list of such logs, or
            a dict of them by name.
        by: The column whose values each get estimates of their own.
    """
    options = Options.among(locals())
    return read_described(origin, options, about, partial(_read_judged, judge=judge))


def _read_judged(origin: Tabular, options: Options, judge: Any) -> Preferences:
    judged = bool(judge) if isinstance(judge, list | tuple | Mapping) else judge is not None
    return modelled(read_with(origin, options, judged=judged), options, judge)


def modelled(preferences: Preferences, options: Options, judge: Any) -> Preferences:
    """With the controls and the judges that estimates are to use."""
    held = with_controls(preferences, options.control)
    return with_judges(held, judge, options, partial(read_with, whole=False))


def read_with(
    origin: Tabular, options: Options, *, whole: bool = True, judged: bool = False
) -> Preferences:
    """In a file that is not the `whole` of the votes, an option may have nothing to do.

    If the votes are `judged`, labels to skip and names to change may be in a judge's log alone.
    """
    check_roles(options.columns, ROLES)
    reading = Reading(options, ROLES)
    if judged:
        reading.applies("skip")
        for name in options.rename:
            reading.named("rename", name)
    with reading.running():
        origin = opened(origin, reading)
        if isinstance(origin, Source) and (read := text_reader(origin)):
            preferences = read(origin, reading)
        else:
            table = with_ballots_in_rows(table_of_votes(origin, reading), reading)
            preferences = _read_table(open_table(table, reading), reading)
        _check_direction(preferences, reading)
        found = reading.finish(strict=whole)
    return replace(
        preferences,
        notes=found.notes,
        interpretation=found,
        withdrawn=frozenset(reading.withdrawn),
        recused=frozenset(reading.recused),
    )


def _read_table(table: Table, reading: Reading) -> Preferences:
    by, families = category_column(table, reading), family_columns(table)
    # Columns that only group the votes must not be taken for voters or answers.
    aside = [] if by is None or has_a_part(table, by) else [by]
    aside += families[1:] if families else []
    reading.assign(table, aside, "category", "it groups the votes")
    rest = table.columns([column for column in range(len(table.header)) if column not in aside])
    readings = (layout(table if layout in _GROUPING else rest, reading) for layout in _LAYOUTS)
    preferences = next(filter(None, readings), None) or read_wide(rest, reading)
    if preferences.examples:
        return preferences
    preferences = with_families(preferences, table, reading)
    return preferences if by is None else with_categories(preferences, table, reading, by)


def options_for_parts(given: Mapping[str, Any]) -> Options:
    """The keywords of `read_preferences`, checked, for reading the votes a file at a time."""
    parameters = signature(read_preferences).parameters
    known = [each.name for each in fields(Options) if each.name in parameters]
    for name, value in given.items():
        if name not in known:
            raise unknown("option for a folder of shards called", name, known)
        check(name, value, parameters[name].annotation)
    return Options.among(given)


def text_reader(source: Source) -> Callable[[Source, Reading], Preferences] | None:
    """The reader for a file of preferences that is not a table."""
    if not is_text(source):
        return None
    if is_abif(source):  # whose metadata may look like JSON
        return read_abif
    if is_json(source):
        return None
    return next((read for recognise, read in _TEXT_FORMATS if recognise(source)), None)


def _check_direction(preferences: Preferences, reading: Reading) -> None:
    """A format with a direction of its own must not seem to have obeyed the opposite one."""
    if preferences.kind == "pairs":
        if reading.options.unranked == "last":
            preferences.unranked_last()  # which says why not
        return
    reading.applies("values")
    values = reading.options.values
    by_header = preferences.lower_is_better or preferences.criteria
    if values and not by_header and (values == "ranks") != (preferences.kind == "ranks"):
        cause = f"this file can only be read as {preferences.meaning}"
        raise InputError(cause, ("Leave out ", Option("values")))

"""One question of a table with a row per respondent or ballot."""

import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

import polars as pl

from dissensus.data.answers import ScoreGrid
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.cast_votes import filled_ovals, ranked_ballots
from dissensus.readers.preferences.question_layouts import Question, questions_in
from dissensus.readers.preferences.respondents import each_once, voter_names
from dissensus.readers.preferences.scores import Answered, scored
from dissensus.readers.preferences.values import read_cells
from dissensus.readers.preferences.wide import voters_in_rows
from dissensus.readers.preferences.wide_layout import items_in_rows
from dissensus.readers.preferences.written import read_lists
from dissensus.readers.reading import Reading
from dissensus.readers.tables.numbers import BLANKS, spellings_in
from dissensus.readers.tables.places import place_in
from dissensus.readers.tables.roles import ballot_weights, column_names, weight_column
from dissensus.readers.tables.table import Table, plain

_OF_BALLOTS = ("Cast Vote Record", "Record Id", "Tabulator Id", "Ballot Style", "CVR")


def read_survey(table: Table, reading: Reading) -> Preferences | None:
    """`None` unless the headers or the cells show a question: a grid, ranks or lists."""
    if items_in_rows(table, reading) or not (questions := questions_in(table, reading)):
        return None
    question = _choose(table, reading, questions)
    if table.tool:
        reading.evidence.append(f"It is a {table.tool} export, with several rows of headers.")
    if len(questions) > 1:
        reading.evidence.append(f"The question is {question.text or question.code!r}.")
    others = [column for other in questions if other is not question for column in other.columns]
    if question.shape == "loose":
        reading.assign(table, others, "unused", "it belongs to another question")
        reading.applies("items")
        return voters_in_rows(table, reading, None, question.columns)
    made = _READERS[question.shape](table, reading, question)
    # A survey's own fields and its other questions are no news.
    is_chosen = table.tool is not None or reading.options.question is not None
    quiet = [c for c in reading.free(table) if table.tool or (is_chosen and c in others)]
    reading.assign(table, quiet, "unused", "it is no part of this question")
    return made


def _choose(table: Table, reading: Reading, questions: Sequence[Question]) -> Question:
    """By its number in the list, its code, or a part of its text."""
    reading.applies("question")
    main = [question for question in questions if not question.minor] or questions
    matches = main
    if (asked := reading.options.question) is not None:
        wanted = plain(str(asked))
        within = [] if wanted.isdigit() else questions
        matches = (
            [q for number, q in enumerate(questions, 1) if wanted == str(number)]
            or [q for q in questions if wanted in (plain(q.code), plain(q.text))]
            or [q for q in within if q in main and wanted in plain(f"{q.code} {q.text}")]
            or [q for q in within if wanted in plain(f"{q.code} {q.text}")]
        )
    if len(matches) == 1:
        return matches[0]
    cause = "There are several questions." if asked is None else f"{asked!r} does not pick one."
    titles = (shorten(f"{q.code} {q.text}", 70, placeholder="…") or "Untitled" for q in main)
    raise table.ask(
        f"{cause} Which question should be ranked?",
        *(Answer(title, (Option("question", n),)) for n, title in enumerate(titles, 1)),
    )


def _grid(table: Table, reading: Reading, question: Question) -> Preferences:
    if reading.options.items == "columns":
        reading.applies("items")
    columns = question.columns
    reading.assign(table, columns, "answers", "they hold the votes")
    weight = weight_column(table, reading)
    table, who = each_once(table, reading, None)
    if question.shape == "ticks":
        ticks = pl.col([table.cells.columns[column] for column in columns]).str.replace(
            "(?s).+", "x"
        )
        table = replace(table, cells=table.cells.with_columns(ticks))
    table = _answering(table, reading, columns)
    cells = read_cells(table, columns, reading)
    items = column_names(replace(table, header=tuple(question.items)), "item", start=0)
    reading.evidence.append("Each row is a respondent, and each item has a column.")
    answered = Answered(
        *(ScoreGrid(cells.values), cells, columns, items, voter_names(table, who)),
        *(ballot_weights(table, weight), question.text),
    )
    return scored(table, reading, answered)


def _answering(table: Table, reading: Reading, columns: Sequence[int]) -> Table:
    silent = table.cells[:, list(columns)].select(pl.all_horizontal(pl.all().is_null())).to_series()
    if silent.all():
        raise table.error("every answer is blank", "Choose another question or other rows")
    return reading.leave_rows(table, silent, "who did not answer this question", noun="respondent")


def _ranks(table: Table, reading: Reading, question: Question) -> Preferences:
    columns = question.columns
    places = [place_in(table.header[column]) for column in columns]
    if all(places) and len(set(places)) < len(places):
        raise table.error("two columns are for the same rank", "Rename or remove one")
    if all(places) and places[0] and places[0].rank > 1 and not reading.options.ignore:
        remedy = ("Name it with ", Option("columns", {"rank1": "HEADER"}))
        raise table.error("no column is headed as the first rank", remedy)
    if reading.options.items == "cells":
        reading.applies("items")
    elif not table.roles and table.find(*_OF_BALLOTS) is None and _are_numbers(table, columns):
        raise table.ask(
            "The columns are numbered like ranks, and hold numbers. Which are the items?",
            Answer("The numbers in the cells name them", (Option("items", "cells"),)),
            Answer("The columns are the items", (Option("items", "columns"),)),
        )
    if question.items or table.tool:
        table = _answering(table, reading, columns)
    return ranked_ballots(table, reading, columns)


def _are_numbers(table: Table, columns: Sequence[int]) -> bool:
    """With "undervote" among them, they are candidates' numbers."""
    cells = [cell for cell in spellings_in(table, columns) if plain(cell) not in BLANKS]
    are_numbers = all(re.fullmatch(r"-?[\d.,]+", cell) for cell in cells)
    return bool(cells) and are_numbers


def _lists(table: Table, reading: Reading, question: Question) -> Preferences:
    if not {"ballot", "ranking"} & {plain(question.text), *table.roles}:
        table = _answering(table, reading, question.columns)
    return read_lists(table, reading, question.columns[0])


def _ovals(table: Table, reading: Reading, question: Question) -> Preferences:
    if table.tool:  # which leaves blank a contest that was not on the ballot
        table = _answering(table, reading, question.columns)
    return filled_ovals(table, reading, question.columns, question.items, question.ranks)


_READERS = {"grid": _grid, "ticks": _grid, "ranks": _ranks, "lists": _lists, "ovals": _ovals}

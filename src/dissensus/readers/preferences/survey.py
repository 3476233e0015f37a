"""One ranking or grid question of a survey export."""

from dataclasses import replace

import polars as pl

from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.readers.preferences.cast_votes import place_in, ranked_ballots
from dissensus.readers.preferences.hints import Hints
from dissensus.readers.preferences.questions import Question, choose_question
from dissensus.readers.preferences.survey_layouts import survey_in
from dissensus.readers.preferences.values import read_cells
from dissensus.readers.preferences.wide import grid_preferences, items_in_rows
from dissensus.readers.tables.roles import column_names, row_names
from dissensus.readers.tables.table import Table
from dissensus.wording import counted


def read_survey(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless the table is laid out the way that a survey tool does it."""
    if items_in_rows(table, hints) or (survey := survey_in(table)) is None:
        return None
    responses = survey.responses
    questions = [q for q in survey.questions if not _is_tick_list(responses, q)]
    if not questions:
        cause = "this survey has no answers to a ranking or grid question"
        raise table.error(cause, "Export it with a column per item")
    question = choose_question(table, questions, hints.question)
    answers = responses.columns(question.columns)
    answered = answers.cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    answers = replace(answers.where(answered), header=tuple(question.items))
    notes = list(survey.notes)
    if skipped := len(responses) - len(answers):
        notes.append(f"Left out {counted(skipped, 'respondent')} who did not answer this question.")
    columns = range(len(answers.header))
    places = [found[1] for found in map(place_in, question.items) if found and not found[0]]
    if len(places) == len(columns) and hints.items != "columns":
        preferences = ranked_ballots(answers, sorted(columns, key=places.__getitem__), hints)
    else:
        ids = survey.respondent
        preferences = grid_preferences(
            answers,
            hints,
            read_cells(answers, columns, hints),
            items=column_names(answers, "item", start=0),
            voters=Numbered(len(answers), 1)
            if ids is None
            else row_names(responses.where(answered), "voter", ids),
            title=question.text,
        )
    about = [f"The question is {question.text or question.code!r}."] if len(questions) > 1 else []
    return preferences.noting(*notes).because(survey.evidence, *about)


def _is_tick_list(responses: Table, question: Question) -> bool:
    """In "select all that apply", a column holds its own title or nothing."""
    cells = (responses.text(column).drop_nulls() for column in question.columns)
    return all((each == item).all() for each, item in zip(cells, question.items, strict=True))

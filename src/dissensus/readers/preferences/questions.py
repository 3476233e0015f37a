"""Choosing one question from a file that holds several."""

from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from dissensus.hints import Answer, Option
from dissensus.readers.tables.table import Table, plain


class Question(NamedTuple):
    text: str
    columns: Sequence[int]
    items: Sequence[str] = ()  # what each column is about
    code: str = ""  # the survey tool's own name for it


def choose_question(table: Table, questions: Sequence[Question], asked: str | None) -> Question:
    """By its number in the list, its code, or a part of its text."""
    matches = questions
    if asked is not None:
        wanted = plain(asked)
        matches = (
            [q for number, q in enumerate(questions, 1) if wanted == str(number)]
            or [q for q in questions if wanted in (plain(q.code), plain(q.text))]
            or [
                q
                for q in questions
                if not wanted.isdigit() and wanted in plain(f"{q.code} {q.text}")
            ]
        )
    if len(matches) == 1:
        return matches[0]
    cause = "There are several questions" if asked is None else f"{asked!r} does not pick one"
    titles = (shorten(f"{q.code} {q.text}", 70, placeholder="…") for q in questions)
    raise table.ask(
        f"{cause}. Which question should be ranked?",
        *(Answer(title, (Option("question", n),)) for n, title in enumerate(titles, 1)),
    )

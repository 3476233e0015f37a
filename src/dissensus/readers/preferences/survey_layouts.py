"""How Qualtrics, SurveyMonkey and Google Forms lay out their grid and ranking questions."""

import re
from collections.abc import Iterable
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.names import key
from dissensus.readers.preferences.questions import Question
from dissensus.readers.tables.table import Table
from dissensus.wording import counted


class Survey(NamedTuple):
    evidence: str
    responses: Table  # without the extra header rows
    questions: list[Question]
    respondent: int | None  # the column of ids
    notes: list[str]


def survey_in(table: Table) -> Survey | None:
    return _qualtrics(table) or _survey_monkey(table) or _google_forms(table)


def _below(table: Table, rows: int) -> Table:
    return table.where(np.arange(len(table)) >= rows)


def _grouped(entries: Iterable[tuple[str, int, str]]) -> list[Question]:
    """Questions from the question, position and item of each column."""
    found: dict[str, list[tuple[int, str]]] = {}
    for question, column, item in entries:
        found.setdefault(question, []).append((column, item))
    return [
        Question(question, [column for column, _ in parts], [item for _, item in parts])
        for question, parts in found.items()
        if len(parts) > 1
    ]


def _qualtrics(table: Table) -> Survey | None:
    """Three header rows: the field's code, its text, and JSON. Older exports lack the third."""
    json_row = len(table) > 1 and any('"ImportId"' in (cell or "") for cell in table.cells.row(1))
    texts = [(cell or "").replace(" – ", " - ") for cell in table.cells.row(0)]
    ids = [c for c, text in enumerate(texts) if key(text) == key(table.header[c]) == "responseid"]
    if not (json_row or ids):
        return None
    codes = (re.fullmatch(r"(.+)(?<!_DO)_\d+", title, re.IGNORECASE) for title in table.header)
    questions = []
    for code, columns, labels, _ in _grouped((c[1], n, texts[n]) for n, c in enumerate(codes) if c):
        text, dash, _ = commonprefix(list(labels)).rpartition(" - ")  # noqa: RUF071
        items = [label[len(text + dash) :].strip() for label in labels]
        questions.append(Question(text, columns, items, code))
    responses, notes = _below(table, 1 + json_row), []
    for title, words, what in (
        (
            "Status",
            ["survey preview", "survey test", "spam", "1", "2", "8"],
            "marked as preview, test or spam",
        ),
        ("Finished", ["false", "0"], "that were not finished"),
    ):
        if (column := table.find(title)) is not None:
            unwanted = responses.text(column).str.to_lowercase().is_in(words).fill_null(False)
            if unwanted.any():
                notes.append(f"Left out {counted(int(unwanted.sum()), 'response')} {what}.")
                responses = responses.where(~unwanted)
    # On request, Qualtrics writes -99 for a question that was seen and not answered.
    responses = replace(responses, cells=responses.cells.select(pl.all().replace("-99", "NA")))
    evidence = "It is a Qualtrics export: each column has a code, and its question underneath."
    return Survey(evidence, responses, questions, table.find("ResponseId"), notes)


def _survey_monkey(table: Table) -> Survey | None:
    """Two header rows: the question above its first column only, then the items."""
    items = table.cells.row(0)
    if key(table.header[0]) != "respondentid" or items[0] is not None:
        return None
    titles = pl.Series([title or None for title in table.header]).forward_fill()
    questions = _grouped(
        (title, column, item)
        for column, (title, item) in enumerate(zip(titles, items, strict=True))
        if item and not key(item).startswith(("other(", "comment"))
    )
    evidence = "It is a SurveyMonkey export: questions in one header row, and items in a second."
    return Survey(evidence, _below(table, 1), questions, 0, [])


def _google_forms(table: Table) -> Survey | None:
    """`Question [Item]` headers, or else a timestamp and then one scale question per item."""
    bracketed = (
        re.fullmatch(r"([^\[]*(?:\[.*\].*?)??)\[([^\[]+)\]", title, re.DOTALL)
        for title in table.header
    )
    questions = _grouped((b[1].strip(), n, b[2].strip()) for n, b in enumerate(bracketed) if b)
    keys = [key(title) for title in table.header]
    if not questions and keys[0] == "timestamp":
        about_them = ("timestamp", "emailaddress", "email", "username", "name", "yourname")
        questions = _grouped(
            ("", n, table.header[n]) for n, k in enumerate(keys) if k not in about_them
        )
    if not questions:
        return None
    evidence = "It is laid out like a Google Forms export, with a row per response."
    return Survey(evidence, table, questions, None, [])

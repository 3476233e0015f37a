"""Label Studio's JSON export: a list of tasks, each with its `data` and its `annotations`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from dissensus.errors import Undecided, unknown
from dissensus.hints import Answer, Option, Question, Shareable
from dissensus.readers.labels.item_texts import is_text_header
from dissensus.readers.tables.grid import Body, Record, tidy_table
from dissensus.readers.tables.json_records import json_values
from dissensus.readers.tables.read import is_json, is_text
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import counted

_WHOLE_ITEM = ("choices", "rating", "number", "taxonomy")  # the other kinds mark parts of one

Tasks = list[tuple[int, Any]]  # each with its line


class Export(NamedTuple):
    ratings: Table  # item, rater, label
    texts: Table | None
    notes: list[str]
    other_names: dict[str, list[str]]  # by field, what the items could be called instead


class _Answer(NamedTuple):
    line: int
    item: str
    rater: str
    question: str
    labels: list[str]


def is_label_studio(source: Source) -> bool:
    if not (is_text(source) and is_json(source)):
        return False
    return all(f'"{name}"' in source.text for name in ("annotations", "result", "from_name"))


def read_label_studio(source: Source, columns: Mapping[str, str]) -> Export:
    """`columns` may give the "label" as a control's `from_name`, and the "item" as a data field."""
    question, field = columns.get("label"), columns.get("item")
    tasks, left_out = list(json_values(source)), Counter[str]()
    answers: list[_Answer] = []
    for line, task in tasks:
        try:
            answers += _answers(source, line, task, left_out)
        except (KeyError, TypeError, AttributeError) as error:
            cause = "this is not a task as Label Studio exports it"
            raise source.error(cause, "Export the project again, as JSON", line) from error
    title = question or "label"
    question = _chosen(source, list(dict.fromkeys(each.question for each in answers)), question)
    answers = [each for each in answers if each.question == question and each.labels]
    for line, _, _, _, labels in answers:
        if len(labels) > 1:
            cause = f"one annotation of this task gives {len(labels)} labels for {question!r}"
            raise source.error(cause, "Each rater must give an item one label", line)
    names = _names(source, tasks, field)
    rows = [(line, names[item], rater, labels[0]) for line, item, rater, _, labels in answers]
    # A task with no answer keeps one row without a label, so that it is reported as unrated.
    rated, named = {row[1] for row in rows}, [(n, names[task["id"].strip()]) for n, task in tasks]
    rows += [(line, name, rows[0][2], "") for line, name in named if name not in rated]
    notes: list[str] = [
        Shareable(
            f"Took the labels from {question!r}.",
            shared="Took the labels from a Label Studio export.",
        )
    ]
    notes += [Shareable(f"Left out {counted(count, noun)}.") for noun, count in left_out.items()]
    others = _naming_fields(tasks) if field is None else {}
    if other := next(iter(others), None):
        hint = (f"To name them by {other!r}, add ", Option("columns", {"item": other}), ".")
        notes.append(Shareable("Items are named by the id of their task.", *hint))
    ratings = _table(source, [field or "item", "rater", title], rows)
    return Export(ratings, _texts(source, named, _fields(tasks)), notes, others)


def _fields(tasks: Tasks) -> dict[str, list[str]]:
    """The fields of `data` that every task has filled in."""
    data: list[Any] = [
        task["data"] if isinstance(task.get("data"), Mapping) else {} for _, task in tasks
    ]
    return {
        name: [each[name] for each in data]
        for name in data[0]
        if all(isinstance(each.get(name), str) and each[name].strip() for each in data)
    }


def _naming_fields(tasks: Tasks) -> dict[str, list[str]]:
    """Those that tell the tasks apart and are no text, such as a file's name."""
    return {
        name: cells
        for name, cells in _fields(tasks).items()
        if len(set(cells)) == len(tasks) and not is_text_header(name)
    }


def _names(source: Source, tasks: Tasks, field: str | None) -> dict[str, str]:
    """By a task's id, the name of its item."""
    ids = [task["id"].strip() for _, task in tasks]
    fields = {"id": ids} | _fields(tasks)
    if field is not None and field not in fields:
        raise unknown("field", field, list(fields), source.name)
    return dict(zip(ids, ids if field is None else fields[field], strict=True))


def _answers(source: Source, line: int, task: Any, left_out: Counter[str]) -> Iterator[_Answer]:
    item = task["id"].strip()
    for annotation in task.get("annotations") or ():
        reviews = annotation.get("reviews") or [{}]
        if annotation.get("was_cancelled"):
            left_out["skipped annotation"] += 1
        elif reviews[-1].get("accepted") is False:
            left_out["rejected annotation"] += 1
        else:
            rater = _rater(source, line, annotation.get("completed_by"))
            for result in annotation["result"]:
                value = result.get("value") or {}
                kind = plain(result["type"])
                if kind in _WHOLE_ITEM and not value.keys() & {"start", "x"}:
                    yield _Answer(line, item, rater, result["from_name"], _labels(value.get(kind)))
                else:
                    left_out[f"{kind!r} result"] += 1


def _rater(source: Source, line: int, user: Any) -> str:
    name = (user.get("id") or user.get("email")) if isinstance(user, Mapping) else user
    if not isinstance(name, str):
        cause = "an annotation of this task has no 'completed_by'"
        raise source.error(cause, "The methods need to know who said what", line)
    return name


def _labels(answer: Any) -> list[str]:
    """A taxonomy's answer is a path from its root."""
    each = answer if isinstance(answer, list) else [answer] if answer else []
    return [" / ".join(label if isinstance(label, list) else [label]) for label in each]


def _chosen(source: Source, questions: list[str], named: str | None) -> str:
    if not questions:
        cause = "no annotation gives a whole item a choice, a rating or a number"
        raise source.error(cause, "Spans, boxes and free text are not labels that can be merged")
    if named is not None and named not in questions:
        raise unknown("question", named, questions, source.name)
    if named is None and len(questions) > 1:
        answers = (Answer(name, (Option("columns", {"label": name}),)) for name in questions)
        raise Undecided([Question("Which question holds the labels?", (*answers,))], source.name)
    return named or questions[0]


def _texts(
    source: Source, named: list[tuple[int, str]], fields: dict[str, list[str]]
) -> Table | None:
    """The fields that are text by their name. `named` holds each task's line and item."""
    texts = {name: cells for name, cells in fields.items() if is_text_header(name)}
    rows = [(*task, *cells) for task, *cells in zip(named, *texts.values(), strict=True)]
    return _table(source, ["item", *texts], rows) if texts else None


def _table(source: Source, header: list[str], rows: list[Any]) -> Table:
    """Each row starts with its line in the file."""
    lines, *columns = zip(*rows, strict=True)
    try:
        cells = pl.DataFrame({str(n): pl.Series(c, dtype=pl.String) for n, c in enumerate(columns)})
    except UnicodeEncodeError:
        raise source.error("a \\u escape is half of a character", "Export it again") from None
    table = tidy_table(source.name, Record(1, header), Body(cells, np.array(lines, np.int64)))
    return replace(table, format="Label Studio's JSON export")

"""Where a table keeps its ratings: one in each row, or one in each cell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.answers import Positions
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.hints import Answer, Option, Phrase
from dissensus.readers.labels.item_texts import ID_WORDS, ITEM_ID_WORDS
from dissensus.readers.labels.not_raters import (
    check_not_counts,
    expert_among,
    without_other_rows,
    without_strangers,
)
from dissensus.readers.labels.tool_exports import answer_columns
from dissensus.readers.labels.unnamed_roles import Roles, may_be_labels, possible_roles, rows_recur
from dissensus.readers.preferences.long_roles import VALUE_WORDS
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import contents, share_names
from dissensus.readers.tables.margins import (
    without_named_extras,
    without_summary_columns,
    without_summary_rows,
)
from dissensus.readers.tables.repeats import one_row_each
from dissensus.readers.tables.roles import column_for, column_names, row_names
from dissensus.readers.tables.sides import SIDES, check_width, names_column, with_row_numbers
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.status import is_status, rows_that_count
from dissensus.readers.tables.table import Table, distinct
from dissensus.wording import listing

ROLES = ("item", "rater", "label")
_RATER_WORDS = frozenset(
    noun + end
    for noun in ("rater", "worker", "annotator", "labeler", "labeller", "coder", "performer")
    for end in ("", "id", "name")
)
# For each role, the headers that crowd tools use and then those that are merely possible.
HEADERS = {
    "item": (
        ITEM_ID_WORDS,
        {"hitid", "unitid", "assignment:taskid", "taskhash"},
        ITEM_WORDS,
        ID_WORDS,
    ),
    "rater": (_RATER_WORDS | {"assignment:workerid"}, VOTER_WORDS - {"expert"}),
    "label": ({"label"}, {"annotation", "judgment", "judgement", "rating", "score"}, VALUE_WORDS),
}
_MOST_CHOICES, _MOST_READINGS = 25, 8


class Cells(NamedTuple):
    """Every cell that may hold a rating, with its item, its rater and its row of the table."""

    table: Table
    items: tuple[str, ...]
    raters: tuple[str, ...]
    item: Positions
    rater: Positions
    text: pl.Series
    row: Positions
    expert: Table | None  # two columns: the item and the expert's label
    title: str = ""  # of the one column of labels


def holds_labels(table: Table) -> bool:
    """Whether a table holds a crowd's labels, rather than preferences."""
    keys = set(map(key, table.header))
    has_label = keys & {"label", "annotation", "judgment", "judgement", "answer"}
    has_lists = keys & {f"{word}s" for word in _RATER_WORDS} and keys & {"labels", "annotations"}
    if has_lists or keys >= {"id", "data", "annotations"}:  # the second is Label Studio's
        return True
    is_pairwise = keys & {"winner", "left", "modela"}
    has_items = any(keys & words for words in HEADERS["item"])
    return bool(
        (keys & _RATER_WORDS and has_label and has_items and not is_pairwise)
        or answer_columns(table)
    )


def column_of(table: Table, role: str) -> int | None:
    found = (column_for(table, words, role) for words in HEADERS[role])
    return next((column for column in found if column is not None), None)


def long_cells(table: Table, reading: Reading) -> Cells | None:
    """`None` unless the table has a column of items and a column of raters."""
    keys = set(map(key, table.header))
    named = {role for role, tiers in HEADERS.items() if any(keys & words for words in tiers)}
    if named >= {"item", "rater"}:
        is_batch = bool(answer_columns(table))
        what, who = (column_of(table, role) or 0 for role in ("item", "rater"))
        if "label" not in named and not is_batch and table.text(what).n_unique() == len(table):
            return None  # "item,judge,reviewer" is a wide table with two raters
        reading.assign(table, what, "item", "its header says so")
    elif roles := _by_their_cells(table, reading, named):
        what, who, _ = roles
        reading.assign(table, what, "item", "each rater has about one row for each of its values")
    else:
        return None
    reading.assign(table, who, "rater", "its header says so")
    label = _label_column(table, reading)
    reading.assign(table, label, "label", "it holds the answers")
    titles = (table.title(column) for column in (what, who, label))
    reading.evidence.append(
        "Each row has an item ({!r}), a rater ({!r}) and a label ({!r}).".format(*titles)
    )
    table = rows_that_count(table, reading, item=what)
    (items, item), (raters, rater) = table.ids(what), table.ids(who)
    check_spelling(table, reading, items, item, rater)
    check_spelling(table, reading, raters, rater, item)
    gold = expert_among(table, reading.free(table))
    expert = None if gold is None else table.columns([what, gold])
    if gold is not None and expert is not None and expert.cells.n_unique() <= len(items):
        reading.assign(table, gold, "expert", "its header says so")
    else:
        expert = None  # it differs within an item, so it describes the raters or the rows
    rows = np.arange(len(table))
    return Cells(
        table, items, raters, item, rater, table.text(label), rows, expert, table.title(label)
    )


def _by_their_cells(table: Table, reading: Reading, named: set[str]) -> Roles | None:
    """The one reading of a table that names its raters but not its items; `None` if it is wide."""
    found = []
    if rows_recur(table, names_column(table)) and not (
        reading.options.twice and _may_be_wide(table)
    ):
        known = {role: column_of(table, role) or 0 for role in ROLES if role in named}
        found = possible_roles(table, reading.free(table), known)
    if "rater" in named and len({roles.item for roles in found}) == 1:
        return found[0]
    if "label" in named and (len(named) == 2 or len(table.header) == 3):
        raise _unnamed(table, min({"item", "rater"} - named))
    if found:
        raise _which_roles(table, found[:_MOST_READINGS])
    return None


def _unnamed(table: Table, role: str) -> Exception:
    known = {column_of(table, other) for other in ROLES}
    titles = [
        table.title(c) for c in range(min(_MOST_CHOICES, len(table.header))) if c not in known
    ]
    cause = f"None of {listing(map(repr, table.header))} names the {role}."
    answers = [
        Answer(f"{title!r} names the {role}", (Option("columns", {role: title}),))
        for title in titles
    ]
    if column_of(table.columns([0]), "item") is not None and table.text(0).is_unique().all():
        answers.append(Answer("None: each column is a rater", (Option("items", "rows"),)))
    if not answers:
        remedy: Phrase = ("Add that column, or if the table is wide, give ", Option("items"))
        return table.error(cause, remedy)
    return table.ask(f"{cause} Which column does?", *answers)


def _label_column(table: Table, reading: Reading) -> int:
    found = [] if "label" in table.roles else answer_columns(table)
    if not found and (named := column_of(table, "label")) is not None:
        return named
    found = found or [c for c in reading.free(table) if not is_status(table.header[c])]
    if len(found) > 1:
        found = [column for column in found if may_be_labels(table, column)] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise table.error("no column holds labels", "Add one called 'label'")
    titles = [table.title(column) for column in found[:_MOST_CHOICES]]
    raise table.ask(
        "No column is called 'label'. Which holds the labels?",
        *(
            Answer(f"{title!r} holds the labels", (Option("columns", {"label": title}),))
            for title in titles
        ),
    )


def wide_cells(table: Table, reading: Reading, labels: Sequence[str]) -> Cells:
    """`labels` are the ones that the user named."""
    check_width(table)
    reading.applies("items")
    side = reading.options.items
    names = 0 if side else names_column(table)
    corner = table.columns([names])
    if side is None and column_of(corner, "item") is None and column_of(corner, "rater") is None:
        if len(table.header) == 3 and table.cells[:, :2].select(pl.all().is_duplicated().any()).row(
            0
        ) == (True, True):
            raise _which_roles(table, [Roles(0, 1, 2), Roles(1, 0, 2)])
        text = f"The first header, {table.header[0]!r}, does not say which side holds the items."
        raise table.ask(f"{text} What is each row?", *SIDES)
    if reading.options.no_header and table.text(0).drop_nulls().n_unique() < len(table):
        table, names = with_row_numbers(table), len(table.header)
    in_rows = side == "rows" if side else column_of(corner, "item") is not None
    nouns = ("item", "rater") if in_rows else ("rater", "item")
    reading.assign(table, names, nouns[0], "it names the rows")
    reading.evidence.append(f"It is a wide table with items in {'rows' if in_rows else 'columns'}.")
    expert = None
    if not in_rows:
        flags = [column for column in reading.free(table) if is_status(table.header[column])]
        table = rows_that_count(without_other_rows(table, reading, names), reading, among=flags)
    elif len(table.header) > 2 and (gold := expert_among(table, reading.free(table))) is not None:
        expert = table.columns([names, gold])
        reading.assign(table, gold, "expert", "its header says so")
    if in_rows:
        check_not_counts(table.columns([names, *reading.free(table)]), labels)
    columns = _rating_columns(table, reading, in_rows)
    table = without_summary_rows(table, reading, names, columns)
    reading.assign(table, columns, "answers", "they hold the labels")
    if reading.options.twice or table.text(names).is_duplicated().any():
        table = one_row_each(table, reading, table.text(names), nouns[0], sure=False)
    if in_rows:
        reading.voters = [table.header[column] for column in columns]
    down, of_row = distinct(pl.Series(row_names(table, nouns[0], names)))
    across, of_column = distinct(pl.Series(column_names(table.columns(columns), nouns[1], 0)))
    cells = pl.concat(map(table.text, columns))
    column, row = np.divmod(cells.is_not_null().arg_true().to_numpy().astype(np.int64), len(table))
    sides = [(down, of_row[row]), (across, of_column[column])]
    (items, item), (raters, rater) = sides if in_rows else sides[::-1]
    return Cells(table, items, raters, item, rater, cells.drop_nulls(), row, expert)


def _which_roles(table: Table, possible: Sequence[Roles]) -> Exception:
    text = "{item!r} names the items, {rater!r} the raters and {label!r} the labels"
    titles = (dict(zip(ROLES, map(table.title, roles), strict=True)) for roles in possible)
    answers = [Answer(text.format(**each), (Option("columns", each),)) for each in titles]
    return table.ask(
        "It has a row for each rating. Which column names the items, and which the raters?",
        *answers,
        *(SIDES if _may_be_wide(table) else ()),
    )


def _may_be_wide(table: Table) -> bool:
    """Columns that hold the same values may be raters after all, although the rows repeat."""
    rest = range(1, min(len(table.header), _MOST_CHOICES))
    return len(share_names(table, rest)) == len(rest)


def _rating_columns(table: Table, reading: Reading, are_raters: bool) -> list[int]:
    """A column of times, or of texts that no other column holds, is about the rows."""
    columns = without_named_extras(table, reading, reading.free(table), are_voters=are_raters)
    kinds = dict(zip(columns, contents(table, columns, reading.options), strict=True))
    texts = [column for column in columns if kinds[column] in ("text", "times", "emails")]
    alike = share_names(table, columns) if texts and len(columns) <= 1000 else []
    apart = [c for c in texts if alike and c not in alike and not reading.insists_on(table, c)]
    apart = [
        c for c in apart if table.text(c).n_unique() > 2 or table.text(c).count() == len(table)
    ]
    reading.leave_columns(table, apart, "not labels like the rest")
    columns = without_summary_columns(table, reading, [c for c in columns if c not in apart])
    columns = without_strangers(table, reading, columns, are_raters=are_raters)
    if not columns:
        raise table.error("no column holds labels", "Add a column for each rater")
    return columns

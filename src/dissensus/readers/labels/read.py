"""Raters' labels: a long table with a row per rating, or a wide one with a cell per rating."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from dissensus import progress
from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Positions
from dissensus.data.arrays import stable_order
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, as_text, key
from dissensus.errors import InputError
from dissensus.hints import Option, Phrase
from dissensus.public import Tabular, public
from dissensus.readers.labels.item_texts import ID_WORDS, ITEM_ID_WORDS, with_expert, with_texts
from dissensus.readers.labels.label_scale import LabelScale, label_scale, word
from dissensus.readers.labels.not_raters import check_not_counts, expert_among, without_other_rows
from dissensus.readers.preferences.long import VALUE_WORDS, repeated_rows
from dissensus.readers.preferences.wide import names_first, which_side
from dissensus.readers.tables.margins import without, without_extras, without_footer, without_index
from dissensus.readers.tables.named_columns import check_roles
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.roles import check_spelling, column_for, column_names, row_names
from dissensus.readers.tables.scales import parse_order
from dissensus.readers.tables.table import Table, distinct
from dissensus.wording import counted, listing

Side = Literal["rows", "columns"]

_RATER_WORDS = frozenset(
    noun + end
    for noun in ("rater", "worker", "annotator", "labeler", "labeller", "coder", "performer")
    for end in ("", "id", "name")
)
# For each role, the headers that crowd tools use and then those that are merely possible.
_HEADERS = {
    "item": (ITEM_ID_WORDS, ITEM_WORDS, ID_WORDS),
    "rater": (_RATER_WORDS, VOTER_WORDS - {"expert"}),
    "label": ({"label"}, {"annotation", "judgment", "judgement", "rating", "score"}, VALUE_WORDS),
}


class _Cells(NamedTuple):
    """Every cell that may hold a rating, with its item, its rater and its row of the table."""

    table: Table
    items: tuple[str, ...]
    raters: tuple[str, ...]
    item: Positions
    rater: Positions
    text: pl.Series
    row: Positions
    notes: list[str]
    expert: Table | None  # two columns: the item and the expert's label


@public
def read_labels(
    origin: Tabular,
    *,
    positive: object = None,
    order: str | None = None,
    skip: Iterable[object] = (),
    texts: Tabular = None,
    text_columns: Iterable[str] = (),
    expert: str | None = None,
    items: Side | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
) -> Annotations:
    """Read a file, or a pandas or Polars frame, of items, raters and labels.

    Args:
        origin: A file ("-" is standard input), or a pandas or Polars frame.
        positive: Which of two labels a high grade stands for. Yes/No, true/false, numbers and
            well-known scales need no telling.
        order: The order of the labels, as "severe > mild > none".
        skip: Labels that count as no rating.
        texts: A file or frame with each item's id and text, and perhaps an expert's label.
        text_columns: Which of its columns hold text, where their headers do not say.
        expert: Which of its columns holds the expert's labels, where its header does not say.
        items: Whether a wide table's items are its rows or its columns.
        sheet: Which sheet of a workbook.
        columns: The header that plays each of the roles "item", "rater" and "label".
        ignore: Headers of columns to leave out.
    """
    check_roles(columns or (), tuple(_HEADERS))
    if texts is None and (expert or text_columns):
        cause = (Option("expert"), " and ", Option("text_columns"), " name columns of the texts")
        raise InputError(cause, ("Add ", Option("texts")))
    with progress.task("Reading"):
        table = read_table(origin, sheet=sheet, columns=columns, ignore=ignore)
        if not len(table):
            raise table.error("there is a header but no rows", "Add the ratings below it")
        table, footer = without_footer(without_index(table))
        skipped = [skip] if isinstance(skip, str) else [as_text(each) or "" for each in skip]
        chosen = as_text(positive)
        named = [*skipped, *filter(None, [chosen]), *(parse_order(order) if order else ())]
        cells = (None if items else _long_cells(table)) or _wide_cells(table, items, named)
        cells.notes.extend(footer)
        scale, level = _levels(cells, positive=chosen, order=order, skip=skipped)
        annotations = _assembled(cells, scale, level)
        if texts is not None:
            annotations = with_texts(annotations, read_table(texts), scale, text_columns, expert)
        if cells.expert is None:
            return annotations
        if annotations.expert is None:
            return with_expert(annotations, cells.expert, scale)
        note = (
            f"The texts have expert labels, so the ratings' {cells.expert.header[1]!r} is unused."
        )
        return replace(annotations, notes=(*annotations.notes, note))


def _column(table: Table, role: str) -> int | None:
    found = (column_for(table, words, role) for words in _HEADERS[role])
    return next((column for column in found if column is not None), None)


def _long_cells(table: Table) -> _Cells | None:
    """`None` unless the table has a column of items and a column of raters."""
    keys = set(map(key, table.header))
    named = {role for role, tiers in _HEADERS.items() if any(keys & words for words in tiers)}
    if "label" in named and len(named) < 3 and (len(named) == 2 or len(keys) == 3):
        role = min({"item", "rater"} - named)
        remedy: Phrase = (
            "Give ",
            Option("columns", {role: "HEADER"}),
            ", or if it is wide, ",
            Option("items"),
        )
        raise table.error(f"none of {listing(map(repr, table.header))} names the {role}", remedy)
    if not named >= {"item", "rater"}:
        return None
    if "label" not in named and table.text(0).n_unique() == len(table):
        return None  # "item,judge,reviewer" is a wide table with two raters
    found = [column for role in _HEADERS if (column := _column(table, role)) is not None]
    unused = [column for column in range(len(table.header)) if column not in found]
    if len(found) < 3:
        if len(unused) != 1:
            remedy = ("Name it with ", Option("columns", {"label": "HEADER"}))
            raise table.error("no column is called 'label'", remedy)
        found.append(unused.pop())
    (items, item), (raters, rater) = table.ids(found[0]), table.ids(found[1])
    check_spelling(table, items, item, rater)
    check_spelling(table, raters, rater, item)
    gold = expert_among(table, unused)
    expert = None if gold is None else table.columns([found[0], gold])
    if expert is not None and expert.cells.n_unique() > len(items):
        gold = expert = None  # it differs within an item, so it describes the raters or the rows
    titles = listing(repr(table.header[column]) for column in unused if column != gold)
    notes = [f"Took no labels from {titles}."] if titles else []
    rows = np.arange(len(table))
    return _Cells(table, items, raters, item, rater, table.text(found[2]), rows, notes, expert)


def _wide_cells(table: Table, side: Side | None, labels: list[str]) -> _Cells:
    if len(table.header) < 2:
        remedy = "Separate the columns with commas, semicolons or tabs"
        raise table.error("the table has only one column", remedy)
    table = table if side else names_first(table)
    corner = table.columns([0])
    if side is None and _column(corner, "item") is None and _column(corner, "rater") is None:
        cause = f"The first header, {table.header[0]!r}, does not say which side holds the items"
        raise which_side(table, cause)
    in_rows = side == "rows" if side else _column(corner, "item") is not None
    expert, notes = None, list[str]()
    if not in_rows:
        table, notes = without_other_rows(table)
    elif len(table.header) > 2 and (gold := expert_among(table, range(1, len(table.header)))):
        expert, table = table.columns([0, gold]), without(table, columns=[gold])
    if in_rows:
        check_not_counts(table, labels)
    table, about_extras = without_extras(table, columns_are_voters=in_rows)
    notes += about_extras
    nouns = ("item", "rater") if in_rows else ("rater", "item")
    down, of_row = distinct(pl.Series(row_names(table, nouns[0])))
    across, of_column = distinct(pl.Series(column_names(table, nouns[1])))
    text = pl.concat([table.text(column) for column in range(1, len(table.header))])
    column, row = np.divmod(text.is_not_null().arg_true().to_numpy().astype(np.int64), len(table))
    sides = [(down, of_row[row]), (across, of_column[column])]
    (items, item), (raters, rater) = sides if in_rows else sides[::-1]
    return _Cells(table, items, raters, item, rater, text.drop_nulls(), row, notes, expert)


def _levels(
    cells: _Cells, *, positive: str | None, order: str | None, skip: list[str]
) -> tuple[LabelScale, Levels]:
    """The scale, and each cell's place on it."""
    spellings, spelling = distinct(cells.text.fill_null(""))
    uses = dict(zip(spellings, np.bincount(spelling).tolist(), strict=True))
    blanks = uses.pop("", 0)

    def refuse(cause: Phrase, remedy: Phrase, at: str | None) -> InputError:
        rows = None if at is None else cells.row[spelling == spellings.index(at)]
        return cells.table.error(cause, remedy, None if rows is None else int(rows.min()))

    scale = label_scale(uses, refuse, positive=positive, order=order, skip=skip)
    levels = [scale.level(each) if each else UNLABELLED for each in spellings]
    for each, level in zip(spellings, levels, strict=True):
        if level == UNLABELLED:
            amount = counted(uses[each], "rating") if each else counted(blanks, "row")
            cells.notes.append(f"Skipped {amount} {f'of {each!r}' if each else 'with no label'}.")
    if absent := [each for each in skip if word(each) not in map(word, uses)]:
        cells.notes.append(f"Found no rating of {listing(map(repr, absent))} to skip.")
    return scale, np.array(levels, dtype=np.int64)[spelling]


def _assembled(cells: _Cells, scale: LabelScale, level: Levels) -> Annotations:
    table, notes = cells.table, cells.notes
    if table.preamble:
        notes.append(f"Skipped {counted(len(table.preamble), 'line')} above the header.")
    pair = cells.item * np.int64(len(cells.raters)) + cells.rater
    kept = level != UNLABELLED
    if len(repeats := repeated_rows(table, pair, level.astype(np.float32))):
        notes.append(f"Counted {counted(len(repeats), 'repeated rating')} only once.")
        kept[repeats] = False
    order = stable_order(pair)
    order = order[kept[order]]
    ratings = cells.item[order], cells.rater[order], level[order]
    annotations = Annotations(cells.items, cells.raters, scale.labels, *ratings)
    if unrated := np.count_nonzero(~annotations.rated):
        notes.append(f"Left {counted(unrated, 'item')} with no rating, and so with no label.")
    return replace(annotations, notes=tuple(notes))

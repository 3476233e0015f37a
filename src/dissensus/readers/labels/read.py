"""Raters' labels: a long table with a row per rating, or a wide one with a cell per rating."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.names import as_text
from dissensus.errors import InputError
from dissensus.hints import Option, Phrase
from dissensus.public import Tabular, public
from dissensus.readers.labels.item_texts import with_expert, with_texts
from dissensus.readers.labels.label_scale import LabelScale, label_scale, word
from dissensus.readers.labels.layouts import ROLES, Cells, long_cells, wide_cells
from dissensus.readers.options import Options, Texts, Twice
from dissensus.readers.reading import Reading, answerable
from dissensus.readers.tables.named_columns import check_roles
from dissensus.readers.tables.opening import open_table, opened
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.repeats import one_answer_each
from dissensus.readers.tables.scales import parse_order
from dissensus.readers.tables.sides import Side
from dissensus.readers.tables.table import distinct
from dissensus.wording import counted, listing


@public
@answerable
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
    twice: Literal["last", "first"] | None = None,
    keep: Texts = (),
    rename: Mapping[Any, Any] | None = None,
    keep_case: bool = False,
    where: Texts = (),
    sheet: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, Any] | None = None,
    ignore: Texts = (),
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
        twice: Which counts of a rater's different answers for one item. Without it, the last.
        keep: Columns or names that count, although they look as if they should not.
        rename: Other spellings of names or labels, as {"ann": "Ann"}.
        keep_case: Ids that differ only in letter case are different.
        where: Conditions that a row must meet, as "batch=2" or "date>2026-01-31".
        sheet: Which sheet of a workbook.
        encoding: The text's encoding, where the detected one is wrong.
        columns: The header that plays each of the roles "item", "rater" and "label".
        ignore: Headers of columns to leave out.
    """
    reading = Reading(Options.among(locals()), ROLES)
    check_roles(reading.options.columns, ROLES)
    if texts is None and (expert or text_columns):
        cause = (Option("expert"), " and ", Option("text_columns"), " name columns of the texts")
        raise InputError(cause, ("Add ", Option("texts")))
    with reading.running():
        table, chosen = open_table(opened(origin, reading), reading), as_text(positive)
        named = [
            *reading.options.skip,
            *filter(None, [chosen]),
            *(parse_order(order) if order else ()),
        ]
        cells = (None if items else long_cells(table, reading)) or wide_cells(table, reading, named)
        scale, level = _levels(cells, reading, chosen)
        annotations = _assembled(cells, reading, scale, level)
        if texts is not None:
            side = read_table(opened(texts, reading, side=True))
            annotations = with_texts(annotations, side, scale, text_columns, expert)
        if cells.expert is not None and annotations.expert is None:
            annotations = with_expert(annotations, cells.expert, scale)
        elif cells.expert is not None:
            unused = cells.expert.header[1]
            reading.notes.append(
                f"The texts have expert labels, so the ratings' {unused!r} is unused."
            )
        reading.notes += annotations.notes
        found = reading.finish("Took no labels from")
    return replace(annotations, notes=found.notes, interpretation=found)


def _levels(cells: Cells, reading: Reading, positive: str | None) -> tuple[LabelScale, Levels]:
    """The scale, and each cell's place on it."""
    reading.applies("order", "skip")
    order, skip = reading.options.order, reading.options.skip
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
            reading.notes.append(f"Skipped {amount} {f'of {each!r}' if each else 'with no label'}.")
    if absent := [each for each in skip if word(each) not in map(word, uses)]:
        reading.notes.append(f"Found no rating of {listing(map(repr, absent))} to skip.")
    return scale, np.array(levels, dtype=np.int64).take(spelling)


def _assembled(cells: Cells, reading: Reading, scale: LabelScale, level: Levels) -> Annotations:
    pair = cells.item * np.int64(len(cells.raters)) + cells.rater
    given = np.where(level == UNLABELLED, np.nan, level)
    rules: list[Twice] = ["last", "first"]
    once = one_answer_each(cells.table, reading, pair, given, rules, noun="rating", default="last")
    rated = ~np.isnan(once.values)
    item, rater = (
        side.astype(np.int32) for side in np.divmod(once.cells[rated], len(cells.raters))
    )
    level = once.values[rated].astype(np.int64)
    annotations = Annotations(cells.items, cells.raters, scale.labels, item, rater, level)
    if unrated := np.count_nonzero(~annotations.rated):
        reading.notes.append(
            f"Left {counted(unrated, 'item')} with no rating, and so with no label."
        )
    return annotations

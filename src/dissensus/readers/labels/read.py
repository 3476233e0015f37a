"""Raters' labels: a long table with a row per rating, or a wide one with a cell per rating."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from dissensus.data.annotations import MAX_CELLS, UNLABELLED, Annotations, Continuous
from dissensus.data.answers import Floats
from dissensus.data.names import as_text
from dissensus.errors import InputError
from dissensus.hints import Answer, Option, Phrase, Shareable
from dissensus.public import Tabular, public
from dissensus.readers.labels.item_texts import with_expert, with_texts
from dissensus.readers.labels.label_order import shows_no_order
from dissensus.readers.labels.label_scale import LabelScale, label_scale, word
from dissensus.readers.labels.label_studio import is_label_studio, read_label_studio
from dissensus.readers.labels.layouts import ROLES, Cells, long_cells, wide_cells
from dissensus.readers.labels.lists import without_lists
from dissensus.readers.labels.measurements import banded, measurements
from dissensus.readers.labels.side_files import check_names, gold_table, with_attributes, with_gold
from dissensus.readers.labels.tool_exports import without_radio_buttons
from dissensus.readers.options import Options, Texts, Twice
from dissensus.readers.panels.reviews import one_row_per_review
from dissensus.readers.reading import Reading, answerable
from dissensus.readers.tables.named_columns import check_roles
from dissensus.readers.tables.opening import headed_table, open_table, opened
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.repeats import one_answer_each
from dissensus.readers.tables.scales import parse_order
from dissensus.readers.tables.sides import Side
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.spelling import note_slips
from dissensus.readers.tables.table import Table, distinct, words
from dissensus.wording import counted, listing


@public
@answerable
def read_labels(
    origin: Tabular,
    *,
    positive: object = None,
    order: str | None = None,
    classes: bool = False,
    scale: bool = False,
    skip: Iterable[object] = (),
    gold: Tabular = None,
    attributes: Tabular = None,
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
    no_header: bool = False,
    columns: Mapping[str, Any] | None = None,
    ignore: Texts = (),
) -> Annotations:
    """Read a file, or a pandas or Polars frame, of items, raters and labels.

    It may be long, wide, a row per item with lists, or Label Studio's JSON export.

    Args:
        origin: A file ("-" is standard input), or a pandas or Polars frame.
        positive: Which of two labels a high grade stands for. Yes/No, true/false, numbers and
            well-known scales need no telling.
        order: The order of the labels, as "severe > mild > none".
        classes: The labels have no order, although they are numbers or the words of a scale. Other
            words are classes without it.
        scale: The labels are numbers on a scale, although the raters' confusions show no order.
        skip: Labels that count as no rating.
        gold: A file or frame with the id and the known answer of some items, or a dict of them.
        attributes: A file or frame with each rater's id, and a column for each attribute.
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
        no_header: The first row holds votes too. The columns are then called "#1", "#2" and on.
        columns: The header that plays each of the roles "item", "rater" and "label".
        ignore: Headers of columns to leave out.
    """
    reading = Reading(Options.among(locals()), ROLES)
    check_roles(reading.options.columns, ROLES)
    if texts is None and (expert or text_columns):
        cause = (Option("expert"), " and ", Option("text_columns"), " name columns of the texts")
        raise InputError(cause, ("Add ", Option("texts")))
    chosen = as_text(positive)
    if classes and (
        others := [n for n, on in [("order", order), ("positive", chosen), ("scale", scale)] if on]
    ):
        cause = (Option("classes"), " have no order, and ", Option(others[0]), " gives them one")
        raise InputError(cause, "Leave out one of the two")

    def side(file: Tabular) -> Table:
        return read_table(opened(file, reading, side=True))

    with reading.running():
        table, own_texts, other_names = _table(opened(origin, reading), reading)
        named = [*reading.options.skip, *filter(None, [chosen])]
        named += parse_order(order) if order else ()
        cells = (None if items else long_cells(table, reading)) or wide_cells(table, reading, named)
        reading.applies("order", "skip")
        values = None if classes or order or chosen else measurements(cells, reading)
        labels, values = (
            _levels(cells, reading, chosen, classes) if values is None else (banded(values), values)
        )
        annotations = _assembled(cells, reading, labels, values)
        _check_kind(annotations, labels, reading, cells.title, stated=scale)
        if described := own_texts if texts is None else side(texts):
            annotations = with_texts(annotations, described, labels, text_columns, expert)
        annotations = _with_own_expert(annotations, cells, labels, reading)
        if gold is not None:
            known = side(gold_table(gold))
            check_names(known, other_names)
            annotations = with_gold(annotations, known, labels, reading.options.skip)
        if attributes is not None:
            annotations = with_attributes(annotations, side(attributes))
        reading.notes += annotations.notes
        found = reading.finish("Took no labels from")
    return replace(annotations, notes=found.notes, interpretation=found)


def _table(origin: Tabular, reading: Reading) -> tuple[Table, Table | None, dict[str, list[str]]]:
    """The ratings, and any texts and other names of items that the format keeps beside them."""
    if not (isinstance(origin, Source) and is_label_studio(origin)):
        table = open_table(one_row_per_review(headed_table(origin, reading), reading), reading)
        return without_lists(without_radio_buttons(table)), None, {}
    export = read_label_studio(origin, reading.options.columns)
    reading.notes += export.notes
    return open_table(export.ratings, reading), export.texts, export.other_names


def _with_own_expert(
    annotations: Annotations, cells: Cells, scale: LabelScale, reading: Reading
) -> Annotations:
    if cells.expert is None:
        return annotations
    if annotations.expert is None:
        return with_expert(annotations, cells.expert, scale)
    unused = cells.expert.header[1]
    reading.notes.append(
        Shareable(
            f"The texts have expert labels, so the ratings' {unused!r} is unused.",
            shared="The expert's labels are those beside the texts.",
        )
    )
    return annotations


def _check_kind(
    annotations: Annotations, scale: LabelScale, reading: Reading, title: str, *, stated: bool
) -> None:
    """Numbers stay a scale unless the ratings deny it, and classes may hold slips of the pen."""
    if not annotations.ordered:
        if stated:
            cause = (Option("scale"), " is for numbers, and these labels are words")
            raise InputError(cause, ("Give every label its place with ", Option("order")))
        if not _doubt_combinations(annotations.labels, reading):
            note_slips(reading, annotations.labels, annotations.level)
    elif (scale.numeric or annotations.continuous) and not stated:
        if len(scale.labels) > 2 and not {"class", "category", "code"}.isdisjoint(words(title)):
            why = f"their column is called {title!r}"
        elif shows_no_order(annotations):
            why = "raters confuse distant ones as often as neighbours"
        else:
            return
        reading.doubt(
            f"The labels are numbers, but {why}. What are they?",
            Answer("Classes with no order", (Option("classes", True),)),
            Answer("A scale", (Option("scale", True),)),
        )


def _doubt_combinations(labels: Sequence[str], reading: Reading) -> bool:
    """Whether some labels are lists of the others. A rating can only have one class."""
    known, parts = set(labels), {label: re.split(r" ?[;|,] ?| > ", label) for label in labels}
    lists = [label for label in labels if parts[label][1:] and known.issuperset(parts[label])]
    usual: dict[frozenset[str], str] = {}
    same = {label: usual.setdefault(frozenset(parts[label]), label) for label in lists}
    if lists and not reading.kept(lists[0]):
        renamed = {label: first for label, first in same.items() if label != first}
        options = Option("keep", lists[:1]), *[Option("rename", renamed)] * bool(renamed)
        reading.doubt(
            f"Some ratings hold several labels, as {lists[0]!r} does, and an item gets only one. "
            "Should each combination be a class?",
            Answer("Each combination is a class", options),
            Answer("Leave those ratings out", (Option("skip", lists),)),
        )
    return bool(lists)


def _levels(
    cells: Cells, reading: Reading, positive: str | None, classes: bool
) -> tuple[LabelScale, Floats]:
    """The scale, and each cell's place on it, or NaN for no rating."""
    order, skip = reading.options.order, reading.options.skip
    spellings, spelling = distinct(cells.text.fill_null(""))
    uses = dict(zip(spellings, np.bincount(spelling).tolist(), strict=True))
    blanks = uses.pop("", 0)

    def refuse(cause: Phrase, remedy: Phrase, at: str | None) -> InputError:
        rows = None if at is None else cells.row[spelling == spellings.index(at)]
        return cells.table.error(cause, remedy, None if rows is None else int(rows.min()))

    scale = label_scale(
        uses, refuse, positive=positive, order=order, skip=skip, classes=classes, kept=reading.kept
    )
    levels = [scale.level(each) if each else UNLABELLED for each in spellings]
    for each, level in zip(spellings, levels, strict=True):
        if level == UNLABELLED:
            amount = counted(uses[each], "rating") if each else counted(blanks, "row")
            note = f"Skipped {amount} {f'of {each!r}' if each else 'with no label'}."
            reading.notes.append(
                Shareable(note, shared=f"Skipped {amount} with no label that counts.")
            )
    if absent := [each for each in skip if word(each) not in map(word, uses)]:
        reading.notes.append(
            Shareable(
                f"Found no rating of {listing(map(repr, absent))} to skip.",
                shared="Found no rating to skip.",
            )
        )
    if len(cells.items) * len(scale.labels) > MAX_CELLS:
        sizes = f"{len(cells.items):,} items × {len(scale.labels):,} labels"
        raise refuse(f"{sizes} are more than the limit of {MAX_CELLS:,}", "Split the items", None)
    return scale, np.array([np.nan if each == UNLABELLED else each for each in levels]).take(
        spelling
    )


def _assembled(cells: Cells, reading: Reading, scale: LabelScale, given: Floats) -> Annotations:
    pair = cells.item * np.int64(len(cells.raters)) + cells.rater
    rules: list[Twice] = ["last", "first"]
    once = one_answer_each(cells.table, reading, pair, given, rules, noun="rating", default="last")
    rated = ~np.isnan(once.values)
    item, rater = (
        side.astype(np.int32) for side in np.divmod(once.cells[rated], len(cells.raters))
    )
    values = once.values[rated]
    measured = None if scale.edges is None else Continuous(values, scale.edges)
    level = measured.levels(values) if measured else values.astype(np.int64)
    names = cells.items, cells.raters, scale.labels
    annotations = Annotations(
        *names, item, rater, level, ordered=scale.ordered, continuous=measured
    )
    if unrated := np.count_nonzero(~annotations.rated):
        reading.notes.append(
            Shareable(f"Left {counted(unrated, 'item')} with no rating, and so with no label.")
        )
    return annotations

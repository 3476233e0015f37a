"""Tables beside the ratings: items' known answers, and raters' attributes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Positions
from dissensus.data.names import as_text
from dissensus.data.votes import Grouping
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.consultations.participants import read_attributes
from dissensus.readers.labels.item_texts import expert_in, id_column, rows_of
from dissensus.readers.labels.label_scale import LabelScale
from dissensus.readers.labels.layouts import column_of
from dissensus.readers.labels.measurements import values_in
from dissensus.readers.tables.contents import sample_of
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, listing


def with_gold(
    annotations: Annotations, table: Table, scale: LabelScale, skip: tuple[str, ...]
) -> Annotations:
    """Join the known answers, which any number of the items may have."""
    ids, column = _gold_columns(table, annotations.items, scale)
    names, _ = table.ids(ids)
    listed = set(names)
    known = [place for place, item in enumerate(annotations.items) if item in listed]
    if not known:
        ours, theirs = (listing(map(repr, each), most=2) for each in (annotations.items, names))
        cause = f"none of its items ({theirs or 'none'}) is among the rated ones ({ours})"
        raise table.error(cause, "Use the same ids in both files")
    rows, spare = rows_of([annotations.items[place] for place in known], table, ids, [column])
    gold, notes = np.full(len(annotations.items), UNLABELLED), []
    if len(table.header) > 2:
        taken = f"Took the known answers from {table.header[column]!r}."
        notes.append(Shareable(taken, shared="Took the known answers from one of several columns."))
    if measured := annotations.continuous:
        values = np.full(len(gold), np.nan)
        values[known] = values_in(table, column, skip)[rows]
        gold = measured.levels(values)
        annotations = replace(annotations, continuous=replace(measured, gold=values))
    else:
        gold[known], added = _levels(table, column, rows, scale)
        annotations = replace(annotations, labels=(*annotations.labels, *added))
        notes += [Shareable(f"No rater chose {listing(map(repr, added))}, a known answer.")] * bool(
            added
        )
    if (gold == UNLABELLED).all():
        raise table.error("no rated item has a known answer", f"Fill in {table.header[column]!r}")
    if spare:
        notes.append(
            Shareable(f"Left out the known answers of {counted(spare, 'item')} that nobody rated.")
        )
    if blank := len(known) - np.count_nonzero(gold != UNLABELLED):
        notes.append(
            Shareable(f"Left out {counted(blank, 'known answer')} with no label that counts.")
        )
    return replace(annotations, gold=gold, notes=(*annotations.notes, *notes))


def check_names(table: Table, other_names: Mapping[str, Sequence[str]]) -> None:
    """Ask, where known answers call the items by a field of an export and not by its ids."""
    for field, names in other_names.items():
        for column in range(len(table.header)):
            cells = table.text(column).drop_nulls()
            if not _are_numbers(cells) and 2 * cells.is_in(names).sum() > len(cells):
                raise table.ask(
                    f"The known answers hold each task's {field!r}. What names the items?",
                    Answer(f"{field!r} names the items", (Option("columns", {"item": field}),)),
                    Answer("The task's id names them", (Option("columns", {"item": "id"}),)),
                )


def _are_numbers(cells: pl.Series) -> bool:
    return cells.str.contains(r"^\d+$").all()


def _levels(
    table: Table, column: int, rows: Positions, scale: LabelScale
) -> tuple[Levels, list[str]]:
    """Each row's label, and the classes that have to be added to the raters' for that."""
    cells = table.text(column).gather(rows).fill_null("").to_list()
    levels = {cell: scale.level(cell) if cell else UNLABELLED for cell in dict.fromkeys(cells)}
    added = [cell for cell, level in levels.items() if level is None]
    # Of many classes, a rare one may never have been chosen. Other codes are another matter.
    if added and (scale.ordered or 10 * len(added) > len(levels)):
        cause = f"the known answer {added[0]!r} is not a rater's label"
        remedy = (f"Use {listing(map(repr, scale.labels))}, or add ", Option("skip", added[:1]))
        raise table.error(cause, remedy, int(rows[cells.index(added[0])]))
    levels |= {cell: len(scale.labels) + n for n, cell in enumerate(added)}
    return np.array([levels[cell] for cell in cells], np.int64), added


def _gold_columns(table: Table, items: Sequence[str], scale: LabelScale) -> tuple[int, int]:
    """By their headers, or else as the one column of rated items and the one of labels."""
    if (ids := id_column(table)) is None:
        ids = _column_of_items(table, items)
    others = [column for column in range(len(table.header)) if column != ids]
    column = others[0] if len(others) == 1 else expert_in(table)
    column = column_of(table, "label") if column is None else column
    if column is None and scale.edges is None:
        labels = [each for each in others if _holds_labels(table.text(each), scale)]
        column = labels[0] if len(labels) == 1 else None
    if ids is None or column is None:
        found = listing(map(repr, table.header))
        which = "are the item and its" if ids is None else "is the"
        remedy = "Call them 'item' and 'gold'" if ids is None else "Call it 'gold'"
        raise table.error(f"it is not clear which of {found} {which} known answer", remedy)
    return ids, column


def _column_of_items(table: Table, items: Sequence[str]) -> int | None:
    """Numbers match by chance, so they count only beside a single other column."""
    cells = [table.text(column).drop_nulls() for column in range(len(table.header))]
    found = [
        column
        for column, names in enumerate(cells)
        if names.is_unique().all() and 2 * names.is_in(items).sum() > len(names)
        if len(cells) == 2 or not _are_numbers(names)
    ]
    if len(found) == 1 and table.header[found[0]] in items:
        raise table.error("the first row is an item, and no header", "Put 'item,gold' above it")
    return found[0] if len(found) == 1 else None


def _holds_labels(cells: pl.Series, scale: LabelScale) -> bool:
    """Most of the time, so that a slip among them is reported as such."""
    levels = [scale.level(cell) for cell in sample_of(cells)]
    return 2 * sum(level not in (None, UNLABELLED) for level in levels) > len(levels)


def gold_table(answers: Any) -> Any:
    """A dict or a pandas Series from item to label, as a frame. Anything else stays as it is."""
    if isinstance(answers, Mapping) or (
        hasattr(answers, "items") and getattr(answers, "ndim", 0) == 1
    ):
        rows = [(as_text(item), as_text(label)) for item, label in answers.items()]
        return pl.DataFrame(rows, {"item": pl.String, "gold": pl.String}, orient="row")
    return answers


def with_attributes(annotations: Annotations, table: Table) -> Annotations:
    """Join a table with a row per rater and a column per attribute."""
    ids = column_of(table, "rater")
    ids = table.require("rater", "id") if ids is None else ids
    attributes, notes = read_attributes(table, annotations.raters, ids, "rater")
    groupings = {
        name: Grouping.from_labels([groups.get(rater) for rater in annotations.raters])
        for name, groups in attributes.items()
    }
    return replace(annotations, attributes=groupings, notes=(*annotations.notes, *notes))

"""Tables beside the ratings: items' known answers, and raters' attributes."""

from dataclasses import replace

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Positions
from dissensus.data.votes import Grouping
from dissensus.hints import Option, Shareable
from dissensus.readers.consultations.participants import read_attributes
from dissensus.readers.labels.item_texts import expert_in, id_column, rows_of
from dissensus.readers.labels.label_scale import LabelScale
from dissensus.readers.labels.layouts import column_of
from dissensus.readers.labels.measurements import values_in
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, listing


def with_gold(
    annotations: Annotations, table: Table, scale: LabelScale, skip: tuple[str, ...]
) -> Annotations:
    """Join the known answers, which any number of the items may have."""
    ids, column = _gold_columns(table)
    names, _ = table.ids(ids)
    listed = set(names)
    known = [place for place, item in enumerate(annotations.items) if item in listed]
    if not known:
        ours, theirs = (listing(map(repr, each), most=2) for each in (annotations.items, names))
        cause = f"none of its items ({theirs or 'none'}) is among the rated ones ({ours})"
        raise table.error(cause, "Use the same ids in both files")
    rows, spare = rows_of([annotations.items[place] for place in known], table, ids, [column])
    gold, notes = np.full(len(annotations.items), UNLABELLED), []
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


def _gold_columns(table: Table) -> tuple[int, int]:
    ids = id_column(table)
    if ids is not None and len(table.header) == 2:
        return ids, 1 - ids
    column = expert_in(table)
    column = column_of(table, "label") if column is None else column
    if ids is None or column is None:
        found = listing(map(repr, table.header))
        cause = f"it is not clear which of {found} are the item and its known answer"
        raise table.error(cause, "Call them 'item' and 'gold'")
    return ids, column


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

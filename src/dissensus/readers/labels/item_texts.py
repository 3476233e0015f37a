"""A table with each item's id and text, and perhaps an expert's label."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations, Levels, Texts
from dissensus.data.answers import Positions
from dissensus.data.names import ITEM_WORDS, key
from dissensus.hints import Option, Shareable
from dissensus.progress import notice
from dissensus.public import Tabular, public
from dissensus.readers.labels.label_scale import LabelScale
from dissensus.readers.options import Options
from dissensus.readers.reading import Reading
from dissensus.readers.tables.conditions import conditions
from dissensus.readers.tables.opening import chosen_rows, opened
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.roles import column_for
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, listing

ITEM_ID_WORDS = frozenset({"item", "task", "itemid", "taskid"})
_THINGS = ("example", "sample", "instance", "document", "image")
_ONLY_WITH_ID = ("hit", "unit", "doc", "text", "comment", "post", "question", "conversation")
ID_WORDS = frozenset({"id", "uid", *_THINGS, *(f"{noun}id" for noun in _THINGS + _ONLY_WITH_ID)})
# Only these headers count as text, so that a column of answers cannot leak into a model.
_TEXT = re.compile(
    r".*text|title|body|content|comment|sentence|message|post|tweet|review|passage|description"
    r"|prompt|instruction|question|query|response|reply|completion|conversation|premise|hypothesis"
)
_EXPERT = re.compile(
    r".*(expert|gold|truth)(label|answer|rating|class|standard)?|gt"
    r"|(true|correct|known)(label|answer|class)"
)


@public
def read_texts(
    origin: Tabular,
    columns: Sequence[str] = (),
    *,
    usual: Sequence[str] = (),
    where: str | Iterable[str] = (),
    encoding: str | None = None,
) -> Texts:
    """Texts to predict on, in the order of the file. Without ids, rows are numbered from 1.

    Args:
        origin: A file ("-" is standard input), or a pandas or Polars frame.
        columns: The headers of the columns that hold the text.
        usual: The headers to use without `columns`, if the table has any of them. Otherwise the
            text is in the columns whose headers say so.
        where: Conditions that a row must meet, as "language=en".
        encoding: The text's encoding, where the detected one is wrong.
    """
    reading = Reading(
        Options(where=(where,) if isinstance(where, str) else (*where,), encoding=encoding)
    )
    table = read_table(opened(origin, reading))
    if not len(table):
        raise table.error("there is a header but no rows", "Add the texts below it")
    reading.applies("where")
    table = chosen_rows(table, conditions(reading.options.where, [table]), reading)
    for note in reading.finish().notes:
        notice(note)
    columns = [columns] if isinstance(columns, str) else columns
    wanted = columns or (() if table.find(*usual) is None else usual)
    ids = id_column(table)
    names = map(str, table.rows) if ids is None else table.filled(ids)
    chosen = _text_columns(table, wanted, taken=[ids, expert_in(table)])
    return _texts(table, tuple(names), np.arange(len(table)), chosen)


def with_texts(
    annotations: Annotations,
    table: Table,
    scale: LabelScale,
    text_columns: Iterable[str],
    expert: str | None,
) -> Annotations:
    """Join the texts and the expert's labels to the items. Every item needs its row."""
    if (ids := id_column(table)) is None:
        found = listing(map(repr, table.header))
        raise table.error(f"none of {found} names the item", "Call that column 'item'")
    expert_column = table.require(expert) if expert else expert_in(table)
    experts = [] if expert_column is None else [expert_column]
    named = [text_columns] if isinstance(text_columns, str) else list(text_columns)
    only_expert = experts and len(table.header) == 2 and not named
    chosen = [] if only_expert else _text_columns(table, named, taken=[ids, expert_column])
    rows, spare = rows_of(annotations.items, table, ids, [*chosen, *experts])
    notes = list(annotations.notes)
    if chosen:
        annotations = replace(annotations, texts=_texts(table, annotations.items, rows, chosen))
        notes.append(
            Shareable(
                f"Took the texts from {listing(repr(table.header[c]) for c in chosen)}.",
                shared=f"Took the texts from {counted(len(chosen), 'column')}.",
            )
        )
    if spare:
        notes.append(
            Shareable(f"Left out the texts of {counted(spare, 'item')} that nobody rated.")
        )
    annotations = replace(annotations, notes=tuple(notes))
    if expert_column is None:
        return annotations
    return with_expert(annotations, table.columns([ids, expert_column]), scale)


def with_expert(annotations: Annotations, table: Table, scale: LabelScale) -> Annotations:
    """Join the expert's labels from a table of two columns: the item and its label."""
    if annotations.continuous:
        note = f"Did not use {table.header[1]!r}: continuous ratings have no expert's baseline."
        hint = ("Give it as ", Option("gold"), " to anchor them.")
        note = Shareable(note, *hint, shared="Continuous ratings have no expert's baseline.")
        return replace(annotations, notes=(*annotations.notes, note))
    rows, _ = rows_of(annotations.items, table, 0, [1])
    levels = _expert_levels(table, rows, 1, scale)
    given = counted(np.count_nonzero(levels != UNLABELLED), "expert label")
    note = Shareable(
        f"Took {given} from {table.header[1]!r}, as a baseline only.",
        shared=f"Took {given}, as a baseline only.",
    )
    return replace(annotations, expert=levels, notes=(*annotations.notes, note))


def id_column(table: Table) -> int | None:
    found = (column_for(table, words, "item") for words in (ITEM_ID_WORDS, ID_WORDS, ITEM_WORDS))
    return next((column for column in found if column is not None), None)


def expert_in(table: Table) -> int | None:
    words = {key(title) for title in table.header if _EXPERT.fullmatch(key(title))}
    if len(words) > 1:
        titles = listing(repr(title) for title in table.header if key(title) in words)
        raise table.error(
            f"{titles} could each be the expert's labels", ("Name one with ", Option("expert"))
        )
    return table.find(*words)


def is_text_header(title: str) -> bool:
    return bool(_TEXT.fullmatch(key(title)))


def _text_columns(table: Table, named: Sequence[str], taken: Sequence[int | None]) -> list[int]:
    if named:
        return [table.require(title) for title in named]
    free = [column for column in range(len(table.header)) if column not in taken]
    chosen = [column for column in free if is_text_header(table.header[column])]
    if not chosen and len(free) != 1:
        found = listing(map(repr, table.header))
        remedy = ("Name the column with ", Option("text_columns"))
        raise table.error(f"none of {found} is called 'text'", remedy)
    return chosen or free


def rows_of(
    items: Sequence[str], table: Table, ids: int, used: Sequence[int]
) -> tuple[Positions, int]:
    """The row of each item, and how many other items the table has. Rows may repeat exactly."""
    names, name = table.ids(ids)
    first = np.unique(name, return_index=True)[1]
    for column in used:
        cells = table.text(column)
        if (differs := cells.ne_missing(cells.gather(first[name])).to_numpy()).any():
            row = int(np.argmax(differs))
            cause = f"item {names[name[row]]!r} has another {table.header[column]!r}"
            line = table.lines[first[name[row]]]
            raise table.error(f"{cause} on line {line}", "Keep one row for each item", row)
    row_of = dict(zip(names, first.tolist(), strict=True))
    if missing := [item for item in items if item not in row_of]:
        spare = sorted(row_of.keys() - set(items))
        cause = (
            f"{len(missing):,} of the {counted(len(items), 'rated item')} cannot be joined to a "
            f"text: there is no row for {listing(map(repr, missing), most=3)}"
        )
        hint = f" (this one also has {listing(map(repr, spare), most=3)})" if spare else ""
        raise table.error(cause, f"Use the same ids in both files{hint}")
    return np.array([row_of[item] for item in items]), len(names) - len(items)


def _texts(table: Table, items: tuple[str, ...], rows: Positions, columns: Sequence[int]) -> Texts:
    fields = {table.header[c]: tuple(table.text(c).gather(rows).fill_null("")) for c in columns}
    if len(fields) < len(columns):
        raise table.error("two columns of text have the same name", "Rename or remove one")
    texts = Texts(items, fields)
    if "" in (joined := texts.joined()):
        blank = joined.index("")
        raise table.error(f"item {items[blank]!r} has no text", "Fill it in", int(rows[blank]))
    return texts


def _expert_levels(table: Table, rows: Positions, column: int, scale: LabelScale) -> Levels:
    cells = table.text(column).gather(rows).to_list()
    levels = {cell: scale.level(cell) if cell else UNLABELLED for cell in set(cells)}
    for row, cell in zip(rows.tolist(), cells, strict=True):
        if levels[cell] is None:
            cause = (
                f"the expert's label {cell!r} in {table.header[column]!r} is not a rater's label"
            )
            remedy = (f"Use {listing(map(repr, scale.labels))}, or add ", Option("skip", [cell]))
            raise table.error(cause, remedy, row)
    return np.array([levels[cell] for cell in cells], dtype=np.int64)

"""One row per item, with a list of its raters and a list of their labels."""

from dataclasses import replace

import numpy as np
import polars as pl

from dissensus.data.names import key
from dissensus.hints import Option
from dissensus.readers.labels.layouts import HEADERS
from dissensus.readers.tables.table import Table, first_true
from dissensus.wording import counted

_OF_JSON = " > "  # how a table spells a list that came from JSON, Parquet or a frame
_OF_ARGILLA = {"rater": ("responsesusers",), "label": ("responses",)}
_QUOTED_OR_BARE = r"""("[^"]*"|'[^']*'|[^,\s]+( +[^,\s]+)*)"""
_QUOTED_OR_WORD = r"""("[^"]*"|'[^']*'|\S+)"""


def without_lists(table: Table) -> Table:
    """With a row per rating, if two columns hold such lists. Any other table stays as it is."""
    rater, label = _named(table, "rater"), _named(table, "label")
    if rater is None or (separator := _separator(table, rater)) is None:
        return table
    if label is None:
        cause = f"{table.header[rater]!r} lists raters, but no column is called 'labels'"
        raise table.error(cause, ("Name their list with ", Option("columns", {"label": "HEADER"})))
    raters, labels = (_split(table.text(column), separator) for column in (rater, label))
    sizes, given = raters.list.len(), labels.list.len()
    if (differ := sizes != given).any():
        row = first_true(differ)
        cause = f"there are {counted(sizes[row], 'rater')} and {counted(given[row], 'label')}"
        raise table.error(cause, "Give one label for each rater, in the same order", row)
    if not sizes.sum():
        return table
    rows = np.repeat(np.arange(len(table)), np.maximum(sizes.to_numpy(), 1))
    # An item with empty lists keeps one row without a label, so that it is reported as unrated.
    padding = pl.Series([[None]], dtype=raters.dtype)
    ids, answers = (_members(each.zip_with(sizes > 0, padding)) for each in (raters, labels))
    ids = ids.set((sizes == 0).gather(rows), ids.drop_nulls().item(0))
    cells = table.cells[rows]
    cells = cells.with_columns(ids.alias(cells.columns[rater]), answers.alias(cells.columns[label]))
    names = {rater: "rater", label: "label"}
    header = tuple(names.get(column, title) for column, title in enumerate(table.header))
    roles = table.roles | {"rater", "label"}
    return replace(
        table,
        header=header,
        cells=cells,
        lines=table.lines[rows],
        roles=roles,
        positions=table.rows[rows] - 1,
    )


def _named(table: Table, role: str) -> int | None:
    """The column of a role: the one that the user named, or one in the plural or the singular."""
    keys = list(map(key, table.header))
    singular = [set(words) for words in HEADERS[role]]
    plural = [{f"{word}s" for word in words} for words in singular]
    argilla = {name for name in keys if name.endswith(_OF_ARGILLA.get(role, ()))}
    for words in [{role} & table.roles, argilla, *plural, *singular]:
        if found := [column for column, name in enumerate(keys) if name in words]:
            return found[0]
    return None


def _separator(table: Table, rater: int) -> str | None:
    """What stands between the ids of raters, or "[" for lists as Python and JSON write them."""
    ids = table.text(rater).head(1000).drop_nulls()
    if len(ids) and (ids.str.starts_with("[") & ids.str.ends_with("]")).all():
        return "["
    # One rater may be called "Smith, Ann", so other marks need a header that promises a list.
    title = key(table.header[rater])
    promised = title.endswith("s") or (title in table.roles and _one_row_each(table))
    marks = [_OF_JSON, *[";", "|", ","] * promised]
    return next((mark for mark in marks if ids.str.contains(mark, literal=True).any()), None)


def _one_row_each(table: Table) -> bool:
    item = _named(table, "item")
    return item is not None and table.text(item).n_unique() == len(table)


def _split(cells: pl.Series, separator: str) -> pl.Series:
    if separator != "[":
        return cells.str.split(separator).fill_null([])
    inside = cells.fill_null("").str.strip_prefix("[").str.strip_suffix("]")
    # NumPy writes its arrays without commas.
    commas = inside.str.replace_all(r""""[^"]*"|'[^']*'""", "").str.contains(",").any()
    return inside.str.extract_all(_QUOTED_OR_BARE if commas else _QUOTED_OR_WORD)


def _members(lists: pl.Series) -> pl.Series:
    bare = lists.explode().str.strip_chars().str.replace(r"^(None|null)$", "")
    return bare.str.replace(r"""^["'](.*)["']$""", "$1").replace("", None)

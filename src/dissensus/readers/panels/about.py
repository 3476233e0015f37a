"""Titles, costs and groups: from a table of the items, or from columns beside the votes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
import polars as pl

from dissensus.data.about import About
from dissensus.data.names import ITEM_WORDS, MEASURED, VOTER_WORDS, Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Shareable
from dissensus.readers.panels.money import amount_of, dot_groups, unit_of
from dissensus.readers.panels.withdrawn import note_on, withdrawn_in, without_items
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, sample_of
from dissensus.readers.tables.frames import FRAME
from dissensus.readers.tables.numbers import BLANKS, VERY_WIDE, rough_numbers
from dissensus.readers.tables.table import Table, keyword, words
from dissensus.results import FrozenDict
from dissensus.wording import counted, listing

ID_WORDS = ITEM_WORDS - {"name"} | {"id", "ref", "code", "no"}
_COSTS = (
    *("cost", "costs", "kosten", "coût", "coste", "costo", "custo", "koszt"),
    *("amount", "requested", "request", "price", "budget"),
)
_GROUPS = frozenset({"track", "theme", "category", "district", "area"})
_LEAST_COST = 10  # times the highest score
_OF_A_COST = frozenset({*_COSTS, "total", "project", "estimated", "funding", "grant", "in"})
_OF_A_TITLE = frozenset({"title", "project", "proposal", "application", "full"})
_OF_A_REVIEW = VOTER_WORDS - {"ballot", "participants", "members", "users"} | {"score", "rating"}
_REPEATING = 1.5  # rows per item, from which a column that never changes describes the item


def cost_column(table: Table, among: Sequence[int]) -> int | None:
    """One such as "Cost (EUR)" or "Amount requested"; a "cost" before any other."""
    said = {column: words(table.header[column].partition("(")[0]) for column in among}
    plain = [c for c in among if all(w in _OF_A_COST or len(w) == 3 for w in said[c])]  # as EUR is
    return next((column for word in _COSTS for column in plain if word in said[column]), None)


def title_column(table: Table, among: Sequence[int]) -> int | None:
    said = {column: {*words(table.header[column])} for column in among}
    found = (
        c for word in ("title", "name") for c in among if word in said[c] <= {word, *_OF_A_TITLE}
    )
    return next(found, None)


def constant_columns(table: Table, item: int, among: Sequence[int]) -> list[int]:
    """Those that never hold two values for one item. A value may stand on one row only."""

    def is_constant(rows: pl.DataFrame) -> bool:
        return 0 < (filled := rows.drop_nulls()).n_unique() == filled.to_series().n_unique()

    pairs = {column: table.cells[:, [item, column]] for column in among}
    return [c for c, rows in pairs.items() if rows.to_series(1).count() and is_constant(rows)]


def claim_title_and_cost(table: Table, reading: Reading, item: int) -> list[int]:
    """Before the answers are looked for, which a cost could be taken for."""
    free = [column for column in reading.free(table) if not reading.insists_on(table, column)]
    named = [c for c in (title_column(table, free), cost_column(table, free)) if c is not None]
    found = constant_columns(table, item, named) if named and _repeats(table, item) else []
    reading.assign(table, found, "about", "it describes the items")
    return found


def claim_beside_scores(table: Table, reading: Reading, item: int) -> list[int]:
    """With a row for each item. A model's cost is a measure, and a "Budget" of 7 is a mark."""
    free = [column for column in reading.free(table) if not reading.insists_on(table, column)]
    if len(free) > VERY_WIDE or not MEASURED.isdisjoint(words(table.header[item])):
        return []
    groups = [c for c in free if not _GROUPS.isdisjoint(words(table.header[c])[-1:])]
    named = [c for c in (title_column(table, free), *groups) if c is not None]
    found = [column for column in named if content_of(table, column) == "text"]
    if (cost := cost_column(table, free)) is not None:
        amounts = [amount_of(text, dot_groups=True) or 0 for text in sample_of(table.text(cost))]
        others = rough_numbers(table, [column for column in free if column != cost] or [cost])
        is_far = max(amounts, default=0) > _LEAST_COST * np.fmax.reduce(others, None, initial=1)
        found += [cost] * bool(
            is_far or table.header[cost] in table.roles or {*"€$£"} & {*table.header[cost]}
        )
    reading.assign(table, found, "about", "it describes the items")
    return found


def about_beside_votes(
    table: Table, reading: Reading, item: int, items: Sequence[str], claimed: Sequence[int]
) -> About | None:
    """The `claimed` columns, and any left over that put the items into groups."""
    free = [c for c in reading.free(table) if _OF_A_REVIEW.isdisjoint(words(table.header[c]))]
    free = free if free and _repeats(table, item) else []
    few = [c for c in free if 1 < table.text(c).head(50_000).drop_nulls().n_unique() < len(items)]
    groups = [c for c in constant_columns(table, item, few) if not table.text(c).has_nulls()]
    reading.assign(table, groups, "about", "it puts the items into groups")
    if not claimed and not groups:
        return None
    return about_in(table, item, [*claimed, *groups], items)


def _repeats(table: Table, item: int) -> bool:
    return _REPEATING * table.text(item).n_unique() <= len(table)


def with_about(preferences: Preferences, table: Table, keep: Collection[str] = ()) -> Preferences:
    """The table's first column holds the ids. Its columns replace any of the same kind.

    Items that it marks as withdrawn are left out, unless the header of that mark is in `keep`.
    """
    known, table = preferences.about or About(preferences.items), _ids_first(table)
    nameless, table = table.text(0).null_count(), table.where(table.text(0).is_not_null())
    names = table.text(0).unique(maintain_order=True).to_list()
    spelled = matched(names, known.ids, preferences.items)
    if not spelled:
        cause = f"its first column, {table.header[0]!r}, names none of the items"
        raise table.error(cause, f"Put their ids first, such as {listing(known.ids, most=2)}")
    table = replace(table, cells=table.cells.with_columns(table.text(0).replace(spelled)))
    voters = () if isinstance(preferences.voters, Numbered) else preferences.voters
    scoring = {key(voter) for voter in voters}  # their columns are votes, and no facts
    among = [
        column
        for column, title in enumerate(table.header)
        if column and title and key(title) not in scoring and _OF_A_REVIEW.isdisjoint(words(title))
    ]
    columns = constant_columns(table, 0, among)
    for column in (title_column(table, among), cost_column(table, among)):
        if column is not None and column not in columns and table.text(column).count():
            raise _contradiction(table, column)
    accounted = preferences.withdrawn.union(spelled)
    found = about_in(table, 0, columns, known.ids, strict=True)
    about = replace(
        known,
        titles=found.titles or known.titles,
        costs=found.costs or known.costs,
        groups=FrozenDict({**known.groups, **found.groups}),
        unvoted=tuple(name for name in names if name not in accounted),
    )
    notes = [Shareable(f"Left out {counted(nameless, 'row')} about no item.")] * bool(nameless)
    if missing := sorted(set(known.ids) - set(spelled.values())):
        notes.append(Shareable(f"The table about the items has no row for {listing(missing)}."))
    if unvoted := about.unvoted:
        notes.append(
            Shareable(
                f"Left out {counted(len(unvoted), 'item')} with no votes: {listing(unvoted)}.",
                shared=f"Left out {counted(len(unvoted), 'item')} with no votes.",
            )
        )
    described = replace(preferences, about=about)
    for column, ids in withdrawn_in(table, 0, among).items():
        out = [item for item, id_ in zip(preferences.items, known.ids, strict=True) if id_ in ids]
        if out and key(table.title(column)) not in map(key, keep):
            described = without_items(described, out)
            notes.append(note_on(out, table.title(column)))
    return replace(described, notes=(*preferences.notes, *notes))


def _ids_first(table: Table) -> Table:
    """Where a title or a cost stands before a column that is headed as the ids."""
    every = range(len(table.header))
    headed = [column for column in every if key(table.header[column]) in ID_WORDS]
    if not headed or 0 not in (title_column(table, every), cost_column(table, every)):
        return table
    return table.columns([headed[0], *(column for column in every if column != headed[0])])


def matched(given: Sequence[str], ids: Sequence[str], names: Sequence[str] = ()) -> dict[str, str]:
    """For each given name that stands for one id, that id: as spelled, or else in any case."""
    exact = {**dict(zip(names, ids, strict=False)), **dict(zip(ids, ids, strict=True))}
    loose: dict[str, str | None] = {}
    for name, each in exact.items():
        loose[keyword(name)] = each if loose.get(keyword(name), each) == each else None
    found = {name: exact.get(name) or loose.get(keyword(name)) for name in given}
    return {name: each for name, each in found.items() if each is not None}


def _contradiction(table: Table, column: int) -> InputError:
    rows = table.where(table.text(column).is_not_null())
    pairs = rows.cells[:, [0, column]].to_struct()
    row = int((pairs.is_first_distinct() & ~rows.text(0).is_first_distinct()).arg_true()[0])
    cause = f"{rows.text(0)[row]!r} has another {table.header[column]!r} above"
    return rows.error(cause, "Keep one row for each item", row)


def about_in(
    table: Table,
    item: int,
    columns: Sequence[int],
    ids: Sequence[str],
    *,
    strict: bool = False,
) -> About:
    def cells(column: int) -> tuple[str | None, ...]:
        given = dict(table.cells[:, [item, column]].drop_nulls().unique().iter_rows())
        return tuple(map(given.get, ids))

    title, cost = title_column(table, columns), cost_column(table, columns)
    groups = {table.title(c): cells(c) for c in columns if c not in (title, cost)}
    return About(
        ids=tuple(ids),
        titles=None if title is None else cells(title),
        costs=None if cost is None else _costs(table, cost, cells(cost), strict=strict),
        groups=FrozenDict(groups),
    )


def _costs(
    table: Table, column: int, cells: Sequence[str | None], *, strict: bool
) -> tuple[Fraction | None, ...]:
    """Beside the votes a cost that is no amount is a blank, since a ranking does not need it."""
    texts = [cell for cell in cells if cell and keyword(cell) not in BLANKS]
    stored = (
        table.format.endswith("workbook")
        or table.format in ("Parquet", "JSON")
        or table.name == FRAME
    )
    groups = dot_groups(texts)
    groups = False if groups is None and stored else groups
    times = unit_of(table.title(column))
    amounts = {text: amount_of(text, dot_groups=groups, unit=times) for text in texts}
    for text in (text for text, found in amounts.items() if found is None and strict):
        unclear = amount_of(text, dot_groups=True) is not None
        cause = "could hold thousands or decimals" if unclear else "is not an amount of 0 or more"
        row = int(np.argmax((table.text(column) == text).fill_null(False).to_numpy()))
        remedy = "Write it as a plain number, such as 12500"
        raise table.error(f"{text!r} in column {table.header[column]!r} {cause}", remedy, row)
    return tuple(amounts.get(cell or "") for cell in cells)

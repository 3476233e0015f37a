"""Who must not review what: a row for each reviewer and item."""

import re
from collections.abc import Sequence
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.errors import unknown
from dissensus.public import Tabular
from dissensus.readers.panels.about import matched
from dissensus.readers.panels.sheets import book_of, lists_conflicts, sheets_of, side_table
from dissensus.readers.tables.table import Table


def read_conflicts(given: Tabular, votes: Tabular, preferences: Preferences) -> NDArray[np.bool_]:
    """Reviewers × items. A name that matches nobody is an error, since it may be a slip that would
    let a conflict through. One cell may list several names."""
    table = side_table(given, votes, lists_conflicts)
    if len(table.header) < 2:
        raise table.error("there is only one column", "Give a reviewer and an item in each row")
    unvoted = sorted(
        preferences.withdrawn.union(preferences.about.unvoted if preferences.about else ())
    )
    sides = {"reviewer": tuple(preferences.voters), "item": (*preferences.items, *unvoted)}
    who, what = _columns(table, *sides.values())
    found = np.zeros([len(names) for names in sides.values()], dtype=bool)
    (voters, items) = (
        _positions(table, column, noun, names)
        for column, (noun, names) in zip((who, what), sides.items(), strict=True)
    )
    for pair in zip(voters, items, strict=True):
        found[np.ix_(*pair)] = True
    first = (
        matched([table.header[who]], sides["reviewer"]),
        matched([table.header[what]], sides["item"]),
    )
    for voter, item in product(*(one.values() for one in first)):  # where there is no header
        found[sides["reviewer"].index(voter), sides["item"].index(item)] = True
    return found[:, : len(preferences.items)]


def declared_conflicts(preferences: Preferences) -> NDArray[np.bool_]:
    """Reviewers × items: those that the votes mark. "R1" stands for the R1 of every committee."""
    voters: dict[str, list[int]] = {}
    for at, name in enumerate(preferences.voters):
        for spelling in {name, name.partition(" (")[0]}:
            voters.setdefault(spelling, []).append(at)
    items = {name: at for at, name in enumerate(preferences.items)}
    found = np.zeros((len(preferences.voters), len(items)), dtype=bool)
    for voter, item in preferences.recused:
        if voter in voters and item in items:
            found[voters[voter], items[item]] = True
    return found


def sheet_of_conflicts(votes: Tabular) -> str | None:
    """The one sheet, in a workbook of votes, whose name says that it lists them."""
    sheets = sheets_of(book_of(votes))
    named = [name for name, table in sheets.items() if lists_conflicts(name, table)]
    return named[0] if len(named) == 1 else None


def _columns(table: Table, voters: Sequence[str], items: Sequence[str]) -> tuple[int, int]:
    """By their headers; failing that, by the names that they hold."""

    def fit(column: int, names: Sequence[str], headers: frozenset[str]) -> tuple[float, float]:
        cells = [part for cell in table.text(column).drop_nulls() for part in _parts(cell)]
        return key(table.header[column]) in headers - {"name"}, len(matched(cells, names))

    fits = {
        (who, what): tuple(np.add(fit(who, voters, VOTER_WORDS), fit(what, items, ITEM_WORDS)))
        for who, what in permutations(range(min(len(table.header), 8)), 2)
    }
    best, *rest = sorted(fits, key=fits.__getitem__, reverse=True)
    if fits[best] == fits[rest[0]] and fits[best][1]:
        raise table.error("it is unclear which column is which", "Head them 'reviewer' and 'item'")
    return best


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;\n]", cell) if part.strip()]


def _positions(table: Table, column: int, noun: str, names: Sequence[str]) -> list[list[int]]:
    cells = table.text(column).fill_null("").to_list()
    known = matched([*cells, *(part for cell in cells for part in _parts(cell))], names)
    position, found = {name: at for at, name in enumerate(names)}, []
    for row, cell in enumerate(cells):
        parts = [cell] if cell in known else _parts(cell)
        if not parts and noun == "reviewer":
            raise table.error("this row names no reviewer", "Fill it in or remove the row", row)
        for part in (part for part in parts if part not in known):
            error = unknown(f"{noun} in the votes called", part, names, table.name)
            error.line = int(table.lines[row])
            raise error
        found.append([position[known[part]] for part in parts])
    return found

"""Columns that the user names: to play a role such as "voter", or to be left out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from dissensus.data.names import key
from dissensus.errors import unknown
from dissensus.readers.tables.table import Table


def check_roles(given: Iterable[str], known: Sequence[str]) -> None:
    """Where "rank1" is a role, so are "rank2" and on."""
    for role in given:
        if re.sub(r"^rank[1-9]\d{0,3}$", "rank1", role) not in known:
            raise unknown("role for a column called", role, known, most=len(known))


def check_columns(tables: Sequence[Table], titles: Iterable[str]) -> None:
    for title in titles:
        if all(column_called(table, title) is None for table in tables):
            known = (each for table in tables for each in table.header)
            raise unknown("column", title, known, tables[0].name)


def column_called(table: Table, title: str) -> int | None:
    """By its header, or as "#3" by its place in the file."""
    if table.header.count(title) == 1:
        return table.header.index(title)
    if re.fullmatch(r"#[0-9]{1,6}", title) and int(title[1:]) - 1 in table.places:
        return table.places.index(int(title[1:]) - 1)
    return table.find(title)


def with_columns_it_has(table: Table, roles: Mapping[str, str], ignored: Iterable[str]) -> Table:
    """Head each named column with its role, and drop the ignored. The table need not have any."""
    given: dict[int, str] = {}
    for role, title in roles.items():
        if (column := column_called(table, title)) in given:
            raise table.error(f"{title!r} is named for two roles", "Name each column once")
        if column is not None:
            given[column] = role
    ignored = [ignored] if isinstance(ignored, str) else ignored
    dropped = {column_called(table, title) for title in ignored}
    if not (given or dropped):
        return table
    taken = frozenset(given.values())
    # A column that only happens to bear a role's name must not compete with the one chosen.
    header = tuple(
        given.get(column, f"{title} (not chosen)" if key(title) in taken else title)
        for column, title in enumerate(table.header)
    )
    if not (kept := [column for column in range(len(header)) if column not in dropped]):
        raise table.error("every column is ignored", "Keep those that hold the votes")
    return replace(table, header=header, roles=taken).columns(kept)

"""Columns that the user names: to play a role such as "voter", or to be left out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from dissensus.data.names import key
from dissensus.errors import unknown
from dissensus.readers.tables.table import Table


def check_roles(given: Iterable[str], known: Sequence[str]) -> None:
    for role in given:
        if role not in known:
            raise unknown("role for a column called", role, known)


def with_named_columns(
    tables: Sequence[Table], roles: Mapping[str, str], ignore: Iterable[str]
) -> list[Table]:
    """Head each named column with its role, in every table that has it, and drop the ignored."""
    ignored = [ignore] if isinstance(ignore, str) else list(ignore)
    for title in (*roles.values(), *ignored):
        if all(_column_called(table, title) is None for table in tables):
            raise unknown(
                "column", title, (t for table in tables for t in table.header), tables[0].name
            )
    return [with_columns_it_has(table, roles, ignored) for table in tables]


def _column_called(table: Table, title: str) -> int | None:
    return table.header.index(title) if table.header.count(title) == 1 else table.find(title)


def with_columns_it_has(table: Table, roles: Mapping[str, str], ignored: Sequence[str]) -> Table:
    """The same for one table, which need not have any of them."""
    given: dict[int, str] = {}
    for role, title in roles.items():
        if (column := _column_called(table, title)) in given:
            raise table.error(f"{title!r} is named for two roles", "Name each column once")
        if column is not None:
            given[column] = role
    dropped = {_column_called(table, title) for title in ignored}
    taken = frozenset(given.values())
    # A column that only happens to bear a role's name must not compete with the one chosen.
    header = tuple(
        given.get(column, f"{title} (not chosen)" if key(title) in taken else title)
        for column, title in enumerate(table.header)
    )
    if not (kept := [column for column in range(len(header)) if column not in dropped]):
        raise table.error("every column is ignored", "Keep those that hold the votes")
    return replace(table, header=header, roles=taken).columns(kept) if given or dropped else table

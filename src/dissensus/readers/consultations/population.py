"""A population's margins: `attribute,group,share`, in shares, percentages or counts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Floats
from dissensus.data.consultation import Consultation
from dissensus.data.margins import Margin
from dissensus.data.names import as_text, key
from dissensus.data.votes import Grouping
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.progress import notice
from dissensus.public import Tabular
from dissensus.readers.panels.sheets import side_table
from dissensus.readers.tables.contents import sample_of
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.table import Table, keyword
from dissensus.wording import counted, listing, number

MOST_ROWS = 5000

_HEADERS = (
    ("attribute", "variable"),
    ("group", "category", "level"),
    ("share", "proportion", "percent", "percentage", "%", "count", "population", "people"),
)
_IGNORE = "ignore"
_TOTALS = frozenset({"total", "all", "sum"})
_ROUNDING = 0.02  # of the whole, by which published shares may miss it
_OTHER_BASE = 0.1  # by which two attributes' counts may differ
_LIKE_PERCENTAGES = 200  # a smaller sum may be percentages gone wrong
_THOUSANDS = r"^[1-9]\d{0,2}(,\d{3})+$"


class _Listed(NamedTuple):
    margin: Margin
    people: float | None  # if it was given in counts


def read_population(
    given: Tabular, consultation: Consultation, encoding: str | None = None
) -> tuple[Margin, ...]:
    """Every group of the participants must be listed. A listed group need have no participants."""
    given = _as_rows(given) if isinstance(given, Mapping) else given
    table = side_table(given, None, _suits, encoding)
    table = _with_attribute(table, consultation)
    table = table.columns([table.require(*names) for names in _HEADERS])
    if not 0 < len(table) <= MOST_ROWS:
        remedy = f"Give a row for each group, {MOST_ROWS:,} at most"
        raise table.error(f"it has {counted(len(table), 'row')}", remedy)
    if not consultation.attributes:
        cause = "the participants have no attributes to compare with it"
        beside = ", or name such columns of the votes with ", Option("keep")
        raise InputError(cause, ("Give them with ", Option("participants"), *beside), table.name)
    # A spreadsheet's merged cells name the attribute only in its first row.
    table = replace(table, cells=table.cells.with_columns(table.text(0).forward_fill()))
    titles = table.filled(0)
    known = {title: _attribute(title, table, consultation) for title in titles.unique().sort()}
    attributes = titles.replace_strict(known)
    listed = set(known.values())
    parts = {it: table.where(attributes == it) for it in consultation.attributes if it in listed}
    members = {name: _members(consultation.attributes[name]) for name in parts}
    groups = {name: _groups(part, name, members[name]) for name, part in parts.items()}
    _check_listed(table.name, groups, members)
    found = [_margin(part, name, groups[name], members[name]) for name, part in parts.items()]
    sizes = sorted((each.people, each.margin.attribute) for each in found if each.people)
    if sizes and sizes[0][0] < (1 - _OTHER_BASE) * sizes[-1][0]:
        ends = (f"{number(people)} under {name!r}" for people, name in (sizes[0], sizes[-1]))
        remedy = "Add any group that is missing; or give shares, if they count different things"
        raise InputError(f"the counts add up to {listing(ends)}", remedy, table.name)
    return tuple(each.margin for each in found)


def _with_attribute(table: Table, consultation: Consultation) -> Table:
    """A census table has a column for each attribute, as in `ward,population`."""
    if table.find(*_HEADERS[0]) is not None:
        return table
    found = ((name, _column_for(table, name, of)) for name, of in consultation.attributes.items())
    if not (named := {name: column for name, column in found if column is not None}):
        return table
    header = tuple(names[0] for names in _HEADERS)
    size = table.require(*_HEADERS[2])
    sizes = table.text(size) if len(named) == 1 else pl.Series(_sizes(table, size))
    parts = []
    for name, column in named.items():
        part = pl.DataFrame({"0": name, "1": table.filled(column), "2": sizes, "line": table.lines})
        if len(named) > 1:  # its margins
            sums = pl.col("2").sum().cast(pl.String), pl.first("line")
            part = part.group_by("0", "1", maintain_order=True).agg(*sums)
        parts.append(part)
    cells = pl.concat(parts)
    table = table.rearranged(header, cells.drop("line"), cells["line"].to_numpy())
    return table if len(named) == 1 else replace(table, separator=",")  # the sums have dots


def _column_for(table: Table, name: str, attribute: Grouping) -> int | None:
    """The one that is headed so, or else the one that lists most of its groups."""
    groups = {_folded(group) for group in attribute.names if not group.isdecimal()}
    listing_them = (
        column
        for column in range(min(len(table.header), 20))
        if 2 * len(groups & {*map(_folded, sample_of(table.text(column)))}) > len(groups) > 1
    )
    return next(listing_them, None) if (headed := table.find(name)) is None else headed


def _suits(name: str, table: Table) -> bool:
    return all(table.find(*names) is not None for names in _HEADERS)


def _as_rows(given: Mapping[object, object]) -> pl.DataFrame:
    rows = []
    for attribute, groups in given.items():
        if not isinstance(groups, Mapping):
            cause = Option("population"), f" has no groups under {attribute!r}"
            raise InputError(cause, "Give a dict such as {'age': {'young': 0.4, 'old': 0.6}}")
        rows += [tuple(map(as_text, (attribute, *pair))) for pair in groups.items()]
    return pl.DataFrame(rows, {names[0]: pl.String for names in _HEADERS}, orient="row")


def _attribute(title: str, table: Table, consultation: Consultation) -> str:
    names = consultation.attributes
    alike = [title] if title in names else [name for name in names if key(name) == key(title)]
    if len(alike) != 1:
        raise unknown("attribute of the participants called", title, names, table.name)
    return alike[0]


def _folded(label: str) -> str:
    """
    >>> _folded("18 – 29"), _folded("3.0"), _folded("St. Mary's")
    ('18-29', '3', 'st marys')
    """
    label = re.sub(r"'|(?<=[^\W\d])\.", "", keyword(label))
    return re.sub(r" ?[-–—] ?", "-", label).replace("_", " ")


def _members(grouping: Grouping) -> dict[str, int]:
    return dict(zip(grouping.names, grouping.sizes.tolist(), strict=True))


def _groups(table: Table, attribute: str, members: Mapping[str, int]) -> list[str]:
    """Each row's, as the participants spell it."""
    spelling = {_folded(name): name for name in members}
    groups = [it if it in members else spelling.get(_folded(it), it) for it in table.filled(1)]
    seen = set()
    for row, name in enumerate(groups):
        if (mark := name if name in members else _folded(name)) in seen:
            raise table.error(f"{name!r} is listed twice for {attribute!r}", "Keep one row", row)
        seen.add(mark)
    return groups


def _margin(table: Table, attribute: str, groups: list[str], members: Mapping[str, int]) -> _Listed:
    ignored = np.array([keyword(cell or "") == _IGNORE for cell in table.text(2)])
    table, names = table.where(~ignored), np.array(groups, object)[~ignored]
    taking_part = np.array([members.get(name, 0) for name in names])
    if not taking_part.any():
        cause = f"no participant is in any group of {attribute!r} that has a share"
        raise InputError(cause, "Leave out that attribute", table.name)
    values = _values(table, attribute, names, taking_part)
    kept = values > 0
    for row in np.flatnonzero(
        [_folded(name) in _TOTALS for name in names] & (taking_part == 0)
    ).tolist():
        kept[row] = False
        if not np.isclose(values[kept].sum(), values[row], _ROUNDING):
            cause = f"the groups of {attribute!r} add up to {number(values[kept].sum())}"
            remedy = "Add any group that is missing"
            raise table.error(f"{cause}, but their total is {number(values[row])}", remedy, row)
    people = _people(table.where(kept), attribute, values[kept], int(taking_part.sum()))
    shares = values[kept] / values[kept].sum()
    return _Listed(Margin(attribute, tuple(names[kept]), shares, table.name), people)


def _check_listed(
    file: str, groups: Mapping[str, list[str]], members: Mapping[str, Mapping[str, int]]
) -> None:
    """Name the missing groups of every attribute, so that one edit of the file will do."""
    causes, notices = [], []
    for attribute, listed in groups.items():
        sizes = members[attribute]
        spare = [repr(it) for it in listed if it not in sizes and _folded(it) not in _TOTALS]
        if missing := [name for name in sizes if name not in listed]:
            who = counted(
                sum(map(sizes.__getitem__, missing)), "participant is", "participants are"
            )
            names = listing(map(repr, missing), most=len(missing))
            nobody = f", and nobody is in its {listing(spare)}" if spare else ""
            causes.append(f"{attribute!r} lacks {names}, which {who} in{nobody}")
        elif spare:
            notices.append(f"{file}: no participant has {listing(spare)} for {attribute!r}.")
    if causes:
        remedy = (
            "List each group as the participants spell it. For an answer such as 'prefer not to "
            f"say', write {_IGNORE!r} as its share"
        )
        raise InputError("; ".join(causes), remedy, file)
    for text in notices:
        notice(text)


def _sizes(table: Table, column: int) -> Floats:
    cells = table.text(column)
    if cells.filter(cells.str.contains("[.,]")).str.contains(_THOUSANDS).all():
        # Whichever the comma means, the shares are the same unless some cell lacks it.
        table = replace(table, cells=table.cells.with_columns(cells.str.replace_all(",", "")))
    return numbers(table, column, remedy="Give a share such as 0.25 or 25%, or a count")[:, 0]


def _values(
    table: Table, attribute: str, names: NDArray[np.object_], taking_part: NDArray[np.intp]
) -> NDArray[np.float64]:
    cells = table.text(2)
    try:
        values = _sizes(table, 2)
    except InputError as error:
        error.cause = f"for {names[table.lines.searchsorted(error.line or 0)]!r}, {error.cause}"
        raise
    for row in np.flatnonzero(~(values >= 0) | ((values == 0) & (taking_part > 0))).tolist():
        cause = f"the share of {names[row]!r} for {attribute!r} is {cells[row] or 'blank'}"
        if values[row] != 0:
            raise table.error(cause, "Give a number above 0", row)
        who = counted(taking_part[row], "participant is", "participants are")
        without = Option("where", [f"{attribute}!={names[row]}"])
        raise table.error(f"{cause}, but {who} in it", ("Correct it, or add ", without), row)
    return values.astype(np.float64)


def _people(
    table: Table, attribute: str, values: NDArray[np.float64], taking_part: int
) -> float | None:
    """The sum of counts, or `None` for shares. Anything else is refused."""
    total, in_percent = float(values.sum()), table.text(2).str.contains("%").any()
    if np.isclose(total, [100] if in_percent else [1, 100], _ROUNDING + 1e-9).any():
        return None
    whole = np.all(values == values.round()) and total >= taking_part
    if not in_percent and (whole or total > _LIKE_PERCENTAGES):
        return total
    shares = listing((f"{name!r} {cell}" for name, cell in table.cells[:, 1:].rows()), most=12)
    cause = f"the shares of {attribute!r} add up to {number(total)}{'%' * in_percent} ({shares})"
    raise table.error(cause, "Make them add up to 1 or 100%, or give numbers of people", 0)

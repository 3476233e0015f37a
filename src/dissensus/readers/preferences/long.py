"""Long tables: a row for each voter and item, with a rank, a rating or a label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.about import About
from dissensus.data.answers import Floats, Positions, stored_scores
from dissensus.data.arrays import paired, unpaired
from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Option, Shareable
from dissensus.interpretation import Direction
from dissensus.readers.panels.about import about_beside_votes, claim_title_and_cost
from dissensus.readers.panels.committees import by_committee
from dissensus.readers.panels.recusals import recused_in_rows
from dissensus.readers.panels.withdrawn import without_withdrawn
from dissensus.readers.preferences.direction import measures_of, stated_direction
from dissensus.readers.preferences.long_roles import answer_column, is_direction, voters_and_items
from dissensus.readers.preferences.scores import Answered, approvals, scored
from dissensus.readers.preferences.values import read_cells
from dissensus.readers.preferences.wide import as_slots
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.repeats import one_answer_each
from dissensus.readers.tables.roles import Weights, ballot_weights, weight_column
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.status import TRUTH, rows_that_count
from dissensus.readers.tables.table import Table
from dissensus.wording import listing, number

_OUT_OF = re.compile(r"outof|max(imum)?(score|points|marks?)?|(points|marks)possible")
_ENDS: dict[str, Direction] = {
    **dict.fromkeys(("higher", "high", "max", "maximize", "maximise", "up", "1"), "higher"),
    **dict.fromkeys(("lower", "low", "min", "minimize", "minimise", "down", "-1"), "lower"),
}


def read_long(table: Table, reading: Reading) -> Preferences | None:
    """`None` unless the table has a column of items, in which they come again and again."""
    if (found := voters_and_items(table, reading)) is None:
        return None
    who, what = found
    reading.assign(table, what, "item", "it names the items")
    reading.assign(table, [] if who is None else [who], "voter", "it names the voters")
    claimed = claim_title_and_cost(table, reading, what)
    direction = _direction_column(table, reading)
    answer = answer_column(table, reading)
    whole = table
    table, voters, items, voter, cell, weights, about = long_rows(
        table, reading, who, what, claimed
    )
    parts = {"a voter": who, "an item": what, "an answer": answer}
    has = (f"{part} ({table.title(c)!r})" for part, c in parts.items() if c is not None)
    reading.evidence.append(f"Each row has {listing(has)}.")
    cells = None if answer is None else read_cells(table, [answer], reading)
    values = (
        np.ones(len(table)) if cells is None else _on_one_scale(table, reading, cells.values[:, 0])
    )
    if who is not None:
        reading.recused.update(recused_in_rows(whole, table, values[:, None], who, what))
    once = one_answer_each(table, reading, cell, values, ("last", "first", "mean"))
    given = stored_scores(
        *unpaired(once.cells, len(items)), once.values, (len(voters), len(items)), in_order=True
    )
    if cells is None or answer is None:
        return replace(approvals(reading, given, items, voters, weights), about=about)
    measures = measures_of(table, reading.free(table), voter)
    stated = {
        each: (end, "its measure says so")
        for each, name in measures.items()
        if (end := stated_direction(name))
    }
    answered = Answered(
        *(given, cells, [answer], items, voters, weights, table.header[answer]),
        item_title=table.title(what),
        voter_title="" if who is None else table.title(who),
        stated=stated if direction is None else _directions(table, direction, voter),
        measures=measures,
    )
    preferences = replace(scored(table, reading, answered), about=about)
    return as_slots(preferences, reading) if who is None else preferences


class Rows(NamedTuple):
    """The rows that count. `cell` numbers each row's voter and item, as `paired` does."""

    table: Table
    voters: Sequence[str]
    items: Sequence[str]
    voter: Positions
    cell: Positions
    weights: Weights
    about: About | None


def long_rows(
    table: Table,
    reading: Reading,
    who: int | None,
    what: int,
    claimed: Sequence[int],
    within: int | None = None,
) -> Rows:
    """`claimed` columns describe the items. A review has a row for each value of `within`."""
    weight = weight_column(table, reading)
    table = rows_that_count(without_withdrawn(table, reading, what), reading, item=what)
    items, item = table.ids(what)
    check_items(len(items))
    if who is None:
        part = 0 if within is None else table.ids(within)[1] * np.int64(len(items))
        voters, voter = _review_numbers(item + part)
    else:
        voters, voter = table.ids(who)
    check_spelling(table, reading, items, item, voter)
    check_spelling(table, reading, voters if who is not None else (), voter, item)
    if who is not None:
        voters, voter = by_committee(table, reading, what, voters, voter)
    weights = ballot_weights(table, weight, voter)
    about = about_beside_votes(table, reading, what, items, claimed)
    return Rows(table, voters, items, voter, paired(voter, item, len(items)), weights, about)


def _review_numbers(item: Positions) -> tuple[Sequence[str], Positions]:
    """Where no column names the voters, each item's first review, its second, and on."""
    numbers = pl.DataFrame({"item": item}).select(pl.int_range(pl.len()).over("item")).to_series()
    return Numbered(int(numbers.to_numpy().max()) + 1, 1), numbers.to_numpy()


def _direction_column(table: Table, reading: Reading) -> int | None:
    """One such as `higher_is_better`, which says for each row which end is better."""
    for column in reading.free(table):
        if is_direction(table.header[column]):
            cells = {cell.lower() for cell in table.text(column).unique().drop_nulls()}
            if stated_direction(table.header[column]) or all(map(_end, cells)):
                reading.assign(table, column, "direction", "it says which end is better")
                return column
    return None


def _on_one_scale(table: Table, reading: Reading, values: Floats) -> Floats:
    """Where a column says what each score is out of, all go onto the commonest scale."""
    found = [c for c in reading.free(table) if _OUT_OF.fullmatch(key(table.header[c]))]
    if not found or content_of(table, found[0]) != "numbers":
        return values
    tops = numbers(table, found[0])[:, 0]
    scored = ~np.isnan(values)
    scales, uses = np.unique(tops[scored], return_counts=True)
    if len(scales) < 2 or not ((tops > 0) & (tops >= values))[scored].all():
        return values
    reading.assign(table, found[0], "scale", "it says what each score is out of")
    usual = float(scales[uses.argmax()])
    reading.notes.append(Shareable(f"Put every score on the scale up to {number(usual)}."))
    return np.asarray(np.divide(values * usual, tops, out=values.astype(float), where=scored))


def _end(cell: str) -> Direction | None:
    return stated_direction(cell) or _ENDS.get(cell.lower())


def _directions(table: Table, column: int, voter: Positions) -> dict[int, tuple[Direction, str]]:
    given = table.text(column).is_not_null().to_numpy()
    rows, voter = table.where(given), voter[given]
    if says := stated_direction(table.header[column]):
        higher = rows.coded(column, TRUTH, "Use true or false") == (says == "higher")
    else:
        spellings, spelling = rows.ids(column)
        higher = np.array([_end(cell) == "higher" for cell in spellings])[spelling]
    first = dict(zip(voter[::-1].tolist(), higher[::-1].tolist(), strict=True))
    if (differs := higher != np.array([first[each] for each in voter.tolist()], bool)).any():
        cause = f"this voter has another {table.title(column)!r} above"
        remedy = ("Choose the rows of one measure with ", Option("where"))
        raise rows.error(cause, remedy, int(np.argmax(differs)))
    why = f"the column {table.title(column)!r} says so"
    return {each: ("higher" if up else "lower", why) for each, up in first.items()}

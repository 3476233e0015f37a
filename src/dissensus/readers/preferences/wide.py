"""Wide tables: names down one column and across the header, and an answer in each cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dissensus.data.answers import Floats, ScoreGrid
from dissensus.data.limits import check_cells
from dissensus.data.names import key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.panels.about import about_in, claim_beside_scores
from dissensus.readers.panels.recusals import recused_in_cells
from dissensus.readers.panels.withdrawn import without_withdrawn
from dissensus.readers.preferences.answer_columns import answer_columns
from dissensus.readers.preferences.direction import measures_of
from dissensus.readers.preferences.name_columns import doubt_name_columns
from dissensus.readers.preferences.rankings import rows_are_rankings
from dissensus.readers.preferences.respondents import each_once, voter_names
from dissensus.readers.preferences.scores import Answered, scored
from dissensus.readers.preferences.values import Cells, read_cells
from dissensus.readers.preferences.wide_layout import (
    check_side,
    doubt_one_choice,
    doubt_poll,
    doubt_voters,
    layout,
)
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import contents
from dissensus.readers.tables.margins import without_summary_rows
from dissensus.readers.tables.numbers import numbers, rough_numbers
from dissensus.readers.tables.repeats import one_row_each
from dissensus.readers.tables.roles import (
    COUNT_WORDS,
    WEIGHT_WORDS,
    Weights,
    ballot_weights,
    column_names,
    row_names,
)
from dissensus.readers.tables.sides import check_width, with_row_numbers
from dissensus.readers.tables.table import Table, words

_SLOT = re.compile(r"(r|rev|review|reviewer|rating|score|assessor|reader|mark|grade)?#?\d{1,2}")
_MOST_REVIEWS = 200  # that one person writes


def read_wide(table: Table, reading: Reading) -> Preferences:
    check_width(table)
    if reading.options.items == "cells":
        remedy = ("Name them, as in ", Option("columns", {"rank1": "HEADER", "rank2": "HEADER"}))
        raise table.error((Option("items", "cells"), " needs columns headed by ranks"), remedy)
    reading.applies("items")
    names, side, why = layout(table, reading)
    reading.evidence.append(f"It is a wide table with items in {side}, {why}.")
    check_cells(*(len(table), len(table.header) - 1)[:: -1 if side == "rows" else 1])
    if side == "rows" and names is None:
        table, names = with_row_numbers(table), len(table.header)
    if side == "rows":
        return _items_in_rows(table, reading, names or 0)
    return voters_in_rows(table, reading, names)


def _items_in_rows(table: Table, reading: Reading, names: int) -> Preferences:
    reading.assign(table, names, "item", "it names the rows")
    table, weight_row = _weight_row(without_withdrawn(table, reading, names), names)
    described = claim_beside_scores(table, reading, names)
    columns = answer_columns(table, reading, reading.free(table), are_voters=True)
    _check_answers(table, columns)
    doubt_voters(table, reading, columns)
    table = without_summary_rows(table, reading, names, columns)
    reading.assign(table, columns, "answers", "they hold the votes")
    table = _each_item_once(table, reading, names, columns)
    cells = read_cells(table, columns, reading, are_voters=True)
    items, voters = (
        row_names(table, "item", names),
        column_names(table.columns(columns), "voter", 0),
    )
    values, weights = cells.values, Weights()
    reading.recused.update(
        (voters[c], items[r]) for r, c in recused_in_cells(table, columns, values)
    )
    if weight_row is not None:
        row = numbers(weight_row, *columns)
        name = weight_row.text(names)[0]
        if reading.kept(name) or _completes_rankings(cells, values.T, row[0]):
            items, values = [*items, name], np.r_[values, row]
        elif not (row >= 0).all():
            raise weight_row.error("a weight is negative or blank", "Give each voter 0 or more", 0)
        else:
            weights = Weights(row[0].astype(np.float64), "survey")
            reading.notes.append(
                Shareable(
                    f"Took {name!r} as the weight of each ballot.",
                    shared="Took a row as the weight of each ballot.",
                )
            )
    check_side(table, reading, cells, values.T, names)
    doubt_poll(table, reading, values, names)
    answered = Answered(
        *(ScoreGrid(values.T), cells, columns, items, voters, weights),
        item_title=table.title(names),
        voter_title=" ".join(voters[:3]),
        columns_are_voters=True,
    )
    preferences = scored(table, reading, answered)
    if described:
        preferences = replace(preferences, about=about_in(table, names, described, items))
    if preferences.kind != "ranks" and _are_slots(voters, values):
        return as_slots(preferences, reading)
    reading.voters = voters
    return preferences


def as_slots(preferences: Preferences, reading: Reading) -> Preferences:
    reading.notes.append(
        Shareable("The reviews name no reviewers, so nobody's harshness is allowed for.")
    )
    return replace(preferences, slots=True, ballot="assigned")


def _are_slots(voters: Sequence[str], values: Floats) -> bool:
    """Numbered columns that fill up from the left, or that are too long for one person each."""
    if not all(_SLOT.fullmatch(key(voter)) for voter in voters) or len(voters) < 2:
        return False
    blank = np.isnan(values)
    from_the_left = not (blank[:, :-1] & ~blank[:, 1:]).any()
    is_review = all(key(voter)[0] == "r" for voter in voters) and len(values) > _MOST_REVIEWS
    return from_the_left and (is_review or int(blank[:, -1].sum()) > 1)


def _each_item_once(table: Table, reading: Reading, names: int, columns: list[int]) -> Table:
    """The columns that were left out may be what tells two rows of one item apart."""
    others = sorted(set(range(len(table.header))) - {names, *columns})
    return one_row_each(
        table, reading, table.text(names), "item", among=others, sure=False, column=names
    )


def _weight_row(table: Table, names: int) -> tuple[Table, Table | None]:
    cells = table.text(names)
    suspects = cells.str.contains("(?i)weight").arg_true().to_list()
    rows = [row for row in suspects if key(cells[row]) in WEIGHT_WORDS][:1]
    if not rows:
        return table, None
    if len(table) == 1:
        raise table.error("the table holds only weights", "Add the votes")
    is_weight = np.arange(len(table)) == rows[0]
    return table.where(~is_weight), table.where(is_weight)


def _completes_rankings(cells: Cells, ballots: Floats, weights: Floats) -> bool:
    """People also rank things called "weight", beside "price" and "size"."""
    whole = np.c_[ballots, weights]
    return not cells.meaning and rows_are_rankings(whole) and not rows_are_rankings(ballots)


def voters_in_rows(
    table: Table, reading: Reading, names: int | None, among: Sequence[int] | None = None
) -> Preferences:
    """`among` are the only columns that may be items, where the table holds other questions."""
    if names is not None:
        reading.assign(table, names, "voter", "it names the rows")
        table = without_summary_rows(table, reading, names, reading.free(table))
        if table.text(names).has_nulls():
            row_names(table.where(table.text(names).is_null()), "voter", names)
    table, who = each_once(table, reading, names, _plainly_items(table, reading))
    weight = _weight_column(table, reading)
    free = [column for column in reading.free(table) if among is None or column in among]
    columns = answer_columns(table, reading, free, are_voters=False)
    _check_answers(table, columns)
    doubt_name_columns(table, reading, columns)
    doubt_one_choice(table, reading, columns)
    cells = read_cells(table, columns, reading)
    if who is None and (silent := np.asarray(np.isnan(cells.values).all(axis=1))).any():
        table = reading.leave_rows(table, silent, "who gave no answer", noun="respondent")
        cells = cells._replace(values=cells.values[~silent])
    if names is not None:
        check_side(table, reading, cells, cells.values, names)
    titles = [table.subtitles.get(table.places[c]) or table.header[c] for c in columns]
    items = column_names(replace(table, header=tuple(titles)), "item", 0)
    voters, marked = voter_names(table, who), recused_in_cells(table, columns, cells.values)
    reading.recused.update((voters[row], items[column]) for row, column in marked)
    answered = Answered(
        *(ScoreGrid(cells.values), cells, columns, items, voters),
        ballot_weights(table, weight),
        voter_title="" if who is None else table.title(who),
        measures=measures_of(table, sorted({*free} - {*columns}), np.arange(len(table))),
    )
    return scored(table, reading, answered)


def _plainly_items(table: Table, reading: Reading) -> set[int]:
    """The columns of answers, which no header such as "Test" or "Office" makes a status."""
    free = reading.free(table)
    kinds = contents(table, free, reading.options)
    flags = {"finished", "valid", "completed", "invalid", "status", "contest", "id", "submitdate"}
    numeric = [column for column, kind in zip(free, kinds, strict=True) if kind == "numbers"]
    plain = {column for column in numeric if flags.isdisjoint(words(table.header[column]))}
    labels = {column for column, kind in zip(free, kinds, strict=True) if kind == "labels"}
    if len(labels) > len(numeric):
        plain |= {column for column in labels if flags.isdisjoint(words(table.header[column]))}
    return plain


def _weight_column(table: Table, reading: Reading) -> int | None:
    """A column called "weight" or "count", unless it may be an item like those around it."""
    free = reading.free(table)
    found = [c for c in free if key(table.header[c]) in WEIGHT_WORDS | COUNT_WORDS]
    found = [c for c in found if table.header[c] in table.roles] or found
    if not found or reading.kept(title := table.title(column := found[0])):
        return None
    role = "weight" if key(table.header[column]) in WEIGHT_WORDS else "count"
    if len(free) == 1:
        raise table.error("the table holds only weights", "Add the votes")
    values = rough_numbers(table, [*(c for c in free if c != column), column])
    others, own = values[:, :-1], values[:, -1]
    if role not in table.roles:
        if np.isnan(own).all() or _completes_rankings(Cells(others), others, own):
            return None
        fits = np.isin(own, np.arange(np.fmin.reduce(others, axis=None, initial=0), 11)).all()
        unusual = role == "count" or column not in (free[0], free[-1])
        if fits and unusual and not rows_are_rankings(others):
            reading.doubt(
                f"Is {title!r} an item like the others, or the {role} of each ballot?",
                Answer(f"{title!r} is the {role}", (Option("columns", {role: title}),)),
                Answer(f"{title!r} is an item", (Option("keep", [title]),)),
            )
    reading.assign(table, column, role, "its header says so")
    reading.notes.append(
        Shareable(
            f"Took {title!r} as the {role} of each ballot.",
            shared=f"Took a column as the {role} of each ballot.",
        )
    )
    return column


def _check_answers(table: Table, columns: Sequence[int]) -> None:
    if not columns:
        remedy = ("Name the columns that hold the votes with ", Option("columns"))
        raise table.error("no column holds ranks, ratings or labels", remedy)

"""Wide tables: names down one column and across the header, and an answer in each cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from dissensus.data.answers import Floats, ScoreGrid
from dissensus.data.limits import MAX_ITEMS, check_cells
from dissensus.data.names import ITEM_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.panels.about import about_in, claim_beside_scores
from dissensus.readers.panels.recusals import recused_in_cells
from dissensus.readers.panels.withdrawn import without_withdrawn
from dissensus.readers.preferences.answer_columns import answer_columns
from dissensus.readers.preferences.direction import measures_of, names_a_measure
from dissensus.readers.preferences.name_columns import doubt_name_columns
from dissensus.readers.preferences.rankings import rows_are_rankings
from dissensus.readers.preferences.respondents import (
    are_responses,
    each_once,
    has_addresses,
    voter_names,
)
from dissensus.readers.preferences.scores import Answered, scored
from dissensus.readers.preferences.values import Cells, read_cells
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, contents, share_names
from dissensus.readers.tables.margins import without_summary_rows
from dissensus.readers.tables.numbers import numbers, rough_numbers
from dissensus.readers.tables.repeats import all_criteria, one_row_each, stated_weights
from dissensus.readers.tables.roles import (
    COUNT_WORDS,
    WEIGHT_WORDS,
    Weights,
    ballot_weights,
    column_names,
    row_names,
)
from dissensus.readers.tables.sides import (
    SIDES,
    Side,
    check_width,
    header_question,
    names_column,
    side_of,
    with_row_numbers,
)
from dissensus.readers.tables.table import Table, plain, words

_NUMBERING = re.compile(r"|#|.*(id|no|nr|number|index|code)")
_SLOT = re.compile(r"(r|rev|review|reviewer|rating|score|assessor|reader|mark|grade)?#?\d{1,2}")
_TALLY = re.compile(
    r"((no\.?|number|#) of )?(votes )?(for|against|in favou?r|yes|no|ayes?|nays?|noes|absta\w+"
    r"|abstentions?|(up|down) ?votes|won|lost|drawn|wins|losses|draws"
    r"|(first|second|third|\d+(st|nd|rd|th))s?([ -](place|choice|preference)s?)?)( votes)?"
)
_MOST_CRITERIA = 50
_MOST_REVIEWS = 200  # that one person writes
_CELLS_THAT_SHOW_THE_SIDE = 20


def read_wide(table: Table, reading: Reading) -> Preferences:
    check_width(table)
    if reading.options.items == "cells":
        remedy = ("Name them, as in ", Option("columns", {"rank1": "HEADER", "rank2": "HEADER"}))
        raise table.error((Option("items", "cells"), " needs columns headed by ranks"), remedy)
    reading.applies("items")
    names, side, why = _layout(table, reading)
    reading.evidence.append(f"It is a wide table with items in {side}, {why}.")
    check_cells(*(len(table), len(table.header) - 1)[:: -1 if side == "rows" else 1])
    if side == "rows" and names is None:
        table, names = with_row_numbers(table), len(table.header)
    if side == "rows":
        return _items_in_rows(table, reading, names or 0)
    return voters_in_rows(table, reading, names)


def items_in_rows(table: Table, reading: Reading) -> bool:
    """Whether that is plain. "Name" heads respondents as often as items, so it does not count."""
    if reading.options.items:
        return reading.options.items == "rows"
    return "item" in table.roles or key(table.header[0]) in ITEM_WORDS - {"name"}


def _layout(table: Table, reading: Reading) -> tuple[int | None, Side, str]:
    """The column of names if there is one, the side of the items, and the evidence."""
    names, given = names_column(table), reading.options.items
    if _only_numbers_rows(table, reading):
        reading.assign(table, 0, "unused", "it numbers the rows")
        names = 1
    corner = table.header[names]
    side = side_of(corner)
    is_form = (side is None or key(corner) == "name") and are_responses(table)
    is_form |= key(corner) == "name" and has_addresses(table)
    if is_form and given != "rows":
        return None, "columns", "because each row is a response to a form"
    if given != "rows" and _holds_weights(table, reading, names):
        return None, "columns", f"because {table.title(names)!r} weighs each row"
    if given in ("rows", "columns"):
        has_names = side is not None or names > 0 or _holds_names(table, reading, given)
        return names if has_names else None, given, "as was given"
    if key(corner) in ("task", "tasks") and any(map(names_a_measure, table.header[:5])):
        return names, "columns", "because each row names its own measure"
    if side:
        return names, side, f"because its names are headed {table.title(names)!r}"
    doubt_name_columns(table, reading, range(len(table.header)))
    values = rough_numbers(table, range(names + 1, len(table.header)), min(len(table), MAX_ITEMS))
    across, down = (not np.isnan(v).all() and rows_are_rankings(v) for v in (values, values.T))
    side = "columns" if across and not down else "rows"
    if across == down or min(values.shape) < 3 or values.size < _CELLS_THAT_SHOW_THE_SIDE:
        text = f"The first header, {corner!r}, does not say which side holds the items."
        reading.doubt(f"{text} What is each row?", *SIDES[:: 1 if side == "rows" else -1])
    return names, side, "because the numbers form rankings only in that way"


def _holds_weights(table: Table, reading: Reading, column: int) -> bool:
    """Anonymous ballots may open with their weight or their count, which names nobody."""
    is_so_headed = key(table.header[column]) in WEIGHT_WORDS | COUNT_WORDS
    return is_so_headed and content_of(table, column, reading.options) == "numbers"


def _only_numbers_rows(table: Table, reading: Reading) -> bool:
    """Whether 1, 2, 3 and on stand before a column of names, under headers that say nothing."""
    if len(table.header) < 3 or names_column(table) or side_of(table.header[0]):
        return False
    names = table.text(1)
    return (
        table.text(0).cast(int, strict=False).equals(pl.Series(table.rows))
        and not reading.insists_on(table, 0)
        and contents(table, [1, 2], reading.options) in (["text", "numbers"], ["text", "labels"])
        and names.drop_nulls().n_unique() == len(table) > 1
    )


def _holds_names(table: Table, reading: Reading, side: Side) -> bool:
    """Under an unknown first header, make sure that answers do not pass for names."""
    corner, names = table.header[0], table.text(0)
    if _NUMBERING.fullmatch(key(corner)):
        return True
    content = content_of(table, 0, reading.options)
    if not pl.Series(table.header[1:]).cast(float, strict=False).has_nulls():
        counting = [tuple(map(str, range(n, n + len(table.header) - 1))) for n in (0, 1)]
        if (table.header[1:] not in counting or len(table.header) < 5) and not reading.kept(
            table.title(0)
        ):
            raise header_question(table)
    if content not in ("numbers", "labels", "empty"):
        if side == "columns":
            doubt_name_columns(table, reading, reading.free(table))
        return True
    repeat = content == "labels" or names.has_nulls() or names.n_unique() < len(names)
    if (repeat and (side == "columns" or reading.options.no_header)) or reading.kept(
        table.title(0)
    ):
        return False
    role = Option("columns", {"item" if side == "rows" else "voter": table.title(0)})
    answers = [
        Answer("The first column holds names", (role,)),
        Answer("The first column holds answers", (Option("keep", [table.title(0)]),)),
    ]
    text = f"The first column, {corner!r}, could hold names or answers. Which does it hold?"
    reading.doubt(text, *answers)
    return True


def _items_in_rows(table: Table, reading: Reading, names: int) -> Preferences:
    reading.assign(table, names, "item", "it names the rows")
    table, weight_row = _weight_row(without_withdrawn(table, reading, names), names)
    described = claim_beside_scores(table, reading, names)
    columns = answer_columns(table, reading, reading.free(table), are_voters=True)
    _check_answers(table, columns)
    _doubt_voters(table, reading, columns)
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
    _check_side(table, reading, cells, values.T, names)
    _doubt_poll(table, reading, values, names)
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


def _doubt_voters(table: Table, reading: Reading, columns: Sequence[int]) -> None:
    """The columns may be counts of voters, or criteria with weights, and so no equal voters."""
    titles = [table.title(column) for column in columns[:_MOST_CRITERIA]]
    tallies = [title for title in titles if _TALLY.fullmatch(plain(title))]
    if 2 * len(tallies) > len(columns) > 1 and not reading.kept(tallies[0]):
        text = f"By their names, {table.listed(columns)} count voters, whose ballots are not here."
        others = [title for title in titles if title != tallies[0]]
        alone = Answer(f"Rank by {tallies[0]!r} alone", (Option("ignore", others),))
    elif stated_weights(titles) and not reading.kept(titles[0]) and all_criteria(titles):
        text, tallies = f"The headers of {table.listed(columns)} hold weights.", titles
        (alone,) = all_criteria(titles)
    else:
        return
    equal = Answer("Each column is one voter", (Option("keep", tallies[:1]),))
    raise table.ask(f"{text} What should be ranked?", alone, equal)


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
        table, reading, table.text(names), "item", among=others, sure=False, item=names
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
    _doubt_one_choice(table, reading, columns)
    cells = read_cells(table, columns, reading)
    if who is None and (silent := np.asarray(np.isnan(cells.values).all(axis=1))).any():
        table = reading.leave_rows(table, silent, "who gave no answer", noun="respondent")
        cells = cells._replace(values=cells.values[~silent])
    if names is not None:
        _check_side(table, reading, cells, cells.values, names)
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


def _doubt_one_choice(table: Table, reading: Reading, columns: Sequence[int]) -> None:
    """Columns of text that have nothing in common are no items rated on one scale."""
    if len(columns) > 20 or reading.options.order or share_names(table, columns):
        return
    if set(contents(table, columns, reading.options)) == {"text"}:
        repeating = [c for c in columns if table.text(c).n_unique() < len(table)]
        titles = [table.title(column) for column in repeating or columns]
        raise table.ask(
            "No column holds ranks or ratings. Does one name each voter's choice?",
            *(
                Answer(f"{t!r} holds the choice", (Option("columns", {"ballot": t}),))
                for t in titles
            ),
        )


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


def _doubt_poll(table: Table, reading: Reading, values: Floats, names: int) -> None:
    """In a poll, "Name" heads the people who tick, and marks cannot show which side is which."""
    if reading.options.items or table.roles or key(table.header[names]) != "name":
        return
    low, high = np.nanmin(values), np.nanmax(values)
    if not ((low < values) & (values < high)).any() and (low == high or len(values) > 2):
        text = f"The names are headed {table.title(names)!r}, and could be the voters of a poll."
        reading.doubt(f"{text} What is each row?", *SIDES[::-1])


def _check_side(table: Table, reading: Reading, cells: Cells, values: Floats, names: int) -> None:
    """A header such as "Name" can head voters too, and then the numbers give it away."""
    options = reading.options
    if options.items or cells.meaning or options.values == "ratings" or min(values.shape) < 2:
        return
    varies = (np.fmax.reduce(values) > np.fmin.reduce(values)).all()
    if varies and rows_are_rankings(values.T) and not rows_are_rankings(values):
        text = f"The names are headed {table.title(names)!r}, but the rankings run the other way."
        reading.doubt(f"{text} What is each row?", *SIDES)

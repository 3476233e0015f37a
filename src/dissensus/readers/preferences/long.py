"""Long tables: a row for each voter and item, with a rank, a rating or a label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.about import About
from dissensus.data.answers import Floats, Positions, stored_scores
from dissensus.data.arrays import paired, unpaired
from dissensus.data.limits import check_items
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.interpretation import Direction
from dissensus.readers.panels.about import about_beside_votes, claim_title_and_cost
from dissensus.readers.panels.committees import by_committee
from dissensus.readers.panels.recusals import recused_in_rows
from dissensus.readers.panels.withdrawn import is_eligibility, without_withdrawn
from dissensus.readers.preferences.direction import COLUMN_MEANINGS, measures_of, stated_direction
from dissensus.readers.preferences.name_columns import scored_sides
from dissensus.readers.preferences.scores import Answered, approvals, scored
from dissensus.readers.preferences.values import read_cells
from dissensus.readers.preferences.wide import as_slots
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, contents, is_prose, is_time, share_names
from dissensus.readers.tables.margins import is_remark, is_total
from dissensus.readers.tables.numbers import numbers, rough_numbers
from dissensus.readers.tables.places import place_in
from dissensus.readers.tables.repeats import all_criteria, naming, one_answer_each
from dissensus.readers.tables.roles import (
    COUNT_WORDS,
    WEIGHT_WORDS,
    Weights,
    ballot_weights,
    column_for,
    weight_column,
)
from dissensus.readers.tables.sides import MEASURE_WORDS, MORE_ITEM_WORDS, SIDES
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.status import (
    MOST_GROUPS,
    TRUTH,
    asks_about_conflicts,
    is_status,
    rows_that_count,
)
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing, number

VALUE_WORDS = frozenset({"label", "value", "answer", "vote", "grade", "points", "mark", "response"})

# These head items, unless another column does: then they head the voters.
_EITHER = frozenset({"name", "task", "tasks", "taskid", "taskname"})
_BALLOTS = frozenset({"ballot", "ballots"})  # which may also head the ballots themselves
_METRIC = frozenset({"metric", "metrics", "metricname", "criterion"})
_OUT_OF = re.compile(r"outof|max(imum)?(score|points|marks?)?|(points|marks)possible")
_ENDS: dict[str, Direction] = {
    **dict.fromkeys(("higher", "high", "max", "maximize", "maximise", "up", "1"), "higher"),
    **dict.fromkeys(("lower", "low", "min", "minimize", "minimise", "down", "-1"), "lower"),
}
_REPEATING = 0.7  # distinct names per row
_SAMPLE_ROWS = 50_000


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
    table, voters, items, cell, weights, about = long_rows(table, reading, who, what, claimed)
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
    voter = unpaired(cell, len(items))[0]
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
    return Rows(table, voters, items, paired(voter, item, len(items)), weights, about)


def _review_numbers(item: Positions) -> tuple[Sequence[str], Positions]:
    """Where no column names the voters, each item's first review, its second, and on."""
    numbers = pl.DataFrame({"item": item}).select(pl.int_range(pl.len()).over("item")).to_series()
    return Numbered(int(numbers.to_numpy().max()) + 1, 1), numbers.to_numpy()


def voters_and_items(table: Table, reading: Reading) -> tuple[int | None, int] | None:
    """By their headers; or by the rule that together, and only together, they tell rows apart."""
    keys = [key(title) for title in table.header]
    if reading.options.items and not ({*keys} & VOTER_WORDS and {*keys} & ITEM_WORDS):
        return None
    values = [column for column, title in enumerate(table.header) if _value_rank(title) < 3]
    if not values and not any(_repeats(table, c) for c in range(min(3, len(keys)))):
        return _three_columns(table, reading)
    what = _first(table, "item", ITEM_WORDS - _EITHER, MORE_ITEM_WORDS, _EITHER)
    others = table.columns([column for column in range(len(keys)) if column != what] or [0])
    tiers = (VOTER_WORDS - _BALLOTS, _BALLOTS, MEASURE_WORDS - _METRIC, _EITHER - {"name"}, _METRIC)
    who = _first(others, "voter", *tiers) if len(keys) > 1 else None
    who = None if who is None else table.places.index(others.places[who])
    if who is not None and what is not None:
        is_wide = not values and not (_repeats(table, who) or _repeats(table, what))
        return None if is_wide or _holds_marks(table, who, what, values) else (who, what)
    return None if reading.options.items else _by_structure(table, reading, who, what, values)


def _three_columns(table: Table, reading: Reading) -> tuple[int, int] | None:
    """Too few rows to repeat: "item,judge,expert" is wide, and "judge,item,place" is long."""
    keys = [key(title) for title in table.header]
    who, what = ([c for c, k in enumerate(keys) if k in each] for each in (VOTER_WORDS, ITEM_WORDS))
    if len(who) == len(what) == 1 and (len(keys) <= 3 or table.roles >= {"voter", "item"}):
        are_names = all(content_of(table, column) == "text" for column in (*who, *what))
        return (who[0], what[0]) if are_names or table.roles >= {"voter", "item"} else None
    return None


def _holds_marks(table: Table, who: int, what: int, values: Sequence[int]) -> bool:
    """Whether a column such as "expert" is one voter's marks for items that come once each."""
    if values or table.roles or content_of(table, who) == "text":
        return False
    return table.text(what).n_unique() == len(table)


def _first(table: Table, role: str, *tiers: frozenset[str]) -> int | None:
    if role in table.roles and role in table.header:
        return table.header.index(role)
    found = (column_for(table, tier, role) for tier in tiers)
    return next((column for column in found if column is not None), None)


def _repeats(table: Table, column: int) -> bool:
    cells = table.text(column)
    head = cells.head(_SAMPLE_ROWS)
    return head.n_unique() <= _REPEATING * len(head) or cells.n_unique() <= _REPEATING * len(cells)


def _by_structure(
    table: Table, reading: Reading, who: int | None, what: int | None, values: Sequence[int]
) -> tuple[int | None, int] | None:
    known = [column for column in (who, what) if column is not None]
    rest = [column for column in reading.free(table) if column not in (*known, *values)]
    if len(rest) > 40 or not all(_repeats(table, column) for column in known):
        return None
    kinds = dict(zip(rest, contents(table, rest, reading.options), strict=True))
    ids = [column for column in rest if _may_be_ids(table, column, kinds[column])]
    marks = [
        column for column in rest if column not in ids and kinds[column] in ("numbers", "labels")
    ]
    if not values and what is not None and len(marks) > 1:
        # Several marks for an item that comes again and again are a review, if somebody signs it.
        ids = [c for c in ids if _repeats(table, c) and _names_people(table, c, kinds[c])]
    elif not values and (len(marks) != 1 if known else not marks or len(ids) != 2):
        return None
    pairs = [
        pair
        for pair in permutations([*known, *ids], 2)
        if (who is None or pair[0] == who) and (what is None or pair[1] == what)
        if table.cells[:, list(pair)].n_unique() >= 0.9 * len(table)
    ]
    pairs = [pair for pair in pairs if all(_repeats(table, c) for c in pair)] or pairs * bool(known)
    pairs = [pair for pair in pairs if _abbreviates_voter(table.header[pair[0]])] or pairs
    if len(pairs) > 1:
        matches = len(marks) == len(ids) == len(share_names(table, ids)) == 2
        raise table.ask(
            "It has a row for each answer. Which columns name the voters and the items?",
            *([scored_sides(table, [*ids, *marks])] if matches else []),
            *(naming(table, *pair) for pair in pairs),
            *(SIDES if len(marks) > 1 and not values else ()),
        )
    if not pairs and what is not None and values and not ids:
        return None, what
    return (pairs[0][0], pairs[0][1]) if pairs else None


def _names_people(table: Table, column: int, content: str) -> bool:
    is_so_headed = not VOTER_WORDS.isdisjoint(words(table.header[column])[:1])
    return is_so_headed or content == "emails" or table.text(column).n_unique() > MOST_GROUPS


def _abbreviates_voter(title: str) -> bool:
    """As "RevID" does. Beside a plain word for the voters, it may mean something else."""
    stem = key(title).removesuffix("id")
    return len(stem) >= 3 and any(word.startswith(stem) for word in VOTER_WORDS)


def _may_be_ids(table: Table, column: int, content: str) -> bool:
    title = table.header[column]
    if (
        table.text(column).has_nulls()
        or is_status(title)
        or _is_direction(title)
        or place_in(title)
    ):
        return False
    if content == "numbers":
        return key(title).endswith("id") or words(title)[-1:] in (("no",), ("number",))
    return content in ("text", "emails") and not is_time(table, column)


def _value_rank(title: str) -> int:
    """How plainly a header is that of the answers: from 0 for "score" to 3 for not at all."""
    bare = key(title.partition("(")[0].strip("↑↓ "))
    bare = bare.removeprefix("overall")
    return 0 if bare in COLUMN_MEANINGS else 1 if bare in VALUE_WORDS else 3


def answer_column(table: Table, reading: Reading) -> int | None:
    """The one column of answers. With none, each row is an approval."""
    free = [
        column
        for column in reading.free(table)
        if key(table.header[column]) not in WEIGHT_WORDS and not _is_flag(table, column)
    ]
    found = [c for c in free if table.header[c] in table.roles & {"rank", "rating", "label"}]
    if not found:
        found = _likely_answers(table, reading, free)
    if len(found) > 1:
        titles = listing(repr(table.title(column)) for column in found)
        parts = [column for column in found if not is_total(table.header[column])]
        parts = parts if len(parts) > 1 else found
        # A spreadsheet gives a review with no scores a total of 0.
        unscored = all(content_of(table, column) == "numbers" for column in parts) and (
            np.isnan(rough_numbers(table, parts, len(table))).all(axis=1).any()
        )
        raise table.ask(
            f"Each row has several answers: {titles}. Which should be ranked?",
            *all_criteria([table.title(column) for column in parts]),
            *(_only(table, column, found) for column in (parts if unscored else found)),
        )
    reading.assign(table, found, "answers", "it holds the answers")
    return found[0] if found else None


def _is_flag(table: Table, column: int) -> bool:
    title = table.header[column]
    is_aside = asks_about_conflicts(title) or is_eligibility(title)
    return is_status(title) or (is_aside and title not in table.roles)


def _likely_answers(table: Table, reading: Reading, free: Sequence[int]) -> list[int]:
    kinds = dict(zip(free, contents(table, free, reading.options), strict=True))
    readable = [
        column
        for column in free
        if kinds[column] in ("numbers", "labels") and not is_time(table, column)
        if words(table.header[column])[-1:] != ("id",)
    ]
    for rank in (0, 1):
        if named := [column for column in free if _value_rank(table.header[column]) == rank]:
            # Letter grades beside the same grades as numbers need not be put in order first.
            twins = [c for c in readable if key(table.header[named[0]]) in words(table.header[c])]
            return [c for c in named if c in readable] or twins or named
    readable = [c for c in readable if key(table.header[c]) not in COUNT_WORDS] or readable
    readable = [c for c in readable if not is_remark(table, c)] or readable
    texts = [c for c in free if kinds[c] in ("text", "empty") and not is_prose(table.text(c))]
    return readable or [column for column in texts if not is_time(table, column)]


def _only(table: Table, column: int, among: Sequence[int]) -> Answer:
    """A role would also state a direction, so the answer leaves the other columns out."""
    others = [table.title(other) for other in among if other != column]
    return Answer(f"Rank by {table.title(column)!r}", (Option("ignore", others),))


def _is_direction(title: str) -> bool:
    return key(title) in ("direction", "better", "goal") or (
        stated_direction(title) is not None
        and words(title)[-1:] == ("better",)
        and "(" not in title
    )


def _direction_column(table: Table, reading: Reading) -> int | None:
    """One such as `higher_is_better`, which says for each row which end is better."""
    for column in reading.free(table):
        if _is_direction(table.header[column]):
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

"""Which columns of a long table hold the voters, the items and the answers."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.hints import Answer, Option
from dissensus.readers.panels.withdrawn import is_eligibility
from dissensus.readers.preferences.direction import COLUMN_MEANINGS, stated_direction
from dissensus.readers.preferences.name_columns import scored_sides
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, contents, is_prose, is_time, share_names
from dissensus.readers.tables.margins import is_remark, is_total
from dissensus.readers.tables.numbers import rough_numbers
from dissensus.readers.tables.places import place_in
from dissensus.readers.tables.repeats import all_criteria, naming
from dissensus.readers.tables.roles import COUNT_WORDS, WEIGHT_WORDS, column_for
from dissensus.readers.tables.sides import MEASURE_WORDS, MORE_ITEM_WORDS, SIDES
from dissensus.readers.tables.status import MOST_GROUPS, asks_about_conflicts, is_status
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing

VALUE_WORDS = frozenset({"label", "value", "answer", "vote", "grade", "points", "mark", "response"})
# These head items, unless another column does: then they head the voters.
_EITHER = frozenset({"name", "task", "tasks", "taskid", "taskname"})
_BALLOTS = frozenset({"ballot", "ballots"})  # which may also head the ballots themselves
_METRIC = frozenset({"metric", "metrics", "metricname", "criterion"})
_REPEATING = 0.7  # distinct names per row
_SAMPLE_ROWS = 50_000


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
    if table.text(column).has_nulls() or is_status(title) or is_direction(title) or place_in(title):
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


def is_direction(title: str) -> bool:
    return key(title) in ("direction", "better", "goal") or (
        stated_direction(title) is not None
        and words(title)[-1:] == ("better",)
        and "(" not in title
    )

"""The column whose values each get a leaderboard."""

import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from dissensus.data.answers import Positions
from dissensus.data.battles import Categories
from dissensus.data.names import VOTER_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.errors import unknown
from dissensus.hints import Option, Shareable
from dissensus.readers.preferences.battles import PROMPTS
from dissensus.readers.reading import Reading
from dissensus.readers.tables.sides import MEASURE_WORDS
from dissensus.readers.tables.table import Table, distinct
from dissensus.wording import counted, naturally

_MOST_VALUES = 200


def category_column(table: Table, reading: Reading) -> int | None:
    """By the file's own header, whatever other role it has been given."""
    if (asked := reading.options.by) is None:
        return None
    titles = [table.title(column) for column in range(len(table.header))]
    found = [at for at, title in enumerate(titles) if title == asked]
    if not (found := found or [at for at, t in enumerate(titles) if key(t) == key(asked)]):
        raise unknown("column", asked, titles, table.name)
    return found[0]


def has_a_part(table: Table, column: int) -> bool:
    """Whether it may also be the column of voters or of prompts."""
    title = table.header[column]
    return title in table.roles or key(title) in {*VOTER_WORDS, *MEASURE_WORDS, *map(key, PROMPTS)}


def column_of(table: Table, reading: Reading, role: str) -> int | None:
    """The column that a layout has given a role."""
    titles = [column.header for column in reading.interpretation().columns if column.role == role]
    own = [table.titles[place] for place in table.places]
    return own.index(titles[0]) if len(titles) == 1 and titles[0] in own else None


def with_categories(
    preferences: Preferences, table: Table, reading: Reading, column: int
) -> Preferences:
    """`table` is the one that the preferences were read from."""
    if preferences.rows is not None:
        cells = table.text(column).gather(np.searchsorted(table.rows, preferences.rows))
        return replace(preferences, categories=categories_of(table, reading, column, cells))
    if (who := column_of(table, reading, "voter")) is None or who == column:
        raise _not_by_voter(table, column)
    position = {name: at for at, name in enumerate(preferences.voters)}
    voter = (
        table.text(who)
        .replace_strict(position, default=-1, return_dtype=pl.Int64)
        .fill_null(-1)
        .to_numpy()
    )
    cells = per_ballot(table.where(voter >= 0), column, voter[voter >= 0], len(position))
    return replace(preferences, categories=categories_of(table, reading, column, cells))


def per_ballot(table: Table, column: int, voter: Positions, ballots: int) -> pl.Series:
    """A column that must be the same in all of a voter's rows."""
    both = pl.DataFrame({"voter": voter, "value": table.text(column)}).drop_nulls().unique()
    if both["voter"].is_duplicated().any():
        raise _not_by_voter(table, column)
    return pl.Series([None] * ballots, dtype=pl.String).scatter(both["voter"], both["value"])


def _not_by_voter(table: Table, column: int) -> Exception:
    cause = f"{table.title(column)!r} does not put named voters or comparisons into groups"
    one = Option("where", [f"{table.title(column)}={table.text(column).drop_nulls().first()!s}"])
    return table.error(
        cause, ("Leave out ", Option("by"), ", and rank one at a time, as with ", one)
    )


def categories_of(table: Table, reading: Reading, column: int, cells: pl.Series) -> Categories:
    """Spellings that differ only in letter case are one, under the commonest."""
    reading.applies("by")
    title, (spellings, spelling) = table.title(column), distinct(cells.fill_null(""))
    if not 1 < (count := len(set(spellings) - {""})) <= 5 * _MOST_VALUES:
        cause = f"the column {title!r} has {counted(count, 'value')}"
        raise table.error(cause, ("Give ", Option("by"), f" one with 2 to {_MOST_VALUES}"))
    same = str if reading.options.keep_case else _folded
    uses = Counter(dict(zip(spellings, np.bincount(spelling).tolist(), strict=True)))
    usual = {same(text): text for text, _ in reversed(uses.most_common()) if text}
    names = sorted(usual.values(), key=naturally)
    position = np.array([names.index(usual[same(text)]) if text else -1 for text in spellings])
    if blank := uses[""]:
        rest = "no category, and count only towards the whole"
        reading.notes.append(Shareable(f"Of the votes, {blank:,} have {rest}."))
    if column in reading.free(table):
        reading.assign(table, column, "category", "as was given")
    return Categories(title, tuple(names), position[spelling])


def _folded(text: str) -> str:
    """Punctuation stays: C, C# and C++ are three categories."""
    return unicodedata.normalize("NFKC", text).casefold()

"""A form's responses: a row per participant, and a column of votes for each statement."""

import re
from collections.abc import Collection

import numpy as np
import polars as pl

from dissensus.readers.consultations.plain_votes import STATEMENT
from dissensus.readers.consultations.polis import is_polis_matrix
from dissensus.readers.consultations.vote_words import AGREEMENT, NO_SIDE
from dissensus.readers.preferences.answer_columns import is_about_people
from dissensus.readers.preferences.respondents import are_responses, each_once, voter_names
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import is_time, sample_of, share_names
from dissensus.readers.tables.roles import column_names
from dissensus.readers.tables.scales import parse_order, unnumbered
from dissensus.readers.tables.status import SCREENING
from dissensus.readers.tables.table import Table, keyword, plain, words

_HEADER = ("participant", "statement", "vote", "text", "timestamp")
_SENT = (
    *("timestamp", "completion time", "end date", "submitted at", "submit date", "date submitted"),
    *("submission date", "recorded date"),
)
_STEPS = 11  # of the longest scale
_IN_A_GRID = re.compile(r"[^\[]*\[(.+)\]", re.DOTALL)


def as_votes(table: Table, reading: Reading) -> tuple[Table, Table, pl.Series] | None:
    """A row per vote, the responses that count, and who gave each.

    It is `None` unless some columns hold words of agreement, or a form's columns share a scale.
    """
    if table.find("vote", *STATEMENT) is not None or is_polis_matrix(table):
        return None
    if len(columns := _statements(table, reading)) < 2:
        return None
    reading.assign(table, columns, "answers", "it holds one statement's votes")
    reading.evidence.append("Each row is a participant, and each statement has a column.")
    table, who = each_once(table, reading, None)
    titles = column_names(table.columns(columns), "statement", 0)
    texts = [found[1] if (found := _IN_A_GRID.fullmatch(t)) else t for t in titles]
    votes = pl.concat(map(table.text, columns))
    statement, row = np.divmod(votes.is_not_null().arg_true().to_numpy(), len(table))
    names = pl.Series(voter_names(table, who)[:])
    cells = {
        "0": names.gather(row),
        "1": pl.Series(statement + 1).cast(pl.String),
        "2": votes.drop_nulls(),
        "3": pl.Series(texts).gather(statement),
    }
    if (time := _time_column(table)) is not None:
        reading.assign(table, time, "timestamp", "it says when each row was sent")
        cells["4"] = table.text(time).gather(row)
    header, places = _HEADER[: len(cells)], tuple(range(len(cells)))
    long = Table(table.name, header, pl.DataFrame(cells), table.lines[row], header, places)
    return long, table, names


def _statements(table: Table, reading: Reading) -> list[int]:
    """Beside a scale of agreement, a yes or no is a fact about the participant."""
    asked = [column for column in reading.free(table) if not _describes(table, reading, column)]
    said = {c: {*map(keyword, {*sample_of(table.text(c))})} - NO_SIDE.keys() for c in asked}

    def using(known: Collection[str]) -> list[int]:
        return [
            column
            for column, own in said.items()
            if own and 2 * sum(w in known or unnumbered(w) in known for w in own) >= len(own)
        ]

    if order := reading.options.order:
        return using(parse_order(order))
    if len(columns := using(AGREEMENT)) > 1:
        return columns
    # A long table under unknown headers may also have two columns of the same numbers.
    worded = [column for column in asked if len(words(table.header[column])) > 2]
    scaled = [c for c in (asked if are_responses(table) else worded) if len(said[c]) <= _STEPS]
    return share_names(table, scaled)


def _describes(table: Table, reading: Reading, column: int) -> bool:
    """Whether a column is about who answered. "Household waste should be free" is not."""
    title = table.header[column]
    is_personal = is_about_people(title) and (title.endswith("?") or len(words(title)) < 4)
    return is_personal or bool(SCREENING.search(plain(title))) or reading.kept(table.title(column))


def _time_column(table: Table) -> int | None:
    """When a response was sent. Other dates, such as a birthday, come after the form's own."""
    if "timestamp" in table.roles:  # it was named, so its cells need not look like times
        return table.find("timestamp")
    if (sent := table.find(*_SENT)) is not None and is_time(table, sent):
        return sent
    return 0 if is_time(table, 0) else None

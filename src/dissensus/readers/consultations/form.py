"""A form's responses: a row per participant, and a column of votes for each statement."""

import re

import numpy as np
import polars as pl

from dissensus.readers.consultations.plain_votes import STATEMENT, VOTE_WORDS
from dissensus.readers.consultations.polis import is_polis_matrix
from dissensus.readers.preferences.respondents import each_once, voter_names
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import is_time, sample_of
from dissensus.readers.tables.roles import column_names
from dissensus.readers.tables.scales import closest_scale, parse_order
from dissensus.readers.tables.table import Table, keyword

_HEADER = ("participant", "statement", "vote", "text", "timestamp")
_SENT = (
    *("timestamp", "completion time", "end date", "submitted at", "submit date", "date submitted"),
    *("submission date", "recorded date"),
)
_WORDS = {word for word in VOTE_WORDS if word.isalpha()} | closest_scale({"agree"}).keys()
_IN_A_GRID = re.compile(r"[^\[]*\[(.+)\]", re.DOTALL)


def as_votes(table: Table, reading: Reading) -> tuple[Table, Table, pl.Series] | None:
    """A row per vote, the responses that count, and who gave each.

    It is `None` unless some columns hold words of agreement.
    """
    if table.find("vote", *STATEMENT) is not None or is_polis_matrix(table):
        return None
    order = reading.options.order
    known = parse_order(order).keys() if order else _WORDS
    said = {c: set(map(keyword, set(sample_of(table.text(c))))) for c in reading.free(table)}
    columns = [c for c, own in said.items() if own and 2 * len(own & known) >= len(own)]
    if len(columns) < 2:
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


def _time_column(table: Table) -> int | None:
    """When a response was sent. Other dates, such as a birthday, come after the form's own."""
    if "timestamp" in table.roles:  # it was named, so its cells need not look like times
        return table.find("timestamp")
    if (sent := table.find(*_SENT)) is not None and is_time(table, sent):
        return sent
    return 0 if is_time(table, 0) else None

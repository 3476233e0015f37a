"""The votes as they stood at an earlier time, including any that were changed since."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation, Earlier
from dissensus.data.votes import NONE, PairwiseVotes, Votes, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import When
from dissensus.readers.consultations.export import Export
from dissensus.readers.tables.table import Table, distinct
from dissensus.readers.tables.times import LEAST_SINCE_1970, in_seconds, seconds

_TIMES = ("timestamp", "time", "created", "modified")
_SPAN = re.compile(r"(\d{1,5}) ?(h|d|w|hour|day|week)s?(?: ago)?")
_SECONDS = {"h": 3600, "d": 86_400, "w": 604_800}
_LAST_SECOND = 253_402_300_799  # of the year 9999


def read_earlier(
    since: When,
    tables: Mapping[str, Table],
    now: Consultation,
    read: Callable[[dict[str, Table]], Export],
) -> Earlier:
    """`read` is what made `now` of the tables. What it left out is left out here too."""
    readings = _times(votes := tables["votes"])
    cuts = [_cut(since, times) for times in readings]
    before = [times < cut for times, cut in zip(readings, cuts, strict=True)]
    if any((other != before[0]).any() for other in before):
        doubt = "its times could have the day or the month first"
        raise votes.error(doubt, "Write times as 2026-01-31 14:05")
    if not before[0].any():
        first, last = (_spelled(end(readings[0])) for end in (np.min, np.max))
        cause = Option("since", str(since)), f" is not after the first vote, at {first}"
        raise InputError(cause, f"Give a time between that and the last, at {last}", votes.name)
    early = {"votes": votes.where(before[0])}
    if pairs := tables.get("pairwise"):
        early["pairwise"] = pairs.where(_times(pairs)[0] < cuts[0]) if len(pairs) else pairs
    export = read(early)
    return Earlier(_spelled(cuts[0]), _votes(export, now), _pairwise(export, now))


def _times(table: Table) -> list[NDArray[np.float64]]:
    """Each row's, under each way in which the column can be read."""
    if (column := table.find(*_TIMES)) is None:
        cause = "the votes have no times, which ", Option("since"), " needs"
        remedy = (
            "Give a file with a column 'timestamp', such as Polis's votes.csv, or add ",
            Option("columns", {"timestamp": "HEADER"}),
        )
        raise InputError(cause, remedy, table.name)
    cells = table.filled(column)
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.is_finite().sum() == len(cells) and not cells.str.contains("E", literal=True).any():
        return [in_seconds(numbers.to_numpy())]
    spellings, position = distinct(cells)
    if not (readings := seconds(pl.Series(spellings), pl.Series(spellings))):
        doubt = f"the times, such as {cells[0]!r}, have no one spelling that is known"
        raise table.error(doubt, "Write times as 2026-01-31 14:05", 0)
    return [each.to_numpy()[position] for each in readings]


def _cut(since: When, times: NDArray[np.float64]) -> float:
    """A time with no zone is in UTC, as the votes' are. A span counts back from the last vote."""
    text, dated = str(since).strip(), times.max() > LEAST_SINCE_1970
    with suppress(ValueError):
        number = float(in_seconds(np.array([float(text)]))[0])
        if not dated or LEAST_SINCE_1970 < number < _LAST_SECOND:
            return number
    if not dated:
        cause = f"the votes' times are plain numbers, from {times.min():g} to {times.max():g}"
        raise InputError(cause, ("Give ", Option("since"), " one of them"))
    if span := _SPAN.fullmatch(text.lower()):
        return float(times.max() - int(span[1]) * _SECONDS[span[2][0]])
    readings = {each[0] for each in seconds(pl.Series([text]), pl.Series([text]))}
    if len(readings) != 1:
        doubt = " could have the day or the month first" if readings else " is no time"
        remedy = "Write it as 2026-01-31, as 2026-01-31T14:05, or as a span such as 7d"
        raise InputError((Option("since", text), doubt), remedy)
    return float(readings.pop())


def _spelled(time: float) -> str:
    if not LEAST_SINCE_1970 < time < _LAST_SECOND:
        return f"{time:g}"
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC".removesuffix(" 00:00 UTC")


def _votes(export: Export, now: Consultation) -> Votes:
    cast = export.votes.drop_nulls().unique(["participant", "statement"], keep="last")

    def among(column: str, ids: tuple[str, ...]) -> NDArray[Any]:
        names, position = distinct(cast[column])
        return locate(names, ids)[position]

    who, what = among("participant", now.participants), among("statement", now.statements)
    return Votes(who, what, cast["vote"].to_numpy())[(who != NONE) & (what != NONE)].sorted()


def _pairwise(export: Export, now: Consultation) -> PairwiseVotes:
    rows = {row[:3]: row[3] for row in export.pairwise}
    ids = now.participants, now.statements, now.statements
    who, first, second = (locate((row[at] for row in rows), ids[at]) for at in range(3))
    pairs = PairwiseVotes(who, first, second, np.array([*rows.values()]))
    return pairs[np.min([who, first, second], axis=0) != NONE]

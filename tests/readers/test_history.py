"""The votes as they stood at an earlier time."""

from datetime import date, datetime

import numpy as np
import polars as pl
import pytest

import dissensus as ds

ROWS = [("ann", "s1", 1, 1), ("bo", "s1", 1, 2), ("ann", "s1", -1, 20), ("cy", "s2", 0, 21)]


def log(spelling):
    times = (datetime.fromisoformat(f"2026-01-{row[3]:02}T09:30Z") for row in ROWS)
    cells = [spelling(time) for time in times]
    lines = (
        f'{who},{what},{vote},"{at}"' for (who, what, vote, _), at in zip(ROWS, cells, strict=True)
    )
    return "\n".join(["participant,statement,vote,timestamp", *lines])


def earlier_votes(read):
    votes = read.earlier.votes
    cells = zip(votes.participant, votes.statement, votes.value, strict=True)
    return {(read.participants[who], read.statements[what]): vote for who, what, vote in cells}


@pytest.mark.parametrize(
    "spelling",
    [
        datetime.isoformat,
        lambda time: int(time.timestamp()),
        lambda time: int(time.timestamp()) * 1000,
        lambda time: f"{time:%d/%m/%Y %H:%M}",
        lambda time: f"{time:%B %d, %Y at %I:%M %p} (GMT)",
    ],
)
@pytest.mark.parametrize(
    "since",
    [
        *("2026-01-10", "2026-01-10 00:00 UTC", "2026-01-20T10:00+01:00", date(2026, 1, 10)),
        *("15/01/2026", "10 January 2026", "7d", "1 week", 1768003200),
    ],
)
def test_a_vote_that_was_changed_later_is_there_as_it_was(write, spelling, since):
    read = ds.read_consultation(write(log(spelling)), since=since)
    assert earlier_votes(read) == {("ann", "s1"): 1, ("bo", "s1"): 1}
    assert read.votes.value.tolist() == [-1, 1, 0]


def test_times_may_be_plain_numbers(write):
    rounds = write(log(lambda time: time.day))
    assert len(ds.read_consultation(rounds, since=2).earlier.votes) == 1
    with pytest.raises(ds.InputError, match="plain numbers, from 1 to 21"):
        ds.read_consultation(rounds, since="2026-01-10")


@pytest.mark.parametrize(
    ("since", "message"),
    [
        ("last spring", "is no time"),
        ("2025-12-31", "first vote, at 2026-01-01 09:30"),
        ("7", "7d"),
        ("10/01/2026", "day or the month first"),
    ],
)
def test_a_time_that_cannot_be_used_is_refused(write, since, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_consultation(write(log(datetime.isoformat)), since=since)


def test_unclear_or_missing_times_are_refused(write, examples):
    unclear = log(lambda time: f"{time.day % 12:02}/01/2026").replace("-1", "1")
    with pytest.raises(ds.InputError, match="day or the month first"):
        ds.read_consultation(write(unclear), since="2026-01-10")
    with pytest.raises(ds.InputError, match="no times"):
        ds.read_consultation(examples / "town_centre", since="2026-01-10")


@pytest.mark.parametrize("name", ["seattle", "civic-ai-2026"])
def test_it_is_what_an_export_of_that_day_would_have_held(shared, name):
    folder = shared / "polis" / name
    (votes,) = (file for file in folder.glob("*votes.csv") if "participant" not in file.name)
    cut = int(np.median(pl.read_csv(votes)["timestamp"]))
    then = ds.read_consultation(folder, where=f"timestamp<{cut}", since="2100-01-01")
    assert earlier_votes(ds.read_consultation(folder, since=cut)) == earlier_votes(then)


@pytest.mark.parametrize(
    ("header", "before", "options"),
    [
        ("Timestamp", "", {}),
        ("Zeitstempel", "", {}),
        ("Start time,Completion time", "01/01/2026 08:00,", {}),
        ("Born,Sent", "25/03/1990,", {"columns": {"timestamp": "Sent"}}),
    ],
)
def test_the_time_of_a_form_s_row_is_that_of_its_votes(write, header, before, options):
    rows = ["02/01/2026 09:30,ann,Agree,", "20/01/2026 09:30,bo,Disagree,Agree"]
    lines = [f"{header},Respondent,Trees,Buses", *(before + row for row in rows)]
    read = ds.read_consultation(write("\n".join(lines)), since="7d", **options)
    assert (len(read.votes), earlier_votes(read)) == (3, {("ann", "1"): 1})

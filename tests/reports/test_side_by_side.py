"""Figures for a population or an earlier time, to a reader who knows who everybody is."""

import numpy as np
import polars as pl
import pytest

import dissensus as ds

PEOPLE, EARLY = 120, 80


def town(wards, dissenters=0, gap=0):
    """Everybody votes on everything. Opinion on 0 turns, and 1 has only these dissenters."""
    rng, who = np.random.default_rng(0), np.arange(PEOPLE)
    late = who >= EARLY
    chance = np.c_[np.where(late, 0.1, 0.9), who < PEOPLE - dissenters, np.full((PEOPLE, 4), 0.5)]
    chance[:, 2] = 0.5 + np.where(np.asarray(wards) == "south", gap, -gap) / 2
    rows = [
        (person, statement, 1 if rng.random() < chance[person, statement] else -1, 1 + int(arrived))
        for person, arrived in enumerate(late)
        for statement in range(6)
    ]
    votes = pl.DataFrame(rows, ["participant", "statement", "vote", "timestamp"], orient="row")
    return votes, pl.DataFrame({"participant": who, "ward": wards})


@pytest.fixture
def shared_text(tmp_path):
    def write(votes, people, **options):
        result = ds.consult(votes, participants=people, **options)
        ds.write_report(result, tmp_path / "report.md")
        return result, (tmp_path / "report.md").read_text("utf-8")

    return write


def line_under(text, title, start):
    section = text.split(title)[1]
    return next(line for line in section.splitlines() if line.startswith(start))


MIXED = np.resize(["north", "north", "south"], PEOPLE)


def test_a_ward_is_not_shown_beside_newcomers_who_are_that_ward_and_one_more(shared_text):
    votes, people = town(np.where(np.arange(PEOPLE) > EARLY, "south", "north"))
    assert "south: " in shared_text(votes, people)[1]
    text = shared_text(votes, people, since=2)[1]
    assert "since then" in text
    assert not [word for word in ("south: ", "north: ") if word in text]
    assert "south: " in shared_text(*town(MIXED, gap=0.6), since=2)[1]


def test_a_few_dissenters_have_no_time_beside_their_ward(shared_text):
    result, text = shared_text(*town(MIXED, dissenters=9), since=2)
    assert "1" in [change.statement for change in result.changes.findings]
    assert "| – |" in line_under(text, "Every change", "| 1 |")
    assert "| – |" not in line_under(text, "Every change", "| 0 |")
    assert "since then 31 agree" not in text


def test_one_persons_second_thoughts_cannot_be_read_from_the_earlier_figure(shared_text):
    votes, people = town(MIXED)
    again = votes.head(1).with_columns(-pl.col("vote"), pl.col("timestamp") + 1)
    result, text = shared_text(pl.concat([votes, again]), people, since=2)
    assert (result.changes.returned, result.changes.changed_votes) == (1, 1)
    assert "| – |" in line_under(text, "Every change", "| 0 |")
    assert "since then" not in text


@pytest.mark.parametrize(("dissenters", "shown"), [(1, False), (9, False), (10, True)])
def test_a_few_dissenters_have_no_weight_beside_their_ward(shared_text, dissenters, shown):
    population = {"ward": {"north": 0.3, "south": 0.7}}
    text = shared_text(*town(MIXED, dissenters), population=population)[1]
    assert ("| – |" not in line_under(text, "Every statement, weighted", "| 1 |")) == shown

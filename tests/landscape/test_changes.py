"""What has changed since an earlier time, and why."""

import pickle
from collections import Counter

import numpy as np
import polars as pl
import pytest

import dissensus as ds
from tests.landscape.over_time import CAUSE, MOVED, WORLDS, two_rounds


@pytest.fixture(scope="module")
def results():
    worlds = {world: two_rounds(world, np.random.default_rng(0), 300, 20) for world in WORLDS}
    return {world: ds.consult(votes, since=2) for world, votes in worlds.items()}


def markdown(result, tmp_path):
    ds.write_report(result, tmp_path / "report.md")
    return (tmp_path / "report.md").read_text("utf-8")


@pytest.mark.parametrize(("world", "reason"), WORLDS.items())
def test_changes_are_put_down_to_their_cause(results, world, reason):
    found = results[world].changes.findings
    shifted = {int(change.statement) for change in found if change.because == "real shift"}
    if reason == "real shift":
        assert shifted == set(range(MOVED))
    else:
        assert not shifted
        if world == "camp with one cause":
            found = [change for change in found if int(change.statement) >= 20 - CAUSE]
        assert Counter(change.because for change in found).most_common(1)[0][0] == reason


def test_the_earlier_result_is_that_of_the_earlier_votes(results):
    votes = two_rounds("second thoughts", np.random.default_rng(0), 300, 20)
    changes = results["second thoughts"].changes
    then = ds.consult(votes.filter(pl.col("timestamp") < 2))
    assert changes.before.approval.estimate == pytest.approx(then.approval.estimate)
    assert changes.before.members == then.members
    twice = votes.group_by("participant", "statement").agg(pl.col("vote").n_unique())
    assert (changes.newcomers, changes.new_votes) == ((), 0)
    assert changes.changed_votes == (twice["vote"] == 2).sum()


def test_a_group_keeps_its_letter_when_it_is_overtaken(results):
    result = results["other mix"]
    assert len(result.members["A"]) < len(result.members["B"])
    for name, members in result.changes.before.members.items():
        assert len({*members} & {*result.members[name]}) > 0.9 * len(members)
    plain = ds.consult(two_rounds("other mix", np.random.default_rng(0), 300, 20))
    assert plain.members["A"] == result.members["B"]
    assert plain.by_group["A"].estimate == pytest.approx(result.by_group["B"].estimate, abs=1e-5)


def test_the_command_says_who_and_what_is_new(cli, examples):
    folder = examples / "village_plan"
    changes = cli("consult", folder, "--since", "2026-03-09", "--json").json["changes"]
    result = pickle.loads(pickle.dumps(ds.consult(folder, since="2026-03-09")))
    assert changes == result.to_dict()["changes"]
    assert (changes["new_participants"], changes["new_statements"]) == (90, ["12"])
    assert sum(changes["new_by_attribute"]["age"].values()) == 90
    first = result.to_frame("changes").row(0, named=True)
    assert (first["statement"], first["because"]) == ("10", "real shift")


def test_nothing_has_changed_after_the_last_vote(cli, examples):
    code, out, _ = cli("consult", examples / "village_plan", "--since", "2027-01-01")
    assert code == 0
    assert "no finding has changed" in out
    assert "No vote has been cast since" in out


def test_groups_that_the_first_few_could_not_form_are_new(examples):
    result = ds.consult(examples / "village_plan", since="2026-03-02T12:00", groups=3)
    assert [group.before for group in result.changes.groups] == [0, 0, 0]


def test_a_shared_report_does_not_show_a_few_newcomers_votes(results, tmp_path):
    votes = two_rounds("shift", np.random.default_rng(0), 100, 10, seen=1)
    text = markdown(ds.consult(votes.filter(pl.col("participant") < 53), since=2), tmp_path)
    assert "It is withheld" in text
    assert not [word for word in ("Then", "since then", "findings have") if word in text]
    assert "since then" in markdown(results["shift"], tmp_path)


def test_nor_the_few_votes_that_one_statement_got(tmp_path):
    rows = [(who, 0, 1 if who < 17 else -1, 1) for who in range(20)]
    rows += [(who, 1, 1, 1 + (who >= 20)) for who in range(40)]
    rows += [(who, 0, -1, 2) for who in range(20, 29)]
    result = ds.consult(
        pl.DataFrame(rows, ["participant", "statement", "vote", "timestamp"], orient="row"), since=2
    )
    assert [change.statement for change in result.changes.findings] == ["0"]
    text = markdown(result, tmp_path)
    assert "Now: " in text
    assert not [word for word in ("Then: ", "since then", "85%") if word in text]

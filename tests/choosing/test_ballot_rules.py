"""Greedy and equal shares, against their definitions and against real outcomes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import dissensus as ds
from dissensus.choosing.equal_shares import EqualShares
from dissensus.data.answers import ScoreGrid
from dissensus.data.filled import FilledGrid
from dissensus.ranking.support import Support
from tests.choosing import oracles
from tests.choosing.oracles import Election, described, elections, positions


def by_shares(election, completion="add1"):
    return ds.choose(
        election.preferences, budget=election.budget, rule="equal-shares", completion=completion
    )


@pytest.mark.parametrize("completion", ["none", "add1"])
@given(election=elections() | elections(most_points=3))
def test_equal_shares_equals_exact_fractions(election, completion):
    expected = oracles.equal_shares(election, completion == "add1")
    assert positions(by_shares(election, completion)) == expected


@settings(max_examples=15)
@given(election=elections(most_points=2, scale=17))
def test_skipping_steps_of_the_completion_changes_nothing(election):
    assert positions(by_shares(election)) == oracles.equal_shares(election, True)


def test_a_few_voters_with_a_large_budget_take_few_runs(monkeypatch):
    runs, run = [], EqualShares.run
    monkeypatch.setattr(EqualShares, "run", lambda *given: runs.append(1) or run(*given))
    points = [[1, 1, 0, 0], [1, 0, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]]
    choice = by_shares(Election(points, [300_001, 500_000, 610_000, 700_000], 10**6, [1] * 4))
    assert (choice.chosen, choice.decision.shares.step) == (("p00", "p01"), 1)
    assert choice.decision.shares.final == 699_999
    assert len(runs) < 300


@pytest.mark.parametrize("completion", ["none", "add1"])
@given(election=elections())
def test_extended_justified_representation_up_to_one_project(election, completion):
    """No group that could pay for a set from its shares is all worse off than by one project."""
    points, costs, budget, weights = election
    won = positions(by_shares(election, completion))
    assert sum(costs[i] for i in won) <= budget
    for wanted in oracles.subsets(len(costs)):
        if wanted <= won:
            continue
        price, one_more = sum(costs[i] for i in wanted), min(costs[i] for i in wanted - won)
        short = sum(
            weight
            for row, weight in zip(points, weights, strict=True)
            if all(row[i] for i in wanted)
            and sum(costs[i] * row[i] for i in won) + one_more <= price
        )
        assert not short or short * budget < price * sum(weights)


@given(election=elections(most_points=3))
def test_greedy_takes_whatever_still_fits(election):
    expected, left = set(), election.budget
    for item in election.order:
        if election.costs[item] <= left:
            expected.add(item)
            left -= election.costs[item]
    choice = ds.choose(election.preferences, budget=election.budget)
    assert (choice.rule, positions(choice), choice.spent) == (
        "greedy",
        expected,
        election.budget - left,
    )
    voting = [
        (row, w) for row, w in zip(election.points, election.weights, strict=True) if any(row)
    ]
    assert choice.served.with_nothing == sum(
        w for row, w in voting if not any(row[i] for i in expected)
    )


@pytest.mark.parametrize("city", ["Assen", "Wieliczka", "Lodz", "Warszawa"])
def test_the_official_winners(city, shared):
    (file,) = (shared / "budgets").glob(f"*{city}*")
    header, *rows = file.read_text("utf-8").split("PROJECTS\n")[1].split("VOTES\n")[0].splitlines()
    at = header.split(";").index("selected") - len(header.split(";"))
    official = {row.split(";")[0] for row in rows if row.split(";")[at] == "1"}
    assert set(ds.choose(file).chosen) == official


def pabulib(rule, votes, costs, more=""):
    projects = "".join(f"{name};{cost}\n" for name, cost in costs.items())
    ballots = "".join(f"{at};{vote}\n" for at, vote in enumerate(votes))
    meta = f"META\nkey;value\nbudget;100\nvote_type;approval\nrule;{rule}\n{more}"
    return f"{meta}PROJECTS\nproject_id;cost\n{projects}VOTES\nvoter_id;vote\n{ballots}"


@pytest.mark.parametrize(
    ("rule", "more", "expected"),
    [
        ("greedy", "", "acd"),
        ("greedy-no-skip", "", "a"),
        ("greedy-threshold", "min_project_score_threshold;2\n", "ac"),
        ("equalshares", "", "ac"),
        ("equalshares/add1", "", "acd"),
    ],
)
def test_a_pabulib_files_own_rule_is_the_default(write, rule, more, expected):
    votes = ["x,a,b,c", "x,a,b,c", "x,a,b", "x,a,d", "x"]
    costs = {"x": 999_999_999, "a": 60, "b": 50, "c": "9,5", "d": 15}
    assert ds.choose(write(pabulib(rule, votes, costs, more), "a.pb")).chosen == tuple(expected)


def test_the_comparison_step_gives_way_to_the_list_that_more_voters_prefer(write):
    votes, costs = ["a"] * 6 + ["b"] * 4, {"a": 90, "b": 20}
    assert ds.choose(write(pabulib("equalshares/add1", votes, costs), "a.pb")).chosen == ("b",)
    compared = ds.choose(write(pabulib("equalshares/add1-comparison", votes, costs), "a.pb"))
    assert (compared.chosen, compared.rule) == (("a",), "greedy")
    assert compared.to_dict()["other_rule"]["worse_for"] == 6


def test_a_rule_that_is_not_followed_is_named(write):
    choice = ds.choose(write(pabulib("greedy-custom", ["a"], {"a": 1, "b": 1}), "a.pb"))
    assert "greedy-custom" in choice.notes[0]


def test_ranked_ballots_give_the_points_that_the_city_published(shared):
    file = shared / "pabulib/poland_krakow_2018_swoszowice.pb"
    rows = [
        row.split(";") for row in file.read_text("utf-8").split("PROJECTS\n")[1].splitlines()[1:11]
    ]
    points = {row["item"]: row["points"] for row in ds.choose(file).to_dict()["items"]}
    assert points == {row[0]: int(row[3]) for row in rows}


def test_a_minority_gets_its_share_of_the_places():
    lists = [[1, 2, 3, None, None]] * 6 + [[None, None, None, 1, 2]] * 3
    ballots = ds.Preferences.from_ranks(lists, "abcxy").unranked_last()
    assert ds.choose(ballots, top=3, rule="equal-shares").chosen == ("a", "b", "x")
    ballots = ds.Preferences.from_ranks(lists + lists[:2] * 2, "abcxy").unranked_last()
    assert ds.choose(ballots, top=3).chosen == ("a", "b", "c")


def test_equal_shares_keeps_quotas():
    election = Election([[1, 1, 1, 0]] * 9 + [[0, 0, 0, 1]], [30, 30, 30, 40], 100, [1] * 10)
    ballots = described(election.preferences, election.costs, ward=["N", "N", "N", "S"])
    choice = ds.choose(ballots, budget=100, rule="equal-shares", quota="ward:1..")
    assert choice.chosen == ("p00", "p01", "p03")


@pytest.mark.parametrize("rule", ["greedy", "equal-shares", "best"])
def test_a_tie_at_the_line_is_marked(rule):
    ballots = replace(
        ds.Preferences.from_ratings([[1, 1, 1, 0], [1, 0, 0, 0]], "acbd"), ballot="approval"
    )
    choice = ds.choose(ballots, top=2, rule=rule)
    assert choice.chosen == ("a", "b")
    assert choice.ids(choice.decision.close) == ("b", "c")
    assert ds.choose(ballots, top=2, rule="lottery").lottery.chances.tolist() == [1, 0.5, 0.5, 0]


def test_the_order_of_voters_and_items_is_irrelevant():
    rng = np.random.default_rng(0)
    points, costs = rng.random((300, 12)) < 0.3, rng.integers(1, 5, 12) * 100

    def chosen(voters, items):
        names = np.array(oracles.names(12))[items]
        read = ds.Preferences.from_ratings(points[voters][:, items], names)
        ballots = described(replace(read, ballot="approval"), costs[items].tolist())
        return ds.choose(ballots, budget=1500, rule="equal-shares").chosen

    assert chosen(np.arange(300), np.arange(12)) == chosen(
        rng.permutation(300), rng.permutation(12)
    )


def test_a_sparse_pabulib_file_gives_the_support_that_its_grid_holds(shared):
    votes = ds.read_preferences(shared / "budgets/Poland_Wieliczka_2023_Green_Budget.pb")
    assert isinstance(votes.answers, FilledGrid)
    quick, slow = (
        Support.of(votes),
        Support.of(replace(votes, held=ScoreGrid(votes.answers.scores))),
    )
    assert quick.voter.tolist() == slow.voter.tolist()
    assert (
        quick.totals.tolist() == slow.totals.tolist() == votes.answers.scores.sum(axis=0).tolist()
    )

"""The best list and the greedy one within quotas, against trying every list."""

import numpy as np
import pytest

import dissensus as ds
from dissensus.choosing.best import Knapsack
from dissensus.choosing.rules import best_list
from tests.choosing.oracles import call, described, names, positions


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr("dissensus.ranking.worth.DRAWS", 20)


@pytest.mark.parametrize("seed", range(60))
def test_best_equals_brute_force_and_greedy_the_first_list_in_order(seed):
    case = call(seed)
    if not (lists := case.lists):
        with pytest.raises(ds.InputError, match="cannot be met"):
            case.choose()
        return
    choice = case.choose()
    merit = choice.contest.worth.mean
    assert case.allows(positions(choice))
    assert merit[choice.decision.picked].sum() == pytest.approx(
        max(merit[[*one]].sum() for one in lists), abs=1e-9
    )
    first = max(lists, key=lambda one: [item in one for item in choice.contest.order])
    assert positions(case.choose(rule="greedy")) == first


@pytest.mark.parametrize("seed", range(3))
def test_the_chances_are_those_of_solving_every_draw_exactly(seed):
    choice = call(seed, size=30, quotas=1, money=True).choose()
    contest = choice.contest
    exact = np.mean(
        [
            best_list(d.astype(float), contest.limits, contest.about.ids)[0]
            for d in contest.worth.draws
        ],
        0,
    )
    found = Knapsack(contest.limits).chances(contest.worth.draws, choice.decision.picked)
    assert np.abs(found - exact).mean() < 0.02


def test_not_a_cent_is_overspent():
    reviews = ds.Preferences.from_ratings([[9, 9, 2], [9, 8, 3], [8, 9, 2]], names(3))
    priced = described(reviews, [50_000_000, 50_000_000.01, 49_000_000])
    assert ds.choose(priced, budget=100_000_000).chosen == ("p00", "p02")
    assert ds.choose(priced, budget="100,000,000.01").spent == 100_000_000.01


def test_where_one_is_best_the_lowest_scores_win(write):
    rows = [
        f"{item},r{who},{score + who / 10}"
        for item, score in zip("abc", (4, 1, 2), strict=True)
        for who in range(3)
    ]
    file = write("\n".join(["proposal,reviewer,score", *rows]))
    about = write("id,cost\na,1\nb,1\nc,1", "about.csv")
    found = ds.choose(file, budget=2, lower="score", about=about).to_dict()
    assert found["chosen"] == ["b", "c"]
    assert [row["mean"] for row in found["items"]] == [1.1, 2.1, 4.1]


def test_a_harsh_reviewer_does_not_sink_their_pile():
    """Each of the first twelve has one review by the harsh one, and each of the rest none."""
    scores = np.full((5, 24), np.nan)
    for item, quality in enumerate(np.linspace(8, 5, 24)):
        scores[1 + item % 4, item] = quality
        scores[0 if item < 12 else 1 + (item + 1) % 4, item] = quality - 4 * (item < 12)
    assert len({*np.argsort(-np.nanmean(scores, axis=0))[:8]} & {*range(8)}) < 3
    reviews = ds.Preferences.from_ratings(scores, names(24))
    assert len(positions(ds.choose(reviews, top=8)) & {*range(8)}) >= 7


@pytest.mark.parametrize("seed", range(8))
def test_among_many_items_best_equals_dynamic_programming(seed):
    case = call(seed, size=80, quotas=0, money=True)
    choice = case.choose()
    merit, most = choice.contest.worth.mean, np.zeros(case.budget + 1)
    for worth, cost in zip(merit, case.costs, strict=True):
        most[cost:] = np.maximum(most[cost:], most[:-cost] + worth)
    assert merit[choice.decision.picked].sum() == pytest.approx(most[-1], abs=1e-8)


def test_noise_gets_no_sure_place():
    scores = np.random.default_rng(2).integers(1, 10, (5, 20))
    choice = ds.choose(ds.Preferences.from_ratings(scores), top=5)
    assert choice.decision.close.all()
    assert choice.decision.probability.sum() == pytest.approx(5, abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 5}, "Nothing fits a budget of 5: the cheapest item, p00, costs 10"),
        ({"top": 9}, "There is no top 9 among 4 items"),
        (
            {"top": 2, "quota": "track=A:3.."},
            "“at least 3 with track A” cannot be met: the votes offer 2",
        ),
        (
            {"top": 3, "quota": ["track=A:2", "size=big:0..9", "track=B:2.."]},
            "A” and “at least 2 with track B” .* 4 places",
        ),
        ({"budget": 50, "quota": "track=B:2"}, "a budget of 50: that takes at least 70"),
        ({"top": 3, "quota": "track:..1"}, "at most 2 could be filled"),
        ({"top": 2, "quota": ["track=B:2", "size=big:0"]}, "cannot be met together"),
        ({"top": 2, "quota": "track=A:2..1"}, "at least 2 and at most 1"),
        ({"top": 2, "quota": "trak=A:1"}, "Did you mean 'track'"),
        ({"top": 2, "quota": "track=Z:1"}, "There is no track 'Z'"),
        ({"top": 2, "quota": "track=A"}, "Write it as track=Health:2..5"),
        ({"top": 2, "budget": 50}, "not both"),
        ({}, "How much is there to give out"),
        ({"budget": -1}, "above 0"),
        ({"budget": float("nan")}, "above 0"),
        ({"top": 2, "completion": "none"}, "applies to equal-shares"),
        ({"top": 2, "capacity": 2}, "Add `assign`"),
    ],
)
def test_impossible_limits_name_the_clash(options, message):
    reviews = ds.Preferences.from_ratings([[4, 3, 2, 1]] * 2, names(4))
    priced = described(reviews, [10, 20, 30, 40], track="AABB", size=["small"] * 3 + ["big"])
    with pytest.raises(ds.InputError, match=message):
        ds.choose(priced, **options)


@pytest.mark.parametrize("rule", ["best", "greedy", "lottery"])
def test_what_nobody_judged_is_not_chosen(rule):
    reviews = ds.Preferences.from_ratings([[9, 2, 1, None], [8, 3, 1, None]], names(4))
    for limit in ({"top": 2}, {"budget": 2}):
        last = ds.choose(described(reviews, [1] * 4), rule=rule, **limit).to_dict()["items"]
        (unread,) = (row for row in last if row["item"] == "p03")
        assert (unread["probability"], unread["reason"]) == (0, "Nobody judged it.")

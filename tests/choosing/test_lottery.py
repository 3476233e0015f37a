"""The lottery keeps its chances and its limits, and can be repeated by hand."""

import hashlib

import numpy as np
import pytest

import dissensus as ds
from tests.choosing.oracles import call, described, names, positions


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr("dissensus.ranking.worth.DRAWS", 60)


@pytest.mark.parametrize("seed", range(40))
def test_every_draw_keeps_the_limits_and_no_worse_item_is_favoured(seed):
    case = call(seed, size=10)
    if not case.lists:
        with pytest.raises(ds.InputError, match="cannot be met"):
            case.choose(rule="lottery")
        return
    choice = case.choose(rule="lottery")
    lottery, merit = choice.lottery, choice.contest.worth.mean
    assert all(case.allows({*np.flatnonzero(lottery.draw(each))}) for each in range(100))
    strata, fits = choice.contest.limits.strata, ~lottery.too_dear
    rivals = (merit[:, None] >= merit) & (strata[:, None] == strata) & fits[:, None]
    assert (lottery.chances[:, None] >= lottery.chances)[rivals].all()


@pytest.mark.parametrize("money", [False, True])
def test_over_many_draws_each_item_wins_as_often_as_stated(money):
    lottery = call(5, size=20, quotas=1, money=money).choose(rule="lottery").lottery
    stated = lottery.chances
    assert len(lottery.pool) > 3
    seen = np.mean([lottery.draw(seed) for seed in range(3000)], axis=0)
    assert (np.abs(seen - stated) <= 4 * np.sqrt(stated * (1 - stated) / 3000)).all()


def test_the_seed_changes_the_draw_and_not_the_chances():
    choices = [call(3, size=20, quotas=0).choose(rule="lottery", seed=seed) for seed in range(6)]
    assert len({choice.chosen for choice in choices}) > 1
    assert len({choice.decision.probability.tobytes() for choice in choices}) == 1


def test_a_budget_is_nearly_used_up_in_every_draw():
    for seed in range(5):
        case = call(seed, size=30, quotas=0, money=True)._replace(budget=40_000)
        lottery = case.choose(rule="lottery").lottery
        spent = [lottery.draw(each) @ np.array(case.costs) for each in range(100)]
        assert np.mean(spent) > 37_000
        assert 34_000 < min(spent) <= max(spent) <= 40_000


def test_a_quota_that_no_draw_would_break_changes_no_chance():
    case = call(5, size=20, quotas=0, money=True)
    loose = case._replace(quotas=[("track", "A", 0, 19)])
    free, bound = (one.choose(rule="lottery").lottery.chances for one in (case, loose))
    assert free.tolist() == bound.tolist()


def test_a_quota_can_pass_over_a_better_item_that_is_too_dear_for_it():
    reviews = ds.Preferences.from_ratings([[9, 8, 4, 2], [9, 7, 5, 1]] * 3, names(4))
    votes = described(reviews, [50, 70, 20, 20], track="ABBB")
    choice = ds.choose(votes, budget=100, quota="track=B:2..", rule="lottery")
    assert choice.chosen == ("p00", "p02", "p03")
    assert "more than the sure ones and the quotas leave" in choice.reasons[1]


@pytest.mark.parametrize("money", [False, True])
def test_anyone_can_repeat_the_draw_from_what_is_published(money):
    choice = call(5, size=20, quotas=0, money=money).choose(rule="lottery", seed=20260131)
    published = choice.to_dict()
    number = int(hashlib.sha256(b"20260131").hexdigest()[:8], 16) / 16**8
    line = published["lottery"]["line"]
    drawn = {one["item"] for one in line if one["start"] <= number < one["end"]}
    sure = {one["item"] for one in published["items"] if one["probability"] == 1}
    assert drawn
    assert drawn | sure == set(published["chosen"])


def test_clear_scores_leave_nothing_to_draw():
    reviews = ds.Preferences.from_ratings(
        [[9, 9, 2, 1], [9, 8, 1, 2]] * 4, ["p0", "p1", "p2", "p3"]
    )
    choice = ds.choose(reviews, top=2, rule="lottery")
    assert (positions(choice), choice.lottery.pool) == ({0, 1}, ())


def test_where_nothing_tells_items_apart_none_is_ruled_out():
    lottery = ds.choose(
        ds.Preferences.from_ratings(np.full((3, 60), 5)), top=2, rule="lottery"
    ).lottery
    assert lottery.chances == pytest.approx(np.full(60, 2 / 60))

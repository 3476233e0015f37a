"""The lottery keeps its chances and its limits, and can be repeated by hand."""

import hashlib

import numpy as np
import pytest

import dissensus as ds
from tests.choosing.oracles import call, positions


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr("dissensus.ranking.worth.DRAWS", 60)


@pytest.mark.parametrize("seed", range(40))
def test_every_draw_keeps_the_limits_and_no_worse_item_is_favoured(seed):
    case = call(seed, size=10)
    try:
        choice = case.choose(rule="lottery")
    except ds.InputError as error:
        assert not case.lists or ("No lottery keeps" in str(error) and case.budget and case.quotas)  # noqa: PT017
        return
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


def test_anyone_can_repeat_the_draw_from_what_is_published():
    choice = call(5, size=20, quotas=0, money=False).choose(rule="lottery", seed=20260131)
    published = choice.to_dict()
    number = int(hashlib.sha256(b"20260131").hexdigest()[:8], 16) / 16**8
    line = published["lottery"]["line"]
    drawn = {
        one["item"] for one in line for k in range(20) if one["start"] <= number + k < one["end"]
    }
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

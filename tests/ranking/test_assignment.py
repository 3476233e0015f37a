"""The next round: within capacity, never against a conflict or twice, and where it counts."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import dissensus as ds
from benchmarks import panels


def first_round(seed, **world):
    panel = panels.simulated(np.random.default_rng(seed), **world)
    return panel, panels.preferences(panel, panel.seen)


@pytest.mark.parametrize("top", [None, 8])
@pytest.mark.parametrize("capacity", [1, 4, 100])
def test_the_sheet_keeps_its_promises(capacity, top):
    panel, reviews = first_round(capacity, items=40, reviewers=10)
    barred = np.random.default_rng(0).random(panel.seen.shape) < 0.4
    conflicts = pl.DataFrame(
        [(f"R{a}", b) for a, b in np.argwhere(barred).tolist()], ["reviewer", "item"], orient="row"
    )
    sheet = ds.rank(reviews, top=top, assign=True, capacity=capacity, conflicts=conflicts).to_frame(
        "assignments"
    )
    pairs = [(int(who[1:]), int(what)) for who, what in sheet.select("reviewer", "item").rows()]
    assert len(set(pairs)) == len(pairs) >= 10
    assert not any(barred[pair] or panel.seen[pair] for pair in pairs)
    assert max(Counter(sheet["reviewer"]).values()) <= capacity


def test_committees_are_linked():
    panel, reviews = first_round(0, committees=3, items=60, reviewers=15)
    found = ds.choose(reviews, top=10, assign=True, capacity=2)
    assert found.contest.worth.merit.communities.parts == 3
    seen = panel.seen.copy()
    seen[[int(name[1:]) for name in found.assignment.reviewer], found.assignment.item] = True
    assert (
        ds.choose(panels.preferences(panel, seen), top=10).contest.worth.merit.communities.parts
        == 1
    )


def test_half_the_reviews_settle_as_much_as_an_even_round():
    generators = (np.random.default_rng(seed) for seed in range(12))
    _, even, aimed = np.mean(
        [panels.second_round(panels.simulated(g), g, 1) for g in generators], 0
    )
    assert 2 * aimed[0] <= even[0]
    assert aimed[1] <= even[1]


def test_the_list_beats_the_plain_mean_where_reviewers_differ():
    runs = [panels.held_out(panels.simulated(np.random.default_rng(seed))) for seed in range(15)]
    plain, ours = np.mean(runs, axis=0)
    assert ours > plain


def test_votes_without_reviewers_are_refused(examples):
    for file in ("arena.csv", "club_top_three.csv"):
        with pytest.raises(ds.InputError, match="reviewers who have names"):
            ds.rank(examples / file, top=2, assign=True)

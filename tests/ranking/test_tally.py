import numpy as np
import pytest
from hypothesis import given

import dissensus as ds
from dissensus.ranking import counting
from tests.ranking.oracles import comparisons
from tests.ranking.profiles import pair_profiles, profiles


def counted_by_hand(scores, weights):
    above = scores[:, :, None] > scores[:, None, :]
    both = ~np.isnan(scores[:, :, None] + scores[:, None, :])
    return np.tensordot(weights, above, 1), np.tensordot(weights, both, 1)


def assert_counts(tally, wins, answered):
    pairs = ~np.eye(len(wins), dtype=bool)
    np.testing.assert_array_equal(tally.wins, wins)
    np.testing.assert_array_equal(tally.answered[pairs], answered[pairs])


@given(profiles() | pair_profiles())
def test_wins_count_strict_preferences(profile):
    expected = [
        [sum((a, b) in voter for voter in profile.voters) for b in profile.items]
        for a in profile.items
    ]
    assert ds.Tally.of(profile.preferences).wins.tolist() == expected


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("shape", [(3, 5), (70, 301), (4500, 33), (1, 1)])
@pytest.mark.parametrize(
    ("spread", "blanks", "heaviest"),
    [(4, 0, 1), (4, 0.3, 9), (None, 0.1, 10**5), (10**9, 0, 10**10)],
)
def test_every_way_of_counting_agrees(monkeypatch, compiled, shape, spread, blanks, heaviest):
    monkeypatch.setattr(counting, "_WORTH_LOADING_NUMBA", 0 if compiled else np.inf)
    monkeypatch.setattr(counting, "_KERNEL", "never loaded")
    rng = np.random.default_rng(0)
    scores = rng.integers(spread, size=shape).astype(float) if spread else rng.normal(size=shape)
    scores[rng.random(shape) < blanks] = np.nan
    weights = rng.integers(1, heaviest + 1, shape[0])
    tally = ds.Tally.of(ds.Preferences.from_ratings(scores, weights=weights))
    assert_counts(tally, *counted_by_hand(scores, weights))


def test_sparse_scores_count_like_a_grid():
    rng = np.random.default_rng(1)
    scores = np.where(rng.random((300, 60)) < 0.05, rng.integers(4, size=(300, 60)), np.nan)
    grid = ds.Preferences.from_ratings(scores, weights=rng.integers(1, 4, 300))
    sparse = ds.Preferences.of(
        grid.answers.entries(),
        "ratings",
        items=grid.items,
        voters=grid.voters,
        weights=grid.weights,
    )
    assert_counts(ds.Tally.of(sparse), *counted_by_hand(scores, grid.weights))
    ranking = ds.selective(sparse.unranked_last()).spamaj
    assert ranking == ds.selective(grid.unranked_last()).spamaj


def test_scores_that_differ_in_the_last_digit_stay_apart():
    tally = ds.Tally.of(ds.Preferences.from_ratings([[1.0, 1.0 + 1e-15, 2**24 + 1, 2**24]]))
    assert (tally.wins[1, 0], tally.wins[2, 3]) == (1, 1)


def test_a_voter_counts_once_for_a_pair_they_answered_often():
    rows = [("x", "a", "b", 1), ("x", "b", "a", -1), ("x", "a", "b", -1)]
    rows += [("y", "a", "b", 1), ("y", "a", "b", 0)]
    counts = ds.Tally.of(ds.Preferences.from_pairs(rows)).between("a", "b")
    assert (counts.prefer_first, counts.prefer_second, counts.tied, counts.blank) == (1, 0, 1, 0)


@given(profiles(max_items=12) | pair_profiles())
def test_overruled_counts_each_voters_opposed_pairs(profile):
    preferences = profile.preferences
    ranking = ds.selective(preferences).spamaj
    reverse = {(lower, upper) for upper, lower in comparisons(ranking.tiers)}
    counts = np.repeat(ds.overruled(preferences, ranking), preferences.weights)
    assert counts.tolist() == [len(voter & reverse) for voter in profile.voters]

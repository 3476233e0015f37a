import pickle
import tracemalloc
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
    monkeypatch.setattr(counting, "_MOST_ITEMS_ALWAYS_WIDE", 0)
    assert_counts(ds.Tally.of(tally.preferences), tally.wins, tally.answered)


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
    for most_compared in (0, 255):  # by sorting, and by comparing
        with mock.patch("dissensus.ranking.overruled._MOST_COMPARED", most_compared):
            counts = np.repeat(ds.overruled(preferences, ranking), preferences.weights)
        assert counts.tolist() == [len(voter & reverse) for voter in profile.voters]


@pytest.mark.parametrize("shape", [(1, 21), (70, 301), (1700, 40)])
@pytest.mark.parametrize(
    ("spread", "blanks", "heaviest"),
    [(1, 0, 1), (4, 0.3, 9), (None, 0.1, 10**5), (30, 0.95, 1), (9000, 0, 10**10), (4, 1, 1)],
)
def test_borda_from_the_ballots_equals_borda_from_the_tally(shape, spread, blanks, heaviest):
    rng = np.random.default_rng(0)
    scores = rng.integers(-spread, spread, shape) * 1.0 if spread else rng.normal(size=shape)
    scores[rng.random(shape) < blanks] = np.nan
    weights = rng.integers(heaviest + 1, size=shape[0]) / 2 + (np.arange(shape[0]) == 0)
    for shift in (0, 35, -35):
        votes = ds.Preferences.from_ratings(scores + shift, weights=weights)
        direct, counted = ds.rank(votes, "borda"), ds.rank(ds.Tally.of(votes), "borda")
        assert direct.scores == counted.scores
        assert "stored" not in vars(direct.tally)
        assert pickle.loads(pickle.dumps(direct)).to_dict() == counted.to_dict()


@settings(max_examples=40)
@given(profiles(min_items=2) | pair_profiles(), st.sampled_from([1, 9, 25, 127, 9000]))
def test_narrow_counts_change_no_result(profile, weight):
    votes = replace(profile.preferences, weights=profile.preferences.weights * weight)

    def results():
        selecting = ds.rank(votes, top=1, why=votes.items[:2], ranges=True, estimate="none")
        rankings = [selecting, *(ds.rank(votes, rule) for rule in ("borda", "strict-selective"))]
        return [(each.to_dict(), each.to_frame("pairs").rows()) for each in rankings]

    wide = results()
    with mock.patch.object(counting, "_MOST_ITEMS_ALWAYS_WIDE", 0):
        assert results() == wide


@pytest.mark.parametrize(("most", "size"), [(127, 1), (128, 2), (2**15, 4), (2**31, 8)])
def test_large_tables_take_the_narrowest_type_that_fits(most, size):
    assert counting.count_type(20_000, most).itemsize == size


def test_a_page_about_many_items_takes_little_more_memory_than_two_bytes_a_pair(tmp_path):
    size, rng = 6000, np.random.default_rng(0)
    scores = np.where(rng.random((5, size)) < 0.4, np.nan, rng.integers(5, size=(5, size)))
    votes = ds.Preferences.from_ratings(scores)
    ds.write_page(ds.Preferences.from_ratings(scores[:, :9]), tmp_path / "imports.html")
    tracemalloc.start()
    try:
        ds.write_page(ds.rank(votes, top=100, estimate="none"), tmp_path / "page.html")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * size**2 + 30e6


def test_a_table_of_too_many_pairs_is_refused_before_any_work(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr("dissensus.data.limits.MAX_ITEMS_PAIRED", 2)
    file = write("item,Ann,Bob\nOak,1,2\nElm,2,3\nAsh,3,1\n", "trees_rankings.csv")
    with pytest.raises(ds.InputError, match=r"3 items makes a table of 6 rows.*`why`"):
        ds.rank(file).to_frame("pairs")
    monkeypatch.delattr(ds.Tally, "of")
    outcome = cli("rank", file, "--csv", tmp_path / "a.csv", "--pairs-csv", tmp_path / "b.csv")
    assert outcome.code == 2
    assert "6 rows" in outcome.err
    assert list(tmp_path.iterdir()) == [file]

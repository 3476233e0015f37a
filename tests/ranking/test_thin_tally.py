import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import dissensus as ds
from dissensus.data.answers import ScoreGrid
from dissensus.ranking import standings, tally
from dissensus.ranking.tally import ThinTally
from tests.ranking import simulate


def sparse_votes(seed, in_pairs):
    rng = np.random.default_rng(seed)
    if in_pairs:
        return simulate.arena(rng, items=8, votes=30, voters=200).preferences
    scores = np.where(rng.random((12, 8)) < 0.35, rng.integers(3, size=(12, 8)), np.nan)
    answers, weights = ScoreGrid(scores).entries(), rng.integers(1, 3, 12) / 2
    names = {"items": simulate.names(8), "voters": simulate.names(12)}
    return ds.Preferences.of(answers, "ratings", **names, weights=weights)


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([None, 0]))
def test_sparse_counts_give_what_the_full_table_gives(seed, in_pairs, tau):
    preferences = sparse_votes(seed, in_pairs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "_THIN", 0)
        assume(thin := ThinTally.counting(preferences))
    full, options = ds.Tally.of(preferences), {"estimate": "none", "why": preferences.items[:2]}
    one, other = (ds.rank(counts, tau=tau, **options) for counts in (thin, full))
    assert one.to_dict() | {"standings": 0} == other.to_dict() | {"standings": 0}
    assert one.standings.says_nothing
    assert other.standings.says_nothing
    assert one.to_frame("pairs").equals(other.to_frame("pairs").drop("claimed"))
    assert repr(thin) == repr(full)
    assert "wins" not in vars(thin)
    copy = pickle.loads(pickle.dumps(thin))
    assert np.array_equal(copy.wins, full.wins)
    assert np.array_equal(copy.answered, full.answered)


def test_a_pair_that_most_voters_answered_needs_the_full_table():
    rows = [(voter, "a", "b") for voter in range(3)]
    assert ThinTally.counting(ds.Preferences.from_pairs(rows, [*"ab", *range(50)])) is None


def test_exact_ranges_of_too_many_items_are_refused_before_counting(monkeypatch):
    monkeypatch.setattr(standings, "_MOST_ITEMS_WITH_CLAIMS", 3)
    monkeypatch.delattr(tally, "count_scores")
    with pytest.raises(ds.InputError, match="limit of 3 for exact rank ranges"):
        ds.rank(ds.Preferences.from_ranks([[1, 2, 3, 4]]), ranges=True)

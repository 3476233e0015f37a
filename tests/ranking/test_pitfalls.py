"""Faults that users of neighbouring ranking tools have met."""

import numpy as np
import pytest

import dissensus as ds

METHODS = ["selective", "borda", "copeland", "mc4", "kemeny", "bioconsert"]


def standings(rows, **options):
    return ds.estimate(ds.Preferences.from_pairs(rows, **options))


@pytest.mark.parametrize("method", METHODS)
def test_two_opposed_voters_are_one_tier_or_a_reported_tie_break(method):
    ranking = ds.rank(ds.Preferences.from_ranks([[1, 2], [2, 1]], "AB"), method)
    assert ranking.tiers == ({"A", "B"},) or ranking.by_name == {"A", "B"}


@pytest.mark.parametrize("method", METHODS)
def test_a_ballot_with_a_tie_and_a_gap_is_accepted(method):
    ranking = ds.rank(ds.Preferences.from_ranks([[1, 1, None]], "ABC"), method)
    assert ranking.tier_of[0] == ranking.tier_of[1]


def test_a_long_chain_keeps_its_order():
    chain = [(f"{link:02}", f"{link + 1:02}") for link in range(14)]
    preferences = ds.Preferences.from_pairs(chain * 30)
    names = sorted(preferences.items)
    assert [name for (name,) in ds.rank(preferences, "kemeny").tiers] == names
    assert [standing.item for standing in ds.estimate(preferences).standings] == names


def test_an_unbeaten_item_gets_finite_figures():
    estimate = standings([("A", "B"), ("B", "C")], weights=[3, 1])
    assert all(np.isfinite(part).all() for part in estimate.shares)


@pytest.mark.parametrize("method", ["borda", "copeland", "mc4"])
def test_rounding_never_splits_items_with_the_same_record(method):
    rows = [("top", twin) for twin in "vwxyz"] + [(twin, "last") for twin in "vwxyz"]
    assert set("vwxyz") in ds.rank(ds.Preferences.from_pairs(rows * 7), method).tiers


def test_a_rarely_compared_item_widens_only_its_own_range():
    rows = [("A", "B")] * 160 + [("B", "A")] * 40 + [("rare", "A"), ("B", "rare")]
    found = standings(rows)
    assert (found.standings["rare"].low, found.standings["rare"].high) == (1, 3)
    assert found.shares.low[0, 1] > 0.65


def test_integer_ids_come_back_as_they_were_written():
    preferences = ds.Preferences.from_pairs(np.array([[1, 10, 2, 1], [2, 10, 2, 1]]))
    assert ds.selective(preferences).spa0.tiers == ({"10"}, {"2"})

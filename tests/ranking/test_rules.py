"""The scoring rules, and what holds for every method of `rank`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from dissensus.ranking.method_names import METHODS
from tests.ranking import rule_oracles as oracle
from tests.ranking.profiles import pair_profiles, profiles


@pytest.mark.parametrize("method", ["borda", "copeland", "mc4"])
@given(profile=profiles() | pair_profiles())
def test_scores_and_their_ties_match_exact_arithmetic(method, profile):
    expected = getattr(oracle, method)(profile)
    ranking = ds.rank(profile.preferences, method)
    assert ranking.tiers == oracle.tiers_by(expected)
    assert dict(ranking.scores) == {item: float(score) for item, score in expected.items()}


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=40)
@given(profile=profiles())
def test_the_order_of_voters_and_items_is_irrelevant(method, profile):
    ballots = [ballot[::-1] for ballot in profile.ballots[::-1]]
    reverse = ds.Preferences.from_ranks(ballots, profile.items[::-1], weights=profile.weights[::-1])
    assert ds.rank(reverse, method) == ds.rank(profile.preferences, method)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=40)
@given(profile=profiles(), data=st.data())
def test_names_matter_only_where_that_is_reported(method, profile, data):
    new = dict(zip(profile.items, data.draw(st.permutations(profile.items)), strict=True))
    renamed = replace(profile.preferences, items=tuple(new.values()))
    before, after = ds.rank(profile.preferences, method), ds.rank(renamed, method)
    moved = {item for item, a, b in zip(new, before.tier_of, after.tier_of, strict=True) if a != b}
    assert moved <= getattr(before, "by_name", set())


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(profile=profiles())
def test_scaling_the_weights_changes_no_tier(method, profile):
    eighths = replace(profile, weights=tuple(weight * 3 / 8 for weight in profile.weights))
    assert ds.rank(eighths.preferences, method).tiers == ds.rank(profile.preferences, method).tiers


@pytest.mark.parametrize("method", METHODS)
def test_a_unanimous_order_is_returned(method):
    ballots = ds.Preferences.from_ranks([[3, 1, 1, 4]] * 3, "abcd")
    assert ds.rank(ballots, method).tiers == ({"b", "c"}, {"a"}, {"d"})


def test_scores_are_in_voters_when_weights_are_fractional():
    ballots = ds.Preferences.from_ranks([[1, 2], [2, 1]], "ab", weights=[1.5, 0.25])
    assert ds.rank(ballots, "borda").scores == {"a": 1.25, "b": -1.25}


def test_rounding_does_not_split_a_long_cycle():
    rotations = [np.roll(np.arange(1, 102), shift) for shift in range(101)]
    assert len(ds.rank(ds.Preferences.from_ranks(np.array(rotations)), "mc4").tiers) == 1


def test_mc4_keeps_the_order_of_a_chain_whose_scores_are_equal_as_floats():
    chain = ds.Preferences.from_pairs([(str(n), str(n + 1)) for n in range(39)])
    ranking = ds.rank(chain, "mc4")
    assert ranking.tiers == tuple({str(n)} for n in range(40))
    assert ranking.scores["1"] == ranking.scores["2"]


def test_the_default_is_selective_and_takes_tau_and_top(examples):
    jury = ds.read_preferences(examples / "jury_rankings.csv")
    path = ds.selective(jury)
    assert ds.rank(jury).tiers == path.spamaj.tiers
    assert ds.rank(jury, tau="1/7").tiers == path.at("1/7").tiers
    assert ds.rank(jury, top=3).tiers == path.top(3).tiers != path.spamaj.tiers


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "kemeney"}, "Did you mean 'kemeny'"),
        ({"method": "borda", "tau": 0}, "`tau` applies to selective.*, not to borda"),
        ({"strict": True}, "`strict` applies to kemeny and bioconsert"),
        ({"method": "bioconsert", "time_limit": 5}, "`time_limit` applies to kemeny"),
        ({"method": "kemeny", "time_limit": float("nan")}, "seconds above 0"),
    ],
)
def test_options_that_cannot_be_honoured_are_refused(options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.rank(ds.Preferences.from_ranks([[1, 2]]), **options)


@pytest.mark.parametrize("method", ["mc4", "kemeny", "bioconsert"])
def test_too_many_items_are_refused(method):
    with pytest.raises(ds.InputError, match="limit of 5,000"):
        ds.rank(ds.Preferences.from_ratings(np.zeros((1, 5001))), method)

"""Every method side by side."""

from itertools import combinations
from statistics import median

import numpy as np
import pytest
from hypothesis import given, settings

import dissensus as ds
from dissensus.ranking.comparison import RULES
from dissensus.ranking.robustness import change, dropped, flipped, units_per_voter
from tests.ranking.profiles import pair_profiles, profiles
from tests.ranking.rule_oracles import sign


def ordered_pairs(ranking):
    return {(a, b) for upper, lower in combinations(ranking.tiers, 2) for a in upper for b in lower}


@settings(max_examples=30)
@given(profiles(min_items=2) | pair_profiles())
def test_metrics_match_their_definitions(profile):
    voters, pairs = profile.voters, len(profile.items) * (len(profile.items) - 1) / 2
    for name, method in ds.compare(profile.preferences, repeats=1).methods.items():
        claims = ordered_pairs(method.ranking)
        opposed = [sum((b, a) in voter for a, b in claims) / pairs for voter in voters]
        dissent = max((sum(claim not in voter for voter in voters) for claim in claims), default=0)
        assert method.disagreement == pytest.approx(sum(opposed) / len(voters))
        assert method.median_disagreement == pytest.approx(median(opposed))
        assert method.abstention == pytest.approx(1 - len(claims) / pairs)
        assert method.dissent == dissent / len(voters)
        assert name not in RULES or method.ranking == ds.rank(profile.preferences, name)


@settings(max_examples=50)
@given(profiles())
def test_changes_are_counted_pair_by_pair(profile):
    before, after = ds.rank(profile.preferences, "borda"), ds.rank(profile.preferences, "kemeny")
    sides = [
        [sign(int(ranking.tier_of[i] - ranking.tier_of[j])) for ranking in (before, after)]
        for i, j in combinations(range(len(profile.items)), 2)
    ]
    assert change(before, after)[:3] == (
        sum(was * now < 0 for was, now in sides),
        sum(was == 0 != now for was, now in sides),
        sum(now == 0 != was for was, now in sides),
    )


def test_a_tenth_of_the_answers_is_dropped_or_flipped():
    ballots = [[1, 2], [1, 1], [1, None]]
    tally = ds.Tally.of(ds.Preferences.from_ranks(ballots, "ab", weights=[10**6] * 3))
    fewer = dropped(tally, 1, np.random.default_rng(0)).between("a", "b")
    turned = flipped(tally, 1, np.random.default_rng(0)).between("a", "b")
    for counts, expected in ((fewer, (0.9, 0, 0.9, 1.2)), (turned, (0.9, 0.1, 1, 1))):
        found = counts.prefer_first, counts.prefer_second, counts.tied, counts.blank
        assert np.array(found) / 10**6 == pytest.approx(expected, abs=0.002)


def test_fractional_weights_vary_as_their_voters_would():
    rng = np.random.default_rng(0)
    weights = rng.lognormal(sigma=0.5, size=200) / 200
    ballots = ds.Preferences.from_ranks([[1, 2]] * 200, "ab", weights=weights)
    tally, lump = ds.Tally.of(ballots), units_per_voter(ballots)
    ours = [flipped(tally, lump, rng).between("a", "b").prefer_second for _ in range(1000)]
    by_voter = (rng.random((1000, 200)) < 0.1) @ weights
    assert np.mean(ours) == pytest.approx(by_voter.mean(), rel=0.05)
    assert np.std(ours) == pytest.approx(by_voter.std(), rel=0.1)


def test_a_seed_repeats_whatever_the_threads_and_the_order_of_the_input(monkeypatch):
    ratings, names = np.random.default_rng(0).integers(9, size=(9, 12)), "abcdefghijkl"
    ballots = ds.Preferences.from_ratings(ratings, names)
    first = ds.compare(ballots, repeats=9, seed=3)
    assert ds.compare(ballots, repeats=9, seed=4).methods != first.methods
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    reverse = ds.Preferences.from_ratings(ratings[::-1, ::-1], names[::-1])
    assert ds.compare(reverse, repeats=9, seed=3) == first


def test_unproved_repeats_are_not_counted_as_proved(monkeypatch):
    ballots = ds.Preferences.from_ratings(np.random.default_rng(0).random((9, 20)))
    assert ds.compare(ballots, repeats=3).proved == {"drop": 3, "flip": 3}
    monkeypatch.setattr("dissensus.ranking.compare._WORK_PER_REPEAT", 1)
    assert ds.compare(ballots, repeats=10).proved == {"drop": 0, "flip": 0}


def figures(method):
    rates = (round(100 * rate, 1) for rate in (method.disagreement, method.abstention))
    return (*rates, method.tiers, method.top_items)


def test_the_nba_row_of_the_paper(shared):
    ballots = ds.read_preferences(shared / "spa/nba_coach_2021_rankings.csv")
    result = ds.compare(ballots)
    assert {name: figures(method) for name, method in result.methods.items()} == {
        "spa0": (0, 100, 1, 7),
        "spamin": (2.0, 42.9, 2, 3),
        "spamaj": (6.4, 28.6, 4, 1),
        "borda": (8.3, 0, 7, 1),
        "copeland": (7.9, 4.8, 6, 1),  # published: 8.3 and 7 tiers; see docs/evidence/rules.md
        "mc4": (7.9, 4.8, 6, 1),
        "kemeny": (6.4, 28.6, 4, 1),  # published: the strict order below
        "bioconsert": (6.4, 28.6, 4, 1),
    }
    assert round(100 * ds.rank(ballots, "kemeny", strict=True).disagreement, 1) == 8.1
    assert result.methods["borda"].drop.inversions == 1 / 21
    assert [place.depends_on_rule for place in result.places[:3]] == [True, True, False]
    assert result.places[0].holders["borda"] == {"Tom Thibodeau"}


def test_the_csrankings_row_of_the_paper(shared):
    result = ds.compare(ds.read_preferences(shared / "spa/csrankings_rankings.csv"), repeats=1)
    found = {name: figures(method) for name, method in result.methods.items()}
    for name in ("kemeny", "bioconsert"):  # equal optima differ in their number of tiers
        assert (found.pop(name)[0], result.methods[name].ranking.cost) == (11.3, 13_070)
    assert found == {
        "spa0": (0, 100, 1, 175),
        "spamin": (0, 98.9, 2, 1),
        "spamaj": (0.1, 95.5, 3, 1),
        "borda": (12.2, 0.1, 160, 1),
        "copeland": (11.9, 0.3, 138, 1),
        "mc4": (12.0, 0, 171, 1),
    }


def test_limits_are_stated():
    with pytest.raises(ds.InputError, match="limit of 2,000"):
        ds.compare(ds.Preferences.from_ratings(np.zeros((1, 2001))))
    with pytest.raises(ds.InputError, match="`repeats` is 0"):
        ds.compare(ds.Preferences.from_ranks([[1, 2]]), repeats=0)

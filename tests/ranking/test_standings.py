from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import dissensus as ds
from dissensus.ranking.graphs import strong_components
from tests.ranking.profiles import every_tau, pair_profiles, profiles

ANY_PROFILE = st.one_of(profiles(), pair_profiles())


def reaches(arcs, start, goal):
    seen, frontier = set(), {start}
    while frontier:
        seen |= frontier
        frontier = {lower for upper, lower in arcs if upper in frontier} - seen
    return goal in seen


def slow_claims(profile, tau):
    """The pairs that, at some limit up to τ, hold and lie on no cycle of pairs that hold."""
    voters = profile.voters
    dissent = {pair: sum(pair not in v for v in voters) for pair in permutations(profile.items, 2)}
    claims = set()
    for allowed in range(int(tau * len(voters)) + 1):
        holding = {pair for pair, count in dissent.items() if count <= allowed}
        claims |= {(a, b) for a, b in holding if not reaches(holding, b, a)}
    return claims


@given(ANY_PROFILE, st.data())
def test_claims_match_their_definition_and_never_cycle(profile, data):
    tau = data.draw(st.sampled_from(every_tau(profile)))
    claims = set(ds.standings(profile.preferences, tau=tau).claims)
    assert claims == slow_claims(profile, tau)
    assert not any(reaches(claims, lower, upper) for upper, lower in claims)


@given(ANY_PROFILE, st.data())
def test_claims_include_all_that_the_tiers_say(profile, data):
    tau = data.draw(st.sampled_from(every_tau(profile)))
    claims = ds.standings(profile.preferences, tau=tau).claims
    tiers = ds.selective(profile.preferences).at(tau).tiers
    for place, upper in enumerate(tiers):
        assert all((a, b) in claims for a in upper for tier in tiers[place + 1 :] for b in tier)


@given(profiles(max_items=5, min_items=2))
def test_every_order_that_respects_the_claims_respects_the_ranges_and_verdicts(profile):
    found = ds.standings(profile.preferences, top=1)
    claims = list(found.claims)
    for order in permutations(profile.items):
        if all(order.index(a) < order.index(b) for a, b in claims):
            assert all(one.low <= order.index(one.item) + 1 <= one.high for one in found)
            assert found.shortlist("in") in ((), order[:1])
            assert order[0] not in found.shortlist("out")


@given(st.integers(0, 10**6), st.integers(1, 70))
def test_strong_components_match_scipy(seed, size):
    arcs = np.random.default_rng(seed).random((size, size)) < 1.5 / size
    count, labels = connected_components(arcs, connection="strong")
    found = {frozenset(nodes.tolist()) for nodes in strong_components(arcs)}
    assert found == {frozenset(np.flatnonzero(labels == label).tolist()) for label in range(count)}


@pytest.mark.parametrize(
    ("ballots", "reason"),
    [
        ([[1, 2, 3], [2, 1, 3]] * 2, "disagreement"),
        ([[1, 1, 3], [1, 1, 3], [1, 2, 3]], "near_tie"),
        ([[1, 2, 3], [1, None, 3], [None, 1, 3]], "too_few_votes"),
    ],
)
def test_an_undecided_item_says_why(ballots, reason):
    found = ds.standings(ds.Preferences.from_ranks(ballots, "abc"), top=1)
    assert (found["a"].shortlist, found["a"].reason) == ("undecided", reason)
    assert (found["c"].shortlist, found["c"].reason) == ("out", None)


@pytest.mark.parametrize(
    ("places", "reason"), [([None] * 3 + [3], "too_few_votes"), ([0, 0, 9, 9], "disagreement")]
)
def test_one_straggler_no_longer_glues_the_tiers(places, reason):
    ballots = [[1, 1, 2, 2, 4, 4, place] for place in places]
    preferences = ds.Preferences.from_ranks(ballots, "abcdefx")
    assert len(ds.selective(preferences).spamaj.tiers) == 1
    core = ds.standings(preferences).core
    assert core.tiers == (set("ab"), set("cd"), set("ef"))
    assert [(one.item, one.first, one.last, one.reason) for one in core.stragglers] == [
        ("x", 1, 3, reason)
    ]


def test_no_member_of_a_perfect_cycle_is_singled_out():
    found = ds.standings(ds.Preferences.from_ranks([[1, 2, 3], [3, 1, 2], [2, 3, 1]], "abc"))
    assert found.claims.cycles == (set("abc"),)
    assert found.says_nothing
    assert (found.core.tiers, found.core.stragglers) == ((set("abc"),), ())


@given(profiles(max_items=12), st.data())
def test_core_tiers_keep_the_guarantee(profile, data):
    tau, voters = data.draw(st.sampled_from(every_tau(profile))), profile.voters
    core = ds.standings(profile.preferences, tau=tau).core
    spans = core.spans()
    assert sorted(spans) == list(profile.items)
    assert len(core.stragglers) <= 1
    aside = {one.item for one in core.stragglers}
    for a, b in permutations(profile.items, 2):
        if spans[a][1] < spans[b][0] and not {a, b} <= aside:
            assert Fraction(sum((a, b) not in voter for voter in voters), len(voters)) <= tau


@given(st.integers(0, 10**6))
def test_renaming_and_reordering_items_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    ranks, names = np.arange(24) + rng.normal(0, 3, (4, 24)), np.array(list(map(str, range(24))))
    shuffle, renamed = rng.permutation(24), rng.permutation(names)
    one = ds.standings(ds.Preferences.from_ranks(ranks, names)).core.spans()
    other = ds.standings(
        ds.Preferences.from_ranks(ranks[:, shuffle], renamed[shuffle])
    ).core.spans()
    assert [one[name] for name in names] == [other[name] for name in renamed]


def test_csrankings_orders_most_pairs_where_tiers_order_almost_none(shared):
    preferences = ds.read_preferences(shared / "spa/csrankings_rankings.csv")
    assert round(ds.standings(preferences, tau=0.2).claims.share, 2) == 0.73
    assert ds.standings(preferences, tau=0.4).claims.share > 0.73

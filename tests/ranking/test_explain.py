from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dissensus as ds
from tests.ranking.oracles import dissenters
from tests.ranking.profiles import every_tau, pair_profiles, profiles


@given(profiles(min_items=2) | pair_profiles(), st.data())
def test_chains_join_the_two_items_by_pairs_that_cannot_be_split(profile, data):
    first, second, *_ = data.draw(st.permutations(profile.items))
    tau = data.draw(st.sampled_from(every_tau(profile)))
    path, voters = ds.selective(profile.preferences), profile.voters
    why = ds.why(path, first, second, tau)
    assert why.share_a_tier == any({first, second} <= tier for tier in path.at(tau).tiers)
    assert why.share_a_tier == (why.parting is None or why.parting.tau > tau)
    if why.share_a_tier:
        for chain, ends in (
            (why.blocks_first, (first, second)),
            (why.blocks_second, (second, first)),
        ):
            assert (chain[0].first, chain[-1].second) == ends
            assert all(link.second == following.first for link, following in pairwise(chain))
            assert all(dissenters(voters, k.first, k.second) > tau * len(voters) for k in chain)


def test_a_unanimous_pair_can_be_bound_by_a_third_item():
    path = ds.selective(ds.Preferences.from_ranks([[1, 2, 1], [1, 2, 2]], "abz"))
    chain = ds.why(path, "a", "b").blocks_first
    assert [(link.first, link.second) for link in chain] == [("a", "z"), ("z", "b")]


@pytest.mark.parametrize(
    ("ranks", "cause"),
    [
        ([[1, 2], [2, 1]], "disagreement"),
        ([[1, 2, 3], [2, 3, 1], [3, 1, 2]], "disagreement"),
        ([[1, 2], [1, 1], [1, 1]], "ties"),
        ([[1, 2], [1, None], [None, 1]], "blanks"),
        ([[1, 1], [1, None]], "ties and blanks"),
    ],
)
def test_one_tier_names_its_cause(ranks, cause):
    assert ds.why_one_tier(ds.selective(ds.Preferences.from_ranks(ranks)).spamaj).cause == cause


def test_two_tiers_need_no_excuse():
    assert ds.why_one_tier(ds.selective(ds.Preferences.from_ranks([[1, 2]])).spamaj) is None

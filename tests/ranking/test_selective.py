from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dissensus as ds
from dissensus.experiments.published_algorithms import algorithm_2
from dissensus.ranking import selective as selective_module
from tests.ranking.oracles import (
    algorithm_1,
    arc_weights,
    best_by_brute_force,
    comparisons,
    dissenters,
    named,
)
from tests.ranking.profiles import every_tau, pair_profiles, profiles

ANY_PROFILE = profiles() | pair_profiles()


def path_of(ranks, items="abcdef", **options):
    return ds.selective(ds.Preferences.from_ranks(ranks, items[: len(ranks[0])], **options))


def spelled(ranking):
    return " ".join("".join(sorted(tier)) for tier in ranking.tiers)


@given(ANY_PROFILE)
def test_path_equals_algorithm_1_at_every_tau(profile):
    path = ds.selective(profile.preferences)
    for tau in every_tau(profile):
        assert path.at(tau).tiers == algorithm_1(profile.items, profile.voters, tau)


@given(ANY_PROFILE)
def test_path_has_the_rankings_of_algorithm_2(profile):
    path = ds.selective(profile.preferences)
    found = dict(algorithm_2(arc_weights(profile.items, profile.voters), len(profile.voters)))
    assert {step.tau for step in path.steps} <= found.keys()
    assert all(path.at(tau).tiers == named(profile.items, tiers) for tau, tiers in found.items())


@given(profiles(max_items=4, max_voters=5) | pair_profiles(max_items=4, max_voters=5))
def test_path_is_the_unique_optimum(profile):
    path = ds.selective(profile.preferences)
    for tau in every_tau(profile):
        assert [path.at(tau).tiers] == best_by_brute_force(profile.items, profile.voters, tau)


@given(profiles(max_items=12))
def test_working_in_blocks_changes_nothing(monkeypatch, profile):
    whole = ds.selective(profile.preferences)
    with monkeypatch.context() as patch:
        patch.setattr(selective_module, "_CELLS_AT_ONCE", 25)
        assert ds.selective(profile.preferences) == whole


@given(ANY_PROFILE)
def test_no_comparison_overrules_more_than_tau(profile):
    path, voters = ds.selective(profile.preferences), profile.voters
    for tau in every_tau(profile):
        ranking = path.at(tau)
        worst = max((dissenters(voters, *pair) for pair in comparisons(ranking.tiers)), default=0)
        assert worst == ranking.dissenters <= tau * len(voters)


@given(ANY_PROFILE)
def test_a_condorcet_winner_is_recovered_exactly_when_there_is_one(profile):
    voters, path = profile.voters, ds.selective(profile.preferences)
    winners = [
        a
        for a in profile.items
        if all(2 * dissenters(voters, a, b) < len(voters) for b in profile.items if b != a)
    ]
    assert path.condorcet_winner == next(iter(winners), None)
    assert path.spamaj.tiers[0] == path.smith_set


@given(profiles(), st.data())
def test_claims_survive_any_filling_of_the_blanks(profile, data):
    filled = tuple(
        tuple(data.draw(st.integers(0, 12)) if rank is None else rank for rank in ballot)
        for ballot in profile.ballots
    )
    before = ds.selective(profile.preferences)
    after = ds.selective(replace(profile, ballots=filled).preferences)
    for tau in every_tau(profile):
        assert comparisons(before.at(tau).tiers) <= comparisons(after.at(tau).tiers)


@given(profiles(min_items=2))
def test_a_new_item_can_only_merge_tiers(profile):
    without = replace(profile, ballots=tuple(ballot[:-1] for ballot in profile.ballots))
    before, after = ds.selective(without.preferences), ds.selective(profile.preferences)
    for tau in every_tau(profile):
        kept = {pair for pair in comparisons(after.at(tau).tiers) if profile.items[-1] not in pair}
        assert kept <= comparisons(before.at(tau).tiers)


@given(profiles(), st.data())
def test_voter_order_and_item_order_are_irrelevant(profile, data):
    rows = data.draw(st.permutations(range(len(profile.ballots))))
    columns = data.draw(st.permutations(range(len(profile.items))))
    shuffled = ds.Preferences.from_ranks(
        [[profile.ballots[row][column] for column in columns] for row in rows],
        [profile.items[column] for column in columns],
        weights=[profile.weights[row] for row in rows],
    )
    assert ds.selective(shuffled) == ds.selective(profile.preferences)


@given(ANY_PROFILE)
def test_rates_match_their_definitions(profile):
    path, voters = ds.selective(profile.preferences), profile.voters
    pairs = len(profile.items) * (len(profile.items) - 1) // 2
    for step in path.steps:
        ranking = path.at(step.tau)
        ordered = comparisons(ranking.tiers)
        opposed = sum((lower, upper) in voter for voter in voters for upper, lower in ordered)
        expected = (
            (1 - len(ordered) / pairs, opposed / pairs / len(voters)) if pairs else (None,) * 2
        )
        assert (ranking.abstention, ranking.disagreement) == pytest.approx(expected)
        assert (step.abstention, step.disagreement) == pytest.approx(expected)
        assert step.tiers == len(ranking.tiers)


@given(profiles(blanks=False))
def test_the_margin_is_how_many_supporters_a_cut_can_lose(profile):
    ranking = ds.selective(profile.preferences).spamaj
    for place, cut in enumerate(ranking.cuts, 1):
        sides = frozenset().union(*ranking.tiers[:place]), frozenset().union(*ranking.tiers[place:])
        weakest = max(comparisons(sides), key=lambda pair: dissenters(profile.voters, *pair))
        voters = sorted(profile.voters, key=lambda voter: weakest not in voter)
        for changed, holds in ((ranking.margin(cut), True), (ranking.margin(cut) + 1, False)):
            tiers = algorithm_1(profile.items, [set()] * changed + voters[changed:], ranking.tau)
            assert (comparisons(sides) <= comparisons(tiers)) == holds


def test_one_voter_gets_their_own_ranking():
    path = path_of([[2, 1, 2, 4]])
    assert spelled(path.spa0) == spelled(path.spamin) == spelled(path.spamaj) == "b ac d"


def test_one_item():
    path = path_of([[1], [1]])
    assert (spelled(path.spamaj), path.cuts, path.spamaj.abstention) == ("a", (), None)


def test_unanimity_orders_everything_at_zero():
    path = path_of([[3, 1, 2]] * 5)
    assert spelled(path.spa0) == "b c a"
    assert [step.tau for step in path.steps] == [0]


def test_an_item_nobody_ranked_merges_every_tier_unless_it_goes_last():
    preferences = ds.Preferences.from_ranks([[1, 2, None]] * 3, "abc")
    assert spelled(ds.selective(preferences).spamaj) == "abc"
    assert spelled(ds.selective(preferences.unranked_last()).spa0) == "a b c"


def test_an_even_split_is_one_tier():
    assert spelled(path_of([[1, 2], [2, 1]]).at(0.499)) == "ab"


@pytest.mark.parametrize("tau", [0.29, "0.29", "29%", Fraction(29, 100), np.float64(0.29)])
def test_29_dissenters_of_100_hold_at_0_29(tau):
    path = path_of([[1, 2], [2, 1]], weights=[71, 29])
    assert spelled(path.at(tau)) == "a b"
    assert spelled(path.at("0.28999999999999999999")) == "ab"


@given(st.integers(3, 10**6), st.data())
def test_a_printed_tau_gives_back_its_own_cut(voters, data):
    against = data.draw(st.integers(0, (voters - 1) // 2))
    path = path_of([[1, 2], [2, 1]], weights=[voters - against, against])
    assert spelled(path.at(str(float(path.cuts[0].tau)))) == "a b"


@pytest.mark.parametrize("tau", [-0.1, 0.5, 2, "half", "1/0", float("nan"), "1e-99999999"])
def test_tau_outside_its_range_is_refused(tau):
    with pytest.raises(ds.InputError, match="`tau`"):
        path_of([[1, 2]]).at(tau)


def test_fractional_weights_are_exact():
    path = path_of([[1, 2], [2, 1], [2, 1]], weights=[0.7, 0.1, 0.2])
    assert (path.cuts[0].dissenters, path.cuts[0].tau) == (0.3, Fraction(3, 10))


def test_top_k_and_the_landmarks():
    path = path_of([[1, 2, 3, 4], [2, 1, 3, 4], [1, 2, 4, 3], [1, 2, 4, 3], [1, 2, 3, 4]])
    assert [path.top(k).tau for k in (1, 2, 3)] == [Fraction(1, 5), 0, Fraction(2, 5)]
    assert [spelled(r) for r in (path.spa0, path.spamin, path.spamaj)] == [
        "ab cd",
        "a b cd",
        "a b c d",
    ]


def test_a_cycle_has_a_smith_set_and_no_winner():
    path = path_of([[1, 2, 3, 4], [3, 1, 2, 4], [2, 3, 1, 4]])
    assert (path.condorcet_winner, path.smith_set) == (None, set("abc"))
    assert (path.top(1), path.top_sizes) == (None, (3,))
    with pytest.raises(ds.InputError, match="no top 4"):
        path.top(4)


def test_results_show_names_as_text_in_a_notebook():
    page = path_of([[1, 2]], ["<img src=x>", "b"]).spa0._repr_html_()
    assert "<td>&lt;img src=x&gt;</td>" in page

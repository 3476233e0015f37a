import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.stats import binomtest

import dissensus as ds
from dissensus.ranking.ranges import rank_ranges
from tests.ranking import simulate
from tests.ranking.profiles import pair_profiles, profiles

rng = np.random.default_rng


def small_panel(seed, flaw=None, **options):
    return simulate.panel(rng(seed), flaw, **{"items": 50, "reviewers": 15} | options)


def small_arena(seed, flaw=None, **options):
    return simulate.arena(rng(seed), flaw, **{"items": 20, "votes": 1200} | options)


def duels(*rows):
    """Each row is (winner, loser, how many separate voters)."""
    return ds.Preferences.from_pairs([(a, b) for a, b, count in rows for _ in range(count)])


@pytest.mark.parametrize("flaw", [None, "two camps"])
@pytest.mark.parametrize("make", [small_panel, small_arena])
def test_ranges_cover_the_truth_and_verdicts_are_right(make, flaw):
    cases = [make(seed, flaw) for seed in range(10)]
    covered, decided, wrong = np.mean(
        [simulate.score(ds.estimate(c.preferences, top=5).standings, c.truth) for c in cases], 0
    )
    assert covered >= 0.93
    assert decided > 0.4
    assert wrong <= 0.02


@pytest.mark.parametrize("route", ["model", "pairs"])
@pytest.mark.parametrize("make", [small_panel, small_arena])
def test_noise_gives_no_claims(make, route):
    for seed in range(5):
        found = ds.estimate(make(seed, signal=0).preferences, top=1, route=route).standings
        assert found.says_nothing
        assert len(found.claims) == 0
        assert len(found.shortlist("undecided")) == len(found.items)


def test_a_harsh_reviewer_does_not_sink_their_proposals():
    quality = np.linspace(3, 9, 12)
    scores = np.where(rng(0).random((12, 12)) < 0.5, quality, np.nan)
    scores[:4] -= 3
    scores[:, 10], scores[:4, 10] = np.nan, quality[10] - 3  # seen by the harsh alone
    found = ds.estimate(ds.Preferences.from_ratings(scores, voters="abcdefghijkl"), top=5)
    assert np.nanmean(scores[:, 10]) < np.nanmean(scores[:, 8])
    assert found.win_share.estimate[10] > found.win_share.estimate[8]
    assert found.leniency["a"] < -1 < found.leniency["l"]


def test_one_voter_clicking_again_and_again_counts_for_little():
    honest = [(n, *pair) for n, pair in enumerate([("a", "b"), ("b", "c"), ("a", "c")] * 30)]
    found = ds.estimate(ds.Preferences.from_pairs(honest + [(-1, "c", "a")] * 500))
    assert [one.item for one in found.standings] == ["a", "b", "c"]


def test_a_single_judge_is_described_and_named_as_such():
    rows = [("judge", *pair) for pair in [("a", "b"), ("b", "c")] * 20 + [("b", "a")] * 3]
    found = ds.estimate(ds.Preferences.from_pairs(rows), top=1)
    assert found.one_voter
    assert found.standings.shortlist("in") == ("a",)


def test_a_weight_equals_copies():
    ranks, weights = [[1, 2, None], [None, 1, 2], [2, None, 1], [1, None, 2]], [9, 7, 1, 6]
    weighted = ds.estimate(ds.Preferences.from_ranks(ranks, weights=weights))
    copied = ds.estimate(ds.Preferences.from_ranks(np.repeat(np.array(ranks), weights, axis=0)))
    assert np.allclose(weighted.win_share, copied.win_share, atol=2e-4)


def test_the_order_of_rows_and_columns_does_not_matter():
    preferences = small_panel(1).preferences
    scores, items = preferences.answers.scores, preferences.items
    turned = ds.Preferences.from_ratings(scores[::-1, ::-1], items[::-1])
    one, other = (ds.estimate(votes, top=5).standings for votes in (preferences, turned))
    assert (list(one), one.asks) == (list(other), other.asks)


def test_cyclic_majorities_are_reported_and_not_ordered():
    circle = [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")]
    counts = zip(circle, [800, 80, 80], strict=True)
    found = ds.estimate(
        duels(*(row for (a, b), n in counts for row in [(a, b, n), (b, a, n // 8)]))
    )
    assert found.fit.fits is False
    assert found.fit.cycles == ({"rock", "paper", "scissors"},)
    assert found.standings.says_nothing
    assert len(found.standings.claims) == 0


def test_groups_that_never_met_are_ordered_within_but_not_across():
    rows = [(a, b, 80) for a, b in ["ab", "bc", "xy", "yz"]]
    found = ds.estimate(duels(*rows, *((b, a, 20) for a, b, _ in rows)), top=3)
    assert found.unlinked == 2
    assert {("a", "b"), ("y", "z")} <= set(found.standings.claims)
    assert all((upper in "abc") == (lower in "abc") for upper, lower in found.standings.claims)
    assert len(found.standings.shortlist("undecided")) == 6


@pytest.mark.parametrize("voters", [30, 3000])
def test_a_chain_that_nobody_contradicts_keeps_its_order(voters):
    found = ds.estimate(duels(("a", "b", voters), ("b", "c", voters))).standings
    assert [(one.low, one.high) for one in found] == [(1, 1), (2, 2), (3, 3)]
    assert set(found.claims) == {("a", "b"), ("a", "c"), ("b", "c")}


def test_a_model_that_fits_is_not_accused():
    assert ds.estimate(small_arena(0, votes=6000, voters=3000).preferences).fit.fits


def test_ties_lower_both_shares():
    outcomes = [1] * 300 + [0] * 600 + [-1] * 100
    rows = [(n, "a", "b", won) if n % 2 else (n, "b", "a", -won) for n, won in enumerate(outcomes)]
    found = ds.estimate(ds.Preferences.from_pairs(rows))
    assert found.shares.estimate[[0, 1], [1, 0]] == pytest.approx([0.3, 0.1], abs=0.01)
    assert found.shares.low[0, 1] < 0.3 < found.shares.high[0, 1] < 0.35
    assert len(found.standings.claims) == 0


def test_each_pairs_own_votes_give_exact_binomial_bounds():
    found = ds.estimate(duels(("a", "b", 30), ("b", "a", 5), ("b", "c", 4)), route="pairs")
    exact = binomtest(30, 35).proportion_ci()
    assert (found.shares.low[0, 1], found.shares.high[0, 1]) == pytest.approx(exact, abs=1e-4)
    assert (found.shares.low[0, 2], found.shares.high[0, 2]) == (0, 1)
    assert list(found.standings.claims) == [("a", "b")]
    assert [(ask.item, ask.against) for ask in found.standings.asks] == [("b", "c")]


def test_a_smaller_tau_asks_more_of_a_claim():
    preferences = duels(("a", "b", 140), ("b", "a", 60), ("b", "c", 200))
    assert ("a", "b") in ds.estimate(preferences).standings.claims
    assert ("a", "b") not in ds.estimate(preferences, tau=0.2).standings.claims


def test_an_item_that_nobody_saw_could_be_anywhere_and_is_asked_for():
    scores = small_panel(0, reviews=6).preferences.answers.scores.copy()
    scores[:, 0] = np.nan
    found = ds.estimate(ds.Preferences.from_ratings(scores), top=1).standings
    unseen = found.at(0)
    assert (unseen.low, unseen.high, unseen.reason, unseen.chance) == (1, 50, "too_few_votes", None)
    assert unseen.item in [ask.item for ask in found.asks]


def test_undecided_items_say_why_and_near_ties_are_not_asked_for():
    scores = np.array([5, 5, 5, 5, 2, 1]) + rng(0).normal(size=(3000, 6))
    scores[:, 1] = scores[::-1, 0]
    scores[:, 2] += 9 * (-1) ** np.arange(3000)
    scores[1::8, 2] = 14
    scores[24:, 2] = scores[4:, 3] = np.nan
    found = ds.estimate(ds.Preferences.from_ratings(scores, "abcdef"), top=2).standings
    reasons = {one.item: one.reason for one in found if one.reason}
    assert (reasons["c"], reasons["d"]) == ("disagreement", "too_few_votes")
    tied = ds.estimate(ds.Preferences.from_ratings(scores[:, [0, 1, 4]], "abe"), top=1).standings
    assert [one.reason for one in tied] == ["near_tie", "near_tie", None]
    assert tied.asks == ()


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 30), st.floats(0.05, 3))
def test_ranges_hold_as_often_as_stated_in_the_draws(seed, size, noise):
    ranks = 1 + (np.arange(size) + rng(seed).normal(0, noise, (400, size))).argsort().argsort()
    low, high = rank_ranges(ranks, ranks, *np.ones((2, size), bool), size // 2, 0.95)
    held = ((low <= ranks) & (ranks <= high)).mean(axis=0)
    assert held.mean() >= 0.95
    assert held.min() >= 0.9


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.one_of(profiles(), pair_profiles()), st.sampled_from(["model", "pairs"]))
def test_any_tiny_profile_gives_valid_ranges(profile, route):
    size = len(profile.items)
    found = ds.estimate(profile.preferences, route=route, top=size // 2 or None).standings
    assert all(1 <= one.low <= one.high <= size for one in found)
    assert all(ask.votes > 0 for ask in found.asks)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"top": 2}, "no top 2"), ({"confidence": 1}, "outside 0.5"), ({"route": "x"}, "route")],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.estimate(duels(("a", "b", 3)), **options)


def committees(*parts):
    """Each part is (its items' scores, how many reviewers give them)."""
    blocks = [np.tile(np.array(scores, float), (reviewers, 1)) for scores, reviewers in parts]
    scores = block_diag(*blocks)
    return ds.Preferences.from_ratings(np.where(scores > 0, scores, np.nan))


@pytest.mark.parametrize("harsh", [(1, 2, 3, 4, 5), (5, 6, 7, 8, 9)])
def test_committees_that_share_no_proposal_are_not_ranked_against_each_other(harsh):
    found = ds.estimate(committees(((6, 7, 8, 9, 10), 10), (harsh, 10)), top=2)
    standings = found.standings
    assert found.unlinked == 2
    assert standings.low.tolist() == [5, 4, 3, 2, 1] * 2
    assert standings.high.tolist() == [10, 9, 8, 7, 6] * 2
    assert standings.claims.above[:5, :5].any()
    assert not standings.claims.above[:5, 5:].any()
    assert not standings.claims.above[5:, :5].any()
    assert standings.chance[4] == pytest.approx(standings.chance[9], abs=0.1)


def test_a_proposal_whose_reviewers_scored_no_other_could_be_anywhere():
    found = ds.estimate(committees(((1, 3, 5, 7, 9), 10), ((10,), 4)), top=1).standings
    assert found.at(5).low == 1
    assert found.at(5).high == 6


def test_a_decisive_cycle_is_disagreement_and_needs_no_more_votes():
    rows = [row for a, b in ["ab", "bc", "ca"] for row in [(a, b, 54), (b, a, 6)]]
    found = ds.estimate(duels(*rows), top=1).standings
    assert [one.reason for one in found] == ["disagreement"] * 3
    assert found.asks == ()


def test_two_open_items_are_asked_against_each_other_alone(examples):
    found = ds.estimate(ds.read_preferences(examples / "arena.csv"), top=3).standings
    assert [{ask.item, ask.against} for ask in found.asks] == [set(found.shortlist("undecided"))]

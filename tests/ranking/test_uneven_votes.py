"""Estimates where the votes are no simple random sample. `benchmarks/uneven_votes.py` runs more."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from dissensus.reports import estimates
from dissensus.reports.document import Note, walk
from tests.ranking import simulate
from tests.ranking.simulate import brigaded, committees, favoured_side, leagues, surveyed

rng = np.random.default_rng

SIDES = partial(favoured_side, votes=2000)
WORLDS = {
    "survey weights": partial(surveyed, scale=1000),
    "a fixed order": SIDES,
    "one item always first": partial(SIDES, listing="baseline"),
    "barely linked committees": partial(committees, items=25, reviewers=6),
    "barely linked leagues": partial(leagues, votes=1000),
    "a brigade": partial(brigaded, voters=100),
}


def text(estimate):
    blocks = walk(estimates.report(estimate).shown(analyst=True))
    return " ".join(
        b.text if isinstance(b, Note) else b for b in blocks if isinstance(b, Note | str)
    )


def sided(*rows):
    """Each row is (first, second, how many separate voters prefer the first, and the second)."""
    votes = [(a, b, won) for a, b, ours, theirs in rows for won in [1] * ours + [-1] * theirs]
    return replace(
        ds.Preferences.from_pairs([(n, *vote) for n, vote in enumerate(votes)]), sided=True
    )


@pytest.mark.parametrize("world", WORLDS)
def test_ranges_cover_and_verdicts_are_right(world):
    records = [simulate.record(WORLDS[world](rng(seed))) for seed in range(10)]
    mean = simulate.Record(*np.mean(records, axis=0))
    assert min(mean.ranges, mean.shares) >= 0.93
    assert mean.wrong <= 0.02
    assert mean.wrong_in <= 0.1 * mean.inside
    assert mean.decided > 0.35


@pytest.mark.parametrize("route", ["model", "pairs"])
@pytest.mark.parametrize("world", WORLDS)
def test_equal_items_get_no_verdict(world, route):
    equal = {"gap": 0} if "linked" in world else {"signal": 0}
    for seed in range(3):
        found = ds.estimate(WORLDS[world](rng(seed), **equal).preferences, top=3, route=route)
        assert found.standings.says_nothing
        assert not len(found.standings.claims)


@pytest.mark.parametrize("route", ["model", "pairs"])
def test_scaling_survey_weights_changes_nothing(route):
    one, other = (
        ds.estimate(surveyed(rng(0), scale=scale, seen=0.8).preferences, top=5, route=route)
        for scale in (1, 1000)
    )
    assert list(one.standings) == list(other.standings)
    assert list(one.standings.claims) == list(other.standings.claims) != []
    assert np.allclose(one.shares, other.shares, atol=2e-4, equal_nan=True)
    assert one.effective_voters == other.effective_voters < 100


def test_a_survey_weight_changes_the_say_and_leaves_kishs_evidence():
    rows, weights = [(n, *("ab" if n < 20 else "ba")) for n in range(60)], [4.5] * 20 + [0.5] * 40
    found = ds.estimate(ds.Preferences.from_pairs(rows, weights=weights), route="pairs")
    kish = sum(weights) ** 2 / sum(weight**2 for weight in weights)
    assert found.shares.estimate[0, 1] == pytest.approx(90 / 110, abs=1e-4)
    assert found.effective_voters == pytest.approx(kish, abs=0.05)
    assert 0.6 < found.shares.low[0, 1] < 0.65  # as for 24 of 29


@pytest.mark.parametrize("route", ["model", "pairs"])
@pytest.mark.parametrize(("first_wins", "side"), [(0.7, "first"), (0.3, "second")])
def test_a_favoured_side_is_reported_and_taken_out(route, first_wins, side):
    case = favoured_side(rng(0), items=6, votes=12_000, first_wins=first_wins)
    found = ds.estimate(case.preferences, route=route)
    assert found.side_bias.low < first_wins < found.side_bias.high
    assert found.to_dict()["side_bias"]["favoured"] == side
    assert f"The {side} side is favoured: between equal items it would win 7" in text(found)
    assert np.nanmax(np.abs(found.shares.estimate - case.shares)) < 0.06
    assert len(found.standings.claims) >= 5
    assert (case.shares[found.standings.claims.above] > 0.5).all()


@pytest.mark.parametrize("route", ["model", "pairs"])
def test_a_lead_that_a_favoured_side_could_explain_is_not_claimed(route):
    found = ds.estimate(sided(("new", "old", 860, 140)), route=route)
    assert found.standings.says_nothing
    assert (found.side_bias.separable, found.side_bias.estimate) == (False, None)
    assert "cannot be told from merit" in text(found)
    swapped = ds.estimate(sided(("new", "old", 860, 140), ("old", "new", 10, 40)), route=route)
    assert list(swapped.standings.claims) == [("new", "old")]


def test_the_rivals_of_a_baseline_that_always_stood_first_are_still_ordered():
    found = ds.estimate(sided(("base", "good", 300, 300), ("base", "poor", 540, 60))).standings
    assert list(found.claims) == [("good", "poor")]
    assert (found["base"].low, found["base"].high) == (1, 3)


def test_a_log_that_puts_the_winner_first_has_no_sides():
    found = ds.estimate(sided(("a", "b", 80, 0), ("b", "a", 20, 0)))
    assert found.side_bias is None
    assert list(found.standings.claims) == [("a", "b")]


def test_ranges_narrow_in_proportion_to_the_links():
    def width(links):
        found = [
            ds.estimate(committees(rng(n), links=links, gap=0.5).preferences) for n in range(3)
        ]
        return np.mean([one.standings.high - one.standings.low for one in found])

    assert width(0) > width(1) > width(8) > width(50)


def test_weak_links_are_reported_and_random_piles_are_not():
    found = ds.estimate(committees(rng(0), links=2).preferences)
    assert found.to_dict()["weak_links"] == {"groups": 2, "votes": 2}
    assert "2 groups with only 2 votes between them" in text(found)
    assert ds.estimate(simulate.panel(rng(0)).preferences).weak_links is None


def test_a_block_is_reported_with_its_size_and_the_ranges_hold_either_way():
    copies, people = (brigaded(rng(0), slips=0.05, real=real) for real in (False, True))
    found = ds.estimate(copies.preferences, top=8)
    assert found.to_dict()["blocks"] == [{"ballots": 30, "answers": 16}]
    assert "A block of 30 ballots" in text(found)
    assert (
        min(simulate.score(found.standings, case.truth).covered for case in (copies, people)) > 0.9
    )


def test_a_block_in_a_pairwise_log_is_found():
    generator = rng(0)
    first, second = simulate.matchups(generator, 12, 900)
    honest = (
        generator.integers(80, size=len(first)),
        first,
        second,
        generator.choice([-1, 1], len(first)),
    )
    copies = (
        np.repeat(np.arange(80, 110), 8),
        np.tile([0] * 8, 30),
        np.tile(np.arange(1, 9), 30),
        np.ones(240),
    )
    rows = simulate.rows_of(*map(np.concatenate, zip(honest, copies, strict=True)), 12)
    found = ds.estimate(ds.Preferences.from_pairs(rows), top=1)
    assert found.blocks == ((30, 8),)
    assert found.standings.says_nothing


def honest_ballots():
    generator, order = rng(0), np.arange(12.0)
    yield "unanimity", np.tile(order, (50, 1)), None
    yield "unanimity but for a few", np.r_[np.tile(order, (45, 1)), generator.random((5, 12))], None
    yield "close agreement", (order + generator.normal(0, 0.6, (300, 12))).argsort().argsort(), None
    yield "two party lines", np.repeat([order, order[::-1]], [30, 20], axis=0), None
    short = generator.random((200, 12)).argsort().argsort().astype(float)
    short[:60] = order
    yield "a popular top three", np.where(short < 3, short, np.nan), None
    yield "a count", np.r_[[order], generator.random((60, 12)).argsort()], [25] + [1] * 60


@pytest.mark.parametrize(("name", "ranks", "counts"), list(honest_ballots()))
def test_honest_agreement_is_no_block(name, ranks, counts):
    assert ds.estimate(ds.Preferences.from_ranks(ranks, weights=counts)).blocks == (), name


def test_parties_that_answer_alike_are_no_block(shared):
    answers = np.loadtxt(
        shared / "smartvote2023/candidates_reactions.csv", delimiter=",", skiprows=1
    )
    assert ds.estimate(ds.Preferences.from_ratings(answers[:, 1:])).blocks == ()


def test_silence_is_not_reported_as_equality():
    few = ds.Preferences.from_pairs([("a", "b")] * 3 + [("b", "c")] * 3 + [("a", "c")])
    assert "does not show that they are equal" in text(ds.estimate(few))
    assert "None of the 3 pairs had enough voters" in text(ds.estimate(few, route="pairs"))


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from(list(WORLDS)))
def test_names_order_and_seed_change_nothing(seed, world):
    preferences = WORLDS[world](rng(seed)).preferences
    answers, shuffle = preferences.answers, rng(seed).permutation(len(preferences.items))
    if preferences.kind == "pairs":
        moved = replace(answers, first=shuffle[answers.first], second=shuffle[answers.second])
    else:
        moved = replace(answers, scores=answers.scores[:, np.argsort(shuffle)])
    one = ds.estimate(preferences, top=4)
    other = ds.estimate(replace(preferences, held=moved), top=4, seed=seed)
    for name in ("low", "high"):
        assert np.array_equal(getattr(one.standings, name), getattr(other.standings, name)[shuffle])
    assert np.allclose(
        one.win_share, np.array(other.win_share)[:, shuffle], atol=2e-4, equal_nan=True
    )
    among = np.ix_(shuffle, shuffle)
    assert np.array_equal(one.standings.claims.above, other.standings.claims.above[among])


def twins():
    scores = simulate.panel(rng(0), items=30, reviewers=10).preferences.answers.scores
    yield ds.Preferences.from_ratings(np.c_[scores[:, :1], scores])
    rows = [(twin, rival, 14, 9) for twin in "ab" for rival in "cde"]
    yield sided(*rows, ("c", "d", 90, 5), ("e", "c", 4, 70), ("d", "e", 9, 9))


@pytest.mark.parametrize("preferences", list(twins()))
def test_identical_records_get_identical_figures(preferences):
    found = ds.estimate(preferences, top=2)
    assert not found.standings.says_nothing
    assert replace(found.standings.at(0), item="") == replace(found.standings.at(1), item="")
    assert all(column[0] == column[1] for column in found.win_share)
    assert all(np.array_equal(cells[0, 2:], cells[1, 2:]) for cells in found.shares)


@pytest.mark.parametrize("name", ["00006-00000003", "00009-00000001", "00015-00000007"])
def test_head_to_head_shares_cover_on_preflib(shared, name):
    ballots = ds.read_preferences(shared / f"preflib/{name}.soc")
    scores = np.repeat(ballots.answers.scores, ballots.weights, axis=0)
    cases = (simulate.thinned(rng(n), scores, 0.6, ds.Preferences.from_ranks) for n in range(3))
    assert np.mean([simulate.record(case).shares for case in cases]) >= 0.9

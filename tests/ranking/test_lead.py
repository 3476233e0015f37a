"""Who is said to lead, on what basis, and the counts beside it."""

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import rankdata

import dissensus as ds
from dissensus.ranking.counts import counts_of
from dissensus.ranking.support import Support
from dissensus.reports import document_of
from tests.ranking.profiles import profiles

F1 = "preflib/00052-00000071.soi"


def top_lists(*lists, items="abcd"):
    ranks = [[one.index(item) + 1 if item in one else None for item in items] for one in lists]
    return ds.Preferences.from_ranks(ranks, items).unranked_last()


@given(profile=profiles())
def test_a_basis_is_claimed_only_where_it_holds(profile):
    size = len(profile.preferences.items)
    result = ds.rank(profile.preferences, estimate="none", top=size // 2 or None)
    tally = result.tally
    placed = {
        item for item, apart in zip(tally.items, result.listing.set_apart, strict=True) if not apart
    }
    for lead in filter(None, [result.leader, result.shortlist]):
        for pair in (tally.between(a, b) for a in lead.items for b in placed - {*lead.items}):
            if lead.basis == "majority":
                assert 2 * pair.prefer_first > tally.voters(tally.total)
            if lead.basis == "head_to_head":
                assert pair.prefer_first > pair.prefer_second
    for item in placed:
        pairs = [tally.between(item, other) for other in placed - {item}]
        if all(pair.prefer_first > pair.prefer_second for pair in pairs):
            assert result.leader.items == (item,)


def test_top_three_ballots_have_a_leader_and_the_usual_counts():
    result = ds.rank(top_lists("dc", "db", "ca", "b", "d", "a", "c", "d"))
    found = result.to_dict()
    assert found["tiers"] == [["a", "b", "c", "d"]]
    assert (found["leader"]["items"], found["leader"]["basis"]) == (["d"], "head_to_head")
    assert found["counts"][:2] == [
        {"item": "d", "first_choices": 4, "points": 8, "supporters": 4},
        {"item": "c", "first_choices": 2, "points": 5, "supporters": 3},
    ]
    assert result.to_frame().columns[:4] == ["item", "place", "first_choices", "points"]
    assert result.to_frame()["place"].to_list() == [1, 2, 3, 3]


@pytest.mark.parametrize("blanks", [0, 0.5])
@pytest.mark.parametrize("size", [1, 4, 300])
def test_the_points_from_the_tally_are_those_from_each_ballot(size, blanks):
    rng = np.random.default_rng(size)
    ranks = rankdata(rng.integers(0, 2 * size, (9, size)), "min", axis=1).astype(float)
    ranks[ranks > size * (1 - blanks * 2 * rng.random((9, 1)))] = np.nan
    ballots = ds.Preferences.from_ranks(ranks, weights=rng.integers(1, 9, 9) / 4)
    ballots = ballots.unranked_last() if blanks else ballots
    longest = (~np.isnan(ranks)).sum(axis=1).max()
    each = np.nan_to_num(longest + 1 - rankdata(ranks, axis=1, nan_policy="omit"))
    expected = ballots.weights * float(ballots.unit) @ each
    assert counts_of(ballots).columns["points"] == pytest.approx(expected)
    assert Support.of(ballots).totals == pytest.approx(expected)


def test_a_circle_has_no_leader():
    result = ds.rank(top_lists("abc", "bca", "cab", items="abc"))
    assert (result.leader.items, result.leader.basis) == ((), None)


def test_a_tier_is_listed_by_its_counts():
    ranks = [[3, 2, 1, 4], [3, 2, 1, 4], [1, 3, 2, 4], [2, 1, 3, 4]]
    assert ds.rank(ds.Preferences.from_ranks(ranks, "abcd"), tau=0).listed_tiers[0] == [*"cba"]


@pytest.mark.parametrize(
    ("file", "winner"),
    [
        ("ballots/mn_2013_cast_vote_record.csv", "BETSY HODGES"),
        ("brought/burl2009.abif", "Andy Montroll"),
        ("preflib/00005-00000002.toi", "Andy Montroll"),
    ],
)
def test_real_elections_name_their_head_to_head_winner_first(shared, file, winner):
    headline = document_of(ds.rank(shared / file)).headline
    assert headline.startswith(winner)
    assert "head to head" in headline


def test_thinly_voted_items_are_set_apart_in_every_output(shared, cli, tmp_path):
    files = ["--markdown", tmp_path / "a.md", "--csv", tmp_path / "a.csv"]
    out = cli("rank", shared / F1, "--unranked", "missing", *files).out
    for text in (out, (tmp_path / "a.md").read_text("utf-8")):
        assert "hamilton comes first" in text
        assert "too few votes to place: hulkenberg (3), " in text
        assert "could each be first" not in text
    result = ds.rank(shared / F1, unranked="missing")
    assert result.to_dict()["set_apart"] == ["hulkenberg", "pietro_fittipaldi", "aitken"]
    assert result.to_frame()["place"].to_list()[-4:] == [20, None, None, None]


def test_there_is_one_shortlist_and_choose_gives_it_too(shared, examples, cli, tmp_path):
    for file, options in [
        (shared / F1, {"unranked": "missing"}),
        (examples / "grant_panel.csv", {}),
    ]:
        result = ds.rank(file, top=5, **options)
        assert result.shortlist.items == ds.choose(file, top=5, **options).chosen
        assert tuple(result.to_frame().filter("in_top")["item"]) == result.shortlist.items
    cli("rank", shared / F1, "--unranked", "missing", "--top", "5", "--markdown", tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text("utf-8").count("| Top 5") == 1


def test_luck_in_a_few_comparisons_makes_no_leader():
    pairs = [("a", "b"), ("a", "c"), ("b", "c"), ("c", "b"), ("a", "b"), ("b", "a"), ("a", "c")]
    assert ds.rank(ds.Preferences.from_pairs(pairs)).leader.basis is None


def test_a_panel_has_raw_and_adjusted_means(examples):
    reviews = ds.read_preferences(examples / "grant_panel.csv")
    rows = reviews.answers.entries()
    first = ds.rank(reviews).to_dict()["counts"][0]
    assert first["mean"] == pytest.approx(
        rows.score[rows.item == reviews.items.index(first["item"])].mean(), abs=1e-4
    )
    assert first["adjusted_mean"] != first["mean"]


def test_scores_in_units_of_their_own_are_not_averaged(examples):
    assert "mean" not in ds.rank(examples / "benchmarks_ratings.csv").to_dict()["counts"][0]


def test_why_answers_from_whatever_made_the_ranking(cli, examples):
    panel = cli("rank", examples / "grant_panel.csv", "--why", "P076", "P118").out
    assert "P118 is ahead of P076 on the estimate. Their figures: mean 9.00 against 7.67" in panel
    pair = ["--why", "Kayaking", "Climbing wall"]
    club = examples / "club_top_three.csv"
    assert "Climbing wall is ahead of Kayaking head to head" in cli("rank", club, *pair).out
    assert (
        "ahead of Kayaking by Borda, with scores"
        in cli("rank", club, *pair, "--method", "borda").out
    )
    assert (
        cli("rank", club, *pair, "--method", "copeland", "--json").json["why"]["ahead"] == pair[2]
    )


def test_one_reviewer_who_decides_a_place_is_found():
    scores = np.array([[9, 5, 6, 1], [9, 5, 6, 1], [9, 9, 3, 1.0]])
    reviews = ds.Preferences.from_ratings(scores, "abcd", voters=["Ann", "Bo", "Cy"])
    tried = {
        one.of: (one.added, one.dropped) for one in ds.choose(reviews, top=2).sensitivity.reviewers
    }
    assert tried == {"Ann": ((), ()), "Bo": ((), ()), "Cy": (("c",), ("b",))}

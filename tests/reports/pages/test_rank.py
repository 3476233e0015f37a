"""The pages of rankings, driven in a browser and held to the library's answers."""

from itertools import permutations

import numpy as np
import pytest

import dissensus as ds
from dissensus.reports import path as path_blocks

TIERS = """() => [...document.querySelectorAll('.tiers ul')]
    .map(tier => [...tier.children].map(item => item.textContent))"""
ANSWERS = """pairs => pairs.map(names => {
    document.querySelectorAll('#pair select').forEach((select, side) => {
        select.value = [...select.options].find(option => option.text === names[side]).value;
        select.dispatchEvent(new Event('change'));
    });
    const all = (within, selector) => [...within.querySelectorAll(selector)];
    const sides = duel => all(duel, 'p > span').map(side => side.textContent);
    return {
        counts: sides(document.querySelector('.answer > .duel')),
        verdict: document.querySelector('.verdict').textContent,
        chains: all(document, '.chain').map(chain => all(chain, '.duel').map(sides)),
    };
})"""


def listed(ranking):
    """Its tiers, each in the order of the whole report."""
    order = ds.rank(ranking.tally).to_frame()["item"].to_list()
    return [sorted(tier, key=order.index) for tier in ranking.tiers]


@pytest.fixture(scope="module")
def jury(examples):
    return ds.read_preferences(examples / "jury_rankings.csv")


def noisy_panel():
    """Ties, blanks and repeated ballots, with names that do not sort as they rank."""
    rng = np.random.default_rng(0)
    ratings = np.round(np.arange(9) * 1.2 + rng.normal(0, 1.4, (11, 9)))
    ratings[rng.random(ratings.shape) < 0.02] = np.nan
    return ds.Preferences.from_ratings(ratings, "eAhcbgidF", weights=rng.integers(1, 4, 11))


def assert_slider_follows_the_library(tab, path):
    slider = tab.get_by_role("slider")
    slider.press("Home")
    for step in path.steps:
        assert tab.evaluate(TIERS) == listed(path.at(step.tau))
        words = f"Overruling at most {path_blocks.of_voters(step.dissenters, path.tally)}"
        assert tab.locator("output").text_content() == words
        assert slider.get_attribute("aria-valuetext").startswith(words)
        slider.press("ArrowRight")
    assert tab.evaluate(TIERS) == listed(path.spamaj)


def test_slider_gives_the_librarys_tiers_at_every_step(open_page, jury):
    for preferences in (jury, noisy_panel()):
        path = ds.selective(preferences)
        assert len(path.steps) > 3
        assert_slider_follows_the_library(open_page(preferences), path)


@pytest.mark.parametrize("name", ["nba_coach_2021", "csrankings"])
def test_slider_on_the_papers_data(open_page, shared, name):
    path = ds.selective(ds.read_preferences(shared / "spa" / f"{name}_rankings.csv"))
    assert_slider_follows_the_library(open_page(path), path)


def test_page_opens_at_the_ranking_asked_for_with_or_without_scripts(open_page, jury):
    ranking = ds.selective(jury).at("2/7")
    for scripts in (True, False):
        tab = open_page(ranking, java_script_enabled=scripts)
        assert tab.evaluate(TIERS) == listed(ranking)
        assert tab.locator("h1").inner_text() == (
            "Harbour Library comes first, overruling at most 2 of 7 voters."
        )
        assert "4 for Orchard School" in tab.locator("#pair").inner_text()
        assert tab.get_by_role("slider").is_visible() == scripts


def sides(counts):
    neither = {"tied": counts.tied, "blank": counts.blank}
    return [
        f"{counts.prefer_first:g} for {counts.first}",
        ", ".join(f"{count:g} {kind}" for kind, count in neither.items() if count),
        f"{counts.prefer_second:g} for {counts.second}",
    ]


def test_head_to_head_equals_why_for_every_pair_at_every_step(open_page):
    path = ds.selective(noisy_panel())
    pairs, longest = list(permutations(path.order, 2)), 0
    tab = open_page(path)
    for place, step in enumerate(path.steps):
        tab.get_by_role("slider").fill(str(place))
        tau = None if step is path.steps[-1] else step.tau
        for pair, shown in zip(pairs, tab.evaluate(ANSWERS, pairs), strict=True):
            why = ds.why(path, *pair, tau)
            assert shown["counts"] == sides(why.counts)
            assert shown["verdict"].startswith("They share a tier") == why.share_a_tier
            if why.parting:
                lower = next(name for name in pair if name != why.higher)
                price = path_blocks.of_voters(why.parting.dissenters, path.tally)
                assert f"above {lower} once {price}" in shown["verdict"]
            chains = [chain for chain in (why.blocks_first, why.blocks_second) if chain]
            # A chain of one link is the pair itself, whose counts are already shown.
            assert shown["chains"] == [[sides(link) for link in c if len(c) > 1] for c in chains]
            longest = max([longest, *map(len, chains)])
    assert longest > 2


def test_a_long_list_carries_only_the_leading_items_counts(open_page, monkeypatch):
    monkeypatch.setattr(path_blocks, "MOST_PAIRED", 4)
    tab = open_page(ds.Preferences.from_ranks([range(1, 41)], [f"item {n:02}" for n in range(40)]))
    assert tab.get_by_label("First item").locator("option").count() == 4
    assert "counts for 4 of 40 items" in tab.locator("#head-to-head").inner_text()
    assert len(tab.evaluate(TIERS)) == 40


@pytest.mark.parametrize(
    ("ranks", "headline"),
    [
        ([[1]], "a is the only item."),
        ([[1, 2], [2, 1]], "The 2 items are level head to head."),
        ([[1, 2, 3], [2, 1, 3]], "a and b lead, overruling nobody."),
    ],
)
def test_smallest_cases(open_page, tmp_path, ranks, headline):
    preferences = ds.Preferences.from_ranks(ranks, "abc"[: len(ranks[0])])
    assert open_page(preferences).locator("h1").inner_text() == headline
    for result in (ds.rank(preferences, "borda"), ds.compare(preferences, repeats=1)):
        ds.write_page(result, tmp_path / "page.html")
        assert "nan" not in (tmp_path / "page.html").read_text("utf-8").split("</style>")[-1]


def test_a_rules_page_says_what_each_line_overrules(open_page):
    ballots = ds.Preferences.from_ranks([[1, 2, 3], [3, 1, 2], [1, 2, 3], [2, 1, 3]], "abc")
    tab = open_page(ds.rank(ballots, "borda"))
    assert tab.locator("h1").inner_text() == "b comes first by Borda."
    rows = [row.split() for row in tab.locator("#the-ranking tbody tr").all_inner_texts()]
    assert rows == [["1", "b", "4", "2"], ["2", "a", "2", "1"], ["3", "c", "-6"]]


def test_head_to_head_gives_the_chain_of_why_where_there_is_one_tier(open_page, shared):
    result = ds.rank(shared / "preflib/00052-00000071.soi", estimate="none")
    pairs = list(permutations(result.path.order, 2))
    for pair, shown in zip(pairs, open_page(result).evaluate(ANSWERS, pairs), strict=True):
        why = ds.why(result.path, *pair)
        chains = [
            chain if len(chain) > 1 else () for chain in (why.blocks_first, why.blocks_second)
        ]
        expected = [[sides(link) for link in chain] for chain in chains]
        assert shown["chains"] == (expected if why.share_a_tier else [])


def test_ranges_and_every_name_of_a_large_tier_are_on_the_page(open_page):
    ballots = ds.Preferences.from_ranks([[1, *[2] * 170]] * 3, [f"n{at}" for at in range(171)])
    assert "Possible ranks" in open_page(ds.rank(ballots, ranges=True)).inner_text("nav")
    tab = open_page(ds.rank(ballots, "strict-selective"))
    tab.get_by_text("and 158 more").click()
    assert all(name in tab.inner_text("table") for name in ballots.items)


def test_compare_names_and_numbers_the_winners_where_kemeny_ties_all(open_page, shared):
    result = ds.compare(shared / "pabulib/france_toulouse_2019_.pb", repeats=1)
    (winner,) = result.methods["borda"].ranking.tiers[0]
    tab = open_page(result)
    assert tab.locator(".names bdi").first.inner_text() == f"1. {winner}"
    assert winner in tab.inner_text("h1")

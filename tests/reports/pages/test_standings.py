import dissensus as ds


def test_estimates_lead_a_sparse_page_and_are_called_estimates(open_page, examples):
    report = ds.rank(examples / "grant_panel.csv", top=20)
    page = open_page(report, width=380)
    assert "The top 20 on the estimate: P118, " in page.inner_text("h1")
    assert page.locator("h2").all_inner_texts()[:3] == [
        "Estimates",
        "Would the list change?",
        "Ask next",
    ]
    assert "R24" not in page.content()  # the harshest reviewer
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_exact_ranges_follow_the_tiers_when_pairs_say_more(open_page, examples):
    report = ds.rank(examples / "jury_rankings.csv", tau="1/7")
    page = open_page(report)
    assert page.locator("h2").all_inner_texts()[:3] == ["The tiers", "The counts", "Possible ranks"]
    assert "20 of 28 pairs are ordered" in page.inner_text("main")


def test_a_consultation_page_has_its_shortlist(open_page, examples):
    page = open_page(ds.consult(ds.read_consultation(examples / "town_centre"), top=3))
    assert {"Shortlist", "Ask next"} <= set(page.locator("h2").all_inner_texts())
    assert "undecided: too few asked" in page.inner_text("main")


def test_a_season_has_one_list_to_act_on_and_sets_thinly_voted_drivers_apart(open_page, shared):
    season = ds.read_preferences(shared / "preflib/00052-00000071.soi")
    shortlist, whole = (open_page(ds.rank(season, top=top)) for top in (5, None))
    five = shortlist.locator("table").first.locator("tbody th").all_inner_texts()[:5]
    assert five == whole.locator("table").first.locator("tbody th").all_inner_texts()[:5]
    assert all(name in shortlist.inner_text("h1") for name in five)
    for page in (shortlist, whole):
        assert "aitken" not in page.inner_text("h1")
        assert "aitken (1)" in page.get_by_text("Set apart, with too few votes").inner_text()

"""Every kind of page prints whole, fits a phone and passes axe; and long tables can be explored."""

import re
from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

from dissensus.reports.cells import Tag, interval
from dissensus.reports.document import Document, Section, Table
from tests.reports.long_names import MAKERS, result

OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"
# Tables learn of a new width in one frame, and are fitted to it in the next.
REFITTED = "async () => { for (const _ of [1, 2, 3, 4]) await new Promise(requestAnimationFrame) }"
# The texts that a reader sees, each with its box, apart from the controls.
TEXTS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    if (!node.data.trim() || node.parentElement.closest("script, title, nav, .control, summary, thead, [role=status]")) continue;
    range.selectNode(node);
    const { left, right, width } = range.getBoundingClientRect();
    const broken = node.parentElement.matches("td.right") && range.getClientRects().length > 1;
    if (width) found.push({ text: node.data, left, right, broken });
  }
  return found;
}"""  # noqa: E501


def squeezed(text):
    return (
        re.sub(r"\s+", "", text).casefold().replace("ﬁ", "fi").replace("ﬀ", "ff").replace("ﬂ", "fl")
    )


def printed(tab):
    pages = PdfReader(BytesIO(tab.pdf(format="A4"))).pages
    return squeezed("".join(page.extract_text() for page in pages))


@pytest.mark.parametrize("kind", MAKERS)
def test_a_page_prints_whole_fits_a_phone_and_passes_axe(open_page, kind):
    tab = open_page(result(kind), bypass_csp=True)
    tab.evaluate(OPEN_ALL)
    if kind == "consult":
        tab.get_by_label("Compare").select_option("ward")
    faults = Axe().run(tab).response["violations"]
    assert [fault for fault in faults if fault["impact"] in ("serious", "critical")] == []
    on_screen = {each["text"] for each in tab.evaluate(TEXTS) if len(each["text"]) <= 70}
    assert [text for text in on_screen if text.endswith("…")] == []
    assert not re.search("differs[^.]{0,16}…", tab.inner_text("main"))
    paper = printed(tab)
    assert sorted(text for text in on_screen if squeezed(text) not in paper) == []

    tab.set_viewport_size({"width": 360, "height": 800})
    tab.wait_for_function("innerWidth === 360")
    tab.evaluate(REFITTED)
    texts = tab.evaluate(TEXTS)
    assert [it for it in texts if it["left"] < 0 or it["right"] > 360 or it["broken"]] == []
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


NAMES = ["Ward 10", "Ward 2", "Forward", "L’École d’été", "Łódź", "図書館の本"]


@pytest.fixture
def wards(open_page):
    names = [*NAMES, *(f"Other {number}" for number in range(94))]
    verdicts = [
        Tag("in", "good"),
        Tag("undecided: near tie", "open", "undecided"),
        Tag("out", "bad"),
    ]
    rows = [
        [name, verdicts[min(at, 2)], *[interval(1 - at / 100, 0, 1)] * 14]
        for at, name in enumerate(names)
    ]
    table = Table(["Name", "Verdict", *(f"Share {number}" for number in range(14))], rows)
    return open_page(Document("Test", "Invented wards.", [Section("Wards", [table])]))


def names_in(tab):
    return tab.locator("tbody th").all_inner_texts()


@pytest.mark.parametrize(
    ("query", "found", "marked"),
    [
        ("WARD", NAMES[:2], ["Ward", "Ward"]),
        ("l'ecole ete", [NAMES[3]], ["L’École", "été"]),
        ("lodz", [NAMES[4]], ["Łódź"]),
        ("書館", [NAMES[5]], ["書館"]),
        ("(", [], []),
    ],
)
def test_search_matches_the_starts_of_words_and_highlights_them(wards, query, found, marked):
    wards.get_by_label("Search").fill(query)
    assert (names_in(wards), wards.locator("mark").all_inner_texts()) == (found, marked)


def test_names_sort_as_people_do_and_figures_by_value(wards):
    wards.get_by_role("button", name="Name").click()
    wards.get_by_role("button", name="Name").click()
    assert names_in(wards)[1:3] == ["Ward 10", "Ward 2"]
    wards.get_by_role("button", name="Share 0").click()
    assert names_in(wards)[:6] == NAMES


def test_verdicts_look_different_and_can_be_filtered(wards):
    look = "tag => ['color', 'backgroundColor', 'borderStyle'].map(it => getComputedStyle(tag)[it])"
    assert len({tuple(wards.locator(".tag").nth(at).evaluate(look)) for at in range(3)}) == 3
    wards.get_by_label("Verdict").select_option("undecided")
    assert names_in(wards) == ["Ward 2"]


def test_paper_has_every_row_that_matches_and_says_what_was_searched_for(wards):
    wards.get_by_label("Search").fill("other")
    assert len(names_in(wards)) == 30
    paper = printed(wards)
    assert squeezed("Showing 94 of 94 that match “other”, of 100 in all") in paper
    assert "other93" in paper
    assert len(names_in(wards)) == 30


def test_a_wide_table_keeps_its_names_and_header_in_view(wards):
    frame = wards.locator(".scrolls")
    frame.evaluate("it => it.scrollTo(2000, 300)")
    box, header = frame.bounding_box(), wards.locator("thead th").last.bounding_box()
    assert frame.evaluate("it => it.scrollLeft * it.scrollTop") > 0
    assert wards.locator("tbody th").nth(15).bounding_box()["x"] == pytest.approx(box["x"], abs=1)
    assert header["y"] == pytest.approx(box["y"], abs=1)

"""The page of a consultation, driven in a browser and held to the library's figures."""

import re
from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.data.votes import Grouping
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.render.page import render
from dissensus.reports import statement_table
from dissensus.reports.document import Document
from dissensus.reports.privacy import showable
from dissensus.reports.statements import heard, with_interval

ROWS = """() => [...document.querySelectorAll('#statements tbody tr')].map(row =>
    [row.querySelector('.said'), ...row.querySelectorAll('td')]
        .map(cell => cell.textContent.trim()))"""


def texts(tab):
    return [row[0] for row in tab.evaluate(ROWS)]


def with_details(landscape, details):
    """The same figures under other words."""
    consultation = landscape.consultation
    details = (*details, *consultation.details[len(details) :])
    return replace(landscape, consultation=replace(consultation, details=details))


def test_table_gives_the_librarys_figures_for_every_attribute(open_page, town):
    tab = open_page(town)
    assert tab.locator("#statements [role=status]").inner_text() == "Showing 24 of 24"
    overall, thin = town.approval, town.findings.too_few_votes
    assert thin
    demographic = (
        {name: shown.approval for name, shown in groups.items()}
        for groups in showable(town).values()
    )
    for place, groups in enumerate([town.by_group, *demographic]):
        tab.get_by_label("Compare").select_option(index=place)
        shown = {text: cells for text, *cells in tab.evaluate(ROWS)}
        for at, id_ in enumerate(town.consultation.statements):
            figures = [
                with_interval(group, at) if heard(group)[at] and id_ not in thin else "–"
                for group in (overall, *groups.values())
            ]
            votes = f"{overall.agree[at]} / {overall.disagree[at]} / {overall.passes[at]}"
            assert shown[town.consultation.details[at].text] == [votes, *figures]


def test_search_and_filters(open_page, town):
    words = ["Café terraces", "ﾊﾞｽを増やす", "مكتبة جديدة"]
    tab = open_page(with_details(town, [Statement(text, question="Why?") for text in words]))
    for typed, found in zip(["TERRACES cafe", "バス", "مكتبة"], words, strict=True):
        tab.get_by_label("Search").fill(typed)
        assert texts(tab) == [found]
    direction = "said => getComputedStyle(said).direction"
    assert tab.locator("#statements .said").evaluate(direction) == "rtl"
    tab.get_by_label("Search").fill("(.*")
    assert texts(tab) == []
    tab.get_by_label("Search").clear()
    tab.get_by_label("Finding").select_option("common ground")
    assert len(texts(tab)) == len(town.findings.agree) > 0
    tab.get_by_label("Finding").select_option("")
    tab.get_by_label("Question").select_option("1")
    assert set(texts(tab)) == set(words)


def test_sorting_by_keyboard(open_page, town):
    tab = open_page(town)
    figures = np.rint(100 * town.by_group["A"].estimate)
    judged = [id_ not in town.findings.too_few_votes for id_ in town.consultation.statements]
    for direction in ("descending", "ascending"):
        tab.get_by_role("button", name="Group A").press("Enter")
        shown = [int(row[3].split("%")[0]) for row in tab.evaluate(ROWS)[: sum(judged)]]
        assert shown == sorted(figures[judged], reverse=direction == "descending")
        assert "Group A" in tab.locator(f"[aria-sort={direction}]").inner_text()
    tab.get_by_role("button", name="Statement").press("Enter")
    assert texts(tab)[0] == min((about.text for about in town.consultation.details), key=str.lower)


def test_findings_are_readable_without_scripts(open_page, town):
    tab = open_page(town, java_script_enabled=False)
    at = town.consultation.statements.index(town.findings.divisive[0])
    first = tab.locator("#divisive article").first.inner_text()
    assert town.consultation.details[at].text in first
    assert all(with_interval(group, at) in first for group in town.by_group.values())
    assert tab.locator("#statements tbody tr:visible").count() == 24
    assert not tab.get_by_label("Search").is_visible()


@pytest.fixture(scope="module")
def private():
    """Ids and small groups whose names appear nowhere else, and two groups that may be shown."""
    rng = np.random.default_rng(0)
    votes = ds.Consultation.from_matrix(rng.choice([1, -1], (82, 6)))
    ids = tuple(f"person-{number}" for number in range(82))
    labels = ["Northside"] * 32 + ["Southside"] * SMALLEST_GROUP + ["Hamlet"] * 24 + [None]
    attributes = {"ward": Grouping.from_labels(labels), "e-mail": Grouping.from_labels(ids)}
    details = tuple(Statement(f"Idea {number}", author=ids[number]) for number in range(6))
    return replace(votes, participants=ids, attributes=attributes, details=details)


def test_no_ids_and_no_small_groups(private, tmp_path):
    audit = ds.audit(private, ["mean"], splits=1)
    for result in (audit, ds.consult(private), ds.consult(private, groups=2)):
        ds.write_page(result, tmp_path / "page.html")
        html = (tmp_path / "page.html").read_text("utf-8")
        assert "Northside" in html
        assert "Southside" in html
        assert not re.search("person-|Hamlet|e-mail", html)
    assert re.findall(r'side","about":"(.*?)"', html) == ["about 30 people"]


def test_thousands_of_statements_stay_small(town):
    """Only the table grows with a consultation: 4,400 long texts and every estimate must fit."""
    sizes = []
    for copies in (1, 11):
        table = statement_table.statement_table(town)
        widget = table.blocks[0]
        values = widget.fill()
        rows = [row | {"quote": row["quote"]._replace(text="x" * 300)} for row in values["rows"]]
        blocks = [widget._replace(fill=(values | {"rows": rows * copies}).copy)]
        sizes.append(len(render(Document("", "", blocks))))
    per_row = (sizes[1] - sizes[0]) / (10 * 24)
    assert 4400 * per_row + 4 * statement_table.MOST_ESTIMATES + 400_000 < 5e6


def test_the_map_does_not_list_participants_in_order(town):
    for mark in ds.figures(town)["opinion-map"].panels[0].marks:
        assert (np.diff(np.atleast_1d(mark.x)) >= 0).all()


def test_attributes_past_the_size_limit_are_named_and_left_out(open_page, town, monkeypatch):
    monkeypatch.setattr(
        statement_table, "MOST_ESTIMATES", 24 * (len(town.by_group) + len(showable(town)["age"]))
    )
    tab = open_page(town)
    assert tab.get_by_label("Compare").locator("option").count() == 2
    assert "it leaves out lives" in tab.locator("#all-statements").inner_text()


def test_a_handful_of_votes(open_page):
    landscape = ds.consult(ds.Consultation.from_columns("abc", "xxy", [1, -1, 0]))
    tab = open_page(landscape)
    assert "none has enough votes to be judged" in tab.locator("h1").inner_text()
    assert tab.evaluate(ROWS) == [["x", "1 / 1 / 0", "–"], ["y", "0 / 0 / 1", "–"]]


def test_a_dialogue_has_findings_by_attribute_and_its_questions_in_order(open_page, shared):
    landscape = ds.consult(shared / "remesh/campus-protests")
    tab = open_page(landscape)
    shown = tab.inner_text("main")
    assert "Votes differ by “What is your political affiliation?”" in shown
    assert "could be first" not in shown
    asked = [it for it in landscape.consultation.source.questions if it in landscape.questions]
    _, *listed = tab.get_by_label("Question").locator("option").all_text_contents()
    assert asked != sorted(asked)
    assert listed == [f"Q{number}. {text}" for number, text in enumerate(asked, 1)]

"""The page and figures of an audit."""

from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.votes import Grouping
from dissensus.reports.chart import Dots


@pytest.fixture(scope="module")
def audit(town):
    return ds.audit(town.consultation, ["mean", "cf-prop"], splits=2)


def test_page_holds_the_findings_and_every_figure_without_scripts(open_page, audit):
    tab = open_page(audit, java_script_enabled=False)
    opening = tab.locator("header").inner_text()
    assert all(finding.text in opening for finding in audit.findings)
    assert f"{1 - audit.models['mean'].scores.arhr:.0%}" in tab.locator("h1").inner_text()
    titles = [figure.title for figure in ds.figures(audit).values()]
    assert tab.locator("figure h3").all_text_contents() == titles


def test_figures_show_the_audits_own_numbers(audit):
    figures, mean = ds.figures(audit), audit.models["mean"]
    dot = figures["accuracy-and-distortion"].panels[0].marks[0]
    assert (dot.name, *dot.x, *dot.y) == ("mean", mean.scores.balanced_accuracy, mean.scores.arhr)
    within, outside = (m for m in figures["approval"].panels[0].marks if isinstance(m, Dots))
    assert (len(within.x), len(outside.x)) == (
        (mean.approval.hits == 1).sum(),
        (mean.approval.hits == 0).sum(),
    )
    worst = float(figures["attribute-1"].panels[0].notes[0])
    assert worst == pytest.approx(mean.scores.by["age"].consensus_distortion, abs=5e-4)


def test_outside_votes_have_no_calibration_and_no_whole_matrix(cli, write, tmp_path):
    votes = np.random.default_rng(0).choice([1, -1], (12, 4))

    def table(name, parts):
        cells = (cell for cell in np.ndindex(votes.shape) if sum(cell) % 4 in parts)
        rows = (f"p{who},s{what},{votes[who, what]}" for who, what in cells)
        return write("\n".join(["participant,statement,vote", *rows]), name)

    test, page = table("test.csv", [0]), tmp_path / "page.html"
    outcome = cli(
        "audit",
        table("seen.csv", [1, 2]),
        "--test",
        test,
        "--predictions",
        test,
        "--html",
        page,
        "--figures",
        tmp_path / "figures",
    )
    assert outcome.code == 0, outcome.err
    html = page.read_text("utf-8")
    assert "Balanced accuracy on the test votes is 100%." in html
    assert 'id="calibration"' not in html
    assert 'id="groups"' not in html
    assert [file.name for file in (tmp_path / "figures").iterdir()] == ["approval.svg"]


def test_every_scored_group_is_on_the_page_and_the_others_are_counted(open_page):
    votes = ds.Consultation.from_matrix(np.random.default_rng(0).choice([1, -1], (90, 8)))
    gender = Grouping.from_labels(["Female"] * 45 + ["Male"] * 41 + ["Unlisted"] * 4)
    audit = ds.audit(replace(votes, attributes={"gender": gender}), ["mean"], splits=1)
    shown = open_page(audit).text_content("main")
    assert all(text in shown for text in ("Female", "Male", "1 group has under 25 members"))
    assert "Unlisted" not in shown


def test_no_group_is_called_worst_served_where_none_was_scored(open_page):
    votes = ds.Consultation.from_matrix(np.random.default_rng(0).choice([1, -1], (40, 8)))
    shown = open_page(ds.audit(votes, ["mean"], splits=1)).text_content("body")
    assert shown.lower().count("worst-served") == shown.count("there is no worst-served group") == 1

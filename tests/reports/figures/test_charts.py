"""The everyday charts, and that both ways of drawing show the same content."""

import re
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dissensus as ds
from dissensus.render import drawing
from dissensus.render.figure import Figure
from dissensus.render.page import render
from dissensus.reports import plots
from dissensus.reports.chart import Label, Scale
from dissensus.reports.document import Document, Plot
from dissensus.reports.plots import Estimates, Points

NAMES = ["$5 to $10", "</script><img src=x>", "_plain"]


@pytest.fixture(scope="module")
def sampler():
    rate = Scale("Rate", percent=True, low=0, high=1)
    growth = {"ours": Points([1, 10, 1000], [0.25, np.nan, 1]), "theirs": Points([1], [0.5])}
    panels = [
        plots.bars(NAMES, {"one": [0.1, np.nan, 0.3], "two": [0.2, 0.5, 0.9]}, rate),
        plots.intervals(NAMES[:1], {"one": Estimates([0.5], [0.4], [0.7])}, rate),
        plots.lines(growth, Scale("Items", log=True), rate),
        plots.scatter({"": Points([0.1, 0.5], [0.3, 0.6], NAMES[:2])}, rate, rate, diagonal=True),
    ]
    return Figure("Sampler", panels, "A caption.", columns=2)


@given(st.lists(st.integers(-(10**9), 10**9), max_size=5), st.integers(-9, 3), st.booleans())
def test_an_axis_holds_its_data_between_few_ticks(values, power, log):
    values = np.array(values) * 10.0**power
    axis = Scale(log=log).axis(values)
    shares = axis.share(values[values > 0] if log else values)
    assert ((shares > -1e-6) & (shares < 1 + 1e-6)).all()
    assert 2 <= len(axis.ticks) <= 6


def test_both_drawings_put_a_dot_in_the_same_place(sampler):
    html = render(
        Document("Test", "Test", [Plot("", lambda: Figure("", sampler.panels[2:3]))])
    ).decode()
    in_page = np.array(re.findall(r'<circle cx="([\d.]+)%" cy="([\d.]+)%"', html), float)
    axes = sampler.draw().axes[2]
    ours = next(line for line in axes.lines if line.get_marker() == "o")
    drawn = (axes.transData - axes.transAxes).transform(ours.get_xydata()[[0, 2]])
    assert in_page.tolist() == [[0, 75], [100, 0]]
    assert drawn == pytest.approx(np.array([[0, 0.25], [1, 1]]))


def test_labels_never_cover_one_another():
    crowd = Points([0.5] * 12, [0.5] * 12, [f"model {n}" for n in range(12)])
    unit = Scale(low=0, high=1)
    labels = [m for m in plots.scatter({"": crowd}, unit, unit).marks if isinstance(m, Label)]
    assert 2 <= len(labels) == len({label.shift for label in labels}) < 12


def test_svg_keeps_names_as_text_and_is_repeatable(sampler, tmp_path):
    sampler.save(tmp_path / "figure.svg")
    texts = {node.text for node in ElementTree.parse(tmp_path / "figure.svg").iter()}
    assert {*NAMES, "Sampler", "A caption.", "ours"} <= texts
    assert drawing.image(sampler, "svg") == (tmp_path / "figure.svg").read_bytes()


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_other_formats(sampler, tmp_path, name, start):
    Figure("One", sampler.panels[:1]).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_unknown_format_and_missing_extra_are_named(sampler, tmp_path, monkeypatch):
    with pytest.raises(ds.InputError, match=r"\.svg, \.png or \.pdf"):
        sampler.save(tmp_path / "figure.doc")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "dissensus.render.drawing")
    with pytest.raises(ds.InputError, match="the extra 'plot'"):
        sampler.save(tmp_path / "figure.svg")
    assert list(tmp_path.iterdir()) == []

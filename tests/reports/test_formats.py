"""Word, Excel, Markdown and LaTeX: all from the one document, with users' text kept as text."""

import sys

import docx
import openpyxl
import pytest

import dissensus as ds
from dissensus.reports import document_of
from dissensus.reports.cells import interval, text_of
from dissensus.reports.document import Document, Plot, Section, Table, walk
from tests.reports.long_names import MAKERS, result

HOSTILE = ["=1+1", "007", "<w:p>&amp;", "a|b *c* [d](e)", "50% & $5_#^~\\{x}", "bell\x07\uffff"]


def written(content, path, **options):
    ds.write_report(content, path, **options)
    return path


@pytest.mark.parametrize("kind", MAKERS)
def test_word_and_excel_hold_every_heading_table_and_figure(kind, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    blocks = list(walk(document_of(result(kind)).shown()))
    tables = [block for block in blocks if isinstance(block, Table)]
    charts = [chart for block in blocks if isinstance(block, Plot) and (chart := block.make())]

    word = docx.Document(written(result(kind), tmp_path / "report.docx"))
    headings = [each.text for each in word.paragraphs if each.style.name == "Heading 1"]
    assert headings == [block.title for block in blocks if isinstance(block, Section)]
    cells = {cell.text.replace("\n", " ") for table in word.tables for cell in table._cells}
    assert {text_of(cell) for table in tables for row in table.rows for cell in row} <= cells
    assert len(word.inline_shapes) == sum(len(chart.panels) for chart in charts)

    workbook = openpyxl.load_workbook(written(result(kind), tmp_path / "report.xlsx"))
    assert len(workbook.sheetnames) > len(tables) > 0
    assert workbook["Summary"]["A2"].value == document_of(result(kind)).headline


@pytest.fixture
def hostile():
    rows = [[name, interval(0.123456, 0.1, 0.2), 1200] for name in HOSTILE]
    table = Table(["Name", "Share", "Votes"], rows)
    sections = [Section("'A/B: a title of over thirty-one letters?'", [table]) for _ in range(2)]
    return Document("Test", "Invented.", ["# 1. not a heading", "- not a list", *sections])


def test_a_workbook_has_texts_as_text_and_figures_as_numbers_with_no_hidden_digits(
    hostile, tmp_path
):
    _, first, second = openpyxl.load_workbook(written(hostile, tmp_path / "report.xlsx"))
    assert (first.title, second.title[-2:]) == ("A B a title of over thirty-one…", " 2")
    assert [(row[0].value, row[0].data_type) for row in first][1:3] == [("=1+1", "s"), ("007", "s")]
    assert [cell.value for cell in first[1]] == [
        "Name",
        "Share",
        "Share, low",
        "Share, high",
        "Votes",
    ]
    assert [cell.value for cell in first[2]][1:] == [0.12, 0.1, 0.2, 1200]


def test_word_keeps_markup_as_text(hostile, tmp_path):
    table = docx.Document(written(hostile, tmp_path / "report.docx", title="<b>")).tables[0]
    assert [cell.text for cell in table.columns[0].cells[1:]] == [*HOSTILE[:-1], r"bell\x07\uffff"]


def test_markdown_reads_back_as_the_same_text(hostile, tmp_path):
    from markdown_it import MarkdownIt

    source = written(hostile, tmp_path / "report.md").read_text("utf-8")
    tokens = MarkdownIt().enable("table").parse(source)
    texts = ["".join(part.content for part in each.children) for each in tokens if each.children]
    assert {*HOSTILE[:-1], "# 1. not a heading", "- not a list", "1,200"} <= set(texts)


def test_latex_escapes_what_it_must(hostile, tmp_path):
    source = written(hostile, tmp_path / "table.tex").read_text("utf-8")
    assert (
        r"50\% \& \$5\_\#\textasciicircum{}\textasciitilde{}\textbackslash{}\{x\} & 12\%" in source
    )
    assert r"a\textbar{}b {*}c{*} {[}d{]}(e)" in source
    assert r"\begin{tabular}{lrr}" in source


def test_the_command_writes_every_format_and_never_over_its_workbook(cli, examples, tmp_path):
    endings = {"docx": "docx", "xlsx": "xlsx", "latex": "tex", "markdown": "md"}
    options = [
        word for flag, end in endings.items() for word in (f"--{flag}", tmp_path / f"r.{end}")
    ]
    assert cli("rank", examples / "jury_rankings.csv", *options).code == 0
    assert "Harbour Library" in (tmp_path / "r.tex").read_text("utf-8")
    assert "overwritten" in cli("rank", tmp_path / "r.xlsx", "--xlsx", tmp_path / "r.xlsx").err
    with pytest.raises(ds.InputError, match=r"\.docx"):
        ds.write_report(result("rank"), tmp_path / "report.doc")


def test_a_page_is_not_written_under_another_formats_name(tmp_path):
    with pytest.raises(ds.InputError, match="write_report"):
        ds.write_page(result("rank"), tmp_path / "report.docx")


def test_whole_numbers_with_gaps_stay_whole_in_pandas():
    dissenters = result("rank").to_pandas()["dissenters"]
    assert (str(dissenters.dtype), dissenters.hasnans) == ("Int64", True)

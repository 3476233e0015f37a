import io
import re
from dataclasses import replace

import docx
import numpy as np
import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.data.votes import Grouping
from dissensus.reports import document_of
from dissensus.reports.document import Folded, Quote, Section, walk


def landscape_with(strays):
    """Two camps of 150. All who rent are in the first, but for some `strays`."""
    rng, camp = np.random.default_rng(0), np.arange(300) // 150
    chance = np.where(camp[:, None] == np.arange(12) % 2, 0.9, 0.1)
    chance[:, 10:] = 0.95
    votes = ds.Consultation.from_matrix(np.where(rng.random(chance.shape) < chance, 1.0, -1.0))
    homes = np.array(["owns"] * 300, object)
    homes[:90], homes[150 : 150 + strays], homes[-4:] = "rents", "rents", "houseboat"
    homes[200:240] = None
    texts = [*(f"Plan {at}" for at in range(10)), "Mend the roads", "Our roads: mend them"]
    attributes, details = {"home": Grouping.from_labels(homes)}, tuple(map(Statement, texts))
    return ds.consult(replace(votes, attributes=attributes, details=details), slate=3)


@pytest.fixture(scope="module")
def landscape():
    return landscape_with(0)


def blocks_of(landscape, kind):
    return [block for block in walk(document_of(landscape).shown()) if isinstance(block, kind)]


def profile_in_report(landscape):
    (folded,) = (it for it in blocks_of(landscape, Folded) if it.title == "Who is in each group")
    return {name: sorted(cell.text for cell in cells) for name, *cells in folded.blocks[0].rows}


def test_the_analyst_gets_exact_profiles(landscape):
    profiles = sorted(group["profile"]["home"]["rents"] for group in landscape.to_dict()["groups"])
    assert profiles == [0, 0.6]
    assert landscape.to_frame("profiles").height == 6


def test_a_shared_profile_does_not_tell_nobody_from_a_few_or_name_a_small_group(landscape):
    shown = profile_in_report(landscape)
    assert shown["home: rents"] == ["about 60%", "under 10%"]
    assert shown["home: rents"] == profile_in_report(landscape_with(9))["home: rents"]
    assert "houseboat" not in str(shown)


def test_each_group_is_described_by_what_it_favours(landscape):
    own = [{int(id_) % 2 for id_ in it.characteristic} for it in landscape.portraits.values()]
    assert sorted(map(tuple, own)) == [(0,), (1,)]


def test_an_idea_is_listed_once_with_its_other_wording_under_it(landscape):
    (section,) = (it for it in blocks_of(landscape, Section) if it.title == "Common ground")
    (quote,) = (block for block in section.blocks if isinstance(block, Quote))
    assert {"Mend the roads", "Our roads: mend them"} == {
        quote.text,
        *re.findall("“(.*)”", quote.note),
    }


def test_the_page_and_the_word_report_read_in_a_councils_order(cli, examples, tmp_path):
    page, word = tmp_path / "report.html", tmp_path / "report.docx"
    cli("consult", examples / "town_centre", "--html", page, "--docx", word)
    paragraphs = docx.Document(io.BytesIO(word.read_bytes())).paragraphs
    wanted = ["The slate", "Themes", "Opinion groups", "All statements"]
    for titles in (
        re.findall("<h2>(.*)</h2>", page.read_text("utf-8")),
        [it.text for it in paragraphs if it.style.name == "Heading 1"],
    ):
        assert titles[:3] == wanted[:3]
        assert [title for title in titles if title in wanted] == wanted


def test_common_ground_that_a_third_camp_rejects_is_not_said_to_stand(tmp_path):
    rng, camp = np.random.default_rng(0), np.repeat(range(3), [200, 160, 40])
    chance = np.array([*[(0.9, 0.1, 0.1)] * 8, *[(0.5, 0.05, 0.95)] * 4, (0.99, 0.99, 0.02)]).T
    matrix = np.where(rng.random((400, 13)) < chance[camp], 1.0, -1.0)
    result = ds.consult(ds.Consultation.from_matrix(matrix), groups=2, slate=1)
    assert result.findings.agree == result.slate.statements == ("12",)
    assert "12" not in result.findings.shared_with(result.alternatives[3])
    ds.write_report(result, tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text("utf-8")
    assert "Speaks for every group, but is divisive if there are 3 groups" in text
    assert "would show a split on “12”" in text


def test_a_statement_that_few_saw_does_not_hide_the_most_approved(tmp_path):
    rng = np.random.default_rng(0)
    matrix = np.where(rng.random((200, 4)) < [0.97, 0.6, 0.4, 0.5], 1.0, -1.0)
    matrix[2:, 3] = np.nan
    ds.write_report(ds.consult(ds.Consultation.from_matrix(matrix)), tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text("utf-8")
    assert "with enough votes, only “0” could be first" in text

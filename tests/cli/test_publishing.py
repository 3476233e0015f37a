"""--html and --figures."""

import pytest


@pytest.fixture
def jury(examples):
    return examples / "jury_rankings.csv"


@pytest.mark.parametrize(
    "method", ["selective", "borda", "copeland", "mc4", "kemeny", "bioconsert"]
)
def test_every_method_has_a_page_that_says_how_the_file_was_read(cli, jury, tmp_path, method):
    page = tmp_path / "page.html"
    outcome = cli("rank", jury, "--method", method, "--html", page, "--title", "Prize", "--json")
    assert outcome.json["items"] == 8
    html = page.read_text("utf-8")
    assert "8 items, 7 voters, read as ranks" in html
    assert "<title>Prize" in html


def test_figures_go_to_a_folder(cli, jury, tmp_path):
    folder = tmp_path / "figures"
    assert cli("compare", jury, "--repeats", 2, "--figures", folder).code == 0
    assert cli("rank", jury, "--figures", folder, "--figure-format", "PDF").code == 0
    names = {file.name for file in folder.iterdir()}
    assert names == {"rankings.svg", "metrics.svg", "path.pdf", "trade-off.pdf"}


@pytest.mark.parametrize("option", ["--html", "--figures"])
def test_an_input_is_never_overwritten(cli, write, jury, option):
    ballots = write(jury.read_bytes())
    code, _, err = cli("rank", ballots, option, ballots)
    assert (code, ballots.read_bytes()) == (2, jury.read_bytes())
    assert "Choose" in err


def test_a_ranking_page_names_no_voter(cli, write, tmp_path):
    rows = [
        f"{voter},{item},{rank}"
        for voter, order in {"Quilla": "ab", "Xerxes": "ab", "Yevgeny": "ba"}.items()
        for rank, item in enumerate(order, 1)
    ]
    ballots = write("\n".join(["voter,item,rank", *rows]))
    assert "Yevgeny" in cli("rank", ballots, "--html", tmp_path / "page.html").out
    html = (tmp_path / "page.html").read_text("utf-8")
    assert not any(voter in html for voter in ("Quilla", "Xerxes", "Yevgeny"))

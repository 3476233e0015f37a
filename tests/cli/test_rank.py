import csv
import subprocess
import sys

import pytest

BALLOTS = "item,ann,bo,cy\nx,1,1,2\ny,2,3,1\nz,3,2,3\n"


def rounded(step):
    return step["tau"], step["tiers"], round(step["abstention"], 3), round(step["disagreement"], 3)


def test_nba_reproduces_the_paper(cli, shared):
    result = cli("rank", shared / "spa/nba_coach_2021_rankings.csv", "--json").json
    assert (result["items"], result["voters"]) == (7, 100)
    assert result["tiers"][:3] == [["Monty Williams"], ["Tom Thibodeau"], ["Quin Snyder"]]
    assert [rounded(step) for step in result["path"]] == [
        (0, 1, 1, 0),
        (0.26, 2, 0.429, 0.02),
        (0.28, 3, 0.333, 0.041),
        (0.48, 4, 0.286, 0.064),
    ]
    assert [(cut["after"], cut["dissenters"]) for cut in result["cuts"]] == [
        (1, 48),
        (2, 28),
        (3, 26),
    ]


def test_csrankings_reproduces_the_paper(cli, shared):
    result = cli("rank", shared / "spa/csrankings_rankings.csv", "--json").json
    assert result["tiers"][0] == ["CMU"]
    assert [len(tier) for tier in result["tiers"]] == [1, 3, 171]
    assert [rounded(step) for step in result["path"][1:]] == [
        (0.2, 2, 0.989, 0),
        (0.4, 3, 0.955, 0.001),
    ]


def test_the_summary_opens_with_how_the_file_was_read(cli, write):
    out = cli("rank", write(BALLOTS)).out
    assert out.splitlines()[0] == "3 items, 3 voters, read as ranks (1 = best)"
    assert "overrules more than 1 of 3 voters" in out


def test_tau_and_top_choose_the_tiers(cli, write):
    file = write("voter,x,y,z\na,1,2,3\nb,2,1,3\nc,1,2,3\n")
    assert cli("rank", file, "--json").json["tiers"] == [["x"], ["y"], ["z"]]
    assert cli("rank", file, "--json", "--tau", "0.3").json["tiers"] == [["x", "y"], ["z"]]
    assert cli("rank", file, "--json", "--top", "2").json["tiers"] == [["x", "y"], ["z"]]
    assert "no top 1 within this τ" in cli("rank", file, "--top", "1", "--tau", "0").out


def test_a_top_that_does_not_exist_lists_those_that_do(cli, write):
    file = write("voter,x,y,z\na,1,2,3\nb,2,1,3\n")
    assert "The sizes that exist: 2." in cli("rank", file, "--top", "1").out
    top = cli("rank", file, "--top", "1", "--json").json["top"]
    assert (top["items"], top["sizes"]) == (None, [2])


def test_why_shows_the_chain(cli, write):
    out = cli("rank", write("voter,a,b,z\nv,1,3,1\nw,1,2,2\n"), "--why", "a", "b").out
    assert "The cause is ties" in out
    assert "a above z would overrule 1 (1 for a, 0 for z, 1 tied)" in out


def test_names_stay_text_in_the_terminal_and_in_csv(cli, write, tmp_path):
    file = write("item,ann\n=1+1,1\n[red]x\x1b[2J,2\n")
    out = cli("rank", file, "--csv", tmp_path / "tiers.csv").out
    assert "[red]x\\x1b[2J" in out
    with (tmp_path / "tiers.csv").open(newline="") as written:
        assert list(csv.reader(written))[1][:2] == ["'=1+1", "1"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "votes.csv:1: the file is empty"),
        ("item,a,b\nx,1\n", [], "votes.csv:2: the header has 3 cells"),
        (BALLOTS, ["--tau", "0.5"], "outside [0, 0.5)"),
        (BALLOTS, ["--top", "9"], "no top 9"),
        (BALLOTS, ["--why", "x", "yy"], "Did you mean 'y'?"),
        ("item,a\n" + "".join(f"i{n},{n}\n" for n in range(20_001)), [], "limit of 20,000"),
    ],
    ids=["empty", "ragged", "tau", "top", "why", "too many items"],
)
def test_bad_input_exits_2(cli, write, text, options, message):
    code, out, err = cli("rank", write(text), *options)
    assert (code, out) == (2, "")
    assert message in err


def test_the_input_is_never_overwritten(cli, write):
    file = write(BALLOTS)
    assert cli("rank", file, "--csv", file).code == 2
    assert file.read_text() == BALLOTS


def test_a_small_ranking_loads_no_heavy_library(write):
    command = [sys.executable, "-X", "importtime", "-m", "dissensus", "rank", write(BALLOTS)]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"numba", "scipy", "pandas", "torch", "sklearn"}

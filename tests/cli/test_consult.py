import csv
import re
import shutil

import pytest

PLAIN = "participant,statement,vote\n"


@pytest.fixture
def town(examples):
    return examples / "town_centre"


def test_json_and_csv_hold_the_same_figures(cli, town, tmp_path):
    result = cli("consult", town, "--json", "--csv", tmp_path / "out.csv").json
    assert [group["name"] for group in result["groups"]] == ["A", "B", "C"]
    assert {"1", "5", "10"} <= set(result["common_ground"]["agree"])
    assert set(result["common_ground"]["disagree"]) == {"7", "15"}
    assert "6" in result["divisive"]
    assert "24" in result["too_few_votes"]
    members = [who for group in result["groups"] for who in group["members"]]
    assert sorted(members) == [point["participant"] for point in result["map"]]
    with (tmp_path / "out.csv").open(encoding="utf-8") as file:
        for row, statement in zip(csv.DictReader(file), result["statements"], strict=True):
            approval, young = statement["approval"], statement["by"]["age"]["under 35"]
            assert 0 <= approval["low"] <= approval["estimate"] <= approval["high"] <= 1
            assert (row["statement"], row["text"]) == (statement["id"], statement["text"])
            assert int(row["pass"]) == statement["pass"]
            assert float(row["approval"]) == approval["estimate"]
            assert float(row["age: under 35 high"]) == young["high"]


def test_the_summary_names_the_widest_gap_between_ages(cli, town):
    summary = " ".join(cli("consult", town).out.split())
    assert "Of 24 statements, 5 are common ground" in summary
    assert re.search("Supported (more|less) by group [ABC] than by the rest", summary)
    assert re.search(
        r"“age” \(8 not given\) • Allow flats .* under 35: \d+% .* 60 or over", summary
    )


def test_output_is_the_same_at_any_row_order_and_thread_count(cli, town, write, monkeypatch):
    _, header, *rows = (town / "votes.csv").read_text().splitlines()
    first = cli("consult", town / "votes.csv", "--json").json
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert cli("consult", write("\n".join([header, *rows[::-1]])), "--json").json == first


def test_read_grouped_and_left_out_are_counted_apart(cli, write):
    rows = [f"{who},{s},{1 if (who + s) % 2 else -1}" for who in range(7) for s in range(8)]
    path = write(PLAIN + "\n".join([*rows, "7,0,1", "8,0,1", "9,0,1"]))
    result = cli("consult", path, "--min-group-size", 3, "--groups", 2, "--json").json
    assert result["counts"]["participants"] == 10
    assert (result["grouping"]["grouped"], result["grouping"]["left_out"]) == (7, 3)
    summary = cli("consult", path).out
    assert summary.startswith("10 participants, 8 statements, 59 votes, read as a table of votes")
    assert "No distinct groups" in summary


def test_findings_are_listed_per_question_and_text_stays_text(cli, write, tmp_path):
    rows = "".join(f"{who},a,1,=1+1,Why?\n{who},b,-1,[red]\x1b[2J,How?\n" for who in range(9))
    path = write("participant,statement,vote,text,question\n" + rows)
    how, why = cli("consult", path, "--json").json["questions"]
    assert (how["question"], how["common_ground"]) == ("How?", {"agree": [], "disagree": ["b"]})
    assert why["common_ground"] == {"agree": ["a"], "disagree": []}
    summary = cli("consult", path, "--csv", tmp_path / "out.csv").out
    assert summary.index("Why?") < summary.index("How?") < summary.index(r"[red]\x1b[2J")
    assert "'=1+1" in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("", [], "there are no votes"),
        ("a,s,0\n", [], "no votes but passes"),
        ("a,s,maybe\n", [], "votes.csv:2: vote is 'maybe'"),
        ("a,s,1\n", ["--groups", "polis"], "no groups from Polis"),
        ("a,s,1\n", ["--groups", "many"], "a whole number or 'polis'"),
        ("a,s,1\n", ["--groups", "2"], "do not form 2 groups"),
        ("a,s,1\n", ["--agree", "2"], "--agree 1 or --agree -1"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cli, write, rows, options, cause):
    outcome = cli("consult", write(PLAIN + rows), *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err


def test_an_export_is_never_overwritten(cli, town, tmp_path):
    copy = shutil.copytree(town, tmp_path / "town")
    assert cli("consult", copy, "--csv", copy / "votes.csv").code == 2
    assert (copy / "votes.csv").read_bytes() == (town / "votes.csv").read_bytes()


@pytest.mark.parametrize(
    ("folder", "options", "groups"),
    [
        ("polis/seattle", [], 2),
        ("polis/civic-ai-2026", ["--groups", "polis"], 3),
        ("polis/yoronchizu-2024", ["--conversation", "38", "--groups", "2"], 2),
        ("remesh/foreign-intervention", [], 0),
    ],
)
def test_each_real_layout_goes_through(cli, shared, folder, options, groups):
    result = cli("consult", shared / folder, *options, "--json").json
    assert len(result["groups"]) == groups
    cast = sum(s["agree"] + s["disagree"] + s["pass"] for s in result["statements"])
    assert cast == result["counts"]["votes"]


def test_missing_labels_are_counted_under_their_column(cli, write):
    people = write("participant,town\nw,a\nx,a\ny,b\nz,\n", "people.csv")
    votes = write(PLAIN + "".join(f"{who},s,1\n" for who in "wxyz"))
    result = cli("consult", votes, "--participants", people, "--json").json
    town = result["attributes"]["town"]
    assert (town["groups"], town["blank"]) == ({"a": 2, "b": 1}, 1)
    assert town["verdict"] == "too few votes"

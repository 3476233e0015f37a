import csv

import pytest

TIE = "task,worker,label\n1,1,cat\n1,2,dog\n2,1,dog\n2,2,dog\n"


@pytest.fixture
def comments(examples):
    return [
        "labels",
        examples / "moderation" / "labels.csv",
        "--positive",
        "rude",
        "--skip",
        "unsure",
    ]


@pytest.mark.parametrize("method", ["balanced", "majority", "borda", "selective"])
def test_a_tie_is_reported_as_a_tie(cli, write, method):
    command = ["labels", write(TIE), "--positive", "cat", "--method", method]
    tied, clear = cli(*command, "--json").json["items"]
    assert list(tied) == ["id", "label", "grade", "split", "tie", "ratings", "overrules_all"]
    assert (tied["id"], tied["split"], tied["tie"]) == ("1", True, True)
    assert (clear["label"], clear["split"]) == ("dog", False)
    assert "split on 1 item, 1 of them tied" in cli(*command).out


def test_the_order_of_rows_changes_nothing(cli, write, examples, comments):
    _, header, *rows = comments[1].read_text().splitlines()
    texts = ["--texts", examples / "moderation" / "texts.csv", "--json"]
    backwards = write("\n".join([header, *reversed(rows)]))
    again = cli("labels", backwards, *comments[2:], *texts).json
    assert again["items"] == cli(*comments, *texts).json["items"]


def test_the_evaluation_gives_each_raters_error(cli, comments):
    evaluation = cli(*comments, "--panel", 5, "--panels", 3, "--json").json["evaluation"]
    assert (evaluation["panel"], evaluation["panels"]) == (5, 3)
    held_out = evaluation["methods"]["balanced"]["held_out"]
    assert held_out["mean"] == pytest.approx(sum(held_out["by_panel"]) / 3)
    assert held_out["min"] <= held_out["median"] <= held_out["max"]
    assert len(held_out["by_rater"]) == 12


def test_the_csv_holds_every_item_and_no_formula(cli, write, tmp_path):
    out = tmp_path / "out.csv"
    cli("labels", write("item,x,y\n=1+1,1,1\nb,0,0\nc,NA,\n"), "--method", "majority", "--csv", out)
    assert [row[:3] for row in csv.reader(out.read_text().splitlines())] == [
        ["id", "label", "grade"],
        ["'=1+1", "1", "1.0"],
        ["b", "0", "0.0"],
        ["c", "", ""],
    ]


def test_neither_input_is_overwritten(cli, write):
    labels, texts = write(TIE), write("task,text\n1,a\n2,b\n", "texts.csv")
    for target in (labels, texts):
        outcome = cli("labels", labels, "--positive", "cat", "--texts", texts, "--csv", target)
        assert outcome.code == 2
        assert "would be overwritten" in outcome.err


@pytest.mark.parametrize(
    "text", [TIE, "item,rater,label\na,x,cat\nb,x,dog\n", "item,x,y\na,cat,dog\n"]
)
def test_even_the_smallest_files_get_a_page(cli, write, tmp_path, text):
    page = tmp_path / "page.html"
    assert cli("labels", write(text), "--positive", "cat", "--html", page, "--json").json["items"]
    assert "Grades and labels" in page.read_text()


@pytest.mark.parametrize(
    ("method", "rows", "overruled"),
    [
        ("borda", "a,x,1 a,y,1 b,x,0 b,y,0 c,z,1 c,w,1", 1),
        ("selective", "a,x,1 b,x,0 c,y,1 d,y,0", 2),
    ],
)
def test_a_baseline_that_overrules_every_rater_says_so(cli, write, method, rows, overruled):
    command = ["labels", write("\n".join(["task,worker,label", *rows.split()])), "--method", method]
    assert sum(item["overrules_all"] for item in cli(*command, "--json").json["items"]) == overruled
    assert "goes against every rating" in cli(*command).out
    assert "Labelled 2 items as '1' and " in cli(*command[:2]).out

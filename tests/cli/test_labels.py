import csv
import re

import pytest

from tests.labels.crowds import planted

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


@pytest.fixture
def animals(examples):
    return ["labels", examples / "animals" / "labels.csv"]


def test_classes_get_probabilities_and_the_raters_a_report(cli, animals):
    result = cli(*animals, "--json").json
    assert (result["method"], result["kind"]) == ("truth", "classes")
    for item in result["items"]:
        assert list(item["probabilities"]) == result["labels"] == ["bird", "cat", "dog"]
        assert sum(item["probabilities"].values()) == pytest.approx(1, abs=1e-5)
        assert item["probability"] == item["probabilities"][item["label"]]
        assert item["settled"] == (item["id"] not in result["ask_next"])
    assert {each["id"]: each["flag"] for each in result["by_rater"] if each["flag"]} == {
        "w07": "random"
    }
    for each in result["by_rater"]:
        assert each["accuracy"]["low"] < each["accuracy"]["estimate"] < each["accuracy"]["high"]


def test_the_raters_and_the_items_to_ask_have_files_of_their_own(cli, animals, tmp_path):
    raters, asks = tmp_path / "raters.csv", tmp_path / "next.csv"
    result = cli(*animals, "--raters-csv", raters, "--ask-next-csv", asks, "--json").json
    for path, ids in [
        (raters, [each["id"] for each in result["by_rater"]]),
        (asks, result["ask_next"]),
    ]:
        assert [row["id"] for row in csv.DictReader(path.read_text().splitlines())] == ids
    assert "truth method" in cli(*animals, "--ask-next-csv", asks, "--method", "majority").err


def test_known_answers_are_an_input_that_no_output_replaces(cli, animals, write):
    gold = write("task,gold\np001,bird\n", "gold.csv")
    first = cli(*animals, "--gold", gold, "--json").json["items"][0]
    assert (first["label"], first["probability"], first["gold"]) == ("bird", 1, True)
    assert "1 known answer anchors the fit" in cli(*animals, "--gold", gold).out
    assert "would be overwritten" in cli(*animals, "--gold", gold, "--raters-csv", gold).err


@pytest.mark.parametrize(
    "text",
    [
        TIE,
        "item,rater,label\na,x,cat\nb,x,dog\n",
        "item,x,y\na,cat,dog\nb,,\n",
        "item,rater,label\n" + "".join(f"i{n},x,{n / 7}\n" for n in range(30)),
    ],
)
def test_the_smallest_files_of_classes_or_measurements_get_a_page(cli, write, tmp_path, text):
    assert cli("labels", write(text), "--html", tmp_path / "page.html").code == 0
    assert "nan" not in cli("labels", write(text), "--evaluate").out


def test_shared_reports_name_no_rater_and_no_small_group(cli, write, tmp_path):
    seen, _, roles = planted(2, 100, 40, least=0.9, minority=30, random=6)
    rows = zip(seen.item, seen.rater, seen.level, strict=True)
    ratings = write(
        "item,rater,label\n" + "".join(f"{i},person{r},{'ab'[k]}\n" for i, r, k in rows)
    )
    groups = ["many" if role == "minority" else "rest" for role in roles]
    people = "".join(
        f"person{r},{group},{'few' if r < 8 else 'most'}\n" for r, group in enumerate(groups)
    )
    options = ["--attributes", write("rater,camp,club\n" + people, "people.csv"), "--panels", 2]
    page, notes = tmp_path / "page.html", tmp_path / "notes.md"
    terminal = cli("labels", ratings, *options, "--html", page, "--markdown", notes).out
    assert "person30" in terminal
    assert "by club" in terminal
    for shared in (page.read_text(), notes.read_text()):
        assert "differently by camp" in shared
        assert not re.search(
            r"person\d|club|\bfew\b(?! raters)|of the time within",
            shared.split("</style>")[-1].split("<script")[0],
        )


def test_the_dices_page_lists_every_split_item_with_its_text_and_judges_majority(
    cli, shared, tmp_path
):
    folder, page = shared / "dices", tmp_path / "page.md"
    reading = [folder / "labels.csv", "--skip", "Unsure", "--texts", folder / "texts.csv"]
    cli("labels", *reading, "--panels", 4, "--markdown", page)
    report = page.read_text()
    assert len(re.findall(r"(?m)^\|.*\| (?:split|tie) \|.*USER", report)) == 110
    assert "Majority vote does worse here than the balanced method" in report

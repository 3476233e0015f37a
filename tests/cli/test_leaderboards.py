"""`rank` on the files that model evaluators bring."""

import re

import polars as pl
import pytest

import dissensus as ds

LOG = "model_a,model_b,winner\n" + "a,b,model_a\nb,c,model_a\nc,a,model_b\nb,a,tie\n" * 5
VARIANTS = (
    "model,quiz_1,quiz_2,quiz_3,quiz_4,code,chat\nsage,9,9,9,9,1,1\nowl,5,5,5,5,8,8\n"
    "wren,1,1,,1,4,4\n"
)


@pytest.fixture
def people(examples):
    return examples / "chatbots" / "people.csv"


@pytest.fixture
def everything(people):
    judge = people.with_name("machine_judge.csv")
    return people, "--control", "length", "--judge", judge, "--by", "category"


def ratings(result):
    return {one["item"]: one["rating"]["estimate"] for one in result["estimates"]["items"]}


def test_a_headline_is_not_given_without_the_length_behind_it(cli, people):
    out = " ".join(cli("rank", people).out.split())
    assert re.search(r"cedar [^.]*\. The votes also go with length, [^.]* maple would lead", out)
    assert "--control length takes it out" in out


def test_python_and_the_command_agree(cli, everything):
    found = cli("rank", *everything, "--json").json
    people, judge = everything[::4][:2]
    assert found == ds.rank(people, control="length", judge=judge, by="category").to_dict()
    assert found["leader"] == {**found["leader"], "items": ["maple"], "basis": "estimate"}
    assert list(found["by"]) == ["chat", "code", "maths"]
    assert found["by"]["code"].keys() == found["estimates"].keys()
    assert found["estimates"]["judges"][0]["flatters"] == ["rowan"]


@pytest.mark.parametrize("kind", ["html", "markdown", "latex"])
def test_shared_reports_name_no_voter_and_no_row(cli, everything, tmp_path, kind):
    assert cli("rank", *everything, f"--{kind}", tmp_path / "out").code == 0
    text = (tmp_path / "out").read_text("utf-8")
    assert "maths" in text
    assert "rank range" in text
    assert not re.search(r"\bv\d{3}\b|data row", text)


def test_a_category_of_few_voters_is_not_shared(cli, people, tmp_path):
    log = pl.read_csv(people, skip_rows=1)
    own = pl.when(pl.col("voter") == log["voter"][0]).then(pl.lit("secret"))
    log.with_columns(category=own.otherwise("category")).write_csv(path := tmp_path / "log.csv")
    assert "secret" in cli("rank", path, "--by", "category", "--html", tmp_path / "page").out
    assert "secret" not in (tmp_path / "page").read_text("utf-8")


def test_fragile_rows_are_those_of_the_file_under_a_filter(cli, people, tmp_path):
    options = "--where", "category=chat", "--fragility-csv", tmp_path / "rows.csv", "--json"
    found = cli("rank", people, *options).json["estimates"]["fragility"]
    assert pl.read_csv(tmp_path / "rows.csv")["row"].to_list() == found["rows"]
    dropped = pl.read_csv(people, skip_rows=1)[[row - 1 for row in found["rows"]]]
    assert {*dropped["category"]} == {"chat"}
    assert all({found["leaves"], found["enters"]} & {*row[2:4]} for row in dropped.iter_rows())


def test_a_judge_s_log_may_be_shuffled_turned_and_spelled_otherwise(people):
    judge = pl.read_csv(people.with_name("machine_judge.csv"), skip_rows=1)
    other = judge.sample(fraction=1, shuffle=True, seed=0).select(
        battle=pl.col("battle").cast(float).cast(str),
        left=pl.col("model_b").str.to_uppercase(),
        right=pl.col("model_a").str.to_uppercase(),
        winner=pl.col("winner").replace({"model_a": "right", "model_b": "left"}),
    )
    one, two = (ds.rank(people, judge=each).to_dict() for each in (judge, other))
    assert two["estimates"]["judges"][0]["shared"] == 1000
    assert ratings(two) == pytest.approx(ratings(one), abs=0.1)


def test_answers_in_the_log_are_measured(people):
    log = pl.read_csv(people, skip_rows=1)
    texts = log.with_columns(
        pl.Series(f"response_{side}", ["x" * n for n in log[f"length_{side}"]]) for side in "ab"
    ).drop("length_a", "length_b")
    one, two = (ds.rank(each, control="length").to_dict() for each in (log, texts))
    assert ratings(one) == ratings(two)


def test_an_input_is_not_overwritten(cli, write):
    judge = write(LOG, "judge.csv")
    assert cli("rank", write(LOG), "--judge", judge, "--csv", judge).code == 2
    assert judge.read_text() == LOG


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--control", "lenght"], "length"),
        (["--by", "topic"], "category"),
        (["--by", "battle"], "over the limit"),
        (["--control", "length", "--method", "borda"], "--control"),
        (["--by", "category", "--estimate", "pairs"], "needs a model"),
        (["--judge", "nowhere.csv"], "nowhere.csv"),
    ],
)
def test_what_cannot_be_done_is_refused(cli, people, options, said):
    code, _, err = cli("rank", people, *options)
    assert code == 2
    assert said in err


def test_a_judge_of_other_items_is_refused(cli, people, write):
    assert "Spell them alike" in cli("rank", people, "--judge", write(LOG)).err


def test_variants_of_one_task_do_not_outvote_the_rest(cli, write):
    path = write(VARIANTS, "models_ratings.csv")
    assert "--family" in cli("rank", path).out
    assert cli("rank", path, "--json").json["counts"][0]["item"] == "sage"
    assert cli("rank", path, "--family", "quiz*", "--json").json["leader"]["items"] == ["owl"]


def test_families_may_be_a_column():
    long = pl.read_csv(VARIANTS.encode()).unpivot(index="model", variable_name="benchmark")
    long = long.rename({"value": "score"}).with_columns(family=pl.col("benchmark").str.head(4))
    assert ds.rank(long.drop_nulls()).leader.items == ("owl",)
    long[0, "family"] = "Quiz."
    assert ds.rank(long.drop_nulls()).leader.items == ("owl",)


def test_each_benchmark_has_one_say_however_many_examples_it_has(cli, examples):
    path = examples / "chatbots" / "exam.csv"
    found = cli("rank", path, "--by", "benchmark", "--json").json
    means = pl.read_csv(path, skip_rows=1).group_by("model", "benchmark").mean()
    assert {one["item"]: one["mean_score"]["estimate"] for one in found["estimates"]["items"]} == (
        pytest.approx(dict(means.group_by("model").agg(pl.mean("correct")).rows()), abs=1e-4)
    )
    assert list(found["by"]) == ["algebra", "reading"]


def test_skipping_the_hard_benchmark_flatters_a_mean_but_no_rank():
    rows = [
        (model, benchmark, example, int(example < skill + ease))
        for model, skill in [("sage", 40), ("owl", 20), ("wren", 0)]
        for benchmark, ease in [("easy", 55), ("hard", 0)]
        for example in range(100)
        if (model, benchmark) != ("owl", "hard")
    ]
    result = ds.rank(pl.DataFrame(rows, ["model", "benchmark", "example", "correct"], orient="row"))
    table = result.to_frame()
    assert table["item"].to_list() == ["sage", "owl", "wren"]
    assert table["estimated_mean_score"].arg_max() == 1
    assert any("missing for owl" in note for note in result.tally.preferences.notes)


def test_a_judge_does_not_turn_a_handful_of_votes_into_thousands(people):
    few = pl.read_csv(people, skip_rows=1)[:3]
    assert ds.rank(few, judge=people.with_name("machine_judge.csv")).estimate.worth < 100


def test_a_misspelt_benchmark_gets_no_say_of_its_own(cli, examples, write):
    text = (examples / "chatbots" / "exam.csv").read_text().replace("algebra", "Algebra", 1)
    path = write(text)
    assert "differ only in letter case" in cli("rank", path).err
    assert "Each of the 2 benchmarks" in cli("rank", path, "--rename", "Algebra=algebra").out

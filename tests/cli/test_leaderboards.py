"""`rank` on the files that model evaluators bring."""

import re

import pandas as pd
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


@pytest.mark.parametrize("kind", ["jsonl", "parquet", "polars", "pandas"])
def test_lengths_are_found_in_an_arena_s_metadata(people, tmp_path, kind):
    log = pl.read_csv(people, skip_rows=1)
    tokens = {f"sum_assistant_{side}_tokens": f"length_{side}" for side in "ab"}
    given = log.with_columns(conv_metadata=pl.struct(**tokens)).drop(tokens.values())
    if kind == "pandas":
        given = pd.DataFrame(given.to_dicts())
    elif kind != "polars":
        write = given.write_ndjson if kind == "jsonl" else given.write_parquet
        write(given := tmp_path / f"log.{kind}")
    one, two = (ds.rank(each, control="length").to_dict() for each in (log, given))
    assert ratings(one) == ratings(two)


def test_a_condition_takes_a_category_in_every_letter_case(people):
    log = pl.read_csv(people, skip_rows=1)
    shouted = pl.when(pl.col("battle") % 2 == 0).then(pl.col("category").str.to_uppercase())
    untidy = log.with_columns(category=shouted.otherwise("category"))

    def votes(log, **options):
        return ds.rank(log, **options).estimate.votes.sum()

    for where in ("category=code", "category!=code"):
        assert votes(untidy, where=where) == votes(log, where=where)
    assert votes(untidy, where="category=code", keep_case=True) < votes(log, where="category=code")


def test_a_leader_that_only_a_judge_saw_is_not_given_as_people_s(cli, people, tmp_path):
    log, judge = pl.read_csv(people, skip_rows=1), people.with_name("machine_judge.csv")
    seen = pl.all_horizontal(pl.col("model_a", "model_b") != "rowan")
    log.filter(seen).write_csv(path := tmp_path / "log.csv")
    pl.read_csv(judge, skip_rows=1).filter(seen).write_csv(without := tmp_path / "judge.csv")
    out = " ".join(cli("rank", path, "--judge", judge).out.split())
    assert "Only a machine judge has seen rowan; of the items that people voted on, " in out
    assert "Dropping" not in out
    one, two = (ds.rank(path, judge=each).estimate for each in (without, judge))
    assert two.rating.low[:-1] == pytest.approx(one.rating.low, abs=10)
    assert two.worth == pytest.approx(one.worth, rel=0.2)


def test_a_model_with_one_score_keeps_no_other_from_the_first_place(write):
    table = (
        "model,a,b,c,d\nsage,92,90,58,91\nowl,75,58,74,60\nlark,58,75,42,75\nwren,25,25,90,25\n"
        "jay,42,42,25,\ntit,8,8,8,8\n"
    )
    could = []
    for text in (table, table + "new,,,97,\n"):
        found = ds.rank(write(text, "models_ratings.csv"), estimate="model").estimate
        could.append({one.item for one in found.standings if one.low == 1})
    assert "owl" in could[0] & could[1]


def test_a_mean_over_fewer_examples_is_pointed_out(cli, examples, tmp_path):
    path = examples / "chatbots" / "exam.csv"
    assert "same examples" not in cli("rank", path).out
    exam = pl.read_csv(path, skip_rows=1)
    exam.filter((pl.col("model") != "rowan") | (pl.col("example") <= 20)).write_csv(
        path := tmp_path / "exam.csv"
    )
    out = " ".join(cli("rank", path, "--latex", tmp_path / "table.tex").out.split())
    for text in (out, (tmp_path / "table.tex").read_text("utf-8")):
        assert "not all over the same examples: rowan (40) has fewer than 120" in text


@pytest.mark.parametrize("options", [slice(5), slice(None)], ids=["whole", "by category"])
def test_a_paper_s_caption_names_the_votes_and_the_judge(cli, everything, tmp_path, options):
    cli("rank", *everything[options], "--latex", tmp_path / "table.tex")
    said = "from 1,000 votes by people, helped by 4,000 verdicts of the machine judge"
    assert said in (tmp_path / "table.tex").read_text("utf-8")


def test_the_opening_says_where_the_leader_is_not_first(cli, write):
    rows = "x,a,b,model_a\nx,b,a,model_b\n" * 60 + "y,a,b,model_b\ny,b,a,model_a\n" * 20
    out = cli("rank", write("topic,model_a,model_b,winner\n" + rows), "--by", "topic").out
    assert "a is not first in y (b leads)." in out


def test_a_label_to_skip_or_a_name_to_change_may_be_in_the_judge_s_log_alone(cli, people, tmp_path):
    failed = pl.when(pl.col("battle") > 3900).then(pl.lit("error")).otherwise("winner")
    pl.read_csv(people.with_name("machine_judge.csv"), skip_rows=1).with_columns(
        pl.col("model_a", "model_b").replace({"elm": "elm-2026"}), winner=failed
    ).write_csv(path := tmp_path / "judge.csv")
    options = "rank", people, "--judge", path, "--skip", "error"
    assert "--rename" in cli(*options).out
    found = cli(*options, "--rename", "elm-2026=elm", "--json").json
    assert len(ratings(found)) == 10
    assert found["estimates"]["judges"][0]["verdicts"] == 3900


def test_a_caption_says_that_the_means_of_families_are_percentiles(cli, write, tmp_path):
    table = (
        "model,quiz_1,quiz_2,code,chat,law\nsage,9,9,8,9,9\nowl,7,8,9,7,7\nlark,5,5,5,4,6\n"
        "wren,4,3,4,5,\njay,1,1,2,1,1\nnew,,,7,,\n"
    )
    path = write(table, "models_ratings.csv")
    cli("rank", path, "--family", "quiz*", "--estimate", "model", "--latex", tmp_path / "table")
    assert "Means are of percentiles" in (tmp_path / "table").read_text("utf-8")

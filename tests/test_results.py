"""What holds for every result, and for the public function behind every command."""

import dataclasses
import inspect
import json
import pickle
import re
import sys

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import dissensus as ds
from dissensus.hints import Option
from dissensus.inference.bayes import bayes

JURY, TOWN, ARENA = "jury_rankings.csv", "town_centre", "arena.csv"
RATINGS, SCALE = "moderation/labels.csv", {"positive": "rude", "skip": ["unsure"]}

# The command, its function, its input, and the options of both.
CALLS = {
    "tiers": ("rank", ds.rank, JURY, {"tau": "1/7", "why": ("Ferry Terminal", "Quarry Baths")}),
    "estimates": ("rank", ds.rank, ARENA, {"top": 3}),
    "borda": ("rank", ds.rank, JURY, {"method": "borda"}),
    "kemeny": ("rank", ds.rank, JURY, {"method": "kemeny"}),
    "strict": ("rank", ds.rank, JURY, {"method": "strict-selective"}),
    "choose": ("choose", ds.choose, "grant_panel.csv", {"top": 3, "rule": "lottery"}),
    "compare": ("compare", ds.compare, JURY, {"repeats": 3}),
    "consult": ("consult", ds.consult, TOWN, {"top": 3}),
    "infer": ("infer", ds.infer, TOWN, {"model": "cf-user"}),
    "complete": ("infer", ds.infer, TOWN, {"complete": True, "by": "age"}),
    "audit": ("audit", ds.audit, TOWN, {"models": ["mean"], "splits": 1}),
    "labels": ("labels", ds.label, RATINGS, {**SCALE, "panels": 2}),
    "inspect": ("inspect", ds.inspect, JURY, {"values": "ranks"}),
}


def flags(options):
    return [word for pair in options.items() for word in Option(*pair).arguments()]


def assert_whole(result, folder):
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_dict() == result.to_dict() == json.loads(json.dumps(result.to_dict()))
    for table in result.table_names:
        assert_frame_equal(copy.to_frame(table), result.to_frame(table))
        assert result.to_pandas(table).shape == result.to_frame(table).shape
    ds.write_page(result, folder / "page.html")
    assert "<h1>" in (folder / "page.html").read_text("utf-8")
    assert all(isinstance(figure, ds.Figure) for figure in ds.figures(result).values())
    assert getattr(ds, type(result).__name__) is type(result)


def assert_written(result, file):
    frame = result.to_frame()
    assert_frame_equal(
        pl.read_csv(file, schema=frame.schema | blank_columns(frame)), frame, check_dtypes=False
    )


def blank_columns(frame):
    return {column.name: pl.String for column in frame if column.dtype == pl.Null}


@pytest.mark.parametrize("name", CALLS)
def test_python_gives_what_the_command_gives(name, cli, examples, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    command, function, file, options = CALLS[name]
    result = function(examples / file, **options)
    csv = [] if command == "inspect" else ["--csv", tmp_path / "out.csv"]
    assert cli(command, examples / file, *flags(options), "--json", *csv).json == result.to_dict()
    if csv:
        assert_written(result, csv[1])
    assert_whole(result, tmp_path)


def test_so_do_train_and_predict(cli, examples, tmp_path):
    pytest.importorskip("torch")
    folder, csv = tmp_path / "model", tmp_path / "out.csv"
    recipe = {"encoder": "google/bert_uncased_L-2_H-128_A-2", "folds": 2, "epochs": 1}
    options = {**SCALE, "texts": examples / "moderation/texts.csv"}
    training = ds.train(examples / RATINGS, recipe=ds.Recipe(**recipe), **options)
    printed = cli("train", examples / RATINGS, *flags(options | recipe), "--json", "--csv", csv)
    assert printed.json == training.to_dict()
    assert_written(training, csv)
    training.classifier.save(folder)
    assert_whole(training, tmp_path)
    texts = examples / "moderation/new_texts.csv"
    predicted = ds.predict(folder, texts)
    assert cli("predict", folder, texts, "--json", "--csv", csv).json == predicted.to_dict()
    assert_written(predicted, csv)
    assert_whole(predicted, tmp_path)


def test_so_does_bench(cli, examples, tmp_path):
    assert cli("bench", "--json").json == ds.list_experiments().to_dict()
    assert_whole(ds.list_experiments(), tmp_path)
    options = {"plan": examples / "plan.toml", "out": tmp_path / "run"}
    settings = {"model": "mean", "seed": 0}
    ds.bench(**options, settings=settings)
    run = ds.bench(**options, settings=settings)
    assert cli("bench", *flags(options | {"settings": settings}), "--json").json == run.to_dict()
    assert_written(run, tmp_path / "run" / f"{run.table_names[0]}.csv")
    assert_whole(run, tmp_path)


def test_the_parts_of_rank_and_labels_are_results_too(examples, tmp_path):
    jury, arena = (ds.read_preferences(examples / file) for file in (JURY, ARENA))
    path = ds.selective(jury)
    parts = [
        *(path, path.spamin, ds.why(path, *jury.items[:2]), ds.strict_selective(jury)),
        *(ds.standings(jury, top=2), ds.estimate(arena)),
        ds.evaluate_labels(examples / RATINGS, panels=2, **SCALE),
    ]
    for part in parts:
        assert_whole(part, tmp_path)
    assert "Harbour Library" in ds.standings(jury)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv], ids=["pandas", "polars"])
def test_a_frame_gives_what_its_file_gives(read, write):
    rows = [(who, what, 1 + (who * what) % 3) for who in range(12) for what in range(8)]
    for function, header, shift in [
        (ds.rank, "voter,item,rating", 0),
        (ds.label, "rater,item,label", 0),
        (ds.consult, "participant,statement,vote", 2),
    ]:
        file = write("\n".join([header, *(f"{a},{b},{c - shift}" for a, b, c in rows)]))
        assert function(read(file)).to_dict() == function(file).to_dict()


def test_a_model_of_ours_is_audited_alike_by_name_and_as_a_function(examples):
    by_name, as_function = (ds.audit(examples / TOWN, [it], splits=1) for it in ("bayes", bayes))
    assert as_function.to_dict() == by_name.to_dict()


WRONG = {
    "top": [2.5, "3", True, 0],
    "seed": [-1, 1.5, "x", None],
    "confidence": ["high", 2],
    "method": [3, "nonsense"],
    "model": [3],
    "models": [3, [3]],
    "repeats": [2.5, 0],
    "splits": [1.5, 0],
    "panel": [0.5],
    "groups": [2.5, "many"],
    "tau": [[0.1], 0.7],
    "why": ["ab", ("a",)],
    "typo": [1],
}


@pytest.mark.parametrize(
    "name", ["estimates", "choose", "compare", "consult", "infer", "audit", "labels"]
)
def test_a_wrong_argument_is_refused_in_pythons_terms(name, examples):
    _, function, file, options = CALLS[name]
    known = {*inspect.signature(function).parameters, "typo"}
    calls = [(examples / file, options | {key: it}) for key in known for it in WRONG.get(key, ())]
    for given, keywords in [*calls, (None, {}), (3, {}), ({"a": 1}, {}), (ds.Recipe(), {})]:
        with pytest.raises(ds.InputError) as refused:
            function(given, **keywords)
        assert not re.search(r"--[a-z]", str(refused.value).replace(str(examples), ""))


@pytest.mark.parametrize("name", ds.__all__)
def test_help_explains_every_argument_and_field(name):
    public = getattr(ds, name)
    if inspect.isfunction(public):
        names, text = inspect.signature(public).parameters, public.__doc__
    elif issubclass(public, ds.Result) and dataclasses.is_dataclass(public):
        names = [field.name for field in dataclasses.fields(public)]
        text = "".join(each.__doc__ for each in public.__mro__)
    else:
        names, text = (), public.__doc__
    assert text
    assert [each for each in names if not re.search(rf"^ +{each}:", text, re.M)] == []

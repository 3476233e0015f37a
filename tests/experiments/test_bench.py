import csv
import signal
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from scipy import stats

import dissensus as ds
from dissensus.experiments.plan import named_plan
from dissensus.experiments.studies.audit import correlations


def test_a_killed_run_resumes_to_the_same_tables(cli, plan, tmp_path):
    whole, broken_off = tmp_path / "whole", tmp_path / "broken-off"
    assert cli("bench", "--plan", plan, "--out", whole, "--json").json["computed"] == 6
    (tmp_path / "armed").touch()
    command = [sys.executable, "-m", "dissensus", "bench", "--plan", plan, "--out", broken_off]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    resumed = cli("bench", "--plan", plan, "--out", broken_off, "--json").json
    assert (resumed["reused"], resumed["computed"]) == (2, 4)
    tables = [file.name for file in whole.glob("*.csv")]
    assert "mine-scores.csv" in tables
    assert all((whole / name).read_text() == (broken_off / name).read_text() for name in tables)
    assert (whole / "figures" / "mine-distortion.svg").exists()
    assert "Accuracy against distortion" in (whole / "index.html").read_text()


def test_a_cell_is_keyed_by_its_data_settings_and_code(plan, tmp_path):
    def computed(**settings):
        grid = {"model": ["mean", f"{tmp_path}/models.py:coin"], "seed": 0} | settings
        return ds.bench(plan=plan, out=tmp_path / "out", settings=grid).computed

    def append(path, text):
        path.write_text(path.read_text() + text)

    assert [computed(), computed(), computed(seed=[0, 5])] == [2, 0, 2]
    append(tmp_path / "models.py", "# changed\n")
    assert computed() == 1
    append(tmp_path / "town_centre" / "votes.csv", "\n")
    assert computed() == 2


def test_a_failed_cell_costs_only_itself(cli, plan, tmp_path):
    models = f"model=mean,{tmp_path}/models.py:broken"
    code, out, _ = cli(
        "bench", "--plan", plan, "--out", tmp_path / "out", "--set", models, "--set", "seed=3"
    )
    assert code == 1
    assert "1 cell computed, 0 reused, 1 failed" in out
    assert "RuntimeError: no luck" in out


def test_a_cell_equals_the_audit(plan, tmp_path):
    found = ds.bench(plan=plan, out=tmp_path / "out", settings={"model": "mean", "seed": 4})
    row = found.outcomes["mine"].summaries["by-model"].row(0, named=True)
    votes = ds.read_consultation(tmp_path / "town_centre")
    scores = ds.audit(votes, ["mean"], splits=1, seed=4).models["mean"].scores
    assert (row["balanced_accuracy"], row["arhr"]) == (scores.balanced_accuracy, scores.arhr)


def test_fewer_training_votes_cost_accuracy(plan, tmp_path):
    grid = {"model": "bayes", "seed": 0, "most_votes": [1, 0]}
    found = ds.bench(plan=plan, out=tmp_path / "out", settings=grid)
    few, every = found.outcomes["mine"].summaries["by-model"]["log_loss"]
    assert few > every
    assert "mine-votes" in ds.figures(found)


def test_a_model_has_one_colour_in_every_panel(plan, tmp_path):
    found = ds.bench(
        plan=plan, out=tmp_path / "out", settings={"model": ["cf-user", "mean"], "seed": 0}
    )
    panels = ds.figures(found)["mine-distortion"].panels
    looks = {(mark.name, mark.colour) for panel in panels for mark in panel.marks if mark.name}
    assert len(looks) == 2


def test_correlations_equal_scipys():
    x, y = np.random.default_rng(0).random((2, 12))
    row = correlations(pl.DataFrame({"balanced_accuracy": x, "arhr": x + y})).row(0, named=True)
    assert row["r_squared"] == pytest.approx(stats.linregress(x, x + y).rvalue ** 2)
    assert row["spearman"] == pytest.approx(stats.spearmanr(x, x + y).statistic)


def test_the_named_experiments_run_on_the_public_data(cli, shared, tmp_path):
    names = ["table1", "paths", "runtime", "dices", "truth"]
    small = ["repeats=2", "items=30", "panels=2", "panel=5", "model=mean", "hidden=0.85", "seed=0"]
    changes = (part for change in small for part in ("--set", change))
    result = cli(
        "bench", *names, "--data", shared, "--out", tmp_path / "out", *changes, "--json"
    ).json
    assert result["missing"] == ["sushi", "survivor", "lawschool"]
    found = result["experiments"]
    spamaj = found["table1"]["table"][2]
    assert (spamaj["method"], spamaj["tiers"], round(spamaj["disagreement"], 3)) == (
        "spamaj",
        4,
        0.064,
    )
    assert [row["algorithm"] for row in found["runtime"]["seconds"]][-1] == "dissensus"
    assert all(0.25 < row["label_error_held_out"] <= 0.5 for row in found["dices"]["means"])
    assert found["truth"]["means"][0]["counted"] == pytest.approx(0.34, abs=0.04)
    with (tmp_path / "out" / "paths-steps.csv").open() as steps:
        assert [row["tau"] for row in csv.DictReader(steps)][:4] == ["0.0", "0.26", "0.28", "0.48"]


def test_the_classifier_study_trains_a_real_encoder(shared, tmp_path):
    pytest.importorskip("transformers", reason="needs the extra `neural`")
    grid = {"encoder": "google/bert_uncased_L-2_H-128_A-2", "epochs": 1, "max_length": 8}
    grid |= {"method": "majority", "panel": 5}
    found = ds.bench("dices-classifier", data=shared, out=tmp_path / "out", settings=grid)
    assert (
        0.25
        < found.outcomes["dices-classifier"].summaries["means"]["prediction_error_held_out"][0]
        < 0.6
    )


def test_a_supplied_set_runs_through_the_ordinary_reader(write, tmp_path):
    write("3: toro > ebi\n1: ebi > toro\n", "data/spa/sushi.txt")
    with pytest.raises(ds.InputError, match="'survivor' is yours to supply"):
        ds.bench("paths", out=tmp_path / "out", settings={"dataset": "survivor"})
    found = ds.bench(
        "paths", data=tmp_path / "data", out=tmp_path / "out", settings={"dataset": "sushi"}
    )
    assert found.outcomes["paths"].summaries["steps"]["tau"].to_list() == [0, 0.25]


def test_with_no_names_it_lists_what_there_is(cli):
    out = cli("bench").out
    assert all(name in out for name in [*named_plan().experiments, "eurhope", "yours to supply"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "Upgrade"),
        ("version = 1", "version =", "not TOML.*line 2"),
        ('"audit"', '"audits"', "Did you mean 'audit'"),
        ("seed =", "seeds =", "Did you mean 'seed'"),
        ("[0, 1]", '["x"]', "whole number"),
        ('"mean"', '"meen"', "Did you mean 'mean'"),
        ('dataset = "town"', 'dataset = "nba"', "'nba' is of the kind 'preferences'"),
        ('"town_centre"', '"nowhere"', "there is no .*nowhere"),
        ("experiments.mine", 'experiments."../x"', "letters, digits and dashes"),
    ],
)
def test_a_bad_plan_is_refused_before_any_work(plan, tmp_path, old, new, message):
    plan.write_text(plan.read_text().replace(old, new))
    with pytest.raises(ds.InputError, match=message):
        ds.bench(plan=plan, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_with_other_files_is_never_written_to(plan, tmp_path):
    with pytest.raises(ds.InputError, match="holds other files"):
        ds.bench(plan=plan, out=tmp_path)

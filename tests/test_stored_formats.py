"""What release 0.1.0 stored still opens. It wrote the files in `stored/` from the examples."""

import shutil
from pathlib import Path

import pytest

import dissensus as ds

STORED = Path(__file__).parent / "stored"


def test_a_classifier_gives_the_scores_that_it_gave_then():
    """Its encoder is an invented one of eight dimensions, so the labels mean nothing."""
    pytest.importorskip("torch")
    classifier = ds.load_classifier(STORED / "classifier")
    items = classifier.predict(["thanks a lovely guide", "stupid idiot"])
    assert [item.label for item in items] == ["rude", "fine"]
    assert [item.score for item in items] == pytest.approx([10.2039, -1.7416], abs=0.01)


def test_a_plan_runs_and_its_old_cells_are_kept_and_can_be_read(tmp_path):
    folder = shutil.copytree(STORED / "run", tmp_path / "run")
    old = ds.read_cells(folder)["path-steps"]
    assert old["tiers"].to_list() == [1, 2, 5, 8]
    run = ds.bench(plan=STORED / "plan.toml", out=folder)
    assert run.outcomes["steps"].tables["steps"]["tiers"].to_list() == [1, 2, 5, 8]
    assert ds.read_cells(folder)["path-steps"].filter(release=old["release"][0]).equals(old)

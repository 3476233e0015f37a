"""`dissensus audit`, as a user runs it."""

import csv
import sys

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, log_loss

from tests.inference.invented import two_camps


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


@pytest.fixture
def files(write):
    """An export with a few passes, held-out votes, attributes and the true probabilities."""
    consultation, truth = two_camps(participants=60, statements=18, seen=0.8)
    votes = consultation.votes
    rows = np.c_[votes.participant, votes.statement, votes.value]
    test, export = rows[::5], np.delete(rows, np.s_[::5], axis=0)
    export[:3, 2] = 0
    camps = [(person, ["=left", "right"][person % 2], person % 7) for person in range(60)]
    arguments = [
        write(table("participant,statement,vote", export)),
        "--participants",
        write(table("participant,camp,street", camps), "people.csv"),
        "--test",
        write(table("participant,statement,vote", test), "test.csv"),
    ]
    return arguments, export, test, truth


@pytest.fixture
def audit_of(cli, write, files):
    def run(rows, column="probability", *more):
        path = write(table(f"participant,statement,{column}", rows), "predictions.csv")
        return cli("audit", *files[0], "--predictions", path, *more)

    return run


def test_the_default_audit_puts_findings_above_the_table(cli, examples, tmp_path):
    code, out, _ = cli(
        "audit", examples / "town_centre", "--splits", 2, "--csv", tmp_path / "a.csv"
    )
    assert code == 0
    assert out.startswith("259 participants")
    assert out.index("Approval: bayes") < out.index("Log-loss") < out.index("distorts most")
    with (tmp_path / "a.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["metric"] == "log_loss"]
    quick = {"bayes", "mean", "cf-user", "cf-prop", "fm"}
    assert {row["model"] for row in rows} == quick | {"(baseline)", "(ceiling)"}
    assert 0 < float(rows[0]["spread"]) < float(rows[0]["value"]) < 0.7


def test_predictions_for_the_test_votes_alone(audit_of, files):
    _, _, test, truth = files
    chance = truth[test[:, 0], test[:, 1]]
    rows = [(row, at, truth[row, at]) for row, at, _ in test]
    ((name, found),) = audit_of(rows, "probability", "--json").json["models"].items()
    assert name == "predictions"
    agreed = test[:, 2] == 1
    assert found["balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(agreed, chance > 0.5)
    )
    assert found["log_loss"] == pytest.approx(log_loss(agreed, chance))
    assert found["arhr"] is found["community_stability"] is None
    assert 0 < found["by"]["camp"]["consensus_distortion"] < 0.3
    metrics = "consensus_distortion", "min_balanced_accuracy", "equalized_odds_ratio"
    assert [found["by"]["street"][metric] for metric in metrics] == [None] * 3
    assert "need the whole matrix" in audit_of(rows).out


def test_hard_votes_for_every_unseen_cell(audit_of, files):
    _, export, _, truth = files
    unseen = sorted({*np.ndindex(truth.shape)} - {(row, at) for row, at, _ in export})
    rows = [(*cell, "agree" if truth[cell] > 0.5 else "disagree") for cell in unseen]
    found = audit_of(rows, "vote", "--json").json["models"]["predictions"]
    assert found["log_loss"] is None
    assert found["arhr"] > 0.9
    assert found["community_stability"] == 1


def test_what_infer_writes_can_be_audited(cli, files, tmp_path):
    arguments, path = files[0], tmp_path / "inferred.csv"
    assert cli("infer", arguments[0], "--model", "mean", "--csv", path).code == 0
    models = cli("audit", *arguments, "--predictions", path, "--model", "mean", "--json").json[
        "models"
    ]
    for metric in ("balanced_accuracy", "log_loss", "arhr", "community_stability"):
        assert models["predictions"][metric] == pytest.approx(models["mean"][metric], abs=1e-3)


def test_someone_with_only_test_votes_keeps_their_group(cli, files, write):
    arguments, export, *_ = files
    write(table("participant,statement,vote", export[export[:, 0] >= 12]))
    outcome = cli("audit", *arguments, "--model", "mean", "--json")
    groups = outcome.json["models"]["mean"]["by"]["camp"]["groups"]
    assert sum(group["test_votes"] for group in groups.values()) == outcome.json["test_votes"]
    assert "is not in the consultation" in outcome.err


def test_group_names_stay_text_in_a_spreadsheet(cli, files, tmp_path):
    assert cli("audit", *files[0], "--model", "mean", "--csv", tmp_path / "a.csv").code == 0
    assert ",'=left," in (tmp_path / "a.csv").read_text()


@pytest.mark.parametrize(
    ("rows", "column", "message"),
    [
        ([(0, 0, 0.5), (0, 1, 1.5)], "probability", "predictions.csv:3: the probability is '1.5'"),
        ([(0, 0, 0.5), (0, 0, 0.6)], "probability", "a different prediction on line 2"),
        ([(0, 0, 1), (0, 1, 0)], "vote", "could mean disagree or pass"),
        ([(0, 0, 1)], "guess", "no column 'probability' or 'vote'"),
        ([("x", "y", 0.5)], "probability", "predictions.csv: there is no prediction for"),
    ],
)
def test_bad_predictions_are_explained(audit_of, rows, column, message):
    code, out, err = audit_of(rows, column)
    assert (code, out) == (2, "")
    assert message in err


def test_other_bad_input_is_explained(cli, files, write):
    export, *_, test = files[0]
    tiny = write("participant,statement,vote\na,x,1\nb,x,-1\n", "tiny.csv")
    for arguments, message in [
        (
            [export, "--predictions", write("participant,statement,vote\n0,0,1\n", "p.csv")],
            "--test",
        ),
        ([export, "--test", export], "already holds"),
        ([export, "--test", test, "--csv", test], "would be overwritten"),
        ([export, "--model", "nn"], "No statement has a text"),
        ([tiny], "needs 20"),
    ]:
        code, _, err = cli("audit", *arguments)
        assert code == 2
        assert message in err


@pytest.mark.parametrize("model", ["sbgcl", "llm"])
def test_without_the_extra_the_message_gives_the_install_command(cli, examples, monkeypatch, model):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "dissensus.inference.devices", raising=False)
    code, _, err = cli("audit", examples / "town_centre", "--model", model, "--splits", 1)
    assert code == 2
    assert "pip install" in err
    assert "[neural]" in err

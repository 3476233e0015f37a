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


def spelled(rows, words):
    return [(who, what, words[vote]) for who, what, vote in rows]


@pytest.mark.parametrize(
    ("header", "words", "options"),
    [
        ("participant,statement,vote", {1: -1, 0: 0, -1: 1}, ["--agree", -1]),
        ("participant,statement,vote", {1: "y", 0: "?", -1: "n"}, ["--order", "y > ? > n"]),
        ("who,statement,vote", {1: 1, 0: 0, -1: -1}, ["--column", "participant=who"]),
    ],
)
def test_reading_options_reach_the_test_votes_and_predictions(
    cli, files, write, header, words, options
):
    _, export, test, _ = files
    plain = write(table("participant,statement,vote", test), "plain.csv")
    common = ["--model", "mean", "--json"]
    expected = cli("audit", files[0][0], "--test", plain, "--predictions", plain, *common).json
    seen = write(table(header, spelled(export, words)), "seen.csv")
    held = write(table(header, spelled(test, words)), "held.csv")
    for path in [held] if "--agree" in options else [held, plain]:
        found = cli("audit", seen, "--test", path, "--predictions", path, *options, *common).json
        assert found["models"] == expected["models"]


def test_a_database_export_does_not_flip_plain_test_votes(cli, files, write):
    (plain, *_, test_file), export, test, _ = files
    common = ["--model", "mean", "--json"]
    expected = cli("audit", plain, "--test", test_file, *common).json["models"]
    rows = [(zid, who, what, -vote) for zid in (7, 8) for who, what, vote in export]
    database = write(table("zid,pid,tid,vote", rows), "database.csv")
    both = [(zid, who, what, sign * v) for zid, sign in [(7, 1), (8, -1)] for who, what, v in test]
    for path in (test_file, write(table("zid,participant,statement,vote", both), "both.csv")):
        found = cli("audit", database, "--conversation", 7, "--test", path, *common).json
        assert found["models"] == expected


def test_a_completion_by_infer_keeps_its_own_sign(cli, files, write, tmp_path):
    _, export, test, _ = files
    seen, held = (
        write(table("participant,statement,vote", rows * [1, 1, -1]), name)
        for rows, name in [(export, "seen.csv"), (test, "held.csv")]
    )
    path = tmp_path / "complete.csv"
    assert cli("infer", seen, "--agree", -1, "--complete", "--csv", path).code == 0
    found = cli("audit", seen, "--agree", -1, "--test", held, "--predictions", path, "--json").json
    assert found["models"]["predictions"]["balanced_accuracy"] > 0.6


def test_statements_that_the_export_left_out_are_not_tested(cli, files, write):
    arguments, _, test, _ = files
    rows = [(at, "Text", -1 if at == 1 else 1, at == 2) for at in range(18)]
    texts = write(table("statement,text,moderated,is-meta", rows), "texts.csv")
    outcome = cli(
        "audit", *arguments, "--statements", texts, "--exclude", 0, "--model", "mean", "--json"
    )
    dropped = np.count_nonzero(test[:, 1] < 3)
    assert outcome.json["test_votes"] == len(test) - dropped
    assert outcome.json["counts"]["statements"] == 15
    assert f"Left out {dropped} test votes" in outcome.err


def test_test_votes_under_other_participant_ids_are_refused(cli, files, write):
    (export, *_), _, test, _ = files
    rows = [(f"p{who}" if who else who, what, vote) for who, what, vote in test]
    code, _, err = cli(
        "audit", export, "--test", write(table("voter,statement,vote", rows), "t.csv")
    )
    assert code == 2
    assert "participant ids match" in " ".join(err.split())

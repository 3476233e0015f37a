"""Held-out votes: `dissensus infer` beside myFM, each a whole process from files to a file.

    python -m benchmarks.prediction loss     log-loss on the nine consultations
    python -m benchmarks.prediction speed    seconds on the same
    python -m benchmarks.prediction scale    seconds on 54,000 participants by 4,400 statements

Passes are dropped, 70% of the votes are kept for training and the rest are predicted.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.consult_scale import large_consultation
from benchmarks.harness import COMMAND, DATA, ROOT, peer_python, print_table, run_process
from dissensus.data.consultation import Statement

POLIS = ("seattle", "bg2050", "farmland", "vtaiwan", "austria-climate", "bowling-green")
REMESH = ("foreign-intervention", "campus-protests", "right-to-assemble")
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def consultations():
    for platform, names in (("polis", POLIS), ("remesh", REMESH)):
        for name in names:
            yield name, ds.read_consultation(DATA / platform / name)


def split(consultation, share=0.7):
    rows = np.random.default_rng(1).permutation(np.flatnonzero(consultation.votes.value))
    training, test = np.split(rows, [int(share * len(rows))])
    return consultation.keeping(training), consultation.votes[test]


def commands(training, test, folder):
    """Our command and the peer's. Each writes its probabilities to the same file."""
    votes, pairs, output = (folder / f"{name}.csv" for name in ("votes", "pairs", "output"))
    for path, cast in ((votes, training.votes), (pairs, test)):
        table = pl.DataFrame(
            {"participant": cast.participant, "statement": cast.statement, "vote": cast.value}
        )
        (table if path == votes else table.drop("vote")).write_csv(path)
    python = peer_python("myfm", "myfm==0.4.0", "setuptools<81", "pandas")
    return (
        [*COMMAND, "infer", votes, "--pairs", pairs, "--csv", output],
        [python, ROOT / "benchmarks" / "peers" / "myfm_infer.py", votes, pairs, output],
    )


def log_loss(probability, test):
    return -np.log(np.where(test.value > 0, probability, 1 - probability)).mean()


def measure(command, test, folder):
    """Seconds and log-loss."""
    seconds, *_ = run_process(command)
    probability = pl.read_csv(folder / "output.csv")["probability"].to_numpy()
    return seconds, log_loss(probability, test)


def loss(folder):
    rows = {}
    for name, consultation in consultations():
        training, test = split(consultation)
        ours, theirs = (measure(c, test, folder)[1] for c in commands(training, test, folder))
        texts_only = replace(
            ds.Consultation(training.participants, training.statements, training.votes),
            details=tuple(map(Statement, training.texts)),
        )
        rows[name] = [theirs, ours]
        for seen, encoder in ((texts_only, ENCODER), (training, None), (training, ENCODER)):
            prediction = ds.infer(seen, encoder=encoder).prediction
            rows[name].append(log_loss(prediction(test.participant, test.statement), test))
    mean = np.mean(list(rows.values()), axis=0)
    table = [[name, *(f"{x:.3f}" for x in row)] for name, row in [*rows.items(), ("Mean", mean)]]
    table.append(["Below myFM", "", *(f"{1 - x / mean[0]:.1%}" for x in mean[1:])])
    header = ["Set", "myFM", "Votes alone", "Votes and texts", "Whole export", "Export and texts"]
    print_table(header, table)


def race(cases, repeats, folder):
    rows = []
    for name, (training, test) in cases:
        runs = [
            [measure(command, test, folder) for command in commands(training, test, folder)]
            for _ in range(repeats)
        ]
        ours, theirs = np.min(runs, axis=0)
        figures = (f"{seconds:.2f} s ({loss:.3f})" for seconds, loss in (theirs, ours))
        rows.append([name, f"{len(training.votes):,}", *figures, f"{theirs[0] / ours[0]:.1f}×"])
    print_table(["Set", "Votes", "myFM (log-loss)", "dissensus", "Faster"], rows)


def speed(folder):
    race(((name, split(consultation)) for name, consultation in consultations()), 3, folder)


def scale(folder):
    ids = (tuple(map(str, range(count))) for count in (54_000, 4_400))
    consultation = ds.Consultation(*ids, large_consultation(votes=1_000_000))
    race([("simulated", split(consultation, 0.9))], 1, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"loss": loss, "speed": speed, "scale": scale}[sys.argv[1]](Path(scratch))

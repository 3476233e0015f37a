"""`consult` with a population, on biased samples of a survey whose whole is the truth.

python -m benchmarks.population [SAMPLES]

The peer rakes with `balance` and weights the votes that were counted.
"""

import json
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, ask_peer, peer_python, print_table
from dissensus.data.votes import Grouping

SURVEY = DATA / "survey" / "cces2008.csv"
ATTRIBUTES = ["sex", "race", "education", "party", "age"]
USUAL = {"people": 500, "seen": 0.4, "bias": 1.0, "passes": False}
DESIGNS = {
    "500 people answer 40%": {},
    "A blank is a pass": {"passes": True},
    "Half the bias": {"bias": 0.5},
    "1.5 times the bias": {"bias": 1.5},
    "200 people": {"people": 200},
    "2,000 people": {"people": 2000},
    "They answer 20%": {"seen": 0.2},
    "They answer everything": {"seen": 1},
}
HEADER = ["Samples", "Counting", "`balance`", "Ours", "Ratio", "Covered", "Width", "Shared"]


def drawn(survey, rng, people, seen, bias, passes):
    """Democrats, graduates, the old and the white come more often. Gives rows, and their votes."""
    leaning = survey.select(
        pl.col("party").replace_strict({"democrat": 1.0, "republican": -1.0}, default=0.0)
        + (pl.col("education").cast(float) + pl.col("age").rank("dense")) / 4
        + (pl.col("race") == "white") / 2
    )
    chance = np.exp(bias * leaning.to_series().to_numpy())
    rows = rng.choice(len(survey), people, replace=False, p=chance / chance.sum())
    votes = 2 * survey[rows].drop(ATTRIBUTES).cast(float).to_numpy() - 1
    votes = np.where(
        rng.random(votes.shape) < seen, np.nan_to_num(votes) if passes else votes, np.nan
    )
    voted = ~np.isnan(votes).all(axis=1)
    return rows[voted], votes[voted]


def main(count):
    survey = pl.read_csv(SURVEY, infer_schema=False)
    truth = survey.drop(ATTRIBUTES).cast(float).mean().to_numpy()[0]
    margins = {name: dict(survey[name].value_counts().rows()) for name in ATTRIBUTES}
    python, table, times = peer_python("balance", "balance"), [], []
    for title, design in DESIGNS.items():
        seeds = range(1000, 1000 + count)
        samples = [drawn(survey, np.random.default_rng(seed), **USUAL | design) for seed in seeds]
        theirs, figures = _raked(python, samples), []
        for (rows, votes), peer in zip(samples, theirs, strict=True):
            groups = {name: Grouping.from_labels(survey[rows][name]) for name in ATTRIBUTES}
            consultation = replace(ds.Consultation.from_matrix(votes), attributes=groups)
            start = time.perf_counter()
            ours = ds.consult(consultation, population=margins).population
            times.append((time.perf_counter() - start, peer["seconds"]))
            counted = (votes > 0).sum(axis=0) / (np.abs(votes) == 1).sum(axis=0)
            errors = [
                np.abs(each - truth).mean() for each in (counted, peer["approval"], ours.estimate)
            ]
            covered = np.mean((ours.low <= truth) & (truth <= ours.high))
            figures.append([*errors, covered, np.mean(ours.high - ours.low), ours.shareable])
        *errors, covered, width, shared = np.mean(figures, axis=0)
        ratio = f"{errors[2] / errors[1]:.2f}"
        rest = f"{covered:.1%}", f"{width:.2f}", f"{shared:.0%}"
        table.append([title, *(f"{error:.3f}" for error in errors), ratio, *rest])
    print_table(HEADER, table)
    print("\nMedian seconds, ours and the peer's:", np.median(times, axis=0).round(3))


def _raked(python, samples):
    listed = [
        {"rows": rows.tolist(), "votes": np.nan_to_num(votes).tolist()} for rows, votes in samples
    ]
    job = {"population": str(SURVEY), "attributes": ATTRIBUTES, "samples": listed}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "job.json").write_text(json.dumps(job))
        return ask_peer(python, "balance_rake.py", path)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)

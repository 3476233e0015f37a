"""`consult` with a population, on biased samples of a survey whose whole is the truth.

python -m benchmarks.population [DESIGN ...]

The peer rakes with `balance` and weights the votes that were counted.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, ask_peer, peer_python, print_table
from dissensus.data.votes import Grouping

HEADER = ["Design", "Counting", "`balance`", "Ours", "Ratio", "Covered", "Width", "Shareable"]


class Survey(NamedTuple):
    attributes: pl.DataFrame
    votes: np.ndarray  # 1, -1 or NaN
    keenness: np.ndarray  # the log of each person's chance to take part


def cces(complete=False):
    """Democrats, graduates, the old and the white come more often."""
    rows = pl.read_csv(DATA / "survey" / "cces2008.csv", infer_schema=False)
    rows = rows.drop_nulls() if complete else rows
    keenness = rows.select(
        pl.col("party").replace_strict({"democrat": 1.0, "republican": -1.0}, default=0.0)
        + (pl.col("education").cast(float) + pl.col("age").rank("dense")) / 4
        + (pl.col("race") == "white") / 2
    )
    return Survey(
        rows[:, :5], 2 * rows[:, 5:].cast(float).to_numpy() - 1, keenness.to_numpy()[:, 0]
    )


def smartvote():
    """The left comes more often, and the right less."""
    folder = DATA / "smartvote2023"
    answers = pl.read_csv(folder / "candidates_reactions.csv").to_numpy()
    lists = dict(pl.read_csv(folder / "candidates.csv")["candidates", "list"].iter_rows())
    party = pl.Series("party", [lists[candidate] for candidate in answers[:, 0]])
    keenness = party.replace_strict(
        {"SP": 1.0, "Grüne": 1.0, "FDP": -1.0, "SVP": -1.0}, default=0.0
    )
    return Survey(party.to_frame(), np.where(answers[:, 1:] > 0.5, 1.0, -1.0), keenness.to_numpy())


class Design(NamedTuple):
    survey: object = cces
    people: int = 500
    seen: float = 0.4
    bias: float = 1
    samples: int = 40


DESIGNS = {
    "usual": Design(samples=100),
    "no-blanks": Design(lambda: cces(complete=True), samples=100),
    "mild": Design(bias=0.5),
    "strong": Design(bias=1.5),
    "small": Design(people=200),
    "large": Design(people=2000),
    "large-no-blanks": Design(lambda: cces(complete=True), people=2000),
    "complete": Design(seen=1),
    "smartvote": Design(smartvote, people=300, seen=0.2),
}


def drawn(survey, design, rng):
    """The rows of those who take part, and their votes."""
    chance = np.exp(design.bias * survey.keenness)
    rows = rng.choice(len(chance), design.people, replace=False, p=chance / chance.sum())
    votes = np.where(rng.random(survey.votes[rows].shape) < design.seen, survey.votes[rows], np.nan)
    voted = ~np.isnan(votes).all(axis=1)
    return rows[voted], votes[voted]


def approval_in(votes):
    return (votes > 0).sum(axis=0) / (~np.isnan(votes)).sum(axis=0)


def raked_by_the_peer(survey, samples):
    listed = [
        {"rows": who.tolist(), "votes": np.nan_to_num(what).tolist()} for who, what in samples
    ]
    job = {"population": survey.attributes.to_dict(as_series=False), "samples": listed}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "job.json").write_text(json.dumps(job))
        return ask_peer(peer_python("balance", "balance==0.23.0"), "balance_rake.py", path)


def measured(design):
    survey = design.survey()
    truth, figures = approval_in(survey.votes), []
    margins = {column.name: dict(column.value_counts().rows()) for column in survey.attributes}
    samples = [
        drawn(survey, design, np.random.default_rng(1000 + n)) for n in range(design.samples)
    ]
    for (rows, votes), peer in zip(samples, raked_by_the_peer(survey, samples), strict=True):
        groups = {column.name: Grouping.from_labels(column) for column in survey.attributes[rows]}
        consultation = replace(ds.Consultation.from_matrix(votes), attributes=groups)
        ours = ds.consult(consultation, population=margins, slate=0).population
        errors = np.abs([approval_in(votes), peer, ours.estimate] - truth).mean(axis=1)
        covered = np.mean((ours.low <= truth) & (truth <= ours.high))
        figures.append([*errors, covered, np.mean(ours.high - ours.low), ours.shareable])
    *errors, covered, width, shareable = np.mean(figures, axis=0)
    _, theirs, own, *_ = np.transpose(figures)
    ratio = errors[2] / errors[1]
    doubt = np.std(own - ratio * theirs) / np.sqrt(len(own)) / errors[1]
    rest = f"{ratio:.2f} ± {doubt:.2f}", f"{covered:.1%}", f"{width:.2f}", f"{shareable:.0%}"
    return [*(f"{error:.3f}" for error in errors), *rest]


if __name__ == "__main__":
    print_table(HEADER, ([name, *measured(DESIGNS[name])] for name in sys.argv[1:] or DESIGNS))

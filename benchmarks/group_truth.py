"""Approval within opinion groups against a known truth, beside plain counting.

Votes are hidden from a full or nearly full matrix. The error is the worst group's on each
statement, averaged over statements. Groups are either given (found before hiding, and passed in
as Polis's would be) or found by `consult` in the votes that remain.
"""

from dataclasses import replace

import numpy as np

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.landscape.groups import find_groups
from tests.landscape.simulate import blocs, cast, late_statements_seen_less, thinned

REPEATS = 3
CORES = [  # participants, statements, share of votes hidden
    ("seattle", 60, 20, 0.5),
    ("farmland", 120, 80, 0.85),
    ("vtaiwan", 150, 60, 0.85),
    ("vtaiwan", 600, 35, 0.5),
    ("bowling-green", 150, 200, 0.85),
    ("bowling-green", 500, 70, 0.85),
    ("bowling-green", 500, 70, 0.5),
    ("austria-climate", 400, 70, 0.85),
]


def dense_core(name, participants, statements):
    consultation = ds.read_consultation(DATA / "polis" / name)
    votes = consultation.votes
    matrix = np.full(consultation.shape, np.nan)
    matrix[votes.participant, votes.statement] = votes.value
    seen, rows = ~np.isnan(matrix), slice(None)
    for _ in range(5):
        columns = np.argsort(-seen[rows].sum(axis=0), kind="stable")[:statements]
        rows = np.argsort(-seen[:, columns].sum(axis=1), kind="stable")[:participants]
    return matrix[np.ix_(rows, columns)]


def cases(rng):
    for name, participants, statements, hidden in CORES:
        core = dense_core(name, participants, statements)
        size = f"{participants} × {statements}, {np.mean(~np.isnan(core)):.0%} full"
        yield f"{name}, {size}, {hidden:.0%} hidden", core, 1 - hidden
    spectrum = rng.normal(size=(1000, 3)) @ (rng.normal(size=(3, 80)) * [[1], [0.4], [0.3]])
    for name, matrix in [
        ("camps of 120, 60 and 20", blocs((120, 60, 20), 80, rng)[0]),
        ("camps of 2,000 and 1,000", blocs((2000, 1000), 80, rng)[0]),
        ("a spectrum of 1,000", cast(spectrum + rng.normal(0.3, 0.7, 80), rng)),
    ]:
        yield f"late statements, {name}", matrix, late_statements_seen_less(matrix.shape, rng)


def errors(landscape, matrix):
    """Our error, that of counting, and how often our intervals hold the truth."""
    ours, counted, covered = [], [], []
    overall = (landscape.approval.agree + 0.5) / (landscape.approval.sides + 1)
    for index, group in enumerate(landscape.by_group.values()):
        own = matrix[landscape.groups.grouping.group == index]
        with np.errstate(invalid="ignore"):
            truth = (own > 0).sum(axis=0) / (abs(own) == 1).sum(axis=0)
            counting = np.where(group.sides > 0, group.agree / group.sides, overall)
        ours.append(abs(group.estimate - truth))
        counted.append(abs(counting - truth))
        covered.extend(
            ((group.low - 1e-6 <= truth) & (truth <= group.high + 1e-6))[~np.isnan(truth)]
        )
    return np.nanmax(ours, axis=0).mean(), np.nanmax(counted, axis=0).mean(), np.mean(covered)


def main():
    rng, rows = np.random.default_rng(7), []
    for name, matrix, seen in cases(rng):
        whole = ds.Consultation.from_matrix(matrix)
        found = find_groups(whole)
        given = (found if found.names else find_groups(whole, count=2)).grouping
        scores = []
        for _ in range(REPEATS):
            votes = thinned(matrix, seen, rng)
            theirs = ds.consult(replace(votes, polis_groups=given), groups="polis")
            own = ds.consult(votes)
            own = own if own.by_group else ds.consult(votes, groups=2)
            scores.append([errors(theirs, matrix), errors(own, matrix)])
        cells = (f"{a:.3f} / {b:.3f}|{c:.0%}".split("|") for a, b, c in np.mean(scores, axis=0))
        rows.append([name, *(cell for pair in cells for cell in pair)])
    header = ["Votes", "Given groups: error / counting", "Covered", "Found groups", "Covered"]
    print_table(header, rows)


if __name__ == "__main__":
    main()

"""Approval by attribute against a known truth, beside plain counting.

Votes are hidden from a full matrix. The error is the worst group's on each statement, averaged
over statements, among groups of 25 or more.

    python -m benchmarks.party_truth [floor]
"""

import sys
from dataclasses import replace

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.data.votes import NONE, Grouping
from tests.landscape.simulate import blocs, cast, late_statements_seen_less, thinned

REPEATS = 5


def smartvote():
    """Swiss candidates' answers to 75 questions, and their parties."""
    folder = DATA / "smartvote2023"
    answers = pl.read_csv(folder / "candidates_reactions.csv").to_numpy()
    party = dict(pl.read_csv(folder / "candidates.csv")["candidates", "party_short"].iter_rows())
    parties = Grouping.from_labels([party[candidate] for candidate in answers[:, 0]])
    return np.where(answers[:, 1:] > 0.5, 1.0, -1.0), parties


def cases(rng):
    matrix, parties = smartvote()
    yield "smartvote, 85% hidden", matrix, parties, lambda shape, rng: 0.15
    yield "smartvote, late statements", matrix, parties, late_statements_seen_less
    matrix, bloc = blocs((600, 300, 60, 40), 80, rng)
    groups = Grouping(tuple("abcd"), bloc)
    yield "four blocs, late statements", matrix, groups, late_statements_seen_less
    scores = rng.normal(size=(1000, 3)) @ rng.normal(0, 0.6, (3, 80)) + rng.normal(0.3, 0.7, 80)
    yield "an idle attribute, late statements", cast(scores, rng), groups, late_statements_seen_less


def errors(landscape, matrix, grouping):
    """Our error, that of counting, and how often our intervals hold the truth."""
    ours, counted, covered = [], [], []
    overall = (landscape.approval.agree + 0.5) / (landscape.approval.sides + 1)
    for name, group in landscape.by["group"].items():
        if group.size >= 25:
            truth = (matrix[grouping.group == grouping.names.index(name)] > 0).mean(axis=0)
            counting = np.where(group.sides > 0, group.agree / group.sides.clip(1), overall)
            ours.append(abs(group.estimate - truth))
            counted.append(abs(counting - truth))
            covered.append((group.low - 1e-6 <= truth) & (truth <= group.high + 1e-6))
    return np.max(ours, axis=0).mean(), np.max(counted, axis=0).mean(), np.mean(covered)


def main():
    rng, rows = np.random.default_rng(7), []
    for name, matrix, grouping, seen in cases(rng):
        scores = []
        for _ in range(REPEATS):
            votes = thinned(matrix, seen(matrix.shape, rng), rng)
            landscape = ds.consult(replace(votes, attributes={"group": grouping}))
            scores.append(errors(landscape, matrix, grouping))
        ours, counted, covered = np.mean(scores, axis=0)
        figures = f"{ours:.3f}", f"{counted:.3f}", f"{ours / counted:.2f}×", f"{covered:.1%}"
        rows.append([name, *figures])
    print_table(["Votes", "Error", "Counting", "Ratio", "Covered"], rows)


def floor():
    """The error on smartvote, were a part of the model fitted on votes that are hidden."""
    (matrix, parties), rng, scores = smartvote(), np.random.default_rng(7), []
    people, statements = np.arange(len(matrix))[:, None], np.arange(matrix.shape[1])

    def predicted(cells, grouping):
        votes = replace(ds.Consultation.from_matrix(cells), attributes={"group": grouping})
        return ds.infer(votes).prediction(people, statements)

    def error(approval):
        large = [parties.group == at for at in np.flatnonzero(parties.sizes >= 25)]
        gaps = [abs(approval(own) - (matrix[own] > 0).mean(axis=0)) for own in large]
        return np.max(gaps, axis=0).mean()

    for _ in range(REPEATS):
        seen = rng.random(matrix.shape) < 0.15
        thin, folds = np.where(seen, matrix, np.nan), statements % 5
        # Copies with all their votes, and no party, settle the statements' parameters.
        copies = Grouping(parties.names, np.r_[parties.group, np.full(len(matrix), NONE)])
        by_fold = (
            (folds == fold) * predicted(np.where(folds == fold, thin, matrix), parties)
            for fold in range(5)
        )
        models = predicted(thin, parties), predicted(np.r_[thin, matrix], copies), sum(by_fold)
        filled = [np.where(seen, matrix > 0, probability) for probability in models]
        scores.append([error(lambda own, cells=cells: cells[own].mean(axis=0)) for cells in filled])
        overall, agree = np.nanmean(thin > 0, axis=0, where=seen), thin > 0

        def counting(own, seen=seen, agree=agree, overall=overall):
            sides = seen[own].sum(axis=0)
            return np.where(sides > 0, agree[own].sum(axis=0) / sides.clip(1), overall)

        scores[-1].append(error(counting))
    *ours, counted = np.mean(scores, axis=0)
    known = ["Nothing", "Each statement's loadings and bias", "Four fifths of the other statements"]
    rows = [[name, f"{x:.3f}", f"{x / counted:.2f}×"] for name, x in zip(known, ours, strict=True)]
    print_table(["Known from all the votes", "Error", "Against counting"], rows)


if __name__ == "__main__":
    floor() if sys.argv[1:] == ["floor"] else main()

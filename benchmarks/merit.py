"""Whether the items of highest expected merit get better held-out grades than the plain mean's."""

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.ranking.estimates.merit import merit
from tests.ranking import simulate

RUNS = 200


def compared(name, cases, share):
    grades, covered = [], []
    for preferences, held_out in cases:
        found, top = merit(preferences, draws=400), round(share * len(held_out))
        grades.append([simulate.grade_of_list(by, held_out, top) for by in (found.raw, found.mean)])
        low, high = np.quantile(found.draws, [0.025, 0.975], axis=0)
        covered.append(np.mean((low <= held_out) & (held_out <= high)))
    plain, ours = np.transpose(grades)
    gain = f"{np.mean(ours - plain):+.3f} ± {np.std(ours - plain) / np.sqrt(len(ours)):.3f}"
    cover = "" if "snsf" in name else f"{np.mean(covered):.1%}"  # a few grades are no truth
    return [name, f"{plain.mean():.3f}", f"{ours.mean():.3f}", gain, cover]


def snsf(reviews, sections):
    """Assessors' ids repeat across sections, which share nobody."""
    table = pl.read_csv(DATA / "panels" / "snsf.csv").with_columns(
        pl.col("section") + pl.col("assessor")
    )
    grid = table.pivot("proposal", index="section", values="num_grade").sort("section")
    whole = grid.drop("section").to_numpy().astype(float)
    for run, rng in enumerate(np.random.default_rng(0).spawn(RUNS)):
        grades = whole if sections == 4 else whole[9 * (run % 4) :][:9]
        grades = grades[:, np.isfinite(grades).sum(axis=0) > reviews]
        kept = (rng.random(grades.shape) + np.isnan(grades)).argsort(0).argsort(0) < reviews
        preferences = ds.Preferences.from_ratings(np.where(kept, grades, np.nan))
        yield preferences, np.nanmean(np.where(kept, np.nan, grades), axis=0)


def rows():
    for reviews in (2, 3, 4):
        yield compared(f"`snsf`, one section, {reviews} reviews", snsf(reviews, 1), 0.3)
    yield compared("`snsf`, all four sections, 3 reviews", snsf(3, 4), 0.3)
    for name, harshness, widths in [
        ("Reviewers alike", 0, 0),
        ("Harshness differs", 0.7, 0),
        ("Widths differ", 0, 0.5),
        ("Both differ", 1, 0.5),
    ]:
        generators = np.random.default_rng(0).spawn(RUNS)
        yield compared(name, (simulate.reviewed(rng, harshness, widths) for rng in generators), 0.1)


if __name__ == "__main__":
    print_table(["Reviews", "Plain mean", "Merit", "Gain", "Intervals cover"], rows())

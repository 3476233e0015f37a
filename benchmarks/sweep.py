"""Every command and its library call, on a small input, a usual one and ten times that.

    python -m benchmarks.sweep [JOB ...]

Inputs are invented afresh on each run. Both ways read the file and write a page, or a table where
there is no page. The command is timed as a whole process; the library call after a small call
has loaded the code.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.consult_scale import large_consultation
from benchmarks.harness import COMMAND, best_seconds, print_table, run_process
from benchmarks.selective import noisy_ranks

TINY_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
WORDS = np.array("thanks lovely helpful fine okay odd silly awful stupid hateful".split())  # noqa: SIM905


def ballots(folder, voters, rng):
    ranks = noisy_ranks(voters, 30, noise=0.15, seed=rng)
    table = pl.DataFrame(ranks, [f"item {n}" for n in range(30)]).with_row_index("voter")
    table.write_csv(folder / "votes.csv")


def battles(folder, rows, rng):
    strength, first = rng.normal(size=60), rng.integers(60, size=rows)
    second = (first + rng.integers(1, 60, rows)) % 60
    lead = strength[first] - strength[second] + rng.logistic(size=rows)
    winner = np.select([lead > 0.4, lead < -0.4], ["model_a", "model_b"], "tie")
    judge = rng.integers(rows // 10, size=rows)
    columns = {"model_a": first, "model_b": second, "winner": winner, "judge": judge}
    pl.DataFrame(columns).write_csv(folder / "votes.csv")


def consultation(folder, votes, rng):
    cast = large_consultation(votes // 20, 200, votes, seed=rng)
    columns = {"participant": cast.participant, "statement": cast.statement, "vote": cast.value}
    pl.DataFrame(columns).write_csv(folder / "votes.csv")
    pl.DataFrame(columns).select("participant", pl.col("statement").reverse()).write_csv(
        folder / "pairs.csv"
    )


def crowd(folder, items, rng):
    """Five labels for each item, and a text whose words follow its truth."""
    truth, readiness = rng.normal(size=items), rng.normal(0, 0.5, 50)
    item = np.repeat(np.arange(items), 5)
    rater = (np.repeat(rng.integers(50, size=items), 5) + np.tile(np.arange(5) * 7, items)) % 50
    yes = truth[item] + readiness[rater] + rng.normal(size=len(item)) > 0
    pl.DataFrame({"item": item, "rater": rater, "label": np.where(yes, "Yes", "No")}).write_csv(
        folder / "votes.csv"
    )
    words = WORDS[
        np.rint(4.5 + 2 * truth[:, None] + rng.normal(0, 2, (items, 8))).clip(0, 9).astype(int)
    ]
    pl.DataFrame({"item": np.arange(items), "text": list(map(" ".join, words))}).write_csv(
        folder / "texts.csv"
    )


def plan(folder, votes, rng):
    consultation(folder, votes, rng)
    (folder / "plan.toml").write_text(
        '[datasets.mine]\nkind = "consultation"\npath = "votes.csv"\n'
        '[experiments.mine]\nstudy = "audit"\ndataset = "mine"\nmodel = ["bayes", "mean"]\n'
    )


def paged(compute):
    return lambda folder: ds.write_page(compute(folder / "votes.csv"), folder / "page.html")


def infer(folder):
    pairs = pl.read_csv(folder / "pairs.csv")
    cells = ds.infer(ds.read_consultation(folder / "votes.csv")).cells(*pairs)
    pairs.with_columns(probability=cells.probability).write_csv(folder / "out.csv")


def train(file):
    annotations = ds.read_labels(file, texts=file.with_name("texts.csv"))
    return ds.train(annotations, recipe=ds.Recipe(TINY_ENCODER, epochs=1))


def bench(folder):
    ds.write_bench(ds.bench(plan=folder / "plan.toml", out=tempfile.mkdtemp(dir=folder)))


class Job(NamedTuple):
    invent: Callable
    unit: str
    sizes: tuple[int, int]  # small and usual
    arguments: str
    library: Callable


PAGE = "{0}/votes.csv --html {0}/page.html"
JOBS = {
    "rank": Job(
        ballots, "voters × 30 items", (10, 20_000), f"rank {PAGE}", paged(ds.read_preferences)
    ),
    "rank, sparse": Job(
        battles, "battles", (500, 50_000), f"rank {PAGE}", paged(ds.read_preferences)
    ),
    "compare": Job(
        ballots,
        "voters × 30 items",
        (10, 20_000),
        f"compare {PAGE}",
        paged(lambda f: ds.compare(ds.read_preferences(f))),
    ),
    "consult": Job(
        consultation,
        "votes",
        (1000, 25_000),
        f"consult {PAGE}",
        paged(lambda f: ds.consult(ds.read_consultation(f))),
    ),
    "infer": Job(
        consultation,
        "votes",
        (1000, 25_000),
        "infer {0}/votes.csv --pairs {0}/pairs.csv --csv {0}/out.csv",
        infer,
    ),
    "audit": Job(
        consultation,
        "votes",
        (1000, 10_000),
        f"audit {PAGE}",
        paged(lambda f: ds.audit(ds.read_consultation(f))),
    ),
    "labels": Job(
        crowd,
        "items × 5 labels",
        (100, 10_000),
        "labels {0}/votes.csv --csv {0}/out.csv",
        paged(lambda f: ds.label(ds.read_labels(f))),
    ),
    "train": Job(
        crowd,
        "texts, 1 epoch",
        (40, 200),
        f"train {PAGE} --texts {{0}}/texts.csv --encoder {TINY_ENCODER} --epochs 1",
        paged(train),
    ),
    "bench": Job(
        plan, "votes, 2 cells", (1000, 10_000), "bench --plan {0}/plan.toml --out {0}/out", bench
    ),
    "inspect": Job(
        battles,
        "battles",
        (500, 200_000),
        "inspect {0}/votes.csv",
        lambda folder: ds.inspect(folder / "votes.csv"),
    ),
}


def measure(name):
    job, rng = JOBS[name], np.random.default_rng()
    small, usual = job.sizes
    commands, calls = [], []
    for size in (small, usual, 10 * usual):
        with tempfile.TemporaryDirectory() as scratch:
            job.invent(folder := Path(scratch), size, rng)
            if size == small:
                job.library(folder)
            calls.append(best_seconds(lambda: job.library(folder), 1))
            seconds, megabytes, _ = run_process(
                [*COMMAND, *(part.format(folder) for part in job.arguments.split())]
            )
            commands.append(seconds)
    timings = (" / ".join(f"{each:.2f}" for each in times) for times in (commands, calls))
    growth = " / ".join(f"{times[2] / times[1]:.1f}×" for times in (commands, calls))
    return [
        f"`{name}`",
        f"{small:,} / {usual:,} / {10 * usual:,} {job.unit}",
        *timings,
        growth,
        f"{megabytes:,.0f} MB",
    ]


if __name__ == "__main__":
    header = ["Job", "Sizes", "Command, s", "Library, s", "Ten times the input", "Peak"]
    print_table(header, map(measure, sys.argv[1:] or JOBS))

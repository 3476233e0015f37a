"""Reading a long log, beside Polars's bare `read_csv`: `python -m benchmarks.reading`."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import best_seconds, print_table

ROWS = 2_000_000


def named(prefix, numbers):
    return prefix + pl.Series(numbers).cast(pl.String)


def logs(rows, seed=0):
    """Each kind of log, with the function that reads it."""
    rng = np.random.default_rng(seed)
    row = rng.permutation(rows)
    people = rows // 40
    person, first = row % people, (row // people * 13 + row % people) % 2000
    model = rng.integers(200, size=rows)
    ratings = {
        "voter": named("v", person),
        "item": named("film-", first),
        "rating": rng.integers(1, 6, rows),
    }
    battles = {
        "model_a": named("model-", model),
        "model_b": named("model-", (model + rng.integers(1, 200, rows)) % 200),
        "winner": rng.choice(["model_a", "model_b", "tie"], rows),
        "judge": named("judge_", person),
    }
    votes = {
        "participant": named("p", person),
        "statement": first,
        "vote": rng.integers(-1, 2, rows),
    }
    yield "Ratings", ratings, ds.read_preferences
    yield "Arena battles", battles, ds.read_preferences
    yield "Consultation votes", votes, ds.read_consultation


def compare(kind, columns, read):
    with tempfile.TemporaryDirectory() as scratch:
        pl.DataFrame(columns).write_csv(file := Path(scratch, "log.csv"))
        bare, ours = best_seconds(lambda: pl.read_csv(file)), best_seconds(lambda: read(file), 3)
    return [kind, f"{ours:.2f} s", f"{bare:.3f} s", f"{ours / bare:.1f}×"]


if __name__ == "__main__":
    header = [f"{ROWS:,} rows", "dissensus", "`read_csv`", "Ratio"]
    print_table(header, [compare(*log) for log in logs(ROWS)])

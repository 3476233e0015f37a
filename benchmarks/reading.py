"""Reading a long log, beside Polars's bare `read_csv`: `python -m benchmarks.reading [memory]`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import best_seconds, print_table, run_process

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
        bare, ours = best_seconds(lambda: pl.read_csv(file)), best_seconds(lambda: read(file))
    return [kind, f"{ours:.2f} s", f"{bare:.3f} s", f"{ours / bare:.1f}×"]


def large_tables():
    """About 200 MiB each as CSV."""
    rng = np.random.default_rng(0)
    yield "A row per rating", next(logs(11_000_000))[1]
    marks = {f"item {n}": rng.integers(1, 6, 500_000, dtype=np.int8) for n in range(200)}
    yield "A row per voter, 200 items", {"voter": named("v", np.arange(500_000)), **marks}
    prompt = pl.repeat('Say "hi",\nand then explain, at some length, why', 2_000_000, eager=True)
    yield "Battles with quoted lines", {**list(logs(2_000_000))[1][1], "prompt": prompt}


def peak_memory(kind, columns):
    with tempfile.TemporaryDirectory() as scratch:
        pl.DataFrame(columns).write_csv(file := Path(scratch, "large_ratings.csv"))
        script = f"import dissensus; dissensus.read_preferences({str(file)!r})"
        seconds, megabytes, _ = run_process([sys.executable, "-c", script])
        size = file.stat().st_size / 2**20
    return [kind, f"{size:.0f} MiB", f"{seconds:.1f} s", f"{megabytes / 1024:.1f} GiB"]


if __name__ == "__main__":
    if "memory" in sys.argv:
        header = ["Table", "File", "Whole process", "Peak memory"]
        print_table(header, [peak_memory(*table) for table in large_tables()])
    else:
        header = [f"{ROWS:,} rows", "dissensus", "`read_csv`", "Ratio"]
        print_table(header, [compare(*log) for log in logs(ROWS)])

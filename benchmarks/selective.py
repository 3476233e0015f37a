"""The selective path beside its baselines: `python -m benchmarks.selective [pages]`."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import dissensus as ds
from benchmarks.harness import (
    COMMAND,
    ROOT,
    ask_peer,
    best_seconds,
    peer_python,
    print_table,
    run_process,
)


def noisy_ranks(voters, items, noise=0.05, seed=0):
    """Each voter's ranking of one hidden order, blurred by `noise` times its whole range."""
    rng = np.random.default_rng(seed)
    quality = rng.permutation(items).astype(np.float32) / items
    seen = quality + noise * rng.standard_normal((voters, items), dtype=np.float32)
    return seen.argsort(axis=1).argsort(axis=1).astype(np.int16) + 1


def whole_path(ranks):
    """From the array to the tiers of every distinct ranking."""
    path = ds.selective(ds.Preferences.from_ranks(ranks))
    return [path.at(tau) for tau in {0, *(cut.tau for cut in path.cuts)}]


def numpy_tally(ranks):
    total = np.zeros((ranks.shape[1],) * 2, dtype=np.int16)
    for row in ranks:
        total += row[:, None] < row
    return total


def against_selectiverank():
    ranks = noisy_ranks(10, 250)
    python = peer_python(
        "selectiverank", "selectiverank==0.0.1", "pandas<3", "networkx", "dill", "tqdm"
    )
    with tempfile.TemporaryDirectory() as scratch:
        np.save(file := Path(scratch, "ranks.npy"), ranks)
        theirs = ask_peer(python, "selectiverank_path.py", file)
    return row(
        "10 voters × 250 items",
        best_seconds(lambda: whole_path(ranks), 20),
        "selectiverank 0.0.1",
        theirs,
    )


def against_numpy():
    ranks = noisy_ranks(4000, 1000)
    ours, theirs = (
        best_seconds(lambda: whole_path(ranks)),
        best_seconds(lambda: numpy_tally(ranks), 3),
    )
    return row("4,000 voters × 1,000 items", ours, "int16 NumPy tally alone", theirs)


def start_up():
    command = [*COMMAND, "rank", ROOT / "examples" / "jury_rankings.csv"]
    ours = best_seconds(lambda: run_process(command), 10)
    theirs = best_seconds(lambda: run_process([sys.executable, "-c", "import numpy"]), 10)
    return [
        "The command on 7 voters × 8 items",
        f"{ours:.3g} s",
        "`import numpy`",
        f"{theirs:.3g} s",
        f"{ours / theirs:.1f}× as long",
    ]


def row(job, ours, baseline, theirs):
    return [job, f"{ours:.3g} s", baseline, f"{theirs:.3g} s", f"{theirs / ours:,.1f}× as fast"]


def large(voters, items):
    """In a process of its own, so that the peak is this job's, with the input and Numba's load."""
    _, megabytes, seconds = run_process(
        [sys.executable, "-m", "benchmarks.selective", voters, items]
    )
    return [
        f"{voters:,} voters × {items:,} items",
        f"{float(seconds):.2f} s",
        f"{megabytes:,.0f} MB",
    ]


def page(voters, blank):
    """The whole command on 20,000 items, with the estimates that blanks bring."""
    import polars as pl  # not at the top, where it would count towards `large`

    rng = np.random.default_rng(0)
    scores = (rng.normal(size=(20_000, 1)) + rng.normal(size=(20_000, voters))).round()
    scores[rng.random(scores.shape) < blank] = np.nan
    table = pl.from_numpy(scores, [f"judge {n}" for n in range(voters)]).fill_nan(None)
    with tempfile.TemporaryDirectory() as scratch:
        table.with_row_index("item").write_csv(file := Path(scratch, "many_ratings.csv"))
        options = ["--top", 100, "--html", Path(scratch, "page.html")]
        seconds, megabytes, _ = run_process([*COMMAND, "rank", file, *options])
    return [f"{voters} voters, {blank:.0%} blank", f"{seconds:.0f} s", f"{megabytes:,.0f} MB"]


if __name__ == "__main__":
    if sys.argv[1:] == ["pages"]:
        print_table(
            ["20,000 items", "Time", "Peak memory"], [page(9, 0), page(9, 0.4), page(200, 0.5)]
        )
    elif sys.argv[1:]:
        big = noisy_ranks(*map(int, sys.argv[1:]))
        print(best_seconds(lambda: whole_path(big), 1))
    else:
        rows = [against_selectiverank(), against_numpy(), start_up()]
        print_table(["Job", "dissensus", "Baseline", "Its time", "Ratio"], rows)
        print_table(["Job", "Time", "Peak memory"], [large(1000, 10_000), large(1_000_000, 20)])

"""A leaderboard with uncertainty from LLMFAO, beside evalica's; and estimates on large inputs."""

import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import dissensus as ds
from benchmarks.harness import (
    COMMAND,
    DATA,
    ROOT,
    best_seconds,
    peer_python,
    print_table,
    run_process,
)

LOG = DATA / "pairwise" / "llmfao.csv"


def beside_evalica():
    script = ROOT / "benchmarks" / "peers" / "evalica_bootstrap.py"
    peer_seconds, _, output = run_process([peer_python("evalica", "evalica"), script, LOG])
    peer, preferences = json.loads(output), ds.read_preferences(LOG)
    library = best_seconds(lambda: ds.estimate(preferences), 3)
    command = min(run_process([*COMMAND, "rank", LOG])[0] for _ in range(2))
    for name, ours, theirs in [
        ("Library", library, peer["seconds"]),
        ("Process", command, peer_seconds),
    ]:
        yield [name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}× as fast"]
    scores = [peer["scores"][item] for item in preferences.items]
    agreement = spearmanr(ds.estimate(preferences).win_share.estimate, scores).statistic
    yield ["Rank correlation", "", "", f"{agreement:.3f}"]


def large(items, votes):
    rng = np.random.default_rng(0)
    first = rng.integers(items, size=votes)
    second, quality = (first + rng.integers(1, items, votes)) % items, rng.normal(size=items)
    won = quality[first] - quality[second] + rng.logistic(size=votes) > 0
    log = {"model_a": first, "model_b": second, "winner": np.where(won, "model_a", "model_b")}
    table = pl.DataFrame({**log, "judge": rng.integers(votes // 10, size=votes)})
    return timed(f"{votes:,} comparisons of {items:,} items", table)


def conference(papers=20_000, reviewers=10_000):
    rng = np.random.default_rng(0)
    paper, reviewer = np.repeat(np.arange(papers), 4), rng.integers(reviewers, size=4 * papers)
    quality, leniency = rng.normal(size=papers), 0.7 * rng.normal(size=reviewers)
    score = 5.5 + 1.2 * (quality[paper] + leniency[reviewer] + rng.normal(size=len(paper)))
    reviews = pl.DataFrame(
        {"paper": paper, "reviewer": reviewer, "score": score.round().clip(1, 10)}
    )
    return timed(f"{papers:,} papers with 4 reviews each", reviews.unique(["paper", "reviewer"]))


def timed(name, table):
    with tempfile.TemporaryDirectory() as folder:
        table.write_csv(path := Path(folder) / "votes.csv")
        seconds, megabytes, _ = run_process([*COMMAND, "rank", path, "--top", 10])
    return [name, f"{seconds:.1f} s", f"{megabytes:,.0f} MB"]


if __name__ == "__main__":
    print_table(["Job", "dissensus", "evalica", "Ratio"], beside_evalica())
    jobs = [large(200, 10**6), large(2000, 10**5), conference()]
    print_table(["The command on", "Time", "Peak memory"], jobs)

"""What a population and an earlier time add to the whole `dissensus consult` process."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.consult_scale import large_consultation
from benchmarks.harness import COMMAND, ROOT, print_table, run_process

SINCE = "2026-03-09"


def write_large(folder):
    """With two attributes, and 30% of the people coming late."""
    votes, rng = large_consultation(), np.random.default_rng(0)
    people = np.arange(votes.participant.max() + 1)
    late = rng.random(len(people)) < 0.3
    columns = {"participant": votes.participant, "statement": votes.statement, "vote": votes.value}
    times = np.where(late[votes.participant], "2026-03-10", "2026-03-02")
    pl.DataFrame({**columns, "timestamp": times}).write_csv(folder / "votes.csv")
    groups = {name: rng.choice(4, len(people), p=[0.1, 0.2, 0.3, 0.4]) for name in ("age", "ward")}
    pl.DataFrame({"participant": people, **groups}).write_csv(folder / "participants.csv")
    rows = [f"{name},{group},0.25\n" for name in groups for group in range(4)]
    (folder / "population.csv").write_text("".join(["attribute,group,share\n", *rows]))


def measured(name, folder, repeats):
    plain, *more = (
        min(run_process([*COMMAND, "consult", folder, *options])[0] for _ in range(repeats))
        for options in ([], ["--population", folder / "population.csv"], ["--since", SINCE])
    )
    return [name, f"{plain:.1f} s", *(f"{seconds / plain:.2f}×" for seconds in more)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_large(Path(scratch))
        rows = [
            measured("`examples/village_plan`", ROOT / "examples" / "village_plan", 3),
            measured("Simulated, 54,000 × 4,400", Path(scratch), 1),
        ]
    print_table(["Votes", "Neither", "`--population`", "`--since`"], rows)

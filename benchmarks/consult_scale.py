"""The whole `dissensus consult` process against red-dwarf's `run_pipeline` alone.

On the simulated consultation red-dwarf needs about 11 GB.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

import dissensus as ds
from benchmarks.group_stability import POLIS, red_dwarf, save_votes
from benchmarks.harness import COMMAND, DATA, ROOT, print_table, run_process
from dissensus.data.votes import Votes
from tests.landscape.simulate import cast


def large_consultation(participants=54_000, statements=4_400, votes=900_000, seed=0):
    """Three overlapping camps. A few people vote a lot, and a few statements are seen a lot."""
    rng = np.random.default_rng(seed)

    surplus = 1.1 if votes < participants * statements / 100 else 3  # for cells drawn twice

    def skewed(count):
        weights = rng.lognormal(0, 1, count)
        return rng.choice(count, int(votes * surplus), p=weights / weights.sum())

    cells = rng.choice(
        np.unique(skewed(participants) * statements + skewed(statements)), votes, replace=False
    )
    who, what = np.divmod(cells, statements)
    views = rng.normal(0, 1, (3, 5))[rng.integers(3, size=participants)]
    views += rng.normal(0, 0.4, views.shape)
    slants, appeal = rng.normal(0, 0.5, (statements, 5)), rng.normal(0.4, 0.7, statements)
    return Votes(who, what, cast(np.sum(views[who] * slants[what], axis=1) + appeal[what], rng))


def main():
    sets = {name: ds.read_consultation(DATA / "polis" / name).votes for name in POLIS}
    sets["simulated, 54,000 × 4,400"] = large_consultation()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, votes in sets.items():
            path = save_votes(votes, Path(folder, "votes.csv"))
            ours, our_memory, _ = run_process([*COMMAND, "consult", path, "--json"])
            script = ROOT / "benchmarks" / "peers" / "red_dwarf.py"
            process, their_memory, output = run_process([red_dwarf(), script, path])
            pipeline = json.loads(output.splitlines()[-1])[0]["seconds"]
            rows.append(
                [
                    name,
                    f"{len(votes):,}",
                    f"{ours:.1f} s",
                    f"{process:.1f} s",
                    f"{pipeline:.1f} s",
                    f"{process / ours:.1f}×, {pipeline / ours:.1f}×",
                ]
            )
    header = ["Set", "Votes", "`consult --json`", "red-dwarf's process", "`run_pipeline` alone"]
    print_table([*header, "Speed against each"], rows)
    # A child starts with its parent's peak, which hides the figure for the small sets.
    print(f"\nPeak memory on the last: {our_memory:,.0f} MB against {their_memory:,.0f} MB")


if __name__ == "__main__":
    main()

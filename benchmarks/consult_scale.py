"""The whole `dissensus consult` process against red-dwarf's.

    python -m benchmarks.consult_scale [SET ...]

On the set "simulated" red-dwarf needs about 11 GB.
"""

import json
import sys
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


def race(name, folder):
    """Both read a plain table of the votes. Ours then reads the export too, with its texts."""
    export, is_real = DATA / "polis" / name, name != "simulated"
    votes = ds.read_consultation(export).votes if is_real else large_consultation()
    path = save_votes(votes, Path(folder, "votes.csv"))
    commands = [[red_dwarf(), ROOT / "benchmarks" / "peers" / "red_dwarf.py", path]]
    commands += [[*COMMAND, "consult", file, "--json"] for file in [path, export][: 1 + is_real]]
    runs = [list(map(run_process, commands)) for _ in range(3 if is_real else 1)]
    (theirs, their_memory, output), *ours = map(min, zip(*runs, strict=True))
    pipeline = json.loads(output.splitlines()[-1])[0]["seconds"]
    figures = [f"{seconds:.1f} s, {theirs / seconds:.2f}×" for seconds, *_ in ours]
    peak = f"{ours[0][1]:,.0f} against {their_memory:,.0f} MB"
    times = f"{theirs:.1f} s", f"{pipeline:.1f} s", *[*figures, ""][:2]
    return [f"{name}, {len(votes):,}", *times, peak]


if __name__ == "__main__":
    header = ["Votes", "red-dwarf", "Its pipeline", "Ours, votes", "Ours, export", "Peak"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(header, (race(name, scratch) for name in sys.argv[1:] or [*POLIS, "simulated"]))

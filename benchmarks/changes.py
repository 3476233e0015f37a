"""The reasons that `consult` gives for what has changed, where the cause is known.

python -m benchmarks.changes [WORLD ...]
"""

import sys
from collections import Counter

import numpy as np

import dissensus as ds
from benchmarks.harness import print_table
from dissensus.landscape.reasons import REASONS
from tests.landscape.over_time import MOVED, WORLDS, two_rounds

RUNS = 10


def measured(world):
    reasons, found = Counter(), 0
    for seed in range(100, 100 + RUNS):
        result = ds.consult(two_rounds(world, np.random.default_rng(seed)), since=2, slate=0)
        for change in result.changes.findings:
            if WORLDS[world] == "real shift" and int(change.statement) < MOVED:
                found += change.because == "real shift"
            else:
                reasons[change.because] += 1
    shifts = f"{found} of {MOVED * RUNS}" if WORLDS[world] == "real shift" else "–"
    return [world, shifts, *(reasons[reason] for reason in REASONS[:-1])]


if __name__ == "__main__":
    print_table(["World", "Shifts found", *REASONS[:-1]], map(measured, sys.argv[1:] or WORLDS))

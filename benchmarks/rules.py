"""The standard rules beside their peers: `python -m benchmarks.rules [peers|commands|proofs]`.

`python -m benchmarks.rules against COMMAND` times `compare` beside another version's command.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import dissensus as ds
from benchmarks.harness import (
    COMMAND,
    DATA,
    ask_peer,
    best_seconds,
    peer_python,
    print_table,
    run_process,
)
from benchmarks.selective import noisy_ranks

VERSIONS = {"corankco": "7.2.0", "pref_voting": "1.18.2", "pyflagr": "1.0.21"}
RACES = [  # the rule, voters, items, noise, and the peers that have the rule
    ("borda", 1000, 200, 0.3, ["pyflagr", "pref_voting", "corankco"]),
    ("copeland", 1000, 200, 0.3, ["pyflagr", "pref_voting", "corankco"]),
    ("mc4", 1000, 200, 0.3, ["pyflagr"]),
    ("kemeny", 20, 40, 0.3, ["corankco"]),  # before BioConsert has loaded Numba
    ("bioconsert", 5, 240, 0.1, ["corankco"]),
    ("bioconsert", 5, 240, 1, ["corankco"]),
    ("bioconsert", 1000, 200, 0.3, ["corankco"]),
]
HARD_PROFILES = [(5, 0.1), (5, 0.15), (5, 0.2), (20, 0.2), (20, 0.4), (100, 0.5), (5, 100)]
SECONDS_PER_PROOF = 30
COMPARED = [(11, 130, 0.2), (50, 90, 1), (10, 30, 1)]
CSRANKINGS = DATA / "spa" / "csrankings_rankings.csv"


def cost_of(tiers, ranks):
    """Kemeny's cost from the ballots, reckoned in the same way for every program."""
    place = np.empty(ranks.shape[1], dtype=int)
    for number, tier in enumerate(tiers):
        place[[int(item) for item in tier]] = number
    claimed = np.sign(place[:, None] - place)
    return sum(np.count_nonzero(np.sign(row[:, None] - row) != claimed) for row in ranks) // 2


def race(rule, voters, items, noise, peers):
    ranks = noisy_ranks(voters, items, noise, seed=7)

    def ours():
        return ds.rank(ds.Preferences.from_ranks(ranks, range(items)), rule)

    seconds = best_seconds(ours)
    with tempfile.TemporaryDirectory() as scratch:
        np.save(file := Path(scratch, "ranks.npy"), ranks)
        results = {
            peer: ask_peer(
                peer_python(peer, f"{peer}=={VERSIONS[peer]}"), "rules.py", peer, rule, file
            )
            for peer in peers
        }
    fastest = min(results, key=lambda peer: results[peer]["seconds"])
    theirs = results[fastest]
    costs = [cost_of(tiers, ranks) for tiers in (ours().tiers, theirs["tiers"])]
    return [
        rule,
        f"{voters:,} × {items}, {noise}",
        f"{1000 * seconds:.3g} ms",
        f"{fastest} {VERSIONS[fastest]}",
        f"{1000 * theirs['seconds']:,.0f} ms",
        f"{theirs['seconds'] / seconds:,.1f}×",
        "{:,} / {:,}".format(*costs) if rule in ("kemeny", "bioconsert") else "",
    ]


def peers():
    header = ["Rule", "Voters × items, noise", "dissensus", "Fastest peer", "Its time", "Ratio"]
    print_table([*header, "Cost, ours / its"], (race(*entry) for entry in RACES))


def saved(folder, voters, items, noise):
    file = Path(folder, f"{voters}x{items}_rankings.csv")
    names = ",".join(["voter", *(f"item {n}" for n in range(items))])
    ballots = np.column_stack([np.arange(voters), noisy_ranks(voters, items, noise, seed=11)])
    np.savetxt(file, ballots, fmt="%d", delimiter=",", header=names, comments="")
    return file


def against(other):
    def row(name, file):
        runs = [
            run_process([*command, "compare", file, "--json"]) for command in (COMMAND, [other])
        ]
        (ours, _, _), (theirs, _, _) = runs
        proofs = ("{drop} + {flip}".format(**json.loads(run[2])["kemeny_proved"]) for run in runs)
        return [name, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}×", *proofs]

    for command in (COMMAND, [other]):
        run_process([*command, "compare", CSRANKINGS, "--repeats", 1])  # compiles
    with tempfile.TemporaryDirectory() as scratch:
        files = {
            "csrankings": CSRANKINGS,
            **{f"PrefLib 00015-{n:08}": DATA / f"preflib/00015-{n:08}.soc" for n in (1, 7, 23)},
            **{"{} × {}, {}".format(*shape): saved(scratch, *shape) for shape in COMPARED},
        }
        header = ["Votes", "Now", "The other", "Ratio", "Proofs now", "Its proofs"]
        print_table(header, (row(*entry) for entry in files.items()))


def commands():
    with tempfile.TemporaryDirectory() as scratch:
        crowd = saved(scratch, 5000, 10, 1)
        jobs = {
            "`rank` on csrankings, the baseline": ["rank", CSRANKINGS],
            "`rank --method kemeny` on csrankings": ["rank", CSRANKINGS, "--method", "kemeny"],
            "`compare` on csrankings": ["compare", CSRANKINGS],
            "`compare` on 5,000 voters × 10 items": ["compare", crowd],
        }
        times = {
            name: best_seconds(lambda job=job: run_process([*COMMAND, *job]), 2)
            for name, job in jobs.items()
        }
    baseline = next(iter(times.values()))
    rows = ([name, f"{took:.1f} s", f"{took / baseline:.1f}×"] for name, took in times.items())
    print_table(["Command", "Time", "Ratio"], rows)


def attempt(voters, noise):
    ballots = ds.Preferences.from_ranks(noisy_ranks(voters, 250, noise, seed=7))
    start = time.perf_counter()
    found = ds.rank(ballots, "kemeny", time_limit=SECONDS_PER_PROOF)
    took = time.perf_counter() - start
    outcome = f"proved in {took:.1f} s" if found.optimal else f"gap {100 * found.gap:.2g}%"
    return [voters, noise, f"{found.cost:,}", f"{found.lower_bound:,}", outcome]


def proofs():
    header = ["Voters", "Noise", "Cost", "Lower bound", f"Within {SECONDS_PER_PROOF} s"]
    print_table(header, (attempt(*profile) for profile in HARD_PROFILES))


if __name__ == "__main__":
    if sys.argv[1:2] == ["against"]:
        against(sys.argv[2])
    for part in (peers, commands, proofs):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()

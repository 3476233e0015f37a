"""How well opinion groups from different 70% samples of the votes agree, against red-dwarf's."""

import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np

import dissensus as ds
from benchmarks.harness import DATA, ask_peer, peer_python, print_table
from dissensus.landscape.clustering import adjusted_rand_index
from dissensus.landscape.groups import find_groups

SAMPLES = 6
POLIS = ["seattle", "vtaiwan", "farmland", "bowling-green", "austria-climate", "bg2050"]
YORONCHIZU = [26, 28, 29, 31, 34, 38]  # in the seventh, a sample leaves few people seven votes


def red_dwarf():
    return peer_python("red-dwarf", "red-dwarf==0.4.0")


def save_votes(votes, path):
    table = np.c_[votes.participant, votes.statement, votes.value]
    np.savetxt(path, table, "%d", ",", header="participant,statement,vote", comments="")
    return path


def their_labels(samples):
    with tempfile.TemporaryDirectory() as folder:
        paths = [save_votes(s.votes, Path(folder, f"{n}.csv")) for n, s in enumerate(samples)]
        results = ask_peer(red_dwarf(), "red_dwarf.py", *paths)
    for result in results:
        labels = np.full(len(samples[0].participants), -1)
        who, group = np.transpose(result["groups"])
        labels[who] = group
        yield labels


def agreement(labelings):
    """The mean over pairs of samples. A sample with no groups agrees with nothing."""
    return np.mean([adjusted_rand_index(*pair) for pair in combinations(labelings, 2)])


def smallest_group(labelings):
    sizes = [np.bincount(labels[labels >= 0]) for labels in labelings if labels.max() >= 0]
    return f"{np.median([size.min() / size.sum() for size in sizes]):.0%}" if sizes else "no groups"


def main():
    sets = {name: ds.read_consultation(DATA / "polis" / name) for name in POLIS}
    for number in YORONCHIZU:
        folder = DATA / "polis" / "yoronchizu-2024"
        sets[f"yoronchizu {number}"] = ds.read_consultation(folder, conversation=number)
    rows, scores = [], []
    for name, whole in sets.items():
        rng = np.random.default_rng(2025)
        samples = [whole.keeping(rng.random(len(whole.votes)) < 0.7) for _ in range(SAMPLES)]
        both = [find_groups(s).grouping.group for s in samples], list(their_labels(samples))
        scores.append([agreement(labelings) for labelings in both])
        rows.append([name, *(f"{score:.2f}" for score in scores[-1]), *map(smallest_group, both)])
    print_table(["Set", "Ours", "red-dwarf", "Our smallest group", "Theirs"], rows)
    for label, part in [("the first five", scores[:5]), ("all", scores)]:
        ours, theirs = 1 - np.mean(part, axis=0)
        print(f"\nInstability (1 - index) on {label}: {ours / theirs:.2f} times red-dwarf's")


if __name__ == "__main__":
    main()

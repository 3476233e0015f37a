"""Training labels against majority vote and crowd-kit's Dawid-Skene.

python -m benchmarks.labels [dices] [simulated] [speed]
"""

import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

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
from dissensus.labels.error import rater_errors
from dissensus.labels.evaluation import random_panels
from dissensus.wording import percent
from tests.labels.crowds import crowd

PANELS = 50
CROWDS = {
    "3 ratings an item, 10 a rater": {"raters": 300, "each": 3},
    "30% spammers": {"spam": 0.3},
    "Rare positives": {"rarity": 1.2},
    "5 ordered labels, 20% spammers": {"labels": 5, "spam": 0.2},
    "Slips, 30% spammers": {"slips": True, "spam": 0.3},
    "Slips, rare positives, 3 ratings": {"slips": True, "rarity": 1.2, "each": 3},
    "Slips, 5 labels, 20% spammers": {"slips": True, "labels": 5, "spam": 0.2},
}


def save(annotations, path):
    columns = {"task": annotations.item, "worker": annotations.rater, "label": annotations.level}
    pl.DataFrame(columns).write_csv(path)
    return path


def ask_crowd_kit(paths):
    return ask_peer(peer_python("crowd-kit", "crowd-kit==1.4.2"), "crowd_kit.py", *paths)


def dawid_skene(many):
    """The peer's label for each item of each set of annotations."""
    with tempfile.TemporaryDirectory() as folder:
        results = ask_crowd_kit([save(each, Path(folder, str(n))) for n, each in enumerate(many)])
    for annotations, result in zip(many, results, strict=True):
        level = np.full(len(annotations.items), -1)
        level[result["task"]] = result["label"]
        yield level


def error(raters, level):
    return np.nanmean(rater_errors(raters, level))


def dices():
    folder = DATA / "dices"
    data = ds.read_labels(folder / "labels.csv", skip=["Unsure"], texts=folder / "texts.csv")
    columns = []
    for size in (5, 118):
        options = {"panel": size, "panels": PANELS}
        plain = ds.evaluate_labels(replace(data, texts=None), **options).methods
        errors = {"balanced with texts": ds.evaluate_labels(data, ["balanced"], **options).methods}
        errors = {name: found["balanced"].held_out.by_panel for name, found in errors.items()}
        errors |= {name: each.held_out.by_panel for name, each in plain.items()}
        panels = list(islice(random_panels(data, size), PANELS))
        peers = zip(panels, dawid_skene([panel.training for panel in panels]), strict=True)
        errors["Dawid-Skene"] = np.array([error(panel.held_out, level) for panel, level in peers])
        gaps = [100 * (each - errors["majority"]) for each in errors.values()]
        columns.append([percent(each.mean(), 1) for each in errors.values()])
        columns.append([f"{g.mean():+.1f} ± {2 * g.std(ddof=1) / PANELS**0.5:.1f}" for g in gaps])
    header = ["Method", "5 raters", "Against majority", "118 raters", "Against majority"]
    print_table(header, zip(errors, *columns, strict=True))


def simulated():
    """Each cell: the balanced error of 40 new raters, and (in brackets) wrong labels."""
    crowds = {
        name: [crowd(**kind, seed=100 + n) for n in range(5)] for name, kind in CROWDS.items()
    }
    peers = dawid_skene([each.seen for same in crowds.values() for each in same])
    rows = []
    for name, same in crowds.items():
        figures = [
            [
                (error(others, level), np.mean(level != truth))
                for level in (ds.label(seen).level, ds.label(seen, "majority").level, next(peers))
            ]
            for seen, others, truth in same
        ]
        rows.append([name, *(f"{a:.1%} ({b:.1%})" for a, b in np.mean(figures, axis=0))])
    print_table(["Crowd", "balanced", "majority", "Dawid-Skene"], rows)


def speed():
    """Seconds to fit ratings that are in memory, and for a process from one CSV file to another."""
    rows = []
    for items, raters, labels in [(2_000, 50, 2), (200_000, 2_000, 2), (200_000, 2_000, 5)]:
        seen = crowd(items, raters, 5, labels, spam=0.1, others=1, seed=7).seen
        with tempfile.TemporaryDirectory() as folder:
            path = save(seen, Path(folder, "labels.csv"))
            fit = best_seconds(lambda seen=seen: ds.label(replace(seen)), repeats=3)
            command, *_ = run_process([*COMMAND, "labels", path, "--csv", Path(folder, "out.csv")])
            start = time.perf_counter()
            [peer] = ask_crowd_kit([path])
            script = time.perf_counter() - start
        pairs = (fit, peer["fit"]), (command, script)
        cells = (f"{ours:.2f} s, {theirs:.2f} s ({theirs / ours:.1f}×)" for ours, theirs in pairs)
        rows.append([f"{len(seen.level):,}", labels, *cells])
    print_table(["Ratings", "Labels", "Fit: ours, Dawid-Skene", "Whole process"], rows)


if __name__ == "__main__":
    parts = {"dices": dices, "simulated": simulated, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()

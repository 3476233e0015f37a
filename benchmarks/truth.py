"""The truth method on nine sets with gold answers, against crowd-kit's Dawid-Skene.

python -m benchmarks.truth [nine] [anchored] [asking] [raters] [speed]
"""

import os
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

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
from benchmarks.labels import ask_crowd_kit, save
from dissensus.labels.methods import by_method
from tests.labels.crowds import crowd, from_ratings, planted

SETS = ("bluebird", "rte", "dog", "cf", "ms", "sp", "zencrowd", "product", "adult")
LEAST = 1e-6  # a lower probability counts as this in the log-loss, which favours the peer
BANDS = (0, 0.6, 0.8, 0.9, 0.95, 0.99, 1.01)


@cache
def load(name):
    """The ratings, and each item's gold answer or -1. Only scoring may look at the second."""
    ratings = ds.read_labels(DATA / "crowd" / name / "label.csv", classes=True)
    gold = pl.read_csv(DATA / "crowd" / name / "truth.csv", infer_schema=False)
    answers = {item: ratings.labels.index(label) for item, label in gold.iter_rows()}
    return ratings, np.array([answers.get(item, -1) for item in ratings.items])


def accuracy(level, gold):
    return np.mean((level == gold)[gold >= 0])


def log_loss(probabilities, gold):
    known = np.flatnonzero(gold >= 0)
    return -np.log(np.maximum(probabilities[known, gold[known]], LEAST)).mean()


def dawid_skene(many):
    """The peer's probabilities and seconds for each set."""
    os.environ["SAVE_PROBABILITIES"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        paths = [save(each, Path(folder, str(n))) for n, each in enumerate(many)]
        for each, path, result in zip(many, paths, ask_crowd_kit(paths), strict=True):
            table = pl.read_csv(f"{path}.probabilities", infer_schema_length=None)
            chances = np.zeros(each.item_counts.shape)
            labels = list(map(int, table.columns[1:]))
            chances[np.ix_(table[:, 0], labels)] = table[:, 1:].to_numpy()
            yield chances, result["fit"]
    del os.environ["SAVE_PROBABILITIES"]


def nine():
    figures, sureness = [], {"truth": [], "Dawid-Skene": []}
    peers = dawid_skene([load(name)[0] for name in SETS])
    for name, (peer, peer_seconds) in zip(SETS, peers, strict=True):
        ratings, gold = load(name)
        ours = ds.label(ratings).probabilities
        seconds = best_seconds(lambda ratings=ratings: ds.label(replace(ratings)), repeats=1)
        # A tied vote is right as often as a fair draw among the tied labels.
        tied = ratings.commonest / np.maximum(ratings.commonest.sum(axis=1, keepdims=True), 1)
        voted = tied[gold >= 0, gold[gold >= 0]].mean()
        right = [100 * accuracy(each.argmax(axis=1), gold) for each in (ours, peer)]
        losses = log_loss(ours, gold), log_loss(peer, gold)
        expected = 100 * ours.max(axis=1)[gold >= 0].mean()
        figures.append([*right, 100 * voted, expected, *losses, seconds, peer_seconds])
        for found, each in zip(sureness.values(), (ours, peer), strict=True):
            weight = np.full(len(gold), 1 / np.sum(gold >= 0))  # every set counts the same
            found.append(np.c_[each.max(axis=1), each.argmax(axis=1) == gold, weight][gold >= 0])
    digits = [1] * 4 + [2] * 4
    rows = zip([*SETS, "Mean"], [*figures, np.mean(figures, axis=0)], strict=True)
    header = ["Set", "`truth`", "Dawid-Skene", "Majority", "`truth` expects", "Log-loss", "Its"]
    print_table(
        [*header, "Seconds", "Its"],
        ([name, *(f"{x:.{d}f}" for x, d in zip(row, digits, strict=True))] for name, row in rows),
    )
    _calibration({name: np.vstack(parts) for name, parts in sureness.items()})


def _calibration(found):
    rows = []
    for name, table in found.items():
        sure, right, weight = table.T
        band = np.digitize(sure, BANDS) - 1
        mass, said, was = (np.bincount(band, weight * each) for each in (1, sure, right))
        cells = (f"{a / m:.0%} ({m / mass.sum():.0%})" for a, m in zip(was, mass, strict=True))
        rows.append([name, *cells, f"{abs(said - was).sum() / mass.sum():.1%}"])
    print_table(["Probability from", *(f"{low:g}" for low in BANDS[:-1]), "Mean gap"], rows)


def anchored(known=50, runs=5):
    """Some gold answers anchor the fit, and the others score it."""
    rows = []
    for name in SETS:
        ratings, gold = load(name)
        free, figures = by_method(ratings, "truth").probabilities, []
        for seed in range(runs):
            given = np.random.default_rng(seed).choice(np.flatnonzero(gold >= 0), known, False)
            inside = np.isin(np.arange(len(gold)), given)
            fit = by_method(replace(ratings, gold=np.where(inside, gold, -1)), "truth")
            rest, both = np.where(inside, -1, gold), (free, fit.probabilities)
            right = (100 * accuracy(each.argmax(axis=1), rest) for each in both)
            figures.append([*right, *(log_loss(each, rest) for each in both)])
        rows.append(np.mean(figures, axis=0))
    named = zip([*SETS, "Mean"], [*rows, np.mean(rows, axis=0)], strict=True)
    print_table(
        ["Set", "Without", "With", "Log-loss without", "With"],
        ([name, *(f"{x:.2f}" for x in row)] for name, row in named),
    )


def _turns(ratings, rng):
    """The order in which each item's ratings come in."""
    order = np.lexsort((rng.random(len(ratings.item)), ratings.item))
    first = np.cumsum(ratings.item_sizes) - ratings.item_sizes
    turn = np.empty(len(order), int)
    turn[order] = np.arange(len(order)) - first[ratings.item]
    return turn


def _replay(ratings, gold, budgets, rng):
    """Accuracy at each budget: asking evenly, and as `ask_next` says after one rating each."""
    turn, sizes = _turns(ratings, rng), ratings.item_sizes

    def labelled(asked):
        return by_method(ratings.keeping(turn < asked[ratings.item]), "truth")

    queue = np.argsort(turn + rng.random(len(turn)))
    asked, even, guided = np.minimum(sizes, 1), [], []
    for budget in (int(share * len(turn)) for share in budgets):
        spread = np.bincount(ratings.item[queue[: max(budget, len(sizes))]], minlength=len(sizes))
        even.append(accuracy(labelled(spread).level, gold))
        while True:
            result = labelled(asked)
            wanted = result.ask_next[(asked < sizes)[result.ask_next]]
            if not len(batch := wanted[: max(min(len(sizes) // 8, budget - asked.sum()), 0)]):
                break
            asked[batch] += 1
        guided.append((accuracy(result.level, gold), asked.sum() / len(turn)))
    return np.c_[even, guided]


def asking(runs=3, budgets=(0.45, 0.6, 0.75, 1.0)):
    found = [
        np.mean([_replay(*load(name), budgets, np.random.default_rng(s)) for s in range(runs)], 0)
        for name in SETS
    ]
    rows = (
        [name, *(f"{a:.1%} / {b:.1%} ({spent:.0%})" for a, b, spent in table)]
        for name, table in zip([*SETS, "Mean"], [*found, np.mean(found, axis=0)], strict=True)
    )
    print_table(["Even / guided (labels used)", *(f"{each:.0%}" for each in budgets)], rows)


def _with_spammers(ratings, rng, count=5):
    """A real set with some more raters, who each give 50 random items a random label."""
    items, raters, labels = len(ratings.items), len(ratings.raters), len(ratings.labels)
    item = np.concatenate([rng.choice(items, 50, replace=False) for _ in range(count)])
    added = item, raters + np.repeat(np.arange(count), 50), rng.integers(labels, size=len(item))
    joined = map(
        np.concatenate, zip((ratings.item, ratings.rater, ratings.level), added, strict=True)
    )
    return from_ratings(*joined, (items, raters + count, labels), ordered=False)


def raters(runs=40):
    def flags(ratings):
        return np.array([(bool(r.flag), r.minority) for r in ds.label(ratings).raters.each]).T

    rows = []
    for labels, each, least in [
        (2, 5, 0.7),
        (2, 10, 0.7),
        (2, 3, 0.7),
        (2, 5, 0.6),
        (3, 5, 0.6),
        (10, 5, 0.5),
    ]:
        seeds = range(2000, 2000 + runs)
        plain = [planted(labels, 50, each, least=least, random=10, seed=s) for s in seeds]
        split = [planted(labels, 50, each, least=least, minority=16, seed=s) for s in seeds]
        shares = []
        for crowds, role in [(plain, "random"), (plain, "honest"), (split, "minority")]:
            found = np.hstack([flags(one.seen)[:, one.roles == role] for one in crowds])
            shares += [f"{share:.1%}" for share in found.mean(axis=1)[: 1 + (role == "minority")]]
        rows.append([labels, each, f"{least:.0%} to 95%", *shares])
    header = ["Classes", "Ratings an item", "Honest accuracy", "Spammers flagged", "Honest flagged"]
    print_table([*header, "Minority flagged", "Minority named"], rows)
    rng, real = np.random.default_rng(0), []
    for name in SETS:
        found = [flags(_with_spammers(load(name)[0], rng))[0, -5:] for _ in range(runs // 2)]
        real.append(f"{np.mean(found):.0%}")
    print_table(["Planted in", *SETS], [["Flagged", *real]])


def speed():
    """Whole processes, from one CSV file to another."""
    python, rows = peer_python("crowd-kit", "crowd-kit==1.4.2"), []
    for items, many, labels in [
        (400, 30, 3),
        (200_000, 2_000, 2),
        (200_000, 2_000, 5),
        (200_000, 2_000, 200),
    ]:
        seen = crowd(items, many, 5, labels, spam=0.1, slips=True, seed=7, others=1).seen
        with tempfile.TemporaryDirectory() as folder:
            path = save(seen, Path(folder, "labels.csv"))
            command = [*COMMAND, "labels", path, "--classes", "--csv", Path(folder, "out.csv")]
            repeats = 3 if items < 1000 else 1
            ours = min(run_process(command)[:2] for _ in range(repeats))
            row = [f"{len(seen.level):,}", labels, f"{ours[0]:.2f} s, {ours[1]:.0f} MB"]
            if labels < 100:
                peer = [python, ROOT / "benchmarks" / "peers" / "crowd_kit.py", path]
                theirs = min(run_process(peer)[:2] for _ in range(repeats))
                row += [f"{theirs[0]:.2f} s, {theirs[1]:.0f} MB", f"{theirs[0] / ours[0]:.1f}×"]
            rows.append(row)
    print_table(["Ratings", "Classes", "dissensus", "Dawid-Skene", "Ratio"], rows)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (nine, anchored, asking, raters, speed)}
    for part in sys.argv[1:] or parts:
        parts[part]()

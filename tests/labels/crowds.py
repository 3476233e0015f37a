"""Invented crowds whose truth is known."""

from typing import NamedTuple

import numpy as np

from dissensus.data.annotations import Annotations


def from_ratings(item, rater, level, shape, **more):
    """Annotations from positions. `shape` counts the items, raters and labels."""
    order = np.lexsort((rater, item))
    names = (tuple(f"{n:06}" for n in range(size)) for size in shape[:2])
    labels = tuple(map(str, range(shape[2])))
    return Annotations(
        *names, labels, item[order], rater[order], level[order].astype(np.int64), **more
    )


def from_grid(grid, labels=2):
    """From items × raters, with -1 for no rating."""
    grid = np.array(grid)
    item, rater = np.nonzero(grid >= 0)
    return from_ratings(item, rater, grid[item, rater], (*grid.shape, labels))


class Crowd(NamedTuple):
    seen: Annotations
    others: Annotations  # more raters of the same kind, who rate everything
    truth: np.ndarray


def crowd(
    items=1000, raters=50, each=5, labels=2, *, spam=0.0, rarity=0.0, slips=False, others=40, seed=0
):
    """Raters see each item's true place through a bias and noise of their own.

    With `slips` they are Dawid and Skene's raters instead: right, or else any label at random.
    Spammers ignore the item. `rarity` makes the high labels rare.
    """
    rng = np.random.default_rng(seed)
    place = rng.normal(size=items)
    cuts = np.linspace(-1.6, 1.6, labels + 1)[1:-1] + rarity
    truth = np.searchsorted(cuts, place)

    def ratings(rater, count):
        item, rater = np.repeat(np.arange(items), rater.shape[1]), rater.ravel()
        if slips:
            careful = rng.random(len(item)) < rng.uniform(0.35, 0.9, count)[rater]
            level = np.where(careful, truth[item], rng.integers(labels, size=len(item)))
        else:
            bias, noise = rng.normal(0, 0.6, count), rng.lognormal(-0.3, 0.4, count)
            level = np.searchsorted(cuts, rng.normal(place[item] + bias[rater], noise[rater]))
        habits = rng.dirichlet(np.ones(labels), count).cumsum(axis=1)
        blind = (rng.random((len(item), 1)) > habits[rater, :-1]).sum(axis=1)
        level = np.where((rng.random(count) < spam)[rater], blind, level)
        return from_ratings(item, rater, level, (items, count, labels))

    steps = rng.integers(1, raters // each + 1, (items, each)).cumsum(axis=1)
    chosen = (rng.integers(raters, size=(items, 1)) + steps) % raters
    everyone = np.tile(np.arange(others), (items, 1))
    return Crowd(ratings(chosen, raters), ratings(everyone, others), truth)


class Planted(NamedTuple):
    seen: Annotations
    truth: np.ndarray
    roles: np.ndarray  # per rater


def planted(labels=3, ratings=50, each=5, *, least=0.7, raters=80, seed=0, **roles):
    """Honest raters who are right with a chance from `least` to 95%, and so many in each role.

    "random" raters have a habit of their own, "constant" ones give one label, "inverted" ones the
    labels in reverse, and "copying" ones the last rater's. A "minority" is as careful as anybody,
    but sees another label in two fifths of the items.
    """
    rng = np.random.default_rng(seed)
    items = raters * ratings // each
    named = [role for role, count in roles.items() for _ in range(count)]
    named = np.array(named + ["honest"] * (raters - len(named)), dtype=object)
    item = np.array([rng.choice(items, ratings, replace=False) for _ in range(raters)])
    truth = rng.integers(labels, size=items)
    other = np.where(rng.random(items) < 0.4, (truth + 1) % labels, truth)
    role = named[:, None]
    seen = np.where(role == "minority", other[item], truth[item])
    right = rng.random(item.shape) < rng.uniform(least, 0.95, (raters, 1))
    level = np.where(right, seen, (seen + rng.integers(1, labels, item.shape)) % labels)
    habits = rng.dirichlet(np.full(labels, 5), raters)
    guesses = np.array([rng.choice(labels, ratings, p=habit) for habit in habits])
    kinds = [role == kind for kind in ("random", "constant", "inverted", "copying")]
    level = np.select(kinds, [guesses, 0, labels - 1 - level, level[-1]], level)
    item = np.where(role == "copying", item[-1], item)
    named[-1] = "copying" if "copying" in roles else named[-1]
    rater = np.repeat(np.arange(raters), ratings)
    shape = items, raters, labels
    return Planted(
        from_ratings(item.ravel(), rater, level.ravel(), shape, ordered=False), truth, named
    )


def measured(items=400, raters=30, each=5, *, seed=0):
    """Continuous ratings as rows, from raters with a bias and noise; then the values and biases."""
    rng = np.random.default_rng(seed)
    value, bias = rng.uniform(10, 90, items), rng.normal(0, 6, raters)
    bias -= bias.mean()
    item = np.repeat(np.arange(items), each)
    rater = np.concatenate([rng.choice(raters, each, replace=False) for _ in range(items)])
    given = rng.normal(value[item] + bias[rater], rng.lognormal(1.5, 0.6, raters)[rater])
    rows = {"item": [f"{n:06}" for n in item], "rater": [f"{n:06}" for n in rater]}
    return rows | {"label": given.round(2)}, value, bias

"""Invented crowds whose truth is known."""

from typing import NamedTuple

import numpy as np

from dissensus.data.annotations import Annotations


def from_ratings(item, rater, level, shape):
    """Annotations from positions. `shape` counts the items, raters and labels."""
    order = np.lexsort((rater, item))
    names = (tuple(f"{n:06}" for n in range(size)) for size in shape[:2])
    labels = tuple(map(str, range(shape[2])))
    return Annotations(*names, labels, item[order], rater[order], level[order].astype(np.int64))


def from_grid(grid, labels=2):
    """From items × raters, with -1 for no rating."""
    grid = np.array(grid)
    item, rater = np.nonzero(grid >= 0)
    return from_ratings(item, rater, grid[item, rater], (*grid.shape, labels))


class Crowd(NamedTuple):
    seen: Annotations
    others: Annotations  # 40 more raters of the same kind, who rate everything
    truth: np.ndarray


def crowd(items=1000, raters=50, each=5, labels=2, *, spam=0.0, rarity=0.0, slips=False, seed=0):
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
    everyone = np.tile(np.arange(40), (items, 1))
    return Crowd(ratings(chosen, raters), ratings(everyone, 40), truth)

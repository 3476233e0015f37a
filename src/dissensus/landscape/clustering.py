"""Cutting a cloud of points into clusters, and measuring how clean and how repeatable a cut is."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

Floats = NDArray[np.float64]
Labels = NDArray[np.integer[Any]]

_STARTS = 10
_MOST_ROUNDS = 50
_POINTS_FOR_STARTS = 2000
_LEAST_SHARE = 0.02  # added to each cluster's share, which keeps a small one from withering


def cluster(points: Floats, count: int, min_size: int, rng: np.random.Generator) -> Labels | None:
    """Label points with `count` clusters, or `None` if some would be too small.

    K-means finds the clusters. It puts borders midway between centres, even where that is in the
    thick of a large cluster, so a mixture model then moves them to where points are few.
    """
    if len(points) < count * min_size:
        return None
    sample = points[rng.permutation(len(points))[:_POINTS_FOR_STARTS]]
    for centres in _k_means(sample, count, rng):
        nearest = _nearest(points, centres)
        if smallest(nearest, count) < min_size:
            continue
        return _mixture(points, nearest, count, min_size)
    return None


def k_means(points: Floats, count: int, rng: np.random.Generator, starts: int) -> Labels:
    """Label points with the nearest of `count` centres, some of which may be left with none."""
    sample = points[rng.permutation(len(points))[:_POINTS_FOR_STARTS]]
    return _nearest(points, _k_means(sample, count, rng, starts)[0])


def smallest(labels: Labels, count: int) -> int:
    """The size of the smallest of `count` clusters."""
    return int(np.bincount(labels, minlength=count).min())


def largest_first(labels: Labels) -> Labels:
    """The same clusters, numbered by falling size."""
    _, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[labels]


def _nearest(points: Floats, centres: Floats) -> Labels:
    labels: Labels = np.argmax(points @ centres.T - (centres**2).sum(axis=1) / 2, axis=1)
    return labels


def _k_means(points: Floats, count: int, rng: np.random.Generator, starts: int = _STARTS) -> Floats:
    """The centres that several k-means++ starts reach, side by side. The best fit comes first."""
    rows = np.c_[points, np.ones(len(points))].astype(np.float32)
    columns, squares = np.ascontiguousarray(rows.T), np.sum(points**2, axis=1)

    def nearness(centres: Floats) -> Floats:
        """Half of a point's squared length, less half its squared distance from each centre."""
        offsets = -np.sum(centres**2, axis=-1, keepdims=True) / 2
        return np.asarray(np.concatenate([centres, offsets], -1, dtype="f") @ columns)

    centres = np.empty((count, starts, points.shape[1]))
    distance = np.full((starts, len(points)), 1e9)
    for centre in centres:
        total = distance.cumsum(axis=1)
        centre[:] = points[np.sum(total < rng.random((starts, 1)) * total[:, -1:], axis=1)]
        distance = np.minimum(distance, (squares - 2 * nearness(centre)).clip(1e-12))
    for _ in range(_MOST_ROUNDS):
        near = nearness(centres)
        sums = (near == near.max(axis=0)).astype(np.float32) @ rows
        centres, before = sums[..., :-1] / sums[..., -1:].clip(1), centres
        if np.array_equal(centres, before):
            break
    fit = near.max(axis=0).sum(axis=1, dtype=float)
    return centres.swapaxes(0, 1)[np.argsort(-fit, kind="stable")]


def _mixture(points: Floats, labels: Labels, count: int, min_size: int) -> Labels:
    """Fit round normal clusters, all as wide as the clusters are in their widest direction.

    It stops before a cluster would be too small, so one member more or less makes no leap.
    """
    belonging = np.ascontiguousarray(np.eye(count)[:, labels])
    scatter = points.T @ points
    for _ in range(_MOST_ROUNDS):
        sizes = belonging.sum(axis=1, keepdims=True) + 1e-9
        centres = belonging @ points / sizes
        within = (scatter - centres.T @ (centres * sizes)) / len(points)
        variance = max(np.linalg.eigvalsh(within)[-1], 1e-9)
        fit = (centres @ points.T - (centres**2).sum(axis=1, keepdims=True) / 2) / variance
        fit += np.log(sizes / len(points) + _LEAST_SHARE)
        belonging, before = softmax(fit, axis=0), belonging
        if smallest(refined := belonging.argmax(axis=0), count) < min_size:
            break
        labels = refined
        if np.abs(belonging - before).max() < 1e-3:
            break
    return labels


def separation(points: Floats, labels: Labels) -> float:
    """The gap between the closest two clusters' centres, in units of their spread along it.

    Halving a bell-shaped cloud gives 2.7 and halving an even one 3.5; more means a real valley.

    >>> round(separation(np.linspace(0, 1, 1000)[:, None], np.arange(1000) // 500), 1)
    3.5
    """
    gaps = []
    for one, other in combinations((points[labels == label] for label in np.unique(labels)), 2):
        direction = one.mean(axis=0) - other.mean(axis=0)
        squares = sum(np.var(side @ direction) * len(side) for side in (one, other))
        spread = np.sqrt(squares / (len(one) + len(other)))
        gaps.append(direction @ direction / max(spread, 1e-12))
    return float(min(gaps))


def adjusted_rand_index(first: Labels, second: Labels) -> float:
    """Agreement of two clusterings: 1 when they are the same, about 0 when unrelated.

    Points with a negative label in either one do not count.

    >>> adjusted_rand_index(np.array([0, 0, 1, 1, -1]), np.array([1, 1, 0, 0, 0]))
    1.0
    """
    placed = (first >= 0) & (second >= 0)
    if placed.sum() < 2:
        return 0.0
    table = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(table, (first[placed], second[placed]), 1)
    both, in_first, in_second, pairs = (
        float(np.sum(sizes * (sizes - 1)))
        for sizes in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    by_chance, at_best = in_first * in_second / pairs, (in_first + in_second) / 2
    return 1.0 if at_best == by_chance else (both - by_chance) / (at_best - by_chance)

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
    starts = sorted((_k_means(sample, count, rng) for _ in range(_STARTS)), key=lambda fit: fit[0])
    for _, centres in starts:
        nearest = _nearest(points, centres)
        if smallest(nearest, count) < min_size:
            continue
        refined = _mixture(points, nearest, count)
        return refined if smallest(refined, count) >= min_size else nearest
    return None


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


def _k_means(points: Floats, count: int, rng: np.random.Generator) -> tuple[float, Floats]:
    """The squared error and the centres, from a k-means++ start."""
    centres = np.empty((count, points.shape[1]))
    distance = np.full(len(points), 1e9)
    for centre in centres:
        centre[:] = points[rng.choice(len(points), p=distance / distance.sum())]
        distance = np.minimum(distance, ((points - centre) ** 2).sum(axis=1) + 1e-12)
    labels = _nearest(points, centres)
    for _ in range(_MOST_ROUNDS):
        members = np.eye(count)[labels]
        centres = members.T @ points / np.bincount(labels, minlength=count).clip(1)[:, None]
        labels, before = _nearest(points, centres), labels
        if np.array_equal(labels, before):
            break
    return float(((points - centres[labels]) ** 2).sum()), centres


def _mixture(points: Floats, labels: Labels, count: int) -> Labels:
    """Fit round normal clusters, all as wide as the clusters are in their widest direction."""
    belonging = np.eye(count)[:, labels]
    scatter = points.T @ points
    for _ in range(_MOST_ROUNDS):
        sizes = belonging.sum(axis=1, keepdims=True) + 1e-9
        centres = belonging @ points / sizes
        within = (scatter - centres.T @ (centres * sizes)) / len(points)
        variance = max(np.linalg.eigvalsh(within)[-1], 1e-9)
        fit = (centres @ points.T - (centres**2).sum(axis=1, keepdims=True) / 2) / variance
        fit += np.log(sizes / len(points) + _LEAST_SHARE)
        belonging, before = softmax(fit, axis=0), belonging
        if np.abs(belonging - before).max() < 1e-3:
            break
    refined: Labels = belonging.argmax(axis=0)
    return refined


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

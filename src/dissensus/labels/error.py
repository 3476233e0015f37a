"""Balanced error: how badly one set of labels serves each rater, and the cuts that serve best.

A rater's balanced error is the share of their ratings that the labels contradict, averaged over
the labels that they used. With two labels it is ½ FPR + ½ FNR. A rater who used one label has
none. The mean over raters is a sum over items, which makes the best thresholds easy to find.
"""

from dataclasses import dataclass, replace

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats


def rater_errors(annotations: Annotations, level: Levels) -> Floats:
    """Each rater's balanced error on the labelled items, or NaN."""
    judged = annotations.keeping(level[annotations.item] != UNLABELLED)
    weights = _weights(judged)
    wrong = weights * (level[judged.item] != judged.level)
    errors = np.bincount(judged.rater, wrong, len(judged.raters))
    return np.where(_discriminating(judged), errors, np.nan)


def rater_disagreements(annotations: Annotations, level: Levels) -> Floats:
    """The share of each rater's ratings of labelled items that the labels contradict, or NaN."""
    given = level[annotations.item]
    return _by_rater(annotations, np.where(given == UNLABELLED, np.nan, given != annotations.level))


def rater_distances(annotations: Annotations, value: Floats) -> Floats:
    """How far each rater's continuous ratings are from the values, as a share of their range."""
    assert annotations.continuous
    measured = annotations.continuous
    gaps = abs(measured.values - value[annotations.item]) / np.ptp(measured.edges)
    return _by_rater(annotations, np.minimum(gaps, 1))


def _by_rater(annotations: Annotations, errors: Floats) -> Floats:
    known, raters = ~np.isnan(errors), len(annotations.raters)
    counts = np.bincount(annotations.rater[known], minlength=raters)
    totals = np.bincount(annotations.rater[known], errors[known], raters)
    return np.asarray(totals / np.where(counts, counts, np.nan))


def gains(annotations: Annotations) -> Floats:
    """Items × labels: what giving that label to that item takes off the mean balanced error."""
    items, width = annotations.item_counts.shape
    cell = annotations.item * np.int64(width) + annotations.level
    totals = np.bincount(cell, _weights(annotations), items * width).reshape(items, width)
    return totals / (int(np.count_nonzero(_discriminating(annotations))) or 1)


def _discriminating(annotations: Annotations) -> Levels:
    """How many labels each rater used, or 0 if fewer than two."""
    used = np.count_nonzero(annotations.rater_counts, axis=1)
    return np.where(used > 1, used, 0)


def _weights(annotations: Annotations) -> Floats:
    """Each rating's part in its rater's balanced error."""
    parts = annotations.rater_counts * _discriminating(annotations)[:, None]
    weights = np.divide(1, parts, out=np.zeros(parts.shape), where=parts > 0)
    return np.asarray(weights[annotations.rater, annotations.level])


def best_thresholds(annotations: Annotations, scores: Floats) -> Floats:
    """The ascending cuts of `scores`, one between each two labels, with the least mean error."""
    # The raters' plain counts settle whatever their balanced errors leave open.
    worth = gains(annotations) + 1e-9 * annotations.item_counts / len(annotations.level)
    edges, below = _accumulated(scores, worth)
    # Dynamic programming: the best gain from the scores below each edge, with one more label.
    best, switches = below[:, 0], []
    for gain in below.T[1:]:
        switches.append(best - gain)
        best = gain + np.maximum.accumulate(switches[-1])
    cuts = [len(edges) - 1]
    for switch in reversed(switches):
        cuts.append(int(np.argmax(switch[: cuts[-1] + 1])))
    return edges[cuts[:0:-1]]


def levels_at(scores: Floats, thresholds: Floats) -> Levels:
    """The label of each score. NaN has none."""
    return np.where(np.isnan(scores), UNLABELLED, np.searchsorted(thresholds, scores, "right"))


def _accumulated(scores: Floats, worth: Floats) -> tuple[Floats, Floats]:
    """Edges around and between the distinct scores, and the total `worth` below each."""
    scored = ~np.isnan(scores)
    values, group = np.unique(scores[scored], return_inverse=True)
    edges = np.r_[values[0] - 1, (values[:-1] + values[1:]) / 2, values[-1] + 1]
    totals = [np.bincount(group + 1, column, len(edges)) for column in worth[scored].T]
    return edges, np.cumsum(totals, axis=1, dtype=np.float64).T


@dataclass(frozen=True, slots=True)
class OperatingPoint:
    threshold: float
    false_positive_rate: float
    true_positive_rate: float

    @property
    def balanced_error(self) -> float:
        return (self.false_positive_rate + 1 - self.true_positive_rate) / 2


@dataclass(frozen=True, eq=False)
class Roc:
    """The mean over raters of their false and true positive rates, at ascending thresholds."""

    thresholds: Floats
    false_positive_rate: Floats
    true_positive_rate: Floats

    @property
    def area(self) -> float:
        return -float(np.trapezoid(self.true_positive_rate, self.false_positive_rate))

    def at(self, threshold: float) -> OperatingPoint:
        """The point at one of `thresholds`."""
        place = np.searchsorted(self.thresholds, threshold)
        rates = self.false_positive_rate[place], self.true_positive_rate[place]
        return OperatingPoint(float(threshold), *map(float, rates))

    def reaching(self, true_positive_rate: float) -> OperatingPoint:
        """The highest threshold that finds at least that share of the positives."""
        return self.at(self.thresholds[self.true_positive_rate >= true_positive_rate - 1e-9][-1])


def first_positive(labels: int) -> int:
    """Where two sides are needed, the labels above the middle of the scale are the positive one."""
    return (labels + 1) // 2


def roc(annotations: Annotations, scores: Floats) -> Roc | None:
    """The curve of `scores` against the raters, unless none of them used both sides."""
    judged = annotations.keeping(~np.isnan(scores)[annotations.item])
    side = (judged.level >= first_positive(len(judged.labels))).astype(np.int64)
    sides = replace(judged, labels=("negative", "positive"), level=side)
    if not _discriminating(sides).any():
        return None
    edges, below = _accumulated(scores, gains(sides))
    false_positive, true_positive = (1 - below / below[-1]).T
    return Roc(edges, false_positive, true_positive)

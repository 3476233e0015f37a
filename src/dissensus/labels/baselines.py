"""The four ways to label that Section 6 of the selective aggregation paper compares."""

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.labels.error import best_thresholds, gains, levels_at
from dissensus.labels.labelling import Labelling, PathStep, labelled, scale_of
from dissensus.ranking.rule_limits import MOST_ITEMS
from dissensus.ranking.strict import strict_selective


def majority(annotations: Annotations) -> Labelling:
    """The label with the most ratings, a tie going to the higher. The grade is the mean rating.

    A tie of classes goes to the one that is commoner in all. Continuous ratings are averaged.
    """
    if annotations.continuous:
        totals = np.bincount(
            annotations.item, annotations.continuous.values, len(annotations.items)
        )
        mean = totals / np.where(annotations.rated, annotations.item_sizes, np.nan)
        return Labelling.of_values(annotations, "majority", mean)
    if not annotations.ordered:
        by_use = np.argsort(-annotations.rater_counts.sum(axis=0), kind="stable")
        level = by_use[annotations.commonest[:, by_use].argmax(axis=1)]
        return Labelling(
            annotations, "majority", *labelled(annotations, level, np.full(len(level), np.nan))
        )
    counts = annotations.item_counts
    level = counts.shape[1] - 1 - counts[:, ::-1].argmax(axis=1)
    grade = counts @ scale_of(annotations) / np.maximum(counts.sum(axis=1), 1)
    return Labelling(annotations, "majority", *labelled(annotations, level, grade))


def borda(annotations: Annotations) -> Labelling:
    """The grade is the share of its comparisons, within each rater, that an item wins outright."""
    counts, items = annotations.rater_counts, len(annotations.items)
    lower = np.cumsum(counts, axis=1) - counts
    wins = np.bincount(annotations.item, lower[annotations.rater, annotations.level], items)
    met = np.bincount(annotations.item, counts.sum(axis=1)[annotations.rater] - 1, items)
    return Labelling(annotations, "borda", *_cut(annotations, wins / np.maximum(met, 1)))


def selective(annotations: Annotations) -> Labelling:
    """Strict selective tiers at the least τ that gives the least error. The grade is the tier."""
    rated, worth = annotations.rated, gains(annotations)
    if rated.sum() > (most := MOST_ITEMS["strict-selective"]):
        cause = f"{rated.sum():,} items are more than the selective method's limit of {most:,}"
        raise InputError(cause, ("Choose another ", Option("method")))
    path = strict_selective(annotations.preferences())
    steps, outcomes = [], []
    for tau in path.taus:
        ranking = path.at(tau)
        lowest = len(ranking.tiers) - 1
        grade = np.full(len(rated), 0.5)
        if lowest:
            grade[rated] = 1 - ranking.tier_of / lowest
        level, grade = _cut(annotations, grade)
        error = 1 - worth[rated, level[rated]].sum()
        steps.append(PathStep(tau, lowest + 1, round(float(error), 12)))
        outcomes.append((level, grade))
    best = int(np.argmin([step.error for step in steps]))
    return Labelling(annotations, "selective", *outcomes[best], steps[best].tau, tuple(steps))


def expert(annotations: Annotations) -> Labelling:
    """The expert's own labels, whatever the raters said."""
    if annotations.expert is None:
        remedy = ("Add a column called expert or gold to the file or its ", Option("texts"))
        raise InputError("There are no expert labels", remedy)
    level = annotations.expert
    grade = np.where(
        (level != UNLABELLED) & annotations.ordered, scale_of(annotations)[level], np.nan
    )
    return Labelling(annotations, "expert", level, grade)


def _cut(annotations: Annotations, grade: Floats) -> tuple[Levels, Floats]:
    """Labels from the thresholds on `grade` that serve these raters best."""
    return labelled(annotations, levels_at(grade, best_thresholds(annotations, grade)), grade)

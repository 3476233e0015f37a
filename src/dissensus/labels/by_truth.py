"""The method for jobs with one right answer: each item gets its likeliest label, or its value."""

from dataclasses import replace

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations
from dissensus.labels.consensus import Consensus
from dissensus.labels.labelling import Labelling, scale_of
from dissensus.labels.raters.result import Gold
from dissensus.labels.truth.continuous import ValueModel
from dissensus.labels.truth.model import fit_truth
from dissensus.results import FrozenDict


def by_truth(annotations: Annotations, consensus: Consensus) -> Labelling:
    """On a scale, the grade is the truth's expected place. Classes have none."""
    model = consensus.model
    if isinstance(model, ValueModel):
        return Labelling.of_values(annotations, "truth", model.value, model.error)
    answered = annotations.rated | (model.gold != UNLABELLED)
    probabilities = model.probabilities
    level = np.where(answered, model.levels, UNLABELLED)
    grade = np.full(len(level), np.nan)
    if annotations.ordered:
        grade[answered] = (probabilities @ scale_of(annotations))[answered].round(4)
    weights = FrozenDict((name, round(weight, 3)) for name, weight in model.weights.items())
    return Labelling(
        annotations, "truth", level, grade, probabilities=probabilities, models=weights
    )


def without_gold(consensus: Consensus) -> Gold | None:
    """How many known answers a second fit, which has seen none of them, gets right."""
    ratings = consensus.model.annotations
    if ratings.gold is None or ratings.continuous:
        return None
    known = np.flatnonzero((ratings.gold != UNLABELLED) & ratings.rated)
    levels = fit_truth(replace(ratings, gold=None)).levels
    return Gold(int(np.sum(levels[known] == ratings.gold[known])), len(known))

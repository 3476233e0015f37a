"""Continuous ratings: each is the item's true value, plus its rater's bias, plus their noise.

    y = value_i + bias_r + noise_r · t₄,    bias_r ~ Normal(0, spread²)

It is fitted by variational EM. Student's t keeps one mistyped number from moving an item far.
Without known answers the biases average zero, so values are on the typical rater's scale.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from dissensus.data.annotations import Annotations, Continuous, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.labels.truth.fit import checkable

_ROUNDS = 40
_FREEDOM = 4  # of Student's t
_IMAGINED_RATINGS = 4  # of each rater, at the typical rater's noise
_IMAGINED_RATERS = 3  # whose biases are half that noise


@dataclass(frozen=True, eq=False)
class ValueModel:
    annotations: Annotations
    measured: Continuous
    value: Floats  # per item, or NaN
    error: Floats  # its standard error; NaN if no item was rated twice
    bias: Floats  # per rater
    noise: Floats
    others: Floats  # per rating: the item's value had it not been given, or NaN
    others_error: Floats

    @property
    def levels(self) -> Levels:
        return self.measured.levels(self.value)

    def held_out(self, ratings: Positions) -> Floats:
        """Ratings × bands: the probabilities for each rating's item, had it not been given."""
        gaps = self.measured.edges[1:-1] - self.others[ratings, None]
        below = ndtr(gaps / np.maximum(self.others_error[ratings, None], 1e-12))
        chances = np.diff(below, prepend=0, append=1)
        return np.asarray(np.nan_to_num(chances, nan=1 / chances.shape[1]))


def fit_values(annotations: Annotations, measured: Continuous) -> ValueModel:
    item, rater, given = annotations.item, annotations.rater, measured.values
    items, raters = len(annotations.items), len(annotations.raters)
    gold = np.full(items, np.nan) if measured.gold is None else measured.gold
    known, reach = ~np.isnan(gold), float(measured.edges[-1] - measured.edges[0])
    checked = checkable(annotations)[item]
    tries = np.bincount(rater, checked, raters)
    bias, bias_variance = np.zeros(raters), np.zeros(raters)
    noise, spread = np.full(raters, reach / 8), reach / 8
    robust = np.where(abs(given - measured.edges.mean()) > 2 * reach, 1e-6, 1.0)
    for _ in range(_ROUNDS):
        weight = robust / noise[rater] ** 2
        precision = np.bincount(item, weight, items) + 1e-300
        total = np.bincount(item, weight * (given - bias[rater]), items)
        value = np.where(known, gold, total / precision)
        variance = np.where(known, 0, 1 / precision)
        bias_variance = 1 / (np.bincount(rater, weight * checked, raters) + spread**-2)
        offsets = np.where(checked, weight * (given - value[item]), 0)
        bias = np.bincount(rater, offsets, raters) * bias_variance
        if checked.any():
            scatter = (given - value[item] - bias[rater]) ** 2 + variance[item]
            scatter += bias_variance[rater]
            robust = np.where(
                checked, (_FREEDOM + 1) / (_FREEDOM + scatter / noise[rater] ** 2), robust
            )
            noise, typical = _noise(np.bincount(rater, robust * scatter * checked, raters), tries)
            noise, typical = np.maximum(noise, reach * 1e-4), max(typical, reach * 1e-4)
            squares = np.sum((bias**2 + bias_variance)[tries > 0])
            imagined = _IMAGINED_RATERS * (typical / 2) ** 2
            spread = np.sqrt((squares + imagined) / (np.count_nonzero(tries) + _IMAGINED_RATERS))
    from_biases = np.bincount(item, (weight / precision[item]) ** 2 * bias_variance[rater], items)
    # The weights overstate what a heavy-tailed rating tells: this is its Fisher information.
    error = np.sqrt(variance * (_FREEDOM + 3) / (_FREEDOM + 1) + from_biases * ~known)
    rest = np.where(checked, np.maximum(precision[item] - weight, 1e-300), np.nan)
    others = (total[item] - weight * (given - bias[rater])) / rest
    answered = annotations.rated | known
    return ValueModel(
        annotations,
        measured,
        np.where(answered, value, np.nan),
        np.where(answered & checked.any(), error, np.nan),
        np.where(tries > 0, bias, np.nan),
        np.where(tries > 0, noise, np.nan),
        np.where(known[item], gold[item], others),
        np.where(known[item], 0, rest**-0.5),
    )


def _noise(squares: NDArray[Any], tries: NDArray[Any]) -> tuple[Floats, float]:
    """Each rater's noise, drawn toward the median rater's, and that median."""
    typical = float(np.median(squares[tries > 0] / tries[tries > 0]))
    return np.sqrt(
        (squares + _IMAGINED_RATINGS * typical) / (tries + _IMAGINED_RATINGS)
    ), typical**0.5

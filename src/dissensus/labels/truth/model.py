"""Three models of the truth, averaged by how well each predicts ratings that it has not seen.

No one model suits every job. One accuracy per rater suits many labels and few ratings, confusion
matrices suit biased raters, and subtypes suit raters who err together. A model's weight is

    w ∝ exp(½ (held-out log-probability of an average item's ratings + that of the known answers))

Predicting raters is not the same as finding the truth. So the weights only push aside a model that
is plainly wrong: on simulated crowds, following the best predictor alone was less accurate.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.labels.truth.confusion import confusion
from dissensus.labels.truth.fit import Fit, checkable
from dissensus.labels.truth.one_coin import one_coin
from dissensus.threads import spans

_SUBTYPES = {"confusion": 1, "subtypes": 3}
_QUICK_ROUNDS = 6
_LEAST_OVERLAP = 0.4
_TEMPERING = 0.85  # every model is too sure where its assumptions fail; set on simulated crowds
_SLIP = 1e-4  # no number of ratings makes a label certain
_CELLS_AT_ONCE = 2**19  # items × labels


@dataclass(frozen=True, eq=False)
class TruthModel:
    annotations: Annotations
    gold: Levels  # per item, or UNLABELLED
    fits: dict[str, Fit]
    weights: dict[str, float]

    @cached_property
    def probabilities(self) -> Floats:
        """Items × labels. An item with a known answer is certain to have it."""
        shape = len(self.annotations.items), len(self.annotations.labels)
        table = np.empty(shape, np.float32)
        for span in spans(shape[0], _CELLS_AT_ONCE // shape[1]):
            items = np.arange(span.start, span.stop)
            parts = [fit.probabilities(items) for fit in self.fits.values()]
            table[span] = self._mixed(parts, items)
        return table

    @cached_property
    def levels(self) -> Levels:
        """Each item's likeliest label. An exact tie goes to the one that is listed first."""
        chances = self.probabilities[:, ::-1] if self.annotations.ordered else self.probabilities
        return np.asarray(np.take(self.annotations.listed, chances.argmax(axis=1)))

    def held_out(self, ratings: Positions) -> Floats:
        """Ratings × labels: the probabilities for each rating's item, had it not been given."""
        parts = [fit.held_out(ratings) for fit in self.fits.values()]
        return self._mixed(parts, self.annotations.item[ratings])

    def _mixed(self, parts: list[Floats], items: Positions) -> Floats:
        weighted = zip(self.weights.values(), parts, strict=True)
        mixed: Floats = np.asarray(sum(weight * part for weight, part in weighted)) ** _TEMPERING
        mixed += _SLIP / mixed.shape[1]
        mixed /= mixed.sum(axis=1, keepdims=True)
        known = np.flatnonzero(self.gold[items] != UNLABELLED)
        mixed[known] = 0
        mixed[known, self.gold[items[known]]] = 1
        return mixed


def fit_truth(annotations: Annotations, *, quick: bool = False) -> TruthModel:
    """With `quick`, a few rounds of the one-coin model alone."""
    items = np.arange(len(annotations.items))
    gold = np.full(len(items), UNLABELLED) if annotations.gold is None else annotations.gold
    first = one_coin(annotations, gold, _QUICK_ROUNDS) if quick else one_coin(annotations, gold)
    scored = {"one-coin": first.calibrated()}
    # Where most items have one rating, confusion matrices end up calling every rare label an error.
    overlapping = checkable(annotations)[annotations.rated].mean() >= _LEAST_OVERLAP
    for name, subtypes in _SUBTYPES.items():
        if overlapping and not quick and _affordable(annotations, subtypes):
            start = first.probabilities(items)
            scored[name] = confusion(annotations, gold, start, subtypes).calibrated()
    each = len(annotations.level) / np.count_nonzero(annotations.rated)
    scores = np.array([each * score + fit.gold_score() for fit, score in scored.values()])
    odds = np.exp((scores - scores.max()) / 2)
    weights = dict(zip(scored, (odds / odds.sum()).tolist(), strict=True))
    return TruthModel(annotations, gold, {name: fit for name, (fit, _) in scored.items()}, weights)


def _affordable(annotations: Annotations, subtypes: int) -> bool:
    """Whether the raters' matrices fit in memory, and the ratings could begin to fill them."""
    ratings, labels = len(annotations.level), len(annotations.labels)
    states = labels * subtypes
    cells = len(annotations.raters) * labels * states
    filled = cells <= min(max(300_000, 30 * ratings), 8_000_000)
    return filled and (labels <= 10 or len(annotations.items) * states <= 10_000_000)

"""The paper's search: a grid of settings, and for each the checkpoint that validates best."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, PASS, Votes
from dissensus.inference.accuracy import CUT, balanced_accuracy
from dissensus.inference.protocol import Indices, Prediction, Probabilities
from dissensus.progress import track

MOST_EPOCHS = 400
PATIENCE = 40
VALIDATION_SHARE = 0.15

Training = Callable[..., Iterator[Prediction]]
"""Takes a generator and one point of the grid as keywords; yields the model after each epoch."""


@dataclass(frozen=True)
class Checkpoint:
    """A prediction, and how the search arrived at it."""

    prediction: Prediction
    settings: Mapping[str, float]
    epoch: int
    validation_accuracy: float

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        return self.prediction(participant, statement)


def search(
    prepare: Callable[[Consultation], Training],
    grid: Mapping[str, Sequence[float]],
    seen: Consultation,
    validation: Votes | None,
    rng: np.random.Generator,
) -> Checkpoint:
    """Train on `seen`, and keep the checkpoint with the best balanced accuracy on `validation`.

    Without `validation`, search on a held-out share of `seen` and then train again on all of it.
    `prepare` does the work that every point of the grid shares.
    """
    if validation is None:
        cast = rng.permutation(np.flatnonzero(seen.votes.value != PASS))
        held_out, kept = np.split(cast, [round(VALIDATION_SHARE * len(cast))])
        best = search(prepare, grid, seen.keeping(kept), seen.votes[held_out], rng)
        epochs = prepare(seen)(rng, **best.settings)
        return replace(best, prediction=next(islice(epochs, best.epoch - 1, None)))
    train = prepare(seen)
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    found = (
        _best_epoch(train(rng.spawn(1)[0], **settings), settings, validation)
        for settings in track(points, "Searching for the best settings")
    )
    return max(found, key=lambda checkpoint: checkpoint.validation_accuracy)


def _best_epoch(
    epochs: Iterator[Prediction], settings: Mapping[str, float], validation: Votes
) -> Checkpoint:
    agreed = validation.value == AGREE

    def checked(epoch: int, prediction: Prediction) -> Checkpoint:
        predicted = prediction(validation.participant, validation.statement) >= CUT
        return Checkpoint(prediction, settings, epoch, balanced_accuracy(agreed, predicted))

    best = checked(1, next(epochs))
    for epoch, prediction in zip(range(2, MOST_EPOCHS + 1), epochs, strict=False):
        latest = checked(epoch, prediction)
        if latest.validation_accuracy > best.validation_accuracy:
            best = latest
        elif epoch - best.epoch >= PATIENCE:
            break
    return best

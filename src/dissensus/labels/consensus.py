"""The fitted truth that labels and raters are judged by, with copied answers counted once."""

from typing import NamedTuple

from dissensus.data.annotations import Annotations
from dissensus.labels.raters.copying import (
    Pair,
    confirmed,
    fallible,
    identical,
    suspects,
    without_copies,
)
from dissensus.labels.truth.continuous import ValueModel, fit_values
from dissensus.labels.truth.model import TruthModel, fit_truth


class Consensus(NamedTuple):
    model: TruthModel | ValueModel  # its annotations are those that counted
    copies: list[Pair]
    counted_once: list[Pair]  # those, and other suspects who never differ


def consensus_of(annotations: Annotations, *, quick: bool = False) -> Consensus:
    def fitted(pairs: list[Pair]) -> TruthModel | ValueModel:
        counted = without_copies(annotations, pairs)
        if counted.continuous:
            return fit_values(counted, counted.continuous)
        return fit_truth(counted, quick=quick)

    # Copies would vouch for one another, so they are judged by a fit that counts them once.
    model = fitted(pairs := suspects(annotations))
    copies = confirmed(annotations, pairs, model.levels) if pairs else []
    # Two who never differ may both be flawless. But counted twice, a copy would pass for flawless
    # and make its mistakes all but certain, whereas counting once errs toward doubt.
    once = [pair for pair in pairs if pair in copies or identical(annotations, pair)]
    if isinstance(model, TruthModel):
        copies = [
            it for it in copies if it.differ or fallible(annotations, it, model.probabilities)
        ]
    return Consensus(model if once == pairs else fitted(once), copies, once)

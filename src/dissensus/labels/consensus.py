"""The fitted truth that labels and raters are judged by, with copied answers counted once."""

from typing import NamedTuple

from dissensus.data.annotations import Annotations
from dissensus.labels.raters.copying import Pair, confirmed, suspects, without_copies
from dissensus.labels.truth.continuous import ValueModel, fit_values
from dissensus.labels.truth.model import TruthModel, fit_truth


class Consensus(NamedTuple):
    model: TruthModel | ValueModel  # its annotations are those that counted
    copies: list[Pair]


def consensus_of(annotations: Annotations, *, quick: bool = False) -> Consensus:
    def fitted(pairs: list[Pair]) -> TruthModel | ValueModel:
        counted = without_copies(annotations, pairs)
        if counted.continuous:
            return fit_values(counted, counted.continuous)
        return fit_truth(counted, quick=quick)

    # Copies would vouch for one another, so they are judged by a fit that counts them once.
    model = fitted(pairs := suspects(annotations))
    copies = confirmed(annotations, pairs, model.levels) if pairs else []
    return Consensus(model if copies == pairs else fitted(copies), copies)

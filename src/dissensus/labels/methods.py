"""The labelling methods by name."""

from collections.abc import Callable

from dissensus.data.annotations import Annotations
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.inference.encoders import Encoder
from dissensus.labels.balanced import balanced
from dissensus.labels.baselines import borda, expert, majority, selective
from dissensus.labels.labelling import Labelling

_BASELINES: dict[str, Callable[[Annotations], Labelling]] = {
    "majority": majority,
    "borda": borda,
    "selective": selective,
    "expert": expert,
}
METHODS = ("balanced", *_BASELINES)


def by_method(
    annotations: Annotations,
    method: str = "balanced",
    *,
    encoder: str | Encoder | None = None,
    seed: int = 0,
) -> Labelling:
    if encoder and not annotations.texts:
        raise InputError(
            "There are no texts to encode",
            ("Add ", Option("texts"), ", or leave out ", Option("encoder")),
        )
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if method in _BASELINES:
        return _BASELINES[method](annotations)
    return balanced(annotations, encoder=encoder, seed=seed)

"""The labelling methods by name, and which ratings each suits."""

from collections.abc import Callable

from dissensus.data.annotations import Annotations
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.inference.encoders import Encoder
from dissensus.labels.balanced import balanced
from dissensus.labels.baselines import borda, expert, majority, selective
from dissensus.labels.by_truth import by_truth
from dissensus.labels.consensus import consensus_of
from dissensus.labels.labelling import Labelling
from dissensus.wording import listing

_BASELINES: dict[str, Callable[[Annotations], Labelling]] = {
    "majority": majority,
    "borda": borda,
    "selective": selective,
    "expert": expert,
}
METHODS = ("balanced", "truth", *_BASELINES)


def default_method(annotations: Annotations) -> str:
    """Known answers say that there are right ones."""
    return "balanced" if "balanced" in suited(annotations) and annotations.gold is None else "truth"


def suited(annotations: Annotations) -> tuple[str, ...]:
    if annotations.continuous:
        return "truth", "majority"
    return METHODS if annotations.ordered else ("truth", "majority", "expert")


def check_method(annotations: Annotations, method: str, encoder: str | Encoder | None) -> None:
    if encoder and not annotations.texts:
        remedy = ("Add ", Option("texts"), ", or leave out ", Option("encoder"))
        raise InputError("There are no texts to encode", remedy)
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if method not in (choices := suited(annotations)):
        kind = "continuous ratings" if annotations.continuous else "classes with no order"
        placing = () if annotations.continuous else (", or place the labels with ", Option("order"))
        cause = f"The {method} method needs labels on a scale, and these are {kind}"
        raise InputError(cause, (f"Choose from {listing(choices)}", *placing))
    if encoder and method == "truth":
        raise InputError("The truth method reads no texts", ("Leave out ", Option("encoder")))


def by_method(
    annotations: Annotations, method: str, *, encoder: str | Encoder | None = None, seed: int = 0
) -> Labelling:
    """The labels alone, without the report on the raters."""
    check_method(annotations, method, encoder if method == "balanced" else None)
    if method == "balanced":
        return balanced(annotations, encoder=encoder, seed=seed)
    if method == "truth":
        return by_truth(annotations, consensus_of(annotations))
    return _BASELINES[method](annotations)

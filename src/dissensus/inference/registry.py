"""Vote models by name."""

from functools import partial
from inspect import signature

from dissensus.errors import InputError, unknown
from dissensus.inference.bayes import bayes
from dissensus.inference.protocol import VoteModel

MODELS: dict[str, VoteModel] = {
    "bayes": bayes,
}


def model_named(name: str, **options: object) -> VoteModel:
    """A model with some of its keyword options set. An option that is `None` is left alone."""
    model = MODELS.get(name.casefold())
    if model is None:
        raise unknown("model", name, MODELS)
    chosen = {option: value for option, value in options.items() if value is not None}
    for option in chosen:
        if option not in signature(model).parameters:
            raise InputError(f"The model {name!r} takes no {option}", "Leave that option out")
    return partial(model, **chosen)  # type: ignore[arg-type]

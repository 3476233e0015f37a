"""Vote models by name."""

from functools import partial
from importlib import import_module
from inspect import Parameter, signature
from typing import cast

from dissensus.errors import InputError, unknown
from dissensus.inference.protocol import VoteModel

MODELS = ("bayes", "mean", "cf-user", "cf-prop", "nn", "fm", "stump", "sbgcl", "llm")
"""Each is the function of that name in the module of that name, which loads on first use."""


def _load(name: str) -> VoteModel:
    if name.casefold() not in MODELS:
        raise unknown("model", name, MODELS)
    identifier = name.casefold().replace("-", "_")
    return cast(VoteModel, getattr(import_module(f"{__package__}.{identifier}"), identifier))


def options_of(name: str) -> list[str]:
    """
    >>> options_of("nn")
    ['encoder', 'device']
    """
    parameters = signature(_load(name)).parameters.values()
    return [option.name for option in parameters if option.default is not Parameter.empty]


def model_named(name: str, **options: object) -> VoteModel:
    """A model with some of its keyword options set. An option that is `None` is left alone."""
    chosen = {option: value for option, value in options.items() if value is not None}
    for option in chosen:
        if option not in options_of(name):
            raise InputError(f"The model {name!r} takes no {option}", "Leave that option out")
    return partial(_load(name), **chosen) if chosen else _load(name)  # type: ignore[arg-type]

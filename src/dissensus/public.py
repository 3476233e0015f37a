"""The door of every public function: its arguments are checked against their annotations."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from datetime import date
from functools import wraps
from inspect import Parameter, signature
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    ParamSpec,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

import numpy as np

from dissensus.errors import InputError, located, unknown
from dissensus.hints import Option
from dissensus.wording import shortened

P = ParamSpec("P")
R = TypeVar("R")


class AtLeast(NamedTuple):
    """In an `Annotated` number, its lowest value."""

    least: float


Seed = Annotated[int, AtLeast(0)]
Count = Annotated[int, AtLeast(1)]
Place = str | os.PathLike[str]
When = str | date | float
Tabular = Place | Any
"""A path, or a pandas or Polars frame. Readers say what else they take, and refuse the rest."""

_KINDS: dict[object, tuple[type | tuple[type, ...], str]] = {
    bool: ((bool, np.bool_), "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
    os.PathLike: (os.PathLike, "a path"),
    Mapping: (Mapping, "a dict"),
    NoneType: (NoneType, ""),
}


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Refuse wrong arguments by name, name the file in errors, and remember what was read."""
    parameters = signature(function)
    named = {n: p for n, p in parameters.parameters.items() if p.kind is not Parameter.VAR_KEYWORD}
    first = next(iter(named.values()), None)

    @wraps(function)
    def checked(*positional: P.args, **keywords: P.kwargs) -> R:
        if len(named) == len(parameters.parameters):
            for name in sorted(keywords.keys() - named.keys()):
                raise unknown("option", name, named)
        given = parameters.bind(*positional, **keywords).arguments
        for name in filter(named.__contains__, given):
            check(name, given[name], named[name].annotation)
        origin = given.get(first.name) if first and first.annotation == Tabular else None
        with located(str(origin)) if isinstance(origin, str | os.PathLike) else nullcontext():
            result = function(*positional, **keywords)
        if hasattr(result, "__dict__"):
            read = map(inputs_of, [result, *positional, *keywords.values()])
            vars(result)["_inputs"] = frozenset[Path]().union(*read)
        return result

    return checked


def inputs_of(value: object) -> frozenset[Path]:
    """The files and folders behind a result or an argument, which no output may replace."""
    if isinstance(value, str | os.PathLike):
        return frozenset([Path(value).resolve()] if os.path.exists(value) else [])  # noqa: PTH110
    if isinstance(value, list | tuple):
        return frozenset[Path]().union(*(inputs_of(each) for each in value[:100]))
    return frozenset(getattr(value, "__dict__", {}).get("_inputs", ()))


def check(name: str, value: object, annotation: object) -> None:
    """
    >>> check("top", 2.5, int | None)
    Traceback (most recent call last):
    dissensus.errors.InputError: `top` is 2.5. Give a whole number.
    """
    if (wanted := _wanted(value, annotation)) is not None:
        if get_origin(annotation) is Literal and isinstance(value, str):
            raise unknown(name, value, get_args(annotation))
        simple = value is None or isinstance(value, str | Real | list | tuple)
        found = shortened(repr(value), 60) if simple else f"a {type(value).__name__}"
        raise InputError((Option(name), f" is {found}"), f"Give {wanted or None}")


def _wanted(value: Any, annotation: Any) -> str | None:
    """What the annotation asks for, in words; or `None` if the value is that."""
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Annotated:
        too_low = isinstance(value, Real) and not value >= parts[1].least
        return _wanted(value, parts[0]) or (f"{parts[1].least:g} or more" if too_low else None)
    if origin in (Union, UnionType):
        each = [_wanted(value, part) for part in parts]
        return None if None in each else " or ".join(dict.fromkeys(filter(None, each)))
    if origin is Literal:
        return None if isinstance(value, str) and value in parts else " or ".join(map(repr, parts))
    if origin in _KINDS:
        kind, words = _KINDS[origin]
        is_flag = isinstance(value, bool) and origin is not bool
        return None if isinstance(value, kind) and not is_flag else words
    if origin is Any or not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return None
    if parts and issubclass(origin, Iterable):
        return _wanted_list(value, origin, parts)
    return None if isinstance(value, origin) else f"a {origin.__name__}"


def _wanted_list(value: Any, origin: type, parts: tuple[object, ...]) -> str | None:
    if origin is tuple and ... not in parts:
        fits = isinstance(value, list | tuple) and len(value) == len(parts)
        return None if fits else f"a tuple of {len(parts)}"
    if not isinstance(value, Iterable) or (isinstance(value, Mapping) and origin is Iterable):
        return "a list"
    wrong = (_wanted(each, parts[0]) for each in value) if isinstance(value, list | tuple) else ()
    return next((f"a list in which each is {words}" for words in wrong if words), None)

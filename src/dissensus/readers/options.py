"""What a user may say about a file that the file does not say itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from dissensus.data.names import as_text

Values = Literal["ranks", "ratings", "labels"]
Orientation = Literal["rows", "columns", "cells"]
Unranked = Literal["missing", "last"]
Overvote = Literal["cut", "skip", "drop"]
Twice = Literal["last", "first", "mean", "all"]
Texts = str | Iterable[object]
"""One name or several."""


@dataclass(frozen=True, slots=True)
class Options:
    """The options of every reader, each as its `read_` function describes it."""

    sheet: str | None = None
    encoding: str | None = None
    no_header: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    rename: Mapping[str, str] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    keep_case: bool = False
    twice: Twice | None = None
    skip: tuple[str, ...] = ()
    order: str | None = None
    items: Orientation | None = None
    values: Values | None = None
    lower: tuple[str, ...] = ()
    higher: tuple[str, ...] = ()
    unranked: Unranked | None = None
    question: str | int | None = None
    overvote: Overvote | None = None
    criteria: str | Mapping[str, str] | None = None
    family: tuple[str, ...] = ()
    control: tuple[str, ...] = ()
    by: str | None = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From the arguments of a `read_` function. Names become text, by the rule for ids."""
        given: dict[str, Any] = {}
        for each in fields(cls):
            if (value := arguments.get(each.name)) is None:
                continue
            if each.default == ():
                value = tuple(map(_text, [value] if isinstance(value, str) else value))
            elif isinstance(value, Mapping):
                value = {_text(name): _text(other) for name, other in value.items()}
            given[each.name] = value
        return cls(**given)


def _text(value: object) -> str:
    return as_text(value) or ""

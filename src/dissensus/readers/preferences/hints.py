"""What a user may say about a file of preferences that the file does not say itself."""

from dataclasses import dataclass
from typing import Literal

Values = Literal["ranks", "ratings", "labels"]
Orientation = Literal["rows", "columns", "cells"]
Unranked = Literal["missing", "last"]
Overvote = Literal["cut", "skip", "drop"]

ROLES = (
    "voter",
    "item",
    "rank",
    "rating",
    "label",
    "weight",
    "first",
    "second",
    "winner",
    "loser",
    "pref",
    "ballot",
)


@dataclass(frozen=True, slots=True)
class Hints:
    values: Values | None = None
    items: Orientation | None = None
    unranked: Unranked | None = None
    order: str | None = None
    question: str | None = None
    overvote: Overvote | None = None
    skip: tuple[str, ...] = ()

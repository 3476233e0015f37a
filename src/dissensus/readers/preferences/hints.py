"""What a user may say about a file of preferences that the file does not say itself."""

from dataclasses import dataclass
from typing import Literal, get_args

from dissensus.errors import unknown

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

    def __post_init__(self) -> None:
        choices = {
            "values": Values,
            "items": Orientation,
            "unranked": Unranked,
            "overvote": Overvote,
        }
        for name, allowed in choices.items():
            if (given := getattr(self, name)) not in (None, *get_args(allowed)):
                raise unknown(f"setting of {name} called", str(given), get_args(allowed))

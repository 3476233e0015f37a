"""What a user may say about a file of preferences that the file does not say itself."""

from dataclasses import dataclass
from typing import Literal, get_args

from dissensus.errors import unknown

Values = Literal["ranks", "ratings", "labels"]
Orientation = Literal["rows", "columns"]
Unranked = Literal["missing", "last"]


@dataclass(frozen=True, slots=True)
class Hints:
    values: Values | None = None
    items: Orientation | None = None
    unranked: Unranked | None = None
    order: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("values", Values), ("items", Orientation), ("unranked", Unranked)):
            if (given := getattr(self, name)) not in (None, *get_args(choices)):
                raise unknown(f"setting of {name} called", str(given), get_args(choices))

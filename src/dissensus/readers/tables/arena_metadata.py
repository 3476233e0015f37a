"""The lengths of the two answers, which LMArena's logs keep inside one nested field."""

from collections.abc import Container, Mapping
from typing import Any

FIELD = "conv_metadata"
LENGTHS = {"length_a": "sum_assistant_a_tokens", "length_b": "sum_assistant_b_tokens"}


def lengths_in(nested: object, taken: Container[str]) -> dict[str, Any]:
    """One row's, by the headers that they get, unless one of those is `taken`."""
    if not isinstance(nested, Mapping) or any(title in taken for title in LENGTHS):
        return {}
    return {title: nested[name] for title, name in LENGTHS.items() if name in nested}

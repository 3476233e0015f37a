"""Arrays that belong to a frozen value."""

from typing import Any, TypeVar

import numpy as np

A = TypeVar("A", bound="np.ndarray[Any, Any]")


def frozen(array: A) -> A:
    """Mark an array that nobody else holds as read-only, and return it."""
    array.flags.writeable = False
    return array

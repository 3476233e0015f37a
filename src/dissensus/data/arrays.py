"""Small tools for the arrays inside frozen values."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

A = TypeVar("A", bound="np.ndarray[Any, Any]")


def frozen(array: A) -> A:
    """Mark an array that nobody else holds as read-only, and return it."""
    array.flags.writeable = False
    return array


def stable_order(keys: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """A stable `argsort` of whole numbers, several times faster where they are small enough.

    >>> stable_order(np.array([2, 1, 2, 0]))
    array([3, 1, 0, 2])
    """
    bits = len(keys).bit_length()
    if keys.min(initial=0) < 0 or int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    # NumPy sorts values with vector instructions, so each key carries its position along.
    packed = keys.astype(np.int64)
    packed <<= bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed

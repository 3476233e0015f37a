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
    return sorted_with_order(keys)[1]


def sorted_with_order(
    keys: NDArray[np.integer[Any]],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The keys in order, and `stable_order`."""
    bits = len(keys).bit_length()
    if keys.min(initial=0) < 0 or int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order].astype(np.int64), order
    # NumPy sorts values with vector instructions, so each key carries its position along.
    packed = np.left_shift(keys, bits, dtype=np.int64)
    order = np.arange(len(keys))
    packed |= order
    packed.sort()
    np.bitwise_and(packed, (1 << bits) - 1, out=order)
    packed >>= bits
    return packed, order


def paired(
    major: NDArray[np.integer[Any]], minor: NDArray[np.integer[Any]], size: int
) -> NDArray[np.int64]:
    """One key for two positions, of which the `minor` is below `size`.

    >>> unpaired(paired(np.array([3]), np.array([4]), 5), 5)
    (array([3], dtype=int32), array([4], dtype=int32))
    """
    keys = np.left_shift(major, size.bit_length(), dtype=np.int64)
    keys |= minor
    return np.asarray(keys)


def unpaired(
    keys: NDArray[np.integer[Any]], size: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    bits = size.bit_length()
    major, minor = np.empty(len(keys), np.int32), keys.astype(np.int32)
    np.right_shift(keys, bits, out=major, casting="unsafe")
    minor &= (1 << bits) - 1
    return major, minor

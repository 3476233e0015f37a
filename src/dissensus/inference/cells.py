"""Answering for any cells of the vote matrix with a formula that works on whole blocks."""

from collections.abc import Callable

import numpy as np

from dissensus.inference.protocol import Indices, Probabilities
from dissensus.threads import spans


def from_blocks(
    block: Callable[[Indices, Indices], Probabilities],
    row: Indices,
    column: Indices,
    most_cells: int = 4_000_000,
) -> Probabilities:
    """The asked cells, where `block(rows, columns)` gives every row against every column.

    >>> from_blocks(np.add.outer, np.array([10, 20, 10]), np.array([1, 2, 3])).tolist()
    [11.0, 22.0, 13.0]
    """
    (rows, row_at), (columns, column_at) = (
        np.unique(axis, return_inverse=True) for axis in (row, column)
    )
    row_at, column_at = np.broadcast_arrays(row_at, column_at)
    answers = np.empty(row_at.shape, np.float32)
    for span in spans(len(rows), most_cells // max(len(columns), 1)):
        asked = (row_at >= span.start) & (row_at < span.stop)
        answers[asked] = block(rows[span], columns)[row_at[asked] - span.start, column_at[asked]]
    return answers

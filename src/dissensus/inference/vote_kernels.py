"""The compiled loops over votes that the paper's baselines need."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.compiled import kernel
from dissensus.inference.protocol import Indices

Matrix = NDArray[np.float32]


class Rows(NamedTuple):
    """A sparse matrix by rows, with two figures in each entry."""

    starts: Indices
    columns: Indices
    values: Matrix
    sizes: Matrix


@kernel(fastmath=True)
def utilities(
    people: Matrix, statements: Matrix, participant: Indices, statement: Indices
) -> Matrix:
    """The product of the two factors in each cell."""
    found = np.empty(len(participant), np.float32)
    for cell in range(len(participant)):
        # Unsigned positions need no check for a negative one, so the inner loop is vectorised.
        row, column, total = np.uintp(participant[cell]), np.uintp(statement[cell]), np.float32(0)
        for factor in range(people.shape[1]):
            total += people[row, factor] * statements[column, factor]
        found[cell] = total
    return found


def logistic_gradients(
    people: Matrix,
    statements: Matrix,
    participant: Indices,
    statement: Indices,
    value: NDArray[np.int8],
) -> tuple[Matrix, Matrix]:
    """The gradient of the summed logistic loss, for each of the two factors."""
    # NumPy's tanh takes a tenth of the time of an exponential inside a loop.
    halves = utilities(people, statements, participant, statement) / 2
    error: Matrix = np.asarray((np.tanh(halves) - value) / 2)
    return _gradients(people, statements, participant, statement, error)


@kernel(fastmath=True)
def _gradients(
    people: Matrix, statements: Matrix, participant: Indices, statement: Indices, error: Matrix
) -> tuple[Matrix, Matrix]:
    of_people, of_statements = np.zeros_like(people), np.zeros_like(statements)
    for vote in range(len(error)):
        row, column, size = np.uintp(participant[vote]), np.uintp(statement[vote]), error[vote]
        for factor in range(people.shape[1]):
            of_people[row, factor] += size * statements[column, factor]
        for factor in range(people.shape[1]):
            of_statements[column, factor] += size * people[row, factor]
    return of_people, of_statements


@kernel()
def weighted_sums(
    left: Rows,
    right: Rows,
    width: int,
    row: Indices,
    ends: Indices,
    column: Indices,
) -> Matrix:
    """Σ value × value and Σ size × size, in some cells of the product of two matrices.

    `ends` holds, for each `row`, the start and stop of its cells in `column`.
    """
    found, done = np.empty((2, np.sum(ends[:, 1] - ends[:, 0])), np.float32), 0
    sums = np.zeros((width, 2), np.float32)
    for at in range(len(row)):
        for link in range(left.starts[row[at]], left.starts[row[at] + 1]):
            middle, value, size = left.columns[link], left.values[link], left.sizes[link]
            for entry in range(np.uintp(right.starts[middle]), np.uintp(right.starts[middle + 1])):
                target = np.uintp(right.columns[entry])
                sums[target, 0] += value * right.values[entry]
                sums[target, 1] += size * right.sizes[entry]
        for cell in range(ends[at, 0], ends[at, 1]):
            found[0, done], found[1, done] = sums[column[cell], 0], sums[column[cell], 1]
            done += 1
        sums.fill(0)
    return found


@kernel()
def nearest_votes(
    similarity: Matrix,
    starts: Indices,
    voted_on: Indices,
    value: NDArray[np.int8],
    participant: Indices,
    statement: Indices,
) -> NDArray[np.int8]:
    """For each cell, the participant's vote on the most similar statement, or 0 for none.

    A participant's votes run from `starts[participant]` to the next participant's start.
    """
    nearest = np.zeros(len(participant), np.int8)
    for cell in range(len(participant)):
        closest = -np.inf
        for vote in range(starts[participant[cell]], starts[participant[cell] + 1]):
            closeness = similarity[statement[cell], voted_on[vote]]
            if closeness > closest:
                closest, nearest[cell] = closeness, value[vote]
    return nearest

"""The compiled loops over votes that `nn`, `fm` and `stump` need."""

import numpy as np
from numpy.typing import NDArray

from dissensus.compiled import kernel
from dissensus.inference.protocol import Indices

Matrix = NDArray[np.float32]


@kernel(fastmath=True)
def logistic_gradients(
    people: Matrix,
    statements: Matrix,
    participant: Indices,
    statement: Indices,
    value: NDArray[np.int8],
) -> tuple[Matrix, Matrix]:
    """The gradient of the summed logistic loss, for each of the two factors."""
    of_people, of_statements = np.zeros_like(people), np.zeros_like(statements)
    for vote in range(len(value)):
        row, column = participant[vote], statement[vote]
        utility = np.float32(0)
        for factor in range(people.shape[1]):
            utility += people[row, factor] * statements[column, factor]
        sign = np.float32(value[vote])
        error = -sign / (np.float32(1) + np.exp(min(sign * utility, np.float32(30))))
        for factor in range(people.shape[1]):
            of_people[row, factor] += error * statements[column, factor]
            of_statements[column, factor] += error * people[row, factor]
    return of_people, of_statements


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

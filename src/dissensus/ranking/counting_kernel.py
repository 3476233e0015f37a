"""The compiled inner loop of the tally."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.compiled import kernel


@kernel()
def add_wins(
    winning: NDArray[np.int16],
    losing: NDArray[np.int16],
    weights: NDArray[Any],
    wins: NDArray[Any],
) -> None:
    """For item-major levels, add to `wins[i, j]` the weight of the voters who put i above j.

    Sums are kept in the type of `weights`, so that int16 weights fill twice the vector lanes of
    int32 ones. Four rows of `winning` share each load of `losing`.
    """
    narrow = weights.dtype.type
    last = len(winning) - 1
    for j in range(len(losing)):
        loser = losing[j]
        for i in range(0, len(winning), 4):
            row0, row1 = winning[i], winning[min(i + 1, last)]
            row2, row3 = winning[min(i + 2, last)], winning[min(i + 3, last)]
            sum0 = sum1 = sum2 = sum3 = narrow(0)
            for voter in range(len(weights)):
                level, weight = loser[voter], weights[voter]
                sum0 = narrow(sum0 + weight * (row0[voter] > level))
                sum1 = narrow(sum1 + weight * (row1[voter] > level))
                sum2 = narrow(sum2 + weight * (row2[voter] > level))
                sum3 = narrow(sum3 + weight * (row3[voter] > level))
            for offset, total in enumerate((sum0, sum1, sum2, sum3)):
                if i + offset <= last:
                    wins[i + offset, j] += total

"""A population, known by its share in each group of some attributes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Margin:
    """One attribute. Its groups are spelled as the participants' are, where they have members."""

    attribute: str
    groups: tuple[str, ...]
    shares: NDArray[np.float64]  # each above 0, and together 1
    file: str | None = None

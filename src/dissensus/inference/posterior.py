"""What `bayes` knows after the fit: a normal distribution for each participant and statement."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus.data.votes import Grouping
from dissensus.inference.propagation.effects import Residuals, main_groups
from dissensus.inference.propagation.probit import Floats, normal
from dissensus.inference.propagation.regressions import Normals
from dissensus.inference.protocol import Indices
from dissensus.threads import in_threads, spans

_CELLS_AT_ONCE = 1 << 16
_SUREST = 1e-5  # no number of other votes makes a vote certain


class Moments(NamedTuple):
    """The first and second moments of some rows' coefficients.

    The second are packed, so that a participant's times a column's is the mean squared leaning.
    """

    first: Floats
    second: Floats


class Outcome(NamedTuple):
    probability: Floats
    slope: Floats  # its derivative by the leaning


def outcome(mean: Floats, mean_square: Floats) -> Outcome:
    """Average Φ over a leaning that is taken as normal: Φ(mean / √(1 + variance))."""
    scale = 1 / np.sqrt(np.maximum(1 + mean_square - mean * mean, 1))
    probability, density = normal(mean * scale)
    return Outcome(probability, density * scale)


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """Calling it gives the probability of agreeing, as with any `Prediction`.

    Column j is statement j's for agreeing. If anybody passed, a second set of columns follows,
    for taking a side.
    """

    people: Normals
    membership: Floats  # for each participant a 1, then the indicators of groups with effects
    columns: Normals
    statements: int
    groupings: tuple[Grouping, ...]  # those that have effects
    residuals: Residuals
    sweeps: int
    converged: bool

    @property
    def has_passes(self) -> bool:
        return len(self.columns.mean) > self.statements

    def has_effects(self, grouping: Grouping) -> bool:
        main = main_groups(grouping).group
        return any(np.array_equal(main, main_groups(one).group) for one in self.groupings)

    def of_people(self, rows: Indices) -> Moments:
        mean = np.hstack([self.people.mean[rows], self.membership[rows]])
        down, across = np.tril_indices(mean.shape[1])
        second = mean[:, down] * mean[:, across]
        size = self.people.mean.shape[1]
        free = down < size  # these come first
        second[:, : free.sum()] += self.people.covariance[rows][:, down[free], across[free]]
        return Moments(mean, second)

    def of_columns(self, rows: Indices) -> Moments:
        mean = self.columns.mean[rows]
        down, across = np.tril_indices(mean.shape[1])
        second = mean[:, down] * mean[:, across] + self.columns.covariance[rows][:, down, across]
        return Moments(mean, second * np.where(down == across, 1, 2).astype("f"))

    def __call__(self, participant: Indices, statement: Indices, /) -> Floats:
        rows, columns = np.asarray(participant, np.intp), np.asarray(statement, np.intp)
        shape = np.broadcast_shapes(rows.shape, columns.shape)
        with threadpool_limits(1, "blas"):
            if rows.shape[1:] == (1,) and shape == (rows.size, columns.size) and columns.ndim == 1:
                probability = self._block(rows.ravel(), columns)
            else:
                probability = self._cells(*map(np.ravel, np.broadcast_arrays(rows, columns)))
        return probability.clip(_SUREST, 1 - _SUREST).reshape(shape)

    def _cells(self, rows: Indices, columns: Indices) -> Floats:
        probability = np.empty(len(rows), np.float32)

        def fill(span: slice) -> None:
            (people, who), (statements, what) = (
                np.unique(side[span], return_inverse=True) for side in (rows, columns)
            )
            moments = zip(self.of_people(people), self.of_columns(statements), strict=True)
            products = (
                np.vecdot(left.take(who, 0), right.take(what, 0)) for left, right in moments
            )
            probability[span] = outcome(*products).probability

        in_threads(fill, spans(len(rows), _CELLS_AT_ONCE // self.columns.mean.shape[1]))
        return probability

    def _block(self, rows: Indices, columns: Indices) -> Floats:
        probability = np.empty((len(rows), len(columns)), np.float32)
        right = self.of_columns(columns)

        def fill(span: slice) -> None:
            left = self.of_people(rows[span])
            leaning = left.first @ right.first.T, left.second @ right.second.T
            probability[span] = outcome(*leaning).probability

        in_threads(fill, spans(len(rows), _CELLS_AT_ONCE // max(len(columns), 16)))
        return probability

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        return f"<Posterior: {verdict} after {self.sweeps} sweeps>"

"""What `bayes` knows after the fit: a normal distribution for each participant and statement."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus.data.votes import Grouping
from dissensus.inference.propagation.effects import Residuals, main_groups
from dissensus.inference.propagation.probit import Floats, normal
from dissensus.inference.propagation.regressions import Normals
from dissensus.inference.protocol import Indices, is_grid
from dissensus.threads import in_threads, spans

_CELLS_AT_ONCE = 1 << 16
_SUREST = 1e-5  # no number of other votes makes a vote certain


class Moments(NamedTuple):
    """Of some participants or statements, a row each.

    A participant's row of a table times a statement's is a moment of their leaning.
    """

    means: list[Floats]  # a table for each stage, agreeing first
    squares: list[Floats]
    covariance: Floats | None  # between the two stages, through doubt about the participant


class Outcome(NamedTuple):
    probability: Floats
    slope: Floats  # its derivative by the leaning


class Answers(NamedTuple):
    """What to expect in some cells."""

    agreeing: Outcome
    deciding: Outcome | None  # if anybody passed
    both: Floats  # the probability of taking a side and agreeing

    @classmethod
    def of(
        cls, rows: Moments, columns: Moments, product: Callable[[Floats, Floats], Floats]
    ) -> "Answers":
        """Average Φ over a leaning that is taken as normal: Φ(mean / √(1 + variance))."""
        stages = []
        means, squares = (
            map(product, *tables) for tables in zip(rows[:2], columns[:2], strict=True)
        )
        for mean, square in zip(means, squares, strict=True):
            scale = 1 / np.sqrt(np.maximum(1 + square - mean * mean, 1))
            probability, density = normal(mean * scale)
            stages.append(Outcome(probability, density * scale))
        if rows.covariance is None or columns.covariance is None:
            return cls(stages[0], None, stages[0].probability)
        agreeing, deciding = stages
        both = agreeing.probability * deciding.probability
        both += agreeing.slope * deciding.slope * product(rows.covariance, columns.covariance)
        return cls(agreeing, deciding, np.minimum(np.maximum(both, 0), deciding.probability))

    @property
    def given_a_side(self) -> Floats:
        return self.both if self.deciding is None else self.both / self.deciding.probability


def every_pair(rows: Floats, columns: Floats) -> Floats:
    return np.asarray(rows @ columns.T)


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """Calling it gives the probability of agreeing given no pass, as with any `Prediction`.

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

    def stages(self, statements: Indices) -> list[Indices]:
        """The statements' columns in each stage."""
        return [statements + start for start in range(0, len(self.columns.mean), self.statements)]

    def of_people(self, rows: Indices) -> Moments:
        mean = np.hstack([self.people.mean[rows], self.membership[rows]])
        covariance, stages = self.people.covariance[rows], 1 + self.has_passes
        down, across = np.tril_indices(mean.shape[1])
        square, free = mean[:, down] * mean[:, across], down < covariance.shape[1]
        square[:, : free.sum()] += covariance[:, down[free], across[free]]  # these come first
        flat = covariance.reshape(len(rows), -1) if self.has_passes else None
        return Moments([mean] * stages, [square] * stages, flat)

    def of_statements(self, rows: Indices) -> Moments:
        down, across = np.tril_indices(self.columns.mean.shape[1])
        means, squares, outer = [], [], None
        for columns in self.stages(rows):
            means.append(mean := self.columns.mean[columns])
            square = (
                mean[:, down] * mean[:, across] + self.columns.covariance[columns][:, down, across]
            )
            squares.append(square * np.where(down == across, 1, 2).astype("f"))
        if self.has_passes:
            first, second = (mean[:, : self.people.mean.shape[1]] for mean in means)
            outer = (first[:, :, None] * second[:, None]).reshape(len(rows), first.shape[1] ** 2)
        return Moments(means, squares, outer)

    def __call__(self, participant: Indices, statement: Indices, /) -> Floats:
        rows, columns = np.asarray(participant, np.intp), np.asarray(statement, np.intp)
        shape = np.broadcast_shapes(rows.shape, columns.shape)
        with threadpool_limits(1, "blas"):
            if is_grid(rows, columns):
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

            def product(left: Floats, right: Floats) -> Floats:
                return np.asarray(np.vecdot(left.take(who, 0), right.take(what, 0)))

            moments = self.of_people(people), self.of_statements(statements)
            probability[span] = Answers.of(*moments, product).given_a_side

        in_threads(fill, spans(len(rows), _CELLS_AT_ONCE // self.columns.mean.shape[1]))
        return probability

    def _block(self, rows: Indices, columns: Indices) -> Floats:
        probability = np.empty((len(rows), len(columns)), np.float32)
        right = self.of_statements(columns)

        def fill(span: slice) -> None:
            probability[span] = Answers.of(
                self.of_people(rows[span]), right, every_pair
            ).given_a_side

        in_threads(fill, spans(len(rows), _CELLS_AT_ONCE // max(len(columns), 16)))
        return probability

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        return f"<Posterior: {verdict} after {self.sweeps} sweeps>"

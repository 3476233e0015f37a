"""Thousands of small Bayesian regressions at once: one per participant, or per statement."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dissensus.data.arrays import stable_order
from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.threads import in_threads

_CELLS_AT_ONCE = 24_000  # few enough to stay in the processor's cache
_FEW_MATRICES = 80
_ROWS_AT_ONCE = 1500
_PADDING_PER_BATCH = 300  # empty cells that cost about as much as starting another batch
_MOST_LEVERAGE = 0.999  # rounding could take it to 1


class Normals(NamedTuple):
    """A multivariate normal distribution for each row."""

    mean: Floats
    covariance: Floats


class Prior(NamedTuple):
    """Each row's normal prior. Its precision is a weighted sum of a few matrices."""

    mean: Floats
    precisions: Floats  # stacked on the last axis
    weights: Floats  # matrices by rows
    diagonal: Floats | None = None  # the precisions of further, independent coefficients


class Cavity(NamedTuple):
    """For each cell, what is believed of its row without that cell."""

    coefficients: Floats  # of the first table's regressors, with a row for each slot
    mean: Floats  # of the cell's fitted value
    variance: Floats
    offset: Floats  # the part of the mean that the other tables' regressors give


class _Batch(NamedTuple):
    """Rows with about equally many cells, padded to a rectangle. Both slices are of its piece."""

    rows: slice
    slots: slice

    def stacked(self, table: Floats) -> Floats:
        """A view of a table of slots, with a matrix for each row."""
        return (
            table[:, self.slots]
            .reshape(len(table), self.rows.stop - self.rows.start, -1)
            .swapaxes(0, 1)
        )


class _Piece(NamedTuple):
    """Batches that are worth handing to a thread."""

    rows: Indices
    widths: Indices
    slots: slice
    batches: list[_Batch]


class Regressions:
    """For each row, the regression of its cells' pseudo-observations on given regressors.

    Cells are laid out in slots, row by row, with some empty ones between.
    """

    def __init__(self, row: Indices, rows: int) -> None:
        counts = np.bincount(row, minlength=rows)
        self._rows, self._pieces = rows, list(_pieces(counts))
        first = np.empty(rows, np.intp)
        for piece in self._pieces:
            first[piece.rows] = piece.slots.start + np.cumsum(piece.widths) - piece.widths
        self.slot = np.empty(len(row), np.intp)
        shift = np.repeat(first - (np.cumsum(counts) - counts), counts)
        self.slot[stable_order(row)] = np.arange(len(row)) + shift
        self.slots = self._pieces[-1].slots.stop
        self._cell = np.full(self.slots, -1)
        self._cell[self.slot] = np.arange(len(row))
        self._site = np.zeros((2, self.slots), np.float32)
        self._damping = np.zeros(self.slots, np.float32)

    def by_slot(self, of_cells: Floats) -> Floats:
        """The cells' figures in the order of the slots, with zero in the empty ones."""
        return np.append(of_cells, of_cells.dtype.type(0)).take(self._cell)

    def fit(
        self,
        regressors: Sequence[tuple[Floats, Indices]],
        site: tuple[Floats, Floats],
        prior: Prior,
    ) -> tuple[Normals, Cavity]:
        """Each row's posterior, and each cell's cavity.

        `regressors` holds tables, each with the row of it that every slot uses. `site` is each
        cell's precision, and that times its value.
        """
        size, shared = prior.mean.shape[1], regressors[0][0].shape[1]
        fitted = Normals(*(np.empty((self._rows, *[size] * axes), "f") for axes in (1, 2)))
        coefficients, figures = np.empty((self.slots, shared), "f"), np.empty((3, self.slots), "f")
        fresh = np.empty((len(self.slot) + 1, 2), np.float32)
        fresh[:-1, 0], fresh[:-1, 1], fresh[-1] = *site, 0  # the last is for empty slots

        def solve(piece: _Piece) -> None:
            damped, new = self._site[:, piece.slots], fresh.take(self._cell[piece.slots], 0).T
            damped[:] = new + self._damping[piece.slots] * (damped - new)
            precision, shift = damped
            design, work = (np.empty((rows, len(shift)), "f") for rows in (size, size + 1))
            for part, (table, row) in zip(np.split(design, [shared]), regressors, strict=False):
                part[:] = table.take(row[piece.slots], 0).T
            np.multiply(design, precision, out=work[:-1])
            work[-1] = shift
            system = np.empty((len(piece.rows), size + 1, size), "f")
            for batch in piece.batches:
                np.matmul(batch.stacked(work), batch.stacked(design).mT, out=system[batch.rows])
            _solve(system, prior, piece.rows)
            fitted.covariance[piece.rows], fitted.mean[piece.rows] = system[:, :-1], system[:, -1]

            # Take each cell out again, by the Sherman-Morrison formula.
            for batch in piece.batches:
                np.matmul(system[batch.rows], batch.stacked(design), out=batch.stacked(work))
            pull, mean = work[:-1], work[-1]
            variance = np.einsum("dn,dn->n", pull, design)
            gain = 1 / (1 - np.minimum(precision * variance, _MOST_LEVERAGE))
            residual = (precision * mean - shift) * gain
            pull *= residual
            pull += np.repeat(system[:, -1].T, piece.widths, axis=1)
            coefficients[piece.slots] = pull[:shared].T
            offset = np.einsum("dn,dn->n", pull[shared:], design[shared:])
            figures[:, piece.slots] = mean + variance * residual, variance * gain, offset
            # Sites that all move at once overshoot where their row is loosely held.
            self._damping[piece.slots] = variance / (1 + variance)

        in_threads(solve, self._pieces)
        return fitted, Cavity(coefficients, *figures.take(self.slot, 1))


def _pieces(counts: Indices) -> Iterator[_Piece]:
    """Split the rows, busiest first. A row without cells has one empty slot."""
    remaining, start = np.argsort(-counts, kind="stable"), 0
    counts = counts.clip(1)
    while remaining.size:
        fitting = np.searchsorted(np.cumsum(counts[remaining[:_ROWS_AT_ONCE]]), _CELLS_AT_ONCE)
        rows, remaining = np.split(remaining, [max(int(fitting), 1)])
        widths, batches, row, slot = counts[rows], [], 0, 0
        while row < len(rows):
            width = widths[row]
            height = int(np.searchsorted(np.cumsum(width - widths[row:]), _PADDING_PER_BATCH))
            widths[row : row + height] = width
            batches.append(_Batch(slice(row, row + height), slice(slot, slot + height * width)))
            row, slot = row + height, slot + height * width
        yield _Piece(rows, widths, slice(start, start + slot), batches)
        start += slot


def _solve(system: Floats, prior: Prior, rows: Indices) -> None:
    """Turn each row's X'WX over X'Wy into its posterior covariance over its mean, in place."""
    # Rows go last, so that each step is one pass over contiguous memory.
    both = np.ascontiguousarray(system.transpose(1, 2, 0))
    matrix, prior_mean, dense = both[:-1], prior.mean[rows].T, len(prior.precisions)
    score = both[-1] - np.einsum("abn,bn->an", matrix, prior_mean)
    matrix[:dense, :dense] += prior.precisions @ prior.weights[:, rows]
    if prior.diagonal is not None:
        last = np.arange(dense, len(matrix))
        matrix[last, last] += prior.diagonal[rows].T
    invert(matrix)
    both[-1] = prior_mean + np.einsum("abn,bn->an", matrix, score)
    system[:] = both.transpose(2, 0, 1)


def invert(matrices: Floats) -> None:
    """Invert positive definite matrices, stacked on the last axis, in place.

    Bordering treats them all in each step, which beats LAPACK's one by one unless they are few.
    """
    if matrices.shape[-1] < _FEW_MATRICES:
        matrices.T[:] = np.linalg.inv(matrices.T)
        return
    for size in range(len(matrices)):
        inverse, border = matrices[:size, :size], matrices[size, :size]
        solved = np.einsum("abn,bn->an", inverse, border)
        corner = 1 / (matrices[size, size] - np.einsum("an,an->n", solved, border))
        edge = solved * -corner
        inverse -= solved[:, None] * edge
        matrices[size, :size] = matrices[:size, size] = edge
        matrices[size, size] = corner

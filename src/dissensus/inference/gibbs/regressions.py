"""Thousands of small Bayesian regressions at once: one per participant, or per statement."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dissensus.inference.gibbs.probit import CELLS_AT_ONCE, Floats, over_relaxed
from dissensus.inference.protocol import Indices
from dissensus.threads import in_threads, spans

_PADDING_PER_BATCH = 600  # empty cells that cost about as much as starting another batch
_ROWS_AT_ONCE = 4096


class _Batch(NamedTuple):
    """Rows with about equally many votes, padded to a rectangle with a cell of zeros."""

    rows: Indices
    cells: Indices
    partners: Indices


class Regressions:
    """For each row, the regression of its cells' utilities on its partners in those cells.

    A participant's partners are the statements that they voted on, and the other way round.
    """

    def __init__(self, row: Indices, partner: Indices, rows: int) -> None:
        counts = np.bincount(row, minlength=rows)
        starts = np.cumsum(counts) - counts
        by_row = np.append(np.argsort(row, kind="stable"), -1)
        partner = np.append(partner, -1).astype(np.intp)
        self._rows = rows
        self._pieces: list[list[_Batch]] = [[]]  # each is worth handing to a thread
        for members in _alike(counts):
            slots = np.arange(counts[members[0]])
            filled = slots < counts[members, None]
            cells = by_row[np.where(filled, starts[members, None] + slots, -1)]
            if sum(batch.cells.size for batch in self._pieces[-1]) >= 2 * CELLS_AT_ONCE:
                self._pieces.append([])
            self._pieces[-1].append(_Batch(members, cells, partner[cells]))

    def equations(self, partners: Floats, utility: Floats) -> Floats:
        """Each row's normal equations [X'X | X'y], for its factors and then its bias.

        `partners` holds factors and then a bias too; that bias is an offset here.
        """
        size = partners.shape[1]
        design = np.zeros((len(partners) + 1, size + 1), np.float32)
        design[:-1, :-2], design[:-1, -2], design[:-1, -1] = partners[:, :-1], 1, partners[:, -1]
        utility = np.append(utility, np.float32(0))
        equations = np.zeros((self._rows, size, size + 1), np.float32)

        def fill(piece: list[_Batch]) -> None:
            for batch in piece:
                cells = design.take(batch.partners, 0)
                np.subtract(utility.take(batch.cells), cells[..., -1], out=cells[..., -1])
                equations[batch.rows] = cells[..., :-1].mT @ cells

        in_threads(fill, self._pieces)
        return equations


def _alike(counts: Indices) -> Iterator[Indices]:
    """Split the rows that have votes into batches, busiest first."""
    remaining = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    while remaining.size:
        width = counts[remaining[0]]
        padding = np.cumsum(width - counts[remaining[: max(CELLS_AT_ONCE // width, 1)]])
        members, remaining = np.split(remaining, [np.searchsorted(padding, _PADDING_PER_BATCH)])
        yield members


def draw_coefficients(
    equations: Floats,
    prior: tuple[Floats, Floats],
    previous: Floats | None,
    rng: np.random.Generator,
) -> Floats:
    """Draw every row's coefficients, given its equations and its prior (mean, precision)."""
    prior_mean, precision = prior
    mean, deviation = np.empty_like(prior_mean), rng.standard_normal(prior_mean.shape, np.float32)
    diagonal = np.arange(mean.shape[1])

    def fill(span: slice) -> None:
        # Rows go last, so that each step of the solver is one pass over contiguous memory.
        system = np.ascontiguousarray(equations[span].transpose(1, 2, 0))
        system[diagonal, diagonal] += precision[span].T
        system[:, -1] += (precision[span] * prior_mean[span]).T
        _factorise(system)
        solved = _substitute(system, np.stack([system[:, -1], deviation[span].T], axis=1))
        mean[span], deviation[span] = solved.transpose(1, 2, 0)

    in_threads(fill, spans(len(mean), _ROWS_AT_ONCE))
    return over_relaxed(mean, deviation, previous)


def _factorise(system: Floats) -> None:
    """Turn [A | b] into [U | inv(U') b] in place, where A = U'U."""
    for step in range(len(system)):
        if step:
            above = system[:step, step:]
            system[step, step:] -= np.einsum("in,ijn->jn", above[:, 0], above)
        system[step, step:] /= np.sqrt(system[step, step])


def _substitute(upper: Floats, sides: Floats) -> Floats:
    """Solve an upper triangular system for several right-hand sides, in place."""
    for step in reversed(range(len(upper))):
        sides[step] /= upper[step, step]
        sides[:step] -= upper[:step, step, None] * sides[step]
    return sides

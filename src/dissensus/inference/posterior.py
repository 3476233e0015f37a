"""What `bayes` knows after the fit: many plausible versions of everybody's leanings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus import progress
from dissensus.data.votes import Grouping
from dissensus.inference.gibbs.effects import GroupEffects, indicators, main_groups
from dissensus.inference.gibbs.evidence import Evidence
from dissensus.inference.gibbs.probit import CELLS_AT_ONCE, Floats, leanings, normal_cdf
from dissensus.inference.gibbs.run import Run
from dissensus.inference.protocol import Indices
from dissensus.threads import in_threads, spans

_WARM_UP_DRAWS = 10
_CELLS_PER_THREAD = 2 * CELLS_AT_ONCE
_SUREST = 1e-5  # no number of other votes makes a vote certain


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """Draws from the posterior. Calling it gives probabilities, as with any `Prediction`."""

    run: Run
    _evidence: Evidence

    @property
    def draws(self) -> int:
        return len(self.run.kept)

    @property
    def converged(self) -> bool:
        return self.run.converged

    def factors(self, draw: int, rows: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
        """One draw as (left, right), for some participants and every statement.

        The probabilities of agreeing are the normal distribution function of ``left @ right.T``.
        """
        return self.run.kept[draw].factors(rows)

    def __call__(self, participant: Indices, statement: Indices, /) -> Floats:
        """The probability of agreeing, averaged over the draws."""
        rows, columns = np.asarray(participant, np.intp), np.asarray(statement, np.intp)
        shape = np.broadcast_shapes(rows.shape, columns.shape)
        with threadpool_limits(1, "blas"):
            if rows.shape[1:] == (1,) and shape == (rows.size, columns.size) and columns.ndim == 1:
                total = self._sum_over_block(rows.ravel(), columns)
            else:
                total = self._sum_over_cells(*map(np.ravel, np.broadcast_arrays(rows, columns)))
        total /= self.draws
        return total.clip(_SUREST, 1 - _SUREST).reshape(shape)

    def _sum_over_cells(self, rows: Indices, columns: Indices) -> Floats:
        total = np.zeros(len(rows), np.float32)
        for draw in self.run.kept:
            total += normal_cdf(leanings(*draw.factors(), rows, columns))
        return total

    def _sum_over_block(self, rows: Indices, columns: Indices) -> Floats:
        total = np.zeros((len(rows), len(columns)), np.float32)
        rights = [draw.statements(columns).T.copy() for draw in self.run.kept]

        def fill(span: slice) -> None:
            for draw, right in zip(self.run.kept, rights, strict=True):
                total[span] += normal_cdf(draw.participants(rows[span]) @ right)

        in_threads(fill, spans(len(rows), _CELLS_PER_THREAD // max(len(columns), 1)))
        return total

    def with_groups(self, grouping: Grouping, *, rng: np.random.Generator) -> Self:
        """Give effects to groups that were found after the fit, such as opinion groups.

        Each draw gains what the groups' votes show beyond it, with the doubt that remains. The
        fit itself is left alone: groups made from the votes would only confirm themselves in it.
        """
        grouping = main_groups(grouping)
        membership = np.hstack([self.run.kept[0].membership, indicators(grouping)])
        with threadpool_limits(1, "blas"):
            tables = list(self._draw_effects(grouping, rng))[-self.draws :]
        kept = tuple(
            draw._replace(effects=(*draw.effects, table), membership=membership)
            for draw, table in zip(self.run.kept, tables, strict=True)
        )
        return replace(self, run=self.run._replace(kept=kept))

    def _draw_effects(self, grouping: Grouping, rng: np.random.Generator) -> Iterator[Floats]:
        cells = self._evidence.participant, self._evidence.statement
        effects = GroupEffects(grouping, *cells, len(self.run.kept[0].right))
        added = np.zeros(len(cells[0]), np.float32)
        draws = self.run.kept[:_WARM_UP_DRAWS] + self.run.kept
        for draw in progress.track(draws, "Comparing the groups"):
            leaning = leanings(*draw.factors(), *cells) + added
            added += effects.draw(self._evidence.draw_utilities(leaning, None, rng) - leaning, rng)
            yield effects.table

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        return f"<Posterior: {self.draws} draws from {self.run.sweeps} sweeps, {verdict}>"

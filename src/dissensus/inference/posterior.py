"""What `bayes` knows after the fit: many plausible versions of everybody's leanings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dissensus import progress
from dissensus.data.votes import Grouping
from dissensus.inference.gibbs.chain import Draw
from dissensus.inference.gibbs.effects import GroupEffects, indicators, main_groups
from dissensus.inference.gibbs.evidence import Evidence
from dissensus.inference.gibbs.probit import CELLS_AT_ONCE, Floats, leanings, normal_cdf
from dissensus.inference.protocol import Indices
from dissensus.threads import spans

_WARM_UP_DRAWS = 10
_SUREST = 1e-5  # no number of other votes makes a vote certain


@dataclass(frozen=True, repr=False)
class Posterior:
    """Draws from the posterior. Calling it gives probabilities, as with any `Prediction`."""

    sweeps: int
    r_hat: float
    converged: bool
    _kept: tuple[Draw, ...]
    _membership: Floats  # participants by the groups that have effects
    _evidence: Evidence

    @property
    def draws(self) -> int:
        return len(self._kept)

    def factors(self, draw: int, rows: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
        """One draw as (left, right), for some participants and every statement.

        The probabilities of agreeing are the normal distribution function of ``left @ right.T``.
        """
        left, right, effects = self._kept[draw]
        if not effects:
            return left[rows], right
        return np.hstack([left[rows], self._membership[rows]]), np.hstack([right, *effects])

    def __call__(self, participant: Indices, statement: Indices, /) -> Floats:
        """The probability of agreeing, averaged over the draws."""
        shape = np.broadcast_shapes(np.shape(participant), np.shape(statement))
        if shape == (np.size(participant), np.size(statement)) and np.shape(participant)[1:] == (
            1,
        ):
            total = self._sum_over_block(np.ravel(participant), np.ravel(statement))
        else:
            cells = np.broadcast_arrays(participant, statement)
            total = self._sum_over_cells(*(axis.ravel().astype(np.intp) for axis in cells))
        total /= self.draws
        return total.clip(_SUREST, 1 - _SUREST).reshape(shape)

    def _sum_over_cells(self, participant: Indices, statement: Indices) -> Floats:
        total = np.zeros(len(participant), np.float32)
        for draw in range(self.draws):
            total += normal_cdf(leanings(*self.factors(draw), participant, statement))
        return total

    def _sum_over_block(self, rows: Indices, columns: Indices) -> Floats:
        total = np.zeros((len(rows), len(columns)), np.float32)
        for draw in range(self.draws):
            left, right = self.factors(draw, rows)
            right = np.ascontiguousarray(right[columns].T)
            for span in spans(len(rows), CELLS_AT_ONCE // max(len(columns), 1)):
                total[span] += normal_cdf(left[span] @ right)
        return total

    def with_groups(self, grouping: Grouping, *, rng: np.random.Generator) -> Self:
        """Give effects to groups that were found after the fit, such as opinion groups.

        Each draw gains what the groups' votes show beyond it, with the doubt that remains. The
        fit itself is left alone: groups made from the votes would only confirm themselves in it.
        """
        grouping = main_groups(grouping)
        tables = list(self._draw_effects(grouping, rng))[-self.draws :]
        kept = tuple(
            draw._replace(effects=(*draw.effects, table))
            for draw, table in zip(self._kept, tables, strict=True)
        )
        membership = np.hstack([self._membership, indicators(grouping)])
        return replace(self, _kept=kept, _membership=membership)

    def _draw_effects(self, grouping: Grouping, rng: np.random.Generator) -> Iterator[Floats]:
        cells = self._evidence.participant, self._evidence.statement
        effects = GroupEffects(grouping, *cells, len(self._kept[0].right))
        added = np.zeros(len(cells[0]), np.float32)
        for draw in progress.track(range(-_WARM_UP_DRAWS, self.draws), "Comparing the groups"):
            leaning = leanings(*self.factors(draw), *cells) + added
            added += effects.draw(self._evidence.draw_utilities(leaning, None, rng) - leaning, rng)
            yield effects.table

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        return f"<Posterior: {self.draws} draws from {self.sweeps} sweeps, {verdict}>"

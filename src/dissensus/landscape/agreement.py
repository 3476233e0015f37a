"""Who agrees with what: the votes that were cast, and the model's probabilities for the rest."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from dissensus.data.votes import AGREE, locate
from dissensus.inference.posterior import Answers, Posterior, every_pair
from dissensus.inference.propagation.probit import Floats
from dissensus.inference.propagation.regressions import Normals
from dissensus.inference.protocol import Indices
from dissensus.landscape.blocks import Block
from dissensus.landscape.estimator import Estimator
from dissensus.threads import spans

_CELLS_AT_ONCE = 1 << 16
_SHIFT = 2  # added to each vote, which leaves 0 for none


class Chances(NamedTuple):
    """Of agreeing rather than disagreeing or passing: people by statements."""

    known: Floats  # 1 or 0 where they voted, 0 where they were not asked, and else as expected
    expected: Floats  # by the model


class Agreement:
    """The statements are numbered in the `order` given.

    Attributes:
        statements: Their ids.
        say: Each participant's share of the weight. A block has the say of one member.
    """

    def __init__(
        self,
        estimator: Estimator,
        blocks: tuple[Block, ...],
        weights: Floats | None,
        order: Indices,
    ) -> None:
        consultation, self._posterior = estimator.consultation, estimator.posterior
        self._audience, self._order = estimator.audience(), order
        self.statements = tuple(consultation.statements[at] for at in order)
        votes, ids = consultation.votes, consultation.participants
        cells = votes.participant, np.argsort(order).astype(np.int32)[votes.statement]
        self._votes = csc_array((votes.value + _SHIFT, cells), shape=consultation.shape)
        say = np.ones(len(ids)) if weights is None else weights / weights.mean()
        # Rounded so that scaling the weights leaves no trace, even in the last digit.
        say = say.astype(np.float32).astype(float)
        for block in blocks:
            say[locate(block.members, ids)] /= block.size
        self.say = say / say.sum()

    def sample(self, most: int) -> tuple[Indices, Floats]:
        """Everybody, or at `most` so many drawn by their say; and the share each stands for."""
        if len(self.say) <= most:
            return np.arange(len(self.say)), self.say
        people, times = np.unique(_evenly_drawn(self.say, most), return_counts=True)
        return people, times / most

    def chances(self, people: Indices, statements: Indices) -> Chances:
        return self._chances(self._posterior, people, people, statements)

    def expected(self, people: Indices, statements: Indices) -> Floats:
        """The model's part of `chances`."""
        return self._expected(self._posterior, people, statements)

    def votes_on(self, statement: int) -> tuple[Indices, Indices]:
        """Who voted, and how."""
        cells = slice(*self._votes.indptr[statement : statement + 2])
        return self._votes.indices[cells], self._votes.data[cells] - _SHIFT

    def with_any(self, statements: Indices, draws: int = 2048) -> tuple[float, float]:
        """The share who voted for at least one of these statements, and the share who would.

        Doubt about a person is shared by all their missing votes, so their factors are drawn.
        """
        rest = self.say * ~np.any(self._cast(np.arange(len(self.say)), statements) == AGREE, axis=1)
        if not rest.any():
            return 1.0, 1.0
        people = _evenly_drawn(rest, draws)
        mean, covariance = (part[people] for part in self._posterior.people)
        noise = np.random.default_rng(0).standard_normal(mean.shape, np.float32)
        root = np.linalg.cholesky(covariance + 1e-5 * np.eye(mean.shape[1], dtype="f"))
        drawn = replace(
            self._posterior,
            people=Normals(mean + np.vecdot(root, noise[:, None]), np.zeros_like(covariance)),
            membership=self._posterior.membership[people],
        )
        none = np.prod(1 - self._chances(drawn, np.arange(draws), people, statements).known, axis=1)
        return float(1 - rest.sum()), float(1 - rest.sum() * none.mean())

    def _cast(self, people: Indices, statements: Indices) -> Floats:
        return np.asarray(self._votes[:, statements].tocsr()[people].toarray() - _SHIFT)

    def _expected(self, posterior: Posterior, rows: Indices, statements: Indices) -> Floats:
        columns = posterior.of_statements(self._order[statements])
        at_once = spans(len(rows), _CELLS_AT_ONCE // max(len(statements), 16) + 1)
        parts = (posterior.of_people(rows[span]) for span in at_once)
        return np.vstack([Answers.of(part, columns, every_pair).both for part in parts])

    def _chances(
        self, posterior: Posterior, rows: Indices, people: Indices, statements: Indices
    ) -> Chances:
        """`rows` are the `people` in this `posterior`."""
        expected = self._expected(posterior, rows, statements)
        audience = self._audience.of_statement[self._order[statements]]
        asked = self._audience.people[:, people][audience].T
        cast = self._cast(people, statements)
        return Chances(np.where(cast == -_SHIFT, expected * asked, cast == AGREE), expected)


def _evenly_drawn(weights: Floats, count: int) -> Indices:
    """A systematic sample with replacement. The order of participants is already arbitrary."""
    total = weights.cumsum()
    return np.asarray(total.searchsorted((np.arange(count) + 0.5) / count * total[-1]))

"""Logistic factorisation of the votes, trained by full-batch Adam."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.inference.protocol import Indices, Probabilities, is_grid

Matrix = NDArray[np.float32]

_INITIAL_SPREAD = 0.1


@dataclass(frozen=True, eq=False)
class Factors:
    people: Matrix
    statements: Matrix

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        from dissensus.inference.vote_kernels import utilities

        if is_grid(participant, statement):
            utility = self.people[participant[:, 0]] @ self.statements[statement].T
        else:
            who, what = np.broadcast_arrays(participant, statement)
            cells = (
                np.arange(len(table), dtype=np.int32).take(side.ravel())  # which checks the bounds
                for table, side in ((self.people, who), (self.statements, what))
            )
            utility = utilities(self.people, self.statements, *cells).reshape(who.shape)
        return np.asarray(np.tanh(utility / 2) / 2 + 0.5)  # the logistic function


def factor_epochs(
    seen: Consultation,
    features: Matrix | None,
    rng: np.random.Generator,
    *,
    factors: int,
    learning_rate: float,
    penalty: float,
) -> Iterator[Factors]:
    """The model after each epoch. With `features`, statements are a learned projection of them.

    One coordinate on each side starts at 1 and is pulled toward it, so that its partner on the
    other side can serve as a bias. Without that, sparse votes teach less than their plain mean.
    """
    from dissensus.inference.vote_kernels import logistic_gradients

    votes, axes = seen.votes.without_passes(), np.eye(factors, dtype=np.float32)
    if features is None:
        constant = np.ones(len(seen.statements), np.float32)
    else:
        features = np.pad(features, [(0, 0), (1, 0)], constant_values=1)
        constant = np.eye(1, features.shape[1], dtype=np.float32)[0]
    people, weights = (
        _Adam(centre, rng, learning_rate, penalty)
        for centre in (np.tile(axes[0], (len(seen.participants), 1)), np.outer(constant, axes[1]))
    )

    def current() -> Factors:
        return Factors(
            people.value, weights.value if features is None else features @ weights.value
        )

    model = current()
    for epoch in count(1):
        of_people, of_statements = logistic_gradients(
            model.people, model.statements, votes.participant, votes.statement, votes.value
        )
        of_weights = of_statements if features is None else features.T @ of_statements
        people.step(of_people, epoch)
        weights.step(of_weights, epoch)
        model = current()
        yield model


class _Adam:
    """Kingma and Ba's optimiser with its usual constants. Earlier values are never overwritten."""

    def __init__(
        self, centre: Matrix, rng: np.random.Generator, learning_rate: float, penalty: float
    ) -> None:
        self.value = centre + _INITIAL_SPREAD * rng.standard_normal(centre.shape, np.float32)
        self._centre, self._learning_rate, self._penalty = centre, learning_rate, penalty
        self._mean, self._square = np.zeros_like(centre), np.zeros_like(centre)

    def step(self, gradient: Matrix, epoch: int) -> None:
        gradient = gradient + self._penalty * (self.value - self._centre)
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient**2 - self._square)
        spread = np.sqrt(self._square / (1 - 0.999**epoch)) + 1e-8
        self.value = self.value - self._learning_rate / (1 - 0.9**epoch) * self._mean / spread

"""How a group differs on a statement, beyond what its members' positions explain."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE, Grouping
from dissensus.inference.gibbs.priors import draw_normal, draw_variance
from dissensus.inference.gibbs.probit import Floats
from dissensus.inference.protocol import Indices

_FEWEST_MEMBERS = 5
_MOST_GROUPS = 40
_USUAL_VARIANCES = np.geomspace(0.03, 1.5, 24) ** 2
_EXCEPTION_RATE, _EXCEPTION_VARIANCE = 0.005, 1.0


def main_groups(grouping: Grouping) -> Grouping:
    """Keep the groups that are large enough to learn about; a postcode may have thousands.

    >>> main_groups(Grouping.from_labels(["a"] + 9 * ["b"])).names
    ('b',)
    """
    sizes = grouping.sizes
    largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
    kept = np.sort(largest[sizes[largest] >= _FEWEST_MEMBERS])
    position = np.full(len(sizes) + 1, NONE)
    position[kept] = np.arange(len(kept))
    return Grouping(tuple(grouping.names[group] for group in kept), position[grouping.group])


def indicators(grouping: Grouping) -> Floats:
    """A column of ones and zeros for each group."""
    return np.equal.outer(grouping.group, np.arange(len(grouping.names))).astype(np.float32)


class GroupEffects:
    """One effect per statement and group, shrunk by as much as the votes call for.

    Most effects share a variance that is learnt. A few are exceptions with a wide prior, so a
    group that parts from the rest on one statement alone is not averaged away.
    """

    def __init__(
        self, grouping: Grouping, participant: Indices, statement: Indices, statements: int
    ) -> None:
        group = grouping.group[participant]
        self._shape = statements, len(grouping.names)
        size = statements * len(grouping.names)
        # Votes from outside every group go to a last slot, whose effect stays zero.
        self._slot = np.where(group == NONE, size, statement * len(grouping.names) + group)
        self._votes = np.bincount(self._slot, minlength=size + 1)[:-1]
        self._counts, self._count_of = np.unique(self._votes, return_inverse=True)
        self._variance = _USUAL_VARIANCES[0]
        self._effects = np.zeros(size + 1, np.float32)

    @property
    def table(self) -> Floats:
        """The current effects, statements by groups."""
        return self._effects[:-1].reshape(self._shape)

    def draw(self, noise: Floats, rng: np.random.Generator) -> Floats:
        """Redraw the effects from each vote's utility less its leaning; give the change in each."""
        before = self._effects
        total = np.bincount(self._slot, noise, len(before))[:-1] + self._votes * before[:-1]
        exception = self._draw_exceptions(total, rng)
        self._draw_variance(total, ~exception, rng)
        certainty = self._votes + 1 / np.where(exception, _EXCEPTION_VARIANCE, self._variance)
        self._effects = np.append(draw_normal(total, certainty, rng), 0).astype(np.float32)
        return (self._effects - before).take(self._slot)

    def _draw_exceptions(self, total: Floats, rng: np.random.Generator) -> NDArray[Any]:
        variances = np.array([[self._variance], [_EXCEPTION_VARIANCE]])
        base, slope = np.diff(_evidence(self._counts, variances), axis=1)[:, 0, self._count_of]
        odds = _EXCEPTION_RATE * np.exp(np.minimum(base + slope * total**2, 50))
        exception: NDArray[Any] = rng.random(len(total)) < odds / (1 + odds)
        return exception

    def _draw_variance(self, total: Floats, usual: NDArray[Any], rng: np.random.Generator) -> None:
        base, slope = _evidence(self._counts, _USUAL_VARIANCES[:, None])
        slots = np.bincount(self._count_of, usual)
        squares = np.bincount(self._count_of, usual * total**2)
        self._variance = draw_variance(_USUAL_VARIANCES, base @ slots + slope @ squares, rng)


def _evidence(votes: Indices, variance: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """A variance's log likelihood is ``base + slope * total**2``, whatever the effect."""
    return -np.log1p(votes * variance) / 2, variance / (1 + votes * variance) / 2

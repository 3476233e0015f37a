"""Splitting the participants into a given number of groups, from one set of votes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from dissensus.data.votes import AGREE, DISAGREE, Votes
from dissensus.landscape.clustering import (
    Floats,
    Labels,
    cluster,
    largest_first,
    separation,
    smallest,
)
from dissensus.landscape.opinion_map import MapPositions, fit_map

_CLASS_ROUNDS = 10
_PRIOR_VOTES = 4  # how many votes everyone's approval counts for in a group's own


@dataclass(frozen=True, eq=False)
class Splitter:
    """The participants who are placed, by their positions and by their votes."""

    positions: MapPositions
    agrees: csr_array
    disagrees: csr_array

    @classmethod
    def of(cls, votes: Votes, shape: tuple[int, int], placed: NDArray[np.bool_]) -> Self:
        agrees, disagrees = (
            csr_array((np.ones(len(cast)), (cast.participant, cast.statement)), shape=shape)[placed]
            for cast in (votes[votes.value == AGREE], votes[votes.value == DISAGREE])
        )
        return cls(
            MapPositions(*(axes[placed] for axes in fit_map(votes, shape))), agrees, disagrees
        )

    def split(self, count: int, min_size: int, seed: int) -> Labels | None:
        """A group for each participant, largest group first; `None` if some would be too small.

        Two groups usually cut a spectrum. Cautious positions then leave a doubtful member with the
        larger side, which keeps the cut in place from one sample of votes to the next. Among more
        groups they would leave that member with whichever lies nearest the middle of the map, so
        there the votes themselves have the last word.
        """
        points = self.positions.cautious if count == 2 else self.positions.likely
        labels = cluster(points, count, min_size, np.random.default_rng(seed))
        if labels is None:
            return None
        if (
            count > 2
            and smallest(classes := self._latent_classes(labels, count), count) >= min_size
        ):
            labels = classes
        return largest_first(labels)

    def separation(self, labels: Labels) -> float:
        """How far apart the groups are, judged by the half of each that voted most."""
        sides = self._sides()
        typical = np.array([np.median(sides[labels == group]) for group in range(labels.max() + 1)])
        known = sides >= typical[labels]
        return separation(self.positions.likely[known], labels[known])

    def votes_per_line(self) -> float:
        """The geometric mean of the votes in a typical vote's row and in its column.

        A pattern shows above the noise of a sparse matrix once it is strong against this.
        """
        cast = self.agrees + self.disagrees
        rows, columns = (np.sum(cast.sum(axis=axis) ** 2) for axis in (1, 0))
        return float(np.sqrt(rows * columns) / max(cast.nnz, 1))

    def readiness_correlation(self) -> float:
        """How closely the map's main axis follows the mere readiness to agree, from 0 to 1."""
        sides, cast = self._sides(), self.agrees + self.disagrees
        usual = self.agrees.sum(axis=0) / cast.sum(axis=0).clip(1)
        readiness = (self.agrees.sum(axis=1) - cast @ usual) / (sides + _PRIOR_VOTES)
        known = sides >= np.median(sides)
        (across, both), (_, along) = np.cov(readiness[known], self.positions.likely[known, 0])
        return float(abs(both) / max(np.sqrt(across * along), 1e-12))

    def held_out_z(self, labels: Labels, whole: Self) -> float:
        """How well the groups predict the votes that `whole` has and this sample lacks.

        It is a z-score, standard normal if who is in which group has no bearing on those votes.
        """
        belonging = np.eye(labels.max() + 1)[labels]
        expected = self._rates(belonging)
        agree = (whole.agrees - self.agrees).T @ belonging
        sides = agree + (whole.disagrees - self.disagrees).T @ belonging
        cast = sides.sum(axis=1, keepdims=True).clip(1)
        expected -= (expected * sides).sum(axis=1, keepdims=True) / cast
        rate = agree.sum(axis=1, keepdims=True) / cast
        variance = np.sum(expected**2 * sides * rate * (1 - rate) * cast / (cast - 1).clip(1))
        return float(np.sum(expected * agree) / max(np.sqrt(variance), 1e-9))

    def _rates(self, belonging: Floats) -> Floats:
        """Approval by statement and group, drawn towards everyone's where votes are few."""
        agree = self.agrees.T @ belonging
        sides = agree + self.disagrees.T @ belonging
        usual = (agree.sum(axis=1, keepdims=True) + 0.5) / (sides.sum(axis=1, keepdims=True) + 1)
        return np.asarray((agree + _PRIOR_VOTES * usual) / (sides + _PRIOR_VOTES))

    def _sides(self) -> NDArray[np.intp]:
        return np.diff(self.agrees.indptr).astype(np.intp) + np.diff(self.disagrees.indptr)

    def _latent_classes(self, labels: Labels, count: int) -> Labels:
        """Move each participant to the group whose approval rates best explain their votes."""
        belonging = np.eye(count)[labels]
        for _ in range(_CLASS_ROUNDS):
            rate = self._rates(belonging)
            fit = self.agrees @ np.log(rate) + self.disagrees @ np.log1p(-rate)
            belonging = softmax(fit + np.log(belonging.sum(axis=0) + 1), axis=1)
        return np.asarray(belonging.argmax(axis=1))

"""Community Stability: whether the clusters in the real votes survive their completion."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import aslinearoperator, svds
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from dissensus.auditing.ward import ward
from dissensus.data.votes import NONE, Votes
from dissensus.inference.accuracy import Floats
from dissensus.inference.protocol import Indices
from dissensus.landscape.clustering import adjusted_rand_index
from dissensus.threads import spans

Signs = NDArray[np.int8]

FEWEST_VOTES = 10
DIMENSIONS = 4
MOST_COMMUNITIES = 10
MOST_MEMBERS = 3000  # the silhouette needs memory for every pair

_SPARSE = 0.1
_ROWS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Communities:
    """The clusters in the observed votes of `members`. Without two clusters, `labels` is `None`."""

    members: Indices
    votes: Signs  # members by statements, with 0 for no vote
    labels: Indices | None

    def stability(self, inferred: Signs) -> float:
        """The adjusted Rand index against as many clusters found once `inferred` fills the gaps."""
        if self.labels is None:
            return np.nan
        completed = np.where(self.votes == 0, inferred, self.votes)
        tree = ward(spectral_embedding(completed))
        return adjusted_rand_index(self.labels, tree.cut(int(self.labels.max())))


def find_communities(votes: Votes, shape: tuple[int, int]) -> Communities:
    """Cluster the people with enough agrees and disagrees, choosing the number by silhouette."""
    members = np.flatnonzero(np.bincount(votes.participant) >= FEWEST_VOTES)
    members = np.sort(np.random.default_rng(0).permutation(members)[:MOST_MEMBERS])
    row = np.full(shape[0], NONE)
    row[members] = np.arange(len(members))
    theirs = votes[row[votes.participant] != NONE]
    signs = np.zeros((len(members), shape[1]), np.int8)
    signs[row[theirs.participant], theirs.statement] = theirs.value
    if len(members) <= DIMENSIONS:
        return Communities(members, signs, None)
    points = spectral_embedding(signs)
    tree, distances = ward(points), cdist(points, points)
    counts = range(2, min(MOST_COMMUNITIES, len(members) - 1) + 1)
    cuts = [cut for count in counts if (cut := tree.cut(count)).max() > 1]
    labels = max(cuts, key=lambda cut: silhouette(distances, cut), default=None)
    return Communities(members, signs, labels)


def spectral_embedding(signs: Signs) -> Floats:
    """Each row's direction on the leading eigenvectors of the normalised signed bipartite graph.

    They are singular vectors of the votes divided by the roots of both degrees (Kunegis et al.,
    2010), and each counts by its singular value. Adding the mean degree to each degree and keeping
    only directions (Qin and Rohe, 2013) stops rarely seen statements from taking over the axes.
    """
    is_sparse = np.count_nonzero(signs) < _SPARSE * signs.size
    matrix: Any = csr_array(signs, dtype=np.float32) if is_sparse else signs.astype(np.float32)
    degrees = ((signs != 0).sum(axis=axis, dtype=np.int32) for axis in (1, 0))
    of_rows, of_columns = ((degree + degree.mean()).astype("f") ** -0.5 for degree in degrees)
    scale = [aslinearoperator(diags_array(side)) for side in (of_rows, of_columns)]
    with threadpool_limits(1, "blas"):  # so that the thread count cannot settle a near tie
        normalised = scale[0] @ aslinearoperator(matrix) @ scale[1]
        *_, axes = svds(normalised, DIMENSIONS, rng=np.random.default_rng(0))
        # With few enough digits in the axes the sums are exact, so people with identical votes
        # stay at one point, which no cut can then divide.
        axes = axes.T * of_columns[:, None].astype(float)
        axes = np.rint(axes * 2**30 / abs(axes).max())
        points = np.vstack([signs[rows] @ axes for rows in spans(len(signs), _ROWS_AT_ONCE)])
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True).clip(1))


def silhouette(distances: Floats, labels: Indices) -> float:
    """Rousseeuw's mean silhouette. Someone alone in a cluster scores 0."""
    _, label, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    member = np.eye(len(sizes), dtype=bool)[label]
    totals = distances @ member.astype(float)
    within = totals[member] / (sizes[label] - 1).clip(1)
    nearest = np.where(member, np.inf, totals / sizes).min(axis=1)
    scores = (nearest - within) / np.maximum(nearest, within)
    return float(np.mean(scores * (sizes[label] > 1)))

"""A normal likelihood of the items' strengths, and draws from its posterior, at any size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.typing import NDArray
from scipy.sparse import diags_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from dissensus import progress
from dissensus.data.answers import Positions
from dissensus.data.arrays import sorted_with_order
from dissensus.threads import spans

Reals = NDArray[np.floating[Any]]
Matrix = Any  # an array, or one of SciPy's sparse arrays
Product = Callable[[Reals], Reals]

MOST_DENSE = 1_000  # items; beyond, nothing of items × items is stored
_CELLS_AT_ONCE = 2**21
_SPREADS = np.geomspace(0.01, 100, 120)  # of strengths, in units of one vote's noise


def totals(group: Positions, values: NDArray[Any], groups: int = 0) -> Reals:
    """The sum of the values in each group."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def grouped(keys: Positions) -> tuple[Positions, Positions]:
    """The distinct keys in order and each key's position among them, as `np.unique` but faster.

    >>> grouped(np.array([70, 5, 70]))
    (array([ 5, 70]), array([1, 0, 1]))
    """
    if (bound := int(keys.max(initial=0)) + 1) <= 4 * len(keys):
        used = np.zeros(bound, dtype=bool)
        used[keys] = True
        return np.flatnonzero(used), (np.cumsum(used) - 1)[keys]
    ordered, order = sorted_with_order(keys)
    new, position = np.diff(ordered, prepend=-1) != 0, np.empty(len(keys), dtype=np.intp)
    position[order] = np.cumsum(new) - 1
    return ordered[new], position


def antithetic(half: Reals, count: int) -> Reals:
    """Each row followed by its opposite, up to `count` rows."""
    return np.stack([half, -half], axis=1).reshape(2 * len(half), -1)[:count]


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log-likelihood `score @ s - s @ H @ s / 2` of strengths s, for votes of unit variance.

    The information H is `base - sum(F.T @ F for F in factors)`, which stays as sparse as the
    votes. For few items it is multiplied out, and `base` is all of it.
    """

    base: Matrix
    score: Reals
    factors: tuple[Matrix, ...] = ()

    @classmethod
    def of(cls, diagonal: Reals, score: Reals, links: Matrix = None) -> "Likelihood":
        """With `H = diag(diagonal) - links - links.T`."""
        base: Matrix
        if len(score) > MOST_DENSE:
            base = diags_array(diagonal, format="csr")
        else:
            base, links = np.diag(diagonal), None if links is None else links.toarray()
        return cls(base if links is None else base - links - links.T, score)

    @property
    def is_dense(self) -> bool:
        return isinstance(self.base, np.ndarray)

    def integrating(self, cross: Matrix, score: Reals) -> "Likelihood":
        """Integrate out other parameters, scaled to unit precision: the Schur complement.

        `cross` is their information with the strengths, and `score` their own.
        """
        remaining = self.score - cross.T @ score
        if self.is_dense:
            return Likelihood(self.base - _gram(cross), remaining)
        return Likelihood(self.base, remaining, (*self.factors, cross))

    @cached_property
    def diagonal(self) -> Reals:
        absorbed = sum((factor * factor).sum(axis=0) for factor in self.factors)
        return np.asarray(self.base.diagonal() - absorbed).clip(min=0)

    def times(self, vectors: Reals) -> Reals:
        product: Reals = self.base @ vectors
        for factor in self.factors:
            product -= factor.T @ (factor @ vectors)
        return product

    def mode(self, shrinkage: float = 0) -> Reals:
        """`(H + shrinkage I)⁻¹ score`: with no shrinkage, the shortest least-squares solution."""
        ridge, size = max(shrinkage, 1e-9 * max(self.diagonal.max(), 1)), len(self.score)
        if self.is_dense:
            return np.asarray(np.linalg.solve(self.base + ridge * np.eye(size), self.score))
        precision = LinearOperator((size, size), lambda x: self.times(x) + ridge * x, dtype=float)
        jacobi = diags_array(1 / (self.diagonal + ridge))
        return np.asarray(cg(precision, self.score, rtol=1e-7, maxiter=2_000, M=jacobi)[0])

    def regressing(self, score: Reals) -> Reals:
        """The strengths that best mimic something whose cross-information with them is `score`."""
        return replace(self, score=score).mode()

    def shrinkage(self, mode: Reals, before: float, noise: float) -> float:
        """One step of MacKay's (1992) update for `noise / prior variance`."""
        determined = np.sum(self.diagonal / (self.diagonal + before))
        return float(noise * (determined + 1) / (mode @ mode + 1))


def _gram(matrix: Matrix) -> Reals:
    rows, columns = matrix.shape
    if isinstance(matrix, np.ndarray):
        return np.asarray(matrix.T @ matrix)
    if 20 * matrix.nnz < rows * columns:
        return np.asarray((matrix.T @ matrix).toarray())
    blocks = (matrix[span].toarray() for span in spans(rows, _CELLS_AT_ONCE // columns))
    return np.asarray(sum(block.T @ block for block in blocks))


Piece = tuple[slice, Reals, Reals]
"""Some of the draws: which, their means, and their deviations for votes of unit variance."""


def posterior_mean(likelihood: Likelihood, noise: float) -> Reals:
    """That of `posterior`, for less work."""
    if not likelihood.is_dense:
        return _with_learnt_spread(likelihood, noise)[0]
    _, _, chances, means = _on_grid(likelihood, noise)
    return chances @ means


def posterior(
    likelihood: Likelihood, noise: float, normal: Reals, rng: np.random.Generator
) -> tuple[Reals, Iterator[Piece]]:
    """The mean and draws under `s ~ N(0, spread² noise I)`, given normal numbers, draws × items.

    Deviations take the symmetric square root of the covariance, so that reordering the items and
    their normal numbers only reorders the draws.
    """
    if likelihood.is_dense:
        return _by_eigenvectors(likelihood, noise, normal, rng)
    return _by_polynomial(likelihood, noise, normal)


def _on_grid(likelihood: Likelihood, noise: float) -> tuple[Reals, Reals, Reals, Reals]:
    """The eigenvectors; and for each spread their precisions, its chance, and the mean under it."""
    information, directions = np.linalg.eigh(likelihood.base)
    seen = information > 1e-9 * max(information[-1], 1e-9)
    score = likelihood.score @ directions * seen
    precisions = information * seen + _SPREADS[:, None] ** -2
    fit = score**2 / noise / precisions - np.log(precisions * _SPREADS[:, None] ** 2)
    chances = softmax(fit.sum(axis=1) / 2 + np.log(_SPREADS / (1 + _SPREADS**2)))
    return directions, precisions, chances, score / precisions @ directions.T


def _by_eigenvectors(
    likelihood: Likelihood, noise: float, normal: Reals, rng: np.random.Generator
) -> tuple[Reals, Iterator[Piece]]:
    """The spread has a half-Cauchy prior, and is integrated out on a grid."""
    directions, precisions, chances, means = _on_grid(likelihood, noise)
    levels = (rng.permutation(len(normal)) + 0.5) / len(normal)
    spread = np.searchsorted(np.cumsum(chances), levels)

    def pieces() -> Iterator[Piece]:
        for span in spans(len(normal), _CELLS_AT_ONCE // len(directions)):
            deviations = normal[span] @ directions / np.sqrt(precisions)[spread[span]]
            yield span, means[spread[span]], deviations @ directions.T

    return chances @ means, pieces()


def _with_learnt_spread(likelihood: Likelihood, noise: float) -> tuple[Reals, float]:
    """The mode, and the shrinkage under which it is that."""
    shrinkage = 1.0
    for _ in range(30):
        mean = likelihood.mode(shrinkage)
        before, shrinkage = shrinkage, likelihood.shrinkage(mean, shrinkage, noise)
        if abs(shrinkage / before - 1) < 0.005:
            break
    return mean, before


def _by_polynomial(
    likelihood: Likelihood, noise: float, normal: Reals
) -> tuple[Reals, Iterator[Piece]]:
    """So many items fix the spread. The root is a Chebyshev series in the scaled precision."""
    (mean, shrinkage), size = _with_learnt_spread(likelihood, noise), len(likelihood.score)
    scale = 1 / np.sqrt(likelihood.diagonal + shrinkage)[:, None]

    def scaled(vectors: Reals) -> Reals:
        vectors = scale * vectors
        return np.asarray(scale * (likelihood.times(vectors) + shrinkage * vectors))

    # The weakest direction is that of all strengths together, so the search starts near it.
    extremes, _ = lanczos(lambda x: scaled(x[:, None])[:, 0], 1 / scale[:, 0] + normal[0])
    low, high = 0.8 * extremes[0], 1.05 * extremes[-1]
    degree = min(int(2.5 * np.sqrt(high / low)) + 1, 200)
    root = Chebyshev.interpolate(lambda x: 1 / np.sqrt(x), degree, domain=[low, high])

    def pieces() -> Iterator[Piece]:
        for span in progress.track(spans(len(normal), _CELLS_AT_ONCE // size // 4), "Drawing"):
            start = np.ascontiguousarray(normal[span].T, dtype=float)
            yield span, mean, (scale * _chebyshev(root, scaled, start)).T

    return mean, pieces()


def _chebyshev(series: Chebyshev, product: Product, vectors: Reals) -> Reals:
    """`series(A) @ vectors` by the three-term recurrence, given `product(x) = A @ x`."""
    shift, stretch = series.mapparms()
    earlier, latest = vectors, stretch * product(vectors) + shift * vectors
    total = series.coef[0] * earlier + series.coef[1] * latest
    for coefficient in series.coef[2:]:
        earlier, latest = latest, 2 * stretch * product(latest) + 2 * shift * latest - earlier
        total += coefficient * latest
    return np.asarray(total)


def lanczos(product: Product, start: Reals, steps: int = 40) -> tuple[Reals, Reals]:
    """Approximate eigenvalues of a symmetric matrix, ascending, and the vector of the largest.

    Unlike ARPACK it never restarts at random, so equal eigenvalues give the same vector each time.
    """
    steps = min(steps, len(start))
    basis, projected = np.zeros((steps, len(start))), np.zeros((steps, steps))
    for step in range(steps):
        if (length := np.linalg.norm(start)) < 1e-7 and step:
            steps = step
            break
        basis[step], so_far = start / length, basis[: step + 1]
        start = product(basis[step])
        projected[step, : step + 1] = so_far @ start
        start = start - projected[step, : step + 1] @ so_far
        start -= so_far @ start @ so_far  # a second pass keeps the basis orthogonal
    values, vectors = np.linalg.eigh(projected[:steps, :steps])
    return values, vectors[:, -1] @ basis[:steps]

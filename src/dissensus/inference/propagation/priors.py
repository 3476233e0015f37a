"""Hierarchical priors: what to expect of a participant or statement before seeing its votes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.inference.propagation.probit import Floats
from dissensus.inference.propagation.regressions import Normals, Prior

_MOST_DIRECTIONS, _MOST_EXACT, _POWER_ROUNDS = 384, 1024, 3
_CONSTANT = 1e-3  # a feature that varies less than this is left out
_EXPLAINED = np.geomspace(0.01, 100, 24)  # by covariates, as a multiple of the variance left
_SCATTER = 1.5  # the standard deviation of the logarithms of related variances
_FIRST_VARIANCE = 0.6  # wide, until the factors have found their directions
_PRIOR_ROWS, _PRIOR_VARIANCE = 6, 0.2
_LARGEST_VARIANCE = 4  # votes that follow a rule without fail would have it grow for ever
_LEAST_INFORMATION = 0.1  # keeps Newton's steps short where the votes say almost nothing
_STRIDE = 0.6  # of Newton's step, whose curvature is only approximate
_FULL_STRIDES = 16  # later steps shorten, since axes that are equally well known never hold still
_MOST_LEVERAGE = 0.9
_TIGHTEST = 1.5  # the log of the most that covariates may scale a precision by


def related_variances(grid: Floats, log_likelihood: Floats) -> tuple[Floats, float]:
    """The posterior of several variances on a geometric grid, and the log marginal likelihood.

    `log_likelihood` is grid points by variances. They scatter log-normally around a common one,
    whose prior is flat on its fourth root: open to large variances, but leaning to small.
    """
    logs, peak = np.log(grid.astype(float)), log_likelihood.max(axis=0)
    scatter = np.exp(-(((logs[:, None] - logs) / _SCATTER) ** 2) / 2) + 1e-12
    scatter /= scatter.sum(axis=1, keepdims=True)
    likelihood = np.exp(log_likelihood - peak, dtype=float)
    given_common = scatter @ likelihood
    joint = np.log(given_common).sum(axis=1) + logs / 4 - np.log(np.exp(logs / 4).sum())
    common = np.exp(joint - joint.max())
    weights = likelihood * (scatter.T @ (common[:, None] / given_common)) / common.sum()
    return weights, float(np.log(common.sum()) + joint.max() + peak.sum())


class Covariates:
    """A ridge regression on features of the rows, with the ridge integrated out."""

    def __init__(self, features: NDArray[Any], weight: Floats) -> None:
        """`weight` is how much, in proportion, is known of each row."""
        centred = features - weight @ features / weight.sum()
        if centred.shape[1] > _MOST_EXACT:
            centred = _leading(centred, weight)
        strength, directions = np.linalg.eigh((centred.T * weight) @ centred)
        kept = np.flatnonzero(strength > _CONSTANT**2 * len(weight))[-_MOST_DIRECTIONS:]
        variance = max(strength[kept].sum() / weight.sum(), _CONSTANT)
        self._features = (centred @ directions[:, kept] / variance**0.5).astype(np.float32)
        self._squares, self._weight = self._features**2, weight[:, None]
        self._strength = strength[kept, None] / variance

    def fit(self, target: Floats, information: Floats) -> Floats:
        """For each column of pseudo-observations, each row's prediction from all the other rows.

        A row's precision is its weight times the column's `information`, and `target` is already
        multiplied by that.
        """
        score, certainty = self._features.T @ target, self._strength * information
        grid = _EXPLAINED[:, None, None]
        variance = grid / (1 + certainty * grid)
        likelihood = (score**2 * variance - np.log1p(certainty * grid)).sum(axis=1) / 2
        variance = np.einsum("gk,gfk->fk", related_variances(_EXPLAINED, likelihood)[0], variance)
        fitted, doubt = (
            self._features @ (score * variance).astype("f"),
            self._squares @ variance.astype("f"),
        )
        leverage = np.minimum(doubt * self._weight * information.astype("f"), _MOST_LEVERAGE)
        return np.asarray((fitted - doubt * target) / (1 - leverage))


def _leading(features: Floats, weight: Floats) -> Floats:
    """The rows on about the strongest directions, by subspace iteration.

    Its time is linear in the features, where that of finding them exactly is cubic.
    """
    basis = np.random.default_rng(0).standard_normal((features.shape[1], _MOST_DIRECTIONS), "f")
    for _ in range(_POWER_ROUNDS):
        basis = np.linalg.qr(features.T @ (features @ basis * weight[:, None])).Q
    return np.asarray(features @ basis)


class Population:
    """The normal distribution that the rows come from, learnt by empirical Bayes.

    A row's mean is what covariates predict from the other rows, so the covariance includes the
    error of that prediction. It lets factors that the votes do not need fade.
    """

    def __init__(self, centre: Floats, cells: NDArray[Any], features: Sequence[Floats]) -> None:
        """`cells` is how many each row has."""
        self.centre = centre.astype(np.float32)
        self.covariance = np.eye(len(centre)) * _FIRST_VARIANCE
        self.weight = ((cells + 0.1) / (cells + 10)).astype(np.float32)
        self.weight /= self.weight.mean()
        self.covariates = [Covariates(block, self.weight) for block in features if block.size]
        self._steps = 0
        self._fitted: dict[int, Floats] = {}
        self._log_tightness = np.zeros(len(cells), np.float32)

    @property
    def prior(self) -> Prior:
        mean = sum(self._fitted.values(), np.tile(self.centre, (len(self.weight), 1)))
        precision = np.linalg.inv(self.covariance).astype(np.float32)
        return Prior(mean, precision[:, :, None], np.exp(self._log_tightness)[None])

    def learn(self, rows: Normals, *, intercept: bool = False, tightness: bool = False) -> None:
        """One step towards the parameters under which the votes are likeliest.

        The covariance takes MacKay's (1992) fixed-point step and the means take Newton's. Unlike
        those of EM, neither slows down where rows have few votes. `intercept` frees the last
        coefficient of the centre, and `tightness` lets the covariates scale each row's precision.
        """
        prior, size = self.prior, len(self.centre)
        covariance, (weight,) = rows.covariance[:, :size, :size], prior.weights
        mean_covariance = np.einsum("n,nab->ab", weight, covariance) / len(covariance)
        # On these axes the prior is standard, and the rows' mean information is diagonal.
        root = np.linalg.cholesky(self.covariance)
        whiten = np.linalg.inv(root)
        unknown, turn = np.linalg.eigh(whiten @ mean_covariance @ whiten.T)
        to_axes, from_axes = (whiten.T @ turn).astype("f"), (root @ turn).T.astype("f")
        known = (1 - unknown).clip(0)
        deviation = (rows.mean[:, :size] - prior.mean) @ to_axes
        score = deviation * weight[:, None]

        scatter = score.T @ deviation + _PRIOR_ROWS * _PRIOR_VARIANCE * to_axes.T @ to_axes
        scale = from_axes.T / np.sqrt(len(score) * known + _PRIOR_ROWS)
        variances, axes = np.linalg.eigh(scale @ scatter @ scale.T)
        self.covariance = (axes * variances.clip(max=_LARGEST_VARIANCE)) @ axes.T
        if tightness and self.covariates:
            seen = size - weight * np.einsum("nab,ab->n", covariance, prior.precisions[..., 0])
            self._learn_tightness(np.vecdot(score, deviation), seen)
        if intercept:
            along, cautious = to_axes[-1], known + _LEAST_INFORMATION * unknown
            gradient = score.sum(axis=0) @ along - self.centre[-1]
            self.centre[-1] += gradient / (len(score) * cautious @ along**2 + 1)
        information = ((known + _CONSTANT) * weight.mean()).astype("f")
        self._steps += 1
        stride = _STRIDE * min(_FULL_STRIDES / self._steps, 1) ** 3
        curvature = self.weight[:, None] * information
        for block, covariates in enumerate(self.covariates):
            before = self._fitted.get(block, np.zeros_like(score)) @ to_axes
            step = stride * (covariates.fit(score + curvature * before, information) - before)
            score -= curvature * step
            self._fitted[block] = (before + step) @ from_axes

    def _learn_tightness(self, distance: Floats, degrees: Floats) -> None:
        """Some groups are more of one mind than others. This is a log-linear variance model."""
        information = degrees.mean(keepdims=True) / 2 + _LEAST_INFORMATION
        score = (degrees - distance * degrees.sum() / max(distance.sum(), _CONSTANT)) / 2
        target = score + self.weight * information * self._log_tightness
        fitted = self.covariates[0].fit(target[:, None], information)
        self._log_tightness = fitted[:, 0].clip(-_TIGHTEST, _TIGHTEST)

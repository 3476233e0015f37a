"""What the model expects of the votes that nobody cast, summed over sets of participants.

Write s for the probability that a participant would take a side, p for that of then agreeing, and
q for that of both. A set's approval r is a weighted ratio of sums, so its error follows from the
sum of weight × (agrees - r × takes a side). That has two parts: the chance in each missing vote,
and the doubt about the statement's coefficients, which all of them share (the delta method).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.special import ndtri, owens_t

from dissensus import progress
from dissensus.data.consultation import Consultation
from dissensus.inference.canonical import hashed
from dissensus.inference.posterior import Answers, Posterior, every_pair
from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.threads import in_threads, spans

Mask = NDArray[np.bool_]

_STATEMENTS_AT_ONCE, _PEOPLE_AT_ONCE = 96, 512
# In a large consultation a sample of participants stands in for the rest. With this many for each
# vote that a statement has, sampling widens its interval by about one percent.
_SAMPLED_PER_VOTE, _LEAST_SAMPLE, _LEAST_SAMPLE_OF_A_SET = 16, 2048, 300
# The more votes a statement has, the more of its error is the model's own misfit, which the
# posterior does not hold. Without this allowance, 95% intervals cover about 94% of the time.
_MISFIT, _VOTES_FOR_HALF = 0.25, 100
_RAREST = 0.2  # dissenters for each time as many people as have voted


class Audience(NamedTuple):
    """Whose missing votes may be inferred: a few sets of people, and the one for each statement."""

    people: Mask  # sets by participants
    of_statement: Indices


class Totals(NamedTuple):
    """By statement and set, the weight of those who gave each answer or none."""

    agree: Floats
    disagree: Floats
    passes: Floats
    missing: Floats  # though they could have seen it
    not_asked: Floats

    @property
    def sides(self) -> Floats:
        return np.asarray(self.agree + self.disagree)


class Forecast(NamedTuple):
    """By statement and set of participants, once the missing votes are added to those cast."""

    approval: Floats
    variance: Floats
    deciding: Floats  # the weight of those who take a side
    slope: Floats  # the derivative of the approval by a shift in every leaning of the set


def forecast(
    consultation: Consultation,
    posterior: Posterior,
    weights: Floats,
    audience: Audience,
    counted: Totals,
) -> Forecast:
    """`weights` is participants by sets, and `counted` holds their sums."""
    votes, statements = consultation.votes, len(consultation.statements)
    cells = votes.participant, votes.statement
    seen = csc_array((np.ones(len(votes), bool), cells), shape=consultation.shape)
    received = np.diff(seen.indptr)
    totals = counted.agree, counted.sides, counted.missing
    found = Forecast(*np.empty((4, statements, weights.shape[1])))

    def fill(block: Indices, chance: Floats) -> None:
        sample = np.flatnonzero(hashed(np.arange(len(chance))) / 2.0**64 < chance)
        asked = audience.people[:, sample][audience.of_statement[block]]
        missing = asked & ~seen[:, block].tocsr()[sample].toarray().T
        sums = _Sums(posterior, block, received[block], weights.shape[1])
        for span in spans(len(sample), _PEOPLE_AT_ONCE):
            rows = sample[span]
            sums.add(rows, missing[:, span].astype("f"), weights[rows], chance[rows, None])
        for whole, part in zip(
            found, sums.forecast(*(total[block] for total in totals)), strict=True
        ):
            whole[block] = part
        task.done += len(block)

    with progress.task("Estimating approval", statements) as task:
        in_threads(lambda job: fill(*job), _blocks(received, weights))
    return found


def _blocks(votes: Indices, weights: Floats) -> Iterator[tuple[Indices, Floats]]:
    """Statements with about equally many votes, and each participant's chance to be sampled."""
    share = weights / weights.sum(axis=0).clip(1e-30)
    least, usual = _LEAST_SAMPLE_OF_A_SET * share.max(axis=1), weights.max(axis=1)
    wanted = np.maximum(_SAMPLED_PER_VOTE * votes, _LEAST_SAMPLE)
    sizes = 2 ** np.ceil(np.log2(np.minimum(wanted, 4 * len(weights))))
    for size in np.unique(sizes):
        chance = np.maximum(least, size * usual / max(usual.sum(), 1e-30)).clip(max=1).astype("f")
        alike = np.flatnonzero(sizes == size)
        yield from ((alike[span], chance) for span in spans(len(alike), _STATEMENTS_AT_ONCE))


class _Sums:
    """Running sums over the missing cells of some statements, by statement and set."""

    def __init__(self, posterior: Posterior, block: Indices, votes: Indices, sets: int) -> None:
        self._votes = votes[:, None]
        self._allowance = 1 + _MISFIT * self._votes / (self._votes + _VOTES_FOR_HALF)
        self._posterior = posterior
        self._columns = posterior.stages(block)
        self._moments = posterior.of_statements(block)
        size = posterior.columns.mean.shape[1]
        self._means = np.zeros((3, len(block), sets))  # of 1, s and q
        self._linear = np.zeros((2, len(block), sets))  # of s and q, under squared weights
        self._squares = np.zeros((3, len(block), sets))  # of s², sq and q²
        # The gradients of q by the first column, and of s and q by the second.
        self._gradients = np.zeros((2 * len(self._columns) - 1, len(block), sets, size), "f")

    def add(self, rows: Indices, missing: Floats, weights: Floats, chance: Floats) -> None:
        people = self._posterior.of_people(rows)
        agreeing, deciding, both = Answers.of(self._moments, people, every_pair)
        s = missing * deciding.probability if deciding else missing
        q, slopes = missing * both, [s * agreeing.slope]
        if deciding:
            slopes += [slope := missing * deciding.slope, slope * agreeing.probability]
        inflated = weights / chance
        self._means += np.stack([missing, s, q]) @ inflated
        self._linear += np.stack([s, q]) @ (inflated * weights)
        self._squares += np.stack([s * s, s * q, q * q]) @ (inflated**2 * (1 - 2 * chance))
        gradients = _triple_product(np.vstack(slopes), inflated, people.means[0])
        self._gradients += gradients.reshape(self._gradients.shape)

    def forecast(self, agree: Floats, sides: Floats, missing: Floats) -> Forecast:
        scale = missing / self._means[0].clip(1e-30) * (self._means[0] > 0)
        _, s, q = self._means
        # A sample may hold none of the few who did not vote. They are then like those who did.
        unsampled = missing * (scale == 0)
        p = np.where(s > 0, q / s.clip(1e-30), (agree + 0.5) / (sides + 1))
        # However one-sided the votes, a few dissenters may have been missed.
        rarest = _RAREST / (self._votes + 2)
        p, raised = p.clip(rarest, 1 - rarest), (rarest - np.minimum(p, 1 - p)).clip(0)
        added = scale * s + unsampled
        deciding = sides + added
        r = np.where(deciding > 0, (agree + added * p) / deciding.clip(1e-30), 0.5)

        (s_linear, q_linear), (ss, sq, qq) = self._linear, self._squares
        variance = (q_linear * (1 - 2 * r) + s_linear * r**2 + qq - 2 * r * sq + r**2 * ss).clip(0)
        of_agreeing, *of_deciding = self._gradients
        variance += raised * s_linear
        variance += _beyond_linear(p, self._doubt(0, of_agreeing) / s.clip(1e-9) ** 2) * s**2
        if of_deciding:
            variance += self._doubt(1, of_deciding[1] - r[..., None].astype("f") * of_deciding[0])
        variance = (variance * scale**2 + unsampled * r * (1 - r)) / deciding.clip(1e-30) ** 2
        shift = of_agreeing[..., self._posterior.people.mean.shape[1]]
        return Forecast(r, variance, deciding, shift * scale / deciding.clip(1e-30))

    def _doubt(self, stage: int, gradient: Floats) -> Floats:
        covariance = self._posterior.columns.covariance[self._columns[stage]]
        return np.asarray(np.vecdot(gradient @ covariance, gradient) * self._allowance, float).clip(
            0
        )


def _triple_product(slopes: Floats, weights: Floats, regressors: Floats) -> Floats:
    """Σ_i slopes[j, i] weights[i, g] regressors[i, k], through the smaller outer product."""
    (statements, people), sets = slopes.shape, weights.shape[1]
    if sets <= statements:
        outer = (weights[:, :, None] * regressors[:, None]).reshape(people, -1)
        return np.asarray(slopes @ outer).reshape(statements, sets, -1)
    outer = (slopes[:, None] * np.ascontiguousarray(regressors.T)).reshape(-1, people)
    return np.asarray(outer @ weights).reshape(statements, -1, sets).swapaxes(1, 2)


def _beyond_linear(mean: Floats, linear: Floats) -> Floats:
    """The variance of Φ(x) for a normal x, from its mean and the variance of its linear part."""
    mean = mean.clip(1e-6, 1 - 1e-6)
    z = ndtri(mean)
    correlation = (linear * 2 * np.pi * np.exp(z * z)).clip(max=1)
    variance = mean * (1 - mean) - 2 * owens_t(z, np.sqrt((1 - correlation) / (1 + correlation)))
    return np.asarray(variance.clip(0))

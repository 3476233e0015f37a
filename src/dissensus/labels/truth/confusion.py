"""A confusion matrix for each rater (Dawid and Skene, 1979), drawn toward the crowd's.

    P(· | state s, rater r) ~ Dirichlet(c m_rs),    m_rs(y) ∝ exp(discernment_r · x_sy + leaning_ry)

x is the crowd's confusion matrix, as logits. A rater with few ratings is that matrix, sharpened or
blurred and leaning toward their favourite labels. A rater with many has a matrix of their own.

With one state per label, the state is the truth. With several (subtypes, as in the EBCC of Li,
Rubinstein and Cohn, 2019), items that mislead the same raters gather in a state of their own, where
those raters' errors stop counting as evidence. Nothing ties such a state to the label that it
started from, so its truth is read off what discerning raters say in it.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from dissensus import progress
from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.labels.truth.fit import (
    DAMPING,
    Fit,
    best_concentration,
    held_out_sample,
    mean_log,
    softmax,
)
from dissensus.threads import in_threads, spans

Indicators: TypeAlias = "sparse.csr_array[np.float32]"

_ROUNDS = 20  # more were no better on simulated crowds
_CELLS_AT_ONCE = 2**17  # ratings × states, to stay in the cache
_IMAGINED_RATERS = 5  # with the two variances below
_DISCERNMENT_VARIANCE = 0.3
_LEANING_VARIANCE = 0.5
_SHARPNESS = 4  # a state in which raters are 2 to 1 for a label is 2⁴ to 1 to have it as its truth
_IMAGINED_GOLD = 5  # the known answers that this reading of a state is worth


def confusion(annotations: Annotations, gold: Levels, start: Floats, subtypes: int) -> Fit:
    """Fit from `start`, which is a first guess at the truth as items × labels."""
    labels, rated = len(annotations.labels), annotations.rated
    cell = (annotations.level * len(annotations.raters) + annotations.rater).astype(np.int32)
    given = _indicators(annotations, cell)
    blocks = _blocks(annotations, labels * subtypes)
    known = np.flatnonzero(gold != UNLABELLED)
    posterior = _first_states(annotations, start, subtypes)
    naming = np.repeat(np.eye(labels, dtype=np.float32), subtypes, axis=0)
    posterior[known] = softmax(_log(posterior[known]) + _log(naming.T[gold[known]]))
    crowd = _Crowd.alike(_counts(given, posterior, labels), naming)
    sample, concentration = held_out_sample(annotations, labels * subtypes), 10.0
    unseen = None
    for step in progress.track(range(_ROUNDS), "Fitting the raters"):
        counts = _counts(given, posterior, labels)
        expected = crowd.improved(counts, concentration)
        tables = _Tables(annotations, cell, posterior, counts, counts.sum(axis=0), expected)
        if unseen is not None and step % 3 == 2:
            score = partial(_held_out_score, tables, sample, unseen)
            concentration = best_concentration(score, concentration, len(cell))
        log_likelihood = tables.log_likelihood(concentration)
        evidence = np.vstack(in_threads(partial(_evidence, log_likelihood), blocks))
        shares = rated.astype(np.float32) @ posterior + 1
        log_prior = np.log(shares / shares.sum())
        if subtypes > 1:
            naming = _naming(crowd.profiles(expected), posterior[known], gold[known])
        logits = log_prior + evidence
        logits[known] += _log(naming.T[gold[known]])
        if step % 3 == 1:
            unseen = softmax(logits[annotations.item[sample]] - log_likelihood(sample))
        posterior = DAMPING * posterior + (1 - DAMPING) * softmax(logits)
    return Fit(annotations, gold, log_prior, evidence, log_likelihood, naming)


def _log(chances: Floats) -> Floats:
    """With zero so far down that no number of ratings outweighs it."""
    return np.log(chances, out=np.full_like(chances, -1e9), where=chances > 0)


def _indicators(annotations: Annotations, cell: Positions) -> Indicators:
    """Items × (label, rater), with a one for each rating."""
    starts = np.r_[0, np.cumsum(annotations.item_sizes)].astype(np.int32)
    shape = len(annotations.items), len(annotations.labels) * len(annotations.raters)
    return sparse.csr_array((np.ones(len(cell), np.float32), cell, starts), shape=shape)


def _counts(given: Indicators, posterior: Floats, labels: int) -> Floats:
    """Labels × raters × states: how often each rater is expected to have given each label."""
    return np.asarray(given.T @ posterior).reshape(labels, -1, posterior.shape[1])


class _Block(NamedTuple):
    """The ratings of some consecutive items."""

    ratings: slice
    of_items: Indicators  # items × these ratings


def _blocks(annotations: Annotations, states: int) -> list[_Block]:
    starts = np.r_[0, np.cumsum(annotations.item_sizes)].astype(np.int32)
    items, blocks = len(annotations.items), []
    for span in spans(items, _CELLS_AT_ONCE * items // (states * len(annotations.level))):
        edges = starts[span.start : span.stop + 1]
        size = edges[-1] - edges[0]
        ones = np.ones(size, np.float32), np.arange(size, dtype=np.int32), edges - edges[0]
        matrix = sparse.csr_array(ones, shape=(len(edges) - 1, size))
        blocks.append(_Block(slice(edges[0], edges[-1]), matrix))
    return blocks


def _evidence(log_likelihood: "partial[Floats]", block: _Block) -> Floats:
    return np.asarray(block.of_items @ log_likelihood(block.ratings))


def _first_states(annotations: Annotations, start: Floats, subtypes: int) -> Floats:
    """Items × states. A label's subtypes start a little apart, from contested items to clear."""
    if subtypes == 1:
        return start.copy()
    votes = annotations.item_counts / np.maximum(annotations.item_sizes, 1)[:, None]
    place = np.empty(start.shape)
    for label, (share, mass) in enumerate(zip(votes.T, start.T * annotations.rated, strict=True)):
        _, tied = np.unique(share, return_inverse=True)
        masses = np.bincount(tied, mass + 1e-9)
        place[:, label] = ((np.cumsum(masses) - masses / 2) / masses.sum())[tied]
    tilt = np.linspace(-1, 1, subtypes) * (2 * place[:, :, None] - 1)
    states = start[:, :, None] * (1 + 0.6 * tilt) / subtypes
    return states.reshape(len(start), -1).astype(np.float32)


class _Tables(NamedTuple):
    """A round's counts, from which each rating's likelihood is worked out without its own part."""

    annotations: Annotations
    cell: Positions  # per rating, its (label, rater)
    posterior: Floats  # items × states
    counts: Floats  # labels × raters × states
    totals: Floats  # raters × states
    expected: Floats  # m, as labels × raters × states

    def log_likelihood(self, concentration: float) -> "partial[Floats]":
        above = (self.counts + concentration * self.expected).reshape(-1, self.counts.shape[2])
        return partial(self._log_likelihood, above, self.totals + concentration)

    def _log_likelihood(self, above: Floats, below: Floats, ratings: Positions | slice) -> Floats:
        own = self.posterior.take(self.annotations.item[ratings], axis=0)
        chances = above.take(self.cell[ratings], axis=0)
        chances -= own
        chances /= np.subtract(below.take(self.annotations.rater[ratings], axis=0), own, out=own)
        return np.log(np.maximum(chances, 1e-6, out=chances), out=chances)


def _held_out_score(
    tables: _Tables, sample: Positions, unseen: Floats, concentration: float
) -> float:
    return mean_log(unseen, np.exp(tables.log_likelihood(concentration)(sample)))


def _naming(profiles: Floats, posterior: Floats, gold: Levels) -> Floats:
    """States × labels: P(truth | state), from the raters' answers and from any known items."""
    named = _IMAGINED_GOLD * softmax(_SHARPNESS * np.log(profiles))
    np.add.at(named.T, gold, posterior)
    return np.asarray(named / named.sum(axis=1, keepdims=True))


@dataclass(eq=False)
class _Crowd:
    """The mean m of each rater's Dirichlet prior, fitted by empirical Bayes."""

    logits: Floats  # x, as labels × states
    plain_logits: Floats  # their prior mean: the state's own label is likeliest, the rest equal
    discernment: Floats  # per rater, around 1
    leaning: Floats  # labels × raters, around 0
    say: Floats  # per rater, from 0 with no rating to 1 with many
    discernment_variance: float = _DISCERNMENT_VARIANCE
    leaning_variance: float = _LEANING_VARIANCE

    @classmethod
    def alike(cls, counts: Floats, naming: Floats) -> "_Crowd":
        labels, raters, _ = counts.shape
        sizes = counts.sum(axis=(0, 2))
        logits = np.log(1 / (1 + sizes / 10) @ counts + 3 * naming.T + 2 / labels)
        plain = (naming.T - 1 / labels) * float(1.5 + np.log(labels / 2) / 2)
        traits = np.ones(raters, np.float32), np.zeros((labels, raters), np.float32)
        return cls(logits - logits.mean(axis=0), plain, *traits, sizes / (sizes + 10))

    def chances(self) -> Floats:
        """m, as labels × raters × states."""
        odds = self.discernment[:, None] * self.logits[:, None, :]
        odds += self.leaning[:, :, None]
        np.exp(np.clip(odds, -30, 30, out=odds), out=odds)
        odds /= odds.sum(axis=0)
        return odds

    def profiles(self, chances: Floats) -> Floats:
        """States × labels: what raters say, each counted by their discernment."""
        weight = self.say * np.maximum(self.discernment, 1e-3)
        return np.asarray(weight @ chances / weight.sum()).T

    def improved(self, counts: Floats, concentration: float) -> Floats:
        """Take a Newton step in each kind of parameter, and give the new `chances`."""
        totals = counts.sum(axis=0)
        # However many ratings a row has, it tells no more about its prior mean than c + 1 would.
        worth = np.minimum((1 + concentration) / (totals + concentration), 1)
        counts, totals = counts * worth, totals * worth
        self._improve_discernment(counts, totals, self.chances())
        self._improve_leaning(counts, totals, self.chances())
        expected = totals * self.chances()
        slope = self.discernment @ (counts - expected) - (self.logits - self.plain_logits)
        self.logits += np.clip(slope / (self.discernment**2 @ expected + 1), -1, 1)
        self.logits -= self.logits.mean(axis=0)
        return self.chances()

    def _improve_discernment(self, counts: Floats, totals: Floats, chances: Floats) -> None:
        mean, square = (np.einsum("krs,ks->rs", chances, self.logits**power) for power in (1, 2))
        slope = np.einsum("krs,ks->r", counts, self.logits) - np.einsum("rs,rs->r", totals, mean)
        slope -= (self.discernment - 1) / self.discernment_variance
        curvature = np.einsum("rs,rs->r", totals, square - mean**2) + 1 / self.discernment_variance
        self.discernment += np.clip(slope / curvature, -0.5, 0.5)
        scatter = (self.discernment - 1) ** 2 + 1 / curvature
        self.discernment_variance = self._pooled(scatter, _DISCERNMENT_VARIANCE)

    def _improve_leaning(self, counts: Floats, totals: Floats, chances: Floats) -> None:
        expected = np.einsum("krs,rs->kr", chances, totals)
        slope = np.einsum("krs->kr", counts) - expected - self.leaning / self.leaning_variance
        # Leaving out the covariance between labels overstates the curvature, which is safe.
        self.leaning += np.clip(slope / (expected + 1 / self.leaning_variance), -1, 1)
        curvature = expected - np.einsum("krs,krs,rs->kr", chances, chances, totals)
        scatter = self.leaning**2 + 1 / (curvature + 1 / self.leaning_variance)
        self.leaning_variance = self._pooled(scatter.mean(axis=0), _LEANING_VARIANCE)

    def _pooled(self, scatter: Floats, imagined: float) -> float:
        active = scatter[self.say > 0]
        total = active.sum() + _IMAGINED_RATERS * imagined
        return float(total / (len(active) + _IMAGINED_RATERS))

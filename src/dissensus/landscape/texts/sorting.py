"""Sorting texts by subject.

Regularised spectral clustering (Qin and Rohe, 2013) finds the subjects, since it joins texts that
share no term but have the same neighbours. Each text then moves to the subject most like it.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax

from dissensus.data.votes import NONE
from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.landscape.clustering import Labels, k_means
from dissensus.landscape.texts.terms import Terms, unit_rows

MOST_THEMES = 60

_THEMES_PER_ROOT = 1.5  # of the number of texts
_FUNCTION_WORDS, _WORD_PAIRS = 0.9, 0.6  # their weights, beside that of terms
_RARITY, _TOPICALITY = 1.5, 0.3  # powers
_SHARPNESS = 4  # the power of the singular values, so that the last dimensions matter little
_TWINS = 0.7  # terms that share this much of their texts are one expression
_PRIOR_PAIRS, _PRIOR_LIFT = 30, 2
_MOST_TESTED = 2000  # terms, since every pair of them is counted
_STARTS, _ROUNDS, _CONCENTRATION = 8, 8, 60
_COMMON, _FEWEST_COMMON, _IDLE, _DAMPING = 0.03, 15, 0.6, 0.25
_SAME_WORDS, _SAME_MEANING, _LEAST_LIKENESS = 0.5, 0.7, 0.04


def usual_count(texts: int) -> int:
    return min(round(_THEMES_PER_ROOT * texts**0.5), MOST_THEMES)


def topicality(terms: Terms) -> Floats:
    """For each term, how far it tells a text's subject: 0 if no other text has it.

    Texts with "traffic" share other terms more often than texts at random do, and texts with the
    town's name do not. That ratio is a kind of term strength (Wilbur and Sirotkin, 1992).
    """
    commonest, texts = np.argsort(-terms.frequency, kind="stable")[:_MOST_TESTED], len(terms.texts)
    shared = commonest[terms.frequency[commonest] > 1]
    present, frequency = terms.present[:, shared], terms.frequency[shared]
    together = (present.T @ present).tocoo()
    term, other, both = together.row, together.col, together.data
    twin = both >= _TWINS * np.maximum(frequency[term], frequency[other])
    worth, pairs = np.log((texts + 1) / frequency) ** 2, frequency * (frequency - 1)
    by_chance = pairs / max(texts * (texts - 1), 1) * worth

    def total(figure: Floats) -> Floats:
        return np.bincount(term, figure, len(shared))

    # Longer texts share more by chance.
    length = total(both * ~twin * worth[other]) / frequency / max(frequency @ worth / texts, 1e-9)
    expected = (by_chance.sum() - total(twin * by_chance[other])) * pairs * length**2
    found, prior = total(both * (both - 1) * ~twin * worth[other]), _PRIOR_PAIRS * by_chance.sum()
    lift = (found + _PRIOR_LIFT * prior) / (expected + prior)
    weights = (terms.frequency > 1).astype(float)
    weights[shared] = (lift - 1).clip(0.1, 1.5) ** _TOPICALITY / np.sqrt(total(twin))
    return weights


def sort_texts(terms: Terms, topical: Floats, rows: Indices, encoded: Floats | None) -> Labels:
    """A subject for each of these texts, or `NONE` where it has nothing in common with another."""
    weights, (words, pairs) = topical * _rarity(terms.present), terms.phrasing()
    every = np.r_[weights, _FUNCTION_WORDS * _rarity(words), _WORD_PAIRS * _rarity(pairs)]
    features = csr_array(hstack([terms.present, words, pairs], "csr"))[rows][:, every > 0]
    features, count = unit_rows(features, every[every > 0]), usual_count(len(rows))
    points, rng = _embedding(features, count), np.random.default_rng(0)
    vectors = unit_rows(terms.present[rows], weights)
    if encoded is None:
        labels = _merged(
            vectors, _refined(features, k_means(points, count, rng, _STARTS)), _SAME_WORDS
        )
        labels = np.where(vectors.sum(axis=1) > 0, labels, NONE)
    else:
        idle = (terms.frequency >= max(_COMMON * len(rows), _FEWEST_COMMON)) & (topical < _IDLE)
        meanings = _damped(encoded[rows], terms.present[rows][:, idle].toarray())
        points = unit(np.c_[points / 2, _leading(meanings, count, 1)])
        labels = _merged(meanings, k_means(points, count, rng, _STARTS), _SAME_MEANING)
    return np.where(np.bincount(labels - NONE)[labels - NONE] > 1, labels, NONE)


def members_of(labels: Labels) -> Floats:
    return np.asarray(labels[:, None] == np.arange(labels.max() + 1), np.float32)


def _rarity(present: csr_array) -> Floats:
    """Inverse document frequency, or 0 for what only one text has."""
    frequency = present.sum(axis=0)
    return np.asarray(np.log((present.shape[0] + 1) / frequency) ** _RARITY * (frequency > 1))


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))


def _damped(encoded: Floats, idle: Floats) -> Floats:
    """Centred, and with less of what some terms explain, or the town's name would be a theme."""
    centred, design = encoded - encoded.mean(axis=0), (idle - idle.mean(axis=0)).astype("f")
    return unit(centred - _DAMPING * design @ np.linalg.lstsq(design, centred)[0])


def _embedding(vectors: csr_array, size: int) -> Floats:
    degree = (vectors @ vectors.sum(axis=0) - 1).clip(0)
    scaled = csr_array(vectors / np.sqrt(degree + 0.3 * degree.mean() + 1e-9)[:, None])
    return _leading(scaled, size, _SHARPNESS)


def _leading(matrix: csr_array | Floats, size: int, power: int) -> Floats:
    """Rows in the leading singular directions, by subspace iteration (Halko and others, 2011)."""
    rng = np.random.default_rng(0)
    basis = rng.standard_normal((matrix.shape[0], min(size + 10, matrix.shape[0])), np.float32)
    for _ in range(3):
        for _ in range(2):
            basis = matrix @ (matrix.T @ basis)
        basis = np.linalg.qr(basis).Q
    squares, turn = np.linalg.eigh(basis.T @ (matrix @ (matrix.T @ basis)))
    scale = (squares[-size:].clip(0) / max(squares[-1], 1e-12)) ** (power / 2)
    return unit(basis @ turn[:, -size:] * scale)


def _refined(vectors: csr_array, labels: Labels) -> Labels:
    """Soft spherical k-means, in which no text counts towards a centre that it is compared with."""
    members, own = members_of(labels), (vectors * vectors).sum(axis=1)[:, None]
    for _ in range(_ROUNDS):
        sums = vectors.T @ members
        products = vectors @ sums
        rest = np.vecdot(sums.T, sums.T) - members * (2 * products - members * own)
        cosine = (products - members * own) / np.sqrt(rest.clip(1e-4))
        members = (members + softmax(_CONCENTRATION * cosine, axis=1)) / 2
    return np.asarray(members.argmax(axis=1))


def _merged(vectors: Any, labels: Labels, alike: float) -> Labels:
    """Join clusters whose texts are nearly as like each other's as their own."""
    members = members_of(labels)
    sums = vectors.T @ members
    products, sizes = (sums.T @ sums).astype(float), members.sum(axis=0)
    products -= np.diag((vectors * vectors).sum(axis=1) @ members)
    while True:
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        mean = products / pairs.clip(1)
        within = mean.diagonal().clip(_LEAST_LIKENESS)
        likeness = np.triu(mean / np.sqrt(np.outer(within, within)), 1)
        one, other = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[one, other] < alike:
            return labels
        labels = np.where(labels == other, one, labels)
        for table in (products, products.T, sizes):
            table[one] += table[other]
            table[other] = 0

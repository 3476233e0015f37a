"""Invented consultations whose every vote is known."""

import zlib
from dataclasses import replace

import numpy as np

from dissensus.data.consultation import Consultation, Statement
from dissensus.data.votes import Grouping

TOPICS = ("more buses and cycle lanes", "more roads and parking", "a cleaner river")


def two_camps(participants=120, statements=24, seen=0.4, seed=0):
    """The camps oppose each other on the first two topics, and both like the third.

    Gives the consultation and the probability of agreeing in every cell.
    """
    rng = np.random.default_rng(seed)
    camp, topic = np.arange(participants) % 2, np.arange(statements) % 3
    truth = np.array([[0.9, 0.1, 0.85], [0.1, 0.9, 0.85]])[camp][:, topic]
    votes = np.where(rng.random(truth.shape) < truth, 1, -1)
    consultation = replace(
        Consultation.from_matrix(np.where(rng.random(truth.shape) < seen, votes, np.nan)),
        details=tuple(Statement(f"Idea {n}: {TOPICS[t]}") for n, t in enumerate(topic)),
    )
    return consultation, truth


def camps_of(consultation):
    return Grouping(("left", "right"), np.arange(len(consultation.participants)) % 2)


def bag_of_words(texts):
    """An encoder that needs no model."""
    vectors = np.zeros((len(texts), 64))
    for row, text in enumerate(texts):
        for word in text.split():
            vectors[row, zlib.crc32(word.encode()) % 64] += 1
    return vectors


def whole_matrix(prediction, consultation):
    participants, statements = map(np.arange, consultation.shape)
    return prediction(participants[:, None], statements)


def drawn_leanings(posterior, rng):
    """Every participant's leaning in every column, in one draw from a posterior of `bayes`."""

    def drawn(rows):
        noise = rng.normal(size=(*rows.mean.shape, 1))
        return rows.mean + (np.linalg.cholesky(rows.covariance) @ noise)[..., 0]

    return np.c_[drawn(posterior.people), posterior.membership] @ drawn(posterior.columns).T

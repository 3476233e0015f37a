"""Invented votes whose truth is known."""

import numpy as np
from scipy.special import ndtr

from dissensus.data.consultation import Consultation


def cast(scores, rng):
    """A full matrix of votes, each agreeing with probability Φ(score)."""
    return np.where(rng.random(scores.shape) < ndtr(scores), 1.0, -1.0)


def blocs(sizes, statements, rng, apart=1.0):
    """A full matrix of votes from blocs of these sizes, and each participant's bloc."""
    bloc = np.repeat(np.arange(len(sizes)), sizes)
    views = rng.normal(0.3, 0.7, statements) + rng.normal(0, apart, (len(sizes), statements))
    return cast(views[bloc], rng), bloc


def unstructured(participants, statements, rng, readiness=0.0):
    """Statements differ in popularity, and people at most in how readily they agree."""
    scores = rng.normal(0.3, 0.7, statements) + rng.normal(0, readiness, (participants, 1))
    return cast(scores, rng)


def thinned(matrix, seen, rng):
    """A consultation that holds each vote with probability `seen`, which may vary by cell."""
    return Consultation.from_matrix(np.where(rng.random(matrix.shape) < seen, matrix, np.nan))


def late_statements_seen_less(shape, rng):
    """The chance of each vote when statements arrive over time and people differ in stamina."""
    arrival = rng.random((shape[0], 1))
    written = np.linspace(0, 0.9, shape[1]) ** 1.5
    return (arrival >= written) * (rng.lognormal(-1.2, 0.7, (shape[0], 1)) * (1 - written)).clip(
        0, 1
    )

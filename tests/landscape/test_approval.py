from typing import NamedTuple

import numpy as np
import pytest
from scipy.special import ndtr

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping
from dissensus.landscape.approval import estimate_approval
from dissensus.landscape.counts import everyone
from tests.landscape.simulate import cast, thinned


class KnownTruth(NamedTuple):
    """A posterior that is certain, and right."""

    left: np.ndarray
    right: np.ndarray
    draws: int = 100

    def factors(self, draw):
        return self.left.astype(np.float32), self.right.astype(np.float32)


def world(people, statements, rng):
    truth = KnownTruth(rng.normal(0.3, 1, (people, 2)), rng.normal(0, 0.8, (statements, 2)))
    return truth, truth.left @ truth.right.T


@pytest.mark.parametrize("people", [60, 3000], ids=["everyone", "sampled"])
def test_estimates_add_probabilities_to_the_votes_cast(people):
    rng = np.random.default_rng(0)
    truth, scores = world(people, 140, rng)
    matrix, seen = cast(scores, rng), rng.random(scores.shape) < 30 / people
    labels = ["few" if at < 8 else None if at < 12 else "many" for at in range(people)]
    votes = Consultation.from_matrix(np.where(seen, matrix, np.nan))
    (groups,) = estimate_approval(votes, truth, [Grouping.from_labels(labels)], rng=rng)
    filled = np.where(seen, matrix > 0, ndtr(scores))
    assert groups["few"].estimate == pytest.approx(filled[:8].mean(axis=0), abs=0.001)
    assert groups["many"].estimate == pytest.approx(filled[12:].mean(axis=0), abs=0.006)
    assert groups["many"].agree.tolist() == (seen & (matrix > 0))[12:].sum(axis=0).tolist()


def test_intervals_cover_the_chance_in_missing_votes_and_passes():
    rng = np.random.default_rng(1)
    truth, scores = world(300, 600, rng)
    matrix = cast(scores, rng) * (rng.random(scores.shape) < 0.6)
    votes = thinned(matrix, 0.3, rng)
    overall = estimate_approval(votes, truth, [everyone(votes)], rng=rng)[0]["everyone"]
    actual = (matrix > 0).sum(axis=0) / (matrix != 0).sum(axis=0)
    assert 0.92 < np.mean((overall.low <= actual) & (actual <= overall.high)) < 0.98


def test_when_everyone_voted_the_count_is_the_answer():
    rng = np.random.default_rng(2)
    votes = Consultation.from_matrix([[1]] * 3 + [[-1]] + [[0]] * 6)
    overall = estimate_approval(votes, world(10, 1, rng)[0], [everyone(votes)], rng=rng)[0][
        "everyone"
    ]
    assert [*overall.low, *overall.estimate, *overall.high] == [0.75] * 3

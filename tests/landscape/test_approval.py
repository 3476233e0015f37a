from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping
from dissensus.inference.bayes import bayes
from dissensus.landscape import forecast
from dissensus.landscape.counts import everyone
from dissensus.landscape.estimator import Estimator
from tests.inference.invented import drawn_leanings, whole_matrix
from tests.landscape.simulate import approval_in, at_random, holds, polite_passes


def fitted(votes):
    return bayes(votes, rng=np.random.default_rng(0))


def overall(votes, weights=None):
    estimator = Estimator(votes, fitted(votes), np.zeros(len(votes.participants), bool))
    return estimator.approval([everyone(votes)], weights)[0]["everyone"]


def as_matrix(votes):
    matrix = np.full(votes.shape, np.nan)
    matrix[votes.votes.participant, votes.votes.statement] = votes.votes.value
    return matrix


@pytest.mark.parametrize(("sample", "error"), [(2048, 0.002), (256, 0.03)], ids=["all", "sampled"])
def test_estimates_add_weighted_probabilities_to_the_votes_cast(sample, error, monkeypatch):
    monkeypatch.setattr(forecast, "_LEAST_SAMPLE", sample)
    monkeypatch.setattr(forecast, "_LEAST_SAMPLE_OF_A_SET", sample // 4)
    monkeypatch.setattr(forecast, "_SAMPLED_PER_VOTE", 1)
    rng = np.random.default_rng(0)
    votes, weights = at_random(rng, 900, 110, seen=0.2).consultation, rng.lognormal(0, 0.5, 900)
    matrix = as_matrix(votes)
    filled = np.where(np.isnan(matrix), whole_matrix(fitted(votes), votes), matrix > 0)
    approval = overall(votes, weights)
    assert abs(approval.estimate - weights @ filled / weights.sum()).mean() < error / 2
    assert approval.agree.tolist() == (matrix > 0).sum(axis=0).tolist()
    assert approval.effective_size == pytest.approx(weights.sum() ** 2 / (weights @ weights), 0.01)


def test_intervals_match_filling_in_the_votes_from_draws_of_the_posterior():
    rng = np.random.default_rng(1)
    votes = polite_passes(rng, 120, 16, seen=0.5).consultation
    posterior, matrix, draws = fitted(votes), as_matrix(votes), []

    for _ in range(1500):
        leaning = drawn_leanings(posterior, rng)
        agrees, decides = np.split(rng.random(leaning.shape) < ndtr(leaning), 2, axis=1)
        draws.append(approval_in(np.where(np.isnan(matrix), decides * (2 * agrees - 1), matrix)))
    approval = overall(votes)
    np.testing.assert_allclose(approval.estimate, np.mean(draws, axis=0), atol=0.006)
    for ends in (
        np.quantile(draws, [0.025, 0.975], 0),
        np.quantile(approval.draws, [0.025, 0.975], 0),
    ):
        np.testing.assert_allclose([approval.low, approval.high], ends, atol=0.02)


def test_a_group_that_has_no_effects_in_the_fit_still_gets_its_own_votes():
    rng = np.random.default_rng(2)
    world, few = at_random(rng, 400, 40, seen=0.5), np.arange(400) % 5 == 0
    world.matrix[few, 0] = -np.sign(world.matrix[:, 0].sum())
    votes = Consultation.from_matrix(
        np.where(np.isnan(as_matrix(world.consultation)), np.nan, world.matrix)
    )
    estimator = Estimator(votes, fitted(votes), np.zeros(400, bool))
    (groups,) = estimator.approval([Grouping(("many", "few"), few)])
    truth = approval_in(world.matrix[few])
    assert abs(groups["few"].estimate[0] - truth[0]) < 0.1
    assert holds(groups["few"], truth).mean() > 0.9


def test_when_everyone_voted_the_count_is_the_answer():
    approval = overall(Consultation.from_matrix([[1]] * 3 + [[-1]] + [[0]] * 6))
    assert [*approval.low, *approval.estimate, *approval.high] == [0.75] * 3
    assert approval.is_complete


def test_under_weights_complete_votes_still_have_the_error_of_sampling():
    votes, weights = Consultation.from_matrix([[1], [-1]] * 100), np.tile([3.0, 1.0], 100)
    approval = overall(replace(votes, weights=weights), weights)
    half = 1.96 * (0.75 * 0.25 / 160) ** 0.5
    assert (approval.estimate[0], approval.effective_size) == (0.75, 160)
    assert approval.high[0] - approval.low[0] == pytest.approx(2 * half, abs=0.003)
    assert not approval.is_complete

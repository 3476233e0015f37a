"""Each metric against scikit-learn, fairlearn or SciPy, or against a case worked on paper."""

import numpy as np
import pytest
from fairlearn import metrics as fairlearn
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as sklearn
from sklearn.calibration import calibration_curve

from dissensus.auditing import metrics
from dissensus.inference.accuracy import balanced_accuracy


@pytest.fixture(params=range(3))
def votes(request):
    """Real votes, probabilities that know something of them, and a group for each."""
    rng = np.random.default_rng(request.param)
    chance = rng.beta(2, 1, 400)
    return rng.random(400) < chance, chance, rng.integers(3, size=400)


def test_balanced_accuracy_and_log_loss_equal_scikit_learn(votes):
    agreed, chance, _ = votes
    chance[:8] = [0, 1] * 4
    expected = sklearn.balanced_accuracy_score(agreed, chance >= 0.5)
    assert balanced_accuracy(agreed, chance >= 0.5) == pytest.approx(expected)
    assert metrics.log_loss(agreed, chance) == pytest.approx(sklearn.log_loss(agreed, chance))


def test_calibration_equals_scikit_learn(votes):
    agreed, chance, _ = votes
    observed, predicted = calibration_curve(agreed, chance, n_bins=10)
    found = metrics.calibration(agreed, chance)
    np.testing.assert_allclose(found.observed[found.votes > 0], observed)
    np.testing.assert_allclose(found.predicted[found.votes > 0], predicted)


def test_calibration_error_weighs_bands_by_their_votes():
    agreed, chance = np.array([True, True, False, False]), np.array([0.95, 0.95, 0.95, 0.15])
    expected = (3 * (0.95 - 2 / 3) + 0.15) / 4
    assert metrics.calibration(agreed, chance).error == pytest.approx(expected)


def test_equalized_odds_ratio_equals_fairlearn(votes):
    agreed, chance, group = votes
    expected = fairlearn.equalized_odds_ratio(agreed, chance >= 0.5, sensitive_features=group)
    assert metrics.equalized_odds_ratio(agreed, chance >= 0.5, group) == pytest.approx(expected)


def test_equalized_odds_need_two_groups_and_count_no_errors_as_equal():
    agreed = np.array([True, False, True, False])
    assert metrics.equalized_odds_ratio(agreed, agreed, np.array([0, 0, 1, 1])) == 1
    assert np.isnan(metrics.equalized_odds_ratio(agreed, agreed, np.array([0, 0, -1, -1])))


@given(st.integers(1, 500), st.floats(0, 1))
def test_the_interval_is_wilsons_and_holds_the_observed_rate(votes, share):
    agrees = round(votes * share)
    rate = np.array([agrees / votes])
    approval = metrics.Approval(np.array([votes]), rate, rate)
    expected = binomtest(agrees, votes).proportion_ci(method="wilson")
    np.testing.assert_allclose(np.ravel(approval.interval), expected, atol=1e-12)
    assert approval.hits == 1


def test_hits_and_misses_worked_on_paper():
    # 8 of 10 allows 49.0% to 94.3%. The last statement has no votes, and does not count.
    observed, inferred = np.array([0.8, 0.8, 0.8, np.nan]), np.array([0.4, 0.5, 0.95, 0.5])
    approval = metrics.Approval(np.array([10, 10, 10, 0]), observed, inferred)
    np.testing.assert_array_equal(approval.hits, [0, 1, 0, np.nan])
    np.testing.assert_allclose(approval.miss, [0.090, 0, 0.007, np.nan], atol=5e-4)


def test_group_gaps_equal_a_plain_loop(votes):
    agreed, chance, group = votes
    predicted, group, statement = chance >= 0.5, group - 1, np.arange(400) % 150
    expected = []
    for one in range(151):
        cells = [(statement == one) & (group == label) for label in (0, 1)]
        gaps = [abs(predicted[at].mean() - agreed[at].mean()) for at in cells if at.any()]
        expected.append(max(gaps, default=np.nan))
    found = metrics.largest_group_gaps(agreed, predicted, group, statement, 151)
    np.testing.assert_allclose(found, expected)


def test_no_threshold_beats_the_best_one(votes):
    agreed, chance, _ = votes
    chance = chance.round(1)
    best = max(balanced_accuracy(agreed, chance >= level) for level in np.unique(chance))
    found = metrics.best_threshold(agreed, chance)
    assert balanced_accuracy(agreed, chance >= found) == pytest.approx(best)

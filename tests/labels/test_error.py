import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from dissensus.labels.error import best_thresholds, gains, levels_at, rater_errors, roc
from tests.labels import oracles
from tests.labels.crowds import from_grid


@pytest.mark.parametrize("labels", [2, 4])
def test_each_raters_error_is_scikit_learns(labels):
    rng = np.random.default_rng(0)
    grid, level = rng.integers(-1, labels, (12, 6)), rng.integers(labels, size=12)
    expected = [oracles.sklearn_error(ratings, level) for ratings in grid.T]
    assert rater_errors(from_grid(grid, labels), level) == pytest.approx(expected)


def test_a_rater_with_one_label_has_no_error_and_unlabelled_items_do_not_count():
    annotations = from_grid([[1, 1], [0, 1], [1, 0]])
    errors = rater_errors(annotations, np.array([1, 0, -1]))
    assert errors == pytest.approx([0, np.nan], nan_ok=True)


@settings(max_examples=40)
@pytest.mark.parametrize("labels", [2, 3])
@given(data=st.data())
def test_no_other_thresholds_do_better(labels, data):
    grid = data.draw(oracles.grids(labels))
    scores = np.array([data.draw(st.integers(0, 3)) for _ in grid], dtype=float)
    level = levels_at(scores, best_thresholds(from_grid(grid, labels), scores))
    best = oracles.least_error_by_thresholds(grid, scores, labels)
    assert oracles.mean_error(grid, level) == pytest.approx(best)


def test_the_roc_curve_is_the_mean_of_the_raters_own():
    rng = np.random.default_rng(1)
    scores = rng.normal(size=60).round(1)
    grid = (scores[:, None] + rng.normal(size=(60, 4)) > [-1, 0, 0, 1]).astype(int)
    alone = roc(from_grid(grid[:, :1]), scores)
    assert alone.area == pytest.approx(roc_auc_score(grid[:, 0], scores))

    curve = roc(from_grid(grid), scores)
    point = curve.reaching(0.9)
    found = [np.mean(scores[ratings == 1] >= point.threshold) for ratings in grid.T]
    assert point.true_positive_rate == pytest.approx(np.mean(found))
    next_up = curve.at(curve.thresholds[curve.thresholds > point.threshold][0])
    assert point.true_positive_rate >= 0.9 > next_up.true_positive_rate
    assert point.balanced_error == pytest.approx(
        oracles.mean_error(grid, (scores >= point.threshold).astype(int))
    )


def test_there_is_no_curve_without_a_rater_who_used_both_sides():
    assert roc(from_grid([[1, 0], [1, 0]]), np.array([0.0, 1.0])) is None


def test_the_least_possible_error_on_dices_is_the_known_floor(dices):
    assert 1 - gains(dices).max(axis=1).sum() == pytest.approx(0.258, abs=5e-4)

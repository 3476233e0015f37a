"""The paper's models that need no PyTorch, and the search that tunes them."""

from itertools import count

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from dissensus.data.consultation import Consultation
from dissensus.inference import neighbours, tuning
from dissensus.inference.encoders import embed
from dissensus.inference.registry import model_named, options_of
from dissensus.inference.vote_kernels import logistic_gradients
from tests.inference.invented import bag_of_words, two_camps, whole_matrix


def fitted(name, seen):
    encoder = bag_of_words if "encoder" in options_of(name) else None
    prediction = model_named(name, encoder=encoder)(seen, rng=np.random.default_rng(0))
    return whole_matrix(prediction, seen)


def as_matrix(consultation):
    votes, matrix = consultation.votes, np.zeros(consultation.shape)
    matrix[votes.participant, votes.statement] = votes.value
    return matrix


@pytest.mark.parametrize("name", ["cf-user", "cf-prop", "nn", "fm", "stump"])
def test_models_find_the_camps_in_cells_that_they_never_saw(name):
    seen, truth = two_camps()
    right = (fitted(name, seen) >= 0.5) == (truth > 0.5)
    assert right[as_matrix(seen) == 0].mean() > 0.8


def test_mean_gives_everyone_the_statements_rate():
    seen = Consultation.from_matrix([[1, np.nan], [1, -1], [-1, 0], [0, np.nan]])
    np.testing.assert_allclose(fitted("mean", seen), [[3 / 5, 1 / 3]] * 4)


def test_nn_copies_the_vote_on_the_closest_other_statement():
    seen, _ = two_camps(participants=30, seen=0.5)
    vectors = np.random.default_rng(0).normal(size=(24, 5))
    prediction = model_named("nn", encoder=lambda texts: vectors)(seen, rng=None)
    unit, votes = embed(seen, lambda texts: vectors), as_matrix(seen)
    for (row, column), chance in np.ndenumerate(whole_matrix(prediction, seen)):
        others = [other for other in np.flatnonzero(votes[row]) if other != column]
        closest = max(others, key=lambda other: unit[other] @ unit[column])
        assert (chance >= 0.5) == (votes[row, closest] == 1)


@pytest.mark.parametrize("between_statements", [False, True])
@pytest.mark.parametrize("dense_enough", [0, 1])
def test_neighbours_equal_a_plain_loop(between_statements, dense_enough, monkeypatch):
    monkeypatch.setattr(neighbours, "_DENSE_ENOUGH", dense_enough)
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", 100)
    seen, _ = two_camps(participants=20, statements=15, seen=0.7)
    train = neighbours.neighbour_training(seen, between_statements=between_statements)
    (model,) = train(None, neighbours=4, damping=0.1)
    found, votes = whole_matrix(model, seen), seen.votes.without_passes()
    usual, residuals = np.add.outer(model.of_participant, model.of_statement), np.zeros(seen.shape)
    cells = votes.participant, votes.statement
    residuals[cells] = (votes.value > 0) - usual[cells]
    np.testing.assert_array_equal(model(*cells), found[cells])
    usual, residuals = (usual.T, residuals.T) if between_statements else (usual, residuals)
    unit = residuals / np.sqrt((residuals**2).sum(axis=1, keepdims=True) + 1)
    for (row, column), chance in np.ndenumerate(found.T if between_statements else found):
        weight = {other: unit[row] @ unit[other] for other in range(len(unit)) if other != row}
        nearest = sorted(weight, key=lambda other: -abs(weight[other]))[:4]
        voted = [other for other in nearest if residuals[other, column]]
        shift = sum(weight[other] * residuals[other, column] for other in voted)
        shift /= sum(abs(weight[other]) for other in voted) + 0.1
        expected = np.clip(usual[row, column] + shift, 0.02, 0.98)
        assert chance == pytest.approx(expected, abs=1e-5)


def test_the_compiled_gradient_equals_a_numerical_one():
    votes = two_camps(participants=5, statements=4, seen=0.8)[0].votes
    factors = np.random.default_rng(0).normal(size=(9, 3)).astype(np.float32)

    def loss(flat):
        people, statements = np.split(flat.reshape(9, 3), [5])
        utility = (people @ statements.T)[votes.participant, votes.statement]
        return np.logaddexp(0, -utility * votes.value).sum()

    found = logistic_gradients(*np.split(factors, [5]), *vars(votes).values())
    expected = approx_fprime(factors.ravel().astype(float), loss)
    np.testing.assert_allclose(np.vstack(found).ravel(), expected, atol=1e-4)


def scripted(right_at, trained):
    """A model that gets right the first `right_at(settings, epoch)` people of a single column."""

    def prepare(seen):
        def train(rng, **settings):
            for epoch in count(1):
                trained.append((len(seen.votes), settings, epoch))
                right = right_at(settings, epoch)
                yield lambda row, column, right=right: 1.0 * ((row % 2 == 0) == (row < right))

        return train

    return prepare


@pytest.fixture
def alternating():
    return Consultation.from_matrix([[1], [-1]] * 250)


def test_the_search_keeps_the_best_checkpoint_and_stops_when_nothing_improves(alternating):
    trained = []
    prepare = scripted(lambda at, epoch: at["a"] * at["b"] * 10 - abs(epoch - 7), trained)
    best = tuning.search(
        prepare,
        {"a": (1, 3, 2), "b": (2, 1)},
        alternating,
        alternating.votes,
        np.random.default_rng(0),
    )
    assert (best.settings, best.epoch) == ({"a": 3, "b": 2}, 7)
    assert best.validation_accuracy == pytest.approx(60 / 500)
    assert len(trained) == 6 * (7 + tuning.PATIENCE)


def test_training_ends_at_400_epochs(alternating):
    trained = []
    prepare = scripted(lambda _, epoch: epoch, trained)
    best = tuning.search(prepare, {}, alternating, alternating.votes, np.random.default_rng(0))
    assert best.epoch == len(trained) == 400


def test_without_validation_votes_the_winner_is_trained_again_on_all(alternating):
    trained = []
    prepare = scripted(lambda at, epoch: 500 * (at["a"] == 2 and epoch == 3), trained)
    tuning.search(prepare, {"a": (1, 2)}, alternating, None, np.random.default_rng(0))
    assert (trained[0][0], trained[-1]) == (425, (500, {"a": 2}, 3))

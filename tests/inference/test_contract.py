"""What every registered vote model promises."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from dissensus.inference import tuning
from dissensus.inference.registry import MODELS, model_named, options_of
from tests.inference.invented import bag_of_words, two_camps, whole_matrix

# Options that make a model quick to test, by its name.
OPTIONS = {"llm": {"llm": "distilbert/distilgpt2"}}


@pytest.fixture(scope="module", autouse=True)
def _short_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuning, "MOST_EPOCHS", 3)
        yield


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    name = request.param
    if name in ("sbgcl", "llm"):
        pytest.importorskip("transformers", reason="the extra 'neural' is not installed")
    encoder = bag_of_words if "encoder" in options_of(name) else None
    return model_named(name, encoder=encoder, **OPTIONS.get(name, {}))


@pytest.fixture(scope="module")
def seen():
    """Participant 0 and statement 0 have no votes; statement 1 has only passes, and 2 no text."""
    whole, _ = two_camps(participants=16, statements=6, seen=0.7)
    votes = whole.votes[(whole.votes.participant > 0) & (whole.votes.statement > 0)]
    details = (*whole.details[:2], replace(whole.details[2], text=None), *whole.details[3:])
    passed = replace(votes, value=np.where(votes.statement == 1, 0, votes.value))
    return replace(whole, votes=passed, details=details)


@pytest.fixture(scope="module")
def prediction(model, seen):
    return model(seen, rng=np.random.default_rng(0))


def test_every_cell_gets_a_probability(prediction, seen):
    matrix = whole_matrix(prediction, seen)
    assert matrix.shape == seen.shape
    assert np.all((matrix >= 0) & (matrix <= 1))


def test_cells_and_blocks_agree(prediction, seen):
    matrix = whole_matrix(prediction, seen)
    rows, columns = np.array([5, 0, 5, 9]), np.array([3, 3, 0, 2])
    close = {"atol": 1e-4}
    np.testing.assert_allclose(prediction(rows, columns), matrix[rows, columns], **close)
    block = prediction(rows[:, None], columns[1:])
    np.testing.assert_allclose(block, matrix[rows[:, None], columns[1:]], **close)
    assert prediction(rows[:0], columns[:0]).shape == (0,)


def test_one_seed_gives_one_result_and_the_input_is_unchanged(model, prediction, seen):
    before = pickle.dumps(seen)
    again = model(seen, rng=np.random.default_rng(0))
    assert np.array_equal(whole_matrix(again, seen), whole_matrix(prediction, seen))
    assert pickle.dumps(seen) == before


@pytest.mark.parametrize("votes", [0, 1])
def test_next_to_no_votes_still_give_an_answer(model, seen, votes):
    sparse = seen.keeping(np.flatnonzero(seen.votes.value)[:votes])
    matrix = whole_matrix(model(sparse, rng=np.random.default_rng(0)), sparse)
    assert np.all((matrix >= 0) & (matrix <= 1))

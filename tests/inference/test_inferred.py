from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.votes import Grouping

VOTES = ds.Consultation.from_matrix([[1, np.nan, 0], [np.nan, -1, np.nan]])


def by_position(seen, *, rng):
    return lambda participant, statement: (10 * participant + statement + 1) / 100


def test_cast_votes_override_the_model_and_passes_do_not():
    result = ds.infer(VOTES, by_position)
    np.testing.assert_allclose(result.probabilities(), [[1, 0.02, 0.03], [0.11, 0, 0.13]])
    assert result.completion(None).tolist() == [[1, -1, 0], [-1, -1, -1]]
    assert "fitted by_position, to infer 3 missing votes" in repr(result)


def test_unknown_ids_are_asked_as_a_row_and_a_column_without_votes():
    cells = ds.infer(VOTES, by_position).cells([0, "new", 1.0, 1], [0, 0, "new", 1])
    np.testing.assert_allclose(cells.probability, [1, 0.21, 0.14, 0])
    assert (cells.inferred.tolist(), cells.strangers) == ([False, True, True, False], 2)


def test_mistakes_are_named():
    with pytest.raises(ds.InputError, match="takes no encodr"):
        ds.infer(VOTES, encodr="any")
    with pytest.raises(ds.InputError, match="Give them to your model"):
        ds.infer(VOTES, by_position, encoder="any")
    with pytest.raises(ds.InputError, match="needs one statement"):
        ds.infer(VOTES, by_position).cells(["0"], [])


def test_unanimity_and_an_attribute_unique_to_each_person_give_sound_probabilities():
    matrix = np.where(np.eye(30), np.nan, 1)
    names = Grouping.from_labels([f"name {n}" for n in range(30)])
    result = ds.infer(replace(ds.Consultation.from_matrix(matrix), attributes={"name": names}))
    inferred = np.diag(result.probabilities())
    assert np.all((inferred > 0.95) & (inferred < 1))

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dissensus import Consultation, InputError
from dissensus.data.votes import Grouping
from dissensus.inference import completion
from dissensus.inference.completion import UNSEEN, Block, blocks, by_quota

SHAPE = (12, 3)


@given(
    arrays(float, SHAPE, elements=st.integers(0, 10).map(lambda tenths: tenths / 10)),
    arrays(np.int8, SHAPE, elements=st.sampled_from([UNSEEN, UNSEEN, 1, 0, -1])),
    arrays(int, SHAPE[0], elements=st.integers(-1, 2)),
)
def test_quotas_are_met_by_the_likeliest_and_cast_votes_stay(probability, observed, group):
    block = Block(slice(0, 3), probability, observed)
    votes = by_quota(block, Grouping(tuple("abc"), group), np.random.default_rng(0))
    unseen = observed == UNSEEN
    assert np.array_equal(votes[~unseen], observed[~unseen])
    assert set(votes[unseen]) <= {1, -1}
    surplus = np.where(unseen, (votes == 1) - probability, 0)
    assert np.all(abs(surplus.sum(axis=0)) <= 0.5 + 1e-9)
    for label in set(group):
        assert np.all(abs(surplus[group == label].sum(axis=0)) <= 1 + 1e-9)
        cells = unseen & (group == label)[:, None]
        least_agreeing = np.min(probability, axis=0, where=cells & (votes == 1), initial=1)
        most_disagreeing = np.max(probability, axis=0, where=cells & (votes == -1), initial=0)
        assert np.all(least_agreeing >= most_disagreeing)


def test_equal_probabilities_invent_no_camps():
    block = Block(slice(0, 2), np.full((2000, 2), 0.5), np.full((2000, 2), UNSEEN))
    votes = by_quota(block, None, np.random.default_rng(0))
    assert abs(np.corrcoef(votes.T)[0, 1]) < 0.1


def test_blocks_tile_the_matrix(monkeypatch):
    monkeypatch.setattr(completion, "_CELLS_PER_BLOCK", 4)
    seen = Consultation.from_matrix([[1, np.nan, 0], [np.nan, -1, 1]])
    matrix = np.arange(6).reshape(2, 3) / 10
    pieces = list(blocks(seen, lambda rows, columns: matrix[rows, columns]))
    assert [piece.statements for piece in pieces] == [slice(0, 2), slice(2, 3)]
    assert np.array_equal(np.hstack([piece.probability for piece in pieces]), matrix)
    observed = np.hstack([piece.observed for piece in pieces])
    assert observed.tolist() == [[1, UNSEEN, 0], [UNSEEN, -1, 1]]


@pytest.mark.parametrize(
    ("answer", "cause"), [(np.full(2, 0.5), "shape"), (np.full((1, 2), np.nan), "between 0 and 1")]
)
def test_a_faulty_model_is_named(answer, cause):
    with pytest.raises(InputError, match=cause):
        next(blocks(Consultation.from_matrix([[1, -1]]), lambda rows, columns: answer))


def test_a_quota_is_met_exactly_even_where_the_lots_are_equal():
    chosen = completion._highest(np.ones((5, 3)), np.array([0, 2, 5]))
    assert chosen.sum(axis=0).tolist() == [0, 2, 5]

import pickle
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.landscape.agreement import Chances
from dissensus.landscape.slate import Variety, _rounds
from tests.landscape.simulate import brigade, thinned

OWNER = np.arange(45) % 3


def camps(rng, sizes=(240, 100, 60), own=0.92):
    camp = np.repeat(range(3), sizes)
    chance = np.where(camp[:, None] == OWNER, own, 1 - own)
    return np.where(rng.random(chance.shape) < chance, 1.0, -1.0), camp


def chosen(landscape):
    return list(map(int, landscape.slate.statements))


@pytest.mark.parametrize("seed", range(3))
def test_camps_get_their_shares_with_most_votes_hidden(seed):
    rng = np.random.default_rng(seed)
    landscape = ds.consult(thinned(camps(rng)[0], 0.2, rng))
    seats = np.bincount(OWNER[chosen(landscape)], minlength=3)
    assert seats.sum() == 10
    assert np.all(abs(seats - [6, 2.5, 1.5]) <= 1)


def test_each_seat_goes_to_the_largest_expected_gain():
    approves = np.random.default_rng(0).random((7, 6)).astype("f")

    class Known:
        def sample(self, most):
            return np.arange(7), np.full(7, 1 / 7)

        def chances(self, people, statements):
            return Chances(approves, np.ones_like(approves))

    def worth(seated):
        return sum(
            np.prod(np.where(agrees, row[seated], 1 - row[seated]))
            * sum(Fraction(1, 2 * n + 1) for n in range(sum(agrees)))
            for row in approves
            for agrees in product([0, 1], repeat=len(seated))
        )

    expected = []
    for _ in range(4):
        expected.append(max({*range(6)} - {*expected}, key=lambda at: worth([*expected, at])))
    rounds = _rounds(Known(), Variety(np.full(6, -1), lambda at: [at]), 7, np.arange(6), 4)
    assert [order[0] for order in rounds] == expected


def test_with_every_vote_cast_the_figures_are_counts():
    matrix, camp = camps(np.random.default_rng(0), own=0.97)
    landscape = ds.consult(ds.Consultation.from_matrix(matrix), slate=3)
    slate, agrees = landscape.slate, matrix[:, chosen(landscape)] > 0
    assert slate.counted_reach == pytest.approx(agrees.any(axis=1).mean(), abs=1e-4)
    assert slate.reach == pytest.approx(slate.counted_reach, abs=1e-3)
    by_camp = [agrees[camp == at].sum(axis=1).mean() for at in range(3)]
    assert list(slate.served_by["opinion_group"].values()) == pytest.approx(by_camp, abs=0.01)
    assert list(slate.speaks_for.values()) == [("ABC"[at],) for at in OWNER[chosen(landscape)]]


def test_the_estimated_reach_is_close_to_the_truth():
    rng = np.random.default_rng(1)
    matrix, _ = camps(rng)
    landscape = ds.consult(thinned(matrix, 0.2, rng), slate=4)
    truth = np.any(matrix[:, chosen(landscape)] > 0, axis=1).mean()
    assert landscape.slate.counted_reach < 0.5
    assert landscape.slate.reach == pytest.approx(truth, abs=0.05)


def test_weights_move_the_seats():
    rng = np.random.default_rng(2)
    matrix, camp = camps(rng)
    votes = replace(thinned(matrix, 0.3, rng), weights=np.array([1, 1, 12])[camp])
    assert np.bincount(OWNER[chosen(ds.consult(votes))])[2] >= 6


def test_a_block_has_the_say_of_one():
    world = brigade(np.random.default_rng(0), share=0.3)
    landscape = ds.consult(world.consultation)
    honest = ds.consult(ds.Consultation.from_matrix(world.matrix[~world.odd]))
    served = [np.mean(world.matrix[~world.odd][:, chosen(one)] > 0) for one in (landscape, honest)]
    assert landscape.blocks
    assert served[0] > 0.95 * served[1]


def test_nobody_is_served_by_what_they_were_not_asked():
    matrix, camp = camps(np.random.default_rng(0))
    matrix[:, 30:] = np.where(camp[:, None] == 0, np.nan, 1)
    landscape = ds.consult(ds.Consultation.from_matrix(matrix))
    agreed = np.sum(matrix[camp == 0][:, chosen(landscape)] > 0, axis=1).mean()
    assert max(chosen(landscape)) >= 30
    assert landscape.slate.served_by["opinion_group"]["A"] == pytest.approx(agreed, abs=0.01)


def test_thin_rejected_and_repeated_statements_get_no_seat():
    rng = np.random.default_rng(3)
    matrix = np.where(rng.random((80, 5)) < [0.95, 0.95, 0.7, 0.03, 1], 1.0, -1.0)
    matrix[3:, 4] = np.nan
    texts = ["Fix the potholes", "Please fix our potholes", "Plant trees", "Sell it", "Free ice"]
    votes = replace(ds.Consultation.from_matrix(matrix), details=tuple(map(Statement, texts)))
    landscape = ds.consult(votes, slate=4)
    assert chosen(landscape) in ([0, 2], [1, 2])
    assert landscape.to_frame("slate")["statement"].to_list() == landscape.to_dict()["slate"]
    assert pickle.loads(pickle.dumps(landscape)).slate == landscape.slate


def test_few_statements_need_no_slate_and_zero_asks_for_none(examples):
    assert ds.consult(ds.Consultation.from_matrix(np.ones((9, 19)))).slate is None
    assert ds.consult(examples / "town_centre", slate=0).to_dict()["slate"] == []


@pytest.mark.parametrize("seats", [-1, 101])
def test_an_impossible_size_is_refused(cli, examples, seats):
    done = cli("consult", examples / "town_centre", "--slate", seats)
    assert done.code == 2
    assert "--slate" in done.err

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import dissensus as ds
from dissensus.data.consultation import Consultation
from dissensus.landscape.clustering import adjusted_rand_index
from dissensus.landscape.groups import find_groups
from tests.landscape.simulate import blocs, cast, thinned, unstructured


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=2, max_size=30))
def test_rand_index_matches_scikit_learn(pairs):
    first, second = np.transpose(pairs)
    assert adjusted_rand_index(first, second) == pytest.approx(adjusted_rand_score(first, second))


@pytest.mark.parametrize("sizes", [(150, 100), (200, 25), (120, 90, 60), (30,) * 8])
def test_planted_blocs_are_recovered(sizes):
    rng = np.random.default_rng(1)
    matrix, bloc = blocs(sizes, 80, rng, apart=1.6)
    groups = find_groups(thinned(matrix, 0.7, rng))
    assert len(groups.names) == len(sizes)
    assert adjusted_rand_index(bloc, groups.grouping.group) > 0.95
    assert groups.stability > 0.8
    assert groups.separated
    assert groups.grouping.sizes.tolist() == sorted(groups.grouping.sizes, reverse=True)


@pytest.mark.parametrize("readiness", [0, 0.6])
@pytest.mark.parametrize(("shape", "seen"), [((40, 12), 1), ((150, 40), 0.5), ((600, 100), 0.15)])
def test_votes_without_structure_give_no_groups(shape, seen, readiness):
    rng = np.random.default_rng(2)
    groups = find_groups(thinned(unstructured(*shape, rng, readiness), seen, rng))
    assert groups.names == ()
    assert groups.reason


def test_one_round_cloud_of_opinions_seldom_gives_groups():
    rng = np.random.default_rng(3)
    clouds = (rng.normal(size=(500, 4)) @ rng.normal(0, 0.4, (4, 60)) for _ in range(5))
    found = [find_groups(thinned(cast(scores, rng), 0.5, rng)) for scores in clouds]
    assert sum("vary gradually" in (groups.reason or "") for groups in found) >= 4


def test_two_camps_that_oppose_each_other_on_everything_are_groups():
    groups = find_groups(Consultation.from_matrix([[1] * 8] * 15 + [[-1] * 8] * 12))
    assert groups.grouping.group.tolist() == [0] * 15 + [1] * 12


def test_exactly_those_with_seven_votes_are_placed():
    rng = np.random.default_rng(4)
    matrix, _ = blocs((40, 40), 30, rng, apart=2)
    matrix[0, 6:] = matrix[1, 7:] = matrix[2, 7:] = np.nan
    matrix[2, :7] = 0
    groups = find_groups(Consultation.from_matrix(matrix))
    assert groups.placed.tolist() == (groups.grouping.group >= 0).tolist() == [False] + [True] * 79


def test_a_bloc_below_the_minimum_size_is_no_group():
    rng = np.random.default_rng(5)
    votes = Consultation.from_matrix(blocs((60, 50, 6), 60, rng, apart=2)[0])
    assert len(find_groups(votes).names) == 2
    assert find_groups(votes, min_size=5).grouping.sizes.tolist() == [60, 50, 6]
    with pytest.raises(ds.InputError, match="do not form 12 groups of 10"):
        find_groups(votes, count=12)

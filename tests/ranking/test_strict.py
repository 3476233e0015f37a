from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, shortest_path

import dissensus as ds

TAUS = st.fractions(0, Fraction(49, 100), max_denominator=100)
SPARSE = "voter,a,b,c\nx,2,1,\ny,,2,1\nz,,2,1\nw,,1,2\nv,1,1,1\n"


@st.composite
def ratings(draw):
    items = draw(st.integers(2, 5))
    row = st.lists(st.sampled_from([np.nan, 0, 1, 2, 3]), min_size=items, max_size=items)
    return np.array([*draw(st.lists(row, min_size=1, max_size=7)), [0] * items])


def strict_counts(grid):
    return (grid[:, :, None] > grid[:, None, :]).sum(axis=0)


def upper_sets(ranking):
    tiers = [{int(name) for name in tier} for tier in ranking.tiers]
    return {frozenset().union(*tiers[:end]) for end in range(1, len(tiers))}


@given(grid=ratings(), tau=TAUS)
def test_the_splits_are_exactly_those_that_brute_force_allows(grid, tau):
    wins, items = strict_counts(grid), range(grid.shape[1])
    chained = np.isfinite(shortest_path((wins >= wins.T) & (wins > 0)))

    def holds(i, j):
        return chained[i, j] and int(wins[j, i]) <= tau * int(wins[i, j] + wins[j, i])

    allowed = {
        frozenset(upper)
        for size in items[1:]
        for upper in combinations(items, size)
        if all(holds(i, j) for i, j in product(upper, set(items) - set(upper)))
    }
    assert upper_sets(ds.strict_selective(ds.Preferences.from_ratings(grid)).at(tau)) == allowed


@given(grid=ratings(), tau=TAUS)
def test_it_is_the_papers_graph_when_every_pair_has_a_preference(grid, tau):
    grid = np.vstack([grid, np.arange(grid.shape[1])])
    wins = strict_counts(grid)
    arcs = wins * tau.denominator > tau.numerator * (wins + wins.T)
    count, component = connected_components(arcs, connection="strong")
    ranking = ds.rank(ds.Preferences.from_ratings(grid), "strict-selective", tau=tau)
    expected = {frozenset(map(str, np.flatnonzero(component == c))) for c in range(count)}
    assert set(ranking.tiers) == expected


def test_the_command_states_the_other_meaning_of_tau(cli, write, tmp_path):
    command = ["rank", write(SPARSE), "--values", "ratings", "--method", "strict-selective"]
    result = cli(*command, "--tau", "0.2", "--json").json
    assert result["tiers"] == [["a"], ["b", "c"]]
    assert result["cuts"][1] == {
        "after": 2,
        "dissenters": 1,
        "decided": 3,
        "tau": pytest.approx(1 / 3),
    }
    page = tmp_path / "page.html"
    summary = cli(*command, "--html", page).out
    assert "1 of 3 dissent" in summary
    for text in (summary, page.read_text()):
        assert "share of only the voters who prefer either item" in text

"""Slow and obvious versions, working from a grid of items × raters with -1 for no rating."""

from itertools import combinations_with_replacement

import numpy as np
from hypothesis import strategies as st
from sklearn.metrics import recall_score


@st.composite
def grids(draw, labels=2):
    """Every item has a rating."""
    raters = draw(st.integers(1, 5))
    row = st.lists(st.integers(-1, labels - 1), min_size=raters, max_size=raters)
    return np.array(draw(st.lists(row.filter(lambda r: max(r) >= 0), min_size=1, max_size=7)))


def sklearn_error(ratings, level):
    seen = ratings >= 0
    used = np.unique(ratings[seen])
    return 1 - recall_score(ratings[seen], level[seen], labels=used, average="macro")


def mean_error(grid, level):
    errors = [
        np.mean([np.mean(level[ratings == label] != label) for label in used])
        for ratings in grid.T
        if len(used := set(ratings) - {-1}) > 1
    ]
    return np.mean(errors) if errors else 0.0


def least_error_by_thresholds(grid, scores, labels):
    places = [*np.unique(scores), np.inf]
    return min(
        mean_error(grid, np.searchsorted(cuts, scores, "right"))
        for cuts in combinations_with_replacement(places, labels - 1)
    )


def borda_share(grid, item):
    outcomes = [
        ratings[item] > ratings[other]
        for ratings in grid.T
        for other in range(len(grid))
        if other != item and min(ratings[item], ratings[other]) >= 0
    ]
    return np.mean(outcomes) if outcomes else 0.0

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dissensus as ds

RANKS = {"a": [1, 1, 2], "b": [2, 1, 1], "c": [3, None, 3]}
WINS = [[0, 1, 2], [1, 0, 2], [0, 0, 0]]


def wins(preferences):
    return ds.Tally.of(preferences).wins.tolist()


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(RANKS),
        pd.DataFrame(RANKS, dtype="Int64"),
        pd.DataFrame(RANKS, index=["x", "y", "z"]),
        pl.DataFrame(RANKS),
        pl.DataFrame({"voter_id": [7, 8, 9], **RANKS}),
        [[1, 2, 3], [1, 1, None], [2, 1, 3]],
        np.array([[1, 2, 3], [1, 1, np.nan], [2, 1, 3]]),
        np.ma.masked_equal([[1, 2, 3], [1, 1, 0], [2, 1, 3]], 0),
    ],
)
def test_every_container_gives_the_same_tally(table):
    assert wins(ds.Preferences.from_ranks(table)) == WINS
    assert wins(ds.Preferences.from_ratings(table)) == np.transpose(WINS).tolist()


def test_frames_name_items_and_voters():
    preferences = ds.Preferences.from_ranks(pd.DataFrame(RANKS, index=["x", "y", "z"]))
    assert (preferences.items, preferences.voters) == (("a", "b", "c"), ("x", "y", "z"))


def test_labels_take_their_order_from_the_caller_or_their_type():
    words, scale = {"a": ["good", "bad"], "b": ["bad", None]}, ["bad", "good"]
    for preferences in (
        ds.Preferences.from_labels(pd.DataFrame(words), best_first=["good", "bad"]),
        ds.Preferences.from_labels(pd.DataFrame(words, dtype=pd.CategoricalDtype(scale, True))),
        ds.Preferences.from_labels(pl.DataFrame(words, dict.fromkeys("ab", pl.Enum(scale)))),
        ds.Preferences.from_labels(np.array([[True, False], [False, False]])),
        ds.Preferences.from_labels(pl.DataFrame({"a": [True, False], "b": [False, None]})),
    ):
        assert wins(preferences) == [[0, 1], [0, 0]]


@pytest.mark.parametrize(
    "pairs",
    [
        [(1, "a", "b", 1), (2, "b", "a", -1)],
        [("x", "a", "b"), ("y", "a", "b")],
        [("a", "b"), ("a", "b")],
        np.array([[0, 1], [0, 1]]),
        pd.DataFrame({"loser": ["b", "b"], "winner": ["a", "a"]}),
        pl.DataFrame(
            {"pref": [1, -1], "item_id_1": [7, 8], "item_id_2": [8, 7], "judge_id": [1, 2]}
        ),
    ],
)
def test_pairs_in_each_layout(pairs):
    assert wins(ds.Preferences.from_pairs(pairs)) == [[0, 2], [0, 0]]


def test_a_weight_of_three_equals_three_copies():
    weighted = ds.Preferences.from_pairs([("a", "b"), ("b", "c")], weights=[3, 1])
    assert wins(weighted) == wins(ds.Preferences.from_pairs([("a", "b")] * 3 + [("b", "c")]))


def test_the_callers_array_is_neither_changed_nor_kept():
    ranks = np.array([[1.0, 2.0]])
    preferences = ds.Preferences.from_ranks(ranks)
    assert ranks.tolist() == [[1, 2]]
    ranks[0, 0] = 3
    assert wins(preferences) == [[0, 1], [0, 0]]
    assert not preferences.answers.scores.flags.writeable


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ds.Preferences.from_ranks([]), "shape"),
        (lambda: ds.Preferences.from_ranks([[1, 2], [1]]), "equal length"),
        (lambda: ds.Preferences.from_ranks([[1, "x"]]), "other than numbers"),
        (lambda: ds.Preferences.from_ranks([[1, np.inf]]), "infinite"),
        (lambda: ds.Preferences.from_ranks([[1, 2]], "aa"), "appears twice"),
        (lambda: ds.Preferences.from_ranks([[1, 2]], "abc"), "3 names for 2 items"),
        (lambda: ds.Preferences.from_ranks([[1, 2]], weights=[-1]), "negative"),
        (lambda: ds.Preferences.from_ranks([[1, 2]], weights=[0]), "add up to 0"),
        (lambda: ds.Preferences.from_ranks(np.ones((1, 10**5))), "limit of 20,000"),
        (lambda: ds.Preferences.from_labels([["up", "down"]]), "best_first"),
        (lambda: ds.Preferences.from_labels([["up", "down"]], best_first=["up"]), "'down'"),
        (lambda: ds.Preferences.from_pairs([("a", "a")]), "with itself"),
        (lambda: ds.Preferences.from_pairs([(1, "a", "b", 2)]), "outcome is '2'"),
        (lambda: ds.Preferences.from_pairs([("a", "b", 1)]), "could be an outcome"),
        (lambda: ds.Preferences.from_pairs([("a", "b")]).unranked_last(), "no last place"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(ds.InputError, match=message):
        build()

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dissensus import Consultation, InputError
from dissensus.data.consultation import Statement
from dissensus.data.votes import Choice, Grouping, Votes

IDS = st.sampled_from(["1", "01", "2", "10", "a", "B"])


def rows_of(consultation):
    votes = consultation.votes
    return [
        (consultation.participants[who], consultation.statements[what], value)
        for who, what, value in zip(votes.participant, votes.statement, votes.value, strict=True)
    ]


@given(st.dictionaries(st.tuples(IDS, IDS), st.integers(-1, 1), min_size=1), st.data())
def test_every_vote_is_kept_whatever_the_row_order(cells, data):
    rows = [(*cell, value) for cell, value in cells.items()]
    shuffled = data.draw(st.permutations(rows))
    first, second = (Consultation.from_columns(*zip(*r, strict=True)) for r in (rows, shuffled))
    assert rows_of(first) == rows_of(second)
    assert sorted(rows_of(first)) == sorted(rows)


def test_side_information_lines_up_with_the_ids():
    consultation = Consultation.from_columns(
        ["bo", "ann"],
        ["s2", "s2"],
        [1, 0],
        details={"s1": Statement("Never seen", author="bo")},
        attributes={"age": {"bo": "old", "ann": "", "stranger": "young"}},
        pairwise=[("cy", "s2", "s1", Choice.SECOND)],
    )
    assert consultation.participants == ("ann", "bo", "cy")
    assert consultation.texts == ("Never seen", None)
    assert consultation.authors.tolist() == [1, -1]
    assert consultation.attributes["age"].names == ("old",)
    assert consultation.attributes["age"].group.tolist() == [-1, 0, -1]
    assert consultation.pairwise.first.tolist() == [1]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_and_matrices_agree(frame):
    columns = {"participant": [1.0, 0.0, 0.0], "statement": [1, 1, 0], "vote": [-1, 0, 1]}
    matrix = Consultation.from_matrix([[1, 0], [np.nan, -1]])
    assert rows_of(Consultation.from_frame(frame(columns))) == rows_of(matrix)


def test_a_subset_of_the_votes_keeps_every_id_and_cannot_be_changed():
    whole = Consultation.from_matrix([[1, 0], [np.nan, -1]])
    part = whole.keeping(whole.votes.value > 0)
    assert (part.shape, rows_of(part)) == ((2, 2), [("0", "0", 1)])
    with pytest.raises(ValueError, match="read-only"):
        part.votes.value[0] = -1


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (([], [], []), "no votes"),
        ((["a"], ["s"], [2]), "A vote is 2"),
        ((["a"], ["s"], [False]), "A vote is False"),
        ((["a", None], ["s", "s"], [1, 1]), "Vote 2 has no participant"),
        ((["a", "a"], ["s", "s"], [1, -1]), "'a' has several votes on statement 's'"),
        ((["a", "b"], ["s"], [1, 1]), "differ in length"),
    ],
)
def test_bad_columns_name_the_cause(columns, cause):
    with pytest.raises(InputError, match=cause):
        Consultation.from_columns(*columns)


def test_parts_that_do_not_fit_together_are_refused():
    with pytest.raises(InputError, match="statement lies outside"):
        Consultation(("a",), ("s",), Votes([0], [1], [1]))
    with pytest.raises(InputError, match="one entry per participant"):
        Consultation(("a",), ("s",), Votes([0], [0], [1]), polis_groups=Grouping(("x",), [0, 0]))


@pytest.mark.parametrize("container", [list, pd.Series])
def test_a_missing_label_is_no_group(container):
    grouping = Grouping.from_labels(container(["a", "a", "b", float("nan")]))
    assert (grouping.names, grouping.group.tolist()) == (("a", "b"), [0, 0, 1, -1])

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dissensus import Consultation, InputError, Preferences, infer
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


def test_a_frame_of_completed_votes_gives_back_those_that_were_cast(cli, examples, tmp_path):
    cli("infer", examples / "town_centre", "--complete", "--csv", file := tmp_path / "all.csv")
    assert len(pl.read_csv(file)) == 6216
    assert len(Consultation.from_frame(pd.read_csv(file)).votes) == 2984


@pytest.mark.parametrize("ages", [{1: "young", 2.0: "old"}, pd.Series({"1": "young", "2": "old"})])
def test_ids_match_whatever_their_type(ages):
    votes = Consultation.from_columns(
        np.float32([1, 2, 3]),
        [7, 7, 7],
        [1, 1, -1],
        details={7.0: Statement("Trees")},
        attributes={"age": ages},
    )
    assert (votes.participants, votes.texts) == (("1", "2", "3"), ("Trees",))
    assert votes.attributes["age"].group.tolist() == [1, 0, -1]


@pytest.mark.parametrize("ids", [[1.0, 2.0, 3.0], ["1.0", "2.0", "3.0"]])
def test_a_float_finds_its_participant(ids):
    votes = Consultation.from_columns(ids, [7, 7, 7], [1, 1, -1])
    assert infer(votes, "mean").cells([3.0], [7]).probability.tolist() == [0]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"trees": [1, None], "bins": [0, -1]}, index=[20, 10]),
        pl.DataFrame({"participant": [20, 10], "trees": [1, None], "bins": [0, -1]}),
    ],
)
def test_a_matrix_keeps_the_names_of_its_frame(frame):
    rows = rows_of(Consultation.from_matrix(frame))
    assert rows == [("10", "bins", -1), ("20", "bins", 0), ("20", "trees", 1)]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Consultation.from_matrix("votes.csv"), "type str is not a matrix"),
        (lambda: Consultation.from_matrix([["yes"]]), "other than numbers"),
        (lambda: Consultation.from_frame([1]), "type list is not a table"),
        (lambda: Consultation.from_columns(1, [1], [1]), "`participant` is 1. Give a list"),
        (lambda: Consultation.from_columns([1], [1], 1), "not a column"),
        (lambda: Consultation.from_columns([1], [1], [1], attributes={"age": [3]}), "Give a dict"),
        (lambda: Consultation.from_columns([1], [1], [1], attributes={"a": {2: 3}}), "None of"),
        (lambda: Preferences.from_ranks(None), "not a matrix"),
        (lambda: Preferences.from_ranks([[1, 2]], items=2), "`items` is 2"),
        (lambda: Preferences.from_labels([["a"]], best_first=1), "`best_first` is 1"),
        (lambda: Preferences.from_pairs([["a", "b"]], weights=["x"]), "other than numbers"),
    ],
)
def test_a_wrong_type_gets_a_clear_error(build, cause):
    with pytest.raises(InputError, match=cause):
        build()

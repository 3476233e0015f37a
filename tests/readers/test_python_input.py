"""Frames and lists come in as files do, and a wrong argument is refused in Python's terms."""

import ast
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dissensus as ds
from dissensus.data.names import as_text
from dissensus.readers.tables.read import read_table

READERS = [
    ds.read_preferences,
    ds.read_consultation,
    ds.read_labels,
    ds.read_texts,
    ds.read_predictions,
]
COLUMNS = {
    "whole": [3.0, None, 1e16],
    "part": [0.1, 2.0, float("nan")],
    "flag": [True, False, None],
    "text": [" a ", "", "007"],
    "ranking": [["a", "b"], ["b"], None],
}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_every_kind_of_frame_spells_its_cells_by_one_rule(frame):
    table = read_table(frame(COLUMNS))
    *plain, ranking = (column.to_list() for column in table.cells)
    assert plain == [list(map(as_text, cells)) for cells in list(COLUMNS.values())[:-1]]
    assert ranking == ["a > b", "b", None]


@pytest.mark.parametrize("blank", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, " "])
def test_every_kind_of_blank_is_one(blank):
    assert as_text(blank) is None


def test_each_level_of_an_index_is_a_column():
    frame = pd.DataFrame({"voter": ["x", "x"], "item": [1, 2], "rank": [2, 1]})
    assert ds.read_preferences(frame.set_index(["voter", "item"])).items == ("1", "2")


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("origin", [None, 3, [[1, 2]], {"a": [1]}, np.eye(2), pd.Series([1])])
def test_what_is_no_table_is_refused(read, origin):
    with pytest.raises(ds.InputError, match="is not a table"):
        read(origin)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"values": "rank"}, "`values` is 'rank'. Give 'ranks' or"),
        ({"columns": ["voter"]}, "`columns` is .*Give a dict"),
        ({"ignore": 3}, "`ignore` is 3. Give text or a list"),
        ({"colums": {}}, "Did you mean 'columns'"),
    ],
)
def test_a_wrong_option_is_named(examples, options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_preferences(examples / "arena.csv", **options)


@pytest.mark.parametrize("read", READERS)
def test_every_argument_is_described(read):
    from inspect import signature

    assert set(re.findall(r"^        (\w+): ", read.__doc__, re.M)) >= {*signature(read).parameters}


def test_an_open_choice_is_data_that_settles_it_and_survives_pickling(write):
    file = write("item,ann,bo\nx,5,4\ny,3,3\n")
    with pytest.raises(ds.InputError) as raised:
        ds.read_preferences(file)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert str(copy) == str(raised.value)
    (question,) = copy.questions
    kinds = {
        answer.label: ds.read_preferences(file, **{o.name: o.value for o in answer.options}).kind
        for answer in question.answers
    }
    assert kinds == {"Lower is better": "ranks", "Higher is better": "ratings"}


def test_no_reader_names_a_flag():
    package = Path(ds.__file__).parent
    texts = [
        node.value
        for layer in ("readers", "data")
        for module in (package / layer).rglob("*.py")
        for node in ast.walk(ast.parse(module.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert [text for text in texts if re.search(r"--[a-z]", text)] == []

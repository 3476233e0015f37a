"""Very wide tables and long ragged ones take ways of their own, and must read as small ones do."""

import numpy as np
import pytest

import dissensus as ds
from dissensus.readers.preferences import ballot_lines
from dissensus.readers.tables import delimited
from dissensus.readers.tables.read import read_table


@pytest.mark.parametrize("answers", [["1", "2", " 3"], ["Disagree", "neutral ", "Agree"]])
def test_a_very_wide_table_has_its_answers_and_none_of_its_other_columns(write, answers):
    levels = np.random.default_rng(0).integers(3, size=(6, 2500))
    header = ["item", "why", *(f"v{n}x" for n in range(2500)), "n_total"]
    rows = [[f"i{n}", f"so{n}", *np.take(answers, row), "2500"] for n, row in enumerate(levels)]
    read = ds.read_preferences(write("\n".join(map(",".join, [header, *rows])), "a_ratings.csv"))
    assert list(read.voters) == header[2:-1]
    assert np.array_equal(np.sign(np.diff(read.answers.scores)), np.sign(np.diff(levels.T)))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["Oak", '"Oak,""the""\ntall"'])
def test_ragged_rows_are_split_as_the_slow_way_splits_them(write, monkeypatch, name, ending):
    lines = ["A title", "rank1,rank2,rank3", *["Elm,Ash", f"{name},Elm,Ash", name, "Ash,Elm"] * 9]
    path = write(ending.join(lines))
    slow = read_table(path, ragged=True)
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)
    monkeypatch.setattr(delimited, "_BYTES_AT_ONCE", 7)
    monkeypatch.setattr(delimited, "body_of", None)
    fast = read_table(path, ragged=True)
    assert fast.cells.equals(slow.cells)
    assert (fast.lines.tolist(), fast.short) == (slow.lines.tolist(), slow.short)


def test_too_many_short_ballots_are_refused_before_they_are_parsed(write, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_SHORT_ROWS", 10)
    with pytest.raises(ds.InputError, match="21 rows of uneven length are more than the limit"):
        ds.read_preferences(write("rank1,rank2,rank3\n" + "Oak,Elm\n" * 20))
    assert len(ds.read_preferences(write("rank1,rank2,rank3\n" + "Oak,Elm,\n" * 20)).voters) == 20
    monkeypatch.setattr(ballot_lines, "MAX_LINES", 10)
    with pytest.raises(ds.InputError, match="20 lines of ballots are more than the limit"):
        ds.read_preferences(write("Oak > Elm\n" * 20))


@pytest.mark.parametrize(("separator", "stray"), [(",", ";"), (";", ","), ("\t", "|")])
def test_rare_punctuation_is_not_taken_for_the_separator(write, separator, stray):
    rows = [["id", "text"], *([str(n), "so so"] for n in range(30)), ["30", f"a{stray} b{stray} c"]]
    table = read_table(write("\n".join(map(separator.join, rows))))
    assert table.cells.rows() == list(map(tuple, rows[1:]))

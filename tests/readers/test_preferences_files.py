import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

import dissensus as ds
from dissensus.readers.preferences.rankings import form_rankings

WIDE = "item,ann,bo,cy\nx,1,1,2\ny,2,3,1\nz,3,2,3\n"
WINS = {"xy": 2, "yx": 1, "xz": 3, "yz": 2, "zy": 1}
LONG = "ann,x,1\nann,y,2\nann,z,3\nbo,x,1\nbo,y,3\nbo,z,2\ncy,x,2\ncy,y,1\ncy,z,3\n"
HEADER = "".join(f"# ALTERNATIVE NAME {n}: {name}\n" for n, name in enumerate("xyz", 1))


def wins(preferences):
    tally = ds.Tally.of(preferences)
    counts = {a + b: tally.between(a, b).prefer_first for a in tally.items for b in tally.items}
    return {pair: count for pair, count in counts.items() if count}


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.csv", WIDE, {}),
        ("a.csv", "Judge,x,y,z\nann,1,2,3\nbo,1,3,2\ncy,2,1,3\n", {}),
        ("a.csv", ",x,y,z\nann,1,2,3\nbo,1,3,2\ncy,2,1,3\n", {"items": "columns"}),
        ("a_ratings.csv", "model,ann,bo,cy\nx,9,9,5\ny,5,1,9\nz,1,5,1\n", {}),
        ("a.csv", "item,ann,bo,cy\nx,9,9,5\ny,5,1,9\nz,1,5,1\n", {"values": "ratings"}),
        ("a.csv", "item,ann,bo,cy\nx,Good,good,Fair\ny,Fair,Poor,Good\nz,Poor,Fair,Poor\n", {}),
        ("a.csv", "item,ann,bo,cy\nx,A,A,B\ny,B,C,A\nz,C,B,C\n", {"order": "C < B < A"}),
        ("a.csv", "item,ann,bo,cy\nx,1,1,2\ny,2,,1\nz,,2,\n", {"unranked": "last"}),
        ("a.csv", "item,ann,bo,cy,Mean\nx,1,1,2,1.3\ny,2,3,1,2\nz,3,2,3,2.7\nTotal,6,6,6,6\n", {}),
        ("a.csv", "item,ann,bo,cy,Notes\nx,1,1,2,new\ny,2,3,1,\nz,3,2,3,late\n", {}),
        ("a.csv", "voter,item,rank\n" + LONG, {}),
        ("a.csv", "Reviewer ID,Proposal,Place\n" + LONG + "ann,x,1\n", {}),
        ("a.soc", HEADER + "# NUMBER VOTERS: 3\n1: 1,2,3\n1: 1, 3, 2\n1: 2,1,{3}\n", {}),
        ("a.SOI", HEADER + "1: 1,2\n1: 1,3\n1: 2,1\n", {"unranked": "last"}),
        (
            "a.csv",
            "judge_id,item_id_1,item_id_2,pref\n1,x,y,1\n1,x,z,1\n1,y,z,1\n"
            "2,x,y,1\n2,z,x,-1\n2,y,z,-1\n3,x,y,-1\n3,x,z,1.0\n3,y,z,+1\n",
            {},
        ),
    ],
)
def test_every_layout_gives_the_same_tally(write, name, text, options):
    assert wins(ds.read_preferences(write(text, name), **options)) == WINS


def test_a_frame_is_read_like_a_file(write):
    assert wins(ds.read_preferences(pd.read_csv(write(WIDE), index_col=0))) == WINS


@pytest.mark.parametrize(
    "text",
    [
        "voter,x,y,weight\nann,1,2,2.5\nbo,2,1,1\n",
        "item,ann,bo\nWeight,2.5,1\nx,1,2\ny,2,1\n",
        "voter,item,rank,weight\nann,x,1,2.5\nann,y,2,2.5\nbo,y,1,1\nbo,x,2,1\n",
        "judge,first,second,pref,weight\nann,x,y,1,2.5\nbo,x,y,-1,1\n",
    ],
)
def test_ballot_weights(write, text):
    assert wins(ds.read_preferences(write(text))) == {"xy": 2.5, "yx": 1}


def test_an_item_may_be_called_weight(write):
    preferences = ds.read_preferences(write("voter,price,weight,size\nann,1,2,3\nbo,3,1,2\n"))
    assert preferences.items == ("price", "weight", "size")


def test_blanks_are_missing_and_markers_are_counted(write):
    preferences = ds.read_preferences(write("item,ann,bo\nx,1,1\ny,2,\nz,n/a,2\n"))
    assert wins(preferences) == {"xy": 1, "xz": 1}
    assert "1 cell marked 'n/a'" in preferences.notes[0]


@pytest.mark.parametrize(
    ("name", "text", "line", "message"),
    [
        ("a.csv", "item,ann,bo\n", 1, "no rows"),
        ("a.csv", "item\nx\n", 1, "only one column"),
        ("a.csv", "item,ann\nx,\n", 1, "every answer is blank"),
        ("a.csv", "item,ann,bo\nx,1,2\ny,two,1\n", 3, "'two' in column 'ann' is not a number"),
        ("a.csv", "item,ann\nx,1\ny,2\nx,3\n", 4, "item 'x' appears twice"),
        ("a.csv", "voter,x,x\nann,1,2\n", 1, "item 'x' appears twice"),
        ("a.csv", "item,ann\nx,1\n,2\n", 3, "has no name"),
        ("a.csv", "item,ann,bo\nx,5,4\ny,3,4\n", 1, "values="),
        ("a.csv", "item,ann\nw,1\nx,2\ny,2\nz,3\n", 1, "values="),
        ("points.csv", WIDE, 1, "values="),
        ("a_ratings.csv", "voter,item,rank\n" + LONG, 1, "contradicts"),
        ("a.csv", WIDE.replace("item", "id"), 1, "items="),
        ("a_rankings.csv", "Name,x,y,z\nann,1,2,3\nbo,1,3,2\n", 1, "items="),
        ("a.csv", "item,ann\nx,good\ny,meh\n", 3, "order="),
        ("a.csv", WIDE + "Total,1,2,3\n", 5, "looks like a summary"),
        ("a.csv", "voter,item,rank\n" + LONG + "bo,x,2\n", 11, "differently.*line 5"),
        ("a.csv", "voter,item,rank\n" + LONG.replace("cy,z", "cy,Z"), 10, "letter case"),
        ("a.csv", "voter,item,rank,weight\nann,x,1,2\nann,y,2,3\n", 3, "another weight"),
        ("a.csv", "judge_id,item_id_1,item_id_2,pref\n1,x,y,2\n", 2, "pref is '2'"),
        ("a.csv", "judge_id,item_id_1,item_id_2,pref\n1,x,x,1\n", 2, "with itself"),
        ("a.soc", HEADER + "2: 1,2,4\n", 4, "4 is not among the items"),
        ("a.soc", HEADER + "2: 1,2,1\n", 4, "listed twice"),
        ("a.toc", HEADER + "2: 1,{2,3\n", 4, "cannot be read"),
        ("a.soc", HEADER + "# NUMBER VOTERS: 5\n2: 1,2,3\n", 4, "holds 2"),
    ],
)
def test_a_doubtful_file_is_refused_at_its_line(write, name, text, line, message):
    with pytest.raises(ds.InputError, match=message) as raised:
        ds.read_preferences(write(text, name))
    assert (raised.value.file.endswith(name), raised.value.line) == (True, line)
    assert raised.value.remedy


def test_every_ordinal_preflib_file_has_its_declared_totals(shared):
    files = sorted((shared / "preflib").glob("*.[st]o[ci]"))
    assert files
    for file in files:
        declared = dict(re.findall(r"NUMBER (ALTERNATIVES|VOTERS): (\d+)", file.read_text()))
        preferences = ds.read_preferences(file)
        assert len(preferences.items) == int(declared["ALTERNATIVES"])
        assert preferences.voter_count == int(declared["VOTERS"])


def test_unranked_last_equals_preflibs_own_completion(shared):
    partial = ds.read_preferences(shared / "preflib/00002-00000001.soi", unranked="last")
    assert wins(partial) == wins(ds.read_preferences(shared / "preflib/00002-00000001.toc"))


@given(
    st.lists(
        st.lists(st.sampled_from([0, 1, 1, 1.5, 2, 2, 2.5, 3, 4, np.nan]), min_size=1, max_size=4),
        min_size=1,
        max_size=2,
    )
)
def test_rankings_are_recognised_as_scipy_would_rank_them(ballots):
    def is_ranking(ballot):
        given = np.array(ballot)[~np.isnan(ballot)]
        return ((given == rankdata(given, "min")) | (given == rankdata(given))).all()

    voter = np.repeat(np.arange(len(ballots)), list(map(len, ballots)))
    assert form_rankings(voter, np.concatenate(ballots)) == all(map(is_ranking, ballots))

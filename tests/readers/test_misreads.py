"""Files that would be easy to read wrong without anybody noticing."""

import pandas as pd
import pytest

import dissensus as ds

RATINGS = {"values": "ratings"}
COLUMNS = {"items": "columns", "values": "ratings"}


@pytest.mark.parametrize(
    ("text", "options", "voters", "tiers"),
    [
        ("ballot,count\nA > B,10\nB > A,1\nB > A,2\n", {}, 13, "A B"),
        ("winner,loser,Frequency\nA,B,10\nB,A,1\nB,A,2\n", {}, 13, "A B"),
        ("Votes,1st choice,2nd choice\n10,A,B\n1,B,A\n2,B,A\n", {}, 13, "A B"),
        ("winner,loser,tie\nA,B,true\nA,B,true\nB,A,\n", {}, 3, "AB"),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie\nB,A,0,1,0\n", {}, 1, "A B"),
        ("A,B,C\n5,2,3\n5,1,3\n", COLUMNS, 2, "A C B"),
        ("A,B\nGood,Poor\nExcellent,Poor\n", {"items": "columns"}, 2, "A B"),
        ("voter,A,B,Total score\nx,9,1,10\ny,5,2,7\n", RATINGS, 2, "A B"),
        ("voter,A,B,C,Summe\nx,9,2,1,12\ny,5,2,1,8\nz,4,3,2,9\n", RATINGS, 3, "A B C"),
        ("item,Ann,Bo,Final rank,Std dev\nA,9,8,1,0.5\nB,5,7,2,1\n", RATINGS, 2, "A B"),
        ("item,Ann,Max\nA,9,8\nB,5,7\n", RATINGS, 2, "A B"),
        ("item,Ann,Bo,Min,Max\nA,9,8,8,9\nB,5,7,5,7\n", RATINGS, 2, "A B"),
        ("item,Ann,Bo\nA,9,8\nB,5,6\nSource: the minutes,,\n", RATINGS, 2, "A B"),
        ("rank1,rank2\nA,B\nA,B\nB,(blank)\nTotal ballots: 3,\n", {}, 3, "A B"),
        ("voter,Choice 1,Choice 2\nx,Good,Poor\n", {}, 1, "Choice 1 Choice 2"),
        (",voter,A,B\n0,x,1,2\n1,y,1,2\n", {}, 2, "A B"),
        ("voter,A,B\nx,1st choice,2nd choice\n", {}, 1, "A B"),
        ("voter,A,B\nx,1 - Strongly agree,4 - Disagree\n", {}, 1, "A B"),
        ("voter,A,B\nx,0,1\ny,0,1\n", {"values": "ranks"}, 2, "A B"),
        ("A -> B ~ C # from Ann\nA -> C -> B\n", {}, 2, "A BC"),
        ('[{"voter": "x", "ranking": ["B", "A"]}]', {}, 1, "B A"),
        (pd.DataFrame({"voter": ["x"], "A": [2], "B": [1]}).to_json(), {}, 1, "B A"),
    ],
)
def test_it_is_read_as_its_author_meant(write, text, options, voters, tiers):
    preferences = ds.read_preferences(write(text), **options)
    found = " ".join("".join(sorted(tier)) for tier in ds.selective(preferences).spamaj.tiers)
    assert (preferences.voter_count, found) == (voters, tiers)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Timestamp,Order (2 = best) [A],Order (2 = best) [B]\nt,2,1\n", {}, "values="),
        ("Scores\nitem,Ann,Bo\nA,2,2\nB,1,1\n", {}, "values="),
        ("item,Ann score,Bo score\nA,2,2\nB,1,1\n", {}, "values="),
        ("A,B,C\n5,2,3\n4,1,3\n", COLUMNS, "could hold names or answers"),
        ("A,9,8\nB,5,6\n", {"items": "rows", **RATINGS}, "not a header"),
        ("voter,A,B,C\nx,1,2,0\nz,2,1,3\n", {"values": "ranks"}, "skip=..0"),
        ("voter,item,rank\nx,A,1\nx,B,-99\n", {}, "skip=..-99"),
        ("1. A > B\n2. A > B\n", {}, "start with a count"),
        ("3: A > B\n2: B > A\nTotal: 5\n", {}, "compared with nothing"),
        ("voter,rank1,rank2\nx,A,B\nx,A,B\n", {}, "'x' appears twice"),
    ],
)
def test_it_is_refused(write, text, options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_preferences(write(text), **options)


def test_columns_that_play_no_part_are_named(write):
    notes = ds.read_preferences(write("reviewer,paper,score,confidence\nx,p,1,5\n")).notes
    assert notes == ("Did not use the column 'confidence'.",)


FRAME = pd.DataFrame({"A": [5, 4], "B": [1, 2]}, index=["x", "y"])


@pytest.mark.parametrize(
    "build",
    [
        lambda: ds.Preferences.from_ratings(FRAME, items=["B", "A"]),
        lambda: ds.Preferences.from_ratings(FRAME, weights=pd.Series({"y": 1, "x": 9})),
        lambda: ds.Preferences.from_pairs(pd.DataFrame({"a": ["x"], "b": ["y"], "winner": ["a"]})),
    ],
)
def test_a_frame_is_never_taken_by_position_against_its_names(build):
    with pytest.raises(ds.InputError):
        build()


BOARD = "37,4,1,3,2\n26,2,1,4,3\n19,1,2,3,4\n11,1,3,2,4\n7,1,4,3,2\n"


@pytest.mark.parametrize("options", [{}, {"items": "columns"}])
@pytest.mark.parametrize("header", ["Weight", "Votes"])
def test_a_first_column_of_weights_names_no_voters(write, header, options):
    found = ds.read_preferences(write(f"{header},Oak,Elm,Ash,Yew\n{BOARD}"), **options)
    assert (found.weights.tolist(), len(found.items)) == ([37, 26, 19, 11, 7], 4)


def test_a_column_on_another_scale_may_be_the_weights(cli, write):
    rows = (f"{name},{row}" for name, row in zip("abcde", BOARD.split(), strict=True))
    file = write("\n".join(["Member,Shares,Oak,Elm,Ash,Yew", *rows]))
    assert "--column weight=Shares" in cli("rank", file).err
    assert "Elm comes first" in cli("rank", file, "--column", "weight=Shares").out

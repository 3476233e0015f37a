import tempfile
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from tests.ranking.profiles import profiles

HEADER = "voter,item,rank,weight\n"


@settings(max_examples=40)
@given(profiles(min_items=2), st.sampled_from(["missing", "last"]), st.data())
def test_merged_shards_equal_one_file(profile, unranked, data):
    shards = {"first": [f"all,{item},1,1\n" for item in profile.items]}
    for voter, ballot in enumerate(profile.ballots):
        weight = data.draw(st.sampled_from([1, 2, 0.5, 0.2]))
        answers = zip(profile.items, ballot, strict=True)
        rows = [f"v{voter},{item},{rank},{weight}\n" for item, rank in answers if rank]
        shards.setdefault(data.draw(st.sampled_from("abz")), []).extend(rows)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "shards")).mkdir()
        for name, rows in shards.items():
            if rows:
                (folder / f"{name}.csv").write_text(HEADER + "".join(rows))
        (whole := Path(scratch, "whole.csv")).write_text(
            HEADER + "".join(map("".join, shards.values()))
        )
        merged = ds.Tally.of(ds.read_shards(folder, unranked=unranked))
        expected = ds.Tally.of(ds.read_preferences(whole, unranked=unranked))
    for pair in combinations(profile.items, 2):
        assert merged.between(*pair) == expected.between(*pair)


@pytest.fixture
def folder(write):
    write("voter,x,y,z\nann,1,2,3\nbo,1,3,2\n", "shards/a.csv")
    write("", "shards/_SUCCESS")
    return write("voter,z,y,x\ncy,3,1,2\n", "shards/b.csv").parent


def test_the_command_ranks_a_folder_by_any_method(cli, folder, tmp_path):
    out = cli("rank", folder, "--html", tmp_path / "page.html").out
    assert out.startswith("3 items, 3 voters, read as ranks (1 = best), from 2 files")
    for method in ("selective", "kemeny"):
        assert cli("rank", folder, "--method", method, "--json").json["tiers"] == [
            ["x"],
            ["y"],
            ["z"],
        ]


def test_no_output_is_written_among_the_shards(cli, folder):
    assert cli("rank", folder, "--csv", folder / "tiers.csv").code == 2
    assert not (folder / "tiers.csv").exists()


def test_what_needs_ballots_says_so(cli, folder):
    assert cli("rank", folder, "--json").json["overruled"] is None
    for arguments in (["compare", folder], ["rank", folder, "--estimate", "model"]):
        assert "only counts" in cli(*arguments).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("voter,x,y\nann,1,2\n", "c.csv: has a voter who is in .*a.csv too"),
        ("voter,item,score\ndi,x,9\n", "c.csv: is read as ratings"),
        ("voter,x,y,z\ndi,1,2,\ned,,1,2\n", "c.csv: Its ballots list a top few"),
        ("voter,x,y\ndi,1\n", "c.csv:2: the header has 3 cells"),
    ],
)
def test_shards_that_do_not_add_up_are_refused(write, folder, text, message):
    write(text, "shards/c.csv")
    with pytest.raises(ds.InputError, match=message):
        ds.read_shards(folder)


def test_a_misspelled_option_is_refused(folder):
    with pytest.raises(ds.InputError, match="Did you mean 'values'"):
        ds.read_shards(folder, value="ranks")

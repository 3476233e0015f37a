"""`rank --method` and `compare`, as a user runs them."""

import csv
import re

import numpy as np
import pytest

from dissensus.ranking.comparison import RULES, TITLES


@pytest.fixture
def split(write):
    """Three voters put A first; two put it last, which costs it Borda's first place."""
    return write("voter,A,B,C\nu,1,2,3\nv,1,2,3\nw,1,2,3\nx,3,1,2\ny,3,1,2\n", "a_rankings.csv")


def rows(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_a_scoring_rule_gives_its_scores(cli, split, tmp_path):
    result = cli("rank", split, "--method", "borda", "--json", "--csv", tmp_path / "out.csv").json
    assert (result["items"], result["voters"], result["tiers"]) == (3, 5, [["B"], ["A"], ["C"]])
    assert result["scores"] == {"B": 4, "A": 2, "C": -6}
    assert rows(tmp_path / "out.csv")[:2] == [["item", "tier", "score"], ["B", "1", "4"]]


def test_kemeny_gives_its_cost_and_proof(cli, split, tmp_path):
    result = cli("rank", split, "--method", "kemeny", "--json", "--csv", tmp_path / "out.csv").json
    assert (result["cost"], result["lower_bound"], result["optimal"]) == (4, 4, True)
    assert rows(tmp_path / "out.csv") == [["item", "tier"], ["A", "1"], ["B", "2"], ["C", "3"]]
    assert "Cost 4, proved optimal" in cli("rank", split, "--method", "kemeny").out


def test_a_search_cut_short_is_never_called_optimal(cli, write):
    ratings = np.random.default_rng(0).integers(1000, size=(40, 5))
    lines = [f"i{n}," + ",".join(map(str, row)) for n, row in enumerate(ratings)]
    path = write("\n".join(["item,u,v,w,x,y", *lines]), "noise_ratings.csv")
    out = cli("rank", path, "--method", "kemeny", "--time-limit", "1e-9").out
    assert "not proved" in out
    assert "time limit" in out
    assert "optimal" not in out


def test_a_tie_break_by_name_is_shown(cli, write):
    path = write("voter,B,A\nu,1,2\nv,2,1\n", "a_rankings.csv")
    assert "so names broke the tie" in cli("rank", path, "--method", "kemeny").out
    assert cli("rank", path, "--method", "copeland", "--json").json["tiers"] == [["A", "B"]]


@pytest.mark.parametrize("option", [["--tau", "0.2"], ["--top", "1"]])
def test_selective_options_are_refused_for_a_rule(cli, split, option):
    code, out, err = cli("rank", split, "--method", "mc4", *option)
    assert (code, out) == (2, "")
    assert re.search(f"{option[0]} applies to selective.*, not to mc4", err)


def test_compare_shows_which_places_depend_on_the_rule(cli, split):
    out = cli("compare", split, "--repeats", 4).out
    assert out.startswith("3 items, 5 voters, read as ranks")
    assert "Places 1 and 2 depend on the rule chosen." in out
    assert "proved in 4 of 4 repeats with drops and 4 of 4 with flips." in out


def test_compare_as_json_and_csv(cli, split, tmp_path):
    result = cli("compare", split, "--repeats", 4, "--json", "--csv", tmp_path / "out.csv").json
    borda = result["methods"]["borda"]
    assert list(result["methods"]) == list(TITLES)
    assert (borda["tiers"], borda["top_items"], borda["abstention"]) == (3, 1, 0)
    assert borda["disagreement"] == pytest.approx(5 / 15)
    header, *table = rows(tmp_path / "out.csv")
    written = dict(zip(header, table[3], strict=True))
    assert written["method"] == "borda"
    assert float(written["flip_inversions"]) == borda["flip"]["inversions"]


def test_a_single_item_has_no_rates(cli, write):
    path = write("voter,A\nu,1\nv,1\n", "a_rankings.csv")
    methods = cli("compare", path, "--repeats", 2, "--json").json["methods"]
    assert {(m["disagreement"], m["drop"]["inversions"]) for m in methods.values()} == {
        (None, None)
    }
    assert cli("compare", path, "--repeats", 2).code == 0
    for rule in RULES:
        assert f"1 tier by {TITLES[rule]}." in cli("rank", path, "--method", rule).out

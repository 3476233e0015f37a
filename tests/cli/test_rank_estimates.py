import csv

import numpy as np
import pytest

GLUED = "voter,a,b,c,d,x\n" + "".join(f"v{n},2,3,4,5,{n % 2 * 5 + 1}\n" for n in range(4))


@pytest.fixture
def panel(examples):
    return examples / "grant_panel.csv"


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_blanks_bring_estimates_under_their_own_key_and_leave_the_tiers_alone(cli, panel):
    result = cli("rank", panel, "--top", 20, "--json").json
    assert [len(tier) for tier in result["tiers"]] == [200]
    assert {item["shortlist"] for item in result["standings"]["items"]} == {"undecided"}
    estimates = result["estimates"]
    assert (estimates["route"], estimates["confidence"]) == ("model", 0.95)
    assert {item["shortlist"] for item in estimates["items"]} >= {"undecided", "out"}
    undecided = {item["item"] for item in estimates["items"] if item["undecided_because"]}
    assert {ask["item"] for ask in estimates["ask_next"]} <= undecided
    assert cli("rank", panel, "--json", "--estimate", "none").json["estimates"] is None


def test_less_confidence_narrows_the_ranges(cli, panel):
    def width(confidence):
        items = cli("rank", panel, "--json", "--confidence", confidence).json["estimates"]["items"]
        return sum(item["rank"]["high"] - item["rank"]["low"] for item in items)

    assert width("80%") == width("0.8") < width("95")


def test_complete_ballots_bring_no_estimates_unasked(cli, examples):
    jury = examples / "jury_rankings.csv"
    assert cli("rank", jury, "--json").json["estimates"] is None
    assert "Estimates, not guarantees" in cli("rank", jury, "--estimate", "model").out


def test_a_straggler_is_set_aside_in_every_form(cli, write, tmp_path):
    file, options = write(GLUED), ["--values", "ranks"]
    assert "With 1 item set aside, the rest form 4 tiers." in cli("rank", file, *options).out
    result = cli("rank", file, *options, "--json", "--csv", tmp_path / "items.csv").json
    assert result["standings"]["claims"]["above"]["b"] == ["c", "d"]
    assert result["standings"]["core"]["stragglers"] == [
        {"item": "x", "first": 1, "last": 4, "reason": "disagreement"}
    ]
    last = next(row for row in rows(tmp_path / "items.csv") if row["item"] == "x")
    assert (last["item"], last["rank_low"], last["core_tier_last"]) == ("x", "1", "4")


def test_every_pair_can_be_written_with_its_estimate(cli, write, tmp_path):
    log = write(
        "model_a,model_b,winner\n"
        + "a,b,model_a\nb,a,model_b\nb,c,model_a\nc,b,model_b\n" * 15
        + "a,b,tie\n"
    )
    cli("rank", log, "--pairs-csv", tmp_path / "pairs.csv")
    pairs = {(row["first"], row["second"]): row for row in rows(tmp_path / "pairs.csv")}
    assert (pairs["a", "b"]["prefer_first"], pairs["a", "b"]["tied"]) == ("30", "1")
    assert (pairs["a", "b"]["claimed"], pairs["a", "b"]["estimated_claim"]) == ("false", "true")
    assert float(pairs["a", "c"]["estimated_share"]) > 0.9


def test_llmfao_gives_a_leaderboard_with_no_options(cli, shared):
    out = cli("rank", shared / "pairwise/llmfao.csv").out
    assert "Estimates, not guarantees" in out
    assert out.index("GPT 4 ") < out.index("Weaver 12k") < out.index("Dolly v2 (3B)")
    assert "Ask next" in out


def test_truncated_ballots_get_no_estimates_unasked(cli, write):
    rng, lines = np.random.default_rng(0), ["voter,item,rank"]
    for voter in range(300):
        favourites = np.argsort(np.arange(10) + rng.normal(0, 3, 10))[:3]
        lines += [f"{voter},item {item},{rank}" for rank, item in enumerate(favourites, 1)]
    file = write("\n".join(lines))
    missing = ["--unranked", "missing"]
    assert "voters seem to have chosen" in cli("rank", file, *missing).out
    assert cli("rank", file, *missing, "--json", "--estimate", "model").json["estimates"]


def test_very_many_items_get_ranges_but_nothing_about_pairs(cli, write):
    file = write("winner,loser\n" + "".join(f"a{n},b{n}\n" for n in range(1001)))
    found = cli("rank", file, "--json").json["estimates"]
    assert (len(found["items"]), found["claims"], found["shares"]) == (2002, None, None)


def test_the_highest_confidence_can_be_typed_as_a_percentage(cli, examples):
    result = cli("rank", examples / "arena.csv", "--confidence", "99.9%", "--json").json
    assert result["estimates"]["confidence"] == 0.999


def test_weights_can_be_named_as_a_say_or_as_counts(cli, write):
    file = write("voter,item,score,weight\nv,a,2,40\nv,b,1,40\nw,a,2,60\nw,b,1,60\n")
    asked = ["rank", file, "--estimate", "pairs", "--weights"]
    assert cli(*asked, "counts", "--json").json["estimates"]["claims"]["count"] == 1
    assert cli(*asked, "survey", "--json").json["estimates"]["claims"]["count"] == 0
    assert "worth 2 of equal weight" in cli(*asked, "survey").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--confidence", "1.5"], "outside 0.5 to 0.999"),
        (["--weights", "survey"], "the votes have none"),
        (["--confidence", "high"], "--confidence"),
        (["--method", "borda", "--estimate", "model"], "applies to selective"),
    ],
)
def test_bad_options_exit_2(cli, examples, options, message):
    code, out, err = cli("rank", examples / "jury_rankings.csv", *options)
    assert (code, out) == (2, "")
    assert message in err


def test_coarse_tiers_and_a_missing_top_are_explained(cli, examples):
    out = " ".join(cli("rank", examples / "arena.csv", "--top", "3").out.split())
    assert "Nor is there a top of any other size." in out
    assert "Tiers must all hold together, so they can be coarser than ranges" in out

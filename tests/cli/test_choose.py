"""`dissensus choose`, and what its reports keep to themselves."""

import csv
import pickle

import pytest

import dissensus as ds

FUND = ["--criteria", "impact=2,feasibility,risk", "--lower", "risk"]
REVIEWERS = ["Amara", "Bruno", "Chen", "Dalia", "Emeka", "Freya", "Goran", "Hana", "Imre"]


def rows(file):
    return list(csv.DictReader(file.read_text("utf-8").splitlines()))


def test_the_json_and_the_csv_are_the_results(cli, examples, tmp_path):
    file = examples / "town_budget.pb"
    found = cli(
        "choose", file, "--rule", "equal-shares", "--json", "--csv", tmp_path / "a.csv"
    ).json
    result = pickle.loads(pickle.dumps(ds.choose(file, rule="equal-shares")))
    assert found == result.to_dict()
    assert (found["chosen"], found["spent"]) == (["1", "5", "8", "4", "7"], 77_000)
    assert found["other_rule"]["served"]["with_nothing"] > found["served"]["with_nothing"]
    first = rows(tmp_path / "a.csv")[0]
    assert list(first)[:6] == ["item", "title", "chosen", "probability", "close_call", "reason"]
    assert all(item["reason"] and "\n" not in item["reason"] for item in found["items"])


@pytest.mark.parametrize("command", ["rank", "choose"])
def test_a_shared_report_has_titles_and_no_reviewer(cli, examples, tmp_path, command):
    outputs = [
        "--html",
        tmp_path / "a.html",
        "--markdown",
        tmp_path / "a.md",
        "--assign",
        tmp_path / "next.csv",
    ]
    done = cli(
        command,
        examples / "community_fund.xlsx",
        *FUND,
        "--top",
        "9",
        *outputs,
        "--conflicts",
        "Conflicts",
    )
    assert done.code == 0, done.err
    assert any(name in done.out for name in REVIEWERS)
    for page in (tmp_path / name for name in ("a.html", "a.md")):
        text = page.read_text("utf-8")
        assert all(
            part in text
            for part in ("Dental van for schools", "Health", "20,500", "one reviewer is left out")
        )
        assert not any(name in text for name in REVIEWERS)
    assert {row["reviewer"] for row in rows(tmp_path / "next.csv")} <= {*REVIEWERS}


def test_a_lone_score_and_a_column_of_reviewers_are_not_shared(cli, write, tmp_path):
    scores = [
        f"{item},{who},{n + ord(item) % 7}"
        for item in "abcd"
        for n, who in enumerate(["Ann", "Bea", "Cyd"])
    ]
    file = write("\n".join(["proposal,reviewer,score", *scores, "e,Ann,7.77"]))
    about = write("id,lead\na,Ann\nb,Ann\nc,Bea\nd,Bea\ne,Bea\n", "about.csv")
    for command in ("rank", "choose"):
        assert (
            cli(command, file, "--top", "2", "--about", about, "--markdown", tmp_path / "a.md").code
            == 0
        )
        assert not any(
            secret in (tmp_path / "a.md").read_text("utf-8") for secret in ("7.77", "Ann", "Bea")
        )


@pytest.mark.parametrize(
    "command",
    [["rank"], ["choose", "--top", "2"], ["choose", "--top", "2", "--rule", "equal-shares"]],
)
def test_weighted_sums_are_not_shared(cli, write, tmp_path, command):
    ballots = "voter,weight,rank1,rank2\nu,1013,Oak,Elm\nv,2027,Elm,Ash\n"
    ballots += "w,4099,Oak,Yew\nx,3001,Yew,\ny,1511,Ash,\n"
    name, *options = command
    out = cli(name, write(ballots), *options, "--markdown", tmp_path / "a.md").out
    shared = (tmp_path / "a.md").read_text("utf-8")
    assert "5,112" in out
    assert "Oak" in shared
    assert not any(total in shared for total in ("5,112", "10,224", "3,001", "2,027"))


def test_a_clash_exits_2_and_no_side_file_is_overwritten(cli, examples, write):
    code, out, err = cli("choose", examples / "town_budget.pb", "--quota", "district=Centre:4")
    assert (code, out) == (2, "")
    assert (
        "a budget of 100,000: that takes at least 104,000. Loosen it, or give a larger --budget"
        in err
    )
    about = write("id,title\nP001,One\n", "about.csv")
    assert (
        cli(
            "choose", examples / "grant_panel.csv", "--top", "3", "--about", about, "--csv", about
        ).code
        == 2
    )
    assert about.read_text() == "id,title\nP001,One\n"


@pytest.mark.parametrize("file", ["arena.csv", "benchmarks_ratings.csv", "jury_rankings.csv"])
def test_other_kinds_of_votes_give_ranks_leader(cli, examples, file):
    leader = cli("rank", examples / file, "--json").json["leader"]["items"][0]
    for rule in ("best", "greedy", "lottery"):
        assert "chosen" in cli("choose", examples / file, "--top", "3", "--rule", rule).out
        assert (
            leader
            in cli("choose", examples / file, "--top", "3", "--rule", rule, "--json").json["chosen"]
        )


def test_the_real_panels_go_from_file_to_list(cli, shared):
    snsf = cli(
        "choose",
        shared / "panels/snsf.csv",
        "--values",
        "ratings",
        "--top",
        "114",
        "--quota",
        "section:25..31",
        "--json",
    ).json
    assert sum(item["Fund"] == "1" for item in snsf["items"] if item["chosen"]) >= 105
    roles = ["--column", "voter=RevID", "--column", "item=ID", "--lower", "Score"]
    aibs = cli("choose", shared / "panels/aibs.csv", *roles, "--top", "10", "--json").json["items"]
    assert max(item["mean"] for item in aibs[:10]) < 2 < min(item["mean"] for item in aibs[-10:])


def test_contests_and_points_each_say_where_the_other_would_differ(cli, write):
    file = write("rank1,rank2,rank3\n" + "Oak,Elm,Ash\n" * 3 + "Elm,Ash,Oak\n" * 2)
    assert "By points, Elm would take the place of Oak." in cli("rank", file, "--top", 1).out
    assert "Oak would take the place of Elm." in cli("choose", file, "--top", 1).out
    found = ds.choose(file, top=1).to_dict()
    assert (found["chosen"], found["head_to_head"]) == (["Elm"], ["Oak"])
    for command in ("rank", "choose"):
        assert "take the place" not in cli(command, file, "--top", 2).out


@pytest.mark.parametrize("command", ["rank", "choose"])
def test_a_check_that_is_too_large_to_make_is_named(cli, examples, monkeypatch, command):
    monkeypatch.setattr("dissensus.ranking.sensitivity._MOST_REVIEWERS", 39)
    given = command, examples / "grant_panel.csv", "--top", 20
    assert "not made again without each reviewer: with 40 reviewers" in cli(*given).out
    assert cli(*given, "--json").json["sensitivity"]["untried"] == 40


def test_the_greatest_total_says_how_far_down_it_goes(cli, write):
    ballots = write("voter,1,2,3\nv1,1,1,0\nv2,1,0,1\nv3,1,1,1\n")
    costs = write("id,title,cost\n1,Pool,10\n2,Trees,5\n3,Seats,4\n", "b.csv")
    shown = cli("choose", ballots, "--about", costs, "--budget", 10, "--rule", "best").out
    assert "Seats and Trees are funded" in shown
    assert "passes over Pool (1st), and funds as low as 2nd of 3 by approvals" in shown


def test_a_list_that_is_not_the_official_one_says_which_has_what(cli, shared):
    shown = cli("choose", shared / "pabulib/poland_lodz_2022_zdrowie-mania.pb").out
    assert "The official list differs from this one: it leaves out project P042ZM." in shown


def test_two_quotas_for_one_group_are_one(examples):
    quotas = ["district:1..", "district=Centre:..2"]
    found = ds.choose(examples / "town_budget.pb", quota=quotas).to_dict()["quotas"]
    assert [(q["least"], q["most"]) for q in found if q["value"] == "Centre"] == [(1, 2)]


def test_a_workbooks_own_conflicts_are_kept_unasked(examples):
    options = {"criteria": "impact,feasibility", "top": 8, "assign": True}
    unasked = ds.choose(examples / "community_fund.xlsx", **options)
    asked = ds.choose(examples / "community_fund.xlsx", conflicts="Conflicts", **options)
    assert unasked.assignment.conflicts == 6
    assert unasked.to_frame("assignments").equals(asked.to_frame("assignments"))


def test_a_conflict_may_be_with_an_item_that_has_no_review_yet(cli, write, tmp_path):
    reviews = "".join(f"p{p},{who},{p + len(who)}\n" for p in range(4) for who in ("Al", "Bea"))
    given = [
        *("choose", write(f"proposal,reviewer,score\n{reviews}"), "--top", 2),
        *("--about", write("id,title\np0,A\np1,B\np2,C\np3,D\nlate,E\n", "b.csv")),
        *("--conflicts", write("reviewer,proposal\nAl,late\nBea,p2\n", "c.csv")),
    ]
    shown = cli(*given, "--assign", tmp_path / "next.csv").out
    assert "despite a conflict still count: Bea on p2." in shown

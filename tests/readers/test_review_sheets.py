"""Reviews and ballots as offices keep them. All of these files are invented."""

import pandas as pd
import pytest
from openpyxl import Workbook

import dissensus as ds
from dissensus.errors import Undecided
from tests.readers.following import borda, suggestions

SCORES = {"A": (9, 8, 9), "B": (7, 7, 6), "C": (5, 4, 5), "D": (2, 3, 1)}
REVIEWERS = ("Ann", "Bo", "Cy")


def reviews(header="proposal,reviewer,score", row="{item},{who},{score}", **cells):
    """`cells` are further fields of `row`, each a function of the item and the reviewer."""
    rows = (
        row.format(item=item, who=who, score=score, **{n: f(item, who) for n, f in cells.items()})
        for item, scores in SCORES.items()
        for who, score in zip(REVIEWERS, scores, strict=True)
    )
    return "\n".join([header, *rows])


def order(path, **options):
    return "".join(name for tier in ds.rank(path, method="borda", **options).tiers for name in tier)


def followed(cli, path, *options):
    outcome = cli("rank", path, "--method", "borda", "--json", *options)
    return {label: borda(cli(*words)) for label, words in suggestions(outcome).items()}


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("title", "out", "rest"),
    [
        ("Status", "Withdrawn", "submitted"),
        ("Notes", "WITHDRAWN 3 March", ""),
        ("Eligible?", "No", "Yes"),
        ("Withdrawn", "x", ""),
    ],
)
@pytest.mark.parametrize("where", ["long", "wide", "about"])
def test_a_withdrawn_item_wins_nothing_unless_it_is_kept(write, where, title, out, rest):
    def mark(item, who=None):
        return out if item == "A" else rest

    options = {}
    if where == "long":
        text = reviews(f"proposal,reviewer,score,{title}", "{item},{who},{score},{m}", m=mark)
    elif where == "wide":
        rows = (f"{item},{a},{b},{c},{mark(item)}\n" for item, (a, b, c) in SCORES.items())
        text, options = f"proposal,Ann,Bo,Cy,{title}\n{''.join(rows)}", {"values": "ratings"}
    else:
        rows = (f"{item},Title {item},{mark(item)}\n" for item in SCORES)
        text, options = reviews(), {"about": write(f"id,title,{title}\n{''.join(rows)}", "a.csv")}
    choice = ds.choose(write(text), top=2, **options)
    assert choice.chosen == ("B", "C")
    assert any("withdrawn or ineligible" in note for note in choice.preferences.notes)
    if where != "wide":
        assert ds.choose(write(text), top=2, keep=title, **options).chosen == ("A", "B")


def test_withdrawing_afterwards_equals_leaving_the_rows_out(write):
    text = reviews("proposal,reviewer,merit,plan", "{item},{who},{score},3")
    about = write("id,cost,status\nA,10,open\nB,20,withdrawn\nC,30,open\nD,40,open", "a.csv")
    after = ds.read_preferences(write(text), criteria="merit=2,plan", about=about)
    before = ds.read_preferences(write(text), criteria="merit=2,plan", where="proposal!=B")
    assert after.about.costs == (10, 30, 40)
    assert (after.answers.entries().score == before.answers.entries().score).all()
    assert (after.criteria.columns()["mean_merit"] == before.criteria.columns()["mean_merit"]).all()


def test_one_reviewers_opinion_withdraws_nothing(write):
    def remark(item, who):
        return "Ineligible I think" if (item, who) == ("A", "Bo") else ""

    text = reviews("proposal,reviewer,score,comment", "{item},{who},{score},{m}", m=remark)
    assert order(write(text)) == "ABCD"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (reviews().replace("B,Ann,7", "B,Ann,COI"), {}),
        (
            reviews(
                "proposal,reviewer,score,Conflict of interest?",
                "{item},{who},{score},{m}",
                m=lambda *pair: "Yes" if pair == ("B", "Ann") else "None declared",
            ).replace("B,Ann,7", "B,Ann,0"),
            {},
        ),
        (
            reviews("proposal,reviewer,a,b", "{item},{who},{score},5").replace(
                "Ann,7,5", "Ann,COI,"
            ),
            {"criteria": "a,b"},
        ),
        ("proposal,Ann,Bo,Cy\nA,9,8,9\nB,recused,7,6\nC,5,4,5\nD,2,3,1", {"values": "ratings"}),
        ("reviewer,A,B,C,D\nAnn,9,COI,5,2\nBo,8,7,4,3\nCy,9,6,5,1", {"values": "ratings"}),
    ],
)
def test_a_conflict_in_the_reviews_is_no_score_and_is_never_assigned(write, text, options):
    assert ds.read_preferences(write(text), **options).recused == {("Ann", "B")}
    choice = ds.choose(write(text), top=2, assign=True, **options)
    assert choice.chosen == ("A", "B")
    assert (choice.assignment.conflicts, choice.assignment.reviewer) == (1, ())


def test_an_unclear_conflict_is_asked_about(cli, write):
    def said(*pair):
        return "co-author" if pair[0] == "A" and pair[1] != "Cy" else ""

    text = reviews("proposal,reviewer,score,COI", "{item},{who},{score},{m}", m=said)
    assert followed(cli, write(text.replace("A,Cy,9", "A,Cy,0"))) == {
        "Leave those reviews out": "B > C > A > D",
        "Count those reviews": "B > A > C > D",
    }


def test_a_total_is_no_criterion_and_its_zero_no_score(cli, write):
    text = "proposal,reviewer,aim,plan,Total\nA,x,9,9,18\nA,y,COI,COI,0\nB,x,5,5,10\nB,y,6,6,12"
    outcome = cli("rank", write(text))
    assert suggestions(outcome)["Their mean"][-1] == "aim=1,plan=1"
    assert "Rank by 'Total'" not in outcome.err


def test_a_cost_beside_a_row_of_scores_is_no_reviewer(write):
    rows = (f"{n},Plan {n},Art,{a}000,{a},{b},{c}\n" for n, (a, b, c) in SCORES.items())
    path = write(f"proposal,Title,Track,Cost,Ann,Bo,Cy\n{''.join(rows)}")
    choice = ds.choose(path, budget=9000, rule="greedy", values="ratings", quota="Track:..2")
    assert (choice.chosen, choice.preferences.voters) == (("A",), list(REVIEWERS))


def test_a_cost_may_be_named_and_reviewers_are_no_facts_about_an_item(write):
    rows = (f"{item};Ann;{at}5.000 €\n" for at, item in enumerate(SCORES, 1))
    about = write(f"id;Reviewer 1;Summe\n{''.join(rows)}", "a.csv")
    found = ds.read_preferences(write(reviews()), about=about, columns={"cost": "Summe"}).about
    assert (found.costs, dict(found.groups)) == ((15_000, 25_000, 35_000, 45_000), {})


def test_an_item_s_lead_reviewer_is_no_group_to_show(write):
    def lead(item, who):
        return "Ann" if item in "AB" else "Bo"

    text = reviews("proposal,reviewer,score,Lead reviewer", "{item},{who},{score},{m}", m=lead)
    assert ds.read_preferences(write(text)).about is None


@pytest.mark.parametrize(
    "header",
    [
        "Reviewer 1,Score 1,Reviewer 2,Score 2",
        "reviewer_1,score_1,reviewer_2,score_2",
        "Reviewer 1 Name,Reviewer 1 Score,Reviewer 2 Name,Reviewer 2 Score",
    ],
)
def test_reviews_side_by_side_go_to_their_reviewers(write, header):
    found = ds.read_preferences(write(f"Proposal,{header}\nA,Ann,9,Bo,8\nB,Cy,5,Ann,6\nC,Bo,1,,"))
    rows = found.answers.entries()
    given = {
        (found.voters[v], found.items[i], s) for v, i, s in zip(*vars(rows).values(), strict=True)
    }
    assert given == {
        ("Ann", "A", 9),
        ("Bo", "A", 8),
        ("Cy", "B", 5),
        ("Ann", "B", 6),
        ("Bo", "C", 1),
    }


@pytest.mark.parametrize(
    "header",
    [
        ",Ann,,Bo,,\nProposal,aim,plan,aim,plan,Notes",
        "Proposal,Ann,,Bo,,Notes\n,aim,plan,aim,plan,",
    ],
)
def test_reviewers_may_head_their_criteria(cli, write, header):
    path = write(f"{header}\nA,9,5,8,6,\nB,6,6,5,7,late\nC,1,9,2,7,")
    assert followed(cli, path)["Their mean"] == "A > B > C"
    assert ds.read_preferences(path, criteria="aim,plan").voters == ("Ann", "Bo")


def test_each_reviewer_may_have_a_sheet(cli, tmp_path):
    sheets = {
        who: [["Proposal", "Score"], *([item, scores[at]] for item, scores in SCORES.items())]
        for at, who in enumerate(REVIEWERS)
    }
    sheets["Cy"][0] = ["proposal", "score", "Comment"]
    path = workbook(tmp_path / "a.xlsx", **sheets, Plan=[["Step", "Day"], ["meet", "Monday"]])
    assert followed(cli, path)["All of 'Ann', 'Bo' and 'Cy'"] == "A > B > C > D"
    found = ds.read_preferences(path, sheet="all")
    assert found.voters == REVIEWERS
    assert "No votes came from 'Plan'" in found.notes[0]


def test_reviews_signed_with_an_address_are_a_long_table(write):
    header = "Paper ID,Title,Email,Overall Rating,Confidence"
    text = reviews(header, "{item},On {item},{who}@example.org,{score},3")
    assert order(write(text), values="ratings") == "ABCD"


def test_numbers_count_where_their_words_are_coarser(write):
    def word(item, who):
        return "accept" if item in "AB" else "reject"

    assert order(write(reviews(row="{item},{who},{score}: {m}", m=word))) == "ABCD"


def test_a_header_may_give_the_direction_by_its_ends(write):
    assert order(write(reviews('proposal,reviewer,"Score (1 = exceptional, 9 = poor)"'))) == "DCBA"


def test_points_are_summed_although_some_are_left_unspent(write):
    rows = ["10,,"] * 5 + [",6,4"] * 4 + [",5,4", ",,8"]
    table = "".join(f"{n},{1 + n % 3},{row}\n" for n, row in enumerate(rows))
    path = write(f"Ballot no,Ward,Oak,Elm,Ash\n{table}")
    with pytest.raises(Undecided, match="'Ward' may hold facts about the voters"):
        ds.read_preferences(path, values="ratings")
    choice = ds.choose(path, top=1, values="ratings", ignore="Ward")
    assert choice.to_frame()["points"].to_list() == [50, 29, 28]


@pytest.mark.parametrize("option", ["Zoo, then lunch", "Zoo (Lions, Apes)"])
def test_a_ticked_option_may_hold_a_comma(option):
    ticks = [f"Picnic, {option}", f"{option}, Opera", "Picnic, karaoke", "Picnic"]
    found = ds.read_preferences(pd.DataFrame({"voter": [*"abcd"], "Tick all that apply": ticks}))
    assert found.items == ("Opera", "Picnic", option, "karaoke")


def test_options_that_are_never_apart_are_asked_about(cli, write):
    rows = ['"Paris, France"'] * 5 + ['"Rome, Paris, France"'] * 4 + ["Rome"]
    table = "".join(f"v{n},{row}\n" for n, row in enumerate(rows))
    assert followed(cli, write(f"voter,Tick all that apply\n{table}")) == {
        "'Paris, France' is one option": "Paris, France > Rome",
        "They are two options": "France = Paris > Rome",
    }


def test_a_cross_beside_ticks(cli, write):
    assert order(write("voter,A,B\nu,✗,✓\nv,✓,✓")) == "BA"
    assert followed(cli, write("voter,A,B\nu,x,✓\nv,✓,✓")) == {"No": "B > A", "Yes": "A = B"}


def test_numbered_projects_may_be_approvals(cli, write):
    text = "Ballot,Project 1,Project 2,Project 3\n1,Oak,Elm,\n2,Oak,Elm,Yew\n3,Elm,,\n4,Oak,Elm,"
    found = followed(cli, write(text))
    assert found["All that a row names are approved"] == "Elm > Oak > Yew"
    assert found["The columns are the ranks, best first"] == "Oak > Elm > Yew"


def form(*responses):
    rows = (f"2026-03-0{day} 09:00,{row}\n" for day, row in enumerate(responses, 1))
    return f"Timestamp,Name,1st choice,2nd choice\n{''.join(rows)}"


def test_a_form_s_own_trials_are_asked_about(cli, write):
    text = form("TEST,B,A", "Test 2,B,A", "Ann,A,B", "Testa,A,B", "Cy,B,A")
    assert followed(cli, write(text)) == {
        "Leave the trials out": "A > B",
        "They are real responses": "B > A",
    }


def test_one_name_in_another_case_is_one_respondent(write):
    path = write(form("Eve,B,A", "eve,B,A", "Ann,A,B"))
    assert ds.read_preferences(path, twice="last").voter_count == 2
    assert ds.read_preferences(path, keep_case=True).voter_count == 3


def test_dominion_s_contests_are_questions_for_those_who_had_them(write):
    ovals = "Oak(1),Elm(1),Oak(2),Elm(2)"
    path = write(
        f"Town,5.10,,,,,,,,\n,,{'Mayor,' * 4}{'Clerk,' * 3}Clerk\n,,{ovals},{ovals}\n"
        "CvrNumber,BatchId,,,,,,,,\n1,1,1,0,0,1,0,1,1,0\n2,1,1,0,0,0,,,,\n"
    )
    for contest, voters, expected in [("Mayor", 2, "OakElm"), ("Clerk", 1, "ElmOak")]:
        assert ds.read_preferences(path, question=contest).voter_count == voters
        assert order(path, question=contest) == expected


def test_a_sheet_called_all_is_that_sheet_alone(cli, tmp_path):
    header, *rows = (line.split(",") for line in reviews().splitlines())
    sheets = {"All": [header, *rows], "Art": [header, *rows[:6]], "Sport": [header, *rows[6:]]}
    path = workbook(tmp_path / "a.xlsx", **sheets)
    assert ds.read_preferences(path, sheet="All").notes == ()
    assert [*followed(cli, path)] == [f"The sheet {name!r}" for name in sheets]


def test_every_conflict_counts_however_many_ways_people_say_no(write):
    rows = [f"P{n},Ann,5,No ({n})\nP{n},Bo,4,No\n" for n in range(60)]
    path = write(f"proposal,reviewer,score,Conflict\n{''.join(rows)}P0,Cy,1,Yes\n")
    found = ds.read_preferences(path)
    assert (found.voters, found.recused) == (("Ann", "Bo"), {("Cy", "P0")})

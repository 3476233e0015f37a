"""Criteria, the table about the items, and conflicts."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import dissensus as ds
from dissensus.readers.panels.conflicts import read_conflicts
from dissensus.readers.panels.money import amount_of

COLUMNS = "proposal,reviewer,Merit (1-5),risk\na,Ann,5,2\nb,Ann,2,5\na,Bo,4,1\nb,Bo,1,2\nc,Bo,3,3\n"
REVIEWS = "proposal,reviewer,score\nP1,Ann,5\nP2,Ann,2\nP3,Ann,3\nP1,Bo,4\nP2,Bo,1\nP3,Bo,2\n"


def scores(preferences):
    rows = preferences.answers.entries()
    names = zip(rows.voter, rows.item, strict=True)
    return {
        (preferences.voters[a], preferences.items[b]): s
        for (a, b), s in zip(names, rows.score, strict=True)
    }


def in_rows(text):
    (_, _, *names), *rows = (line.split(",") for line in text.splitlines())
    body = [
        f"{a},{b},{n},{cell},said {n}"
        for a, b, *cells in rows
        for n, cell in zip(names, cells, strict=True)
    ]
    return "\n".join(["proposal,reviewer,criterion,score,comment", *body])


@pytest.mark.parametrize("layout", [str, in_rows])
@pytest.mark.parametrize(
    "options",
    [
        {"criteria": "merit=3,risk=1", "lower": "risk"},
        {"criteria": {"MERIT": 0.75, "risk": -0.25}},
        {"criteria": "merit=75%, risk=25%", "values": "ranks", "higher": ["merit"]},
    ],
)
def test_criteria_in_columns_or_rows_give_the_weighted_mean(write, layout, options):
    found = scores(ds.read_preferences(write(layout(COLUMNS)), **options))
    assert found == {
        ("Ann", "a"): 4.75,
        ("Ann", "b"): 1.75,
        ("Bo", "a"): 4.25,
        ("Bo", "b"): 1.75,
        ("Bo", "c"): 3,
    }


def test_where_all_are_lower_is_better_the_means_stay_on_that_scale(write):
    found = ds.rank(write(COLUMNS), criteria="merit,risk", values="ranks").to_dict()["counts"]
    assert {row["item"]: (row["mean"], row["mean_risk"]) for row in found} == {
        "a": (3, 1.5),
        "b": (2.5, 3.5),
        "c": (3, 3),
    }


def test_a_direction_in_doubt_is_asked(write):
    with pytest.raises(ds.Undecided, match="'risk' lower is often better"):
        ds.read_preferences(write(COLUMNS), criteria="merit,risk")
    rows = [f"p{n % 8},r{n // 8},{n % 5 + 1},{n % 5 + 1},{5 - n % 5}" for n in range(24)]
    with pytest.raises(ds.Undecided, match="'z' run against"):
        ds.read_preferences(write("\n".join(["paper,judge,x,y,z", *rows])), criteria="x,y,z")


def test_a_wider_scale_does_not_outweigh_its_weight(write):
    file = write("paper,judge,x,y\na,u,5,0\nb,u,1,100\na,v,5,0\nb,v,1,100\n")
    read = ds.read_preferences(file, criteria="x=3,y=1")
    assert (scores(read)["u", "a"], scores(read)["u", "b"]) == (4, 2)
    assert "Put 'y', which runs from 0 to 100, on the scale from 1 to 5." in read.notes


def test_skipping_a_harsh_criterion_is_no_gain(write):
    read = ds.read_preferences(
        write("paper,judge,x,y\na,u,8,5\nb,u,8,\na,v,8,5\nb,v,8,5\n"), criteria="x,y"
    )
    assert set(scores(read).values()) == {6.5}


def test_one_agreed_score_for_each_item_gives_a_list_and_no_chances(write):
    choice = ds.choose(write("proposal,x,y\na,1,5\nb,4,4\nc,5,1\n"), criteria="x=2,y=1", top=2)
    assert (choice.chosen, choice.decision.close.any()) == (("b", "c"), False)
    assert [(one.change, one.of, one.added) for one in choice.sensitivity.weights if one.added] == [
        ("equal", None, ("a",)),
        ("halved", "x", ("a",)),
        ("doubled", "y", ("a",)),
    ]


@pytest.mark.parametrize(
    ("criteria", "message"),
    [
        ("merit=2,rsk=1", "Did you mean 'risk'"),
        ("merit=two", "Name each once"),
        ("risk,Risk", "Name each once"),
        ("merit=0", "Name each once"),
    ],
)
def test_wrong_criteria_are_named(write, criteria, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_preferences(write(COLUMNS), criteria=criteria)


def test_the_table_about_the_items_as_people_type_it(write):
    about = "Round 3\n\nRef;Project title;Track;Amount requested (EUR)\n"
    about += 'p2;Two;Arts;"1.200,50 €"\nP1;One;;12.500\nP9;Gone;Arts;5\n'
    read = ds.read_preferences(write(REVIEWS), about=write(about, "about.csv"))
    assert read.about.columns() == {
        "title": ("One", "Two", None),
        "Track": (None, "Arts", None),
        "cost": (12500, 1200.5, None),
    }
    assert read.notes == (
        "The table about the items has no row for P3.",
        "Left out 1 item with no votes: P9.",
    )
    with pytest.raises(ds.InputError, match="There is no cost for P3"):
        ds.choose(read, budget=20_000)


@pytest.mark.parametrize(
    ("about", "message"),
    [
        ("id,cost\nP1,12.500\nP2,900\n", r"about.csv:2: '12.500' .* thousands or decimals"),
        ("id,cost\nP1,5\nP2,-3\n", r"about.csv:3: '-3' .* not an amount"),
        ("id,cost\nP1,5\nP2,2 mil\n", r"about.csv:3: '2 mil' .* not an amount"),
        ("id,cost\nP1,5\nP1,6\n", "about.csv:3: 'P1' has another 'cost' above"),
        ("track,cost\nArts,1\n", "names none of the items"),
    ],
)
def test_a_faulty_table_about_the_items_is_refused(write, about, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_preferences(write(REVIEWS), about=write(about, "about.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "1250000",
        "1,250,000",
        "$1 250 000",
        "1.250.000,00",
        "CHF 1'250'000.-",
        "12,50,000",
        "1.25M",
        "1250k",
        "1.25E+06",
    ],
)
def test_amounts(text):
    assert amount_of(text) == Fraction(1_250_000)


def test_a_frame_describes_votes_that_were_read_before():
    votes = ds.Preferences.from_ratings([[5, 4, 1], [5, 4, 2]], [1, 2, 3])
    about = pd.DataFrame({"id": [3, 2, 1], "cost": [1.125, 1.125, 9.0]})
    assert ds.choose(votes, about=about, budget=2.25).chosen == ("2", "3")


def test_columns_beside_the_votes_describe_the_items(write):
    rows = [
        f"{item},Of {item},{track},{cost},{who},{score}"
        for who in "uv"
        for item, track, cost, score in zip("abc", "XXY", (3, 4, 5), (9, 8, 2), strict=True)
    ]
    file = write("\n".join(["proposal,title,track,cost,reviewer,score", *rows]))
    choice = ds.choose(file, budget=8, quota="track=y:1")
    assert choice.to_frame().filter("chosen")["title"].to_list() == ["Of a", "Of c"]


def test_a_reviewers_column_is_never_a_fact_about_the_items(write):
    file = write("proposal,cost,Ann,Bo\na,300,5,4\nb,400,2,1\nc,200,3,3\n", "x_ratings.csv")
    assert list(ds.read_preferences(file, ignore="cost", about=file).about.columns()) == ["cost"]


@pytest.mark.parametrize("about", [None, "proposals", "same file"])
def test_a_workbook_needs_no_word_on_its_sheets(examples, about):
    book = examples / "community_fund.xlsx"
    read = ds.read_preferences(
        book, criteria="impact", about=book if about == "same file" else about
    )
    assert list(read.about.columns()) == ["title", "track", "cost"]
    assert (
        read_conflicts("Conflicts", book, read).sum() == read_conflicts(book, book, read).sum() == 6
    )


@pytest.mark.parametrize(
    "text",
    [
        "reviewer,proposal\nAnn,P1\nann,P3\nBo,P2\n",
        "why;proposal;who\nkin;P1;Ann\nkin;P3;Ann\nboss;P2;Bo\n",
        'Name,Conflicts\nAnn,"P1, P3"\nBo,P2\n',
        "Ann,P1\nAnn,P3\nBo,P2\n",
    ],
)
def test_conflicts_as_people_list_them(write, text):
    found = read_conflicts(write(text, "coi.csv"), None, ds.read_preferences(write(REVIEWS)))
    assert np.argwhere(found).tolist() == [[0, 0], [0, 2], [1, 1]]


def test_a_slip_in_a_conflict_is_never_passed_over(write):
    reviews = ds.read_preferences(write(REVIEWS))
    with pytest.raises(ds.InputError, match=r"coi.csv:3: .*'Anne'. Did you mean 'Ann'"):
        read_conflicts(write("reviewer,item\nBo,P1\nAnne,P2\n", "coi.csv"), None, reviews)
    assert not read_conflicts(write("reviewer,item\n", "coi.csv"), None, reviews).any()


def test_the_ids_may_stand_after_a_cost_that_looks_like_them(write):
    votes = ds.Preferences.from_ratings([[5, 4], [5, 4]], [1, 2])
    assert ds.choose(votes, top=1, about=write("cost,id\n2,1\n1,2\n")).spent == 2


def in_committees(reviewers):
    rows = (
        f"{panel}{item},{panel},{who},{item + at}\n"
        for panel, members in reviewers.items()
        for item in range(3)
        for at, who in enumerate(members)
    )
    return "proposal,panel,reviewer,score\n" + "".join(rows)


def test_reviewers_who_are_numbered_afresh_in_each_committee_are_different_people(write):
    file = write(in_committees({"a": ["R1", "R2"], "b": ["R1", "R2", "R3"]}))
    read = ds.read_preferences(file)
    assert list(read.voters) == ["R1 (a)", "R2 (a)", "R1 (b)", "R2 (b)", "R3 (b)"]
    assert "numbers start again in each 'panel'" in " ".join(read.notes)
    assert "panel" in read.about.groups
    assert len(ds.read_preferences(file, ignore="panel").voters) == 3


@pytest.mark.parametrize("members", [(["R1", "R2"], ["R2", "R3"]), (["Al", "Bo"], ["Al", "Cy"])])
def test_a_reviewer_can_sit_on_two_committees(write, members):
    file = write(in_committees(dict(zip("ab", members, strict=True))))
    assert len(ds.read_preferences(file).voters) == 3


@pytest.mark.parametrize("direction", [{"values": "ranks"}, {"lower": "Score"}])
def test_the_real_panels_need_only_their_direction(shared, direction):
    aibs = ds.choose(shared / "panels/aibs.csv", top=3, **direction)
    assert (aibs.preferences.voter_count, set(aibs.chosen)) == (26, {"43", "47", "63"})
    assert ds.read_preferences(shared / "panels/snsf.csv", values="ratings").voter_count == 36


@pytest.mark.parametrize(("yes", "no"), [("x", ""), ("Yes", "No"), ("1", "0")])
def test_the_names_in_a_poll_are_not_ranked_unasked(write, yes, no):
    text = "Name,Mon,Tue,Wed\nAl,+,+,-\nBo,-,+,-\nCy,-,+,+\n"
    file = write(text.replace("+", yes).replace("-", no))
    with pytest.raises(ds.InputError, match="could be the voters of a poll"):
        ds.read_preferences(file)
    assert ds.choose(file, top=1, items="columns").chosen == ("Tue",)


def test_peoples_noughts_and_ones_are_approvals(write):
    file = write("voter,Oak,Elm,Ash\nv1,1,1,0\nv2,0,1,0\n")
    assert ds.choose(file, top=1).chosen == ("Elm",)
    with pytest.raises(ds.InputError, match="Which is better"):  # or places, counted from 0
        ds.read_preferences(write("voter,Oak,Elm\nv1,1,0\nv2,0,1\nv3,1,1\n", "b.csv"))

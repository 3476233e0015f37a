"""Tables that look like one layout and are another. All of these files are invented."""

import shlex

import pytest

import dissensus as ds
from tests.readers.following import borda, suggestions

RATINGS = "--values ratings"
DAY = "2026-01-02 09:00"
TALLIED = "Rank 1,Rank 2,{}\nA,B,40\nB,A,5\nB,,4"
CASES = {
    "counts under another word": (
        TALLIED.format("Anzahl"),
        "",
        {"number of voters": "A > B", "weight": "A > B", "once": "B > A"},
    ),
    "shares beside equal ballots": (
        "voter,Shares,Rank 1,Rank 2\nx,600,A,B\ny,50,B,A\nz,40,B,A",
        "",
        {"number of voters": "A > B", "weight": "A > B", "once": "B > A"},
    ),
    "precincts": (TALLIED.format("Precinct"), "", "B > A"),
    "counts in words": ("A > B (12 votes)\nB > A - 3 voters\n2 ballots: B > A", "", "A > B"),
    "a schedule": ("Voters,14,3,3\n1st choice,A,B,B\n2nd choice,B,A,A", "", "A > B"),
    "a column for each juror": ("Rank,Ann,Bo,Cy\n1,B,B,A\n2,A,C,B\n3,C,A,C", "", "B > A > C"),
    "a last choice": (
        "1st choice,2nd choice,Last choice\nA,B,Z\nA,C,Z\nC,B,Z",
        "",
        "A > C > B > Z",
    ),
    "most and least": (
        "Most preferred,Least preferred\nA,Z\nA,B\nB,Z",
        "",
        {"the best and the worst": "A > B > Z"},
    ),
    "blank votes": ("Rank 1,Rank 2\nA,B\nVote blanc,\nVote blanc,\nA,Aucun", "", "A > B"),
    "points in Spanish": (
        f"Fecha,Puntúa [A],Puntúa [B]\n{DAY},2,1\n{DAY},2,1",
        "",
        {"Higher": "A > B", "Lower": "B > A"},
    ),
    "ticks against": (
        f'Timestamp,Tick any that you do NOT want\n{DAY},"A, B"\n{DAY},A\n{DAY},"A, C"\n{DAY},B',
        "",
        {"against": "C > B > A", "vote for": "A > B > C"},
    ),
    "consent": (
        f"Timestamp,I consent to take part,Rate [A],Rate [B]\n{DAY},Yes,Good,Poor\n"
        + f"{DAY},No,Poor,Good\n" * 2,
        "",
        {"'Yes'": "A > B", "'No'": "B > A", "All rows": "B > A"},
    ),
    "an attention check": (
        f"Timestamp,Rate [A],Rate [Select Poor for this row],Rate [B]\n{DAY},Good,Poor,Fair",
        "",
        "A > B",
    ),
    "out of": ("item,judge,score,out of\nA,x,9,10\nB,x,40,100\nA,y,5,5\nB,y,30,100", "", "A > B"),
    "a zero for absent": (
        "item,judge,score\nA,x,9\nA,y,0\nA,z,8\nB,x,7\nB,y,7\nB,z,9",
        "",
        {"blank": "A = B", "counts": "B > A"},
    ),
    "the highest marks": ("item,x,y\nMax points,10,10\nA,9,8\nB,4,5", RATINGS, "A > B"),
    "a running order": ("entry,x,y,Running order\nA,9,8,1\nB,4,5,2\nC,6,7,3", RATINGS, "A > C > B"),
    "totals": (
        "option,For,Against,Abstain\nA,30,2,1\nB,4,20,9",
        RATINGS,
        {"'For' alone": "A > B", "one voter": "B > A"},
    ),
    "weights in headers": (
        "item,Aim (20%),Fit (70%),Style (10%)\nA,5,1,5\nB,4,5,4",
        RATINGS,
        {"weighted mean": "B > A", "one voter": "A > B"},
    ),
    "tasks with their measures": (
        "task,metric,A,B\nspeech,WER,3.1,4.5\nstart,s,2.0,9.5\ntext,BLEU,31.0,28.4",
        RATINGS,
        {"Lower": "A > B", "Higher": "B > A"},
    ),
    "months and dashes": (
        "model,qa,Cutoff,License\nA,7.5,2023/10,MIT\nB,6.5,2024/04,GPL\nC,-,-,-\nD,1.5,2024/05,MIT",
        f"{RATINGS} --where model!=C",
        "A > B > D",
    ),
    "scorelines": ("Home,Away,Score\nA,B,3-1\nB,A,0-2\nB,C,10:9\nC,A,½-½", "", "A > B = C"),
    "a match put off": ("Home,Away,Score\nA,B,3-1\nB,A,P-P\nB,A,0-2", "", {"Leave": "A > B"}),
    "home, draw and away": ("Home,Away,Result\nB,A,A\nA,B,D\nB,A,A", "", "A > B"),
    "a bye": ("White,Black,Result\nA,B,1-0\nB,BYE,1-0", "", "A > B"),
    "who lost": (
        "model_a,model_b,worse\nA,B,B\nB,A,B\nA,B,B",
        "",
        {"who lost": "A > B", "who won": "B > A"},
    ),
    "two scores in Spanish": (
        "Local,Visitante,Goles L,Goles V\nA,B,3,1\nB,C,2,0\nC,A,0,4",
        "",
        {"with their scores": "A > B > C"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_right_or_asked_about(cli, write, case):
    text, options, expected = CASES[case]
    outcome = cli("rank", write(text), "--method", "borda", "--json", *shlex.split(options))
    if isinstance(expected, str):
        assert borda(outcome) == expected, outcome.err
        return
    results = {label: borda(cli(*words)) for label, words in suggestions(outcome).items()}
    found = {part: [it for label, it in results.items() if part in label] for part in expected}
    assert found == {part: [result] for part, result in expected.items()}, outcome.err


def test_a_match_that_is_listed_from_both_sides_counts_once(write):
    both = "team,opponent,result\nA,B,W\nB,A,L\nA,C,D\nC,A,D"
    assert ds.read_preferences(write(both)).voter_count == 2
    assert ds.read_preferences(write(f"{both}\nB,C,W")).voter_count == 5


def test_two_sides_without_a_result_are_no_ballots(write):
    with pytest.raises(ds.InputError, match="no column says who won"):
        ds.read_preferences(write("p,q\nA,B\nB,C"), columns={"first": "p", "second": "q"})


def test_costs_are_in_the_unit_of_their_header(write):
    path = write("proposal,Requested (£k),x,y\nA,60,9,8\nB,50,7,8\nC,5,6,5")
    assert ds.choose(path, budget=70_000, values="ratings").chosen == ("A", "C")

"""A damaged file is read, or refused with a message. It never ends in another error.

All of these files are invented.
"""

import json
import random
import re
from contextlib import suppress

import pytest

import dissensus as ds

SIDE_FILES = ["about", "conflicts", "gold", "judge", "participants", "population", "statements"]
REVIEWS = (
    "reviewer,proposal,panel,score\nR1,A,x,5\nR2,A,x,4\nR1,B,x,2\nR2,B,x,3\nR1,C,y,1\nR2,C,y,3\n"
)
LABELS = "item,rater,label\na,r,cat\na,s,cat\nb,r,dog\nb,s,cat\nc,r,fox\nc,s,fox\n"
VOTES = "participant,statement,vote\n1,a,1\n1,b,-1\n2,a,0\n2,b,1\n3,a,1\n"
FORM = "Timestamp,Oak,Elm\n02/01/2026 9:00,Agree,Disagree\n20/01/2026 9:00,Disagree,Agree\n"


def task(number, *labels):
    results = ({"from_name": "q", "type": "choices", "value": {"choices": [x]}} for x in labels)
    annotations = [
        {"completed_by": {"id": at}, "result": [result], "reviews": [{"accepted": True}]}
        for at, result in enumerate(results)
    ]
    return {"id": number, "data": {"text": f"t{number}"}, "annotations": annotations}


def case(call, main, name="votes.csv", **options):
    return call, name, {"": main, **options}


read = ds.read_preferences
CASES = {
    "blt": case(
        read,
        '3 1\n-3\n[nick a b c]\n4 1 2 0\n(x) 2/3 2=1 - 3 0\n0\n"Oak" "P"\n"Elm"\n"Ash"\n"Title"\n',
        "a.blt",
    ),
    "blt in one line": case(read, '2 1 4 1 2 0 1.5 2 0 0 "Oak" "Elm" "Title"\n', "a.blt"),
    "abif": case(
        read, '{"title": "t"}\n=O:[Oak Park]\n4:O/5>Elm/3=Ash/3\n3:Elm/4,"O"/0 # so\n', "a.abif"
    ),
    "cef": case(
        read,
        "#/Candidates: Oak; Elm; Ash\n#/Implicit Ranking: true\n#/Weight Allowed: true\n"
        "north, east || Oak > Elm = Ash ^2 * 3\n/EMPTY_RANKING/\nElm > Oak # so\n",
        "a.cvotes",
    ),
    "cast votes": case(
        read,
        "Cast Vote Record,Precinct,Mayor Choice 1,Mayor Choice 2,Mayor Choice 3\n"
        "1,P1,Oak,undervote,Elm\n2,P1,Oak|Elm,Ash,Write-in\n3,P2,Elm,Elm,overvote\n4,P2,Ash,Oak,\n",
    ),
    "qualtrics": case(
        read,
        "StartDate,Status,Finished,ResponseId,Q1_1,Q1_2\n"
        "Start Date,Response Type,Finished,Response ID,Rank - Oak,Rank - Elm\n"
        + ",".join(f'"{{""ImportId"":""i{n}""}}"' for n in range(6))
        + "\n2026-01-02 09:00,0,1,R_a,1,2\n2026-01-03 09:00,0,0,R_b,2,1\n2026-01-04,0,1,R_c,2,1\n",
    ),
    "google forms": case(
        read,
        "Timestamp,Email Address,Pick [Oak],Pick [Elm],weight\n"
        "1/2/2026 9:00,a@example.org,Agree,Disagree,1.5\n1/3/2026 9:00,a@example.org,Neutral,,1\n"
        "1/3/2026 9:05,b@example.org,Disagree,Agree,2\n",
    ),
    "microsoft forms": case(
        read,
        "ID,Start time,Completion time,Rank them\n1,1/2/26 9:00,1/2/26 9:05,Oak;Elm;Ash;\n"
        "2,1/2/26 9:10,1/2/26 9:15,Elm;Ash;Oak;\n",
    ),
    "limesurvey": case(
        read, "id,submitdate,Q1[1],Q1[2]\n1,2026-01-01,Oak,Elm\n2,2026-01-02,Elm,Oak\n"
    ),
    "best and worst": case(
        read, "judge,Item1,Item2,Item3,BestItem,WorstItem\nu,a,b,c,a,c\nv,b,c,d,d,b\nv,a,b,d,,\n"
    ),
    "pabulib": case(
        ds.choose,
        "META\nkey;value\nbudget;100\nvote_type;cumulative\nrule;greedy\nPROJECTS\n"
        "project_id;cost;name;selected\n1;60;Oak;1\n2;50.5;Elm;0\nVOTES\nvoter_id;vote;points\n"
        "a;1,2;3,1\nb;2;4\n",
        "a.pb",
    ),
    "criteria": case(
        read,
        "reviewer,proposal,merit,risk\nAnn,A,5,1\nBob,A,4,2\nAnn,B,2,3\nBob,B,3,\n",
        criteria="merit=2,risk=1",
        lower="risk",
    ),
    "about and conflicts": case(
        ds.choose,
        REVIEWS,
        about='proposal,title,cost,track\nA,Oak,"$1,200",Health\nB,Elm,900.50,Art\nC,Ash,2000,Art\n',
        conflicts='reviewer,proposal\nR1 (y),"A, B"\nR2 (x),C\n',
        assign=True,
        budget=2500,
    ),
    "reviews side by side": case(
        ds.choose,
        "Proposal,Cost,Status,Reviewer 1,Score 1,Reviewer 2,Score 2\nA,900,open,Ann,5,Bo,4\n"
        "B,500,withdrawn,Bo,COI,Cy,3\nC,700,open,Cy,2,Ann,COI\nD,200,open,Bo,1,,\n",
        assign=True,
        budget=1000,
    ),
    "two header rows": case(
        read, ",Ann,,Bo,\nitem,merit,cost,merit,cost\nA,5,4,4,4\nB,2,3,,1\n", criteria="merit"
    ),
    "dominion": case(
        read,
        "Town,5.10,,,\n,Mayor,Mayor,Mayor,Mayor\n,Oak(1),Elm(1),Oak(2),Elm(2)\nCvrNumber,,,,\n"
        "1,1,0,0,1\n2,0,1,0,0\n3,,,,\n",
    ),
    "ticks with commas": case(
        read, 'Tick all that apply\n"Oak, Elm, with moss"\n"Elm, with moss, Ash"\nOak\nOak\n'
    ),
    "a machine judge": case(
        read,
        "model_a,model_b,winner,question_id\nA,B,model_a,1\nB,C,tie,2\nC,A,model_b,3\n",
        judge="model_a,model_b,winner,question_id\nA,B,model_a,1\nC,B,model_a,2\nC,D,tie,4\n",
    ),
    "mturk": case(
        ds.read_labels,
        "HITId,WorkerId,AssignmentStatus,Input.text,Answer.label,Approve,Reject\n"
        "h1,w1,Approved,so,yes\nh1,w2,Rejected,so,no\nh2,w1,Approved,oh,no\nh2,w2,Submitted,oh,yes\n",
    ),
    "label studio": case(
        ds.read_labels, json.dumps([task(1, "yes", "no"), task(2, "no", "no")], indent=0), "a.json"
    ),
    "gold": case(ds.read_labels, LABELS, gold="item,label\na,cat\nb,dog\n", classes=True),
    "participants": case(
        ds.read_consultation, VOTES, participants="id,age,weight\n1,old,2\n2,young,0.5\n3,NA,1\n"
    ),
    "unnamed items": case(ds.read_labels, LABELS.replace("item", "case")),
    "themes": case(
        ds.read_consultation, VOTES, statements="statement,text,theme\na,Oak,Trees\nb,Bus,\n"
    ),
    "population": case(
        ds.consult,
        VOTES,
        participants="id,age,home\n1,old,own\n2,young,rent\n3,old,rent\n",
        population='attribute,group,share\nage,old,"1,200"\nage,young,800\nhome,own,40%\n'
        "home,rent,60%\n",
    ),
    "since": case(ds.read_consultation, FORM, since="7d"),
}
ODD = [
    *("", " ", "\n", "\r", "\t", "\0", *",;\"'|=>:*^/#-[]{}()\\", "é", "²", "٣", "\u2028"),
    *("0", "-1", "0.5", "1/0", "1e999", "9" * 25, "nan", "inf", "null", "true", "[]", "{}"),
    *('"\\ud800"', "31/02/2026", "Oak", "weight", "x" * 300),
]


def damaged(text, rng):
    """With a few words, lines or columns lost, doubled, moved or replaced."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        if rng.random() < 0.15:
            at, odd = rng.randrange(6), rng.choice(ODD)
            head, *rows = (line.split(",") for line in text.split("\n"))
            rows = [[odd if n == at else cell for n, cell in enumerate(row)] for row in rows[:-1]]
            text = "".join(",".join(row) + "\n" for row in [head, *rows])
            continue
        pattern = rng.choice([r"\w+|\W", r'"[^"]*"|[^,\n"]+|\W', r".*\n|.+"])
        parts = re.findall(pattern, text) or [""]
        at = rng.randrange(len(parts))
        new = [[], [parts[at]] * 2, [rng.choice(parts)], *[[rng.choice(ODD)]] * 3]
        parts[at : at + rng.choice([1, 1, 1, 1, 0, 3, len(parts)])] = rng.choice(new)
        text = "".join(parts)
    return text


def attempt(write, call, name, given):
    options = {
        key: write(value, f"{key}.csv") if key in SIDE_FILES else value
        for key, value in given.items()
        if key
    }
    return call(write(given[""], name), **options)


@pytest.mark.parametrize("kind", CASES)
def test_a_damaged_file_is_read_or_refused(kind, write):
    (call, name, given), rng = CASES[kind], random.Random(0)
    assert attempt(write, call, name, given)
    files = [key for key in given if key in ("", *SIDE_FILES)]
    for _ in range(30):
        key = rng.choice(files)
        with suppress(ds.InputError):
            repr(attempt(write, call, name, {**given, key: damaged(given[key], rng)}))


@pytest.mark.parametrize("since", ["7d", "2 weeks ago", "2026-01-10T14:05+01:00", "1768000000"])
def test_a_damaged_time_is_read_or_refused(since, write):
    path, rng = write(FORM), random.Random(0)
    assert ds.read_consultation(path, since=since).earlier
    for text in [*ODD, *(damaged(since, rng) for _ in range(30))]:
        with suppress(ds.InputError):
            repr(ds.read_consultation(path, since=text))

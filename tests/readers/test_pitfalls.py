"""Small invented files of every kind that is easy to misread, or to be stuck with.

A case gives the lines of a file parted by "⏎", the options, and what must come of it: the Borda
ranking and the number of voters; or, for a file that must stop, the ranking that each of the
suggested commands gives, by a part of its answer.
"""

import shlex

import pytest

from tests.readers.following import borda, suggestions

RATINGS = "--values ratings"
FORMS = "ID,Start time,Completion time,Email,Name,"
FORMS_ROW = "{},1/2/26 9:00,1/2/26 9:05,{}@example.org,{},"
QUALTRICS = "Status,Finished,ResponseId,Q1_1,Q1_2⏎Type,Finished,Response ID,Rank - Oak,Rank - Elm⏎"


def forms(header, *answers):
    people = zip(["Ann", "Bob", "Cy"], answers, strict=False)
    rows = (FORMS_ROW.format(n, who, who) + answer for n, (who, answer) in enumerate(people, 1))
    return "⏎".join([FORMS + header, *rows])


def case(kind, text, options, expected, voters=None, name="votes.csv"):
    return pytest.param(text.replace("⏎", "\n"), name, options, expected, voters, id=kind)


DIRECTION = [
    case(
        "a header states it",
        "model,accuracy,WER (lower is better),perplexity ↓⏎good,0.9,4,7⏎poor,0.6,12,20",
        RATINGS,
        "good > poor",
        3,
    ),
    case("every header states it", "model,BLEU ↑,TER ↓⏎good,30,40⏎poor,20,60", "", "good > poor"),
    case(
        "higher among ranks",
        "team,Ann,Bo,Points (higher = better)⏎a,1,1,3⏎b,2,3,2⏎c,3,2,1",
        "--values ranks --items rows",
        "a > b > c",
    ),
    case(
        "a name suggests it",
        "model,accuracy,error,val_loss⏎good,0.9,0.1,0.2⏎poor,0.6,0.4,0.9",
        RATINGS,
        {"Lower": "good > poor", "Higher": "poor > good"},
    ),
    case("an option states it", "model,a,b,c⏎x,1,2,9⏎y,5,6,3", "--lower a --lower b", "x > y"),
    case(
        "a column states it",
        "model,benchmark,score,higher_is_better⏎good,asr,4,False⏎poor,asr,12,False",
        "--column item=model --column voter=benchmark",
        "good > poor",
    ),
    case(
        "a column states it in words",
        "system,metric,value,direction⏎a,wer,4,min⏎b,wer,9,min⏎a,f1,9,max⏎b,f1,5,max",
        "",
        "a > b",
        2,
    ),
    case(
        "the answers' header states it",
        "judge,team,score (lower is better)⏎x,a,1⏎x,b,7⏎y,a,3⏎y,b,9",
        RATINGS,
        "a > b",
    ),
    case(
        "one column runs against the rest",
        "model,p,q,r⏎a,90,80,11⏎b,70,75,25⏎c,60,50,38⏎d,40,45,62⏎e,20,30,70",
        RATINGS,
        {"Lower": "a > b > c > d > e", "Higher": "a > b > c > d > e"},
    ),
]
COLUMNS = [
    case(
        "facts about models",
        "model,size (B),FLOPs,tokens (T),math,code⏎small,7,84,2,80,70⏎big,70,840,3,60,50",
        RATINGS,
        "small > big",
        2,
    ),
    case(
        "statistics",
        "model,win_rate,standard_error,n_total⏎a,60.5,1.1,790⏎b,50.5,1.7,805",
        RATINGS,
        "a > b",
        1,
    ),
    case(
        "an unknown name on another scale",
        "model,Kontext,math,code⏎small,4096,80,70⏎big,32768,60,50",
        RATINGS,
        {"Leave": "small > big", "Count": "small > big"},
    ),
    case(
        "an age",
        "Timestamp,Your age,Park,Pool⏎1/2/2026 9:00,34,5,2⏎1/2/2026 9:01,51,4,1",
        RATINGS,
        "Park > Pool",
        2,
    ),
    case(
        "an age in another language",
        "Zeitstempel,Alter,Park,Bad⏎01.02.2026 09:00,34,5,2⏎01.02.2026 09:01,51,4,1",
        RATINGS,
        {"Leave": "Park > Bad", "Count": "Alter > Park > Bad"},
    ),
    case(
        "Min and Max vote",
        "item,Ann,Min,Max⏎Oak,1,2,1⏎Elm,2,3,3⏎Ash,3,1,2",
        "",
        "Oak > Ash > Elm",
        3,
    ),
    case("Min and Max sum up", "item,A,B,Min,Max⏎x,9,8,8,9⏎y,5,7,5,7", RATINGS, "x > y", 2),
    case(
        "a mean under any name",
        "item,Ann,Bo,Cy,Schnitt⏎x,9,8,8,8.33⏎y,5,7,7,6.33⏎z,1,2,4,2.33",
        RATINGS,
        "x > y > z",
        3,
    ),
    case(
        "a decision",
        "paper,r1,r2,r3,decision⏎p1,7,8,6,Accept⏎p2,3,4,5,Reject",
        RATINGS,
        "p1 > p2",
        3,
    ),
    case(
        "a remark",
        "Timestamp,1st Choice,2nd Choice,Comments⏎t1,Oak,Elm,Nice⏎t2,Oak,Elm,",
        "",
        "Oak > Elm",
        2,
    ),
    case(
        "seven columns of text",
        "voter,Town,Job,Pet,Car,Food,Song,Why,Park,Pool⏎x,a,b,c,d,e,f,g,5,2⏎y,a,b,c,h,i,j,k,4,1",
        RATINGS,
        "Park > Pool",
    ),
    case(
        "consent beside a scale",
        "voter,Consent,Park,Pool⏎x,Yes,Agree,Disagree⏎y,Yes,Agree,Neutral",
        "",
        "Park > Pool",
    ),
    case(
        "several scores",
        "paper,reviewer,soundness,excitement,confidence⏎p1,r1,4,2,2⏎p2,r1,3,5,2",
        RATINGS,
        {
            "soundness": "p1 > p2",
            "excitement": "p2 > p1",
            "confidence": "p1 = p2",
            "mean": "p2 > p1",
        },
    ),
    case(
        "several scores in rows",
        "paper,reviewer,aspect,score⏎p1,r1,clarity,4⏎p2,r1,clarity,3⏎p1,r1,merit,1⏎p2,r1,merit,5",
        "",
        {"clarity": "p1 > p2", "merit": "p2 > p1", "mean": "p2 > p1"},
    ),
]
LAYOUTS = [
    case(
        "benchmarks vote",
        "model,benchmark,score⏎big,math,80⏎small,math,60⏎big,code,50⏎small,code,30",
        "",
        "big > small",
        2,
    ),
    case(
        "judges vote", "team,judge,score⏎big,x,8⏎small,x,6⏎big,y,5⏎small,y,3", "", "big > small", 2
    ),
    case(
        "tasks vote", "task,model,score⏎t1,big,8⏎t1,small,6⏎t2,big,5⏎t2,small,3", "", "big > small"
    ),
    case(
        "no header says who votes",
        "Wer,Was,Platz⏎x,Oak,1⏎x,Elm,2⏎y,Oak,1⏎y,Elm,2",
        "--values ranks",
        {"'Wer' judges": "Oak > Elm", "'Was' judges": "x = y"},
    ),
    case("reviews without reviewers", "paper,score⏎a,8⏎a,7⏎b,3⏎b,4", "", "a > b"),
    case(
        "Microsoft Forms",
        forms("Park,Pool", "Agree,Disagree", "Agree,Disagree"),
        "",
        "Park > Pool",
        2,
    ),
    case(
        "a ranking in one cell",
        forms("Rank these", "Park;Pool;Library;"),
        "",
        "Park > Pool > Library",
        1,
    ),
    case(
        "whole lists",
        forms("Wishes", "Park;Pool;Zoo;", "Pool;Park;Zoo;", "Park;Zoo;Pool;"),
        "",
        "Park > Pool > Zoo",
    ),
    case(
        "lists that may be ticks",
        forms("Wishes", "Pool;Park;", "Pool;Zoo;", "Zoo;Park;"),
        "",
        {"best first": "Pool > Zoo > Park", "alike": "Park = Pool = Zoo"},
    ),
    case(
        "LimeSurvey's numbers",
        "id,submitdate,Q1[1],Q1[2],Q1[3]⏎1,2026-01-01,2,3,1",
        "",
        {"cells": "2 > 3 > 1", "columns are": "3 > 1 > 2"},
    ),
    case(
        "LimeSurvey's codes",
        "id,submitdate,lastpage,seed,Q1[1],Q1[2]⏎1,2026-01-01,1,77,A2,A1⏎2,,0,78,A1,A2",
        "",
        "A2 > A1",
        1,
    ),
    case(
        "legacy Qualtrics",
        "V1,V2,V7,V10,Q1_1,Q1_2⏎ResponseID,ResponseSet,Status,Finished,Rank these-Oak,"
        "Rank these-Elm-tree⏎R_1,Default,0,1,2,1⏎R_2,Default,1,1,1,2⏎R_3,Default,0,0,1,2",
        "",
        "Elm-tree > Oak",
        1,
    ),
    case(
        "best and worst",
        "Item1,Item2,Item3,Item4,BestItem,WorstItem⏎a,b,c,d,a,d",
        "",
        "a > b = c > d",
        1,
    ),
    case(
        "best and worst by place",
        "rater,opt_1,opt_2,opt_3,most,least⏎x,a,b,c,3,1⏎x,b,c,d,2,1",
        "",
        "c > d > b > a",
        1,
    ),
    case(
        "ranks under unknown headers",
        "Erste Wahl,Zweite Wahl⏎Oak,Elm⏎Oak,Ash⏎Elm,Oak",
        "",
        {"ranks": "Oak > Elm > Ash"},
    ),
    *(
        case(
            header,
            f"{header.format(*one)},{header.format(*two)}⏎Oak,Elm⏎Oak,Ash",
            "",
            "Oak > Ash = Elm",
            2,
        )
        for header, one, two in [
            ("Mayor Choice {} ({})", (1, 45), (2, 50)),
            ("Rep. to Congress {} Choice District 2", ["1st"], ["2nd"]),
            ("DEM Mayor Choice {} of 5 Citywide ({})", (1, "026916"), (2, "126916")),
            ("Chair [{}]", ["First"], ["Second"]),
            ("What is your {} choice?", ["first"], ["second"]),
            ("{} pick", ["Top"], ["And your #2"]),
        ]
    ),
    case(
        "a score with its meaning",
        'paper,reviewer,rating⏎a,x,"8: accept, good paper"⏎b,x,3: reject',
        "",
        "a > b",
    ),
    case("a place of so many", "voter,item,rank⏎x,a,2 of 2⏎x,b,1 of 2", "", "b > a"),
    case(
        "a score with its error", "model,p,q⏎a,80.1 ± 0.3,7/10⏎b,60.2 ± 0.9,4/10", RATINGS, "a > b"
    ),
    case(
        "ballots that stop short",
        "rank1,rank2,rank3⏎Oak,Elm⏎Oak⏎Oak,Elm,Ash",
        "",
        "Oak > Elm > Ash",
        3,
    ),
    case("a row that stops short", "item,Ann,Bo⏎x,5,4⏎y,3", f"{RATINGS} --keep Bo", "x > y"),
]
MORE_LAYOUTS = [
    case(
        "no header",
        "Oak,Elm,Ash⏎Oak,Ash⏎Elm,Oak,Ash⏎Elm⏎Elm,Ash",
        "--no-header",
        {"ranks": "Elm > Oak > Ash"},
    ),
    case(
        "ticks by name",
        "voter,Oak,Elm,Ash⏎v1,Oak,,⏎v2,Oak,Elm,Ash⏎v3,Oak,Elm,",
        "",
        "Oak > Elm > Ash",
    ),
    case(
        "ovals",
        "Ballot,Oak(1),Oak(2),Elm(1),Elm(2)⏎1,1,0,0,1⏎2,1,0,1,0⏎3,1,0,0,0",
        "",
        "Oak > Elm",
        3,
    ),
    case("nicknames", '2 1⏎[nick o e]⏎5 e o 0⏎1 o=e 0⏎0⏎"Oak"⏎"Elm"⏎"Trees"', "", "Elm > Oak", 6),
]
TOKENS = [
    case("counts behind", "Oak > Elm (3)⏎Elm > Oak (2)", "", "Oak > Elm", 5),
    case(
        "more blanks",
        "rank1,rank2⏎Oak,No Vote Cast⏎Elm,(none)⏎Oak,undervote (no mark)",
        "",
        "Oak > Elm",
    ),
    case(
        "two names or one",
        "rank1,rank2⏎Oak,Elm⏎Oak and Elm,Ash⏎Oak,Ash",
        "",
        {"overvote": "Oak > Ash = Elm", "one candidate": "Oak > Ash > Oak and Elm > Elm"},
    ),
    case(
        "a setting is no number",
        "model,setting,math,code⏎a,0-shot,80,70⏎b,0-shot,60,50⏎a,5-shot,81,71⏎b,5-shot,90,90",
        RATINGS,
        {"0-shot": "a > b", "5-shot": "b > a", "last": "b > a"}
        | dict.fromkeys(["'math'", "'code'", "mean"], "a = b"),
    ),
    case(
        "a juror's initials",
        "item,Ann,Bo,SD⏎Oak,1,1,2⏎Elm,2,2,3⏎Ash,3,3,1",
        "",
        {"Leave": "Oak > Elm > Ash", "Count": "Oak > Ash = Elm"},
    ),
    case(
        "an anonymous form",
        FORMS + "Park,Pool⏎1,1/2/26 9:00,1/2/26 9:05,anonymous,,Good,Poor",
        "",
        "Park > Pool",
    ),
    case("one choice each", "voter,favourite⏎a,Oak⏎b,Oak⏎c,Elm", "", {"choice": "Oak > Elm"}),
]
BLANKS = [
    case(
        "a top two in a form",
        "Timestamp,Top 2 [Oak],Top 2 [Elm],Top 2 [Ash],Top 2 [Yew]⏎t1,2nd choice,1st choice,,⏎"
        "t2,2nd choice,,1st choice,⏎t3,2nd choice,,,1st choice",
        "",
        "Oak > Ash = Elm = Yew",
    ),
    case(
        "in rows",
        "voter,item,rank⏎x,Elm,1⏎x,Oak,2⏎y,Ash,1⏎y,Oak,2⏎z,Yew,1⏎z,Oak,2",
        "",
        "Oak > Ash = Elm = Yew",
    ),
    case("written out", "Elm > Oak⏎Ash > Oak⏎Yew > Oak", "", "Oak > Ash = Elm = Yew", name="a.txt"),
    case("assigned", "reviewer,paper,rank⏎x,Elm,1⏎x,Oak,2⏎y,Ash,1⏎y,Oak,2", "", "Ash = Elm > Oak"),
    case("ticks", "voter,Oak,Elm,Ash⏎x,x,,⏎y,x,x,⏎z,X,,", "", "Oak > Elm > Ash"),
    case("ones", "item,x,y,z⏎Oak,1,1,1⏎Elm,,1,⏎Ash,,,", "", "Oak > Elm > Ash"),
    case(
        "approvals in rows",
        "voter,project⏎x,Oak⏎y,Oak⏎y,Elm⏎z,Oak⏎z,Elm⏎z,Ash",
        "",
        "Oak > Elm > Ash",
    ),
    case(
        "points", "voter,Oak,Elm,Ash,Yew⏎x,4,6,,⏎y,4,,6,⏎z,4,,,6", RATINGS, "Oak > Ash = Elm = Yew"
    ),
    case(
        "0 for none",
        "voter,Oak,Elm,Yew⏎v1,1,2,0⏎v2,1,1,0⏎v3,1,3,0",
        "--values ranks",
        {"blank": "Oak > Yew > Elm", "counts": "Yew > Oak > Elm"},
    ),
    case(
        "99 for none",
        "voter,Oak,Elm⏎x,5,99⏎y,4,2⏎z,3,99",
        RATINGS,
        {"blank": "Oak > Elm", "counts": "Elm > Oak"},
    ),
    case(
        "a skipped ranking",
        "rank1,rank2⏎Oak,skipped ranking⏎Elm,skipped ranking⏎Ash,skipped ranking",
        "",
        "Ash = Elm = Oak",
    ),
    case(
        "a blank in another language",
        "rank1,rank2,rank3⏎Oak,Leer,Leer⏎Oak,Leer,Leer⏎Elm,Oak,Leer",
        "",
        {"blank": "Oak > Elm", "candidate": "Oak > Elm = Leer"},
    ),
    case("a word for none", "item,x,y⏎a,5,4⏎b,3,absent⏎c,1,2", RATINGS, {"blank": "a > b > c"}),
]
LOGS = [
    case(
        "0 for lost",
        "model_a,model_b,outcome⏎" + "A,B,0⏎" * 80 + "A,B,1⏎" * 20,
        "",
        {"and 0 the second": "B > A", "and 1 the second": "A > B", "a tie": "A > B"},
    ),
    case(
        "true for won",
        "left,right,result⏎A,B,false⏎B,A,true",
        "",
        {"true means": "B > A", "false means": "A > B"},
    ),
    case("numbered winners", "model_1,model_2,winner⏎A,B,1⏎B,A,2", "", "A > B", 2),
    case("named codes", "home,away,result⏎A,B,H⏎B,A,W⏎A,B,U", "--order 'H > U > W'", "A > B", 3),
    case("scores", "home_team,away_team,home_score,away_score⏎A,B,2,0⏎B,A,1,3", "", "A > B", 2),
    case(
        "named battles",
        "model_a,model_b,winner,anony⏎A,B,model_a,True⏎A,B,model_b,False⏎A,B,model_b,False",
        "",
        "A > B",
        1,
    ),
]
SYNTAX = [
    case("tags", "north || Oak > Elm⏎south, east || Elm > Oak", "", "Elm = Oak", 2),
    case("counts", "100*Oak>Elm⏎3*Elm>Oak", "", "Oak > Elm", 103),
    case("a weight", "Oak > Elm ^100⏎Elm > Oak * 3", "", "Oak > Elm", 103),
    case(
        "Condorcet's parameters",
        "#/Candidates: Oak ; Elm ; Ash⏎Elm ^9 # no weight⏎Oak > Fir > Elm * 3⏎/EMPTY/",
        "",
        "Oak > Elm > Ash",
        5,
    ),
    case("ABIF", "4:Oak/5>Elm/3⏎3:Oak/4>Elm/0", "", "Oak > Elm", 7),
    case(
        "ABIF with names",
        '{"title": "Trees"}⏎=O:[Oak > all]⏎2: Elm/1, O/5, [Ash #2]/3 # why⏎1:O',
        "",
        "Oak > all > Ash #2 > Elm",
        3,
    ),
    case("BLT", '3 1⏎4 1 2 0⏎2 3 0⏎0⏎"Oak"⏎"Elm"⏎"Ash"⏎"Title"', "", "Oak > Elm > Ash", 6),
    case(
        "BLT with all its parts",
        '3 1 # trees⏎-2⏎(b1) 4 2 - 3 0⏎2 1=3 0⏎0⏎"Oak" "Elm" "Ash" "Title"',
        "",
        "Ash > Oak",
        6,
    ),
    *(
        case(
            f"an overvote with {mark!r}",
            f'rank1,rank2⏎Oak,Elm⏎"Oak{mark}Elm",Ash⏎Elm,Oak',
            "",
            "Elm = Oak > Ash",
            3,
        )
        for mark in ("|", "/", "\n", " ; ")
    ),
    case("a ticket", "rank1,rank2⏎Oak/Fir,Elm⏎Oak/Fir,Elm", "", "Oak/Fir > Elm"),
    case(
        "a suffix",
        "rank1,rank2⏎Oak (5931),Elm⏎Oak,Elm⏎Oak,Elm",
        "",
        {"same": "Oak > Elm", "different": "Oak > Elm > Oak (5931)"},
    ),
    case(
        "letter case",
        "paper,reviewer,rating⏎p1,R_ab,8⏎p2,R_Ab,3",
        "",
        {"same": "p1 > p2", "different": "p1 = p2"},
    ),
]
ROWS = [
    case(
        "Qualtrics's codes",
        QUALTRICS + "".join(f"{code},1,R{code},2,1⏎" for code in (9, 12, 17, 40)) + "16,1,R,1,2",
        "",
        "Oak > Elm",
        1,
    ),
    case(
        "Falsch", QUALTRICS + "IP-Adresse,Falsch,R1,2,1⏎IP-Adresse,Wahr,R2,1,2", "", "Oak > Elm", 1
    ),
    case(
        "drafts",
        "voter,item,score,status⏎x,a,5,final⏎x,b,1,final⏎y,a,1,draft⏎y,b,5,draft",
        "",
        "a > b",
        1,
    ),
    case(
        "an unknown status",
        "voter,Oak,Elm,Status⏎x,1,2,gültig⏎y,2,1,ungültig⏎z,1,2,gültig",
        "",
        {"'gültig'": "Oak > Elm", "'ungültig'": "Elm > Oak", "All": "Oak > Elm"},
    ),
    case(
        "a status of the items",
        "paper,reviewer,score,status⏎a,x,5,accepted⏎a,y,4,accepted⏎b,x,1,rejected⏎b,y,2,rejected",
        "",
        "a > b",
        2,
    ),
    case(
        "an address twice",
        "Timestamp,Email Address,Pick [Oak],Pick [Elm]⏎t1,a@example.org,1,2⏎t2,a@example.org,1,2⏎"
        "t3,b@example.org,2,1",
        "",
        "Elm = Oak",
        2,
    ),
    case(
        "the latest by time",
        "voter,submitted,Oak,Elm⏎x,2026-03-02,1,2⏎x,2026-03-01,2,1",
        "",
        "Oak > Elm",
        1,
    ),
    case(
        "a name twice",
        "voter,rank1,rank2⏎x,Oak,Elm⏎x,Elm,Oak",
        "",
        {"last": "Elm > Oak", "first": "Oak > Elm", "different": "Elm = Oak"},
    ),
    case(
        "contests",
        "Contest Id,Record Id,Rank 1,Rank 2⏎1,1,Oak,Elm⏎2,1,Red,Blue",
        "",
        {"'1'": "Oak > Elm", "'2'": "Red > Blue"},
    ),
    case(
        "contests under any name",
        "Seat,Rank 1,Rank 2⏎chair,Oak,Elm⏎chair,Oak,Elm⏎clerk,Red,Blue⏎clerk,Red,Blue",
        "",
        {"chair": "Oak > Elm", "clerk": "Red > Blue"},
    ),
    case(
        "questions",
        "id,Q6 | Fudge,Q6 | Mints,Q12: MEDIA [Radio],Q12: MEDIA [TV]⏎1,3,1,1,⏎2,3,2,,1",
        RATINGS,
        {"Q6": "Fudge > Mints", "Q12": "Radio = TV"},
    ),
    case(
        "a grid and loose columns",
        "Timestamp,Park,Pool,Trees [Oak],Trees [Elm]⏎t1,5,1,2,4⏎t2,4,2,1,5",
        RATINGS,
        {"Trees": "Elm > Oak", "Park": "Park > Pool"},
    ),
]


@pytest.mark.parametrize(
    ("text", "name", "options", "expected", "voters"),
    [*DIRECTION, *COLUMNS, *LAYOUTS, *MORE_LAYOUTS, *BLANKS, *TOKENS, *LOGS, *SYNTAX, *ROWS],
)
def test_it_is_read_right_or_every_suggested_command_is(
    cli, write, text, name, options, expected, voters
):
    outcome = cli("rank", write(text, name), "--method", "borda", "--json", *shlex.split(options))
    if isinstance(expected, str):
        assert borda(outcome) == expected
        assert voters in (None, outcome.json["voters"])
        return
    assert outcome.code == 2, outcome.out
    results = {label: borda(cli(*words)) for label, words in suggestions(outcome).items()}
    found = {part: [it for label, it in results.items() if part in label] for part in expected}
    assert found == {part: [result] for part, result in expected.items()}, outcome.err
    assert len(results) == len(expected)

"""Invented files whose headers and cells no list of ours holds, as in `test_pitfalls`."""

import shlex

import polars as pl
import pytest

import dissensus as ds
from tests.readers.following import borda, suggestions
from tests.readers.test_pitfalls import QUALTRICS, RATINGS, case

MARKS = "Ann,Bob,Cy⏎Oak,9,8,9⏎Elm,5,6,4⏎Ash,2,3,2"
TREES = "Oak > Elm > Ash"
CASES = [
    case(
        "two measures run against two",
        "system,BLEU,chrF,TER,MetricX⏎a,35,61,40,2.1⏎b,30,55,48,3.3⏎c,21,47,60,5⏎d,15,40,71,7.2",
        RATINGS,
        {"Lower is better in 'TER' and 'MetricX'": "a > b > c > d"},
    ),
    case(
        "a column names the measure",
        "model,dataset,metric,score⏎a,talks,wer,4⏎b,talks,wer,9⏎a,quiz,f1,80⏎b,quiz,f1,60",
        "",
        {"Lower": "a > b", "Higher": "a = b"},
    ),
    case(
        "a measure states its direction",
        "model,dataset,metric,score⏎a,talks,gap ↓,4⏎b,talks,gap ↓,9",
        "",
        "a > b",
    ),
    case(
        "words beside numbers run down",
        "paper,reviewer,score⏎a,x,1 - Exceptional⏎b,x,7 - Fair⏎a,y,2 - Outstanding⏎b,y,9 - Poor",
        "",
        "a > b",
    ),
    case(
        "a score with a scale of its own",
        "model,quiz,maths,code,Arena Elo⏎a,86,92,67,1250⏎b,70,57,48,1110",
        RATINGS,
        "a > b",
        4,
    ),
    case(
        "a mean and a place",
        "item,Ann,Bob,Cy,Schnitt,Stelle⏎Oak,9,8,9,8.67,1⏎Elm,5,6,4,5,2⏎Ash,2,3,2,2.33,3",
        RATINGS,
        TREES,
        3,
    ),
    case("a last row of sums", f"item,{MARKS}⏎Summe,16,17,15", RATINGS, {"Leave out": TREES}),
    case(
        "numbers before the names",
        "Lp.,Drzewo,Ann,Bob⏎1,Oak,9,8⏎2,Elm,5,6⏎3,Ash,2,3",
        f"{RATINGS} --items rows",
        TREES,
    ),
    case(
        "an item with more codes than answers",
        "voter,Oak,Elm,Ash⏎a,5,4,k.A.⏎b,3,4,1⏎c,5,3,?",
        RATINGS,
        {"Count it": TREES, "Leave out": "Oak > Elm"},
    ),
    case(
        "another mark",
        "voter,Oak,Elm,Ash⏎a,x,x,⏎b,x,x,⏎c,x,,⏎d,,,tak",
        "",
        {"a mark too": TREES},
    ),
    case(
        "nine on a scale of five",
        "voter,Oak,Elm,Ash⏎a,5,2,9⏎b,4,1,9⏎c,5,3,1⏎d,4,2,9⏎e,5,3,2",
        RATINGS,
        {"blank": TREES, "counts": "Oak > Ash > Elm"},
    ),
    case("nine on a scale of ten", f"item,{MARKS}", RATINGS, TREES),
    case("a database's blank", "voter,item,score⏎a,Oak,5⏎a,Elm,2⏎b,Elm,\\N", "", "Oak > Elm"),
    case(
        "a blank in brackets",
        "1st,2nd⏎Oak,(tom)⏎Oak,(tom)⏎Elm,Oak⏎Ash,(tom)⏎Oak,Elm",
        "",
        {"blank": TREES},
    ),
    case(
        "one voter ranked them all",
        "voter,Oak,Elm,Ash,Yew,Fir⏎a,2,1,,,⏎b,2,,1,,⏎c,2,,,1,⏎d,2,,,,1⏎e,1,2,3,4,5",
        "",
        "Oak > Elm > Ash > Yew > Fir",
    ),
    case(
        "places in French",
        "Timestamp,Q [Oak],Q [Elm],Q [Ash]⏎t1,2e choix,1er choix,⏎t2,1er choix,,2e choix",
        "",
        TREES,
    ),
    case(
        "places in any language",
        "Timestamp,Q [Oak],Q [Elm],Q [Ash]⏎t1,第2希望,第1希望,⏎t2,第1希望,,第2希望",
        "",
        {"'第1希望' is the best": TREES},
    ),
    case("stars", "voter,item,rating⏎a,Oak,★★★⏎a,Elm,★", "", {"'★★★' is": "Oak > Elm"}),
    case(
        "two words",
        "voter,Oak,Elm⏎a,za,przeciw⏎b,za,za",
        "",
        {"first: za": "Oak > Elm", "first: przeciw": "Elm > Oak"},
    ),
    case("two ranks", "Mål,Reserv,Tack⏎Oak,Elm,ja⏎Oak,Ash,⏎Elm,Oak,hej", "", {"ranks": TREES}),
    case(
        "a rank that always holds one name",
        "Timestamp,Gold,Silver,Bronze⏎t1,Elm,Oak,Ash⏎t2,Elm,Oak,Ash⏎t3,Ash,Oak,Yew⏎t4,Yew,Oak,Elm",
        "",
        {"ranks": "Oak > Elm > Ash > Yew"},
    ),
    case(
        "ranks with a filler",
        "A;B;C⏎Oak;brak;brak⏎Elm;Oak;brak⏎Oak;brak;brak⏎Oak;Elm;Ash",
        "",
        {"is a blank": TREES},
    ),
    case("numbers under ranks", "voter,Platz 1,Platz 2⏎a,7,4⏎b,7,4", "", {"cells": "7 > 4"}),
    case(
        "two sides and a code",
        "Heim;Gast;Sieg⏎Oak;Elm;H⏎Elm;Oak;G",
        "",
        {"h means that the first": "Oak > Elm"},
    ),
    case("two sides and a name", "H;G;S⏎Oak;Elm;Oak⏎Elm;Oak;Oak", "", {"winner": "Oak > Elm"}),
    case(
        "sides that never change",
        "model_a,model_b,a_wins⏎Elm,Oak,False⏎Elm,Oak,False⏎Elm,Oak,True",
        "",
        {"true means that the first": "Oak > Elm"},
    ),
    case(
        "a set and its ends",
        "A;B;C;Hyvä;Huono⏎Oak;Elm;Ash;Oak;Ash⏎Elm;Ash;Oak;Oak;Ash",
        "",
        {"then its best": TREES},
    ),
    case(
        "voters who look like a variant",
        "applicant,seen by,skill,fit⏎Oak,x,5,4⏎Elm,x,2,3⏎Oak,y,4,4⏎Elm,y,3,1",
        RATINGS,
        {"Each 'seen by' judges": "Oak > Elm"},
    ),
    case(
        "two rankings side by side",
        "voter,Oak,Elm,Hall,Park,Pub⏎a,1,2,3,1,2⏎b,1,2,2,1,3⏎c,2,1,2,1,3",
        "",
        {"'Oak'": "Oak > Elm", "'Hall'": "Park > Hall > Pub"},
    ),
    case(
        "somebody stands in two contests",
        "Amt,Rank 1,Rank 2⏎chair,Oak,Elm⏎clerk,Red,Blue⏎chair,Oak,Elm⏎clerk,Red,Oak",
        "",
        {"chair": "Oak > Elm"},
    ),
    case(
        "a status under any header",
        "paper,reviewer,score,Etat⏎a,x,8,soumis⏎b,x,5,soumis⏎a,y,1,brouillon⏎b,y,9,brouillon",
        "",
        {"soumis": "a > b"},
    ),
    case("a conflict", "paper,reviewer,score,conflict⏎a,x,8,⏎b,x,5,⏎a,y,0,yes⏎b,y,6,", "", "a > b"),
    case("a synthetic response", f"{QUALTRICS}0,1,R1,1,2⏎256,1,R2,2,1", "", "Oak > Elm", 1),
    case(
        "a member's number twice",
        "Timestamp,Card number,Q [Oak],Q [Elm]⏎t1,M-1,2,1⏎t2,M-1,1,2⏎t3,M-2,1,2",
        "",
        {"last": "Oak > Elm"},
    ),
    case(
        "an address in any column",
        "Q [Oak],Q [Elm],Correo⏎2,1,a@example.org⏎1,2,a@example.org",
        "",
        {"last": "Oak > Elm"},
    ),
    case("numbered lines", f"1. {TREES}⏎2. Elm > Oak > Ash⏎3. Oak > Ash > Elm", "", TREES, 3),
    case("signed lines", f"Ann - {TREES}⏎Bo - Elm > Oak > Ash⏎Cy - Oak > Ash > Elm", "", TREES, 3),
    case("other signs", "```⏎Oak >> Elm > Ash⏎Oak ≻ Elm ≻ Ash⏎```", "", TREES, 2),
]


@pytest.mark.parametrize(("text", "name", "options", "expected", "voters"), CASES)
def test_it_is_read_right_or_a_suggested_command_is(
    cli, write, text, name, options, expected, voters
):
    outcome = cli("rank", write(text, name), "--method", "borda", "--json", *shlex.split(options))
    if isinstance(expected, str):
        assert borda(outcome) == expected
        assert voters in (None, outcome.json["voters"])
        return
    assert outcome.code == 2, outcome.out
    offered = suggestions(outcome).items()
    for part, ranking in expected.items():
        assert [borda(cli(*words)) for label, words in offered if part in label][:1] == [ranking]


def first_solution(path):
    found = ds.inspect(path, kind="consultation")
    return ds.read_consultation(path, **found.options_with(*found.solutions[:1]))


@pytest.mark.parametrize(
    "text",
    [
        "Osoba;Teza;Głos⏎1;1;ja⏎1;2;nein⏎2;1;Enthaltung⏎2;2;ja",
        "participant,statement,vote⏎1,1,5⏎1,2,1⏎2,1,3⏎2,2,4",
        "participant,statement,vote⏎1,1,Strongly agree⏎1,2,Disagree⏎2,1,Neutral⏎2,2,Agree",
        "participant,More buses,Fewer cars⏎1,Agree,Disagree⏎2,Pass,Agree",
        "Timestamp,Say [Buses],Say [Cars],Why⏎t1,Strongly agree,Disagree,no⏎t2,Neutral,Agree,",
    ],
)
def test_a_consultation_in_other_words_or_as_a_form_has_a_way_through(write, text):
    found = first_solution(write(text.replace("⏎", "\n")))
    plain = ds.Consultation.from_columns([1, 1, 2, 2], [1, 2, 1, 2], [1, -1, 0, 1])
    assert found.votes.value.tolist() == plain.votes.value.tolist()
    assert (found.participants, found.statements) == (plain.participants, plain.statements)


def test_an_error_in_a_frames_header_names_no_line():
    with pytest.raises(ds.InputError, match=r"^the frame: there is a header but no rows"):
        ds.rank(pl.DataFrame({"item": [], "Ann": []}))
    with pytest.raises(ds.InputError, match="`where` is a dict"):
        ds.rank(pl.DataFrame({"item": ["a"], "Ann": [1]}), where={"item": "a"})

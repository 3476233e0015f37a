"""Labels and consultations as forms and labelling tools save them. All of these are invented."""

import json

import pytest

import dissensus as ds
from dissensus.errors import Undecided
from dissensus.readers.consultations.population import read_population

GIVEN = {
    ("i1", "ann"): "cat",
    ("i1", "bo"): "cat",
    ("i2", "ann"): "dog",
    ("i2", "cy"): "fox",
    ("i3", "bo"): "dog",
    ("i3", "cy"): "dog",
}
ITEMS = {item: [(r, x) for (i, r), x in GIVEN.items() if i == item] for item, _ in GIVEN}


def rows(header, row):
    return "\n".join([header, *(row(item, rater, x) for (item, rater), x in GIVEN.items())])


def lines(records):
    return "\n".join(map(json.dumps, records))


def buttons(label):
    return ",".join(str(label == each).lower() for each in ("cat", "dog", "fox"))


EXPORTS = {
    "side by side.csv": "id,annotator1,label1,annotator2,label2\n"
    + "\n".join(",".join([item, *one, *other]) for item, (one, other) in ITEMS.items()),
    "radio buttons.csv": rows(
        "HITId,WorkerId,Answer.cat.on,Answer.dog.on,Answer.fox.on",
        lambda item, rater, x: f"{item},{rater},{buttons(x)}",
    ),
    "toloka.csv": rows(
        "OUTPUT:result,ASSIGNMENT:task_id,ASSIGNMENT:worker_id,ASSIGNMENT:status",
        lambda item, rater, x: f"{x},{item},{rater},APPROVED",
    )
    + "\nfox,i1,cy,REJECTED",
    "label studio.csv": rows(
        "annotation_id,annotator,id,lead_time,animal",
        lambda item, rater, x: f"{item}{rater},{rater},{item},2.5,{x}",
    ),
    "prodigy.jsonl": lines(
        {"_task_hash": item, "accept": [x], "answer": "accept", "_annotator_id": rater}
        for (item, rater), x in GIVEN.items()
    ),
    "argilla.jsonl": lines(
        {"id": item, "q.responses": [x for _, x in own], "q.responses.users": [r for r, _ in own]}
        for item, own in ITEMS.items()
    ),
    "abstentions.csv": rows("item,rater,label", "{},{},{}".format) + "\ni1,cy,?\ni3,ann,Skip",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_tool_s_export_gives_the_same_ratings(write, name):
    read = ds.read_labels(write(EXPORTS[name], name))
    ratings = zip(read.item, read.rater, read.level, strict=True)
    assert {(read.items[i], read.raters[r]): read.labels[x] for i, r, x in ratings} == GIVEN


def test_an_abstention_may_be_kept_as_a_class(write):
    assert "Skip" in ds.read_labels(write(EXPORTS["abstentions.csv"]), keep="skip").labels


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("id,Ann,Bo,adjudicated\n1,a,b,a\n2,b,b,b", "'adjudicated' may be no raters"),
        ("id,Coder 1,Coder 2,Agree?\n1,1,0,0\n2,0,0,1", r"'Agree\?' may be no raters"),
        ("rater,Age,one,two\nx,31,yes,no\ny,45,no,no", "'Age' may be no items"),
        ("item,rater,class_id\na,x,0\na,y,1\nb,x,2\nb,y,2", "is called 'class_id'"),
        ("item,rater,label\na,x,p\na,y,q\nb,x,p;q\nb,y,q;p", "several labels"),
    ],
)
def test_what_may_be_no_plain_rating_is_asked_about(write, text, question):
    with pytest.raises(Undecided, match=question) as raised:
        ds.read_labels(write(text))
    assert len(raised.value.solutions) == 2


def form(yes, middle, no, also_yes=None, beside=("Age", "31", "45", "3")):
    """Three people, whose votes are 1, 1, -1 on one statement and 0, -1, 1 on another."""
    answers = [("Plant more trees", "Household waste should be free")]
    answers += [(yes, middle), (also_yes or yes, no), (no, yes)]
    times = ["Timestamp", *(f"2026-01-0{day} 09:00" for day in (1, 2, 3))]
    return "\n".join(",".join((t, b, *a)) for t, b, a in zip(times, beside, answers, strict=True))


@pytest.mark.parametrize(
    ("text", "order"),
    [
        (form("Agree", "Neutral", "Strongly disagree", "Strongly agree"), None),
        (form("Agree", "Don't know", "Oppose", "Support"), None),
        (form("1 - Strongly agree", "3 - Neutral", "4 - Disagree"), None),
        (form("Stimme zu", "Teils/teils", "Stimme nicht zu"), None),
        (form("Yes", "Not sure", "No", beside=("Are you a resident?", "Yes", "No", "No")), None),
        (form("Agree", "Neutral", "Disagree", beside=("Car?", "Yes", "No", "No")), None),
        (form("5", "3", "1", "4", ("How many live with you?", *"125")), "5 = 4 > 3 > 2 = 1"),
        (form("Fine", "Don't know", "Awful"), "fine > awful"),
    ],
)
def test_a_form_gives_its_statements_and_nothing_else(write, text, order):
    read = ds.read_consultation(write(text), order=order)
    assert list(read.texts) == ["Plant more trees", "Household waste should be free"]
    assert read.votes.value.tolist() == [1, 0, 1, -1, -1, 1]


def test_a_form_of_numbers_is_asked_which_end_agrees(write):
    with pytest.raises(Undecided) as raised:
        ds.read_consultation(write(form("5", "3", "1", "4")))
    assert [it.label for it in raised.value.solutions] == ["4 = 5 > 3 > 1", "1 > 3 > 4 = 5"]


def test_not_applicable_is_no_vote_and_a_kept_question_an_attribute(write):
    text = form("Yes", "N/A", "No", beside=("Car?", "Yes", "No", "No"))
    read = ds.read_consultation(write(text), keep="Car?")
    assert (len(read.votes), list(read.attributes)) == (5, ["Car?"])


def test_statements_may_be_listed_under_id_and_statement(write):
    votes = write("participant,statement,vote\np,1,agree\nq,1,unsure")
    read = ds.read_consultation(votes, statements=write("id,statement\n1,More trees", "s.csv"))
    assert list(read.texts) == ["More trees"]


@pytest.mark.parametrize(
    "census",
    [
        "Age group,Population\nyoung,600\nold,400",
        "sex,age,count\nf,young,250\nm,young,350\nf,old,400",
    ],
)
def test_a_census_table_is_known_by_its_groups(write, census):
    votes = "participant,statement,vote,age,sex\n" + "".join(
        f"{n},s,1,{'young' if n % 2 else 'old'},{'f' if n % 3 else 'm'}\n" for n in range(40)
    )
    read = ds.read_consultation(write(votes), keep=["age", "sex"])
    margins = read_population(write(census, "census.csv"), read)
    assert dict(zip(margins[0].groups, margins[0].shares, strict=True)) == {
        "young": 0.6,
        "old": 0.4,
    }

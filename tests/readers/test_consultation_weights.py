import pytest

import dissensus as ds

VOTES = "participant,statement,vote\na,s,1\nb,s,-1\nb,t,1\n"


def test_weights_come_from_the_participants_and_are_no_attribute(write):
    people = write("participant;age;Weight\na;old;0,5\nb;young;2\nc;old;\n", "people.csv")
    read = ds.read_consultation(write(VOTES), participants=people)
    assert (read.weights.tolist(), read.weighting) == ([0.5, 2], "survey")
    assert list(read.attributes) == ["age"]
    assert "survey weights" in read.notes[-1]


@pytest.mark.parametrize(
    ("header", "options", "weighting"),
    [
        ("weight", {}, "survey"),
        ("count", {}, "counts"),
        ("weight", {"weights": "counts"}, "counts"),
        ("count", {"weights": "survey"}, "survey"),
        ("w", {"columns": {"weight": "w"}}, "survey"),
    ],
)
def test_the_header_says_what_the_weights_are_unless_an_option_does(
    write, header, options, weighting
):
    votes = write(f"participant,statement,vote,{header}\na,s,1,3\nb,s,-1,2\nb,t,1,2\n")
    read = ds.read_consultation(votes, **options)
    assert (read.weights.tolist(), read.weighting) == ([3, 2], weighting)


@pytest.mark.parametrize(
    ("people", "cause"),
    [
        ("weight\na,1", "'b' voted and has no weight"),
        ("weight\na,1\nb,", "has no number"),
        ("weight\na,1\nb,-1", "negative"),
        ("weight\na,0\nb,0", "Every weight is zero"),
        ("count\na,1\nb,1.5", "counts as 1.5 people"),
    ],
)
def test_weights_that_cannot_be_used_are_refused(write, people, cause):
    with pytest.raises(ds.InputError, match=cause):
        ds.read_consultation(write(VOTES), participants=write(f"participant,{people}", "p.csv"))


def test_a_participant_has_one_weight(write):
    with pytest.raises(ds.InputError, match="another weight above"):
        ds.read_consultation(write("participant,statement,vote,weight\na,s,1,1\na,t,1,2\n"))
    with pytest.raises(ds.InputError, match="no column holds weights"):
        ds.read_consultation(write(VOTES), weights="survey")


def test_remesh_questions_keep_the_order_of_the_dialogue(shared):
    questions = ds.read_consultation(shared / "remesh" / "right-to-assemble").source.questions
    assert questions[0].startswith("What are features")
    assert questions[-1].endswith("limit inappropriate protests?")

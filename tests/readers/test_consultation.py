import zipfile

import pandas as pd
import polars as pl
import pytest

import dissensus as ds

PLAIN = "participant,statement,vote\n"
LOG = "timestamp,datetime,comment-id,voter-id,vote\n"
COMMENTS = "comment-id,author-id,moderated,is-meta,comment-body\n"
DATABASE = "zid,pid,tid,vote,created\n1,0,0,-1,5\n1,1,0,1,6\n2,0,0,1,7\n"


def cells(consultation):
    votes = consultation.votes
    return {
        (consultation.participants[who], consultation.statements[what]): value
        for who, what, value in zip(votes.participant, votes.statement, votes.value, strict=True)
    }


def groups(consultation, grouping):
    placed = zip(consultation.participants, grouping.group, strict=True)
    return {who: grouping.names[group] for who, group in placed if group >= 0}


@pytest.fixture
def export(write):
    def save(**files):
        paths = [write(text, f"x/{name.replace('_', '-')}.csv") for name, text in files.items()]
        return paths[0].parent

    return save


def test_a_pass_is_a_vote_and_a_blank_is_not(write):
    read = ds.read_consultation(write(PLAIN + "a,s,1\nb,s,0\nc,s,\nd,s,Disagree\n"))
    assert cells(read) == {("a", "s"): 1, ("b", "s"): 0, ("d", "s"): -1}
    assert read.source.counts == {"blank votes left out": 1}


def test_the_latest_vote_wins_whatever_the_order_of_rows(export):
    read = ds.read_consultation(export(votes=LOG + "10,x,0,7,-1\n9,x,0,7,1\n"))
    assert cells(read) == {("7", "0"): -1}
    assert read.source.counts == {"repeated votes replaced": 1}


def test_dates_order_repeats_and_unclear_ones_are_refused(write):
    table = "participant,statement,vote,timestamp\na,s,1,{}\na,s,-1,{}\nb,s,1,whenever\n"
    read = ds.read_consultation(write(table.format("2025-02-01 09:00", "2025-01-02")))
    assert cells(read)["a", "s"] == 1
    with pytest.raises(ds.InputError, match=r":2: the time '01/02/2025' is unclear"):
        ds.read_consultation(write(table.format("01/02/2025", "02/01/2025")))


def test_authors_who_oppose_themselves_stop_the_reading_until_the_sign_is_stated(export):
    votes = LOG + "".join(f"1,x,{i},{i},-1\n" for i in range(3))
    comments = COMMENTS + "".join(f"{i},{i},1,false,Text\n" for i in range(3))
    folder = export(votes=votes, comments=comments)
    with pytest.raises(ds.InputError, match=r"3 of 3 cases.*agree=-1"):
        ds.read_consultation(folder)
    assert set(cells(ds.read_consultation(folder, agree=-1)).values()) == {1}
    assert set(cells(ds.read_consultation(folder, agree=1)).values()) == {-1}
    export(summary="topic,Parks\nvote-convention,agree=-1;disagree=+1;pass=0;format=x/1\n")
    read = ds.read_consultation(folder)
    assert (set(cells(read).values()), read.source.title) == ({1}, "Parks")


def test_a_first_line_can_declare_the_sign(write):
    path = write("# vote-convention: agree=-1;disagree=+1;pass=0\n" + PLAIN + "a,s,-1\nb,s,1\n")
    assert cells(ds.read_consultation(path)) == {("a", "s"): 1, ("b", "s"): -1}


def test_importance_marks_are_never_votes(export):
    folder = export(
        votes="timestamp,comment-id,voter-id,vote,important\n1,0,5,-1,1\n",
        comments="comment-id,author-id,moderated,importance,comment-body\n0,9,1,1,More trees\n",
        participant_importance="participant,group-id,n-comments,n-votes,n-important,0\n5,,0,1,1,1\n",
    )
    read = ds.read_consultation(folder)
    assert (cells(read), read.texts) == ({("5", "0"): -1}, ("More trees",))
    with pytest.raises(ds.InputError, match="importance"):
        ds.read_consultation(folder / "participant-importance.csv")


def test_rejected_meta_and_excluded_statements_are_left_out_and_counted(export):
    folder = export(
        votes=LOG + "1,x,0,1,1\n1,x,1,1,1\n1,x,2,2,1\n1,x,3,1,1\n1,x,4,1,0\n",
        comments=COMMENTS + "0,9,1,false,A\n1,9,-1,false,B\n2,9,1,TRUE,I rent\n3,9,0,false,D\n",
    )
    read = ds.read_consultation(folder, exclude=[3])
    assert (read.statements, read.texts) == (("0", "4"), ("A", None))
    assert read.source.counts == {
        "rejected statements left out": 1,
        "meta statements left out": 1,
        "excluded statements left out": 1,
        "votes left out with those statements": 3,
        "participants left out with those votes": 1,
        "votes kept on statements without a text": 1,
    }
    assert ds.read_consultation(folder, all_statements=True).shape == (2, 5)
    with pytest.raises(ds.InputError, match="no statement '77'"):
        ds.read_consultation(folder, exclude="77")


def test_a_zip_with_prefixed_names_and_only_a_matrix(tmp_path):
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        matrix = "participant,xid,group-id,n-votes,0,2\n4,,1,2,1,0\n6,,,1,,-1\n"
        archive.writestr("x/2025-abc-participant-votes.csv", matrix)
    read = ds.read_consultation(tmp_path / "x.zip")
    assert cells(read) == {("4", "0"): 1, ("4", "2"): 0, ("6", "2"): -1}
    assert groups(read, read.polis_groups) == {"4": "1"}


def test_database_tables_flip_the_sign_and_keep_conversations_apart(export):
    folder = export(votes=DATABASE, comments="tid,zid,txt,lang\n0,1,One,en\n0,2,Zwei,de\n")
    with pytest.raises(ds.InputError, match=r"2 conversations.* 1 \(2 votes\): `conversation="):
        ds.read_consultation(folder)
    assert cells(ds.read_consultation(folder, conversation=1)) == {("0", "0"): 1, ("1", "0"): -1}
    second = ds.read_consultation(folder, conversation="2").details[0]
    assert (second.text, second.language) == ("Zwei", "de")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_follow_the_rules_of_files(frame):
    votes = frame({"participant": [1, 2, 3, 3], "statement": [7] * 4, "vote": [1, 0, 1, -1]})
    people = frame({"participant": [1, 2, 3], "town": ["Ash", None, "Ash"]})
    read = ds.read_consultation(votes, participants=people)
    assert cells(read) == {("1", "7"): 1, ("2", "7"): 0, ("3", "7"): -1}
    assert groups(read, read.attributes["town"]) == {"1": "Ash", "3": "Ash"}


@pytest.mark.parametrize(
    "people",
    [
        pd.DataFrame({"participant": [*"wxyz"], "town": ["a", "a", "b", float("nan")]}),
        pd.DataFrame({"participant": [*"wxyz"], "town": pd.Categorical(["a", "a", "b", None])}),
        pd.DataFrame({"participant": [*"wxyz"], "town": [1, 1, 2, float("nan")]}),
        pl.DataFrame({"participant": [*"wxyz"], "town": ["a", "a", "b", None]}),
        pl.DataFrame({"participant": [*"wxyz"], "town": [1.0, 1.0, 2.0, float("nan")]}),
    ],
)
def test_a_missing_label_is_no_group_in_any_frame(write, people):
    votes = write(PLAIN + "".join(f"{who},s,1\n" for who in "wxyz"))
    town = ds.read_consultation(votes, participants=people).attributes["town"]
    assert town.group.tolist() == [0, 0, 1, -1]


def test_attributes_merge_spellings_and_skip_columns_of_names(write):
    votes = write(PLAIN + "".join(f"p{i},s,1\n" for i in range(20)))
    rows = "".join(f"p{i},{'rural' if i == 0 else 'Rural'},name {i}\n" for i in range(20))
    read = ds.read_consultation(
        votes, participants=write("Participant,area,name\n" + rows, "p.csv")
    )
    assert {name: grouping.names for name, grouping in read.attributes.items()} == {
        "area": ("Rural",)
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"votes": PLAIN}, "there are no votes"),
        ({"votes": PLAIN + "a,s,\n"}, "there are no votes"),
        ({"comments": COMMENTS, "summary": "topic,x\n"}, "no votes here, only comments.csv"),
        ({"votes": PLAIN + "a,s,1\nb,s,2\n"}, r"votes.csv:3: vote is '2'"),
        ({"participants_votes": "participant,group-id,0\n1,0,1\n2,0,x\n"}, r":3: a vote is 'x'"),
        ({"votes": "who,what,vote\na,s,1\n"}, "no column 'participant'"),
        ({"votes": PLAIN + "".join(f"{i},s,{i % 2}\n" for i in range(40))}, "disagree or pass"),
        ({"votes": PLAIN + "a,s,1\n", "old_votes": PLAIN}, "both .* look like its votes file"),
        (
            {"votes": PLAIN + "a,s,1\n", "participants": "participant,age\nA1,3\n"},
            "only 0 of its 1",
        ),
        ({"votes": PLAIN + "a,s,1\n", "statements": "statement,text\nt,Hi\n"}, "statement ids"),
        ({"votes": PLAIN + "a,s,1\n", "participants": "id,age\na,3\na,4\n"}, "two different rows"),
        ({"votes": "participant,statement,vote,text\na,s,1,X\nb,s,1,Y\n"}, ":3: .*different text"),
    ],
)
def test_bad_input_names_its_cause(export, files, cause):
    with pytest.raises(ds.InputError, match=cause):
        ds.read_consultation(export(**files))


@pytest.mark.parametrize(
    ("name", "everything", "by_default"),
    [
        ("seattle", (2280, 315, 54), (2257, 313, 31)),
        ("vtaiwan", (42923, 1810, 197), (42830, 1800, 119)),
        ("bg2050", (11627, 125, 370), (11167, 123, 315)),
        ("farmland", (26890, 397, 293), (26770, 389, 192)),
    ],
)
def test_real_exports_give_the_known_counts(shared, name, everything, by_default):
    for keep, expected in [(True, everything), (False, by_default)]:
        read = ds.read_consultation(shared / "polis" / name, all_statements=keep)
        votes = read.votes.without_passes()
        assert (len(votes), len(set(votes.participant)), len(set(votes.statement))) == expected


@pytest.mark.parametrize("name", ["seattle", "civic-ai-2026"])
def test_a_real_log_reproduces_its_matrix(shared, name):
    folder = shared / "polis" / name
    (matrix,) = folder.glob("*participant*-votes.csv")
    from_log = ds.read_consultation(folder, all_statements=True)
    assert cells(from_log) == cells(ds.read_consultation(matrix))


def test_a_real_remesh_dialogue(shared):
    read = ds.read_consultation(shared / "remesh" / "right-to-assemble")
    questions = {statement.question for statement in read.details}
    assert all(question.strip().endswith(("?", ".")) for question in questions)
    assert len(read.pairwise) > 5000
    assert {"None", "none", "n/a", "Na"} & set(read.texts)
    attended = read.attributes["Have you attended or participated in a protest?"]
    assert attended.names == ("No", "Yes")
    assert max(len(grouping.names) for grouping in read.attributes.values()) == 6


@pytest.mark.parametrize(
    ("values", "names", "note"),
    [
        (["a", "a", "b", "NaN"], ("a", "b"), "Took 'NaN' under 'g' as blank."),
        (["Ash", "None", "NA", "n/a"], ("Ash", "None"), "Took 'NA' and 'n/a' under 'g' as blank."),
        (["EU", "EU", "AS", "NA"], ("AS", "EU", "NA"), "Took 'NA' under 'g' as a group"),
    ],
)
def test_a_marker_for_a_blank_is_no_group(write, values, names, note):
    votes = write(PLAIN + "".join(f"{who},s,1\n" for who in range(4)))
    people = "participant,g\n" + "".join(f"{who},{value}\n" for who, value in enumerate(values))
    read = ds.read_consultation(votes, participants=write(people, "p.csv"))
    assert read.attributes["g"].names == names
    assert read.notes[0].startswith(note)

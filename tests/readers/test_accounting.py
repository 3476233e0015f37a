"""What a reading says of its file, and the options that every table takes."""

import pickle
import subprocess

import pandas as pd
import pytest

import dissensus as ds
from dissensus.hints import command_line
from tests.readers.following import borda, suggestions

LOG = (
    "model_a,model_b,winner,topic,turn,day,tstamp\n"
    "a,b,model_a,Maths,1,31/01/2026,1769860000\n"
    "b,a,model_a,code,2,01/02/2026,1769940000\n"
    "a,b,tie,,10,02/02/2026,1770030000\n"
)
BOARD = "model,size (B),math,WER ↓,notes\nsmall,7,80,4,fast\nbig,70,60,9,\n"
BATCH = "HITId,WorkerId,AssignmentStatus,Input.text,Answer.label,Answer.comment,Approve,Reject\n"


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("topic=maths", [1]),
        (["topic=Maths", "topic = code"], [1, 2]),
        ("topic!=code", [1, 3]),
        ("topic=", [3]),
        ("turn>1", [2, 3]),
        (["turn>=2", "turn<10"], [2]),
        ("turn=2.0", [2]),
        ("day>2026-01-31", [2, 3]),
        ("day=2026-02-01", [2]),
        ("tstamp<=2026-02-01", [1, 2]),
        ("tstamp<2026-02-01 09:00", [1]),
    ],
)
def test_conditions_choose_rows_which_keep_their_numbers(write, where, rows):
    assert ds.read_preferences(write(LOG), where=where).rows.tolist() == rows


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("topic", "compares nothing"),
        ("topc=code", "Did you mean 'topic'"),
        ("topic=cod", "Did you mean 'code'"),
        ("topic>3", "is not a number"),
        ("turn>soon", "neither a number nor a date"),
        ("turn>99", "no row meets"),
        ("turn<2026-01-01", "is not a known date"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(write, where, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_preferences(write(LOG), where=where)


def test_a_date_that_could_be_two_is_refused_only_where_it_matters(write):
    file = write(LOG.replace("31/01", "01/01"))
    assert len(ds.read_preferences(file, where="day>2025-12-31").rows) == 3
    with pytest.raises(ds.InputError, match="day or the month first"):
        ds.read_preferences(file, where="day>2026-01-15")


def test_a_consultations_conditions_may_be_about_its_people_or_its_statements(examples):
    whole = ds.read_consultation(examples / "town_centre")
    age = whole.attributes["age"]
    young = ds.read_consultation(examples / "town_centre", where=f"age={age.names[0]}")
    assert len(young.participants) == age.sizes[0]
    one = ds.read_consultation(examples / "town_centre", where=f"text={whole.texts[2]}")
    assert one.statements == (whole.statements[2],)


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("arena.csv", {"question": "math"}),
        ("arena.csv", {"values": "ratings"}),
        ("arena.csv", {"overvote": "skip"}),
        ("arena.csv", {"skip": "never"}),
        ("arena.csv", {"lower": "winner"}),
        ("grant_panel.csv", {"items": "rows"}),
        ("grant_panel.csv", {"twice": "all"}),
        ("grant_panel.csv", {"rename": {"P999": "P001"}}),
        ("jury_rankings.csv", {"lower": "Juror 9"}),
        ("jury_rankings.csv", {"keep": "Total"}),
    ],
)
def test_an_option_with_no_effect_is_an_error(examples, file, options):
    with pytest.raises(ds.InputError, match=f"`{next(iter(options))}.* has no effect"):
        ds.read_preferences(examples / file, **options)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Łódź Śródmieście", "Plac Wolności"], "cp1250"),
        (["Парк", "Библиотека"], "cp1251"),
        (["図書館", "中央公園"], "shift_jis"),
        (["España", "José"], "cp1252"),
    ],
)
def test_another_encoding_is_detected_and_named(write, names, encoding):
    text = "item,Ann,Bob\n{},1,2\n{},2,1\n".format(*names)
    read = ds.read_preferences(write(text.encode(encoding)))
    assert list(read.items) == names
    assert read.notes[0].startswith("Read the text as ")
    assert ds.read_preferences(write(text)).notes == ()


def test_an_encoding_can_be_given_to_every_reader(cli, write):
    ballots = write("item,Ann\nÐa,1\nb,2\n".encode("mac_iceland"))
    assert "Ða" in cli("rank", ballots, "--encoding", "mac_iceland").out
    votes = write("participant,statement,vote\np,Ða,1\n".encode("cp861"))
    assert ds.read_consultation(votes, encoding="cp861").statements == ("Ða",)
    labels = write("task,worker,label\nÐa,x,1\nÐa,y,0\n".encode("cp861"))
    assert ds.read_labels(labels, encoding="cp861").items == ("Ða",)
    assert "no encoding 'klingon'" in cli("labels", labels, "--encoding", "klingon").err


def test_every_column_has_a_role_a_direction_and_evidence(write):
    found = ds.inspect(write(BOARD), values="ratings").interpretation
    assert [(column.role, column.direction) for column in found.columns] == [
        ("item", None),
        ("unused", None),
        ("answers", "higher"),
        ("answers", "lower"),
        ("unused", None),
    ]
    assert all(column.evidence for column in found.columns)
    assert found.preview[1] == ("big", "70", "60", "9", None)
    assert found.voters == ("math", "WER ↓")


def test_any_role_can_be_corrected(write):
    first = ds.inspect(file := write(BOARD), values="ratings")
    _, size, math, *_ = first.interpretation.columns

    def after(column, label):
        (answer,) = (a for a in first.interpretation.corrections(column) if a.label == label)
        return ds.inspect(file, **first.options_with(answer)).interpretation

    assert after(size, "Count it").voters == ("size (B)", "math", "WER ↓")
    assert after(math, "Leave it out").columns[2].role == "ignored"
    assert after(math, "Lower is better").columns[2].direction == "lower"


def test_all_open_choices_come_at_once_with_the_preview(write):
    text = "model,math,code,Kontext,loss\na,80,70,4096,1\nb,60,50,32768,2\nb,61,50,32768,2\n"
    found = pickle.loads(pickle.dumps(ds.inspect(write(text))))
    assert len(found.questions) == 4
    assert (found.content, found.interpretation.rows) == (None, 3)
    for solution in found.solutions:
        assert ds.inspect(write(text), **found.options_with(solution)).content is not None
    assert len(found.to_dict()["next"]) == len(found.solutions) > 1


def test_a_broken_file_still_shows_how_far_the_reading_came(write):
    with pytest.raises(ds.InputError) as raised:
        ds.inspect(write("item,Ann\nx,1\n,2\n"))
    assert raised.value.interpretation.columns[0].role == "item"


def test_the_analyst_sees_which_columns_vote_and_a_page_does_not(cli, examples, tmp_path):
    out = cli("rank", examples / "jury_rankings.csv", "--html", page := tmp_path / "a.html").out
    assert "'Juror 1', 'Juror 2'" in out
    assert "Juror 1" not in page.read_text("utf-8")


@pytest.mark.parametrize("header", ["Error (%)", "Park & Ride", "a>b", "it's", "#1", "x;y"])
def test_a_suggested_argument_is_quoted_as_windows_needs(header):
    quoted = command_line(["--ignore", header])
    assert quoted == f'--ignore "{header}"'
    assert subprocess.list2cmdline([f"{header} "]) == f'"{header} "'  # nothing needs escaping


def test_advice_for_standard_input_is_tried_on_what_was_read(cli, monkeypatch, write):
    with write("item,Ann\nx,7\ny,5\n").open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        commands = suggestions(cli("rank", "-"))
    assert commands["Higher is better"] == ["rank", "-", "--values", "ratings"]


@pytest.mark.parametrize(
    ("text", "options", "ballot", "blanks", "weighting"),
    [
        ("voter,a,b,weight\nx,1,2,2\n", {}, "ranking", "missing", "survey"),
        ("count,rank1,rank2\n2,a,b\n1,c,\n", {}, "top", "last", "counts"),
        ("2: a > b\n1: b > a\n", {}, "ranking", "missing", "counts"),
        ("voter,a,b\nv,x,\nw,x,x\n", {}, "approval", "last", None),
        ("voter,a,b,c\nv,4,6,\nw,,3,7\n", {"values": "ratings"}, "points", "last", None),
        ("reviewer,paper,score\nv,a,3\nv,b,4\nw,c,1\n", {}, "assigned", "missing", None),
        ("winner,loser\na,b\n", {}, "pairs", "missing", None),
    ],
)
def test_preferences_know_their_ballot(write, text, options, ballot, blanks, weighting):
    read = ds.read_preferences(write(text), **options)
    assert (read.ballot, read.blanks, read.weighting) == (ballot, blanks, weighting)


def test_assigned_reviews_get_no_advice_to_put_blanks_last(cli, examples):
    assert "--unranked" not in cli("rank", examples / "grant_panel.csv").out


def test_a_log_knows_which_item_stood_first(write):
    text = "Winner ID,Loser ID,Right Choice ID\n1,2,1\n1,2,2\n"
    shown, unknown = (ds.read_preferences(write(t)) for t in (text, "winner,loser\na,b\n"))
    assert (shown.sided, unknown.sided, ds.read_preferences(write(LOG)).sided) == (
        True,
        False,
        True,
    )
    assert (shown.answers.first.tolist(), shown.answers.outcome.tolist()) == ([1, 0], [-1, 1])


@pytest.mark.parametrize(
    "text",
    [
        "HITId,WorkerId,AssignmentStatus,Answer\n"
        "h1,w1,Approved,yes\nh1,w2,Rejected,no\nh1,w3,Rejected,no\nh2,w1,Approved,no\n",
        "task,worker,label,status\nh1,w1,yes,done\nh1,w2,no,discarded\nh1,w3,no,draft\nh2,w1,no,\n",
        BATCH + "h1,w1,Submitted,Hi,yes,fun\nh1,w2,Rejected,Hi,no,\nh2,w1,Approved,Ho,no,\n",
        "task,worker,label,created\nh1,w1,yes,2026-02-01\nh1,w1,no,2026-01-01\nh2,w1,no,2026-01-01\n",
        "task,worker,label\nh1,w1,no\nh1,w1,yes\nh2,w1,no\n",
    ],
)
def test_only_the_ratings_that_stand_are_counted_and_the_rest_reported(write, text):
    found = ds.inspect(write(text))
    assert (found.kind, found.content.level.tolist()) == ("labels", [1, 0])
    assert found.content.notes[0].startswith(("Left out", "Replaced"))
    assert found.next_commands[0].startswith("dissensus labels ")


def test_a_matrix_of_labels_needs_neither_a_header_nor_names(cli, write):
    commands = suggestions(cli("labels", write("1,2,2\n1,2,\n2,2,1\n1,,1\n"), "--json"))
    result = cli(*commands["The first row holds votes; Each row is a voter"]).json
    assert (result["raters"], result["ratings"]) == (4, 10)


@pytest.mark.parametrize(
    ("read", "header"),
    [(ds.read_labels, "task,worker,label"), (ds.read_consultation, "statement,participant,vote")],
)
def test_ids_may_differ_by_case_alone(write, read, header):
    file = write(f"{header}\na,R_ab,1\nb,R_Ab,-1\n")
    with pytest.raises(ds.InputError, match="keep_case=True"):
        read(file)
    assert read(file, keep_case=True).reading != read(file, rename={"R_Ab": "R_ab"}).reading


def test_remeshs_summary_is_not_needed_and_neutral_is_a_pass(write):
    write("Name,x\n\nA,B\n1,2\n\nC,D,E\n1,2,3,4,5\n", "x/a_summary.csv")
    votes = "Question ID,Participant ID,Thought ID,Vote\nq,p,t,neutral\nq,r,t,Agree\n"
    assert ds.read_consultation(write(votes, "x/a_binary.csv").parent).votes.value.tolist() == [
        0,
        1,
    ]


def test_a_consultation_accounts_for_its_columns():
    votes = {"participant": [1, 2], "statement": "s", "vote": 1, "status": ["ok", "spam"], "x": 0}
    read = ds.read_consultation(pd.DataFrame(votes))
    roles = [column.role for column in read.interpretation.columns]
    assert (roles, len(read.votes)) == (["participant", "statement", "vote", "status", "unused"], 1)
    assert read.notes[-1] == "Did not use the column 'x'."


@pytest.mark.parametrize(
    ("path", "items", "voters", "note"),
    [
        ("brought/2015_portland_mayor_cvr.xlsx", 15, 99, ""),
        ("brought/overvote_delimiter_cvr.xlsx", 4, 9, "2 ballots with an overvote"),
        ("brought/burl2009.abif", 6, 8980, ""),
        ("brought/aberdeen_2017_ward12.blt", 10, 5598, ""),
        ("brought/gpt-4_pair.jsonl", 3, 1, ""),
        ("brought/iclr2021_ratings.tsv", 2966, 6, "'decision'"),
        ("budgets/Poland_Warszawa_2026_Wierzbno_Ksawerow.pb", 14, 947, "twice on 2 ballots"),
    ],
)
def test_files_as_people_saved_them_need_no_option(shared, path, items, voters, note):
    read = ds.read_preferences(shared / path)
    assert (len(read.items), read.voter_count) == (items, voters)
    assert note in " ".join(read.notes)
    assert read.slots == ("iclr" in path)


def test_real_files_have_their_known_results(cli, shared):
    tally = ds.Tally.of(ds.read_preferences(shared / "brought/burl2009.abif"))
    montroll, *rivals = sorted(tally.items, key=lambda name: "Montroll" not in name)
    duels = [tally.between(montroll, rival) for rival in rivals]
    assert all(duel.prefer_first > duel.prefer_second for duel in duels)
    board = shared / "brought/base_llm_benchmark_eval.csv"
    result = cli(
        *suggestions(cli("rank", board, "--method", "borda", "--json"))["Higher is better"]
    )
    assert (result.json["voters"], borda(result).split()[0]) == (8, "Qwen/Qwen2-72B")
    notes = ds.read_labels(shared / "crowd/zencrowd/label.csv").notes
    assert "Replaced 278 answers that came twice: the last row counts." in notes


def test_a_row_of_a_form_that_has_no_time_is_no_response(cli, write):
    text = "Timestamp,Q [Oak],Q [Elm]\n1/2/26 9:00,5,1\n1/2/26 9:05,4,2\nTotal,9,3\n"
    commands = suggestions(cli("rank", write(text), "--values", "ratings", "--json"))
    assert [cli(*words).json["voters"] for words in commands.values()] == [2, 3]

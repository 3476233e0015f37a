"""What a reader says of its file reaches the analyst whole, and nobody else with a name in it."""

import json
import pickle
import shlex
from dataclasses import replace
from zipfile import ZipFile, is_zipfile

import pytest

import dissensus as ds
from dissensus.hints import for_sharing

SECRET = "zelda"  # in every voter's id, unused header and stray cell
FORMATS = {"html": "html", "markdown": "md", "docx": "docx", "xlsx": "xlsx", "latex": "tex"}
VOTES = "participant,statement,vote,status,Zelda W⏎" + "⏎".join(
    f"zelda{who},s{what},{(-1) ** (who + what)},{'ok' if who else 'spam by zelda'},2"
    for who in range(12)
    for what in range(3)
)
TASKS = [
    {
        "id": task,
        "data": {"text": "words"},
        "annotations": [
            {
                "completed_by": f"zelda{rater}",
                "result": [{"from_name": "zelda", "type": "choices", "value": {"choices": [said]}}],
            }
            for rater in range(2)
        ],
    }
    for task, said in enumerate(["yes", "no"])
]
FILES = {
    "wide": ("rank", "item,Zelda A,Zelda B,Zelda's view⏎Oak,1,1,tall⏎Elm,2,2,sick", ""),
    "turned": ("rank", "item,Zelda A,Zelda B⏎Oak,9,1⏎Elm,2,5", "--lower 'Zelda B'"),
    "totals": ("rank", "voter,Oak,Elm⏎Zelda,1,2⏎Zeldah,1,2⏎Total (Zelda),2,4", ""),
    "long": (
        "rank",
        "voter,item,score,Zelda⏎zelda1,Oak,5,a⏎zelda1,Elm,2,a⏎zelda2,Oak,ask zelda,a⏎z3,Oak,1,a",
        "--skip 'ask zelda' --where voter!=z3",
    ),
    "form": (
        "rank",
        "Timestamp,Email,Zelda?,Pick [Oak],Pick [Elm]⏎t1,zelda@example.org,a,1,2⏎"
        "t2,zelda@example.org,b,1,2",
        "",
    ),
    "ballots": ("rank", "status,Zelda,rank1,rank2⏎ok,a,Oak,Elm⏎spam (Zelda),b,Elm,Oak", ""),
    "log": (
        "rank",
        "judge,model_a,model_b,winner,Zelda⏎zelda1,x,y,model_a,1⏎zelda2,x,y,zelda left,2",
        "--skip 'zelda left'",
    ),
    "sets": ("rank", "user,Item1,Item2,Item3,Best,Worst,Zelda⏎zelda1,a,b,c,a,c,hi", ""),
    "condorcet": ("rank", "#/Candidates: Oak;Elm⏎Oak > Zelda > Elm", ""),
    "criteria": (
        "rank",
        "paper,reviewer,merit,fit,Zelda⏎p,zelda1,5,4,a⏎q,zelda1,2,3,b",
        "--criteria merit=2,fit=1",
    ),
    "choose": ("choose", "item,Zelda A,Zelda B,Zelda's view⏎Oak,1,1,tall⏎Elm,2,2,sick", "--top 1"),
    "compare": ("compare", "item,Zelda A,Zelda B,Zelda's view⏎Oak,1,1,tall⏎Elm,2,2,sick", ""),
    "labels": (
        "labels",
        "item,rater,label,Zelda⏎i,zelda1,yes,a⏎j,zelda1,no,b⏎j,zelda2,ask zelda,c⏎i,zelda2,no,d",
        "--skip 'ask zelda'",
    ),
    "label studio": ("labels", json.dumps(TASKS), ""),
    "consult": ("consult", VOTES, "--column 'weight=Zelda W'"),
    "audit": ("audit", VOTES, "--model mean"),
}


def text_of(path):
    if not is_zipfile(path):
        return path.read_text(encoding="utf-8").lower()
    with ZipFile(path) as parts:
        return b" ".join(map(parts.read, parts.namelist())).decode("latin-1").lower()


@pytest.mark.parametrize(("command", "text", "options"), FILES.values(), ids=FILES)
def test_shared_reports_hold_no_voter_unused_header_or_stray_cell(
    cli, write, tmp_path, command, text, options
):
    outputs = {f"--{flag}": tmp_path / f"report.{ending}" for flag, ending in FORMATS.items()}
    if command == "labels":  # whose report may have no table
        del outputs["--latex"]
    words = [word for pair in outputs.items() for word in pair]
    outcome = cli(command, write(text.replace("⏎", "\n")), *shlex.split(options), *words)
    assert outcome.code == 0, outcome.err
    assert SECRET in outcome.out.lower()
    assert [flag for flag, path in outputs.items() if SECRET in text_of(path)] == []
    assert "further notes" not in text_of(outputs["--markdown"])


def test_a_note_is_private_unless_it_is_known_to_be_safe(write, tmp_path):
    read = ds.read_preferences(write(FILES["wide"][1].replace("⏎", "\n")))
    read = pickle.loads(pickle.dumps(replace(read, notes=(*read.notes, "Zelda was late."))))
    result = ds.rank(read)
    ds.write_report(result, tmp_path / "report.md")
    shared = text_of(tmp_path / "report.md")
    assert SECRET not in shared
    assert "left out 1 column: not answers" in shared
    assert "further notes on the input are withheld" in shared
    assert [SECRET in note.lower() for note in result.to_dict()["notes"]] == [True, True]


def test_the_names_of_shards_stay_private(write, tmp_path):
    for name in ("zelda", "zeldah"):
        write(f"voter,item,score,Zelda\n{name},Oak,5,a\n{name},Elm,2,b", f"{name}.csv")
    notes = ds.read_shards(tmp_path).notes
    assert notes[0] == "zelda.csv: Did not use the column 'Zelda'."
    assert for_sharing(notes) == ["One file: Did not use 1 column."] * 2

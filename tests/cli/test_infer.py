import csv

import numpy as np
import pytest

import dissensus as ds
from dissensus.inference import completion
from tests.inference.invented import two_camps


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def cast():
    votes = two_camps(participants=40, statements=12, seen=0.7)[0].votes
    cells = zip(votes.participant, votes.statement, votes.value, strict=True)
    return {(f"p{who}", f"s{what}"): int(vote) for who, what, vote in cells} | {("p0", "s0"): 0}


@pytest.fixture
def export(write, cast):
    rows = "".join(f"{who},{what},{vote}\n" for (who, what), vote in cast.items())
    return write("participant,statement,vote\n" + rows)


def test_the_whole_matrix_marks_what_is_inferred(cli, export, cast, tmp_path, monkeypatch):
    monkeypatch.setattr(completion, "_CELLS_PER_BLOCK", 200)
    outcome = cli("infer", export, "--csv", tmp_path / "all.csv")
    assert outcome.out.startswith("40 participants, 12 statements")
    rows = {(row["participant"], row["statement"]): row for row in table(tmp_path / "all.csv")}
    assert len(rows) == 40 * 12
    for cell, row in rows.items():
        assert row["observed"] == str(cast.get(cell, ""))
        if cast.get(cell):
            assert (float(row["probability"]), row["inferred"]) == (cast[cell] > 0, "false")
        else:
            assert 0 < float(row["probability"]) < 1
            assert row["inferred"] == "true"


def test_pairs_keep_their_order_and_match_the_matrix(cli, export, cast, write, tmp_path):
    unseen = next(("p3", f"s{n}") for n in range(12) if ("p3", f"s{n}") not in cast)
    wanted = [("nobody", "s2"), unseen, ("p1", "=new()"), ("p0", "s0"), unseen]
    pairs = write("Participant;Statement\n" + "\n".join(map(";".join, wanted)), "pairs.csv")
    outcome = cli("infer", export, "--pairs", pairs, "--csv", tmp_path / "some.csv")
    assert "2 pairs" in outcome.out
    some = table(tmp_path / "some.csv")
    assert [row["participant"] for row in some] == [who for who, _ in wanted]
    assert some[2]["statement"] == "'=new()"
    assert float(some[0]["probability"]) > 0.6  # everybody likes the third topic
    cli("infer", export, "--csv", tmp_path / "all.csv")
    [same] = (
        r for r in table(tmp_path / "all.csv") if (r["participant"], r["statement"]) == unseen
    )
    assert float(some[1]["probability"]) == pytest.approx(float(same["probability"]), abs=1e-4)
    document = cli("infer", export, "--pairs", pairs, "--json").json
    assert document["converged"]
    assert document["pairs"][3]["observed"] == 0
    assert document["pairs"][1]["probability"] == pytest.approx(float(some[1]["probability"]))
    assert "inferred (passed)" in cli("infer", export, "--pairs", pairs).out


@pytest.mark.parametrize("by", [(), ("--by", "camp")])
def test_a_completion_keeps_cast_votes_and_the_camps(cli, export, cast, write, tmp_path, by):
    people = write("participant,camp\n" + "".join(f"p{n},{n % 2}\n" for n in range(40)), "who.csv")
    cli("infer", export, "--participants", people, "--complete", *by, "--csv", tmp_path / "c.csv")
    rows = {(row["participant"], row["statement"]): row for row in table(tmp_path / "c.csv")}
    assert {
        cell: int(row["vote"]) for cell, row in rows.items() if row["inferred"] == "false"
    } == cast
    votes = np.array([[int(rows[f"p{p}", f"s{s}"]["vote"]) for s in (3, 6, 9)] for p in range(40)])
    assert votes[::2].mean() > 0.5 > -0.5 > votes[1::2].mean()


def test_row_order_changes_nothing(cli, export, write, tmp_path):
    header, *rows = export.read_text().splitlines()
    cli("infer", export, "--csv", tmp_path / "a.csv")
    cli("infer", write("\n".join([header, *rows[::-1]]), "b.txt"), "--csv", tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "bays"], "Did you mean 'bayes'"),
        (["--complete"], "Give --csv"),
        (["--by", "age"], "Add --complete"),
        (["--complete", "--by", "age", "--csv", "out.csv"], "--participants"),
        (["--encoder", "any"], "No statement has a text"),
        (["--csv", "votes.csv"], "would be overwritten"),
        (["--pairs", "other.csv"], "no column 'statement'"),
        (["--pairs", "strangers.csv"], "match an id in the votes"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, export, write, monkeypatch, arguments, cause):
    monkeypatch.chdir(export.parent)
    write("participant,age\np1,30\n", "other.csv")
    write("participant,statement\ns1,p1\ns2,p2\n", "strangers.csv")
    outcome = cli("infer", export, *arguments)
    assert outcome.code == 2
    assert cause in outcome.err


def test_inferred_votes_are_never_read_as_cast(cli, export, cast, tmp_path):
    path = tmp_path / "complete.csv"
    assert cli("infer", export, "--model", "mean", "--complete", "--csv", path).code == 0
    counts = cli("infer", path, "--model", "mean", "--json").json["counts"]
    assert (counts["votes"], counts["inferred_votes_left_out"]) == (len(cast), 480 - len(cast))


def test_with_pairs_only_those_are_said_to_be_inferred(cli, write):
    export = write("participant,statement,vote\na,x,1\nb,y,-1\nc,y,1\n")
    pairs = write("participant,statement\na,x\na,y\n", "pairs.csv")
    assert "1 of 2 pairs inferred" in cli("infer", export, "--model", "mean", "--pairs", pairs).out


@pytest.mark.parametrize("command", ["infer", "consult", "audit"])
@pytest.mark.parametrize(
    ("votes", "output"),
    [("votes", "inferred-votes"), ("votes", "Out_Statements"), ("poll", "out")],
)
def test_an_output_may_not_join_the_exports_folder(cli, write, command, votes, output):
    folder = write("participant,statement,vote\na,x,1\n", f"export/{votes}.csv").parent
    code, _, err = cli(command, folder, "--csv", folder / f"{output}.csv")
    assert code == 2
    assert "would be read as a part" in " ".join(err.split())
    assert len([*folder.iterdir()]) == 1


def test_any_other_name_may_be_written_beside_the_votes(cli, export):
    folder = export.parent
    assert cli("infer", folder, "--model", "mean", "--csv", folder / "inferred.csv").code == 0
    assert cli("infer", folder, "--model", "mean").code == 0


def test_a_fit_alone_does_not_claim_to_have_inferred_anything(cli, export, monkeypatch):
    monkeypatch.delattr(completion, "predict")
    outcome = cli("infer", export, "--model", "mean")
    assert "Fitted mean, to infer" in outcome.out
    assert "inferred by" not in outcome.out


def test_billions_of_rows_are_refused_before_the_fit(cli, write, tmp_path, monkeypatch):
    rows = "".join(f"p{n},s{n},{('agree', 'disagree')[n % 2]}\n" for n in range(40_000))
    sparse, table = write("participant,statement,vote\n" + rows), tmp_path / "all.csv"
    with pytest.raises(ds.InputError, match=r"1,600,000,000 rows.*`pairs`"):
        ds.infer(sparse, "mean").to_frame()
    some = write("participant,statement\np1,s2\n", "some.csv")
    assert cli("infer", sparse, "--model", "mean", "--pairs", some, "--csv", table).code == 0
    table.unlink()
    monkeypatch.delattr("dissensus.landscape.inferring.fit")
    for more in ([], ["--complete"]):
        outcome = cli("infer", sparse, "--csv", table, *more)
        assert (outcome.code, table.exists()) == (2, False)
        assert "40,000 participants × 40,000 statements" in outcome.err


def test_the_largest_consultation_still_streams():
    who = np.arange(54_000)
    votes = ds.Consultation.from_columns(who, who % 4400, np.where(who % 3, 1, -1))
    assert 0 < len(next(ds.infer(votes, "mean", all_cells=True).iter_frames())) < 10**7

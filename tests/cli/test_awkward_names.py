"""Ids, texts and groups stay text in the terminal and in CSV, and read back as they were."""

import csv

import pytest

import dissensus as ds

NAMES = ["=1+1", "@x", "-a", "\x1b[2Jb", "[bold]c[/red]", "'t Hooft"]


@pytest.fixture
def files(write):
    """Two opposed camps, in which every name is awkward. A fifth of the votes are held out."""
    people = [f"{NAMES[who % 6]}{who}" for who in range(60)]
    rows = {"seen": [], "held": []}
    for who, person in enumerate(people):
        for what, name in enumerate(NAMES):
            vote = 1 if (who % 3 == 0) == (what % 2 == 0) else -1
            row = f"{person},{name},{vote},{name},{name},{name}"
            rows["seen" if (who + what) % 5 else "held"].append(row)
    header = "participant,statement,vote,text,language,question"
    groups = [f"{person},{NAMES[3 * (who < 30)]}" for who, person in enumerate(people)]
    return (
        *(write("\n".join([header, *part]), f"{name}.csv") for name, part in rows.items()),
        write("\n".join(["participant,=\x1b[1m", *groups]), "people.csv"),
    )


@pytest.mark.parametrize("command", ["consult", "infer", "audit"])
def test_names_stay_text(cli, files, tmp_path, command):
    seen, held, people = files
    options = {
        "consult": ["--top", 2],
        "infer": ["--model", "mean", "--pairs", held],
        "audit": ["--model", "mean", "--test", held],
    }
    arguments = [command, seen, "--participants", people, *options[command]]
    code, out, err = cli(*arguments)
    assert code == 0, err
    assert "\x1b" not in out + err
    assert all(name in out for name in ("=1+1", r"\x1b[2Jb", "[bold]c[/red]"))
    assert cli(*arguments, "--csv", tmp_path / "out.csv").code == 0
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-a"))]


def test_our_own_csv_reads_back_to_the_same_ids(cli, files, tmp_path):
    seen, held, _ = files
    path = tmp_path / "out.csv"
    assert cli("infer", seen, "--model", "mean", "--complete", "--csv", path).code == 0
    before, after = ds.read_consultation(seen), ds.read_consultation(path)
    assert (after.participants, after.statements) == (before.participants, before.statements)
    assert cli("audit", seen, "--test", held, "--predictions", path).code == 0

"""No output harms an input, and none is ever left half written."""

import os
import signal
import stat
import subprocess
import sys

import pytest

import dissensus as ds
from dissensus import storage

BALLOTS = "voter,item,rank\na,x,1\na,y,2\nb,x,1\nb,y,2\n"
COMMAND = [sys.executable, "-m", "dissensus"]


def test_standard_input_is_an_input(write):
    file = write(BALLOTS)
    with file.open() as piped:
        run = subprocess.run(
            [*COMMAND, "rank", "-", "--csv", file], stdin=piped, capture_output=True
        )
    assert (run.returncode, file.read_text()) == (2, BALLOTS)
    assert b"would be overwritten" in run.stderr


@pytest.mark.parametrize(
    ("option", "name"), [("--figures", ""), ("--csv", "out.csv"), ("--html", "page.html")]
)
def test_nothing_is_added_to_a_folder_of_shards(cli, write, option, name):
    shards = write(BALLOTS, "shards/one.csv").parent
    code, _, err = cli("rank", shards, option, shards / name)
    assert (code, [file.name for file in shards.iterdir()]) == (2, ["one.csv"])
    assert "would be read as a part" in err


def test_python_does_not_overwrite_what_a_result_was_read_from(write):
    file = write(BALLOTS)
    for result in (ds.rank(file), ds.rank(ds.read_preferences(str(file)), "borda")):
        with pytest.raises(ds.InputError, match="would be overwritten"):
            ds.write_page(result, file)
    assert file.read_text() == BALLOTS


def test_a_private_file_stays_private(cli, write):
    output = write("old", "out.csv")
    output.chmod(0o600)
    assert cli("rank", write(BALLOTS), "--csv", output).code == 0
    assert (stat.S_IMODE(output.stat().st_mode), output.read_text()[:4]) == (0o600, "item")


def test_a_terminated_process_leaves_no_partial_file(tmp_path):
    script = (
        "import pathlib, sys, time; from dissensus.storage import atomic\n"
        "with atomic(pathlib.Path(sys.argv[1])): print(flush=True); time.sleep(60)"
    )
    command = [sys.executable, "-c", script, tmp_path / "out.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 1
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


@pytest.mark.parametrize("option", ["--csv", "--html", None])
def test_a_file_that_cannot_grow_gets_a_cause_and_no_traceback(examples, tmp_path, option):
    resource = pytest.importorskip("resource")
    output = [option, tmp_path / "out"] if option else ["--json"]
    with (tmp_path / "printed").open("w") as printed:
        run = subprocess.run(
            [*COMMAND, "rank", examples / "jury_rankings.csv", *output],
            stdout=printed,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "File too large" in run.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["printed"]


def test_an_empty_folder_is_filled_without_renaming_onto_it(tmp_path, monkeypatch):
    def as_on_windows(source, target):
        assert not os.path.isdir(target)  # noqa: PTH112
        os.rename(source, target)  # noqa: PTH104

    monkeypatch.setattr(os, "replace", as_on_windows)
    (tmp_path / "model").mkdir()
    with storage.atomic_folder(tmp_path / "model") as scratch:
        (scratch / "weights").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "weights"]


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_redirected_output_is_whole_whatever_the_code_page(code_page, cli, write):
    file = write(BALLOTS.replace("x", "Łódź").replace("y", "東京"))
    narrow = os.environ | {"PYTHONIOENCODING": code_page}

    def redirected(*more):
        return subprocess.run([*COMMAND, "rank", file, *more], env=narrow, capture_output=True)

    shown = redirected().stdout.decode()
    assert shown.splitlines() == cli("rank", file).out.splitlines()
    assert all(text in shown for text in ("τ", "─", "Łódź", "東京"))
    assert "Łódź" in redirected("--why", "Łód", "東京").stderr.decode()

"""The jobs and settings are those of the commands, and files find their places."""

import shutil
from dataclasses import replace

import pytest
from openpyxl import Workbook
from typer.main import get_command

from dissensus.app.call import Call
from dissensus.app.examples import EXAMPLES
from dissensus.app.jobs import JOBS
from dissensus.app.plan import VOTES, Plan
from dissensus.app.reading_settings import READING
from dissensus.app.understanding import understand
from dissensus.app.uploads import Upload
from dissensus.cli.app import application
from dissensus.hints import Option

SCORES = "item,Ann,Bob\nOak,8,9\nElm,3,5\nAsh,6,2\n"
COSTS = "item,cost\nOak,5\nElm,3\nAsh,4\n"


def uploads(files, drop=1):
    return tuple(Upload(name, path, path.stat().st_size, drop) for name, path in files.items())


def roles(plan):
    return {each.name: each.role for each in understand(plan).inputs}


def call_of(plan, job):
    return Call.of(replace(plan, job=job), understand(plan))


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_every_setting_and_table_is_an_option_of_the_command(job):
    command = get_command(application()).commands[job.command]
    names = [
        *(each.name for each in (*job.every_setting, *READING[job.kind])),
        *(table.option for table in job.tables.values()),
        *job.fixed,
    ]
    flags = {flag for each in command.params for flag in each.opts}
    assert {Option(name).flag() for name in names} - flags == set()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.files)
def test_every_example_is_read_or_asks(example):
    found = understand(example.plan())
    assert found.settled or found.questions


def test_a_side_file_is_known_by_its_name_or_asked_about(write):
    scores, costs = write(SCORES, "1"), write(COSTS, "2")
    named = Plan(uploads({"Project costs.csv": costs, "a_ratings.csv": scores}))
    assert roles(named) == {"a_ratings.csv": VOTES, "Project costs.csv": "about"}
    together = Plan(uploads({"money.csv": costs, "a_ratings.csv": scores}))
    assert len(understand(together).candidates) == 2
    later = Plan(uploads({"a_ratings.csv": scores})).adding(uploads({"money.csv": costs}, 2))
    assert roles(later) == {"a_ratings.csv": VOTES, "money.csv": None}
    assert not understand(later).settled
    assert "costs" in understand(later.using("money.csv", "about")).facts


def test_a_zip_that_is_no_export_gives_its_files(write, tmp_path):
    write(SCORES, "in/a_ratings.csv"), write(COSTS, "in/costs.csv")
    shutil.make_archive(tmp_path / "stored", "zip", tmp_path / "in")
    call = call_of(Plan(uploads({"fund.zip": tmp_path / "stored.zip"})), "leader")
    assert "rank fund/a_ratings.csv --about fund/costs.csv" in call.command(None)
    assert call.preparations == ["Unpack fund.zip into a folder called fund."]
    assert call().to_frame()["cost"].sum() == 12


def test_the_loose_files_of_a_real_export_are_read_as_its_folder(shared, cli):
    folder = shared / "polis" / "seattle"
    found = understand(Plan(uploads({file.name: file for file in folder.iterdir()})))
    assert found.settled
    assert [*found.notes] == cli("inspect", folder, "--json").json["notes"]
    assert "polis" in found.facts["groups"]


def test_one_file_of_a_folder_is_corrected_by_its_bare_name(examples, write):
    files = {f"town/{file.name}": file for file in (examples / "town_centre").iterdir()}
    broken = Plan(uploads(files | {"town/votes.csv": write("participant,statement,vote\n1,1,1,1")}))
    trouble = understand(broken).trouble
    assert (trouble.file, trouble.lines[-1]) == ("town/votes.csv", (2, "1,1,1,1"))
    assert understand(broken.adding(uploads({"votes.csv": files["town/votes.csv"]}, 2))).settled


def test_a_workbook_s_error_shows_its_row(tmp_path):
    book = Workbook()
    for row in [["Spring"], [], ["voter", "item", "score"], ["a", "x", 1], ["a", None, 2]]:
        book.active.append(row)
    book.save(tmp_path / "stored")
    trouble = understand(Plan(uploads({"panel.xlsx": tmp_path / "stored"}))).trouble
    assert dict(trouble.lines)[trouble.line] == "a |  | 2"


def test_a_later_correction_overrules_an_earlier_one_until_it_is_undone():
    lower, higher = ((Option(end, ["Ann"]),) for end in ("lower", "higher"))
    plan = Plan(()).saying("", lower).saying("", higher)
    assert plan.options == {"higher": ["Ann"]}
    assert plan.undoing(1).options == {"lower": ["Ann"]}


def test_a_criterion_for_which_lower_is_better_may_weigh_nothing(examples):
    options = Option("criteria", "impact,risk"), Option("lower", ["risk"])
    plan = Plan(uploads({"fund.xlsx": examples / "community_fund.xlsx"})).saying("", options)
    call = call_of(replace(plan, entered={"criteria": ("1", "0"), "top": ("3",)}), "list")
    assert call().preferences.criteria.names == ("impact",)


def test_a_workbook_takes_an_encoding_for_its_side_file(examples, write):
    titles = write("proposal,title\nA01,Café\n".encode("cp1252"))
    plan = Plan(uploads({"fund.xlsx": examples / "community_fund.xlsx", "projects.csv": titles}))
    plan = plan.saying("", (Option("criteria", "impact"), Option("encoding", "cp1252")))
    assert "Café" in call_of(plan, "leader")().to_frame()["title"]


def test_comments_that_read_like_grades_are_no_criterion(write):
    rows = "Oak,Ann,5,4,good\nOak,Bob,4,4,\nElm,Ann,2,3,thin budget\nElm,Bob,3,1,good\n"
    plan = Plan(uploads({"a.csv": write(f"application,reviewer,impact,need,Comments\n{rows}")}))
    mean = understand(plan).questions[0].answers[0]
    assert [*understand(plan.saying("", mean.options)).facts["criteria"]] == ["impact", "need"]

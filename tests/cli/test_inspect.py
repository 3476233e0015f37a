import shlex


def test_it_says_what_why_and_what_next(cli, write):
    file = write("Spring round\n\nWer;Was;Note\nann;x;1,5\nann;y;NA\n", "my file.csv")
    columns = ["--column", "voter=Wer", "--column", "item=Was", "--column", "rank=Note"]
    out = cli("inspect", file, *columns).out
    assert out.startswith("2 items, 1 voter, read as ranks")
    assert "';' between the cells" in out
    assert "Skipped 1 line above the header" in out
    assert shlex.split(out.splitlines()[-1]) == ["dissensus", "rank", str(file), *columns]


def test_an_open_choice_is_answered_with_commands_that_run(cli, write):
    result = cli("inspect", write("item,ann,bo\nx,5,4\ny,3,4\n"), "--json").json
    assert "high or low" in result["undecided"]
    assert [cli(*shlex.split(command)[1:]).code for command in result["next"]] == [0, 0]


def test_a_consultation_is_sent_to_consult(cli, examples, write):
    for export in (examples / "town_centre", write("participant,statement,vote\n1,a,1\n1,a,-1\n")):
        result = cli("inspect", export, "--json").json
        assert result["next"][0].startswith("dissensus consult")
    assert result["notes"] == ["1 repeated vote replaced."]


def test_a_broken_file_still_exits_2(cli, write):
    assert cli("inspect", write("item,a,b\nx,1\n")).code == 2


def test_every_real_export_is_recognised(cli, shared):
    for export in [*(shared / "polis").iterdir(), *(shared / "remesh").iterdir()]:
        result = cli("inspect", export, "--json").json
        assert result["kind"] == "consultation"
        assert bool(result["undecided"]) == (export.name == "yoronchizu-2024")

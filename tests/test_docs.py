"""The examples in the README and the manual run, and print what they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import dissensus as ds
from dissensus.cli.app import application

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def console_examples(page):
    """Each command's arguments, and the output that is shown for it."""
    before, *examples = re.split(r"^\$ dissensus ", "".join(blocks(page, "console")), flags=re.M)
    assert not before, "A console block starts with its command."
    return [example.partition("\n")[::2] for example in examples]


@pytest.fixture
def beside_examples(examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("page", pages_with("python"), ids=name_of)
def test_python_examples(page):
    text = "\n".join(blocks(page, "python"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted
    assert not failed


def test_command_examples_show_their_first_line():
    """An example that shows only an ellipsis would pass whatever the command printed."""
    unchecked = [
        (name_of(page), command)
        for page in pages_with("console")
        for command, shown in console_examples(page)
        if not re.search(r"\w", shown.partition("\n")[0])
    ]
    assert unchecked == []


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("page", pages_with("console"), ids=name_of)
def test_command_examples(page, cli):
    for command, shown in console_examples(page):
        code, out, err = cli(*shlex.split(command))
        assert code == (2 if shown.startswith("error:") else 0), err
        printed = err if code else out
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), printed


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_in_the_manual_exists():
    commands = typer.main.get_command(application()).commands.values()
    known = {flag for command in commands for option in command.params for flag in option.opts}
    unknown = {
        (name_of(page), flag)
        for page in PAGES
        if "evidence" not in page.parts
        for flag in re.findall(r"`(--[a-z][a-z-]*)", page.read_text("utf-8"))
        if flag not in {*known, "--help", "--version"}
    }
    assert unknown == set()


def test_the_reference_names_every_command():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    commands = [command.callback.__name__ for command in application().registered_commands]
    assert [name for name in commands if not re.search(rf"`{name}\b", reference)] == []


def test_the_python_reference_lists_every_public_name():
    reference = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert sorted(re.findall(r"^::: dissensus\.(\w+)$", reference, re.M)) == sorted(ds.__all__)

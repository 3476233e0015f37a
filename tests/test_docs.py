"""The examples in the README and the manual run, and print what they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import dissensus as ds
from dissensus.cli.app import application

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def beside_examples(examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples(page):
    text = "\n".join(blocks(page, "python"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted
    assert not failed


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("page", pages_with("console"))
def test_command_examples(page, cli):
    for example in "".join(blocks(page, "console")).split("$ dissensus ")[1:]:
        command, _, shown = example.partition("\n")
        code, out, err = cli(*shlex.split(command))
        assert code == (2 if shown.startswith("error:") else 0), err
        printed = err if code else out
        assert doctest.OutputChecker().check_output(shown or "...", printed, FLAGS), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_every_command_and_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    names = [
        *ds.__all__,
        *(command.callback.__name__ for command in application().registered_commands),
    ]
    assert [name for name in names if not re.search(rf"\b{name}\b", reference)] == []

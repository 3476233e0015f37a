"""Data walks one way, and computing code neither prints nor loads what it does not need."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from typer.main import get_command

from dissensus.cli.app import application
from dissensus.hints import Option

SOURCE = Path(__file__).parent.parent / "src" / "dissensus"
LAYERS = [
    "data",
    "readers",
    "ranking",
    "inference",
    "choosing",
    "landscape",
    "auditing",
    "labels",
    "experiments",
    "reports",
    "render",
    "app",
    "cli",
]
MODULES = sorted(set(SOURCE.rglob("*.py")) - {SOURCE / "__main__.py"})


def height(name):
    """The small modules at the top of the package serve every layer, and use none."""
    return LAYERS.index(name) if name in LAYERS else -1


def imported(module):
    for node in ast.walk(ast.parse(module.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer_of(module):
    return module.relative_to(SOURCE).parts[0]


def test_every_package_has_a_place_in_the_order():
    assert {layer_of(module) for module in MODULES if module.parent != SOURCE} == set(LAYERS)


def test_imports_point_only_one_way():
    wrong = [
        f"{module.relative_to(SOURCE)} imports {'.'.join(name)}"
        for module in MODULES
        for name in imported(module)
        if name[0] == "dissensus" and height([*name, ""][1]) > height(layer_of(module))
    ]
    assert wrong == []


@pytest.mark.parametrize("layer", LAYERS[: LAYERS.index("render")])
def test_only_renderers_and_commands_print(layer):
    for module in (SOURCE / layer).rglob("*.py"):
        names = {
            node.id
            for node in ast.walk(ast.parse(module.read_text("utf-8")))
            if isinstance(node, ast.Name)
        }
        assert "print" not in names, module
        assert not {name[0] for name in imported(module)} & {"rich", "typer", "jinja2"}, module


def trees(*layers):
    modules = [module for module in MODULES if not layers or layer_of(module) in layers]
    return [(module, ast.parse(module.read_text("utf-8"))) for module in modules]


def test_only_commands_spell_a_flag():
    def messages(tree):
        docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
        return (str(node.value) for node in constants if id(node) not in docstrings)

    named = [
        (module.name, text)
        for module, tree in trees(*LAYERS[: LAYERS.index("render")])
        for text in messages(tree)
        if re.search(r"(?<![\w-])--[a-z]", text)
    ]
    assert named == []


def test_every_option_in_a_hint_is_a_flag_of_some_command():
    commands = get_command(application()).commands.values()
    flags = {flag for command in commands for each in command.params for flag in each.opts}
    names = {
        node.args[0].value
        for _, tree in trees(*LAYERS[: LAYERS.index("cli")])
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option"
        if isinstance(node.args[0], ast.Constant)
    }
    assert {Option(name).flag() for name in names} - flags == set()


def test_reports_and_renderers_do_not_import_each_other_in_a_circle():
    def name_of(module):
        return ".".join(module.relative_to(SOURCE.parent).with_suffix("").parts)

    needs = {
        name_of(module): {".".join(name[:end]) for name in imported(module) for end in (-1, None)}
        for module, _ in trees("reports", "render")
    }
    assert len(list(TopologicalSorter(needs).static_order())) > len(needs)

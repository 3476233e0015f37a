"""Data walks one way, and computing code neither prints nor loads what it does not need."""

import ast
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "src" / "dissensus"
LAYERS = [
    "data",
    "readers",
    "ranking",
    "inference",
    "landscape",
    "auditing",
    "labels",
    "experiments",
    "reports",
    "render",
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

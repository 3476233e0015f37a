"""The page and the figures of any result."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType

from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.progress import notice, track
from dissensus.ranking.report import selective_report
from dissensus.storage import atomic
from dissensus.views.figures.figure import Figure
from dissensus.views.figures.plotting import Format
from dissensus.views.pages.blocks import Note

# By the result's type, its module in both `views.pages` and `views.figures`. Naming the types
# spares a small ranking the time that it takes to import every other kind of result.
_VIEWS = {
    "SelectiveReport": "rank",
    "SelectivePath": "selective",
    "SelectiveRanking": "selective",
    "ScoredRanking": "rule",
    "KemenyRanking": "rule",
    "StrictRanking": "strict",
    "Comparison": "compare",
    "Bench": "bench",
    "Landscape": "consult",
    "Labelling": "label_results",
    "LabelReport": "label_results",
    "Evaluation": "held_out",
    "Training": "training",
    "Study": "training",
    "Audit": "audit",
}


def write_page(
    result: object,
    path: str | PathLike[str],
    *,
    title: str | None = None,
    notes: Iterable[str] = (),
) -> None:
    """Write a result as one HTML file that works offline. Preferences are ranked in tiers.

    `title` says what was decided or discussed, and `notes` are small print under the headline.
    """
    from dissensus.views.pages.render import render

    result = _reported(result)
    page = _view("pages", result).page(result)
    opening = [*page.opening, *map(Note, notes)]
    html = render(replace(page, title=title or page.title, opening=opening))
    with atomic(Path(path)) as scratch:
        scratch.write(html.encode(errors="replace"))


def figures(result: object) -> dict[str, Figure]:
    """The figures on a result's page, by name, to `save` or to show in a notebook."""
    result = _reported(result)
    return dict(_view("figures", result).figures(result))


def save_figures(result: object, folder: Path, kind: Format) -> None:
    """Write each figure as NAME.KIND in a folder, which is made if need be."""
    named = figures(result)
    if not named:
        notice("This result has no figures.")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        cause = f"cannot be made ({error.strerror})"
        raise InputError(cause, "Choose another folder", str(folder)) from error
    for name in track(list(named), "Drawing figures"):
        named[name].save(folder / f"{name}.{kind}")


def _reported(result: object) -> object:
    return selective_report(result) if isinstance(result, Preferences) else result


def _view(package: str, result: object) -> ModuleType:
    kind = type(result).__name__
    if kind not in _VIEWS:
        remedy = "Give preferences, or what rank, compare, consult or audit returns"
        raise InputError(f"A {kind} has no {package}", remedy)
    return import_module(f"dissensus.views.{package}.{_VIEWS[kind]}")

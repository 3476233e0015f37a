"""Which experiments to run: the named ones, or a user's own from a TOML file."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import product
from math import prod
from pathlib import Path
from re import fullmatch
from typing import Any, get_args

from dissensus.errors import InputError, located, unknown
from dissensus.experiments.catalogue import DataSet, Kind, catalogue
from dissensus.experiments.studies import audit, labels, rankings, truth
from dissensus.experiments.studies.models import model_file
from dissensus.experiments.studies.study import Setting, Study
from dissensus.inference.registry import MODELS
from dissensus.readers.tables.source import source_of

PLAN_VERSION = 1
MAX_CELLS = 100_000
STUDIES: dict[str, Study] = {
    "comparison": rankings.COMPARISON,
    "path": rankings.PATH,
    "runtime": rankings.RUNTIME,
    "labels": labels.LABELS,
    "classifier": labels.CLASSIFIER,
    "audit": audit.AUDIT,
    "truth": truth.TRUTH,
}


@dataclass(frozen=True)
class Experiment:
    """A study, and the values that each of its settings takes. `dataset` is one of them."""

    study: str
    grid: Mapping[str, Sequence[Setting]]
    about: str = ""

    def cells(self) -> Iterator[dict[str, Setting]]:
        """Every combination, with the study's defaults filled in."""
        defaults = {name: [value] for name, value in STUDIES[self.study].defaults.items()}
        grid = {
            **self.grid,
            **{name: each for name, each in defaults.items() if name not in self.grid},
        }
        return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


@dataclass(frozen=True)
class Plan:
    experiments: Mapping[str, Experiment]
    datasets: Mapping[str, DataSet]
    folder: Path = Path()  # where its relative paths start

    def only(self, names: Sequence[str]) -> "Plan":
        for name in sorted({*names} - {*self.experiments, "all"}):
            raise unknown("experiment", name, [*self.experiments, "all"])
        if not names or "all" in names:
            return self
        return replace(self, experiments={name: self.experiments[name] for name in names})

    def changed(self, settings: Mapping[str, Any]) -> "Plan":
        """With these values, in every experiment that has such a setting."""
        known = {name: _settings_of(each.study) for name, each in self.experiments.items()}
        for name in sorted(settings.keys() - set().union(*known.values())):
            raise unknown("setting", name, sorted(set().union(*known.values())))
        experiments = {
            name: _experiment(
                {"study": each.study, "about": each.about, **each.grid}
                | {key: value for key, value in settings.items() if key in known[name]},
                self.datasets,
                Path(),
            )
            for name, each in self.experiments.items()
        }
        return replace(self, experiments=experiments)


def named_plan() -> Plan:
    return _plan(files(__package__).joinpath("papers.toml").read_text("utf-8"), Path())


def read_plan(path: Path) -> Plan:
    with located(str(path)):
        return _plan(source_of(path).text, path.parent)


def _plan(text: str, folder: Path) -> Plan:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not TOML: {error}", "Correct that line") from None
    _check_keys(document, ["version", "datasets", "experiments"], "section")
    if document.get("version", PLAN_VERSION) != PLAN_VERSION:
        raise InputError(f"the plan's version is not {PLAN_VERSION}", "Upgrade dissensus")
    own = {name: _dataset(entry, folder) for name, entry in _sections(document, "datasets")}
    datasets = catalogue() | own
    experiments = {
        name: _experiment(entry, datasets, folder)
        for name, entry in _sections(document, "experiments")
    }
    if not experiments:
        raise InputError("there is no experiment", "Add a section such as [experiments.mine]")
    return Plan(experiments, datasets, folder)


def _sections(document: Mapping[str, Any], title: str) -> Iterator[tuple[str, dict[str, Any]]]:
    section = document.get(title, {})
    for name, entry in section.items() if isinstance(section, dict) else [("", None)]:
        # Names become parts of file names.
        if not isinstance(entry, dict) or not fullmatch(r"\w[\w-]*", name):
            cause = f"{title} must be sections such as [{title}.mine]"
            raise InputError(cause, "Name each with letters, digits and dashes")
        yield name, entry


def _check_keys(entry: Mapping[str, Any], known: Sequence[str], noun: str) -> None:
    for key in sorted(entry.keys() - set(known)):
        raise unknown(noun, key, known)


def _dataset(entry: dict[str, Any], folder: Path) -> DataSet:
    _check_keys(entry, ["kind", "path", "options", "source", "licence", "credit"], "key")
    if entry.get("kind") not in get_args(Kind):
        raise unknown("kind of data set", str(entry.get("kind")), get_args(Kind))
    if not isinstance(entry.get("path"), str) or not isinstance(entry.get("options", {}), dict):
        raise InputError("a data set needs a path, and its options as a table", 'Add path = "..."')
    if not (place := folder / entry["path"]).exists():
        raise InputError(f"there is no {place}", "Give the path from the plan's own folder")
    return replace(DataSet(**entry), path=str(place.resolve()))


def _settings_of(study: str) -> dict[str, Setting]:
    return ({"dataset": ""} if STUDIES[study].kinds else {}) | STUDIES[study].defaults


def _experiment(entry: dict[str, Any], datasets: Mapping[str, DataSet], folder: Path) -> Experiment:
    study, about = str(entry.pop("study", "")), str(entry.pop("about", ""))
    if study not in STUDIES:
        raise unknown("study", study, STUDIES)
    known, kinds = _settings_of(study), STUDIES[study].kinds
    _check_keys(entry, [*known], f"setting of the study {study!r} called")
    grid = {name: _axis(name, entry[name], type(known[name])) for name in known if name in entry}
    if kinds and "dataset" not in grid:
        raise InputError(f"the study {study!r} needs data", 'Add dataset = "NAME"')
    suitable = [name for name, dataset in datasets.items() if dataset.kind in kinds]
    for name in sorted({*grid.get("dataset", ())} - {*suitable}):
        if name in datasets:
            cause = f"the data set {name!r} is of the kind {datasets[name].kind!r}"
            raise InputError(cause, f"The study {study!r} needs the kind {kinds[0]!r}")
        raise unknown("data set", name, suitable)
    if "model" in grid:
        grid["model"] = [_model(name, folder) for name in grid["model"]]
    if (cells := prod(map(len, grid.values()))) > MAX_CELLS:
        raise InputError(f"{cells:,} cells are more than {MAX_CELLS:,}", "Shorten the lists")
    return Experiment(study, grid, about)


def _axis(name: str, given: Any, kind: type) -> list[Any]:
    """A value or a list of them, as a list of the setting's own type. Text is read as TOML."""
    values = list(given) if isinstance(given, list | tuple) else [given]
    for position, value in enumerate(values):
        if isinstance(value, str) and kind is not str:
            try:
                values[position] = tomllib.loads(f"value = {value}")["value"]
            except tomllib.TOMLDecodeError:
                break
    if not values or any(
        type(v) is not kind or (isinstance(v, int | float) and v < 0) for v in values
    ):
        words = {str: "text", int: "a whole number", float: "a decimal", bool: "true or false"}
        raise InputError(f"{name} is {given!r}", f"Give {words[kind]}, or a list of them")
    return list(dict.fromkeys(values))


def _model(name: str, folder: Path) -> str:
    if (file := model_file(name)) is None:
        if name not in MODELS:
            raise unknown("model", name, [*MODELS, "FILE.py:NAME"])
        return name
    if not (folder / file).is_file():
        raise InputError(f"there is no {folder / file}", "Give the path from the plan's own folder")
    return f"{folder / file}:{name.rpartition(':')[2]}"

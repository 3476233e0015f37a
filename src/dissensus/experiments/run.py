"""Running a plan: find the data, compute the cells that are not yet saved, and gather them all."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from dissensus.cluster import as_finished
from dissensus.errors import InputError
from dissensus.experiments import catalogue
from dissensus.experiments.datasets import Loaded, load
from dissensus.experiments.plan import STUDIES, Experiment, Plan, named_plan, read_plan
from dissensus.experiments.result import Bench, Failure, Outcome
from dissensus.experiments.store import Key, Store
from dissensus.experiments.studies.models import model_file
from dissensus.experiments.studies.study import Row, Rows, Setting
from dissensus.hints import Option
from dissensus.progress import notice, track
from dissensus.public import Place, public
from dissensus.wording import listing


@dataclass(frozen=True, eq=False)
class _Cell:
    experiment: str
    study: str
    settings: Mapping[str, Setting]
    data: Loaded | None

    @property
    def arguments(self) -> dict[str, Setting]:
        return {name: value for name, value in self.settings.items() if name != "dataset"}

    def key(self, release: str) -> Key:
        code = model_file(str(self.settings.get("model", "")))
        return {
            "study": self.study,
            "settings": self.arguments,
            "data": self.data and self.data.fingerprint,
            "code": code and hashlib.sha256(code.read_bytes()).hexdigest(),
            "dissensus": release,
        }


@public
def bench(
    experiments: str | Iterable[str] = (),
    *,
    plan: Place | None = None,
    out: Place = "bench",
    data: Place | None = None,
    download: bool = False,
    settings: Mapping[str, Any] | None = None,
    scheduler: str | None = None,
) -> Bench:
    """Run some of the named experiments, or of those in a `plan`; with no names, all of them.

    Each cell is saved as it ends, so a second run computes only what is missing. A cell that
    fails is recorded in the result, and tried again next time.

    Args:
        experiments: Their names.
        plan: A TOML file of your own experiments.
        out: The folder for the cells. It must be new, empty or an earlier run's.
        data: A folder in which data sets are looked for, before the cache.
        download: Whether to fetch and cache the public data sets that are missing.
        settings: Lists that replace those of the grid, as {"model": ["bayes", "mean"]}.
        scheduler: The address of a Dask scheduler whose workers compute the cells.
    """
    names = [experiments] if isinstance(experiments, str) else list(experiments)
    chosen = (read_plan(Path(plan)) if plan else named_plan()).only(names).changed(settings or {})
    wanted = (each.grid.get("dataset", ()) for each in chosen.experiments.values())
    datasets = {str(name): chosen.datasets[str(name)] for names_ in wanted for name in names_}
    loaded = _load_all(chosen, datasets, data, download)
    cells = [
        _Cell(name, each.study, cell, loaded.get(str(cell.get("dataset"))))
        for name, each in chosen.experiments.items()
        for cell in each.cells()
        if "dataset" not in cell or cell["dataset"] in loaded
    ]
    if not cells:
        name, dataset = next(iter(datasets.items()))
        remedy = (f"Put it at {dataset.path} in the ", Option("data"), f" folder. {dataset.supply}")
        raise InputError(f"The data set {name!r} is yours to supply", remedy)
    store, release = _store_in(Path(out), loaded.values()), _release()
    keys = {cell: cell.key(release) for cell in cells}
    pending = [cell for cell in cells if store.read(keys[cell]) is None]
    if pending:
        notice(f"Cells are saved in {out} as they end. If stopped, run the same again to resume.")
    failed = {}
    for at, outcome in track(
        as_finished(_compute, pending, scheduler), "Running cells", len(pending)
    ):
        if isinstance(outcome, Exception):
            failed[pending[at]] = _failure(pending[at], chosen, outcome)
        else:
            store.write(keys[pending[at]], outcome)
    # Reading back what was just written makes a resumed run equal to an unbroken one.
    finished = [(cell, rows) for cell in cells if (rows := store.read(keys[cell])) is not None]
    outcomes = {
        name: _outcome(each, [(cell, rows) for cell, rows in finished if cell.experiment == name])
        for name, each in chosen.experiments.items()
    }
    failures = tuple(failed[cell] for cell in cells if cell in failed)
    counts = len(pending) - len(failures), len(cells) - len(pending)
    return Bench(outcomes, failures, datasets, loaded, *counts, Path(out))


def _load_all(
    plan: Plan, datasets: Mapping[str, catalogue.DataSet], data: Place | None, download: bool
) -> dict[str, Loaded]:
    folder = None if data is None else Path(data)
    if folder and not folder.is_dir():
        raise InputError(
            "is not a folder", ("Give ", Option("data"), " the folder of data sets"), str(folder)
        )
    absent = [
        name for name, each in datasets.items() if each.files and not catalogue.locate(each, folder)
    ]
    if absent and not download:
        remedy = (
            "Add ",
            Option("download", True),
            " to fetch and cache them, or give their folder as ",
            Option("data"),
        )
        raise InputError(f"These data sets are not on this machine: {listing(absent)}", remedy)
    for name in absent:
        catalogue.download(datasets[name])
    return {
        name: load(dataset, place, plan.folder)
        for name, dataset in track(datasets.items(), "Reading the data sets")
        if (place := catalogue.locate(dataset, folder))
    }


def _store_in(out: Path, loaded: Iterable[Loaded]) -> Store:
    """The folder must be new, empty or an earlier run's, so that nothing else is replaced."""
    cells = out / "cells"
    inside = any(
        path.resolve().is_relative_to(out.resolve()) for each in loaded for path in each.paths
    )
    if inside or out.is_file() or (not cells.is_dir() and any(out.glob("*"))):
        raise InputError("holds other files", ("Give ", Option("out"), " a new folder"), str(out))
    try:
        cells.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot be made ({error.strerror})"
        raise InputError(cause, "Choose another folder", str(out)) from error
    return Store(cells)


def _release() -> str:
    """The version, and a digest of the computing code, which a researcher may have edited."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for file in sorted(package.rglob("*.py")):
        if file.relative_to(package).parts[0] not in ("reports", "render", "cli", "app"):
            digest.update(file.read_bytes())
    return f"{version('dissensus')}+{digest.hexdigest()[:12]}"


def _compute(cell: _Cell) -> Rows:
    data = [cell.data.content] if cell.data else []
    return STUDIES[cell.study].cell(*data, **cell.arguments)


def _failure(cell: _Cell, plan: Plan, error: Exception) -> Failure:
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    settings = {name: cell.settings[name] for name in plan.experiments[cell.experiment].grid}
    notice(f"A cell of {cell.experiment} failed, and the rest go on: {message}")
    return Failure(cell.experiment, settings, message)


def _outcome(experiment: Experiment, finished: Sequence[tuple[_Cell, Rows]]) -> Outcome:
    gathered: dict[str, list[Row]] = defaultdict(list)
    for cell, tables in finished:
        for name, rows in tables.items():
            gathered[name] += ({**cell.settings, **row} for row in rows)
    frames = {
        name: pl.DataFrame(rows, infer_schema_length=None)
        for name, rows in gathered.items()
        if rows
    }
    summaries = STUDIES[experiment.study].summarise(frames) if frames else {}
    return Outcome(experiment, len(finished), frames, summaries)

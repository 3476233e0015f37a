"""A run of experiments in words and tables, for the terminal and the page."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from dissensus.experiments.catalogue import DataSet, locate
from dissensus.experiments.result import Bench, Failure
from dissensus.wording import listing

Grid = tuple[list[str], list[list[str]]]


def grid(table: pl.DataFrame) -> Grid:
    """A header and rows of text."""
    header = [name.replace("_", " ") for name in table.columns]
    return header, [list(row) for row in zip(*map(_texts, table), strict=True)]


def figure_columns(table: pl.DataFrame) -> list[int]:
    return [column for column, kind in enumerate(table.dtypes) if kind != pl.String]


def _texts(column: pl.Series) -> list[str]:
    """All figures of a column get the same number of decimals."""
    if not column.dtype.is_float():
        return ["–" if value is None else str(value) for value in column]
    decimals = 0 if (column == column.round()).all() else 4 if column.name == "seconds" else 3
    return ["–" if value is None else f"{value:,.{decimals}f}" for value in column]


def failure(failed: Failure) -> str:
    settings = ", ".join(f"{name} = {value}" for name, value in failed.settings.items())
    return f"{failed.experiment} ({settings}): {failed.message}"


def missing(bench: Bench) -> Iterator[str]:
    if bench.missing:
        names = listing(bench.missing, most=12)
        yield f"Not run, because these data sets are yours to supply: {names}."


def catalogue_grid(datasets: Mapping[str, DataSet], folder: Path | None) -> Grid:
    def state(dataset: DataSet) -> str:
        return (
            "here"
            if locate(dataset, folder)
            else "--download"
            if dataset.files
            else "yours to supply"
        )

    rows = [[name, state(each), each.path, each.licence] for name, each in datasets.items()]
    return ["Data set", "State", "In a --data folder", "Licence"], rows

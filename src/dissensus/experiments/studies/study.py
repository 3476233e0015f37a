"""What every study has in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature

import polars as pl

from dissensus.experiments.catalogue import Kind

Setting = str | int | float | bool
Row = Mapping[str, object]
Rows = Mapping[str, Sequence[Row]]
"""What one cell adds to each of its study's tables."""

Tables = Mapping[str, pl.DataFrame]


@dataclass(frozen=True)
class Study:
    """`cell` takes a data set of one of `kinds`, if it needs any, and its settings by keyword.

    `summarise` turns the tidy tables of all cells into the few tables that a reader looks at.
    """

    cell: Callable[..., Rows]
    summarise: Callable[[Tables], Tables]
    kinds: tuple[Kind, ...] = ()

    @property
    def defaults(self) -> dict[str, Setting]:
        parameters = signature(self.cell).parameters.values()
        return {
            each.name: each.default for each in parameters if each.kind is Parameter.KEYWORD_ONLY
        }


def means(table: pl.DataFrame, by: Sequence[str], of: Sequence[str]) -> pl.DataFrame:
    return table.group_by(by, maintain_order=True).agg(pl.col(of).cast(pl.Float64).mean())


def varying(table: pl.DataFrame, *settings: str) -> list[str]:
    """Those of the settings that differ between cells, which a summary must keep apart."""
    return [name for name in settings if table[name].n_unique() > 1]

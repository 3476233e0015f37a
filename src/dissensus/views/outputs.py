"""The forms that a result can take, of which only those asked for are made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
from rich.console import RenderableType

from dissensus.storage import json_text
from dissensus.views import files, terminal

Table = tuple[Sequence[str], Iterable[Sequence[object]]] | pl.DataFrame
"""A header and rows; or a frame, which is much quicker to write when it is long."""


@dataclass(frozen=True)
class Outputs:
    summary: Callable[[], Iterable[RenderableType]]
    document: Callable[[], object]
    table: Callable[[], Table] | None = None

    def prepare(self, *, json: bool, csv: Path | None = None) -> Callable[[], None]:
        """Write the files, and give the step that prints, to take once progress has cleared."""
        if csv and self.table:
            table = self.table()
            if isinstance(table, pl.DataFrame):
                files.write_frame(csv, table)
            else:
                files.write_csv(csv, *table)
        if json:
            return partial(print, json_text(self.document()))
        return partial(terminal.show, list(self.summary()))

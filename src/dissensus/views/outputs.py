"""The forms that a result can take, of which only those asked for are made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import RenderableType

from dissensus.storage import json_text
from dissensus.views import files, terminal


@dataclass(frozen=True)
class Outputs:
    summary: Callable[[], Iterable[RenderableType]]
    document: Callable[[], object]
    table: Callable[[], tuple[Sequence[str], Iterable[Sequence[object]]]] | None = None

    def prepare(self, *, json: bool, csv: Path | None = None) -> Callable[[], None]:
        """Write the files, and give the step that prints, to take once progress has cleared."""
        if csv and self.table:
            files.write_csv(csv, *self.table())
        if json:
            return partial(print, json_text(self.document()))
        return partial(terminal.show, list(self.summary()))

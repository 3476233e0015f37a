"""A figure's content, which knows nothing of what will draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from dissensus.views.figures import plotting
from dissensus.views.figures.axes import Axis
from dissensus.views.figures.marks import Mark

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True, eq=False)
class Panel:
    """Marks on one pair of axes. `notes` stand to the right of named rows, one for each."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    notes: Sequence[str] = ()
    height: float = 260  # in CSS pixels


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """Panels under one title, `columns` of them abreast where there is room."""

    title: str
    panels: Sequence[Panel]
    caption: str = ""
    columns: int = 1

    @property
    def legend(self) -> list[Mark]:
        """One mark for each name that the marks bear."""
        named = {mark.name: mark for panel in self.panels for mark in panel.marks if mark.name}
        return list(named.values())

    def draw(self) -> "matplotlib.figure.Figure":
        """Draw it with Matplotlib, to be adjusted further. Needs the extra `plot`."""
        return plotting.draw(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it as SVG, PNG or PDF, by the file's ending. Needs the extra `plot`."""
        plotting.save(self, Path(path))

    def _repr_png_(self) -> bytes:
        return plotting.image(self, "png", dpi=110)

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

"""Figures as images. Matplotlib is optional, and loads only when one is asked for."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from dissensus.errors import InputError, needs_extra
from dissensus.public import Place, check
from dissensus.reports.chart import Chart
from dissensus.storage import atomic

if TYPE_CHECKING:
    import matplotlib.figure


class Figure(Chart):
    """A figure that shows itself in a notebook. Drawing and saving it need the extra `plot`."""

    def draw(self) -> "matplotlib.figure.Figure":
        """Draw it with Matplotlib, to be adjusted further."""
        drawn: matplotlib.figure.Figure = painter().drawing(self)
        return drawn

    def save(self, path: Place) -> None:
        """Write it as SVG, PNG or PDF, by the file's ending."""
        check("path", path, Place)
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in ("svg", "png", "pdf"):
            remedy = "End its name in .svg, .png or .pdf"
            raise InputError("is not a figure file", remedy, str(path))
        content = painter().image(self, kind)
        with atomic(Path(path)) as file:
            file.write(content)

    def _repr_png_(self) -> bytes:
        return bytes(painter().image(self, "png", dpi=110))

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"


def painter() -> ModuleType:
    with needs_extra("plot", "Drawing a figure"):
        return import_module("dissensus.render.drawing")

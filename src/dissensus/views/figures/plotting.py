"""Figures as image files. Matplotlib is optional, and loads only when one is asked for."""

import warnings
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from dissensus.errors import InputError, needs_extra
from dissensus.progress import notice
from dissensus.storage import atomic

if TYPE_CHECKING:
    import matplotlib.figure

    from dissensus.views.figures.figure import Figure

Format = Literal["svg", "png", "pdf"]

# Text stays text that can be searched and edited, and the same figure gives the same bytes.
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "dissensus", "pdf.fonttype": 42}
_UNDATED = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}


def require_matplotlib() -> None:
    with needs_extra("plot", "Drawing a figure"):
        import_module("matplotlib")


def draw(figure: "Figure") -> "matplotlib.figure.Figure":
    require_matplotlib()
    from dissensus.views.figures.drawing import drawing

    return drawing(figure)


def image(figure: "Figure", kind: str, dpi: int = 220) -> bytes:
    drawn, buffer = draw(figure), BytesIO()
    from matplotlib import style

    with style.context(_SETTINGS), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        drawn.savefig(buffer, format=kind, dpi=dpi, metadata=_UNDATED[kind])
    if kind != "svg" and any("missing from font" in str(warning.message) for warning in caught):
        notice(f"No installed font has all the letters in '{figure.title}'. Add Noto, or use SVG.")
    return buffer.getvalue()


def save(figure: "Figure", path: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in get_args(Format):
        raise InputError("is not a figure file", "End its name in .svg, .png or .pdf", str(path))
    content = image(figure, kind)
    with atomic(path) as scratch:
        scratch.write(content)

"""The look of every terminal summary. Users' text passes through here and stays text."""

from collections.abc import Container, Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from dissensus.wording import printable

_WIDEST = 110


def line(text: str = "", style: str = "") -> Text:
    return Text(printable(text), style=style)


def heading(text: str) -> RenderableType:
    return Text("\n").append(line(text, "bold"))


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Container[int] = ()
) -> Table:
    """A plain table. The columns numbered in `right` hold figures and are aligned right."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for position, title in enumerate(header):
        grid.add_column(
            line(title), justify="right" if position in right else "left", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(line(str(cell)) for cell in row))
    return grid


def show(parts: Iterable[RenderableType]) -> None:
    """Print a summary on standard output. Sentences are left for the terminal to wrap."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, Text) and not console.is_terminal)

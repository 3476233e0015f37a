"""A document as terminal text, for the analyst. Users' text passes through here and stays text."""

from collections.abc import Iterable, Iterator
from itertools import groupby, starmap

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from dissensus.hints import Option, spelled
from dissensus.reports.cells import figure_columns, text_of
from dissensus.reports.document import (
    Block,
    Card,
    Code,
    Document,
    Group,
    Note,
    Quote,
    Section,
    Table,
)
from dissensus.threads import spans
from dissensus.wording import printable, shortened

_WIDEST = 110
_LONGEST_QUOTE, _LONGEST_CELL = 280, 100
_MOST_NAMES, _MOST_NAMES_ABREAST = 20, 2
_FIGURES_PER_LINE = 4
_GAP = Text()


def parts_of(document: Document, closing: Iterable[Block] = ()) -> list[RenderableType]:
    """Everything to print, so that it can be computed while progress is still on show."""
    blocks = [*document.shown(analyst=True), *closing]
    parts = [_line(document.source.reading), _GAP] if document.source else []
    parts += [_line(document.title or "", "italic"), _line(document.headline, "bold")]
    spaced: list[RenderableType] = []
    for blank, run in groupby([*parts, *_parts(blocks)], lambda part: part == _GAP):
        spaced += [_GAP] if blank else run
    return spaced[spaced[0] == _GAP : len(spaced) - (spaced[-1] == _GAP)]


def show(parts: Iterable[RenderableType]) -> None:
    """Print on standard output. Sentences are left for the terminal to wrap."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    for part in parts:
        whole = isinstance(part, Text) and (part.no_wrap or not console.is_terminal)
        console.print(part, soft_wrap=bool(whole))


def _parts(blocks: Iterable[Block]) -> Iterator[RenderableType]:
    """Small print stands apart from what is around it."""
    for is_note, run in groupby(blocks, lambda block: isinstance(block, Note)):
        parts = [part for block in run for part in _block(block)]
        yield from [_GAP, *parts, _GAP] if is_note else parts


def _block(block: Block) -> Iterable[RenderableType]:
    match block:
        case str():
            return [_line(block)]
        case Note(text, warning):
            return [_line(text, "yellow" if warning else "dim")]
        case Code(text):
            return [Text(printable(text), no_wrap=True)]
        case Table():
            return [_GAP, *_table(block), _GAP]
        case Quote():
            return _quote(block)
        case Section(title, inside, lead):
            opening = [_line(title, "bold underline"), *[_line(lead)] * bool(lead)]
            return [_GAP, *opening, *_parts(inside), _GAP]
        case Card(title, [str(text)]):
            return [Text(" ").join([_line(f"{title}:", "bold"), _line(text)])]
        case Group(title, inside):
            return [*[_GAP, _line(title, "bold")] * bool(title), *_parts(inside)]
    return []


def _line(text: str, style: str = "") -> Text:
    hint = spelled(getattr(text, "hint", ""), Option.flag)
    return Text(printable(f"{text} {hint}"), style=style)


def _table(table: Table) -> Iterator[RenderableType]:
    rows = table.rows[: table.limit]
    right = figure_columns(rows)
    lists = sum(isinstance(cell, list) for row in rows[:1] for cell in row)
    most = _MOST_NAMES if lists < 2 else _MOST_NAMES_ABREAST
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for at, title in enumerate(table.header):
        grid.add_column(_line(title), justify="right" if at in right else "left", overflow="fold")
    for row in rows:
        cells = (shortened(cell, _LONGEST_CELL) if isinstance(cell, str) else cell for cell in row)
        grid.add_row(*(_line(text_of(cell, most)) for cell in cells))
    yield grid
    if rest := len(table.rows) - len(rows):
        yield _line(f"… and {rest:,} more; {table.rest.flag()} lists them all.", "dim")


def _quote(quote: Quote) -> Iterator[Text]:
    label = Text("• ").append(_line(shortened(quote.text, _LONGEST_QUOTE)))
    yield label.append(" ").append(_line(f"[{quote.id}]", "dim")) if quote.id else label
    figures = list(starmap(_figure, quote.figures.items()))
    for row in spans(len(figures), _FIGURES_PER_LINE):
        yield Text("    ").append(Text("   ").join(figures[row]))
    if quote.note:
        yield Text("    ").append(_line(quote.note, "dim"))


def _figure(name: str, text: str) -> Text:
    return Text(" ").join([_line(f"{name}:"), _line(text, "bold")])

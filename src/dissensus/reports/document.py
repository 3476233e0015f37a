"""What a report is made of. Every string is plain text, which each renderer keeps as text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

from dissensus.hints import Option, for_sharing
from dissensus.reports.cells import Cell
from dissensus.wording import listing

if TYPE_CHECKING:
    from dissensus.reports.chart import Chart


class Note(NamedTuple):
    """Small print; or, as a `warning`, something that the reader must not miss."""

    text: str
    warning: bool = False


class Code(NamedTuple):
    """A line to copy, which is never wrapped."""

    text: str


class Facts(NamedTuple):
    """A row of large figures, each over what it counts: ``{"voters": "7"}``."""

    values: Mapping[str, str]


class Table(NamedTuple):
    """The first column names each row. A terminal stops at the `limit`, and names the `rest`."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    limit: int | None = None
    rest: Option = Option("csv")
    main: bool = False  # the one for a paper, where that is not the report's first
    legend: str = ""  # for a paper, which has none of the notes around it


class Sheet(NamedTuple):
    """A table that is too large to read, which only a workbook holds."""

    title: str
    make: Callable[[], Table]
    note: str = ""


class Quote(NamedTuple):
    """Somebody's words, with `figures` by name and a line of small print."""

    text: str
    figures: Mapping[str, str]
    note: str = ""
    id: str = ""

    @property
    def caption(self) -> str:
        figures = "; ".join(f"{name}: {figure}" for name, figure in self.figures.items())
        return " ".join(f"{part}." for part in (figures, self.note) if part)


class Plot(NamedTuple):
    """A figure that is computed only where it is shown. `figures` gives it under its `name`."""

    name: str
    make: Callable[[], "Chart | None"]


class Widget(NamedTuple):
    """An interactive part of a page, for which `plain` stands everywhere else.

    `fill` gives the values for `templates/NAME.html`. Their entry "data" goes to the script
    `static/NAME.js`, which gets it from `widgetData(NAME)`.
    """

    name: str
    fill: Callable[[], Mapping[str, object]]
    plain: Sequence["Block"] = ()


@dataclass(frozen=True)
class Group:
    """Blocks that belong together. A group that is left with none is left out."""

    title: str
    blocks: Sequence["Block"]


class Card(Group):
    """In one frame."""


class Folded(Group):
    """On a page, they open on request and in print."""


@dataclass(frozen=True)
class Section(Group):
    """`title` is short, since it also stands in a page's menu; `lead` explains it."""

    lead: str = ""


class Beside(Group):
    """Abreast, where the screen is wide enough."""

    def __init__(self, blocks: Sequence["Block"], title: str = "") -> None:
        super().__init__(title, blocks)


class ForAnalyst(NamedTuple):
    """What only the terminal shows: names, small groups and advice on options."""

    blocks: Sequence["Block"]


class ForReaders(NamedTuple):
    """What only the reports for sharing show. It is not computed for the terminal."""

    make: Callable[[], Iterable["Block"]]


Block = (
    str
    | Note
    | Code
    | Facts
    | Table
    | Sheet
    | Quote
    | Plot
    | Widget
    | Group
    | ForAnalyst
    | ForReaders
    | None
)
"""A string is a paragraph, and `None` is nothing. Only the terminal shows a `Hinted` hint."""


class Source(Protocol):
    @property
    def reading(self) -> str: ...

    @property
    def notes(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Document:
    """A report: its finding in one sentence, some opening blocks, and then its sections."""

    kind: str  # "Ranking in tiers"
    headline: str
    blocks: Sequence[Block]
    source: Source | None = None  # how it was read closes the opening
    title: str | None = None  # what was decided or discussed

    def shown(self, *, analyst: bool = False, widgets: bool = False) -> list[Block]:
        """The blocks for one kind of reader, with none that is empty or meant for another."""
        blocks = list(_shown(self.blocks, analyst, widgets))
        if self.source:
            notes = self.source.notes
            if not analyst:  # a terminal opens with the reading
                notes = [f"{self.source.reading}.", *for_sharing(notes)]
            opening = next((n for n, b in enumerate(blocks) if isinstance(b, Section)), len(blocks))
            blocks[opening:opening] = map(Note, notes)
            if analyst and (found := getattr(self.source, "interpretation", None)) and found.voters:
                names = listing(map(repr, found.voters), most=12)
                blocks.insert(opening, Note(f"Voters, by column: {names}."))
        return blocks


def _shown(blocks: Iterable[Block], analyst: bool, widgets: bool) -> Iterator[Block]:
    for block in blocks:
        match block:
            case ForAnalyst():
                yield from _shown(block.blocks if analyst else (), analyst, widgets)
            case ForReaders():
                yield from _shown(() if analyst else block.make(), analyst, widgets)
            case Widget() if not widgets:
                yield from _shown(block.plain, analyst, widgets)
            case Group():
                inside = list(_shown(block.blocks, analyst, widgets))
                yield from [replace(block, blocks=inside)] if inside else ()
            case Plot() | Facts() if analyst:
                pass
            case Table(rows=[]):
                pass
            case str(text) | Note(text) if not text:
                yield from [block] if analyst and hasattr(text, "hint") else ()
            case _ if block is not None:
                yield block


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, each group before its own."""
    for block in blocks:
        yield block
        if isinstance(block, Group):
            yield from walk(block.blocks)

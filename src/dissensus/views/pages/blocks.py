"""What a page is made of. Every string is plain text, and is escaped when the page is written."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from dissensus.views.figures.figure import Figure


@dataclass(frozen=True)
class Note:
    """Small print; or, as a `warning`, something that the reader must not miss."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Facts:
    """A row of large figures, each over what it counts: ``{"voters": "7"}``."""

    values: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """The first column names each row. The columns numbered in `right` hold figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    right: Container[int] = ()


@dataclass(frozen=True)
class Card:
    """Blocks in one frame."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Beside:
    """Blocks abreast, where the screen is wide enough."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Folded:
    """Blocks that open on request, and in print."""

    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Widget:
    """`templates/NAME.html` filled with `values`, and `static/NAME.css` and `.js` if they exist.

    The script finds `data` by calling `widgetData(NAME)`.
    """

    name: str
    values: Mapping[str, object] = field(default_factory=dict)
    data: object = None


Block = str | Note | Facts | Table | Figure | Card | Beside | Folded | Widget | None
"""A string is a paragraph, and `None` is nothing."""


@dataclass(frozen=True)
class Section:
    """`title` is short, since it also stands in the page's menu; `lead` explains it."""

    title: str
    blocks: Sequence[Block]
    lead: str = ""


@dataclass(frozen=True)
class Page:
    kind: str  # "Ranking in tiers"
    headline: str  # the finding, in one sentence
    opening: Sequence[Block]
    sections: Sequence[Section]
    title: str | None = None  # what was decided or discussed, if the input says

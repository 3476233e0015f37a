"""A document as GitHub-flavoured Markdown. It has the words and the tables, but no figures."""

import re
from collections.abc import Iterable, Iterator

from dissensus.reports.cells import figure_columns, text_of
from dissensus.reports.document import (
    Block,
    Code,
    Document,
    Facts,
    Group,
    Note,
    Quote,
    Section,
    Table,
)
from dissensus.wording import printable

# What could open emphasis, a link, markup, an entity, mathematics, an emoji or a cell; and what
# GitHub would turn into a link by itself.
_INLINE = re.compile(r"[\\`*_\[\]<>|~&$@#]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")


def render(document: Document) -> bytes:
    opening = [
        f"# {_escaped(document.title or document.kind)}",
        f"**{_escaped(document.headline)}**",
    ]
    paragraphs = [*opening, *_paragraphs(document.shown(), level=2)]
    return ("\n\n".join(paragraphs) + "\n").encode(errors="replace")


def _escaped(text: str) -> str:
    r"""
    >>> print(_escaped("<b>a|b</b>"))
    \<b\>a\|b\</b\>
    """
    return _INLINE.sub(r"\\\g<0>", printable(text))


def _paragraph(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\\2", _escaped(text))


def _paragraphs(blocks: Iterable[Block], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case str(text) | Code(text) | Note(text, False):
                yield _paragraph(text)
            case Note(text):
                yield f"**{_escaped(text)}**"
            case Facts(values):
                yield "\n".join(f"- **{_escaped(n)}** {_escaped(of)}" for of, n in values.items())
            case Table():
                yield _table(block)
            case Quote():
                yield f"> {_paragraph(block.text)}\n\n{_paragraph(block.caption)}"
            case Group(title, inside):
                below = list(_paragraphs(inside, level + bool(title)))
                lead = block.lead if isinstance(block, Section) else ""
                heading = [title and f"{'#' * level} {_escaped(title)}", _paragraph(lead)]
                yield from [*filter(None, heading), *below] if below else []


def _table(table: Table) -> str:
    right = figure_columns(table.rows)
    rule = ["---:" if at in right else "---" for at in range(len(table.header))]
    header, *rows = (
        [_escaped(text_of(cell)) for cell in row] for row in [table.header, *table.rows]
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])

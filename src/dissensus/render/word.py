"""A document as a Word file to edit, with real headings and tables, and figures made of shapes."""

from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from typing import NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.shared import Mm, Pt, RGBColor

from dissensus.render import word_figure
from dissensus.render.templating import environment
from dissensus.reports.cells import figure_columns, name_column, text_of
from dissensus.reports.document import Document, Table
from dissensus.reports.palette import COLOURS

_WIDTH = 9638  # twentieths of a point between the margins: 170 mm
_LETTER = 105
_SIZES = {"Normal": 10.5, "Title": 24, "Subtitle": 15, "Heading 1": 16, "Heading 2": 12}


def render(document: Document) -> bytes:
    word = docx.Document()
    sheet = word.sections[0]
    sheet.page_width, sheet.page_height = Mm(210), Mm(297)
    sheet.left_margin = sheet.right_margin = sheet.top_margin = sheet.bottom_margin = Mm(20)
    _style(word)
    about = word.core_properties
    about.author, about.comments, about.created = "dissensus", "", datetime.now(UTC)
    about.modified = about.created
    # One template is many times as fast as python-docx's calls on a long table.
    body = (
        environment()
        .get_template("word.xml")
        .render(
            page=document,
            blocks=document.shown(),
            width=_WIDTH,
            colours={role: colour.light[1:] for role, colour in COLOURS.items()},
            parts_of=_parts_of,
            drawing=word_figure,
            ids=count(1),
        )
    )
    word.element.body[0:0] = list(parse_xml(body.encode()))
    buffer = BytesIO()
    word.save(buffer)
    return buffer.getvalue()


def _style(word: "docx.document.Document") -> None:
    styles = word.styles
    for name, size, after in [("Note", 9, 4), ("Cell", 9, 0)]:
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = styles["Normal"], Pt(size)
        style.paragraph_format.space_after = Pt(after)
    styles["Note"].font.color.rgb = RGBColor.from_string(COLOURS["muted"].light[1:])
    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.space_after = Pt(6)
    styles["Subtitle"].font.italic = False
    for name, points in _SIZES.items():
        styles[name].font.size = Pt(points)


class Column(NamedTuple):
    title: str
    cells: list[str]
    right: bool
    width: int


def _parts_of(table: Table) -> Iterator[list[Column]]:
    """A table that is too wide for the paper goes on in further ones, each with the rows' names."""
    name = name_column(table.rows)
    columns = _columns(table, crowded=False)
    if sum(column.width for column in columns) > _WIDTH:
        columns = _columns(table, crowded=True)
    parts: list[list[int]] = [[name]]
    for at in (at for at in range(len(columns)) if at != name):
        if len(parts[-1]) > 1 and sum(columns[each].width for each in [*parts[-1], at]) > _WIDTH:
            parts.append([name])
        parts[-1].append(at)
    for part in parts:
        chosen = [columns[at] for at in sorted(part)]
        claims = [max(map(len, each.cells)) * (0.3 if each.right else 1) + 1 for each in chosen]
        spare = (_WIDTH - sum(each.width for each in chosen)) / sum(claims)
        widths = (
            int(each.width + spare * claim) for each, claim in zip(chosen, claims, strict=True)
        )
        yield [each._replace(width=width) for each, width in zip(chosen, widths, strict=True)]


def _columns(table: Table, *, crowded: bool) -> list[Column]:
    """At their least widths. In a `crowded` table, an interval stands under its estimate."""
    right, columns = figure_columns(table.rows), []
    for at, title in enumerate(table.header):
        cells = [text_of(row[at]) for row in table.rows]
        if at in right and crowded:
            cells = [cell.replace(" (", "\n(") for cell in cells]
        lines = [line for cell in cells for line in cell.split("\n")] if at in right else cells
        longest = max(map(len, lines))
        letters = longest if at in right else min(longest, 2.5 * longest**0.5, 24)
        word = min(max(map(len, title.split()), default=0), 16)
        columns.append(
            Column(title, cells, at in right, int(_LETTER * (max(letters, 1.1 * word + 0.5) + 1.5)))
        )
    return columns

"""The Jinja environment of pages and Word files, in which every value is escaped."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from dissensus import wording
from dissensus.render import geometry
from dissensus.render.page_table import laid_out
from dissensus.reports.chart import Dots, Line, Mark
from dissensus.reports.palette import SHAPES

_RIGHT_TO_LEFT = re.compile("{0}+(?: {0}+)*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"))


def _sentence(text: str) -> Markup:
    """Set apart right-to-left names, which would draw the figures next to them into their flow."""
    escaped = str(escape(wording.printable(text)))
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", escaped))


def _harmless(value: object) -> object:
    """Control characters and overrides of direction are spelled out, as in the terminal."""
    return (
        wording.printable(value)
        if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable()
        else value
    )


def _glyph(mark: Mark) -> str:
    """A letter that looks like the mark, for a legend."""
    if isinstance(mark, Dots):
        return ("○□△◇▽" if mark.hollow else "●■▲◆▼")[SHAPES.index(mark.shape)]
    return "━" if isinstance(mark, Line) else "■"


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    made.globals["svg"] = geometry
    made.filters |= {
        "kind": lambda value: "str" if isinstance(value, str) else type(value).__name__,
        "laid_out": laid_out,
        "glyph": _glyph,
        "sentence": _sentence,
        "anchor": lambda title: re.sub(r"\W+", "-", title.lower()),
        "number": wording.number,
        "counted": wording.counted,
    }
    return made

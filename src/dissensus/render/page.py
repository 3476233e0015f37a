"""A document as one HTML page that needs nothing else."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from dissensus import wording
from dissensus.render import svg
from dissensus.reports.cells import figure_columns, text_of
from dissensus.reports.document import Document, Section, Widget, walk
from dissensus.reports.palette import COLOURS

_RIGHT_TO_LEFT = re.compile("{0}+(?: {0}+)*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"))


def render(document: Document) -> bytes:
    blocks = document.shown(widgets=True)
    widgets = (block.name for block in walk(blocks) if isinstance(block, Widget))
    names = ["page", "figure", *dict.fromkeys(widgets)]
    script = _static(names, "js")
    html = (
        _environment()
        .get_template("page.html")
        .render(
            page=document,
            opening=[block for block in blocks if not isinstance(block, Section)],
            sections=[block for block in blocks if isinstance(block, Section)],
            colours=COLOURS,
            style=_static(names, "css"),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )
    return html.encode(errors="replace")


def _static(names: list[str], ending: str) -> Markup:
    parts = (files(__package__) / "static" / f"{name}.{ending}" for name in names)
    return Markup("\n".join(part.read_text("utf-8") for part in parts if part.is_file()))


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


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals["svg"] = svg
    environment.filters |= {
        "kind": lambda value: "str" if isinstance(value, str) else type(value).__name__,
        "text": text_of,
        "figure_columns": figure_columns,
        "sentence": _sentence,
        "anchor": lambda title: re.sub(r"\W+", "-", title.lower()),
        "number": wording.number,
        "counted": wording.counted,
    }
    return environment

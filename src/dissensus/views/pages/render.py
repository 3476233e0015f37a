"""A page as one HTML document that needs nothing else."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from dissensus import wording
from dissensus.views.figures.palette import COLOURS
from dissensus.views.pages import svg
from dissensus.views.pages.blocks import Beside, Block, Card, Folded, Page, Widget

_RIGHT_TO_LEFT = re.compile("{0}+(?: {0}+)*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"))


def render(page: Page) -> str:
    blocks = [*page.opening, *(block for section in page.sections for block in section.blocks)]
    names = ["page", "figure", *dict.fromkeys(widget.name for widget in _widgets(blocks))]
    script = _static(names, "js")
    template = _environment().get_template("page.html")
    return template.render(
        page=page,
        colours=COLOURS,
        style=_static(names, "css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _widgets(blocks: Iterable[Block]) -> Iterator[Widget]:
    for block in blocks:
        if isinstance(block, Widget):
            yield block
        elif isinstance(block, Card | Beside | Folded):
            yield from _widgets(block.blocks)


def _static(names: list[str], ending: str) -> Markup:
    parts = (files(__package__) / "static" / f"{name}.{ending}" for name in names)
    return Markup("\n".join(part.read_text("utf-8") for part in parts if part.is_file()))


def _sentence(text: str) -> Markup:
    """Set apart right-to-left names, which would draw the figures next to them into their flow."""
    escaped = str(escape(wording.printable(text)))
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", escaped))


def _harmless(value: object) -> object:
    """Control characters and overrides of direction are spelled out, as in the terminal."""
    return wording.printable(value) if type(value) is str and not value.isprintable() else value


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
        "kind": lambda value: type(value).__name__,
        "sentence": _sentence,
        "anchor": lambda title: re.sub(r"\W+", "-", title.lower()),
        "number": wording.number,
        "counted": wording.counted,
    }
    return environment

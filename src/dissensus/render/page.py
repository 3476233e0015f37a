"""A document as one HTML page that needs nothing else."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from dissensus.render.templating import environment
from dissensus.reports.document import Document, Section, Widget, walk
from dissensus.reports.palette import COLOURS


def render(document: Document) -> bytes:
    blocks = document.shown(widgets=True)
    widgets = (block.name for block in walk(blocks) if isinstance(block, Widget))
    names = ["page", "table", "figure", *dict.fromkeys(widgets)]
    script = _static(names, "js")
    html = (
        environment()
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

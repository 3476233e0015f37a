"""A job's result, kept in the private folder, and the files that are made of it on request."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dissensus.app.call import PAGE, Call
from dissensus.app.jobs import Job
from dissensus.app.trouble import Trouble, trouble_of
from dissensus.app.words import in_words, spelling
from dissensus.errors import InputError
from dissensus.hints import Spelling
from dissensus.render.files import write_csv, write_document
from dissensus.reports import document_of
from dissensus.reports.document import Block, Document, Group, Note
from dissensus.results import Result
from dissensus.storage import atomic, json_text

if TYPE_CHECKING:
    from dissensus.render.files import Format

PRIVATE = "not-for-sharing"
ANALYST = f"{PRIVATE}-details.html"
_WARNING = "Not for sharing. This view can name voters, raters and small groups."


class Download(NamedTuple):
    label: str
    format: "Format | None" = None  # of a report, which is safe to share
    table: str | None = None


def downloads_of(job: Job, tables: tuple[str, ...] = ()) -> dict[str, Download]:
    """By file name, for a result that has these tables."""
    more = {name: table.label for name, table in job.tables.items() if name in tables}
    return {
        PAGE: Download("Web page", "page"),
        "report.docx": Download("Word", "word"),
        "report.xlsx": Download("Excel", "excel"),
        f"{PRIVATE}-table.csv": Download(f"{job.main_table} (CSV)"),
        **{f"{PRIVATE}-{n}.csv": Download(f"{it} (CSV)", table=n) for n, it in more.items()},
        f"{PRIVATE}-result.json": Download("The whole result (JSON)"),
        ANALYST: Download("Details for you"),
    }


def compute(call: Call, kept: Path) -> tuple[str, ...] | Trouble:
    """Keep the result, so that any worker can make its files. Gives the names of its tables."""
    try:
        result = call()
    except InputError as error:
        return trouble_of(error, call.inputs)
    with atomic(kept) as file:
        pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
    return result.table_names


def write(job: Job, kept: Path, name: str, title: str | None, path: Path) -> Path:
    with kept.open("rb") as stored:
        result: Result = pickle.load(stored)  # which `compute` wrote: it is never an upload
    download = downloads_of(job, result.table_names)[name]
    if download.format:
        write_document(document_of(result), path, download.format, title)
    elif name.endswith(".csv"):
        write_csv(result.iter_frames(download.table), path)
    elif name == ANALYST:
        write_document(_for_the_analyst(result, job), path, "page", title)
    else:
        with atomic(path) as file:
            file.write(f"{json_text(result.to_dict())}\n".encode())
    return path


def _for_the_analyst(result: Result, job: Job) -> Document:
    """What the terminal would show, as a page."""
    document = document_of(result, analyst=True)
    blocks = _with_hints(document.shown(analyst=True), spelling(job.kind, job))
    return Document("For you only", document.headline, [Note(_WARNING, warning=True), *blocks])


def _with_hints(blocks: Iterable[Block], spell: Spelling) -> Iterator[Block]:
    for block in blocks:
        match block:
            case str():
                yield in_words(block, spell)
            case Note(text):
                yield block._replace(text=in_words(text, spell))
            case Group():
                yield replace(block, blocks=list(_with_hints(block.blocks, spell)))
            case _:
                yield block

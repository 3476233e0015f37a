"""The one place that writes a result's reports, tables and figures."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dissensus.data.names import spreadsheet_text
from dissensus.errors import InputError
from dissensus.progress import notice, track
from dissensus.public import Place, check, inputs_of, public
from dissensus.render.guard import check_outputs
from dissensus.reports import document_of
from dissensus.reports.document import Document, Note, Plot, walk
from dissensus.storage import atomic, unwritable
from dissensus.wording import listing

if TYPE_CHECKING:
    import polars as pl

    from dissensus.experiments.result import Bench
    from dissensus.render.figure import Figure

Format = Literal["page", "markdown", "word", "excel", "latex"]
"""Each is the module in this package whose `render` gives a document's bytes."""

_ENDINGS: dict[str, Format] = {
    ".html": "page",
    ".md": "markdown",
    ".docx": "word",
    ".xlsx": "excel",
    ".tex": "latex",
}


def write_document(document: Document, path: Path, kind: Format, title: str | None = None) -> None:
    render = import_module(f"{__package__}.{kind}").render
    content = render(replace(document, title=title or document.title))
    with atomic(path) as file:
        file.write(content)


@public
def write_page(
    result: object, path: Place, *, title: str | None = None, notes: Iterable[str] = ()
) -> None:
    """Write a result as one HTML file that works offline, and is safe to share.

    Args:
        result: Any result, or a `Document` of your own. Preferences are ranked first.
        path: The file to write. It may not be one that the result was read from.
        title: What was decided or discussed.
        notes: Small print to stand under the headline.
    """
    if _ENDINGS.get(Path(path).suffix.lower(), "page") != "page":
        raise InputError("is no name for a page", "Use write_report for this format", str(path))
    check_outputs([Path(path)], inputs_of(result))
    document = document_of(result)
    noted = replace(document, blocks=[*map(Note, notes), *document.blocks])
    write_document(noted, Path(path), "page", title)


@public
def write_report(result: object, path: Place, *, title: str | None = None) -> None:
    """Write a result's report in the format that the file's name ends in. Each is safe to share.

    Args:
        result: Any result, or a `Document` of your own. Preferences are ranked first.
        path: A page (.html), Word (.docx), Excel (.xlsx), Markdown (.md), or the main table as
            LaTeX (.tex). It may not be a file that the result was read from.
        title: What was decided or discussed.
    """
    if (kind := _ENDINGS.get(Path(path).suffix.lower())) is None:
        raise InputError("is no kind of report", f"The endings are {listing(_ENDINGS)}", str(path))
    check_outputs([Path(path)], inputs_of(result))
    write_document(document_of(result), Path(path), kind, title)


def write_csv(frames: Iterable["pl.DataFrame"], path: Path) -> None:
    """The pieces of one table as UTF-8, with no text that a spreadsheet would run."""
    with atomic(path) as file:
        for piece, frame in enumerate(frames):
            harmless = frame.with_columns(map(_harmless, frame)).rename(spreadsheet_text)
            harmless.write_csv(file, include_header=piece == 0)


def _harmless(column: "pl.Series") -> "pl.Series":
    if column.dtype.to_python() is not str:
        return column
    suspects = column.filter(column.str.contains(r"^\W")).unique()
    changed = {text: spreadsheet_text(text) for text in suspects}
    return column.replace(changed) if changed else column


@public
def figures(result: object) -> dict[str, "Figure"]:
    """The figures in a result's report, by name, to `save` or to show in a notebook.

    Args:
        result: Any result. Preferences are ranked first.
    """
    from dissensus.render.figure import Figure

    plots = (block for block in walk(document_of(result).shown()) if isinstance(block, Plot))
    return {plot.name: Figure(**vars(chart)) for plot in plots if (chart := plot.make())}


def save_figures(result: object, folder: Path, ending: str, inputs: Iterable[Path] = ()) -> None:
    """Write each figure as NAME.ENDING in a folder, which is made if need be."""
    named = {folder / f"{name}.{ending}": figure for name, figure in figures(result).items()}
    if not named:
        notice("This result has no figures.")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    check_outputs(named, [path for path in inputs if path.is_file()])
    for path in track(list(named), "Drawing figures"):
        named[path].save(path)


@public
def write_bench(bench: "Bench") -> None:
    """Write the tables, figures and page of a run into its folder, beside its cells.

    Args:
        bench: The result of `bench`.
    """
    from dissensus.experiments.result import Bench
    from dissensus.reports.bench import PAGE

    check("bench", bench, Bench)
    for name in bench.table_names:
        write_csv(bench.iter_frames(name), bench.folder / f"{name}.csv")
    write_document(document_of(bench), bench.folder / PAGE, "page")
    if find_spec("matplotlib"):
        save_figures(bench, bench.folder / "figures", "svg")
    else:
        notice("The figures are on the page. To have them as files too, install the extra `plot`.")

"""The options for what a command writes and prints, and the one way in which it does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from typer import Option

from dissensus.cli.options import Json
from dissensus.wording import listing

if TYPE_CHECKING:
    from dissensus.render.files import Format
    from dissensus.results import Result

R = TypeVar("R", bound="Result")


def _output(help: str, metavar: str | None = "FILE", **settings: Any) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Outputs", **settings)


@dataclass(frozen=True)
class Outputs:
    json: Json = False
    csv: Annotated[Path | None, _output("The main table, for the analyst.")] = None
    html: Annotated[Path | None, _output("The report as a self-contained page.")] = None
    docx: Annotated[Path | None, _output("The report to edit in Word.")] = None
    xlsx: Annotated[Path | None, _output("The report's tables, a sheet each.")] = None
    latex: Annotated[Path | None, _output("The report's main table, for a paper.")] = None
    markdown: Annotated[Path | None, _output("The report's words and tables.")] = None
    title: Annotated[str | None, _output("What the report is about.", "TEXT")] = None
    figures: Annotated[Path | None, _output("Each figure as a file.", "FOLDER")] = None
    figure_format: Annotated[
        Literal["svg", "png", "pdf"],
        _output("The kind of those files.", None, case_sensitive=False),
    ] = "svg"

    @property
    def reports(self) -> list[tuple["Format", Path]]:
        named: dict[Format, Path | None] = {
            "page": self.html,
            "word": self.docx,
            "excel": self.xlsx,
            "latex": self.latex,
            "markdown": self.markdown,
        }
        return [(kind, path) for kind, path in named.items() if path]

    def emit(
        self,
        call: partial[R],
        *,
        tables: Mapping[str, Path | None] | None = None,
        folders: Sequence[Path | None] = (),
        shards: bool = False,
        after: Callable[[R], None] | None = None,
        **layout: Any,
    ) -> R:
        """Check every output against the paths in the `call`; make it; then write, and print.

        `tables` are further CSV files by name, and `folders` those that the call itself fills.
        `layout` goes to the result's report.
        """
        from dissensus.render import files
        from dissensus.render.guard import check_outputs
        from dissensus.render.progress import show_progress
        from dissensus.reports import document_of

        csvs = [(name, path) for name, path in [(None, self.csv), *(tables or {}).items()] if path]
        written = [path for _, path in [*csvs, *self.reports]]
        inputs = [path for path in _paths(call) if path not in folders]
        filled = list(filter(None, [*folders, self.figures]))
        check_outputs(written, inputs, folders=filled, shards=shards)
        if self.figures:
            from dissensus.render.figure import painter

            painter()  # so that a missing extra is named before the work, not after it
        with show_progress():
            result = call()
            for name, path in csvs:
                files.write_csv(result.iter_frames(name), path)
            for kind, path in self.reports:
                files.write_document(document_of(result, **layout), path, kind, self.title)
            if self.figures:
                files.save_figures(result, self.figures, self.figure_format, inputs)
            if after:
                after(result)
            summary = None if self.json else document_of(result, analyst=True, **layout)
            show = _printer(summary or result.to_dict(), written)
        show()
        return result


def _paths(call: partial[Any]) -> list[Path]:
    given = [*call.args, *call.keywords.values()]
    flat = (each for value in given for each in (value if isinstance(value, list) else [value]))
    return [value for value in flat if isinstance(value, Path)]


def _printer(content: Any, written: Sequence[Path]) -> Callable[[], None]:
    """The step that prints, to take once the progress line has cleared."""
    if isinstance(content, dict):
        from dissensus.storage import json_text

        return partial(print, json_text(content))
    from dissensus.render import terminal
    from dissensus.reports.document import Note

    closing = [Note(f"Wrote {listing(written)}.")] if written else []
    return partial(terminal.show, terminal.parts_of(content, closing))

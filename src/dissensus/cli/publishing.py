"""The options for a page and for figure files, which every command with a page shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from dissensus.cli.options import check_outputs
from dissensus.errors import InputError
from dissensus.wording import without_options

_PANEL = "Pages and figures"


@dataclass(frozen=True)
class Publishing:
    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a self-contained page.", rich_help_panel=_PANEL),
    ] = None
    title: Annotated[
        str | None,
        Option(metavar="TEXT", help="What the page is about.", rich_help_panel=_PANEL),
    ] = None
    figures: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Write each figure as a file.", rich_help_panel=_PANEL),
    ] = None
    figure_format: Annotated[
        Literal["svg", "png", "pdf"],
        Option(case_sensitive=False, help="The kind of those files.", rich_help_panel=_PANEL),
    ] = "svg"

    def check(self, outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
        """Refuse, before any work, whichever of these and the other outputs cannot be written."""
        folder = self.figures
        if folder:
            from dissensus.views.figures.plotting import require_matplotlib

            require_matplotlib()
            if folder.is_file():
                raise InputError("is not a folder", "Choose a folder for the figures", str(folder))
        unmade = folder if folder and not folder.exists() else None
        check_outputs([*outputs, self.html, unmade], inputs)

    def write(self, result: object, notes: Iterable[str] = ()) -> None:
        if self.html:
            from dissensus.views.publish import write_page

            write_page(result, self.html, title=self.title, notes=map(without_options, notes))
        if self.figures:
            from dissensus.views.publish import save_figures

            save_figures(result, self.figures, self.figure_format)

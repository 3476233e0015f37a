"""The options with which every command reads a consultation, named as in `read_consultation`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def _reading(*names: str, **settings: Any) -> Any:
    return Option(*names, rich_help_panel="Reading", show_default=False, **settings)


Export = Annotated[
    Path,
    Argument(
        metavar="EXPORT",
        help="A Polis or Remesh export (folder, zip or file), or a table of "
        "participant,statement,vote.",
    ),
]
Participants = Annotated[
    Path | None,
    _reading(metavar="FILE", help="A table of participant and one column per attribute."),
]
Statements = Annotated[
    Path | None,
    _reading(metavar="FILE", help="A table of statement and text, and optionally language."),
]
Conversation = Annotated[
    str | None, _reading(metavar="ID", help="Which conversation, if the tables hold several.")
]
Agree = Annotated[
    int | None,
    _reading(metavar="1|-1", help="The number that means agree, if not the format's own."),
]
AllStatements = Annotated[
    bool, _reading("--all-statements", help="Keep rejected and meta statements.")
]
Exclude = Annotated[
    list[str] | None, _reading(metavar="ID", help="Leave out this statement. Repeat for more.")
]

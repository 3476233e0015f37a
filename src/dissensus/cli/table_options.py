"""The options for any table, whichever command reads it."""

from typing import Annotated, Any

from typer import Option

from dissensus.errors import InputError


def reading_option(help: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="Reading the file")


Sheet = Annotated[
    str | None, reading_option("Which sheet of a workbook, by name or number.", metavar="NAME")
]
Columns = Annotated[
    list[str] | None,
    reading_option(
        "The column that plays a role, as voter=Juror. Repeat for more.",
        "--column",
        metavar="ROLE=HEADER",
    ),
]
Ignore = Annotated[
    list[str] | None, reading_option("Leave out this column. Repeat for more.", metavar="HEADER")
]
Where = Annotated[
    list[str] | None,
    reading_option(
        "Only the rows that meet this; also !=, < and >, on numbers and dates. Repeat for more.",
        metavar="COLUMN=VALUE",
    ),
]
Encoding = Annotated[
    str | None, reading_option("The text's encoding, if names look wrong.", metavar="NAME")
]
KeepCase = Annotated[
    bool, reading_option("Names that differ only in letter case are different.", "--keep-case")
]
NoHeader = Annotated[
    bool, reading_option("The first row holds votes too; name columns as #1, #2.", "--no-header")
]
Keep = Annotated[
    list[str] | None,
    reading_option("A column or name that counts, whatever it looks like.", metavar="NAME"),
]
Rename = Annotated[
    list[str] | None,
    reading_option("Another spelling of a name. Repeat for more.", metavar="OLD=NEW"),
]


def settings_of(options: Any) -> dict[str, Any]:
    """A group of reading options as keyword arguments: those that were given, without the path."""
    given = {
        name: value
        for name, value in vars(options).items()
        if value is not None and value is not False
    }
    del given["path"]
    if options.columns:
        given["columns"] = roles_of(options.columns)
    if options.rename:
        given["rename"] = dict(text.rpartition("=")[::2] for text in options.rename)
    return given


def roles_of(columns: list[str]) -> dict[str, str]:
    """
    >>> roles_of(["voter=Juror", "Rating = Overall"])
    {'voter': 'Juror', 'rating': 'Overall'}
    """
    pairs = [text.partition("=") for text in columns]
    roles = {role.strip().lower(): header.strip() for role, _, header in pairs if header.strip()}
    if len(roles) < len(pairs):
        raise InputError(
            "--column takes ROLE=HEADER, once for each role", "Write it as voter=Juror"
        )
    return roles

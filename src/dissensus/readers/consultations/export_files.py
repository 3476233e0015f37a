"""Telling the files of an export apart by the endings of their names."""

import re
from os import PathLike
from pathlib import Path

from dissensus.data.names import key
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Tabular
from dissensus.readers.consultations.remesh import is_remesh
from dissensus.readers.reading import Reading
from dissensus.readers.tables.opening import main_table, opened
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.source import Folder, Source, sources_in
from dissensus.readers.tables.table import Table
from dissensus.wording import listing

# Downloads carry a prefix. The matrix comes first, because its name also ends in "votes".
_ROLES = {
    "matrix": ("participantvotes", "participantsvotes"),
    "votes": ("votes", "binary"),
    "pairwise": ("preference",),
    "statements": ("comments", "statements", "verbatimmap"),
    "participants": ("participants",),
    "topics": ("commentclusters",),
    "summary": ("summary",),
}
_TABLE_NAME = re.compile(
    r"(.*?)(?: \(\d+\))?\.(?:csv|tsv|txt|xlsx|xls|ods|parquet|jsonl?)(?:\.gz)?"
)


def export_tables(export: Tabular, reading: Reading) -> dict[str, Table]:
    """The tables of a folder or zip by their role. A file or frame on its own holds the votes."""
    sheet = reading.options.sheet
    if not holds_files(export):
        return {"votes": main_table(opened(export, reading), reading)}
    if sheet is not None:
        remedy = ("Leave out ", Option("sheet"))
        raise InputError("is not a workbook, so it has no sheets", remedy, str(export))
    files = export_sources(export)
    reading.evidence += [f"{Path(f.name).name} is its {role} file." for role, f in files.items()]
    if "votes" not in files:
        files["votes"] = files.pop("matrix")
    tables = {"votes": read_table(opened(files.pop("votes"), reading, side=True), ragged=True)}
    if is_remesh(tables["votes"]):
        files.pop("summary", None)  # which stacks several tables, and says nothing of the votes
    return tables | {r: read_table(opened(file, reading, side=True)) for r, file in files.items()}


def export_sources(export: str | PathLike[str] | Folder) -> dict[str, Source]:
    files = sources_in(export)
    roles: dict[str, Source] = {}
    for file in files:
        if (role := _role(file.filename)) in roles:
            cause = f"both {roles[role].name} and {file.name} look like its {role} file"
            raise InputError(cause, "Keep one export in each folder", str(export))
        if role:
            roles[role] = file
    if not roles.keys() & {"votes", "matrix"}:
        others = [
            file
            for file in files
            if _TABLE_NAME.fullmatch(file.filename) and not _role(file.filename)
        ]
        if len(others) != 1 or "summary" in roles:
            found = listing(Path(file.name).name for file in files) or "no files"
            raise InputError(
                f"there are no votes here, only {found}",
                "Expected votes.csv, participant-votes.csv or a name that ends in _binary.csv",
                str(export),
            )
        roles["votes"] = others[0]
    return roles


def holds_files(origin: Tabular) -> bool:
    if not isinstance(origin, str | PathLike):
        return isinstance(origin, Folder)
    return Path(origin).is_dir() or Path(origin).suffix.lower() == ".zip"


def would_join(export: Path, output: Path) -> bool:
    """Whether a new file would change how the folder of an export is read."""
    name = output.name.lower()
    if output.resolve().parent != export.resolve() or not _TABLE_NAME.fullmatch(name):
        return False
    # Votes under a name of their own are found only while they are the one table without a role.
    roles = {_role(file.filename) for file in sources_in(export)}
    return bool(_role(name)) or roles.isdisjoint({"votes", "matrix"})


def _role(filename: str) -> str | None:
    name = _TABLE_NAME.fullmatch(filename)
    if not name or filename.startswith("~$"):  # the lock beside a file that Excel has open
        return None
    return next((role for role, endings in _ROLES.items() if key(name[1]).endswith(endings)), None)

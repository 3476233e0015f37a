"""What a file is taken for, and why, without computing anything from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from dissensus.data.consultation import Consultation
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, Undecided
from dissensus.hints import Option
from dissensus.readers.consultations.export_files import export_sources, holds_files
from dissensus.readers.consultations.read import consultation_evidence, read_consultation
from dissensus.readers.preferences.read import read_preferences, text_reader
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.source import Source, source_of
from dissensus.results import Displayed, Summary
from dissensus.wording import counted, listing

Kind = Literal["preferences", "consultation"]

_READERS: dict[Kind, Callable[..., Preferences | Consultation]] = {
    "preferences": read_preferences,
    "consultation": read_consultation,
}


@dataclass(frozen=True, repr=False)
class Inspection(Displayed):
    """Either `content` holds what was read, or `undecided` the choice that is still to be made."""

    kind: Kind | None
    evidence: tuple[str, ...]
    content: Preferences | Consultation | None = None
    undecided: Undecided | None = None

    def _summary(self) -> Summary:
        title = (
            self.content.reading
            if isinstance(self.content, Preferences)
            else str(self.content or self.undecided)
        )
        return Summary(title, ["Why"], [[reason] for reason in self.evidence])


def inspect(path: str | PathLike[str], **options: Any) -> Inspection:
    """Read a file, folder or zip as whatever it turns out to be.

    `options` are those of `read_preferences` and `read_consultation`. A file that is sound but
    needs one of them is a result here; a broken one is still an `InputError`.
    """
    kind: Kind | None = None
    evidence: tuple[str, ...] = ()
    try:
        origin = path if holds_files(Path(path)) else source_of(path)
        kind, evidence = _kind_of(origin, options)
        for option in sorted(options.keys() - signature(_READERS[kind]).parameters.keys()):
            cause = f"is read as {kind if kind == 'preferences' else 'a ' + kind}"
            raise InputError(cause, ("Leave out ", Option(option)), str(path))
        content = _READERS[kind](origin, **options)
    except Undecided as undecided:
        return Inspection(kind, evidence, undecided=undecided)
    if isinstance(content, Preferences):
        evidence += content.evidence
    return Inspection(kind, evidence, content)


def _kind_of(
    origin: Source | str | PathLike[str], options: Mapping[str, Any]
) -> tuple[Kind, tuple[str, ...]]:
    if not isinstance(origin, Source):
        files = export_sources(origin).items()
        return "consultation", tuple(
            f"{Path(f.name).name} is its {role} file." for role, f in files
        )
    if text_reader(origin):
        return "preferences", ()
    table = read_table(origin, sheet=options.get("sheet"), columns=options.get("columns"))
    titles = listing(map(repr, table.header), most=4)
    found = (f"It is {table.format}: {counted(len(table), 'row')} under {titles}.",)
    if reason := consultation_evidence(table):
        return "consultation", (*found, reason)
    return "preferences", found

"""What a file is taken for, and why, without computing anything from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from dissensus.data.consultation import Consultation
from dissensus.data.preferences import Preferences
from dissensus.errors import MOST_ANSWERS, InputError, Undecided
from dissensus.hints import Option, command_line
from dissensus.public import Tabular, public
from dissensus.readers.consultations.export_files import export_sources, holds_files
from dissensus.readers.consultations.read import consultation_evidence, read_consultation
from dissensus.readers.preferences.read import read_preferences, text_reader
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.source import Source, source_of
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted, listing

Kind = Literal["preferences", "consultation"]

_READERS: dict[Kind, Callable[..., Preferences | Consultation]] = {
    "preferences": read_preferences,
    "consultation": read_consultation,
}


@dataclass(frozen=True, repr=False)
class Inspection(Result):
    """How a file is understood: either what was read, or the choice that is still to be made.

    Attributes:
        name: The path, as it was given.
        options: The reading options that were given.
        kind: What the file holds, if that could be told.
        evidence: Why it is read in this way.
        content: What was read.
        undecided: The questions that must be answered first.
    """

    _report = "inspection"

    name: str
    options: Mapping[str, Any]
    kind: Kind | None
    evidence: tuple[str, ...]
    content: Preferences | Consultation | None = None
    undecided: Undecided | None = None

    @property
    def next_commands(self) -> list[str]:
        """The commands that suit the file, with the options given so far and any still needed."""
        command = {"preferences": "rank", "consultation": "consult", None: "inspect"}[self.kind]
        given = [Option(name, value) for name, value in self.options.items()]
        answers = self.undecided.questions[0].answers[:MOST_ANSWERS] if self.undecided else ()
        return [
            command_line(
                ["dissensus", command, self.name, *(w for o in options for w in o.arguments())]
            )
            for options in [[*given, *answer.options] for answer in answers] or [given]
        ]

    def _dict(self) -> dict[str, object]:
        content = self.content
        return {
            "kind": self.kind,
            **({**content.overview, "notes": content.notes} if content else {}),
            **({"names": content.items} if isinstance(content, Preferences) else {}),
            "evidence": self.evidence,
            "undecided": self.undecided and self.undecided.worded(Option.flag),
            "next": self.next_commands,
        }

    def _tables(self) -> Tables:
        return {"evidence": lambda: frame({"evidence": self.evidence})}

    def _summary(self) -> Summary:
        title = (
            self.content.reading
            if isinstance(self.content, Preferences)
            else str(self.content or self.undecided)
        )
        return Summary(title, ["Why"], [[reason] for reason in self.evidence])


@public
def inspect(path: Tabular, **options: Any) -> Inspection:
    """Read a file, folder or zip as whatever it turns out to be.

    A file that is sound but needs an option is a result here; a broken one is an `InputError`.

    Args:
        path: A file, folder, zip or frame.
        options: Any options of `read_preferences` or `read_consultation`.
    """
    kind: Kind | None = None
    evidence: tuple[str, ...] = ()
    is_path = isinstance(path, str | PathLike)
    name = str(path) if is_path else "FILE"
    try:
        origin = source_of(path) if is_path and not holds_files(Path(path)) else path
        kind, evidence = _kind_of(origin, options)
        for option in sorted(options.keys() - signature(_READERS[kind]).parameters.keys()):
            cause = f"is read as {kind if kind == 'preferences' else 'a ' + kind}"
            raise InputError(cause, ("Leave out ", Option(option)), name)
        content = _READERS[kind](origin, **options)
    except Undecided as undecided:
        return Inspection(name, options, kind, evidence, undecided=undecided)
    if isinstance(content, Preferences):
        evidence += content.evidence
    return Inspection(name, options, kind, evidence, content)


def _kind_of(origin: Tabular, options: Mapping[str, Any]) -> tuple[Kind, tuple[str, ...]]:
    if isinstance(origin, str | PathLike):
        files = export_sources(origin).items()
        return "consultation", tuple(
            f"{Path(f.name).name} is its {role} file." for role, f in files
        )
    if isinstance(origin, Source) and text_reader(origin):
        return "preferences", ()
    table = read_table(origin, sheet=options.get("sheet"), columns=options.get("columns"))
    titles = listing(map(repr, table.header), most=4)
    found = (f"It is {table.format}: {counted(len(table), 'row')} under {titles}.",)
    if reason := consultation_evidence(table):
        return "consultation", (*found, reason)
    return "preferences", found

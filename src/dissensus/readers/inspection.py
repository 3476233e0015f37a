"""What a file is taken for, and why, without computing anything from it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from inspect import signature
from os import PathLike
from typing import Any, Literal

from dissensus.data.annotations import Annotations
from dissensus.data.consultation import Consultation
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, Undecided
from dissensus.hints import Answer, Option, Question, command_line, with_options
from dissensus.interpretation import Column, Interpretation
from dissensus.public import Tabular, public
from dissensus.readers.consultations.export_files import holds_files
from dissensus.readers.consultations.read import holds_votes, read_consultation
from dissensus.readers.labels.layouts import holds_labels
from dissensus.readers.labels.read import read_labels
from dissensus.readers.options import Options
from dissensus.readers.panels.described import sheet_of_votes
from dissensus.readers.panels.sheets import sheets_of
from dissensus.readers.preferences.read import read_preferences, text_reader
from dissensus.readers.reading import Reading
from dissensus.readers.tables.named_columns import with_columns_it_has
from dissensus.readers.tables.opening import main_table, opened
from dissensus.readers.tables.source import Source, source_of
from dissensus.results import Result, Summary, Tables, frame, frame_of_rows

Kind = Literal["preferences", "consultation", "labels"]
Content = Preferences | Consultation | Annotations

_READERS: dict[Kind, Callable[..., Content]] = {
    "preferences": read_preferences,
    "consultation": read_consultation,
    "labels": read_labels,
}
_COMMANDS = {"preferences": "rank", "consultation": "consult", "labels": "labels", None: "inspect"}
_FIELDS = ("header", "role", "direction", "evidence")


@dataclass(frozen=True, repr=False)
class Inspection(Result):
    """How a file is understood: either what was read, or the choices that are still to be made.

    Attributes:
        name: The path, as it was given.
        options: The reading options that were given.
        kind: What the file holds, if that could be told.
        interpretation: A preview of the table, each column's role and direction with the evidence,
            and what was left out. Its `corrections` give the other ways to read a column.
        content: What was read.
        undecided: What must be answered first.
        solutions: Whole sets of options that settle it.
    """

    _report = "inspection"

    name: str
    options: Mapping[str, Any]
    kind: Kind | None
    interpretation: Interpretation
    content: Content | None = None
    undecided: Undecided | None = None
    solutions: tuple[Answer, ...] = ()

    @property
    def evidence(self) -> tuple[str, ...]:
        """Why it is read in this way."""
        return self.interpretation.evidence

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.undecided.questions if self.undecided else ()

    def options_with(self, *answers: Answer) -> dict[str, Any]:
        """The options for the next reading, once these answers or corrections are chosen."""
        return with_options(self.options, (each for answer in answers for each in answer.options))

    @property
    def next_commands(self) -> list[str]:
        """The commands that suit the file: one for each of the `solutions`, if it needs any."""
        settings = map(self.options_with, self.solutions) if self.undecided else [self.options]
        return [
            command_line(
                ["dissensus", _COMMANDS[self.kind], self.name]
                + [word for pair in each.items() for word in Option(*pair).arguments()]
            )
            for each in settings
        ]

    def _dict(self) -> dict[str, object]:
        content, found = self.content, self.interpretation
        return {
            **(content.overview if content else {}),
            "kind": self.kind,
            "notes": content.notes if content else found.notes,
            **({"names": content.items} if isinstance(content, Preferences) else {}),
            **(
                {"ballot": content.ballot, "blanks": content.blanks}
                if isinstance(content, Preferences)
                else {}
            ),
            "evidence": self.evidence,
            "columns": list(map(asdict, found.columns)),
            "preview": found.preview,
            "undecided": self.undecided and self.undecided.worded(Option.flag),
            "questions": [
                {"text": question.text, "answers": list(map(_as_dict, question.answers))}
                for question in self.questions
            ],
            "next": self.next_commands,
        }

    def _tables(self) -> Tables:
        def cells(column: Column) -> list[object]:
            return [getattr(column, name) for name in _FIELDS]

        return {
            "evidence": lambda: frame({"evidence": self.evidence}),
            "columns": lambda: frame_of_rows(_FIELDS, map(cells, self.interpretation.columns)),
        }

    def _summary(self) -> Summary:
        title = self.content.reading if self.content else str(self.undecided)
        return Summary(title, ["Why"], [[reason] for reason in self.evidence])


def _as_dict(answer: Answer) -> dict[str, object]:
    return {"label": answer.label, "options": with_options({}, answer.options)}


@public
def inspect(path: Tabular, *, kind: Kind | None = None, **options: Any) -> Inspection:
    """Read a file, folder or zip as whatever it turns out to be.

    A file that is sound but needs an option is a result here. A broken one is an `InputError`,
    whose `interpretation` shows how far the reading came.

    Args:
        path: A file, folder, zip or frame.
        kind: What to read it as, if not as what its columns suggest.
        options: Any options of `read_preferences`, `read_consultation` or `read_labels`.
    """
    is_path = isinstance(path, str | PathLike)
    name = str(path) if is_path else "FILE"
    try:
        origin = source_of(path) if is_path and not holds_files(path) else path
        kind = kind or kind_of(origin, options)
        for option in sorted(options.keys() - _options_of(kind)):
            cause = f"is read as {'a ' * (kind == 'consultation')}{kind}"
            raise InputError(cause, ("Leave out ", Option(option)), name)
        content = _READERS[kind](origin, **options)
    except Undecided as undecided:
        found = undecided.interpretation or Interpretation()
        return Inspection(name, options, kind, found, None, undecided, undecided.solutions)
    return Inspection(name, options, kind, content.interpretation or Interpretation(), content)


def _options_of(kind: Kind) -> set[str]:
    return set(signature(_READERS[kind]).parameters)


def kind_of(origin: Tabular, options: Mapping[str, Any]) -> Kind:
    if holds_files(origin):
        return "consultation"
    given = Options.among(options)
    origin = opened(origin, Reading(given))
    if {"about", "criteria"} & options.keys() or (
        isinstance(origin, Source) and text_reader(origin)
    ):
        return "preferences"
    if given.sheet is None:
        given = replace(given, sheet=sheet_of_votes(sheets_of(origin)))
    table = main_table(origin, Reading(given))
    table = with_columns_it_has(table, given.columns, ())
    if holds_votes(table):
        return "consultation"
    is_labels = holds_labels(table) or "positive" in options or "rater" in given.columns
    return "labels" if is_labels and options.keys() <= _options_of("labels") else "preferences"

"""The report of how a file is understood."""

from dissensus.data.preferences import Preferences
from dissensus.hints import Hinted, Question
from dissensus.interpretation import Column
from dissensus.readers.inspection import Inspection
from dissensus.reports.document import Block, Code, Document, ForAnalyst, Note, Section, Table
from dissensus.wording import counted, listing


def report(inspection: Inspection) -> Document:
    content, questions = inspection.content, inspection.questions
    needed = f"{counted(len(questions), 'choice')} must be made first."
    notes = (content.notes or ["Nothing."]) if content else inspection.interpretation.notes
    blocks: list[Block] = [
        Note(f"Items: {listing(content.items, most=8)}")
        if isinstance(content, Preferences)
        else None,
        ForAnalyst(
            [
                Section("Open", list(map(_question, questions))),
                Section("Why", [f"• {reason}" for reason in inspection.evidence]),
                Section("Columns", [_columns(inspection.interpretation.columns)]),
                Section("Left out or repaired", [_listed(note) for note in notes]),
                Section("Run next" if content else "Run one of these next", _commands(inspection)),
            ]
        ),
    ]
    return Document("Reading", content.reading if content else needed, blocks)


def _listed(note: str) -> str:
    return Hinted(f"• {note}", *note.hint) if isinstance(note, Hinted) else f"• {note}"


def _question(question: Question) -> str:
    return f"• {question.text}"


def _columns(columns: tuple[Column, ...]) -> Table:
    """Columns that are read alike share a row."""
    alike: dict[tuple[str, str], list[str]] = {}
    for column in columns:
        role = f"{column.role}, {column.direction} is better" if column.direction else column.role
        alike.setdefault((role, column.evidence), []).append(column.header or "(untitled)")
    rows = [[listing(headers, most=8), *reading] for reading, headers in alike.items()]
    return Table(["Column", "Role", "Evidence"], rows)


def _commands(inspection: Inspection) -> list[Block]:
    labels = [f"{solution.label}:" for solution in inspection.solutions] or [""]
    pairs = zip(labels, map(Code, inspection.next_commands), strict=False)
    return [block for pair in pairs for block in pair]

"""The report of how a file is understood."""

from dissensus.data.preferences import Preferences
from dissensus.hints import Option
from dissensus.readers.inspection import Inspection
from dissensus.reports.document import Block, Code, Document, ForAnalyst, Note, Section
from dissensus.wording import listing


def report(inspection: Inspection) -> Document:
    content, undecided = inspection.content, inspection.undecided
    questions = [undecided.worded(Option.flag)] if undecided else []
    headline = content.reading if content else " ".join(["A choice is needed.", *questions])
    notes = (content.notes or ["Nothing."]) if content else []
    commands = [Code(command) for command in inspection.next_commands]
    blocks: list[Block] = [
        Note(f"Items: {listing(content.items, most=8)}")
        if isinstance(content, Preferences)
        else None,
        ForAnalyst(
            [
                Section("Why", [f"• {reason}" for reason in inspection.evidence]),
                Section("Left out or repaired", [f"• {note}" for note in notes]),
                Section("Run next" if content else "Run one of these next", commands),
            ]
        ),
    ]
    return Document("Reading", headline, blocks)

"""What `dissensus inspect` shows."""

import shlex
from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from dissensus.data.consultation import Consultation
from dissensus.data.preferences import Preferences
from dissensus.readers.inspection import Inspection
from dissensus.views.consultations import consultation_source
from dissensus.views.ranking import rank_data
from dissensus.views.terminal import heading, line
from dissensus.wording import listing, printable

_MOST_CHOICES = 12


def next_commands(inspection: Inspection, arguments: Sequence[str]) -> list[str]:
    """The commands that suit the file, with the arguments given so far and any still needed."""
    command = {"preferences": "rank", "consultation": "consult", None: "inspect"}[inspection.kind]
    if inspection.undecided:
        choices = [a.options[0].arguments() for a in inspection.undecided.questions[0].answers]
        return [
            shlex.join(["dissensus", command, *arguments, *choice])
            for choice in choices[:_MOST_CHOICES]
        ]
    return [shlex.join(["dissensus", command, *arguments])]


def _notes(content: Preferences | Consultation) -> Sequence[str]:
    if isinstance(content, Preferences):
        return content.notes
    return [f"{note}." for note in consultation_source.reading_notes(content)]


def summary(inspection: Inspection, arguments: Sequence[str]) -> Iterator[RenderableType]:
    content = inspection.content
    if isinstance(content, Preferences):
        yield line(content.reading)
        yield line(f"Items: {listing(content.items, most=8)}", "dim")
    else:
        yield line(str(content) if content else f"A choice is needed. {inspection.undecided}")
    if inspection.evidence:
        yield heading("Why")
        yield from (line(f"• {reason}") for reason in inspection.evidence)
    if content:
        yield heading("Left out or repaired")
        yield from (line(f"• {note}") for note in _notes(content) or ["Nothing."])
    yield heading("Run next" if content else "Run one of these next")
    for command in next_commands(inspection, arguments):
        yield Text(printable(command), no_wrap=True, overflow="ignore")


def document(inspection: Inspection, arguments: Sequence[str]) -> dict[str, object]:
    content, undecided = inspection.content, inspection.undecided
    reading: dict[str, object] = {}
    if isinstance(content, Preferences):
        reading = rank_data.reading_document(content) | {"names": content.items}
    elif content:
        reading = consultation_source.reading_document(content) | {"notes": _notes(content)}
    return {
        "kind": inspection.kind,
        **reading,
        "evidence": inspection.evidence,
        "undecided": undecided and str(undecided),
        "next": next_commands(inspection, arguments),
    }

"""How a consultation was read, with which every summary of one begins."""

from collections.abc import Iterator

from rich.text import Text

from dissensus.data.consultation import Consultation
from dissensus.views.terminal import line
from dissensus.wording import counted


def reading_lines(consultation: Consultation) -> Iterator[Text]:
    yield line(str(consultation))
    if notes := reading_notes(consultation):
        yield line("; ".join(notes) + ".", "dim")


def reading_notes(consultation: Consultation) -> list[str]:
    """What was replaced or left out, and what else the export held."""
    notes = [
        # Each phrase is in the plural, and its first word in -s is the noun.
        f"{count:,} {what}" if count != 1 else "1 " + what.replace("s ", " ", 1)
        for what, count in consultation.source.counts.items()
    ]
    if pairwise := len(consultation.pairwise):
        notes.insert(0, f"{counted(pairwise, 'pairwise vote')} as well")
    return notes


def reading_document(consultation: Consultation) -> dict[str, object]:
    participants, statements = consultation.shape
    counts = consultation.source.counts
    return {
        "read_as": consultation.source.format,
        "title": consultation.source.title,
        "counts": {
            "participants": participants,
            "statements": statements,
            "votes": len(consultation.votes),
            "passes": len(consultation.votes) - len(consultation.votes.without_passes()),
            "pairwise_votes": len(consultation.pairwise),
            **{what.replace(" ", "_"): count for what, count in counts.items()},
        },
    }

"""Test votes that were kept apart from a consultation."""

from pathlib import Path

from dissensus.data.consultation import Consultation
from dissensus.progress import notice
from dissensus.readers.consultation import read_consultation


def read_held_out(path: Path, consultation: Consultation, people: Path | None) -> Consultation:
    """The table of `people` is read again only for those who voted nowhere else."""
    test = read_consultation(path)
    if people and not {*test.participants} <= {*consultation.participants}:
        test = read_consultation(path, participants=people)
    for what, count in test.source.counts.items():
        notice(f"{path}: {what}: {count:,}.")
    return test

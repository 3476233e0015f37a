"""Reviewers who are numbered afresh in each committee, so that one id is several people."""

import re
from collections.abc import Sequence

import numpy as np

from dissensus.data.answers import Positions
from dissensus.hints import Option, Shareable
from dissensus.readers.panels.about import constant_columns
from dissensus.readers.reading import Reading
from dissensus.readers.tables.table import Table, words

_COMMITTEES = frozenset({"committee", "subcommittee", "panel", "subpanel", "section", "jury"})
_NOTE = "The reviewers' numbers start again in each {}, so they count as different people."
_NUMBERED = re.compile(r"(\D*)(\d{1,3})")


def by_committee(
    table: Table, reading: Reading, item: int, voters: Sequence[str], voter: Positions
) -> tuple[Sequence[str], Positions]:
    """The voters and each row's voter. They are told apart where a column names each item's
    committee, and in every committee the reviewers are 1, 2, 3 and on."""
    named = [c for c in reading.free(table) if not _COMMITTEES.isdisjoint(words(table.header[c]))]
    found = [c for c in constant_columns(table, item, named) if not table.text(c).has_nulls()]
    if not found or (numbers := _numbers(voters)) is None:
        return voters, voter
    committees, committee = table.ids(found[0])
    seats, seat = np.unique(np.c_[committee, voter], axis=0, return_inverse=True)
    members = (sorted(numbers[seats[seats[:, 0] == at, 1]]) for at in range(len(committees)))
    if len(committees) < 2 or any(own != list(range(1, len(own) + 1)) for own in members):
        return voters, voter
    title = table.title(found[0])
    reading.notes.append(
        Shareable(
            _NOTE.format(repr(title)),
            *(Option("ignore", [title]), " takes them as the same."),
            shared=_NOTE.format("committee"),
        )
    )
    return [f"{voters[who]} ({committees[at]})" for at, who in seats], seat.ravel()


def _numbers(voters: Sequence[str]) -> Positions | None:
    """Those of names that differ only by a number, such as R1 and R2."""
    parts = [found.groups() for name in voters if (found := _NUMBERED.fullmatch(name))]
    if len(parts) < len(voters) or len({stem for stem, _ in parts}) > 1:
        return None
    return np.array([int(number) for _, number in parts])

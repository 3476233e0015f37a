"""Ballots written out, as `A > B = C`: one per line, or one per cell of a column."""

import re
from collections.abc import Sequence

import numpy as np

from dissensus.data.limits import check_items
from dissensus.data.names import VOTER_WORDS, Numbered
from dissensus.data.preferences import Preferences
from dissensus.readers.preferences.ballot_box import BallotBox
from dissensus.readers.preferences.hints import Hints
from dissensus.readers.tables.delimited import SAMPLE_CHARACTERS
from dissensus.readers.tables.grid import Record, body_of, tidy_table
from dissensus.readers.tables.roles import (
    ballot_weights,
    check_spelling,
    column_for,
    row_names,
    unused,
)
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table

_EXAMPLE = "Write a ballot as 'A > B = C', or '3: A > B = C' for three voters"
_NUMBERING = re.compile(r"\d+ ?[.)x×*]? ")
_MULTIPLIER = re.compile(r" [*x×] ?\d+$")
_Ballot = list[list[str]]


def _lines(text: str) -> list[Record]:
    """Without comments, or the separators and quotes that a spreadsheet adds on saving."""
    uncommented = (line.partition(" # ")[0] for line in re.split(r"\r\n?|\n", text))
    lines = (line.strip().rstrip(",;\t ") for line in uncommented)
    return [
        Record(number, [re.sub(r'^"([^"]*)"$', r"\1", line)])
        for number, line in enumerate(lines, 1)
        if line and not line.startswith("#")
    ]


def is_ballot_lines(source: Source) -> bool:
    """Lines with `>` in them, and no header of several columns above."""
    sample = source.text[:SAMPLE_CHARACTERS]
    lines = [cells[0] for _, cells in _lines(sample)] if ">" in sample else []
    first = next((place for place, line in enumerate(lines) if ">" in line), None)
    if first is None or any(re.search("[,;\t]", line) for line in lines[:first]):
        return False
    return not re.search("[,;\t]", lines[first]) or all(">" in line for line in lines[first:])


def read_ballot_lines(source: Source, hints: Hints) -> Preferences:
    records = _lines(source.text)
    named = [cells[0].partition(":") for _, cells in records]
    prefixes = {
        prefix.strip() for prefix, colon, _ in named if colon and not re.search("[>=]", prefix)
    }
    if len(prefixes) == len(records) > 1 and not any(map(str.isdigit, prefixes)):
        header = Record(1, ["voter", "ballot"])
        rows = [[voter, ballot] for voter, _, ballot in named]
    else:
        header = Record(1, ["weight", "ballot"])
        counted = (re.fullmatch(r"([0-9.]+)\s*:(.*)", cells[0]) for _, cells in records)
        rows = [
            [*found.groups()] if found else ["1", record.cells[0]]
            for found, record in zip(counted, records, strict=True)
        ]
    body = body_of(source.name, header, map(Record, (line for line, _ in records), rows))
    return _preferences(tidy_table(source.name, header, body), 1)


def read_ballot_column(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless a column such as `ranking` holds written-out ballots."""
    column = table.find("ranking", "ballot", "order", "preference", "preferences", "vote")
    if column is None or not table.text(column).str.contains(">", literal=True).any():
        return None
    return _preferences(table, column)


def _preferences(table: Table, column: int) -> Preferences:
    ballots = [_ballot(table, row, cell) for row, cell in enumerate(table.text(column))]
    listed = [[name for tie in ballot for name in tie] for ballot in ballots]
    items = sorted({name for names in listed for name in names})
    check_items(len(items))
    _check_names(table, listed, items)
    positions = {name: place for place, name in enumerate(items)}
    box = BallotBox(table.name, positions)
    for line, ballot, names in zip(table.lines.tolist(), ballots, listed, strict=True):
        box.add(line, names, (-place for place, tie in enumerate(ballot, 1) for _ in tie))
    answers = box.answers()
    entries = answers.entries()
    check_spelling(table, items, entries.item, entries.voter)
    voter_column = column_for(table, VOTER_WORDS - {"ballot", "ballots"}, "voter")
    voters = (
        Numbered(len(table), 1) if voter_column is None else row_names(table, "voter", voter_column)
    )
    weights = ballot_weights(table, np.arange(len(table)))
    return Preferences.of(
        answers,
        "ranks",
        items=items,
        voters=voters,
        weights=weights,
        meaning="orders (best first)",
        notes=unused(table, column, voter_column),
    ).because("Its ballots are written out, with '>' between places and '=' for a tie.")


def _ballot(table: Table, row: int, text: str | None) -> _Ballot:
    if text is None:
        return []
    places = re.split(r"-?>", text)
    ballot = [[name.strip() for name in re.split("[=~]", place)] for place in places]
    if "<" in text or not all(name for tie in ballot for name in tie):
        raise table.error(f"{text[:60]!r} is not a ballot", _EXAMPLE, row)
    return ballot


def _check_names(table: Table, listed: Sequence[Sequence[str]], items: Sequence[str]) -> None:
    """Stop at a remark that would pass for a vote, and at a count or list in a name."""
    compared = {name for names in listed if len(names) > 1 for name in names}
    lists = {name for name in items if (set(re.split(r"\s*[,;:]\s*", name)) - {name}) & compared}
    for row, names in enumerate(listed):
        for name in names:
            if name in lists:
                raise table.error(f"{name!r} holds the name of another item", _EXAMPLE, row)
            if name not in compared and (row in (0, len(listed) - 1) or ":" in name):
                cause = f"{name!r} is compared with nothing, so it may be a title or a remark"
                raise table.error(
                    cause, "Start a remark with #, or move the ballot to the middle", row
                )
        if names and _MULTIPLIER.search(names[-1]):
            raise table.error(f"{names[-1]!r} seems to end in a count", _EXAMPLE, row)
    numbered = [bool(names and _NUMBERING.match(names[0])) for names in listed]
    if all(numbered) and not any(_NUMBERING.match(name) for names in listed for name in names[1:]):
        raise table.error(f"{listed[0][0]!r} seems to start with a count or a number", _EXAMPLE, 0)

"""Pabulib's participatory budgets."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dissensus.data.answers import ScoreGrid, SparseScores
from dissensus.data.filled import filled
from dissensus.data.limits import check_items
from dissensus.data.preferences import Kind, Preferences
from dissensus.readers.preferences.ballot_box import BallotBox
from dissensus.readers.preferences.blanks import with_blanks_as
from dissensus.readers.preferences.pabulib_terms import about_projects
from dissensus.readers.reading import Reading
from dissensus.readers.tables.conditions import conditions
from dissensus.readers.tables.delimited import records_of
from dissensus.readers.tables.grid import Record, body_of, even, reach, tidy_table
from dissensus.readers.tables.opening import chosen_rows
from dissensus.readers.tables.roles import row_names
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table
from dissensus.wording import listing

_SECTIONS = ("META", "PROJECTS", "VOTES")
_VOTE_TYPES: dict[str, tuple[Kind, str]] = {
    "approval": ("labels", "approvals (chosen > not chosen)"),
    "choose-1": ("labels", "approvals (chosen > not chosen)"),
    "ordinal": ("ranks", "ranks (1 = best)"),
    "cumulative": ("ratings", "points (more = better)"),
    "scoring": ("ratings", "points (more = better)"),
}
_POINTS = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")


def is_pabulib(source: Source) -> bool:
    return source.suffix == ".pb" or bool(re.match(r"\s*META[;\s]+key;", source.head))


def read_pabulib(source: Source, reading: Reading) -> Preferences:
    sections = _sections(source)
    meta = {
        cells[0].strip().lower(): (line, cells[1].strip())
        for line, cells in sections["META"]
        if len(cells) > 1
    }
    projects, votes = (
        even(tidy_table(source.name, header, body_of(source.name, header, rest), separator=";"))
        for header, *rest in (sections["PROJECTS"], sections["VOTES"])
    )
    for name, table in (("num_projects", projects), ("num_votes", votes)):
        line, declared = meta.get(name, (0, str(len(table))))
        if declared != str(len(table)):
            cause = f"{name} is {declared}, but the file holds {len(table)}"
            raise source.error(cause, "Check that the file is whole, or correct the figure", line)
    line, vote_type = meta.get("vote_type", (1, ""))
    if (vote_type := vote_type.lower()) not in _VOTE_TYPES:
        raise source.error(
            f"vote_type is {vote_type!r}", f"Use one of {listing(_VOTE_TYPES)}", line
        )
    kind, meaning = _VOTE_TYPES[vote_type]
    check_items(len(projects))
    ids = row_names(projects, "project", projects.require("project_id"))
    votes = chosen_rows(votes, conditions(reading.options.where, [votes]), reading)
    reading.applies("where", "unranked")
    answers = _answers(votes, ids, kind, reading)
    lowest = None
    if kind != "ranks" and reading.options.unranked != "missing":
        line, default = meta.get("default_score", (0, "0"))
        if not _POINTS.fullmatch(default):
            raise source.error(f"default_score is {default!r}", "Give a number", line)
        answers = filled(answers, (len(votes), len(ids)), float(default))
        lowest = float(default) if answers.scores.min() >= float(default) else None
    voters = row_names(votes, "voter", votes.require("voter_id"))
    reading.evidence.append(
        f"It is a Pabulib file whose vote_type is {vote_type}, and its totals were checked."
    )
    made = Preferences.of(
        answers, kind, items=_names(projects, ids), voters=voters, meaning=meaning
    )
    about = about_projects(projects, ids, {name: text for name, (_, text) in meta.items()})
    made = replace(made, about=about)
    if kind == "ranks":
        return with_blanks_as(made, reading, "top")
    return replace(made, ballot="approval" if kind == "labels" else "points", last_place=lowest)


def _sections(source: Source) -> dict[str, list[Record]]:
    sections: dict[str, list[Record]] = {}
    current: list[Record] = []
    for record in records_of(source, ";"):
        width = reach(record.cells)
        if width == 1 and (name := record.cells[0].strip().upper()) in _SECTIONS:
            current = sections.setdefault(name, [])
        elif width:
            current.append(record)
    if missing := [name for name in _SECTIONS if len(sections.get(name, [])) < 2]:
        cause = f"the section {missing[0]} is missing or empty"
        raise source.error(cause, "Check that the file is whole", 1)
    return sections


def _answers(
    votes: Table, ids: Sequence[str], kind: Kind, reading: Reading
) -> ScoreGrid | SparseScores:
    def lists(title: str) -> list[list[str]]:
        cells = votes.text(votes.require(title))
        return [[part.strip() for part in cell.split(",")] if cell else [] for cell in cells]

    box = BallotBox(votes.name, {name: place for place, name in enumerate(ids)}, lenient=True)
    chosen = lists("vote")
    points = lists("points") if kind == "ratings" else chosen
    for row, (projects, given) in enumerate(zip(chosen, points, strict=True)):
        scores: Sequence[float] = [1] * len(projects)
        if kind == "ranks":
            scores = range(-1, -len(projects) - 1, -1)
        elif kind == "ratings":
            if len(given) != len(projects) or not all(map(_POINTS.fullmatch, given)):
                raise votes.error(
                    "the points do not match the vote", "Give a number per project", row
                )
            scores = list(map(float, given))
        box.add(int(votes.lines[row]), projects, scores)
    reading.notes += box.notes
    return box.answers()


def _names(projects: Table, ids: Sequence[str]) -> Sequence[str]:
    """A project's name, with its id where the name alone would not tell it apart."""
    if (column := projects.find("name")) is None:
        return ids
    names = [name or each for name, each in zip(projects.text(column), ids, strict=True)]
    uses = Counter(names)
    return [n if uses[n] == 1 else f"{n} ({each})" for n, each in zip(names, ids, strict=True)]

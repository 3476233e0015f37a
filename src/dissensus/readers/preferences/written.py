"""Ballots that are written out, as `A > B = C` or `A;B;C`, in the cells of one column."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dissensus.data.answers import ScoreGrid, SparseScores
from dissensus.data.limits import check_items
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.preferences.ballot_box import BallotBox
from dissensus.readers.preferences.blanks import Clues, with_blanks
from dissensus.readers.preferences.cast_votes import is_no_mark
from dissensus.readers.preferences.commas import rejoined
from dissensus.readers.preferences.respondents import respondents
from dissensus.readers.preferences.scores import approvals
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, sample_of
from dissensus.readers.tables.roles import Weights
from dissensus.readers.tables.spelling import check_spelling, check_suffixes, note_slips
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing

Tiers = list[list[str]]
"""A ballot, best first, with tied items in one tier."""

EXAMPLE = "Write a ballot as 'A > B = C', or '3: A > B = C' for three voters"
_RANKED = frozenset({"rank", "ranking", "rankings", "ranked", "order", "prioritise", "prioritize"})
_BALLOT = frozenset({"ballot", "preference", "preferences", "vote", "votes"})
_APPROVED = frozenset(
    {"approved", "approve", "approvals", "approval", "apply", "tick", "select", "support"}
)
_TYPED = ("JSON", "Parquet", "a table")  # whose lists have become "A > B", whatever they mean


def separator_in(table: Table, column: int) -> str | None:
    """What parts the names, if a column holds lists of the same few names."""
    said, sample = set(words(table.header[column])), sample_of(table.text(column))
    is_named = bool(said & (_RANKED | _BALLOT | _APPROVED))
    if len(said) == 1 and is_named and table.text(column).str.contains(">", literal=True).any():
        return ">"
    for mark in ">;|," if content_of(table, column) == "text" else ">;|," * is_named:
        lists = [{name.strip() for name in cell.split(mark)} - {""} for cell in sample]
        names = [name for each in lists for name in each]
        several = sum(len(each) > 1 for each in lists)
        recur = len(set(names)) <= len(names) / 2
        if mark == ",":  # which also stands in "Smith, Ann" and in prose
            recur = recur and (is_named or len(set(sample)) > len(set(names)))
            recur |= bool(said & _APPROVED) and len(set(names)) < len(names) - 1
        sure = mark != "," and (is_named or all(cell.endswith(";") for cell in sample))
        if several and (sure or (recur and several >= len(lists) / 5)):
            return mark
    return ";" if table.header[column] == "ballot" and "ballot" in table.roles else None


def is_ranked(table: Table, column: int, mark: str) -> bool | None:
    """Whether the order within a column's lists means something, if the file says."""
    said = set(words(table.header[column]))
    if said & _RANKED or (mark == ">" and (table.format not in _TYPED or said & _BALLOT)):
        return True
    lists = {frozenset(_names(cell, mark)) for cell in sample_of(table.text(column))}
    if said & _APPROVED or all(len(each) == 1 for each in lists):
        return False
    return True if len(lists) == 1 else None  # nobody approves of everything every time


def read_lists(table: Table, reading: Reading, column: int) -> Preferences:
    mark = separator_in(table, column) or ";"
    title = table.title(column)
    reading.applies("values")
    given = reading.options.values
    ranked = is_ranked(table, column, mark)
    if given and not (ranked and mark == ">"):
        ranked = given == "ranks"
    if ranked is None:
        reading.doubt(
            f"The column {title!r} holds lists. Does the order within a list count?",
            Answer("Each list has the best first", (Option("values", "ranks"),)),
            Answer("All that a list holds are approved alike", (Option("values", "labels"),)),
        )
    table, voters, weights = respondents(table, reading, [column])
    reading.assign(table, column, "ballot", "it holds lists of names")
    cells = table.text(column)
    written = cells.unique().drop_nulls().sort()
    if mark == ">":
        parsed = {cell: _parsed(table, cell, column) for cell in written}
    else:
        lists = {cell: _names(cell, mark) for cell in written}
        lists = rejoined(lists, cells, reading) if mark == "," else lists
        parsed = {cell: [[name] for name in names] for cell, names in lists.items()}
    if blanks := [cell for cell in parsed if is_no_mark(cell) and not reading.kept(cell)]:
        reading.notes.append(
            Shareable(
                f"Took {listing(map(repr, blanks))} as no answer.", shared="Some gave no answer."
            )
        )
    ballots = [parsed[cell] if cell and cell not in blanks else [] for cell in cells]
    items, answers = collected(table, reading, ballots)
    reading.evidence.append(f"Its ballots are written out under {title!r}, parted by {mark!r}.")
    if not ranked:
        return approvals(reading, answers, items, voters, weights, title)
    made = orders(answers, items, voters, weights)
    return with_blanks(made, reading, Clues([title], are_lists=True))


def _names(cell: str, mark: str) -> list[str]:
    return [name for name in map(str.strip, cell.split(mark)) if name]


def _parsed(table: Table, cell: str, column: int) -> Tiers:
    try:
        return tiers_of(cell)
    except InputError as error:
        raise table.error(error.cause, error.remedy, table.text(column).index_of(cell)) from None


def tiers_of(text: str) -> Tiers:
    """
    >>> tiers_of("A > B = C")
    [['A'], ['B', 'C']]
    """
    places = re.split(r"-?>+|≻", text)
    ballot = [[name.strip() for name in re.split("[=~]", place)] for place in places]
    if "<" in text or not all(name for tie in ballot for name in tie):
        raise InputError(f"{text[:60]!r} is not a ballot", EXAMPLE)
    return ballot


def collected(
    table: Table, reading: Reading, ballots: Sequence[Tiers], declared: Sequence[str] = ()
) -> tuple[Sequence[str], ScoreGrid | SparseScores]:
    """The items and the answers of one ballot for each of the table's rows."""
    names = {name for ballot in ballots for tie in ballot for name in tie}
    rename = reading.options.rename
    new = {name: rename.get(name, name) for name in names}
    for name in names & rename.keys():
        reading.named("rename", name)
    if skipped := {name for name in names if reading.named("skip", name)}:
        reading.applies("skip")
    if skipped or rename:
        ballots = [[[new[n] for n in tie if n not in skipped] for tie in each] for each in ballots]
        ballots = [list(filter(None, ballot)) for ballot in ballots]
    items = declared or sorted({new[name] for name in names - skipped})
    check_items(len(items))
    box = BallotBox(table.name, {name: place for place, name in enumerate(items)})
    for line, ballot in zip(table.lines.tolist(), ballots, strict=True):
        box.add_tiers(line, ballot)
    answers = box.answers()
    if not declared:
        _check_lists(table, reading, ballots, items)
        entries = answers.entries()
        check_spelling(table, reading, items, entries.item, entries.voter)
        check_suffixes(table, reading, items, entries.item, entries.voter)
        note_slips(reading, items, entries.item, entries.voter)
    return items, answers


def orders(
    answers: ScoreGrid | SparseScores, items: Sequence[str], voters: Sequence[str], weights: Weights
) -> Preferences:
    values, kind = weights
    made = Preferences.of(
        answers, "ranks", items=items, voters=voters, weights=values, weighting=kind
    )
    return replace(made, meaning="orders (best first)")


def _check_lists(
    table: Table, reading: Reading, ballots: Sequence[Tiers], items: Sequence[str]
) -> None:
    """Stop at a name that is another item's with something more, which is syntax we do not know."""
    known = set(items)
    for name in items:
        parts = set(re.split(r"\s*[,;:|*^/]+\s*", name)) - {name}
        if parts & known and not reading.kept(name):
            row = next(n for n, ballot in enumerate(ballots) if any(name in tie for tie in ballot))
            remedy = (f"{EXAMPLE}. If it is one name, add ", Option("keep", [name]))
            raise table.error(f"{name!r} holds the name of another item", remedy, row)

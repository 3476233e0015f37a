"""Cast-vote records: a row per ballot, a column per rank, and names in the cells."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import stored_scores
from dissensus.data.limits import check_items
from dissensus.data.names import VOTER_WORDS, Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Hinted, Option
from dissensus.readers.preferences.hints import Hints
from dissensus.readers.preferences.questions import Question, choose_question
from dissensus.readers.preferences.wide import items_in_rows
from dissensus.readers.tables.numbers import BLANKS
from dissensus.readers.tables.roles import (
    ballot_weights,
    check_spelling,
    column_for,
    row_names,
    unused,
)
from dissensus.readers.tables.scales import closest_scale
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import counted

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_NOUN = "(?:rank|choice|preference|pref|place)"
_PLACE = re.compile(
    rf"(.*?)[\s_:\[(-]*(?:{_NOUN}[\s_#-]*([0-9]{{1,4}})"
    rf"|(?<![a-z0-9])([0-9]{{1,4}})(?:st|nd|rd|th)(?:[\s_-]*{_NOUN})?"
    rf"|({'|'.join(_ORDINALS)})[\s_-]*{_NOUN})[\])]?"
)
_NO_MARK = frozenset(
    {
        "undervote",
        "under vote",
        "skipped",
        "skip",
        "blank",
        "no selection",
        "(blank)",
        "abstain",
        "no preference",
        "no choice",
        *BLANKS,
    }
)
_WRITE_IN = re.compile(r"uwi|(un(certified|declared|resolved) )?write[ -]?ins?([ -]?\d+)?")
_EMPTY, _OVERVOTE, _WRITTEN_IN = -1, -2, -3
_OVERVOTE_RULES = {
    "cut": "were cut there",
    "skip": "go on to their next rank",
    "drop": "were left out",
}


def place_in(title: str) -> tuple[str, int] | None:
    """The contest and the rank that a header names.

    >>> place_in("Rank2"), place_in("Mayor [1st choice]"), place_in("Ann")
    (('', 2), ('mayor', 1), None)
    """
    if not (found := _PLACE.fullmatch(plain(title)[-200:])):
        return None
    return found[1], int(found[2] or found[3] or _ORDINALS.index(found[4]) + 1)


def read_cast_votes(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless the headers name the ranks 1, 2, ... of some contest."""
    if hints.items == "columns" or items_in_rows(table, hints):
        return None
    places: dict[str, list[tuple[int, int]]] = {}
    for column, title in enumerate(table.header):
        if found := place_in(title):
            places.setdefault(found[0], []).append((found[1], column))
    contests = [
        Question(contest, [column for _, column in sorted(ranks)])
        for contest, ranks in places.items()
        if len(ranks) > 1
    ]
    if not contests:
        return None
    columns = choose_question(table, contests, hints.question).columns
    words = set(map(plain, table.text(columns[0]).unique().drop_nulls()))
    if words and words <= closest_scale(words).keys() and not hints.items:
        return None  # items that are called "Choice 1" and so on, and rated in words
    return ranked_ballots(table, columns, hints)


def ranked_ballots(table: Table, columns: Sequence[int], hints: Hints) -> Preferences:
    """`columns` hold the names at ranks 1, 2, ... Unranked names go last unless told otherwise."""
    titles = [table.header[column] for column in columns]
    if len({place_in(title) for title in titles}) < len(titles):
        raise table.error("two columns are for the same rank", "Rename or remove one")
    items, marks = _marks(table, columns, hints)
    rule = hints.overvote or "cut"
    overvoted = (marks == _OVERVOTE).any(axis=1)
    counts = marks >= 0
    if rule == "cut":
        counts &= ~np.logical_or.accumulate(marks == _OVERVOTE, axis=1)
    gaps = (counts & np.logical_or.accumulate(marks == _EMPTY, axis=1)).any(axis=1)
    repeated = np.zeros_like(counts)
    for rank in range(1, len(columns)):
        repeated[:, rank] = counts[:, rank] & (marks[:, :rank] == marks[:, [rank]]).any(axis=1)
    counts &= ~repeated
    kept = ~overvoted if rule == "drop" else np.ones_like(overvoted)
    if (weights := ballot_weights(table, np.arange(len(table)))) is None:
        weights = np.ones(len(table))
    if (
        who := column_for(table, VOTER_WORDS - {"ballot", "ballots", "voters"}, "voter")
    ) is not None:
        row_names(table, "voter", who)  # nobody may vote twice
    repairs = {
        f"with an overvote {_OVERVOTE_RULES[rule]}": overvoted,
        "skip a rank, and the later choices move up": kept & gaps,
        "repeat a name, which keeps its best rank": kept & repeated.any(axis=1),
        "have a write-in, which is passed over": kept & (marks == _WRITTEN_IN).any(axis=1),
        "rank nobody, and still count as voters": kept & ~counts.any(axis=1),
    }
    notes = [
        f"{counted(weights[ballots].sum(), 'ballot')} {what}."
        for what, ballots in repairs.items()
        if ballots.any()
    ]
    if overvoted.any():
        notes[0] = Hinted(notes[0], Option("overvote"), " chooses another rule.")
    voter, rank_of = np.nonzero(counts[kept])
    item = marks[kept][voter, rank_of]
    check_spelling(table, items, item, voter)
    places = np.cumsum(counts[kept], axis=1)[voter, rank_of].astype(np.float32)
    preferences = Preferences.of(
        stored_scores(voter, item, -places, (int(kept.sum()), len(items))),
        "ranks",
        items=items,
        voters=Numbered(int(kept.sum()), start=1),
        weights=weights[kept],
        meaning="ranked ballots (a column per rank)",
        notes=notes + unused(table, *columns, who),
    ).because(f"Its columns {titles[0]!r} to {titles[-1]!r} are ranks, with names in the cells.")
    return preferences if hints.unranked else preferences.unranked_last()


def _marks(
    table: Table, columns: Sequence[int], hints: Hints
) -> tuple[list[str], NDArray[np.int32]]:
    """The candidates, and ballots × ranks of their positions or of a marker's code."""
    cells = table.columns(columns)
    filled = replace(cells, cells=cells.cells.select(pl.all().fill_null("undervote")))
    spellings, positions = filled.ids(*range(len(columns)))
    unmarked = _NO_MARK | set(map(plain, hints.skip))
    items: list[str] = []
    codes = []
    for spelling, word in zip(spellings, map(plain, spellings), strict=True):
        if word in unmarked:
            codes.append(_EMPTY)
        elif key(word) in ("overvote", "overvoted"):
            codes.append(_OVERVOTE)
        elif _WRITE_IN.fullmatch(word):
            codes.append(_WRITTEN_IN)
        else:
            codes.append(len(items))
            items.append(spelling)
    check_items(len(items))
    if not hints.items and items and all(re.fullmatch(r"[\d.,]+", name) for name in items):
        raise table.ask(
            "The cells under the ranks are numbers. Do they name items, or rate them?",
            Answer("They name items", (Option("items", "cells"),)),
            Answer("They rate the columns", (Option("items", "columns"),)),
            Answer("They rate the rows", (Option("items", "rows"),)),
        )
    return items, np.array(codes, dtype=np.int32)[positions].reshape(len(columns), -1).T

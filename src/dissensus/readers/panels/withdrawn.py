"""Items that are out of the running, whatever their reviews say."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl

from dissensus.data.answers import ScoreGrid, SparseScores
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option, Shareable
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of
from dissensus.readers.tables.status import TRUTH
from dissensus.readers.tables.table import Table, spelled_as, words
from dissensus.wording import counted, listing

# "Ineligible, I think" is an opinion, and "Withdrawn on 3 March" a fact.
_OUT = r"(?i)^\W*((withdrawn|retracted)\b|(ineligible|not eligible|disqualified)\W*$)"
_OUT_IF = {"withdrawn": 1, "ineligible": 1, "disqualified": 1, "eligible": 0}
_MOST_COLUMNS = 50  # at either end of a table


def withdrawn_in(table: Table, item: int, among: Sequence[int]) -> dict[int, list[str]]:
    """By column, the items of which it says so wherever it says anything."""
    found = {}
    for column in sorted({*among[:_MOST_COLUMNS], *among[-_MOST_COLUMNS:]}):
        are_scores = (
            not is_eligibility(table.header[column]) and content_of(table, column) == "numbers"
        )
        if not are_scores and (out := _says_out(table, column)).any():
            rows = pl.DataFrame({"item": table.text(item), "out": out}).drop_nulls()
            found[column] = sorted(rows.filter(pl.col("out").all().over("item"))["item"].unique())
    return {column: names for column, names in found.items() if names}


def is_eligibility(title: str) -> bool:
    return _flag(title) in _OUT_IF


def _flag(title: str) -> str:
    return " ".join(words(title.partition("(")[0])).removeprefix("is ")


def _says_out(table: Table, column: int) -> pl.Series:
    cells = table.text(column)
    if (name := _flag(table.header[column])) not in _OUT_IF:
        return cells.str.contains(_OUT)
    marks = [word for word, truth in {**TRUTH, "x": 1}.items() if truth == _OUT_IF[name]]
    return spelled_as(cells, marks).set(cells.is_null(), None)


def note_on(names: Sequence[str], title: str) -> Shareable:
    gone = f"Left out {counted(len(names), 'item')} marked as withdrawn or ineligible"
    hint = Option("keep", [title]), " counts them."
    return Shareable(f"{gone} under {title!r}: {listing(names)}.", *hint, shared=f"{gone}.")


def without_withdrawn(table: Table, reading: Reading, item: int) -> Table:
    """For a table of votes in which the column `item` names each row's item."""
    for column, names in withdrawn_in(table, item, reading.free(table)).items():
        rows = table.text(item).is_in(names).fill_null(False)
        if not (reading.settles(table, column) or rows.all()):
            reading.notes.append(note_on(names, table.title(column)))
            reading.withdrawn.update(names)
            table = table.where(~rows)
            if table.text(column).drop_nulls().n_unique() < 2:  # or it has more to say
                reading.assign(table, column, "status", "it says which items count")
    return table


def without_items(preferences: Preferences, names: Collection[str]) -> Preferences:
    """For votes that have been read already."""
    answers, about, criteria = preferences.answers, preferences.about, preferences.criteria
    kept = np.array([item not in names for item in preferences.items])
    if (
        not kept.any()
        or preferences.categories
        or not isinstance(answers, ScoreGrid | SparseScores)
    ):
        cause = f"{listing(sorted(names))} cannot be withdrawn from these votes"
        raise InputError(cause, ("Leave their rows out with ", Option("where")))
    place, items = np.cumsum(kept) - 1, tuple(compress(preferences.items, kept))
    if isinstance(answers, ScoreGrid):
        answers = ScoreGrid(np.ascontiguousarray(answers.scores[:, kept]))
    else:
        rows = kept[answers.item]
        answers = SparseScores(answers.voter[rows], place[answers.item[rows]], answers.score[rows])
    return replace(
        preferences,
        items=items,
        held=answers,
        about=about and about.only(kept.tolist()),
        criteria=criteria and criteria.only(kept),
        withdrawn=preferences.withdrawn | {*names},
    )

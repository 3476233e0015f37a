"""Best-worst scaling: a row for each set of items, with the best and perhaps the worst of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons
from dissensus.data.limits import check_items
from dissensus.data.preferences import Preferences
from dissensus.readers.preferences.cast_votes import ranked_ballots
from dissensus.readers.preferences.pairwise import compared, log_voters
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of
from dissensus.readers.tables.places import place_in
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.status import rows_that_count
from dissensus.readers.tables.table import Table, distinct, words

_LARGEST_SET = 30


def read_best_worst(table: Table, reading: Reading) -> Preferences | None:
    """The best is above all the others of its set, the worst below them, and the rest are tied."""
    best, worst = _headed(table, "best", "most"), _headed(table, "worst", "least")
    if best is None and worst is None:
        best = table.find("choice", "chosen", "winner", "selected")
    picks = [column for column in (best, worst) if column is not None]
    if best is None or best == worst:
        return None
    if len(shown := _set_columns(table, picks)) < 3:
        # With no sets, they are the best and the worst of all.
        return ranked_ballots(table, reading, [best]) if {"best", "worst"} <= table.roles else None
    are_names = content_of(table, shown[0]) == "text"
    if not (are_names or (worst is not None and _named(table, shown, best).any(axis=1).all())):
        return None
    reading.assign(table, shown, "item", "it names an item of the set")
    for role, column in zip(("best", "worst"), picks, strict=False):
        reading.assign(table, column, role, "its header says so")
    table = rows_that_count(table, reading)
    unanswered = table.cells[:, picks].select(pl.all_horizontal(pl.all().is_null())).to_series()
    if unanswered.all():
        raise table.error("every answer is blank", "Fill in the best and the worst")
    table = reading.leave_rows(table, unanswered, "with no answer")
    chosen = [_picked(table, shown, column) for column in picks]
    if len(chosen) > 1 and (both := (chosen[0] & chosen[1]).any(axis=1)).any():
        raise table.error("one item is both best and worst", "Correct it", int(np.argmax(both)))
    score = chosen[0].astype(np.int8) - (chosen[1] if chosen[1:] else 0)
    reading.evidence.append(f"Each row is a set of {len(shown)} items, with the best of them.")
    made = _comparisons(table, reading, shown, score)
    return replace(made, meaning="best and worst of each set" if chosen[1:] else "best of each set")


def _headed(table: Table, *ends: str) -> int | None:
    if ends[0] in table.roles:
        return table.header.index(ends[0])
    found = [c for c, title in enumerate(table.header[:500]) if {*ends} & {*words(title)}]
    return found[0] if len(found) == 1 else None


def _set_columns(table: Table, picks: Sequence[int]) -> list[int]:
    """The most columns whose headers differ only in a last number or letter, and are no ranks."""
    groups: dict[tuple[str, ...], list[int]] = {}
    for column, title in enumerate(table.header[:500]):
        *stem, last = words(title) or ("",)
        if column not in picks and (last.isdigit() or len(last) == 1) and not place_in(title):
            groups.setdefault(tuple(stem), []).append(column)
    largest = max(groups.values(), key=len, default=[])
    return largest if len(largest) <= _LARGEST_SET else []


def _named(table: Table, shown: Sequence[int], pick: int) -> NDArray[np.bool_]:
    same = (table.text(column).eq(table.text(pick)).fill_null(False) for column in shown)
    return np.column_stack([each.to_numpy() for each in same])


def _picked(table: Table, shown: Sequence[int], pick: int) -> NDArray[np.bool_]:
    """Rows × places of the set. A pick is the item's name, or the ending of its column's header."""
    cells, picked = table.text(pick), _named(table, shown, pick)
    if not picked.any():
        lower = cells.str.to_lowercase()
        names = [[table.header[c].lower(), words(table.header[c])[-1]] for c in shown]
        picked = np.column_stack([lower.is_in(each).fill_null(False).to_numpy() for each in names])
    if (astray := cells.is_not_null().to_numpy() & (picked.sum(axis=1) != 1)).any():
        row = int(np.argmax(astray))
        raise table.error(f"{cells[row]!r} is not one of this row's items", "Correct it", row)
    return picked


def _comparisons(
    table: Table, reading: Reading, shown: Sequence[int], score: NDArray[np.int8]
) -> Preferences:
    cells = pl.concat(map(table.text, shown))
    items, given = distinct(cells.drop_nulls())
    check_items(len(items))
    item = np.full((len(shown), len(table)), -1, np.int32)
    item.flat[cells.is_not_null().to_numpy()] = given
    item = item.T
    check_spelling(table, reading, items, item[item >= 0], np.nonzero(item >= 0)[0])
    left, right = np.triu_indices(len(shown), 1)
    row, pair = np.nonzero((item[:, left] >= 0) & (item[:, right] >= 0))
    first, second = item[row, left[pair]], item[row, right[pair]]
    if (twice := first == second).any():
        at = int(np.argmax(twice))
        raise table.error(f"{items[first[at]]!r} is twice in this set", "Correct it", int(row[at]))
    outcome = np.sign(score[row, left[pair]] - score[row, right[pair]]).astype(np.int8)
    voters = log_voters(table, reading, item.max(axis=1))
    answers = Comparisons(voters.voter[row], first, second, outcome)
    return compared(reading, answers, items, voters, table.rows[row])

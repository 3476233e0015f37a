"""Logs of pairwise comparisons."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Positions
from dissensus.data.names import VOTER_WORDS, Numbered
from dissensus.data.preferences import Preferences
from dissensus.readers.hints import Hints
from dissensus.readers.long import ballot_weights, check_spelling, column_for
from dissensus.readers.table import Table
from dissensus.wording import counted

_SIDES = (("item_id_1", "item_id_2"), ("item_1", "item_2"), ("first", "second"))
_SIGNS = {"1": 1, "-1": -1, "0": 0}


def read_pairwise(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless the table has two columns of items and one that says which won."""
    verdict = table.find("pref", "preference", "outcome")
    sides = next((found for names in _SIDES if (found := _both(table, names))), None)
    if verdict is None or sides is None:
        return None
    outcome = table.coded(verdict, _SIGNS, "Use 1 for the first item, -1 for the second, or 0")
    return _preferences(table, sides, outcome.astype(np.int8))


def _both(table: Table, names: tuple[str, str]) -> tuple[int, int] | None:
    first, second = map(table.find, names)
    return None if first is None or second is None else (first, second)


def _preferences(table: Table, sides: tuple[int, int], outcome: NDArray[np.int8]) -> Preferences:
    items, both = table.ids(*sides)
    first, second = np.split(both, 2)
    if (first == second).any():
        row = int(np.argmax(first == second))
        raise table.error(f"{items[first[row]]!r} is compared with itself", "Remove the row", row)
    check_spelling(table, items, both, np.tile(np.arange(len(table)), 2))
    notes = []
    voters: Sequence[str]
    voter: Positions
    if (column := column_for(table, VOTER_WORDS, "voter")) is None:
        voters, voter = Numbered(len(table), start=1), np.arange(len(table))
        notes.append("There is no column of voters, so each row counts as one voter.")
    else:
        voters, voter = table.ids(column)
    answers = Comparisons(voter, first, second, outcome)
    if repeats := len(table) - len(answers.settled.voter):
        notes.append(
            f"In {counted(repeats, 'row')} a voter meets a pair again. For tiers, each voter "
            "counts once per pair, preferring an item if over half of their answers do."
        )
    weights = ballot_weights(table, voter)
    return Preferences.of(
        answers, "pairs", items=items, voters=voters, weights=weights, notes=notes
    )

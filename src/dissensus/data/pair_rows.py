"""Pairwise comparisons from rows that a program holds."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.data.answers import Comparisons, Positions
from dissensus.data.matrices import matrix_of, number_matrix
from dissensus.data.names import VOTER_WORDS, Numbered, as_text, key
from dissensus.errors import InputError, unknown

_LAYOUTS = "Give rows of (voter, first, second, outcome), (voter, winner, loser) or (winner, loser)"
# Frames with these headers are read by name, in whatever order their columns stand.
_NAMED_LAYOUTS = (
    ("itemid1", "itemid2", "pref"),
    ("first", "second", "outcome"),
    ("winner", "loser"),
)
_OUTCOMES = {"1": 1, "0": 0, "-1": -1}


def comparisons_from_rows(
    rows: Any, items: Iterable[object] | None, weights: ArrayLike | None
) -> tuple[Comparisons, Sequence[str], Sequence[str], NDArray[np.float64] | None]:
    """The comparisons, the names of items and voters, and each voter's weight."""
    columns = _columns(rows)
    count = len(columns[0])
    if len(columns) == 2:
        voters: Sequence[str] = Numbered(count)
        voter: Positions = np.arange(count)
    else:
        voters, voter = _positions(columns.pop(0), "voter")
    names, both = _positions(columns[0] + columns[1], "item", items)
    first, second = np.split(both, 2)
    if (first == second).any():
        row = int(np.argmax(first == second))
        raise InputError(f"Row {row} compares {names[first[row]]!r} with itself", _LAYOUTS)
    outcomes = columns[2] if len(columns) == 3 else ["1"] * count
    if strangers := set(outcomes) - set(_OUTCOMES):
        raise InputError(f"An outcome is {strangers.pop()!r}", "Use 1, -1, or 0 for a tie")
    outcome = np.array([_OUTCOMES[str(text)] for text in outcomes], dtype=np.int8)
    per_voter = None
    if weights is not None:
        per_row = number_matrix(np.asarray(weights))
        per_voter, clash = voter_weights(voter, per_row) if per_row.shape == (count,) else (None, 0)
        if clash is not None:
            raise InputError("The weights do not fit", "Give one per row, equal within a voter")
    return Comparisons(voter, first, second, outcome), names, voters, per_voter


def voter_weights(
    voter: Positions, per_row: NDArray[np.float64]
) -> tuple[NDArray[np.float64], int | None]:
    """Each voter's weight from a weight per row, and the first row that contradicts it."""
    weights = per_row[np.unique(voter, return_index=True)[1]]
    clashes = np.flatnonzero(weights[voter] != per_row)
    return weights, int(clashes[0]) if len(clashes) else None


def _columns(rows: Any) -> list[list[str | None]]:
    if not hasattr(rows, "columns"):
        columns = [[as_text(cell) for cell in column] for column in matrix_of(rows).cells.T]
    else:
        from dissensus.data.frames import text_columns

        titles, columns = text_columns(rows)
        keys = [key(title) for title in titles]
        voter = [name for name in keys if name in VOTER_WORDS][:1]
        for layout in _NAMED_LAYOUTS:
            if set(layout) <= set(keys) and len(keys) == len(voter) + len(layout):
                columns = [columns[keys.index(name)] for name in (*voter, *layout)]
                if len(layout) == 3 and not voter:
                    columns.insert(0, list(Numbered(len(columns[0]))))
                return columns
        if len(columns) < 4 or "winner" in keys:
            remedy = "Call them winner and loser, or give the frame to read_preferences"
            raise InputError("The frame's columns do not say which item won", remedy)
    if (
        len(columns) == 3
        and set(columns[2]) <= set(_OUTCOMES)
        and not set(columns[1]) <= set(_OUTCOMES)
    ):
        raise InputError("The third column could be an outcome or a loser", _LAYOUTS)
    if not 2 <= len(columns) <= 4:
        raise InputError(f"The comparisons have {len(columns)} columns", _LAYOUTS)
    return columns


def _positions(
    cells: list[str | None], noun: str, known: Iterable[object] | None = None
) -> tuple[tuple[str, ...], Positions]:
    if not all(cells):
        raise InputError(f"A comparison names no {noun}", _LAYOUTS)
    used = set(map(str, cells))
    names = tuple(sorted(used) if known is None else dict.fromkeys(str(as_text(n)) for n in known))
    if strangers := used - set(names):
        raise unknown(noun, min(strangers), names)
    position = {name: index for index, name in enumerate(names)}
    return names, np.array([position[str(cell)] for cell in cells], dtype=np.int32)

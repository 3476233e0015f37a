"""Users' arrays, nested lists and frames as plain matrices with names."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Floats
from dissensus.data.limits import check_cells
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, as_text, key
from dissensus.errors import InputError
from dissensus.wording import listing


class Matrix(NamedTuple):
    cells: NDArray[Any]
    columns: list[str] | None = None
    rows: list[str | None] | None = None
    categories: list[str] | None = None  # of ordered categorical columns, lowest first


def matrix_of(data: Any, *, numbered_rows: bool = False) -> Matrix:
    """Two-dimensional input. A frame's index, or a first column such as `voter`, names its rows.

    With `numbered_rows`, so does an index of plain numbers.
    """
    matrix = (
        _frame_matrix(data, numbered_rows) if hasattr(data, "columns") else Matrix(_array(data))
    )
    if matrix.cells.ndim != 2 or not matrix.cells.size:
        raise InputError(
            f"The data has shape {matrix.cells.shape}", "Give a table with rows of equal length"
        )
    return matrix


def _array(data: Any) -> NDArray[Any]:
    if isinstance(data, str | PathLike | Mapping) or not hasattr(data, "__len__"):
        cause = f"A value of type {type(data).__name__} is not a matrix"
        remedy = "Give an array, nested lists or a frame; the read_ functions open files"
        raise InputError(cause, remedy)
    if np.ma.isMaskedArray(data):
        return np.array(data.tolist(), dtype=object)  # masked cells become None
    try:
        return data if type(data) is np.ndarray else np.array(data, dtype=object)
    except ValueError as error:
        raise InputError("The rows differ in shape", "Give rows of equal length") from error


def _frame_matrix(native: Any, numbered_rows: bool) -> Matrix:
    import narwhals as nw

    from dissensus.data.frames import as_frame, column_text, index_columns

    frame = as_frame(native)
    columns = list(frame.iter_columns())
    title, rows = next(iter(index_columns(frame)), ("", None))
    if numbered_rows and rows is None and (index := nw.maybe_get_index(frame)) is not None:
        rows = [as_text(label) for label in index]
    if columns and key(str(columns[0].name)) in VOTER_WORDS:
        rows = column_text(columns.pop(0))
    if key(title) in ITEM_WORDS - {"name", "names"}:
        raise InputError(f"The frame's rows are called {title!r}", "Transpose it: rows are voters")
    cells = [
        column.cast(nw.Float64).to_numpy()
        if column.dtype.is_numeric() or column.dtype == nw.Boolean
        else np.array(column_text(column), object)
        for column in columns
    ]
    scales = {column.dtype for column in columns}
    scale = scales.pop() if len(scales) == 1 else None
    return Matrix(
        np.array(cells).T,
        [as_text(column.name) or "" for column in columns],
        rows,
        [str(as_text(name)) for name in scale.categories] if isinstance(scale, nw.Enum) else None,
    )


def score_matrix(cells: NDArray[Any]) -> Floats:
    """A fresh array of floats, single precision where that loses nothing."""
    check_cells(*cells.shape)
    if cells.dtype.kind in "biu" and max(-int(cells.min()), int(cells.max())) < 2**24:
        return cells.astype(np.float32, order="C")
    return number_matrix(cells)


def number_matrix(cells: NDArray[Any]) -> NDArray[np.float64]:
    try:
        scores = cells.astype(np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The table holds something other than numbers ({error})",
            "Give numeric columns, with NaN or None for a blank",
        ) from error
    if np.isinf(scores).any():
        raise InputError("The table holds an infinite value", "Use NaN or None for a blank")
    return scores


def label_scores(cells: NDArray[Any], best_first: Iterable[object]) -> Floats:
    """Labels as scores: the later in the order, the lower."""
    order = [as_text(label) for label in best_first]
    if len(set(order)) < len(order):
        raise InputError("The order of the labels repeats one", "List each label once")
    score: dict[str | None, float] = {label: -place for place, label in enumerate(order)}
    score[None] = score[""] = np.nan
    labels: Sequence[str | None] = [as_text(cell) for cell in cells.flat]
    if strangers := set(labels) - set(score):
        cause = f"The order of the labels leaves out {listing(sorted(map(repr, strangers)))}"
        raise InputError(cause, "List every label, best first")
    return np.array([score[label] for label in labels], dtype=np.float32).reshape(cells.shape)

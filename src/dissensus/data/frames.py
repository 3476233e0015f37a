"""Taking users' pandas and Polars frames apart, with one rule for what is missing."""

from typing import Any

import narwhals as nw

from dissensus.data.names import as_text
from dissensus.errors import InputError


def as_frame(native: Any) -> "nw.DataFrame[Any]":
    try:
        frame: nw.DataFrame[Any] = nw.from_native(native, eager_only=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError("Two columns of the frame have the same name", "Rename one") from error
    except TypeError as error:
        cause = f"A {type(native).__name__} is not a table"
        raise InputError(cause, "Give a path, or a pandas or Polars DataFrame") from error
    return frame


def row_names(frame: "nw.DataFrame[Any]") -> tuple[str, list[str | None]] | None:
    """The title and labels of a pandas index, unless it only numbers the rows."""
    index = nw.maybe_get_index(frame)
    if index is None or (index.name is None and index.dtype.kind in "iu"):
        return None
    return str(index.name or ""), [as_text(label) for label in index]


def text_columns(native: Any) -> tuple[list[str], list[list[str | None]]]:
    """The titles and cells of a frame as text, a pandas index of names coming first."""
    frame = as_frame(native)
    named = [(str(column.name), column_text(column)) for column in frame.iter_columns()]
    if index := row_names(frame):
        named.insert(0, index)
    return [title for title, _ in named], [cells for _, cells in named]


def column_text(column: "nw.Series[Any]") -> list[str | None]:
    cells = zip(column.to_list(), column.is_null().to_list(), strict=True)
    return [None if missing else as_text(cell) for cell, missing in cells]

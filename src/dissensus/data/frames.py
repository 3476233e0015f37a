"""Taking users' pandas and Polars frames apart, with one rule for ids and for what is missing."""

from typing import Any

import narwhals as nw

from dissensus.data.names import as_text
from dissensus.errors import InputError


def as_frame(native: Any) -> "nw.DataFrame[Any]":
    try:
        frame = nw.from_native(native)
    except nw.exceptions.DuplicateError as error:
        raise InputError("Two columns of the frame have the same name", "Rename one") from error
    except TypeError as error:
        cause = f"A value of type {type(native).__name__} is not a table"
        raise InputError(cause, "Give a path, or a pandas or Polars DataFrame") from error
    eager: nw.DataFrame[Any] = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    return eager


def index_columns(frame: "nw.DataFrame[Any]") -> list[tuple[str, list[str | None]]]:
    """The title and labels of each level of a pandas index, unless it only numbers the rows."""
    index = nw.maybe_get_index(frame)
    levels = [] if index is None else map(index.get_level_values, range(index.nlevels))
    return [
        (as_text(level.name) or "", [as_text(label) for label in level])
        for level in levels
        if level.name is not None or level.dtype.kind not in "iu"
    ]


def text_columns(native: Any) -> tuple[list[str], list[list[str | None]]]:
    """The titles and cells of a frame as text, a pandas index of names coming first."""
    frame = as_frame(native)
    named = index_columns(frame)
    named += [(as_text(column.name) or "", column_text(column)) for column in frame.iter_columns()]
    return [title for title, _ in named], [cells for _, cells in named]


def column_text(column: "nw.Series[Any]") -> list[str | None]:
    return [as_text(cell) for cell in column.to_list()]

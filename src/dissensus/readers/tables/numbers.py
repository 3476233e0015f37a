"""Reading cells as numbers, the way that the file spells them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.errors import InputError
from dissensus.hints import Phrase
from dissensus.readers.tables.table import Table, first_true, plain

BLANKS = ["na", "n/a", "n.a", "#n/a", "nan", "null", "none", "-", "–", "—", "--"]
_MAYBE_THOUSANDS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_CLEARLY_THOUSANDS = r"^-?[1-9]\d{0,2}(( \d{3})+([.,]\d+)?|(,\d{3})+\.\d+|(,\d{3}){2,})$"


def numbers(table: Table, *columns: int, remedy: Phrase = "") -> NDArray[np.float64]:
    """Columns as a rows × columns array, with NaN for blanks and for markers such as `NA`.

    A comma is a decimal mark only in a file that separates its cells with something else.
    """
    cells = pl.concat([table.text(column) for column in columns])

    def error(bad: pl.Series, cause: str, advice: Phrase) -> InputError:
        column, row = divmod(first_true(bad), len(table))
        text, title = table.text(columns[column])[row], table.header[columns[column]]
        return table.error(f"{text!r} in column {title!r} {cause}", advice, row)

    values = cells.cast(pl.Float64, strict=False)
    respelled = values.null_count() > cells.null_count()
    if respelled:
        cells = _ordinary_spelling(cells)
    if table.separator != ",":
        marked = cells.str.contains("[.,]")
        unclear = cells.str.contains(_MAYBE_THOUSANDS)
        locale = table.separator == ";" or cells.str.contains(",").any()
        if locale and unclear.any() and (unclear == marked).all() and not marked.all():
            advice = "Save the numbers without a thousands separator, or with a fourth decimal"
            raise error(unclear, "could hold thousands or decimals", advice)
        if not cells.str.contains(".", literal=True).any():
            cells = cells.str.replace(",", ".", literal=True)
    if respelled:
        values = cells.cast(pl.Float64, strict=False)
    bad = (values.is_null() & cells.is_not_null()) | values.is_infinite()
    if bad.any():
        raise error(bad, "is not a number", remedy or "Correct the cell or leave it blank")
    return values.to_numpy(writable=True).reshape(len(columns), len(table)).T


def number_column(table: Table, column: int) -> NDArray[np.float64]:
    """One column in which every cell must be a number."""
    values = numbers(table, column)[:, 0]
    if np.isnan(values).any():
        cause = f"column {table.header[column]!r} has no number"
        raise table.error(cause, "Fill it in", int(np.argmax(np.isnan(values))))
    return values


def _ordinary_spelling(cells: pl.Series) -> pl.Series:
    """Without blank markers, typographic signs, thousands separators, "1st" or a common "%"."""
    spelled = cells.unique().drop_nulls()
    text = pl.Series([plain(cell) for cell in spelled], dtype=pl.String)
    text = text.set(text.is_in(BLANKS), None)
    if text.str.ends_with("%").all():
        text = text.str.strip_chars_end("% ")
    text = text.str.replace(r"^(\d+)(st|nd|rd|th)( choice| place| preference)?$", "$1")
    grouped = text.str.contains(_CLEARLY_THOUSANDS).fill_null(False)
    spaced = text.str.contains(" ").fill_null(False)
    joined = text.str.replace_all(" ", "").zip_with(spaced, text.str.replace_all(",", ""))
    return cells.replace_strict(spelled, joined.zip_with(grouped, text), default=None)

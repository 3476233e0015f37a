"""Reading cells as numbers, the way that the file spells them."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Floats
from dissensus.errors import InputError
from dissensus.hints import Phrase
from dissensus.readers.tables.places import rank_in
from dissensus.readers.tables.scales import KNOWN_LABELS, unnumbered
from dissensus.readers.tables.table import Table, distinct, first_true, plain
from dissensus.threads import spans

BLANKS = ["na", "n/a", "n.a", "#n/a", "nan", "null", "none", "-", "–", "—", "--"]
BLANKS += ["\\n", "<na>", "(null)", "#null!"]  # as databases, pandas and SPSS write them
VERY_WIDE = 1000  # columns
_CELLS_AT_ONCE = 2**22
_SAMPLE_CELLS = 200_000
_MAYBE_THOUSANDS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_CLEARLY_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(( \d{3})+([.,]\d+)?|(,\d{3})+\.\d+|(,\d{3}){2,})")
_BOLD = re.compile(r"\*\*(.+)\*\*|\\textbf\{(.+)\}")  # as papers mark the best score
_WITH_ITS_MEANING = re.compile(
    r"([+-]?\d+(?:[.,]\d+)?%?)"
    r"(?:(?: ?[:=)] ?| [–-] ?|[–-] )[^\W\d].*|\. [^\W\d].*| ?\(.*\)"
    r"| ?(?:±|\+/?-) ?[\d.,]+%?| ?[*†‡]+"
    r"| stars?| points?| of \d+| ?(?:/|out of) ?(\d+))"
)


def numbers(table: Table, *columns: int, remedy: Phrase = "", apart: bool = False) -> Floats:
    """Columns as a rows × columns array, with NaN for blanks and for markers such as `NA`.

    A comma is a decimal mark only in a file that separates its cells with something else.
    Only columns whose numbers are compared `apart` may differ in having "%".
    """
    # Single precision, for as long as it is exact, halves the memory of a huge table.
    huge = len(table) * len(columns) > 4 * _CELLS_AT_ONCE and len(columns) > 1
    values: Floats = np.empty((len(columns), len(table)), np.float32 if huge else np.float64)
    spelled: pl.DataFrame | None = None
    for part, cells in column_blocks(table, columns):
        cast = cells.to_frame().lazy().select(pl.first().cast(float, strict=False))
        block = cast.collect().to_series()
        odd = block.null_count() > cells.null_count() or block.is_infinite().any()
        if odd or (table.separator == ";" and cells.str.contains(".", literal=True).any()):
            spelled = _spellings(table, columns, remedy, apart) if spelled is None else spelled
            block = cells.replace_strict(*spelled, default=None, return_dtype=pl.Float64)
        found = block.to_numpy().reshape(len(columns[part]), len(table))
        if len(columns) == 1:
            return found.T
        if (
            values.dtype != found.dtype
            and (found.astype(np.float32) != found)[found == found].any()
        ):
            values = values.astype(np.float64)
        values[part] = found
    return values.T


def column_blocks(table: Table, columns: Sequence[int]) -> Iterator[tuple[slice, pl.Series]]:
    """A few of the columns at a time, one below the other."""
    for part in spans(len(columns), max(1, _CELLS_AT_ONCE // max(1, len(table)))):
        yield part, pl.concat([table.text(column) for column in columns[part]])


def spellings_in(table: Table, columns: Sequence[int]) -> pl.Series:
    """Every text that some columns hold, once."""
    parts = [cells.unique() for _, cells in column_blocks(table, columns)]
    return pl.concat(parts).unique().drop_nulls().sort()


def cell_error(
    table: Table, columns: Sequence[int], texts: Sequence[str], cause: str, remedy: Phrase
) -> InputError:
    """An error at the first cell that holds one of `texts`."""
    holding = ((column, table.text(column).is_in(texts).fill_null(False)) for column in columns)
    column, row = next((column, first_true(rows)) for column, rows in holding if rows.any())
    text, title = table.text(column)[row], table.header[column]
    return table.error(f"{text!r} in column {title!r} {cause}", remedy, row)


def _spellings(table: Table, columns: Sequence[int], remedy: Phrase, apart: bool) -> pl.DataFrame:
    """Each spelling in the columns, and its number."""
    spellings = spellings_in(table, columns)
    odd = spellings.cast(pl.Float64, strict=False).is_null()
    respelled = [ordinary_spelling(cell) for cell in spellings.filter(odd)]
    text = spellings.clone().scatter(odd.arg_true(), respelled) if respelled else spellings
    if text.str.ends_with("%").all() or (apart and _all_or_no_percent(table, columns)):
        text = text.str.strip_chars_end("% ")
    scales = (_WITH_ITS_MEANING.fullmatch(plain(cell)) for cell in spellings.filter(odd))
    if len({found[2] for found in scales if found and found[2]}) > 1:
        mixed = spellings.filter(spellings.str.contains("/|out of")).to_list()
        raise cell_error(table, columns, mixed, "is on one of several scales", "Use one scale")
    if table.separator != ",":
        marked, unclear = text.str.contains("[.,]"), text.str.contains(_MAYBE_THOUSANDS)
        locale = table.separator == ";" or text.str.contains(",").any()
        if locale and unclear.any() and (unclear == marked).all() and not marked.all():
            advice = "Save the numbers without a thousands separator, or with a fourth decimal"
            cause = "could hold thousands or decimals"
            raise cell_error(table, columns, spellings.filter(unclear).to_list(), cause, advice)
        if not text.str.contains(".", literal=True).any():
            text = text.str.replace(",", ".", literal=True)
    values = text.cast(pl.Float64, strict=False)
    if (bad := (values.is_null() & text.is_not_null()) | values.is_infinite()).any():
        advice_ = remedy or "Correct the cell or leave it blank"
        raise cell_error(
            table, columns, spellings.filter(bad).to_list(), "is not a number", advice_
        )
    return pl.DataFrame({"spelling": spellings, "value": values})


def _all_or_no_percent(table: Table, columns: Sequence[int]) -> bool:
    """10% beside 7 in one column could be 10 or 0.1."""
    cells = pl.all().filter(pl.all().str.contains(r"\d")).str.contains("%", literal=True)
    mixed = table.cells[:, list(columns)].select(cells.any() & ~cells.all())
    return not any(mixed.row(0))


def ordinary_spelling(cell: str) -> str | None:
    """Without typographic signs, thousands separators or what the number is said to mean.

    >>> [ordinary_spelling(c) for c in ("8: accept", "2nd choice", "1 200", "1 of 2", "n/a")]
    ['8', '2', '1200', '1', None]
    """
    text = plain(cell)
    if bold := _BOLD.fullmatch(text):
        text = bold[1] or bold[2]
    if text in BLANKS:
        return None
    if _CLEARLY_THOUSANDS.fullmatch(text):
        return text.replace(" " if " " in text else ",", "")
    if text != unnumbered(text) in KNOWN_LABELS:  # "1-poor", but not "5-shot"
        return text.removesuffix(unnumbered(text)).strip("-–=.:) ")
    if found := _WITH_ITS_MEANING.fullmatch(text):
        return found[1]
    return text if (rank := rank_in(text)) is None else str(rank)


def number_column(table: Table, column: int) -> NDArray[np.float64]:
    """One column in which every cell must be a number."""
    values = numbers(table, column)[:, 0]
    if np.isnan(values).any():
        cause = f"column {table.header[column]!r} has no number"
        raise table.error(cause, "Fill it in", int(np.argmax(np.isnan(values))))
    return values.astype(np.float64, copy=False)


def rough_numbers(table: Table, columns: Sequence[int], most: int | None = None) -> Floats:
    """Up to `most` rows as a sample, with NaN for whatever is no plain number."""
    if most is None and len(columns) >= VERY_WIDE:
        if "numbers" not in table.memo:
            table.memo["numbers"] = _roughly(_head(table)).reshape(len(table.header), -1).T
        return np.asarray(table.memo["numbers"][:, columns])
    most = most or min(400, _SAMPLE_CELLS // len(columns))
    rows = np.arange(0, len(table), -(-len(table) // most) or 1)
    parts = list(map(table.text, columns))
    parts = parts if len(rows) == len(table) else [part.gather(rows) for part in parts]
    return _roughly(pl.concat(parts, rechunk=True)).reshape(len(columns), -1).T


def head_of(table: Table) -> tuple[pl.Series, NDArray[np.int32]]:
    """The texts in the first rows, and rows × columns of positions among them. "" is a blank.

    A very wide table is judged by this one sample, since a step for each column would take long.
    """
    if "head" not in table.memo:
        spellings, spelling = distinct(_head(table).fill_null(""))
        table.memo["head"] = pl.Series(spellings), spelling.reshape(len(table.header), -1).T
    return table.memo["head"]  # type: ignore[no-any-return]


def _head(table: Table) -> pl.Series:
    head = table.cells.head(max(20, _SAMPLE_CELLS // len(table.header)))
    return pl.concat(head.get_columns(), rechunk=True)


def _roughly(cells: pl.Series) -> Floats:
    if cells.cast(pl.Float64, strict=False).null_count() > cells.null_count():
        cells = cells.str.strip_chars_end("% ").str.replace(",", ".", literal=True)
    values = cells.cast(pl.Float64, strict=False).to_numpy()
    return np.where(np.abs(values) < 1e100, values, np.nan)

"""Ratings with too many different numbers to be labels."""

from dataclasses import replace

import numpy as np
import polars as pl

from dissensus.data.annotations import MAX_LABELS
from dissensus.data.answers import Floats
from dissensus.hints import Option, Shareable
from dissensus.readers.labels.label_scale import LabelScale, skipped_words, word
from dissensus.readers.labels.layouts import Cells
from dissensus.readers.reading import Reading
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.table import Table
from dissensus.wording import counted

_BANDS = 5
_FAR_OUT = 1.0  # times the spread of the middle nine tenths, beyond them: a slip, and in no range


def measurements(cells: Cells, reading: Reading) -> Floats | None:
    """Each cell's number, or NaN for no rating; unless the cells are labels."""
    spellings = cells.text.drop_nulls().unique()
    if len(spellings) <= MAX_LABELS:
        return None
    rough = spellings.str.strip_chars_end("% ").str.replace(",", ".").cast(pl.Float64, strict=False)
    if rough.count() < len(spellings) / 2:
        return None
    table = replace(
        cells.table.columns([0]),
        header=("label",),
        cells=cells.text.to_frame(),
        lines=cells.table.lines[cells.row],
    )
    values = values_in(table, 0, reading.options.skip)
    if len(np.unique(values[~np.isnan(values)])) <= MAX_LABELS:
        return None
    if left_out := int(np.isnan(values).sum()):
        reading.notes.append(
            Shareable(f"Skipped {counted(left_out, 'rating')} with no number that counts.")
        )
    return values


def values_in(table: Table, column: int, skip: tuple[str, ...]) -> Floats:
    """A column of numbers, with NaN for blanks and for the words or numbers to `skip`."""
    text, skipped = table.text(column), skipped_words(skip)
    spellings = text.drop_nulls().unique()
    words = spellings.filter(spellings.cast(pl.Float64, strict=False).is_null())
    gone = text.is_in([each for each in words if word(each) in skipped]).fill_null(False)
    kept = replace(table.columns([column]), cells=text.set(gone, None).to_frame())
    remedy = ("Correct it, or leave it out with ", Option("skip"))
    values = numbers(kept, 0, remedy=remedy)[:, 0].astype(np.float64)
    codes = pl.Series(sorted(skipped)).cast(pl.Float64, strict=False).drop_nulls()
    return np.where(np.isin(values, codes), np.nan, values)


def banded(values: Floats) -> LabelScale:
    """Equal bands of the range, which stand for labels wherever those are needed."""
    given = values[~np.isnan(values)]
    low, high = np.quantile(given, [0.05, 0.95])
    usual = given[abs(given - (low + high) / 2) <= (0.5 + _FAR_OUT) * (high - low)]
    usual = usual if np.ptp(usual) else given
    edges = np.linspace(usual.min(), usual.max(), _BANDS + 1)
    digits = max(0, 2 - int(np.floor(np.log10(np.ptp(edges)))))
    ends = [np.format_float_positional(edge, digits, trim="-") for edge in edges]
    labels = tuple(f"{ends[band]} to {ends[band + 1]}" for band in range(_BANDS))
    return LabelScale(labels, {}, edges=edges)

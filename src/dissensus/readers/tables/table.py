"""A table of text cells that remembers where each row came from. Every reader starts from one."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.names import key
from dissensus.errors import InputError, Undecided
from dissensus.hints import Answer, Phrase, Question
from dissensus.wording import listing


@dataclass(frozen=True, slots=True)
class Table:
    """Cells are stripped text, or null where blank. Columns are addressed by position."""

    name: str
    header: tuple[str, ...]
    cells: pl.DataFrame
    lines: NDArray[np.int64]  # where each row starts in the file
    header_line: int = 1
    preamble: tuple[str, ...] = ()  # titles and comments above the header
    separator: str = ","
    format: str = "a table"
    roles: frozenset[str] = frozenset()  # the headers that the user assigned

    def __len__(self) -> int:
        return self.cells.height

    def error(self, cause: Phrase, remedy: Phrase = "", row: int | None = None) -> InputError:
        """An error at a row of the table, or at its header."""
        line = self.header_line if row is None else int(self.lines[row])
        return InputError(cause, remedy, self.name, line)

    def ask(self, text: str, *answers: Answer) -> Undecided:
        return Undecided([Question(text, answers)], self.name, self.header_line)

    def find(self, *names: str) -> int | None:
        """The column headed by the first of `names` that is present, in any case or spacing."""
        keys = [key(title) for title in self.header]
        for name in map(key, names):
            if keys.count(name) > 1:
                title = self.header[keys.index(name)]
                raise self.error(f"two columns are called {title!r}", "Rename or remove one")
            if name in keys:
                return keys.index(name)
        return None

    def require(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            found = listing(map(repr, self.header), most=10)
            raise self.error(f"there is no column {names[0]!r}", f"The columns are {found}")
        return column

    def text(self, column: int) -> pl.Series:
        return self.cells.to_series(column)

    def filled(self, column: int) -> pl.Series:
        """A column in which no cell may be blank."""
        cells = self.text(column)
        if cells.has_nulls():
            cause = f"column {self.header[column] or column + 1!r} is blank"
            raise self.error(cause, "Fill it in or remove the row", first_true(cells.is_null()))
        return cells

    def ids(self, *columns: int) -> tuple[tuple[str, ...], NDArray[np.int32]]:
        """The distinct names in some columns, sorted, and each cell's position among them.

        The positions of several columns follow one another, so `np.split` separates them.
        """
        return distinct(pl.concat([self.filled(column) for column in columns]))

    def coded(self, column: int, codes: dict[str, int], remedy: Phrase) -> NDArray[np.int64]:
        """A column of keywords as their codes. The keys of `codes` are in lower case."""
        spellings, positions = self.ids(column)
        words = [keyword(text) for text in spellings]
        known = np.array([word in codes for word in words], dtype=bool)
        if not known.all():
            row = int(np.argmin(known[positions]))
            cause = f"{self.header[column]} is {self.text(column)[row]!r}"
            raise self.error(cause, remedy, row)
        return np.array([codes[word] for word in words], dtype=np.int64)[positions]

    def where(self, keep: pl.Series | NDArray[np.bool_]) -> Self:
        """The rows for which `keep` is true."""
        mask = pl.Series(keep).fill_null(False)
        return replace(self, cells=self.cells.filter(mask), lines=self.lines[mask.to_numpy()])

    def columns(self, positions: Sequence[int]) -> Self:
        header = tuple(self.header[position] for position in positions)
        return replace(self, header=header, cells=self.cells[:, list(positions)])


def plain(text: str) -> str:
    """A keyword or number in lower case, with ordinary spaces, digits and signs."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(folded.replace("−", "-").replace("’", "'").split()).removesuffix(".")


def keyword(text: str) -> str:
    """`plain`, and whole again where a spreadsheet has turned 1 into 1.0, +1 or 1E+00."""
    return re.sub(r"^\+?(-?\d+)([.,]0+)?(e\+00)?$", r"\1", plain(text))


def first_true(mask: pl.Series) -> int:
    return int(mask.arg_true()[0])


def spelled_as(cells: pl.Series, words: Sequence[str]) -> pl.Series:
    """Which cells are one of `words`, in any letter case."""
    wanted = set(map(plain, words))
    spellings = [cell for cell in cells.unique().drop_nulls() if plain(cell) in wanted]
    return cells.is_in(spellings).fill_null(False)


def distinct(cells: pl.Series) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The names in a column without blanks, sorted, and each cell's position among them."""
    column = cells.to_frame().lazy()  # lazy queries use every core
    names = column.unique().collect().to_series().sort()
    codes = column.select(pl.first().cast(pl.Enum(names)).to_physical().cast(pl.Int32)).collect()
    return tuple(names.to_list()), codes.to_series().to_numpy()

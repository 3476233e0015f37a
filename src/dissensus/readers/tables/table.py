"""A table of text cells that remembers where each row came from. Every reader starts from one."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.names import key
from dissensus.errors import InputError, Undecided
from dissensus.hints import Answer, Phrase, Question
from dissensus.wording import listing, shortened

_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


class ShortRow(NamedTuple):
    line: int
    cells: int


@dataclass(frozen=True, slots=True)
class Table:
    """Cells are stripped text, or null where blank. Columns are addressed by position."""

    name: str
    header: tuple[str, ...]  # with a role in place of each title that the user gave one
    cells: pl.DataFrame
    lines: NDArray[np.int64]  # where each row starts in the file
    titles: tuple[str, ...]  # the file's own header
    places: tuple[int, ...]  # each column's position in that
    positions: NDArray[np.int64] | None = None  # of the rows among the file's, if some are gone
    header_line: int = 1
    preamble: tuple[str, ...] = ()  # titles and comments above the header
    above: tuple[str, ...] = ()  # the cells of the last of those
    separator: str = ","
    format: str = "a table"
    roles: frozenset[str] = frozenset()  # the headers that the user assigned
    short: ShortRow | None = None  # the shortest row, if it has fewer cells than the header
    tool: str | None = None  # the survey tool whose second header row gave the `subtitles`
    subtitles: Mapping[int, str] = field(default_factory=dict)  # by place
    # What was worked out from these cells, which a changed copy starts without.
    memo: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return self.cells.height

    def __bool__(self) -> bool:
        return True

    @property
    def rows(self) -> NDArray[np.int64]:
        """Each row's number among the file's rows of data, from 1."""
        return np.arange(1, len(self) + 1) if self.positions is None else self.positions + 1

    def title(self, column: int) -> str:
        """How an option names the column: by its header, or as "#3" if that would not do."""
        title = self.titles[self.places[column]]
        return title if title and self.titles.count(title) == 1 else f"#{self.places[column] + 1}"

    def listed(self, columns: Sequence[int]) -> str:
        """As "the columns 'a' and 'b'"."""
        titles = [repr(shortened(self.title(column), 60)) for column in columns[:7]]
        return f"the column{'s' * (len(columns) > 1)} {listing([*titles, *columns[7:]])}"

    def error(self, cause: Phrase, remedy: Phrase = "", row: int | None = None) -> InputError:
        """An error at a row of the table, or at its header."""
        line = self.header_line if row is None else int(self.lines[row])
        return InputError(cause, remedy, self.name, line)

    def ask(self, text: str, *answers: Answer) -> Undecided:
        """A question without whose answer the reading cannot go on."""
        return Undecided([Question(text, answers)], self.name, self.header_line)

    def find(self, *names: str) -> int | None:
        """The column headed by the first of `names` that is present, in any case or spacing."""
        if "keys" not in self.memo:
            self.memo["keys"] = [key(title) for title in self.header]
        keys: list[str] = self.memo["keys"]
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
        if "columns" not in self.memo:
            self.memo["columns"] = self.cells.get_columns()
        return self.memo["columns"][column]  # type: ignore[no-any-return]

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

    def coded(self, column: int, codes: Mapping[str, int], remedy: Phrase) -> NDArray[np.int8]:
        """A column of keywords as their codes. The keys of `codes` are in lower case."""
        spellings, positions = self.ids(column)
        found = [keyword(text) for text in spellings]
        known = np.array([word in codes for word in found], dtype=bool)
        if not known.all():
            row = int(np.argmin(known[positions]))
            cause = f"{self.header[column]} is {self.text(column)[row]!r}"
            raise self.error(cause, remedy, row)
        return np.array([codes[word] for word in found], dtype=np.int8).take(positions)

    def where(self, keep: pl.Series | NDArray[np.bool_]) -> Self:
        """The rows for which `keep` is true."""
        mask = pl.Series(keep, dtype=pl.Boolean).fill_null(False)
        if mask.all():
            return self
        kept = np.flatnonzero(mask.to_numpy())
        positions = kept if self.positions is None else self.positions[kept]
        cells = self.cells.filter(mask)
        return replace(self, cells=cells, lines=self.lines[kept], positions=positions)

    def rearranged(
        self, header: Sequence[str], cells: pl.DataFrame, lines: NDArray[np.int64]
    ) -> Self:
        """The same file's content in other rows and columns, which options then refer to."""
        return replace(
            self,
            header=tuple(header),
            titles=tuple(header),
            places=tuple(range(len(header))),
            cells=cells.rename(dict(zip(cells.columns, map(str, range(len(header))), strict=True))),
            lines=lines,
            positions=None,
            short=None,
        )

    def columns(self, positions: Sequence[int]) -> Self:
        if list(positions) == list(range(len(self.header))):
            return self
        header = tuple(self.header[position] for position in positions)
        places = tuple(self.places[position] for position in positions)
        return replace(
            self,
            header=header,
            places=places,
            cells=pl.DataFrame([self.text(position) for position in positions]),
        )


@lru_cache(2**16)
def plain(text: str) -> str:
    """A keyword or number in lower case, with ordinary spaces, digits and signs."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(folded.replace("−", "-").replace("’", "'").split()).removesuffix(".")


def keyword(text: str) -> str:
    """`plain`, and whole again where a spreadsheet has turned 1 into 1.0, +1 or 1E+00."""
    return re.sub(r"^\+?(-?\d+)([.,]0+)?(e\+00)?$", r"\1", plain(text))


@lru_cache(2**16)
def words(title: str) -> tuple[str, ...]:
    """
    >>> words("AssignmentStatus"), words("model1_id"), words("FLOPs (1E21)")[:1]
    (('assignment', 'status'), ('model', '1', 'id'), ('flops',))
    """
    return tuple(_WORD.findall(plain(_CAMEL.sub(" ", title[:300]))))


def first_true(mask: pl.Series) -> int:
    return int(mask.arg_true()[0])


def spelled_as(cells: pl.Series, labels: Sequence[str]) -> pl.Series:
    """Which cells are one of `labels`, in any letter case."""
    wanted = set(map(keyword, labels))
    spellings = [cell for cell in cells.unique().drop_nulls() if keyword(cell) in wanted]
    return cells.is_in(spellings).fill_null(False)


def distinct(cells: pl.Series) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The names in a column without blanks, sorted, and each cell's position among them."""
    seen = pl.Categories.random()
    query = cells.to_frame().lazy().select(pl.first().cast(pl.Categorical(seen)))  # on every core
    coded = query.collect().to_series()  # the names last only as long as this does
    names = seen.to_series()
    order = names.arg_sort(nulls_last=True)[: names.count()]
    position = np.empty(len(names), np.int32)
    position[order.to_numpy()] = np.arange(len(order))
    positions = pl.Series(position).gather(coded.to_physical())
    return tuple(names.gather(order).to_list()), positions.to_numpy()

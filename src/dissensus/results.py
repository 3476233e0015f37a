"""What every result can do: show itself, and give its data as a dict and as tables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from dissensus.errors import unknown
from dissensus.storage import jsonable
from dissensus.wording import printable

if TYPE_CHECKING:
    import polars as pl

K = TypeVar("K")
V = TypeVar("V")

Tables = Mapping[str, Callable[[], "pl.DataFrame | Iterator[pl.DataFrame]"]]
"""By name, what makes each table: whole, or in pieces if it may not fit in memory."""

_MOST_ROWS = 30


class Summary(NamedTuple):
    title: str
    header: Sequence[str] = ()
    rows: Iterable[Sequence[object]] = ()


class Displayed(ABC):
    """Gives a result its `repr` and its notebook table. Declare the dataclass `repr=False`."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def _cells(self) -> tuple[str, list[list[str]]]:
        title, header, rows = self._summary()
        body = list(islice(rows, _MOST_ROWS + 1))
        if len(body) > _MOST_ROWS:
            body[-1] = ["…"] * len(header)
        lines = [header, *body] if body else []
        return printable(title), [[printable(cell) for cell in line] for line in lines]

    def __repr__(self) -> str:
        title, lines = self._cells()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([title, *padded])

    def _repr_html_(self) -> str:
        title, lines = self._cells()
        rows = (
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
            for tag, line in zip(["th"] + ["td"] * _MOST_ROWS + ["td"], lines, strict=False)
        )
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table><caption>{escape(title)}</caption>{body}</table>"


class Result(Displayed):
    """The answer to a command: frozen, and the owner of its JSON and its tables."""

    _report: ClassVar[str]  # its module in `dissensus.reports`

    @abstractmethod
    def _dict(self) -> Mapping[str, object]: ...

    @abstractmethod
    def _tables(self) -> Tables:
        """The first is the main one."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints: built-in types only, with `None` for a figure that is unknown."""
        return {name: jsonable(value) for name, value in self._dict().items()}

    @property
    def table_names(self) -> tuple[str, ...]:
        """What `to_frame` takes. The first is the main table."""
        return tuple(self._tables())

    def iter_frames(self, table: str | None = None) -> "Iterator[pl.DataFrame]":
        """The rows of `to_frame` in consecutive pieces, for a table too large to hold."""
        tables = self._tables()
        if table is not None and table not in list(tables):
            raise unknown("table", str(table), tables)
        made = tables[table or next(iter(tables))]()
        return made if isinstance(made, Iterator) else iter([made])

    def to_frame(self, table: str | None = None) -> "pl.DataFrame":
        """What `--csv` writes, or another of the `table_names`, as a Polars frame."""
        import polars as pl

        return pl.concat(self.iter_frames(table), how="vertical_relaxed")

    def to_pandas(self, table: str | None = None) -> Any:
        """The same as a pandas frame. It needs pandas, but not PyArrow."""
        import pandas as pd

        def cells(column: "pl.Series") -> Any:
            has_gaps = column.dtype.is_integer() and column.has_nulls()
            return pd.array(column.to_numpy(), "Int64") if has_gaps else column.to_numpy()

        return pd.DataFrame({column.name: cells(column) for column in self.to_frame(table)})


def frame(columns: Mapping[str, Iterable[Any]]) -> "pl.DataFrame":
    """A table from arrays or lists, in which NaN is null and a fraction is a float."""
    import polars as pl

    def series(name: str, cells: Iterable[Any]) -> pl.Series:
        plain: Any = cells if hasattr(cells, "dtype") else jsonable(cells)
        return pl.Series(name, plain, nan_to_null=True, strict=False)

    return pl.DataFrame([series(name, cells) for name, cells in columns.items()])


def frame_of_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> "pl.DataFrame":
    columns = list(zip(*rows, strict=True)) or [()] * len(header)
    return frame(dict(zip(header, columns, strict=True)))


class FrozenDict(Mapping[K, V]):
    """A read-only mapping which, unlike `MappingProxyType`, can be pickled."""

    def __init__(self, entries: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._entries = dict(entries)

    def __getitem__(self, key: K) -> V:
        return self._entries[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(self._entries)

"""How results show themselves at a prompt and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import NamedTuple

from dissensus.wording import printable

_MOST_ROWS = 30


class Summary(NamedTuple):
    title: str
    header: Sequence[str] = ()
    rows: Iterable[Sequence[object]] = ()


class Displayed(ABC):
    """Gives a result its `repr` and its notebook table. Declare the dataclass `repr=False`."""

    __slots__ = ()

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

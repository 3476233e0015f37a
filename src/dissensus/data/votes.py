"""The parts of a consultation: votes in long form, and groupings of participants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from enum import IntEnum
from itertools import compress, filterfalse
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen, stable_order
from dissensus.data.names import as_text
from dissensus.errors import InputError
from dissensus.wording import naturally

AGREE, PASS, DISAGREE = 1, 0, -1
NONE = -1
"""The position that stands for no group, no known author, or an id that was never seen."""

Positions = NDArray[np.int32]


def in_natural_order(ids: Iterable[str]) -> tuple[str, ...]:
    """Sort the distinct ids, whole numbers first and by value.

    >>> in_natural_order(["b", "10", "9", "a", "9"])
    ('9', '10', 'a', 'b')
    """
    ordered = sorted(dict.fromkeys(ids))
    numbers = sorted(filter(str.isdecimal, ordered), key=len)
    return (*numbers, *filterfalse(str.isdecimal, ordered))


def locate(ids: Iterable[str | None], among: Sequence[str]) -> Positions:
    """Give the position of each id, or `NONE` where it is absent.

    A file that pandas wrote may spell the id 3 as "3.0", so 3 finds it.

    >>> locate(["b", "z", "3"], among=("a", "b", "3.0")).tolist()
    [1, -1, 2]
    """
    if not (ids := list(ids)):
        return np.empty(0, np.int32)
    position: dict[str | None, int] = {id_: index for index, id_ in enumerate(among)}
    for id_ in [id_ for id_ in among if id_.endswith(".0") and id_[:-2].isdecimal()]:
        position.setdefault(id_[:-2], position[id_])
    return np.fromiter((position.get(id_, NONE) for id_ in ids), np.int32)


class Ids(NamedTuple):
    """A column of ids as its distinct names, all of them used, and each row's position there."""

    names: Sequence[str]
    positions: Positions

    def among(self, names: Sequence[str]) -> Positions:
        if self.names == names:
            return self.positions
        return locate(self.names, names).take(self.positions)

    def in_natural_order(self) -> "Ids":
        names = in_natural_order(self.names)
        return Ids(names, self.among(names))

    def used(self) -> "Ids":
        """Without the names that no row has any longer."""
        used = np.zeros(len(self.names), dtype=bool)
        used[self.positions] = True
        if used.all():
            return self
        return Ids(
            tuple(compress(self.names, used)), (used.cumsum(dtype=np.int32) - 1)[self.positions]
        )


class Choice(IntEnum):
    """The answer of a participant who was shown two statements."""

    FIRST = 0
    SECOND = 1
    BOTH = 2
    NEITHER = 3
    UNDECIDED = 4


@dataclass(frozen=True, eq=False)
class _LongForm:
    """Read-only columns of equal length: positions first, the answer last."""

    def __post_init__(self) -> None:
        *positions, answer = (column.name for column in fields(self))
        for name, dtype in {**dict.fromkeys(positions, np.int32), answer: np.int8}.items():
            object.__setattr__(self, name, frozen(np.array(getattr(self, name), dtype)))
        if len({column.shape for column in self._columns()}) > 1:
            raise InputError("The columns of the votes differ in length.")

    def _columns(self) -> list[NDArray[Any]]:
        return [getattr(self, column.name) for column in fields(self)]

    def __len__(self) -> int:
        return len(self._columns()[0])

    def __getitem__(self, rows: NDArray[Any] | slice) -> Self:
        """Select rows by mask, positions or slice."""
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            rows = np.flatnonzero(rows)  # a mask is slow, and would be read for each column
        return type(self)(*(column[rows] for column in self._columns()))

    def sorted(self) -> Self:
        """Order the rows by each column in turn, so that a file's row order leaves no trace."""
        *positions, answer = self._columns()
        sizes = [int(column.max(initial=0)) + 1 for column in positions]
        place = positions[0].astype(np.int64)
        for column, size in zip(positions[1:], sizes[1:], strict=True):
            place *= size
            place += column
        if np.all(place[1:] > place[:-1]):
            return self
        return self[stable_order(place * 256 + answer + 128)]


@dataclass(frozen=True, eq=False)
class Votes(_LongForm):
    """One row per vote cast. A pass is a row; a statement that was never seen is not."""

    participant: Positions
    statement: Positions
    value: NDArray[np.int8]  # AGREE, PASS or DISAGREE

    def without_passes(self) -> Self:
        """Keep the agrees and the disagrees."""
        return self[self.value != PASS]


def _no_rows() -> NDArray[Any]:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class PairwiseVotes(_LongForm):
    """One row per choice between two statements, as Remesh collects them."""

    participant: Positions = field(default_factory=_no_rows)
    first: Positions = field(default_factory=_no_rows)
    second: Positions = field(default_factory=_no_rows)
    choice: NDArray[np.int8] = field(default_factory=_no_rows)  # values of Choice


@dataclass(frozen=True, eq=False)
class Grouping:
    """Participants split into named groups: an attribute, or opinion groups.

    >>> age = Grouping.from_labels(["young", None, "old", "young"])
    >>> age.names, age.group.tolist(), age.sizes.tolist()
    (('old', 'young'), [1, -1, 0, 1], [1, 2])
    """

    names: tuple[str, ...]
    group: Positions  # per participant: a position in names, or NONE

    def __post_init__(self) -> None:
        object.__setattr__(self, "group", frozen(np.array(self.group, np.int32)))
        if np.any((self.group < NONE) | (self.group >= len(self.names))):
            raise InputError("A participant is placed in a group that has no name.")

    @classmethod
    def from_labels(cls, labels: Sequence[object]) -> Self:
        """Group participants by their label; a blank, None or NaN is no group."""
        texts = list(map(as_text, labels))
        names = tuple(sorted(sorted({text for text in texts if text}), key=naturally))
        return cls(names, locate(texts, names))

    @property
    def sizes(self) -> NDArray[np.intp]:
        """The number of members of each group."""
        return np.bincount(self.group[self.group != NONE], minlength=len(self.names))

    def only(self, wanted: NDArray[np.bool_]) -> Self:
        """With the members of the other groups in none."""
        kept = {group: name for group, name in enumerate(self.names) if wanted[group]}
        return self.from_labels([kept.get(group) for group in self.group.tolist()])

"""Raters' labels for items."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Floats, Positions, stored_scores
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.data.votes import Grouping
from dissensus.interpretation import Interpretation
from dissensus.results import Displayed, Summary
from dissensus.wording import counted, listing, number

Levels = NDArray[np.int64]
"""Positions among the labels, where 0 is the lowest."""

UNLABELLED = -1
MAX_LABELS = 25  # on a scale; more numbers than this are continuous ratings
MAX_CLASSES = 1_000
MAX_CELLS = 100_000_000  # items × classes, each of which gets a probability


@dataclass(frozen=True, slots=True)
class Texts:
    """What each item says. An item may have several fields, such as a prompt and a response."""

    items: tuple[str, ...]
    fields: dict[str, tuple[str, ...]]  # column title -> a text per item, "" where blank

    def joined(self) -> list[str]:
        """Each item's fields in order, a line apiece."""
        return ["\n".join(filter(None, row)) for row in zip(*self.fields.values(), strict=True)]


@dataclass(frozen=True, eq=False)
class Continuous:
    """Ratings that are measurements. The labels are then equal bands of their range."""

    values: Floats  # per rating
    edges: Floats  # of the bands, ascending; the outer two bands also hold what lies beyond
    gold: Floats | None = None  # per item, or NaN

    def levels(self, values: Floats) -> Levels:
        return np.where(np.isnan(values), UNLABELLED, np.digitize(values, self.edges[1:-1]))


@dataclass(frozen=True, eq=False, repr=False)
class Annotations(Displayed):
    """At most one rating per item and rater: a label on a scale, a class, or a measurement.

    Build one with `read_labels`. The three arrays have an entry per rating, in order of item
    and then of rater.
    """

    items: tuple[str, ...]
    raters: tuple[str, ...]
    labels: tuple[str, ...]  # as the file spelled them; lowest first, if they are ordered
    item: Positions
    rater: Positions
    level: Levels
    texts: Texts | None = None
    expert: Levels | None = None  # per item, or UNLABELLED
    notes: tuple[str, ...] = ()  # what was left out or repaired on the way in
    ordered: bool = True  # False for classes
    continuous: Continuous | None = None
    gold: Levels | None = None  # known answers, per item, or UNLABELLED
    attributes: Mapping[str, Grouping] = field(default_factory=dict)  # of the raters
    interpretation: Interpretation | None = None  # what each column was taken for, and why

    def __post_init__(self) -> None:
        for array in (self.item, self.rater, self.level, self.expert, self.gold):
            if array is not None:
                frozen(array)

    @cached_property
    def item_counts(self) -> NDArray[np.int32]:
        """Items × labels: how many raters gave each."""
        return self._counts(self.item, len(self.items))

    @cached_property
    def rater_counts(self) -> NDArray[np.int32]:
        """Raters × labels: how often they gave each."""
        return self._counts(self.rater, len(self.raters))

    def _counts(self, owner: Positions, owners: int) -> NDArray[np.int32]:
        width = len(self.labels)
        counts = np.zeros(owners * width, np.int32)  # half the memory, with hundreds of classes
        np.add.at(counts, owner * np.int64(width) + self.level, np.int32(1))
        return frozen(counts.reshape(owners, width))

    @cached_property
    def item_sizes(self) -> NDArray[np.int64]:
        """How many ratings each item has."""
        return frozen(np.bincount(self.item, minlength=len(self.items)))

    @cached_property
    def rater_sizes(self) -> NDArray[np.int64]:
        """How many ratings each rater gave."""
        return frozen(np.bincount(self.rater, minlength=len(self.raters)))

    @property
    def rated(self) -> NDArray[np.bool_]:
        """Which items have a rating."""
        return self.item_sizes > 0

    @cached_property
    def commonest(self) -> NDArray[np.bool_]:
        """Items × labels: which label, or labels, got the most ratings."""
        counts = self.item_counts
        return frozen(np.asarray((counts == counts.max(axis=1, keepdims=True)) & (counts > 0)))

    @property
    def within_ratings(self) -> NDArray[np.bool_]:
        """Items × labels: the labels from an item's lowest rating to its highest."""
        given = self.item_counts > 0
        from_below = np.logical_or.accumulate(given, axis=1)
        return from_below & np.logical_or.accumulate(given[:, ::-1], axis=1)[:, ::-1]

    @property
    def active_raters(self) -> Positions:
        """The raters who have a rating."""
        return np.flatnonzero(self.rater_sizes)

    def keeping(self, ratings: NDArray[np.bool_]) -> Self:
        """Some of the ratings, with all the items, raters and labels in their places."""
        item, rater, level = self.item[ratings], self.rater[ratings], self.level[ratings]
        if measured := self.continuous:
            measured = replace(measured, values=measured.values[ratings])
        return replace(self, item=item, rater=rater, level=level, continuous=measured)

    def preferences(self) -> Preferences:
        """The ratings as ballots over the rated items, on which a higher label is preferred."""
        items = tuple(compress(self.items, self.rated))
        item = (np.cumsum(self.rated) - 1)[self.item]
        shape = len(self.raters), len(items)
        scores = stored_scores(self.rater, item, self.level.astype(np.float32), shape)
        return Preferences.of(scores, "labels", items=items, voters=self.raters)

    @property
    def reading(self) -> str:
        """One line that says how the input was understood."""
        sizes = {"item": len(self.items), "rater": len(self.raters), "rating": len(self.level)}
        amounts = ", ".join(counted(size, noun) for noun, size in sizes.items())
        if self.continuous:
            low, high = map(number, (self.continuous.values.min(), self.continuous.values.max()))
            return f"{amounts}, read as continuous ratings from {low} to {high}"
        if not self.ordered:
            return f"{amounts}, read as classes with no order ({listing(self.labels)})"
        return f"{amounts}, read as labels ({' > '.join(reversed(self.labels))})"

    @property
    def listed(self) -> list[int]:
        """The labels' positions in the order in which they are shown: a scale's highest first."""
        return list(range(len(self.labels)))[:: -1 if self.ordered else 1]

    @property
    def overview(self) -> dict[str, object]:
        """The keys with which every result about these ratings begins."""
        sizes = {"raters": len(self.raters), "ratings": len(self.level)}
        kind = "continuous" if self.continuous else "scale" if self.ordered else "classes"
        labels = [self.labels[level] for level in self.listed]
        return {"kind": kind, "labels": labels, **sizes, "notes": self.notes}

    def _summary(self) -> Summary:
        return Summary(self.reading, ["Note"], [[note] for note in self.notes])

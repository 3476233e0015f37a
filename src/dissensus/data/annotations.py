"""Raters' labels for items."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions, stored_scores
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.results import Displayed, Summary
from dissensus.wording import counted

Levels = NDArray[np.int64]
"""Positions among the labels, where 0 is the lowest."""

UNLABELLED = -1
MAX_LABELS = 25


@dataclass(frozen=True, slots=True)
class Texts:
    """What each item says. An item may have several fields, such as a prompt and a response."""

    items: tuple[str, ...]
    fields: dict[str, tuple[str, ...]]  # column title -> a text per item, "" where blank

    def joined(self) -> list[str]:
        """Each item's fields in order, a line apiece."""
        return ["\n".join(filter(None, row)) for row in zip(*self.fields.values(), strict=True)]


@dataclass(frozen=True, eq=False, repr=False)
class Annotations(Displayed):
    """At most one rating per item and rater, on a scale of two or more ordered labels.

    Build one with `read_labels`. The three arrays have an entry per rating, in order of item
    and then of rater.
    """

    items: tuple[str, ...]
    raters: tuple[str, ...]
    labels: tuple[str, ...]  # lowest first, as the file spelled them
    item: Positions
    rater: Positions
    level: Levels
    texts: Texts | None = None
    expert: Levels | None = None  # per item, or UNLABELLED
    notes: tuple[str, ...] = ()  # what was left out or repaired on the way in

    def __post_init__(self) -> None:
        for array in (self.item, self.rater, self.level, self.expert):
            if array is not None:
                frozen(array)

    @cached_property
    def item_counts(self) -> NDArray[np.int64]:
        """Items × labels: how many raters gave each."""
        return self._counts(self.item, len(self.items))

    @cached_property
    def rater_counts(self) -> NDArray[np.int64]:
        """Raters × labels: how often they gave each."""
        return self._counts(self.rater, len(self.raters))

    def _counts(self, owner: Positions, owners: int) -> NDArray[np.int64]:
        width = len(self.labels)
        counts = np.bincount(owner * np.int64(width) + self.level, minlength=owners * width)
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
        return replace(self, item=item, rater=rater, level=level)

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
        return f"{amounts}, read as labels ({' > '.join(reversed(self.labels))})"

    @property
    def overview(self) -> dict[str, object]:
        """The keys with which every result about these ratings begins."""
        sizes = {"raters": len(self.raters), "ratings": len(self.level)}
        return {"labels": self.labels[::-1], **sizes, "notes": self.notes}

    def _summary(self) -> Summary:
        return Summary(self.reading, ["Note"], [[note] for note in self.notes])

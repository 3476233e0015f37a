"""A label and a grade for each item, whichever method gave them."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import betainc

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats
from dissensus.data.arrays import frozen
from dissensus.labels.error import first_positive
from dissensus.results import Result, Summary, Tables
from dissensus.wording import counted

if TYPE_CHECKING:
    from dissensus.labels.evaluation import Evaluation

_CAMP = 1 / 3  # the share of raters that each side of a real split holds


class LabelledItem(NamedTuple):
    id: str
    label: str | None  # None for an item that has no rating
    grade: float | None
    split: bool
    tie: bool
    ratings: int
    overrules_all: bool


@dataclass(frozen=True, slots=True)
class PathStep:
    """A strict selective ranking, with the raters' error under the best labels from its tiers."""

    tau: Fraction
    tiers: int
    error: float


@dataclass(frozen=True, eq=False, repr=False)
class Labelling(Result):
    """A label and a grade for each item. Its tables are "items" and those of its evaluation.

    Attributes:
        annotations: The ratings. Arrays have an entry for each of their items.
        method: The name of the method.
        level: Each item's label, as a position among the labels.
        grade: From 0 for the lowest label to 1 for the highest.
        tau: For "selective", the step of `path` that was chosen.
        path: For "selective", every step with the raters' error at it.
        text_weight: For "balanced" with texts, their weight: 0 if they predict nothing.
        converged: Whether the fit had settled.
        evaluation: Every method's error on held-out raters, if that was asked for.
    """

    _report = "labels"

    annotations: Annotations
    method: str
    level: Levels
    grade: Floats
    tau: Fraction | None = None
    path: tuple[PathStep, ...] = ()
    text_weight: float | None = None
    converged: bool = True
    evaluation: "Evaluation | None" = None

    def __post_init__(self) -> None:
        frozen(self.level)
        frozen(self.grade)

    @cached_property
    def tie(self) -> NDArray[np.bool_]:
        """Whether two labels share the most ratings."""
        return frozen(np.asarray(self.annotations.commonest.sum(axis=1) > 1))

    @cached_property
    def split(self) -> NDArray[np.bool_]:
        """A tie, or more likely than not a third of such raters on each side of the scale.

        The chance comes from a uniform prior, so 3 against 2 is a split and 2 against 1 is too
        few to say. A label in the very middle of the scale is on neither side.
        """
        counts = self.annotations.item_counts
        width = counts.shape[1]
        low, high = counts[:, : width // 2].sum(axis=1), counts[:, first_positive(width) :].sum(1)
        sided = (low + high) >= 2 * _CAMP * counts.sum(axis=1)
        base = high.max() + 1
        tallies, of_item = np.unique(low * base + high, return_inverse=True)
        shape = [side + 1 for side in np.divmod(tallies, base)]
        chance = betainc(shape[0], shape[1], 1 - _CAMP) - betainc(shape[0], shape[1], _CAMP)
        return frozen(np.asarray(self.tie | (sided & (chance > 0.5)[of_item])))

    @property
    def outvoted(self) -> NDArray[np.bool_]:
        """Whether another label than the item's own has more ratings."""
        leading = self.annotations.commonest[np.arange(len(self.level)), self.level]
        return np.asarray(~leading & self.annotations.rated & (self.level != UNLABELLED))

    @cached_property
    def overrules_all(self) -> NDArray[np.bool_]:
        """Whether the label is above or below every one of the item's own ratings."""
        within = self.annotations.within_ratings[np.arange(len(self.level)), self.level]
        return frozen(np.asarray(~within & self.annotations.rated & (self.level != UNLABELLED)))

    def _dict(self) -> dict[str, object]:
        return {
            "method": self.method,
            **self.annotations.overview,
            "converged": self.converged,
            "text_weight": self.text_weight,
            "tau": self.tau,
            "path": [asdict(step) for step in self.path],
            "evaluation": self.evaluation and self.evaluation._dict(),
            "items": self._items().to_dicts(),
        }

    def _tables(self) -> Tables:
        return {"items": self._items, **(self.evaluation._tables() if self.evaluation else {})}

    def _items(self) -> pl.DataFrame:
        """A row per item, with the fields of `LabelledItem`."""
        annotations = self.annotations
        labels = pl.Series([*annotations.labels, None]).gather(self.level)
        ratings = annotations.item_counts.sum(axis=1)
        marks = self.split, self.tie, ratings, self.overrules_all
        columns = pl.Series(annotations.items), labels, self.grade, *marks
        return pl.DataFrame(dict(zip(LabelledItem._fields, columns, strict=True)), nan_to_null=True)

    @cached_property
    def items(self) -> tuple[LabelledItem, ...]:
        return tuple(map(LabelledItem._make, self.to_frame().iter_rows()))

    def described(self, item: int) -> list[str]:
        """The id, label, grade and mark of the item at a position, as text."""
        name, level = self.annotations.items[item], self.level[item]
        mark = "tie" if self.tie[item] else "split" if self.split[item] else ""
        if level == UNLABELLED:
            return [name, "–", "–", mark]
        if self.overrules_all[item]:
            mark = "all overruled"
        return [name, self.annotations.labels[level], f"{self.grade[item]:.2f}", mark]

    def _summary(self) -> Summary:
        rows = map(self.described, range(len(self.level)))
        title = f"{counted(len(self.level), 'item')} labelled by the {self.method} method"
        return Summary(title, ["Item", "Label", "Grade", "Raters"], rows)


def labelled(annotations: Annotations, level: Levels, grade: Floats) -> tuple[Levels, Floats]:
    """Take the label and grade off items that nobody rated, and rounding noise off the rest."""
    rated = annotations.rated
    return np.where(rated, level, UNLABELLED), np.where(rated, grade.round(6), np.nan)


def scale_of(annotations: Annotations) -> Floats:
    """The grade of each label: evenly spaced, from 0 for the lowest to 1 for the highest."""
    return np.linspace(0, 1, len(annotations.labels))

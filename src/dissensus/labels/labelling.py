"""A label and a grade for each item, whichever method gave them."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.data.arrays import frozen
from dissensus.labels.ask_next import PRECISE, SURE, asking_order
from dissensus.labels.raters.groups import Attribute, Difference
from dissensus.labels.raters.result import Gold, Raters
from dissensus.labels.splits import splits, ties
from dissensus.results import Result, Summary, Tables, frame, frame_of_rows
from dissensus.threads import spans
from dissensus.wording import counted

if TYPE_CHECKING:
    from dissensus.labels.evaluation import Evaluation

_MOST_LABELS_ABREAST = 25  # whose probabilities are columns of the main table
_MOST_IN_A_DICT, _HIGHEST = 5_000_000, 10  # probabilities in all, and past that for each item
_DECIMALS = 7  # at which no label is impossible, even among a thousand
_Z = 1.96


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
    """A label for each item, and what the ratings show about the raters.

    Its tables are "items", "raters" and, where there are any, "probabilities", "ask_next",
    "differences" and "errors".

    Attributes:
        annotations: The ratings. Arrays have an entry for each of their items.
        method: The name of the method.
        level: Each item's label, as a position among the labels.
        grade: From 0 for the lowest label to 1 for the highest. NaN for classes.
        tau: For "selective", the step of `path` that was chosen.
        path: For "selective", every step with the raters' error at it.
        text_weight: For "balanced" with texts, their weight: 0 if they predict nothing.
        converged: Whether the fit had settled.
        evaluation: Every method's error on held-out raters, if that was asked for.
        probabilities: For "truth", items × labels: the probability of each being the right one.
        models: For "truth", the weight of each model in those.
        value: For continuous ratings, each item's. Its `level` is then the band that holds it.
        value_error: For "truth", its standard error.
        raters: Each rater's accuracy, confusions and flag.
        groups: For each of the raters' attributes, where its groups read items differently.
        gold: For "truth", how many known answers a fit without them gets right.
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
    probabilities: Floats | None = None
    models: Mapping[str, float] | None = None
    value: Floats | None = None
    value_error: Floats | None = None
    raters: Raters | None = None
    groups: tuple[Attribute, ...] = ()
    gold: Gold | None = None

    def __post_init__(self) -> None:
        for array in (self.level, self.grade, self.probabilities, self.value, self.value_error):
            if array is not None:
                frozen(array)

    @classmethod
    def of_values(
        cls, annotations: Annotations, method: str, value: Floats, error: Floats | None = None
    ) -> Self:
        """For continuous ratings. The grade is the value's place in their range."""
        assert annotations.continuous
        edges = annotations.continuous.edges
        digits = 4 - int(np.floor(np.log10(np.ptp(edges))))
        grade = np.interp(value, edges[[0, -1]], [0, 1]).round(4)
        level, value = annotations.continuous.levels(value), value.round(digits)
        error = None if error is None else error.round(digits)
        return cls(annotations, method, level, grade, value=value, value_error=error)

    @cached_property
    def tie(self) -> NDArray[np.bool_]:
        """Whether two labels share the most ratings."""
        return frozen(ties(self.annotations))

    @cached_property
    def split(self) -> NDArray[np.bool_]:
        """A tie, or more likely than not a third of such raters on each of two sides."""
        return frozen(self.tie | splits(self.annotations))

    @property
    def outvoted(self) -> NDArray[np.bool_]:
        """Whether another label than the item's own has more ratings."""
        return self._outside(self.annotations.commonest)

    @cached_property
    def overrules_all(self) -> NDArray[np.bool_]:
        """Whether the label is above or below all the item's ratings, or a class that none gave."""
        ratings = self.annotations
        return frozen(
            self._outside(ratings.within_ratings if ratings.ordered else ratings.item_counts > 0)
        )

    def _outside(self, allowed: NDArray[np.bool_]) -> NDArray[np.bool_]:
        labelled = self.annotations.rated & (self.level != UNLABELLED) & (self.value is None)
        return np.asarray(labelled & ~allowed[np.arange(len(self.level)), self.level])

    @cached_property
    def probability(self) -> Floats:
        """That the item's label is the right one; NaN unless the method is "truth"."""
        if self.probabilities is None:
            return np.full(len(self.level), np.nan)
        own = self.probabilities[np.arange(len(self.level)), self.level].astype(float)
        return frozen(np.where(self.level == UNLABELLED, np.nan, own))

    @cached_property
    def _doubt(self) -> Floats:
        """As a multiple of what is little enough."""
        if self.value_error is not None and self.annotations.continuous:
            return _Z * self.value_error / (PRECISE * np.ptp(self.annotations.continuous.edges))
        return (1 - self.probability) / (1 - SURE)

    @property
    def settled(self) -> NDArray[np.bool_]:
        """Whether the item needs no more ratings. Only "truth" can say so."""
        return self._doubt <= 1

    @cached_property
    def ask_next(self) -> Positions:
        """The positions of the items to label next, the most useful first, for "truth"."""
        order = asking_order(self._doubt, self.settled, self.annotations.item_sizes)
        return frozen(order if self.method == "truth" else order[:0])

    def _dict(self) -> dict[str, object]:
        items = self._items(abreast=False).to_dicts()
        if self.probabilities is not None:
            for item, row in zip(items, self._by_label(), strict=True):
                item["probabilities"] = None if item["label"] is None else row
        return {
            "method": self.method,
            **self.annotations.overview,
            "converged": self.converged,
            "text_weight": self.text_weight,
            "tau": self.tau,
            "path": [asdict(step) for step in self.path],
            "models": self.models,
            "gold": self.gold and self.gold._asdict(),
            "evaluation": self.evaluation and self.evaluation._dict(),
            "by_rater": self.raters and [each.to_dict() for each in self.raters.each],
            "confusions": self.raters and [each._asdict() for each in self.raters.confusions],
            "groups": [each.to_dict() for each in self.groups],
            "ask_next": [self.annotations.items[item] for item in self.ask_next.tolist()],
            "items": items,
        }

    def _tables(self) -> Tables:
        tables: dict[str, Any] = {"items": self._items}
        if self.raters:
            tables["raters"] = self.raters.to_frame
        if self.probabilities is not None:
            tables["probabilities"] = self._with_ids
        if self.method == "truth":
            tables["ask_next"] = lambda: self._items(abreast=False)[self.ask_next]
        if self.groups:
            rows = ([each.name, *row] for each in self.groups for row in each.differences)
            tables["differences"] = lambda: frame_of_rows(["attribute", *Difference._fields], rows)
        return tables | dict(self.evaluation._tables() if self.evaluation else {})

    def _items(self, *, abreast: bool = True) -> pl.DataFrame:
        """A row per item, with the fields of `LabelledItem` and then what the method adds."""
        annotations = self.annotations
        labels = pl.Series([*annotations.labels, None]).gather(self.level)
        if self.value is not None:
            labels = pl.Series(self.value, nan_to_null=True).cast(pl.String)
        marks = self.split, self.tie, annotations.item_sizes, self.overrules_all
        columns = pl.Series(annotations.items), labels, self.grade, *marks
        named = dict(zip(LabelledItem._fields, columns, strict=True)) | self._added()
        table = pl.DataFrame(named, nan_to_null=True)
        if (
            abreast
            and self.probabilities is not None
            and len(annotations.labels) <= _MOST_LABELS_ABREAST
        ):
            return table.hstack(pl.concat(self._probabilities()))
        return table

    def _added(self) -> dict[str, Any]:
        added: dict[str, Any] = {} if self.value is None else {"value": self.value}
        if self.value is not None and self.value_error is not None:
            reach = _Z * self.value_error
            added |= {"low": (self.value - reach).round(10), "high": (self.value + reach).round(10)}
        if self.probabilities is not None:
            added["probability"] = self.probability.round(_DECIMALS)
        if self.method == "truth":
            turn = pl.repeat(None, len(self.level), dtype=pl.Int64, eager=True)
            turn = turn.scatter(self.ask_next, np.arange(1, len(self.ask_next) + 1))
            added |= {"settled": self.settled, "ask_next": turn}
        if self.method == "truth" and self.annotations.gold is not None:
            added["gold"] = self._known
        return added

    @cached_property
    def _known(self) -> NDArray[np.bool_]:
        gold = self.annotations.gold
        return np.zeros(len(self.level), bool) if gold is None else gold != UNLABELLED

    def _by_label(self) -> Iterator[dict[str, float]]:
        """Each item's probabilities: all, or where those would fill the memory, the highest."""
        assert self.probabilities is not None
        labels, listed = self.annotations.labels, np.array(self.annotations.listed)
        whole = self.probabilities.size <= _MOST_IN_A_DICT or len(labels) <= _MOST_LABELS_ABREAST
        for span in spans(len(self.level), 2**20 // len(labels)):
            part = self.probabilities[span].astype(float).round(_DECIMALS)
            kept = np.tile(listed, (len(part), 1)) if whole else np.argsort(-part)[:, :_HIGHEST]
            for levels, row in zip(
                kept.tolist(), np.take_along_axis(part, kept, 1).tolist(), strict=True
            ):
                yield dict(zip(map(labels.__getitem__, levels), row, strict=True))

    def _probabilities(self) -> Iterator[pl.DataFrame]:
        """A column per label, some items at a time."""
        assert self.probabilities is not None
        labels, listed = self.annotations.labels, self.annotations.listed
        for span in spans(len(self.level), 2**21 // len(labels)):
            part = self.probabilities[span].astype(float).round(_DECIMALS)
            part[self.level[span] == UNLABELLED] = np.nan
            yield frame({f"p_{labels[level]}": part[:, level] for level in listed})

    def _with_ids(self) -> Iterator[pl.DataFrame]:
        ids, start = pl.Series("id", self.annotations.items), 0
        for part in self._probabilities():
            yield part.insert_column(0, ids.slice(start, len(part)))
            start += len(part)

    @cached_property
    def items(self) -> tuple[LabelledItem, ...]:
        table = self._items(abreast=False).select(LabelledItem._fields)
        return tuple(map(LabelledItem._make, table.iter_rows()))

    def described(self, item: int) -> list[str]:
        """The id, label, grade or probability, and mark of the item at a position, as text."""
        name, level = self.annotations.items[item], self.level[item]
        mark = "tie" if self.tie[item] else "split" if self.split[item] else ""
        if level == UNLABELLED:
            return [name, "–", "–", mark]
        if self.overrules_all[item]:
            mark = "all overruled"
        if self.method == "truth" and self._known[item]:
            mark = f"{mark}, known answer".removeprefix(", ")
        label = self.annotations.labels[level] if self.value is None else f"{self.value[item]:g}"
        figure = self.grade[item] if self.probabilities is None else self.probability[item]
        return [name, label, "–" if np.isnan(figure) else f"{figure:.2f}", mark]

    def _summary(self) -> Summary:
        rows = map(self.described, range(len(self.level)))
        title = f"{counted(len(self.level), 'item')} labelled by the {self.method} method"
        figure = "Grade" if self.probabilities is None else "Probability"
        return Summary(title, ["Item", "Label", figure, "Raters"], rows)


def labelled(annotations: Annotations, level: Levels, grade: Floats) -> tuple[Levels, Floats]:
    """Take the label and grade off items that nobody rated, and rounding noise off the rest."""
    rated = annotations.rated
    return np.where(rated, level, UNLABELLED), np.where(rated, grade.round(6), np.nan)


def scale_of(annotations: Annotations) -> Floats:
    """The grade of each label: evenly spaced, from 0 for the lowest to 1 for the highest."""
    return np.linspace(0, 1, len(annotations.labels))

"""How well labels from a panel of raters serve the raters who were not on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from dissensus import progress
from dissensus.data.annotations import Annotations, Levels
from dissensus.data.answers import Floats
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.encoders import Encoder
from dissensus.labels.error import rater_disagreements, rater_distances, rater_errors
from dissensus.labels.labelling import Labelling
from dissensus.labels.methods import by_method, check_method, default_method, suited
from dissensus.public import Seed, Tabular, public
from dissensus.readers.given import as_annotations
from dissensus.results import Result, Summary, Tables, frame_of_rows
from dissensus.wording import counted, percent

Measure = Literal["balanced error", "disagreement", "distance"]

_FEWEST_PANELS, _MOST_PANELS = 8, 30
_RATINGS_OVER_ALL_PANELS = 1_500_000  # each panel is a new fit, and a large one varies little
_QUANTILES = {"min": 0, "p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9, "max": 1}
_MOST_ITEMS_FOR_SELECTIVE = 2_000  # beyond this it would take longer than all the others together


class RaterSplit(NamedTuple):
    """The ratings that methods may see, and those of everybody else."""

    training: Annotations
    held_out: Annotations

    @property
    def holds_out(self) -> bool:
        return len(self.held_out.level) > 0


def random_panels(annotations: Annotations, size: int, seed: int = 0) -> Iterator[RaterSplit]:
    """Panels of `size` raters, without end. One seed gives the same ones to every method."""
    raters = annotations.active_raters
    if not 0 < size < len(raters):
        cause = f"A panel of {size} cannot be held apart among {counted(len(raters), 'rater')}"
        raise InputError(cause, "A panel needs at least one rater, and one more outside it")
    rng = np.random.default_rng(seed)
    while True:
        inside = np.isin(annotations.rater, rng.permutation(raters)[:size])
        yield RaterSplit(annotations.keeping(inside), annotations.keeping(~inside))


@dataclass(frozen=True, eq=False)
class Errors:
    """Errors as panels × raters, with NaN where a rater has none."""

    values: Floats

    @property
    def by_panel(self) -> Floats:
        return _mean(self.values, axis=1)

    @property
    def by_rater(self) -> Floats:
        return _mean(self.values, axis=0)

    @property
    def mean(self) -> float:
        """Over raters, then over panels."""
        return float(_mean(self.by_panel, axis=0))

    def quantiles(self, shares: Sequence[float] | Floats) -> Floats:
        """Of all the raters' errors on all the panels."""
        known = self.values[~np.isnan(self.values)]
        if not len(known):
            return np.full(len(shares), np.nan)
        return np.asarray(np.quantile(known, shares, method="inverted_cdf"))

    def to_dict(self, raters: Sequence[str]) -> dict[str, object]:
        return {
            "mean": self.mean,
            **dict(zip(_QUANTILES, self.quantiles(list(_QUANTILES.values())), strict=True)),
            "by_panel": self.by_panel,
            "by_rater": dict(zip(raters, self.by_rater.tolist(), strict=True)),
        }


def _mean(values: Floats, axis: int) -> Floats:
    known = np.count_nonzero(~np.isnan(values), axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(known, known, np.nan))


class PanelErrors(NamedTuple):
    training: Errors
    held_out: Errors

    @classmethod
    def of(cls, panel: RaterSplit, level: Levels) -> Self:
        """The errors of one set of labels, from any source, on both sides of a panel."""
        return cls(*(Errors(rater_errors(side, level)[None]) for side in panel))

    @classmethod
    def measured(cls, panel: RaterSplit, labelling: Labelling, measure: Measure) -> Self:
        if measure == "balanced error":
            return cls.of(panel, labelling.level)
        if labelling.value is None:
            errors = (rater_disagreements(side, labelling.level) for side in panel)
        else:
            errors = (rater_distances(side, labelling.value) for side in panel)
        return cls(*(Errors(each[None]) for each in errors))

    @classmethod
    def stacked(cls, parts: Sequence["PanelErrors"]) -> Self:
        sides = zip(*parts, strict=True)
        return cls(*(Errors(np.vstack([each.values for each in side])) for side in sides))

    def to_dict(self, raters: Sequence[str]) -> dict[str, object]:
        return {side: errors.to_dict(raters) for side, errors in self._asdict().items()}


class Gap(NamedTuple):
    mean: float
    standard_error: float


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """Each method's error on the raters who gave its labels, and on the others.

    Attributes:
        annotations: The ratings.
        panel: How many raters are on each panel.
        panels: How many random panels were drawn.
        methods: By name, the errors of every rater under every panel.
        measure: The kind of error: "balanced error"; for "truth" or for classes "disagreement", the
            share of a rater's ratings that are contradicted; and for continuous ratings
            "distance", as a share of their range.
    """

    _report = "labels"

    annotations: Annotations
    panel: int
    panels: int
    methods: dict[str, PanelErrors]
    measure: Measure = "balanced error"

    @property
    def description(self) -> str:
        others = len(self.annotations.active_raters) - self.panel
        panels = f"{counted(self.panels, 'random panel')} of {counted(self.panel, 'rater')}"
        return f"{self.measure.capitalize()} of labels from {panels}, with {others:,} held out"

    def against_majority(self, method: str) -> Gap:
        """A method's held-out error minus majority's, panel by panel. Below zero is better."""
        majority = self.methods["majority"].held_out.by_panel
        gaps = self.methods[method].held_out.by_panel - majority
        gaps = gaps[~np.isnan(gaps)]
        uncertainty = gaps.std(ddof=1) / np.sqrt(len(gaps)) if len(gaps) > 1 else np.nan
        return Gap(float(_mean(gaps, axis=0)), float(uncertainty))

    def _dict(self) -> dict[str, object]:
        methods = {
            name: {
                **errors.to_dict(self.annotations.raters),
                "against_majority": self.against_majority(name)._asdict(),
            }
            for name, errors in self.methods.items()
        }
        return {
            "panel": self.panel,
            "panels": self.panels,
            "measure": self.measure,
            "methods": methods,
        }

    def _tables(self) -> Tables:
        header = ["method", *PanelErrors._fields, "against_majority", "standard_error"]
        rows = (
            [name, *(side.mean for side in errors), *self.against_majority(name)]
            for name, errors in self.methods.items()
        )
        return {"errors": lambda: frame_of_rows(header, rows)}

    def _summary(self) -> Summary:
        rows = (
            [name, *(percent(side.mean, 1) for side in errors)]
            for name, errors in self.methods.items()
        )
        return Summary(self.description, ["Method", "On the panel", "Held out"], rows)


@public
def evaluate_labels(
    annotations: Tabular,
    methods: Sequence[str] | None = None,
    *,
    panel: int | None = None,
    panels: int | None = None,
    encoder: str | Encoder | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> Evaluation:
    """Label from random panels (half of the raters by default), and score on the other raters.

    A method sees only its panel's ratings, so thresholds and τ are chosen on those alone.
    Majority is always among the methods, as the one to beat.

    Args:
        annotations: A file or frame of items, raters and labels, or `Annotations`.
        methods: Their names. Without it, all that suit the ratings. The first decides the
            measure, since "truth" does not aim at a balanced error.
        panel: How many raters are on each panel.
        panels: How many panels to draw. Without it 30, falling to 8 for very many ratings.
        encoder: A sentence-transformers model, for the texts.
        seed: The same ratings and seed give the same panels.
        reading: Any options of `read_labels`.
    """
    annotations = as_annotations(annotations, reading)
    if panels is None:
        affordable = _RATINGS_OVER_ALL_PANELS // max(len(annotations.level), 1)
        panels = min(max(affordable, _FEWEST_PANELS), _MOST_PANELS)
    if panels < 1:
        raise InputError(
            "There are no panels to evaluate", ("Give ", Option("panels"), " 1 or more")
        )
    if panel is None:
        panel = (len(annotations.active_raters) + 1) // 2
    names = [*(methods or rivals(annotations, default_method(annotations))), "majority"]
    check_method(annotations, names[0], encoder)
    measure = _measure(annotations, names[0])
    found: dict[str, list[PanelErrors]] = {name: [] for name in names}
    drawn = islice(random_panels(_without_gold(annotations), panel, seed), panels)
    for each in progress.track(drawn, "Evaluating on held-out raters", panels):
        for name, errors in found.items():
            labelling = by_method(each.training, name, encoder=encoder, seed=seed)
            errors.append(PanelErrors.measured(each, labelling, measure))
    stacked = {name: PanelErrors.stacked(errors) for name, errors in found.items()}
    return Evaluation(annotations, panel, panels, stacked, measure)


def rivals(annotations: Annotations, method: str) -> list[str]:
    """The methods that answer the same question as this one, their default first."""
    left_out = {
        "selective": len(annotations.items) > _MOST_ITEMS_FOR_SELECTIVE or method == "truth",
        "expert": annotations.expert is None,
        "truth": method != "truth" and "balanced" in suited(annotations),
        "balanced": method == "truth",
        "borda": method == "truth",
    }
    return [name for name in suited(annotations) if not left_out.get(name)]


def _measure(annotations: Annotations, method: str) -> Measure:
    if annotations.continuous:
        return "distance"
    return "balanced error" if annotations.ordered and method != "truth" else "disagreement"


def _without_gold(annotations: Annotations) -> Annotations:
    """Majority has no known answers, so no method may."""
    measured = annotations.continuous and replace(annotations.continuous, gold=None)
    return replace(annotations, gold=None, continuous=measured)

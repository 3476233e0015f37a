"""Each rater's accuracy, what they confuse, and their flag."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import betaincinv

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats
from dissensus.labels.consensus import Consensus
from dissensus.labels.raters.flags import Flag, judge
from dissensus.labels.truth.continuous import ValueModel
from dissensus.labels.truth.fit import checkable
from dissensus.results import frame_of_rows

NEAR = 0.1  # of the range of continuous ratings: a rating so near the item's value is right

_MOST_CONFUSIONS = 3  # per rater
_FEWEST_CONFUSED = 3  # items


class Range(NamedTuple):
    """An estimate with its 95% interval."""

    estimate: float
    low: float
    high: float


class Confusion(NamedTuple):
    """So many `times`, an item whose likeliest label is `truth` was `given` another."""

    truth: str
    given: str
    times: int
    items: int


class Gold(NamedTuple):
    right: int
    items: int


class Rater(NamedTuple):
    id: str
    ratings: int
    accuracy: Range  # NaN where no rating of theirs could be checked
    flag: Flag | None
    minority: bool  # departs from the rest together with others, which is no fault
    same_as: tuple[str, ...]  # raters whose answers are so like theirs that they count once
    confuses: tuple[Confusion, ...]
    gold: Gold | None
    bias: float | None  # of continuous ratings
    noise: float | None

    def to_dict(self) -> dict[str, object]:
        return self._asdict() | {
            "accuracy": self.accuracy._asdict(),
            "confuses": [each._asdict() for each in self.confuses],
            "gold": self.gold and self.gold._asdict(),
        }


@dataclass(frozen=True)
class Raters:
    each: tuple[Rater, ...]
    judged: int  # how many had enough ratings to be flagged
    confusions: tuple[Confusion, ...]  # of all together, the commonest first
    copies: int  # ratings that only repeat those of a rater in `same_as`

    def to_frame(self) -> pl.DataFrame:
        header = ["id", "ratings", "accuracy", "low", "high", "flag", "minority", "same_as"]
        header += ["confuses", "with", "gold_right", "gold_items", "bias", "noise"]
        rows = (
            [
                *(each.id, each.ratings, *each.accuracy, each.flag, each.minority),
                ", ".join(each.same_as) or None,
                *(each.confuses[0][:2] if each.confuses else (None, None)),
                *(each.gold or (None, None)),
                *(each.bias, each.noise),
            ]
            for each in self.each
        )
        return frame_of_rows(header, rows)


def assess(annotations: Annotations, consensus: Consensus) -> Raters:
    model, names = consensus.model, annotations.raters
    verdicts = judge(model.annotations, model.held_out)
    same_as: dict[int, list[str]] = {}
    for first, second, *_ in consensus.counted_once:
        same_as.setdefault(first, []).append(names[second])
        same_as.setdefault(second, []).append(names[first])
    copying = (rater for pair in consensus.copies for rater in (pair.first, pair.second))
    flags: dict[int, Flag] = verdicts.flags | dict.fromkeys(copying, "copying")
    checked = checkable(model.annotations)[annotations.item]
    pooled: tuple[Confusion, ...] = ()
    confuses: dict[int, list[Confusion]] = {}
    bias = noise = _figures(np.full(len(names), np.nan))
    if isinstance(model, ValueModel):
        right = _near(annotations, model)
        bias, noise = _figures(model.bias), _figures(model.noise)
    else:
        right = model.probabilities[annotations.item, annotations.level].astype(np.float64)
        pooled, confuses = _confusions(annotations.keeping(checked), model.levels)
    columns = (
        names,
        annotations.rater_sizes.tolist(),
        _accuracy(annotations, checked, right),
        [flags.get(rater) for rater in range(len(names))],
        [rater in verdicts.minority and rater not in flags for rater in range(len(names))],
        [tuple(same_as.get(rater, ())) for rater in range(len(names))],
        [tuple(confuses.get(rater, ())) for rater in range(len(names))],
        _on_gold(annotations, right),
        bias,
        noise,
    )
    copies = len(annotations.level) - len(model.annotations.level)
    return Raters(tuple(map(Rater, *columns)), verdicts.judged, pooled, copies)


def _figures(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else float(f"{value:.4g}") for value in values.tolist()]


def _near(annotations: Annotations, model: ValueModel) -> Floats:
    assert annotations.continuous
    gaps = abs(annotations.continuous.values - model.value[annotations.item])
    return np.asarray(gaps <= NEAR * np.ptp(model.measured.edges), np.float64)


def _accuracy(annotations: Annotations, checked: NDArray[np.bool_], right: Floats) -> list[Range]:
    """The expected share of right answers, in Jeffreys's interval.

    Where the truth is in doubt, ratings tell less about their rater. So they are counted at the
    share of their information that is not missing (Louis, 1982).
    """
    rater, raters = annotations.rater[checked], len(annotations.raters)
    tries = np.bincount(rater, minlength=raters).astype(float)
    tries[tries == 0] = np.nan
    share = np.bincount(rater, right[checked], raters) / tries
    missing = np.bincount(rater, (right * (1 - right))[checked], raters) / np.maximum(
        tries * share * (1 - share), 1e-9
    )
    worth = tries * np.clip(1 - missing, 0.05, 1)
    low, high = (
        betaincinv(worth * share + 0.5, worth * (1 - share) + 0.5, p) for p in (0.025, 0.975)
    )
    columns = share, np.minimum(low, share), np.maximum(high, share)
    return list(map(Range, *(column.round(4).tolist() for column in columns)))


def _on_gold(annotations: Annotations, right: Floats) -> list[Gold | None]:
    raters = len(annotations.raters)
    if annotations.gold is None:
        return [None] * raters
    known = annotations.gold[annotations.item] != UNLABELLED
    hits = np.bincount(annotations.rater[known & (right > 0.5)], minlength=raters)
    tries = np.bincount(annotations.rater[known], minlength=raters)
    return list(map(Gold, hits.tolist(), tries.tolist()))


def _confusions(
    annotations: Annotations, levels: Levels
) -> tuple[tuple[Confusion, ...], dict[int, list[Confusion]]]:
    """Everybody's together, and each rater's commonest few."""
    labels = pl.Series(annotations.labels)
    columns = {
        "rater": annotations.rater,
        "truth": levels[annotations.item],
        "given": annotations.level,
    }
    counts = pl.DataFrame(columns).group_by(*columns).agg(times=pl.len().cast(pl.Int64))

    def listed(table: pl.DataFrame, *by: str) -> pl.DataFrame:
        sized = table.with_columns(items=pl.col("times").sum().over(*by, "truth"))
        wrong = sized.filter(
            pl.col("truth") != pl.col("given"), pl.col("times") >= _FEWEST_CONFUSED
        )
        ranked = wrong.sort(-pl.col("times"), "truth", "given")
        named = (labels.gather(ranked[name]).alias(name) for name in ("truth", "given"))
        return ranked.with_columns(named).select(*by, *Confusion._fields)

    pooled = listed(counts.group_by("truth", "given").agg(pl.col("times").sum()))
    by_rater: dict[int, list[Confusion]] = {}
    for rater, *row in listed(counts, "rater").group_by("rater").head(_MOST_CONFUSIONS).iter_rows():
        by_rater.setdefault(rater, []).append(Confusion(*row))
    return tuple(map(Confusion._make, pooled.iter_rows())), by_rater

"""Where groups of raters read items differently.

Two tests, neither of which assumes a right answer. For an attribute: do raters agree more with
their own group than with the others, beyond what shuffling the raters among the groups gives? Each
rater's usual agreement is taken off first, or a few careless ones would drown the difference. For
an item: does one group give a label more often than the other raters (Fisher's exact test)? Of the
items found for an attribute, about one in twenty is expected to be chance (Benjamini and Hochberg).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.annotations import Annotations
from dissensus.data.answers import Floats, Positions
from dissensus.data.votes import NONE, Grouping

FEWEST_ON_A_SIDE = 5  # raters of an item, in the group and outside it
SIGNIFICANCE = 0.05

_SHUFFLES = 399
_MOST_RATINGS = 50_000  # for the shuffles


class Difference(NamedTuple):
    """On one item, `gave` of the group's `raters` gave the label, against the others'.

    On a scale of three or more labels, that is the label or any on its `side`.
    """

    item: str
    group: str
    label: str
    side: str | None  # "higher" or "lower"
    gave: int
    raters: int
    others_gave: int
    others: int
    p: float


class Attribute(NamedTuple):
    name: str
    within: float  # how often two raters of one group agree on an item
    between: float  # and two of different groups
    p: float
    tested: int  # items with enough raters on two sides
    differences: tuple[Difference, ...]  # the clearest first

    @property
    def divides(self) -> bool:
        return self.p <= SIGNIFICANCE

    def to_dict(self) -> dict[str, object]:
        return self._asdict() | {"differences": [each._asdict() for each in self.differences]}


def compare_groups(annotations: Annotations, seed: int = 0) -> tuple[Attribute, ...]:
    found = []
    for name, grouping in progress.track(annotations.attributes.items(), "Comparing the groups"):
        grouped = annotations.keeping(grouping.group[annotations.rater] != NONE)
        overall = _agreement(grouped, grouping, np.random.default_rng(seed))
        found.append(Attribute(name, *overall, *_differences(grouped, grouping)))
    return tuple(found)


def _agreement(
    annotations: Annotations, grouping: Grouping, rng: np.random.Generator
) -> tuple[float, float, float]:
    share = _MOST_RATINGS / max(len(annotations.level), 1)
    sample = annotations.keeping((rng.random(len(annotations.items)) < share)[annotations.item])
    met, said = (
        np.unique(cell, return_inverse=True)[1]
        for cell in (sample.item, sample.item * np.int64(len(sample.labels)) + sample.level)
    )
    others, agreeing, groups = _others(met), _others(said), len(grouping.names)
    agreed, meetings = (np.bincount(sample.rater, each) for each in (agreeing, others))
    usual = (agreed / np.maximum(meetings, 1))[sample.rater]

    def rates(group: Positions, expected: Floats | float = 0.0) -> Floats:
        """Within and between groups, less what is `expected` of each of a pair's two ratings."""
        pairs, alike = (_others(cell * groups + group[sample.rater]) for cell in (met, said))
        sides = (pairs, alike), (others - pairs, agreeing - alike)
        return np.array([np.sum(a - 2 * expected * n) / (n.sum() or np.nan) for n, a in sides])

    within, between = rates(grouping.group)
    if np.isnan(within - between):
        return float(within), float(between), np.nan
    gap = np.subtract(*rates(grouping.group, usual))
    active, shuffled, as_large = sample.active_raters, grouping.group.copy(), 1
    for _ in range(_SHUFFLES):
        shuffled[active] = rng.permutation(shuffled[active])
        as_large += not np.subtract(*rates(shuffled, usual)) < gap - 1e-12
    return round(float(within), 4), round(float(between), 4), as_large / (_SHUFFLES + 1)


def _others(cell: Positions) -> Positions:
    """For each rating, how many others share its cell."""
    return np.bincount(cell)[cell] - 1


def _differences(
    annotations: Annotations, grouping: Grouping
) -> tuple[int, tuple[Difference, ...]]:
    """How many items could be tested, and on each that differs the group that differs most."""
    items = np.flatnonzero(annotations.item_sizes >= 2 * FEWEST_ON_A_SIDE)
    sizes, readings = annotations.item_sizes[items], _readings(annotations)
    totals = _counted(annotations, items)
    best: dict[int, Difference] = {}
    tests = np.zeros(len(items))
    for group in np.flatnonzero(grouping.sizes >= FEWEST_ON_A_SIDE):
        members = annotations.keeping(grouping.group[annotations.rater] == group)
        inside, gave = members.item_sizes[items], _counted(members, items)
        enough = np.minimum(inside, sizes - inside) >= FEWEST_ON_A_SIDE
        open_ = enough[:, None] & (totals > 0) & (totals < sizes[:, None])
        # With two groups and two labels, one group's Yes and the other's No are one test.
        tests += np.maximum(open_.sum(axis=1), enough) / (
            1 + (len(grouping.names) == len(readings) == 2)
        )
        row, reading = np.nonzero(open_ & (gave * sizes[:, None] > totals * inside[:, None]))
        table = gave[row, reading], inside[row], totals[row, reading], sizes[row]
        for at, n, p, own, raters, total, size in zip(
            *(each.tolist() for each in (row, reading, _fisher(*table), *table)), strict=True
        ):
            if p < SIGNIFICANCE and (at not in best or p < best[at].p * (1 - 1e-9)):
                where = annotations.items[items[at]], grouping.names[group], *readings[n]
                best[at] = Difference._make([*where, own, raters, total - own, size - raters, p])
    ranked = sorted(
        (each._replace(p=each.p * tests[at]) for at, each in best.items()), key=_clearest
    )
    tested = int(np.count_nonzero(tests))
    passing = [n for n, each in enumerate(ranked, 1) if each.p <= SIGNIFICANCE * n / tested]
    kept = ranked[: max(passing, default=0)]
    return tested, tuple(each._replace(p=float(f"{each.p:.3g}")) for each in kept)


def _clearest(difference: Difference) -> tuple[float, str]:
    return difference.p, difference.item


def _fisher(gave: Positions, raters: Positions, total: Positions, size: Positions) -> Floats:
    """The chance that so many of the item's ratings of a label, or more, fall in the group."""
    from scipy.stats import hypergeom

    tables, which = np.unique(np.c_[gave - 1, size, total, raters], axis=0, return_inverse=True)
    return np.asarray(hypergeom.sf(*tables.T))[which]


def _readings(annotations: Annotations) -> list[tuple[str, str | None]]:
    """What a group may give more often: a label, or on a longer scale a label and its side."""
    labels = annotations.labels
    if not annotations.ordered or len(labels) == 2:
        return [(label, None) for label in labels]
    return [
        *((label, "lower") for label in labels[:-1]),
        *((label, "higher") for label in labels[1:]),
    ]


def _counted(annotations: Annotations, items: Positions) -> NDArray[np.int64]:
    """Items × `_readings`: how many ratings each has."""
    counts = annotations.item_counts[items].astype(np.int64)
    if not annotations.ordered or counts.shape[1] == 2:
        return counts
    at_most = counts.cumsum(axis=1)
    return np.hstack([at_most[:, :-1], at_most[:, -1:] - at_most[:, :-1]])

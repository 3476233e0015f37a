"""The plain counts that people expect beside a ranking, such as first choices or mean scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from dissensus.data.answers import Comparisons, SparseScores
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.graphs import Mask
from dissensus.ranking.scale import Scale, scale_of
from dissensus.ranking.support import Reals, Support, is_cast, is_ranked, listed
from dissensus.results import FrozenDict

if TYPE_CHECKING:
    from dissensus.ranking.estimates.merit import Merit

Count = Literal[
    "approvals",
    "first_choices",
    "points",
    "supporters",
    "mean",
    "adjusted_mean",
    "merit",
    "win_share",
    "won",
    "lost",
    "votes",
]

_FEW, _FAR_FEWER = 10, 4


@dataclass(frozen=True, eq=False)
class Counts:
    """Arrays follow the items. Means are on the voters' own scale, whichever end is better.

    Attributes:
        columns: The counts that suit this kind of ballot.
        main: The one that best orders the items, if any does.
        strength: That count, turned so that higher is better.
        thin: Which items have too few votes to be placed beside the rest.
        scale: That of the means.
        first_place: The points that a first place is worth.
    """

    columns: Mapping[Count, Reals]
    main: Count | None
    strength: Reals
    thin: Mask
    scale: Scale | None = None
    first_place: int | None = None

    @property
    def differ(self) -> bool:
        """Whether there is more to show than one number of votes for every item."""
        return any(name != "votes" or np.ptp(cells) for name, cells in self.columns.items())

    def table(self) -> dict[str, list[object]]:
        """The columns, whole where they can be."""
        return {
            name: (cells.astype(int) if (cells % 1 == 0).all() else cells.round(4)).tolist()
            for name, cells in self.columns.items()
        }


def counts_of(preferences: Preferences) -> Counts:
    size = len(preferences.items)
    if not preferences.has_ballots:
        return Counts(FrozenDict(), None, np.zeros(size), np.zeros(size, dtype=bool))
    if is_cast(preferences):
        return counts_of_support(preferences, Support.of(preferences))
    answers, votes = preferences.answers, votes_per_item(preferences)
    thin = frozen(_thin(votes))
    if isinstance(answers, Comparisons):
        return Counts(FrozenDict(_record(preferences, answers)), None, np.zeros(size), thin)
    rows, scale = answers.entries(), scale_of(preferences)
    if is_ranked(preferences) and len(rows.item) == size * len(preferences.voters):
        return counts_of_support(preferences, Support.of(preferences))
    columns: dict[Count, Reals] = {}
    strength = np.zeros(size)
    if is_ranked(preferences):
        columns["first_choices"] = _first_choices(preferences, rows)
    if scale is not None:
        weights = preferences.weights[rows.voter].astype(float)
        mass = np.bincount(rows.item, weights, size)
        mean = np.bincount(rows.item, weights * rows.score, size) / np.where(mass, mass, np.nan)
        columns["mean"], strength = scale.shown(mean), np.nan_to_num(mean.round(9), nan=-np.inf)
    columns["votes"] = votes
    return Counts(FrozenDict(columns), "mean" if scale else None, strength, thin, scale)


def with_merit(counts: Counts, merit: "Merit") -> Counts:
    """With the means that allow for each voter's harshness, which then order the items."""
    assert counts.scale
    columns: dict[Count, Reals] = {
        name: cells for name, cells in counts.columns.items() if name != "votes"
    }
    columns["adjusted_mean"], columns["merit"] = map(
        counts.scale.shown, [merit.adjusted, merit.mean]
    )
    columns["votes"] = counts.columns["votes"]
    return replace(counts, columns=FrozenDict(columns), main="merit", strength=merit.mean.round(9))


def counts_of_support(preferences: Preferences, support: Support) -> Counts:
    columns: dict[Count, Reals] = {}
    if support.first_place is not None:
        columns["first_choices"] = _first_choices(preferences, listed(preferences))
    columns[support.given] = support.totals
    if support.given == "points" and support.supporters.min() < support.weights.sum().round(6):
        columns["supporters"] = support.supporters
    thin = np.zeros(len(preferences.items), dtype=bool)
    return Counts(
        FrozenDict(columns), support.given, support.totals, thin, None, support.first_place
    )


def _first_choices(preferences: Preferences, rows: SparseScores) -> Reals:
    """The ballots that put an item alone in first place."""
    highest = np.full(len(preferences.voters), -np.inf, dtype=rows.score.dtype)
    np.maximum.at(highest, rows.voter, rows.score)
    first = np.flatnonzero(rows.score == highest[rows.voter])
    voter = rows.voter[first]
    weights = preferences.weights[voter] * (np.bincount(voter)[voter] == 1)
    units = np.bincount(rows.item[first], weights, len(preferences.items))
    return np.asarray(units * float(preferences.unit)).round(6)


def _record(preferences: Preferences, answers: Comparisons) -> dict[Count, Reals]:
    weights = preferences.weights[answers.voter] * float(preferences.unit)

    def ending(outcome: int) -> Reals:
        sides = [(answers.first, outcome), (answers.second, -outcome)]
        size = len(preferences.items)
        each = [np.bincount(side, weights * (answers.outcome == n), size) for side, n in sides]
        return np.asarray(each[0] + each[1], dtype=float).round(6)

    return {"won": ending(1), "lost": ending(-1), "votes": votes_per_item(preferences)}


def _thin(votes: Reals) -> Mask:
    """Under 10 votes, and under a quarter of what is usual; or one, where most items have more."""
    usual = float(np.median(votes))
    return np.asarray((votes < min(_FEW, usual / _FAR_FEWER)) | (votes <= 1) & (usual >= 2))

"""The plain counts that people expect beside a ranking, such as first choices or mean scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, ScoreGrid, SparseScores
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.graphs import Mask
from dissensus.ranking.scale import Scale, scale_of
from dissensus.ranking.support import Given, Reals, Support, is_cast, is_ranked, listed
from dissensus.ranking.tally import DeferredTally, Tally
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
            name: list(map(int, cells)) if (cells % 1 == 0).all() else cells.round(4).tolist()
            for name, cells in self.columns.items()
        }


def counts_of(preferences: Preferences, tally: Tally | None = None) -> Counts:
    """The preferences' `tally`, if it is at hand, saves sorting each ballot for its points."""
    size = len(preferences.items)
    if not preferences.has_ballots:
        return Counts(FrozenDict(), None, np.zeros(size), np.zeros(size, dtype=bool))
    answers, ranked = preferences.answers, is_ranked(preferences)
    if ranked and isinstance(answers, ScoreGrid) and not np.isnan(answers.scores).any():
        return _of_rankings(preferences, answers.scores, tally or DeferredTally.of(preferences))
    if is_cast(preferences):
        return counts_of_support(preferences, Support.of(preferences))
    votes = votes_per_item(preferences)
    thin = frozen(too_few(votes))
    if isinstance(answers, Comparisons):
        return Counts(FrozenDict(_record(preferences, answers)), None, np.zeros(size), thin)
    columns: dict[Count, Reals] = {"first_choices": _first_choices(preferences)} if ranked else {}
    strength, scale = np.zeros(size), scale_of(preferences)
    if scale is not None:
        mean = _means(preferences, answers)
        columns["mean"], strength = scale.shown(mean), np.nan_to_num(mean.round(9), nan=-np.inf)
    columns["votes"] = votes
    return Counts(FrozenDict(columns), "mean" if scale else None, strength, thin, scale)


def _means(preferences: Preferences, answers: ScoreGrid | SparseScores) -> Reals:
    weights, size = preferences.weights.astype(float), len(preferences.items)
    if isinstance(answers, ScoreGrid):
        given = ~np.isnan(answers.scores)
        sums, mass = (
            _summed(weights, cells) for cells in (np.where(given, answers.scores, 0), given)
        )
    else:
        each = weights[answers.voter]
        sums = np.bincount(answers.item, each * answers.score, size).astype(float)
        mass = np.bincount(answers.item, each, size).astype(float)
    return np.asarray(sums / np.where(mass, mass, np.nan))


def _summed(weights: Reals, grid: NDArray[Any]) -> Reals:
    return np.asarray(np.einsum("v,vi->i", weights, grid))


def _of_rankings(preferences: Preferences, scores: Reals, tally: Tally) -> Counts:
    """The totals of `Support`, from an item's place being (items + 1 − its net wins) / 2."""
    weights, size = preferences.weights * float(preferences.unit), len(preferences.items)
    places = (tally.total * (size + 1) - np.array(tally.net_wins, float)) / 2 * float(tally.unit)
    beyond: Reals = np.zeros(size)
    longest, supporters = size, beyond + weights.sum()
    if preferences.last_place is not None:  # an unlisted item gets nothing for its place
        unlisted = scores == preferences.last_place
        lengths = size - np.count_nonzero(unlisted, axis=1)
        longest, supporters = int(lengths.max()), _summed(weights, ~unlisted)
        beyond = _summed(weights * (longest + 1 - (lengths + 1 + size) / 2), unlisted)
    points = (weights.sum() * (longest + 1) - places - beyond).round(6) + 0.0
    return _cast(preferences, "points", points, supporters.round(6), longest)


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
    return _cast(
        preferences, support.given, support.totals, support.supporters, support.first_place
    )


def _cast(
    preferences: Preferences,
    given: Given,
    totals: Reals,
    supporters: Reals,
    first_place: int | None,
) -> Counts:
    columns: dict[Count, Reals] = {}
    if first_place is not None:
        columns["first_choices"] = _first_choices(preferences)
    columns[given] = totals
    if given == "points" and supporters.min() < round(preferences.voter_count, 6):
        columns["supporters"] = supporters
    return Counts(
        FrozenDict(columns), given, totals, np.zeros(len(totals), bool), None, first_place
    )


def _first_choices(preferences: Preferences) -> Reals:
    """The ballots that put an item alone in first place."""
    answers, weights = preferences.answers, preferences.weights * float(preferences.unit)
    if isinstance(answers, ScoreGrid):
        highest = np.fmax.reduce(answers.scores, axis=1)
        highest[highest == preferences.last_place] = np.nan
        voter, item = np.divmod(
            np.flatnonzero(answers.scores == highest[:, None]), len(preferences.items)
        )
    else:
        rows, highest = listed(preferences), np.full(len(weights), -np.inf)
        np.maximum.at(highest, rows.voter, rows.score)
        first = rows.score == highest[rows.voter]
        voter, item = rows.voter[first], rows.item[first]
    alone = weights[voter] * (np.bincount(voter)[voter] == 1)
    return np.asarray(np.bincount(item, alone, len(preferences.items)), dtype=float).round(6)


def _record(preferences: Preferences, answers: Comparisons) -> dict[Count, Reals]:
    weights = preferences.weights[answers.voter] * float(preferences.unit)

    def ending(outcome: int) -> Reals:
        sides = [(answers.first, outcome), (answers.second, -outcome)]
        size = len(preferences.items)
        each = [np.bincount(side, weights * (answers.outcome == n), size) for side, n in sides]
        return np.asarray(each[0] + each[1], dtype=float).round(6)

    return {"won": ending(1), "lost": ending(-1), "votes": votes_per_item(preferences)}


def too_few(votes: Reals) -> Mask:
    """Under 10 votes, and under a quarter of what is usual; or one, where most items have more."""
    usual = float(np.median(votes))
    return np.asarray((votes < min(_FEW, usual / _FAR_FEWER)) | (votes <= 1) & (usual >= 2))

"""What the intervals support: common ground, divisive statements, and what sets a group apart."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from dissensus.data.arrays import frozen
from dissensus.landscape.approval import Approval, Rates, interval
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.results import FrozenDict

MIN_VOTES = 7
"""The agrees and disagrees that a statement needs before anything is said of it."""
MIN_VOTES_IN_GROUP = 2
CLEAR_MAJORITY = 0.6
CLEAR_GAP = 0.1

_WELL_ATTESTED = 2 * MIN_VOTES  # statements with fewer votes come last in every list


@dataclass(frozen=True, eq=False)
class Difference:
    """A group's approval minus that of the other groups together, on every statement."""

    estimate: Rates
    low: Rates
    high: Rates


class Gap(NamedTuple):
    """Two groups whose intervals lie clearly apart on a statement, which is given by position."""

    statement: int
    higher: str
    lower: str


@dataclass(frozen=True)
class Findings:
    """Ids of statements, the best supported first."""

    agree: tuple[str, ...]  # common ground
    disagree: tuple[str, ...]  # shared rejection
    divisive: tuple[str, ...]
    distinctive: Mapping[str, tuple[str, ...]]  # by group
    too_few_votes: tuple[str, ...]

    def among(self, statements: Collection[str]) -> Self:
        """The findings about some of the statements."""
        wanted = set(statements)

        def kept(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(id_ for id_ in ids if id_ in wanted)

        distinctive = FrozenDict({name: kept(ids) for name, ids in self.distinctive.items()})
        return type(self)(
            kept(self.agree),
            kept(self.disagree),
            kept(self.divisive),
            distinctive,
            kept(self.too_few_votes),
        )

    def verdicts(self) -> dict[str, str]:
        """The one thing that can be said of each statement about which anything can."""
        lists = {
            "common ground": self.agree,
            "shared rejection": self.disagree,
            "divisive": self.divisive,
            "too few votes": self.too_few_votes,
        }
        return {id_: verdict for verdict, ids in lists.items() for id_ in ids}


def differences(groups: Mapping[str, Approval]) -> dict[str, Difference]:
    """How each group differs from the rest of those who are in a group."""
    found = {}
    for name, own in groups.items():
        others = [group for group in groups.values() if group is not own]
        # A group weighs as much as it has members who would take a side.
        weights = np.array([g.size * (g.sides + 1) / (g.sides + g.passes + 1) for g in others])
        shares = list(zip(others, weights / weights.sum(axis=0), strict=True))
        estimate = own.estimate - sum(group.estimate * share for group, share in shares)
        low, high = interval(own.draws - sum(group.draws * share for group, share in shares))
        found[name] = Difference(frozen(estimate), frozen(low), frozen(high))
    return found


def widest_gap(groups: Mapping[str, Approval]) -> Gap | None:
    """Where the groups of one attribute differ most, if they clearly differ anywhere."""
    large = {name: group for name, group in groups.items() if group.size >= SMALLEST_GROUP}
    if not large:
        return None
    lows = np.array([np.where(g.sides >= MIN_VOTES, g.low, 0) for g in large.values()])
    highs = np.array([np.where(g.sides >= MIN_VOTES, g.high, 1) for g in large.values()])
    gaps = lows.max(axis=0) - highs.min(axis=0)
    at, names = int(gaps.argmax()), list(large)
    if gaps[at] <= CLEAR_GAP:
        return None
    return Gap(at, names[lows[:, at].argmax()], names[highs[:, at].argmin()])


def _least_share(votes: NDArray[np.intp], overall: Approval) -> Rates:
    """The least share that one side has by the counted votes alone, with no model.

    That is its one-sided 95% bound, or what it keeps if all who were not asked oppose it.
    """
    likely = np.where(votes > 0, betaincinv(votes.clip(1), overall.sides - votes + 1, 0.05), 0)
    return np.asarray(np.maximum(likely, votes / overall.possible_sides.clip(1)))


def decide(
    statements: tuple[str, ...],
    overall: Approval,
    groups: Mapping[str, Approval],
    apart: Mapping[str, Difference],
    bloc_lead: NDArray[np.intp] | None = None,
) -> Findings:
    """Sort the statements by what their 95% intervals allow one to say.

    `bloc_lead` is the agrees minus the disagrees of a bloc that is too small to be a group.
    """
    enough = overall.sides >= overall.possible_sides.clip(1, MIN_VOTES)

    def listed(holds: NDArray[np.bool_], support: Rates) -> tuple[str, ...]:
        order = np.lexsort((-support, overall.sides < _WELL_ATTESTED))
        return tuple(statements[position] for position in order[(holds & enough)[order]])

    parts = list(groups.values()) or [overall]
    lows, highs = np.array([part.low for part in parts]), np.array([part.high for part in parts])
    # The model alone never speaks for a group, nor against the votes that were counted.
    heard = np.array([part.sides >= min(MIN_VOTES_IN_GROUP, part.size) for part in parts])
    shared = heard.all(axis=0) & (overall.sides >= overall.passes)
    leads = [part.agree - part.disagree for part in parts]
    leads += [] if bloc_lead is None else [bloc_lead]
    liked = shared & (np.min(leads, axis=0) >= 0) & (overall.low >= CLEAR_MAJORITY)
    disliked = shared & (np.max(leads, axis=0) <= 0) & (overall.high <= 1 - CLEAR_MAJORITY)
    least = np.minimum(lows.min(axis=0), _least_share(overall.agree, overall))
    most = np.maximum(highs.max(axis=0), 1 - _least_share(overall.disagree, overall))
    for_, against = np.where(heard, lows, 0).max(axis=0), np.where(heard, highs, 1).min(axis=0)
    distinctive = {}
    for row, (name, difference) in enumerate(apart.items()):
        gap = np.maximum(difference.low, -difference.high)
        distinctive[name] = listed(heard[row] & (heard.sum(axis=0) > 1) & (gap > CLEAR_GAP), gap)
    return Findings(
        agree=listed(liked & (least > 0.5), least),
        disagree=listed(disliked & (most < 0.5), -most),
        divisive=listed(
            (for_ > 0.5) & (against < 0.5) & (for_ - against > CLEAR_GAP), for_ - against
        ),
        distinctive=FrozenDict(distinctive),
        too_few_votes=tuple(statements[position] for position in np.flatnonzero(~enough)),
    )

"""What the intervals support: common ground, divisive statements, and what sets a group apart."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from dissensus.data.arrays import frozen
from dissensus.landscape.approval import Approval, Rates
from dissensus.results import FrozenDict

MIN_VOTES = 7
"""The agrees and disagrees that a statement needs before anything is said of it."""
CLEAR_MAJORITY = 0.6
CLEAR_GAP = 0.1

_HARDLY_ASKED = 0.25  # a group's share that was asked, against that of the group most asked
_BEYOND_CHANCE = 2.58  # standard errors
_WELL_ATTESTED = 2 * MIN_VOTES  # statements with fewer votes come last in every list


@dataclass(frozen=True, eq=False)
class Difference:
    """A group's approval minus that of the other groups together, on every statement."""

    estimate: Rates
    low: Rates
    high: Rates


@dataclass(frozen=True)
class Findings:
    """Ids of statements, the best supported first."""

    agree: tuple[str, ...]  # common ground
    disagree: tuple[str, ...]  # shared rejection
    divisive: tuple[str, ...]
    distinctive: Mapping[str, tuple[str, ...]]  # by group
    too_few_votes: tuple[str, ...]

    @property
    def claims(self) -> set[str]:
        """The statements that have a verdict."""
        return {*self.agree, *self.disagree, *self.divisive}

    def shared_with(self, other: Self) -> set[str]:
        """The statements on which both reach the same verdict."""
        ours, theirs = self.verdicts(), other.verdicts()
        return {id_ for id_ in self.claims if ours[id_] == theirs.get(id_)}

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
    """How each group differs from the rest of those who are in a group.

    The interval is built from the groups' own (Zou and Donner's MOVER, 2008).
    """
    found = {}
    for name, own in groups.items():
        others = [group for group in groups.values() if group is not own]
        # A group weighs as much as it has members who would take a side.
        weights = np.array([group.say.total for group in others]) + 1e-9
        weights /= weights.sum(axis=0)
        estimates, lows, highs = (
            weights * [getattr(group, figure) for group in others]
            for figure in ("estimate", "low", "high")
        )
        estimate = own.estimate - estimates.sum(axis=0)
        below = (own.estimate - own.low) ** 2 + np.sum((highs - estimates) ** 2, axis=0)
        above = (own.high - own.estimate) ** 2 + np.sum((estimates - lows) ** 2, axis=0)
        low, high = estimate - np.sqrt(below), estimate + np.sqrt(above)
        # What is unknown is no random error, so it adds up in full.
        unknown = np.any([group.not_asked > 0 for group in groups.values()], axis=0)
        low = np.where(unknown, own.low - highs.sum(axis=0), low)
        high = np.where(unknown, own.high - lows.sum(axis=0), high)
        found[name] = Difference(*(frozen(figure.round(4)) for figure in (estimate, low, high)))
    return found


def outweighed_by_passes(groups: Sequence[Approval]) -> NDArray[np.bool_]:
    """By group and statement, where a majority in favour may be an effect of polite passes.

    That is where a group passed more often than the others beyond chance (a z-test of two
    proportions), and the surplus is more than the lead of its agrees over its disagrees.
    """
    passes = np.array([group.passes for group in groups])
    cast = passes + [group.sides for group in groups]
    others = cast.sum(axis=0) - cast
    surplus = passes - cast * (passes.sum(axis=0) - passes) / others.clip(1)
    rate = passes.sum(axis=0) / cast.sum(axis=0).clip(1)
    error = np.sqrt(rate * (1 - rate) * cast * (1 + cast / others.clip(1)))
    lead = np.array([group.agree - group.disagree for group in groups])
    unusual = (others > 0) & (surplus > _BEYOND_CHANCE * error)
    return np.asarray(unusual & (lead > 0) & (surplus > lead))


def _least_share(side: Rates, overall: Approval) -> Rates:
    """The least share that one side has by the counted votes alone, with no model.

    That is its one-sided 95% bound, or what it keeps if all who did not vote oppose it.
    """
    votes, belief = overall.evidence.agree + overall.evidence.disagree, overall.belief
    likely = np.where(side > 0, betaincinv(side.clip(1e-9), votes - side + 1, 0.05), 0)
    certain = belief.least if side is overall.evidence.agree else 1 - belief.most
    return np.asarray(np.maximum(likely, certain))


def decide(
    statements: tuple[str, ...],
    overall: Approval,
    groups: Mapping[str, Approval],
    bloc_lead: Rates | None = None,
    *,
    among_asked: bool = False,
) -> Findings:
    """Sort the statements by what their 95% intervals allow one to say.

    `bloc_lead` is the agrees minus the disagrees of a bloc that is too small to be a group. With
    `among_asked`, the findings are about those who were asked, on statements that some were not.
    """
    sides = overall.evidence.sides
    enough = sides >= (overall.possible_sides - overall.sides + sides).clip(1, MIN_VOTES)
    wanted = overall.not_asked > 0 if among_asked else np.ones(len(sides), bool)
    parts = list(groups.values()) or [overall]
    present = np.ones((len(parts), len(sides)), bool)
    if among_asked:
        shares = np.array([1 - part.not_asked / part.size for part in parts])
        present = shares >= _HARDLY_ASKED * shares.max(axis=0)
        overall, parts = overall.among_asked, [part.among_asked for part in parts]

    def listed(holds: NDArray[np.bool_], support: Rates) -> tuple[str, ...]:
        order = np.lexsort((-support, sides < _WELL_ATTESTED))
        return tuple(statements[position] for position in order[(holds & enough & wanted)[order]])

    lows, highs = np.array([part.low for part in parts]), np.array([part.high for part in parts])
    # The model alone never speaks for a group, nor against the votes that were counted.
    heard = present & [part.heard for part in parts] & ~outweighed_by_passes(parts)
    shared = np.all(heard, axis=0, where=present) & (overall.sides >= overall.passes)
    leads = [*(present * [part.evidence.agree - part.evidence.disagree for part in parts])]
    leads += [] if bloc_lead is None else [bloc_lead]
    liked = shared & (np.min(leads, axis=0) >= 0) & (overall.low >= CLEAR_MAJORITY)
    disliked = shared & (np.max(leads, axis=0) <= 0) & (overall.high <= 1 - CLEAR_MAJORITY)
    least, most = (
        lows.min(axis=0, where=present, initial=1),
        highs.max(axis=0, where=present, initial=0),
    )
    least = np.minimum(least, _least_share(overall.evidence.agree, overall))
    most = np.maximum(most, 1 - _least_share(overall.evidence.disagree, overall))
    for_, against = np.where(heard, lows, 0).max(axis=0), np.where(heard, highs, 1).min(axis=0)
    distinctive = {}
    for row, (name, difference) in enumerate(
        differences(dict(zip(groups, parts, strict=False))).items()
    ):
        gap = np.maximum(difference.low, -difference.high)
        distinctive[name] = listed(heard[row] & (heard.sum(axis=0) > 1) & (gap > CLEAR_GAP), gap)
    return Findings(
        agree=listed(liked & (least > 0.5), least),
        disagree=listed(disliked & (most < 0.5), -most),
        divisive=listed(
            (for_ > 0.5) & (against < 0.5) & (for_ - against > CLEAR_GAP), for_ - against
        ),
        distinctive=FrozenDict(distinctive),
        too_few_votes=tuple(statements[at] for at in np.flatnonzero(wanted & ~enough)),
    )

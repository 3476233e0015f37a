"""Whether a list would change under other weights, or without any one reviewer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from dissensus import progress
from dissensus.data.criteria import Criteria
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals

_MOST_REVIEWERS, _MOST_WORK = 200, 100_000  # the second is reviewers × items


@dataclass(frozen=True, slots=True)
class Variant:
    """The list under one change to the votes.

    Attributes:
        change: Leaving one reviewer out ("without"), "doubled" or "halved" weight for one
            criterion, or "equal" weights for all.
        of: That reviewer or criterion.
        added: The items that would join the list.
        dropped: Those that would leave it.
    """

    change: Literal["without", "doubled", "halved", "equal"]
    of: str | None
    added: tuple[str, ...]
    dropped: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sensitivity:
    """The list under each change that was tried.

    Attributes:
        reviewers: Without each reviewer. It is empty if they have no names, or are `untried`.
        weights: Under other weights of the criteria.
        untried: The number of reviewers, if they are too many to refit without each; otherwise 0.
    """

    reviewers: tuple[Variant, ...]
    weights: tuple[Variant, ...]
    untried: int


def sensitivity(
    preferences: Preferences, own: Mask, select: Callable[[Preferences], Mask]
) -> Sensitivity | None:
    """Make the list again from each variant of the votes. `None` if there is no variant."""
    named = _named_reviewers(preferences)
    few = len(named) <= min(_MOST_REVIEWERS, _MOST_WORK // len(preferences.items))
    changes = [*_without_each(preferences, named if few else []), *_reweighted(preferences)]
    if not changes and few:
        return None
    ids, found = preferences.items, []
    for variant, varied in progress.track(changes, "Trying other panels and weights"):
        other = select(varied())
        added, dropped = (
            [ids[at] for at in np.flatnonzero(m)] for m in (other & ~own, own & ~other)
        )
        found.append(replace(variant, added=tuple(added), dropped=tuple(dropped)))
    reviewers = tuple(one for one in found if one.change == "without")
    return Sensitivity(reviewers, tuple(found[len(reviewers) :]), 0 if few else len(named))


_Change = tuple[Variant, Callable[[], Preferences]]


def _named_reviewers(preferences: Preferences) -> list[int]:
    if preferences.slots or isinstance(preferences.voters, Numbered):
        return []
    present: list[int] = np.flatnonzero(preferences.weights).tolist()
    return present if len(present) > 1 else []


def _without_each(preferences: Preferences, reviewers: list[int]) -> Iterator[_Change]:
    voters = preferences.voters
    for voter in reviewers:
        weights = preferences.weights * (np.arange(len(voters)) != voter)
        yield (
            Variant("without", voters[voter], (), ()),
            partial(replace, preferences, weights=weights),
        )


def _reweighted(preferences: Preferences) -> Iterator[_Change]:
    if (criteria := preferences.criteria) is None or len(criteria.names) < 2:
        return
    own = np.array(criteria.weights)
    tried = [(Variant("equal", None, (), ()), np.ones(len(own)))] if np.ptp(own) else []
    for at, name in enumerate(criteria.names):
        only = np.arange(len(own)) == at
        tried.append((Variant("doubled", name, (), ()), np.where(only, 2 * own, own)))
        tried.append((Variant("halved", name, (), ()), np.where(only, own / 2, own)))
    for variant, weights in tried:
        yield variant, partial(_with_weights, preferences, criteria, weights)


def _with_weights(preferences: Preferences, criteria: Criteria, weights: Reals) -> Preferences:
    return replace(preferences, held=criteria.answers(weights))

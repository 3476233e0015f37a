"""Which demographic groups a shared report may show, judged as a whole and not one at a time.

The figures shown are linear in people's votes: G'v, where G has a row per person and a column per
shown group. Adding and subtracting them isolates a set of people only if that set's leverages, the
diagonal of G(G'G)⁺G', sum to at least 1 (Hoaglin and Welsch, 1978). So if nobody's leverage is
above 1/m, no set of fewer than m people can be isolated, whatever the reader knows of them.

With weights W the figures are G'Wv, and the leverages are those of √W G. Nobody then has over 1/m
of the weight of any set that can be isolated.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping
from dissensus.inference.protocol import Indices
from dissensus.landscape.approval import Approval
from dissensus.landscape.counts import SMALLEST_GROUP

FEWEST_ISOLATED = 10
"""The m above."""

EVERYONE_ELSE = "Everyone else"

_MOST_EXPLAINED = 0.5  # of a small group's membership, as an R² from the shown groups
_MOST_SHOWN = 150  # groups in all, which keeps the work linear in the number of attributes
_TINY = 1e-9

Mask = NDArray[np.bool_]
Weights = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Division:
    """How a shared report shows an attribute: some groups, and perhaps everyone else together.

    Attributes:
        shown: The groups that have figures of their own.
        merged: Those that are large enough to be named, but would give others away.
        rest: Who is in no shown group, where a group is shown and anybody is left.
        rest_approval: Their votes and approval.
    """

    shown: tuple[str, ...]
    merged: tuple[str, ...]
    rest: Grouping | None
    rest_approval: Approval | None = None


def divisions(
    consultation: Consultation, attributes: Iterable[str], beside: Iterable[Mask] = ()
) -> dict[str, Division]:
    """For each attribute that has a large group. Earlier attributes and larger groups go first.

    `beside` holds other sets of participants whose votes the report shows, such as the newcomers.
    """
    # Someone who only passed hides nobody's vote, and so does not count.
    voters = np.unique(consultation.votes.without_passes().participant)
    weights = np.ones(len(voters)) if consultation.weights is None else consultation.weights[voters]
    groups = {name: each.group[voters] for name, each in consultation.attributes.items()}
    span = _Span(_small_sets(groups.values(), weights), weights)
    for members in beside:
        span.admits(members[voters], whatever_it_explains=True)
    found = {}
    for attribute in attributes:
        grouping, group = consultation.attributes[attribute], groups[attribute]
        sizes = np.bincount(group[group != NONE], minlength=len(grouping.names))
        large = [at for at in np.argsort(-sizes, kind="stable") if sizes[at] >= SMALLEST_GROUP]
        rest, shown = np.ones(len(voters), bool), []
        for at in large:
            sides = group == at, rest & (group != at)
            if all(is_a_crowd(weights[side]) for side in sides) and span.admits(sides[0]):
                rest = sides[1]
                shown.append(at)
        if large:
            others = np.where(np.isin(grouping.group, shown), NONE, 0)
            found[attribute] = Division(
                tuple(grouping.names[at] for at in sorted(shown)),
                tuple(grouping.names[at] for at in sorted({*large} - {*shown})),
                Grouping((EVERYONE_ELSE,), others) if shown and rest.any() else None,
            )
    return found


def with_rests(
    found: Mapping[str, Division], approvals: Iterable[Mapping[str, Approval]], people: Indices
) -> dict[str, Division]:
    """With the `approvals` of those that have a rest, in turn, and the `people` in this order."""
    remaining = iter(approvals)
    return {
        attribute: replace(
            each,
            rest=Grouping(each.rest.names, each.rest.group[people]),
            rest_approval=next(remaining)[EVERYONE_ELSE],
        )
        if each.rest
        else each
        for attribute, each in found.items()
    }


def is_a_crowd(weights: Weights) -> bool:
    """Many people, of whom none has much of the weight; or nobody."""
    if not len(weights):
        return True
    return len(weights) >= SMALLEST_GROUP and FEWEST_ISOLATED * weights.max() <= weights.sum()


def _small_sets(attributes: Iterable[NDArray[np.int32]], weights: Weights) -> csr_array:
    """A row of unit length for each group that is too small to be shown, blanks being one."""
    people = len(weights)
    blocks = [csr_array((0, people))]
    for group in attributes:
        sizes = np.bincount(group + 1)
        members = np.flatnonzero(sizes[group + 1] < SMALLEST_GROUP)
        row = group[members] + 1
        values = np.sqrt(weights[members] / np.bincount(group + 1, weights).clip(_TINY)[row])
        blocks.append(csr_array((values, (row, members)), shape=(len(sizes), people)))
    return csr_array(vstack(blocks))


class _Span:
    """An orthonormal basis of everyone and the groups shown so far (Gram and Schmidt)."""

    def __init__(self, small_sets: csr_array, weights: Weights) -> None:
        self._small_sets, self._root = small_sets, np.sqrt(weights / max(weights.sum(), _TINY))
        self._basis = np.empty((_MOST_SHOWN + 1, len(weights)))
        self._basis[0], self._rank = self._root, 1
        self._leverage = self._basis[0] ** 2
        self._explained = np.zeros(small_sets.shape[0])

    def admits(self, members: Mask, *, whatever_it_explains: bool = False) -> bool:
        """Add a group, unless it would make too much of any person or small group known."""
        if self._rank > _MOST_SHOWN:
            return False
        basis, column = self._basis[: self._rank], members * self._root
        new = column - (basis @ column) @ basis
        if (length := np.linalg.norm(new)) < _TINY:
            return True  # it follows from the others
        new /= length
        leverage, explained = (
            self._leverage + new**2,
            self._explained + (self._small_sets @ new) ** 2,
        )
        telling = explained.max(initial=0) > _MOST_EXPLAINED and not whatever_it_explains
        if leverage.max() > 1 / FEWEST_ISOLATED + _TINY or telling:
            return False
        self._basis[self._rank], self._leverage, self._explained = new, leverage, explained
        self._rank += 1
        return True

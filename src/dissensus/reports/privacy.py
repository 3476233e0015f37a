"""What a page or a figure may say of demographic groups.

A few people have no figures of their own. Nor may theirs be had by subtracting the other groups
from the total, so whoever is left out is either nobody or a crowd.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE
from dissensus.landscape.counts import SMALLEST_GROUP

if TYPE_CHECKING:
    from dissensus.landscape.approval import Approval
    from dissensus.landscape.result import Landscape

FEWEST_BEHIND_A_FIGURE = 10
"""Of a group's members, those who did not pass on the statement."""


class Shown(NamedTuple):
    approval: "Approval"
    statements: NDArray[np.bool_]  # those on which its figure gives nobody away


def showable(landscape: "Landscape") -> dict[str, dict[str, Shown]]:
    """By attribute, the groups that may be shown. An attribute with none is left out."""
    found = {}
    for attribute, names in _large_groups(landscape.consultation).items():
        if groups := [landscape.by[attribute][name] for name in names]:
            behind = np.array([group.possible_sides for group in groups])
            safe = _safe(behind, landscape.approval.possible_sides, FEWEST_BEHIND_A_FIGURE)
            found[attribute] = dict(zip(names, map(Shown, groups, safe), strict=True))
    return found


def _large_groups(consultation: Consultation) -> dict[str, tuple[str, ...]]:
    """Someone who only passed hides nobody's vote, and so does not count."""
    voters = np.unique(consultation.votes.without_passes().participant)
    large = {}
    for attribute, grouping in consultation.attributes.items():
        group = grouping.group[voters]
        members = np.bincount(group[group != NONE], minlength=len(grouping.names))
        safe = _safe(members[:, None], np.array([len(voters)]), SMALLEST_GROUP)
        large[attribute] = tuple(grouping.names[at] for at in np.flatnonzero(safe))
    return large


def _safe(people: NDArray[np.intp], total: NDArray[np.intp], fewest: int) -> NDArray[np.bool_]:
    """Which of some figures, by group and column, have enough people both behind and beside them.

    >>> _safe(np.array([[30, 30], [40, 40], [3, 0]]), np.array([73, 70]), 25).T.tolist()
    [[False, True, False], [True, True, False]]
    """
    safe = people >= fewest
    rest = total - np.sum(people * safe, axis=0)
    for column in np.flatnonzero((rest > 0) & (rest < fewest) & safe.any(axis=0)):
        safe[np.where(safe[:, column], people[:, column], np.inf).argmin(), column] = False
    return safe


def about(size: int) -> str:
    """
    >>> about(25), about(1234)
    ('about 30', 'about 1,230')
    """
    return f"about {(size + 5) // 10 * 10:,}"

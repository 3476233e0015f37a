"""Opinion groups over time: which of today's is which of an earlier result's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from dissensus.data.votes import NONE, Grouping, Positions, locate
from dissensus.landscape.groups import OpinionGroups

if TYPE_CHECKING:
    from dissensus.landscape.result import Landscape

Mask = NDArray[np.bool_]

_KEEPS_ITS_NAME = 0.25  # of a group's earlier members, who are in it still
_REDRAWN = 0.2  # of a group, who have moved in from another or out to one


@dataclass(frozen=True)
class GroupChange:
    """An opinion group's size `before` and `now`. Those who `stayed` are in it at both times."""

    name: str
    before: int
    now: int
    stayed: int
    newcomers: int
    moved_in: int  # from another group; the rest of its gain had too few votes to be in one


def earlier_group(before: "Landscape", participants: tuple[str, ...]) -> Positions:
    """Each one's group then, or `NONE`."""
    at = locate(participants, before.consultation.participants)
    return np.append(before.groups.grouping.group, np.int32(NONE))[at]


def named_as_before(
    opinion: OpinionGroups, participants: tuple[str, ...], before: "Landscape"
) -> OpinionGroups:
    """Match the groups so that most people keep their letter. A new group gets an unused one."""
    old, new = earlier_group(before, participants), opinion.grouping.group
    shared = np.zeros((len(opinion.names) + 1, len(before.groups.names) + 1))
    np.add.at(shared, (new, old), 1)
    shared = shared[:-1, :-1]  # `NONE` counts from the end
    shared[shared < _KEEPS_ITS_NAME * before.groups.grouping.sizes] = 0
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    kept = {int(at): before.groups.names[was] for at, was in pairs if shared[at, was]}
    free = sorted({*ascii_uppercase} - {*kept.values()})
    spare = iter(sorted(free, key=before.groups.names.__contains__))
    names = [kept.get(at) or next(spare) for at in range(len(opinion.names))]
    return replace(opinion, grouping=Grouping.from_labels([[*names, None][at] for at in new]))


def _members(grouping: Grouping, name: str) -> Mask:
    return np.isin(grouping.group, [at for at, own in enumerate(grouping.names) if own == name])


def group_changes(old: Grouping, current: Grouping, newcomer: Mask) -> Iterator[GroupChange]:
    for name in sorted({*old.names, *current.names}):
        was, now = _members(old, name), _members(current, name)
        parts = was, now, was & now, now & newcomer, now & ~was & (old.group != NONE)
        yield GroupChange(name, *(int(part.sum()) for part in parts))


def were_redrawn(old: Grouping, current: Grouping) -> bool:
    """Whether there are other groups, or many people have moved between them."""
    return old.names != current.names or any(
        _moved(old, current, name) > _REDRAWN for name in old.names
    )


def _moved(old: Grouping, current: Grouping, name: str) -> float:
    was, now = _members(old, name), _members(current, name)
    grouped = (old.group != NONE) & (current.group != NONE)
    return float(np.sum((was ^ now) & grouped) / max(np.sum((was | now) & grouped), 1))

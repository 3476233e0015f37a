"""What a report for sharing says of demographic groups, within what `disclosure` allows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.landscape.approval import Approval
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.disclosure import EVERYONE_ELSE, FEWEST_ISOLATED
from dissensus.landscape.result import Landscape
from dissensus.wording import counted, listing


class Shown(NamedTuple):
    approval: Approval
    statements: NDArray[np.bool_]  # those on which its figure gives nobody away


def showable(landscape: Landscape) -> dict[str, dict[str, Shown]]:
    """By attribute, the groups that may be shown. An attribute with none is left out."""
    # Two attributes, or one and the weights, would point to the few who took the other side.
    lopsided, found = few_dissenters(landscape.approval, FEWEST_ISOLATED), {}
    first = next((name for name, each in landscape.divisions.items() if each.shown), None)
    for attribute in landscape.consultation.attributes:
        if (division := landscape.divisions.get(attribute)) and division.shown:
            groups = {name: landscape.by[attribute][name] for name in division.shown}
            if division.rest_approval:
                groups[EVERYONE_ELSE] = division.rest_approval
            behind = np.array([_behind(group) for group in groups.values()])
            safe = _safe(behind, _behind(landscape.approval), FEWEST_ISOLATED)
            if attribute != first or is_weighted(landscape):
                safe &= ~lopsided
            found[attribute] = dict(zip(groups, map(Shown, groups.values(), safe), strict=True))
    return found


def is_weighted(landscape: Landscape) -> bool:
    weights = landscape.consultation.weights
    return weights is not None and bool(np.ptp(weights))


def few_dissenters(everyone: Approval, fewer_than: int) -> NDArray[np.bool_]:
    """Where so few took the rarer side, and too few missing votes go that way to hide them."""
    cast = np.minimum(everyone.agree, everyone.disagree)
    expected = cast * _behind(everyone) / everyone.sides.clip(1)
    return np.asarray((cast > 0) & (cast < fewer_than) & (expected < FEWEST_ISOLATED))


def _behind(group: Approval) -> NDArray[np.intp]:
    return group.possible_sides - group.not_asked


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


def merged(landscape: Landscape, attribute: str) -> str:
    """Who is in an attribute's "Everyone else", and why."""
    division, grouping = (
        landscape.divisions[attribute],
        landscape.consultation.attributes[attribute],
    )
    if not division.rest:
        return ""
    parts = [f"“{name}”" for name in division.merged]
    if len(grouping.names) > len(division.shown) + len(division.merged):
        parts.append(f"any group of under {SMALLEST_GROUP}")
    if grouping.sizes.sum() < len(grouping.group):
        parts.append("those who gave no such answer")
    why = " Figures for each would let a few people's votes be worked out." * bool(division.merged)
    return f"“{EVERYONE_ELSE}” is {listing(parts)}.{why}"


def withheld(landscape: Landscape) -> str:
    """The attributes that have no figures. Those with no large group may be names, and are not."""
    divisions, attributes = landscape.divisions, landscape.consultation.attributes
    names = [f"“{name}”" for name in attributes if name in divisions and not divisions[name].shown]
    sentences = []
    if names:
        sentences.append(
            f"Figures by {listing(names)} are withheld: beside those shown, they would let the "
            f"votes of fewer than {FEWEST_ISOLATED} people be worked out."
        )
    if small := len(attributes) - len(divisions):
        subject = counted(small, "attribute has", "attributes have")
        sentences.append(f"{subject} no group of {SMALLEST_GROUP} or more, and no figures.")
    return " ".join(sentences)


def about(size: int) -> str:
    """
    >>> about(25), about(1234)
    ('about 30', 'about 1,230')
    """
    return f"about {(size + 5) // 10 * 10:,}"

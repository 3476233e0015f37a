"""Who the opinion groups are: their members' attributes, and the statements that mark them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE, Grouping
from dissensus.results import FrozenDict

CHARACTERISTIC = 3


@dataclass(frozen=True)
class Portrait:
    """An opinion group. Its profile is counted, without weights, and is for the analyst.

    Attributes:
        profile: By attribute, the share of its members in each group. Blanks make up the rest.
        characteristic: The ids of a few statements that set it apart, each a different idea.
    """

    profile: Mapping[str, Mapping[str, float]]
    characteristic: tuple[str, ...]


def members_by(opinion: Grouping, attribute: Grouping) -> NDArray[np.intp]:
    """Opinion groups by the attribute's groups.

    >>> members_by(*map(Grouping.from_labels, ["AABB", ["x", "y", "y", None]])).tolist()
    [[1, 1], [0, 1]]
    """
    known = (opinion.group != NONE) & (attribute.group != NONE)
    counts = np.zeros((len(opinion.names), len(attribute.names)), np.intp)
    np.add.at(counts, (opinion.group[known], attribute.group[known]), 1)
    return counts


def profiles(
    opinion: Grouping, attributes: Mapping[str, Grouping]
) -> list[Mapping[str, Mapping[str, float]]]:
    """For each opinion group in turn."""
    shares = {
        name: (members_by(opinion, one) / opinion.sizes.clip(1)[:, None]).round(4).tolist()
        for name, one in attributes.items()
    }
    return [
        FrozenDict(
            (name, FrozenDict(zip(one.names, shares[name][at], strict=True)))
            for name, one in attributes.items()
        )
        for at in range(len(opinion.names))
    ]


def characteristic(
    gaps: Mapping[str, float], subject: Mapping[str, str], groups: int
) -> tuple[str, ...]:
    """The first of a group's distinctive statements, on different subjects where it has several.

    `gaps` holds its approval minus the others', clearest first, and each idea once.
    """
    # What sets one of two apart sets the other apart too, so each has what it favours.
    ids = [id_ for id_, gap in gaps.items() if gap > 0 or groups > 2] or list(gaps)
    firsts = {subject.get(id_, id_): id_ for id_ in reversed(ids[: 3 * CHARACTERISTIC])}.values()
    chosen = sorted(ids, key=lambda id_: id_ not in firsts)[:CHARACTERISTIC]
    return tuple(id_ for id_ in ids if id_ in chosen)

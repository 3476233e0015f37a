"""What a report for sharing says of who is in each opinion group.

Shares are rounded to a step that is worth at least ten of the group's members, and the lowest and
highest steps are open-ended. So no cell tells a few people from none, and none places anybody.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dissensus.landscape.disclosure import FEWEST_ISOLATED
from dissensus.landscape.profiles import members_by
from dissensus.landscape.result import Landscape
from dissensus.reports.cells import NO_FIGURE, Amount, Cell
from dissensus.reports.document import Block, Folded, Note, Table
from dissensus.wording import listing

_STEPS = (5, 10, 20, 25)  # percent
_CLEAR = 3.3  # standard errors: one in a thousand by chance
_MOST_TRAITS = 3


class Share(NamedTuple):
    """Of an opinion group's members, those in one demographic group."""

    attribute: str
    name: str
    text: str | None
    excess: float  # over the other opinion groups' share, where that is clear


def _rounded(members: int, size: int) -> str | None:
    """
    >>> [_rounded(members, 120) for members in (0, 11, 12, 50, 115)], _rounded(20, 39)
    (['under 10%', 'under 10%', 'about 10%', 'about 40%', 'over 90%'], None)
    """
    step = next((step for step in _STEPS if step * size >= 100 * FEWEST_ISOLATED), None)
    if step is None:
        return None
    if 100 * members < step * size:
        return f"under {step}%"
    if 100 * (size - members) < step * size:
        return f"over {100 - step}%"
    return f"about {round(100 * members / size / step) * step}%"


def _shares(landscape: Landscape, group: int) -> Iterator[Share]:
    opinion = landscape.groups.grouping
    size, rest = int(opinion.sizes[group]), max(int(opinion.sizes.sum() - opinion.sizes[group]), 1)
    for attribute, grouping in landscape.consultation.attributes.items():
        shown = landscape.divisions[attribute].shown if attribute in landscape.divisions else ()
        counts = members_by(opinion, grouping) if shown else np.empty(0)
        # Among many attributes, some would pass the test below by chance.
        matters = landscape.attributes[attribute].verdict == "matters"
        for name in shown:
            column = counts[:, grouping.names.index(name)]
            own, pooled = int(column[group]), column.sum() / (size + rest)
            excess = own / size - (column.sum() - own) / rest
            error = np.sqrt(pooled * (1 - pooled) * (1 / size + 1 / rest))
            clear = matters and excess > _CLEAR * error and own >= FEWEST_ISOLATED
            yield Share(attribute, name, _rounded(own, size), float(excess * clear))


def traits(landscape: Landscape, group: int) -> str:
    """The demographic groups that are clearly commoner in this opinion group than in the rest."""
    shares = (one for one in _shares(landscape, group) if one.excess and one.text)
    first = sorted(shares, key=lambda one: -one.excess)[:_MOST_TRAITS]
    named = (f"“{one.name}” for “{one.attribute}” ({one.text})" for one in first)
    return f"More often than in the other groups, members have {listing(named)}." if first else ""


def profile_table(landscape: Landscape) -> Block:
    names = landscape.groups.names
    rows: list[list[Cell]] = [
        [f"{row[0].attribute}: {row[0].name}", *(Amount(one.text or NO_FIGURE) for one in row)]
        for row in zip(*(_shares(landscape, at) for at in range(len(names))), strict=True)
        if any(one.text for one in row)
    ]
    note = (
        f"Each figure is a share of the opinion group's members, in steps of {FEWEST_ISOLATED} "
        "people or more so that nobody can be placed. A very small opinion group has none."
    )
    table = Table(["Members", *(f"Group {name}" for name in names)], rows)
    return Folded("Who is in each group", [table, Note(note)]) if rows else None

"""Weights that make the participants match a population's margins, as far as they honestly can.

Raking (Deming and Stephan, 1940) scales the groups of one attribute after another until all have
their shares. Here no group is weighted up by more than half its number of members, nor by more than
ten, and no person beyond a limit (Deville and Särndal's truncated raking, 1992). Whatever share of
the population that leaves with nobody to stand for it is unknown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.margins import Margin
from dissensus.data.votes import NONE, Positions, locate
from dissensus.errors import InputError
from dissensus.wording import percent

Floats = NDArray[np.float64]

MOST_FOR_A_GROUP = 10
MOST_FOR_A_PERSON = 15
"""Times the weight that they came with."""

_MEMBERS_PER_FACTOR = 2
_ROUNDS, _TOLERANCE = 300, 1e-7
_IMPOSSIBLE = 0.02  # a share by which even unlimited weights miss a group


@dataclass(frozen=True, eq=False)
class Raked:
    """`weights` average 1. `unrepresented` has, for each margin, a share of the whole by group."""

    margins: Sequence[Margin]
    weights: Floats
    unrepresented: tuple[Floats, ...]


class _Target(NamedTuple):
    group: Positions  # by participant; `NONE` keeps its weight in this step
    shares: Floats  # among those who are in a group

    def reached(self, weights: Floats) -> Floats:
        sums = np.bincount(self.group - NONE, weights, len(self.shares) + 1)[1:]
        return np.asarray(sums / max(sums.sum(), 1e-300))


def placed_in(margin: Margin, consultation: Consultation) -> Positions:
    """Each participant's position among the margin's groups, or `NONE`."""
    own = consultation.attributes[margin.attribute]
    return np.append(locate(own.names, margin.groups), np.int32(NONE))[own.group]


def rake(consultation: Consultation, margins: Sequence[Margin]) -> Raked:
    """Start from the survey weights, if there are any."""
    given = consultation.weights
    start = np.ones(len(consultation.participants)) if given is None else given / given.mean()
    wanted = [_Target(placed_in(margin, consultation), margin.shares) for margin in margins]
    stood_for = [np.minimum(target.shares, _most(target, start)) for target in wanted]
    targets = [t._replace(shares=s / s.sum()) for t, s in zip(wanted, stood_for, strict=True)]
    weights = _fitted(targets, start, MOST_FOR_A_PERSON)
    if any(np.abs(each.reached(weights) - each.shares).max() > _IMPOSSIBLE for each in targets):
        _check_possible(margins, targets, _fitted(targets, start, np.inf))
    return Raked(
        margins,
        weights,
        tuple(
            (target.shares - np.minimum(shares, target.reached(weights) * shares.sum())).round(4)
            for target, shares in zip(wanted, stood_for, strict=True)
        ),
    )


def _most(target: _Target, start: Floats) -> Floats:
    """The largest share that each group's members can stand for."""
    members = np.bincount(target.group[start > 0] - NONE, minlength=len(target.shares) + 1)[1:]
    factor = (members / _MEMBERS_PER_FACTOR).clip(1, MOST_FOR_A_GROUP)
    return np.asarray(target.reached(start) * factor)


def _fitted(targets: Sequence[_Target], start: Floats, limit: float) -> Floats:
    """The limit holds the weights and not the factors, so the order of the targets is no matter."""
    factor = np.ones(len(start))

    def weights() -> Floats:
        return np.asarray(start * np.minimum(factor, limit))

    for _ in range(_ROUNDS):
        miss = 0.0
        for target in targets:
            reached = target.reached(weights())
            miss = max(miss, np.abs(reached - target.shares).max())
            step = np.divide(target.shares, reached, np.ones(len(reached)), where=reached > 0)
            factor *= np.append(step, 1)[target.group]
            factor = (factor / weights().mean()).clip(1e-12, 1e12)
        if miss < _TOLERANCE:
            break
    return np.asarray(weights() / weights().mean())


def _check_possible(margins: Sequence[Margin], targets: Sequence[_Target], weights: Floats) -> None:
    """Name the group that no weights bring to its share, and the one that it overlaps most."""
    misses = [target.reached(weights) - target.shares for target in targets]
    worst = int(np.argmax([np.abs(miss).max() for miss in misses]))
    if np.abs(misses[worst]).max() <= _IMPOSSIBLE:
        return
    group = int(np.argmax(np.abs(misses[worst]) / targets[worst].shares.clip(_IMPOSSIBLE)))
    members = targets[worst].group == group

    def overlap(pair: tuple[int, int]) -> float:
        """As a correlation."""
        theirs = targets[pair[0]].group == pair[1]
        together = np.mean(members & theirs) - members.mean() * theirs.mean()
        return float(together / max(members.std() * theirs.std(), 1e-9))

    def named(at: int, place: int) -> str:
        margin = margins[at]
        return (
            f"{margin.groups[place]!r} for {margin.attribute!r} ({percent(margin.shares[place])})"
        )

    others = (
        (at, place)
        for at, one in enumerate(margins)
        if at != worst
        for place in range(len(one.groups))
    )
    raise InputError(
        f"no weights can give both {named(worst, group)} and {named(*max(others, key=overlap))} "
        "their shares, since these are largely the same participants",
        "Check those shares, or leave out one of the two attributes",
        margins[worst].file,
    )

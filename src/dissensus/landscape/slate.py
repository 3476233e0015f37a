"""A few statements that speak for all participants in proportion.

Seats are filled by sequential proportional approval voting (Thiele, 1895) with Sainte-Laguë's
divisors. The next goes to the statement j with the largest

    Σ_i w_i a_ij E[1 / (2 n_i + 1)]

where w_i is participant i's say and n_i counts the seated statements that i agrees with. a_ij is
the probability that i would agree twice: once by their vote, or the model where there is none, and
again by the model. With a single probability and D'Hondt's divisors, the odd agreement with another
camp's statements passes for representation, and a small camp loses its seats.

A statement that repeats a seated one cannot stand, and one is worth a tenth less to anybody who
already agrees with a seated statement on its theme.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dissensus.data.votes import NONE, Grouping, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.landscape.agreement import Agreement
from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import Findings, outweighed_by_passes
from dissensus.results import FrozenDict

USUAL_SEATS, MOST_SEATS = 10, 100

# A few people screen the statements, and many then choose among those that came near a seat.
_SCREENERS, _CHOOSERS, _KEPT_PER_SEAT = 256, 8192, 40
_SAME_THEME = 0.1


class Variety(NamedTuple):
    """What the texts add, by the statements' positions."""

    theme: Indices  # `NONE` where it has none
    repeating: Callable[[int], Indices]


@dataclass(frozen=True)
class Slate:
    """Statements that speak for everybody in proportion. Passing is not agreeing here.

    Attributes:
        statements: Their ids, in the order in which they were chosen.
        seats: How many were wanted. There are fewer if no more were fit to stand.
        speaks_for: By id, the opinion groups in which a majority approves, at 95% confidence.
        reach: The estimated share of participants who would agree with at least one.
        counted_reach: The share who cast such a vote.
        served: How many of them a participant would agree with, on average.
        served_by: The same by attribute, then by group.
    """

    statements: tuple[str, ...]
    seats: int
    speaks_for: Mapping[str, tuple[str, ...]]
    reach: float
    counted_reach: float
    served: float
    served_by: Mapping[str, Mapping[str, float]]


def check_seats(seats: int | None) -> None:
    if seats is not None and not 0 <= seats <= MOST_SEATS:
        remedy = "Give ", Option("slate"), f" a number up to {MOST_SEATS}, or 0 for none"
        raise InputError(f"A slate cannot have {seats:,} statements", remedy)


def fit_to_stand(ids: tuple[str, ...], overall: Approval, findings: Findings) -> set[str]:
    """Those with enough votes that somebody agreed with, unless they are rejected in common."""
    unfit = {*findings.too_few_votes, *findings.disagree}
    return {ids[at] for at in np.flatnonzero(overall.evidence.agree > 0)} - unfit


def majorities(ids: tuple[str, ...], groups: Mapping[str, Approval]) -> dict[str, tuple[str, ...]]:
    """By statement, the groups that it speaks for."""
    doubtful = outweighed_by_passes(list(groups.values())) if groups else ()
    clear = {
        name: group.heard & (group.low > 0.5) & ~doubt
        for (name, group), doubt in zip(groups.items(), doubtful, strict=True)
    }
    return {id_: tuple(name for name in clear if clear[name][at]) for at, id_ in enumerate(ids)}


def choose_slate(
    agreement: Agreement,
    seats: int | None,
    standing: set[str],
    variety: Variety,
    speaks_for: Mapping[str, tuple[str, ...]],
    groupings: Mapping[str, Grouping],
) -> Slate | None:
    """Without a number of `seats` there is a slate only if twice the usual number are standing."""
    ids = agreement.statements
    if seats == 0 or (seats is None and len(standing) < 2 * USUAL_SEATS):
        return None
    seats, candidates = seats or USUAL_SEATS, np.sort(locate(standing, ids))
    if not standing:
        return Slate((), seats, FrozenDict(), 0, 0, 0, FrozenDict())
    if len(candidates) > 2 * _KEPT_PER_SEAT and len(agreement.say) > _SCREENERS:
        near = [
            order[:_KEPT_PER_SEAT]
            for order in _rounds(agreement, variety, _SCREENERS, candidates, seats)
        ]
        candidates = np.unique(np.concatenate(near))
    seated = np.array(
        [order[0] for order in _rounds(agreement, variety, _CHOOSERS, candidates, seats)]
    )
    chosen, say = tuple(ids[at] for at in seated), agreement.say
    served = agreement.chances(np.arange(len(say)), seated).known.sum(axis=1)
    counted, reach = agreement.with_any(seated)
    return Slate(
        chosen,
        seats,
        FrozenDict({id_: speaks_for[id_] for id_ in chosen}),
        round(reach, 3),
        round(counted, 4),
        round(float(say @ served), 2),
        FrozenDict({name: _means(served, say, one) for name, one in groupings.items()}),
    )


def _rounds(
    agreement: Agreement, variety: Variety, voters: int, candidates: Indices, seats: int
) -> Iterator[Indices]:
    """For each seat, the candidates that are left, the winner first."""
    people, say = agreement.sample(voters)
    approves = np.multiply(*agreement.chances(people, candidates))
    left, worth = np.ones(len(candidates), bool), 1 / (2 * np.arange(seats + 1) + 1)
    held = np.eye(1, seats + 1).repeat(len(people), axis=0)  # the distribution of each n_i
    themes, discount = variety.theme[candidates], np.ones_like(approves)
    for _ in range(seats):
        gain = (say * (held @ worth)).astype("f") @ (approves * discount)
        order = np.argsort(-gain, kind="stable")
        if not len(order := order[left[order]]):
            return
        yield candidates[order]
        left[winner := order[0]] = False
        left &= ~np.isin(candidates, variety.repeating(int(candidates[winner])))
        if themes[winner] != NONE:
            same, less = themes == themes[winner], 1 - _SAME_THEME * approves[:, winner, None]
            discount[:, same] = np.minimum(discount[:, same], less)
        moved = held * approves[:, winner, None]
        held += np.roll(moved, 1, axis=1) - moved


def _means(figure: Floats, say: Floats, grouping: Grouping) -> Mapping[str, float]:
    sums, weights = (
        np.bincount(grouping.group - NONE, each, len(grouping.names) + 1)[1:].tolist()
        for each in (say * figure, say)
    )
    rows = zip(grouping.names, sums, weights, strict=True)
    return FrozenDict({name: round(total / weight, 2) for name, total, weight in rows if weight})

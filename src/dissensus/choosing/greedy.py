"""Going down a list, and taking each item that the limits still allow."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from dissensus.choosing.best import cheapest
from dissensus.choosing.limits import Limits
from dissensus.ranking.graphs import Mask


class Refusal(NamedTuple):
    """Why an item was passed over, and what was left of the budget at its turn."""

    cause: Literal["budget", "stopped", "full", "reserved"]
    left: int
    quota: int | None = None  # the one that was full


class Walk(NamedTuple):
    chosen: Mask
    refusals: dict[int, Refusal]


def greedy(
    order: Iterable[int], limits: Limits, *, skip: bool = True, witness: Mask | None = None
) -> Walk:
    """An item is taken if some list that keeps every limit holds it and all those taken before.

    Without `skip`, the first that is too dear for what is left ends the walk, but for the items
    that quotas still need. One that is too dear for the whole budget was never a candidate.
    `witness` is any list that keeps the limits, if one is at hand.
    """
    chosen, refusals, stopped = np.zeros(len(limits.costs), dtype=bool), {}, False
    if limits.disjoint and not limits.low[1:].any():
        witness = None  # no item can then stand in the way of a quota
    elif witness is None:
        witness = cheapest(limits)
    costs, left = limits.costs.tolist(), limits.budget
    room, missing = limits.high[1:].tolist(), limits.low[1:].tolist()
    for item in order:
        quotas = limits.quotas_of[item]
        if stopped and not any(missing[quota] > 0 for quota in quotas):
            refusals[item] = Refusal("stopped", left)
        elif costs[item] > left:
            refusals[item] = Refusal("budget", left)
            stopped |= not skip and costs[item] <= limits.budget
        elif full := [quota for quota in quotas if not room[quota]]:
            refusals[item] = Refusal("full", left, full[0])
        elif witness is not None and (other := _holding(item, chosen, witness, limits)) is None:
            refusals[item] = Refusal("reserved", left)
        else:
            chosen[item], left, witness = (
                True,
                left - costs[item],
                None if witness is None else other,
            )
            for quota in quotas:
                room[quota], missing[quota] = room[quota] - 1, missing[quota] - 1
    return Walk(chosen, refusals)


def _holding(item: int, chosen: Mask, witness: Mask, limits: Limits) -> Mask | None:
    """A list that keeps the limits and holds one more item. One swap usually finds it."""
    if witness[item]:
        return witness
    added = witness.copy()
    added[item] = True
    if limits.kept_by(added):
        return added
    if not limits.places and limits.disjoint:
        return cheapest(limits, chosen | (added & ~witness))
    spare = np.flatnonzero(witness & ~chosen)
    swapped = (limits.rows @ added)[:, None] - limits.rows[:, spare]
    fits = ((limits.low[:, None] <= swapped) & (swapped <= limits.high[:, None])).all(axis=0)
    if fits.any():
        added[spare[fits.argmax()]] = False
        return added
    # Between disjoint quotas on places, one swap finds a list if there is any.
    return None if limits.disjoint else cheapest(limits, chosen | (added & ~witness))

"""The inner loops of the local search. They run as they are, or compiled by `moves_kernel`.

A ranking is an `order` of items, and a flag `opens[place]` where a tier starts; one more flag
closes the last tier. `gain[i, j]` is what putting i above j saves over tying them, and `mirror` is
its transpose. Each function looks only at the whole tiers from `start` to `stop`.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

_NO_MOVE = -(2**62)


def best_move(
    gain: Ints,
    mirror: Ints,
    order: Ints,
    opens: Flags,
    place: int,
    start: int,
    stop: int,
    ties: bool,
) -> tuple[int, int, bool]:
    """The best other position for the item at `place`.

    Gives the saving, the boundary to go to, and whether to join the tier that ends there.
    """
    over, under = gain[order[place]], mirror[order[place]]
    alone = opens[place] and opens[place + 1]
    best, target, join = _NO_MOVE if alone and place == start else 0, start, False
    value = passed = current = 0
    tier_start = start
    for end in range(start + 1, stop + 1):
        other = order[end - 1]
        value -= over[other]
        passed += under[other]
        if not opens[end]:
            continue
        if tier_start <= place < end:
            current = value
        elif ties and value > best:
            best, target, join = value, end, True
        value += passed
        if value > best and not (alone and place <= end <= place + 1):
            best, target, join = value, end, False
        passed, tier_start = 0, end
    return best - current, target, join


def move(order: Ints, opens: Flags, place: int, target: int, join: bool) -> None:
    item = order[place]
    opens[place + 1] |= opens[place]
    step, landing = (1, target - 1) if target > place else (-1, target)
    for between in range(place, landing, step):
        order[between], opens[between] = order[between + step], opens[between + step]
    order[landing], opens[landing] = item, not join


def descend(
    gain: Ints, mirror: Ints, order: Ints, opens: Flags, start: int, stop: int, ties: bool
) -> None:
    """BioConsert's search: move one item at a time, until no move saves anything."""
    place, settled = start, 0
    while settled < stop - start:
        saving, target, join = best_move(gain, mirror, order, opens, place, start, stop, ties)
        settled += 1
        if saving > 0:
            move(order, opens, place, target, join)
            settled = 0
        place = place + 1 if place + 1 < stop else start


def total_gain(gain: Ints, order: Ints, opens: Flags, start: int, stop: int) -> int:
    total, tier_end = 0, stop
    for place in range(stop - 1, start - 1, -1):
        if opens[place + 1]:
            tier_end = place + 1
        over = gain[order[place]]
        for lower in range(tier_end, stop):
            total += over[order[lower]]
    return total


def shake(gain: Ints, mirror: Ints, order: Ints, opens: Flags, kicks: Ints, ties: bool) -> None:
    """For each kick, disturb a stretch of the ranking and descend. Undo it if that is worse.

    A kick is the start and stop of the stretch, followed by the places to disturb.
    """
    kept_order, kept_opens = order.copy(), opens.copy()
    for kick in kicks:
        start, stop = kick[0], kick[1]
        while not opens[start]:
            start -= 1
        while not opens[stop]:
            stop += 1
        before = total_gain(gain, order, opens, start, stop)
        for turn in range(2, len(kick), 2):
            first, second = kick[turn], kick[turn + 1]
            order[first], order[second] = order[second], order[first]
            if ties and first > start:
                opens[first] = not opens[first]
        descend(gain, mirror, order, opens, start, stop, ties)
        worse = total_gain(gain, order, opens, start, stop) < before
        for place in range(start, stop):
            if worse:
                order[place], opens[place] = kept_order[place], kept_opens[place]
            else:
                kept_order[place], kept_opens[place] = order[place], opens[place]

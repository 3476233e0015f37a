"""The inner loops of the local search. They run as they are, or compiled by `moves_kernel`.

A ranking is an `order` of items, and a flag `opens[place]` where a tier starts; one more flag
closes the last tier. `gain[i, j]` is what putting i above j saves over tying them, and `mirror` is
its transpose. A slice of whole tiers is a ranking too, and can be improved on its own.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Order = NDArray[np.uint32]  # unsigned, which spares compiled code a check on every index
Flags = NDArray[np.bool_]

_NO_MOVE = -(2**62)


def best_move(
    gain: Ints, mirror: Ints, order: Order, opens: Flags, place: int, ties: bool
) -> tuple[int, int, bool]:
    """The best other position for the item at `place`.

    Gives the saving, the boundary to go to, and whether to join the tier that ends there.
    """
    item = order[place]
    alone = opens[place] and opens[place + 1]
    best, target, join = _NO_MOVE if alone and place == 0 else 0, 0, False
    value = passed = current = tier_start = 0  # values are gains over standing alone on top
    for end in range(1, len(order) + 1):
        other = order[end - 1]
        value -= gain[item, other]
        passed += mirror[item, other]
        if not opens[end]:
            continue
        if tier_start <= place < end:
            current = value
        elif value > best and ties:
            best, target, join = value, end, True
        value += passed
        if value > best and not (alone and place <= end <= place + 1):
            best, target, join = value, end, False
        passed, tier_start = 0, end
    return best - current, target, join


def move(order: Order, opens: Flags, place: int, target: int, join: bool) -> None:
    item = order[place]
    opens[place + 1] |= opens[place]
    step, landing = (1, target - 1) if target > place else (-1, target)
    for between in range(place, landing, step):
        order[between], opens[between] = order[between + step], opens[between + step]
    order[landing], opens[landing] = item, not join


def may_save(gain: Ints, mirror: Ints, order: Order, opens: Flags, place: int) -> bool:
    """If not, `best_move` saves nothing. Most items are ruled out by this lighter loop."""
    item, tier_end = order[place], place
    while not opens[tier_end + 1]:
        tier_end += 1
    best = joining = alone = current = 0
    for at in range(len(order)):
        other = order[at]
        joining -= gain[item, other]
        alone += mirror[item, other] - gain[item, other]
        if at == tier_end:
            current = joining
        if opens[at + 1]:
            best, joining = max(best, max(alone, joining)), alone
    return best > current


def descend(gain: Ints, mirror: Ints, order: Order, opens: Flags, ties: bool) -> None:
    """BioConsert's search: move one item at a time, until no move saves anything."""
    place = settled = 0
    while settled < len(order):
        settled += 1
        if may_save(gain, mirror, order, opens, place):
            saving, target, join = best_move(gain, mirror, order, opens, place, ties)
            if saving > 0:
                move(order, opens, place, target, join)
                settled = 0
        place = place + 1 if place + 1 < len(order) else 0


def total_gain(gain: Ints, order: Order, opens: Flags) -> int:
    total, tier_end = 0, len(order)
    for place in range(len(order) - 1, -1, -1):
        if opens[place + 1]:
            tier_end = place + 1
        item = order[place]
        for lower in order[tier_end:]:
            total += gain[item, lower]
    return total


def shake(gain: Ints, mirror: Ints, order: Order, opens: Flags, kicks: Ints, ties: bool) -> None:
    """For each kick, disturb a stretch of the ranking and descend. Undo it if that is worse.

    A kick is the start and stop of the stretch, followed by the places to disturb.
    """
    for kick in kicks:
        start, stop = kick[0], kick[1]
        while not opens[start]:
            start -= 1
        while not opens[stop]:
            stop += 1
        stretch, flags = order[start:stop], opens[start : stop + 1]
        kept_stretch, kept_flags = stretch.copy(), flags.copy()
        for turn in range(2, len(kick), 2):
            first, second = kick[turn], kick[turn + 1]
            order[first], order[second] = order[second], order[first]
            if ties and first > start:
                opens[first] = not opens[first]
        descend(gain, mirror, stretch, flags, ties)
        if total_gain(gain, stretch, flags) < total_gain(gain, kept_stretch, kept_flags):
            for place in range(len(stretch)):
                stretch[place], flags[place] = kept_stretch[place], kept_flags[place]

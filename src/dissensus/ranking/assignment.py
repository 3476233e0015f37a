"""Who should review what in the next round.

An item is z standard deviations from the line, and k more reviews shrink its variance by the factor
r = 1 / (1 + k · variance / noise). It is then (z + √(1 − r) · Z) / √r from the line, for a standard
normal Z. Its doubt is half whether it is still undecided, and half 4p(1 − p) for its chance p: the
first alone would leave the closest calls unread, and the second would decide few. The reviews are
dealt out to lower the expected doubt the most.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Floats, Positions
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Tabular
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.graphs import Mask
from dissensus.ranking.standings import CONFIDENCE
from dissensus.ranking.support import Reals, is_cast
from dissensus.ranking.worth import DRAWS
from dissensus.results import Tables, frame

if TYPE_CHECKING:
    import polars as pl

    from dissensus.ranking.estimates.merit import Merit

_MOST_REVIEWS = 12  # more for one item
_LEAST_GAIN = 0.002  # of a decision; a review that settles less is not worth asking for
_NODES = 100  # at which Z is tried
_BLUR = 0.3  # of the edge between decided and undecided, in standard deviations
_LINKS = 16  # reviews from outside, for each committee's pile
_MOST_OFFERS = 40  # the reviewers that are considered for one item
_PILES_ONCE_LINKED = 0.2  # the part of the doubt about a pile's level that the links leave


@dataclass(frozen=True, eq=False)
class Assignment:
    """A row for each new review, sorted by reviewer.

    Attributes:
        reviewer: Who is to write it.
        item: The position of its item.
        links: Whether the reviewer sits on another committee than the item's.
        capacity: The most that one reviewer was given.
        conflicts: How many conflicts were avoided, or `None` if no list of them was given.
        conflicted: The reviewer and item of each review so far that was written despite one.
    """

    reviewer: tuple[str, ...]
    item: Positions
    links: Mask
    capacity: int
    conflicts: int | None
    conflicted: tuple[tuple[str, str], ...]

    def table(self, preferences: Preferences) -> "pl.DataFrame":
        about = preferences.about
        columns = {"item": preferences.items, "title": about and about.titles}
        named = {name: [cells[at] for at in self.item] for name, cells in columns.items() if cells}
        return frame({"reviewer": self.reviewer, **named, "links_committees": self.links})

    def _dict(self, preferences: Preferences) -> dict[str, object]:
        return {"capacity": self.capacity, "reviews": self.table(preferences).to_dicts()}


def tables_of(found: Assignment | None, preferences: Preferences) -> Tables:
    return {"assignments": partial(found.table, preferences)} if found else {}


class Asked(NamedTuple):
    """What was said of the next round. `conflicts` is reviewers × items."""

    capacity: int | None
    conflicts: Mask | None


def asked_for(
    assign: bool,
    capacity: int | None,
    conflicts: Tabular,
    origin: Tabular,
    preferences: Preferences,
) -> Asked | None:
    """Check a public function's options for the next round, and read the conflicts."""
    if not assign:
        for name in ["capacity"] * bool(capacity) + ["conflicts"] * (conflicts is not None):
            raise InputError((Option(name), " is for the next round"), ("Add ", Option("assign")))
        return None
    named = not (preferences.slots or isinstance(preferences.voters, Numbered))
    scored = preferences.kind != "pairs" and not is_cast(preferences)
    if not (named and scored and votes_per_item(preferences).any()):
        cause = Option("assign"), " needs scores by reviewers who have names"
        raise InputError(cause, "Give a table with a reviewer, an item and a score in each row")
    from dissensus.readers.panels.conflicts import (
        declared_conflicts,
        read_conflicts,
        sheet_of_conflicts,
    )

    declared = declared_conflicts(preferences)
    if conflicts is None and (conflicts := sheet_of_conflicts(origin)) is None:
        return Asked(capacity, declared if declared.any() else None)
    return Asked(capacity, declared | read_conflicts(conflicts, origin, preferences))


def assignment(
    preferences: Preferences,
    chances: Callable[[Floats], Reals] | None,
    asked: Asked,
) -> Assignment:
    """`chances` gives each item's chance of a place from draws of the merits. Without it, the
    reviews go where merit is least sure."""
    from dissensus.ranking.estimates.merit import merit

    answers, (capacity, conflicts) = preferences.answers, asked
    assert not isinstance(answers, Comparisons)
    rows, found = answers.entries(), merit(preferences, draws=DRAWS)
    done = np.zeros((len(preferences.voters), len(preferences.items)), dtype=bool)
    done[rows.voter, rows.item] = True
    load = done.sum(axis=1)
    capacity = capacity or max(round(float(np.median(load[load > 0])) / 4), 1)
    free = ~done & (preferences.weights > 0)[:, None] & (True if conflicts is None else ~conflicts)
    pile = found.communities.of_item if found.communities.count > 1 else np.zeros(len(free.T), int)
    piles = np.arange(max(found.communities.count, 1))
    committee = (done @ (pile[:, None] == piles).astype(float)).argmax(axis=1)
    outside = (committee[:, None] != pile) & (pile < len(piles))
    gains = _gains(found, pile, chances)
    voter, item = _deal(gains, free, outside, pile, capacity, load)
    names = np.array(preferences.voters)[voter]
    order = np.lexsort((-gains[item, 0], names))
    despite = [] if conflicts is None else np.argwhere(conflicts & done).tolist()
    return Assignment(
        reviewer=tuple(names[order].tolist()),
        item=item[order],
        links=outside[voter, item][order],
        capacity=capacity,
        conflicts=None if conflicts is None else int(conflicts.sum()),
        conflicted=tuple((preferences.voters[who], preferences.items[at]) for who, at in despite),
    )


def _gains(merit: "Merit", pile: Positions, chances: Callable[[Floats], Reals] | None) -> Reals:
    """Items × reviews: what each further one adds, made to fall so that they are taken in turn."""
    from scipy.special import ndtr, ndtri

    away = merit.draws - merit.mean
    for members in (pile == each for each in np.flatnonzero(np.bincount(pile) > 1)):
        away[:, members] -= (1 - _PILES_ONCE_LINKED) * away[:, members].mean(axis=1, keepdims=True)
    share = np.full(len(pile), 0.5) if chances is None else chances(merit.mean + away)
    reviews = np.arange(_MOST_REVIEWS + 1)
    left = 1 / (1 + np.outer(away.var(axis=0) / merit.noise**2, reviews))[..., None]
    now, normal = ndtri(share.clip(1e-5, 1 - 1e-5)), ndtri((np.arange(_NODES) + 0.5) / _NODES)
    later = np.abs(now[:, None, None] + np.sqrt(1 - left) * normal) / np.sqrt(left)
    still_open = ndtr((ndtri(CONFIDENCE) - later) / _BLUR)
    doubt = (still_open / 2 + 2 * ndtr(later) * ndtr(-later)).mean(axis=2)
    # The slopes of the least concave curve above the doubt that is removed.
    slope = (doubt[:, :, None] - doubt[:, None, :]) / (reviews - reviews[:, None]).clip(min=1)
    return np.column_stack([slope[:, :n, n:].max(axis=2).min(axis=1) for n in reviews[1:]])


def _deal(
    gains: Reals, free: Mask, outside: Mask, pile: Positions, capacity: int, load: NDArray[np.intp]
) -> tuple[Positions, Positions]:
    """The reviewers and items of the pairs that gain the most: a matching, solved by HiGHS."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import block_array, csr_array, eye_array

    wanted = gains[:, 0] >= _LEAST_GAIN
    for members in (np.flatnonzero(pile == each) for each in np.unique(pile[outside.any(axis=0)])):
        wanted[members[np.argsort(-gains[members, 0])[:_LINKS]]] = True
    voter, item = np.nonzero(_offers(free & wanted))
    if not len(voter):
        return voter, item
    reviewers, items, piles = len(free), len(gains), pile.max() + 1
    steps, turns = np.nonzero(gains >= _LEAST_GAIN), min(capacity, items)

    def adding(group: Positions, groups: int, weights: Reals | float = 1) -> csr_array:
        ones = np.ones(len(group)) * weights
        return csr_array((ones, (group, np.arange(len(group)))), shape=(groups, len(group)))

    # The columns: each pair; each item's steps; each reviewer's turns; each pile's links.
    blocks: Any = [
        [adding(item, items), -adding(steps[0], items), None, None],
        [
            -adding(voter, reviewers),
            None,
            adding(np.arange(reviewers).repeat(turns), reviewers),
            None,
        ],
        [adding(pile[item], piles, outside[voter, item] * 1.0), None, None, -eye_array(piles)],
    ]
    # Trifles choose among equals: a reviewer whose harshness is well known, who stays with their
    # own committee, and who has been given the fewest so far.
    trifle = _LEAST_GAIN / 10
    worth = np.r_[
        -trifle * (1 / (1 + load[voter]) + outside[voter, item]),
        gains[steps],
        -trifle * np.tile(np.arange(1, turns + 1) / turns, reviewers),
        np.ones(piles),
    ]
    upper = np.r_[np.ones(len(worth) - piles), np.full(piles, _LINKS)]
    whole = (np.arange(len(worth)) < len(voter)).astype(int)
    found = milp(
        -worth / trifle,
        constraints=LinearConstraint(block_array(blocks), lb=0),
        bounds=Bounds(0, upper),
        integrality=whole,
        options={"mip_rel_gap": 1e-3},
    )
    assert found.x is not None  # to assign nothing is always possible
    taken = found.x[: len(voter)] > 0.5
    return voter[taken], item[taken]


def _offers(free: Mask) -> Mask:
    """For each item, up to `_MOST_OFFERS` of its free reviewers, spread evenly over them all."""
    most = max(_MOST_OFFERS, 4 * len(free) // max(int(free.any(axis=0).sum()), 1))
    if len(free) <= most:
        return free
    luck = np.random.default_rng(0).random(free.shape, dtype=np.float32) * free
    return np.asarray(free & (luck >= np.partition(luck, -most, axis=0)[-most]))

"""Where each item stands: one vocabulary for exact and estimated results, items and statements."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.public import public
from dissensus.ranking.claims import Claims, Reason
from dissensus.ranking.graphs import Mask
from dissensus.ranking.stragglers import CoreTiers, core_tiers
from dissensus.ranking.tally import Tally, ThinTally
from dissensus.ranking.tau import Tau, exact_tau
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted, level

Verdict = Literal["in", "out", "undecided"]
Ranks = NDArray[np.intp]

CONFIDENCE = 0.95
MOST_ASKS = 100
_MOST_CLAIMS_LISTED = 50_000
_MOST_ITEMS_WITH_CLAIMS = 10_000
MOST_ITEMS_UNASKED = 2_000
"""Work that visits every pair many times is done for more items only on request."""


@dataclass(frozen=True, slots=True)
class Standing:
    """One item. `low` is its best plausible rank and `high` its worst, 1 being the top."""

    item: str
    low: int
    high: int
    shortlist: Verdict | None  # with a top K
    reason: Reason | None  # why it is undecided
    chance: float | None  # of being in the top K, where a model gives one

    def to_dict(self) -> dict[str, object]:
        """Its keys in JSON, which are the same for an item and for a statement."""
        return {
            "rank": {"low": self.low, "high": self.high},
            "shortlist": self.shortlist,
            "undecided_because": self.reason,
            "chance": self.chance,
        }


@dataclass(frozen=True, slots=True)
class Ask:
    """For the next round, `votes` more on `item`: against a rival, or from one group."""

    item: str
    votes: int
    against: str | None = None
    group: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Standings(Result):
    """Rank ranges, a shortlist, pairwise claims and tiers. Index it by name, or iterate best first.

    Attributes:
        items: The names, which the arrays follow.
        low: Each item's best plausible rank, 1 being the top.
        high: Its worst.
        order: Positions in `items`, best first. It is only for listing them.
        reasons: What keeps each item's range as wide as it is.
        claims: The pairs that are ordered, or `None` where there are too many pairs.
        top: The size of the shortlist, if one was asked for.
        confidence: `None` when nothing is estimated.
        chance: Of a place in the top, where a model gives one.
        all_verdicts_hold: The chance that no "in" or "out" is wrong.
        unknown: Which items have too few votes to be placed at all.
        asks: What to ask in the next round.
        votes_needed: Roughly how many more it would take, over all rounds and open items.
    """

    _report = "standings"

    items: tuple[str, ...]
    low: Ranks
    high: Ranks
    order: Ranks
    reasons: tuple[Reason, ...]
    claims: Claims | None
    top: int | None = None
    confidence: float | None = None
    chance: NDArray[np.float64] | None = None
    all_verdicts_hold: float | None = None
    unknown: Mask | None = None
    asks: tuple[Ask, ...] = ()
    votes_needed: int | None = None

    def __post_init__(self) -> None:
        for array in (self.low, self.high, self.order, self.chance, self.unknown):
            if array is not None:
                frozen(array)

    def at(self, position: int) -> Standing:
        low, high = int(self.low[position]), int(self.high[position])
        verdict: Verdict | None = None
        if self.top is not None:
            verdict = "in" if high <= self.top else "out" if low > self.top else "undecided"
        reason = self.reasons[position] if verdict == "undecided" else None
        chance = np.nan if self.chance is None else float(self.chance[position])
        return Standing(
            self.items[position], low, high, verdict, reason, None if np.isnan(chance) else chance
        )

    def __getitem__(self, item: str) -> Standing:
        if item not in self.items:
            raise unknown("item", item, self.items)
        return self.at(self.items.index(item))

    def __contains__(self, item: object) -> bool:
        return item in self.items

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Standing]:
        return map(self.at, self.order.tolist())

    def shortlist(self, verdict: Verdict) -> tuple[str, ...]:
        """The items with one verdict, best first."""
        return tuple(standing.item for standing in self if standing.shortlist == verdict)

    @property
    def says_nothing(self) -> bool:
        """Whether every item could have any rank."""
        return bool((self.high - self.low == len(self.items) - 1).all())

    @cached_property
    def core(self) -> CoreTiers | None:
        """The tiers that the claims support once a few stragglers are set aside."""
        return None if self.claims is None else core_tiers(self.claims, self.reasons, self.unknown)

    def columns(self) -> dict[str, list[object]]:
        """The columns that it adds to a table of `items`."""
        listed = [self.at(position) for position in range(len(self.items))]
        fields = {"rank_low": "low", "rank_high": "high"}
        if self.top is not None:
            fields |= {"shortlist": "shortlist", "undecided_because": "reason"}
        if self.chance is not None:
            fields["chance"] = "chance"
        columns = {title: [getattr(one, name) for one in listed] for title, name in fields.items()}
        if self.core is not None:
            spans = self.core.spans()
            for end, title in enumerate(["core_tier_first", "core_tier_last"]):
                columns[title] = [
                    spans[item][end] if item in spans else None for item in self.items
                ]
        for name in ("votes", "against", "group"):
            asked = {ask.item: getattr(ask, name) for ask in reversed(self.asks)}
            if any(asked.values()):
                columns[f"ask_{name}"] = [asked.get(item) for item in self.items]
        return columns

    def overview(self) -> dict[str, object]:
        """Its keys in JSON, apart from those of each `Standing`."""
        claims, core = self.claims, self.core
        return {
            "confidence": self.confidence,
            "top": self.top,
            "all_verdicts_hold": self.all_verdicts_hold,
            "claims": None if claims is None else _listed(claims),
            "core": core
            and {
                "tiers": [sorted(tier) for tier in core.tiers],
                "stragglers": [asdict(straggler) for straggler in core.stragglers],
            },
            "ask_next": [asdict(ask) for ask in self.asks],
            "votes_needed": self.votes_needed,
        }

    def _dict(self) -> dict[str, object]:
        return {"items": [{"item": one.item, **one.to_dict()} for one in self], **self.overview()}

    def _tables(self) -> Tables:
        return {"items": lambda: frame({"item": self.items, **self.columns()})[self.order]}

    def _summary(self) -> Summary:
        basis = "exact"
        if self.confidence is not None:
            basis = f"estimated with {level(self.confidence)} confidence"
        header = ["Item", "Rank", *([f"Top {self.top}", "Why"] if self.top else [])]
        rows = (
            [one.item, rank_range(one), one.shortlist, one.reason or ""][: len(header)]
            for one in self
        )
        return Summary(f"Ranks of {counted(len(self.items), 'item')}, {basis}", header, rows)


def _listed(claims: Claims) -> dict[str, object]:
    listed = sorted(claims.items) if len(claims) <= _MOST_CLAIMS_LISTED else None
    return {
        "count": len(claims),
        "share": claims.share,
        "cycles": [sorted(cycle) for cycle in claims.cycles],
        "above": listed and {item: below for item in listed if (below := claims.below(item))},
    }


def rank_range(standing: Standing) -> str:
    low, high = standing.low, standing.high
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"


def check_top(top: int | None, items: int, noun: str = "item") -> None:
    if top is not None and not 0 < top < items:
        cause = f"There is no top {top} among {counted(items, noun)}"
        raise InputError(
            cause, ("Give ", Option("top"), f" a number above 0 and below the number of {noun}s")
        )


def check_confidence(confidence: float, highest: float = 0.999) -> None:
    if not 0.5 <= confidence <= highest:
        cause = f"The confidence is {confidence:g}, outside 0.5 to {highest}"
        raise InputError(cause, ("Give ", Option("confidence"), " a share such as 0.9 or 0.95"))


@public
def standings(
    preferences: Preferences | Tally, *, tau: Tau | None = None, top: int | None = None
) -> Standings:
    """What holds pair by pair while overruling at most `tau`, or else fewer than half.

    Like tiers, this is exact and survives any way of filling the blanks.

    Args:
        preferences: The votes, or their tally.
        tau: The share of voters that a claim may overrule, as 0.3, "30%" or "2/7".
        top: The size of a shortlist, to say which items are in, out or undecided.

    >>> ballots = Preferences.from_ranks([[1, 2, 3], [2, 3, 1]], "abc")
    >>> found = standings(ballots, tau=0, top=1)
    >>> list(found.claims), found.shortlist("out")
    ([('a', 'b')], ('b',))
    """
    tally = tally_for_ranges(preferences)
    check_top(top, size := len(tally.items))
    if isinstance(tally, ThinTally):
        low, high, order = np.full(size, 1), np.full(size, size), np.argsort(tally.items)
        reason: Reason = "too_few_votes"
        return Standings(tally.items, low, high, order, (reason,) * size, None, top)
    allowed = (tally.total - 1) // 2 if tau is None else int(exact_tau(tau) * tally.total)
    holds = tally.wins >= tally.total - allowed
    return from_claims(tally, holds, could_hold=tally.answered - tally.wins <= allowed, top=top)


def tally_for_ranges(preferences: Preferences | Tally) -> Tally:
    """The tally, or at once a refusal if claims about all its pairs would not fit in memory."""
    size = len(preferences.items)
    if size <= _MOST_ITEMS_WITH_CLAIMS:
        return Tally.of(preferences)
    thin = ThinTally.counting(preferences) if isinstance(preferences, Preferences) else preferences
    if not isinstance(thin, ThinTally):
        cause = f"{size:,} items are more than the limit of {_MOST_ITEMS_WITH_CLAIMS:,}"
        remedy = "Leave out ", Option("ranges"), ", or rank a shortlist"
        raise InputError(f"{cause} for exact rank ranges", remedy)
    return thin


def from_claims(
    tally: Tally, holds: Mask, *, could_hold: Mask, top: int | None, confidence: float | None = None
) -> Standings:
    """An item ranks below all that are claimed above it, and above all that are claimed below."""
    claims = Claims(tally.items, holds, tally.wins if confidence is None else None)
    low, high = 1 + claims.above.sum(axis=0), len(holds) - claims.above.sum(axis=1)
    open_pairs = ~(claims.above | claims.above.T | np.eye(len(holds), dtype=bool))
    short_of_votes = open_pairs & (could_hold | could_hold.T) & ~(holds | holds.T)
    tied = open_pairs & ~short_of_votes & ~(holds | holds.T)
    tied &= tally.ties > np.minimum(tally.wins, tally.wins.T)
    pairs: dict[Reason, Mask] = {
        "disagreement": open_pairs & ~short_of_votes & ~tied,
        "near_tie": tied,
        "too_few_votes": short_of_votes,
    }
    commonest = np.argmax([mask.sum(axis=1) for mask in pairs.values()], axis=0)
    reasons = tuple(list(pairs)[at] for at in commonest)
    order = np.lexsort((tally.items, low, low + high))
    return Standings(tally.items, low, high, order, reasons, claims, top, confidence)

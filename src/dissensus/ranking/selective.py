"""Selective rankings (Kadekodi, McTavish and Ustun, 2025) and the whole path of them.

A voter dissents from "i above j" unless they strictly prefer i, so ties and blanks dissent. The
ranking at τ is the finest in which no comparison has more than a share τ of dissenters.
"""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from dissensus.data.answers import Positions
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import check, public
from dissensus.ranking.counting import Counts
from dissensus.ranking.tally import Tally, ThinTally
from dissensus.ranking.tau import Tau, exact_tau
from dissensus.ranking.tiers import Ranking, newly_ordered, share_of_pairs
from dissensus.results import Result, Summary, Tables, frame_of_rows
from dissensus.threads import spans
from dissensus.wording import counted, number, percent

_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, slots=True)
class Cut:
    """The split after the first `after` names holds once `dissenters` voters may be overruled."""

    after: int
    dissenters: int | float
    tau: Fraction


@dataclass(frozen=True, slots=True)
class Step:
    """One distinct ranking on the path, which holds from `tau` until the next step."""

    tau: Fraction
    dissenters: int | float
    tiers: int
    abstention: float | None
    disagreement: float | None


@dataclass(frozen=True, repr=False)
class SelectiveRanking(Ranking):
    """The finest tiers within the limit `tau`, and the cuts between them.

    Attributes:
        tau: The largest share of voters that one comparison may overrule.
        cuts: The splits between the tiers, from the top.
    """

    _report = "rank"

    tau: Fraction
    cuts: tuple[Cut, ...]

    @property
    def dissenters(self) -> int | float:
        """The most voters that any of its comparisons overrules; the limit may allow more."""
        return max((cut.dissenters for cut in self.cuts), default=0)

    def margin(self, cut: Cut) -> int | float:
        """How many voters' answers could change, in any way, with the cut still within `tau`."""
        return self.tally.voters(int((self.tau - cut.tau) * self.tally.total))

    def _dict(self) -> dict[str, object]:
        cuts = [{**asdict(cut), "margin": self.margin(cut)} for cut in self.cuts]
        return {**super()._dict(), "tau": self.tau, "dissenters": self.dissenters, "cuts": cuts}

    def _by_tier(self) -> dict[str, Sequence[object]]:
        """Of the split below each tier."""
        return {
            "dissenters": [*(cut.dissenters for cut in self.cuts), None],
            "tau": [*(cut.tau for cut in self.cuts), None],
            "margin": [*map(self.margin, self.cuts), None],
        }

    def _title(self) -> str:
        overruled = self.tally.preferences.of_voters(self.dissenters)
        return f"{counted(len(self.tiers), 'tier')}, overruling at most {overruled}"


@dataclass(frozen=True, repr=False)
class SelectivePath(Result):
    """Every selective ranking below τ = 0.5. All of them are cuts of one `order`.

    Attributes:
        order: The items. Between two neighbouring cuts it is alphabetical and means nothing.
        cuts: Every split, from the top, with the dissent that it needs.
        tally: The head-to-head counts.
    """

    _report = "rank"

    order: tuple[str, ...]
    cuts: tuple[Cut, ...]
    tally: Tally = field(compare=False)

    def at(self, tau: Tau) -> SelectiveRanking:
        """The finest tiers in which no comparison overrules more than a share `tau` of voters."""
        limit = exact_tau(tau)
        cuts = tuple(cut for cut in self.cuts if cut.tau <= limit)
        ends = [0, *(cut.after for cut in cuts), len(self.order)]
        tiers = tuple(frozenset(self.order[start:stop]) for start, stop in pairwise(ends))
        return SelectiveRanking(tiers, "selective", self.tally, limit, cuts)

    @property
    def spa0(self) -> SelectiveRanking:
        """What every voter agrees on."""
        return self.at(0)

    @property
    def spamin(self) -> SelectiveRanking:
        """The ranking at the least positive dissent that gives two tiers, or else `spamaj`."""
        first = min((cut.tau for cut in self.cuts), default=self._largest_minority)
        one_voter = Fraction(1, self.tally.total)
        return self.at(min(max(first, one_voter), self._largest_minority))

    @property
    def spamaj(self) -> SelectiveRanking:
        """The most that can be said while overruling fewer than half of the voters."""
        return self.at(self._largest_minority)

    @property
    def _largest_minority(self) -> Fraction:
        return Fraction((self.tally.total - 1) // 2, self.tally.total)

    def top(self, k: int) -> SelectiveRanking | None:
        """The ranking at the smallest τ that sets `k` items above the rest, if any τ does."""
        check("top", k, int)
        if not 0 < k < len(self.order):
            cause = f"There is no top {k} among {counted(len(self.order), 'item')}"
            raise InputError(
                cause, ("Give ", Option("top"), " a number above 0 and below the number of items")
            )
        return next((self.at(cut.tau) for cut in self.cuts if cut.after == k), None)

    @property
    def top_sizes(self) -> tuple[int, ...]:
        """Every k for which there is a top k."""
        return tuple(cut.after for cut in self.cuts)

    @property
    def smith_set(self) -> frozenset[str]:
        """The fewest items that each beat all the rest with more than half of all voters."""
        return frozenset(self.order[: self.cuts[0].after] if self.cuts else self.order)

    @property
    def condorcet_winner(self) -> str | None:
        """The item that more than half of all voters prefer to each other one."""
        return self.order[0] if len(self.smith_set) == 1 else None

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The trade-off: each distinct ranking from τ = 0 up, with what it claims and overrules."""
        tally = self.tally
        cuts = sorted(self.cuts, key=lambda cut: cut.tau)
        order = np.array([tally.position(name) for name in self.order])
        gains = newly_ordered(tally, order, (cut.after for cut in cuts))
        unordered, opposed = tally.pair_count, 0

        def step(tau: Fraction, dissenters: float, tiers: int) -> Step:
            rates = share_of_pairs(tally, unordered), share_of_pairs(tally, opposed / tally.total)
            return Step(tau, dissenters, tiers, *rates)

        steps = {Fraction(0): step(Fraction(0), 0, 1)}
        for tiers, (cut, (pairs, against)) in enumerate(zip(cuts, gains, strict=True), 2):
            unordered, opposed = unordered - pairs, opposed + against
            steps[cut.tau] = step(cut.tau, cut.dissenters, tiers)
        return tuple(steps.values())

    def overview(self) -> dict[str, object]:
        """Its keys in JSON."""
        smith = self.cuts[0] if self.cuts else None
        landmarks = {"spa0": self.spa0, "spamin": self.spamin, "spamaj": self.spamaj}
        return {
            "order": self.order,
            "cuts": [asdict(cut) for cut in self.cuts],
            "path": [asdict(step) for step in self.steps],
            **{
                name: {"tau": ranking.tau, "tiers": [sorted(tier) for tier in ranking.tiers]}
                for name, ranking in landmarks.items()
            },
            "condorcet_winner": self.condorcet_winner,
            "smith_set": {
                "items": sorted(self.smith_set),
                "dissenters": smith and smith.dissenters,
                "tau": smith and smith.tau,
            },
        }

    def _dict(self) -> dict[str, object]:
        return self.tally.preferences.overview | self.overview()

    def _tables(self) -> Tables:
        return {"path": lambda: frame_of_rows(Step.__match_args__, map(astuple, self.steps))}

    def _summary(self) -> Summary:
        rows = (
            [
                f"{float(step.tau):.4g}",
                number(step.dissenters),
                step.tiers,
                percent(step.abstention, 1),
                percent(step.disagreement, 1),
            ]
            for step in self.steps
        )
        header = ["From τ", "Dissenters", "Tiers", "Abstention", "Disagreement"]
        return Summary(f"Selective path over {counted(len(self.order), 'item')}", header, rows)


@public
def selective(preferences: Preferences | Tally) -> SelectivePath:
    """Find every selective ranking at once, in O(n²) after the tally.

    Below one half, an item beats everything in lower tiers by a majority and nothing in higher
    ones. Sorting by the number of such victories therefore lines up all the tiers of every τ.

    Args:
        preferences: The votes, or their tally.

    >>> path = selective(Preferences.from_ranks([[1, 2, 3], [1, 2, 3], [1, 3, 2]], "abc"))
    >>> path.at(0)
    2 tiers, overruling at most 0 of 3 voters
    Tier  Items
    1     a
    2     b and c
    >>> [(cut.after, cut.dissenters) for cut in path.cuts]
    [(1, 0), (2, 1)]
    """
    tally = Tally.of(preferences)
    if isinstance(tally, ThinTally):
        return SelectivePath(tuple(sorted(tally.items)), (), tally)
    half = tally.total // 2
    blocks = spans(len(tally.items), _CELLS_AT_ONCE // len(tally.items))
    victories = np.hstack([np.count_nonzero(tally.wins[rows] > half, axis=1) for rows in blocks])
    order = np.argsort(-victories, kind="stable")
    support = weakest_support(tally.wins, order)
    afters = (np.flatnonzero(support > half) + 1).tolist()
    dissent = [tally.total - int(support[after - 1]) for after in afters]
    cuts = tuple(
        Cut(after, tally.voters(units), Fraction(units, tally.total))
        for after, units in zip(afters, dissent, strict=True)
    )
    names = [tally.items[position] for position in order.tolist()]
    tiers = (sorted(names[start:stop]) for start, stop in pairwise([0, *afters, len(names)]))
    return SelectivePath(tuple(name for tier in tiers for name in tier), cuts, tally)


def weakest_support(wins: Counts, order: Positions) -> Counts:
    """For each gap in `order`, the least `wins[i, j]` with i before the gap and j after it."""
    size, unbounded = len(order), np.iinfo(wins.dtype).max
    weakest = np.empty(size - 1, dtype=wins.dtype)
    so_far = np.full(size, unbounded, dtype=wins.dtype)  # per column, over the rows already seen
    for rows in spans(size - 1, _CELLS_AT_ONCE // size):
        later = slice(rows.start + 1, size)
        block = wins[order[rows]].take(order[later], axis=1)
        np.minimum(block[0], so_far[later], out=block[0])
        np.minimum.accumulate(block, axis=0, out=block)
        so_far[later] = block[-1]
        block[np.tri(len(block), block.shape[1], k=-1, dtype=bool)] = unbounded
        weakest[rows] = block.min(axis=1)
    return weakest

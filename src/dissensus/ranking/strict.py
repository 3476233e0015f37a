"""The strict variant of selective ranking (Appendix D.5 of Kadekodi, McTavish and Ustun, 2025).

Voters who tie a pair or leave it blank defer to the others. So τ is a share of *those who prefer
either item*, not of all voters, and one voter alone can order a pair at τ = 0.
"""

from dataclasses import asdict, dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.preferences import Preferences
from dissensus.public import public
from dissensus.ranking.rule_limits import check_size
from dissensus.ranking.tally import Tally
from dissensus.ranking.tau import Tau, exact_tau
from dissensus.ranking.tiers import Ranking
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted

TAU_MEANING = (
    "Here τ is a share of only the voters who prefer either item of a pair. Ties and blanks do "
    "not dissent, so a split can rest on a single voter, and may not survive filling the blanks."
)


@dataclass(frozen=True, slots=True)
class StrictCut:
    """The split after the first `after` names holds from `tau` up.

    Of the pairs that cross it, the most contested has `dissenters` among `decided` voters.
    """

    after: int
    dissenters: int | float
    decided: int | float
    tau: Fraction


@dataclass(frozen=True, repr=False)
class StrictPath(Result):
    """Every strict selective ranking below τ = 0.5. All of them are cuts of one `order`.

    Attributes:
        order: The items. Between two neighbouring cuts it is alphabetical and means nothing.
        cuts: Every split, from the top, with its most contested pair's counts.
        tally: The head-to-head counts.
    """

    _report = "rules"

    order: tuple[str, ...]
    cuts: tuple[StrictCut, ...]
    tally: Tally = field(compare=False)

    @property
    def taus(self) -> tuple[Fraction, ...]:
        """Zero, and each τ at which the ranking changes."""
        return tuple(sorted({Fraction(0), *(cut.tau for cut in self.cuts)}))

    def at(self, tau: Tau | None = None) -> "StrictRanking":
        """The finest tiers within `tau`, or without it the finest below one half."""
        limit = self.taus[-1] if tau is None else exact_tau(tau)
        cuts = tuple(cut for cut in self.cuts if cut.tau <= limit)
        ends = [0, *(cut.after for cut in cuts), len(self.order)]
        tiers = tuple(frozenset(self.order[start:stop]) for start, stop in pairwise(ends))
        return StrictRanking(tiers, "strict-selective", self.tally, limit, cuts, self)

    def _dict(self) -> dict[str, object]:
        return {"tau_meaning": TAU_MEANING, "order": self.order, "cuts": map(asdict, self.cuts)}

    def _tables(self) -> Tables:
        tiers = [1 + sum(cut.tau <= tau for cut in self.cuts) for tau in self.taus]
        return {"path": lambda: frame({"tau": self.taus, "tiers": tiers})}

    def _summary(self) -> Summary:
        rows = ([f"{float(tau):.4g}", len(self.at(tau).tiers)] for tau in self.taus)
        title = f"Strict selective path over {counted(len(self.order), 'item')}"
        return Summary(title, ["From τ (of those who prefer either)", "Tiers"], rows)


@dataclass(frozen=True, repr=False)
class StrictRanking(Ranking):
    """The finest strict selective tiers within a limit.

    Attributes:
        tau: The limit, as a share of those who prefer either item of a pair.
        cuts: The splits between the tiers, from the top.
        path: The tiers at every other limit.
    """

    tau: Fraction
    cuts: tuple[StrictCut, ...]
    path: StrictPath

    def evidence(self) -> dict[str, object]:
        return {"tau": self.tau, **self.path._dict()}


@public
def strict_selective(preferences: Preferences | Tally) -> StrictPath:
    """Find every strict selective ranking at once.

    The paper assumes that every pair has a strict preference. Here a pair that has none may be
    split between tiers only if a chain of majorities leads from the upper item to the lower.

    Args:
        preferences: The votes, or their tally.

    >>> votes = Preferences.from_ratings([[2, 1, 1], [1, 1, 1], [1, 1, 1]], "abc")
    >>> [sorted(tier) for tier in strict_selective(votes).at(0).tiers]
    [['a'], ['b', 'c']]
    """
    check_size(len(preferences.items), "strict-selective")
    tally = Tally.of(preferences)
    wins = tally.wins
    leads = _chains((wins >= wins.T) & (wins > 0))
    order = np.argsort(-np.count_nonzero(leads, axis=1), kind="stable")
    # Per place in the order: the most opposition to any item so far being above that place.
    opposition, opposed_item = np.full(len(order), -1.0), np.zeros(len(order), dtype=np.int64)
    cuts = []
    for after, item in enumerate(order[:-1].tolist(), 1):
        lower = order[after:]
        ahead, behind = wins[item, lower], wins[lower, item]
        share = np.where(leads[item, lower], behind / np.maximum(ahead + behind, 1), 1)
        worse = after + np.flatnonzero(share > opposition[after:])
        opposition[worse], opposed_item[worse] = share[worse - after], item
        worst = after + int(np.argmax(opposition[after:]))
        if opposition[worst] < 0.5:
            cuts.append(_cut(tally, after, int(opposed_item[worst]), int(order[worst])))
    names = [tally.items[position] for position in order.tolist()]
    ends = [0, *(cut.after for cut in cuts), len(names)]
    tiers = (sorted(names[start:stop]) for start, stop in pairwise(ends))
    return StrictPath(tuple(name for tier in tiers for name in tier), tuple(cuts), tally)


def _cut(tally: Tally, after: int, upper: int, lower: int) -> StrictCut:
    against = int(tally.wins[lower, upper])
    decided = against + int(tally.wins[upper, lower])
    tau = Fraction(against, max(decided, 1))
    return StrictCut(after, tally.voters(against), tally.voters(decided), tau)


def _chains(arcs: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[i, j]: whether i is j or a path leads from i to j. Warshall's algorithm, on packed rows."""
    size = len(arcs)
    rows = np.packbits(arcs | np.eye(size, dtype=bool), axis=1, bitorder="little")
    for via in progress.track(range(size), "Following chains of preference"):
        arriving = np.flatnonzero(rows[:, via // 8] & (1 << via % 8))
        rows[arriving] |= rows[via]
    return np.unpackbits(rows, axis=1, count=size, bitorder="little").view(bool)

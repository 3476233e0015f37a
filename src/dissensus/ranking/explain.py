"""Why two items share a tier, and why sometimes all of them do."""

from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, field
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from dissensus.errors import InputError
from dissensus.public import public
from dissensus.ranking.graphs import distances, strongly_connected
from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking
from dissensus.ranking.tally import HeadToHead, Tally, ThinTally
from dissensus.ranking.tau import Tau
from dissensus.results import Result, Summary, Tables, frame_of_rows

Cause = Literal["disagreement", "ties", "blanks", "ties and blanks"]
Chain = tuple[HeadToHead, ...]


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """Two items under a limit τ.

    Each link of a chain is a pair whose first item cannot go above its second within the limit.
    Items that share a tier have both chains; others have none.

    Attributes:
        counts: How the voters divide over the two.
        tau: The limit on dissent.
        allowed: How many voters may be overruled.
        share_a_tier: Whether the two do at that limit.
        blocks_first: The chain that keeps the first item from going above the second.
        blocks_second: The chain that keeps the second from going above the first.
        higher: The item that goes above the other, at this τ or a larger one.
        parting: The cheapest cut between the two.
        tally: The head-to-head counts of all the items.
    """

    _report = "path"

    counts: HeadToHead
    tau: Fraction
    allowed: int | float
    share_a_tier: bool
    blocks_first: Chain
    blocks_second: Chain
    higher: str | None
    parting: Cut | None
    tally: Tally = field(compare=False)

    @property
    def _links(self) -> Chain:
        return self.blocks_first + self.blocks_second or (self.counts,)

    def _dict(self) -> dict[str, object]:
        chains = {
            name: map(asdict, getattr(self, name)) for name in ("blocks_first", "blocks_second")
        }
        return {
            "counts": asdict(self.counts),
            "tau": self.tau,
            "allowed": self.allowed,
            "share_a_tier": self.share_a_tier,
            **chains,
            "higher": self.higher,
            "parting": self.parting and asdict(self.parting),
        }

    def _tables(self) -> Tables:
        return {
            "pairs": lambda: frame_of_rows(HeadToHead.__match_args__, map(astuple, self._links))
        }

    def _summary(self) -> Summary:
        verdict = "share a tier" if self.share_a_tier else "are in different tiers"
        title = f"{self.counts.first} and {self.counts.second} {verdict} at τ = {self.tau}"
        header = ["Item", "Above", "For", "Against", "Tied", "Blank"]
        return Summary(title, header, map(astuple, self._links))


@public
def why(path: SelectivePath, first: str, second: str, tau: Tau | None = None) -> Explanation:
    """Explain why two items share a tier, or what it costs to part them.

    Args:
        path: The result of `selective`.
        first: One item.
        second: The other.
        tau: The limit on dissent. Without it, anything below one half.
    """
    tally = path.tally
    i, j = tally.position(first), tally.position(second)
    if i == j:
        raise InputError(f"{first!r} is named twice", "Name two different items")
    ranking = path.spamaj if tau is None else path.at(tau)
    allowed = _allowed(ranking)
    together = bool(ranking.tier_of[i] == ranking.tier_of[j])
    chains: list[Chain] = [(), ()]
    if isinstance(tally, ThinTally):  # every pair blocks itself
        chains = [(tally.between(first, second),), (tally.between(second, first),)]
    elif together:
        needed = tally.total - allowed
        chains = [_chain(tally, needed, i, j), _chain(tally, needed, j, i)]
    start, stop = sorted(map(path.order.index, (first, second)))
    between = [cut for cut in path.cuts if start < cut.after <= stop]
    parting = min(between, key=lambda cut: cut.tau, default=None)
    return Explanation(
        counts=tally.between(first, second),
        tau=ranking.tau,
        allowed=tally.voters(allowed),
        share_a_tier=together,
        blocks_first=chains[0],
        blocks_second=chains[1],
        higher=path.order[start] if parting else None,
        parting=parting,
        tally=tally,
    )


@dataclass(frozen=True, slots=True)
class Collapse:
    """Why there is one tier, with the shares of all voter-pairs that are tied or blank."""

    cause: Cause
    tied: float
    blank: float


@public
def why_one_tier(ranking: SelectiveRanking) -> Collapse | None:
    """Blame disagreement only if opposing votes would prevent every split on their own.

    Otherwise blame the ties or the blanks, whichever a split would have to be spared.

    Args:
        ranking: A selective ranking. One that has several tiers gives `None`.
    """
    tally = ranking.tally
    if len(ranking.tiers) > 1 or not tally.pair_count:
        return None
    asked = 2 * tally.pair_count * tally.total
    wins, met = tally.stored
    answered = met.sum(dtype=float) - met.diagonal().sum(dtype=float)
    tied, blank = (answered - 2 * wins.sum(dtype=float)) / asked, 1 - answered / asked
    allowed = _allowed(ranking)
    cause: Cause = "disagreement"
    if (tied or blank) and _splits(tally, lambda wins, _: wins > allowed):
        enough: dict[Cause, float] = {}
        if blank and _splits(tally, lambda wins, met: met - wins > allowed):
            enough["blanks"] = blank
        thin = isinstance(tally, ThinTally)  # too thin for any split, however ties fell
        needed = tally.total - allowed
        if tied and not thin and _splits(tally, lambda wins, met: met - wins < needed):
            enough["ties"] = tied
        cause = max(enough, key=enough.__getitem__, default="ties and blanks")
    return Collapse(cause, float(tied), float(blank))


def _allowed(ranking: SelectiveRanking) -> int:
    return int(ranking.tau * ranking.tally.total)


def _splits(tally: Tally, blocks: Callable[[Any, Any], Any]) -> bool:
    """Whether some cut crosses no pair that `blocks`, given its wins and answers.

    With every arc reversed the answer is the same, so a pair may be tested either way round.
    """
    if not isinstance(tally, ThinTally):
        return not strongly_connected(lambda i, j: blocks(*tally.cells(i, j)), len(tally.items))
    from scipy.sparse.csgraph import connected_components

    return bool(connected_components(blocks(*tally.stored), connection="strong")[0] > 1)


def _chain(tally: Tally, needed: int, start: int, goal: int) -> Chain:
    """A shortest chain of pairs short of the wins `needed`, by the most contested at each link."""
    distance = distances(lambda i, j: tally.wins[i, j] < needed, len(tally.items), start)
    links: list[HeadToHead] = []
    while goal != start:
        nearer = np.flatnonzero((tally.wins[:, goal] < needed) & (distance == distance[goal] - 1))
        previous = min(nearer, key=lambda item: (tally.wins[item, goal], tally.items[item]))
        links.insert(0, tally.between(tally.items[previous], tally.items[goal]))
        goal = int(previous)
    return tuple(links)

"""What a search for the Kemeny ranking found, and what it can vouch for."""

from dataclasses import dataclass

from dissensus.ranking.tiers import Ranking
from dissensus.wording import number


@dataclass(frozen=True, repr=False)
class KemenyRanking(Ranking):
    """A ranking with its `cost`: the number of voter-pairs that differ from it.

    Several rankings may share the least cost. The search meets items in an order that comes from
    the counts, keeps the first best ranking, and joins neighbouring tiers where that is free.
    """

    cost: int | float
    lower_bound: int | float  # no ranking costs less
    optimal: bool  # proved: the two are equal
    strict: bool  # ties were not allowed
    timed_out: bool  # the clock stopped the search, so another run may end elsewhere
    movable: frozenset[str]  # each could go somewhere else at the same cost
    by_name: frozenset[str]  # the counts do not tell these from an item in another tier

    @property
    def gap(self) -> float:
        """The most, as a share of the cost, that a better ranking could save."""
        return (self.cost - self.lower_bound) / self.cost if self.cost else 0.0

    def _title(self) -> str:
        proof = "proved optimal" if self.optimal else f"lower bound {number(self.lower_bound)}"
        return f"{super()._title()}, cost {number(self.cost)}, {proof}"

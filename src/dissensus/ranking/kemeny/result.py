"""What a search for the Kemeny ranking found, and what it can vouch for."""

from dataclasses import dataclass

from dissensus.ranking.tiers import Ranking
from dissensus.wording import number

TIE_BREAK = "the first found, in an order of the items that comes from the counts"


@dataclass(frozen=True, repr=False)
class KemenyRanking(Ranking):
    """A ranking with its `cost`: the number of voter-pairs that differ from it.

    Several rankings may share the least cost. The search meets items in an order that comes from
    the counts, keeps the first best ranking, and joins neighbouring tiers where that is free.

    Attributes:
        cost: The voter-pairs that differ from the ranking.
        lower_bound: No ranking costs less.
        optimal: Whether the two are equal, which proves that this is a Kemeny ranking.
        strict: Whether ties were forbidden.
        timed_out: Whether the clock stopped the search, so that another run may end elsewhere.
        movable: The items that could each go somewhere else at the same cost.
        by_name: The items that the counts do not tell from one in another tier.
    """

    cost: int | float
    lower_bound: int | float
    optimal: bool
    strict: bool
    timed_out: bool
    movable: frozenset[str]
    by_name: frozenset[str]

    @property
    def gap(self) -> float:
        """The most, as a share of the cost, that a better ranking could save."""
        return (self.cost - self.lower_bound) / self.cost if self.cost else 0.0

    def evidence(self) -> dict[str, object]:
        figures = "cost", "lower_bound", "optimal", "gap", "strict", "timed_out"
        ties = {"rule": TIE_BREAK, "movable": sorted(self.movable), "by_name": sorted(self.by_name)}
        return {**{name: getattr(self, name) for name in figures}, "tie_break": ties}

    def _title(self) -> str:
        proof = "proved optimal" if self.optimal else f"lower bound {number(self.lower_bound)}"
        return f"{super()._title()}, cost {number(self.cost)}, {proof}"

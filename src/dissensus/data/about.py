"""What is known of the items besides the votes: titles, costs and groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import compress
from typing import Any, Self

from dissensus.results import FrozenDict


@dataclass(frozen=True, slots=True)
class Terms:
    """How a participatory budget says that it is decided.

    Attributes:
        budget: The money to spend.
        currency: As the file spells it.
        rule: Pabulib's name for it, such as "greedy-no-skip" or "equalshares/add1".
        threshold: The fewest votes or points with which a project may win.
        official: The ids of the projects that really won, if the file says.
    """

    budget: Fraction | None = None
    currency: str = ""
    rule: str = ""
    threshold: float = 0
    official: frozenset[str] | None = None


@dataclass(frozen=True, slots=True)
class About:
    """Every tuple follows the items of the preferences, with `None` for a blank.

    Attributes:
        ids: What the items are called in a list of winners.
        titles: Their names in full, where the votes use others.
        costs: Exact amounts.
        groups: By header, columns such as a track or a district, on which quotas can be set.
        terms: Those of a participatory budget.
        unvoted: The ids that the table also lists, and the votes do not.
    """

    ids: tuple[str, ...]
    titles: tuple[str | None, ...] | None = None
    costs: tuple[Fraction | None, ...] | None = None
    groups: Mapping[str, tuple[str | None, ...]] = field(default_factory=FrozenDict)
    terms: Terms = Terms()
    unvoted: tuple[str, ...] = ()

    def called(self, items: tuple[str, ...]) -> tuple[str, ...]:
        """What a sentence calls the items: by their titles, where their names are bare numbers."""
        if not self.titles or not all(map(str.isdigit, items)):
            return items
        return tuple(title or name for title, name in zip(self.titles, items, strict=True))

    def only(self, kept: Sequence[bool]) -> Self:
        """For some of the items."""
        return replace(
            self,
            ids=tuple(compress(self.ids, kept)),
            titles=self.titles and tuple(compress(self.titles, kept)),
            costs=self.costs and tuple(compress(self.costs, kept)),
            groups=FrozenDict({n: tuple(compress(of, kept)) for n, of in self.groups.items()}),
        )

    def columns(self) -> dict[str, tuple[object, ...]]:
        """Titles, groups and costs, as columns for a table of the items."""
        costs = tuple(None if cost is None else amount(cost) for cost in self.costs or ())
        known: dict[str, Any] = {"title": self.titles, **self.groups, "cost": costs}
        return {header: cells for header, cells in known.items() if cells}


def amount(money: Fraction) -> int | float:
    """Whole where it can be."""
    return int(money) if money.denominator == 1 else float(money)

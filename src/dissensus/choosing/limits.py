"""What a list must keep to: its places or its budget, and its quotas."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.about import About
from dissensus.data.answers import Positions
from dissensus.data.names import key
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.ranking.graphs import Mask
from dissensus.wording import counted, listing, money

Ints = NDArray[np.int64]

_QUOTA = re.compile(
    r"(?P<column>[^=]+?)(=(?P<value>.+))?:\s*(?P<least>\d{0,9})\s*(?P<dots>\.\.\s*(?P<most>\d{0,9}))?"
)
_FINEST = 10**6


@dataclass(frozen=True, slots=True)
class Quota:
    """From `least` to `most` of the chosen items have this `value` in this `column`."""

    column: str
    value: str
    least: int
    most: int | None

    def __str__(self) -> str:
        """
        >>> print(Quota("track", "Health", 2, 5), Quota("track", "Arts", 0, 1), sep="; ")
        2 to 5 with track Health; at most 1 with track Arts
        """
        return f"{self.span} with {self.column} {self.value}"

    @property
    def span(self) -> str:
        if self.most is None:
            return f"at least {self.least}"
        if self.least == self.most:
            return f"exactly {self.most}"
        return f"{self.least} to {self.most}" if self.least else f"at most {self.most}"


@dataclass(frozen=True, eq=False)
class Limits:
    """Costs are whole numbers of a `unit`, so that sums are exact. A place costs 1."""

    costs: Ints
    budget: int
    unit: Fraction
    places: bool  # whether the budget is a number of places, all of which must be filled
    eligible: Mask
    quotas: tuple[Quota, ...]
    members: Mask  # quotas × items
    stated: Fraction  # the budget as it was given, of which a part of a unit cannot be spent

    @classmethod
    def of_places(cls, top: int, eligible: Mask) -> Self:
        ones, filled = np.ones(len(eligible), dtype=np.int64), min(top, int(eligible.sum()))
        none = np.zeros((0, len(ones)), bool)
        return cls(ones, filled, Fraction(1), True, eligible, (), none, Fraction(filled))

    @classmethod
    def of_budget(cls, budget: Fraction, costs: Sequence[Fraction], eligible: Mask) -> Self:
        scale = min(math.lcm(*(cost.denominator for cost in costs)), _FINEST)
        units = [round(cost * scale) for cost in costs]
        if sum(units) >= 2**53:
            raise InputError("The costs are too large to add up exactly", "Give them in thousands")
        whole, none = min(int(budget * scale), 2**53), np.zeros((0, len(costs)), bool)
        return cls(np.array(units), whole, Fraction(1, scale), False, eligible, (), none, budget)

    def with_quotas(self, texts: Iterable[str], about: About) -> Self:
        found = _merged(pair for text in texts for pair in _quotas(text, about))
        members = np.array([mask for _, mask in found], dtype=bool).reshape(-1, len(self.costs))
        return replace(self, quotas=tuple(quota for quota, _ in found), members=members)

    def only(self, quotas: Sequence[int]) -> Self:
        kept = tuple(self.quotas[at] for at in quotas)
        return replace(self, quotas=kept, members=self.members[list(quotas)])

    @cached_property
    def rows(self) -> Ints:
        """A list x keeps the limits if `low <= rows @ x <= high`. The first row is the cost."""
        return np.vstack([self.costs, self.members])

    @cached_property
    def low(self) -> Ints:
        return np.array([self.budget * self.places, *(quota.least for quota in self.quotas)])

    @cached_property
    def high(self) -> Ints:
        size = len(self.costs)
        return np.array([self.budget, *(size if q.most is None else q.most for q in self.quotas)])

    @cached_property
    def strata(self) -> Positions:
        """Per item, a number that is the same for those which count towards the same quotas."""
        return np.unique(self.members.T, axis=0, return_inverse=True)[1].ravel()

    @cached_property
    def disjoint(self) -> bool:
        """Whether no item counts towards two quotas."""
        return bool((self.members.sum(axis=0) <= 1).all())

    @cached_property
    def quotas_of(self) -> list[list[int]]:
        """Per item, those that it counts towards."""
        return [np.flatnonzero(column).tolist() for column in self.members.T]

    @cached_property
    def by_cost(self) -> Positions:
        return np.argsort(self.costs, kind="stable")

    def kept_by(self, lists: Mask) -> Mask:
        """For one list, or for each row."""
        used = lists @ self.rows.T
        return np.asarray(((self.low <= used) & (used <= self.high)).all(axis=-1))

    def money(self, units: int | np.integer) -> Fraction:
        return int(units) * self.unit

    def __str__(self) -> str:
        if self.places:
            return counted(self.budget, "place")
        return f"a budget of {money(self.stated)}"


def _quotas(text: str, about: About) -> Iterator[tuple[Quota, Mask]]:
    """Without a value, it holds for each value of its column."""
    found = _QUOTA.fullmatch(text.strip())
    if found is None or not (found["least"] or found["most"]):
        remedy = "Write it as track=Health:2..5, track=Health:2.. or track:..5 for every track"
        raise InputError((Option("quota"), f" is {text!r}"), remedy)
    least = int(found["least"] or 0)
    most = least if not found["dots"] else int(found["most"]) if found["most"] else None
    if most is not None and least > most:
        raise InputError(f"The quota {text!r} asks for at least {least} and at most {most}")
    if not about.groups:
        cause = f"The quota {text!r} needs a column {found['column'].strip()!r} about the items"
        raise InputError(cause, ("Give a table that has it with ", Option("about")))
    columns = {key(header): header for header in about.groups}
    if (column := columns.get(key(found["column"]))) is None:
        raise unknown("column to group by called", found["column"].strip(), about.groups)
    cells = [_values(cell) for cell in about.groups[column]]
    values = {name: value for cell in reversed(cells) for name, value in cell.items()}
    wanted = sorted(values) if found["value"] is None else [_folded(found["value"])]
    for name in wanted:
        if name not in values:
            raise unknown(column, found["value"].strip(), sorted(values.values()))
        if found["value"] or "," not in name:
            yield Quota(column, values[name], least, most), np.array([name in c for c in cells])


def _merged(quotas: Iterable[tuple[Quota, Mask]]) -> list[tuple[Quota, Mask]]:
    """Two for one group become one, unless they clash."""
    found: list[tuple[Quota, Mask]] = []
    for quota, members in quotas:
        for at, (other, _) in enumerate(found):
            least = max(quota.least, other.least)
            most = min((one.most for one in (quota, other) if one.most is not None), default=None)
            same = (quota.column, quota.value) == (other.column, other.value)
            if same and (most is None or least <= most):
                found[at] = replace(quota, least=least, most=most), members
                break
        else:
            found.append((quota, members))
    return found


def _values(cell: str | None) -> dict[str, str]:
    """A cell such as "parks, sport" is in both groups."""
    parts = [cell, *cell.split(",")] if cell else []
    return {_folded(part): part.strip() for part in parts if part.strip()}


def _folded(value: str) -> str:
    return " ".join(value.casefold().split())


def quoted(quotas: Iterable[Quota]) -> str:
    return listing((f"“{quota}”" for quota in quotas), most=8)

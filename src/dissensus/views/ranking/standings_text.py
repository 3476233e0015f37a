"""Standings in words and table cells, the same for items and statements, terminals and pages."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dissensus.ranking.claims import Reason
from dissensus.ranking.standings import Standing, Standings, rank_range
from dissensus.wording import counted, listing, percent

Cells = tuple[list[str], list[list[str]]]  # header and rows

REASONS: dict[Reason, str] = {
    "disagreement": "people disagree",
    "near_tie": "near tie",
    "too_few_votes": "too few asked",
}


@dataclass(frozen=True)
class Wording:
    """Standings with what their command adds: a noun, labels, and columns by item."""

    standings: Standings
    noun: str = "item"
    vote: str = "vote"
    label: Callable[[str], str] = str
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    all_counted: bool = False  # no vote is missing, so only a tie leaves a rank open

    def table(self, listed: Sequence[Standing]) -> Cells:
        top, with_chance = self.standings.top, self.standings.chance is not None
        header = ["Rank", self.noun.capitalize(), *self.columns]
        header += ["Chance"] * with_chance + [f"Top {top}"] * (top is not None)
        rows = [
            [rank_range(one), self.label(one.item)]
            + [column[one.item] for column in self.columns.values()]
            + [_chance(one.chance)] * with_chance
            + [self._verdict(one)] * (top is not None)
            for one in listed
        ]
        return header, rows

    @property
    def _reasons(self) -> Mapping[Reason, str]:
        if not self.all_counted:
            return REASONS
        return {
            "disagreement": "tie, and groups disagree",
            "near_tie": "tie",
            "too_few_votes": "all passed",
        }

    def _verdict(self, standing: Standing) -> str:
        reason = f": {self._reasons[standing.reason]}" if standing.reason else ""
        return f"{standing.shortlist}{reason}"

    def finding(self) -> str:
        standings = self.standings
        if standings.says_nothing and self.all_counted:
            return f"No vote is missing, and no {self.noun} ranks above another."
        if standings.says_nothing:
            return f"The votes do not tell the {self.noun}s apart: each could have any rank."
        if standings.top is not None:
            inside, undecided, outside = (
                len(standings.shortlist(verdict)) for verdict in ("in", "undecided", "out")
            )
            return f"Top {standings.top}: {inside:,} in, {undecided:,} undecided, {outside:,} out."
        leaders = [self.label(one.item) for one in standings if one.low == 1]
        if len(leaders) == 1:
            return f"Only {leaders[0]} could be first."
        if 0 < len(leaders) <= 4 and self.label is str:
            return f"{listing(leaders)} could each be first."
        return f"{len(leaders):,} of {counted(len(standings.items), self.noun)} could be first."

    def undecided(self) -> str | None:
        reasons = [one.reason for one in self.standings if one.reason]
        counts = [
            f"{text} ({reasons.count(key):,})"
            for key, text in self._reasons.items()
            if key in reasons
        ]
        return f"Why undecided: {listing(counts)}." if counts else None

    def claims(self, meaning: str) -> str | None:
        claims = self.standings.claims
        if claims is None or not (claims.cycles or len(claims)):
            return None
        pairs = len(claims.items) * (len(claims.items) - 1) // 2
        ordered = f"{len(claims):,} of {counted(pairs, 'pair')} are ordered: {meaning}."
        if circling := sum(map(len, claims.cycles)):
            return f"{ordered} Claims that close a circle among {circling:,} items are dropped."
        return ordered

    def core(self) -> str | None:
        core = self.standings.core
        if core is None or len(core.tiers) < 2:
            return None
        aside = f"With {counted(len(core.stragglers), self.noun)} set aside, the rest"
        return (
            f"{aside if core.stragglers else f'The {self.noun}s'} form {len(core.tiers):,} tiers."
        )

    def core_legend(self) -> str | None:
        """Why a model's tiers may join items that its ranges tell apart."""
        if self.standings.confidence is None or self.standings.unknown is None:
            return None
        return (
            "Tiers must all hold together, so they can be coarser than ranges, which hold singly."
        )

    def core_table(self, most_names: int) -> Cells:
        core = self.standings.core
        rows = [
            [str(place), listing(map(self.label, sorted(tier)), most=most_names), ""]
            for place, tier in enumerate(core.tiers if core else (), 1)
        ]
        spans: dict[tuple[int, int, Reason], list[str]] = {}
        for one in core.stragglers if core else ():
            spans.setdefault((one.first, one.last, one.reason), []).append(self.label(one.item))
        rows += [
            [f"{first}–{last}", listing(names, most=most_names), self._reasons[reason]]
            for (first, last, reason), names in sorted(spans.items())
        ]
        return ["Tier", f"{self.noun.capitalize()}s", "Set aside" * bool(spans)], rows

    def effort(self) -> str:
        needed = self.standings.votes_needed
        if needed is None:
            return f"These pairs need the fewest further {self.vote}s to be ordered."
        aim = "halve the rank ranges"
        if self.standings.chance is not None:
            aim = "leave only near ties undecided"
        votes = counted(_roughly(needed), f"more {self.vote}")
        return f"It would take roughly {votes} to {aim}. Start with these:"

    def asks(self, most: int) -> Cells:
        asks = self.standings.asks[:most]
        columns = {
            self.noun.capitalize(): [self.label(ask.item) for ask in asks],
            "Against": [ask.against or "" for ask in asks],
            "From": [f"Group {ask.group}" if ask.group else "" for ask in asks],
            f"{self.vote.capitalize()}s": [f"{_roughly(ask.votes):,}" for ask in asks],
        }
        used = {title: cells for title, cells in columns.items() if any(cells)}
        return list(used), [list(row) for row in zip(*used.values(), strict=True)]

    def legend(self) -> Iterator[str]:
        standings, level = self.standings, percent(self.standings.confidence)
        left = "Rank: the places that the ordered pairs leave"
        if self.all_counted:
            yield "Rank: exact, since no vote is missing. A range is a tie."
        elif standings.confidence is None:
            yield f"{left}, however any blanks are filled."
        elif standings.unknown is None:
            yield f"{left}. All hold together with {level} confidence."
        else:
            yield f"Rank: the plausible places. Expect {level} of these ranges to hold."
        if standings.all_verdicts_hold is not None:
            yield (
                f"Chance: of a place in the top {standings.top}. The chance that every in and out "
                f"is right at once is {_chance(standings.all_verdicts_hold)}."
            )


def interval_cells(*columns: Iterable[float]) -> Iterator[str]:
    """
    >>> list(interval_cells([0.5, math.nan], [0.41, math.nan], [0.6, math.nan]))
    ['50% (41–60)', '–']
    """
    for estimate, low, high in zip(*columns, strict=True):
        yield "–" if math.isnan(estimate) else f"{estimate:.0%} ({100 * low:.0f}–{100 * high:.0f})"


def _chance(chance: float | None) -> str:
    """A model is never certain."""
    if chance is not None and not 0.01 <= chance <= 0.99:
        return "<1%" if chance < 0.5 else ">99%"
    return percent(chance)


def _roughly(count: int) -> int:
    return int(float(f"{count:.2g}"))

"""Rank ranges, shortlists and what to ask next, in the same words for items and statements."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

from dissensus.hints import Option
from dissensus.ranking.claims import Reason
from dissensus.ranking.standings import Standing, Standings, rank_range
from dissensus.reports.cells import Amount, Cell, Tag
from dissensus.reports.document import Block, Document, Facts, Note, Section, Table
from dissensus.wording import chance, counted, level, listing

_REASONS: dict[Reason, str] = {
    "disagreement": "people disagree",
    "near_tie": "near tie",
    "too_few_votes": "too few asked",
}
_REASONS_IF_ALL_COUNTED: dict[Reason, str] = {
    "disagreement": "tie, and groups disagree",
    "near_tie": "tie",
    "too_few_votes": "all passed",
}
_MOST_ASKS, _MOST_TIERS = 5, 40


def report(standings: Standings) -> Document:
    words = Wording(standings)
    ranks = Section("Possible ranks", [*words.ranks(), *words.core_tiers()])
    return Document("Rank ranges", words.finding(), [ranks, words.asks()])


@dataclass(frozen=True)
class Wording:
    """Standings with what their command adds: a noun, labels, and columns that follow `items`."""

    standings: Standings
    noun: str = "item"
    vote: str = "vote"
    label: Callable[[str], str] = str
    columns: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    all_counted: bool = False  # no vote is missing, so only a tie leaves a rank open

    @property
    def _reasons(self) -> Mapping[Reason, str]:
        return _REASONS_IF_ALL_COUNTED if self.all_counted else _REASONS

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
        unknown = () if standings.unknown is None else compress(standings.items, standings.unknown)
        placed = {one.item for one in standings if one.low == 1}.difference(unknown)
        if len(placed) == 1:
            first = self.label(placed.pop())
            return f"Of the {self.noun}s with enough votes, only “{first}” could be first."
        return f"The votes do not single out one {self.noun} as the first. These come closest."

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

    def ranks(self, limit: int | None = None, *, only: int | None = None) -> list[Block]:
        """The table of all items, or of `only` the first. A terminal stops at the `limit`."""
        standings, top = self.standings, self.standings.top
        if standings.says_nothing:
            return [self.undecided()] if self.all_counted else []
        header = ["Rank", self.noun.capitalize(), *self.columns]
        header += ["Chance"] * (standings.chance is not None) + [f"Top {top}"] * (top is not None)
        rows = [self._row(at) for at in standings.order[:only].tolist()]
        counts = {name: len(standings.shortlist(name)) for name in ("in", "undecided", "out")}
        if limit is not None and len(rows) > limit:  # then those that are out are not needed
            limit = min(limit, len(standings) - counts["out"])
        verdicts = Facts({name: f"{count:,}" for name, count in counts.items()}) if top else None
        return [verdicts, self.undecided(), Table(header, rows, limit), *map(Note, self._legend())]

    def _row(self, at: int) -> list[Cell]:
        one = self.standings.at(at)
        row: list[Cell] = [Amount(rank_range(one), (one.low + one.high) / 2), self.label(one.item)]
        row += [column[at] for column in self.columns.values()]
        if self.standings.chance is not None:
            row.append(Amount(chance(one.chance), one.chance))
        return [*row, self._verdict(one)] if one.shortlist else row

    def _verdict(self, standing: Standing) -> Tag:
        if standing.reason:
            return Tag(f"undecided: {self._reasons[standing.reason]}", "open", "undecided")
        return Tag("in", "good") if standing.shortlist == "in" else Tag("out", "bad")

    def _legend(self) -> Iterator[str]:
        standings, sure = self.standings, level(self.standings.confidence)
        left = "Rank: the places that the ordered pairs leave"
        if self.all_counted:
            yield "Rank: exact, since no vote is missing. A range is a tie."
        elif standings.confidence is None:
            yield f"{left}, however any blanks are filled."
        elif standings.unknown is None:
            yield f"{left}. All hold together with {sure} confidence."
        else:
            yield f"Rank: the plausible places. Expect {sure} of these ranges to hold."
        if standings.all_verdicts_hold is not None:
            yield (
                f"Chance: of a place in the top {standings.top}. The chance that every in and out "
                f"is right at once is {chance(standings.all_verdicts_hold)}."
            )

    def core_tiers(self) -> list[Block]:
        """The tiers that are left once the stragglers are set aside, and where those could go."""
        core, sentence = self.standings.core, self.core()
        if core is None or sentence is None:
            return []
        listed = {self.standings.items[item]: at for at, item in enumerate(self.standings.order)}
        rows: list[list[Cell]] = [
            [place, [self.label(item) for item in sorted(tier, key=listed.__getitem__)], ""]
            for place, tier in enumerate(core.tiers, 1)
        ]
        spans: dict[tuple[int, int, Reason], list[str]] = {}
        for one in core.stragglers:
            spans.setdefault((one.first, one.last, one.reason), []).append(self.label(one.item))
        rows += [
            [Amount(f"{first}–{last}", (first + last) / 2), names, self._reasons[reason]]
            for (first, last, reason), names in sorted(spans.items())
        ]
        header = ["Tier", f"{self.noun.capitalize()}s", "Set aside"][: 2 + bool(spans)]
        table = Table(header, [row[: len(header)] for row in rows], _MOST_TIERS, Option("json"))
        coarser = Note(
            "Tiers must all hold together, so they can be coarser than ranges, which hold singly."
        )
        from_a_model = self.standings.confidence is not None and self.standings.unknown is not None
        return [sentence, table, coarser if from_a_model else None]

    def asks(self, limit: int = _MOST_ASKS, battles: Sequence[Sequence[str]] = ()) -> Section:
        asks = self.standings.asks
        columns: dict[str, list[Cell]] = {
            self.noun.capitalize(): [self.label(ask.item) for ask in asks],
            "Against": [ask.against for ask in asks],
            "From": [ask.group and f"Group {ask.group}" for ask in asks],
            f"{self.vote.capitalize()}s": [_roughly(ask.votes) for ask in asks],
            "Start with battles": [listing(ids[:_MOST_ASKS]) for ids in battles],
        }
        used = {title: cells for title, cells in columns.items() if any(cells)}
        table = Table(list(used), list(zip(*used.values(), strict=True)), limit, Option("json"))
        return Section("Ask next", [table], self._effort())

    def _effort(self) -> str:
        needed = self.standings.votes_needed
        if needed is None:
            return f"These pairs need the fewest further {self.vote}s to be ordered."
        aim = "halve the rank ranges"
        if self.standings.chance is not None:
            aim = "leave only near ties undecided"
        votes = counted(_roughly(needed), f"more {self.vote}")
        return f"It would take roughly {votes} to {aim}. Start with these:"


def _roughly(count: int) -> int:
    return int(float(f"{count:.2g}"))

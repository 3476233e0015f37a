"""The final list."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from dissensus.choosing import reasons
from dissensus.choosing.contest import Contest, Decision, in_order
from dissensus.choosing.draw import Lottery, drawn_number
from dissensus.choosing.greedy import greedy
from dissensus.choosing.rule_names import Rule
from dissensus.choosing.rules import best_list, by_other_rule
from dissensus.choosing.served import Served, preferring, served
from dissensus.data.about import amount
from dissensus.data.preferences import Preferences
from dissensus.ranking.assignment import Assignment, tables_of
from dissensus.ranking.graphs import Mask
from dissensus.ranking.methods import rank
from dissensus.ranking.result import SelectiveResult
from dissensus.ranking.sensitivity import Sensitivity, sensitivity
from dissensus.ranking.standings import MOST_ITEMS_UNASKED
from dissensus.ranking.support import is_cast
from dissensus.ranking.tiers import described
from dissensus.ranking.worth import estimated_worth
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted, money

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Result):
    """The items that are chosen, each with its reason. Its main table is "items".

    Attributes:
        preferences: The votes.
        contest: What the rule decided from: each item's worth, and the limits.
        decision: By item: whether it is picked, its probability, and whether it is a close call.
        seed: That of the lottery's draw.
        notes: Where the rule, or its outcome, is not the one that the file states.
        assignment: Who should review what next, if that was asked. Its table is "assignments".
    """

    _report = "choose"

    preferences: Preferences
    contest: Contest
    decision: Decision
    seed: int
    notes: tuple[str, ...]
    assignment: Assignment | None = None

    @property
    def rule(self) -> Rule:
        return self.decision.rule

    @property
    def lottery(self) -> Lottery | None:
        """Its chances, and `draw(seed)` to repeat it."""
        return self.decision.lottery

    @property
    def chosen(self) -> tuple[str, ...]:
        """The ids, from the best down."""
        return self.ids(self.decision.picked)

    @property
    def spent(self) -> int | float | None:
        """What they cost together, if costs are known."""
        return self.cost(self.decision.picked)

    @property
    def budget(self) -> int | float | None:
        limits = self.contest.limits
        return None if limits.places else amount(limits.stated)

    @cached_property
    def reasons(self) -> tuple[str, ...]:
        """A line for each item, in the order of the preferences' items."""
        return reasons.of(self.contest, self.decision)

    @cached_property
    def other(self) -> Decision | None:
        """What another rule would have decided, where one suits these votes."""
        return by_other_rule(self.contest, self.decision)

    @cached_property
    def head_to_head(self) -> Mask | None:
        """The list that `rank` gives for as many places, where contests make it another."""
        votes, limits, worth = self.preferences, self.contest.limits, self.contest.worth
        plain = limits.places and not limits.quotas and limits.eligible.all()
        if not plain or self.rule not in ("best", "greedy") or self.decision.picked.all():
            return None
        if worth.counts.main == "approvals" or len(votes.items) > MOST_ITEMS_UNASKED:
            return None
        ranking = rank(votes, top=limits.budget, estimate="none")
        lead = ranking.shortlist if isinstance(ranking, SelectiveResult) else None
        # Among a few of a panel's reviewers, a contest can be won by luck.
        if not lead or not lead.basis or not (is_cast(votes) or lead.basis == "majority"):
            return None
        listed = np.isin(votes.items, lead.items)
        return listed if np.unique(worth.mean[listed != self.decision.picked]).size > 1 else None

    @cached_property
    def served(self) -> Served | None:
        """On ballots, how many voters have none of their items on the list."""
        support = self.contest.support
        return None if support is None else served(support, self.decision.picked)

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        """A panel's list again, without each reviewer and under other weights of the criteria."""
        if self.contest.support or self.lottery or self.contest.worth.counts.main == "win_share":
            return None
        limits, ids = self.contest.limits, self.contest.about.ids

        def select(varied: Preferences) -> Mask:
            worth = estimated_worth(varied, draws=2).mean
            if self.rule == "greedy":
                order = (item for item in in_order(worth, limits, ids) if limits.eligible[item])
                return greedy(order, limits).chosen
            return best_list(worth, limits, ids)[0]

        return sensitivity(self.preferences, self.decision.picked, select)

    @cached_property
    def order(self) -> list[int]:
        """The positions of the items: the chosen ones first, each part from the best down."""
        return sorted(self.contest.order, key=lambda item: not self.decision.picked[item])

    def ids(self, items: Mask) -> tuple[str, ...]:
        return tuple(self.contest.about.ids[item] for item in self.contest.order if items[item])

    def cost(self, items: Mask) -> int | float | None:
        known = self.contest.about.costs
        costs = [known[item] for item in np.flatnonzero(items)] if known else [None]
        return None if None in costs else amount(sum(filter(None, costs), Fraction(0)))

    @property
    def official(self) -> Mask | None:
        """Which items really won, if the file says so of these limits."""
        about = self.contest.about
        same = self.budget == about.terms.budget and not self.contest.limits.quotas
        return (
            np.isin(about.ids, [*about.terms.official]) if about.terms.official and same else None
        )

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        """Those of the main table, in the order of the preferences' items."""
        about, decision, items = self.contest.about, self.decision, self.preferences.items
        known = ({} if about.ids == items else {"title": items}) | described(self.preferences)
        own = {
            "item": about.ids,
            **{name: known[name] for name in ["title"] if name in known},
            "chosen": decision.picked.tolist(),
            "probability": decision.probability.round(9).tolist(),
            "close_call": decision.close.tolist(),
            "reason": self.reasons,
            "place": self.contest.places.tolist(),
            **self.contest.worth.counts.table(),
        }
        more = {name: cells for name, cells in known.items() if name not in own}
        return {name: list(cells) for name, cells in (own | more).items()}

    def _dict(self) -> dict[str, object]:
        limits, decision, columns = self.contest.limits, self.decision, self.columns
        used, official = (limits.members & decision.picked).sum(axis=1), self.official
        return {
            "rule": self.rule,
            "chosen": self.chosen,
            "spent": self.spent,
            "budget": self.budget,
            "top": limits.budget if limits.places else None,
            "quotas": [asdict(q) | {"chosen": n} for q, n in zip(limits.quotas, used, strict=True)],
            "items": [{name: cells[at] for name, cells in columns.items()} for at in self.order],
            "proved": decision.proved if self.rule == "best" else None,
            "lottery": self.lottery and self._lottery(self.lottery),
            "shares": decision.shares and asdict(decision.shares),
            "served": self.served and asdict(self.served),
            "other_rule": self.other and self._other(self.other),
            "head_to_head": None if self.head_to_head is None else self.ids(self.head_to_head),
            "official": None if official is None else self.ids(official),
            "sensitivity": self.sensitivity and asdict(self.sensitivity),
            "assignments": self.assignment and self.assignment._dict(self.preferences),
            "voters": self.preferences.voter_count,
            "read_as": self.preferences.meaning,
            "notes": [*self.notes, *self.preferences.notes],
        }

    def _lottery(self, lottery: Lottery) -> dict[str, object]:
        line = [one._asdict() | {"item": self.contest.about.ids[one.item]} for one in lottery.line]
        return {"seed": self.seed, "number": drawn_number(self.seed), "line": line}

    def _other(self, other: Decision) -> dict[str, object]:
        support, own = self.contest.support, self.decision.picked
        return {
            "rule": other.rule,
            "chosen": self.ids(other.picked),
            "spent": self.cost(other.picked),
            "added": self.ids(other.picked & ~own),
            "dropped": self.ids(own & ~other.picked),
            "served": support and asdict(served(support, other.picked)),
            "better_for": support and preferring(support, other.picked, own),
            "worse_for": support and preferring(support, own, other.picked),
        }

    def _tables(self) -> Tables:
        return {"items": self._items, **tables_of(self.assignment, self.preferences)}

    def _items(self) -> "pl.DataFrame":
        return frame(self.columns)[self.order]

    def _summary(self) -> Summary:
        ids, lines = self.contest.about.ids, self.reasons
        title = f"{len(self.chosen):,} of {counted(len(ids), 'item')} chosen by {self.rule}"
        if self.spent is not None:
            title += f", for {money(self.spent)}"
        rows = ([ids[at], lines[at]] for at in self.order[: len(self.chosen)])
        return Summary(title, ["Item", "Reason"], rows)

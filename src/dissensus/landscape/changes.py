"""What has changed in a consultation since an earlier time, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from dissensus.data.consultation import Consultation, Earlier
from dissensus.data.votes import AGREE, DISAGREE, NONE, Grouping, Positions, Votes, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.landscape.approval import Approval, Rates
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.findings import CLEAR_GAP, decide, differences
from dissensus.landscape.groups import OpinionGroups
from dissensus.landscape.selection import taking
from dissensus.landscape.shifts import UNSEEN, earlier_values, find_shifts
from dissensus.results import FrozenDict, Tables, frame

if TYPE_CHECKING:
    from dissensus.landscape.result import Landscape

Mask = NDArray[np.bool_]
Reason = Literal["real shift", "different people", "groups redrawn", "more evidence", "new"]

REASONS: tuple[Reason, ...] = (
    "real shift",
    "different people",
    "groups redrawn",
    "more evidence",
    "new",
)

_KEEPS_ITS_NAME = 0.25  # of a group's earlier members, who are in it still
_REDRAWN = 0.2  # of a group, who have moved in from another or out to one
_NO_CLAIM = (None, "too few votes")


class Figure(NamedTuple):
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """A statement whose verdict has changed, or whose approval has clearly moved.

    Attributes:
        statement: Its id.
        before: With `now`, its verdict.
        because: "real shift" if people changed their votes, or if those who vote alike on the rest
            now vote differently on it. "different people" if the newcomers explain it. "groups
            redrawn" if the old verdict holds with everybody in their old opinion group. "new" if it
            had no votes, and otherwise "more evidence".
        approval_before: With `approval_now`, as estimated at each time.
        sides_before: Its agrees and disagrees then.
        agree_since: With `disagree_since`, the votes that have been cast or changed since.
        in_doubt: The opinion groups that now stand in the way of an old common verdict.
    """

    statement: str
    before: str | None
    now: str | None
    because: Reason
    approval_before: Figure | None
    approval_now: Figure
    sides_before: int
    agree_since: int
    disagree_since: int
    in_doubt: tuple[str, ...]


@dataclass(frozen=True)
class GroupChange:
    """An opinion group's size `before` and `now`. Those who `stayed` are in it at both times."""

    name: str
    before: int
    now: int
    stayed: int
    newcomers: int
    moved_in: int  # from another group; the rest of its gain had too few votes to be in one


@dataclass(frozen=True, eq=False)
class Changes:
    """Now against an earlier time.

    Attributes:
        since: That time.
        before: The result with only the votes cast before it.
        newcomers: The ids of the participants who had cast none by then.
        returned: How many others have cast or changed a vote since.
        new_statements: The ids of those that have had their first vote since.
        new_votes: With `changed_votes`, how many there are.
        by_attribute: For each attribute, the newcomers in each group.
        groups: The opinion groups of either time. A group keeps its name while it keeps its people.
        redrawn: Whether their number has changed, or many people have moved between them.
        findings: The statements on which something has changed, by reason and then by size.
    """

    since: str
    before: "Landscape"
    newcomers: tuple[str, ...]
    returned: int
    new_statements: tuple[str, ...]
    new_votes: int
    changed_votes: int
    by_attribute: Mapping[str, Mapping[str, int]]
    groups: tuple[GroupChange, ...]
    redrawn: bool
    findings: tuple[Change, ...]

    def overview(self) -> dict[str, object]:
        """Its part of the result's dict."""

        def row(change: Change) -> dict[str, object]:
            cells = vars(change).items()
            return {name: it._asdict() if isinstance(it, Figure) else it for name, it in cells}

        return {
            "since": self.since,
            "new_participants": len(self.newcomers),
            "returning_participants": self.returned,
            "new_votes": self.new_votes,
            "changed_votes": self.changed_votes,
            "new_statements": self.new_statements,
            "new_by_attribute": self.by_attribute,
            "groups": [vars(group) for group in self.groups],
            "groups_redrawn": self.redrawn,
            "findings": [*map(row, self.findings)],
        }

    def tables(self) -> Tables:
        """Its part of the result's tables."""

        def column(name: str) -> list[object]:
            cells = [getattr(change, name) for change in self.findings]
            if name == "in_doubt":
                return [" ".join(cell) for cell in cells]
            return [cell.estimate if isinstance(cell, Figure) else cell for cell in cells]

        return {"changes": lambda: frame({name: column(name) for name in Change.__annotations__})}


def as_it_stood(consultation: Consultation, earlier: Earlier, wanted: Mask) -> Consultation:
    """With only the statements, and the `wanted` participants, that had a vote by then."""
    votes, pairs = earlier.votes, earlier.pairwise
    votes, pairs = votes[wanted[votes.participant]], pairs[wanted[pairs.participant]]
    if not len(votes.without_passes()):
        cause = (
            "Nobody had agreed or disagreed with anything before ",
            Option("since", earlier.when),
        )
        raise InputError(cause, "Give a later time")
    then = replace(consultation, votes=votes, pairwise=pairs, earlier=None)
    people = np.unique(np.r_[votes.participant, pairs.participant])
    return taking(then, people, np.unique(np.r_[votes.statement, pairs.first, pairs.second]))


def _earlier_group(before: "Landscape", participants: tuple[str, ...]) -> Positions:
    at = locate(participants, before.consultation.participants)
    return np.append(before.groups.grouping.group, np.int32(NONE))[at]


def named_as_before(
    opinion: OpinionGroups, participants: tuple[str, ...], before: "Landscape"
) -> OpinionGroups:
    """Match the groups so that most people keep their letter. A new group gets an unused one."""
    old, new = _earlier_group(before, participants), opinion.grouping.group
    shared = np.zeros((len(opinion.names) + 1, len(before.groups.names) + 1))
    np.add.at(shared, (new, old), 1)
    shared = shared[:-1, :-1]  # `NONE` counts from the end
    shared[shared < _KEEPS_ITS_NAME * before.groups.grouping.sizes] = 0
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    kept = {int(at): before.groups.names[was] for at, was in pairs if shared[at, was]}
    free = sorted({*ascii_uppercase} - {*kept.values()})
    spare = iter(sorted(free, key=before.groups.names.__contains__))
    names = [kept.get(at) or next(spare) for at in range(len(opinion.names))]
    return replace(opinion, grouping=Grouping.from_labels([[*names, None][at] for at in new]))


def changes_between(
    before: "Landscape", now: "Landscape", since: str, estimator: Estimator, weights: Rates | None
) -> Changes:
    """`weights` follow the estimator's participants."""
    seen, then, ids = estimator.consultation, before.consultation, now.consultation.statements
    who, what = (
        locate(then.participants, seen.participants),
        locate(then.statements, seen.statements),
    )
    was = earlier_values(
        seen, Votes(who[then.votes.participant], what[then.votes.statement], then.votes.value)
    )
    order, new, changed = locate(ids, seen.statements), was == UNSEEN, was != seen.votes.value
    changed &= ~new
    newcomer = locate(seen.participants, then.participants) == NONE
    at_now = locate(seen.participants, now.consultation.participants)
    old = Grouping(before.groups.names, _earlier_group(before, seen.participants))
    current = Grouping(now.groups.names, now.groups.grouping.group[at_now])
    groups = tuple(_group_changes(old, current, newcomer))
    redrawn = old.names != current.names or any(
        _moved(old, current, name) > _REDRAWN for name in old.names
    )
    reasons = _Reasons(before, now, estimator, order)
    shifted = find_shifts(seen, was, estimator.in_block)[order]
    unlike = reasons.by_newcomers(newcomer, weights)
    undone = reasons.with_old_groups(old, current, newcomer, weights) if redrawn else None
    counts = (
        np.bincount(seen.votes.statement[rows], minlength=len(ids))[order]
        for rows in ((new | changed) & (seen.votes.value == vote) for vote in (AGREE, DISAGREE))
    )
    active = np.unique(seen.votes.participant[new | changed])
    return Changes(
        since=since,
        before=before,
        newcomers=tuple(now.consultation.participants[at] for at in np.sort(at_now[newcomer])),
        returned=int(np.sum(~newcomer[active])),
        new_statements=tuple(ids[at] for at in np.flatnonzero(reasons.new)),
        new_votes=int(new.sum()),
        changed_votes=int(changed.sum()),
        by_attribute=FrozenDict(
            {name: _sizes(one, newcomer) for name, one in seen.attributes.items()}
        ),
        groups=groups,
        redrawn=redrawn,
        findings=reasons.changes(shifted, unlike, undone, *counts),
    )


def _sizes(grouping: Grouping, among: Mask) -> FrozenDict[str, int]:
    sizes = Grouping(grouping.names, grouping.group[among]).sizes
    return FrozenDict(zip(grouping.names, sizes.tolist(), strict=True))


def _members(grouping: Grouping, name: str) -> Mask:
    return np.isin(grouping.group, [at for at, own in enumerate(grouping.names) if own == name])


def _group_changes(old: Grouping, current: Grouping, newcomer: Mask) -> Iterator[GroupChange]:
    for name in sorted({*old.names, *current.names}):
        was, now = _members(old, name), _members(current, name)
        parts = was, now, was & now, now & newcomer, now & ~was & (old.group != NONE)
        yield GroupChange(name, *(int(part.sum()) for part in parts))


def _moved(old: Grouping, current: Grouping, name: str) -> float:
    was, now = _members(old, name), _members(current, name)
    grouped = (old.group != NONE) & (current.group != NONE)
    return float(np.sum((was ^ now) & grouped) / max(np.sum((was | now) & grouped), 1))


class _Reasons:
    """The two results side by side. Arrays follow the statements of `now`."""

    def __init__(
        self, before: "Landscape", now: "Landscape", estimator: Estimator, order: Positions
    ) -> None:
        self._before, self._now, self._estimator, self._order = before, now, estimator, order
        at = locate(now.consultation.statements, before.consultation.statements)
        self._then = before.approval.taking(at)
        self._move = now.approval.estimate - self._then.estimate
        voted = now.approval.sides + now.approval.passes > 0
        self.new: Mask = (at == NONE) & voted
        self._old: Mask = at != NONE

    def _approval(self, grouping: Grouping, weights: Rates | None) -> dict[str, Approval]:
        estimator = self._estimator
        if grouping.names != ("earlier", "newcomers"):
            estimator = replace(estimator, made_from_votes=(grouping,))
        (found,) = estimator.approval([grouping], weights)
        return {name: approval.taking(self._order) for name, approval in found.items()}

    def by_newcomers(self, newcomer: Mask, weights: Rates | None) -> Mask:
        """Where they moved the approval by more than their chance arrival would, or widened it."""
        if not newcomer.any():
            return np.zeros(len(self._move), bool)
        arrival = Grouping(("earlier", "newcomers"), newcomer.astype("i"))
        sides = self._approval(arrival, np.ones(len(newcomer)) if weights is None else weights)
        gap = differences(sides)["newcomers"]
        apart = np.where(self._move > 0, gap.low, -gap.high) > CLEAR_GAP / 2
        then, now = (
            of.say.others / of.say.total.clip(1e-9) for of in (self._then, self._now.approval)
        )
        return np.asarray((apart & sides["newcomers"].heard) | (now > then + CLEAR_GAP / 2))

    def with_old_groups(
        self, old: Grouping, current: Grouping, newcomer: Mask, weights: Rates | None
    ) -> dict[str, str]:
        """The verdicts from today's votes, had nobody changed group."""
        joined = np.append(locate(current.names, old.names), NONE)[current.group]
        kept = Grouping(old.names, np.where(old.group == NONE, joined, old.group))
        groups = self._approval(kept, weights) if old.names else {}
        return decide(self._now.consultation.statements, self._now.approval, groups).verdicts()

    def changes(
        self,
        shifted: Mask,
        unlike: Mask,
        undone: Mapping[str, str] | None,
        agree_since: NDArray[np.intp],
        disagree_since: NDArray[np.intp],
    ) -> tuple[Change, ...]:
        were, are, found = self._before.verdicts(), self._now.verdicts(), []
        for at in np.argsort(-np.abs(self._move) * self._old, kind="stable").tolist():
            id_ = self._now.consultation.statements[at]
            was, now = were.get(id_), are.get(id_)
            judged = was != "too few votes"
            moved = shifted[at] or (judged and unlike[at] and abs(self._move[at]) > CLEAR_GAP)
            if _claim(was) == _claim(now) and not (moved and self._old[at]):
                continue
            holds: dict[Reason, object] = {
                "new": not self._old[at],
                "real shift": shifted[at],
                "different people": judged and unlike[at],
                "groups redrawn": undone is not None and _claim(undone.get(id_)) == _claim(was),
                "more evidence": True,
            }
            found.append(
                Change(
                    id_,
                    was,
                    now,
                    next(reason for reason, it in holds.items() if it),
                    _figure(self._then, at) if self._old[at] else None,
                    _figure(self._now.approval, at),
                    int(self._then.sides[at] * self._old[at]),
                    int(agree_since[at]),
                    int(disagree_since[at]),
                    tuple(self._in_doubt(at, was)) if was != now else (),
                )
            )
        return tuple(sorted(found, key=lambda change: REASONS.index(change.because)))

    def _in_doubt(self, at: int, was: str | None) -> Iterator[str]:
        for name, group in self._now.by_group.items():
            sure = {"common ground": group.low[at] > 0.5, "shared rejection": group.high[at] < 0.5}
            if was in sure and not (sure[was] and group.heard[at]):
                yield name


def _claim(verdict: str | None) -> str | None:
    return None if verdict in _NO_CLAIM else verdict


def _figure(approval: Approval, at: int) -> Figure:
    return Figure(*(round(float(getattr(approval, name)[at]), 4) for name in Figure._fields))

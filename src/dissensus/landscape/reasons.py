"""Why a statement's finding is not what it was at an earlier time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE, Grouping, Positions, locate
from dissensus.landscape.approval import Approval, Rates
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.findings import CLEAR_GAP, MIN_VOTES, decide, differences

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


class Reasons:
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

    def _approval(
        self, grouping: Grouping, weights: Rates | None, *, from_votes: bool = False
    ) -> dict[str, Approval]:
        estimator = replace(self._estimator, made_from_votes=[grouping] * from_votes)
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
        heard = sides["newcomers"].evidence.sides >= MIN_VOTES
        return np.asarray((apart & heard) | (now > then + CLEAR_GAP / 2))

    def with_old_groups(
        self, old: Grouping, current: Grouping, newcomer: Mask, weights: Rates | None
    ) -> dict[str, str]:
        """The verdicts from today's votes, had nobody changed group."""
        joined = np.append(locate(current.names, old.names), NONE)[current.group]
        kept = Grouping(old.names, np.where(old.group == NONE, joined, old.group))
        groups = self._approval(kept, weights, from_votes=True) if old.names else {}
        given = self._now.consultation.statements, self._now.approval, groups
        partial = decide(*given, among_asked=True)
        return replace(self._now, findings=decide(*given), among_asked=partial).verdicts()

    def changes(
        self,
        shifted: Mask,
        unlike: Mask,
        undone: Mapping[str, str] | None,
        agree_since: NDArray[np.intp],
        disagree_since: NDArray[np.intp],
    ) -> tuple[Change, ...]:
        """`unlike` is from `by_newcomers`, and `undone` from `with_old_groups`."""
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

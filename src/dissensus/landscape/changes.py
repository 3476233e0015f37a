"""What has changed in a consultation since an earlier time, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation, Earlier
from dissensus.data.votes import AGREE, DISAGREE, NONE, Grouping, Votes, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.landscape.approval import Rates
from dissensus.landscape.continuity import GroupChange, earlier_group, group_changes, were_redrawn
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.reasons import Change, Figure, Reasons
from dissensus.landscape.selection import taking
from dissensus.landscape.shifts import UNSEEN, earlier_values, find_shifts
from dissensus.results import FrozenDict, Tables, frame

if TYPE_CHECKING:
    from dissensus.landscape.result import Landscape

Mask = NDArray[np.bool_]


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


def late_voters(now: Consultation, then: Consultation) -> tuple[Mask, Mask]:
    """Who is new, and who has cast or changed any vote since."""
    active = np.zeros(len(now.participants), bool)
    active[now.votes.participant[_earlier_values(now, then) != now.votes.value]] = True
    return locate(now.participants, then.participants) == NONE, active


def _earlier_values(now: Consultation, then: Consultation) -> NDArray[np.int8]:
    who, what = locate(then.participants, now.participants), locate(then.statements, now.statements)
    votes = then.votes
    return earlier_values(now, Votes(who[votes.participant], what[votes.statement], votes.value))


def changes_between(
    before: "Landscape", now: "Landscape", since: str, estimator: Estimator, weights: Rates | None
) -> Changes:
    """`weights` follow the estimator's participants."""
    seen, then, ids = estimator.consultation, before.consultation, now.consultation.statements
    was, (newcomer, active) = _earlier_values(seen, then), late_voters(seen, then)
    order, new, changed = locate(ids, seen.statements), was == UNSEEN, was != seen.votes.value
    changed &= ~new
    at_now = locate(seen.participants, now.consultation.participants)
    old = Grouping(before.groups.names, earlier_group(before, seen.participants))
    current = Grouping(now.groups.names, now.groups.grouping.group[at_now])
    groups = tuple(group_changes(old, current, newcomer))
    redrawn = were_redrawn(old, current)
    reasons = Reasons(before, now, estimator, order)
    shifted = find_shifts(seen, was, estimator.in_block)[order]
    unlike = reasons.by_newcomers(newcomer, weights)
    undone = reasons.with_old_groups(old, current, newcomer, weights) if redrawn else None
    counts = (
        np.bincount(seen.votes.statement[rows], minlength=len(ids))[order]
        for rows in ((new | changed) & (seen.votes.value == vote) for vote in (AGREE, DISAGREE))
    )
    return Changes(
        since=since,
        before=before,
        newcomers=tuple(now.consultation.participants[at] for at in np.sort(at_now[newcomer])),
        returned=int(np.sum(active & ~newcomer)),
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

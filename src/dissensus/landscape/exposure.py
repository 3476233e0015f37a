"""Who could have seen a statement: the parts of the participants that were never asked it.

Missing votes are inferred from people who are alike and did vote. Where a whole part of the
participants saw none of some statements there are no such people, and its view is unknown.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import bdtr, pdtrc, rel_entr

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, in_natural_order
from dissensus.inference.propagation.effects import indicators
from dissensus.landscape.selection import taking

Mask = NDArray[np.bool_]
Floats = NDArray[Any]

_FALSE_ALARM = 1e-3
_SMALLEST_BRANCH = 0.1  # of the participants; fewer are the usual drop-outs
_LUMPY = 1.3  # people's votes come in runs, so more miss a question than chance has it
_FEWEST_PEOPLE = 5
_HARDLY = 0.05  # of the votes that a group's size would give it
_AXES, _POWER_ROUNDS = 3, 16
_LEAST_EVIDENCE = 8  # a log likelihood ratio
_LEAST_GAP, _LEAST_Z, _LEAST_SEPARATION = 0.1, 3.5, 1.5
_FEWEST_SHARED_STATEMENTS, _FEWEST_VOTES = 3, 4
_REFINEMENTS, _OUT_OF_PLACE = 3, 0.25
_SAME_PEOPLE = 0.8  # of a part, for another to be no news
_LIKE_A_GROUP = 0.65  # Jaccard's index


@dataclass(frozen=True)
class NotAsked:
    """Participants who saw none of some statements, for another reason than chance.

    `attribute` and `group` name the group that they largely coincide with, if there is one.
    `question` is set if the statements are those of one question.
    """

    members: tuple[str, ...]
    statements: tuple[str, ...]
    attribute: str | None = None
    group: str | None = None
    question: str | None = None

    @property
    def size(self) -> int:
        return len(self.members)


class _Gap(NamedTuple):
    """An empty rectangle of the matrix of votes."""

    people: Mask
    statements: Mask
    question: str | None = None


def find_not_asked(
    consultation: Consultation, groupings: Mapping[str, Grouping], aside: Mask
) -> tuple[NotAsked, ...]:
    """Look among the questions, the groups, and the cohorts that saw different statements.

    Those who are set `aside` belong to no part.
    """
    if aside.any():
        kept = np.flatnonzero(~aside)
        consultation = taking(consultation, kept)
        groupings = {name: replace(one, group=one.group[kept]) for name, one in groupings.items()}
    exposure, found = _Exposure(consultation), list[_Gap]()
    candidates = [*exposure.branches(), *exposure.cohorts()]
    for grouping in groupings.values():
        candidates += exposure.groups(grouping, _FALSE_ALARM / len(groupings))
    for gap in candidates:
        news = gap.statements.copy()
        for known in found:
            if known.people[gap.people].mean() >= _SAME_PEOPLE:
                news &= ~known.statements
        if news.any():
            found.append(gap._replace(statements=news))
    return tuple(
        NotAsked(
            in_natural_order(consultation.participants[at] for at in np.flatnonzero(gap.people)),
            in_natural_order(consultation.statements[at] for at in np.flatnonzero(gap.statements)),
            *_likest_group(gap.people, groupings),
            gap.question,
        )
        for gap in found
    )


def _likest_group(people: Mask, groupings: Mapping[str, Grouping]) -> tuple[str | None, str | None]:
    best, names = _LIKE_A_GROUP, (None, None)
    for attribute, grouping in groupings.items():
        shared = np.bincount(grouping.group[people] - NONE, minlength=len(grouping.names) + 1)[1:]
        jaccard = shared / (grouping.sizes + people.sum() - shared)
        if jaccard.max(initial=0) > best:
            best, names = jaccard.max(), (attribute, grouping.names[jaccard.argmax()])  # type: ignore[assignment]
    return names


class _Exposure:
    def __init__(self, consultation: Consultation) -> None:
        votes, pairs = consultation.votes, consultation.pairwise
        people = np.r_[votes.participant, pairs.participant, pairs.participant]
        cells = people, np.r_[votes.statement, pairs.first, pairs.second]
        self._seen: Any = csr_array((np.ones(len(people), "f"), cells), consultation.shape)
        self._seen.data[:] = 1  # a statement may have been shown twice
        self._cast, self._received = self._seen.sum(axis=1), self._seen.sum(axis=0)
        self._sides = votes.without_passes()
        self._questions = Grouping.from_labels([about.question for about in consultation.details])

    def _missed(self, statements: Mask) -> Mask:
        """Who saw none of them."""
        return np.asarray(self._seen @ statements.astype("f") == 0)

    def branches(self) -> Iterator[_Gap]:
        """Questions that far more people skipped whole than their numbers of votes explain."""
        for at, question in enumerate(self._questions.names):
            statements = self._questions.group == at
            people, share = self._missed(statements), self._received @ statements / self._cast.sum()
            by_chance = np.sum((1 - min(share, 1)) ** self._cast)
            many = people.sum() - by_chance >= max(_SMALLEST_BRANCH * len(people), _FEWEST_PEOPLE)
            if many and pdtrc(people.sum() - 1, _LUMPY * by_chance) < _FALSE_ALARM:
                yield _Gap(people, statements, question)

    def groups(self, grouping: Grouping, false_alarm: float) -> Iterator[_Gap]:
        """Groups with hardly a vote where they would have many (Benjamini and Hochberg, 1995)."""
        members = indicators(grouping)
        votes, total = (self._seen.T @ members).astype(int), self._received.astype(int)[:, None]
        share = np.minimum(members.mean(axis=0), self._cast @ members / self._cast.sum())
        rare = (votes <= _HARDLY * share * total) & (grouping.sizes >= _FEWEST_PEOPLE)
        chance = np.ones(votes.shape)
        at, of_group = np.nonzero(rare)
        chance[rare] = bdtr(votes[rare], total[at, 0], share[of_group].astype(float).clip(max=1))
        ordered = np.sort(chance[rare])
        passing = ordered[
            ordered <= false_alarm * np.arange(1, len(ordered) + 1) / max(chance.size, 1)
        ]
        for group, statements in enumerate((chance <= passing.max(initial=-1)).T):
            if statements.any():
                people = (grouping.group == group) & self._missed(statements)
                if people.sum() >= _FEWEST_PEOPLE:
                    yield _Gap(people, statements)

    def cohorts(self) -> Iterator[_Gap]:
        """Those who missed the statements at one end of an axis, if nobody like them saw any."""
        for axis in self._axes():
            for position in (axis, -axis):
                for people in self._stopping_short(np.argsort(position, kind="stable")):
                    gap = self._widened(people)
                    if self._is_unlike(
                        gap.people, self._seen @ gap.statements.astype("f"), gap.statements
                    ):
                        yield gap
                        break

    def _unseen_by(self, people: Mask) -> Mask:
        return np.asarray((people.astype("f") @ self._seen == 0) & (self._received > 0))

    def _widened(self, people: Mask) -> _Gap:
        """A cut may take in a statement too many, whose viewers saw none of the others."""
        for _ in range(_REFINEMENTS):
            statements = self._unseen_by(people)
            alone = (self._seen @ statements.astype("f") == 1).astype("f") @ self._seen
            share = alone / self._received.clip(1)
            odd = statements & (share > np.median(share[statements]) + _OUT_OF_PLACE)
            if not odd.any():
                break
            people = self._missed(statements & ~odd)
        return _Gap(people, self._unseen_by(people))

    def _axes(self) -> Floats:
        """Correspondence analysis of who saw what. Its first axis is often the order of arrival."""
        transposed = self._seen.T
        rows, columns = (1 / (sums + sums.mean()) for sums in (self._cast, self._received))
        scale = np.sqrt(columns)[:, None]
        axes = np.random.default_rng(0).standard_normal((len(columns), _AXES), np.float32)
        for _ in range(_POWER_ROUNDS):
            position = axes * scale
            position -= self._received @ position / self._received.sum()
            axes = np.linalg.qr(transposed @ (self._seen @ position * rows[:, None]) * scale).Q
        return np.asarray(axes * scale / (columns * self._received.clip(1))[:, None]).T

    def _stopping_short(self, order: NDArray[np.intp]) -> Iterator[Mask]:
        """Those with no vote beyond a cut of this order: the clearest, then some further out."""
        people, size = self._seen.shape
        ranks = np.argsort(order).take(self._seen.indices)
        reach = np.full(people, -1)
        reach[self._cast > 0] = np.maximum.reduceat(ranks, self._seen.indptr[:-1][self._cast > 0])
        count = np.bincount(reach + 1, minlength=size + 1).cumsum()[1:]
        before = (self._received[order].cumsum() / self._received.sum()).clip(max=1)
        lengths, frequency = np.unique(self._cast, return_counts=True)
        by_chance = (before[:, None] ** lengths @ frequency).clip(0.5, people - 0.5)
        evidence = rel_entr(count, by_chance) + rel_entr(people - count, people - by_chance)
        evidence[count < by_chance] = 0
        evidence[np.minimum(count, people - count) < _FEWEST_PEOPLE] = 0
        while evidence.max() > _LEAST_EVIDENCE:
            cut = evidence.argmax()
            yield reach <= cut
            evidence[(people - count) > (people - count[cut]) * 2 / 3] = 0

    def _is_unlike(self, absent: Mask, weight: Floats, statements: Mask) -> bool:
        """Whether the absent differ from the viewers by more than viewers differ among themselves.

        Both are judged on the other statements, by moments that the noise in votes does not bias.
        A viewer weighs as much as they have votes on the statements.
        """
        votes = self._sides[~statements[self._sides.statement]]
        who, what, agreed = votes.participant, votes.statement, votes.value > 0

        def summed(values: Floats) -> Floats:
            return np.bincount(what, values, len(statements))

        def approval(say: Floats) -> tuple[Floats, Floats]:
            """On each statement, with the effective number of votes."""
            total = summed(say).clip(1e-9)
            return summed(say * agreed) / total, total**2 / summed(say * say).clip(1e-9)

        (theirs, their_votes), (ours, our_votes) = (
            approval(absent[who] * 1.0),
            approval(weight[who]),
        )
        shared = np.minimum(their_votes, our_votes) > 0.5
        if shared.sum() < _FEWEST_SHARED_STATEMENTS:
            # Where each casts only a vote or two, chance alone leaves people with none in common.
            return bool(min(self._cast[absent].mean(), self._cast[~absent].mean()) >= _FEWEST_VOTES)
        both = (their_votes + our_votes).clip(2)
        rate = (theirs * their_votes + ours * our_votes) / both
        noise = rate * (1 - rate) * both / (both - 1) * both / (their_votes * our_votes).clip(1e-9)
        gap, trust = (
            theirs - ours,
            shared / (both / (their_votes * our_votes).clip(1e-9) / 4 + 0.04),
        )
        excess = trust @ (gap**2 - noise * shared)
        square = excess / trust.sum()
        z = excess / np.sqrt(2 * np.sum((trust * noise * shared) ** 2) + 1e-9)
        # A viewer's place on the line from the viewers' mean, at 0, to that of the absent, at 1.
        direction = (shared * gap * max(square, 1e-9) / (max(square, 1e-9) + noise)).take(what)
        along, reach = direction * (agreed - ours[what]), direction**2

        def across_statements(terms: Floats) -> float:
            """The sum of the products of two different terms of one viewer."""
            sums, squares = (np.bincount(who, part, len(weight)) for part in (terms, terms**2))
            return float(weight / self._cast.clip(1) @ (sums**2 - squares))

        spread = across_statements(along) / max(across_statements(reach), 1e-12)
        return bool(square > _LEAST_GAP**2 and z > _LEAST_Z and spread < _LEAST_SEPARATION**-2)

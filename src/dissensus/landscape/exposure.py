"""Who could have seen a statement: the parts of the participants that were never asked it.

Missing votes are inferred from people who are alike and did vote. Where a whole part of the
participants saw none of some statements there are no such people, and its view is unknown.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtr, pdtrc

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, in_natural_order
from dissensus.inference.propagation.effects import indicators
from dissensus.landscape.cohorts import FEWEST_PEOPLE, Exposure, Mask, Unseen, unlike_cohorts
from dissensus.landscape.selection import taking

_FALSE_ALARM = 1e-3
_SMALLEST_BRANCH = 0.1  # of the participants; fewer are the usual drop-outs
_LUMPY = 1.3  # people's votes come in runs, so more miss a question than chance has it
_HARDLY = 0.05  # of the votes that a group's size would give it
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
    exposure, found = Exposure(consultation), list[Unseen]()
    questions = Grouping.from_labels([about.question for about in consultation.details])
    candidates = [*_branches(exposure, questions), *unlike_cohorts(exposure, consultation.votes)]
    for grouping in groupings.values():
        candidates += _absent_groups(exposure, grouping, _FALSE_ALARM / len(groupings))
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
    best = _LIKE_A_GROUP
    names: tuple[str | None, str | None] = None, None
    for attribute, grouping in groupings.items():
        shared = np.bincount(grouping.group[people] - NONE, minlength=len(grouping.names) + 1)[1:]
        jaccard = shared / (grouping.sizes + people.sum() - shared)
        if jaccard.max(initial=0) > best:
            best, names = jaccard.max(), (attribute, grouping.names[jaccard.argmax()])
    return names


def _branches(exposure: Exposure, questions: Grouping) -> Iterator[Unseen]:
    """Questions that far more people skipped whole than their numbers of votes explain."""
    lengths, frequency = np.unique(exposure.cast, return_counts=True)
    fewest = max(_SMALLEST_BRANCH * len(exposure.cast), FEWEST_PEOPLE)
    for at, question in enumerate(questions.names):
        statements = questions.group == at
        share = min(exposure.received @ statements / exposure.received.sum(), 1)
        by_chance = (1 - share) ** lengths @ frequency
        if by_chance + fewest > len(exposure.cast):
            continue
        people = exposure.votes_on(statements) == 0
        many = people.sum() >= by_chance + fewest
        if many and pdtrc(people.sum() - 1, _LUMPY * by_chance) < _FALSE_ALARM:
            yield Unseen(people, statements, question)


def _absent_groups(exposure: Exposure, grouping: Grouping, false_alarm: float) -> Iterator[Unseen]:
    """Groups with hardly a vote where they would have many (Benjamini and Hochberg, 1995)."""
    members, total = indicators(grouping), exposure.received.astype(int)
    votes = (exposure.seen.T @ members).astype(int)
    share = np.minimum(members.mean(axis=0, dtype=float), exposure.cast @ members / total.sum())
    rare = (votes <= _HARDLY * share * total[:, None]) & (grouping.sizes >= FEWEST_PEOPLE)
    chance, (statement, of_group) = np.ones(votes.shape), np.nonzero(rare)
    chance[rare] = bdtr(votes[rare], total[statement], share[of_group])
    ordered = np.sort(chance[rare])
    passing = ordered * chance.size <= false_alarm * np.arange(1, len(ordered) + 1)
    missed = chance <= ordered[passing].max(initial=-1)
    for group in np.flatnonzero(missed.any(axis=0)):
        people = (grouping.group == group) & (exposure.votes_on(missed[:, group]) == 0)
        if people.sum() >= FEWEST_PEOPLE:
            yield Unseen(people, missed[:, group])

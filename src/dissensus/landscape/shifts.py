"""Whether opinion on a statement has really moved, or other people have voted on it.

There are two kinds of evidence. People who voted twice changed their votes mostly one way
(McNemar, 1947). Or first votes differ before and after, among people who vote alike on the rest,
which is differential item functioning: the statement's early and late votes are fitted as two
statements, and each one's approval is estimated for those who came early: the early votes cannot
say what a camp that came late would have thought. The other statements must say who is alike, so a
third of the suspects are tried at a time, and then together those that remain. Both tests allow for
the number of statements (Bonferroni).
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, chdtrc, ndtri

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Grouping, Votes
from dissensus.inference.bayes import bayes
from dissensus.inference.protocol import Indices
from dissensus.landscape.approval import Counts, Rates
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.findings import CLEAR_GAP, MIN_VOTES
from dissensus.progress import without_notices

Mask = NDArray[np.bool_]

UNSEEN = 2
"""In place of an earlier vote."""

_FALSE_ALARM = 0.025  # for each kind of evidence, over all the statements
_FOLDS = 3
_LEAST_UNEXPLAINED = 0.3  # of the gap in the counted votes


def earlier_values(now: Consultation, before: Votes) -> NDArray[np.int8]:
    """For each of the votes now, what it was `before`, or `UNSEEN`."""
    cells, earlier = (
        np.ravel_multi_index((votes.participant, votes.statement), now.shape)
        for votes in (now.votes, before)
    )
    values = np.full(len(cells), UNSEEN, np.int8)
    values[cells.searchsorted(earlier)] = before.value
    return values


def find_shifts(now: Consultation, was: NDArray[np.int8], in_block: Mask) -> Mask:
    """By statement. `was` is from `earlier_values`. A block's votes are no evidence."""
    free = ~in_block[now.votes.participant]
    now, was = now.keeping(free), was[free]
    votes, late = now.votes, was == UNSEEN

    def count(rows: Mask) -> Counts:
        return np.bincount(votes.statement[rows], minlength=len(now.statements))

    up, down = (count((was == -to) & (votes.value == to)) for to in (AGREE, DISAGREE))
    chance = 2 * bdtr(np.minimum(up, down), up + down, 0.5)
    found = chance < _FALSE_ALARM / np.sum(up + down >= MIN_VOTES).clip(1)

    first = np.where(late, votes.value, was)
    agree, sides = (
        np.array([count(rows & ~late), count(rows & late)]) for rows in (first > 0, first != 0)
    )
    testable = sides.min(axis=0) >= MIN_VOTES
    rates, pooled = agree / sides.clip(1), (agree.sum(axis=0) + 0.5) / (sides.sum(axis=0) + 1)
    gap = testable * (rates[1] - rates[0])
    z = np.abs(gap) / np.sqrt(pooled * (1 - pooled) * np.sum(1 / sides.clip(1), axis=0))
    least = -ndtri(_FALSE_ALARM / 2 / max(testable.sum(), 1))
    suspects = np.flatnonzero((z > least) & (np.abs(gap) > CLEAR_GAP))
    arrived = np.bincount(votes.participant[~late], minlength=len(now.participants)) == 0
    arrival = Grouping(("early", "late"), arrived.astype("i"))

    def unexplained(tried: Indices) -> Rates:
        """The z of each gap among the same people, or 0 if other people explain most of it."""
        if not len(tried):
            return np.zeros(0)
        # The model may place the late apart only if the other statements show that they are.
        others = np.delete(z, tried)[np.delete(testable, tried)]
        apart = not len(others) or chdtrc(len(others), others @ others) < _FALSE_ALARM
        attributes = {"arrival": arrival} if apart else {}
        firsts = replace(now, votes=replace(votes, value=first), attributes=attributes)
        left, error = _gap_among_the_same(_split(firsts, late, tried), tried, arrival)
        return np.asarray(np.abs(left) / error * (left / gap[tried] > _LEAST_UNEXPLAINED))

    suspects, alone = suspects[np.argsort(-z[suspects], kind="stable")], np.zeros(len(z))
    for fold in range(_FOLDS):
        alone[suspects[fold::_FOLDS]] = unexplained(suspects[fold::_FOLDS])
    remaining = np.argsort(-alone, kind="stable")[: min(np.sum(alone > 1), len(z) // _FOLDS)]
    found[remaining] |= unexplained(remaining) > least
    return np.asarray(found)


def _split(now: Consultation, late: Mask, suspects: Indices) -> Consultation:
    """The late votes on the suspects go to copies of them, which come last."""
    votes, pairs, count = now.votes, now.pairwise, len(now.statements)
    copy = np.arange(count)
    copy[suspects] = count + np.arange(len(suspects))
    return replace(
        now,
        statements=tuple(map(str, range(count + len(suspects)))),
        details=(*now.details, *(now.details[at] for at in suspects)),
        votes=replace(votes, statement=np.where(late, copy[votes.statement], votes.statement)),
        pairwise=pairs[np.maximum(copy[pairs.first], copy[pairs.second]) < count],
    )


def _gap_among_the_same(
    split: Consultation, suspects: Indices, arrival: Grouping
) -> tuple[Rates, Rates]:
    """The late approval less the early among those who came early, and its standard error."""
    people = len(split.participants)
    with without_notices():  # it may not settle on what a late camp would have said earlier
        posterior = bayes(split, rng=np.random.default_rng(0))
    estimator = Estimator(split, posterior, np.zeros(people, bool))
    both = estimator.approval([arrival], np.ones(people))[0]["early"]
    early, late = both.taking(suspects), both.taking(np.s_[-len(suspects) :])
    error = np.hypot(early.high - early.low, late.high - late.low) / (2 * ndtri(0.975))
    return late.estimate - early.estimate, error

"""Raters who give the same answers, mistakes included, far more often than any two others do.

Agreement alone proves nothing, since two careful raters agree and so do two of one mind. A pair is
*suspect* if it differs on a small fraction of what this crowd's closest pairs differ on. It is
*confirmed* if it also differs far less than two independent raters with their errors would. Ratings
do not show who copied whom, or whether one person has two accounts.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import pdtr, pdtrc

from dissensus.data.annotations import Annotations, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.threads import spans

Indicators: TypeAlias = "sparse.csr_array[np.int32]"

_FEWEST_SHARED = 20  # items
_FEWEST_PAIRS = 30  # who share so many; with fewer, raters show what is usual
_CLOSE = 0.2  # of the disagreement to be expected
_RING = 0.1  # the same where three or more are close, since a looser bunch is a camp
_SLACK = 0.7  # independent raters also share hard items, and so disagree less than expected
_PLAINLY_WRONG = 0.15  # an error rate that no flawless rater is credited with
_MOST_MEETINGS = 300_000_000  # pairs of ratings on one item; past it, items are sampled
_PAIRS_AT_ONCE = 4_000_000


class Pair(NamedTuple):
    first: int
    second: int
    shared: int  # items
    differ: int
    usual: float  # how many of them this crowd's closest quarter of pairs would differ on
    significance: float  # stricter, the more pairs were looked at


def suspects(annotations: Annotations) -> list[Pair]:
    first, second, shared, differ = np.hstack([np.zeros((4, 0), int), *_meetings(annotations)])
    if not len(shared):
        return []
    rates = differ / shared if len(shared) >= _FEWEST_PAIRS else _disagreement(annotations)
    usual = np.quantile(rates, 0.25) * shared
    significance = float(np.clip(0.02 / len(shared), 1e-4, 5e-3))
    close = (differ <= _CLOSE * usual) & (pdtr(differ, _SLACK * usual) < significance)
    partners = np.bincount(np.r_[first[close], second[close]], minlength=len(annotations.raters))
    close &= (np.maximum(partners[first], partners[second]) < 2) | (differ <= _RING * usual)
    columns = (each[close].tolist() for each in (first, second, shared, differ, usual))
    return list(map(Pair, *columns, repeat(significance)))


def confirmed(annotations: Annotations, pairs: Sequence[Pair], truth: Levels) -> list[Pair]:
    """`truth` comes from a fit that counted each suspect answer once."""
    answers = _answers(annotations)
    involved = {rater for pair in pairs for rater in pair[:2]}
    ratings = {rater: np.flatnonzero(annotations.rater == rater) for rater in involved}

    def holds(pair: Pair) -> bool:
        ours, theirs = ratings[pair.first], ratings[pair.second]
        items, at, also = np.intersect1d(
            annotations.item[ours], annotations.item[theirs], True, return_indices=True
        )
        both = answers[ours[at]], answers[theirs[also]]
        expected = _independent_differences(truth[items], *both) * pair.shared / len(items)
        expected = min(expected, pair.usual)
        unlikely = pdtr(pair.differ, _SLACK * expected) < pair.significance
        return bool(unlikely and pair.differ <= _CLOSE * expected)

    return list(filter(holds, pairs))


def fallible(annotations: Annotations, pair: Pair, probabilities: Floats) -> bool:
    """Whether the mistakes that they share are theirs, and not the fit's.

    In a weak crowd even a flawless rater departs from the fit, as often as the fit is wrong.
    """
    own = _shared(annotations, pair)
    believed, given = probabilities[annotations.item[own]], annotations.level[own]
    mistakes, doubt = np.sum(believed.argmax(axis=1) != given), np.sum(1 - believed.max(axis=1))
    error = 1 - believed[np.arange(len(given)), given].mean()
    return bool(error > _PLAINLY_WRONG or (mistakes and pdtrc(mistakes - 1, doubt) < 0.1))


def _shared(annotations: Annotations, pair: Pair) -> NDArray[np.bool_]:
    """The first one's ratings of the items that both rated."""
    ours, theirs = (annotations.rater == rater for rater in (pair.first, pair.second))
    return np.asarray(ours & np.isin(annotations.item, annotations.item[theirs]))


def identical(annotations: Annotations, pair: Pair) -> bool:
    """Whether they never differ, although they give more than one answer."""
    return not pair.differ and bool(np.ptp(_answers(annotations)[_shared(annotations, pair)]))


def without_copies(annotations: Annotations, pairs: Sequence[Pair]) -> Annotations:
    """With an answer that both of a pair gave an item counted once."""
    if not pairs:
        return annotations
    said = _said(annotations)
    kept = np.ones(len(said), bool)
    for second in {pair.second for pair in pairs}:
        firsts = np.isin(annotations.rater, [pair.first for pair in pairs if pair.second == second])
        own = np.flatnonzero(annotations.rater == second)
        kept[own] = ~np.isin(said[own], said[firsts])
    return annotations.keeping(kept)


def _said(annotations: Annotations) -> Positions:
    """For each rating, a number that it shares with the same answer for the same item."""
    answers = _answers(annotations)
    return np.asarray(annotations.item * (answers.max() + 1) + answers)


def _answers(annotations: Annotations) -> Levels:
    if annotations.continuous:
        return np.unique(annotations.continuous.values, return_inverse=True)[1].astype(np.int64)
    return annotations.level


def _disagreement(annotations: Annotations) -> Floats:
    """For each rater, the share of the other ratings of their items that differ from theirs."""
    said = _said(annotations)
    _, which, alike = np.unique(said, return_inverse=True, return_counts=True)
    sizes = annotations.item_sizes[annotations.item]
    differ, met = (
        np.bincount(annotations.rater, each) for each in (sizes - alike[which], sizes - 1)
    )
    return np.asarray(differ[met > 0] / met[met > 0])


def _meetings(annotations: Annotations) -> Iterator[Positions]:
    """Rows of first rater, second rater, shared items and differences, a block at a time."""
    chosen = _sampled(annotations)
    item, rater = annotations.item[chosen], annotations.rater[chosen]
    raters = len(annotations.raters)
    if not len(item):
        return

    @cache
    def both_ways(answers: bool) -> tuple[Indicators, Indicators]:
        """Raters × the items that they saw, or the answers that they gave; and its transpose."""
        column = np.unique(_said(annotations)[chosen], return_inverse=True)[1] if answers else item
        ones, shape = np.ones(len(item), np.int32), (raters, column.max() + 1)
        matrix = sparse.csr_array((ones, (rater, column)), shape=shape)
        return matrix, matrix.T.tocsr()

    saw, seen = both_ways(False)
    for span in spans(raters, _PAIRS_AT_ONCE // raters):
        met = (saw[span] @ seen).tocoo()
        enough = (met.data >= _FEWEST_SHARED) & (met.row + span.start < met.col)
        if enough.any():
            rows, second, shared = met.row[enough], met.col[enough], met.data[enough]
            gave, given = both_ways(True)
            same = (gave[span] @ given).toarray()[rows, second]
            yield np.array([rows + span.start, second, shared, shared - same])


def _sampled(annotations: Annotations) -> NDArray[np.bool_]:
    """The ratings of raters who have enough, on all the items or on as many as time allows."""
    busy = (annotations.rater_sizes >= _FEWEST_SHARED)[annotations.rater]
    sizes = np.bincount(annotations.item[busy], minlength=len(annotations.items))
    share = _MOST_MEETINGS / max(int(sizes @ sizes), 1)
    return busy & (np.random.default_rng(0).random(len(sizes)) < share)[annotations.item]


def _independent_differences(truth: Levels, first: Levels, second: Levels) -> float:
    """How often two raters would differ if each answered as they do for each truth, but apart."""
    width = max(first.max(), second.max()) + 1
    (ours, given), (theirs, also) = (
        np.unique(truth * width + answers, return_counts=True) for answers in (first, second)
    )
    both, at, there = np.intersect1d(ours, theirs, True, return_indices=True)
    return float(len(truth) - np.sum(given[at] * also[there] / np.bincount(truth)[both // width]))

"""Blocks of near-identical ballots, which are not independent evidence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import bdtrc, pdtrc

from dissensus.data.answers import Comparisons, Positions, SparseScores
from dissensus.ranking.estimates.likelihood import Reals, grouped, totals

_SHORTEST = 6  # answers; shorter ballots repeat by chance, and by honest habit
_FEWEST = 3  # ballots
_ALIKE = 0.75  # Dice's coefficient between a ballot and the block's common ballot
_GAP = 0.35  # by which its typical member must be more alike than the nearest other voters
_GRADES = 5  # finer scores are grouped, so that 9 for 10 does not hide a copy
_CHANCE = 0.001  # of finding a block among independent voters
_WORK = 1e6  # answers compared in the search
_FEWEST_PROBES, _MOST_CANDIDATES = 64, 50


@dataclass(frozen=True, eq=False)
class Block:
    ballots: Positions
    answers: int  # how many they have in common


def find_blocks(
    rows: Comparisons | SparseScores,
    count: Reals,
    hashes: Callable[[], NDArray[np.uint64]],
    size: int,
) -> tuple[Block, ...]:
    """Minorities whose long ballots are far more alike than those of the voters nearest to them.

    Agreement is no block if it is the majority's, if it shades off into the other voters, if most
    of those come in such groups too, or if nobody else was asked the same. A ballot with a count
    is that many voters, and never part of a block. `hashes` order the ballots without names.
    """
    if np.count_nonzero(np.bincount(rows.voter) >= _SHORTEST) < _FEWEST:
        return ()
    ballots = _Ballots(rows, count, size)
    groups = list(ballots.groups(hashes()))
    sizes = [len(members) for members, _ in groups]
    largest = max(sizes, default=0)
    if 2 * (sum(sizes) - largest) > ballots.voters - largest:
        return ()
    found = (
        Block(members, len(common))
        for members, common in groups
        if ballots.is_block(members, common)
    )
    return tuple(sorted(found, key=lambda block: (-len(block.ballots), -block.answers)))


class _Ballots:
    """Ballots × answers, where an answer is a question together with a grade or an outcome."""

    def __init__(self, rows: Comparisons | SparseScores, count: Reals, size: int) -> None:
        voter, question, grade = _answers(rows, len(count), size)
        codes, answer = grouped(question * _GRADES + grade)
        self.question = np.unique(codes // _GRADES, return_inverse=True)[1]
        self.given = csr_array((np.ones(len(voter)), (voter, answer)), (len(count), len(codes)))
        self.given.data[:] = 1  # a voter may repeat an answer
        self.givers = self.given.T.tocsr()
        self.count, self.length = count, np.diff(self.given.indptr)
        self.voters = float(count @ (self.length > 0))
        self.eligible = (self.length >= _SHORTEST) & (count <= 1)

    def groups(self, hashes: NDArray[np.uint64]) -> Iterator[tuple[Positions, Positions]]:
        """Disjoint groups of ballots, each with the answers that most of them give."""
        probes = np.flatnonzero(self.eligible)
        probes = probes[np.argsort(hashes[probes], kind="stable")]
        work = (self.given @ np.diff(self.givers.indptr))[probes].sum()
        probes = probes[:: max(min(int(work / _WORK) + 1, len(probes) // _FEWEST_PROBES), 1)]
        shared = (self.given[probes] @ self.givers).tocoo()
        # Two members differ from each other twice as much as from their common ballot.
        lengths = self.length[probes[shared.row]] + self.length[shared.col]
        close = (2 * shared.data >= _ALIKE**1.5 * lengths) & self.eligible[shared.col]
        near = totals(shared.row, close, len(probes))
        free, tried = self.eligible.copy(), 0
        for at in np.argsort(-near, kind="stable"):
            if near[at] < _FEWEST or tried == _MOST_CANDIDATES:
                return
            if not free[probes[at]]:
                continue
            members, tried = shared.col[close & (shared.row == at)], tried + 1
            for _ in range(2):
                common = np.flatnonzero(2 * self.given[members].sum(axis=0) > len(members))
                members = np.flatnonzero(free & (self._likeness(common) >= _ALIKE))
            if len(members) >= _FEWEST and len(common) >= _SHORTEST:
                free[members] = False
                yield members, common

    def _shared(self, common: Positions) -> Reals:
        return np.asarray(self.givers[common].sum(axis=0))

    def _likeness(self, common: Positions) -> Reals:
        return np.asarray(2 * self._shared(common) / (self.length + len(common)).clip(min=1))

    def is_block(self, members: Positions, common: Positions) -> bool:
        others = self.count * (self.length > 0)
        others[members] = 0
        same_questions = np.flatnonzero(np.isin(self.question, self.question[common]))
        if others.sum() <= len(members) or others @ self._shared(same_questions) < 2 * len(common):
            return False
        likeness = self._likeness(common)
        order = np.argsort(-likeness, kind="stable")
        so_far = np.minimum(np.cumsum(others[order]), max(len(members), 5))
        nearest = np.average(likeness[order], weights=np.diff(so_far, prepend=0))
        typical = np.median(likeness[members])
        matched = np.floor(typical * len(common))
        expected = self.voters * bdtrc(matched - 1, len(common), max(float(nearest), 0.1))
        by_chance = self.voters * pdtrc(len(members) - 2, expected)
        return bool(typical - nearest >= _GAP and by_chance < _CHANCE)


def _answers(
    rows: Comparisons | SparseScores, ballots: int, size: int
) -> tuple[Positions, Positions, Positions]:
    """Each answer's voter, question and grade."""
    if isinstance(rows, Comparisons):
        low, high = np.minimum(rows.first, rows.second), np.maximum(rows.first, rows.second)
        outcome = np.where(low == rows.first, rows.outcome, -rows.outcome)
        return rows.voter, low.astype(np.int64) * size + high, outcome + 1
    _, level, times = np.unique(rows.score, return_inverse=True, return_counts=True)
    grade = level
    if len(times) > _GRADES:
        grade = ((np.cumsum(times) - times / 2) / len(level) * _GRADES).astype(int)[level]
    # On a full sheet of ticks or of a few ranks, the commonest answer means "not chosen".
    full = len(level) == size * len(np.unique(rows.voter))
    chosen = ~(full & (2 * times > len(level)))[level]
    return rows.voter[chosen], rows.item[chosen].astype(np.int64), grade[chosen]

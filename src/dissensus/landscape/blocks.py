"""Blocks of near-identical ballots, as a brigade or a script would cast them.

Similarity is Jaccard's, on the sets of (statement, vote). MinHash (Broder, 1997) proposes people
who are alike, and `_Ballots.is_block` tells a block from an honest camp or honest unanimity.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dissensus.data.consultation import Consultation
from dissensus.data.votes import in_natural_order
from dissensus.inference.canonical import hashed
from dissensus.inference.protocol import Indices

Mask = NDArray[np.bool_]

FEWEST_MEMBERS = 5

_FEWEST_VOTES = 5
_BANDS, _HASHES_PER_BAND = 8, 3
_MOST_FAILURES = 30
_SIMILARITIES = (0.5, 0.6, 0.7, 0.8, 0.9, 1)
_LEAST_GAP, _VOTES_IN_GAP = 0.15, 4
_MEMBERS_PER_NEIGHBOUR = 3
_MOST_DISSENT, _MOST_DISSENT_ON_USUAL_STATEMENTS = 0.12, 0.06
_LEAST_DISSENT_OUTSIDE = 0.15
_LEAST_MISSING_DISSENT = 25  # votes
_OUTSIDERS = range(10, 40)  # the fewest to compare with, and the most that are
_MUCH_CLOSER = 0.6


@dataclass(frozen=True)
class Block:
    """Participants who cast nearly the same votes on nearly the same statements, by their ids."""

    members: tuple[str, ...]
    statements: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.members)


def find_blocks(consultation: Consultation) -> tuple[Block, ...]:
    """The blocks, largest first. Nobody is in two."""
    ballots, blocks, failures = _Ballots(consultation), [], 0
    tried = np.zeros(len(consultation.participants), bool)
    for alike in ballots.alike():
        if tried[alike].mean() > 0.4:
            continue
        tried[core := ballots.core(alike)] = True
        if (members := ballots.block_around(core)) is not None:
            tried[members], ballots.free[members] = True, False
            ids = (consultation.participants[at] for at in members)
            voted = np.flatnonzero(ballots.script(members).reshape(-1, 3).any(axis=1))
            blocks.append(
                Block(
                    in_natural_order(ids),
                    in_natural_order(consultation.statements[at] for at in voted),
                )
            )
        elif (failures := failures + 1) == _MOST_FAILURES:
            break
    return tuple(sorted(blocks, key=lambda block: -block.size))


class _Ballots:
    def __init__(self, consultation: Consultation) -> None:
        votes, (people, statements) = consultation.votes, consultation.shape
        cells = votes.participant, votes.statement * 3 + votes.value + 1
        self._votes = csr_array((np.ones(len(votes), "f"), cells), shape=(people, 3 * statements))
        self._length = np.diff(self._votes.indptr)
        self.free = self._length >= _FEWEST_VOTES  # and in no block so far

    def alike(self) -> Iterator[Indices]:
        """Sets of people whose MinHash signatures agree in a band, those with most votes first."""
        people = np.flatnonzero(self.free)
        votes, found = self._votes[people], []
        tables = hashed(np.arange(_BANDS * _HASHES_PER_BAND * votes.shape[1])).astype(np.uint32)
        tokens = votes.indices.astype(np.intp)
        for band in tables.reshape(_BANDS, _HASHES_PER_BAND, -1) if len(people) else ():
            key = np.zeros(len(people), np.uint64)
            for table in band:
                key = hashed(key + np.minimum.reduceat(table.take(tokens), votes.indptr[:-1]))
            order = np.argsort(key, kind="stable")
            _, starts, sizes = np.unique(key[order], return_index=True, return_counts=True)
            crowded = zip(starts[sizes > 2], sizes[sizes > 2], strict=True)
            found += [people[order[start : start + size]] for start, size in crowded]
        return iter(sorted(found, key=lambda alike: -self._length[alike].sum()))

    def script(self, members: Indices) -> Mask:
        """The votes that most of them cast."""
        return np.asarray(self._votes[members].sum(axis=0) > len(members) / 2)

    def core(self, alike: Indices) -> Indices:
        """Half as many people, those nearest to their script, since some were alike by chance."""
        similarity = self._similarity(self.script(alike))
        return np.argsort(-similarity, kind="stable")[: max(len(alike) // 2, FEWEST_MEMBERS)]

    def block_around(self, core: Indices) -> Indices | None:
        """The largest block of those who follow these people's script."""
        similarity = self._similarity(script := self.script(core))
        gap = max(_LEAST_GAP, _VOTES_IN_GAP / max(script.sum(), 1))
        for least in _SIMILARITIES if script.sum() >= _FEWEST_VOTES else ():
            inside = similarity >= least
            # An honest camp thins out gradually around its line.
            neighbours = np.sum(similarity > max(least - gap, 0)) - inside.sum()
            isolated = inside.sum() >= max(FEWEST_MEMBERS, _MEMBERS_PER_NEIGHBOUR * neighbours)
            if isolated and self.is_block(inside, script, 1 - similarity[inside].mean()):
                return np.flatnonzero(inside)
        return None

    def is_block(self, inside: Mask, script: Mask, distance: float) -> bool:
        """Whether they keep to votes that others dispute, far more closely than others agree."""
        outside, length = self.free & ~inside, script.sum()
        kept = self._votes @ script.astype("f")
        seen = self._votes @ script.reshape(-1, 3).any(axis=1).repeat(3).astype("f")
        dissent = 1 - kept[inside].sum() / seen[inside].sum()
        usual = 1 - (kept[outside].sum() + 1) / (seen[outside].sum() + 2)
        if (
            dissent > min(_MOST_DISSENT, usual / 3)
            or usual < _LEAST_DISSENT_OUTSIDE
            or seen[inside].sum() * (usual - dissent) < _LEAST_MISSING_DISSENT
        ):
            return False
        same_statements = seen / (self._length + length - seen) >= 0.8
        if np.sum(same_statements & outside) > min(inside.sum(), outside.sum()) / 2:
            # Only the votes set them apart, and a majority or a habit may be honestly of one mind.
            one_answer = script.reshape(-1, 3).any(axis=0).sum() == 1
            majority = inside.sum() >= outside.sum()
            if majority or one_answer or dissent > _MOST_DISSENT_ON_USUAL_STATEMENTS:
                return False
        nearest = self._nearest_distance(outside, length)
        return nearest > _LEAST_GAP and distance < _MUCH_CLOSER * nearest

    def _similarity(self, script: Mask) -> NDArray[np.float64]:
        shared = self._votes @ script.astype("f")
        return np.asarray(self.free * shared / (self._length + script.sum() - shared).clip(1))

    def _nearest_distance(self, among: Mask, length: int) -> float:
        """How far a typical ballot of about this length is from the one most like it."""
        people = np.flatnonzero(among)
        if len(people) < _OUTSIDERS.start:
            return 0
        mismatch = np.abs(np.log(self._length[people] / length))
        pool = np.argsort(mismatch, kind="stable")[: max(len(people) // 2, _OUTSIDERS.start)]
        sample = pool[:: ceil(len(pool) / _OUTSIDERS.stop)]
        shared = self._votes[people] @ self._votes[people[sample]].T.toarray()
        similarity = shared / (self._length[people, None] + self._length[people[sample]] - shared)
        similarity[sample, range(len(sample))] = 0
        return 1 - float(np.median(similarity.max(axis=0)))

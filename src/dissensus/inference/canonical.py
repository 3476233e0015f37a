"""An order of participants and statements that follows from their votes, and not their ids."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping
from dissensus.inference.protocol import Indices

Hashes = NDArray[np.uint64]

_ROUNDS = 3


class Order(NamedTuple):
    """Positions, as `argsort` gives them."""

    participants: Indices
    statements: Indices


def hashed(numbers: NDArray[np.integer]) -> Hashes:
    """Scramble whole numbers, by SplitMix64's finaliser (Steele, Lea and Flood, 2014)."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def _by_size(grouping: Grouping) -> Hashes:
    """A group's size stands in for its name."""
    return hashed(np.append(grouping.sizes, 0))[grouping.group]


def canonical_order(seen: Consultation) -> Order:
    """Sort by colour refinement: each side is hashed in turn from its votes and the other's hashes.

    Whatever is arbitrary in a computation, such as where it starts, can follow this order. Then
    renaming changes nothing. Those whom the votes cannot tell apart keep their order.

    >>> votes = np.array([[1, 1], [1, -1], [-1, -1], [1, 0]])
    >>> one, other = (Consultation.from_matrix(rows) for rows in (votes, votes[::-1]))
    >>> (canonical_order(one).participants + canonical_order(other).participants).tolist()
    [3, 3, 3, 3]
    """
    votes, pairs, authors = seen.votes, seen.pairwise, seen.authors
    signed = np.flatnonzero(authors != NONE)
    links: tuple[tuple[Indices, Indices, Indices], ...] = (
        (votes.participant, votes.statement, votes.value + 1),
        (pairs.participant, pairs.first, pairs.choice + 10),
        (pairs.participant, pairs.second, pairs.choice + 20),
        (authors[signed], signed, np.full(len(signed), 30)),
    )
    people, statements, kinds = (
        np.concatenate(part, dtype=np.intp) for part in zip(*links, strict=True)
    )
    kind = (hashed(np.arange(31)) | np.uint64(1)).take(kinds)
    of_people = np.zeros(len(seen.participants), np.uint64)
    for attribute in seen.attributes.values():
        of_people += _by_size(attribute)
    of_statements = _by_size(Grouping.from_labels([about.question for about in seen.details]))
    for _ in range(_ROUNDS):
        np.add.at(of_statements, statements, hashed(of_people).take(people) * kind)
        np.add.at(of_people, people, hashed(of_statements).take(statements) * kind)
    return Order(*(np.argsort(hashed(side), kind="stable") for side in (of_people, of_statements)))

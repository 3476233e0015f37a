"""The two levels of a signed bipartite graph, and their random views.

Nodes are the participants followed by the statements. Each graph is a symmetric matrix of signs.
"""

import numpy as np
from scipy.sparse import block_array, block_diag, csr_array, eye_array, triu

from dissensus.data.consultation import Consultation
from dissensus.threads import spans

_PEERS = 10
_BLOCK_CELLS = 4_000_000


def two_levels(seen: Consultation) -> tuple[csr_array, csr_array]:
    """The votes themselves, and the links that they imply within each set of nodes."""
    votes = seen.votes.without_passes()
    signs = csr_array(
        (votes.value.astype(np.float32), (votes.participant, votes.statement)), shape=seen.shape
    )
    between = block_array([[None, signs], [signs.T, None]], format="csr")
    within = block_diag([_implied_links(signs), _implied_links(signs.T.tocsr())], format="csr")
    return csr_array(between), csr_array(within)


def _implied_links(signs: csr_array) -> csr_array:
    """Balance theory: two nodes are friends if their shared neighbours mostly get the same sign.

    In a consultation nearly every pair shares a neighbour, so each node keeps only its strongest
    friends and its strongest opponents.
    """
    count, others = signs.shape[0], signs.T.tocsr()
    keep = min(_PEERS, count)
    rows, columns, values = [], [], []
    for span in spans(count, _BLOCK_CELLS // count):
        balance = (signs[span] @ others).toarray()
        np.fill_diagonal(balance[:, span], 0)
        for sign in (1, -1):
            strongest = np.argpartition(-sign * balance, keep - 1, axis=1)[:, :keep]
            row, place = np.nonzero(sign * np.take_along_axis(balance, strongest, axis=1) > 0)
            rows.append(row + span.start)
            columns.append(strongest[row, place])
            values.append(np.full(len(row), sign, np.float32))
    cells = np.concatenate(rows), np.concatenate(columns)
    links = csr_array((np.concatenate(values), cells), shape=(count, count))
    return csr_array((links + links.T).sign())


def perturbed(graph: csr_array, share: float, rng: np.random.Generator) -> csr_array:
    """A view in which about `share` of the edges are deleted, and a tenth as many change sign."""
    edges = csr_array(triu(graph))
    changes = [0, -1, 1]
    edges.data *= rng.choice(changes, edges.nnz, p=[share, share / 10, 1 - 1.1 * share])
    return csr_array(edges + edges.T)


def of_sign(graph: csr_array, sign: int) -> csr_array:
    """The edges of one sign as ones, with a loop at each node so that none is alone."""
    return csr_array((sign * graph).maximum(0) + eye_array(graph.shape[0]), dtype=np.float32)

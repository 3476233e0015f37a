"""Ranks, ratings and labels: a score is the item's strength, its voter's leniency and noise."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from dissensus.data.answers import Floats, Positions, SparseScores
from dissensus.ranking.estimates.strengths import Dispersion, Evidence, Likelihood, Reals, totals
from dissensus.ranking.graphs import linked_parts
from dissensus.threads import spans

_ENOUGH_FOR_OWN_ORDER = 20  # items per voter, from which the order says as much as the scores
_OWN_SCALES = 0.7  # voters who account for more of the variance are not using one scale
_CELLS_AT_ONCE = 2**22


def score_evidence(scores: SparseScores, weights: Reals, size: int, *, scale: bool) -> Evidence:
    """The linear mixed model on percentiles, with each voter's leniency integrated out.

    Percentiles are taken over all scores if voters share a `scale` and each scored only a few
    items. Otherwise they are taken within each voter, so that only their order counts.
    """
    voter, item, weight = scores.voter, scores.item, weights[scores.voter]
    count = np.bincount(voter, minlength=len(weights))
    value, pooling = _percentiles(np.zeros_like(voter), scores.score, weight), 0.0
    if scale and np.average(count[voter], weights=weight) < _ENOUGH_FOR_OWN_ORDER:
        pooling = _pooling(scores, value, weights)
    if not pooling:
        value = _percentiles(voter, scores.score, np.ones(len(voter)))
    absorbed = 1 / (count + pooling).clip(min=1)  # the share of a score put down to its voter

    def apart_from_voter(column: Reals) -> Reals:
        return np.asarray(column - (totals(voter, column, len(weights)) * absorbed)[voter])

    shared = _co_scored(scores, weights * absorbed, size)
    part = linked_parts(shared > 0)
    information = np.diag(totals(item, weight, size)) - shared
    adjusted = weight * apart_from_voter(value)
    score, total = totals(item, adjusted, size), float(adjusted @ value)
    answers = float(weight.sum() - weights[count > 0].sum())
    if pooling:  # each part's level is free too: its voters may all be harsh, or its items poor
        level = information.sum(axis=1)
        mass, surplus = totals(part, level).clip(min=1e-12), totals(part, score)
        information -= np.outer(level, level / mass[part]) * (part[:, None] == part)
        score, total = score - level * (surplus / mass)[part], total - surplus @ (surplus / mass)
        answers = float(weight.sum()) - len(np.unique(part[item]))
    likelihood = Likelihood(information, score)
    freedom = answers - likelihood.rank
    # One imagined score of pure noise keeps a few voters who agree from being taken as infallible.
    noise = (max(total - likelihood.explained, 0) + 1 / 12) / (max(freedom, 0) + 1)

    residual = value - likelihood.mean(1e-6)[item]
    within = part[item]
    middle = totals(within, weight * residual)[within] / totals(within, weight)[within]
    residual = apart_from_voter(residual - middle)
    own = 1 - absorbed[voter]
    free = own * (1 - own / information.diagonal()[item].clip(min=1e-9)).clip(min=0)
    dispersion = Dispersion.of(item, weight * residual**2, weight * free, size)
    # Scores say nothing of an item whose voters scored no other.
    votes = totals(item, weight * (own > 0), size) * (np.bincount(part)[part] > 1)
    return Evidence(likelihood, likelihood, noise, freedom, dispersion, votes, part)


def log_odds(strengths: Reals) -> Reals:
    """Percentiles crowd together at the ends; this undoes that, and goes on in a straight line."""
    inside = strengths.clip(-0.47, 0.47)
    return np.asarray(logit(0.5 + inside) + (strengths - inside) / (0.25 - inside**2))


def leniency(scores: SparseScores, weights: Reals, size: int) -> Reals:
    """How far above the others each voter scores the same items, in the units of the scores."""
    voter, item, weight = scores.voter, scores.item, weights[scores.voter]
    value = scores.score - np.average(scores.score, weights=weight)
    count, reviews = np.bincount(voter, minlength=len(weights)), totals(item, weight, size)
    lenient = np.zeros(len(weights))
    for _ in range(30):  # each mean is shrunk by one imagined average score
        quality = totals(item, weight * (value - lenient[voter]), size) / (reviews + 1)
        lenient = totals(voter, value - quality[item], len(weights)) / (count + 1)
    return np.where(count > 0, lenient, np.nan)


def _percentiles(group: Positions, score: Floats, weight: Reals) -> Reals:
    """The share of its group that each score beats, ties counting half, less one half."""
    levels, level = np.unique(score, return_inverse=True)
    cells, cell = np.unique(group.astype(np.int64) * len(levels) + level, return_inverse=True)
    mass, owner = totals(cell, weight), cells // len(levels)
    sizes = totals(owner, mass)
    below = np.cumsum(mass) - mass / 2 - (np.cumsum(sizes) - sizes)[owner]
    return np.asarray(below / sizes[owner] - 0.5)[cell]


def _pooling(scores: SparseScores, value: Reals, weights: Reals) -> float:
    """The variance of noise over that of leniency, by moments; 0 if there is no common scale."""
    weight = weights[scores.voter]
    count, reviews = np.bincount(scores.voter), totals(scores.item, weight)
    voter_freedom = weight @ (1 - 1 / count[scores.voter])
    item_freedom = weight.sum() - np.count_nonzero(reviews)
    if min(voter_freedom, item_freedom) < 1:
        return 0.0
    voter_mean = totals(scores.voter, value)[scores.voter] / count[scores.voter]
    item_mean = totals(scores.item, weight * value)[scores.item] / reviews[scores.item]
    total = float(np.average(value**2, weights=weight))
    between_voters = total - float(weight @ (value - voter_mean) ** 2 / voter_freedom)
    if between_voters >= _OWN_SCALES * total:
        return 0.0
    between_voters = max(between_voters, 0.05 * total)
    noise = weight @ (value - item_mean) ** 2 / item_freedom - between_voters
    return float(max(noise, 0.05 * total) / between_voters)


def _co_scored(scores: SparseScores, weights: Reals, size: int) -> Reals:
    """[i, j]: the weight of the voters who scored both items."""
    shape = (len(weights), size)
    seen = csr_array((np.sqrt(weights)[scores.voter], (scores.voter, scores.item)), shape=shape)
    if 20 * seen.nnz < shape[0] * size:
        return np.asarray((seen.T @ seen).toarray())
    blocks = (seen[rows].toarray() for rows in spans(shape[0], _CELLS_AT_ONCE // size))
    return np.asarray(sum(block.T @ block for block in blocks))

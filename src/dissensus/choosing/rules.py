"""The four rules, each from a contest to a decision."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dissensus.choosing import reasons
from dissensus.choosing.best import Knapsack
from dissensus.choosing.contest import Contest, Decision, Shares, in_order
from dissensus.choosing.equal_shares import EqualShares
from dissensus.choosing.greedy import greedy
from dissensus.choosing.limits import Limits
from dissensus.choosing.lottery import lottery
from dissensus.data.answers import Floats
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals
from dissensus.ranking.worth import top_chances

_MOST_WALKS = 200


def best_list(worth: Reals, limits: Limits, ids: Sequence[str]) -> tuple[Mask, bool]:
    """The list of the greatest total worth, and whether that was proved."""
    order = [item for item in in_order(worth, limits, ids) if limits.eligible[item]]
    if limits.places and limits.disjoint:  # a matroid, in which going down the list is best
        return greedy(order, limits).chosen, True
    solver = Knapsack(limits)
    found = solver.best(worth)
    assert found is not None  # the limits have been checked
    # Of lists that are worth the same, prefer the earlier items, whichever the solver met first.
    for at, item in enumerate(order):
        for other in map(order.__getitem__, range(at + 1, len(order))):
            if found[item] or worth[other] < worth[item]:
                break
            swapped = found.copy()
            swapped[[item, other]] = True, False
            found = swapped if found[other] and limits.kept_by(swapped) else found
    return found, solver.proved


def by_best(contest: Contest) -> Decision:
    worth, limits = contest.worth, contest.limits
    picked, proved = best_list(worth.mean, limits, contest.about.ids)
    chances = picked.astype(float)
    if contest.worth.is_estimated:
        chances = best_chances(limits, picked, worth.draws)
    return _with_chances(contest, Decision("best", picked, chances, ~picked, proved=proved))


def best_chances(limits: Limits, picked: Mask, draws: Floats) -> Reals:
    """How often each item is on the best list. `picked` is any list that keeps the limits."""
    if limits.places and not limits.quotas:
        return top_chances(np.where(limits.eligible, draws, -np.inf), limits.budget)
    return Knapsack(limits).chances(draws, picked)


def by_greedy(contest: Contest, *, chances: bool = True) -> Decision:
    limits, draws = contest.limits, contest.worth.draws
    walk = greedy(contest.candidates, limits, skip="no-skip" not in contest.about.terms.rule)
    found = walk.chosen.astype(float)
    if contest.worth.is_estimated and chances:
        found = greedy_chances(limits, walk.chosen, draws)
    return _with_chances(contest, Decision("greedy", walk.chosen, found, ~walk.chosen, walk=walk))


def greedy_chances(limits: Limits, picked: Mask, draws: Floats) -> Reals:
    if limits.places and not limits.quotas:
        return best_chances(limits, picked, draws)
    items = np.flatnonzero(limits.eligible)
    orders = items[np.argsort(-draws[:_MOST_WALKS, items], axis=1)].tolist()
    return np.asarray(np.mean([greedy(one, limits, witness=picked).chosen for one in orders], 0))


def _with_chances(contest: Contest, decision: Decision) -> Decision:
    """Give items that nothing tells apart one chance, and mark the close calls."""
    worth, limits, picked = contest.worth, contest.limits, decision.picked
    if not contest.worth.is_estimated:
        pairs = reasons.equals(contest, contest.candidates, picked)
        return replace(decision, close=reasons.tied(contest, picked, pairs))
    keys = np.column_stack([worth.mean, limits.eligible, limits.costs, limits.strata])
    _, alike, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    chances = (np.bincount(alike.ravel(), decision.probability) / sizes)[alike.ravel()].round(4)
    close = np.where(picked, chances, 1 - chances).round(4) < contest.confidence
    # A model orders even noise, and places an item with next to no votes by its prior alone.
    unsure = worth.counts.thin | (worth.p_value >= 1 - contest.confidence)
    affordable = limits.eligible & (limits.costs <= limits.budget)
    close |= unsure & affordable & (not picked[affordable].all())
    return replace(decision, probability=chances, close=close)


def by_lottery(contest: Contest, seed: int) -> Decision:
    worth = contest.worth
    draws = worth.draws
    if worth.p_value >= 1 - contest.confidence:  # no evidence that the items differ at all
        draws = np.random.default_rng(0).permuted(draws, axis=1)
    found = lottery(worth.mean, draws, contest.candidates, contest.limits, contest.confidence)
    chances = found.chances
    close = (chances > 0) & (chances < 1)
    return Decision("lottery", found.draw(seed), chances, close, lottery=found)


def by_equal_shares(contest: Contest) -> Decision:
    """Places that are left over, and what quotas leave or need, go by the votes."""
    support, limits = contest.support, contest.limits
    assert support is not None
    unit, voters = float(limits.unit), float(support.weights.sum())
    budget = float(limits.stated)
    affordable = [item for item in contest.candidates if limits.costs[item] <= limits.budget]
    rule, share, step = EqualShares(support, limits.costs * unit, affordable), budget / voters, None
    if contest.complete and share:
        step = rule.step(share, 1 if share >= 1 else 10 ** math.floor(math.log10(share) - 2))
    outcome = rule.completed(share, budget, step) if step else rule.run(share)
    bought = dict.fromkeys(outcome.bought)
    rest = [item for item in contest.candidates if item not in bought]
    walk = greedy([*bought, *rest] if limits.places or limits.quotas else bought, limits)
    close = reasons.tied(
        contest, walk.chosen, [*outcome.tied, *reasons.equals(contest, rest, walk.chosen)]
    )
    shares = Shares(share, outcome.share, step)
    decision = Decision("equal-shares", walk.chosen, walk.chosen * 1.0, close, shares=shares)
    return replace(decision, walk=walk, outcome=outcome)


def by_other_rule(contest: Contest, decision: Decision) -> Decision | None:
    """That of the other rule which suits these votes, without chances."""
    limits = contest.limits
    if decision.rule == "greedy" and contest.support:
        return by_equal_shares(contest)
    if decision.rule == "lottery" or (limits.places and decision.rule != "equal-shares"):
        return None
    if decision.rule != "greedy":
        return by_greedy(contest, chances=False)
    picked, proved = best_list(contest.worth.mean, limits, contest.about.ids)
    return Decision("best", picked, picked * 1.0, np.zeros_like(picked), proved=proved)

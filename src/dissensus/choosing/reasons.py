"""One line for each item, on why it is or is not on the list."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, product

import numpy as np

from dissensus.choosing.contest import Contest, Decision
from dissensus.choosing.draw import Lottery
from dissensus.choosing.equal_shares import Outcome
from dissensus.choosing.greedy import Refusal, Walk
from dissensus.ranking.graphs import Mask
from dissensus.wording import chance, counted, money, number, ordinal, percent

MEASURES = {
    "approvals": "approvals",
    "points": "points",
    "mean": "score",
    "merit": "merit",
    "win_share": "share of wins",
}


def tied(contest: Contest, picked: Mask, pairs: Iterable[tuple[int, int]]) -> Mask:
    """The pairs of one item in and one out, between which only cost or id decided."""
    worth, limits = contest.worth.mean, contest.limits
    found = np.zeros_like(picked)
    for inside, outside in pairs:
        if picked[inside] and not picked[outside] and not found[[inside, outside]].all():
            instead = picked & (worth >= worth[inside])
            instead[[inside, outside]] = False, True
            found[[inside, outside]] |= (limits.rows @ instead <= limits.high).all()
    return found


def equals(contest: Contest, items: Iterable[int], picked: Mask) -> Iterator[tuple[int, int]]:
    """Among some items, each pair of one in and one out that have the same worth."""
    for _, level in groupby(items, contest.worth.mean.__getitem__):
        members = list(level)
        yield from product(*([one for one in members if picked[one] == side] for side in (1, 0)))


def of(contest: Contest, decision: Decision) -> tuple[str, ...]:
    """A line for each item."""
    if decision.lottery:
        return _of_lottery(contest, decision, decision.lottery)
    if decision.walk is None:
        return _of_best(contest, decision)
    if decision.outcome is None:
        return _of_greedy(contest, decision, decision.walk)
    return _of_equal_shares(contest, decision, decision.outcome, decision.walk)


def _each(contest: Contest, reason: Callable[[int], str]) -> tuple[str, ...]:
    limits = contest.limits

    def line(item: int) -> str:
        if not limits.eligible[item] and contest.support is None:
            return "Nobody judged it."
        if not limits.eligible[item]:
            return f"Below the threshold of {number(contest.about.terms.threshold)}."
        if limits.costs[item] > limits.budget:
            return "It costs more than the whole budget."
        return reason(item)

    return tuple(map(line, range(len(limits.costs))))


def _standing(contest: Contest, decision: Decision, item: int) -> str:
    counts = contest.worth.counts
    standing = f"{ordinal(contest.places[item])} by {MEASURES[str(counts.main)]}"
    if not contest.worth.is_estimated:
        return f"Tied {standing}" if decision.close[item] else standing
    if counts.thin[item] and "votes" in counts.columns:
        standing += f", on only {counted(counts.columns['votes'][item], 'vote')}"
    return standing


def _sureness(contest: Contest, decision: Decision, item: int) -> str:
    if not contest.worth.is_estimated:
        decider = "id" if contest.limits.places else "cost, and then its id,"
        return f" Its {decider} broke the tie." if decision.close[item] else ""
    if decision.close[item]:
        if abs(decision.probability[item] - (not decision.picked[item])) >= contest.confidence:
            return " Close call, on too few votes to tell."  # whatever the model makes of them
        towards_even = math.floor if decision.picked[item] else math.ceil
        points = towards_even(round(100 * decision.probability[item], 6))
        return f" Close call ({chance(points / 100)})."
    return " Sure." if decision.picked[item] else ""


def _of_best(contest: Contest, decision: Decision) -> tuple[str, ...]:
    worth, limits, picked = contest.worth.mean, contest.limits, decision.picked
    used = (limits.rows @ picked)[1:]
    short, full = used <= limits.low[1:], used >= limits.high[1:]
    passed = ~picked & limits.eligible & (limits.costs <= limits.budget)
    best_out, worst_in = worth[passed].max(initial=-np.inf), worth[picked].min(initial=np.inf)

    def quota(item: int, binding: Mask) -> int | None:
        return next(iter(np.flatnonzero(limits.members[:, item] & binding).tolist()), None)

    def exception(item: int) -> str:
        if picked[item] and worth[item] < best_out:
            if (needing := quota(item, short)) is not None:
                return f", and needed for {limits.quotas[needing]}"
            if limits.places:
                return ", and moves up since quotas hold better ones back"
            return ", and good value for its cost"
        if not picked[item] and worth[item] > worst_in:
            if (closed := quota(item, full)) is not None:
                return f", but the quota of {limits.quotas[closed]} is full"
            if limits.places:
                return ", but the last places go to quotas"
            return ", but its cost buys more elsewhere"
        return "" if picked[item] else ", below the line" * int(worth[item] < worst_in)

    return _each(
        contest,
        lambda item: (
            f"{_standing(contest, decision, item)}{exception(item)}."
            + _sureness(contest, decision, item)
        ),
    )


def _refused(contest: Contest, refusal: Refusal) -> str:
    limits = contest.limits
    if refusal.quota is not None:
        return f"the quota of {limits.quotas[refusal.quota]} was full"
    if refusal.cause == "reserved":
        return "what was left was needed for the quotas"
    if refusal.cause == "stopped":
        return "funding stopped at the first item that did not fit"
    if limits.places:
        return "the places were filled"
    return f"only {money(limits.money(refusal.left))} was left"


def _of_greedy(contest: Contest, decision: Decision, walk: Walk) -> tuple[str, ...]:
    first_refused = contest.places[[*walk.refusals]].min(initial=len(contest.places))

    def reason(item: int) -> str:
        turn = ""
        if contest.places[item] > first_refused:
            turn = ", and moves up" if contest.limits.places else ", and fits what was left"
        if item in walk.refusals:
            turn = f", but {_refused(contest, walk.refusals[item])}"
        return f"{_standing(contest, decision, item)}{turn}.{_sureness(contest, decision, item)}"

    return _each(contest, reason)


def _of_lottery(contest: Contest, decision: Decision, lottery: Lottery) -> tuple[str, ...]:
    worst_in = contest.worth.mean[decision.probability > 0].min(initial=np.inf)
    quotas = " and the quotas" * bool(contest.limits.low[1:].any())

    def reason(item: int) -> str:
        standing, stated = _standing(contest, decision, item), decision.probability[item]
        if stated == 1:
            return f"{standing}: in without a draw."
        if lottery.too_dear[item]:
            return f"{standing}, but it costs more than the sure ones{quotas} leave."
        if stated == 0 and contest.worth.mean[item] > worst_in:
            return f"{standing}, but the limits leave no room for it."
        if stated == 0:
            return f"{standing}: too far down for the draw."
        drawn = "drawn" if decision.picked[item] else "not drawn"
        return f"{standing}: {drawn}, with a chance of {percent(stated, 1)}."

    return _each(contest, reason)


def _of_equal_shares(
    contest: Contest, decision: Decision, outcome: Outcome, walk: Walk
) -> tuple[str, ...]:
    support, limits = contest.support, contest.limits
    assert support is not None
    rounds = {one.item: (at, one.payment) for at, one in enumerate(outcome.rounds, 1)}
    held = (support.weights * outcome.balances)[support.voter] * (support.points > 0)
    left = np.bincount(support.item, held, len(limits.costs))

    def part(amount: float, item: int) -> str:
        """Rounded down, since it falls short."""
        return f"{int(100 * amount / float(limits.money(limits.costs[item])) + 1e-9):d}% of " + (
            "a place" if limits.places else "its cost"
        )

    def reason(item: int) -> str:
        refusal = walk.refusals.get(item)
        if item in rounds:
            turn, payment = rounds[item]
            paid = "buy it" if limits.places else f"pay up to {payment:,.2f}"
            undone = f", but {_refused(contest, refusal)}" if refusal else ""
            return f"Round {turn}: its supporters {paid}{undone}."
        if decision.picked[item]:
            return f"{_standing(contest, decision, item)}, and takes what the shares left over."
        if not support.supporters[item]:
            return "Nobody voted for it."
        if (own := support.supporters[item] * outcome.share) < limits.money(limits.costs[item]):
            return f"Its supporters' shares come to {part(own, item)}."
        return f"After other winners, its supporters had {part(left[item], item)}."

    return _each(contest, lambda item: reason(item) + _sureness(contest, decision, item))

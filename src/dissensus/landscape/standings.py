"""Statements ranked by approval, and which of them to put to whom next."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, chdtrc

from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import MIN_VOTES, Findings
from dissensus.ranking.from_draws import ValueDraws, next_round, votes_to_shrink
from dissensus.ranking.standings import MOST_ITEMS_UNASKED, Ask, Standings


def rank_statements(
    statements: tuple[str, ...],
    overall: Approval,
    groups: Mapping[str, Approval],
    findings: Findings,
    *,
    top: int | None,
    confidence: float,
) -> Standings:
    """Rank ranges, a shortlist and claims that one statement has more approval than another.

    With no vote missing they are exact, and a statement on which everyone passed displaces none.
    """
    unknown, exact = np.isin(statements, findings.too_few_votes), overall.is_complete
    agree, disagree = np.rint(overall.evidence[1:]).astype(np.intp)
    sides = (agree + disagree).clip(1)
    # Half the draws count the blocks and half do not, and a claim must hold in either half.
    has_blocks = np.any(overall.evidence.sides < overall.sides)
    draws = ValueDraws(
        items=statements,
        values=np.where(unknown, -1, overall.draws) if exact else overall.draws,
        votes=overall.sides.astype(float),
        divided=np.isin(statements, findings.divisive),
        unknown=unknown,
        p_value=0 if exact else equal_approval(agree[~unknown], sides[~unknown]),
        confidence=(1 + confidence) / 2 if has_blocks else confidence,
        alike=_alike(overall),
        estimate=None if exact else overall.estimate,
    )
    claims = draws.higher_values() if 1 < len(statements) <= MOST_ITEMS_UNASKED else None
    standings = draws.standings(claims, top)
    if exact:
        return replace(
            standings, confidence=None, chance=None, all_verdicts_hold=None, votes_needed=0
        )
    return _with_asks(replace(standings, confidence=confidence), draws, overall, groups)


def _alike(overall: Approval) -> NDArray[np.int32]:
    """For each statement, the one that stands for all those with the same figures."""
    figures = overall.agree, overall.disagree, overall.estimate.round(4), overall.low, overall.high
    _, first, twin = np.unique(np.c_[figures], axis=0, return_index=True, return_inverse=True)
    return first.astype(np.int32)[twin.ravel()]


def equal_approval(agree: NDArray[np.intp], sides: NDArray[np.intp]) -> float:
    """The p-value of one approval for all, against many small differences or one large one."""
    rate = agree.sum() / max(sides.sum(), 1)
    if len(agree) < 2 or not 0 < rate < 1:
        return 1.0
    many = chdtrc(len(agree) - 1, np.sum((agree - sides * rate) ** 2 / sides) / (rate - rate**2))
    tails = np.minimum(bdtr(agree, sides, rate), bdtr(sides - agree, sides, 1 - rate))
    return float(2 * min(many, 2 * len(agree) * tails.min(), 0.5))


def _with_asks(
    standings: Standings, draws: ValueDraws, overall: Approval, groups: Mapping[str, Approval]
) -> Standings:
    urgency, factor = draws.needs(standings)
    seen = (overall.sides + overall.passes).astype(float)
    needed = votes_to_shrink(seen, factor, overall.size) * (urgency > 0)
    # A statement that has hardly been seen needs a first hearing, from anyone.
    hearing = np.minimum(2 * MIN_VOTES - overall.sides, overall.size - seen) * draws.unknown
    needed, votes = np.maximum(needed, hearing), np.maximum(next_round(needed, seen), hearing)
    asks = []
    for at in draws.most_urgent(urgency * (votes > 0)):
        name = max(groups, key=lambda name: _worth_of_a_vote(groups[name], at), default=None)
        unasked = 0 if name is None or hearing[at] else groups[name].size - _seen(groups[name], at)
        ask = Ask(draws.items[at], int(votes[at]))
        asks.append(replace(ask, votes=min(ask.votes, unasked), group=name) if unasked else ask)
    return replace(standings, asks=tuple(asks), votes_needed=int(needed.sum()))


def _seen(group: Approval, at: int) -> int:
    return int(group.agree[at] + group.disagree[at] + group.passes[at])


def _worth_of_a_vote(group: Approval, at: int) -> float:
    """In proportion to what one more vote from this group takes off the overall variance."""
    return float(
        (group.say.total[at] * (group.high[at] - group.low[at])) ** 2 / (_seen(group, at) + 2)
    )

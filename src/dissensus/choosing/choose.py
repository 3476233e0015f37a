"""One call from votes to a final list."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from dissensus.choosing import rules
from dissensus.choosing.best import check_possible
from dissensus.choosing.contest import Contest, Decision
from dissensus.choosing.limits import Limits
from dissensus.choosing.result import Choice
from dissensus.choosing.rule_names import Completion, Rule
from dissensus.choosing.served import preferring
from dissensus.data.about import About, Terms
from dissensus.data.answers import Floats
from dissensus.data.preferences import Preferences, Weighting
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Count, Seed, Tabular, public
from dissensus.ranking.assignment import Asked, Assignment, asked_for, assignment
from dissensus.ranking.counts import counts_of_support
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.graphs import Mask
from dissensus.ranking.methods import as_preferences, weighted_as
from dissensus.ranking.standings import CONFIDENCE, check_confidence
from dissensus.ranking.support import Reals, Support, is_cast, is_ranked
from dissensus.ranking.worth import Worth, estimated_worth
from dissensus.wording import counted, listing

_KNOWN_RULES = {
    *("", "unknown", "greedy", "greedy-no-skip", "greedy-threshold", "equalshares"),
    *("equalshares-comparison", "equalshares/add1", "equalshares/add1-comparison"),
}


@public
def choose(
    preferences: Tabular,
    *,
    top: Count | None = None,
    budget: float | str | None = None,
    rule: Rule | None = None,
    quota: str | Iterable[str] = (),
    completion: Completion | None = None,
    confidence: float | None = None,
    weights: Weighting | None = None,
    seed: Seed = 0,
    assign: bool = False,
    conflicts: Tabular = None,
    capacity: Count | None = None,
    **reading: Any,
) -> Choice:
    """Choose the final list, as `dissensus choose` does.

    Args:
        preferences: A file, a frame or `Preferences`.
        top: How many places there are.
        budget: The money to spend instead. Without either, that of a Pabulib file.
        rule: "best" has the greatest total merit, "lottery" draws the close calls, "greedy" goes
            down the list, and "equal-shares" gives each voter the same money to spend. Without it:
            a Pabulib file's own rule, "greedy" for other ballots, and "best" for a panel.
        quota: How many chosen items a group must have, as "track=Health:2..5". Either end may be
            left out, and "track:1.." holds for every track.
        completion: For equal shares, "add1" raises the shares to use the budget up. That is the
            default, unless a Pabulib file's rule is equal shares without it.
        confidence: The chance from which a panel's decision counts as sure. Without it, 0.95.
        weights: For a panel, whether the weights are "survey" weights or "counts" of voters.
        seed: Decides a lottery's draw, and nothing else.
        assign: Whether to say who should review what next, as `rank` does.
        conflicts: For that, a table of reviewers and the items that they must not review.
        capacity: For that, the most new reviews for one reviewer.
        reading: Any options of `read_preferences`, such as `about` for costs and groups.

    >>> ballots = Preferences.from_ranks([[1, 2, 3], [1, 2, 3], [3, 1, 2]], "abc")
    >>> choose(ballots, top=2, rule="greedy").chosen
    ('a', 'b')
    """
    if top is not None and budget is not None:
        raise InputError(("Give ", Option("top"), " or ", Option("budget"), ", not both"))
    check_confidence(sure := CONFIDENCE if confidence is None else confidence)
    votes = as_preferences(preferences, reading)
    votes = weighted_as(votes, weights) if weights else votes
    asked = asked_for(assign, capacity, conflicts, preferences, votes)
    about = votes.about or About(votes.items)
    rule = rule or _default_rule(votes, about.terms)
    if completion and rule != "equal-shares":
        cause = Option("completion"), f" applies to equal-shares, not to {rule}"
        raise InputError(cause, "Leave it out")
    support = _support(votes, rule)
    limits = _limits(about, top, budget, _eligible(votes, support, about.terms))
    limits = limits.with_quotas([quota] if isinstance(quota, str) else quota, about)
    check_possible(limits, about.called(votes.items))
    worth = Worth.counted(counts_of_support(votes, support)) if support else estimated_worth(votes)
    bare = about.terms.rule.startswith("equalshares") and "add1" not in about.terms.rule
    contest = Contest(
        about, worth, limits, support, sure, completion == "add1" if completion else not bare
    )
    decision, notes = _decide(contest, rule, seed)
    next_round = asked and _next_round(votes, contest, decision, asked)
    notes += _unfollowed(about.terms)
    return Choice(votes, contest, decision, seed, tuple(notes), next_round)


def _default_rule(votes: Preferences, terms: Terms) -> Rule:
    if terms.rule.startswith("equalshares"):
        return "equal-shares"
    return "greedy" if is_cast(votes) else "best"


def _support(votes: Preferences, rule: Rule) -> Support | None:
    """The votes as ballots to count, or `None` where they are a panel's, to be fitted."""
    if is_cast(votes) or (rule in ("greedy", "equal-shares") and is_ranked(votes)):
        return Support.of(votes)
    if rule != "equal-shares":
        return None
    if votes.ballot in ("assigned", "pairs"):
        cause = "Equal shares needs ballots on which every voter could support any item"
        raise InputError(cause, ("For these votes, use ", Option("rule", "best")))
    return Support.of(votes)


def _eligible(votes: Preferences, support: Support | None, terms: Terms) -> Mask:
    """A panel's item that nobody judged would be placed by the prior alone."""
    if support is None:
        eligible = votes_per_item(votes) > 0
    else:
        eligible = support.totals >= (terms.threshold or -np.inf)
    if not eligible.any():
        raise InputError("No item reaches the threshold" if support else "There are no votes")
    return eligible


def _limits(about: About, top: int | None, budget: float | str | None, eligible: Mask) -> Limits:
    if top is not None:
        if top > len(about.ids):
            cause = f"There is no top {top:,} among {counted(len(about.ids), 'item')}"
            raise InputError(cause, ("Give ", Option("top"), " a smaller number"))
        return Limits.of_places(top, eligible)
    total = about.terms.budget if budget is None else _amount(budget)
    if total is None:
        remedy = "Give the places with ", Option("top"), ", or the money with ", Option("budget")
        raise InputError("How much is there to give out?", remedy)
    if about.costs is None:
        table = "Give a table of the items with a column 'cost', with ", Option("about")
        named = ", or name that column, as in ", Option("columns", {"cost": "HEADER"})
        raise InputError("A budget needs each item's cost", (*table, *named))
    if missing := [name for name, cost in zip(about.ids, about.costs, strict=True) if cost is None]:
        raise InputError(f"There is no cost for {listing(missing)}", "Give every item one")
    return Limits.of_budget(total, [cost or Fraction(0) for cost in about.costs], eligible)


def _amount(budget: float | str) -> Fraction:
    from dissensus.readers.panels.money import amount_of

    if isinstance(budget, str):
        found = amount_of(budget)
    else:
        found = Fraction(str(budget)) if math.isfinite(budget) else None
    if found is None or found <= 0:
        cause = Option("budget"), f" is {budget!r}"
        raise InputError(cause, "Give an amount above 0, such as 250000")
    return found


def _decide(contest: Contest, rule: Rule, seed: int) -> tuple[Decision, list[str]]:
    """The decision, and any notes."""
    if rule == "lottery":
        return rules.by_lottery(contest, seed), []
    if rule != "equal-shares":
        return (rules.by_best if rule == "best" else rules.by_greedy)(contest), []
    own = rules.by_equal_shares(contest)
    if (support := contest.support) and contest.about.terms.rule.endswith("comparison"):
        plain = rules.by_greedy(contest)
        lists = plain.picked, own.picked
        if preferring(support, *lists) > preferring(support, *lists[::-1]):
            note = (
                "More voters prefer greedy's list to equal shares', so by the file's rule it wins."
            )
            return plain, [note]
    return own, []


def _next_round(
    votes: Preferences, contest: Contest, decision: Decision, asked: Asked
) -> Assignment:
    chances = rules.best_chances if decision.rule == "best" else rules.greedy_chances
    scale = contest.worth.counts.scale

    def of_draws(draws: Floats) -> Reals:
        return chances(contest.limits, decision.picked, scale.upright(draws) if scale else draws)

    return assignment(votes, of_draws, asked)


def _unfollowed(terms: Terms) -> Iterator[str]:
    if terms.rule not in _KNOWN_RULES:
        yield f"The file's rule, {terms.rule}, has conditions of its own, which are not applied."

"""The report of a final list."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from dissensus.choosing.contest import Decision
from dissensus.choosing.draw import drawn_number
from dissensus.choosing.reasons import MEASURES
from dissensus.choosing.result import Choice
from dissensus.choosing.rule_names import Rule
from dissensus.choosing.served import preferring, served
from dissensus.hints import Hinted, Option
from dissensus.ranking.counts import Count
from dissensus.ranking.graphs import Mask
from dissensus.reports import counts, panel, plots
from dissensus.reports.cells import Cell, Tag, share
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.counts import Columns
from dissensus.reports.document import (
    Block,
    Document,
    Facts,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.wording import (
    counted,
    level,
    listing,
    money,
    number,
    ordinal,
    percent,
    shortened_apart,
)

_METHODS: dict[Rule, str] = {
    "best": "Of all the lists that keep to the limits, this one has the greatest total {}.",
    "lottery": "Items that surely deserve a place are in, and those far down are out. The rest "
    "are drawn, and a better item never has the smaller chance among those that share its quotas.",
    "greedy": "Items are taken in order of {}, each as long as the limits allow.",
    "equal-shares": "Every voter holds an equal share of what there is to give out. An item wins "
    "if its supporters can pay for it from their shares, those with the widest support first. So "
    "a tenth of the voters who agree decide about a tenth of the whole.",
}
_CLOSE_CALL = (
    "Close call: in brackets, the chance that it belongs on the list that many more reviews "
    "would give."
)
_MOST_NAMED, _MOST_CHOSEN, _MOST_OTHERS, _MOST_DRAWN = 4, 60, 10, 30
_LONGEST_NAME = 44


def report(choice: Choice) -> Document:
    picked = choice.decision.picked
    blocks: list[Block] = [
        Facts(_facts(choice)),
        _sureness(choice),
        _passed_over(choice),
        _head_to_head(choice),
        _official(choice),
        *(Note(text, warning=True) for text in (*choice.notes, *_cautions(choice))),
        Section("Chosen", _listed(choice, picked, _MOST_CHOSEN)),
        Section("Not chosen", _listed(choice, ~picked, _MOST_OTHERS)),
        Section("How it was decided", [_method(choice), Plot("line", lambda: _line(choice))]),
        _quotas(choice),
        _draw(choice),
        _served(choice),
        _other_rule(choice),
        panel.firmness(choice.sensitivity, len(choice.chosen)),
        panel.next_round(choice.assignment),
    ]
    return Document("Final list", headline(choice), blocks, choice.preferences)


def without_figures(choice: Choice) -> list[Block]:
    """The list alone, for where a sum of votes would give voters away."""
    columns = _described(choice, shared=True)
    sides = {"Chosen": choice.decision.picked, "Not chosen": ~choice.decision.picked}

    def table(items: Mask) -> list[Block]:
        rows = [at for at in choice.contest.order if items[at]]
        return counts.table(columns, rows, choice.contest.worth.counts)

    return [
        _sureness(choice),
        *(Note(text, warning=True) for text in _cautions(choice)),
        *(Section(title, table(items)) for title, items in sides.items()),
        _quotas(choice),
    ]


def _names(choice: Choice, items: Mask) -> list[str]:
    names = choice.contest.about.called(choice.preferences.items)
    return [names[at] for at in choice.contest.order if items[at]]


def _short_names(choice: Choice, items: Mask) -> list[str]:
    names = shortened_apart(choice.contest.about.called(choice.preferences.items), _LONGEST_NAME)
    return [names[at] for at in choice.contest.order if items[at]]


def _money(choice: Choice, amount: float | None) -> str:
    return f"{money(amount or 0)} {choice.contest.about.terms.currency}".strip()


def _by(choice: Choice, rule: Rule) -> str:
    measure = MEASURES[str(choice.contest.worth.counts.main)]
    own = {"best": f"by the greatest total {measure}", "greedy": f"in order of {measure}"}
    return own.get(rule, "by partial lottery" if rule == "lottery" else "by equal shares")


def headline(choice: Choice) -> str:
    names, size = _names(choice, choice.decision.picked), len(choice.preferences.items)
    who = f"{len(names):,} of {counted(size, 'item')}"
    if 0 < len(names) <= _MOST_NAMED and max(map(len, names)) <= _LONGEST_NAME:
        who = listing(names)
    verb = "is" if len(names) == 1 else "are"
    if choice.budget is None:
        return f"{who} {verb} chosen, {_by(choice, choice.rule)}."
    spent = f"{money(choice.spent or 0)} of {_money(choice, choice.budget)}"
    return f"{who} {verb} funded, for {spent}, {_by(choice, choice.rule)}."


def _facts(choice: Choice) -> dict[str, str]:
    facts = {"chosen": f"{len(choice.chosen):,}"}
    if choice.spent is not None:
        facts["spent"] = money(choice.spent)
    if choice.budget is not None:
        facts["left over"] = money(choice.budget - (choice.spent or 0))
    if choice.served and choice.served.voters:
        some = 1 - choice.served.with_nothing / choice.served.voters
        facts["of voters have a pick on the list"] = percent(some)
    return facts


def _method(choice: Choice) -> str:
    method = _METHODS[choice.rule].format(MEASURES[str(choice.contest.worth.counts.main)])
    if choice.rule == "best" and choice.budget is not None:
        return f"{method} Two cheap items can outweigh a better one that costs as much as both."
    if choice.lottery and choice.budget is not None:
        return (
            f"{method} The chances use up what they can of the budget, and no draw can overspend."
        )
    if (shares := choice.decision.shares) is None or choice.budget is None:
        return method
    each = f"{method} The share is {money(round(shares.initial, 2))}"
    if shares.step is None or shares.final == shares.initial:
        return f"{each}."
    steps = f"in steps of {number(shares.step)} to {money(round(shares.final, 2))}"
    return f"{each}, raised {steps} to use the budget up."


def _sureness(choice: Choice) -> str | None:
    decision = choice.decision
    inside, outside = (
        int((decision.close & side).sum()) for side in (decision.picked, ~decision.picked)
    )
    sure = len(choice.chosen) - inside
    if choice.lottery:
        if not choice.lottery.pool:
            return "Nothing was left to draw: the votes settle every place."
        pool = f"{inside:,} {'was' if inside == 1 else 'were'} drawn from {inside + outside:,}"
        return f"{sure:,} got in without a draw, and {pool}, with seed {choice.seed}."
    if not choice.contest.worth.is_estimated:
        return None
    if not inside + outside:
        return f"Every decision is at least {level(choice.contest.confidence)} sure."
    expected = decision.probability[decision.picked].sum()
    calls = counted(inside, "is a close call", "are close calls")
    places = f"{counted(sure, 'place is', 'places are')} sure and {calls}"
    if not (sure and inside):
        places = "Every place is sure" if sure else "No place is sure"
    behind = f", with {counted(outside, 'other item')} close behind" * bool(outside)
    if (merit := choice.contest.worth.merit) and merit.communities.parts > 1:
        return f"{places}{behind}."  # chances that allow for any order of piles are no forecast
    staying = f"about {expected:,.0f} of the {len(choice.chosen):,}"
    if round(expected) == len(choice.chosen):
        return f"{places}{behind}. With many more reviews, the list would probably stand."
    return f"{places}{behind}. With many more reviews, expect {staying} to stay."


def _passed_over(choice: Choice) -> str | None:
    """The greatest total favours cheap items, which nobody should learn only from the table."""
    if choice.rule != "best" or choice.other is None:
        return None
    if not (better := choice.other.picked & ~choice.decision.picked).any():
        return None
    places, measure = choice.contest.places, MEASURES[str(choice.contest.worth.counts.main)]
    named = zip(_short_names(choice, better), np.sort(places[better]), strict=True)
    which = listing((f"{name} ({ordinal(place)})" for name, place in named), most=4)
    lowest = f"{ordinal(places[choice.decision.picked].max())} of {len(places):,} by {measure}"
    return Hinted(
        f"To get more for the money it passes over {which}, and funds as low as {lowest}.",
        *(Option("rule", "greedy"), " funds the best first."),
    )


def _head_to_head(choice: Choice) -> str | None:
    if (listed := choice.head_to_head) is None:
        return None
    picked, measure = choice.decision.picked, MEASURES[str(choice.contest.worth.counts.main)]
    added, dropped = (
        listing(_names(choice, side)) for side in (listed & ~picked, picked & ~listed)
    )
    return (
        f"Head to head, as in the ranking, {added} would take the place of {dropped}. That asks "
        f"only which of two items a voter prefers; going by {measure} also counts how much."
    )


def _official(choice: Choice) -> Block:
    if (official := choice.official) is None:
        return None
    picked = choice.decision.picked
    if (official == picked).all():
        return "These are the official winners."
    sides = {"also has": official & ~picked, "leaves out": picked & ~official}
    parts = [
        f"{verb} project{'s' * (len(ids) > 1)} {listing(ids)}"
        for verb, side in sides.items()
        if (ids := choice.ids(side))
    ]
    return f"The official list differs from this one: it {', and '.join(parts)}."


def _cautions(choice: Choice) -> Iterator[str]:
    contest, decision = choice.contest, choice.decision
    if not contest.worth.is_estimated and decision.close.any() and not choice.lottery:
        by = "id" if contest.limits.places else "cost, and then the lower id,"
        tie = (
            f"{listing(_short_names(choice, decision.close))} are tied, and the lower {by} decided."
        )
        lots = Option("rule", "lottery"), " draws lots instead."
        yield Hinted(tie, *lots) if contest.limits.places else tie
    if contest.worth.p_value >= 1 - contest.confidence:
        yield "The votes do not show that the items differ: chance could explain their order."
    if contest.support is None and not contest.limits.eligible.all():
        yield f"Nobody judged {listing(_names(choice, ~contest.limits.eligible))}."
    if thin := listing(_names(choice, contest.worth.counts.thin & contest.limits.eligible)):
        yield f"Too few votes to judge {thin}, so the model keeps close to the average there."
    if (merit := contest.worth.merit) and merit.communities.parts > 1:
        yield Hinted(
            f"The items fall into {merit.communities.parts} piles that share no reviewer, so a "
            "harsh committee cannot be told from a weak pile. Their scores count at face value.",
            *("Give each pile a ", Option("quota"), ", or link them with ", Option("assign"), "."),
        )
    if not decision.proved:
        yield "The search ran out of time, so a slightly better list may exist."
    if choice.rule == "equal-shares" and contest.limits.quotas:
        yield "The quotas overrule the shares, so the list need not be proportional."
    if choice.lottery and choice.lottery.pool and choice.seed == 0:
        hint = "Publish the chances, then give a ", Option("seed"), " that nobody could foresee."
        yield Hinted("This draw used the default seed, so it could be known in advance.", *hint)


def _verdict(decision: Decision, item: int) -> Tag:
    picked, words = decision.picked[item], ("close call", "close call")
    if not decision.close[item]:
        return Tag("in", "good") if picked else Tag("out", "bad")
    if decision.lottery:
        words = "not drawn", "drawn"
    return Tag(words[int(picked)], "open")


def _listed(choice: Choice, items: Mask, most: int) -> list[Block]:
    rows = [at for at in choice.contest.order if items[at]]
    if not rows:
        return []

    def table(*, shared: bool) -> list[Block]:
        columns = _columns(choice, shared=shared)
        blocks = counts.table(columns, rows, choice.contest.worth.counts, most)
        if not items[choice.order[0]]:
            return blocks[:1]  # the legend stands once
        is_close = (
            choice.contest.worth.is_estimated and choice.decision.close.any() and not choice.lottery
        )
        return [*blocks, Note(_CLOSE_CALL) if is_close else None]

    return counts.for_each_reader(table)


def _described(choice: Choice, *, shared: bool) -> Columns:
    contest, preferences = choice.contest, choice.preferences
    names = counts.labels(preferences, short=not shared)
    if contest.about.ids != preferences.items:
        names = [f"{own}: {name}" for own, name in zip(contest.about.ids, names, strict=True)]
    columns: Columns = {"Item": names if shared else shortened_apart(names, _LONGEST_NAME)}
    return columns | counts.about_columns(preferences, {q.column for q in contest.limits.quotas})


def _columns(choice: Choice, *, shared: bool) -> Columns:
    worth, decision = choice.contest.worth, choice.decision
    hidden: list[Count] = ["adjusted_mean", "won", "lost"]
    hidden += [] if shared else ["supporters", "votes"]
    columns = _described(choice, shared=shared)
    columns |= counts.count_columns(worth.counts, shared=shared, without=hidden)
    if worth.is_estimated and shared:
        columns["Decision"] = [_verdict(decision, at) for at in range(len(worth.mean))]
    return columns | {"Why": choice.reasons}


def _line(choice: Choice) -> Chart | None:
    """The merits of the items nearest to the line."""
    worth, order = choice.contest.worth, np.array(choice.contest.order)
    if worth.merit is None or worth.counts.scale is None:
        return None
    picked, order = choice.decision.picked, order[~worth.counts.thin[order]]
    start = np.clip(picked.sum() - _MOST_DRAWN // 2, 0, max(len(order) - _MOST_DRAWN, 0))
    if not len(near := order[start : start + _MOST_DRAWN]):
        return None
    ends = np.quantile(worth.merit.draws[:, near], [0.025, 0.975], axis=0)
    low, high = np.sort(worth.counts.scale.shown(ends), axis=0)
    figures = np.array([worth.counts.columns["merit"][near], low, high])
    sides = {"Chosen": picked[near], "Not chosen": ~picked[near]}
    series = {n: plots.Estimates(*np.where(side, figures, np.nan)) for n, side in sides.items()}
    drawn = plots.intervals([choice.preferences.items[at] for at in near], series, Scale("Merit"))
    drawn = replace(drawn, notes=[f"{merit:.2f}" for merit in figures[0]])
    return Chart("Merit near the line", [drawn], "Each band is a 95% interval.")


def _quotas(choice: Choice) -> Block:
    limits = choice.contest.limits
    rows: list[list[Cell]] = [
        [
            f"{quota.column}: {quota.value}",
            quota.span,
            int(members @ (choice.decision.picked * 1)),
            int(members.sum()),
        ]
        for quota, members in zip(limits.quotas, limits.members, strict=True)
    ]
    return Section("Quotas", [Table(["Group", "Quota", "Chosen", "Out of"], rows)])


def _draw(choice: Choice) -> Block:
    if (lottery := choice.lottery) is None or not lottery.pool:
        return None
    point, stretches = drawn_number(choice.seed), defaultdict(list)
    for item, start, end in lottery.line:
        stretches[item].append(f"{_exact(start)} to {_exact(end)}")
    rows: list[list[Cell]] = [
        [
            choice.contest.about.ids[item],
            share(lottery.lengths[item], 1),
            "; ".join(stretches[item]),
            _verdict(choice.decision, item),
        ]
        for item in choice.contest.order
        if item in stretches
    ]
    how = (
        f"The SHA-256 of the seed, {choice.seed}, begins {int(point * 16**8):08x}. Divided by 16⁸ "
        f"that is {_exact(point)}. Each item holds as much of the line from 0 to 1 as its chance, "
        "fixed before the seed is known, and is drawn if that number falls in its part."
    )
    table = Table(["Item", "Chance", "Drawn if the number is from", "Outcome"], rows)
    where = Hinted("", Option("json"), " and the page give the line.")
    blocks: list[Block] = [
        how,
        ForAnalyst([where]),
        ForReaders(lambda: [Folded("The line", [table])]),
    ]
    return Section("Repeat the draw", blocks)


def _exact(point: Fraction) -> str:
    return f"{float(point):.6f}".rstrip("0").rstrip(".")


def _served(choice: Choice) -> Block:
    if (found := choice.served) is None or not found.voters:
        return None
    average = f"The average voter has {found.mean_chosen:.1f} on it."
    if not found.with_nothing:
        return Section("Who is served", [f"Every voter has a pick on the list. {average}"])
    nothing, part = (
        choice.preferences.of_voters(found.with_nothing),
        found.with_nothing / found.voters,
    )
    if not choice.preferences.is_weighted:
        who = counted(found.voters, "voter")
        who += " who picked any" * (found.voters < choice.preferences.voter_count)
        nothing = f"{number(found.with_nothing)} of {who} ({percent(part)})"
    return Section(
        "Who is served",
        [f"{nothing} have none of their picks on the list. {average}"],
    )


def _other_rule(choice: Choice) -> Block:
    if (other := choice.other) is None:
        return None
    own, by = choice.decision.picked, _by(choice, other.rule)
    if (other.picked == own).all():
        return Section("Another rule", [f"Choosing {by} gives the same list."])
    added, dropped = other.picked & ~own, own & ~other.picked
    cost = "" if choice.budget is None else f", for {_money(choice, choice.cost(other.picked))}"
    change = f"Choosing {by} would add {added.sum():,} and drop {dropped.sum():,}{cost}."
    blocks: list[Block] = [Hinted(change, Option("rule", other.rule), " gives that list.")]
    if (support := choice.contest.support) and choice.served:
        better, worse = (
            preferring(support, other.picked, own),
            preferring(support, own, other.picked),
        )
        votes, unserved = choice.preferences, served(support, other.picked).with_nothing
        who = votes.of_voters(unserved) if votes.is_weighted else counted(unserved, "voter")
        blocks.append(
            f"{who} would have nothing, against {votes.amount(choice.served.with_nothing)}. "
            f"{votes.amount(better)} would get more of what they voted for, and "
            f"{votes.amount(worse)} less."
        )

    def table(*, shared: bool) -> list[Block]:
        columns = _columns(choice, shared=shared)
        kept = [name for name in columns if name not in ("Why", "Decision")]
        rows = [
            [*(columns[name][at] for name in kept), tag]
            for side, tag in ((added, Tag("added", "good")), (dropped, Tag("dropped", "bad")))
            for at in choice.contest.order
            if side[at]
        ]
        return [Table([*kept, "Change"], rows, _MOST_OTHERS, Option("json"))]

    return Section("Another rule", [*blocks, *counts.for_each_reader(table)])

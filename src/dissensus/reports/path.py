"""Exploring a selective path: the slider, the trade-off, and two items head to head."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from dissensus.hints import Hinted, Option
from dissensus.ranking.explain import Chain, Explanation, why
from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking, Step
from dissensus.ranking.tally import HeadToHead, Tally
from dissensus.reports import chart, plots
from dissensus.reports.cells import Amount, Cell, share
from dissensus.reports.chart import Box, Chart, Label, Mark, Panel, Scale
from dissensus.reports.document import (
    Beside,
    Block,
    Document,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
    Widget,
)
from dissensus.wording import counted, number, percent, printable

MOST_PAIRED = 400
"""The items whose counts against one another a page carries."""

_MOST_PEOPLE_DRAWN = 100
_LONGEST_FRACTION = 10**7  # its denominator
_MOST_STEPS_LISTED, _MOST_STEPS_PRINTED = 200, 14
_MOST_ROWS, _MOST_COLUMNS, _LARGEST_SPELLED_OUT = 24, 8, 8  # of the path's diagram


def report(pair: Explanation) -> Document:
    counts, *sentences = explanation(pair)
    return Document("Head to head", counts, sentences, pair.tally.preferences)


def tau_text(tau: Fraction) -> str:
    """A spelling that gives the same τ when typed back: 0.26, but 2/7.

    Where weights make the fraction too long to read, it is rounded up, which keeps the tiers.
    """
    if tau.denominator > _LONGEST_FRACTION:
        return number(math.ceil(tau * 10**6) / 10**6)
    decimal = f"{float(tau):.6g}"
    return decimal if Fraction(decimal) == tau else str(tau)


def of_voters(count: float, tally: Tally) -> str:
    return tally.preferences.of_voters(count)


def voters_cell(count: float, tally: Tally) -> Cell:
    """Some voters in a table: their number, or their share of the weight."""
    preferences = tally.preferences
    return share(count / preferences.voter_count, 1) if preferences.is_weighted else count


def price_of(cut: Cut, tally: Tally) -> str:
    return f"{of_voters(cut.dissenters, tally)} (τ = {tau_text(cut.tau)})"


def _place(path: SelectivePath, ranking: SelectiveRanking) -> int:
    return max(place for place, step in enumerate(path.steps) if step.tau <= ranking.tau)


def slider(path: SelectivePath, ranking: SelectiveRanking, plain: Sequence[Block]) -> Widget:
    """The tiers at every step, opening at those of `ranking`."""
    return Widget("slider", lambda: _slider(path, ranking), plain)


def _slider(path: SelectivePath, ranking: SelectiveRanking) -> dict[str, object]:
    tally, place = path.tally, _place(path, ranking)
    steps = [_step(path, step) for step in path.steps]
    amount = tally.preferences.amount
    splits = {cut.after: f"this split overrules {amount(cut.dissenters)}" for cut in path.cuts}
    listed = {name: at for at, name in enumerate(tally.items[at] for at in ranking.listed)}
    return {
        "place": place,
        "last": len(steps) - 1,
        "step": steps[place],
        "people": tally.total if tally.unit == 1 and tally.total <= _MOST_PEOPLE_DRAWN else 0,
        "tiers": ranking.listed_tiers,
        "splits": [splits[cut.after] for cut in ranking.cuts],
        "data": {
            "order": [{"name": printable(n), "listed": listed[n]} for n in path.order],
            "cuts": [cut | {"words": splits[cut["after"]]} for cut in _cuts(path)],
            "steps": steps,
        },
    }


def _step(path: SelectivePath, step: Step) -> dict[str, object]:
    if not path.cuts:
        effect = "Any split would overrule half of the voters or more"
        return {"dissenters": 0, "words": "One tier", "effect": effect}
    ordered = percent(1 - (step.abstention or 0), 1)
    return {
        "dissenters": step.dissenters,
        "words": f"Overruling at most {of_voters(step.dissenters, path.tally)}",
        "effect": f"{counted(step.tiers, 'tier')}, putting {ordered} of pairs in order",
    }


def _cuts(path: SelectivePath) -> list[dict[str, int]]:
    """Each cut, with the step of the slider at which it appears."""
    places = {step.tau: place for place, step in enumerate(path.steps)}
    return [{"after": cut.after, "step": places[cut.tau]} for cut in path.cuts]


def trade_off(path: SelectivePath, ranking: SelectiveRanking) -> Block:
    if not path.cuts:
        return None
    count, current = len(path.steps), _place(path, ranking)
    spread = np.linspace(1, count - 1, min(count, _MOST_STEPS_PRINTED) - 1).round().astype(int)
    some = sorted({0, current, *spread.tolist()})
    rest = Hinted(f"These are {len(some)} of {count:,} steps.", Option("json"), " lists them all.")
    listed = range(min(count, _MOST_STEPS_LISTED))
    which = "Every step" if len(listed) == count else f"The first {len(listed)} steps"
    blocks: list[Block] = [
        Beside([Plot("path", lambda: path_diagram(path)), Plot("trade-off", lambda: curve(path))]),
        ForAnalyst([_steps(path, some, current), Note(rest) if len(some) < count else None]),
        ForReaders(lambda: [Folded(f"{which} in figures", [_steps(path, listed, current)])]),
    ]
    return Section("The trade-off", blocks, "Overrule more voters, and more can be said.")


def _steps(path: SelectivePath, places: Iterable[int], current: int) -> Table:
    def row(place: int, step: Step) -> list[Cell]:
        ends = [0, *(cut.after for cut in path.cuts if cut.tau <= step.tau), len(path.order)]
        sizes = [f"{stop - start:,}" for start, stop in pairwise(ends)]
        if len(sizes) > 7:
            sizes[3:] = [f"{sizes[3]} … ({len(sizes):,} tiers)"]
        rates = share(step.abstention, 1), share(step.disagreement, 1)
        tau, mark = Amount(tau_text(step.tau), float(step.tau)), "← shown" * (place == current)
        return [voters_cell(step.dissenters, path.tally), tau, " | ".join(sizes), *rates, mark]

    header = ["Overruled", "τ", "Tier sizes", "Pairs left open", "Answers contradicted", ""]
    return Table(header, [row(place, path.steps[place]) for place in places])


def head_to_head(
    path: SelectivePath, ranking: SelectiveRanking, asked: Explanation | None = None
) -> Block:
    """On a page, any two items. Elsewhere, only the two that were `asked` about."""
    if len(path.order) < 2:
        return None
    plain = list(explanation(asked)) if asked else []
    widget = Widget("pair", lambda: _pair(path, asked or _first_pair(path, ranking)), plain)
    lead = "How the voters divide over two items, and what follows."
    return Section("Head to head", [widget], lead)


def _first_pair(path: SelectivePath, ranking: SelectiveRanking) -> Explanation:
    """The highest two items that share a tier, or else the top two."""
    order = [path.tally.items[at] for at in ranking.listed] if not ranking.cuts else path.order
    apart = {cut.after for cut in ranking.cuts}
    together = (pair for after, pair in enumerate(pairwise(order), 1) if after not in apart)
    first, second = next(together, order[:2])
    return why(path, first, second, ranking.tau)


def _pair(path: SelectivePath, opening: Explanation) -> dict[str, object]:
    tally, first, second = path.tally, opening.counts.first, opening.counts.second
    included = {*path.order[:MOST_PAIRED], first, second}
    names = [name for name in path.order if name in included]
    places = [at for at, name in enumerate(path.order) if name in included]
    positions = [tally.position(name) for name in names]
    wins, answered = tally.cells(*np.ix_(positions, positions))
    ties = answered - wins - wins.T
    np.fill_diagonal(ties, 0)
    data = {
        "names": [printable(name) for name in names],
        "places": places,
        "alphabetical": sorted(range(len(names)), key=names.__getitem__),
        "wins": wins.tolist(),
        "ties": ties.tolist() if ties.any() else None,
        "total": tally.total,
        "unit": float(tally.unit),
        "chosen": [names.index(first), names.index(second)],
        "cuts": _cuts(path),
        "steps": [
            {
                "allowed": allowed,
                "limit": of_voters(tally.voters(allowed), tally),
                "price": of_voters(step.dissenters, tally),
            }
            for step, allowed in zip(path.steps, _limits(path, opening.tau), strict=True)
        ],
    }
    some = f"This page holds the counts for {len(names):,} of {len(path.order):,} items."
    note = some if len(names) < len(path.order) else None
    return {"sentences": list(explanation(opening)), "note": note, "data": data}


def _limits(path: SelectivePath, opening: Fraction) -> list[int]:
    """The dissent allowed at each step: as asked where the page opens, and else as `why` would."""
    taus = [*(step.tau for step in path.steps[:-1]), path.spamaj.tau]
    taus[max(at for at, step in enumerate(path.steps) if step.tau <= opening)] = opening
    return [int(tau * path.tally.total) for tau in taus]


def votes_on(counts: HeadToHead, tally: Tally) -> str:
    amount = tally.preferences.amount
    parts = [
        f"{amount(counts.prefer_first)} for {counts.first}",
        f"{amount(counts.prefer_second)} for {counts.second}",
        *([f"{amount(counts.tied)} tied"] if counts.tied else []),
        *([f"{amount(counts.blank)} blank"] if counts.blank else []),
    ]
    return ", ".join(parts)


def explanation(pair: Explanation) -> Iterator[str]:
    first, second = pair.counts.first, pair.counts.second
    yield f"Head to head: {votes_on(pair.counts, pair.tally)}."
    if pair.share_a_tier:
        allowed = of_voters(pair.allowed, pair.tally)
        yield f"They share a tier when at most {allowed} may be overruled."
        yield from _blocked(pair.blocks_first, pair.tally)
        yield from _blocked(pair.blocks_second, pair.tally)
    if pair.parting is None:
        yield "No split between them overrules fewer than half of the voters."
    else:
        lower = second if pair.higher == first else first
        price = price_of(pair.parting, pair.tally)
        verb = "goes" if pair.share_a_tier else "is"
        yield f"{pair.higher} {verb} in a tier above {lower} once {price} may be overruled."


def _blocked(chain: Chain, tally: Tally) -> Iterator[str]:
    def price(link: HeadToHead) -> str:
        dissenters = tally.preferences.amount(link.prefer_second + link.tied + link.blank)
        return f"would overrule {dissenters} ({votes_on(link, tally)})."

    first, last = chain[0].first, chain[-1].second
    if len(chain) == 1:
        yield f"Putting {first} above {last} {price(chain[0])}"
        return
    yield f"Putting {first} in a tier above {last} would split one of these contested pairs:"
    for link in chain:
        yield f"• {link.first} above {link.second} {price(link)}"


def path_diagram(path: SelectivePath) -> Chart:
    names, starts, end = _rows(path)
    places = np.linspace(0, len(path.steps) - 1, min(len(path.steps), _MOST_COLUMNS)).round()
    steps = {int(place): path.steps[int(place)] for place in places}
    marks = [
        mark
        for column, (place, step) in enumerate(steps.items())
        for mark in _column(path, step, column, starts, end, key=f"step-{place}")
    ]
    voters = number(path.tally.voters(path.tally.total))
    heads = [_compact(step.dissenters) for step in steps.values()]
    who = "Weight" if path.tally.preferences.is_weighted else "Voters"
    x = chart.columns(heads, f"{who} overruled, of {voters}")
    panel = Panel(x, chart.rows(names), marks, height=max(len(names) * plots.ROW, 260))
    caption = "Each column is a ranking, and each block a tier with no order inside it."
    if len(steps) < len(path.steps):
        caption += f" These are {len(steps)} of {len(path.steps):,} steps."
    if end < len(path.order):
        caption += f" The first {end:,} of {len(path.order):,} items are shown."
    return Chart("How the tiers split", [panel], caption)


def _compact(voters: float) -> str:
    """Short enough to head a narrow column."""
    return f"{voters / 1000:,.0f}k" if voters >= 10_000 else number(round(voters, 1))


def _rows(path: SelectivePath) -> tuple[list[str], list[int], int]:
    """Each row's name, its start in the order, and the last one's end. A crowd shares a row."""
    rows: list[tuple[str, int]] = []
    for start, stop in pairwise([0, *path.top_sizes, len(path.order)]):
        if stop - start > _LARGEST_SPELLED_OUT and len(path.order) > _MOST_ROWS:
            tier = [(counted(stop - start, "other item" if start else "item"), start)]
        else:
            tier = [(path.order[at], at) for at in range(start, stop)]
        if len(rows) + len(tier) > _MOST_ROWS:
            stop = start
            break
        rows += tier
    return [name for name, _ in rows], [start for _, start in rows], stop


def _column(
    path: SelectivePath, step: Step, column: int, starts: list[int], end: int, key: str
) -> Iterator[Mark]:
    cuts = [cut.after for cut in path.cuts if cut.tau <= step.tau]
    edges = [0, *(bisect_left(starts, after) for after in cuts if after < end), len(starts)]
    for tier, (first, last) in enumerate(pairwise(edges), 1):
        leading = tier == 1 and bool(cuts)
        across, down = (column - 0.44, column + 0.44), (first - 0.44, last - 0.56)
        yield Box(across, down, colour="accent" if leading else "wash", key=key)
        ink = "card" if leading else "ink"
        yield Label(column, sum(down) / 2, str(tier), bold=leading, colour=ink)


def curve(path: SelectivePath) -> Chart:
    """The first paper's Figure 2."""
    steps = path.steps
    points = plots.Points(
        x=[1 - (step.abstention or 0) for step in steps],
        y=[step.disagreement or 0 for step in steps],
        labels=[f"{number(step.dissenters)} overruled" for step in steps],
    )
    panel = plots.lines(
        {"": points},
        x=Scale("Pairs of items put in order", percent=True, low=0),
        y=Scale("Voters' answers contradicted", percent=True, low=0),
    )
    caption = "Each dot is a ranking. To order more pairs, one must contradict more answers."
    return Chart("What saying more costs", [panel], caption)

"""Exploring a selective path: the slider, the trade-off, and two items head to head."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dissensus.ranking.explain import why
from dissensus.ranking.selective import SelectivePath, SelectiveRanking, Step
from dissensus.views.figures.selective import path_diagram, trade_off
from dissensus.views.pages.blocks import Beside, Block, Folded, Note, Section, Table, Widget
from dissensus.views.ranking import rank_sentences as say
from dissensus.wording import counted, number, percent, printable

MOST_PAIRED = 400
"""The items whose counts against one another a page carries."""
_MOST_PEOPLE_DRAWN = 100
_MOST_STEPS_LISTED = 200


def slider(path: SelectivePath, ranking: SelectiveRanking) -> Widget:
    """The tiers at every step, opening at those of `ranking`."""
    tally = path.tally
    place = max(place for place, step in enumerate(path.steps) if step.tau <= ranking.tau)
    steps = [_step(path, step) for step in path.steps]
    splits = {cut.after: f"this split overrules {number(cut.dissenters)}" for cut in path.cuts}
    alphabetical = {name: at for at, name in enumerate(sorted(path.order))}
    values = {
        "place": place,
        "last": len(steps) - 1,
        "step": steps[place],
        "people": tally.total if tally.unit == 1 and tally.total <= _MOST_PEOPLE_DRAWN else 0,
        "tiers": [sorted(tier) for tier in ranking.tiers],
        "splits": [splits[cut.after] for cut in ranking.cuts],
    }
    data = {
        "order": [{"name": printable(n), "alphabetical": alphabetical[n]} for n in path.order],
        "cuts": [cut | {"words": splits[cut["after"]]} for cut in _cuts(path)],
        "steps": steps,
    }
    return Widget("slider", values, data)


def _step(path: SelectivePath, step: Step) -> dict[str, object]:
    if not path.cuts:
        effect = "Any split would overrule half of the voters or more"
        return {"dissenters": 0, "words": "One tier", "effect": effect}
    ordered = percent(1 - (step.abstention or 0), 1)
    return {
        "dissenters": step.dissenters,
        "words": f"Overruling at most {say.of_voters(step.dissenters, path.tally)}",
        "effect": f"{counted(step.tiers, 'tier')}, putting {ordered} of pairs in order",
    }


def _cuts(path: SelectivePath) -> list[dict[str, int]]:
    """Each cut, with the step of the slider at which it appears."""
    places = {step.tau: place for place, step in enumerate(path.steps)}
    return [{"after": cut.after, "step": places[cut.tau]} for cut in path.cuts]


def path_sections(
    path: SelectivePath, ranking: SelectiveRanking, pair: Sequence[str] | None = None
) -> list[Section]:
    """What follows the slider, as far as the path has anything to show."""
    return [
        *([_trade_off(path)] if path.cuts else []),
        *([_head_to_head(path, ranking, pair)] if len(path.order) > 1 else []),
    ]


def _trade_off(path: SelectivePath) -> Section:
    steps = path.steps[:_MOST_STEPS_LISTED]
    rows = [
        [
            say.of_voters(step.dissenters, path.tally),
            say.tau_text(step.tau),
            number(step.tiers),
            percent(step.abstention, 1),
            percent(step.disagreement, 1),
        ]
        for step in steps
    ]
    header = ["Overruled", "τ", "Tiers", "Pairs left open", "Answers contradicted"]
    which = "Every step" if steps == path.steps else f"The first {len(steps)} steps"
    blocks: list[Block] = [
        Beside([path_diagram(path), trade_off(path)]),
        Folded(f"{which} in figures", [Table(header, rows, right=range(1, 5))]),
    ]
    return Section("The trade-off", blocks, "Overrule more voters, and more can be said.")


def _head_to_head(
    path: SelectivePath, ranking: SelectiveRanking, pair: Sequence[str] | None
) -> Section:
    tally = path.tally
    first, second = pair or _opening_pair(path, ranking)
    included = {*path.order[:MOST_PAIRED], first, second}
    names = [name for name in path.order if name in included]
    places = [at for at, name in enumerate(path.order) if name in included]
    positions = [tally.position(name) for name in names]
    among = np.ix_(positions, positions)
    wins = tally.wins[among]
    ties = tally.answered[among] - wins - wins.T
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
                "allowed": int(step.tau * tally.total),
                "price": say.of_voters(step.dissenters, tally),
            }
            for step in path.steps
        ],
    }
    sentences = list(say.explanation(why(path, first, second, ranking.tau), tally))
    some = f"This page holds the counts for {len(names):,} of {len(path.order):,} items."
    blocks: list[Block] = [
        Widget("pair", {"sentences": sentences}, data),
        Note(some) if len(names) < len(path.order) else "",
    ]
    return Section(
        "Head to head", blocks, "How the voters divide over two items, and what follows."
    )


def _opening_pair(path: SelectivePath, ranking: SelectiveRanking) -> Sequence[str]:
    """The highest two items that share a tier, or else the top two."""
    order, apart = path.order, {cut.after for cut in ranking.cuts}
    together = (pair for after, pair in enumerate(pairwise(order), 1) if after not in apart)
    return next(together, order[:2])

"""The slate with which a consultation's report opens."""

from collections.abc import Iterator, Sequence

import numpy as np

from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.landscape.slate import Slate
from dissensus.reports import statements
from dissensus.reports.document import Block, Note, Section, Widget
from dissensus.reports.palette import series_colour
from dissensus.wording import counted, listing, percent


def slate_section(landscape: Landscape) -> Section | None:
    if (slate := landscape.slate) is None:
        return None
    chosen = statements.positions(landscape, slate.statements)
    quotes = [
        statements.quote(
            landscape, at, landscape.by_group, f". Speaks for {_audience(landscape, slate, at)}"
        )
        for at in chosen
    ]
    short = (
        f"Only {len(chosen):,} of {slate.seats:,} places are filled. The other statements have too "
        "few votes, have no support or repeat one of these."
    )
    blocks: list[Block] = [
        *(_service(landscape, slate) if chosen else ()),
        Widget("slate", lambda: {"rows": [_row(landscape, slate, at) for at in chosen]}, quotes)
        if chosen
        else None,
        Note(short) if len(chosen) < slate.seats else None,
    ]
    lead = (
        f"{counted(len(chosen), 'statement')}, chosen so that each view has a share in proportion "
        "to those who hold it. Not all need be common ground: some may speak for a minority."
    )
    return Section("The slate", blocks, lead if chosen else "")


def _service(landscape: Landscape, slate: Slate) -> Iterator[Block]:
    # Rounded down, so that nobody who is left out is rounded away.
    reach, voted = (
        percent(np.floor(100 * share + 1e-6) / 100)
        for share in (min(slate.reach, 0.99), slate.counted_reach)
    )
    sentences = [
        f"An estimated {reach} of participants would agree with at least one, and {voted} voted so."
        if slate.reach > slate.counted_reach + 0.001
        else f"{voted} of participants agreed with at least one.",
        f"On average they would agree with {slate.served:.1f} of the {len(slate.statements)}.",
    ]
    if groups := slate.served_by.get(OPINION_GROUP):
        figures = {name: f"{groups[name]:.1f}" for name in sorted(groups, key=groups.__getitem__)}
        fewest = next(iter(figures.values()))
        least = [name for name in figures if figures[name] == fewest]
        rest = [f"{figure} in {name}" for name, figure in figures.items() if name not in least]
        sentences.append(
            f"Served least: {_named(least)}, with {fewest} against {listing(rest, most=len(rest))}."
            if rest
            else "Every group is served equally."
        )
    yield " ".join(sentences)
    if landscape.approval.not_asked[statements.positions(landscape, slate.statements)].any():
        yield Note("Those who were not asked a statement count as not agreeing with it.")
    if landscape.blocks:
        yield Note("A block of near-identical ballots counts as one participant here.")


def _audience(landscape: Landscape, slate: Slate, at: int) -> str:
    """Those of whom a majority approves, even allowing for uncertainty."""
    groups, overall = slate.speaks_for[landscape.consultation.statements[at]], landscape.approval
    if groups and len(groups) == len(landscape.by_group):
        return "every group"
    if groups:
        return _named(groups)
    if overall.low[at] > 0.5:
        return "a majority"
    if overall.among_asked.low[at] > 0.5:
        return "a majority of those asked"
    return "a minority" if overall.high[at] < 0.5 else "no clear majority"


def _row(landscape: Landscape, slate: Slate, at: int) -> dict[str, object]:
    groups = [
        (name, series_colour(number), statements.with_interval(group, at))
        for number, (name, group) in enumerate(landscape.by_group.items())
    ]
    whom, figure = next(iter(statements.quote(landscape, at, {}).figures.items()))
    return {
        "quote": statements.said(landscape, at),
        "audience": _audience(landscape, slate, at),
        "figures": [(whom, "ink", figure), *groups],
    }


def _named(groups: Sequence[str]) -> str:
    return f"group{'s' * (len(groups) > 1)} {listing(groups, most=len(groups))}"

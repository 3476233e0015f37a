"""The slate with which a consultation's report opens."""

from collections.abc import Iterator, Sequence

import numpy as np

from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.landscape.slate import Slate
from dissensus.reports import statements
from dissensus.reports.document import Block, ForAnalyst, Note, Section, Widget
from dissensus.reports.privacy import is_weighted, showable
from dissensus.reports.weighted_consult import lone_dissent
from dissensus.wording import counted, listing, percent

_NOTICEABLE = 0.03  # of the slate


def slate_section(landscape: Landscape) -> Section | None:
    if (slate := landscape.slate) is None:
        return None
    chosen = statements.positions(landscape, slate.statements)
    captions = {at: f"Speaks for {_audience(landscape, slate, at)}" for at in chosen}
    for id_, count in statements.split_by_other_groups(landscape).items():
        if (at := landscape.position[id_]) in captions:
            captions[at] += f", but is divisive if there are {count} groups"
    quotes = [
        statements.quote(landscape, at, landscape.by_group, f". {captions[at]}") for at in chosen
    ]

    def fill() -> dict[str, object]:
        return {"rows": [statements.excerpt(landscape, *row) for row in captions.items()]}

    short = (
        f"Only {len(chosen):,} of {slate.seats:,} places are filled. The other statements have too "
        "few votes, have no support or repeat one of these."
    )
    blocks: list[Block] = [
        *(_service(landscape, slate) if chosen else ()),
        Widget("slate", fill, quotes) if chosen else None,
        Note(short) if len(chosen) < slate.seats else None,
    ]
    lead = (
        f"{counted(len(chosen), 'statement')}, chosen so that each view has a share in proportion "
        "to those who hold it. Not all need be common ground: some may speak for a minority."
    )
    return Section("The slate", blocks, lead if chosen else "")


def _service(landscape: Landscape, slate: Slate) -> Iterator[Block]:
    # Rounded down, so that nobody is rounded away; and coarsely if it could tell somebody's weight.
    step = 0.05 if is_weighted(landscape) else 0.01
    reach, voted = (
        percent(np.floor(share / step + 1e-6) * step)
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
    text = " ".join([*sentences, *_least_served(landscape, slate)])
    chosen = statements.positions(landscape, slate.statements)
    yield ForAnalyst([text]) if lone_dissent(landscape)[chosen].any() else text
    if landscape.approval.not_asked[chosen].any():
        yield Note("Those who were not asked a statement count as not agreeing with it.")
    if landscape.blocks:
        yield Note("A block of near-identical ballots counts as one participant here.")


def _least_served(landscape: Landscape, slate: Slate) -> Iterator[str]:
    """Of the demographic groups whose figure on every one of the statements may be shown."""
    chosen = statements.positions(landscape, slate.statements)
    served = [
        (slate.served_by[attribute][name], name, attribute)
        for attribute, groups in showable(landscape).items()
        for name, group in groups.items()
        if name in landscape.divisions[attribute].shown and group.statements[chosen].all()
    ]
    if served and (least := min(served))[0] < slate.served - _NOTICEABLE * len(chosen):
        figure, name, attribute = least
        yield f"By attribute, “{name}” for “{attribute}” is served least, with {figure:.1f}."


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


def _named(groups: Sequence[str]) -> str:
    return f"group{'s' * (len(groups) > 1)} {listing(groups, most=len(groups))}"

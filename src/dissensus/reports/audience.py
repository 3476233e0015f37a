"""What a consultation's report says of who was asked, and of blocks of near-identical ballots."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dissensus.landscape.exposure import NotAsked
from dissensus.landscape.findings import outweighed_by_passes
from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.reports import statements
from dissensus.reports.cells import Cell, interval
from dissensus.reports.document import (
    Block,
    Card,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Section,
    Table,
)
from dissensus.reports.privacy import about, showable
from dissensus.wording import counted, listing, percent


def warnings(landscape: Landscape) -> Iterator[Block]:
    """What a reader must know before the lists."""
    if blocks := landscape.blocks:
        sizes = listing(f"{block.size:,}" for block in blocks)
        together = counted(len({id_ for block in blocks for id_ in block.statements}), "statement")
        subject = "A block" if len(blocks) == 1 else "Blocks"
        yield Note(
            f"{subject} of {sizes} participants cast near-identical ballots, on {together}. They "
            "are counted in the estimates, but are no evidence of what anybody else thinks. The "
            "intervals and verdicts hold with them and without them.",
            warning=True,
        )
    if count := np.count_nonzero(landscape.approval.not_asked):
        yield Note(
            f"{counted(count, 'statement was', 'statements were')} not asked of a part of the "
            "participants. What that part thinks of them is unknown, and is not inferred.",
            warning=True,
        )
    if groups := landscape.by_group:
        yield from _passes(list(groups), outweighed_by_passes(list(groups.values())))


def _passes(names: list[str], outweighed: NDArray[np.bool_]) -> Iterator[Note]:
    counts = dict(zip(names, outweighed.sum(axis=1).tolist(), strict=True))
    cases = [f"group {name} on {counted(n, 'statement')}" for name, n in counts.items() if n]
    if cases:
        yield Note(
            "A group that passes far more than the rest may be hiding dislike. Passes outweigh the "
            f"support of {listing(cases, most=len(cases))}. No verdict rests on that support, "
            "though the percentages, which leave passes aside, still show it.",
            warning=True,
        )


def not_asked(landscape: Landscape, show: int) -> Section:
    cards = [
        Card(
            f"Question: {part.question}"
            if part.question
            else counted(len(part.statements), "statement"),
            list(_part(landscape, part, show)),
        )
        for part in landscape.not_asked
    ]
    lead = "These findings hold among those who were asked, and may not for everybody."
    return Section("Not asked of everybody", cards, lead)


def _part(landscape: Landscape, part: NotAsked, show: int) -> Iterator[Block]:
    yield ForAnalyst([_who(landscape, part, f"{part.size:,}", named=True)])
    yield ForReaders(
        lambda: [_who(landscape, part, about(part.size), named=_may_be_named(landscape, part))]
    )
    found = landscape.among_asked.among(part.statements)
    for kind, title in statements.LISTS.items():
        if chosen := statements.positions(landscape, getattr(found, kind)):
            clearest = f" (the clearest {show} of {len(chosen):,})" * (len(chosen) > show)
            yield f"{title} among those asked{clearest}:"
            yield from (statements.quote(landscape, at, landscape.by_group) for at in chosen[:show])
    if not (found.agree or found.disagree or found.divisive):
        yield "None has a clear verdict among those asked."
    yield ForReaders(lambda: [Folded("Approval among those asked", [_table(landscape, part)])])


def _may_be_named(landscape: Landscape, part: NotAsked) -> bool:
    shown = showable(landscape).get(part.attribute or "", ())
    return part.attribute == OPINION_GROUP or part.group in shown


def _who(landscape: Landscape, part: NotAsked, size: str, *, named: bool) -> str:
    people = f"{size} participants ({percent(part.size / landscape.approval.size)})"
    if named and part.attribute == OPINION_GROUP:
        return f"Not asked of {people}: by and large, group {part.group}."
    if named and part.attribute:
        return f"Not asked of {people}: by and large, “{part.group}” for “{part.attribute}”."
    unlike = "" if part.question else ", who cannot be taken to think as those who were asked"
    return f"Not asked of {people}{unlike}."


def _table(landscape: Landscape, part: NotAsked) -> Table:
    asked, thin = landscape.approval.among_asked, set(landscape.findings.too_few_votes)
    judged = statements.positions(landscape, [id_ for id_ in part.statements if id_ not in thin])

    def row(at: int) -> list[Cell]:
        one = statements.said(landscape, at)
        approval = interval(asked.estimate[at], asked.low[at], asked.high[at])
        return [one.text, one.agree, one.disagree, one.passes, approval]

    rows = [row(at) for at in sorted(judged, key=lambda at: -asked.estimate[at])]
    return Table(["Statement", "Agree", "Disagree", "Pass", "Those asked"], rows)

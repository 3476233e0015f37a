"""What a consultation's report says of a population: who is missing, and what weighting changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dissensus.hints import Option
from dissensus.landscape.approval import Approval
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.disclosure import FEWEST_ISOLATED
from dissensus.landscape.population import Population, Representation, Reweighted
from dissensus.landscape.result import Landscape
from dissensus.reports import plots, statements
from dissensus.reports.cells import NO_FIGURE, Amount, Cell, Tag, interval, share
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.document import (
    Block,
    Card,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Quote,
    Table,
)
from dissensus.reports.privacy import about, few_dissenters
from dissensus.wording import counted, listing, percent, shortened

_TAGS = {
    "in proportion": Tag("in proportion", "good"),
    "over-represented": Tag("over-represented", "bad"),
}
_MOST_ROWS, _MOST_QUOTED, _MOST_DRAWN = 30, 12, 8
_LONGEST_LABEL = 60
_DASH = "A dash stands where only a few took the other side: their weight would tell who they are."
_TITLES = {
    "weighting": "What weighting changes",
    "uncertainty": "Where the verdict differs, but the approval may not",
}
_WITHHELD = (
    "The weights set a few participants apart, so weighted percentages beside the plain ones would "
    "show how they voted. They are withheld, and whoever made this report has them."
)


def opening(landscape: Landscape, population: Population) -> Iterator[Block]:
    """What a reader must know before the lists."""
    ours, theirs = landscape.findings.verdicts(), population.findings.verdicts()
    claims = landscape.findings.claims
    kept = sum(ours[id_] == theirs.get(id_) for id_ in claims)
    gained = len(population.findings.claims) - kept
    flips = sum(change.moves_majority for change in population.changed)
    parts = {
        f"{kept:,} of {counted(len(claims), 'verdict')} {'holds' if kept == 1 else 'hold'}": claims,
        counted(gained, "new one appears", "new ones appear"): gained,
        f"a clear majority is won or lost on {counted(flips, 'statement')}": flips,
    }
    said = listing(part for part, applies in parts.items() if applies)
    yield f"Weighted to the population, {said or 'no statement has a verdict either'}."
    if missing := [group for group in population.groups if group.verdict.endswith("nobody")]:
        missing.sort(key=lambda group: -group.unrepresented)
        groups = listing(f"{_named(it)} ({_share(it.population_share).text})" for it in missing)
        most = "up to " * (len({group.attribute for group in missing}) > 1)
        yield Note(
            f"Nobody or almost nobody took part from {groups}. No weight can stand in for them: "
            f"the view of {most}{_share(population.unrepresented).text} of the population is "
            "unknown. The weighted estimates are of the rest, and their intervals allow for it.",
            warning=True,
        )


def blocks(landscape: Landscape, population: Population, show: int) -> Iterator[Block]:
    """The content of "Who took part"."""
    yield _furthest_apart(population.groups)
    yield ForAnalyst(_makeup(landscape, population, shared=False))
    yield ForReaders(lambda: _makeup(landscape, population, shared=True))
    people = counted(landscape.approval.size, "participant")
    yield (
        f"Weighted to these shares, the {people} say as much as "
        f"{population.effective_size:,.0f} of equal weight would (the effective sample size)."
    )
    camps = _camps(landscape, population)
    yield camps if population.shareable else ForAnalyst([camps])
    yield ForAnalyst(list(_changes(landscape, population, show, population.known)))
    yield ForReaders(lambda: _for_readers(landscape, population))
    attributes = listing(dict.fromkeys(f"“{group.attribute}”" for group in population.groups))
    yield Note(
        f"Weighting mends only the imbalance in {attributes}. It takes those who took part to "
        "think like the others in their group, but people who choose to take part often care more, "
        "or have more to lose. No interval here allows for that."
    )


def _named(group: Representation) -> str:
    return f"“{group.group}” for “{group.attribute}”"


def _share(rate: float) -> Amount:
    return share(rate, 1 if 0 < rate < 0.01 else 0)


def _furthest_apart(groups: Sequence[Representation]) -> str:
    if all(group.verdict == "in proportion" for group in groups):
        return "Every group took part in about its share of the population."
    ends = sorted(groups, key=lambda group: group.share - group.population_share)
    return (
        f"Most under-represented is {_named(ends[0])}, and most over-represented is "
        f"{_named(ends[-1])}."
    )


def _makeup(landscape: Landscape, population: Population, *, shared: bool) -> list[Block]:
    rows: list[list[Cell]] = []
    given: dict[str, int] = {}
    for group in population.groups:
        size, own = Amount(f"{group.participants:,}", group.participants), _share(group.share)
        if shared and 0 < group.participants < SMALLEST_GROUP:
            size, own = Amount(f"under {SMALLEST_GROUP}"), Amount(NO_FIGURE)
        elif shared and group.participants:
            size = Amount(about(group.participants))
        tag = _TAGS.get(group.verdict, Tag(group.verdict, "open"))
        attribute = "" if group.attribute in given else group.attribute
        rows.append([attribute, group.group, size, own, _share(group.population_share), tag])
        given[group.attribute] = given.get(group.attribute, 0) + group.participants
    header = ["Attribute", "Group", "Took part", "Share", "Population", "Finding"]
    blank = {name: landscape.approval.size - size for name, size in given.items()}
    unplaced = [
        f"“{name}” ({percent(count / landscape.approval.size) if shared else f'{count:,}'})"
        for name, count in blank.items()
        if count >= (FEWEST_ISOLATED if shared else 1)
    ]
    note = f"Those in no group of {listing(unplaced)} are left out of its shares and its weighting."
    return [Table(header, rows, _MOST_ROWS, Option("json")), Note(note) if unplaced else None]


def _camps(landscape: Landscape, population: Population) -> str:
    sizes = landscape.groups.grouping.sizes
    if not len(sizes):
        return ""
    shares = (
        f"{name} from {percent(size / sizes.sum())} to {percent(weighted)}"
        for (name, weighted), size in zip(population.opinion_groups.items(), sizes, strict=True)
    )
    return f"Opinion group {listing(shares, most=len(sizes)).replace(' from', ' goes from', 1)}."


def _for_readers(landscape: Landscape, population: Population) -> Iterator[Block]:
    """The weight of a few dissenters tells their attributes, even by its place in a list."""
    lopsided = few_dissenters(landscape.approval, FEWEST_ISOLATED)
    safe = population.shareable & ~lopsided
    changed = [it for it in population.changed if not lopsided[landscape.position[it.statement]]]
    listed = replace(population, changed=tuple(changed))
    yield from _changes(landscape, listed, _MOST_QUOTED, population.known & safe)
    if not population.shareable:
        yield Note(_WITHHELD, warning=True)
        return
    gaps = np.where(safe, np.abs(population.estimate - landscape.approval.estimate), 0)
    order = [at for at in np.argsort(-gaps, kind="stable").tolist() if population.known[at]]
    if drawn := [at for at in order if safe[at]][:_MOST_DRAWN]:
        yield Plot("weighting", lambda: _chart(landscape, population, drawn))
    verdicts = population.findings.verdicts()

    def row(at: int) -> list[Cell]:
        plain, weighted = _figures(landscape, population, at).values()
        verdict = verdicts.get(landscape.consultation.statements[at])
        text = statements.said(landscape, at).text
        return [text, plain, weighted if safe[at] else Amount(NO_FIGURE), verdict]

    header = ["Statement", "Participants", "Population", "Finding for the population"]
    dash = None if safe[order].all() else Note(_DASH)
    yield Folded("Every statement, weighted", [Table(header, [*map(row, order)]), dash])


def _figures(landscape: Landscape, population: Population, at: int) -> dict[str, Amount]:
    both = _both(landscape, population).items()
    return {name: interval(of.estimate[at], of.low[at], of.high[at]) for name, of in both}


def _both(landscape: Landscape, population: Population) -> dict[str, Approval | Population]:
    return {"Participants": landscape.approval, "Population": population}


def _changes(
    landscape: Landscape, population: Population, show: int, with_figures: NDArray[np.bool_]
) -> Iterator[Block]:
    def quote(change: Reweighted, at: int) -> Quote:
        shown = _figures(landscape, population, at) if with_figures[at] else {}
        was, now = (verdict or "no verdict" for verdict in (change.participants, change.population))
        notes = [f"{was.capitalize()} among the participants; {now} for the population"] * (
            was != now
        )
        if change.moves_majority:
            ours, theirs = change.participants_majority, change.population_majority
            among = f"Most participants {ours}" if ours else "The participants are split"
            beyond = (
                f"most of the population would {theirs}" if theirs else "the population may not"
            )
            notes.insert(0, f"{among}, but {beyond}")
        figures = {name: figure.text for name, figure in shown.items()}
        return statements.quote(landscape, at, {})._replace(figures=figures, note=". ".join(notes))

    for because, title in _TITLES.items():
        changes = [change for change in population.changed if change.because == because]
        places = statements.positions(landscape, [change.statement for change in changes[:show]])
        rest = Note(f"These are {show} of {len(changes):,}.") if len(changes) > show else None
        yield Card(title, [*map(quote, changes, places), rest])


def _chart(landscape: Landscape, population: Population, chosen: list[int]) -> Chart:
    both = _both(landscape, population)
    series = {
        name: plots.Estimates(of.estimate[chosen], of.low[chosen], of.high[chosen])
        for name, of in both.items()
    }
    rows = [shortened(statements.said(landscape, at).text, _LONGEST_LABEL) for at in chosen]
    panel = plots.intervals(rows, series, Scale("Approval", percent=True, low=0, high=1))
    notes = [" → ".join(percent(of.estimate[at]) for of in both.values()) for at in chosen]
    caption = "The population's intervals also allow for who happened to take part."
    return Chart("Where weighting matters most", [replace(panel, notes=notes)], caption)

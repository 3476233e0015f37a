"""The report of a consultation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE
from dissensus.hints import Hinted, Option
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.disclosure import EVERYONE_ELSE, FEWEST_ISOLATED
from dissensus.landscape.findings import CLEAR_MAJORITY
from dissensus.landscape.groups import votes_needed
from dissensus.landscape.result import Landscape
from dissensus.reports import audience, participation, plots, statements
from dissensus.reports.attributes import by_attribute
from dissensus.reports.cells import NO_FIGURE, Amount, Cell, interval
from dissensus.reports.chart import Axis, Chart, Label, Mark, Panel
from dissensus.reports.document import (
    Beside,
    Block,
    Card,
    Document,
    Facts,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
)
from dissensus.reports.privacy import is_weighted
from dissensus.reports.profiles import profile_table
from dissensus.reports.slate import slate_section
from dissensus.reports.standings import Wording
from dissensus.reports.statement_table import statement_table, thin_statements
from dissensus.reports.themes import themes_section
from dissensus.reports.weighted_consult import weights_expose, what_is_masked, without_figures
from dissensus.wording import counted, listing, number, percent, shortened

_LEADERS = 8
_LONGEST_IN_A_TABLE, _LONGEST_NAMED = 200, 80


def report(landscape: Landscape, show: int = 5) -> Document:
    """Outside a page, each list of statements has at most `show` for each question."""
    consultation = landscape.consultation
    people, count = consultation.shape
    facts = {
        "participants": number(people),
        "statements": number(count),
        f"votes, {_coverage(landscape)} of all possible": number(len(consultation.votes)),
        "opinion groups found": str(len(landscape.groups.names) or "No"),
    }
    attributes = len(consultation.attributes)
    also = f", also by {counted(attributes, 'attribute')}" if attributes else ""
    rest = (
        Option("csv"),
        " and ",
        Option("json"),
        f" give every statement's rank and approval{also}.",
    )
    unsettled = "The model's estimates had not settled, so the intervals may be too narrow."
    blocks: list[Block] = [
        Facts(facts),
        None if landscape.slate else statements.highlights(landscape),
        None if landscape.converged else Note(unsettled, warning=True),
        *participation.opening(landscape),
        *audience.warnings(landscape),
        Note(f"{statements.meaning(landscape)} {_scope(landscape)}"),
        ForReaders(lambda: what_is_masked(landscape)),
        slate_section(landscape),
        themes_section(landscape, show),
        _groups(landscape, show),
        *(_listed(landscape, kind, show) for kind in statements.LISTS),
        audience.not_asked(landscape, show),
        by_attribute(landscape),
        *participation.sections(landscape, show),
        *_ranks(landscape, show),
        ForReaders(lambda: [statement_table(landscape), _method(landscape)]),
        ForAnalyst([thin_statements(landscape), _yea_sayers(landscape), Note(Hinted("", *rest))]),
    ]
    if weights_expose(landscape):
        blocks = [ForAnalyst(blocks), ForReaders(lambda: without_figures(landscape))]
    title = consultation.source.title
    return Document("Consultation", _verdicts(landscape), blocks, consultation, title)


def _verdicts(landscape: Landscape) -> str:
    findings = landscape.findings
    lists = {
        "is common ground": findings.agree,
        "is rejected in common": findings.disagree,
        "is divisive": findings.divisive,
    }
    parts = [
        f"{len(ids):,} {verdict if len(ids) == 1 else verdict.replace('is ', 'are ', 1)}"
        for verdict, ids in lists.items()
        if ids
    ]
    statements = counted(len(landscape.consultation.statements), "statement")
    thin = len(findings.too_few_votes) == len(landscape.consultation.statements)
    none = "none has enough votes to be judged" if thin else "none has a clear verdict"
    sentence = f"Of {statements}, {listing(parts) or none}."
    if partial := len(landscape.among_asked.claims):
        has = "has" if partial == 1 else "have"
        sentence += f" {partial:,}{' more' * bool(parts)} {has} a verdict among those asked."
    return sentence


def _scope(landscape: Landscape) -> str:
    if not is_weighted(landscape) and landscape.population:
        return "Unless they are marked “Population”, they describe only those who took part."
    if not is_weighted(landscape):
        return "Everything here describes only those who took part."
    return (
        "They are weighted, and the intervals include the error of sampling: the participants say "
        f"as much as {landscape.approval.effective_size:,.0f} of equal weight would. Counts and "
        "the sizes of groups are not weighted."
    )


def _coverage(landscape: Landscape) -> str:
    people, count = landscape.consultation.shape
    share = len(landscape.consultation.votes) / (people * count)
    return percent(share, 0 if 0.1 < share < 0.99 or share == 1 else 1)


def _groups(landscape: Landscape, show: int) -> Section:
    sizes = {f"in group {name}": number(it.size) for name, it in landscape.by_group.items()}
    none = "None found" if landscape.groups.too_few_votes else "No distinct groups"
    account = Card(
        "Who is grouped, and how firmly" if sizes else none,
        [Facts(sizes) if sizes else None, _who_is_grouped(landscape), *_trust_in_groups(landscape)],
    )
    blocks = [
        Beside([Plot("opinion-map", lambda: _opinion_map(landscape)), account]),
        statements.group_cards(landscape, show),
        ForReaders(lambda: [profile_table(landscape)]),
    ]
    lead = "Participants are grouped by how they voted, and by nothing else."
    return Section("Opinion groups", blocks, lead)


def _who_is_grouped(landscape: Landscape) -> str:
    groups, people = landscape.groups, landscape.approval.size
    if groups.bloc:
        veto = "Nothing that it votes against counts as common ground."
        smaller = "A lower ", Option("min_group_size"), " would make it a group."
        return Hinted(f"{str(groups.reason).capitalize()}. {veto}", *smaller)
    if groups.too_few_votes:
        return (
            f"{str(groups.reason).capitalize()}. The votes are too few to tell: there may be "
            "groups all the same, and statements that divide them."
        )
    if not groups.names:
        return f"{str(groups.reason).capitalize()}."
    sizes, grouped = groups.grouping.sizes, groups.grouping.sizes.sum()
    shares = (
        f"{size:,} in {name} ({percent(size / grouped)})"
        for name, size in zip(groups.names, sizes, strict=True)
    )
    origin = {"found": "", "requested": " as requested", "polis": " by Polis"}[groups.origin]
    sentence = f"{grouped:,} participants are grouped{origin}: {listing(shares, most=len(sizes))}."
    if grouped == people:
        return sentence
    why = f"with under {votes_needed(landscape.consultation)} votes"
    why += " or in a block" * bool(landscape.blocks)
    if groups.origin == "polis":
        why = "in no group there"
    return f"{sentence} Another {people - grouped:,}, {why}, count only overall."


def _trust_in_groups(landscape: Landscape) -> Iterator[str]:
    """How firm the groups are, and whether the findings hang on their number."""
    stability = landscape.groups.stability
    if stability is not None:
        word = "high" if stability >= 0.75 else "fair" if stability >= 0.5 else "low"
        yield (
            f"Stability is {word}: {stability:.2f}, "
            "where 1 means that any sample of the votes gives the same groups."
        )
    if landscape.groups.separated is False:
        yield "The groups shade into one another: they are parts of a spectrum more than camps."
    if (claims := landscape.findings.claims) and landscape.alternatives:
        kept = (
            f"{len(landscape.findings.shared_with(other)):,} would stand with {count} groups"
            for count, other in landscape.alternatives.items()
        )
        yield f"Of the {counted(len(claims), 'verdict')}, {listing(kept)}."
    if split := statements.split_by_other_groups(landscape):
        texts = (
            statements.said(landscape, at).text for at in statements.positions(landscape, [*split])
        )
        named = listing((f"“{shortened(text, _LONGEST_NAMED)}”" for text in texts), most=3)
        yield f"Another number of groups would show a split on {named}."


def _listed(landscape: Landscape, kind: str, show: int) -> Section:
    most = ", and most of every group" if landscape.groups.names else ""
    rule = f"at least {percent(CLEAR_MAJORITY)} of participants {kind}{most}"
    if kind == "divisive":
        rule = "most of one group agree and most of another disagree"
    lead = f"Even allowing for uncertainty, {rule}."
    return Section(statements.LISTS[kind], [statements.clearest_of(landscape, kind, show)], lead)


def _ranks(landscape: Landscape, show: int) -> list[Block]:
    ids, approval = landscape.consultation.statements, landscape.approval
    texts = zip(ids, landscape.consultation.texts, strict=True)
    labels = {id_: shortened(text, _LONGEST_IN_A_TABLE) if text else id_ for id_, text in texts}
    cells: list[Cell] = list(map(interval, approval.estimate, approval.low, approval.high))
    thin = statements.positions(landscape, landscape.findings.too_few_votes)
    for at in [*thin, *np.flatnonzero(~statements.heard(approval))]:
        cells[at] = Amount(NO_FIGURE)
    words = Wording(
        landscape.standings,
        "statement",
        label=labels.__getitem__,
        columns={"Approval": cells},
        all_counted=approval.is_complete,
    )
    top = landscape.standings.top or 0

    def section(title: str) -> Section:
        claims = words.claims("one statement has the higher approval, in all these pairs together")
        ranks = words.ranks(only=top + max(_LEADERS, 2 * show))
        return Section(title, [words.finding(), *ranks, claims, words.core()])

    if top:
        return [section("Shortlist"), words.asks(show)]
    return [
        ForReaders(lambda: [] if landscape.standings.says_nothing else [section("Most approved")])
    ]


def _yea_sayers(landscape: Landscape) -> str | None:
    counted_in = len(set(landscape.yea_sayers) & set(landscape.consultation.participants))
    sentence = f"{counted(counted_in, 'participant')} agreed with every statement they saw."
    hint = Option("without_yea_sayers", True), " leaves them out."
    return Hinted(sentence, *hint) if counted_in else None


def _method(landscape: Landscape) -> Section:
    consultation = landscape.consultation
    small = (
        f"A demographic group counts among “{EVERYONE_ELSE}” if fewer than {SMALLEST_GROUP} of its "
        "members took a side, or if its figures, beside all the others here, would let the votes "
        f"of fewer than {FEWEST_ISOLATED} people be worked out."
    )
    inferred = (
        f"Participants cast {_coverage(landscape)} of the votes that they could have. Those votes "
        "are given as counts of agree, disagree and pass. The others are estimated by a "
        "statistical model, from how similar people voted on similar statements. A percentage of "
        "approval rests on both, and the range beside it is its 95% interval: about one in twenty "
        "will miss."
    )
    blocks: list[Block] = [
        None if landscape.approval.is_complete else inferred,
        Note(f"{small} Sizes are rounded.") if consultation.attributes else None,
        _yea_sayers(landscape),
    ]
    return Section("How to read this", blocks)


def _opinion_map(landscape: Landscape) -> Chart | None:
    groups = landscape.groups
    if not len(placed := np.flatnonzero(groups.placed)):
        return None
    drawn = placed[plots.sample(len(placed))]
    # Drawn from left to right: in the order of their ids, the dots would say who is where.
    drawn = drawn[np.lexsort(groups.positions[drawn].T[::-1])]
    places, group = groups.positions[drawn], groups.grouping.group[drawn]
    size = float(np.interp(len(drawn), [150, 1500], [8, 4.5]))
    others = plots.dots(plots.Points(*places[group == NONE].T))
    marks: list[Mark] = [
        replace(others, colour="quiet" if groups.names else "accent", size=size, opacity=0.6)
    ]
    labels = []
    for index, name in enumerate(groups.names):
        points = plots.Points(*places[group == index].T)
        marks.append(replace(plots.dots(points, index, f"Group {name}"), size=size, opacity=0.6))
        x, y = np.nanmedian(groups.positions[groups.grouping.group == index], axis=0)
        labels.append(Label(x, y, name, size=24, bold=True, halo=True, colour="ink"))
    x_axis, y_axis = (Axis(low - 0.04 * span, low + 1.04 * span) for low, span in _extents(places))
    caption = (
        "Each mark is a participant, and those who voted alike are close together. "
        "Places are estimates, and the directions have no fixed meaning."
    )
    if len(drawn) < len(placed):
        caption += f" A random {len(drawn):,} of {len(placed):,} are drawn."
    return Chart("The opinion map", [Panel(x_axis, y_axis, marks + labels, height=340)], caption)


def _extents(places: NDArray[np.float64]) -> list[tuple[float, float]]:
    return [(column.min(), np.ptp(column) or 1) for column in places.T]

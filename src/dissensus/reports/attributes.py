"""What a consultation's report says of each attribute: whether it matters, and where."""

from collections.abc import Iterator, Mapping
from math import ceil

from dissensus.hints import Option
from dissensus.landscape.approval import Approval
from dissensus.landscape.attributes import AttributeFinding, Gap, widest_gap
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.findings import CLEAR_GAP, MIN_VOTES
from dissensus.landscape.result import Landscape
from dissensus.reports import statements
from dissensus.reports.cells import Amount, Cell, Tag
from dissensus.reports.document import Block, Card, ForAnalyst, ForReaders, Note, Section, Table
from dissensus.reports.privacy import showable
from dissensus.wording import counted, listing

_TAGS = {
    "matters": Tag("matters", "good"),
    "matters little": Tag("matters little", "bad"),
    "too few votes": Tag("too few votes to tell", "open"),
}
_MOST_ROWS = 20
_METHOD = (
    "The evidence of all the statements is pooled. The typical gap is how far two groups' approval "
    "lies apart on a statement, with the noise of the votes taken out. A statement can be tested "
    f"by itself where two groups of {SMALLEST_GROUP} or more each cast {MIN_VOTES} votes on it. "
    "A statement is shown only if its gap beats chance, allowing for how many were tested."
)


def by_attribute(landscape: Landscape) -> Section:
    """The terminal has every attribute, and a shared report those that have a large group."""

    def for_readers() -> Iterator[Block]:
        gaps: dict[str, Gap | None] = dict.fromkeys(landscape.divisions)
        by = {}
        for name, shown in showable(landscape).items():
            by[name] = {group: each.approval for group, each in shown.items()}
            allowed = {group: each.statements for group, each in shown.items()}
            gaps[name] = widest_gap(by[name], landscape.consultation.statements, allowed)
        return _findings(landscape, gaps, by, shared=True)

    gaps = {name: finding.widest_gap for name, finding in landscape.attributes.items()}
    blocks: list[Block] = [
        ForAnalyst(list(_findings(landscape, gaps, landscape.by, shared=False))),
        ForReaders(for_readers),
    ]
    return Section("By attribute", blocks)


def _findings(
    landscape: Landscape,
    gaps: Mapping[str, Gap | None],
    by: Mapping[str, Mapping[str, Approval]],
    *,
    shared: bool,
) -> Iterator[Block]:
    if not gaps:
        return
    found = {name: landscape.attributes[name] for name in gaps}
    names = sorted(
        found, key=lambda name: ([*_TAGS].index(found[name].verdict), found[name].p_value or 0)
    )
    yield " ".join(_sentences({name: found[name] for name in names}))
    header = ["Attribute", "Finding", "Typical gap", "Testable statements"]
    yield Table(header, [_row(name, found[name]) for name in names], _MOST_ROWS, Option("json"))
    yield Note(_METHOD)
    for name in names:
        if found[name].verdict == "matters" and (gap := gaps[name]):
            (at,) = statements.positions(landscape, [gap.statement])
            ends = {end: by[name][end] for end in (gap.higher, gap.lower)}
            blank = landscape.approval.size - landscape.consultation.attributes[name].sizes.sum()
            aside = f" ({blank:,} not given)" if blank and not shared else ""
            yield Card(f"Widest gap by “{name}”{aside}", [statements.quote(landscape, at, ends)])


def _sentences(found: Mapping[str, AttributeFinding]) -> Iterator[str]:
    matter, little, unknown = (
        [f"“{name}”" for name, finding in found.items() if finding.verdict == verdict]
        for verdict in _TAGS
    )
    if matter:
        yield f"Votes differ by {listing(matter)}."
    if little:
        subject = counted(len(little), "attribute matters", "attributes matter")
        yield f"{subject} little: a typical gap of {100 * CLEAR_GAP:.0f} points is ruled out."
    if unknown:
        yield f"For {counted(len(unknown), 'attribute')} there are too few votes to tell."


def _row(name: str, finding: AttributeFinding) -> list[Cell]:
    gap: Cell = None
    if finding.at_most is not None:
        gap = Amount(f"at most {counted(ceil(100 * finding.at_most), 'point')}", finding.at_most)
    elif finding.typical_gap is not None:
        points = round(100 * finding.typical_gap)
        gap = Amount(counted(points, "point") if points else "under 1 point", finding.typical_gap)
    return [name, _TAGS[finding.verdict], gap, finding.testable]

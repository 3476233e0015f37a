"""A consultation's findings as a terminal summary."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import Findings, widest_gap
from dissensus.landscape.result import Landscape
from dissensus.views import consult_sentences as sentences
from dissensus.views.consultation_source import reading_lines
from dissensus.views.terminal import heading, line, table
from dissensus.wording import counted

_LONGEST_TEXT = 150
_LONGEST_ID = 8
_MOST_GROUPS_WITH_INTERVALS = 3


def summary(landscape: Landscape, shown: int) -> Iterator[RenderableType]:
    """The findings, with at most `shown` statements in each list."""
    consultation, questions = landscape.consultation, landscape.questions
    yield from reading_lines(consultation)
    yield line()
    if consultation.source.title:
        yield line(consultation.source.title, "italic")
    yield line(sentences.headline(landscape), "bold")
    yield line(sentences.who_is_grouped(landscape))
    yield from map(line, sentences.trust_in_groups(landscape))
    for question, ids in questions.items():
        if list(questions) != [None]:
            yield line()
            yield line(f"Question: {question or 'none given'}", "bold reverse")
        yield from _lists(landscape, landscape.findings.among(ids), shown)
    yield from _attributes(landscape)
    yield line()
    yield from map(line, sentences.cautions(landscape))
    yield line(sentences.APPROVAL, "dim")
    yield line(
        "Votes are counted: agree/disagree/pass. Polis is its group-informed consensus.", "dim"
    )
    attributes = len(consultation.attributes)
    also = f", also by {counted(attributes, 'attribute')}" if attributes else ""
    yield line(f"--csv FILE and --json give every statement's approval{also}.", "dim")


def _lists(landscape: Landscape, findings: Findings, shown: int) -> Iterator[RenderableType]:
    lists = {
        "agree": ("Common ground", findings.agree),
        "disagree": ("Rejected in common", findings.disagree),
        "divisive": ("Divisive", findings.divisive),
    }
    for kind, (title, ids) in lists.items():
        rule = sentences.rule_for(kind, landscape)
        yield from _list(landscape, f"{title}: {rule}", ids, shown, polis=kind == "agree")
    if not any(ids for _, ids in lists.values()):
        yield heading("No statement is clearly supported, rejected or divisive.")
    position = {id_: at for at, id_ in enumerate(landscape.consultation.statements)}
    already = set(findings.divisive[:shown])
    for name, distinctive in findings.distinctive.items():
        title = f"What else sets group {name} apart" if already else f"What sets group {name} apart"
        ids = tuple(id_ for id_ in distinctive if id_ not in already)
        if len(findings.distinctive) == 2:
            # What sets one of two apart sets the other apart too, so list it once.
            title = f"Supported more by group {name}"
            ids = tuple(i for i in ids if landscape.differences[name].estimate[position[i]] > 0)
        yield from _list(landscape, title, ids, (shown + 1) // 2, polis=False)
    if findings.too_few_votes:
        yield line()
        yield line(sentences.thin_statements(findings))


def _list(
    landscape: Landscape, title: str, ids: Sequence[str], shown: int, *, polis: bool
) -> Iterator[RenderableType]:
    if not ids:
        return
    consultation, overall, groups = landscape.consultation, landscape.approval, landscape.by_group
    roomy = len(groups) <= _MOST_GROUPS_WITH_INTERVALS
    names = [f"Group {name}" if roomy else name for name in groups]
    header = ["Statement", "Approval", *names, "Votes", *(["Polis"] if polis else [])]
    consensus = landscape.polis_consensus
    rows = (
        [
            _label(consultation.statements[at], consultation.details[at].text),
            _approval(overall, at, with_interval=True),
            *(_approval(group, at, with_interval=roomy) for group in groups.values()),
            f"{overall.agree[at]}/{overall.disagree[at]}/{overall.passes[at]}",
            *([f"{consensus[at]:.2f}"] if polis else []),
        ]
        for at in map(consultation.statements.index, ids[:shown])
    )
    yield heading(f"{title} (clearest {shown} of {len(ids):,})" if len(ids) > shown else title)
    yield table(header, rows, right=range(1, len(header)))


def _attributes(landscape: Landscape) -> Iterator[RenderableType]:
    consultation, rows = landscape.consultation, []
    for name, grouping in consultation.attributes.items():
        groups, blank = landscape.by[name], landscape.approval.size - grouping.sizes.sum()
        if gap := widest_gap(groups):
            at = gap.statement
            ends = (
                f"{end}: {_approval(groups[end], at, with_interval=True)}"
                for end in (gap.higher, gap.lower)
            )
            label = _label(consultation.statements[at], consultation.details[at].text)
            rows.append([f"{name} ({blank:,} blank)" if blank else name, label, *ends])
    if rows:
        yield heading("The widest clear gap within each attribute that has one")
        yield table(["Attribute", "Statement", "Highest", "Lowest"], rows)
    elif consultation.attributes:
        yield heading("No statement clearly separates the groups of any attribute.")


def _label(id_: str, text: str | None) -> str:
    if not text:
        return id_
    short = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
    return f"{short} [{id_}]" if len(id_) <= _LONGEST_ID else short


def _approval(approval: Approval, at: int, *, with_interval: bool) -> str:
    bounds = f" ({100 * approval.low[at]:.0f}–{100 * approval.high[at]:.0f})"
    return f"{approval.estimate[at]:.0%}{bounds if with_interval else ''}"

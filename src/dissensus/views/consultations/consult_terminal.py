"""A consultation's findings as a terminal summary."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from rich.console import RenderableType
from rich.text import Text

from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import Findings, widest_gap
from dissensus.landscape.result import Landscape
from dissensus.threads import spans
from dissensus.views.consultations import consult_sentences as sentences
from dissensus.views.consultations import consult_standings
from dissensus.views.consultations.consultation_source import reading_lines
from dissensus.views.ranking import standings_terminal
from dissensus.views.terminal import heading, line
from dissensus.wording import counted, percent

_LONGEST_TEXT = 280
_LONGEST_IN_A_TABLE = 100
_LONGEST_ID = 8
_ESTIMATES_PER_LINE = 4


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
    if top := landscape.standings.top:
        yield from _shortlist(landscape, top, shown)
    yield line()
    yield from map(line, sentences.cautions(landscape))
    yield line(sentences.APPROVAL, "dim")
    yield line("The Polis figure is its group-informed consensus.", "dim")
    attributes = len(consultation.attributes)
    also = f", also by {counted(attributes, 'attribute')}" if attributes else ""
    yield line(f"--csv FILE and --json give every statement's rank and approval{also}.", "dim")


def _shortlist(landscape: Landscape, top: int, shown: int) -> Iterator[RenderableType]:
    words = consult_standings.wording(landscape, _LONGEST_IN_A_TABLE)
    yield heading(words.finding())
    yield from map(line, filter(None, [words.undecided(), words.claims(consult_standings.CLAIMS)]))
    if not words.standings.says_nothing:
        yield from standings_terminal.ranks(words, top + 2 * shown)
    yield from map(line, filter(None, [words.core()]))
    yield from standings_terminal.asks(words, shown)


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
    # What one of two groups supports less, the other supports more, so that is listed once.
    directions = {"more": 1} if len(findings.distinctive) == 2 else {"more": 1, "less": -1}
    each = ceil(shown / 2 / len(directions))
    for name, distinctive in findings.distinctive.items():
        gap = landscape.differences[name].estimate
        for word, sign in directions.items():
            ids = tuple(i for i in distinctive if i not in already and sign * gap[position[i]] > 0)
            title = f"Supported {word} by group {name} than by the rest"
            yield from _list(landscape, title, ids, each, polis=False)
    if findings.too_few_votes:
        yield line()
        yield line(sentences.thin_statements(findings))


def _list(
    landscape: Landscape, title: str, ids: Sequence[str], shown: int, *, polis: bool
) -> Iterator[RenderableType]:
    if not ids:
        return
    yield heading(f"{title} (clearest {shown} of {len(ids):,})" if len(ids) > shown else title)
    consensus = landscape.polis_consensus
    for at in map(landscape.consultation.statements.index, ids[:shown]):
        aside = f"; Polis {consensus[at]:.2f}" if polis else ""
        yield from _statement(landscape, at, landscape.by_group, aside)


def _attributes(landscape: Landscape) -> Iterator[RenderableType]:
    attributes = landscape.consultation.attributes
    gaps = {name: gap for name in attributes if (gap := widest_gap(landscape.by[name]))}
    for name, gap in gaps.items():
        blank = landscape.approval.size - attributes[name].sizes.sum()
        yield heading(f"Widest gap by “{name}”" + (f" ({blank:,} not given)" if blank else ""))
        ends = {end: landscape.by[name][end] for end in (gap.higher, gap.lower)}
        yield from _statement(landscape, gap.statement, ends)
    if attributes and not gaps:
        yield heading("No statement clearly separates the groups of any attribute.")


def _statement(
    landscape: Landscape, at: int, groups: Mapping[str, Approval], aside: str = ""
) -> Iterator[RenderableType]:
    """The text, the votes as counted, and the estimates."""
    id_, text = landscape.consultation.statements[at], landscape.consultation.details[at].text
    label = line(id_)
    if text:
        label = line(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
        label.append(" ").append(line(f"[{id_[:_LONGEST_ID]}]", "dim"))
    overall = landscape.approval
    counts = {"agree": overall.agree, "disagree": overall.disagree, "pass": overall.passes}
    votes = ", ".join(f"{count[at]:,} {vote}" for vote, count in counts.items())
    yield Text("• ").append(label)
    estimates = [_estimate(name, part, at) for name, part in [("All", overall), *groups.items()]]
    for row in spans(len(estimates), _ESTIMATES_PER_LINE):
        yield Text("    ").append(Text("   ").join(estimates[row]))
    yield Text("    ").append(line(f"Counted: {votes}{aside}", "dim"))


def _estimate(name: str, approval: Approval, at: int) -> Text:
    bounds = f"({100 * approval.low[at]:.0f}–{100 * approval.high[at]:.0f})"
    return Text(" ").join(
        [line(f"{name}:"), line(percent(approval.estimate[at]), "bold"), line(bounds)]
    )

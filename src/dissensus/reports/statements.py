"""The blocks that quote a consultation's statements, each beside its votes and its approval."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.landscape.approval import Approval
from dissensus.landscape.result import Landscape
from dissensus.reports import chart, plots
from dissensus.reports.cells import interval
from dissensus.reports.chart import Chart, Mark, Panel, Scale
from dissensus.reports.document import (
    Block,
    Card,
    Note,
    Plot,
    Quote,
    Widget,
)
from dissensus.reports.palette import series_colour
from dissensus.reports.profiles import traits
from dissensus.wording import counted, percent, shortened

LISTS = {"agree": "Common ground", "disagree": "Rejected in common", "divisive": "Divisive"}
"""The titles of the lists in `Findings`."""

_HIGHLIGHTS = {
    "agree": "Clearest common ground",
    "disagree": "Clearest rejection",
    "divisive": "Sharpest divide",
}
_LISTED, _LISTED_PER_QUESTION, _MOST_LISTED = 6, 2, 16
_LONGEST_ID = 8
_LONGEST_SIMILAR, _MOST_WORDINGS = 120, 12
_ROW = 21  # pixels


class Said(NamedTuple):
    """A statement and its votes, for a page's templates."""

    text: str
    language: str | None
    question: str | None
    agree: int
    disagree: int
    passes: int
    similar: tuple[str, ...]  # the texts of its other wordings, or the first few
    wordings: int


def said(landscape: Landscape, at: int) -> Said:
    about, overall = landscape.consultation.details[at], landscape.approval
    votes = (int(count[at]) for count in (overall.agree, overall.disagree, overall.passes))
    id_ = landscape.consultation.statements[at]
    agree, disagree, passes = votes
    idea = landscape.wordings.get(id_, (id_,))
    others = [other for other in idea[:_MOST_WORDINGS] if other != id_]
    similar = tuple(_text(landscape, other) for other in positions(landscape, others))
    return Said(
        _text(landscape, at),
        about.language,
        about.question,
        agree,
        disagree,
        passes,
        similar,
        len(idea),
    )


def _text(landscape: Landscape, at: int) -> str:
    return landscape.consultation.details[at].text or landscape.consultation.statements[at]


def excerpt(landscape: Landscape, at: int, caption: str) -> dict[str, object]:
    """For a page: the statement, with the label, colour and figure of each approval."""
    whom, figure = next(iter(quote(landscape, at, {}).figures.items()))
    groups = [
        (name, series_colour(number), with_interval(group, at))
        for number, (name, group) in enumerate(landscape.by_group.items())
    ]
    figures = [(whom, "ink", figure), *groups]
    return {"quote": said(landscape, at), "caption": caption, "figures": figures}


def quote(landscape: Landscape, at: int, groups: Mapping[str, Approval], aside: str = "") -> Quote:
    """The text, the estimates for everybody and for some `groups`, and the votes as counted."""
    one, id_ = said(landscape, at), landscape.consultation.statements[at]
    parts = {"All": landscape.approval, **groups}
    figures = {name: with_interval(part, at) for name, part in parts.items()}
    if landscape.approval.not_asked[at]:
        asked, overall = landscape.approval.among_asked, landscape.approval
        figures = {
            "Those asked": interval(asked.estimate[at], asked.low[at], asked.high[at]).text,
            **figures,
            "All": f"{percent(overall.low[at])} to {percent(overall.high[at])}",
        }
    votes = f"Counted: {one.agree:,} agree, {one.disagree:,} disagree, {one.passes:,} pass{aside}"
    if one.similar:
        first = (f"“{shortened(text, _LONGEST_SIMILAR)}”" for text in one.similar[:2])
        votes += f". {one.wordings - 1:,} similar: {'; '.join(first)}{'; …' * (one.wordings > 3)}"
    return Quote(one.text, figures, votes, id_[:_LONGEST_ID] * (id_ != one.text))


def split_by_other_groups(landscape: Landscape) -> dict[str, int]:
    """By id, the common verdicts that another number of groups finds divisive, and that number."""
    common = (*landscape.findings.agree, *landscape.findings.disagree)
    divisive = {id_: n for n, other in landscape.alternatives.items() for id_ in other.divisive}
    return {id_: divisive[id_] for id_ in common if id_ in divisive}


def meaning(landscape: Landscape) -> str:
    """What the percentages are."""
    if landscape.approval.is_complete:
        return "Everybody voted on everything. Percentages are the share who agreed, passes aside."
    return (
        "Percentages estimate the share who would agree if everyone were asked, passes aside, "
        "with a 95% interval in brackets."
    )


def positions(landscape: Landscape, ids: Sequence[str]) -> list[int]:
    return [landscape.position[id_] for id_ in ids]


def heard(group: Approval) -> NDArray[np.bool_]:
    """The statements on which a group has a figure: it voted, and most of it could have."""
    return group.heard & (2 * group.not_asked < group.size)


def with_interval(group: Approval, at: int) -> str:
    if 2 * group.not_asked[at] >= group.size:
        return "not asked" if group.not_asked[at] > 0.9 * group.size else "most not asked"
    if not group.heard[at]:
        return "few votes"
    return interval(group.estimate[at], group.low[at], group.high[at]).text


def highlights(landscape: Landscape) -> Block:
    """On a page, the first statement of each list."""
    cards = [
        {"title": title, "quote": said(landscape, at), "figures": _gist(landscape, at, kind)}
        for kind, title in _HIGHLIGHTS.items()
        for at in positions(landscape, getattr(landscape.findings, kind)[:1])
    ]
    return Widget("highlights", lambda: {"cards": cards}) if cards else None


def _gist(landscape: Landscape, at: int, kind: str) -> list[tuple[str, str, str]]:
    """The label, colour and figure of everyone's approval, or of the two furthest groups'."""
    counts = landscape.approval.is_complete
    if kind != "divisive":
        return [
            (
                "approval" if counts else "estimated approval",
                "ink",
                with_interval(landscape.approval, at),
            )
        ]
    groups = [
        (
            group.estimate[at],
            (
                f"in group {name}" + ", estimated" * (not counts),
                series_colour(number),
                with_interval(group, at),
            ),
        )
        for number, (name, group) in enumerate(landscape.by_group.items())
        if heard(group)[at]
    ]
    return [max(groups)[1], min(groups)[1]]


def group_cards(landscape: Landscape, show: int) -> Block:
    """Each opinion group, and what sets it apart."""
    cards, plain = [], list[Block]()
    for number, (name, group) in enumerate(landscape.by_group.items()):
        gap, who = landscape.differences[name].estimate, traits(landscape, number)
        chosen = positions(landscape, landscape.portraits[name].characteristic)
        marks = [
            {
                "quote": said(landscape, at),
                "more": gap[at] > 0,
                "own": with_interval(group, at),
                "others": percent(group.estimate[at] - gap[at]),
            }
            for at in chosen
        ]
        size = counted(group.size, "person", "people")
        colour = series_colour(number)
        cards.append({"name": name, "colour": colour, "size": size, "who": who, "traits": marks})
        plain.append(Card(f"Who is in group {name}", [who]))
        first = chosen[: ceil(show / 2)]
        for word, sign in {"more": 1, "less": -1}.items():
            quotes = [
                quote(landscape, at, landscape.by_group) for at in first if sign * gap[at] > 0
            ]
            plain.append(Card(f"Supported {word} by group {name} than by the rest", quotes))
    return Widget("groups", lambda: {"cards": cards}, plain) if cards else None


def clearest_of(landscape: Landscape, kind: str, show: int) -> Block:
    """The head of one of the `LISTS`, question by question."""
    lists = {
        question: positions(landscape, landscape.each_idea_once(found))
        for question, ids in landscape.questions.items()
        if (found := getattr(landscape.findings.among(ids), kind))
    }
    if not lists:
        return None
    each = max(_LISTED // len(lists), _LISTED_PER_QUESTION)
    drawn = [at for chosen in lists.values() for at in chosen[:each]][:_MOST_LISTED]
    whole = len(getattr(landscape.findings, kind))

    def fill() -> dict[str, object]:
        rest = f"These are {len(drawn)} of the clearest. The table below has all {whole:,}."
        rows = [(said(landscape, at), _approval_panel(landscape, at)) for at in drawn]
        counts = landscape.approval.is_complete
        key = "Approval" if counts else "Estimated approval, with its 95% interval"
        return {
            "rows": rows,
            "key": key,
            "note": rest if len(drawn) < sum(map(len, lists.values())) else None,
        }

    def figure() -> Chart:
        panels = [_approval_panel(landscape, at) for at in drawn]
        return Chart(LISTS[kind], panels, meaning(landscape), columns=2)

    plot = Plot(LISTS[kind].lower().replace(" ", "-"), figure)
    return Widget("quotes", fill, [*_quotes(landscape, lists, show, polis=kind == "agree"), plot])


def _quotes(
    landscape: Landscape, lists: Mapping[str | None, list[int]], show: int, *, polis: bool
) -> Iterator[Block]:
    consensus = landscape.polis_consensus
    for question, chosen in lists.items():
        quotes: list[Block] = [
            quote(landscape, at, landscape.by_group, f"; Polis {consensus[at]:.2f}" * polis)
            for at in chosen[:show]
        ]
        if len(chosen) > show:
            ideas = " different ideas" * any(said(landscape, at).similar for at in chosen)
            quotes.append(Note(f"These are the clearest {show} of {len(chosen):,}{ideas}."))
        yield from [Card(f"Question: {question}", quotes)] if question else quotes
    if polis:
        yield Note("The Polis figure is its group-informed consensus.")


def _approval_panel(landscape: Landscape, at: int) -> Panel:
    """One statement's approval among everyone and in each opinion group."""
    groups = {f"Group {name}": group for name, group in landscape.by_group.items()}
    rows = {"Everyone": landscape.approval, **groups}
    marks: list[Mark] = []
    for row, group in enumerate(rows.values()):
        if heard(group)[at]:
            estimate = plots.Estimates(group.estimate[at], group.low[at], group.high[at])
            marks += plots.interval(estimate, [row], series_colour(row - 1) if row else "muted")
    notes = [with_interval(row, at) for row in rows.values()]
    title, scale = said(landscape, at).text, Scale(percent=True, low=0, high=1, gaps=2)
    return Panel(scale.axis(), chart.rows(list(rows)), marks, title, notes, _ROW * len(rows))

"""The blocks that quote a consultation's statements."""

from typing import NamedTuple

from dissensus.landscape.result import Landscape
from dissensus.views.figures import consult as figures
from dissensus.views.figures.consult import heard, positions, with_interval
from dissensus.views.figures.palette import series_colour
from dissensus.views.pages.blocks import Block, Note, Widget
from dissensus.wording import counted, percent

_HIGHLIGHTS = {
    "agree": "Clearest common ground",
    "disagree": "Clearest rejection",
    "divisive": "Sharpest divide",
}
_TRAITS = 3


class Quote(NamedTuple):
    text: str
    language: str | None
    question: str | None
    agree: int
    disagree: int
    passes: int


def quote(landscape: Landscape, at: int) -> Quote:
    about, overall = landscape.consultation.details[at], landscape.approval
    votes = (int(count[at]) for count in (overall.agree, overall.disagree, overall.passes))
    return Quote(figures.wording_of(landscape, at), about.language, about.question, *votes)


def highlights(landscape: Landscape) -> Block:
    """The first statement of each list."""
    cards = [
        {"title": title, "quote": quote(landscape, at), "figures": _gist(landscape, at, kind)}
        for kind, title in _HIGHLIGHTS.items()
        for at in positions(landscape, getattr(landscape.findings, kind)[:1])
    ]
    return Widget("highlights", {"cards": cards}) if cards else None


def _gist(landscape: Landscape, at: int, kind: str) -> list[tuple[str, str, str]]:
    """The label, colour and figure of everyone's approval, or of the two furthest groups'."""
    if kind != "divisive":
        return [("estimated approval", "ink", with_interval(landscape.approval, at))]
    groups = [
        (
            group.estimate[at],
            (f"in group {name}, estimated", series_colour(number), with_interval(group, at)),
        )
        for number, (name, group) in enumerate(landscape.by_group.items())
        if heard(group)[at]
    ]
    return [max(groups)[1], min(groups)[1]]


def group_cards(landscape: Landscape) -> Block:
    """Each opinion group, and what sets it apart."""
    cards = [
        {
            "name": name,
            "colour": series_colour(number),
            "size": counted(group.size, "person", "people"),
            "traits": _traits(landscape, name),
        }
        for number, (name, group) in enumerate(landscape.by_group.items())
    ]
    return Widget("groups", {"cards": cards}) if cards else None


def _traits(landscape: Landscape, name: str) -> list[dict[str, object]]:
    group, gap = landscape.by_group[name], landscape.differences[name].estimate
    chosen = positions(landscape, landscape.findings.distinctive[name])
    if len(landscape.by_group) == 2:
        # What sets one of two apart sets the other apart too, so each lists what it favours.
        chosen = [at for at in chosen if gap[at] > 0] or chosen
    return [
        {
            "quote": quote(landscape, at),
            "more": gap[at] > 0,
            "own": with_interval(group, at),
            "others": percent(group.estimate[at] - gap[at]),
        }
        for at in chosen[:_TRAITS]
    ]


def clearest_of(landscape: Landscape, kind: str) -> list[Block]:
    """The head of one of the `LISTS`: counted votes beside each group's estimate."""
    chosen, whole = figures.clearest(landscape, kind), len(getattr(landscape.findings, kind))
    rows = [(quote(landscape, at), figures.approval_panel(landscape, at)) for at in chosen]
    rest = f"These are {len(chosen)} of the clearest. The table below has all {whole:,}."
    return [Widget("quotes", {"rows": rows}), Note(rest) if len(chosen) < whole else None]

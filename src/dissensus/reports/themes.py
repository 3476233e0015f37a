"""A consultation's themes: how each stands, and a statement or two that show it."""

from collections.abc import Iterator

from dissensus.hints import Hinted, Option
from dissensus.landscape.result import Landscape
from dissensus.landscape.themes import FIRM, Theme
from dissensus.reports import statements
from dissensus.reports.cells import Cell, Tag
from dissensus.reports.document import (
    Block,
    Card,
    ForAnalyst,
    ForReaders,
    Note,
    Section,
    Table,
    Widget,
)
from dissensus.wording import counted

_MEETING = {
    "meet": Tag("meet", "good"),
    "mostly meet": Tag("mostly meet", "good"),
    "mixed": Tag("meet and divide", "open"),
    "mostly divide": Tag("mostly divide", "bad"),
    "divide": Tag("divide", "bad"),
}
_SOURCES = {
    "given": "The statements by the themes that came with them.",
    "meaning": "The statements are sorted by a text model, and named in their own words.",
    "words": "The statements are sorted by the words that they share, and named in those words.",
}
_LOOSE = "A loose theme is a mixed lot: most of its statements lack the words of its name."


def themes_section(landscape: Landscape, show: int) -> Section | None:
    if not (themes := landscape.themes):
        return None
    basis = themes[0].basis if themes[0].basis in FIRM else "words"
    better = Option("encoder"), " sorts them by meaning, or give the statements a column “theme”."
    plain: list[Block] = [
        _table(landscape, 2 * show),
        ForReaders(lambda: [_card(landscape, theme) for theme in themes]),
    ]
    blocks: list[Block] = [
        Widget("themes", lambda: {"rows": [_row(landscape, theme) for theme in themes]}, plain),
        ForReaders(lambda: [Note(_LOOSE * any(theme.basis == "loose" for theme in themes))]),
        Note(_rewordings(landscape)),
        ForAnalyst([Note(Hinted("", *better))]) if basis == "words" else None,
    ]
    return Section("Themes", blocks, _SOURCES[basis])


def _rewordings(landscape: Landscape) -> str:
    if not (count := sum(map(len, landscape.rewordings.values()))):
        return ""
    return (
        f"{counted(count, 'statement is', 'statements are')} close to another in both words and "
        "votes. The lists show each such idea once."
    )


def _title(theme: Theme) -> str:
    return theme.name + " (loose)" * (theme.basis == "loose")


def _table(landscape: Landscape, limit: int) -> Table:
    header = ["Theme", "Statements", "Common ground", "Rejected", "Divisive", "The groups"]
    rows: list[list[Cell]] = [
        [
            _title(theme),
            len(theme.statements),
            theme.common_ground,
            theme.rejected,
            theme.divisive,
            _MEETING.get(theme.groups or "", "too few verdicts"),
        ]
        for theme in landscape.themes
    ]
    width = len(header) if landscape.by_group else -2
    return Table(header[:width], [row[:width] for row in rows], limit)


def _examples(landscape: Landscape, theme: Theme) -> Iterator[tuple[str, int]]:
    best, divisive = theme.best_supported, theme.most_divisive
    labels = {best: "Best supported", divisive: "Most divisive"}
    if best == divisive:
        labels[best] = "Best supported, and most divisive"
    ids = [id_ for id_ in labels if id_ is not None]
    yield from zip(map(labels.__getitem__, ids), statements.positions(landscape, ids), strict=True)


def _card(landscape: Landscape, theme: Theme) -> Card:
    blocks: list[Block] = []
    for label, at in _examples(landscape, theme):
        blocks += [f"{label}:", statements.quote(landscape, at, landscape.by_group)]
    return Card(_title(theme), blocks)


def _row(landscape: Landscape, theme: Theme) -> dict[str, object]:
    counts = {
        "common ground": theme.common_ground,
        "rejected": theme.rejected,
        "divisive": theme.divisive,
    }
    verdicts = [f"{count:,} {name}" for name, count in counts.items() if count]
    return {
        "name": _title(theme),
        "size": counted(len(theme.statements), "statement"),
        "verdicts": ", ".join(verdicts) or "no verdict",
        "groups": _MEETING.get(theme.groups or ""),
        "examples": [
            statements.excerpt(landscape, at, label) for label, at in _examples(landscape, theme)
        ],
    }

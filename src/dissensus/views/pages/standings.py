"""Standings on a page."""

from dissensus.views.pages.blocks import Block, Facts, Folded, Note, Section, Table
from dissensus.views.ranking.standings_text import Wording
from dissensus.wording import counted

_MOST_ASKS = 10


def ranks(words: Wording, shown: int = 30, *, rest: bool = True) -> list[Block]:
    """The first rows, and unless told otherwise the `rest` folded away."""
    standings = words.standings
    if standings.says_nothing:
        return []
    listed = list(standings)
    figures = range(2, 2 + len(words.columns) + (standings.chance is not None))
    tables: list[Block] = [Table(*words.table(listed[:shown]), right=figures)]
    if rest and (others := listed[shown:]):
        summary = counted(len(others), f"more {words.noun}")
        tables.append(Folded(summary, [Table(*words.table(others), right=figures)]))
    verdicts = {name: f"{len(standings.shortlist(name)):,}" for name in ("in", "undecided", "out")}
    counts = Facts(verdicts) if standings.top else None
    return [counts, words.undecided(), *tables, *map(Note, words.legend())]


def core(words: Wording) -> list[Block]:
    sentence = words.core()
    return (
        [sentence, Table(*words.core_table(most_names=40)), words.core_legend()] if sentence else []
    )


def asks(words: Wording) -> list[Section]:
    if not words.standings.asks:
        return []
    header, rows = words.asks(_MOST_ASKS)
    return [Section("Ask next", [Table(header, rows, right=[len(header) - 1])], words.effort())]

"""Standings on a page."""

from dissensus.views.pages.blocks import Block, Facts, Folded, Note, Section, Table
from dissensus.views.standings_text import Wording
from dissensus.wording import counted

_ROWS_UNFOLDED = 30
_MOST_ASKS = 10


def ranks(words: Wording) -> list[Block]:
    standings = words.standings
    if standings.says_nothing:
        return []
    listed = list(standings)
    figures = [0, *range(2, 2 + len(words.columns) + (standings.chance is not None))]
    rest = listed[_ROWS_UNFOLDED:]
    verdicts = {v: f"{len(standings.shortlist(v)):,}" for v in ("in", "undecided", "out")}
    return [
        Facts(verdicts) if standings.top else None,
        words.undecided(),
        Table(*words.table(listed[:_ROWS_UNFOLDED]), right=figures),
        Folded(counted(len(rest), f"more {words.noun}"), [Table(*words.table(rest), right=figures)])
        if rest
        else None,
        *map(Note, words.legend()),
    ]


def core(words: Wording) -> list[Block]:
    sentence = words.core()
    return [sentence, Table(*words.core_table(most_names=40))] if sentence else []


def asks(words: Wording) -> list[Section]:
    if not words.standings.asks:
        return []
    header, rows = words.asks(_MOST_ASKS)
    return [Section("Ask next", [Table(header, rows, right=[len(header) - 1])], words.effort())]

"""Standings in the terminal."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType

from dissensus.views.ranking.standings_text import Wording
from dissensus.views.terminal import heading, line, table

_MOST_TIERS = 40


def ranks(words: Wording, most: int | None) -> Iterator[RenderableType]:
    """At most so many rows, from the top. A long list stops at the last that could be chosen."""
    standings = words.standings
    listed = list(standings)
    if most is not None and len(listed) > most:
        listed = list(islice((one for one in listed if one.shortlist != "out"), most))
    header, rows = words.table(listed)
    figures = range(2, len(header) - (standings.top is not None))
    yield table(header, rows, right=[0, *figures])
    if rest := len(standings.items) - len(listed):
        yield line(f"… and {rest:,} more; --csv lists them all.")
    yield from (line(text, "dim") for text in words.legend())


def core(words: Wording) -> Iterator[RenderableType]:
    if sentence := words.core():
        header, rows = words.core_table(most_names=10)
        yield heading(sentence)
        yield table(header, rows[:_MOST_TIERS], right=[0])
        if len(rows) > _MOST_TIERS:
            yield line(f"… and {len(rows) - _MOST_TIERS:,} more rows; --json lists them all.")
        if legend := words.core_legend():
            yield line(legend, "dim")


def asks(words: Wording, most: int) -> Iterator[RenderableType]:
    if words.standings.asks:
        header, rows = words.asks(most)
        yield heading("Ask next")
        yield line(words.effort())
        yield table(header, rows, right=[len(header) - 1])

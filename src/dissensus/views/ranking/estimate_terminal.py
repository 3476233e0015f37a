"""What `rank` says beyond its tiers, in the terminal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType

from dissensus.ranking.report import SelectiveReport
from dissensus.views.ranking import estimate_text as say
from dissensus.views.ranking import standings_terminal
from dissensus.views.ranking.standings_text import Wording
from dissensus.views.terminal import heading, line

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate

_MOST_ROWS, _MOST_EXACT_ROWS = 60, 25
_MOST_ASKS = 5


def pair_by_pair(report: SelectiveReport) -> Iterator[RenderableType]:
    """A line or two, unless the ranges were asked for or the tiers fail to answer."""
    standings, claims = report.standings, say.exact_claims(report)
    if standings is None or not (claims or report.ranges):
        return
    words = Wording(standings)
    unanswered = report.top is not None and report.top_cut not in report.ranking.cuts
    further = standings.core and len(standings.core.tiers) > len(report.ranking.tiers)
    yield line()
    if claims:
        yield line(claims)
    if report.ranges or (unanswered and not report.estimate):
        yield from map(line, filter(None, [words.finding(), words.undecided()]))
        yield line()
        yield from standings_terminal.ranks(words, None if report.ranges else _MOST_EXACT_ROWS)
    else:
        tiers = words.core() if further and report.ranking.cuts else None
        yield line(" ".join(filter(None, [tiers, "--ranges shows each item's possible ranks."])))
    if further and (report.ranges or not report.ranking.cuts):
        yield from standings_terminal.core(words)


def estimates(estimate: "Estimate", *, everything: bool) -> Iterator[RenderableType]:
    words, standings = say.wording(estimate), estimate.standings
    yield heading(say.title(estimate))
    yield from map(
        line, filter(None, [words.finding(), words.undecided(), *say.cautions(estimate)])
    )
    if not standings.says_nothing:
        yield line()
        yield from standings_terminal.ranks(words, None if everything else _MOST_ROWS)
        if "Wins" in words.columns:
            yield line(say.WIN_SHARE, "dim")
        yield line(say.ASSUMPTION, "dim")
    if sentences := list(filter(None, [say.claims(estimate), say.leniency(estimate)])):
        yield line()
        yield from map(line, sentences)
    yield from standings_terminal.core(words)
    yield from standings_terminal.asks(words, _MOST_ASKS)

"""The terminal summary of a selective ranking."""

from collections.abc import Iterator
from itertools import compress, zip_longest

import numpy as np
from rich.console import RenderableType

from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.ranking.report import SelectiveReport
from dissensus.ranking.selective import SelectivePath
from dissensus.views.ranking import estimate_terminal, estimate_text
from dissensus.views.ranking import rank_sentences as say
from dissensus.views.terminal import heading, line, table
from dissensus.wording import counted, listing, number, percent

MOST_TIERS = 40
_MOST_NAMES = 20
_MOST_STEPS = 14


def reading(preferences: Preferences) -> Iterator[RenderableType]:
    """How the file was read: the opening lines of every summary of preferences."""
    yield line(preferences.reading)
    yield from (line(note, "dim") for note in preferences.notes)


def tier_names(tier: frozenset[str]) -> str:
    return listing(sorted(tier), most=_MOST_NAMES)


def summary(report: SelectiveReport) -> Iterator[RenderableType]:
    yield from reading(report.preferences)
    yield line()
    yield line(say.finding(report), "bold")
    yield from map(line, filter(None, [say.top(report), say.one_tier_cause(report)]))
    if report.ranking.cuts or not report.estimate:
        yield line()
        yield from _tiers(report)
    if sentences := list(filter(None, [say.winner(report), _most_overruled(report)])):
        yield line()
        yield from map(line, sentences)
    yield from estimate_terminal.pair_by_pair(report)
    if report.path.cuts:
        yield heading("The trade-off: overrule more voters, and more can be said")
        yield from _trade_off(report)
    if why := report.explanation:
        yield heading(f"{why.counts.first} and {why.counts.second}")
        yield from map(line, say.explanation(why, report.path.tally))
    if report.estimate:
        yield from estimate_terminal.estimates(report.estimate, everything=report.ranges)
    if withheld := estimate_text.withheld(report):
        yield line()
        yield line(withheld)


def _tiers(report: SelectiveReport) -> Iterator[RenderableType]:
    ranking = report.ranking
    if not ranking.cuts:
        yield table(["Tier", "Items"], [[1, tier_names(ranking.tiers[0])]], right=[0])
        return
    splits = [(number(cut.dissenters), number(report.limit.margin(cut))) for cut in ranking.cuts]
    rows = [
        [place, tier_names(tier), *(split or ("", ""))]
        for place, (tier, split) in enumerate(zip_longest(ranking.tiers[:MOST_TIERS], splits), 1)
        if tier
    ]
    yield table(["Tier", "Items", "Overruled", "Margin"], rows, right=[0, 2, 3])
    if len(ranking.tiers) > MOST_TIERS:
        yield line(f"… and {len(ranking.tiers) - MOST_TIERS:,} more tiers; --csv lists them all.")
    yield line()
    by_majority = report.limit.tau == report.path.spamaj.tau
    limit = "its majority" if by_majority else f"to τ = {say.tau_text(report.limit.tau)}"
    yield line("Items in one tier are not equal: the votes do not settle their order.", "dim")
    yield line(
        "Overruled: the most voters who oppose, tie or skip a pair across the split below.", "dim"
    )
    yield line(f"Margin: how many voters could change their answers and it keeps {limit}.", "dim")


def _most_overruled(report: SelectiveReport) -> str | None:
    preferences, counts = report.preferences, report.overruled
    voting = preferences.weights > 0
    if counts is None or not counts[voting].any():
        return None
    most = counts[voting].max()
    who = ""
    if not isinstance(preferences.voters, Numbered):
        names = compress(preferences.voters, voting & (counts == most))
        who = f": {listing(sorted(names), most=3)}"
    content = report.path.tally.voters(preferences.weights[counts == 0].sum())
    return (
        f"The tiers order {counted(report.ranking.comparisons, 'pair')}. "
        f"{say.of_voters(content, report.path.tally)} oppose none of them; "
        f"the most overruled oppose {most:,}{who}."
    )


def _trade_off(report: SelectiveReport) -> Iterator[RenderableType]:
    steps = report.path.steps
    current = max(place for place, step in enumerate(steps) if step.tau <= report.ranking.tau)
    spread = np.linspace(1, len(steps) - 1, min(len(steps), _MOST_STEPS) - 1).round().astype(int)
    places = sorted({0, current, *spread.tolist()})
    rows = [
        [
            number(steps[place].dissenters),
            say.tau_text(steps[place].tau),
            _sizes(report.path, place),
            percent(steps[place].abstention, 1),
            percent(steps[place].disagreement, 1),
            "← shown" if place == current else "",
        ]
        for place in places
    ]
    header = ["Overruled", "--tau", "Tier sizes", "Pairs left open", "Answers contradicted", ""]
    yield table(header, rows, right=[0, 1, 3, 4])
    if len(places) < len(steps):
        yield line(
            f"These are {len(places)} of {len(steps):,} steps; --json lists them all.", "dim"
        )


def _sizes(path: SelectivePath, place: int) -> str:
    sizes = [f"{len(tier):,}" for tier in path.at(path.steps[place].tau).tiers]
    return (
        " | ".join(sizes)
        if len(sizes) <= 7
        else f"{' | '.join(sizes[:4])} … ({len(sizes):,} tiers)"
    )

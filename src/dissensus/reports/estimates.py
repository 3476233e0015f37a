"""The report of estimates from sparse votes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dissensus.data.votes import in_natural_order
from dissensus.hints import Hinted, Option
from dissensus.ranking.estimates.covariates import SideBias
from dissensus.ranking.estimates.result import Estimate
from dissensus.ranking.standings import rank_range
from dissensus.reports import categories, leaderboard, plots
from dissensus.reports.basis import basis, uneven_means
from dissensus.reports.cells import NO_FIGURE, Amount, Cell, decimal, interval
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.document import (
    Block,
    Document,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.standings import Wording
from dissensus.wording import counted, level, listing, percent

_LEGEND = {
    "Rating": "Rating: on the Elo scale, where the average is 1000 and 400 more is ten to one.",
    "Wins": "Wins: the share of meetings with the other items that it would win; "
    "a tie counts half.",
}
_ASSUMPTION = (
    "These assume that who was asked what has nothing to do with their opinion of it, and describe "
    "the population that the voters stand for."
)
_OF_EXAMPLES = (
    "These describe all examples of the kind that were drawn. Ranks compare the items example by "
    "example, so they can be surer than the intervals of the means suggest."
)
_MOST_ROWS, _MOST_DRAWN = 60, 30


def report(estimate: Estimate) -> Document:
    headline = leaderboard.qualified(wording(estimate).finding(), estimate)
    blocks = [*leaderboard.opening(estimate), *sections(estimate, leading=True)]
    return Document("Estimates", headline, blocks)


def by_name(estimate: Estimate) -> list[Block]:
    """The figures where no order is supported, so listed that they suggest none."""
    if estimate.win_share is None:
        return []
    cells = zip(map(interval, *estimate.win_share), estimate.votes.tolist(), strict=True)
    figures = dict(zip(estimate.standings.items, cells, strict=True))
    rows: list[list[Cell]] = [[name, *figures[name]] for name in in_natural_order(figures)]
    table = Table(["Item", "Wins", "Votes"], rows)
    return [ForReaders(lambda: [table, Note("In the order of their names, which is no ranking.")])]


def wording(estimate: Estimate) -> Wording:
    columns: dict[str, Sequence[Cell]] = {}
    if estimate.win_share is not None and not estimate.standings.says_nothing:
        if estimate.in_pairs and estimate.rating:
            columns["Rating"] = list(map(partial(_bounded, digits=0), *estimate.rating))
        if mean := estimate.mean_score:
            digits = 1 if np.nanmax(np.abs(mean.estimate)) > 10 else 3
            columns["Mean"] = list(map(partial(_bounded, digits=digits), *mean))
        columns["Wins"] = list(map(interval, *estimate.win_share))
    columns["Votes"] = estimate.votes.tolist()
    vote = "comparison" if estimate.in_pairs else "vote"
    return Wording(estimate.standings, vote=vote, columns=columns)


def _bounded(estimate: float, low: float, high: float, digits: int) -> Amount:
    if np.isnan(estimate):
        return Amount(NO_FIGURE)
    middle, start, end = (f"{each:z.{digits}f}" for each in (estimate, low, high))
    ends = decimal(low, digits), decimal(high, digits)
    text = f"{middle} ({start}{'–' if low >= 0 else ' to '}{end})"
    return Amount(text, float(estimate), digits, ends=ends)


def sections(estimate: Estimate, *, leading: bool, table: Sequence[Block] = ()) -> list[Block]:
    """If they are `leading` the report, its headline has given the finding.

    A report that knows more of the items gives its own `table` of them.
    """
    words = wording(estimate)
    share = "over half" if estimate.tau is None else f"at least {percent(1 - estimate.tau)}"
    blocks: list[Block] = [
        None if leading else words.finding(),
        _unproven(estimate),
        *(Note(caution, warning=True) for caution in _cautions(estimate)),
        *(table or ranks(words, estimate, everything=False)),
        None
        if estimate.standings.says_nothing
        else Note(_OF_EXAMPLES if estimate.mean_score else _ASSUMPTION),
        *map(Note, _allowances(estimate)),
        Plot("estimates", lambda: _figure(estimate)),
        words.claims(f"{share} would prefer one item, in all these pairs together"),
        ForAnalyst([_leniency(estimate)]),
        *words.core_tiers(),
    ]
    source = "a model" if estimate.route == "model" else "each pair's own votes"
    sure = level(estimate.standings.confidence)
    lead = f"Estimates, not guarantees: from {source}, with {sure} confidence."
    return [
        Section("Estimates", blocks, lead),
        *leaderboard.sections(estimate),
        categories.section(estimate, lambda one: ranks(wording(one), one, everything=True)),
        words.asks(battles=estimate.battles),
    ]


def ranks(
    words: Wording, estimate: Estimate, *, everything: bool, only: int | None = None
) -> list[Block]:
    top = words.standings.top
    limit = _MOST_ROWS if top is None else min(top + _MOST_ROWS // 3, _MOST_ROWS)
    legend = f"Rank ranges and intervals are at {level(words.standings.confidence)} confidence."
    table = [
        block._replace(legend=" ".join([legend, *basis(estimate)]))
        if isinstance(block, Table)
        else block
        for block in words.ranks(None if everything else limit, only=only)
    ]
    return [*table, *(Note(text) for header, text in _LEGEND.items() if header in words.columns)]


def _unproven(estimate: Estimate) -> str | None:
    """What could have been found, so that silence is not taken for equality."""
    standings, wins, side = estimate.standings, estimate.win_share, estimate.side_bias
    pairs = len(standings) * (len(standings) - 1) // 2
    if estimate.testable_pairs is not None and estimate.testable_pairs < pairs:
        some = f"Only {estimate.testable_pairs:,}" if estimate.testable_pairs else "None"
        return (
            f"{some} of the {counted(pairs, 'pair')} had enough voters to be ordered even if they "
            "all agreed. The others are untested, not equal."
        )
    if not standings.says_nothing or not pairs or (side and not side.separable):
        return None
    if wins is None or np.isnan(wins.low).all():
        return "That does not show that they are equal."
    unplaced = int(np.isnan(wins.low).sum())
    rest = f", and {counted(unplaced, 'item')} had too few votes to be tested" * bool(unplaced)
    return (
        "That does not show that they are equal: the votes leave room for shares of wins from "
        f"{percent(np.nanmin(wins.low))} to {percent(np.nanmax(wins.high))}{rest}."
    )


def _between_equals(side: SideBias) -> str:
    """The share that the favoured side would win, or else the first."""
    shares = np.array([side.estimate, side.low, side.high], dtype=float)
    middle, low, high = 1 - shares[[0, 2, 1]] if side.favoured == "second" else shares
    return f"{middle:.0%} ({100 * low:.0f}–{100 * high:.0f})"


def _allowances(estimate: Estimate) -> Iterator[str]:
    side, fit = estimate.side_bias, estimate.fit
    if side and side.separable and not side.favoured:
        share = _between_equals(side)
        yield f"Between equal items the first side would win {share}. That is allowed for."
    if prompts := estimate.prompts:
        yield (
            f"The votes fall on {prompts.distinct:,} prompts or battles. Those that share one are "
            "not independent, and count for less."
        )
    if estimate.effective_voters is not None and not estimate.mean_score:
        yield Hinted(
            "The weights set each voter's say. As evidence, the voters are worth "
            f"{estimate.effective_voters:,.0f} of equal weight.",
            *("If each weight is a number of people, add ", Option("weights", "counts"), "."),
        )
    if fit and fit.fits is None and estimate.shares and estimate.standings.claims:
        yield "Too few pairs were answered by several voters to check how well the model fits."


def _cautions(estimate: Estimate) -> Iterator[str]:
    if estimate.one_voter:
        yield "One voter gave every answer, so the estimates describe that voter and nobody else."
    if uneven := uneven_means(estimate):
        yield uneven
    if estimate.unlinked:
        yield (
            f"The items fall into {estimate.unlinked:,} groups that no votes connect. "
            "The ranges allow for any group being far above the others, until some voters "
            "judge items from several groups."
        )
    if links := estimate.weak_links:
        vote = "comparison" if estimate.in_pairs else "vote"
        yield (
            f"The items fall into {links.groups:,} groups with only "
            f"{counted(links.votes, vote)} between them, so the ranges allow for much doubt about "
            f"which group is better. More {vote}s across the groups would narrow them most."
        )
    if (side := estimate.side_bias) and side.favoured:
        yield (
            f"The {side.favoured} side is favoured: between equal items it would win "
            f"{_between_equals(side)}. That is taken out of the estimates."
        )
    if side and not side.separable:
        yield (
            f"The first side won {percent(side.observed)}, but the same items kept to the same "
            "side, so a favoured side cannot be told from merit. Nothing is claimed that it could "
            "explain. Swap the sides in further comparisons; or, if voters saw them in random "
            "order, give the log as winners and losers."
        )
    if blocks := estimate.blocks:
        sizes = listing([f"{block.ballots:,}" for block in blocks])
        which = "A block" if len(blocks) == 1 else "Blocks"
        yield (
            f"{which} of {sizes} ballots {'is' if len(blocks) == 1 else 'are each'} nearly "
            f"identical, on {min(block.answers for block in blocks):,} answers or more. The "
            "estimates count a block as one voter, and the ranges also hold if all of it counts."
        )
    fit = estimate.fit
    if fit is None or fit.fits is not False:
        return
    misfit = (
        f"The model does not fit closely: pairs' own votes stray from it by about "
        f"{100 * (fit.departure or 0):.0f} points. The ranges are widened to allow for that."
    )
    if fit.cycles:
        misfit = (
            f"The model does not fit: majorities run in a circle among "
            f"{listing(sorted(fit.cycles[0]))}, so no order respects them all. "
            "The ranks are by average wins."
        )
    yield Hinted(misfit, Option("estimate", "pairs"), " needs no model.")


def _leniency(estimate: Estimate) -> str | None:
    by = estimate.leniency
    if not by or estimate.unlinked or estimate.weak_links or estimate.standings.says_nothing:
        return None
    order = sorted(by, key=lambda voter: (by[voter], voter))
    harsh, lenient = order[0], order[-1]
    return (
        f"Harshness is allowed for. On the same items, scores run from {by[harsh]:+.2g} "
        f"({harsh}) to {by[lenient]:+.2g} ({lenient})."
    )


def _figure(estimate: Estimate) -> Chart | None:
    """The intervals of the leading items, with their rank ranges: ratings for a log, else wins."""
    figures, standings = (
        estimate.rating if estimate.in_pairs else estimate.win_share,
        estimate.standings,
    )
    if figures is None or standings.says_nothing:
        return None
    items, order = standings.items, standings.order[:_MOST_DRAWN]
    leading = plots.Estimates(*np.array(figures)[:, order])
    scale = Scale("Rating") if estimate.in_pairs else Scale("Share of wins", percent=True)
    panel = plots.intervals([items[at] for at in order], {"": leading}, scale)
    panel = replace(panel, notes=[f"rank {rank_range(standings.at(at))}" for at in order])
    which = f"The first {len(order)} of {len(items):,} items. " * (len(order) < len(items))
    title = "Ratings and rank ranges" if estimate.in_pairs else "Estimated share of wins"
    caption = (
        f"{which}Each interval holds by itself, with {level(standings.confidence)} confidence."
    )
    return Chart(title, [panel], caption)

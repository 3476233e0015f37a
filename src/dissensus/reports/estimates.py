"""The report of estimates from sparse votes."""

from collections.abc import Iterator, Sequence

import numpy as np

from dissensus.hints import Hinted, Option
from dissensus.ranking.estimates.estimate import Estimate
from dissensus.reports import plots
from dissensus.reports.cells import Cell, interval
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.document import Block, Document, ForAnalyst, Note, Plot, Section
from dissensus.reports.standings import Wording
from dissensus.wording import listing, percent

_WIN_SHARE = (
    "Wins: the share of meetings with the other items that it would win; a tie counts half."
)
_ASSUMPTION = (
    "These assume that who was asked what has nothing to do with their opinion of it, and describe "
    "the population that the voters stand for."
)
_MOST_ROWS, _MOST_DRAWN = 60, 30


def report(estimate: Estimate) -> Document:
    return Document("Estimates", wording(estimate).finding(), sections(estimate, leading=True))


def wording(estimate: Estimate) -> Wording:
    columns: dict[str, Sequence[Cell]] = {}
    if estimate.win_share is not None and not estimate.standings.says_nothing:
        columns["Wins"] = list(map(interval, *estimate.win_share))
    columns["Votes"] = estimate.votes.tolist()
    vote = "comparison" if estimate.in_pairs else "vote"
    return Wording(estimate.standings, vote=vote, columns=columns)


def sections(estimate: Estimate, *, leading: bool, everything: bool = False) -> list[Block]:
    """If they are `leading` the report, its headline has given the finding."""
    words = wording(estimate)
    share = "over half" if estimate.tau is None else f"at least {percent(1 - estimate.tau)}"
    blocks: list[Block] = [
        None if leading else words.finding(),
        *(Note(caution, warning=True) for caution in _cautions(estimate)),
        *words.ranks(None if everything else _MOST_ROWS),
        Note(_WIN_SHARE) if "Wins" in words.columns else None,
        None if estimate.standings.says_nothing else Note(_ASSUMPTION),
        Plot("estimates", lambda: _win_shares(estimate)),
        words.claims(f"{share} would prefer one item, in all these pairs together"),
        ForAnalyst([_leniency(estimate)]),
        *words.core_tiers(),
    ]
    source = "a model" if estimate.route == "model" else "each pair's own votes"
    level = percent(estimate.standings.confidence)
    lead = f"Estimates, not guarantees: from {source}, with {level} confidence."
    return [Section("Estimates", blocks, lead), words.asks()]


def _cautions(estimate: Estimate) -> Iterator[str]:
    if estimate.one_voter:
        yield "One voter gave every answer, so the estimates describe that voter and nobody else."
    if estimate.unlinked:
        yield (
            f"The items fall into {estimate.unlinked:,} groups that no votes connect. "
            "The ranges allow for any group being far above the others, until some voters "
            "judge items from several groups."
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
    if not by or estimate.unlinked or estimate.standings.says_nothing:
        return None
    order = sorted(by, key=lambda voter: (by[voter], voter))
    harsh, lenient = order[0], order[-1]
    return (
        f"Harshness is allowed for. On the same items, scores run from {by[harsh]:+.2g} "
        f"({harsh}) to {by[lenient]:+.2g} ({lenient})."
    )


def _win_shares(estimate: Estimate) -> Chart | None:
    """The intervals of the leading items."""
    if estimate.win_share is None or estimate.standings.says_nothing:
        return None
    items, order = estimate.standings.items, estimate.standings.order[:_MOST_DRAWN]
    leading = plots.Estimates(*np.array(estimate.win_share)[:, order])
    scale = Scale("Share of wins", percent=True)
    panel = plots.intervals([items[at] for at in order], {"": leading}, scale)
    which = f"The first {len(order)} of {len(items):,} items. " * (len(order) < len(items))
    return Chart("Estimated share of wins", [panel], f"{which}Each interval holds by itself.")

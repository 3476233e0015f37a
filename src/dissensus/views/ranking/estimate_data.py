"""What `rank` says beyond its tiers, as JSON and as CSV."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from dissensus import progress
from dissensus.ranking.report import SelectiveReport
from dissensus.ranking.standings import Standings
from dissensus.views.ranking import standings_data

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate, Interval

_MOST_ITEMS_WITH_SHARES = 100


def exact_document(standings: Standings) -> dict[str, object]:
    items = [{"item": one.item, **standings_data.standing_document(one)} for one in standings]
    return {"items": items, **standings_data.pairs_document(standings)}


def document(estimate: "Estimate") -> dict[str, object]:
    standings, fit, wins = estimate.standings, estimate.fit, estimate.win_share
    order = standings.order
    items = [
        {
            "item": standings.items[at],
            "votes": estimate.votes[at],
            "win_share": wins and _interval(wins, at),
            **standings_data.standing_document(standings.at(at)),
        }
        for at in order
    ]
    few = len(order) <= _MOST_ITEMS_WITH_SHARES
    return {
        "route": estimate.route,
        "fit": fit
        and {"fits": fit.fits, "departure": fit.departure, "cycles": map(sorted, fit.cycles)},
        "one_voter": estimate.one_voter,
        "unlinked": estimate.unlinked,
        "items": items,
        **standings_data.estimated_document(standings),
        "leniency": estimate.leniency and dict(sorted(estimate.leniency.items())),
        "shares": _interval(estimate.shares, np.ix_(order, order)) if few else None,
    }


def _interval(interval: "Interval", at: object) -> dict[str, object]:
    return {name: column[at] for name, column in interval._asdict().items()}


def csv_columns(report: SelectiveReport) -> Iterator[tuple[str, dict[str, object]]]:
    if report.standings is not None:
        yield from standings_data.csv_columns(report.standings)
    if (estimate := report.estimate) is None:
        return
    for title, cells in standings_data.csv_columns(estimate.standings):
        yield title if title.startswith("ask_") else f"estimated_{title}", cells
    for suffix, column in zip(["", "_low", "_high"], estimate.win_share or (), strict=False):
        yield (
            f"estimated_win_share{suffix}",
            dict(zip(estimate.standings.items, column, strict=True)),
        )


def pairs_table(report: SelectiveReport) -> tuple[list[str], Iterator[Sequence[object]]]:
    """A row for every ordered pair: its votes, and what is claimed and estimated."""
    tally, estimate = report.path.tally, report.estimate
    matrices: dict[str, np.ndarray] = {}
    if report.standings is not None and report.standings.claims is not None:
        matrices["claimed"] = report.standings.claims.above
    if estimate is not None and estimate.standings.claims is not None:
        titles = ["estimated_share", "estimated_share_low", "estimated_share_high"]
        matrices |= zip(titles, estimate.shares, strict=True)
        matrices["estimated_claim"] = estimate.standings.claims.above

    def rows() -> Iterator[Sequence[object]]:
        order = sorted(range(len(tally.items)), key=tally.items.__getitem__)
        for i, j in progress.track(permutations(order, 2), "Listing pairs", 2 * tally.pair_count):
            counts = tally.between(tally.items[i], tally.items[j])
            votes = counts.prefer_first, counts.prefer_second, counts.tied, counts.blank
            yield counts.first, counts.second, *votes, *(cells[i, j] for cells in matrices.values())

    return ["first", "second", "prefer_first", "prefer_second", "tied", "blank", *matrices], rows()

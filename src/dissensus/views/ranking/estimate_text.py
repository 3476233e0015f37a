"""What `rank` says beyond its tiers, in words, for the terminal and for pages."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dissensus.ranking.report import SelectiveReport
from dissensus.ranking.standings import MOST_ITEMS_UNASKED
from dissensus.views.ranking.rank_sentences import of_voters
from dissensus.views.ranking.standings_text import Wording, interval_cells
from dissensus.wording import listing, number, percent

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate

WIN_SHARE = "Wins: the share of meetings with the other items that it would win; a tie counts half."
ASSUMPTION = (
    "These assume that who was asked what has nothing to do with their opinion of it, and describe "
    "the population that the voters stand for."
)


def title(estimate: "Estimate") -> str:
    source = "a model" if estimate.route == "model" else "each pair's own votes"
    level = percent(estimate.standings.confidence)
    return f"Estimates, not guarantees: from {source}, with {level} confidence"


def wording(estimate: "Estimate") -> Wording:
    items, columns = estimate.standings.items, {}
    if estimate.win_share is not None and not estimate.standings.says_nothing:
        columns["Wins"] = dict(zip(items, interval_cells(*estimate.win_share), strict=True))
    columns["Votes"] = dict(zip(items, map(number, estimate.votes), strict=True))
    return Wording(
        estimate.standings, vote="comparison" if estimate.in_pairs else "vote", columns=columns
    )


def claims(estimate: "Estimate") -> str | None:
    share = "over half" if estimate.tau is None else f"at least {percent(1 - estimate.tau)}"
    return wording(estimate).claims(f"{share} would prefer one item, in all these pairs together")


def exact_claims(report: SelectiveReport) -> str | None:
    """Pairwise claims, if they say more than the tiers."""
    standings, tally = report.standings, report.path.tally
    if standings is None or len(standings.claims or ()) <= report.ranking.comparisons:
        return None
    allowed = of_voters(tally.voters(int(report.ranking.tau * tally.total)), tally)
    return f"Pair by pair, {Wording(standings).claims(f'each overrules at most {allowed}')}"


def cautions(estimate: "Estimate") -> Iterator[str]:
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
    if fit.cycles:
        names = listing(sorted(fit.cycles[0]))
        yield (
            f"The model does not fit: majorities run in a circle among {names}, so no order "
            "respects them all. The ranks are by average wins; --estimate pairs needs no model."
        )
    else:
        yield (
            f"The model does not fit closely: pairs' own votes stray from it by about "
            f"{100 * (fit.departure or 0):.0f} points. The ranges are widened to allow for that; "
            "--estimate pairs needs no model."
        )


def leniency(estimate: "Estimate") -> str | None:
    by = estimate.leniency
    if not by or estimate.unlinked or estimate.standings.says_nothing:
        return None
    order = sorted(by, key=lambda voter: (by[voter], voter))
    harsh, lenient = order[0], order[-1]
    return (
        f"Harshness is allowed for. On the same items, scores run from {by[harsh]:+.2g} "
        f"({harsh}) to {by[lenient]:+.2g} ({lenient})."
    )


def withheld(report: SelectiveReport) -> str | None:
    force = "--estimate model makes them all the same."
    if report.withheld == "only_counts":
        return "No estimates: they need each ballot, and a folder of shards leaves only counts."
    if report.withheld == "too_many_items":
        return f"Estimates are not made unasked for over {MOST_ITEMS_UNASKED:,} items; {force}"
    if report.withheld == "chosen_blanks":
        return (
            "No estimates: some items have far more answers than others, so voters seem to have "
            f"chosen what to leave blank. {force}"
        )
    return None

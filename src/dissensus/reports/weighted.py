"""The report for sharing where voters have weights of their own.

Whoever knows the weights can tell from an exact sum who is in it. So this gives the result, and
shares only in bands that are at least as wide as the heaviest voter; or none, if that is too wide.
"""

from dataclasses import replace
from itertools import combinations

from dissensus.choosing.result import Choice
from dissensus.data.preferences import Preferences
from dissensus.ranking.comparison import TITLES, Comparison
from dissensus.ranking.explain import Explanation
from dissensus.ranking.result import SelectiveResult
from dissensus.ranking.selective import SelectivePath
from dissensus.ranking.strict import StrictPath
from dissensus.ranking.tally import Tally
from dissensus.ranking.tiers import Ranking
from dissensus.reports import choose, counts, lead, leaderboard
from dissensus.reports.cells import Amount, Cell
from dissensus.reports.compare import rankings
from dissensus.reports.document import Block, Document, Note, Section, Table

_BANDS = (2, 5, 10)  # percent
_MOST_PAIRED = 12
_PAIRS = "Head to head"
_ONE_DECIDES = (
    "One voter has over half of the weight and outvotes all the others together, so the result "
    "shows how that voter voted."
)
_WITHHELD = (
    "These voters have unequal weights, so exact sums would show how each of them voted. {} "
    "Whoever made this report has the exact figures."
)


def report(result: object, full: Document, preferences: Preferences) -> Document:
    """In place of the `full` report. It takes from that only what is named here."""
    heaviest = 100 * int(preferences.weights.max()) / int(preferences.weights.sum())
    band = next((width for width in _BANDS if width >= heaviest), None)
    headline, sections = _finding(result, full, band)
    banded = any(isinstance(it, Section) and it.title == _PAIRS for it in sections)
    shown = f"Shares are given in bands of {band} points." if banded else "They are withheld."
    blocks = [
        Note(_WITHHELD.format(shown), warning=True),
        Note(_ONE_DECIDES, warning=True) if heaviest > 50 else None,
        *sections,
    ]
    return replace(full, headline=headline, blocks=blocks)


def _finding(result: object, full: Document, band: int | None) -> tuple[str, list[Block]]:
    match result:
        case Comparison():
            return full.headline, [rankings(result)]
        case SelectivePath():
            return _tiers(result.spamaj, band)
        case StrictPath():
            return _tiers(result.at(), band)
        case SelectiveResult():
            headline = leaderboard.qualified(lead.headline(result, figures=False), result.estimate)
            return headline, _ranked(result, band)
        case Choice():
            return full.headline, choose.without_figures(result)
        case Ranking():
            return _tiers(result, band)
        case Explanation():
            together = "share a tier" if result.share_a_tier else "are in different tiers"
            return f"{result.counts.first} and {result.counts.second} {together}.", []
    raise TypeError(f"{type(result).__name__} has no report without sums")


def _ranked(result: SelectiveResult, band: int | None) -> list[Block]:
    if (estimate := result.estimate) and result.listing.estimated and band:
        return [lead.set_apart(result), *lead.estimated(result, estimate, figures=False)]
    if result.tiers_answer or not result.leader.basis:
        return _tiers(result, band)[1]
    preferences, listing = result.tally.preferences, result.listing
    columns: counts.Columns = {"Place": listing.places.tolist(), "Item": counts.labels(preferences)}
    placed = [at for at in listing.order if not listing.set_apart[at]]
    table, *_ = counts.table(columns | counts.about_columns(preferences), placed, result.counts)
    return [lead.set_apart(result), Section("The ranking", [table]), *_tiers(result, band)[1][1:]]


def _tiers(ranking: Ranking, band: int | None) -> tuple[str, list[Block]]:
    rule = f" by {TITLES[ranking.method]}" if ranking.method in TITLES else ""
    headline = f"{lead.leaders(ranking.tiers[0])}{rule}."
    if len(ranking.tiers) == 1:
        headline = f"No item stands above the rest{rule}."
    rows: list[list[Cell]] = [[n, tier] for n, tier in enumerate(ranking.listed_tiers, 1)]
    leading = [name for tier in ranking.listed_tiers for name in tier][:_MOST_PAIRED]
    about = "The share of the weight behind each side, among the leading items."
    return headline, [
        Section("The ranking", [Table(["Tier", "Items"], rows)]),
        Section(_PAIRS, [_pairs(ranking.tally, leading, band)], about) if band else None,
    ]


def _pairs(tally: Tally, items: list[str], band: int) -> Table:
    def share(first: str, second: str) -> Amount:
        units = int(tally.wins[tally.position(first), tally.position(second)])
        low = min(100 * units // (band * tally.total) * band, 100 - band)
        return Amount(f"{low}–{low + band}%", low)

    rows: list[list[Cell]] = [[a, b, share(a, b), share(b, a)] for a, b in combinations(items, 2)]
    return Table(["Item", "Against", "For the item", "For the other"], rows)

"""The report of a comparison of methods."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from itertools import accumulate, count, pairwise

import numpy as np
from numpy.typing import NDArray

from dissensus.ranking.comparison import RULES, TITLES, Comparison, MethodFigures, Place
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.robustness import SHARE
from dissensus.ranking.tiers import Ranking
from dissensus.reports import chart, plots
from dissensus.reports.cells import Amount, Cell, share
from dissensus.reports.chart import Box, Chart, Line, Mark, Panel, Scale
from dissensus.reports.document import (
    Block,
    Document,
    Folded,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.palette import series_colour
from dissensus.reports.rules import proof, tie_break
from dissensus.reports.sides import cautioned
from dissensus.wording import counted, listing, percent

_METHODS = (
    "Five standard rules order the items however close the vote. Three selective rankings (SPA) "
    "split them only where few enough voters dissent."
)
_CLAIMS_LEGEND = (
    "SPA0, SPAmin, SPAmaj: the selective tiers at no dissent, the least that splits, and any "
    "minority.",
    "Disagreement: the share of answers about pairs that are contradicted, in all and for the "
    "median voter.",
    "Abstention: pairs left open. Dissent: the most voters who oppose, tie or skip a ranked pair.",
)
_FRAGILITY_LEGEND = (
    "Each cell: the median after drops / the worst after flips, as a share of all pairs.",
    "Specified: left open before, ordered after. New top: the share of repeats with another top "
    "tier.",
)
# From the method that keeps closest to the answers, to the one that claims least.
_COLUMNS = ("kemeny", "bioconsert", "copeland", "mc4", "borda", "spamaj", "spamin", "spa0")
_MOST_PLACES = 12
_ROW = 36  # pixels
_FLAT = 0.2  # how far a line runs level on each side of its dot, in columns


def report(comparison: Comparison) -> Document:
    methods, exact = comparison.methods.items(), comparison.methods["kemeny"].ranking
    lines = list(rankings(comparison).blocks)
    if isinstance(exact, KemenyRanking):
        lines.append(Note(" ".join(["Kemeny:", proof(exact), *tie_break(exact)])))
    claims: list[Block] = [
        Plot("metrics", lambda: _metrics(comparison)),
        Table(
            ["Method", "Tiers", "Top", "Disagreement", "Median", "Abstention", "Dissent"],
            [[TITLES[name], *_claims(method)] for name, method in methods],
            main=True,
        ),
        *map(Note, _CLAIMS_LEGEND),
    ]
    fragility: list[Block] = [
        Table(
            ["Method", "Inverted", "Specified", "Abstained", "New top"],
            [[TITLES[name], *_fragility(method)] for name, method in methods],
        ),
        *map(Note, [*_FRAGILITY_LEGEND, _proofs(comparison)]),
    ]
    sections = [
        replace(rankings(comparison), blocks=lines),
        Section("Claims and costs", claims, "What each method claims, and whom it overrules."),
        Section("Fragility", fragility, _perturbation(comparison)),
    ]
    preferences = comparison.preferences
    document = Document("Methods compared", _headline(comparison), sections, preferences)
    return cautioned(document, preferences)


def rankings(comparison: Comparison) -> Section:
    drawn = Plot("rankings", lambda: _rankings(comparison))
    words = Folded("The top places in words", [_place_table(comparison)])
    return Section("The rankings", [drawn, words], _METHODS)


def _headline(comparison: Comparison) -> str:
    """Which of the first places depend on the standard rule that is chosen."""
    places = comparison.places
    open_places = [place.place for place in places if place.depends_on_rule]
    if not open_places:
        return f"All five rules agree on the top {counted(len(places), 'place')}."
    noun, verb = ("Place", "depends") if len(open_places) == 1 else ("Places", "depend")
    sentence = f"{noun} {listing(open_places, most=10)} {verb} on the rule chosen."
    if len(open_places) == len(places) > 2:
        sentence = f"Each of the top {len(places)} places depends on the rule chosen."
    holders = places[0].holders
    first = min(holders.values(), key=lambda tier: (len(tier), -[*holders.values()].count(tier)))
    rules = [TITLES[rule] for rule in RULES if holders[rule] == first]
    subject = "All five rules" if len(rules) == len(RULES) else listing(rules)
    verb = "put" if len(rules) > 1 else "puts"
    return f"{subject} {verb} {listing(sorted(first), most=3)} first. {sentence}"


def _perturbation(comparison: Comparison) -> str:
    return (
        f"{percent(SHARE)} of the answers about pairs were dropped, or flipped, at random, "
        f"{counted(comparison.repeats, 'time')} each (seed {comparison.seed})."
    )


def _proofs(comparison: Comparison) -> str:
    """How many of the perturbed Kemeny rankings are known to be optimal."""
    proved, repeats = comparison.proved, comparison.repeats
    sentence = (
        f"Kemeny was proved in {proved['drop']:,} of {repeats:,} repeats with drops "
        f"and {proved['flip']:,} of {repeats:,} with flips"
    )
    rest = "; the rest use the best ranking found" if min(proved.values()) < repeats else ""
    return f"{sentence}{rest}."


def _place_table(comparison: Comparison) -> Table:
    def holders(place: Place, rule: str) -> Cell:
        tier = place.holders[rule]
        if len(tier) == len(comparison.preferences.items) > 1:
            return "all tied"
        above = comparison.places[place.place - 2].holders[rule] if place.place > 1 else None
        return "the same tie" if tier == above else sorted(tier)

    rows: list[list[Cell]] = [
        [f"{place.place}{' ≠' * place.depends_on_rule}", *(holders(place, rule) for rule in RULES)]
        for place in comparison.places
    ]
    return Table(["Place", *(TITLES[rule] for rule in RULES)], rows)


def _claims(method: MethodFigures) -> list[Cell]:
    rates = method.disagreement, method.median_disagreement, method.abstention, method.dissent
    return [method.tiers, method.top_items, *(share(rate, 1) for rate in rates)]


def _fragility(method: MethodFigures) -> Iterator[Amount]:
    both = zip(astuple(method.drop), astuple(method.flip), (1, 1, 1, 0), strict=True)
    for drop, flip, digits in both:
        yield Amount(f"{percent(drop, digits)} / {percent(flip, digits)}", flip)


def _rankings(comparison: Comparison) -> Chart:
    """The first paper's Figure 5."""
    ranked = [comparison.methods[name].ranking for name in _COLUMNS]
    items = ranked[0].tally.items
    shown = min(len(items), _MOST_PLACES)
    places = _places([comparison.methods["borda"].ranking, *ranked])[1:]
    followed = np.flatnonzero((places[: len(RULES)] < shown).any(axis=0))
    followed = followed[np.argsort(places[0, followed])]
    tiers = np.array([ranking.tier_of for ranking in ranked[: len(RULES)]])
    marks: list[Mark] = [
        box for column, ranking in enumerate(ranked) for box in _ties(ranking, column, shown)
    ]
    series = count()
    for item in followed:
        # As in `Place`, an item holds the same places only if its whole tier does.
        above, level = ((test(tiers, tiers[:, [item]])).sum(axis=1) for test in (np.less, np.equal))
        steady = len({*zip(above, level, strict=True)}) == 1
        marks += _thread(items[item], places[:, item], shown, None if steady else next(series))
    names = [f"{place}. {items[item]}" for place, item in enumerate(followed[:shown], 1)]
    caption = (
        "Each line follows an item, named where Kemeny puts it, and is coloured if its place "
        "depends on the standard rule. A shaded block is one tier, with no order inside it: "
        "its items are listed by Borda's scores."
    )
    if shown < len(items):
        names.append("lower")
        caption += f" These are {shown} of {len(items):,} places; the key names any late entrants."
    x = chart.columns([TITLES[name] for name in _COLUMNS])
    panel = Panel(x, chart.rows(names), marks, height=_ROW * len(names))
    return Chart("The same votes, ranked eight ways", [panel], caption)


def _places(ranked: Sequence[Ranking]) -> NDArray[np.intp]:
    """By method and item, a row of its own. In a tier, lines keep the order that they came in."""
    items = ranked[0].tally.items
    places = [np.argsort(sorted(range(len(items)), key=items.__getitem__))]
    for ranking in ranked:
        places.append(np.argsort(np.lexsort((places[-1], ranking.tier_of))))
    return np.array(places[1:])


def _ties(ranking: Ranking, column: int, shown: int) -> Iterator[Box]:
    for start, stop in pairwise([0, *accumulate(map(len, ranking.tiers))]):
        if start < shown and stop - start > 1:
            down = (start - 0.42, min(stop, shown + 1) - 0.58)
            yield Box((column - 0.27, column + 0.27), down, colour="wash")


def _thread(name: str, places: NDArray[np.intp], shown: int, series: int | None) -> list[Mark]:
    """An item's line, grey unless it is a numbered series. The legend names a late entrant."""
    columns, rows, key = np.arange(len(places)), places.clip(max=shown), f"item-{places[0]}"
    entrant = rows[0] == shown
    x = np.column_stack([columns - _FLAT, columns + _FLAT]).ravel()
    x[0], x[-1] = 0 if entrant else -0.5, columns[-1]
    stops = plots.Points(columns, np.where(rows < shown, rows, np.nan), [name] * len(rows))
    colour = "quiet" if series is None else series_colour(series)
    dots = replace(plots.dots(stops, series or 0, name if entrant else ""), colour=colour, key=key)
    return [Line(x, np.repeat(rows, 2), colour=colour, key=key), dots]


def _metrics(comparison: Comparison) -> Chart:
    methods = comparison.methods.values()
    rates = {
        "Answers contradicted": [method.disagreement for method in methods],
        "Pairs left open": [method.abstention for method in methods],
        "Pairs reversed by flips, at worst": [method.flip.inversions for method in methods],
    }
    names = [TITLES[name] for name in comparison.methods]
    panels = [
        plots.bars(names, {"": np.array(values, float)}, Scale(percent=True, gaps=3), title)
        for title, values in rates.items()
    ]
    caption = "A pair that is left open contradicts nobody, and cannot be reversed."
    return Chart("What each method gives up", panels, caption, columns=3)

"""The findings of the standard rules in plain words, for the terminal and for pages."""

from collections.abc import Iterator

from dissensus.ranking.comparison import TITLES, Comparison
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.robustness import SHARE
from dissensus.ranking.scoring import TELEPORT
from dissensus.ranking.tiers import Ranking
from dissensus.wording import counted, listing, number, percent

TIE_BREAK = "the first found, in an order of the items that comes from the counts"
MEANINGS = {
    "borda": "Score: pairwise preferences won, minus those lost.",
    "copeland": "Score: head-to-head victories, minus defeats.",
    "mc4": "Score: the time that a walk towards head-to-head winners spends on the item "
    f"(teleport {float(TELEPORT)}).",
    "kemeny": "Cost: how many of the voters' answers about pairs differ from the ranking.",
}
MEANINGS["bioconsert"] = MEANINGS["kemeny"]


def finding(ranking: Ranking) -> str:
    tiers = f"{counted(len(ranking.tiers), 'tier')} by {TITLES[ranking.method]}"
    if ranking.disagreement is None:
        return f"{tiers}."
    return f"{tiers}, contradicting {percent(ranking.disagreement, 1)} of the answers about pairs."


def proof(ranking: KemenyRanking) -> str:
    cost, kind = number(ranking.cost), "strict order" if ranking.strict else "ranking"
    if ranking.optimal:
        return f"Cost {cost}, proved optimal: no {kind} costs less."
    bound = f"Cost {cost}, not proved: the best {kind} costs at least {number(ranking.lower_bound)}"
    if ranking.method == "bioconsert":
        return f"{bound}. --method kemeny looks for a proof."
    stopped = " The time limit cut the search short, so another run may differ."
    return f"{bound} (a gap of {100 * ranking.gap:.2g}%).{stopped * ranking.timed_out}"


def tie_break(ranking: KemenyRanking) -> Iterator[str]:
    if len(ranking.tally.items) == 1:
        return
    if ranking.movable:
        names = listing(sorted(ranking.movable), most=5)
        yield f"Other rankings cost the same: {names} could each go elsewhere."
    yield f"Of rankings that cost the same, this is {TIE_BREAK}."
    if ranking.by_name:
        names = listing(sorted(ranking.by_name), most=5)
        yield f"{names} each have the same record as another item, so names broke the tie."


def top_places(comparison: Comparison) -> str:
    """Which of the first places depend on the standard rule that is chosen."""
    places = comparison.places
    open_places = [place.place for place in places if place.depends_on_rule]
    if not open_places:
        return f"All five rules agree on the top {counted(len(places), 'place')}."
    verb = ("Place", "depends") if len(open_places) == 1 else ("Places", "depend")
    sentence = f"{verb[0]} {listing(open_places, most=10)} {verb[1]} on the rule chosen."
    if places[0].depends_on_rule:
        return sentence
    return f"All five rules put {listing(sorted(places[0].holders['borda']))} first. {sentence}"


def perturbation(comparison: Comparison) -> str:
    return (
        f"{percent(SHARE)} of the answers about pairs were dropped, or flipped, at random, "
        f"{counted(comparison.repeats, 'time')} each (seed {comparison.seed})."
    )


def proofs(comparison: Comparison) -> str:
    """How many of the perturbed Kemeny rankings are known to be optimal."""
    proved, repeats = comparison.proved, comparison.repeats
    sentence = (
        f"Kemeny was proved in {proved['drop']:,} of {repeats:,} repeats with drops "
        f"and {proved['flip']:,} of {repeats:,} with flips"
    )
    rest = "; the rest use the best ranking found" if min(proved.values()) < repeats else ""
    return f"{sentence}{rest}."

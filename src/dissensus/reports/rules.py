"""The report of a ranking by a standard rule or by strict selection."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, zip_longest

import numpy as np

from dissensus.hints import Hinted, Option
from dissensus.ranking.comparison import TITLES
from dissensus.ranking.kemeny.result import TIE_BREAK, KemenyRanking
from dissensus.ranking.scoring import TELEPORT, ScoredRanking
from dissensus.ranking.selective import selective, weakest_support
from dissensus.ranking.strict import TAU_MEANING, StrictPath, StrictRanking
from dissensus.ranking.tiers import Ranking
from dissensus.reports import counts, plots
from dissensus.reports.cells import Amount, Cell
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.document import (
    Beside,
    Block,
    Document,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.lead import leaders
from dissensus.reports.path import head_to_head, slider, trade_off, voters_cell, votes_on
from dissensus.reports.rank import MOST_TIERS
from dissensus.reports.sides import cautioned
from dissensus.wording import counted, listing, number, percent

_MEANINGS = {
    "borda": "Score: pairwise preferences won, minus those lost.",
    "copeland": "Score: head-to-head victories, minus defeats.",
    "mc4": "Score: the time that a walk towards head-to-head winners spends on the item "
    f"(teleport {float(TELEPORT)}).",
    "kemeny": "Cost: how many of the voters' answers about pairs differ from the ranking.",
}
_MEANINGS["bioconsert"] = _MEANINGS["kemeny"]
_FRAGILE = "This rule orders items however close the vote; `compare` shows how fragile that is."
_MOST_DRAWN = 12


def report(ranking: Ranking | StrictPath) -> Document:
    chosen = ranking.at() if isinstance(ranking, StrictPath) else ranking
    document = _strict(chosen) if isinstance(chosen, StrictRanking) else _by_rule(chosen)
    return cautioned(document, chosen.tally.preferences) if len(chosen.tiers) > 1 else document


def _by_rule(ranking: Ranking) -> Document:
    rule = TITLES[ranking.method]
    headline = f"{leaders(tuple(ranking.listed_tiers[0]))} by {rule}."
    if len(ranking.tiers) == 1:
        headline = f"{rule} puts no item above another."
    dissent = _dissent_by_split(ranking)
    table: list[Block] = [
        Beside([_table(ranking, dissent), Plot("overruled", lambda: _overruled(ranking, dissent))]),
        Note(_MEANINGS[ranking.method]),
        ForAnalyst([Note(_FRAGILE)]),
    ]
    blocks: list[Block] = [
        _finding(ranking),
        *(
            [proof(ranking), " ".join(tie_break(ranking))]
            if isinstance(ranking, KemenyRanking)
            else []
        ),
        _why(ranking),
        Section("The ranking", table),
        _counts(ranking),
        ForReaders(lambda: _majority(ranking)),
    ]
    return Document(f"Ranking by {rule}", headline, blocks, ranking.tally.preferences)


def _finding(ranking: Ranking) -> str:
    tiers = f"{counted(len(ranking.tiers), 'tier')} by {TITLES[ranking.method]}"
    if ranking.disagreement is None:
        return f"{tiers}."
    return f"{tiers}, contradicting {percent(ranking.disagreement, 1)} of the answers about pairs."


def _why(ranking: Ranking) -> Block:
    if (pair := ranking.asked) is None:
        return None
    ahead, rule = ranking.ahead, TITLES.get(ranking.method, "strict selection")
    one, other = (pair.second, pair.first) if ahead == pair.second else (pair.first, pair.second)
    verdict = f"{one} is ahead of {other}" if ahead else f"{one} and {other} share a tier"
    scores = ""
    if isinstance(ranking, ScoredRanking):
        scores = (
            f", with scores of {number(ranking.scores[one])} and {number(ranking.scores[other])}"
        )
    blocks: list[Block] = [
        f"{verdict} by {rule}{scores}.",
        f"Head to head: {votes_on(pair, ranking.tally)}.",
    ]
    if ahead and (pair.prefer_first - pair.prefer_second) * (1 if one == pair.first else -1) < 0:
        blocks.append(
            f"More voters prefer {other}, but {rule} also weighs how each does against the rest."
        )
    return Section("Why", blocks)


def _counts(ranking: Ranking) -> Block:
    def table(*, shared: bool) -> list[Block]:
        preferences = ranking.tally.preferences
        columns: counts.Columns = {"Item": counts.labels(preferences, short=not shared)}
        columns |= counts.about_columns(preferences)
        columns |= counts.count_columns(ranking.counts, shared=shared)
        return (
            counts.table(columns, ranking.listed, ranking.counts)
            if ranking.counts.differ or preferences.about
            else []
        )

    return Section("The counts", counts.for_each_reader(table))


def proof(ranking: KemenyRanking) -> str:
    cost, kind = number(ranking.cost), "strict order" if ranking.strict else "ranking"
    if ranking.optimal:
        return f"Cost {cost}, proved optimal: no {kind} costs less."
    bound = f"Cost {cost}, not proved: the best {kind} costs at least {number(ranking.lower_bound)}"
    if ranking.method == "bioconsert":
        return Hinted(f"{bound}.", Option("method", "kemeny"), " looks for a proof.")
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


def _dissent_by_split(ranking: Ranking) -> list[int]:
    """Below each tier but the last, the most that any comparison across that line overrules."""
    support = weakest_support(ranking.tally.wins, np.argsort(ranking.tier_of, kind="stable"))
    afters = accumulate(map(len, ranking.tiers[:-1]))
    return [ranking.tally.total - int(support[after - 1]) for after in afters]


def _table(ranking: Ranking, dissent: list[int]) -> Table:
    columns: dict[str, list[Cell]] = {
        "Tier": [*range(1, len(ranking.tiers) + 1)],
        "Items": [*ranking.listed_tiers],
    }
    if isinstance(ranking, ScoredRanking):
        columns["Score"] = [*ranking.tier_scores]
    columns["Line below overrules"] = [
        voters_cell(ranking.tally.voters(units), ranking.tally) for units in dissent
    ]
    return Table(list(columns), list(zip_longest(*columns.values())), MOST_TIERS)


def _overruled(ranking: Ranking, dissent: list[int]) -> Chart | None:
    if not dissent:
        return None
    shares = [units / ranking.tally.total for units in dissent[:_MOST_DRAWN]]
    names = [listing(sorted(tier), most=1) for tier in ranking.tiers[: len(shares)]]
    panel = plots.bars(names, {"": shares}, Scale("Voters overruled", percent=True, high=1, gaps=4))
    half = plots.guide([0.5, 0.5], [panel.y.start, panel.y.end])
    return Chart(
        "The price of a line below each tier",
        [replace(panel, marks=[*panel.marks, half])],
        "The most voters who oppose, tie or skip a pair across that line. "
        "From the dashes on, the line has no majority behind it.",
    )


def _majority(ranking: Ranking) -> list[Block]:
    """What the votes support without the rule."""
    path, rule = selective(ranking.tally), TITLES[ranking.method]
    majority = path.spamaj
    lead = f"{rule} orders items however close the vote. These tiers need a majority of all voters."
    tiers = Table(["Tier", "Items"], [[n, tier] for n, tier in enumerate(majority.listed_tiers, 1)])
    return [
        Section("What a majority supports", [slider(path, majority, [tiers])], lead),
        trade_off(path, majority),
        head_to_head(path, majority),
    ]


def _strict(ranking: StrictRanking) -> Document:
    splits = (
        Amount(f"{number(cut.dissenters)} of {number(cut.decided)} dissent", float(cut.tau))
        for cut in ranking.cuts
    )
    places, names = range(1, len(ranking.tiers) + 1), ranking.listed_tiers
    header = ["Tier", "Items", "Closest pair across the line below"]
    blocks: list[Block] = [
        Note(TAU_MEANING, warning=True),
        _why(ranking),
        Section(
            "The ranking", [Table(header, list(zip_longest(places, names, splits)), MOST_TIERS)]
        ),
        Section("The path", [Plot("path", lambda: _strict_path(ranking.path))]),
    ]
    headline = f"{counted(len(names), 'strict selective tier')} at τ = {float(ranking.tau):.3g}."
    return Document("Strict selective ranking", headline, blocks, ranking.tally.preferences)


def _strict_path(path: StrictPath) -> Chart:
    steps = path.to_frame()
    panel = plots.scatter(
        {"": plots.Points(steps["tau"].to_numpy(), steps["tiers"].to_numpy())},
        Scale("τ, of those who prefer either item", percent=True, low=0, high=0.5),
        Scale("Tiers", low=0, high=5),
    )
    return Chart("Tiers as more dissent is allowed", [panel])

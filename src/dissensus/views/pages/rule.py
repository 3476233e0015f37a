"""The page of a standard rule's ranking, beside what the votes support without it."""

from itertools import zip_longest

from dissensus.ranking.comparison import TITLES
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.scoring import ScoredRanking
from dissensus.ranking.selective import selective
from dissensus.ranking.tiers import Ranking
from dissensus.views.figures.rule import LEADING_TIERS, dissent_by_split, overruled
from dissensus.views.pages.blocks import Beside, Block, Folded, Note, Page, Section, Table
from dissensus.views.pages.path_blocks import path_sections, slider
from dissensus.views.pages.selective import leaders
from dissensus.views.ranking import rule_sentences as say
from dissensus.wording import counted, listing, number, without_options


def page(ranking: Ranking) -> Page:
    rule, path = TITLES[ranking.method], selective(ranking.tally)
    opening: list[Block] = [say.finding(ranking)]
    if isinstance(ranking, KemenyRanking):
        opening.append(" ".join([without_options(say.proof(ranking)), *say.tie_break(ranking)]))
    headline = f"{leaders(ranking.tiers[0])} by {rule}."
    if len(ranking.tiers) == 1:
        headline = f"{rule} puts no item above another."
    lead = f"{rule} orders items however close the vote. These tiers need a majority of all voters."
    sections = [
        Section("The ranking", [*_ranking(ranking), Note(say.MEANINGS[ranking.method])]),
        Section("What a majority supports", [slider(path, path.spamaj)], lead),
        *path_sections(path, path.spamaj),
    ]
    return Page(f"Ranking by {rule}", headline, opening, sections)


def _ranking(ranking: Ranking) -> list[Block]:
    dissent = [number(ranking.tally.voters(units)) for units in dissent_by_split(ranking)]
    columns = {
        "Tier": [str(place) for place in range(1, len(ranking.tiers) + 1)],
        "Items": [listing(sorted(tier), most=len(tier)) for tier in ranking.tiers],
    }
    if isinstance(ranking, ScoredRanking):
        columns["Score"] = [number(round(score, 4)) for score in ranking.tier_scores]
    columns["Line below overrules"] = dissent
    rows = list(zip_longest(*columns.values(), fillvalue=""))
    leading, rest = (
        Table(list(columns), part, right=[2, 3])
        for part in (rows[:LEADING_TIERS], rows[LEADING_TIERS:])
    )
    return [
        Beside([leading, overruled(ranking) if dissent else None]),
        Folded(counted(len(rest.rows), "more tier"), [rest]) if rest.rows else None,
    ]

"""The page of a strict selective ranking."""

from dissensus.ranking.strict import StrictRanking
from dissensus.views.figures.strict import figures
from dissensus.views.pages.blocks import Note, Page, Section, Table
from dissensus.views.ranking import strict as say


def page(ranking: StrictRanking) -> Page:
    sections = [
        Section("The ranking", [Table(say.HEADER, say.tier_rows(ranking), right=[2])]),
        Section("The path", [figures(ranking)["path"]]),
    ]
    opening = [Note(say.MEANING, warning=True)]
    return Page("Strict selective ranking", say.finding(ranking), opening, sections)

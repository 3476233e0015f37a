"""The page of `dissensus rank`: a selective path, with what the ballots add to it."""

from dissensus.data.preferences import Preferences
from dissensus.ranking.report import SelectiveReport
from dissensus.views import rank_sentences as say
from dissensus.views.pages import selective
from dissensus.views.pages.blocks import Note, Page


def page(report: SelectiveReport) -> Page:
    path, ranking, why = report.path, report.ranking, report.explanation
    pair = (why.counts.first, why.counts.second) if why else None
    opening = [say.finding(report), say.top(report), say.one_tier_cause(report)]
    return Page(
        selective.KIND,
        selective.headline(path, ranking, report.top_cut),
        [*opening, reading(report.preferences)],
        selective.sections(path, ranking, say.winner(report), pair),
    )


def reading(preferences: Preferences) -> Note:
    return Note(" ".join([f"{preferences.reading}.", *preferences.notes]))

"""The page of `dissensus rank`: a selective path, with what the ballots add to it."""

from typing import TYPE_CHECKING

from dissensus.data.preferences import Preferences
from dissensus.ranking.report import SelectiveReport
from dissensus.views.figures.rank import estimate_figures
from dissensus.views.pages import selective, standings
from dissensus.views.pages.blocks import Block, Note, Page, Section
from dissensus.views.ranking import estimate_text
from dissensus.views.ranking import rank_sentences as say
from dissensus.views.ranking.standings_text import Wording
from dissensus.wording import without_options

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate


def page(report: SelectiveReport) -> Page:
    path, ranking, why = report.path, report.ranking, report.explanation
    pair = (why.counts.first, why.counts.second) if why else None
    opening = [say.finding(report), say.top(report)]
    causes = [say.one_tier_cause(report), estimate_text.withheld(report)]
    opening += map(without_options, filter(None, causes))
    headline = selective.headline(path, ranking, report.top_cut)
    tiers, *others, method = selective.sections(path, ranking, say.winner(report), pair)
    exact = [tiers, *_pair_by_pair(report), *others]
    estimated = _estimates(report.estimate) if report.estimate else []
    sections = [*exact, *estimated, method]
    if report.estimate and not ranking.cuts:
        finding = estimate_text.wording(report.estimate).finding()
        headline, sections = (
            f"No tiers are guaranteed, so this is an estimate. {finding}",
            [*estimated, *exact, method],
        )
    return Page(selective.KIND, headline, [*opening, reading(report.preferences)], sections)


def _pair_by_pair(report: SelectiveReport) -> list[Section]:
    claims = estimate_text.exact_claims(report)
    if report.standings is None or claims is None:
        return []
    words, core = Wording(report.standings), report.standings.core
    further = standings.core(words) if core and core.stragglers else []
    return [Section("Possible ranks", [*standings.ranks(words), *further], claims)]


def _estimates(estimate: "Estimate") -> list[Section]:
    words = estimate_text.wording(estimate)
    blocks: list[Block] = [
        words.finding(),
        *(Note(without_options(text), warning=True) for text in estimate_text.cautions(estimate)),
        *standings.ranks(words),
        Note(estimate_text.WIN_SHARE) if "Wins" in words.columns else None,
        *estimate_figures(estimate).values(),
        estimate_text.claims(estimate),
        *standings.core(words),
    ]
    lead = f"{estimate_text.title(estimate)}. {estimate_text.ASSUMPTION}"
    return [Section("Estimates", blocks, lead), *standings.asks(words)]


def reading(preferences: Preferences) -> Note:
    return Note(without_options(" ".join([f"{preferences.reading}.", *preferences.notes])))

"""What it means that a ballot leaves an item out.

Among a top few, approvals or points, it ranks below the rest. Among reviews it was not assigned,
and says nothing.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dissensus.data.answers import Floats, Positions, ScoreGrid, SparseScores
from dissensus.data.limits import MAX_CELLS
from dissensus.data.preferences import Ballot, Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.reading import Reading
from dissensus.readers.tables.table import words

_OF_REVIEWS = frozenset(
    "reviewer reviewers referee assessor grader marker examiner evaluator rater annotator worker "  # noqa: SIM905
    "paper papers submission essay abstract manuscript benchmark dataset task race".split()
)
_OF_A_TOP = frozenset({"top", "favourite", "favourites", "favorite", "favorites", "choice", "pick"})
_NOTES: dict[Ballot, str] = {
    "top": "Voters listed their top few, so what a ballot leaves out ranks below the rest.",
    "points": "Voters shared out the same total, so a blank is no points.",
}
_CROWD = 20  # ballots, from which their lengths show a habit
_UNDERSPENT = 0.4  # of the ballots, at most
_CLEAR = 3  # standard deviations


class Clues(NamedTuple):
    titles: Iterable[str] = ()  # of the question, and of the columns of voters and items
    are_lists: bool = False  # every ballot runs from first place down, without a gap
    are_excused: bool = False  # some blanks are marked as not applicable


def with_blanks_as(preferences: Preferences, reading: Reading, ballot: Ballot) -> Preferences:
    """For a kind of ballot that is known. The option overrules it."""
    reading.applies("unranked")
    preferences, unranked = replace(preferences, ballot=ballot), reading.options.unranked
    if unranked is None and ballot in ("top", "approval", "points"):
        if len(preferences.voters) * len(preferences.items) > MAX_CELLS:
            text = "There are too many ballots and items to put every blank last. Go on without?"
            reading.doubt(text, Answer("Blanks are missing", (Option("unranked", "missing"),)))
            return preferences
        unranked = "last"
    return preferences.unranked_last() if unranked == "last" else preferences


def with_blanks(preferences: Preferences, reading: Reading, clues: Clues) -> Preferences:
    """For ballots whose kind must be told from their headers and from the pattern of blanks."""
    answers, ballot = preferences.answers, preferences.ballot
    assert isinstance(answers, ScoreGrid | SparseScores)
    if isinstance(answers, ScoreGrid) and not np.isnan(answers.scores).any():
        return with_blanks_as(preferences, reading, ballot)
    said = {word for title in clues.titles for word in words(title)}
    if preferences.kind == "ranks" or clues.are_lists:
        ballot = _kind_of_ranking(preferences, answers.entries(), reading, said, clues)
    elif said & _OF_REVIEWS or not _are_points(answers, said, preferences.kind):
        is_sparse = isinstance(answers, SparseScores) or np.isnan(answers.scores).mean() > 0.5
        ballot = "assigned" if said & _OF_REVIEWS or is_sparse else ballot
    else:
        ballot = "points"
    if ballot in _NOTES and not reading.options.unranked:
        hint = (Option("unranked", "missing"), " takes blanks as no answer.")
        reading.notes.append(Shareable(_NOTES[ballot], *hint))
    return with_blanks_as(preferences, reading, ballot)


def _are_points(answers: ScoreGrid | SparseScores, said: set[str], kind: str) -> bool:
    """Equal totals, on more ballots than chance would give. In a crowd, a few may spend less."""
    head = ScoreGrid(answers.scores[:1000]).entries() if isinstance(answers, ScoreGrid) else answers
    voter, score = head.voter[:100_000], head.score[:100_000]
    totals = np.bincount(voter, score)[np.unique(voter)]
    totals = totals[:-1] if len(voter) == 100_000 else totals
    if kind != "ratings" or len(totals) < 2 or score.min() < 0:
        return False
    if (short := totals < totals.max() - 1e-9).any():
        lengths = np.bincount(voter)[np.unique(voter)][: len(totals)][~short]
        return bool(short.mean() <= _UNDERSPENT and len(lengths) >= 8 and np.ptp(lengths))
    is_round = "points" in said or totals[0] in (10, 100, 1000)
    all_short = np.bincount(voter).max() < head.item.max() + 1
    return score.min() < score.max() and (is_round or len(totals) >= (3 if all_short else 10))


def _kind_of_ranking(
    preferences: Preferences, entries: SparseScores, reading: Reading, said: set[str], clues: Clues
) -> Ballot:
    items, weights = len(preferences.items), preferences.weights * float(preferences.unit)
    lengths = np.bincount(entries.voter, minlength=len(weights))
    weights = weights * (lengths > 0)
    short = weights[lengths < items].sum() / max(weights.sum(), 1e-9)
    if short and said & _OF_A_TOP and not said & _OF_REVIEWS:
        return "top"
    if not clues.are_lists or clues.are_excused or not short:
        return "assigned" if said & _OF_REVIEWS else "ranking"
    uneven, unequal, linked = _coverage(entries, weights, lengths, items)
    if said & _OF_REVIEWS:
        if uneven > _CLEAR and linked > 0.5 and not reading.options.unranked:
            reading.doubt(
                "The items that are ranked best are also ranked most often. Did each voter pick "
                "their top few, or were they given only some to rank?",
                Answer("They picked their top few", (Option("unranked", "last"),)),
                Answer("They were given only some", (Option("unranked", "missing"),)),
            )
        return "assigned"
    # Voters who chose what to list would list the better items more often.
    if items > 5 and (uneven < -_CLEAR or (uneven < _CLEAR < unequal and linked < 0.5)):
        return "assigned"
    crowd = weights.sum() >= _CROWD
    if crowd and weights[lengths == 1].sum() > 0.02 * weights.sum() and short > 0.25:
        return "top"  # a list of one says nothing unless the rest rank below it
    if items > 5 and np.average(lengths, weights=weights) >= 0.8 * items:
        return "ranking"  # with the odd abstention
    # Most stop at one early place, although somebody went on to the end.
    alike = np.bincount(lengths, minlength=3)[2 : (items + 1) // 2].max(initial=0)
    return (
        "top"
        if short == 1 or alike > max(2, len(lengths) / 2) or (crowd and short > 0.25)
        else "ranking"
    )


class _Coverage(NamedTuple):
    uneven: float  # how much more often some items are listed: a z-score against random dealing
    unequal: float  # how much the items differ in their places, as a z-score
    linked: float  # the correlation between the two


def _coverage(entries: SparseScores, weights: Floats, lengths: Positions, items: int) -> _Coverage:
    weight = weights[entries.voter]
    listed = np.bincount(entries.item, weight, items)
    share = lengths / items
    spread = np.var(listed, ddof=1) / max(float(weights @ (share * (1 - share))), 1e-9)
    middle = np.bincount(entries.voter, entries.score, len(weights)) / lengths.clip(min=1)
    lead = entries.score - middle[entries.voter]
    noise = max(float(np.average(lead**2, weights=weight)), 1e-9)
    mean_lead = np.bincount(entries.item, weight * lead, items) / listed.clip(min=1e-9)
    return _Coverage(
        _z_score(float(spread), items - 1),
        _z_score(float(np.mean(listed * mean_lead**2)) / noise, items - 1),
        np.corrcoef(listed, mean_lead)[0, 1] if np.ptp(listed) * np.ptp(mean_lead) > 1e-9 else 0.0,
    )


def _z_score(ratio: float, freedom: int) -> float:
    """Of a chi-square over its degrees of freedom, by Wilson and Hilferty's cube root."""
    variance = 2 / (9 * max(freedom, 1))
    return float((ratio ** (1 / 3) - 1 + variance) / variance**0.5)

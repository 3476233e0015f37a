"""Telling from the numbers alone that they are places, or that one of them is a code."""

import re

import numpy as np

from dissensus.data.answers import Floats, Positions, ScoreGrid, SparseScores
from dissensus.hints import Answer, Option
from dissensus.readers.reading import Reading
from dissensus.threads import spans

Scores = ScoreGrid | SparseScores

_CODE_FOR_NONE = re.compile(r"-[1789]|-?(9+[789]|88+|77+)")
_WIDEST_SCALE = 10


def values_of(scores: Scores) -> Floats:
    return scores.scores if isinstance(scores, ScoreGrid) else scores.score


def with_values(scores: Scores, values: Floats) -> Scores:
    if isinstance(scores, ScoreGrid):
        return ScoreGrid(values)
    return SparseScores(scores.voter, scores.item, values)


def are_rankings(scores: Scores) -> bool:
    if isinstance(scores, SparseScores):
        return form_rankings(scores.voter, scores.score)
    return rows_are_rankings(scores.scores)


def rows_are_rankings(values: Floats) -> bool:
    blocks = (values[rows] for rows in spans(len(values), max(1, 2**16 // values.shape[1])))
    return all(form_rankings(np.arange(b.size) // b.shape[1], b.ravel()) for b in blocks)


def form_rankings(voter: Positions, values: Floats) -> bool:
    """Whether each voter's numbers are the places 1, 2, 3, ..., ties as 1, 2, 2, 4 or 2.5, 2.5.

    Ties written 1, 2, 2, 3 do not count, since ratings that use a whole scale look the same.
    """
    given = ~np.isnan(values)
    room = 2**16  # over twice the last place of the largest ranking
    halves = 2 * values[given].clip(-room, room)
    if not ((halves >= 2) & (halves < room) & (halves == np.rint(halves))).all():
        return False
    # Voter and number share one integer, so that one plain sort orders both.
    answers = np.sort(voter[given].astype(np.int64) * room + halves.astype(np.int64))
    starts = np.flatnonzero(np.diff(answers, prepend=-1))  # of each voter's runs of equal numbers
    who, stated = answers[starts] // room, answers[starts] % room
    place = 1 + starts - np.maximum.accumulate(starts * (np.diff(who, prepend=-1) != 0))
    others_tied = np.diff(starts, append=len(answers)) - 1
    return bool(((stated == 2 * place) | (stated == 2 * place + others_tied)).all())


def check_codes(reading: Reading, given: Scores, items: int, *, are_ranks: bool) -> None:
    """Ask about a number that may stand for "no answer", such as 0 among ranks or -99."""
    values = values_of(given)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if are_ranks:
        codes = [low] if low <= 0 < high and _is_no_place(given, low, high, items) else []
    else:
        codes = [end for end in {low, high} if _stands_apart(values, end)]
    for code in (f"{code:g}" for code in sorted(codes)):
        if not reading.kept(code):
            what = "would be the best rank" if are_ranks else "lies outside the scale of the rest"
            reading.doubt(
                f"The number {code} {what}. Does it stand for no answer?",
                Answer(f"{code} is a blank", (Option("skip", [code]),)),
                Answer(f"{code} counts", (Option("keep", [code]),)),
            )


def _is_no_place(given: Scores, low: float, high: float, items: int) -> bool:
    values = values_of(given)
    if low % 1 or len(np.unique(values[values <= 0])) > 2:
        return False  # a measurement, of which lower is better
    if low == 0 and are_rankings(with_values(given, values + 1)):
        return items > 2  # places counted from 0 look the same as a 0 for one item left out
    places = with_values(given, np.where(values > 0, values, np.nan))
    return (high <= items and not np.nansum(values % 1)) or are_rankings(places)


def _stands_apart(values: Floats, end: float) -> bool:
    if end == 9:  # which codes "don't know" on a scale of five, and is a mark on one of ten
        rest = values[values < end]
        is_full = len(rest) >= 10 and np.array_equal(np.unique(rest), np.arange(1, 6))
        return bool(is_full and np.count_nonzero(values == end) > 1)
    if end == 0:  # for a juror who was absent, far below every real mark
        rest = values[values > 0]
        is_rare = 4 * np.count_nonzero(values == 0) < len(rest) and not (rest * 2 % 1).any()
        return bool(is_rare and 2 * rest.min() >= rest.max() and len(np.unique(rest)) > 2)
    if not _CODE_FOR_NONE.fullmatch(f"{end:g}"):
        return False
    rest = values[(values != end) & (values == values)]
    if not rest.size or (low := rest.min()) < 0:
        return False
    if end > 0:
        return bool(rest.max() <= _WIDEST_SCALE or 5 * rest.max() < end > 900)
    return bool(end < -1 or (low >= 1 and rest.max() > 1))  # -1, 0 and 1 are a scale

"""From the numbers of a wide or long table to preferences: their direction, codes and blanks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dissensus.data.answers import Floats, ScoreGrid
from dissensus.data.names import VOTER_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.interpretation import Direction
from dissensus.readers.options import Values
from dissensus.readers.preferences.blanks import Clues, with_blanks, with_blanks_as
from dissensus.readers.preferences.direction import (
    ask_direction,
    common_direction,
    doubt_directions,
    own_directions,
    stated_direction,
    turned_note,
)
from dissensus.readers.preferences.rankings import (
    Scores,
    are_rankings,
    check_codes,
    form_rankings,
    values_of,
    with_values,
)
from dissensus.readers.preferences.values import Cells
from dissensus.readers.reading import Reading
from dissensus.readers.tables.roles import Weights
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import shortened

APPROVALS = "approvals (chosen > not chosen)"
LOWER_RATINGS = "ratings (lower = better)"
_AGAINST = re.compile(
    r"(\bnot|n't|cannot) (\w+ )?(want|like|support|accept|attend|make|do|come)\b"
    r"|\b(oppose|dislike|veto|unavailable|unacceptable|like least|least like)\b"
)
_OPPOSITE: dict[Direction, Direction] = {"lower": "higher", "higher": "lower"}


@dataclass(frozen=True)
class Answered:
    """What a table holds, with its numbers as they stand in the file."""

    given: Scores
    cells: Cells
    columns: Sequence[int]  # of the answers
    items: Sequence[str]
    voters: Sequence[str]
    weights: Weights = field(default_factory=Weights)
    title: str = ""  # of the question, or of the one column of answers
    item_title: str = ""
    voter_title: str = ""
    columns_are_voters: bool = False
    stated: Mapping[int, tuple[Direction, str]] = field(default_factory=dict)  # by voter
    measures: Mapping[int, str] = field(default_factory=dict)  # what each voter's numbers are


def scored(table: Table, reading: Reading, answered: Answered) -> Preferences:
    given, cells, voters = answered.given, answered.cells, answered.voters
    if cells.are_ticks and reading.options.values != "ranks" and _has_blanks(answered):
        reading.applies("values")
        reading.assign(table, answered.columns, "answers", "they hold a mark or nothing", "higher")
        return approvals(reading, given, answered.items, voters, answered.weights, answered.title)
    own = {**answered.stated, **own_directions(reading, voters)}
    kind, usual, reason = _common(table, reading, answered, len(own) == len(voters))
    reading.evidence.append(reason)
    turned = sorted(voter for voter, (end, _) in own.items() if end != usual)
    signs = np.full(len(voters), 1 if usual == "higher" else -1, values_of(given).dtype)
    signs[turned] *= -1
    if turned:
        reading.notes.append(turned_note(voters, turned, _OPPOSITE[usual]))
    if not cells.meaning:
        check_codes(reading, given, len(answered.items), are_ranks=kind == "ranks")
        doubt_directions(reading, given, voters, signs, own, answered.item_title, answered.measures)
    role = "answers" if len(answered.columns) > 1 or not answered.title else kind.removesuffix("s")
    reading.assign(table, answered.columns, role, reason[0].lower() + reason[1:-1], usual)
    for voter, (end, why) in own.items() if answered.columns_are_voters else ():
        reading.assign(table, answered.columns[voter], role, why, end)
    is_reversed = kind == "ratings" and usual == "lower"
    preferences = Preferences.of(
        _signed(given, signs, turned),
        kind,
        items=answered.items,
        voters=voters,
        weights=answered.weights.values,
        weighting=answered.weights.kind,
        meaning=LOWER_RATINGS if is_reversed else cells.meaning,
    )
    preferences = replace(preferences, lower_is_better=is_reversed)
    titles = [answered.title, answered.item_title, answered.voter_title, "top" * cells.are_places]
    are_lists = kind == "ranks" and _has_blanks(answered) and are_rankings(given)
    if reading.options.order and _has_blanks(answered):
        are_lists = _are_medals(given)
    preferences = with_blanks(preferences, reading, Clues(titles, are_lists, cells.are_excused))
    is_yes_or_no = preferences.ballot == "ratings" and _has_two_levels(given, cells)
    return replace(preferences, ballot="approval") if is_yes_or_no else preferences


def approvals(
    reading: Reading,
    chosen: Scores,
    items: Sequence[str],
    voters: Sequence[str],
    weights: Weights,
    question: str = "",
) -> Preferences:
    if question and reading.named("lower", question):
        marked = chosen.entries().grid(len(voters), len(items)).scores
        chosen = ScoreGrid(np.where(np.isnan(marked), 1.0, np.nan))
        reading.notes.append(Shareable("A tick is a vote against, so all else is approved."))
    elif _AGAINST.search(plain(question)) and not reading.named("higher", question):
        reading.doubt(
            f"The question is {shortened(question, 80)!r}. Is a tick a vote for an item?",
            Answer("A tick is a vote against", (Option("lower", [question]),)),
            Answer("A tick is a vote for", (Option("higher", [question]),)),
        )
    preferences = Preferences.of(
        with_values(chosen, np.ascontiguousarray(values_of(chosen) * 0 + 1)),
        "labels",
        items=items,
        voters=voters,
        weights=weights.values,
        weighting=weights.kind,
    )
    return replace(with_blanks_as(preferences, reading, "approval"), meaning=APPROVALS)


def _common(
    table: Table, reading: Reading, answered: Answered, all_stated: bool
) -> tuple[Values, Direction, str]:
    """The kind of the answers, the end that is better for most voters, and the evidence."""
    title = table.title(answered.columns[0]) if len(answered.columns) == 1 else answered.title
    found = common_direction(table, reading, answered.cells, answered.given, answered.title)
    named = [end for end in _OPPOSITE if answered.title and reading.named(end, title)]
    if not answered.cells.meaning and (end := (*named, stated_direction(answered.title))[0]):
        why = "as was given" if named else "because their header says so"
        is_rank = found is not None and found[0] == "ranks" and end == "lower"
        return "ranks" if is_rank else "ratings", end, f"The {end} numbers are better, {why}."
    if (end := answered.cells.better) and not reading.options.values:
        return "ratings", end, f"The {end} numbers are better, by the words beside them."
    if found is None and not all_stated and _are_marks(answered):
        found = "ratings", "The numbers are approvals, because people gave only 0 and 1."
    if found is None and not all_stated and _share_a_hundred(answered):
        found = "ratings", "The numbers are points, because every voter's add up to 100."
    if found is None and not all_stated:
        ask_direction(reading, "The file does not say whether high or low is best.")
    kind, reason = found or ("ratings", "Each voter's direction is stated.")
    return kind, "lower" if kind == "ranks" else "higher", reason


def _are_marks(answered: Answered) -> bool:
    """Whether people gave 0 and 1 to more items than these could be places for."""
    by_people = key(answered.voter_title) in VOTER_WORDS | {"name"} and len(answered.items) > 2
    return by_people and _has_two_levels(answered.given, answered.cells)


def _share_a_hundred(answered: Answered) -> bool:
    if not isinstance(answered.given, ScoreGrid) or len(answered.voters) < 3:
        return False
    scores = answered.given.scores
    return bool((np.nansum(scores, axis=1) == 100).all() and np.nanmax(scores) > scores.shape[1])


def _has_blanks(answered: Answered) -> bool:
    values = values_of(answered.given)
    return int(np.count_nonzero(values == values)) < len(answered.items) * len(answered.voters)


def _are_medals(given: Scores) -> bool:
    """Whether every voter hands out the labels from the best down, each once, as places are."""
    entries = given.entries()
    places = entries.score.max() + 1 - entries.score
    once = len(np.unique(entries.voter * (places.max() + 1.0) + places)) == len(places)
    return bool(once and places.max() > 1 and form_rankings(entries.voter, places))


def _has_two_levels(given: Scores, cells: Cells) -> bool:
    values = values_of(given)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    is_binary = (low, high) == (0, 1) or (cells.meaning is not None and low < high)
    return bool(is_binary and not ((values > low) & (values < high)).any())


def _signed(given: Scores, signs: Floats, turned: Sequence[int]) -> Scores:
    """Higher is better. Whole marks that run the other way are mirrored onto the same scale."""
    values = values_of(given)
    if isinstance(given, ScoreGrid):
        per_cell = signs[:, None]
    else:
        per_cell = signs[:1] if (signs == signs[:1]).all() else signs.take(given.voter)
    scores = np.multiply(values, per_cell, order="C")
    if turned and not np.nansum(values % 1):
        mirrored = turned if isinstance(given, ScoreGrid) else np.isin(given.voter, turned)
        scores[mirrored] -= signs[turned[0]] * (np.nanmin(values) + np.nanmax(values))
    return with_values(given, scores)

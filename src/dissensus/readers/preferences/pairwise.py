"""Logs of pairwise comparisons: signed preferences, arena battles, and winners with losers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Positions
from dissensus.data.arrays import frozen
from dissensus.data.limits import check_items
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.preferences.battles import battles_of
from dissensus.readers.preferences.pair_counts import counted_votes, each_vote, taken, whole_counts
from dissensus.readers.preferences.verdicts import SCORELINE, Sides, outcomes, with_a_verdict
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, is_time, sample_of, share_names
from dissensus.readers.tables.numbers import number_column
from dissensus.readers.tables.places import place_in
from dissensus.readers.tables.roles import (
    COUNT_WORDS,
    Weights,
    ballot_weights,
    column_for,
    weight_column,
)
from dissensus.readers.tables.sides import MORE_ITEM_WORDS
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.status import TRUTH, rows_that_count
from dissensus.readers.tables.table import Table, words
from dissensus.wording import counted

_SIDES = (
    *(("first", "second"), ("left", "right"), ("1", "2"), ("a", "b"), ("x", "y")),
    *(("home", "away"), ("white", "black"), ("0", "1")),
    *(("team", "opponent"), ("player", "opponent")),
)
_WINNERS = (("winner", "loser"), ("winning", "losing"), ("chosen", "rejected"))
_NOUNS = ITEM_WORDS | MORE_ITEM_WORDS | {"player", "team", "playerid", "teamid", "text"}
_VERDICTS = ("pref", "preference", "outcome", "winner", "result", "choice")
_MORE_VERDICTS = ("verdict", "preferred", "chosen", "selected", "judgment", "vote", "label")
_MOST_COLUMNS = 50
_SCORES = ("score", "goals", "points")


class _Log(NamedTuple):
    table: Table  # the rows that count
    sides: Sides
    outcome: NDArray[np.int8]
    sided: bool = True
    votes: NDArray[np.float64] | None = None  # that each row stands for
    by_result: bool = False  # whether the sides are headed as winner and loser


class LogVoters(NamedTuple):
    names: Sequence[str]
    voter: Positions
    weights: Weights


def read_pairwise(table: Table, reading: Reading) -> Preferences | None:
    """`None` unless the table has two columns of items, and says which of them won."""
    if (log := _with_sides(table, reading) or _with_winners(table, reading)) is None:
        return None
    log = _with_each_vote(log, reading)
    table = log.table
    if not len(table):
        raise table.error("no comparison is left to count", "Check the file and the options")
    reading.evidence.append(
        "Each row compares its {!r} with its {!r}.".format(*map(table.title, log.sides))
    )
    items, both = table.ids(*log.sides)
    check_items(len(items))
    first, second = np.split(both, 2)
    if (first == second).any():
        row = int(np.argmax(first == second))
        raise table.error(f"{items[first[row]]!r} is compared with itself", "Remove the row", row)
    check_spelling(table, reading, items, both, None)
    voters = log_voters(table, reading, first, log.votes)
    outcome, sided, on_right = log.outcome, log.sided, None
    if log.by_result and (on_right := _winner_stood_right(table, reading)) is not None:
        first, second = np.where(on_right, second, first), np.where(on_right, first, second)
        outcome, sided = np.where(on_right, -outcome, outcome), True
    answers = Comparisons(voters.voter, first, second, outcome)
    paired = _pairs(table, _WINNERS if log.by_result else _SIDES)
    battles = battles_of(table, reading, paired, on_right)
    made = compared(reading, answers, items, voters, table.rows)
    return replace(made, sided=sided, battles=battles)


def _voter_column(table: Table, reading: Reading) -> int | None:
    free = reading.free(table)
    rest = table.columns(free)
    column = column_for(rest, VOTER_WORDS - {"ballots"}, "voter")
    column = rest.find("session_id", "session") if column is None else column
    return None if column is None else free[column]


def _with_each_vote(log: _Log, reading: Reading) -> _Log:
    """A named voter's row with a count is so many of their votes, and so is repeated."""
    table, count = log.table, log.votes
    if (who := _voter_column(table, reading)) is None:
        return log
    if count is None:
        free = {key(table.header[column]): column for column in reading.free(table)}
        column = next((free[word] for word in free if word in COUNT_WORDS), None)
        if column is None or column == who or content_of(table, column) != "numbers":
            return log
        if 1 < table.text(who).n_unique() == table.cells[:, [who, column]].n_unique():
            return log  # it is the voter's own
        reading.assign(table, column, "count", "its header says so")
        count = whole_counts(table, column)
    rows = each_vote(table, count)
    return log._replace(table=taken(table, rows), outcome=log.outcome[rows], votes=None)


def log_voters(
    table: Table, reading: Reading, partner: Positions, count: NDArray[np.float64] | None = None
) -> LogVoters:
    if count is not None:
        return LogVoters(Numbered(len(table), 1), np.arange(len(table)), Weights(count, "counts"))
    weight = weight_column(table, reading)
    if (column := _voter_column(table, reading)) is None:
        each = "row" if weight is None else "vote"
        text = f"There is no column of voters, so each {each} counts as one voter."
        reading.notes.append(Shareable(text))
        return LogVoters(
            Numbered(len(table), 1), np.arange(len(table)), ballot_weights(table, weight)
        )
    reading.assign(table, column, "voter", "its header says so")
    names, voter = table.ids(column)
    check_spelling(table, reading, names, voter, partner)
    return LogVoters(names, voter, ballot_weights(table, weight, voter))


def compared(
    reading: Reading,
    answers: Comparisons,
    items: Sequence[str],
    voters: LogVoters,
    rows: NDArray[np.int64],
) -> Preferences:
    if not isinstance(voters.names, Numbered) and (repeats := answers.repeats):
        reading.notes.append(
            Shareable(
                f"In {counted(repeats, 'row')} a voter meets a pair again. For tiers, each voter "
                "counts once per pair, preferring an item if over half of their answers do."
            )
        )
    values, kind = voters.weights
    made = Preferences.of(
        answers, "pairs", items=items, voters=voters.names, weights=values, weighting=kind
    )
    return replace(made, rows=frozen(rows))


def _pairs(table: Table, ends: Sequence[tuple[str, str]]) -> list[tuple[str, Sides]]:
    """Columns whose headers differ only as one of `ends`, with the words that they share."""
    column = {words(title): place for place, title in enumerate(table.header[:500])}
    found = []
    for one, other in ends:
        for said, place in column.items():
            for at in (at for at, word in enumerate(said) if word == one):
                twin, third = ((*said[:at], end, *said[at + 1 :]) for end in (other, _next(other)))
                if twin in column and third not in column:
                    found.append(("".join(said[:at] + said[at + 1 :]), (place, column[twin])))
    return found


def _next(end: str) -> str:
    return {"1": "2", "2": "3", "b": "c", "second": "third", "y": "z"}.get(end, "")


def _item_sides(table: Table, ends: Sequence[tuple[str, str]]) -> tuple[Sides, bool] | None:
    """The two columns of items, and whether their headers plainly say so. Names go before ids."""
    ranked = []
    for stem, sides in _pairs(table, ends):
        are_names = content_of(table, sides[0]) == "text"
        if {table.header[side] for side in sides} <= table.roles:
            if stem:  # "rank1" and "rank2"
                continue
            return sides, True
        if stem in _NOUNS or stem == "id" or (not stem and (are_names or ends is _WINNERS)):
            ranked.append(((not are_names, bool(stem)), sides, bool(stem)))
        elif (not stem and not _NOUNS.intersection(map(key, table.header))) or (
            are_names and not place_in(table.header[sides[0]]) and share_names(table, sides)
        ):
            ranked.append(((True, True), sides, False))
    return min(ranked, key=lambda each: each[0])[1:] if ranked else None


def _with_sides(table: Table, reading: Reading) -> _Log | None:
    if (found := _item_sides(table, _SIDES)) is None:
        return None
    sides, is_plain = found
    verdict = table.find(*(table.roles & {"winner", "pref"}), *_VERDICTS)
    by_stem = dict(_pairs(table, _SIDES))
    flags = next((by_stem[stem] for stem in by_stem if stem.startswith("winner")), None)
    scores = next((by_stem[stem] for stem in by_stem if stem.removesuffix("team") in _SCORES), None)
    wins = next((by_stem[stem] for stem in by_stem if stem.endswith("wins")), None)
    if verdict is None and not flags and wins:
        return _of_counts(table, reading, sides, wins)
    loser = table.find("loser")
    if verdict is None and not (flags or scores):
        if _item_sides(table, _WINNERS):
            return None
        verdict = _unheaded_verdict(table, sides, is_plain) if loser is None else loser
    told = [verdict] if verdict is not None else list(flags or scores or ())
    if not told or loser not in (None, verdict):
        return None
    for role, side in zip(("first", "second"), sides, strict=True):
        reading.assign(table, side, role, "it names one of the two items")
    role, did = ("winner", "won") if loser is None else ("loser", "lost")
    reading.assign(table, told, role, f"it says which side {did}")
    table = rows_that_count(table, reading)
    if verdict is not None:
        table = with_a_verdict(table, reading, sides, verdict)
        outcome = outcomes(table, reading, sides, verdict)
        return _once(_Log(table, sides, outcome if loser is None else -outcome), reading)
    if flags:
        if (tie := table.find("winner_tie")) is not None:
            reading.assign(table, tie, "winner", "it marks ties")
        one, other = (table.coded(flag, TRUTH, "Use 1 or 0") for flag in flags)
        return _Log(table, sides, (one - other).astype(np.int8))
    reading.applies("values")
    sign = -1 if reading.options.values == "ranks" else 1
    lead = number_column(table, told[0]) - number_column(table, told[1])
    return _Log(table, sides, (sign * np.sign(lead)).astype(np.int8))


def _once(log: _Log, reading: Reading) -> _Log:
    """A table of teams and their opponents may list every match from both sides."""
    if not any("opponent" in words(log.table.title(side)) for side in log.sides):
        return log
    first, second = (log.table.text(side) for side in log.sides)
    seen = Counter(zip(first, second, log.outcome.tolist(), strict=True))
    if any(seen[other, one, -won] != count for (one, other, won), count in seen.items()):
        return log
    again = (first > second).fill_null(False).to_numpy()
    table = reading.leave_rows(log.table, again, "that repeat a match from the other side")
    return _Log(table, log.sides, log.outcome[~again], sided=False)


def _unheaded_verdict(table: Table, sides: Sides, is_plain: bool) -> int | None:
    """The one column of results such as "3-1"; or, beside sides that are plain, any other."""
    found = [
        column
        for column, title in enumerate(table.header[:_MOST_COLUMNS])
        if not {"score", "ft", "final"}.isdisjoint(words(title))
        if (cells := sample_of(table.text(column)))
        and 2 * sum(bool(SCORELINE.fullmatch(c)) for c in cells) > len(cells)
    ]
    if len(found) == 1 and share_names(table, sides):
        return found[0]
    verdict = _other_verdict(table, sides) if is_plain else None
    if verdict is None and {"first", "second"} <= table.roles:
        roles = Option("columns", {"winner": "HEADER"})
        remedy = "Name it with ", roles, ", or the scores as 'first_score' and 'second_score'"
        raise table.error("no column says who won", remedy)
    return verdict


def _of_counts(table: Table, reading: Reading, sides: Sides, wins: Sides) -> _Log:
    for role, side in zip(("first", "second"), sides, strict=True):
        reading.assign(table, side, role, "it names one of the two items")
    table, outcome, count = counted_votes(rows_that_count(table, reading), reading, wins)
    # A list of pairs, each in one order, does not say which stood first.
    met = set(table.cells[:, list(sides)].unique().iter_rows())
    return _Log(table, sides, outcome, any(pair[::-1] in met for pair in met), count)


def _other_verdict(table: Table, sides: Sides) -> int | None:
    if (found := table.find(*_MORE_VERDICTS)) is not None:
        return found
    recur = share_names(table, sides) or 2 * table.text(sides[0]).n_unique() <= len(table)
    if not recur or content_of(table, sides[0]) != "text":
        return None
    rest = [column for column in range(len(table.header)) if column not in sides]
    few = [column for column in rest if table.text(column).drop_nulls().n_unique() in (2, 3, 4)]
    named = [c for c in rest if sum((table.text(c) == table.text(s)).sum() for s in sides) > 0]
    few = [column for column in few if not is_time(table, column)]
    few = [column for column in few if content_of(table, column) != "numbers"] or few
    if titles := [table.title(column) for column in named or few]:
        ends = [("winner", "won"), *[("loser", "lost")] * bool(named)]
        raise table.ask(
            "Each row names two items. Which column says who won?",
            *(
                Answer(f"{title!r} says who {did}", (Option("columns", {role: title}),))
                for title in titles
                for role, did in ends
            ),
        )
    return None


def _with_winners(table: Table, reading: Reading) -> _Log | None:
    if (found := _item_sides(table, _WINNERS)) is None:
        return None
    sides, ids = found[0], dict(_pairs(table, _WINNERS)).get("id")
    for pair in filter(None, (ids, sides)):
        for role, side in zip(("winner", "loser"), pair, strict=True):
            reading.assign(table, side, role, "its header says so")
    if (tie := table.find("tie", "draw", "is_tie")) is not None:
        reading.assign(table, tie, "winner", "it marks ties")
    table = rows_that_count(table, reading)
    if ids and ids != sides:
        texts, numbers = (pl.concat(map(table.text, pair)) for pair in (sides, ids))
        if texts.n_unique() != numbers.n_unique():
            reading.notes.append(
                Shareable("Items go by their ids, as ids and texts do not match one to one.")
            )
            sides = ids
    outcome = np.ones(len(table), dtype=np.int8)
    if tie is not None and (marked := table.text(tie).is_not_null()).any():
        outcome[marked] = 1 - table.where(marked).coded(tie, TRUTH, "Use TRUE or FALSE")
    return _Log(table, sides, outcome, sided=False, by_result=True)


def _winner_stood_right(table: Table, reading: Reading) -> NDArray[np.bool_] | None:
    """All Our Ideas also records which of the two was shown on the right."""
    winner, right = table.find("winner_id"), table.find("right_choice_id")
    if winner is None or right is None or table.text(right).has_nulls():
        return None
    reading.assign(table, right, "second", "it says which item stood on the right")
    return (table.text(winner) == table.text(right)).fill_null(False).to_numpy()

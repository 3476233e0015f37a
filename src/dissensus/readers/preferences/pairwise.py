"""Logs of pairwise comparisons: signed preferences, arena battles, and winners with losers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Positions
from dissensus.data.limits import check_items
from dissensus.data.names import VOTER_WORDS, Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Hinted, Option
from dissensus.readers.preferences.hints import Hints
from dissensus.readers.tables.roles import ballot_weights, check_spelling, column_for, unused
from dissensus.readers.tables.table import Table, plain, spelled_as
from dissensus.wording import counted, listing

_NOUNS = ("item_id", "item", "model", "option", "candidate", "player", "system")
_SIDES = (
    ("first", "second"),
    ("left", "right"),
    *((f"{noun}_{a}", f"{noun}_{b}") for noun in _NOUNS for a, b in ("12", "ab")),
    ("a", "b"),
)
_WINNERS = (("winner", "loser"), ("winner_text", "loser_text"), ("winner_id", "loser_id"))
_FLAGS = (("winner_model_a", "winner_model_b"),)
_TRUTH = {"true": 1, "1": 1, "yes": 1, "false": 0, "0": 0, "no": 0}
_SIDE_WORDS = (("first", "left", "a", "model_a"), ("second", "right", "b", "model_b"))
_SIGNS = {"1": 1, "-1": -1, "0": 0}
_BOTH_BAD = ("tie (bothbad)", "both_bad", "both bad")
_TIES = ("tie", "draw", "equal", "neither", "both", *_BOTH_BAD)


class _Log(NamedTuple):
    table: Table  # the rows that count
    sides: tuple[int, int]
    outcome: NDArray[np.int64]
    notes: list[str]
    verdict: Sequence[int | None]  # the columns that say which side won


def read_pairwise(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless the table has two columns of items, and says which of them won."""
    verdict = table.find("pref", "preference", "outcome", "winner", "result", "choice")
    if verdict is not None and (sides := _first_present(table, _SIDES)):
        log = _with_verdicts(table, sides, verdict, hints)
    elif (flags := _first_present(table, _FLAGS)) and (sides := _first_present(table, _SIDES)):
        first_won, second_won = (table.coded(flag, _TRUTH, "Use 1 or 0") for flag in flags)
        log = _Log(table, sides, first_won - second_won, [], [*flags, table.find("winner_tie")])
    elif sides := _first_present(table, _WINNERS):
        log = _with_winners(table, sides)
    else:
        return None
    if not len(log.table):
        raise table.error("no comparison is left to count", "Check the file and the options")
    first, second = (table.header[side] for side in sides)
    return _preferences(log).because(f"Each row compares its {first!r} with its {second!r}.")


def _first_present(table: Table, pairs: Sequence[tuple[str, str]]) -> tuple[int, int] | None:
    keys = [key(title) for title in table.header]
    names = next((pair for pair in pairs if all(key(name) in keys for name in pair)), None)
    return names and (table.require(names[0]), table.require(names[1]))


def _leave_out(table: Table, unwanted: pl.Series, why: str, notes: list[str]) -> Table:
    if not unwanted.any():
        return table
    notes.append(f"Left out {counted(int(unwanted.sum()), 'row')} {why}.")
    return table.where(~unwanted.fill_null(False))


def _with_verdicts(table: Table, sides: tuple[int, int], verdict: int, hints: Hints) -> _Log:
    notes: list[str] = []
    table = _leave_out(table, table.text(verdict).is_null(), "with no answer", notes)
    if hints.skip:
        skipped = spelled_as(table.text(verdict), hints.skip)
        table = _leave_out(table, skipped, f"answered {listing(map(repr, hints.skip))}", notes)
    if key(table.header[verdict]) in ("pref", "preference", "outcome") and _is_numeric(
        table, verdict
    ):
        outcome = table.coded(verdict, _SIGNS, "Use 1 for the first item, -1 for the second, or 0")
        return _Log(table, sides, outcome, notes, [verdict])
    first, second = map(table.text, sides)
    table = _leave_out(table, first == second, "in which an item meets itself", notes)
    (first, second), cells = map(table.text, sides), table.text(verdict)
    verdicts = dict(cells.to_frame().lazy().group_by(pl.first()).len().collect().iter_rows())
    if both_bad := sum(rows for text, rows in verdicts.items() if plain(text) in _BOTH_BAD):
        skip = Option("skip", [text for text in verdicts if plain(text) in _BOTH_BAD])
        notes.append(Hinted(f"Counted {both_bad:,} 'both bad' as ties.", skip, " leaves them out."))
    tied = cells.is_in([text for text in verdicts if plain(text) in _TIES])
    first_won, second_won = cells == first, cells == second
    if (first_won | second_won | tied).all():
        return _Log(
            table, sides, (first_won.cast(int) - second_won.cast(int)).to_numpy(), notes, [verdict]
        )
    titles = [plain(table.header[side]) for side in sides]
    codes = dict.fromkeys(_TIES, 0)
    for title, words, sign in zip(titles, _SIDE_WORDS, (1, -1), strict=True):
        codes |= dict.fromkeys((*words, title, title.replace("_", " ")), sign)
    remedy = f"Give every row {titles[0]!r}, {titles[1]!r} or 'tie', or every row the winner's name"
    return _Log(table, sides, table.coded(verdict, codes, remedy), notes, [verdict])


def _is_numeric(table: Table, column: int) -> bool:
    return bool(table.text(column).head(1).str.contains(r"^\W?\d").all())


def _with_winners(table: Table, sides: tuple[int, int]) -> _Log:
    notes: list[str] = []
    if (valid := table.find("valid")) is not None:
        invalid = pl.Series(table.coded(valid, _TRUTH, "Use TRUE or FALSE") == 0)
        table = _leave_out(table, invalid, "marked as not valid", notes)
    if (ids := _first_present(table, _WINNERS[2:])) and ids != sides:
        texts, numbers = (pl.concat(map(table.text, pair)) for pair in (sides, ids))
        if texts.n_unique() != numbers.n_unique():
            notes.append("Items go by their ids, because ids and texts do not match one to one.")
            sides = ids
    outcome = np.ones(len(table), dtype=np.int64)
    if (tie := table.find("tie", "draw", "is_tie")) is not None:
        marked = table.text(tie).is_not_null()
        outcome[marked] -= table.where(marked).coded(tie, _TRUTH, "Use TRUE or FALSE")
    return _Log(table, sides, outcome, notes, [valid, tie, *(ids or ())])


def _preferences(log: _Log) -> Preferences:
    table, notes = log.table, log.notes
    items, both = table.ids(*log.sides)
    check_items(len(items))
    first, second = np.split(both, 2)
    if (first == second).any():
        row = int(np.argmax(first == second))
        raise table.error(f"{items[first[row]]!r} is compared with itself", "Remove the row", row)
    check_spelling(table, items, both, np.tile(np.arange(len(table), dtype=np.int32), 2))
    voters: Sequence[str]
    voter: Positions
    column = column_for(table, VOTER_WORDS - {"ballots"}, "voter")
    if column is None and (column := table.find("session_id", "session")) is None:
        voters, voter = Numbered(len(table), start=1), np.arange(len(table))
        notes.append("There is no column of voters, so each row counts as one voter.")
    else:
        voters, voter = table.ids(column)
        check_spelling(table, voters, voter, first)
    answers = Comparisons(voter, first, second, log.outcome.astype(np.int8))
    if repeats := answers.repeats:
        notes.append(
            f"In {counted(repeats, 'row')} a voter meets a pair again. For tiers, each voter "
            "counts once per pair, preferring an item if over half of their answers do."
        )
    weights = ballot_weights(table, voter)
    notes += unused(table, *log.sides, *log.verdict, column)
    return Preferences.of(
        answers, "pairs", items=items, voters=voters, weights=weights, notes=notes
    )

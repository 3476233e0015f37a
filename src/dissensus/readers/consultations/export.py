"""What every consultation reader hands back, and the columns that the formats have in common."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.consultation import Statement
from dissensus.data.votes import AGREE, DISAGREE, PASS, Choice
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.readers.consultations.vote_words import NO_SIDE, NO_VOTE, votes_of
from dissensus.readers.tables.scales import parse_order
from dissensus.readers.tables.table import Table, distinct, keyword, plain
from dissensus.readers.tables.times import moments
from dissensus.wording import listing

Labels = Mapping[str, str | None]
"""The group of each participant, by id."""

GIVE_THE_SIGN = ("Give ", Option("agree", 1), " or ", Option("agree", -1))

_CELL = ["participant", "statement"]
_MEANINGS: dict[int, tuple[str, ...]] = {2: ("disagree", "agree"), 3: ("disagree", "pass", "agree")}
_LEAST_MATCHING_SHARE = 0.2
_CONVENTION = re.compile(r"vote-convention\W(?:.*?\bagree\s*=\s*([+-]?1)\b)?")


@dataclass(frozen=True)
class Export:
    """A consultation as its files have it, before repeats and unwanted statements are removed."""

    format: str
    file: str  # the one that holds the votes
    votes: pl.DataFrame  # participant, statement, vote (null if blank); later rows replace earlier
    details: Mapping[str, Statement] = field(default_factory=dict)
    rejected: frozenset[str] = frozenset()
    meta: frozenset[str] = frozenset()
    inferred: int = 0  # rows that were marked as a model's guess, and are not among the votes
    agree: int = 1  # the number that was read as agreement
    sign_is_stated: bool = False  # by the user or the file, not just usual for the format
    title: str | None = None
    questions: tuple[str, ...] = ()  # in the order in which they were asked
    polis_groups: Labels | None = None
    pairwise: Sequence[tuple[str, str, str, Choice]] = ()


def vote_values(table: Table, column: int, agree: int) -> pl.Series:
    """A column of votes in which the number `agree` means agreement. Blanks stay null."""
    codes = {str(agree): AGREE, str(-agree): DISAGREE, "0": PASS, "": NO_VOTE}
    spellings, spelling = distinct(table.text(column).fill_null(""))
    said = list(map(keyword, spellings))
    votes = list(map((votes_of(said) | codes).get, said))
    if None in votes:
        row = int(np.argmax(np.array([vote is None for vote in votes])[spelling]))
        usual = f"A vote is {agree} or 'agree', {-agree} or 'disagree', or 0 or 'pass'"
        cell, order = table.text(column)[row], Option("order", "yes > skip > no")
        remedy = (
            f"{usual}; give other words as in ",
            order,
            ", or one as in ",
            Option("rename", {cell: "pass"}),
        )
        raise table.error(f"{table.header[column]} is {cell!r}", remedy, row)
    cast = [None if vote == NO_VOTE else vote for vote in votes]
    return pl.Series(cast, dtype=pl.Int8).gather(spelling)


def marked(table: Table, column: int, codes: Mapping[str, int], remedy: str) -> NDArray[np.bool_]:
    """The rows whose keyword has a code above 0. A blank marks nothing."""
    flags = table.text(column).is_not_null().to_numpy(writable=True)
    if flags.any():
        flags[flags.copy()] = table.where(flags).coded(column, codes, remedy) > 0
    return flags


def vote_log(
    table: Table, participant: int, statement: int, time: int | None, agree: int
) -> pl.DataFrame:
    """One row per vote, in which a participant's latest vote on a statement comes last."""
    votes = pl.DataFrame(
        {
            "participant": table.filled(participant),
            "statement": table.filled(statement),
            "vote": vote_values(table, table.require("vote"), agree),
        }
    )
    if time is None:
        return votes
    # Times matter only where somebody changed their mind, so no other time can be at fault.
    changed = votes.select(pl.col("vote").min().over(_CELL) < pl.col("vote").max().over(_CELL))
    mask = changed.to_series().fill_null(False).to_numpy()
    when = np.zeros(len(table))
    if mask.any():
        when[mask] = moments(table, time, mask)
    return votes[np.argsort(when, kind="stable")]


def declared_sign(lines: Iterable[str], file: str) -> int | None:
    """The number for agreement, if a line declares it.

    >>> declared_sign(["# vote-convention: disagree=+1;agree=-1"], "votes.csv")
    -1
    """
    for line in lines:
        if found := _CONVENTION.search(plain(line)):
            if not found[1]:
                cause = "its vote-convention does not say which number is agree"
                raise InputError(cause, GIVE_THE_SIGN, file)
            return int(found[1])
    return None


def check_ids_match(
    error: Callable[[str, str], InputError], listed: Iterable[str], voted: Iterable[str], kind: str
) -> None:
    """Refuse a side file that belongs to other votes, or that spells its ids another way."""
    theirs, ours = set(listed), set(voted)
    matching = len(theirs & ours)
    if ours and matching <= _LEAST_MATCHING_SHARE * min(len(theirs), len(ours)):

        def examples(names: set[str]) -> str:
            return listing(map(repr, sorted(names)[:3])) or "none"

        raise error(
            f"only {matching:,} of its {len(theirs):,} {kind} ids match an id in the votes "
            f"(it has {examples(theirs - ours)}; the votes have {examples(ours - theirs)})",
            "Check that both files come from the same consultation and use the same ids",
        )


def with_vote_words(table: Table, order: str) -> Table:
    """Spell a table's own words for its votes as agree, pass and disagree."""
    levels = parse_order(order)
    if not (meanings := _MEANINGS.get(max(levels.values()))):
        remedy = "Join equals with '=', as in 'love it = like it > not sure > dislike it'"
        raise InputError((Option("order"), " needs the words for agree > pass > disagree"), remedy)
    column = table.require("vote")
    cast = table.text(column).is_not_null()
    meanings += ("pass", "n/a")
    levels = {word: len(meanings) - (vote == PASS) for word, vote in NO_SIDE.items()} | levels
    level = table.where(cast).coded(column, levels, ("Add it to ", Option("order")))
    words = (
        table.text(column).clone().scatter(cast.arg_true(), pl.Series(meanings).gather(level - 1))
    )
    return replace(table, cells=table.cells.with_columns(words))

"""Cast-vote records: a row per ballot, a column per rank, and names in the cells."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, ScoreGrid, stored_scores
from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.preferences.blanks import with_blanks_as
from dissensus.readers.preferences.respondents import respondents
from dissensus.readers.preferences.scores import approvals
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import is_prose
from dissensus.readers.tables.numbers import BLANKS
from dissensus.readers.tables.roles import Weights
from dissensus.readers.tables.spelling import check_spelling, check_suffixes, note_slips
from dissensus.readers.tables.status import MOST_GROUPS, one_value
from dissensus.readers.tables.table import Table, distinct, keyword, plain
from dissensus.wording import counted, listing

Marks = NDArray[np.int32]
"""Ballots × ranks: a candidate's position, or a marker's code."""

_NO_MARK = re.compile(
    r"\W*(under[ _-]?vote.*|skip(ped)?([ _]rank(ing)?)?|blank|empty|abstain(ed)?|abstention|none"
    r"|exhausted|unranked|unmarked|(no|not)[ _](selection|preference|choice|ranking|ranked|vote"
    r"|mark|answer|response|opinion|selected|candidate|further|other|\w+ choice)\b.*|\W"
    r"|aucune?|vote (blanc|nul)|keine[rs]?|enthaltung|ningun[oa]|(voto )?en blanco|nessuno|geen)\W*"
)
_WRITE_IN = re.compile(
    r"uwi|(un(certified|declared|resolved) )?write[ -]?ins?([ -]?\d+)?( \(\d+\))?"
)
_LAST = re.compile(r"^worst$|\b(last|least|worst|bottom)[ _](choice|favou?rite|prefer\w+|pick)\b")
_SEVERAL = tuple(
    re.compile(rf"\s*(?:{marks})\s*")
    for marks in (r"[|\n]", r"[/;=]|(?<=\d) (?=\d)", r"[,&+]| and ")  # surely, likely, perhaps
)
_EMPTY, _OVERVOTE, _WRITTEN_IN = -1, -2, -3
_SAMPLE_BALLOTS = 100_000
_OVERVOTE_RULES = {
    "cut": ("was cut there", "were cut there"),
    "skip": ("goes on to its next rank", "go on to their next rank"),
    "drop": ("was left out", "were left out"),
}
_REPAIRS = (
    ("skips a rank, and the later choices move up", "skip a rank, and the later choices move up"),
    ("repeats a name, which keeps its best rank", "repeat a name, which keeps its best rank"),
    ("has a write-in, which is passed over", "have a write-in, which is passed over"),
    ("ranks nobody, and still counts as a voter", "rank nobody, and still count as voters"),
)


def is_marker(cell: str) -> bool:
    return _marker(cell) is not None and plain(cell) not in BLANKS


def is_no_mark(cell: str) -> bool:
    return _marker(cell) == _EMPTY


def _marker(cell: str) -> int | None:
    word = plain(cell)
    if not word or word in BLANKS or _NO_MARK.fullmatch(word):
        return _EMPTY
    if key(word) in ("overvote", "overvoted", "overvotes"):
        return _OVERVOTE
    return _WRITTEN_IN if _WRITE_IN.fullmatch(word) else None


def ranked_ballots(table: Table, reading: Reading, columns: Sequence[int]) -> Preferences:
    """`columns` hold the names at ranks 1, 2, ... Unranked names go last unless told otherwise,
    but above a name that a column such as "Last choice" gives."""
    least = [c for c in reading.free(table) if is_last_choice(table.header[c])]
    least = least if len(least) == 1 and not is_prose(table.text(least[0])) else []
    reading.assign(table, least, "worst", "its header says so")
    table, _, weights = respondents(table, reading, columns)
    for rank, column in enumerate(columns, 1):
        reading.assign(table, column, f"rank{rank}", "its header names the rank")
    first, last = table.title(columns[0]), table.title(columns[-1])
    reading.evidence.append(
        f"Its columns {first!r} to {last!r} are ranks, with names in the cells."
    )
    worst = table.text(least[0]) if least else None
    return _ballots(table, reading, list(map(table.text, columns)), weights, worst=worst)


def is_last_choice(title: str) -> bool:
    return bool(_LAST.search(plain(title)))


def filled_ovals(
    table: Table,
    reading: Reading,
    columns: Sequence[int],
    names: Sequence[str],
    ranks: Sequence[int],
) -> Preferences:
    """Each of the `columns` holds 1 where its candidate was marked at its rank."""
    table, _, weights = respondents(table, reading, columns)
    reading.evidence.append("It has a column for each candidate at each rank, with 1 for a mark.")
    filled = (table.cells[:, list(columns)] == "1").fill_null(False).to_numpy()
    cells = []
    for rank in sorted(set(ranks)):
        at = np.equal(ranks, rank)
        marks = filled[:, at].sum(axis=1)
        choices = pl.Series([*compress(names, at), "undervote", "overvote"])
        chosen = np.select(
            [marks == 0, marks > 1], [at.sum(), at.sum() + 1], filled[:, at].argmax(axis=1)
        )
        cells.append(choices.gather(chosen))
    return _ballots(table, reading, cells, weights, names)


def _ballots(
    table: Table,
    reading: Reading,
    cells: list[pl.Series],
    weighted: Weights,
    listed: Sequence[str] = (),
    worst: pl.Series | None = None,
) -> Preferences:
    """`cells` are the names at each rank. Those `listed` are candidates even without a vote."""
    given, weighting = weighted
    reading.applies("overvote")
    items, marks = _marks(cells if worst is None else [*cells, worst], listed, reading)
    marks, lowest = marks[:, : len(cells)], marks[:, len(cells) :].flatten()
    _doubt_blanks(reading, items, marks)
    _doubt_contests(table, reading, marks)
    weights = np.ones(len(table)) if given is None else given
    counts, kept = _counting(marks, weights, reading)
    counts, marks = (counts, marks) if kept.all() else (counts[kept], marks[kept])
    voter = np.repeat(np.arange(len(marks), dtype=np.int32), counts.sum(axis=1))
    item = marks[counts]
    check_spelling(table, reading, items, item, voter)
    check_suffixes(table, reading, items, item, voter)
    note_slips(reading, items, item, voter)
    places = np.cumsum(counts, axis=1, dtype=np.float32)[counts]
    scores = stored_scores(voter, item, -places, (len(marks), len(items)))
    voters, given = Numbered(len(marks), start=1), None if given is None else given[kept]
    if reading.options.values == "labels":
        return approvals(reading, scores, items, voters, Weights(given, weighting))
    preferences = Preferences.of(
        scores,
        "ranks",
        items=items,
        voters=voters,
        weights=given,
        weighting=weighting,
        meaning="ranked ballots (a column per rank)",
    )
    is_complete = len(item) == kept.sum() * len(items)
    del marks, counts, voter, item, places  # filling the blanks takes as much memory again
    made = with_blanks_as(preferences, reading, "top")
    if worst is not None:
        return _with_lowest(made, lowest[kept])
    return replace(made, ballot="ranking") if is_complete else made


def _with_lowest(made: Preferences, lowest: Marks) -> Preferences:
    """Each ballot's `lowest` goes below all else, unless the ballot has also ranked it."""
    answers, blank = made.answers, made.last_place
    assert not isinstance(answers, Comparisons)
    scores = answers.entries().grid(len(made.voters), len(made.items)).scores.copy()
    voter = np.flatnonzero(lowest >= 0)
    own = scores[voter, lowest[voter]]
    voter = voter[np.isnan(own) | (own == blank)]
    scores[voter, lowest[voter]] = np.nanmin(scores, initial=0) - 1
    meaning = "first and last choices"
    return replace(made, held=ScoreGrid(scores), last_place=None, ballot="ranking", meaning=meaning)


def _counting(
    marks: Marks, weights: NDArray[np.float64], reading: Reading
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which marks count and which ballots, with a note on each repair."""
    rule = reading.options.overvote or "cut"
    overvoted = (marks == _OVERVOTE).any(axis=1)
    counts = marks >= 0
    if rule == "cut":
        counts &= ~np.logical_or.accumulate(marks == _OVERVOTE, axis=1)
    gaps = (counts & np.logical_or.accumulate(marks == _EMPTY, axis=1)).any(axis=1)
    repeated = _repeated(marks) & counts
    counts &= ~repeated
    kept = ~overvoted if rule == "drop" else np.ones_like(overvoted)

    def said(ballots: NDArray[np.bool_], verbs: tuple[str, str], which: str = "") -> str:
        amount = weights[ballots].sum()
        return f"{counted(amount, 'ballot')} {which}{verbs[int(amount != 1)]}."

    if overvoted.any():
        note = said(overvoted, _OVERVOTE_RULES[rule], "with an overvote ")
        reading.notes.append(Shareable(note, Option("overvote"), " chooses another rule."))
    written_in = (marks == _WRITTEN_IN).any(axis=1)
    repaired = (gaps, repeated.any(axis=1), written_in, ~counts.any(axis=1))
    pairs = zip(repaired, _REPAIRS, strict=True)
    reading.notes += [
        Shareable(said(kept & which, verbs)) for which, verbs in pairs if (kept & which).any()
    ]
    return counts, kept


def _repeated(marks: Marks) -> NDArray[np.bool_]:
    repeated = np.zeros(marks.shape, dtype=bool)
    for rank in range(1, marks.shape[1]):
        repeated[:, rank] = (marks[:, :rank] == marks[:, [rank]]).any(axis=1)
    return repeated


def _marks(
    cells: list[pl.Series], listed: Sequence[str], reading: Reading
) -> tuple[list[str], Marks]:
    ranks = [distinct(rank.fill_null("")) for rank in cells]  # one at a time, to spare memory
    spellings = sorted({*listed}.union(*(names for names, _ in ranks)))
    skipped = set(map(keyword, reading.options.skip))
    markers = {cell: None if reading.kept(cell) else _marker(cell) for cell in spellings}
    for cell in spellings:
        if keyword(cell) in skipped:
            reading.applies("skip")
            markers[cell] = _EMPTY
    if blanks := [repr(cell) for cell, marker in markers.items() if cell and marker == _EMPTY]:
        reading.evidence.append(f"A rank marked {listing(blanks)} is blank.")
    names = {cell for cell, marker in markers.items() if marker is None}
    for cell in sorted(names):
        if _is_several(reading, cell, names):
            markers[cell] = _OVERVOTE
    items = [cell for cell, marker in markers.items() if marker is None]
    check_items(len(items))
    codes = markers | {name: position for position, name in enumerate(items)}
    marks = np.empty((len(cells), len(cells[0])), np.int32)
    for row, (spelled, positions) in zip(marks, ranks, strict=True):
        row[:] = np.array([codes[cell] for cell in spelled], dtype=np.int32)[positions]
    return items, marks.T


def _is_several(reading: Reading, cell: str, names: Collection[str]) -> bool:
    """ "Oak/Elm" is two marks if both stand elsewhere alone, and one ticket if neither does."""
    splits = [pattern.split(cell) for pattern in _SEVERAL]
    if max(map(len, splits)) == 1 or reading.kept(cell):
        return False
    surely, likely, perhaps = (
        [part in names or is_marker(part) for part in parts] if parts[1:] else [False]
        for parts in splits
    )
    if any(surely) or all(likely):
        return True
    if any(likely) or all(perhaps):
        reading.doubt(
            f"{cell!r} holds the name of another candidate. Is it one candidate or an overvote?",
            Answer(f"{cell!r} is an overvote", (Option("rename", {cell: "overvote"}),)),
            Answer(f"{cell!r} is one candidate", (Option("keep", [cell]),)),
        )
    return False


def _doubt_blanks(reading: Reading, items: Sequence[str], marks: Marks) -> None:
    """A name that fills up ballots after their last real choice is probably no name."""
    if marks.shape[1] < 2 or len(items) < 3:
        return
    head = marks[:20_000]

    def ballots(cells: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.bincount(head[cells & (head >= 0)], minlength=len(items))

    repeated = _repeated(head)
    later = np.roll(head, -1, axis=1)
    later[:, -1] = _EMPTY
    listed, first = ballots(~repeated), np.bincount(head[head[:, 0] >= 0, 0], minlength=len(items))
    twice, followed = ballots(repeated), ballots((later >= 0) & (later != head))
    trails = (followed <= 0.1 * listed) & (first <= 0.3 * listed) & (listed > 1)
    fills = twice >= np.maximum(2, 0.25 * listed)
    lower = np.array([not name[0].isupper() for name in items])
    denies = np.array([bool(re.match(r"(?i)(no|not|none|nobody)\b", name)) for name in items])
    odd_one = (denies | (lower & (lower.sum() == 1))) & (first == 0) & (listed >= 0.3 * len(head))
    bracketed = np.array([name[0] + name[-1] in ("()", "[]", "<>") for name in items])
    suspects = list(compress(items, trails & (fills | odd_one | (bracketed & ~bracketed.all()))))
    if suspects := [name for name in suspects if not reading.kept(name)]:
        them = listing(map(repr, suspects))
        reading.doubt(
            f"{them} only fills up the last ranks. Is it a candidate?",
            Answer(f"{them} is a blank", (Option("skip", suspects),)),
            Answer(f"{them} is a candidate", (Option("keep", suspects),)),
        )


def _doubt_contests(table: Table, reading: Reading, marks: Marks) -> None:
    """Under any header, a column whose values have their own candidates tells contests apart."""
    head = marks[:: len(marks) // _SAMPLE_BALLOTS | 1]
    row, rank = np.nonzero(head >= 0)
    for column in reading.free(table)[:50]:
        cells = table.text(column).gather_every(len(marks) // _SAMPLE_BALLOTS | 1).fill_null("")
        is_named = key(table.header[column]) in ("race", "seat")
        if not 1 < (groups := cells.n_unique()) <= min(MOST_GROUPS, len(cells) / (2 - is_named)):
            continue
        met = pl.DataFrame({"group": cells.gather(row), "item": head[row, rank]})
        met = met.group_by("group", "item").len()
        own = met.filter(pl.col("item").is_unique())
        regulars = own.filter(pl.col("len") > 1)  # somebody may also stand in two contests
        apart = len(own) == len(met) >= 2 * groups or (
            regulars["group"].n_unique() == groups and 2 * regulars["len"].sum() >= len(row)
        )
        if apart and not reading.settles(table, column):
            one_value(table, reading, column, "contests")
            return

"""Counting a folder of files one at a time, or on many machines, and merging the counts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import lcm
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.cluster import results
from dissensus.data.answers import PairCounts, ScoreGrid
from dissensus.data.limits import check_items
from dissensus.data.names import Numbered
from dissensus.data.preferences import Kind, Preferences
from dissensus.data.weights import check_total
from dissensus.errors import InputError, Undecided
from dissensus.hints import Answer, Option, Question, Shareable, for_sharing
from dissensus.progress import track
from dissensus.public import Place, public
from dissensus.ranking.tally import Tally
from dissensus.readers.options import Options
from dissensus.readers.preferences.read import options_for_parts, read_with
from dissensus.readers.tables.source import sources_in
from dissensus.wording import counted

_MOST_NOTES = 10


@dataclass(frozen=True, eq=False)
class _Shard:
    """All that leaves the machine that read a file."""

    tally: Tally
    kind: Kind
    meaning: str
    notes: tuple[str, ...]
    voters: NDArray[np.uint64]  # hashes of their names, if they have any
    above_last: NDArray[np.int64] | None  # where blanks go last: per item, who put it higher


@public
def read_shards(folder: Place, *, scheduler: str | None = None, **options: Any) -> Preferences:
    """Read every file of a folder with `read_preferences`, and keep only the summed counts.

    Each voter's answers must lie in one file. With a Dask `scheduler`, its workers read the files,
    so they need the folder at the same path. The result can be ranked by any method, but has no
    individual ballots.

    Args:
        folder: The folder of files.
        scheduler: The address of a Dask scheduler.
        options: Any options of `read_preferences`.
    """
    if not Path(folder).is_dir():
        raise InputError("is not a folder", "Give a folder of shards", str(folder))
    place = Path(folder).resolve() if scheduler else folder
    files = [s.name for s in sources_in(place) if not s.filename.startswith(("_", "~$"))]
    if not files:
        raise InputError("holds no files", "Give a folder of shards", str(folder))
    total, voters, notes, meanings, go_last = _Total(), {}, {}, {}, {}
    counts = results(partial(_count, options=options_for_parts(options)), files, scheduler)
    for at, shard in track(counts, "Counting the shards", len(files)):
        total.add(shard)
        go_last[files[at]] = shard.above_last is not None
        voters[files[at]], meanings[files[at]] = shard.voters, (shard.kind, shard.meaning)
        notes[files[at]] = [_of_shard(files[at], note) for note in shard.notes]
    kind, meaning = _one_meaning({file: meanings[file] for file in files})
    _check_voters_apart({file: voters[file] for file in files})
    _check_blanks({file: go_last[file] for file in files})
    items, answers = total.in_order()
    said = [note for file in files for note in notes[file]]
    said[_MOST_NOTES:] = [Shareable(f"And {len(said) - _MOST_NOTES:,} more notes.")] * (
        len(said) > _MOST_NOTES
    )
    weight, meaning = np.array([total.voters]), f"{meaning}, from {counted(len(files), 'file')}"
    return Preferences(items, Numbered(1), answers, weight, total.unit, kind, meaning, tuple(said))


def _of_shard(file: str, note: str) -> str:
    """A file may be named after its voter."""
    return Shareable(f"{Path(file).name}: {note}", shared=f"One file: {for_sharing([note])[0]}")


def _count(file: str, options: Options) -> _Shard:
    read = read_with(file, options, whole=False)
    names = [] if isinstance(read.voters, Numbered) else read.voters
    above_last = None
    if read.last_place is not None and isinstance(read.answers, ScoreGrid):
        above_last = np.einsum("v,vi->i", read.weights, read.answers.scores > read.last_place)
    hashes = pl.Series(names, dtype=pl.String).hash().to_numpy()
    counts = replace(Tally.of(read), source=None)
    return _Shard(counts, read.kind, read.meaning, read.notes, hashes, above_last)


class _Total:
    """A running sum over shards that may each know other items, and weigh in other units."""

    def __init__(self) -> None:
        self.position: dict[str, int] = {}
        self.unit, self.voters = Fraction(1), 0
        # The last row and column stand for any item that no shard has named yet.
        self.wins = np.zeros((1, 1), dtype=np.int64)
        self.answered = np.zeros((1, 1), dtype=np.int64)

    def add(self, shard: _Shard) -> None:
        tally = shard.tally
        self._make_room(tally.items)
        unit = Fraction(1, lcm(self.unit.denominator, tally.unit.denominator))
        ours, theirs = int(self.unit / unit), int(tally.unit / unit)
        self.unit, self.voters = unit, self.voters * ours + tally.total * theirs
        check_total(self.voters)
        if ours > 1:
            self.wins *= ours
            self.answered *= ours
        named = np.array([self.position[item] for item in tally.items])
        self.wins[np.ix_(named, named)] += tally.wins * np.int64(theirs)
        if shard.above_last is None:
            self.answered[np.ix_(named, named)] += tally.answered * np.int64(theirs)
        else:
            unnamed = np.delete(np.arange(len(self.wins)), named)
            self.wins[np.ix_(named, unnamed)] += shard.above_last[:, None] * theirs
            self.answered += tally.total * theirs

    def _make_room(self, items: Iterable[str]) -> None:
        known = len(self.position)
        for item in items:
            self.position.setdefault(item, len(self.position))
        check_items(len(self.position))
        if new := len(self.position) - known:
            self.wins = np.pad(self.wins, (0, new), mode="edge")
            self.answered = np.pad(self.answered, (0, new), mode="edge")

    def in_order(self) -> tuple[tuple[str, ...], PairCounts]:
        """By name, so that the order in which shards finished leaves no trace."""
        items = tuple(sorted(self.position))
        order = np.ix_(*[[self.position[item] for item in items]] * 2)
        return items, PairCounts(self.wins[order], self.answered[order])


def _one_meaning(meanings: Mapping[str, tuple[Kind, str]]) -> tuple[Kind, str]:
    (first, (kind, meaning)), *rest = meanings.items()
    for file, (other_kind, other_meaning) in rest:
        if other_kind != kind:
            cause = f"is read as {other_meaning}, but {first} as {meaning}"
            raise InputError(
                cause, ("Keep one kind of file in the folder, or give ", Option("values")), file
            )
    return kind, meaning


def _check_blanks(go_last: Mapping[str, bool]) -> None:
    """Each file tells from its own ballots what a blank means."""
    if any(go_last.values()) and not all(go_last.values()):
        text = "Its ballots list a top few, unlike those of other shards. What does a blank mean?"
        last = Answer("Blanks rank last", (Option("unranked", "last"),))
        missing = Answer("Blanks are missing", (Option("unranked", "missing"),))
        raise Undecided([Question(text, (last, missing))], max(go_last, key=go_last.__getitem__))


def _check_voters_apart(voters: Mapping[str, NDArray[np.uint64]]) -> None:
    """A voter in two files would count twice, and lose the pairs that span them."""
    everyone = np.sort(np.concatenate(list(voters.values())))
    for twice in everyone[1:][everyone[1:] == everyone[:-1]][:1]:
        first, second, *_ = (file for file, hashes in voters.items() if twice in hashes)
        remedy = "Split the votes by voter, and give different voters different names"
        raise InputError(f"has a voter who is in {first} too", remedy, second)

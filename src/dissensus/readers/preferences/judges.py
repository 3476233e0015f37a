"""Machine judges' logs, matched with the people's by item and by battle."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from dissensus.data.answers import Comparisons, Positions
from dissensus.data.battles import Battles, Judge
from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option, Shareable
from dissensus.readers.options import Options
from dissensus.readers.reading import Reading
from dissensus.readers.tables.conditions import conditions
from dissensus.readers.tables.named_columns import column_called
from dissensus.readers.tables.opening import main_table, opened
from dissensus.readers.tables.stacked import with_one_header
from dissensus.wording import counted, listing

Read = Callable[[Any, Options], Preferences]

_MOST_JUDGES = 20
_MOST_IN_ONE_FILE = 10  # more voters than this are a crowd, which is one judge


def with_judges(people: Preferences, given: Any, options: Options, read: Read) -> Preferences:
    """`given` is a log, a list of logs, or a dict of them by name."""
    if not (sources := list(_named(given))):
        return people
    if not isinstance(people.held, Comparisons):
        raise InputError((Option("judge"), " needs votes that are comparisons"), "Leave it out")
    logs = [(name, _log(source, name, options, read)) for name, source in sources]
    same = str if options.keep_case else key
    names = {same(item): item for _, log in reversed(logs) for item in log.items}
    names |= {same(item): item for item in people.items}
    known = set(people.items)
    spelled = [[i if i in known else names[same(i)] for i in log.items] for _, log in logs]
    new = sorted({item for each in spelled for item in each} - known)
    check_items(len(items := (*people.items, *new)))
    position, notes = {item: at for at, item in enumerate(items)}, list(people.notes)
    judges: list[Judge] = []
    for (name, log), own in zip(logs, spelled, strict=True):
        if len(known.intersection(own)) < 2 or len(set(own)) < len(own):
            raise _mismatch(name, own, people.items)
        rows, at = _comparisons(log), np.array([position[item] for item in own])
        aligned = replace(rows, first=at[rows.first], second=at[rows.second])
        judges += _judges(name, replace(log, items=items, held=aligned), people)
        if lost := _rows_left_out(log):
            text = f"Left out {counted(lost, 'row')} of the judge {name} that do not count."
            notes.append(Shareable(text))
    if len(judges) > _MOST_JUDGES:
        cause = f"{len(judges)} judges are more than the limit of {_MOST_JUDGES}"
        raise InputError(cause, "Give fewer")
    battles = replace(people.battles or Battles(), judges=tuple(judges))
    if new and people.about:
        raise InputError(f"Only a judge has seen {listing(new)}", ("Leave out ", Option("about")))
    return replace(people, items=items, battles=battles, notes=tuple(notes))


def _named(given: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return ((str(name), source) for name, source in given.items())
    sources = [] if given is None else given if isinstance(given, list | tuple) else [given]
    stems = [
        PurePath(each).stem if isinstance(each, str | PathLike) else getattr(each, "stem", None)
        for each in sources
    ]
    names = [stem if isinstance(stem, str) else "judge" for stem in stems]
    numbered = (
        name if names.count(name) == 1 else f"{name} {at}" for at, name in enumerate(names, 1)
    )
    return zip(numbered, sources, strict=True)


def _log(source: Any, name: str, options: Options, read: Read) -> Preferences:
    """Read like the people's log, by those of its options whose columns this one has too."""
    if not isinstance(source, Preferences):
        reading = Reading(Options(encoding=options.encoding))
        with reading.running():
            table = with_one_header(main_table(opened(source, reading, side=True), reading))
        where = []
        for text in options.where:
            with suppress(InputError):
                where += [text] * len(conditions([text], [table]))
        own = replace(
            options,
            columns={
                role: t
                for role, t in options.columns.items()
                if column_called(table, t) is not None
            },
            ignore=tuple(t for t in options.ignore if column_called(table, t) is not None),
            where=tuple(where),
            by=None,
        )
        source = read(table, own)
    if not isinstance(source.held, Comparisons):
        remedy = "Give a log with the columns model_a, model_b and winner"
        raise InputError(f"The verdicts of the judge {name} are no comparisons", remedy)
    return source  # type: ignore[no-any-return]


def _rows_left_out(log: Preferences) -> int:
    if log.interpretation is None or log.rows is None:
        return 0
    return log.interpretation.rows - int(np.count_nonzero(np.bincount(log.rows)))


def _mismatch(name: str, own: Sequence[str], items: Sequence[str]) -> InputError:
    theirs, ours = listing(own, most=3), listing(items, most=3)
    cause = f"The judge {name} has the items {theirs}, and the votes have {ours}"
    return InputError(cause, ("Spell them alike, or match them with ", Option("rename")))


def _comparisons(log: Preferences) -> Comparisons:
    assert isinstance(log.held, Comparisons)
    return log.held


def _judges(name: str, log: Preferences, people: Preferences) -> Iterator[Judge]:
    """One for each voter, where the log names a few."""
    rows, (battle, shared) = _comparisons(log), _battles(log, people)
    if isinstance(log.voters, Numbered) or not 1 < len(log.voters) <= _MOST_IN_ONE_FILE:
        yield Judge(name, log, battle, shared)
        return
    each, count = replace(rows, voter=np.arange(len(battle))), len(battle)
    for at, voter in enumerate(log.voters):
        own = rows.voter == at
        alone = replace(
            log,
            held=each,
            voters=Numbered(count),
            weights=own.astype(np.int64),
            unit=Fraction(1),
            weighting=None,
        )
        yield Judge(voter, alone, battle, np.where(np.isin(shared, battle[own]), shared, -1))


def _battles(log: Preferences, people: Preferences) -> tuple[Positions, Positions]:
    """Rows with the same id and pair are one battle. Each gets the number of the judge's first."""

    def keys(votes: Preferences) -> pl.DataFrame:
        rows, ids = _comparisons(votes), votes.battles.ids if votes.battles else None
        low, high = np.sort([rows.first, rows.second], axis=0).astype(np.int64)
        pairs = pl.DataFrame({"low": low, "high": high})
        return pairs.with_columns(id=pl.lit(None, pl.String) if ids is None else _plain(ids))

    theirs = keys(log)
    firsts = theirs.with_row_index("battle").unique(theirs.columns, keep="first")
    battle, shared = (
        each.join(firsts, on=theirs.columns, how="left", maintain_order="left")["battle"]
        .cast(int)
        .fill_null(-1)
        .to_numpy()
        for each in (theirs, keys(people))
    )
    return np.where(battle < 0, np.arange(len(battle)), battle), shared


def _plain(ids: pl.Series) -> pl.Series:
    """One spelling of each whole number, since the two logs may come from different programs."""
    number = (text := ids.str.normalize("NFKC")).cast(float, strict=False)
    is_whole = ((number % 1 == 0) & (number.abs() < 2**53)).fill_null(False)
    return number.cast(pl.Int64, strict=False).cast(str).zip_with(is_whole, text)

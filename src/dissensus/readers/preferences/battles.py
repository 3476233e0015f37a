"""The columns of a log beside who won: each battle's id and prompt, and each side's length."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Floats, Positions
from dissensus.data.battles import Battles
from dissensus.data.names import key
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, unknown
from dissensus.hints import Option, Shareable
from dissensus.readers.preferences.verdicts import Sides
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.status import TRUTH
from dissensus.readers.tables.table import Table, keyword, words
from dissensus.wording import counted

Measures = dict[str, tuple[Floats, Floats]]

_IDS = ("battle", "battle_id", "id", "question_id", "prompt_id")
PROMPTS = (
    *("prompt", "prompt_id", "question_id", "question", "instruction", "instruction_id"),
    *("query", "query_id", "example", "example_id", "task_id"),
)
# What names a side or records its result would only seem to explain the votes.
_NO_CAUSE = frozenset(
    "id index idx model item player team choice score scores rating elo rank reward points goals "  # noqa: SIM905
    "vote votes win wins won winner prob probability logit grade".split()
)
_ANSWERS = frozenset({"response", "answer", "output", "completion", "generation", "conversation"})
_MARKDOWN = r"(?m)^\s*(#{1,6}|[-*+]|\d+\.)\s|\*\*[^*\n]+\*\*"  # headings, lists and bold
_MOST_UNASKED = 24


def battles_of(
    table: Table,
    reading: Reading,
    paired: Iterable[tuple[str, Sides]],
    swapped: NDArray[np.bool_] | None,
) -> Battles | None:
    """`paired` columns follow the two items, unless those were `swapped`."""
    reading.applies("control")
    measures = _measures(table, reading, paired)
    if swapped is not None:
        measures = {
            name: (np.where(swapped, b, a), np.where(swapped, a, b))
            for name, (a, b) in measures.items()
        }
    free = {key(table.header[column]): column for column in reading.free(table)}
    ids, prompts = ([free[k] for k in map(key, names) if k in free] for names in (_IDS, PROMPTS))
    battle = ids[0] if ids else None
    reading.assign(table, ids[:1], "battle", "it names each battle")
    prompt = _prompts(table, reading, dict.fromkeys(prompts + ids[:1]))
    if not measures and battle is None and prompt is None:
        return None
    return Battles(measures, prompt=prompt, ids=None if battle is None else table.text(battle))


def _prompts(table: Table, reading: Reading, columns: Iterable[int]) -> Positions | None:
    """From the first of the columns in which some rows, but not all, share a value."""
    for column in columns:
        cells = table.text(column)
        hashes = cells.hash().to_numpy(writable=True)
        blank = np.flatnonzero(cells.is_null())
        hashes[blank] = blank  # each is a prompt of its own
        if 0 < np.count_nonzero(np.diff(np.sort(hashes))) < len(hashes) - 1:
            reading.assign(table, column, "prompt", "rows that share it are not independent")
            return np.unique(hashes, return_inverse=True)[1]
    return None


def _measures(table: Table, reading: Reading, paired: Iterable[tuple[str, Sides]]) -> Measures:
    """Those that were asked for, and any other that might sway a voter."""
    asked, free = set(map(key, reading.options.control)), set(reading.free(table))
    found: Measures = {}
    texts = None
    for stem, sides in paired:
        said = [
            word for word in words(table.header[sides[0]]) if word in words(table.header[sides[1]])
        ]
        name, is_asked = "_".join(said), key(stem) in asked
        plausible = not set(said) <= _NO_CAUSE and _NO_CAUSE.isdisjoint(said[-1:])
        if not stem or not free.issuperset(sides):
            continue
        if not is_asked and (not plausible or len(found) >= _MOST_UNASKED):
            continue
        if (values := _values(table, sides, insist=is_asked and stem not in _ANSWERS)) is not None:
            found[name] = values
            reading.assign(table, sides, "measure", "it measures each side")
        elif stem.removesuffix("text") in _ANSWERS:
            texts = sides
    if texts:
        reading.assign(table, texts, "measure", "its length and formatting are measured")
        one, other = (table.text(side).str for side in texts)
        found.setdefault("length", (_floats(one.len_chars()), _floats(other.len_chars())))
        marks = _floats(one.count_matches(_MARKDOWN)), _floats(other.count_matches(_MARKDOWN))
        found.setdefault("formatting", marks)
    return found


def _floats(cells: pl.Series) -> Floats:
    return cells.cast(float, strict=False).to_numpy()


def _values(table: Table, sides: Sides, *, insist: bool) -> tuple[Floats, Floats] | None:
    """Numbers, or true and false. Unless they were asked for, other cells are blanks."""
    content = content_of(table, sides[0])
    if not insist and content not in ("numbers", "labels"):
        return None
    cells = [table.text(side) for side in sides]
    spelled = (
        (cells[0][:0] if content == "numbers" else pl.concat(cells)).unique().drop_nulls()[:20]
    )
    if (
        truth := {text: TRUTH.get(keyword(text)) for text in spelled}
    ) and None not in truth.values():
        both = np.array([_floats(side.replace_strict(truth, default=None)) for side in cells])
    else:
        try:
            both = numbers(table, *sides).T.astype(float, copy=False)
        except InputError:
            if insist:
                raise
            both = np.array([_floats(side) for side in cells])
    one, other = np.where(np.abs(both) < 1e100, both, np.nan)
    return (one, other) if insist or np.nan_to_num(one - other).any() else None


def with_controls(preferences: Preferences, names: Iterable[str]) -> Preferences:
    """The same log, with the measures that estimates are to hold equal."""
    battles = preferences.battles or Battles()
    known: Mapping[str, str] = {key(name): name for name in battles.measures}
    controls, notes = [], list(preferences.notes)
    for name in dict.fromkeys(names):
        if key(name) not in known and known:
            raise unknown("pair of columns to control for, called", name, known.values())
        if key(name) not in known:
            remedy = f"Give a log of comparisons with the columns {name}_a and {name}_b"
            raise InputError((Option("control", [name]), " finds no columns to use"), remedy)
        controls.append(own := known[key(name)])
        difference = np.subtract(*battles.measures[own])
        if not np.nan_to_num(difference).any():
            raise InputError(
                f"The two sides never differ in {own}", ("Leave out ", Option("control", [name]))
            )
        if blank := int(np.isnan(difference).sum()):
            text = f"In {counted(blank, 'row')} {own} is blank, and is taken to be as usual."
            notes.append(Shareable(text))
    held = replace(battles, controls=tuple(dict.fromkeys(controls)))
    return replace(preferences, battles=held, notes=tuple(notes)) if controls else preferences

"""Reviews that score several criteria: a column for each, or a row for each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl

from dissensus.data.answers import Floats, Positions
from dissensus.data.arrays import unpaired
from dissensus.data.criteria import Criteria
from dissensus.data.names import key
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, unknown
from dissensus.hints import Answer, Option, Shareable
from dissensus.interpretation import Direction
from dissensus.readers.options import Twice
from dissensus.readers.panels.about import claim_title_and_cost
from dissensus.readers.panels.recusals import recused_in_rows
from dissensus.readers.preferences.blanks import with_blanks_as
from dissensus.readers.preferences.direction import is_usually_lower, stated_direction
from dissensus.readers.preferences.long import long_rows
from dissensus.readers.preferences.long_roles import answer_column, voters_and_items
from dissensus.readers.preferences.scores import LOWER_RATINGS
from dissensus.readers.preferences.values import read_cells
from dissensus.readers.preferences.wide import as_slots
from dissensus.readers.reading import Reading
from dissensus.readers.tables.repeats import one_answer_each
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, listing, number

_REPEATS: tuple[Twice, ...] = ("last", "first", "mean")
_OTHER_SCALE = 1.8  # times the highest score, as from 5 to 9
_AGAINST, _ENOUGH = -0.4, 20  # a correlation, and the reviews from which it means something


def parse_criteria(given: str | Mapping[str, object]) -> dict[str, float]:
    """A name alone weighs 1.

    >>> parse_criteria("merit=2, budget"), parse_criteria({"merit": "60%"})
    ({'merit': 2.0, 'budget': 1.0}, {'merit': 60.0})
    """
    if isinstance(given, str):
        parts = [part if "=" in part else f"{part}=1" for part in given.split(",") if part.strip()]
        pairs = [part.rpartition("=")[::2] for part in parts]
    else:
        pairs = [(name, str(weight)) for name, weight in given.items()]
    try:
        weights = {name.strip(): float(weight.strip().removesuffix("%")) for name, weight in pairs}
    except ValueError:
        weights = {}
    sound = all(name and math.isfinite(weight) for name, weight in weights.items())
    if not sound or len(set(map(key, weights))) < len(pairs) or not any(weights.values()):
        remedy = "Name each once, with its weight, as merit=2,budget=1"
        raise InputError((Option("criteria"), f" is {given!r}"), remedy)
    return weights


def read_criteria(table: Table, reading: Reading) -> Preferences | None:
    """`None` unless criteria were asked for."""
    if reading.options.criteria is None:
        return None
    reading.applies("criteria", "values", *["items"] * (reading.options.items == "rows"))
    listed = parse_criteria(reading.options.criteria)
    asked = {name: weight for name, weight in listed.items() if weight}
    for option, name in product(("lower", "higher"), listed.keys() - asked.keys()):
        reading.named(option, name)  # no mistake, while its weight is turned down to nothing
    by, names, columns = _located(table, reading, list(asked))
    who, what = _roles(table, reading, by, names, columns)
    claimed = claim_title_and_cost(table, reading, what)
    if by is not None:
        others = (
            ~table.text(by).replace_strict(_spelled(table, by, names), default=None).is_not_null()
        )
        table = reading.leave_rows(table, others, "of other criteria")
        if (answer := answer_column(table, reading)) is None:
            raise table.error("there is no column of scores", "Add one headed 'score'")
        columns = [answer]
    rows = long_rows(table, reading, who, what, claimed, within=by)
    cells = read_cells(rows.table, columns, reading)
    if who is not None:
        reading.recused.update(recused_in_rows(table, rows.table, cells.values, who, what))
    review, given = _reviews(rows.table, reading, rows.cell, cells.values, by, names)
    lower = _lower(reading, table.title(columns[0]) if by is not None else "", names, asked, given)
    shape, weights = (len(rows.voters), len(rows.items)), tuple(map(abs, asked.values()))
    scores = _on_one_scale(reading, given, lower, names, weights)
    criteria = Criteria(tuple(names), weights, *unpaired(review, shape[1]), given, scores, shape)
    for column, is_lower in zip(columns, lower, strict=False):
        end: Direction | None = None if by is not None else "lower" if is_lower else "higher"
        reading.assign(table, column, "criterion" if by is None else "rating", "as was given", end)
    reading.notes += _notes(criteria, lower)
    preferences = Preferences.of(
        criteria.answers(weights),
        "ratings",
        items=rows.items,
        voters=rows.voters,
        weights=rows.weights.values,
        weighting=rows.weights.kind,
        meaning=LOWER_RATINGS if all(lower) else None,
    )
    preferences = replace(
        preferences, criteria=criteria, about=rows.about, lower_is_better=all(lower)
    )
    ballot = "assigned" if len(review) < shape[0] * shape[1] else preferences.ballot
    preferences = with_blanks_as(preferences, reading, ballot)
    return as_slots(preferences, reading) if who is None else preferences


def _bare(title: str) -> str:
    """Without a remark such as "(1-5)"."""
    return key(title.partition("(")[0].partition("[")[0].strip("↑↓ "))


def _find(name: str, titles: Sequence[str]) -> int | None:
    found = [at for at, title in enumerate(titles) if key(title) == key(name)]
    found = found or [at for at, title in enumerate(titles) if _bare(title) == key(name)]
    return found[0] if len(found) == 1 else None


def _located(
    table: Table, reading: Reading, asked: list[str]
) -> tuple[int | None, list[str], list[int]]:
    """The column that names each row's criterion, if any; the file's names; and their columns."""
    titles = [table.title(column) for column in range(len(table.header))]
    places: dict[int | None, list[str]] = {None: titles}
    for column in reading.free(table):
        if table.text(column).n_unique() <= 100:
            values = table.text(column).drop_nulls().unique().sort()
            places[column] = list({key(value): value for value in values}.values())
    found = {by: [_find(name, known) for name in asked] for by, known in places.items()}
    by = min(found, key=lambda each: found[each].count(None))
    if None in found[by]:
        raise unknown("criterion", asked[found[by].index(None)], places[by], table.name)
    positions = [at for at in found[by] if at is not None]
    columns = positions if by is None else []
    reading.assign(table, columns if by is None else by, "criterion", "as was given")
    return by, [places[by][at] for at in positions], columns


def _spelled(table: Table, by: int, names: Sequence[str]) -> dict[str, int]:
    keys = [key(name) for name in names]
    values = table.text(by).drop_nulls().unique()
    return {value: keys.index(key(value)) for value in values if key(value) in keys}


def _roles(
    table: Table, reading: Reading, by: int | None, names: Sequence[str], columns: Sequence[int]
) -> tuple[int | None, int]:
    """Those of the plain long table that one criterion alone would be."""
    view = (
        table
        if by is None
        else table.where(table.text(by).is_in([*_spelled(table, by, names[:1])]))
    )
    view = view.columns([c for c in range(len(table.header)) if c != by and c not in columns[1:]])
    if columns:
        at = view.places.index(table.places[columns[0]])
        view = replace(view, header=(*view.header[:at], "score", *view.header[at + 1 :]))
    if (found := voters_and_items(view, reading)) is None:
        if not (free := reading.free(view)) or not view.text(free[0]).is_unique().all():
            roles = Option("columns", {"voter": "Reviewer", "item": "Proposal"})
            raise table.error(
                "no columns name the reviewers and the items", ("Name them, as in ", roles)
            )
        found = None, free[0]  # one agreed review of each item
    who, what = (c if c is None else table.places.index(view.places[c]) for c in found)
    assert what is not None
    reading.assign(table, what, "item", "it names the items")
    reading.assign(table, [] if who is None else [who], "voter", "it names the voters")
    return who, what


def _reviews(
    table: Table,
    reading: Reading,
    cell: Positions,
    values: Floats,
    by: int | None,
    names: Sequence[str],
) -> tuple[Positions, Floats]:
    """Each reviewer and item once, with reviews × criteria."""
    count, rules = len(names), _REPEATS
    if by is None:
        noted = len(reading.notes)
        each = [one_answer_each(table, reading, cell, column, rules) for column in values.T]
        del reading.notes[noted + 1 :]  # the same rows, once for each criterion
        cells = np.concatenate(
            [one.cells.astype(np.int64) * count + at for at, one in enumerate(each)]
        )
        scores = np.concatenate([one.values for one in each])
    else:
        criterion = table.text(by).replace_strict(_spelled(table, by, names), return_dtype=pl.Int64)
        cells, scores = one_answer_each(
            table,
            reading,
            cell.astype(np.int64) * count + criterion.to_numpy(),
            values[:, 0],
            rules,
        )
    cells, scores = cells[~np.isnan(scores)], scores[~np.isnan(scores)]
    reviews, review = np.unique(cells // count, return_inverse=True)
    given = np.full((len(reviews), count), np.nan)
    given[review, cells % count] = scores
    for name in (
        name for name, column in zip(names, given.T, strict=True) if np.isnan(column).all()
    ):
        raise table.error(f"the criterion {name!r} has no scores", "Leave it out")
    return reviews, given


def _lower(
    reading: Reading, title: str, names: Sequence[str], asked: Mapping[str, float], given: Floats
) -> list[bool]:
    """For each criterion, whether lower is better. `title` heads the scores of them all, if any."""

    def said(*spellings: str) -> bool | None:
        ends = [
            end for end in ("lower", "higher") for each in spellings if reading.named(end, each)
        ]
        end = ends[0] if ends else stated_direction(spellings[0])
        return None if end is None else end == "lower"

    usual = said(title) if title else None
    if usual is None and (values := reading.options.values):
        usual = values == "ranks"
    own = [
        True if weight < 0 else said(name, short)
        for name, (short, weight) in zip(names, asked.items(), strict=True)
    ]
    lower = [bool(usual) if end is None else end for end in own]
    centred = np.nan_to_num(given - np.nanmean(given, axis=0)) * np.where(lower, -1, 1)
    centred /= np.linalg.norm(centred, axis=0).clip(min=1e-9)
    alike = centred.T @ centred
    for at, name in enumerate(names):
        others = np.delete(alike[at], at)
        if own[at] is not None:
            continue
        if len(given) >= _ENOUGH and len(others) and others.max() < _AGAINST:
            _ask(reading, name, f"The scores for {name!r} run against the other criteria.")
        elif usual is None and is_usually_lower(name):
            _ask(reading, name, f"For {name!r} lower is often better.")
    return lower


def _ask(reading: Reading, name: str, cause: str) -> None:
    answers = (
        Answer(f"{end.capitalize()} is better there", (Option(end, [name]),))
        for end in ("lower", "higher")
    )
    reading.doubt(f"{cause} Which is better there?", *answers)


def _on_one_scale(
    reading: Reading,
    given: Floats,
    lower: list[bool],
    names: Sequence[str],
    weights: Sequence[float],
) -> Floats:
    """On that of the weightiest criterion. Lower-is-better ones are mirrored, or all negated."""
    low, high = np.nanmin(given, axis=0), np.nanmax(given, axis=0)
    size, main = np.maximum(np.abs(low), np.abs(high)), int(np.argmax(weights))
    other = np.maximum(size, size[main]) >= _OTHER_SCALE * np.minimum(size, size[main])
    other &= (high > low) & (np.arange(len(size)) != main)
    worst, best = low[~other].min(), high[~other].max()
    stretched = worst + (given - low) / np.where(other, high - low, 1) * (best - worst)
    scores = np.where(other, stretched, given)
    for at in np.flatnonzero(other).tolist():
        spans = (f"{number(a)} to {number(b)}" for a, b in [(low[at], high[at]), (worst, best)])
        reading.notes.append(
            Shareable(
                "Put {!r}, which runs from {}, on the scale from {}.".format(names[at], *spans)
            )
        )
    return -scores if all(lower) else np.where(lower, worst + best - scores, scores)


def _notes(criteria: Criteria, lower: Sequence[bool]) -> list[str]:
    parts = (
        f"{name} × {number(weight)}{' (reversed)' * (turned and not all(lower))}"
        for name, weight, turned in zip(criteria.names, criteria.weights, lower, strict=True)
    )
    notes: list[str] = [
        Shareable(f"A review's score is the weighted mean of {listing(parts, most=12)}.")
    ]
    if partial := int(np.isnan(criteria.given).any(axis=1).sum()):
        notes.append(
            Shareable(
                f"In {counted(partial, 'review')} a criterion is blank, and the others stand in."
            )
        )
    return notes

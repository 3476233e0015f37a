"""Families of benchmarks, each of which has one say however many variants it has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
import polars as pl

from dissensus.data.answers import Floats, ScoreGrid, SparseScores
from dissensus.data.names import Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.errors import unknown
from dissensus.hints import Option, Shareable
from dissensus.readers.reading import Reading
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing

MODEL_WORDS = frozenset(
    noun + end
    for noun in ("model", "system", "method", "algorithm", "agent")
    for end in ("", "s", "id", "name")
)
BENCHMARK_WORDS = (
    "benchmark",
    "benchmark_name",
    "dataset",
    "task",
    "task_name",
    "eval",
    "subject",
    "subset",
)

_FAMILY_WORDS = ("family", "benchmark_family", "task_family")
_FEWEST_VARIANTS = 3
_MOST_BENCHMARKS = 5_000


def family_columns(table: Table) -> tuple[int, int] | None:
    """The column of benchmarks and that of their families. A model's family is another matter."""
    family, member = table.find(*_FAMILY_WORDS), table.find(*BENCHMARK_WORDS, "voter")
    if family is None or member is None:
        return None
    pairs = _memberships(table, member, family)
    if len(dict(pairs)) == len(pairs):
        is_meant = "family" in table.roles or "voter" not in table.header[member]
        return (member, family) if is_meant else None
    if "family" in table.roles:
        raise table.error("a benchmark has two families", "Give each benchmark one")
    return None


def _memberships(table: Table, member: int, family: int) -> set[tuple[str, str]]:
    """Each benchmark with its family, under one spelling of that."""
    rows = table.cells[:, [member, family]].drop_nulls().unique(maintain_order=True).rows()
    usual = {key(title): title for _, title in rows}
    return {(name, usual[key(title)]) for name, title in rows}


def families_of(names: Sequence[str], table: Table, reading: Reading) -> dict[str, list[int]]:
    """Each family's members: by the option, or else by a column."""
    family: dict[int, str] = {}
    if columns := family_columns(table):
        reading.assign(table, columns[1], "family", "it groups the benchmarks")
        said = dict(_memberships(table, *columns))
        family = {at: said[name] for at, name in enumerate(names) if name in said}
    reading.applies("family")
    for text in reading.options.family:
        title, _, patterns = text.rpartition("=")
        for pattern in filter(None, map(str.strip, patterns.split(","))):
            title = title.strip() or pattern.strip("*_-. ") or pattern
            family |= dict.fromkeys(_matching(pattern, names), title)
    members: dict[str, list[int]] = {}
    for at in sorted(family):
        members.setdefault(family[at], []).append(at)
    members = {title: own for title, own in sorted(members.items()) if len(own) > 1}
    if members:
        sizes = listing(f"{title} ({len(own):,})" for title, own in members.items())
        text = "Each family of benchmarks has one say"
        reading.notes.append(Shareable(f"{text}: {sizes}.", shared=f"{text}."))
    return members


def _matching(pattern: str, names: Sequence[str]) -> list[int]:
    """A name; else a pattern with `*`; else the start of several."""
    for wanted in (None, pattern, f"{pattern}*"):
        if found := [
            at
            for at, name in enumerate(names)
            if (
                key(name) == key(pattern)
                if wanted is None
                else fnmatchcase(name.casefold(), wanted.casefold())
            )
        ]:
            return found
    raise unknown("benchmark like", pattern, names)


def suggest_family(names: Sequence[str], reading: Reading) -> None:
    """Say so if several names, but not all, start with one word."""
    stem, count = Counter(words(name)[:1] for name in names).most_common(1)[0]
    if stem and _FEWEST_VARIANTS <= count < len(names):
        some, own = f"{count:,} of the {len(names):,} benchmarks", "and each has a say of its own."
        text, shared = f"{some} start with {stem[0]!r}, {own}", f"{some} are named alike, {own}"
        hint = Option("family", [f"{stem[0]}*"]), " gives them one together."
        reading.notes.append(Shareable(text, *hint, shared=shared))


def with_families(preferences: Preferences, table: Table, reading: Reading) -> Preferences:
    """Each family as one voter, who orders the items by their mean place among its members."""
    answers, names = preferences.held, preferences.voters
    if not isinstance(answers, ScoreGrid | SparseScores) or isinstance(names, Numbered):
        return preferences
    if len(names) > _MOST_BENCHMARKS or preferences.criteria or preferences.slots:
        return preferences
    if not (members := families_of(names, table, reading)):
        if not reading.options.family and MODEL_WORDS.intersection(map(key, table.header)):
            suggest_family(names, reading)
        return preferences
    if preferences.weighting or reading.options.by:
        cause = "families of benchmarks cannot have weights or categories as well"
        raise table.error(
            cause, ("Leave out one of them, with ", Option("ignore"), " if it is a column")
        )
    grid = (
        answers
        if isinstance(answers, ScoreGrid)
        else answers.grid(len(names), len(preferences.items))
    )
    merged = {at for own in members.values() for at in own}
    groups = [
        *members.items(),
        *((name, [at]) for at, name in enumerate(names) if at not in merged),
    ]
    places = np.array([_mean_place(grid.scores[own]) for _, own in groups])
    return replace(
        preferences,
        held=ScoreGrid(places),
        voters=tuple(name for name, _ in groups),
        weights=np.ones(len(groups), dtype=np.int64),
        kind="ratings",
        meaning="percentiles in each family of benchmarks",
        ballot="ratings",
        last_place=None,
        lower_is_better=False,
    )


def _mean_place(scores: Floats) -> Floats:
    """Per item, from 0 to 100. A benchmark that only strong items took is not held against them."""
    ranks = pl.DataFrame(scores.T, nan_to_null=True).select(
        (pl.all().rank() - 0.5) / pl.all().count()
    )
    places = 100 * ranks.to_numpy().T
    given, field = ~np.isnan(places), np.zeros((len(places), 1))
    for _ in range(50):  # least squares with a term for each item and each benchmark
        mean = np.nansum(places + field, axis=0) / np.where(
            given.any(axis=0), given.sum(axis=0), np.nan
        )
        field = np.nansum(mean - places, axis=1, keepdims=True) / given.sum(
            axis=1, keepdims=True
        ).clip(1)
    return np.asarray(mean.round(3))

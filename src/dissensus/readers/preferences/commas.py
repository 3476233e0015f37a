"""Forms part the ticked options with commas, also where an option has a comma of its own."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

import polars as pl

from dissensus.hints import Answer, Option
from dissensus.readers.reading import Reading

_TOGETHER_BY_CHANCE = 7  # ballots on which two options might never be apart


def rejoined(
    lists: Mapping[str, list[str]], cells: pl.Series, reading: Reading
) -> dict[str, list[str]]:
    """`lists` has the parts of each of the `cells`. Those that are one name come together again."""
    uses: Counter[str] = Counter()
    follows: Counter[tuple[str, str]] = Counter()
    for cell, count in cells.drop_nulls().value_counts().iter_rows():
        uses.update(dict.fromkeys(lists[cell], count))
        follows.update(dict.fromkeys(pairwise(lists[cell]), count))
    openers = {parts[0] for parts in lists.values() if parts}
    capitals = not any(name[0].islower() for name in openers)
    goes_on: Counter[str] = Counter()
    for (first, then), count in follows.items():
        unclosed = first.count("(") > first.count(")") or then.count(")") > then.count("(")
        goes_on[first] += count * (unclosed or (capitals and then[0].islower()))
    inside = {pair for name in reading.options.keep for pair in pairwise(name.split(", "))}
    for (first, then), count in sorted(follows.items()):
        if (first, then) in inside or reading.kept(first):
            continue
        if goes_on[first] == uses[first] > 1:
            inside.add((first, then))
        elif uses[first] == uses[then] == count > _TOGETHER_BY_CHANCE:
            whole = f"{first}, {then}"
            reading.doubt(
                f"{first!r} and {then!r} always stand together. Are they one option?",
                Answer(f"{whole!r} is one option", (Option("keep", [whole]),)),
                Answer("They are two options", (Option("keep", [first]),)),
            )
    joined = {cell: _joined(parts, inside) for cell, parts in lists.items()}
    for name in {name for names in joined.values() for name in names if "," in name}:
        reading.kept(name)
    return joined


def _joined(parts: list[str], inside: set[tuple[str, str]]) -> list[str]:
    names = parts[:1]
    for pair in pairwise(parts):
        names += [f"{names.pop()}, {pair[1]}" if pair in inside else pair[1]]
    return names

"""What stands among a table's raters without being one: an expert's labels, outcomes and counts."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import compress

import numpy as np
import polars as pl

from dissensus.data.names import key
from dissensus.hints import Option, Shareable
from dissensus.readers.labels.label_scale import word
from dissensus.readers.preferences.answer_columns import is_about_people
from dissensus.readers.reading import Reading
from dissensus.readers.tables.margins import is_outcome
from dissensus.readers.tables.scales import closest_scale
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing

# Narrower than in a file of texts, because a rater may be called Marigold or legal_expert.
_EXPERT = re.compile(
    r"(expert|gold(standard)?|(ground)?truth)(label|answer|rating)?|(true|correct)(label|answer)"
)
_SUFFIX = re.compile(r"(?!is_)\w+_(gold|truth)", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*)\d{1,4}")
_DERIVED = frozenset(
    {"adjudicated", "adjudication", "resolved", "final", "prediction", "predicted", "suggestion"}
)
_LEAST_EQUAL_SUMS = 5  # fewer rows of ratings might add up alike by chance


def is_expert(name: str) -> bool:
    return bool(_EXPERT.fullmatch(key(name)) or _SUFFIX.fullmatch(name))


def expert_among(table: Table, columns: Iterable[int]) -> int | None:
    found = [column for column in columns if is_expert(table.header[column])]
    if len(found) > 1:
        titles = listing(repr(table.header[column]) for column in found)
        cause = f"{titles} could each be the expert's labels"
        raise table.error(cause, ("Leave all but one out with ", Option("ignore")))
    return found[0] if found else None


def without_other_rows(table: Table, reading: Reading, column: int) -> Table:
    """A table with a row per rater, without the rows that are none."""
    names = table.text(column).fill_null("").to_list()
    others = [(is_outcome(name) or is_expert(name)) and not reading.kept(name) for name in names]
    reading.notes += [
        Shareable(f"Left out the row {name!r}.", shared="Left out a row that is no rater.")
        for name in compress(names, others)
    ]
    return table.where(~np.array(others))


def without_strangers(
    table: Table, reading: Reading, columns: list[int], *, are_raters: bool
) -> list[int]:
    """Ask about columns that look like labels, but are headed unlike the raters or the items."""
    titles = {column: table.header[column] for column in columns}
    if are_raters:
        stems = Counter(found[1] for t in titles.values() if (found := _NUMBERED.fullmatch(t)))
        stem, count = [*stems.most_common(1), ("", 0)][0]
        is_family = count > 1 and stem.strip() and 5 * count >= 2 * len(columns)
        odd = [
            column
            for column, title in titles.items()
            if _DERIVED.intersection(words(title)) or (is_family and not title[-1:].isdigit())
        ]
    else:
        odd = [
            column
            for column, title in titles.items()
            if is_about_people(title) and len(words(title)) < 4
        ]
    odd = [column for column in odd if not reading.insists_on(table, column)]
    if len(odd) == len(columns):
        return columns
    noun = "raters" if are_raters else "items"
    reading.doubt_columns(
        table, odd, f"By name, {table.listed(odd)} may be no {noun}. Do they count?"
    )
    return [column for column in columns if column not in odd]


def check_not_counts(table: Table, labels: Collection[str]) -> None:
    """Refuse a table with a row per item whose columns are labels, and so not raters.

    `labels` are the ones that the user named.
    """
    titles = table.header[1:]
    known = closest_scale(set(map(word, titles))).keys() | set(map(word, labels))
    named = [title for title in titles if word(title) in known and not word(title).isdigit()]
    if len(named) >= max(2, len(titles) / 2):
        cause = f"the headers {listing(map(repr, named))} are labels, not raters"
    elif _equal_sums(table):
        cause = f"the numbers under {listing(map(repr, titles))} add up alike in every row"
    else:
        return
    raise table.error(
        f"{cause}, so this looks like a table of counts",
        "Give each rater's own labels, in a column per rater or as item,rater,label",
    )


def _equal_sums(table: Table) -> bool:
    if len(table) < _LEAST_EQUAL_SUMS or len(table.header) < 3:
        return False
    counts = table.cells[:200, 1:].cast(pl.Float64, strict=False).to_numpy()
    varied = counts.min() == 0 and counts.max() > 1 and np.ptp(counts, axis=0).any()
    return bool(varied and not np.ptp(counts.sum(axis=1)))

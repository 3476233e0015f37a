"""A benchmark's results example by example: a row for each model and example, with its score."""

from dataclasses import replace

import numpy as np

from dissensus.data.answers import Floats, Positions, stored_scores
from dissensus.data.arrays import paired, unpaired
from dissensus.data.limits import check_items
from dissensus.data.names import VOTER_WORDS, Numbered, key
from dissensus.data.preferences import Preferences
from dissensus.hints import Shareable
from dissensus.readers.preferences.categories import categories_of, category_column, per_ballot
from dissensus.readers.preferences.direction import (
    ask_direction,
    own_directions,
    stated_direction,
)
from dissensus.readers.preferences.families import (
    BENCHMARK_WORDS,
    MODEL_WORDS,
    families_of,
    suggest_family,
)
from dissensus.readers.preferences.long_roles import answer_column
from dissensus.readers.preferences.scores import LOWER_RATINGS
from dissensus.readers.preferences.values import read_cells
from dissensus.readers.reading import Reading
from dissensus.readers.tables.repeats import one_answer_each
from dissensus.readers.tables.roles import column_for
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.status import rows_that_count
from dissensus.readers.tables.table import Table
from dissensus.wording import listing

_EXAMPLES = [
    noun + end
    for end in ("_id", "")
    for noun in ("example", "sample", "doc", "instance", "question", "problem", "prompt", "case")
]
_HIGHER = (
    *("rating", "score", "correct", "is_correct", "acc", "accuracy", "passed", "pass", "solved"),
    *("resolved", "success", "exact_match", "em", "f1"),
)
_OTHER_UNITS = 5  # scores are in other units if they reach this many times another benchmark's


def read_examples(table: Table, reading: Reading) -> Preferences | None:
    """`None` unless models come again and again on examples, and no person gave the scores."""
    if (found := _roles(table, reading)) is None:
        return None
    what, example = found
    reading.assign(table, what, "item", "it names the items")
    reading.assign(table, example, "example", "it names the examples")
    if (suite := table.find(*BENCHMARK_WORDS)) is not None:
        reading.assign(table, suite, "benchmark", "it groups the examples")
    table = rows_that_count(table, reading, item=what)
    items, item = table.ids(what)
    check_items(len(items))
    names, benchmark = (
        (("",), np.zeros(len(table), np.int32)) if suite is None else table.ids(suite)
    )
    # A misspelt benchmark would get a whole say.
    check_spelling(table, reading, names, benchmark, np.arange(len(table)))
    numbers, number = table.ids(example)
    keys, voter = np.unique(paired(benchmark, number, len(numbers)), return_inverse=True)
    check_spelling(table, reading, items, item, voter)
    of_ballot, categories = unpaired(keys, len(numbers))[0], None
    share = _shares(names, table, reading) if len(names) > 1 else None
    if (by := category_column(table, reading)) is not None:
        categories = categories_of(table, reading, by, per_ballot(table, by, voter, len(keys)))
    answer = table.find(*_HIGHER) if "rank" not in table.roles else None
    if (answer := answer_column(table, reading) if answer is None else answer) is None:
        raise table.error("there is no column of scores", "Add one headed 'score'")
    cells = read_cells(table, [answer], reading)
    lower = _lower(table, reading, answer, names, in_words=bool(cells.meaning))
    reading.assign(
        table, answer, "rating", "it holds the scores", "lower" if lower.all() else "higher"
    )
    scores = cells.values[:, 0].astype(float)
    if cells.meaning:  # so that the mean of true and false is the share that is true
        scores = (scores - np.nanmin(scores)) / (np.nanmax(scores) - np.nanmin(scores) or 1)
    scores = _on_one_scale(scores, benchmark, lower, reading)
    cell = paired(voter, item, len(items))
    once = one_answer_each(table, reading, cell, scores, ("last", "first", "mean"), default="mean")
    shape = len(keys), len(items)
    answers = stored_scores(*unpaired(once.cells, len(items)), once.values, shape, in_order=True)
    reading.evidence.append(f"Each row has one model's score on one {table.title(example)!r}.")
    weights = None
    if share is not None:
        _note_gaps(items, item, benchmark, reading)
        weights = (share / np.bincount(of_ballot))[of_ballot]
        weights = (weights / weights.mean()).round(6).clip(min=1e-6) if np.ptp(weights) else None
    made = Preferences.of(
        *(answers, "ratings"),
        items=items,
        voters=Numbered(len(keys), 1),
        weights=weights,
        weighting="survey",
        meaning=LOWER_RATINGS if lower.all() else None,
    )
    return replace(made, examples=True, categories=categories, lower_is_better=bool(lower.all()))


def _roles(table: Table, reading: Reading) -> tuple[int, int] | None:
    """The columns of the items and of the examples."""
    keys = {key(title) for title in table.header}
    is_named = "example" in table.roles
    if reading.options.items or not (is_named or keys & MODEL_WORDS) or keys & VOTER_WORDS:
        return None
    example = table.find(*["example"] * is_named, *_EXAMPLES, "task_id")
    what = column_for(table, {"item"} if "item" in table.roles else MODEL_WORDS, "item")
    if example is None or what is None:
        return None
    again = 2 * table.text(what).n_unique() <= len(table) > table.text(example).n_unique()
    return (what, example) if again or is_named else None


def _shares(names: tuple[str, ...], table: Table, reading: Reading) -> Floats:
    """Each benchmark's say: 1, or its part of its family's."""
    share, families = np.ones(len(names)), families_of(names, table, reading)
    for members in families.values():
        share[members] = 1 / len(members)
    if not families:
        text = (
            f"Each of the {len(names):,} benchmarks has the same say, however many examples it has."
        )
        reading.notes.append(Shareable(text))
        suggest_family(names, reading)
    return share


def _note_gaps(
    items: tuple[str, ...], item: Positions, benchmark: Positions, reading: Reading
) -> None:
    took = np.zeros((len(items), benchmark.max() + 1), dtype=bool)
    took[item, benchmark] = True
    if short := [items[at] for at in np.flatnonzero(~took.all(axis=1))]:
        text = f"A whole benchmark is missing for {listing(short)}, whose mean is over the rest."
        reading.notes.append(Shareable(f"{text} Go by the ranks, which compare like with like."))


def _lower(
    table: Table, reading: Reading, answer: int, names: tuple[str, ...], *, in_words: bool
) -> np.ndarray:
    """For each benchmark, whether lower is better."""
    reading.applies("values")
    title, values = table.title(answer), reading.options.values
    named = [end for end in ("lower", "higher") if reading.named(end, title)]
    by_values = values and ("lower" if values == "ranks" else "higher")
    is_plain = in_words or key(table.header[answer]) in map(key, _HIGHER)
    usual = (*named, stated_direction(title) or by_values or ("higher" if is_plain else None))[0]
    if usual is None:
        ask_direction(reading, "The file does not say whether high or low is best.")
    own = {at: end for at, (end, _) in own_directions(reading, names).items()}
    return np.array([own.get(at, usual) == "lower" for at in range(len(names))])


def _on_one_scale(
    scores: Floats, benchmark: Positions, lower: np.ndarray, reading: Reading
) -> Floats:
    """Higher is better. Only the mean depends on the scale: ranks go by each example's order."""
    low, high = np.full((2, len(lower)), np.nan)
    np.fmin.at(low, benchmark, scores)
    np.fmax.at(high, benchmark, scores)
    reach = np.nan_to_num(np.maximum(np.abs(low), np.abs(high)))
    if not np.ptp(lower.astype(int)) and reach.max() <= _OTHER_UNITS * reach.min(
        where=reach > 0, initial=np.inf
    ):
        return -scores if lower[0] else scores
    text = "The benchmarks' scales differ, so for the mean each runs from 0 at its worst to 1."
    reading.notes.append(Shareable(text))
    stretched = (scores - low[benchmark]) / np.where(high > low, high - low, 1)[benchmark]
    return np.asarray(np.where(lower[benchmark], (not lower.all()) - stretched, stretched))

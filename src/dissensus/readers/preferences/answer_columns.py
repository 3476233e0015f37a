"""Which columns of a wide table hold answers. A column has to show that it does."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dissensus.data.answers import Floats
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.direction import is_usually_lower, stated_direction
from dissensus.readers.preferences.rankings import rows_are_rankings
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import (
    contents,
    is_prose,
    run_of_names,
    sample_of,
    share_names,
)
from dissensus.readers.tables.margins import without_named_extras, without_summary_columns
from dissensus.readers.tables.numbers import BLANKS, VERY_WIDE, head_of, rough_numbers
from dissensus.readers.tables.scales import closest_scale, unnumbered
from dissensus.readers.tables.table import Table, keyword, plain, words
from dissensus.wording import listing


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# By its last word, a header is surely no score, or may be none.
_SURELY_FACTS = _set(
    "params parameters param flops flop stderr stdev stddev std sem variance deviation id count "
    "downloads likes"
)
_MAYBE_FACTS = _set(
    "size tokens length context window year age budget amount requested layers epochs steps seed "
    "samples version number n se sd ci shots memory votes reviews battles rank position"
)
_COUNTING = re.compile(r"(n|num|nr)[_ .]\D.*|(no\.?|number) of .*|# ?[a-z].*|.*std\.? err(or)?.*")
_MARGIN = re.compile(r".*(standard[_ ]error|margin of error|confidence interval|95 ?% ci).*")
_UNIT = re.compile(r".*[(\[](?:[bmkt]|[gm]i?b|bn|billions?|millions?|1e\d+)[)\]]")
_ABOUT_PEOPLE = _set(
    "age old gender sex zip postcode postal income birth born duration phone children tenure seed "
    "lastpage progress latitude longitude year ward district precinct borough region station"
)
_ASKS_ABOUT_THEM = re.compile(
    r"how (many|old|long)\b|number of |household|years (of|in|at|as) "
    r"|are you an? |do you (live|work) "
)
_BOOKKEEPING = _set("name email mail time points feedback other")
_FILLERS = _set("your you what is are how of in group range code number years seconds respondent")
MAYBE_WEIGHTS = _set(
    "share shares stake holding units seats members power weight weighting wt tally ballots voters"
)
_SCORES = _set("elo score rating accuracy acc")
_WIDEST_SCALE, _MOST_STRAYS = 10, 3


def answer_columns(
    table: Table, reading: Reading, columns: Sequence[int], *, are_voters: bool
) -> list[int]:
    """Every other one of `columns` gets its role and a note, or a question."""
    columns = without_named_extras(table, reading, columns, are_voters=are_voters)
    columns = _of_one_kind(table, reading, columns)
    columns = _without_facts(table, reading, columns, are_voters)
    columns = without_summary_columns(table, reading, columns)
    # A measure that is known by its name has a scale of its own.
    known = {c for c in _outer(columns) if are_voters and _is_measure(table.header[c])}
    plain_ones = [column for column in columns if column not in known]
    if len(plain_ones) < 3:
        return columns
    values = rough_numbers(table, plain_ones)
    if not are_voters:
        _doubt_several_rankings(table, reading, plain_ones, values)
    far = np.array(plain_ones)[(_far_voters if are_voters else _far_items)(values)].tolist()
    far = [column for column in far if not reading.insists_on(table, column)]
    text = f"The numbers in {table.listed(far)} are on another scale than the rest. Do they count?"
    as_weights = [
        Answer(f"{title!r} is each voter's weight", (Option("columns", {"weight": title}),))
        for title in map(table.title, far)
        if not are_voters and not MAYBE_WEIGHTS.isdisjoint(words(title))
    ]
    reading.doubt_columns(table, far, text, *as_weights)
    return [column for column in columns if column not in far]


def _outer(columns: list[int]) -> list[int]:
    """Among thousands of columns, those that are no answers stand at either end."""
    return columns[:VERY_WIDE] + columns[VERY_WIDE:][-VERY_WIDE:]


def _is_measure(title: str) -> bool:
    is_score = not _SCORES.isdisjoint(words(title))
    return is_score or stated_direction(title) is not None or is_usually_lower(title)


def _doubt_several_rankings(
    table: Table, reading: Reading, columns: list[int], values: Floats
) -> None:
    """Runs of columns, each of which every voter ranks in full, are several questions."""
    full = values[~np.isnan(values).any(axis=1)]
    if full.size < 10 or len(full) < max(2, len(values) / 2) or reading.options.values == "ratings":
        return
    runs: list[list[int]] = []
    start = 0
    for end in range(1, min(len(columns), 200) + 1):
        if (np.sort(full[:, start:end]) == np.arange(1, end - start + 1)).all() and end > start + 1:
            runs, start = [*runs, columns[start:end]], end
    if len(runs) > 1 and start == len(columns) and not reading.insists_on(table, columns[0]):
        _ask_which(table, reading, runs, "several rankings")


def _of_one_kind(table: Table, reading: Reading, columns: list[int]) -> list[int]:
    """The answers are all numbers, or all words of one scale. An empty column may be either."""
    kinds = dict(zip(columns, contents(table, columns, reading.options), strict=True))
    insisted = {column for column in columns if reading.insists_on(table, column)}

    def of(*wanted: str) -> list[int]:
        return [column for column in columns if kinds[column] in wanted]

    labels = [of("labels")] if reading.options.order else _by_scale(table, of("labels"))
    groups = sorted(filter(None, [of("numbers"), *labels]), key=len, reverse=True)
    texts = [column for column in of("text") if not is_prose(table.text(column))]
    if reading.options.order and of("labels"):
        groups = labels
    elif reading.options.values == "ranks" and of("numbers"):
        groups = [of("numbers")]
    groups = [group for group in groups if insisted & {*group}] or groups
    if groups and kinds[groups[0][0]] == "labels":  # with those whose words are mostly unknown
        linked = share_names(table, [*groups[0], *texts]) if texts or groups[1:] else []
        groups[0] = sorted({*groups[0], *linked}) if {*linked} & {*groups[0]} else groups[0]
    elif not groups or len(groups[0]) == 1:
        unknown = run_of_names(table, texts) or ([] if groups else texts or of("text"))
        groups = [unknown] if unknown else groups
    if len(groups) > 1 and (len(groups[1]) > 1 or len(groups[0]) == 1):
        _ask_which(table, reading, groups, "answers of different kinds")
    empty = [c for c in of("empty") if _BOOKKEEPING.isdisjoint(words(table.header[c]))]
    kept = {*(groups[0] if groups else ()), *empty, *insisted}
    strays = [column for column in texts if column not in kept]
    if groups and strays:
        _doubt_strays(table, reading, columns, groups[0], strays)
    reading.leave_columns(table, [c for c in columns if c not in kept], "not answers like the rest")
    return [column for column in columns if column in kept]


def _doubt_strays(
    table: Table, reading: Reading, columns: list[int], answers: list[int], texts: list[int]
) -> None:
    """A column beside the answers may be one of them, although most of its few words are not."""
    usual = {cell for column in answers[:20] for cell in sample_of(table.text(column))}
    marks, known = set(map(keyword, usual)), set(answers)
    beside = {c for pair in pairwise(columns) if not known.isdisjoint(pair) for c in pair}
    for column in (column for column in texts if column in beside):
        own = {cell for cell in sample_of(table.text(column)) if keyword(cell) not in BLANKS}
        title = table.title(column)
        odd = sorted(cell for cell in own if keyword(cell) not in marks and not cell.isdecimal())
        is_tick = len(marks) == len(own) == 1 and table.text(column).has_nulls()
        if not (0 < len(odd) <= _MOST_STRAYS and (is_tick or len(odd) < len(own))):
            continue
        them = listing(map(repr, odd))
        counted = (
            Answer(f"{them} is a mark too", (Option("rename", {odd[0]: min(usual)}),))
            if is_tick
            else Answer(f"Count it, with {them} as blank", (Option("skip", odd),))
        )
        reading.doubt(
            f"The column {title!r} looks like answers, but for {them}. Does it count?",
            counted,
            Answer(f"Leave out {title!r}", (Option("ignore", [title]),)),
        )


def _by_scale(table: Table, columns: list[int]) -> list[list[int]]:
    if len(columns) >= VERY_WIDE:
        spellings, spelling = head_of(table)
        said = {
            unnumbered(keyword(text)) for text in spellings.gather(np.unique(spelling[:, columns]))
        }
        if said - {""} <= closest_scale(said).keys():
            return [columns]
    labels = {c: {unnumbered(keyword(x)) for x in {*sample_of(table.text(c))}} for c in columns}
    groups = []
    while labels:
        scale = closest_scale(set().union(*labels.values())).keys()
        groups.append([c for c, own in labels.items() if not scale.isdisjoint(own)] or [*labels])
        for column in groups[-1]:
            del labels[column]
    return groups


def _ask_which(table: Table, reading: Reading, groups: list[list[int]], what: str) -> None:
    def others(group: list[int]) -> list[str]:
        return [table.title(column) for each in groups if each is not group for column in each]

    reading.doubt(
        f"The columns hold {what}. Which should be ranked?",
        *(Answer(f"Only {table.listed(g)}", (Option("ignore", others(g)),)) for g in groups),
    )


def is_about_people(title: str) -> bool:
    """
    >>> is_about_people("What is your age?"), is_about_people("Ice Age")
    (True, False)
    """
    said = set(words(title)) - _FILLERS
    return bool(said) and (said <= _ABOUT_PEOPLE or bool(_ASKS_ABOUT_THEM.match(plain(title))))


def _fact(title: str) -> int:
    """2 if the header is surely that of a fact about each item, 1 if it may be, else 0."""
    if stated_direction(title):
        return 0
    text = plain(title)
    last = words(re.sub(r"[(\[][^()\[\]]*[)\]]", "", title))[-1:]
    if _COUNTING.fullmatch(text) or _MARGIN.fullmatch(text) or _UNIT.fullmatch(text):
        return 2
    return 2 if _SURELY_FACTS.intersection(last) else int(not _MAYBE_FACTS.isdisjoint(last))


def _without_facts(
    table: Table, reading: Reading, columns: list[int], are_voters: bool
) -> list[int]:
    """A name such as "size" or "Your age" leaves a column out only if its numbers bear it out."""
    name = _fact if are_voters else is_about_people
    suspects = [c for c in _outer(columns) if name(table.header[c])]
    suspects = [column for column in suspects if not reading.insists_on(table, column)]
    rest = [column for column in columns if column not in suspects]
    if not (suspects and rest):
        return columns
    values = rough_numbers(table, [*suspects, *rest])
    if not np.isnan(values).all() and rows_are_rankings(values.T if are_voters else values):
        return columns
    body = values[:, len(suspects) :]
    low, high = np.fmin.reduce(body, axis=None), np.fmax.reduce(body, axis=None)
    are_marks = high <= _WIDEST_SCALE and not np.nansum(body * 2 % 1)
    sure, unsure = [], []
    for column, own in zip(suspects, values.T, strict=False):
        top = np.fmax.reduce(own)
        fits = not top > max(high, _WIDEST_SCALE) and not np.nansum(own * 2 % 1)
        is_far = top > max(2 * high, _WIDEST_SCALE)
        if are_voters and are_marks and fits and name(table.header[column]) < 2:
            continue  # a criterion called "Budget", say
        if is_far or top < low / 10 or (name(table.header[column]) == 2 and not are_marks):
            sure.append(column)
        else:
            unsure.append(column)
    about = f"facts about the {'items' if are_voters else 'voters'}"
    reading.leave_columns(table, sure, about)
    text = f"By name, {table.listed(unsure)} may hold {about}, not answers. Do they count?"
    reading.doubt_columns(table, unsure, text)
    return [column for column in columns if column not in (*sure, *unsure)]


def _quantiles(values: Floats, share: float) -> Floats:
    """Of each column, or NaN for an empty one, without NumPy's warning."""
    ordered = np.sort(values, axis=0)
    middle = (np.count_nonzero(values == values, axis=0) * share).astype(int)
    return np.asarray(ordered[middle.clip(max=len(values) - 1), np.arange(values.shape[1])])


def _far_voters(values: Floats) -> np.ndarray:
    """The few columns that lie a power of ten or more to one side of a scale that the rest share.

    With outliers on both sides there is no shared scale, as among benchmarks of many kinds.
    """
    sizes = np.abs(values)
    tops = np.fmax.reduce(sizes)
    if not (known := np.sort(tops[tops > 0])).size:
        return np.zeros(len(tops), dtype=bool)
    ceiling = 10 ** max(0, np.ceil(np.log10(known[(len(known) - 1) // 2])))
    above, below = _quantiles(sizes, 0.75) > 2 * ceiling, (tops > 0) & (tops <= ceiling / 100)
    far = above | below
    return np.asarray(far & (above.any() != below.any()) & (2 * far.sum() < len(known)))


def _far_items(values: Floats) -> np.ndarray:
    """The columns far above the rest, unless the rows are rankings or share out one total."""
    middles, far = _quantiles(values, 0.5), np.zeros(values.shape[1], dtype=bool)
    order = np.argsort(middles)[: np.count_nonzero(middles == middles)]
    totals = np.nansum(values, axis=1)
    if len(order) < 3 or (len(totals) > 1 and not np.ptp(totals)) or rows_are_rankings(values):
        return far
    low = np.fmin.accumulate(np.fmin.reduce(values)[order])[:-1]
    high = np.fmax.accumulate(np.fmax.reduce(values)[order])[:-1]
    limit = np.maximum(high + np.maximum(high - low, np.abs(high)), _WIDEST_SCALE)
    gaps = np.flatnonzero(middles[order[1:]] > limit) + 1
    for start in gaps[gaps >= max(2, len(order) / 2)][:1]:
        far[order[start:]] = True
    return far

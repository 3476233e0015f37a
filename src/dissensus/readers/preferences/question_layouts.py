"""How forms and cast-vote records lay their questions out over the columns of a table."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from dissensus.data.names import VOTER_WORDS, key
from dissensus.readers.preferences.answer_columns import is_about_people
from dissensus.readers.preferences.written import is_ranked, separator_in
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import contents, is_prose, sample_of, share_names
from dissensus.readers.tables.numbers import rough_numbers, spellings_in
from dissensus.readers.tables.places import place_in, rank_in
from dissensus.readers.tables.roles import COUNT_WORDS, WEIGHT_WORDS
from dissensus.readers.tables.scales import closest_scale, parse_order
from dissensus.readers.tables.stacked import QUALTRICS, SURVEY_MONKEY
from dissensus.readers.tables.status import SCREENING, is_status
from dissensus.readers.tables.table import Table, keyword, plain, words

Shape = Literal["grid", "ranks", "lists", "ticks", "loose", "ovals"]

_BRACKETED = re.compile(r"([^\[]*(?:\[.*\].*?)??)\[([^\[]+)\]", re.DOTALL)
_PREFIXED = re.compile(r"(.{1,300}?)(?: \| | - | – |: )(.+)", re.DOTALL)
_CODED = re.compile(r"(.+)(?<!_DO)_\d+", re.IGNORECASE)
_CLEAR_BALLOT = re.compile(
    r"Choice_\w+:(?P<contest>[^:]*):(?P<rank>\d{1,3}):[^:]*:(?P<name>[^:]+)(:.*)?"
)
_OVAL = re.compile(r"(?:(?P<contest>.+) \| )?(?P<name>.+)\((?P<rank>\d{1,2})\)")
_NOT_ITEMS = ("other(", "comment")
_MOST_LOOKED_AT = 2_000


class Question(NamedTuple):
    """A column per item ("grid", "ticks", or "loose" with no common title), a column per rank,
    a column per item and rank ("ovals"), or one column of lists.

    A `minor` one is read only on request, or if there is no other."""

    text: str
    columns: Sequence[int]
    shape: Shape = "grid"
    items: Sequence[str] = ()  # what each column is about
    code: str = ""  # the survey tool's own name for it
    minor: bool = False
    ranks: Sequence[int] = ()  # of each oval


def questions_in(table: Table, reading: Reading) -> list[Question]:
    """In the order of the table, with the minor ones last."""
    free = reading.free(table)
    if named := [column for column in free if table.header[column] in table.roles]:
        ranks = _contests(table, [c for c in named if rank_in(table.header[c])], 1)
        lists = [Question("", [c], "lists") for c in named if table.header[c] == "ballot"]
        if lists or (ranks and len(ranks[0].columns) > 1):
            return lists or ranks
    if ovals := _ovals(table, free):
        return ovals
    grids = [shaped for q in _grids(table, free) if (shaped := _shaped(table, reading, q))]
    taken = {column for question in grids for column in question.columns}
    rest = [column for column in free if column not in taken]
    contests = [] if reading.options.items == "columns" else _contests(table, rest, 2)
    contests = [q for q in contests if _holds_names(table, reading, q.columns)]
    taken |= {column for question in contests for column in question.columns}
    rest = [column for column in rest[:_MOST_LOOKED_AT] if column not in taken]
    kinds = dict(zip(rest, contents(table, rest, reading.options), strict=True))
    lists = [q for c in rest if kinds[c] != "numbers" or c == rest[-1] if (q := _lists(table, c))]
    found = sorted([*grids, *contests, *lists], key=lambda question: question.columns[0])
    taken |= {question.columns[0] for question in lists}
    answers = [c for c in rest if kinds[c] in ("numbers", "labels") and c not in taken]
    if found and (loose := _loose(table, answers, minor=bool(contests or table.tool))):
        found.append(loose)
    return sorted(found, key=lambda question: question.minor)


def _ovals(table: Table, columns: Sequence[int]) -> list[Question]:
    """Cast-vote records with a 1 for each oval that was filled, such as Clear Ballot's."""
    contests: dict[str, list[tuple[int, str, int]]] = {}
    for column in columns:
        if found := _CLEAR_BALLOT.fullmatch(table.header[column]) or _OVAL.fullmatch(
            table.header[column]
        ):
            entry = column, found["name"].strip(), int(found["rank"])
            contests.setdefault(found["contest"] or "", []).append(entry)
    questions = []
    for contest, entries in contests.items():
        own, names, ranks = zip(*entries, strict=True)
        is_grid = (
            len({*names}) * len({*ranks}) == len(own) and min(len({*names}), len({*ranks})) > 1
        )
        if is_grid and {*spellings_in(table, own)} <= {"0", "1"}:
            questions.append(Question(contest, own, "ovals", names, ranks=ranks))
    return questions


def _title(table: Table, column: int) -> str:
    is_own = table.tool == QUALTRICS and table.header[column] not in table.roles
    return (is_own and table.subtitles[table.places[column]]) or table.header[column]


def _grouped(entries: Iterable[tuple[str, int, str]]) -> list[Question]:
    """Questions from the question, position and item of each column."""
    found: dict[str, list[tuple[int, str]]] = {}
    for question, column, item in entries:
        if not (key(item).startswith(_NOT_ITEMS) or SCREENING.search(plain(item[:300]))):
            found.setdefault(question, []).append((column, item))
    return [
        Question(question, [column for column, _ in parts], "grid", [item for _, item in parts])
        for question, parts in found.items()
        if len(parts) > 1
    ]


def _matching(table: Table, columns: Iterable[int], pattern: re.Pattern[str]) -> list[Question]:
    found = ((column, pattern.fullmatch(table.header[column][:1000])) for column in columns)
    return _grouped((m[1].strip(), column, m[2].strip()) for column, m in found if m)


def _grids(table: Table, columns: Sequence[int]) -> list[Question]:
    if table.tool == QUALTRICS:
        return _qualtrics(table, columns)
    if table.tool == SURVEY_MONKEY:  # the question stands above its first column only
        titles = pl.Series([title or None for title in table.titles]).forward_fill()
        places = ((column, table.places[column]) for column in columns)
        return _grouped((titles[p], c, table.subtitles[p]) for c, p in places if table.subtitles[p])
    bracketed = _matching(table, columns, _BRACKETED)
    taken = {column for question in bracketed for column in question.columns}
    rest = [column for column in columns if column not in taken]
    prefixed = _matching(table, rest, _PREFIXED)
    # "Park - north" and "Park - south" beside "Pool" are three items, not a question and an item.
    numbered = all(
        re.match(r"(?i)q(uestion)? ?\d|\d+\.", q.text) or "?" in q.text for q in prefixed
    )
    are_ranks = all(rank_in(item) for question in prefixed for item in question.items)
    own = [c for c in rest[:_MOST_LOOKED_AT] if set(sample_of(table.text(c))) == {table.header[c]}]
    bracketed += _grouped(("", column, table.header[column]) for column in own)  # ticks, by name
    return bracketed + (prefixed if bracketed or numbered or are_ranks else [])


def _qualtrics(table: Table, columns: Sequence[int]) -> list[Question]:
    """The header has a code such as Q1_2, and the row below "Question - Item"."""
    codes = ((column, _CODED.fullmatch(table.header[column])) for column in columns)
    questions = []
    for each in _grouped((code[1], c, _title(table, c)) for c, code in codes if code):
        shared = commonprefix(list(each.items))  # noqa: RUF071
        text, dash, _ = shared.rpartition(" - " if " - " in shared else "-")  # the legacy export's
        items = [label[len(text + dash) :].strip() for label in each.items]
        questions.append(each._replace(text=text, items=items, code=each.text))
    return questions


def _shaped(table: Table, reading: Reading, question: Question) -> Question | None:
    """What the cells show a grid to be. `None` if they are blank or free text."""
    columns, items = question.columns, question.items
    cells = [table.text(column).drop_nulls() for column in columns]
    if not any(map(len, cells)) or is_prose(pl.concat(cells)):
        return None
    if all((each == item).all() for each, item in zip(cells, items, strict=True)):
        return question._replace(shape="ticks", minor=True)
    # LimeSurvey heads the places of a ranking with their bare numbers.
    ranks = [rank_in(item) or (item.isdecimal() and int(item[:9])) for item in items]
    counted = all(map(rank_in, items)) or sorted(ranks) == list(range(1, len(items) + 1))
    if counted and reading.options.items != "columns" and _holds_names(table, reading, columns):
        ordered = [column for _, column in sorted(zip(ranks, columns, strict=True))]
        return question._replace(shape="ranks", columns=ordered)
    return question


def _holds_names(table: Table, reading: Reading, columns: Sequence[int]) -> bool:
    """Not if the items are called "Choice 1" and so on, and rated in words."""
    if reading.options.items == "cells":
        return True
    cells = pl.concat([table.text(column).head(300) for column in columns])
    said = {keyword(cell) for cell in cells.drop_nulls().unique()}
    order = reading.options.order
    are_labels = said and said <= (parse_order(order) if order else closest_scale(said)).keys()
    return not are_labels and not is_prose(cells)


def _contests(table: Table, columns: Sequence[int], least: int) -> list[Question]:
    """Columns whose headers are the same but for a rank."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for column in columns:
        if place := place_in(_title(table, column)):
            groups.setdefault(place.contest, []).append((place.rank, column))
    # "Your first choice?" and "And the second choice?" are one contest if they share their names.
    odd = [text for text, ranks in groups.items() if len(ranks) == 1 or min(ranks)[0] > 1]
    linked = share_names(table, [column for text in odd for _, column in groups[text]])
    linked = linked or [groups[text][0][1] for text in odd] * (len(table) < 3)
    if len(odd := [text for text in odd if groups[text][0][1] in linked]) > 1:
        ranks = sorted(entry for text in odd for entry in groups[text])
        if [rank for rank, _ in ranks] == list(range(1, len(ranks) + 1)):
            groups = {t: ranks if t == odd[0] else groups[t] for t in groups if t not in odd[1:]}
    return [
        Question(text, [column for _, column in sorted(ranks)], "ranks")
        for text, ranks in groups.items()
        if len(ranks) >= least
    ]


def _lists(table: Table, column: int) -> Question | None:
    if (mark := separator_in(table, column)) is None:
        return None
    minor = not is_ranked(table, column, mark)
    return Question(_title(table, column), [column], "lists", minor=minor)


def _loose(table: Table, columns: Sequence[int], *, minor: bool) -> Question | None:
    """The columns of answers that belong to no grid: a question of their own, if they are alike."""

    def is_bookkeeping(title: str) -> bool:
        name = key(title)
        is_id = name in VOTER_WORDS or words(title)[-1:] == ("id",) or name == "#"
        return (
            is_id
            or name in WEIGHT_WORDS | COUNT_WORDS
            or is_status(title)
            or bool(SCREENING.search(plain(title[:300])))
            or is_about_people(title)
        )

    columns = [column for column in columns if not is_bookkeeping(table.header[column])]
    if len(columns) < 2:
        return None
    tops = np.fmax.reduce(rough_numbers(table, columns))
    alike = max(np.count_nonzero(tops <= 10), np.count_nonzero(np.isnan(tops))) > 1
    text = ", ".join(_title(table, column) for column in columns[:5])
    return Question(text, columns, "loose", minor=minor or not alike)

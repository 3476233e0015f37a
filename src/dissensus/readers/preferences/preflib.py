"""PrefLib: orders (soc, soi, toc, toi), categories (cat) and graphs (wmd), current and older."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dissensus.data.answers import Comparisons
from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, bad_name_message, composed, first_bad_name
from dissensus.data.preferences import Preferences
from dissensus.hints import Shareable
from dissensus.readers.preferences.ballot_box import BallotBox
from dissensus.readers.preferences.blanks import Clues, with_blanks, with_blanks_as
from dissensus.readers.reading import Reading
from dissensus.readers.tables.source import Source

_SUFFIXES = (".soc", ".soi", ".toc", ".toi", ".cat", ".wmd")
_ID = r"[0-9]{1,9}"
_GROUP = rf"(?:{_ID}|\{{(?:{_ID}(?:,{_ID})*+)?\}})"
_BALLOT = re.compile(rf"([0-9]{{1,15}})(?:[:,]({_GROUP}(?:,{_GROUP})*+)?)?")
_EDGE = re.compile(rf"({_ID}),({_ID}),([0-9]{{1,15}}(?:\.[0-9]*)?)")
_OLDER_START = re.compile(r"\s*\d+(,\d+)?\s*\n1,[^\n]*\n2,")


class _Line(NamedTuple):
    number: int
    text: str


class _Parts(NamedTuple):
    """Either format, in the terms of the current one."""

    header: dict[str, _Line]
    body: list[_Line]
    older: bool


def is_preflib(source: Source) -> bool:
    sample = source.head
    declared = re.search(r"^# ALTERNATIVE NAME \d", sample, re.MULTILINE | re.IGNORECASE)
    return source.suffix in _SUFFIXES or bool(declared or _OLDER_START.match(sample))


def read_preflib(source: Source, reading: Reading) -> Preferences:
    numbered = enumerate(re.split(r"\r\n?|\n", composed(source.text)), 1)
    lines = [_Line(number, text.strip()) for number, text in numbered if text.strip()]
    if not lines:
        raise source.error("the file is empty", "Give a header and ballots", 1)
    parts = _older_parts(source, lines) if lines[0].text[0].isdigit() else _current_parts(lines)
    names = _numbered(parts, "ALTERNATIVE NAME")
    if not names or not parts.body:
        cause = "there are no ballots" if names else "the file names no alternatives"
        remedy = "Give lines such as '# ALTERNATIVE NAME 1: Ada', then such as '13: 1,{4,3},2'"
        raise source.error(cause, remedy, lines[-1].number if names else 1)
    check_items(len(names))
    _check_declared(source, parts, "NUMBER ALTERNATIVES", len(names))
    items = [name.text for name in names.values()]
    if (bad := first_bad_name(items)) is not None:
        raise source.error(*bad_name_message(items[bad], "item"), [*names.values()][bad].number)
    positions = {identifier: place for place, identifier in enumerate(names)}
    reading.evidence.append(
        f"It is a PrefLib file in the {'older' if parts.older else 'current'} format, "
        "and the totals that it declares were checked."
    )
    if "NUMBER EDGES" in parts.header or source.suffix == ".wmd":
        note = Shareable(
            "A graph has no voters, so each edge counts as one ballot with the edge's weight."
        )
        reading.notes.append(note)
        return _graph(source, parts, items, positions)
    made = _orders(source, parts, items, positions)
    if made.kind == "labels":
        return with_blanks_as(made, reading, made.ballot)
    return with_blanks(made, reading, Clues(are_lists=True))


def _current_parts(lines: Sequence[_Line]) -> _Parts:
    header = {
        " ".join(name.upper().split()): _Line(number, value.strip())
        for number, text in lines
        if text.startswith("#")
        for name, _, value in [text[1:].partition(":")]
    }
    return _Parts(header, [line for line in lines if not line.text.startswith("#")], older=False)


def _older_parts(source: Source, lines: Sequence[_Line]) -> _Parts:
    """The number of items, a line `id,name` for each, the totals unless it is a graph, the body."""
    (first, sizes), *rest = lines
    found = re.fullmatch(rf"({_ID})(?:\s*,\s*({_ID}))?", sizes)
    if not found or int(found[1]) >= len(rest):
        cause = "the file has neither a '# KEY: value' header nor the older list of alternatives"
        raise source.error(cause, "Check that it is whole", first)
    count = int(found[1])
    header = {"NUMBER ALTERNATIVES": _Line(first, str(count))}
    for number, text in rest[:count]:
        identifier, _, name = text.partition(",")
        header[f"ALTERNATIVE NAME {identifier.strip()}"] = _Line(number, name.strip())
    body = rest[count:]
    if found[2]:
        header["NUMBER EDGES"] = _Line(first, found[2])
    else:
        number, totals = body.pop(0)
        header["NUMBER VOTERS"] = _Line(number, totals.partition(",")[0].strip())
    return _Parts(header, body, older=True)


def _numbered(parts: _Parts, name: str) -> dict[int, _Line]:
    entries = ((re.fullmatch(rf"{name} ({_ID})", key), line) for key, line in parts.header.items())
    return {int(found[1]): line for found, line in entries if found}


def _check_declared(source: Source, parts: _Parts, name: str, found: int) -> None:
    line, declared = parts.header.get(name, (0, str(found)))
    if declared != str(found):
        cause = f"{name} is {declared}, but the file holds {found}"
        raise source.error(cause, "Check that the file is whole, or correct the header", line)


def _parsed(source: Source, line: _Line, pattern: re.Pattern[str], example: str) -> re.Match[str]:
    if found := pattern.fullmatch(re.sub(r" ?([:,{}]) ?", r"\1", " ".join(line.text.split()))):
        return found
    raise source.error(
        f"{line.text[:40]!r} cannot be read", f"Write it like {example!r}", line.number
    )


def _orders(
    source: Source, parts: _Parts, items: Sequence[str], positions: dict[int, int]
) -> Preferences:
    categories = [name.text for _, name in sorted(_numbered(parts, "CATEGORY NAME").items())]
    box, counts = BallotBox(source.name, positions), []
    for line in parts.body:
        if (":" in line.text) == parts.older:
            example = "13,1,{4,3},2" if parts.older else "13: 1,{4,3},2"
            raise source.error(
                "the count is not set off", f"Write it like {example!r}", line.number
            )
        count, order = _parsed(source, line, _BALLOT, "13: 1,{4,3},2").groups("")
        groups = [[*map(int, re.findall(_ID, group))] for group in re.findall(_GROUP, order)]
        if categories and len(groups) != len(categories):
            cause = f"there are {len(categories)} categories but this ballot has {len(groups)}"
            raise source.error(cause, "Write {} for an empty one", line.number)
        box.add_tiers(line.number, groups)
        counts.append(int(count))
    _check_declared(source, parts, "NUMBER VOTERS", sum(counts))
    return Preferences.of(
        box.answers(),
        "labels" if categories else "ranks",
        items=items,
        voters=Numbered(len(counts), start=1),
        weights=counts,
        meaning=f"labels ({' > '.join(categories)})" if categories else None,
    )


def _graph(
    source: Source, parts: _Parts, items: Sequence[str], positions: dict[int, int]
) -> Preferences:
    edges = [_parsed(source, line, _EDGE, "1,5,2.0").groups() for line in parts.body]
    _check_declared(source, parts, "NUMBER EDGES", len(edges))
    ends = np.array([edge[:2] for edge in edges], dtype=np.int64)
    # Older graphs name their items from 1, and mostly number them from 0 in the edges.
    if parts.older and ends.min() > 0 and ends.max() < len(items):
        cause = "it is not clear whether the edges number the items from 0 or from 1"
        raise source.error(cause, "Use PrefLib's current format", parts.body[0].number)
    ends += parts.older and ends.min() == 0
    for line, (start, end) in zip(parts.body, ends.tolist(), strict=True):
        if start == end or not {start, end} <= positions.keys():
            cause = "this edge does not join two of the declared items"
            raise source.error(cause, "Correct or remove it", line.number)
    first, second = np.vectorize(positions.__getitem__)(ends).T
    ballots = len(edges)
    return Preferences.of(
        Comparisons(np.arange(ballots), first, second, np.ones(ballots, dtype=np.int8)),
        "pairs",
        items=items,
        voters=Numbered(ballots, start=1),
        weights=[float(edge[2]) for edge in edges],
        meaning="pairwise comparisons (an edge's source beats its target)",
        weighting="counts",
    )

"""PrefLib's ordinal files: soc, soi, toc and toi."""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from dissensus.data.answers import stored_scores
from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, bad_name_message, first_bad_name
from dissensus.data.preferences import Preferences
from dissensus.readers.source import Source

SUFFIXES = (".soc", ".soi", ".toc", ".toi")

_ID = r"[0-9]{1,9}"
_GROUP = rf"(?:{_ID}|\{{(?:{_ID}(?:,{_ID})*+)?\}})"
_BALLOT = re.compile(rf"([0-9]{{1,15}}):({_GROUP}(?:,{_GROUP})*+)?")
_HEADER = re.compile(r"#\s*([^:]+?)\s*:(.*)")
_Header = dict[str, tuple[int, str]]  # each key's line and value


def read_preflib(source: Source) -> Preferences:
    lines = [(n, text.strip()) for n, text in enumerate(source.read_text().splitlines(), 1)]
    header = {
        found[1].upper(): (line, found[2].strip())
        for line, text in lines
        if (found := _HEADER.match(text))
    }
    names = _alternatives(source, header)
    position = {identifier: place for place, identifier in enumerate(names)}
    voter, item, place = array("i"), array("i"), array("i")
    counts: list[int] = []
    for line, text in lines:
        if not text or text.startswith("#"):
            continue
        count, ranked = _ballot(source, line, text)
        if len(dict(ranked)) < len(ranked):
            raise source.error("an alternative is ranked twice", "List each one once", line)
        if strangers := dict(ranked).keys() - position.keys():
            cause = f"alternative {min(strangers)} is not in the header"
            raise source.error(cause, "Correct it, or add its ALTERNATIVE NAME line", line)
        voter.extend([len(counts)] * len(ranked))
        item.extend(position[identifier] for identifier, _ in ranked)
        place.extend(rank for _, rank in ranked)
        counts.append(count)
    if not counts:
        raise source.error("there are no ballots", "Add lines such as '13: 1,{4,3},2'", len(lines))
    _check_declared(source, header, "NUMBER VOTERS", sum(counts))
    scores = -np.array(place, dtype=np.float32)
    return Preferences.of(
        stored_scores(np.array(voter), np.array(item), scores, (len(counts), len(names))),
        "ranks",
        items=list(names.values()),
        voters=Numbered(len(counts), start=1),
        weights=counts,
        meaning="ranks (PrefLib orders, best first)",
    )


def _alternatives(source: Source, header: _Header) -> dict[int, str]:
    entries = {
        int(found[1]): entry
        for key, entry in header.items()
        if (found := re.fullmatch(rf"ALTERNATIVE NAME ({_ID})", key))
    }
    if not entries:
        cause = "the file names no alternatives" if header else "the file has no PrefLib header"
        raise source.error(cause, "Add lines such as '# ALTERNATIVE NAME 1: Ada'", 1)
    check_items(len(entries))
    _check_declared(source, header, "NUMBER ALTERNATIVES", len(entries))
    lines, names = zip(*entries.values(), strict=True)
    if (bad := first_bad_name(names)) is not None:
        raise source.error(*bad_name_message(names[bad], "item"), lines[bad])
    return dict(zip(entries, names, strict=True))


def _check_declared(source: Source, header: _Header, key: str, found: int) -> None:
    line, declared = header.get(key, (0, str(found)))
    if declared != str(found):
        cause = f"{key} is {declared}, but the file holds {found}"
        raise source.error(cause, "Check that the file is whole, or correct the header", line)


def _ballot(source: Source, line: int, text: str) -> tuple[int, list[tuple[int, int]]]:
    """How many voters cast it, and each alternative's id and place."""
    found = _BALLOT.fullmatch(re.sub(r"\s*([:,{}])\s*", r"\1", text))
    if not found:
        raise source.error(f"{text[:40]!r} is not a ballot", "Write it like '13: 1,{4,3},2'", line)
    return int(found[1]), list(_places(found[2] or ""))


def _places(order: str) -> Iterator[tuple[int, int]]:
    for place, group in enumerate(re.findall(_GROUP, order), 1):
        for identifier in filter(None, group.strip("{}").split(",")):
            yield int(identifier), place

"""ABIF, the Aggregated Ballot Information Format: `27: Oak/5 > [Elm Park]/3 = Ash/3`.

Lines in braces are metadata, and `=Oak:[Oak Street]` gives a token its full name.
"""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, bad_name_message, first_bad_name
from dissensus.data.preferences import Preferences
from dissensus.readers.preferences.ballot_box import BallotBox
from dissensus.readers.preferences.ballot_lines import Line, lines_of
from dissensus.readers.preferences.blanks import with_blanks_as
from dissensus.readers.reading import Reading
from dissensus.readers.tables.source import Source

_NAME = r'\[[^\]]*+\]|"[^"]*+"|[^\[\]"#>=,/*:{}]++'
_NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?"
_COUNT = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*[:*]\s*")
_ENTRY = re.compile(rf"\s*({_NAME})\s*(?:[/*]\s*({_NUMBER}))?\s*([>=,]?)")
_END = re.compile(r"\s*(:\s*\{.*\})?\s*(#.*)?")
_TOKEN = re.compile(rf"=?\s*({_NAME})\s*:\s*({_NAME})\s*(#.*)?")
_OWN_SYNTAX = re.compile(r"^(=.*:|\{.*\}$|\d+\s*:.*(/\s*\d+\s*([>=,]|$)|[:>=]\s*\[))")
_EXAMPLE = "Write a ballot as '27: A > B = C' or '27: A/5 > B/3'"


class _Ballot(NamedTuple):
    names: list[str]
    places: list[int]
    scores: list[float] | None  # if every name has one


def is_abif(source: Source) -> bool:
    if source.suffix == ".abif":
        return True
    if not re.search(r"^\s*\d+\s*[:*]", source.head, re.MULTILINE):
        return False
    lines = [text for _, text in lines_of(source.head)]
    fit = all(text[0] in "={" or _COUNT.match(text) for text in lines[:-1])
    return fit and any(_OWN_SYNTAX.match(text) for text in lines)


def read_abif(source: Source, reading: Reading) -> Preferences:
    full: dict[str, str] = {}
    ballots: list[tuple[int, _Ballot]] = []
    counts = []
    for line in lines_of(source.text):
        if found := _COUNT.match(line.text):
            counts.append(float(found[1]))
            ballots.append((line.number, _ballot(source, line, found.end())))
        elif token := _TOKEN.fullmatch(line.text):
            # The earliest drafts put the full name first.
            short, name = token.group(2, 1) if line.text[0] == "[" else token.group(1, 2)
            full[_bare(short)] = _bare(name)
        elif not line.text.startswith("{"):
            raise source.error(f"{line.text[:60]!r} cannot be read", _EXAMPLE, line.number)
    used = {name for _, ballot in ballots for name in ballot.names}
    items = [*full.values(), *sorted(used - {*full, *full.values()})]
    if not ballots or (bad := first_bad_name(items)) is not None:
        cause = bad_name_message(items[bad], "item") if ballots and bad is not None else ()
        raise source.error(*cause or ("there are no ballots", _EXAMPLE))
    check_items(len(items))
    box = BallotBox(source.name, {name: place for place, name in enumerate(items)})
    scored = all(ballot.scores is not None for _, ballot in ballots) and bool(used)
    for number, (names, places, scores) in ballots:
        box.add(number, [full.get(name, name) for name in names], (scored and scores) or places)
    reading.evidence.append("It is in ABIF, the Aggregated Ballot Information Format.")
    made = Preferences.of(
        box.answers(),
        "ratings" if scored else "ranks",
        items=items,
        voters=Numbered(len(counts), 1),
        weights=counts,
        weighting="counts",
        meaning=None if scored else "orders (best first)",
    )
    filled = with_blanks_as(made, reading, "top")
    return replace(filled, ballot="ratings") if scored else filled


def _bare(name: str) -> str:
    name = name.strip()
    return name[1:-1].strip() if name[:1] in ("[", '"') else name


def _ballot(source: Source, line: Line, start: int) -> _Ballot:
    """`>` and `=` give the order. Between commas the scores do, or else the names are tied."""
    entries: list[tuple[str, str, str]] = []
    joined = False
    while not _END.fullmatch(line.text, start) or joined:
        found = _ENTRY.match(line.text, start)
        if not found or not _bare(found[1]) or (entries and not joined):
            raise source.error(f"{line.text[:60]!r} is not a ballot", _EXAMPLE, line.number)
        entries.append((_bare(found[1]), found[2] or "", found[3]))
        start, joined = found.end(), bool(found[3])
    names, signs = [entry[0] for entry in entries], [entry[2] for entry in entries[:-1]]
    places = [-1] * bool(entries)
    for sign in signs:
        places.append(places[-1] - (sign == ">"))
    if any(not entry[1] for entry in entries):
        return _Ballot(names, places, None)
    scores = [float(entry[1]) for entry in entries]
    steps = list(zip(signs, pairwise(scores), strict=True))
    if any((sign == ">" and a < b) or (sign == "=" and a != b) for sign, (a, b) in steps):
        raise source.error("the scores contradict the order", "Correct one of them", line.number)
    if any(sign == ">" and a == b for sign, (a, b) in steps):
        return _Ballot(names, places, None)  # the order says more than the scores
    place = {score: -n for n, score in enumerate(sorted(set(scores), reverse=True), 1)}
    return _Ballot(names, [place[score] for score in scores], scores)

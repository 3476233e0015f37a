"""BLT, the ballot file of Hill, Wichmann and Woodall (1987) that STV counting programs share.

It has the numbers of candidates and seats, any withdrawn candidates as negative numbers, ballots
such as `4 1 3=2 0` with their count first, a 0, the candidates' names, and a title.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from dissensus.data.limits import check_items
from dissensus.data.names import Numbered, bad_name_message, first_bad_name
from dissensus.data.preferences import Preferences
from dissensus.hints import Shareable
from dissensus.readers.preferences.ballot_box import BallotBox
from dissensus.readers.preferences.ballot_lines import Line, lines_of
from dissensus.readers.preferences.blanks import with_blanks_as
from dissensus.readers.reading import Reading
from dissensus.readers.tables.source import Source
from dissensus.wording import listing

_START = re.compile(r"([0-9]{1,6}) +[0-9]{1,6}(?= |$)")
_COUNT = re.compile(r"[0-9]{1,15}(\.[0-9]{1,15}|/[1-9][0-9]{0,14})?")
_PLACE = re.compile(r"[0-9]{1,6}(=[0-9]{1,6})*|-")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # a ballot's id, or an option of Droop's
_QUOTED = re.compile(r'"+([^"]*)"+')
_EXAMPLE = "Write a ballot as '4 1 3 2 0': its count, its candidates' numbers, and 0"


def is_blt(source: Source) -> bool:
    if source.suffix == ".blt":
        return True
    lines = [_uncommented(text) for _, text in lines_of(source.head[:2000])[:5]]
    has_start = len(lines) > 2 and bool(_START.fullmatch(lines[0]))
    return has_start and any(re.fullmatch(r"(\(.*\) )?[\d./]+ ([\w= -]+ )?0", t) for t in lines[1:])


def read_blt(source: Source, reading: Reading) -> Preferences:
    lines = lines_of(source.text)
    if not lines or not (start := _START.match(_uncommented(lines[0].text))):
        cause = "the first line does not give the numbers of candidates and seats"
        raise source.error(cause, "Write it like '4 2'", lines[0].number if lines else 1)
    check_items(size := int(start[1]))
    lines[0] = Line(lines[0].number, _uncommented(lines[0].text)[start.end() :])
    ballots, rest = _sections(source, lines)
    names = _names(source, rest, size, lines[-1].number)
    withdrawn = {
        -int(word) for _, each in ballots for word in each if re.fullmatch(r"-\d{1,6}", word)
    }
    standing = [number for number in range(1, size + 1) if number not in withdrawn]
    box = BallotBox(source.name, {n: place for place, n in enumerate(standing)}, lenient=True)
    counts = []
    for number, (count, *places) in (each for each in ballots if each[1][0][0] != "-"):
        if not _COUNT.fullmatch(count) or not all(map(_PLACE.fullmatch, places)):
            raise source.error(
                f"{' '.join([count, *places])[:60]!r} is not a ballot", _EXAMPLE, number
            )
        # "-" is a skipped rank, and some programs write 0 for one.
        ties = ([int(n) for n in place.split("=") if n not in ("-", "0")] for place in places)
        tiers = ([n for n in tie if n not in withdrawn] for tie in ties)
        box.add_tiers(number, list(filter(None, tiers)))
        counts.append(float(Fraction(count)))
    if gone := [names[number - 1] for number in sorted(withdrawn) if 0 < number <= size]:
        reading.notes.append(Shareable(f"Passed over {listing(map(repr, gone))}, who withdrew."))
    reading.notes += box.notes
    reading.evidence.append("It is a BLT file, with numbered candidates and their names below.")
    made = Preferences.of(
        box.answers(),
        "ranks",
        items=[names[number - 1] for number in standing],
        voters=Numbered(len(counts), 1),
        weights=counts,
        weighting="counts",
        meaning="orders (best first)",
    )
    return with_blanks_as(made, reading, "top")


def _uncommented(text: str) -> str:
    return " ".join((text if '"' in text else text.partition("#")[0]).split())


def _sections(source: Source, lines: list[Line]) -> tuple[list[tuple[int, list[str]]], list[Line]]:
    """Each ballot's line and words, and the lines after the 0 that ends the ballots."""
    texts = [_uncommented(text) for _, text in lines]
    if "0" not in texts:
        return _without_line_breaks(source, lines)
    end = texts.index("0")
    ballots = []
    numbers: dict[str, str] = {}  # by nickname, another of Droop's options
    for (number, _), text in zip(lines, texts[:end], strict=False):
        if nicknames := re.fullmatch(r"\[nick (.+)\]", text):
            numbers = {name: str(n) for n, name in enumerate(nicknames[1].split(), 1)}
        elif numbers:
            text = "".join(numbers.get(word, word) for word in re.split(r"([ =\]])", text))
        if withdrawn := re.fullmatch(r"\[withdrawn ([\d ]+)\]", text):
            text = " ".join(f"-{each}" for each in withdrawn[1].split())
        if words := _ASIDE.sub(" ", text).split():
            ballots.append((number, words))
    return ballots, lines[end + 1 :]


def _without_line_breaks(
    source: Source, lines: list[Line]
) -> tuple[list[tuple[int, list[str]]], list[Line]]:
    """The format lets ballots run on, since each ends in 0."""
    ballots: list[tuple[int, list[str]]] = []
    open_ballot: list[str] = []
    for at, (number, text) in enumerate(lines):
        for found in re.finditer(r"\S+", text):
            if found[0] == "0" and not open_ballot:
                return ballots, [Line(number, text[found.end() :]), *lines[at + 1 :]]
            open_ballot.append(found[0])
            if found[0] == "0" or open_ballot[0][0] == "-":
                ballots.append((number, open_ballot))
                open_ballot = []
    cause = "the ballots do not end in a line '0'"
    raise source.error(cause, "Check that the file is whole", lines[-1].number)


def _names(source: Source, lines: Sequence[Line], size: int, last: int) -> list[str]:
    """One on each line, where a second quoted text is the party; or else all in quotes."""
    texts = [text.strip() for _, text in lines if text.strip()]
    names = list(_on_lines(texts)) if len(texts) >= size else _QUOTED.findall(" ".join(texts))
    if len(names) < size:
        cause = f"there are {size} candidates but {len(names)} names"
        raise source.error(cause, "Check that the file is whole", last)
    if (bad := first_bad_name(names[:size])) is not None:
        raise source.error(*bad_name_message(names[bad], "candidate"), last)
    return names[:size]


def _on_lines(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        quoted = _QUOTED.findall(text) if text.startswith('"') else []
        name, *party = map(str.strip, quoted or [text])
        yield f"{name} ({party[0]})" if party and party[0] else name

"""Ballots written one per line, as `3: A > B = C`, and the Condorcet Election Format.

That format adds `#/` parameters, and writes a line as `tags || A > B ^weight * count`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.names import Numbered, composed, key
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError, located
from dissensus.hints import Option, Shareable
from dissensus.readers.preferences.blanks import Clues, with_blanks, with_blanks_as
from dissensus.readers.preferences.written import EXAMPLE, Tiers, collected, orders, tiers_of
from dissensus.readers.reading import Reading
from dissensus.readers.tables.roles import Weights
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, listing

MAX_LINES = 4_000_000
_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,15})?"
_VOTES = r" (?:votes?|voters?|ballots?)"
_COUNT_FIRST = re.compile(rf"({_NUMBER})(?:{_VOTES})? ?(?:[:*×]|x(?= ))")
_COUNT_LAST = re.compile(rf"(?:\*|×| x) ?({_NUMBER})$")
_COUNT_BEHIND = re.compile(r"([^:()]+)(?:: ?([0-9]{1,15})|\(([0-9]{1,15})\))")
_COUNT_IN_WORDS = re.compile(rf"[(\[:,–—-] ?([0-9]{{1,15}}){_VOTES}[)\]]?$")
_WEIGHT = re.compile(rf"\^ ?({_NUMBER})$")
_PARAMETER = re.compile(r"^#/([^:\r\n]+):([^\r\n]*)", re.MULTILINE)
_NUMBERING = re.compile(r"\d+ ?[.)]? ")
_OPENING = re.compile(r"(?P<who>[^>=:]{1,80}?)(?: [-–—] |\t|(?<=\d)[.)] )\s*(?P<ballot>.+)")
_EMPTY = ("/EMPTY/", "/EMPTY_RANKING/", "")


class Line(NamedTuple):
    number: int
    text: str


class _Ballot(NamedTuple):
    tiers: Tiers
    voters: float
    weight: float


def lines_of(text: str) -> list[Line]:
    """Without comment lines, or the separators and quotes that a spreadsheet adds on saving."""
    if (count := max(text.count("\n"), text.count("\r"))) > MAX_LINES:
        cause = f"{count:,} lines of ballots are more than the limit of {MAX_LINES:,}"
        raise InputError(cause, "Write equal ballots once, with their count")
    lines = (line.strip().rstrip(",;\t ") for line in re.split(r"\r\n?|\n", composed(text)))
    return [
        Line(number, re.sub(r'^"([^"]*[>=:][^"]*)"$', r"\1", line))
        for number, line in enumerate(lines, 1)
        if line and not line.startswith(("#", "```"))
    ]


def as_table(source: Source, lines: Sequence[Line]) -> Table:
    """So that a doubt about a name can point to its line."""
    cells = pl.DataFrame({"0": [text for _, text in lines]}, {"0": pl.String})
    numbers = np.array([number for number, _ in lines], dtype=np.int64)
    return Table(source.name, ("ballot",), cells, numbers, ("ballot",), (0,))


def _is_condorcet(source: Source) -> bool:
    return source.suffix == ".cvotes" or bool(_PARAMETER.search(source.head))


def is_ballot_lines(source: Source) -> bool:
    """Lines with `>` in them, and no header of several columns above."""
    if _is_condorcet(source):
        return True
    texts = [text for _, text in lines_of(source.head)] if ">" in source.head else []
    lines = [text.partition(" # ")[0].rpartition("||")[2] for text in texts]
    first = next((place for place, line in enumerate(lines) if ">" in line), None)
    if first is None or any(re.search("[,;\t]", line) for line in lines[:first]):
        return False
    if first == 1 and key(lines[0]) in ("ranking", "ballot", "order", "preferences", "vote"):
        return False  # a table of one column
    return not re.search("[,;\t]", lines[first]) or all(
        ">" in line for line in lines[first:-1] or lines[first:]
    )


def read_ballot_lines(source: Source, reading: Reading) -> Preferences:
    is_condorcet = _is_condorcet(source)
    comment = "#" if is_condorcet else " # "
    lines = [Line(n, text.partition(comment)[0].strip()) for n, text in lines_of(source.text)]
    if not lines:
        raise source.error("there are no ballots", EXAMPLE, 1)
    voters, lines = (None, lines) if is_condorcet else _signed(_with_colons(_counts_first(lines)))
    parsed: dict[str, _Ballot] = {}
    for number, text in lines:
        if text not in parsed:
            with located(source.name, number):
                parsed[text] = _ballot(text)
    ballots = [parsed[text] for _, text in lines]
    table = as_table(source, lines)
    if is_condorcet:
        return _by_the_parameters(source, table, reading, ballots)
    _check_remarks(table, reading, [ballot.tiers for ballot in ballots])
    items, answers = collected(table, reading, [ballot.tiers for ballot in ballots])
    reading.evidence.append(
        "Its ballots are written out, with '>' between places and '=' for a tie."
    )
    made = orders(answers, items, voters or Numbered(len(lines), 1), _weights(ballots))
    return with_blanks(made, reading, Clues(are_lists=True))


def _counts_first(lines: list[Line]) -> list[Line]:
    """Where every line ends in ": 3" or "(3)", and holds no other, that is its count."""
    found = [_COUNT_BEHIND.fullmatch(text) for _, text in lines]
    if len(lines) < 2 or not all(found):
        return lines
    pairs = zip(lines, filter(None, found), strict=True)
    return [Line(line.number, f"{each[2] or each[3]}: {each[1]}") for line, each in pairs]


def _with_colons(lines: list[Line]) -> list[Line]:
    """Lines numbered from 1 lose their numbers, and "Ann - A > B" becomes "Ann: A > B"."""
    found = [each for _, text in lines if (each := _OPENING.fullmatch(text))]
    if len(found) < max(2, len(lines)):
        return lines
    later = {name.strip() for each in found for name in re.split("[>=]", each["ballot"])[1:]}

    def known(texts: Iterable[str]) -> int:
        return sum(re.split("[>=]", text)[0].strip() in later for text in texts)

    is_numbered = [each["who"] for each in found] == [str(n + 1) for n in range(len(lines))]
    if known(text for _, text in lines) or not known(each["ballot"] for each in found):
        return lines
    if not is_numbered and any(each["who"].isdigit() for each in found):
        return lines  # which may be counts
    form = "{ballot}" if is_numbered else "{who}: {ballot}"
    return [
        Line(n, form.format(**each.groupdict())) for (n, _), each in zip(lines, found, strict=True)
    ]


def _signed(lines: list[Line]) -> tuple[list[str] | None, list[Line]]:
    """The voters' names, if every line starts with another one and a colon."""
    parts = [text.partition(":") for _, text in lines]
    names = [name.strip() for name, colon, _ in parts if colon and not re.search(r"[>=|]", name)]
    if len(set(names)) < max(2, len(lines)) or any(re.fullmatch(_NUMBER, name) for name in names):
        return None, lines
    return names, [
        Line(line.number, part[2].strip()) for line, part in zip(lines, parts, strict=True)
    ]


def _ballot(text: str) -> _Ballot:
    text, numbers = _COUNT_IN_WORDS.sub(r"* \1", text.rpartition("||")[2].strip()), []
    for pattern in (_COUNT_FIRST, _COUNT_LAST, _WEIGHT):
        found = pattern.match(text) if pattern is _COUNT_FIRST else pattern.search(text)
        numbers.append(float(found[1]) if found else 1.0)
        text = (text[: found.start()] + text[found.end() :]).strip() if found else text
    return _Ballot([] if text in _EMPTY else tiers_of(text), numbers[0] * numbers[1], numbers[2])


def _weights(ballots: Sequence[_Ballot]) -> Weights:
    counts, weights = np.array([ballot[1:] for ballot in ballots]).T
    return Weights(counts * weights, "counts" if (weights == 1).all() else "survey")


def _by_the_parameters(
    source: Source, table: Table, reading: Reading, ballots: list[_Ballot]
) -> Preferences:
    """As the format has it, weights are off and unranked candidates last unless a line says not."""
    given = {key(name): composed(value).strip() for name, value in _PARAMETER.findall(source.text)}

    def is_on(name: str, usual: str) -> bool:
        if (value := given.get(key(name), usual).lower()) not in ("true", "false"):
            raise source.error(f"{name} is {value[:40]!r}", "Write true or false")
        return value == "true"

    if not is_on("Weight Allowed", "false") and any(ballot.weight != 1 for ballot in ballots):
        reading.notes.append(
            Shareable("Weights count for nothing, since 'Weight Allowed' is not true.")
        )
        ballots = [ballot._replace(weight=1) for ballot in ballots]
    declared = [
        *dict.fromkeys(filter(None, map(str.strip, given.get("candidates", "").split(";"))))
    ]
    tiers = [ballot.tiers for ballot in ballots]
    named = {name for ballot in tiers for tie in ballot for name in tie}
    if declared and (strangers := named - set(declared)):
        names = listing(map(repr, sorted(strangers)))
        reading.notes.append(
            Shareable(
                f"Passed over {counted(len(strangers), 'undeclared name')}: {names}.",
                shared=f"Passed over {counted(len(strangers), 'undeclared name')}.",
            )
        )
        kept = ([[name for name in tie if name not in strangers] for tie in each] for each in tiers)
        tiers = [list(filter(None, ballot)) for ballot in kept]
    items, answers = collected(table, reading, tiers, declared)
    reading.evidence.append("It is in the Condorcet Election Format.")
    made = orders(answers, items, Numbered(len(ballots), 1), _weights(ballots))
    return with_blanks_as(made, reading, "top" if is_on("Implicit Ranking", "true") else "ranking")


def _check_remarks(table: Table, reading: Reading, ballots: Sequence[Tiers]) -> None:
    """Stop at a remark that would pass for a vote, and at a number that would pass for a name."""
    listed = [[name for tie in ballot for name in tie] for ballot in ballots]
    compared = {name for names in listed if len(names) > 1 for name in names}
    for row, names in enumerate(listed):
        if len(names) != 1 or names[0] in compared or table.text(0)[row] != names[0]:
            continue
        is_named = reading.kept(names[0]) or reading.named("skip", names[0])
        if (row in (0, len(listed) - 1) or ":" in names[0]) and not is_named:
            cause = f"{names[0]!r} is compared with nothing, so it may be a title or a remark"
            remedy = ("Start a remark with #, or if it is a vote add ", Option("keep", names))
            raise table.error(cause, remedy, row)
    numbered = [bool(names and _NUMBERING.match(names[0])) for names in listed]
    if all(numbered) and not any(_NUMBERING.match(name) for names in listed for name in names[1:]):
        raise table.error(f"{listed[0][0]!r} seems to start with a count or a number", EXAMPLE, 0)

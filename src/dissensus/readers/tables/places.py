"""Headers and cells that name a place on a ballot, such as "2nd choice"."""

import re
from typing import NamedTuple

from dissensus.readers.tables.table import plain

_ORDINALS = (  # noqa: SIM905
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
).split()
_NOUN = (
    r"(?:rank|ranking|choice|preference|pref|place|pick|priority|favou?rite"
    r"|rang|platz|wahl|wunsch|choix|vœu|preferencia|puesto|lugar|scelta|posto|keuze|valg|miejsce)"
)
_SUFFIX = r"st|nd|rd|th|er|[èe]re|[èe]me|ste|de|[eoa°.]"  # `plain` turns º into o
_ORDINAL = rf"(?<![a-z0-9])(?P<n>[0-9]{{1,4}}(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)?"
_GAP = r"[\s_.-]*"
# The clearest come first, since "1st Choice District 2" also has a number after a noun.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ORDINAL}{_GAP}{_NOUN}(?![a-z])",
        rf"(?<![a-z0-9])(?P<n>[0-9]{{1,2}})(?:{_SUFFIX}) {_NOUN}(?![a-z])",
        rf"{_NOUN}[\s_.#-]*(?P<n>[0-9]{{1,4}})(?:st|nd|rd|th)?(?![0-9a-z])",
        rf"(?<![a-z0-9])#?(?P<n>[0-9]{{1,2}}){_GAP}{_NOUN}(?![a-z])",
        rf"(?<![a-z])(?P<n>top){_GAP}(?:choice|pick|preference)(?![a-z])",
        rf"{_ORDINAL}(?=[\])?:]?$)",
    )
]
_FIELD_NUMBER = re.compile(r"\(\d+\)")  # ES&S numbers every column


class Place(NamedTuple):
    contest: str
    rank: int


def place_in(title: str) -> Place | None:
    """The rank that a header names anywhere in it, and the rest of its words.

    >>> place_in("Rank2"), place_in("Mayor Choice 1 (45)"), place_in("1st Avenue")
    (Place(contest='', rank=2), Place(contest='mayor', rank=1), None)
    """
    text = _FIELD_NUMBER.sub("", plain(title)[-300:]).strip()
    for pattern in _PATTERNS:
        if found := pattern.search(text):
            number = found["n"].replace("top", "first")
            rank = int(number) if number.isdigit() else _ORDINALS.index(number) + 1
            rest = re.findall(r"[^\W_]+", f"{text[: found.start()]} {text[found.end() :]}")
            return Place(" ".join(rest), rank)
    return None


def rank_in(cell: str) -> int | None:
    """The rank, if that is all that a cell or header says."""
    place = place_in(cell)
    return place.rank if place and not place.contest else None

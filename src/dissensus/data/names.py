"""Names: how they are spelled and compared, and the words that people use for voters and items."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import overload

import numpy as np

from dissensus.errors import InputError

_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


@lru_cache(2**16)
def key(name: str) -> str:
    """A header or keyword without the differences that people do not mean.

    >>> key(" Voter-ID "), key("voter_id"), key("VoterId")
    ('voterid', 'voterid', 'voterid')
    """
    return re.sub(r"[\s_.\-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def composed(text: str) -> str:
    """Without differences that nobody can see: no-break spaces, and accents stored apart."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("-1")
    ("'=1+1", '-1')
    """
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def original_text(cell: str) -> str:
    """Undo `spreadsheet_text`.

    >>> original_text("'=1+1"), original_text("'t Hooft"), original_text(spreadsheet_text("'=1"))
    ('=1+1', "'t Hooft", "'=1")
    """
    return cell[1:] if cell and spreadsheet_text(cell[1:]) == cell else cell


def _headers(nouns: str) -> frozenset[str]:
    return frozenset(noun + end for noun in nouns.split() for end in ("", "s", "id", "name"))


VOTER_WORDS = _headers(
    "voter judge respondent rater reviewer annotator worker user participant member juror "
    "panelist panellist assessor evaluator expert ballot"
)
ITEM_WORDS = _headers(
    "item name candidate model proposal project option alternative applicant application "
    "entry task product nominee submission paper essay abstract film movie book idea"
)
MEASURED = frozenset({"model", "system", "method", "algorithm"})
"""Items that are measured, where others are judged."""


def as_text(value: object) -> str | None:
    """The one rule for ids and cells: as a file would spell them, or `None` for a blank.

    pandas turns a column of ids with a gap into floats, so a whole float has no decimals.

    >>> as_text(7), as_text(7.0), as_text(" 007 "), as_text(float("nan"))
    ('7', '7', '007', None)
    """
    if isinstance(value, str):
        return composed(value).strip() or None
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    # NaN and NaT differ from themselves, and pandas's NA does not even know.
    return str(value) if value is not None and _equals_itself(value) else None


def _equals_itself(value: object) -> bool:
    same: object = value == value
    return same is True or same is np.True_ or isinstance(same, np.ndarray)


@dataclass(frozen=True)
class Numbered(Sequence[str]):
    """The names "0", "1", ... of rows that have no others, without storing a million strings."""

    size: int
    start: int = 0

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        numbers = range(self.start, self.start + self.size)[index]
        return tuple(map(str, numbers)) if isinstance(numbers, range) else str(numbers)


def distinct_names(given: Iterable[object], count: int, noun: str) -> tuple[str, ...]:
    """Exactly `count` names as strings, none blank and none repeated."""
    names = tuple(as_text(name) or "" for name in given)
    if len(names) != count:
        raise InputError(f"There are {len(names)} names for {count} {noun}s", "Give one each")
    if (position := first_bad_name(names)) is not None:
        raise InputError(*bad_name_message(names[position], noun))
    return names


def first_bad_name(names: Sequence[str]) -> int | None:
    """The position of the first name that is blank or has come before."""
    seen = {""}
    for position, name in enumerate(names):
        if name in seen:
            return position
        seen.add(name)
    return None


def bad_name_message(name: str, noun: str) -> tuple[str, str]:
    cause = f"the {noun} {name!r} appears twice" if name else f"one {noun} has no name"
    return cause, f"Give each {noun} a name of its own"

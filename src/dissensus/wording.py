"""Numbers and lists as people write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import SupportsFloat

# Overrides of direction, and the two letters that XML forbids.
_UNSAFE = frozenset("\ufffe\uffff\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def number(value: SupportsFloat) -> str:
    """
    >>> number(12000), number(2.5)
    ('12,000', '2.5')
    """
    return f"{float(value):,.6f}".rstrip("0").rstrip(".")


def counted(amount: SupportsFloat, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "voter"), counted(1200, "voter"), counted(2, "reply", "replies")
    ('1 voter', '1,200 voters', '2 replies')
    """
    return f"{number(amount)} {noun if float(amount) == 1 else plural or noun + 's'}"


def percent(rate: SupportsFloat | None, digits: int = 0) -> str:
    """A rate from 0 to 1, or a dash when there is none.

    >>> percent(0.4286, 1), percent(None)
    ('42.9%', '–')
    """
    if rate is None or float(rate) != float(rate):
        return "–"
    return f"{float(rate):.{digits}%}"


def level(confidence: float | None) -> str:
    """A confidence as it was asked for, since rounding could make it a certainty.

    >>> level(0.95), level(0.999)
    ('95%', '99.9%')
    """
    return percent(None) if confidence is None else f"{100 * confidence:g}%"


def chance(probability: float | None) -> str:
    """A model is never certain.

    >>> chance(0.5), chance(1), chance(0.001)
    ('50%', '>99%', '<1%')
    """
    if probability is not None and not 0.01 <= probability <= 0.99:
        return "<1%" if probability < 0.5 else ">99%"
    return percent(probability)


def money(amount: SupportsFloat) -> str:
    """
    >>> money(12000), money(1200.5)
    ('12,000', '1,200.50')
    """
    value = round(float(amount), 6)
    return f"{value:,.2f}" if value % 1 and value == round(value, 2) else number(value)


def ordinal(place: int) -> str:
    """
    >>> [ordinal(place) for place in (1, 2, 3, 11, 22, 113)]
    ['1st', '2nd', '3rd', '11th', '22nd', '113th']
    """
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 10 * (place // 10 % 10 != 1), "th")
    return f"{place:,}{ending}"


def listing(names: Iterable[object], *, most: int = 6) -> str:
    """
    >>> listing("abc"), listing("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    words = [str(name) for name in names]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def naturally(name: str) -> list[tuple[str, int, str]]:
    """A key that sorts names as people do.

    >>> sorted(["Ward 10", "ward 9", "Ward 2"], key=naturally)
    ['Ward 2', 'ward 9', 'Ward 10']
    """
    parts = re.findall(r"(\D*)0*(\d*)", name.casefold())
    return [(words, len(digits), digits) for words, digits in parts]


def shortened(text: str, most: int) -> str:
    """
    >>> shortened("abcdef", 4), shortened("abcd", 4)
    ('abc…', 'abcd')
    """
    return text if len(text) <= most else text[: most - 1] + "…"


def shortened_apart(names: Sequence[str], most: int) -> list[str]:
    """Each is cut at its end; or in the middle, or not at all, if two would then read alike.

    >>> shortened_apart(["Northern ward 1", "Northern ward 2", "Southern ward"], 9)
    ['Nort…rd 1', 'Nort…rd 2', 'Southern…']
    """
    head, tail = most // 2, (most - 1) // 2
    at_end = [shortened(name, most) for name in names]
    inside = [name if len(name) <= most else f"{name[:head]}…{name[-tail:]}" for name in names]
    uses = Counter(at_end) + Counter(inside)
    return [
        next((cut for cut in cuts if uses[cut] == 1), name)
        for name, *cuts in zip(names, at_end, inside, strict=True)
    ]


def printable(text: object) -> str:
    r"""Users' text on one line, with nothing in it that a terminal would obey.

    >>> printable("a\x1b[2J\nb")
    'a\\x1b[2J b'
    """
    line = " ".join(str(text).split())
    if line.isprintable():
        return line
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cs") or character in _UNSAFE
        else character
        for character in line
    )

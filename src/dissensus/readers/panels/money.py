"""Amounts of money as people write them."""

import re
import unicodedata
from fractions import Fraction

_CURRENCY = re.compile(
    r"^(?:[a-z]{2,3}|zł|kč|r)\.? ?(?=\d)|"
    r" ?(?:(?!mil|mln|mio|mrd)[a-z]{3}|zł|kč|kr|ft|euros?|[.,]-)$"
)
_TIMES = {"": 1, "k": 1_000, "m": 1_000_000}
_SPELLINGS = (
    # Thousands, then the mark between them, and the decimal mark.
    (r"\d{1,15}(\.\d+)?(e\+?\d{1,2})?", "", "."),
    (r"[1-9]\d{0,2}((,\d{2})*,\d{3}|(,\d{3})+)(\.\d+)?", ",", "."),
    (r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", ".", ","),
    (r"\d{1,15},\d+", "", ","),
)
_THREE_DECIMALS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def amount_of(text: str, *, dot_groups: bool | None = None, unit: int = 1) -> Fraction | None:
    """`None` unless it is one amount, 0 or more. "12.500" is one only if `dot_groups` is known.

    >>> [str(amount_of(text)) for text in ("£12,500", "1.200,50 €", "12 500 PLN", "1.5m", "12.500")]
    ['12500', '2401/2', '12500', '1500000', 'None']
    """
    digits, times = _bare(text)
    if times == 1 and _THREE_DECIMALS.fullmatch(digits):
        if dot_groups is None:
            return None
        digits = digits.replace(".", "") if dot_groups else digits
    for pattern, between, decimal in _SPELLINGS:
        if re.fullmatch(pattern, digits):
            plain = digits.replace(between, "") if between else digits
            return Fraction(plain.replace(decimal, ".")) * (unit if times == 1 else times)
    return None


def unit_of(title: str) -> int:
    """What a header says that bare amounts are in.

    >>> unit_of("Requested (£k)"), unit_of("Cost, in millions"), unit_of("Cost (EUR)")
    (1000, 1000000, 1)
    """
    said = title.casefold()
    if re.search(r"[(€$£]k\b|\bk(€|eur|usd|chf)|thousands?\b|['’€$£(]000s?\b", said):
        return _TIMES["k"]
    return _TIMES["m"] if re.search(r"[(€$£]m\b|\bm€|millions?\b", said) else 1


def dot_groups(texts: list[str]) -> bool | None:
    """Whether these amounts show that a dot parts thousands, or that it marks decimals."""
    digits = [_bare(text)[0] for text in texts]
    if any(re.search(r"\.\d{3}[.,]|,\d{1,2}$", each) for each in digits):
        return True
    signed = (d for d, text in zip(digits, texts, strict=True) if {*text} & {*"€$£"})
    if any(map(_THREE_DECIMALS.fullmatch, signed)) and not any(_bare(t)[1] > 1 for t in texts):
        return True  # these currencies have two decimals
    decimals = r"\.(\d{1,2}|\d{4,})$|^0\.|,\d{3}\.|\d{4}\."
    return False if any(re.search(decimals, each) for each in digits) else None


def _bare(text: str) -> tuple[str, int]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    signless = "".join(char for char in folded if unicodedata.category(char) != "Sc").strip()
    digits = re.sub(r"(?<=\d)[ '’_](?=\d{3})", "", _CURRENCY.sub("", signless))
    suffix = digits[-1:] if digits[-1:] in _TIMES else ""
    return digits.removesuffix(suffix).strip(), _TIMES[suffix]

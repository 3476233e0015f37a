"""The dissent limit τ as an exact fraction. In floats, 0.29 * 100 falls short of 29."""

import re
from fractions import Fraction

from dissensus.errors import InputError
from dissensus.hints import Option

Tau = float | Fraction | str

_REMEDY = "Give a share from 0 up to but not including 0.5, such as 0.3, 30% or 2/7"


def exact_tau(tau: Tau) -> Fraction:
    """A float stands for the simple fraction that rounds to it; other spellings are exact.

    >>> exact_tau(0.29), exact_tau(1 / 3), exact_tau("2/7"), exact_tau("30%")
    (Fraction(29, 100), Fraction(1, 3), Fraction(2, 7), Fraction(3, 10))
    """
    text = str(tau).strip()
    try:
        if re.search(r"[eE][-+]?\d{4}", text):
            raise ValueError("the exponent would take too long to expand")
        value = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError((Option("tau"), f" is {text!r}, which is not a number"), _REMEDY) from None
    if not 0 <= value < Fraction(1, 2):
        raise InputError((Option("tau"), f" is {text}, outside [0, 0.5)"), _REMEDY)
    simple = value.limit_denominator(10**9)
    return simple if repr(float(simple)) == text else value

"""The one error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Self

from dissensus.wording import listing


class InputError(ValueError):
    """Input that cannot be used: where it is, what is wrong and what to do about it.

    >>> print(InputError("'x' is not a number", "Correct the cell", file="a.csv", line=3))
    a.csv:3: 'x' is not a number. Correct the cell.
    """

    def __init__(
        self, cause: str, remedy: str = "", file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, remedy, file, line)
        self.cause, self.remedy, self.file, self.line = cause, remedy, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        sentences = " ".join(
            text if text.endswith((".", "?")) else f"{text}."
            for text in (self.cause, self.remedy)
            if text
        )
        return f"{place}: {sentences}" if place else sentences


class Undecided(InputError):  # noqa: N818
    """The file is sound but can be read in several ways, each picked by one of `choices`."""

    choices: tuple[tuple[str, str], ...] = ()  # an option and its setting

    @classmethod
    def between(
        cls,
        option: str,
        settings: Iterable[str],
        cause: str,
        remedy: str,
        file: str,
        line: int | None = None,
    ) -> Self:
        error = cls(cause, remedy, file, line)
        error.choices = tuple((option, setting) for setting in settings)
        return error


def unknown(kind: str, name: str, known: Iterable[str], file: str | None = None) -> InputError:
    """The error for a name that is not among the known ones, with the nearest of them.

    >>> print(unknown("item", "aple", ["apple", "pear"]))
    There is no item 'aple'. Did you mean 'apple'?
    """
    choices = list(known)
    near = get_close_matches(name, choices, n=1)
    remedy = f"Did you mean {near[0]!r}?" if near else f"Choose from {listing(choices, most=12)}"
    return InputError(f"There is no {kind} {name!r}", remedy, file)


@contextmanager
def located(file: str, line: int | None = None) -> Iterator[None]:
    """Name the file in errors raised by code that does not know it."""
    try:
        yield
    except InputError as error:
        if error.file is not None:
            raise
        raise InputError(error.cause, error.remedy, file, line) from None


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Around the import of an optional library: say how to install it if it is missing."""
    try:
        yield
    except ImportError as error:
        remedy = f"Install it with: pip install 'dissensus[{extra}]'"
        raise InputError(f"{feature} needs the extra {extra!r}", remedy) from error

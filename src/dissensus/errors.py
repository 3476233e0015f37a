"""The one error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Self

from dissensus.hints import Answer, Option, Phrase, Question, Spelling, spelled
from dissensus.wording import listing


class InputError(ValueError):
    """Input that cannot be used: where it is, what is wrong and what to do about it.

    >>> print(InputError("'x' is not a number", "Correct the cell", file="a.csv", line=3))
    a.csv:3: 'x' is not a number. Correct the cell.
    """

    def __init__(
        self, cause: Phrase, remedy: Phrase = "", file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.file, self.line = cause, remedy, file, line

    def worded(self, spell: Spelling) -> str:
        """The message, with options spelled for one front end."""
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        texts = (spelled(phrase, spell) for phrase in (self.cause, self.remedy) if phrase)
        sentences = " ".join(text if text.endswith((".", "?")) else f"{text}." for text in texts)
        return f"{place}: {sentences}" if place else sentences

    def __str__(self) -> str:
        return self.worded(Option.keyword)


class Undecided(InputError):  # noqa: N818
    """The file is sound, but can be read in several ways until its `questions` are answered."""

    questions: tuple[Question, ...] = ()

    @classmethod
    def between(
        cls,
        option: str,
        settings: Iterable[str],
        cause: str,
        remedy: Phrase,
        file: str,
        line: int | None = None,
    ) -> Self:
        error = cls(cause, remedy, file, line)
        answers = tuple(Answer(setting, (Option(option, setting),)) for setting in settings)
        error.questions = (Question(cause, answers),)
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
        if error.file is None:
            error.file, error.line = file, line
        raise


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Around the import of an optional library: say how to install it if it is missing."""
    try:
        yield
    except ImportError as error:
        remedy = f"Install it with: pip install 'dissensus[{extra}]'"
        raise InputError(f"{feature} needs the extra {extra!r}", remedy) from error

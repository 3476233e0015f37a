"""The one error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from dissensus.hints import Option, Phrase, Question, Spelling, spelled
from dissensus.wording import listing

MOST_ANSWERS = 20  # that a message lists for one question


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
    """The file is sound, but can be read in several ways until its `questions` are answered.

    >>> from dissensus.hints import Answer
    >>> yes, no = (Answer(word, (Option("agree", n),)) for word, n in [("Yes", 1), ("No", -1)])
    >>> print(Undecided([Question("Does 1 mean agree?", (yes, no))], "a.csv"))
    a.csv: Does 1 mean agree? Yes: `agree=1`. No: `agree=-1`.
    """

    def __init__(
        self, questions: Iterable[Question], file: str | None = None, line: int | None = None
    ) -> None:
        self.questions = tuple(questions)
        parts: list[str | Option] = []
        for question in self.questions:
            parts.append(f" {question.text}")
            for answer in question.answers[:MOST_ANSWERS]:
                parts.append(f" {answer.label}:")
                parts += [*(part for option in answer.options for part in (" ", option)), "."]
            if more := len(question.answers[MOST_ANSWERS:]):
                parts.append(f" And {more:,} more.")
        super().__init__(self.questions[0].text, (str(parts[1]).lstrip(), *parts[2:]), file, line)
        self.args = (self.questions,)  # what unpickling calls the class with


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

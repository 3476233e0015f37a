"""The one error that bad input raises."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from dissensus.hints import Answer, Option, Phrase, Question, Spelling, spelled
from dissensus.interpretation import Interpretation
from dissensus.wording import listing

MOST_ANSWERS = 20  # that a message lists for one question
_FEW_SOLUTIONS = 8
_MOST_ATTEMPTS = 100


class InputError(ValueError):
    """Input that cannot be used: where it is, what is wrong and what to do about it.

    >>> print(InputError("'x' is not a number", "Correct the cell", file="a.csv", line=3))
    a.csv:3: 'x' is not a number. Correct the cell.
    """

    interpretation: Interpretation | None = None  # as far as a reader had come

    def __init__(
        self, cause: Phrase, remedy: Phrase = "", file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.file, self.line = cause, remedy, file, line

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line) if part)

    def worded(self, spell: Spelling) -> str:
        """The message, with options spelled for one front end."""
        texts = (spelled(phrase, spell) for phrase in (self.cause, self.remedy) if phrase)
        sentences = " ".join(text if text.endswith((".", "?")) else f"{text}." for text in texts)
        return f"{self.place}: {sentences}" if self.place else sentences

    def __str__(self) -> str:
        return self.worded(Option.keyword)


class Undecided(InputError):  # noqa: N818
    """The file is sound, but can be read in several ways until its `questions` are answered.

    >>> yes, no = (Answer(word, (Option("agree", n),)) for word, n in [("Yes", 1), ("No", -1)])
    >>> print(Undecided([Question("Does 1 mean agree?", (yes, no))], "a.csv"))
    a.csv: Does 1 mean agree? Yes: `agree=1`. No: `agree=-1`.
    """

    attempt: Callable[[Sequence[Option]], object] | None = None  # reads again, with more options

    def __init__(
        self, questions: Iterable[Question], file: str | None = None, line: int | None = None
    ) -> None:
        self.questions, self._attempts = tuple(questions), 0
        parts: list[str | Option] = []
        for question in self.questions:
            parts.append(f" {question.text}")
            for answer in question.answers[:MOST_ANSWERS]:
                parts.append(f" {answer.label}:")
                parts += [*(part for option in answer.options for part in (" ", option)), "."]
            if more := len(question.answers[MOST_ANSWERS:]):
                parts.append(f" And {more:,} more.")
        super().__init__(self.questions[0].text, (str(parts[1]).lstrip(), *parts[2:]), file, line)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.questions,), {**vars(self), "attempt": None}

    @cached_property
    def solutions(self) -> tuple[Answer, ...]:
        """Ways to settle all the questions at once, and any that follow from the answers.

        They are all listed if they are few, and otherwise one for each answer to the first
        question. On an input that is quick to read, each has been tried and found to work.
        """
        every = list(islice(self._completed((), self.questions), _FEW_SOLUTIONS + 1))
        if len(every) > _FEW_SOLUTIONS:
            first, *rest = self.questions
            each = (self._completed((answer,), rest) for answer in first.answers[:MOST_ANSWERS])
            every = [found for ways in each for found in islice(ways, 1)]
        return tuple(
            Answer("; ".join(a.label for a in chosen), tuple(o for a in chosen for o in a.options))
            for chosen in every
        )

    def _completed(
        self, chosen: tuple[Answer, ...], questions: Sequence[Question]
    ) -> Iterator[tuple[Answer, ...]]:
        if chosen and self.attempt:
            self._attempts += 1
            if self._attempts > _MOST_ATTEMPTS:
                return
            try:
                self.attempt([option for answer in chosen for option in answer.options])
                questions = ()
            except Undecided as undecided:
                questions = undecided.questions
            except InputError:
                return
        if not questions:
            yield chosen
        for answer in questions[0].answers[:MOST_ANSWERS] if questions else ():
            if not any(answer.options == earlier.options for earlier in chosen):
                yield from self._completed((*chosen, answer), questions[1:])


def unknown(
    kind: str, name: str, known: Iterable[str], file: str | None = None, *, most: int = 12
) -> InputError:
    """The error for a name that is not among the known ones, with the nearest of them.

    >>> print(unknown("item", "aple", ["apple", "pear"]))
    There is no item 'aple'. Did you mean 'apple'?
    """
    choices = list(known)
    near = get_close_matches(name, choices, n=1)
    remedy = f"Did you mean {near[0]!r}?" if near else f"Choose from {listing(choices, most=most)}"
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

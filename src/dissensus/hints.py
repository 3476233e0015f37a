"""What a user could set or choose, as data that each front end spells in its own way."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

# Where the command takes one value at a time, its flag is in the singular.
_FLAGS = {"columns": "column", "text_columns": "text-column", "models": "model", "settings": "set"}
_BARE = re.compile(r"[\w./:+=-]+")
# Bash leaves "!=" alone, and cmd.exe expands only what stands between two percent signs.
_SAFE_IN_DOUBLE_QUOTES = re.compile(r'(?!.*%.*%)([^"$`\\!\n]|!=)*')


@dataclass(frozen=True, slots=True)
class Option:
    """A keyword of a public function, with or without a value for it.

    >>> option = Option("columns", {"item": "Team name"})
    >>> print(option.keyword(), option.flag())
    `columns={'item': 'Team name'}` --column "item=Team name"
    """

    name: str
    value: object = None

    def keyword(self) -> str:
        """As it is written in Python."""
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"

    def flag(self) -> str:
        """As it is typed in a shell."""
        return command_line(self.arguments())

    def arguments(self) -> list[str]:
        flag = "--" + _FLAGS.get(self.name, self.name.replace("_", "-"))
        match self.value:
            case None | True:
                return [flag]
            case Mapping():
                return [
                    word for pair in self.value.items() for word in (flag, "{}={}".format(*pair))
                ]
            case list():
                return [word for each in self.value for word in (flag, str(each))]
            case tuple():
                return [flag, *map(str, self.value)]
        return [flag, str(self.value)]


Phrase = str | tuple[str | Option, ...]
"""Words that may name options: ``("Give ", Option("top"), " a smaller number")``."""

Spelling = Callable[[Option], str]


def spelled(phrase: Phrase, spell: Spelling = Option.keyword) -> str:
    parts = [phrase] if isinstance(phrase, str) else phrase
    return "".join(spell(part) if isinstance(part, Option) else part for part in parts)


class Hinted(str):
    """A sentence that stands by itself, with a `hint` that is shown to whoever can set options."""

    hint: Phrase

    def __new__(cls, text: str, *hint: str | Option) -> Self:
        sentence = super().__new__(cls, text)
        sentence.hint = hint
        return sentence


class Shareable(Hinted):
    """A reader's note that reports for sharing may show: as it is, or in its `shared` wording.

    That wording names no voter and no unused column, and quotes no cell but an item or a label.
    """

    shared: str

    def __new__(cls, text: str, *hint: str | Option, shared: str | None = None) -> Self:
        note = super().__new__(cls, text, *hint)
        note.shared = text if shared is None else shared
        return note


def for_sharing(notes: Sequence[str]) -> list[str]:
    """A note that is not known to be safe is withheld.

    >>> for_sharing([Shareable("Left out 'Ann'.", shared="Left out a row."), "Ann voted twice."])
    ['Left out a row.', 'Further notes on the input are withheld, since they may name people.']
    """
    safe = [note.shared for note in notes if isinstance(note, Shareable)]
    withheld = "Further notes on the input are withheld, since they may name people."
    return safe if len(safe) == len(notes) else [*safe, withheld]


@dataclass(frozen=True, slots=True)
class Answer:
    """One way to settle a `Question`: in plain words, and as the options that say so."""

    label: str
    options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class Question:
    """A choice that a file leaves open. Its words name no option, so they also suit a form."""

    text: str
    answers: tuple[Answer, ...]


def with_options(keywords: Mapping[str, Any], more: Iterable[Option]) -> dict[str, Any]:
    """Keyword arguments with an answer's options added. Lists and dicts grow.

    >>> with_options({"ignore": "a"}, [Option("ignore", ["b"]), Option("items", "rows")])
    {'ignore': ['a', 'b'], 'items': 'rows'}
    """
    merged = dict(keywords)
    for option in more:
        known, value = merged.get(option.name), option.value
        if known is not None and isinstance(value, list):
            value = [*([known] if isinstance(known, str) else known), *value]
        elif known is not None and isinstance(value, Mapping):
            value = {**known, **value}
        merged[option.name] = value
    return merged


def command_line(arguments: Iterable[str]) -> str:
    """Quoted so that it works in POSIX shells and in Windows's, wherever one spelling can."""

    def quoted(word: str) -> str:
        if _BARE.fullmatch(word):
            return word
        if _SAFE_IN_DOUBLE_QUOTES.fullmatch(word):
            return f'"{word}"'
        return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)

    return " ".join(map(quoted, arguments))

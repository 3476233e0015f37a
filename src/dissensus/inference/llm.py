"""`llm`: a language model reads a participant's votes, and answers 1 or 0 for a new statement."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from dissensus import progress
from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Votes
from dissensus.errors import InputError, needs_extra
from dissensus.hints import Option
from dissensus.inference.accuracy import CUT
from dissensus.inference.protocol import Indices, Probabilities
from dissensus.wording import counted

if TYPE_CHECKING:
    from dissensus.inference.llm_reader import Reader

QWEN = "Qwen/Qwen3-8B"

_INSTRUCTION = (
    "A person voted on statements in a public consultation. After each statement, "
    "1 means that they approved of it and 0 that they did not.\n\n"
)
_QUESTION = "\nWould they approve of this statement? Answer 1 or 0.\n"
_ANSWERS = {AGREE: "1", DISAGREE: "0"}
_LONGEST_PROMPT = 4096
_LONGEST_TEXT = 200  # tokens
_LONG_RUN_SECONDS = 10
_TRIAL = 8  # predictions that are timed to estimate the rest


def llm(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    llm: str = QWEN,
    device: str | None = None,
) -> "Prompted":
    """`llm` is the name or folder of any causal model that transformers can load."""
    if not any(seen.texts):
        raise InputError(
            "No statement has a text to prompt with", ("Give them with ", Option("statements"))
        )
    with needs_extra("neural", "The model 'llm'"):
        from dissensus.inference.devices import usable_device
        from dissensus.inference.llm_reader import load_reader
    reader = load_reader(llm, usable_device(device))
    votes = seen.votes.without_passes()
    # Shuffled, so that a history too long for the prompt is cut to a fair sample.
    history = votes[np.lexsort((rng.random(len(votes)), votes.participant))]
    texts = [_quoted(reader, text) for text in seen.texts]
    return Prompted(reader, texts, history, len(seen.participants))


def _quoted(reader: "Reader", text: str | None) -> list[int]:
    """A statement on one line between quotes, where it cannot pose as a vote or an instruction."""
    if not text:
        return []
    escaped = json.dumps(" ".join(text.split()), ensure_ascii=False)
    return reader.tokens(escaped[:-1])[:_LONGEST_TEXT] + reader.tokens('"')


@dataclass(frozen=True, eq=False)
class Prompted:
    reader: "Reader"
    texts: Sequence[list[int]]
    history: Votes  # sorted by participant
    participants: int

    def opening(self, participant: int) -> list[int]:
        """The part of the prompt that all of a participant's questions share."""
        reader = self.reader
        start, stop = np.searchsorted(self.history.participant, [participant, participant + 1])
        votes, question = self.history[start:stop], reader.tokens(_QUESTION)
        longest_ending = max(map(len, self.texts)) + len(reader.after)
        room = min(reader.context, _LONGEST_PROMPT) - len(question) - longest_ending
        prompt = reader.before + reader.tokens(_INSTRUCTION)
        for statement, value in zip(votes.statement, votes.value, strict=True):
            line = self.texts[statement] + reader.tokens(f" {_ANSWERS[value]}\n")
            if self.texts[statement] and len(prompt) + len(line) <= room:
                prompt += line
        return prompt + question

    def answers(self, participant: int, statements: Indices) -> Probabilities:
        endings = [self.texts[statement] + self.reader.after for statement in statements]
        return self.reader.chances_of_one(self.opening(participant), endings)

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        """A statement with no text gets one half."""
        rows, columns = np.broadcast_arrays(participant, statement)
        chances: Probabilities = np.full(rows.shape, CUT)
        asked = np.flatnonzero(np.array([bool(text) for text in self.texts])[columns])
        asked = asked[np.argsort(rows.flat[asked], kind="stable")]
        people, starts = np.unique(rows.flat[asked], return_index=True)
        if len(asked) > _TRIAL:
            self._announce(people, columns.flat[asked])
        turns = list(zip(people, np.split(asked, starts)[1:], strict=True))
        for person, cells in progress.track(turns, "Asking the language model"):
            chances.flat[cells] = self.answers(person, columns.flat[cells])
        return chances

    def _announce(self, people: Indices, statements: Indices) -> None:
        """Time a few predictions for someone with a typical history, and scale up by tokens."""
        lengths = np.array([len(text) + len(self.reader.after) for text in self.texts])
        sample = people[:: max(len(people) // 20, 1)]
        opening = float(np.mean([len(self.opening(person)) for person in sample]))
        started = monotonic()
        self.answers(sample[0], statements[:_TRIAL])
        timed = self._tokens_read(len(self.opening(sample[0])), 1, lengths[statements[:_TRIAL]])
        per_token = (monotonic() - started) / timed
        seconds = per_token * self._tokens_read(opening, len(people), lengths[statements])
        if seconds > _LONG_RUN_SECONDS:
            whole = per_token * self._tokens_read(opening, 1, lengths) * self.participants
            progress.notice(
                f"llm: {counted(len(statements), 'prediction')} for "
                f"{counted(len(people), 'participant')} will take about {_duration(seconds)}. "
                f"The whole matrix has {self.participants * len(self.texts):,} cells, "
                f"and takes about {_duration(whole)} each time that it is filled."
            )

    def _tokens_read(self, opening: float, people: int, endings: Indices) -> float:
        return opening * (people if self.reader.resumes else len(endings)) + int(endings.sum())


def _duration(seconds: float) -> str:
    """
    >>> _duration(45), _duration(600), _duration(30_000)
    ('45 seconds', '10 minutes', '8 hours')
    """
    for unit, length in [("day", 86_400), ("hour", 3600), ("minute", 60)]:
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(round(seconds), "second")

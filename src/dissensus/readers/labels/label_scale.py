"""The labels of a file in order. Which end is the positive one is never guessed."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from dissensus.data.annotations import MAX_LABELS, UNLABELLED
from dissensus.errors import InputError
from dissensus.hints import Option, Phrase
from dissensus.readers.tables.numbers import BLANKS
from dissensus.readers.tables.scales import NO_OPINION, closest_scale, parse_order
from dissensus.readers.tables.table import plain
from dissensus.wording import listing

Refusal = Callable[[Phrase, Phrase, str | None], InputError]
"""Makes an error from a cause, a remedy and the spelling whose first row it should name."""

_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?(e[+-]0\d)?")
# "None" is as often the lowest label of a scale as it is a blank, so the user has to say.
_NO_RATING = (frozenset(BLANKS) - {"none"}) | NO_OPINION
_ORDER = Option("order", "high > medium > low")
_SKIP_OR_ORDER = (
    *("Correct it, leave it out with ", Option("skip")),
    *(", or give every label its place, as in ", _ORDER),
)


@dataclass(frozen=True, slots=True)
class LabelScale:
    labels: tuple[str, ...]  # lowest first, each in its commonest spelling
    levels: Mapping[str, int]  # by `word`; UNLABELLED for those that count as no rating

    def level(self, spelling: str) -> int | None:
        found = word(spelling)
        return self.levels.get(found, UNLABELLED if found in _NO_RATING else None)


def word(spelling: str) -> str:
    """A label without the differences that people do not mean.

    >>> word(" YES"), word("+1.0")
    ('yes', '1')
    """
    text = plain(spelling)
    return f"{float(text.replace(',', '.')) + 0:.15g}" if _NUMBER.fullmatch(text) else text


def label_scale(
    spellings: Mapping[str, int],
    refuse: Refusal,
    *,
    positive: str | None,
    order: str | None,
    skip: Sequence[str],
) -> LabelScale:
    """Order the labels, given how often each spelling occurs."""
    given = {word(label): score for label, score in parse_order(order).items()} if order else {}
    named = {*given, *([word(positive)] if positive else [])}
    skipped = set(map(word, skip)) | (_NO_RATING - named)
    uses: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    for spelling, count in sorted(spellings.items(), key=lambda entry: (-entry[1], entry[0])):
        if word(spelling) not in skipped:
            uses[word(spelling)] += count
            spelled.setdefault(word(spelling), spelling)
    used = {each: spelled[each] for each, _ in uses.most_common()}
    _check_count(used, refuse)
    scores = _checked(given, used, refuse) if given else _scores(used, positive, refuse)
    ascending = sorted({scores[each] for each in used})
    levels = {each: ascending.index(scores[each]) for each in used}
    commonest = {levels[each]: used[each] for each in reversed(used)}
    _check_count(commonest, refuse)
    if positive and levels.get(word(positive)) != len(ascending) - 1:
        cause = (f"{positive!r} is not the highest label in ", Option("order"))
        raise refuse(cause, ("Leave out ", Option("positive")), None)
    labels = tuple(commonest[level] for level in range(len(ascending)))
    return LabelScale(labels, dict.fromkeys(skipped, UNLABELLED) | levels)


def _check_count(used: Mapping[str, str] | Mapping[int, str], refuse: Refusal) -> None:
    if len(used) < 2:
        cause = f"every rating is {listing(map(repr, used.values())) or 'blank or skipped'}"
        raise refuse(cause, "There must be at least two labels to choose between", None)
    if len(used) > MAX_LABELS:
        cause = f"{len(used):,} different labels are more than the limit of {MAX_LABELS}"
        remedy = ("Give ", Option("columns", {"label": "HEADER"}), ", or group the values")
        raise refuse(cause, remedy, None)


def _scores(used: Mapping[str, str], positive: str | None, refuse: Refusal) -> Mapping[str, float]:
    """`used` maps words to spellings, the commonest first."""
    found = listing(map(repr, used.values()), most=8)
    if positive:
        if word(positive) not in used:
            remedy: Phrase = ("Give ", Option("positive"), f" one of {found}")
            raise refuse(f"no rating is {positive!r}", remedy, None)
        *_, rarest = others = [used[each] for each in used if each != word(positive)]
        if len(others) > 1:
            cause = f" needs two labels, but {rarest!r} is one of {len(used)}: {found}"
            raise refuse((Option("positive"), cause), _SKIP_OR_ORDER, rarest)
        return {each: each == word(positive) for each in used}
    numbers = {each: float(each) for each in used if _NUMBER.fullmatch(each)}
    scales: list[Mapping[str, float]] = [numbers, closest_scale(used.keys())]
    known = max(scales, key=lambda scale: len(scale.keys() & used))
    if len(used) > 2 and len(known.keys() & used) < 2:
        cause = f"the file does not say how the labels {found} are ordered"
        remedy = (
            *("Give every label its place, as in ", _ORDER, ", or ", Option("skip")),
            *(" all but two and name the ", Option("positive"), " one"),
        )
        raise refuse(cause, remedy, None)
    if len(used) == 2 and not known.keys() >= used.keys():
        cause = f"the file does not say which of {found} is the positive label"
        raise refuse(cause, ("Name it with ", Option("positive")), None)
    return _checked(known, used, refuse)


def _checked(
    scores: Mapping[str, float], used: Mapping[str, str], refuse: Refusal
) -> Mapping[str, float]:
    if strangers := [spelling for each, spelling in used.items() if each not in scores]:
        found = listing(map(repr, used.values()), most=8)
        cause = f"the label {strangers[-1]!r} has no known place among {found}"
        raise refuse(cause, _SKIP_OR_ORDER, strangers[-1])
    return scores

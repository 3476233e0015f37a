"""The labels of a file: in order where that is known, and otherwise classes. None is guessed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from dissensus.data.annotations import MAX_CLASSES, MAX_LABELS, UNLABELLED
from dissensus.data.answers import Floats
from dissensus.data.votes import in_natural_order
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
_ABSTENTIONS = frozenset({"?", "skip", "skipped", "ignore", "can't tell", "cannot tell"})
_ORDER = Option("order", "high > medium > low")
_SKIP_OR_ORDER = (
    *("Correct it, leave it out with ", Option("skip")),
    *(", give every label its place, as in ", _ORDER, ", or add ", Option("classes")),
)
_ON_THE_SCALE = 2 / 3  # of the ratings; with so many on a known scale, the rest may be slips


@dataclass(frozen=True, slots=True)
class LabelScale:
    labels: tuple[str, ...]  # lowest first, each in its commonest spelling
    levels: Mapping[str, int]  # by `word`; UNLABELLED for those that count as no rating
    ordered: bool = True
    numeric: bool = False  # ordered only by being whole numbers, which might be codes
    edges: Floats | None = None  # of the bands that are the labels of continuous ratings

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


def skipped_words(skip: Iterable[str], named: Iterable[str] = ()) -> set[str]:
    return set(map(word, skip)) | _NO_RATING.difference(named)


def label_scale(
    spellings: Mapping[str, int],
    refuse: Refusal,
    *,
    positive: str | None,
    order: str | None,
    skip: Sequence[str],
    classes: bool = False,
    kept: Callable[[str], bool] = lambda _: False,
) -> LabelScale:
    """Order the labels, given how often each spelling occurs."""
    given = {word(label): score for label, score in parse_order(order).items()} if order else {}
    named = {*given, *([word(positive)] if positive else [])}
    skipped = skipped_words(skip, named)
    skipped |= {
        word(each) for each in spellings if word(each) in _ABSTENTIONS - named and not kept(each)
    }
    uses: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    for spelling, count in sorted(spellings.items(), key=lambda entry: (-entry[1], entry[0])):
        if word(spelling) not in skipped:
            uses[word(spelling)] += count
            spelled.setdefault(word(spelling), spelling)
    used = {each: spelled[each] for each, _ in uses.most_common()}
    _check_count(used, refuse, MAX_CLASSES)
    scores: Mapping[str, float] | None = None
    if given:
        scores = _checked(given, used, refuse)
    elif not classes:
        scores = _scores(used, uses, positive, refuse)
    if scores is None:
        return _classes(used, uses, skipped, refuse)
    ascending = sorted({scores[each] for each in used})
    levels = {each: ascending.index(scores[each]) for each in used}
    commonest = {levels[each]: used[each] for each in reversed(used)}
    _check_count(commonest, refuse, MAX_LABELS)
    if positive and levels.get(word(positive)) != len(ascending) - 1:
        cause = (f"{positive!r} is not the highest label in ", Option("order"))
        raise refuse(cause, ("Leave out ", Option("positive")), None)
    labels = tuple(commonest[level] for level in range(len(ascending)))
    numeric = not named and all(each.lstrip("-").isdecimal() for each in used)
    return LabelScale(labels, dict.fromkeys(skipped, UNLABELLED) | levels, numeric=numeric)


def _classes(
    used: Mapping[str, str], uses: Counter[str], skipped: set[str], refuse: Refusal
) -> LabelScale:
    once = sum(count == 1 for count in uses.values())
    if once > max(MAX_LABELS, uses.total() / 2):
        cause = f"{once:,} of the {uses.total():,} ratings are the only one with their label"
        remedy = ("Free text cannot be merged, so give ", Option("columns", {"label": "HEADER"}))
        raise refuse(cause, remedy, None)
    levels = {each: level for level, each in enumerate(in_natural_order(used))}
    labels = tuple(used[each] for each in levels)
    return LabelScale(labels, dict.fromkeys(skipped, UNLABELLED) | levels, ordered=False)


def _check_count(used: Mapping[str, str] | Mapping[int, str], refuse: Refusal, most: int) -> None:
    if len(used) < 2:
        cause = f"every rating is {listing(map(repr, used.values())) or 'blank or skipped'}"
        raise refuse(cause, "There must be at least two labels to choose between", None)
    if len(used) > most:
        cause = f"{len(used):,} different labels are more than the limit of {most:,}"
        remedy = ("Give ", Option("columns", {"label": "HEADER"}), ", or group the values")
        raise refuse(cause, remedy, None)


def _scores(
    used: Mapping[str, str], uses: Counter[str], positive: str | None, refuse: Refusal
) -> Mapping[str, float] | None:
    """`None` for words with no known order. `used` maps words to spellings, the commonest first."""
    found = listing(map(repr, used.values()), most=8)
    if positive:
        if word(positive) not in used:
            remedy: Phrase = ("Give ", Option("positive"), f" one of {found}")
            raise refuse(f"no rating is {positive!r}", remedy, None)
        *_, rarest = others = [used[each] for each in used if each != word(positive)]
        if len(others) > 1:
            cause = f" needs two labels, but {rarest!r} is one of {len(used)}: {found}"
            raise refuse((Option("positive"), cause), _SKIP_OR_ORDER[:-2], rarest)
        return {each: each == word(positive) for each in used}
    numbers = {each: float(each) for each in used if _NUMBER.fullmatch(each)}
    scales: list[Mapping[str, float]] = [numbers, closest_scale(used.keys())]
    known = max(scales, key=lambda scale: len(scale.keys() & used))
    placed = known.keys() & used
    if len(placed) < 2 or sum(uses[each] for each in placed) < _ON_THE_SCALE * uses.total():
        return None
    return _checked(known, used, refuse)


def _checked(
    scores: Mapping[str, float], used: Mapping[str, str], refuse: Refusal
) -> Mapping[str, float]:
    if strangers := [spelling for each, spelling in used.items() if each not in scores]:
        found = listing(map(repr, used.values()), most=8)
        cause = f"the label {strangers[-1]!r} has no known place among {found}"
        raise refuse(cause, _SKIP_OR_ORDER, strangers[-1])
    return scores

"""Texts as terms, in any script and with no model to download.

A term is a word's stem or, in a script without spaces, a few characters in a row.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, count, pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dissensus.landscape.texts.function_words import CHINESE, function_words

T = TypeVar("T")

_HAN, _KATAKANA, _HIRAGANA = "\u3005\u3400-\u9fff", "\u30a1-\u30fa\u30fc", "\u3041-\u309f"
_SOUTH_EAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_IS_HAN, _IS_UNSPACED = re.compile(f"[{_HAN}]"), re.compile(f"[{_HAN}{_SOUTH_EAST_ASIAN}]")
_IS_KANA = re.compile(f"[{_HIRAGANA}]")
_CHINESE_FILLER = re.compile("|".join(sorted((w for w in CHINESE if w[1:]), reverse=True)))
_LONGEST_TEXT = 1000  # characters; what follows seldom changes the subject
_SHORTEST_STEM, _LONGEST_STEM, _LONGEST_ENDING = 4, 7, 3


class Span(NamedTuple):
    """Where a term stands in a text."""

    term: str
    start: int
    end: int
    straddles: bool = False  # it is rarer than the terms that it overlaps, so it spans two words


class Terms:
    """
    Attributes:
        texts: Each text in Unicode's normal form.
        words: The words of each, in lower case. Without spaces, a word is a run of one script.
        names: The terms.
        present: Texts by terms: 1 where the text has the term.
        frequency: How many texts have each.
    """

    def __init__(self, texts: Sequence[str | None]) -> None:
        self.texts = [unicodedata.normalize("NFKC", (text or "")[:_LONGEST_TEXT]) for text in texts]
        letters = set(whole := "".join(self.texts).lower()) | set(whole.upper())
        marks = "".join(sorted(c for c in letters if unicodedata.category(c)[0] == "M"))
        scripts = _HAN, _KATAKANA, _HIRAGANA, _SOUTH_EAST_ASIAN
        runs = [f"[{script}]+" for script in scripts if re.search(f"[{script}]", whole)]
        letter = f"[^\\W_{''.join(scripts) * bool(runs)}]"
        self._word = re.compile(
            "|".join([*runs, f"(?:{letter}|[{marks}])+" if marks else f"{letter}+"])
        )
        self.words = [self._word.findall(text.lower()) for text in self.texts]
        counts = Counter(chain.from_iterable(self.words))
        self._empty, self._japanese = function_words(counts), bool(_IS_KANA.search(whole))
        self._known = counts.keys() - self._empty
        self._pieces = cache(lambda word: list(self._split(word)))
        self.names, self.present = incidence(
            [term for word in words for term, _, _ in self._pieces(word)] for words in self.words
        )
        self.frequency = self.present.sum(axis=0)

    def phrasing(self) -> tuple[csr_array, csr_array]:
        """Which function words and numbers each text has, and which pairs of adjacent words."""
        rest = ([word for word in words if not self._pieces(word)] for words in self.words)
        return incidence(rest)[1], incidence(map(pairwise, self.words))[1]

    def spans(self, at: int) -> list[Span]:
        """Each term of a text in turn."""
        found = []
        for word in self._word.finditer(self.texts[at]):
            pieces, offset = self._pieces(word[0].lower()), word.start()
            if len(pieces) == 1:
                term, start, end = pieces[0]
                found.append(Span(term, offset + start, min(offset + end, word.end())))
                continue
            texts = [0, *(self._texts_with[term] for term, *_ in pieces), 0]
            for place, (term, start, end) in enumerate(pieces):
                before, own, after = texts[place : place + 3]
                straddles = own <= min(before, after) and own < max(before, after)
                found.append(Span(term, offset + start, offset + end, straddles))
        return found

    @cached_property
    def _texts_with(self) -> Counter[str]:
        return Counter(dict(zip(self.names, self.frequency.astype(int).tolist(), strict=True)))

    def _split(self, word: str) -> Iterator[tuple[str, int, int]]:
        if word in self._empty or len(word) < 2 or word.isdigit() or _IS_KANA.match(word):
            return
        if not _IS_UNSPACED.match(word):
            yield self._stem(word), 0, len(word)
            return
        size = 2 if _IS_HAN.match(word) else 4
        word = _CHINESE_FILLER.sub("  ", word)
        for start in range(len(word) - size + 1):
            piece = word[start : start + size]
            if " " not in piece and (self._japanese or CHINESE.isdisjoint(piece)):
                yield piece, start, start + size

    def _stem(self, word: str) -> str:
        """The shortest word in use of which this is an inflection, cut to a few letters."""
        if word[-1] == "s" and word[:-1] in self._known and len(word) > 3:
            word = word[:-1]
        for end in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word)):
            if word[:end] in self._known:
                return word[: min(end, _LONGEST_STEM)]
        return word[:_LONGEST_STEM]


def incidence(rows: Iterable[Iterable[T]]) -> tuple[list[T], csr_array]:
    """The distinct entries as they first appear, and a matrix of which row has which."""
    column = defaultdict[T, int](count().__next__)
    cells = [sorted({*map(column.__getitem__, row)}) for row in rows]
    starts = np.cumsum([0, *map(len, cells)])
    flat = np.fromiter(chain.from_iterable(cells), np.intp, starts[-1])
    return list(column), csr_array((np.ones(len(flat)), flat, starts), (len(cells), len(column)))


def unit_rows(matrix: csr_array, weights: NDArray[np.float64]) -> csr_array:
    """With each column times its weight, and then each row that is not empty at length 1."""
    values = matrix.data * weights[matrix.indices]
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    values /= np.sqrt(np.bincount(row, values**2)).clip(1e-12)[row]
    return csr_array((values.astype("f"), matrix.indices, matrix.indptr), matrix.shape)

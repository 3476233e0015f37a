"""A heading for some texts, in their own words."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.landscape.clustering import Labels
from dissensus.landscape.texts.sorting import members_of
from dissensus.landscape.texts.terms import Span, Terms

Run = tuple[str, ...]  # of adjacent terms

_PHRASES, _TERMS_TRIED, _TEXTS_READ = 3, 6, 6
_LEAST_SCORE = 0.25  # of the first phrase's
_LEAST_SHARE = 0.2  # of the texts, for a phrase after the first
_USUALLY = 0.6  # of a term's texts, for the words beside it to belong to its phrase
_MOST_WORDS, _MOST_TERMS = 3, 7


class Heading(NamedTuple):
    name: str  # empty if the texts share no term
    texts: Indices  # those that have one of its words


def headings(terms: Terms, topical: Floats, labels: Labels) -> list[Heading]:
    """For each label, the terms that many of its texts have and few others do, as phrases."""
    members = members_of(labels)
    counts, sizes = (terms.present.T @ members).T, members.sum(axis=0)
    scores = counts * (counts - 1) / terms.frequency * topical
    holders, spans, found = terms.present.tocsc(), cache(terms.spans), []
    for label, score in enumerate(scores):
        phrases, used, texts = list[str](), set[str](), set[int]()
        strong = np.flatnonzero(score > _LEAST_SCORE * score.max(initial=0))
        for column in strong[np.argsort(-score[strong], kind="stable")[:_TERMS_TRIED]]:
            if len(phrases) == _PHRASES or (term := terms.names[column]) in used:
                continue
            rows = holders.indices[holders.indptr[column] : holders.indptr[column + 1]]
            rows = rows[labels[rows] == label].tolist()
            if phrases and len(rows) < _LEAST_SHARE * sizes[label]:
                continue
            read = rows[:: -(-len(rows) // _TEXTS_READ)]
            run, written = _usual([dict(_runs(terms.texts[at], spans(at), term)) for at in read])
            if run and used.isdisjoint(run):
                phrases.append(written)
                used.update(run)
                texts.update(rows)
        name = ", ".join(phrases)
        name = name[0].upper() + name[1:] if name[1:2].islower() else name
        found.append(Heading(name, np.array(sorted(texts), np.intp)))
    return found


def _runs(text: str, spans: list[Span], term: str) -> Iterator[tuple[Run, str]]:
    """Each run of adjacent terms that holds this one, and how it is written."""

    def joined(at: int) -> bool:
        return 0 < at < len(spans) and text[spans[at - 1].end : spans[at].start] in ("", " ", "-")

    for at in (at for at, span in enumerate(spans) if span.term == term):
        first, last = at, at
        while joined(first) and at - first < _MOST_TERMS:
            first -= 1
        while joined(last + 1) and last - at < _MOST_TERMS:
            last += 1
        for start in range(first, at + 1):
            for end in range(at, min(last + 1, start + _MOST_TERMS)):
                written = text[spans[start].start : spans[end].end]
                if written.count(" ") >= _MOST_WORDS:
                    break
                if not (spans[start].straddles or spans[end].straddles):
                    yield tuple(span.term for span in spans[start : end + 1]), written


def _usual(texts: list[dict[Run, str]]) -> tuple[Run, str]:
    """The longest run that most of the texts have, and its usual spelling."""
    runs = Counter(run for text in texts for run in text)
    usual = [run for run, times in runs.items() if times >= max(_USUALLY * len(texts), 2)]
    if not usual:
        return (), ""
    longest = max(usual, key=lambda run: (len(run), runs[run]))
    spellings = Counter(text[longest] for text in texts if longest in text)
    # A capital may only be the start of a sentence.
    return longest, max(spellings, key=lambda written: (written.islower(), spellings[written]))

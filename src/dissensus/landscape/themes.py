"""Themes: what the statements are about, and whether the opinion groups meet there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from dissensus.data.votes import NONE
from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.landscape.findings import Findings
from dissensus.landscape.texts.naming import headings
from dissensus.landscape.texts.sorting import sort_texts, topicality
from dissensus.landscape.texts.terms import Terms
from dissensus.wording import naturally, shortened

FEWEST_TEXTS = 12
OTHER, NO_THEME = "Other", "No theme"

Basis = Literal["given", "words", "meaning", "loose", "other"]
Meeting = Literal["meet", "mostly meet", "mixed", "mostly divide", "divide"]

FIRM = ("given", "words", "meaning")
"""The bases on which a theme's name describes its statements."""

_MOSTLY = 2  # times as many statements
_LEAST_JUDGED = 0.25  # of a theme's statements, for their verdicts to describe it
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Theme:
    """Statements on one subject. Each statement is in one theme.

    Attributes:
        name: As it was given, or else some of the statements' own words.
        statements: Their ids, the best supported first.
        basis: What holds them together: a "given" theme, their "words", their "meaning" to an
            encoder, or a "loose" likeness, in which most lack the name's words. Else "other".
        best_supported: The id of the one with the clearest support, if any has enough votes.
        most_divisive: That of the one that divides the groups most, if any does.
        common_ground: How many are common ground.
        rejected: How many are rejected in common.
        divisive: How many divide the groups.
        groups: Whether the opinion groups meet or divide on those that have a verdict, if a
            quarter of them do.
    """

    name: str
    statements: tuple[str, ...]
    basis: Basis
    best_supported: str | None
    most_divisive: str | None
    common_ground: int
    rejected: int
    divisive: int
    groups: Meeting | None


class Subject(NamedTuple):
    """A theme as the texts alone have it, by the statements' positions."""

    name: str
    basis: Basis
    members: Indices
    typical: Indices  # those that are fit to be quoted under its name


def find_subjects(
    terms: Terms, given: Sequence[str | None], encoded: Floats | None
) -> list[Subject]:
    """The largest first. The texts are in an order of their own, so votes never change a theme."""
    worded = np.flatnonzero(list(map(len, terms.words)))
    if any(given):
        found = list(_as_given(terms, given))
    elif len(worded) >= FEWEST_TEXTS and np.any(terms.frequency > 1) | (encoded is not None):
        found = list(_by_text(terms, worded, encoded))
        found *= len(found) > 1
    else:
        return []
    found.sort(key=lambda subject: (subject.basis == "loose", -len(subject.members)))
    sorted_ = [at for subject in found for at in subject.members]
    if found and len(rest := np.setdiff1d(np.arange(len(given)), sorted_)):
        found.append(Subject(NO_THEME if any(given) else OTHER, "other", rest, rest))
    times = Counter[str]()
    for at, subject in enumerate(found):
        times[name := subject.name] += 1
        found[at] = subject._replace(name=name if times[name] == 1 else f"{name} ({times[name]})")
    return found


def _as_given(terms: Terms, given: Sequence[str | None]) -> Iterator[Subject]:
    """A mere number, such as that of a Polis topic, gets words after it."""
    keys = [" ".join((name or "").casefold().split()) for name in given]
    order = {key: at for at, key in enumerate(sorted({*keys} - {""}, key=naturally))}
    labels = np.array([order.get(key, NONE) for key in keys])
    numbered = all(key.isdecimal() for key in order) and len(terms.names) > 0
    words = headings(terms, topicality(terms), labels) if numbered else ()
    for at in order.values():
        members = np.flatnonzero(labels == at)
        ((name, _),) = Counter(str(given[member]) for member in members.tolist()).most_common(1)
        name += f": {words[at].name}" if words and words[at].name else ""
        yield Subject(name, "given", members, members)


def _by_text(terms: Terms, worded: Indices, encoded: Floats | None) -> Iterator[Subject]:
    topical, labels = topicality(terms), np.full(len(terms.texts), NONE)
    labels[worded] = sort_texts(terms, topical, worded, encoded)
    for at, heading in enumerate(headings(terms, topical, labels)):
        if not len(members := np.flatnonzero(labels == at)):
            continue
        if encoded is not None:
            central = members[np.argmax(encoded[members] @ encoded[members].mean(axis=0))]
            name = heading.name or shortened(terms.texts[central], _LONGEST_NAME)
            yield Subject(name, "meaning", members, heading.texts)
        elif heading.name:
            firm = 2 * len(heading.texts) >= len(members)
            yield Subject(heading.name, "words" if firm else "loose", members, heading.texts)


def judged_theme(
    subject: Subject,
    ids: Sequence[str],
    support: dict[str, float],
    findings: Findings,
    grouped: bool,
) -> Theme:
    """`support` is the lower bound of each statement's approval, where it has enough votes."""
    members = sorted((ids[at] for at in subject.members), key=lambda id_: -support.get(id_, -1))
    own, typical = findings.among(members), {ids[at] for at in subject.typical}

    def first(*lists: Sequence[str]) -> str | None:
        listed = [id_ for each in lists for id_ in each]
        return next((id_ for id_ in listed if id_ in typical), listed[0] if listed else None)

    divisive, shared = first(own.divisive), len(own.agree) + len(own.disagree)
    judged = grouped and shared + len(own.divisive) >= _LEAST_JUDGED * len(members)
    others = [id_ for id_ in members if id_ in support and id_ not in own.disagree]
    return Theme(
        subject.name,
        tuple(members),
        subject.basis,
        first(own.agree, others),
        divisive,
        len(own.agree),
        len(own.disagree),
        len(own.divisive),
        _meeting(shared, len(own.divisive)) if judged else None,
    )


def _meeting(shared: int, divisive: int) -> Meeting:
    if not (shared and divisive):
        return "meet" if shared else "divide"
    if shared >= _MOSTLY * divisive:
        return "mostly meet"
    return "mostly divide" if divisive >= _MOSTLY * shared else "mixed"

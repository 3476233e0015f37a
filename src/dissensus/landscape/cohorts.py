"""Cohorts: people who missed the same statements, as those who leave early miss the late ones.

That is ordinary, and harmless while those who stayed are the same kinds of people. A cohort counts
as not asked only if its other votes show that it is unlike the viewers.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import rel_entr

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Votes
from dissensus.threads import in_threads

Mask = NDArray[np.bool_]
Floats = NDArray[Any]

FEWEST_PEOPLE = 5

_AXES, _POWER_ROUNDS = 3, 12
_LEAST_EVIDENCE = 8  # for a cut, as a log likelihood ratio
_REFINEMENTS, _OUT_OF_PLACE = 3, 0.25
_FEWEST_SHARED_STATEMENTS, _FEWEST_VOTES = 3, 4
_LEAST_GAP, _LEAST_Z = 0.07, 3.5
_LEAST_SEPARATION = 1.2  # in standard deviations of the viewers
_USUAL_GAP = 0.2  # keeps a statement with very many votes from outweighing the rest
_TINY = 1e-9


class Unseen(NamedTuple):
    """An empty rectangle of the matrix of votes."""

    people: Mask
    statements: Mask
    question: str | None = None


class Exposure:
    """Who was shown which statement, for a vote of any kind."""

    def __init__(self, consultation: Consultation) -> None:
        votes, pairs = consultation.votes, consultation.pairwise
        people = np.r_[votes.participant, pairs.participant, pairs.participant]
        cells = people, np.r_[votes.statement, pairs.first, pairs.second]
        self.seen: Any = csr_array((np.ones(len(people), "f"), cells), consultation.shape)
        self.seen.data[:] = 1  # a statement may have been shown twice
        self.cast, self.received = self.seen.sum(axis=1), self.seen.sum(axis=0)

    def votes_on(self, statements: Mask) -> Floats:
        """How many of them each participant saw."""
        return np.asarray(self.seen @ statements.astype("f"))

    def votes_of(self, people: Mask) -> Floats:
        """How many of them saw each statement."""
        return np.asarray(self.seen.T @ people.astype("f"))


def unlike_cohorts(exposure: Exposure, votes: Votes) -> list[Unseen]:
    """Those who missed the statements at one end of an axis, if nobody like them saw any."""
    sides = votes.without_passes()

    def first_along(position: Floats) -> Unseen | None:
        cuts = _stopping_short(exposure, np.argsort(position, kind="stable"))
        cohorts = (_widened(exposure, people) for people in cuts)
        return next((cohort for cohort in cohorts if _is_unlike(exposure, cohort, sides)), None)

    ends = [sign * axis for axis in _axes(exposure) for sign in (1, -1)]
    return [cohort for cohort in in_threads(first_along, ends) if cohort is not None]


def _axes(exposure: Exposure) -> Floats:
    """Correspondence analysis of who saw what. Its first axis is often the order of arrival."""
    seen, transposed, received = exposure.seen, exposure.seen.T, exposure.received
    rows, columns = (1 / (sums + sums.mean()) for sums in (exposure.cast, received))
    scale = np.sqrt(columns)[:, None]
    axes = np.random.default_rng(0).standard_normal((len(columns), _AXES), np.float32)
    for _ in range(_POWER_ROUNDS):
        position = axes * scale
        position -= received @ position / received.sum()
        axes = np.linalg.qr(transposed @ (seen @ position * rows[:, None]) * scale).Q
    return np.asarray(axes * scale / (columns * received.clip(1))[:, None]).T


def _stopping_short(exposure: Exposure, order: NDArray[np.intp]) -> Iterator[Mask]:
    """Those with no vote beyond a cut of this order: the clearest, then some further out."""
    seen, voted, (people, statements) = exposure.seen, exposure.cast > 0, exposure.seen.shape
    reach = np.full(people, -1)
    reach[voted] = np.maximum.reduceat(
        np.argsort(order).take(seen.indices), seen.indptr[:-1][voted]
    )
    count = np.bincount(reach + 1, minlength=statements + 1).cumsum()[1:]
    before = (exposure.received[order].cumsum() / exposure.received.sum()).clip(max=1)
    lengths, frequency = np.unique(exposure.cast, return_counts=True)
    # Powers that underflow are very slow.
    powers = np.exp((np.log(before.clip(_TINY))[:, None] * lengths).clip(-50))
    by_chance = (powers @ frequency).clip(0.5, people - 0.5)
    evidence = rel_entr(count, by_chance) + rel_entr(people - count, people - by_chance)
    evidence[(count < by_chance) | (np.minimum(count, people - count) < FEWEST_PEOPLE)] = 0
    while evidence.max() > _LEAST_EVIDENCE:
        cut = evidence.argmax()
        yield reach <= cut
        evidence[people - count > (people - count[cut]) * 2 / 3] = 0


def _widened(exposure: Exposure, people: Mask) -> Unseen:
    """A cut may take in a statement too many, whose viewers saw none of the others."""
    for round_ in range(_REFINEMENTS + 1):
        statements = (exposure.votes_of(people) == 0) & (exposure.received > 0)
        alone = exposure.votes_of(exposure.votes_on(statements) == 1) / exposure.received.clip(1)
        odd = statements & (alone > np.median(alone[statements]) + _OUT_OF_PLACE)
        if round_ == _REFINEMENTS or not odd.any():
            break
        people = exposure.votes_on(statements & ~odd) == 0
    return Unseen(people, statements)


def _is_unlike(exposure: Exposure, cohort: Unseen, votes: Votes) -> bool:
    """Whether the cohort lies further from the viewers than they lie from one another.

    Both are judged on the other statements, by moments that the noise in votes does not
    bias. A viewer weighs as much as they have votes on the cohort's statements.
    """
    other = ~cohort.statements.take(votes.statement)
    who, what = (ids[other].astype(np.intp) for ids in (votes.participant, votes.statement))
    agreed = votes.value[other] > 0
    viewer = exposure.votes_on(cohort.statements).astype(float)

    def approval(weight: Floats) -> tuple[Floats, Floats]:
        """On each statement, with the effective number of votes."""
        say = weight.take(who)
        total, agreeing, squares = (
            np.bincount(what, part, len(cohort.statements)) for part in (say, say * agreed, say**2)
        )
        return agreeing / total.clip(_TINY), total**2 / squares.clip(_TINY)

    (theirs, their_votes), (ours, our_votes) = approval(cohort.people * 1.0), approval(viewer)
    shared = np.minimum(their_votes, our_votes) > 0
    if shared.sum() < _FEWEST_SHARED_STATEMENTS:
        # Where each casts only a vote or two, chance alone leaves people with none in common.
        return all(
            exposure.cast[side].mean() >= _FEWEST_VOTES for side in (cohort.people, ~cohort.people)
        )

    both, thinness = (
        (their_votes + our_votes).clip(2),
        1 / their_votes.clip(1) + 1 / our_votes.clip(1),
    )
    rate = (theirs * their_votes + ours * our_votes) / both
    gap, noise = shared * (theirs - ours), shared * rate * (1 - rate) * thinness * both / (both - 1)
    trust = shared / (thinness / 4 + _USUAL_GAP**2)
    excess = trust @ (gap**2 - noise)
    square, z = excess / trust.sum(), excess / np.sqrt(2 * np.sum((trust * noise) ** 2) + _TINY)
    if square < _LEAST_GAP**2 or z < _LEAST_Z:
        return False

    def across_statements(terms: Floats) -> float:
        """The sum of the products of two different terms of one viewer."""
        sums, squares = (np.bincount(who, part, len(viewer)) for part in (terms, terms**2))
        return float(viewer / exposure.cast.clip(1) @ (sums**2 - squares))

    # The viewers' variance along the line from their own mean, at 0, to the cohort's, at 1.
    direction = (gap * square / (square + noise)).take(what)
    spread = across_statements(direction * (agreed - ours[what]))
    return spread * _LEAST_SEPARATION**2 < across_statements(direction**2)

"""Statements that say the same: alike in their words, and voted on alike by the same people.

Words alone would join a statement to its negation, and votes alone any two popular ones.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dissensus.inference.propagation.probit import Floats
from dissensus.inference.protocol import Indices
from dissensus.landscape.agreement import Agreement
from dissensus.landscape.texts.function_words import NEGATIONS, UNSPACED_NEGATIONS
from dissensus.landscape.texts.sorting import unit
from dissensus.landscape.texts.terms import Terms, unit_rows
from dissensus.threads import spans

# Cosines of the texts. A slate can pass over a statement on less than it takes to fold one away.
_REWORDS, _OVERLAPS, _ENCODERS_EXCESS = 0.55, 0.33, 0.2
# The mean gap between people's probabilities of agreeing, beyond what so few votes leave to chance.
_SAME_VOTES, _SIMILAR_VOTES, _BY_CHANCE, _WIDEST_GAP = 0.05, 0.1, 0.6, 0.2
_SHORT = 6  # telling terms; in so few, any one can change the sense
_LEAST_CORRELATION, _FEWEST_ON_A_SIDE, _CLEAR = 0.8, 5, 3  # the last in standard errors
_FEWEST_IN_A_TEMPLATE = 5  # fewer statements with one word may all be wordings of one idea
_PEOPLE, _MOST_COMPARED, _ROWS_AT_ONCE = 128, 200, 512
_NUMBER = re.compile(r"\d+")


class Rewordings:
    """Positions are those of the `agreement`'s statements. `sides` counts the agrees and
    disagrees on each, and is 0 where they are too few.

    Attributes:
        lead: For each statement, the wording of its idea that has the most votes.
    """

    def __init__(
        self,
        agreement: Agreement,
        terms: Terms,
        encoded: Floats | None,
        questions: Sequence[str | None],
        sides: Indices,
    ) -> None:
        self._agreement, self._terms, self._questions = agreement, terms, questions
        self._sides, self._judged, count = sides, sides > 0, len(sides)
        self._people, self._say = agreement.sample(_PEOPLE)
        self._expected = np.full((count, len(self._people)), np.nan, "f")
        # Words that most statements have are a form's template or the topic, and no likeness.
        telling = (terms.frequency <= count / 2) | (terms.frequency < _FEWEST_IN_A_TEMPLATE)
        rarity = np.log((count + 1) / terms.frequency)
        self._vectors = unit_rows(terms.present[:, telling], rarity[telling])
        self._holders = self._vectors.T.tocsr()
        self._meanings = None if encoded is None else unit(encoded - encoded.mean(axis=0))
        self._numbers = [frozenset(_NUMBER.findall(text)) for text in terms.texts]
        self.lead = np.arange(count)
        self._fold(np.argsort(-sides, kind="stable"))

    def repeating(self, at: int) -> Indices:
        """The statements that would add little to this one."""
        alike = self._voted_alike(
            at, self._worded_alike(np.array([at]), _OVERLAPS)[0], _SIMILAR_VOTES
        )
        return np.flatnonzero(np.isin(self.lead, self.lead[[at, *alike]]))

    def _fold(self, order: Indices) -> None:
        """Each statement that is still its own takes those after it that reword it directly."""
        judged, waiting = order[self._judged[order]], self._judged.copy()
        near = [
            others
            for span in spans(len(judged), _ROWS_AT_ONCE)
            for others in self._worded_alike(judged[span], _REWORDS)
        ]
        self._expect(judged[np.flatnonzero(list(map(len, near)))])
        for at, others in zip(judged.tolist(), near, strict=True):
            if waiting[at] and len(others):
                waiting[at], polarity = False, self._is_negated(at)
                same = [
                    other
                    for other in others
                    if waiting[other] and self._is_negated(other) == polarity
                ]
                same = [
                    other
                    for other in self._voted_alike(at, same, _SAME_VOTES)
                    if not self._hinge_on_a_word(at, other) or self._same_backers(at, other)
                ]
                self.lead[same], waiting[same] = at, False
        # Without enough votes to tell, only the very same words will do.
        first: dict[tuple[str | None, ...], int] = {}
        for at in order.tolist():
            if words := self._terms.words[at]:
                twin = first.setdefault((self._questions[at], *words), at)
                self.lead[at] = self.lead[at if self._judged[at] else twin]

    def _worded_alike(self, rows: Indices, least: float) -> list[list[int]]:
        """Other judged statements under the same question, whose numbers do not differ."""
        cosine = (self._vectors[rows] @ self._holders).toarray()
        if self._meanings is not None:
            cosine = np.maximum(cosine, self._meanings[rows] @ self._meanings.T - _ENCODERS_EXCESS)
        cosine[np.arange(len(rows)), rows] = 0
        close, found = (cosine >= least) & self._judged, defaultdict[int, list[int]](list)
        for row in np.flatnonzero(close.any(axis=1)).tolist():
            others, at = np.flatnonzero(close[row]), rows[row]
            others = others[np.argsort(-cosine[row, others], kind="stable")[:_MOST_COMPARED]]
            found[row] = [other for other in others.tolist() if self._could_match(at, other)]
        return [found[row] for row in range(len(rows))]

    def _could_match(self, one: int, other: int) -> bool:
        first, second = self._numbers[one], self._numbers[other]
        return self._questions[one] == self._questions[other] and (
            first <= second or second <= first
        )

    def _hinge_on_a_word(self, one: int, other: int) -> bool:
        """Whether one short statement has a telling word in place of another's."""
        starts, terms = self._vectors.indptr, self._vectors.indices
        first, second = (set(terms[starts[at] : starts[at + 1]]) for at in (one, other))
        is_short = max(len(first), len(second)) <= _SHORT
        return is_short and all([first & second, first - second, second - first])

    def _same_backers(self, one: int, other: int) -> bool:
        """Whether those who took a side on both split the same way, by their own votes alone.

        Two statements that nearly everybody likes have the same backers whatever they say.
        """
        (first, ours), (second, theirs) = map(self._agreement.votes_on, (one, other))
        _, here, there = np.intersect1d(first, second, assume_unique=True, return_indices=True)
        votes = np.array([ours[here], theirs[there]])
        votes = votes[:, votes.all(axis=0)]
        if min(np.all(votes == side, axis=0).sum() for side in (1, -1)) < _FEWEST_ON_A_SIDE:
            return False
        least = max(_LEAST_CORRELATION, _CLEAR / np.sqrt(votes.shape[1]))
        return bool(np.corrcoef(votes)[0, 1] >= least)

    def _is_negated(self, at: int) -> bool:
        text, words = self._terms.texts[at], self._terms.words[at]
        return not NEGATIONS.isdisjoint(words) or any(word in text for word in UNSPACED_NEGATIONS)

    def _voted_alike(self, at: int, others: list[int], gap: float) -> list[int]:
        if not others:
            return []
        self._expect(np.array([at, *others]))
        apart = np.abs(self._expected[others] - self._expected[at]) @ self._say
        chance = _BY_CHANCE * np.sqrt(1 / self._sides[at] + 1 / self._sides[others])
        close = np.array(others)[apart <= np.minimum(gap + chance, _WIDEST_GAP)].tolist()
        own = np.zeros(len(self._agreement.say))
        np.put(own, *self._agreement.votes_on(at))
        # Of those who voted on both, no fewer may vote the same way than opposite ways.
        theirs = zip(close, map(self._agreement.votes_on, close), strict=True)
        return [other for other, (who, votes) in theirs if own[who] @ votes >= 0]

    def _expect(self, statements: Indices) -> None:
        if len(new := statements[np.isnan(self._expected[statements, 0])]):
            self._expected[new] = self._agreement.expected(self._people, new).T

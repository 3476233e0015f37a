"""The one-coin model: rater r is right with probability a_r, and otherwise picks any other label.

    P(y | truth z, r) = a_r if y = z, else (1 − a_r) / (K − 1),    a_r ~ Beta(c μ, c (1 − μ))

This is a vote in which a rating weighs log(a_r (K − 1) / (1 − a_r)). Left to itself it lets a
common label swallow the rest, since whoever always gives that label looks accurate. So the K labels
are equally likely beforehand, and items of a rare label count for more in a rater's accuracy.

A round costs the same for 2 labels as for 500, since only labels that were given have scores.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.labels.truth.fit import DAMPING, Fit, best_concentration, checkable, held_out_sample

_TYPICAL_ACCURACY = 0.75  # of a rater about whom nothing is known
_LEAST_SKILL = 0.2  # of the crowd: the share of the way from chance to perfect
_IMAGINED_RATINGS = 5  # at that accuracy, in the crowd's mean


def one_coin(annotations: Annotations, gold: Levels, rounds: int = 15) -> Fit:
    level, labels = annotations.level, len(annotations.labels)
    votes = _Votes(annotations)
    known = np.flatnonzero(gold[votes.item] != UNLABELLED)
    chance, weight = votes.shares(), np.zeros(len(level))
    sample, concentration = held_out_sample(annotations, 4), 6.0
    for step in range(rounds):
        chance[known] = votes.label[known] == gold[votes.item[known]]
        record = _Record.of(annotations, votes, chance)
        if step % 3 == 2:
            seen = chance[votes.of_rating[sample]]
            odds = seen / np.exp(weight[sample])
            unseen = odds / (odds + np.maximum(1 - seen, 0))
            score = partial(_held_out_score, record.at(sample), unseen, labels)
            concentration = best_concentration(score, concentration, len(level))
        # If no rating counts against its own label, the labels can never trade places.
        accuracy = np.maximum(record.accuracy(concentration), 1.02 / labels)
        weight = np.log(accuracy / (1 - accuracy) * (labels - 1))
        chance = DAMPING * chance + (1 - DAMPING) * votes.posterior(weight)
    wrong = np.log((1 - accuracy) / (labels - 1), dtype=np.float32)

    def log_likelihood(ratings: Positions) -> Floats:
        rows = np.repeat(wrong[ratings, None], labels, axis=1)
        rows[np.arange(len(ratings)), level[ratings]] += weight[ratings]
        return rows

    # The evidence leaves out what is the same for every label, which no posterior depends on.
    return Fit(annotations, gold, np.zeros(labels, np.float32), votes.table(weight), log_likelihood)


class _Votes:
    """The distinct (item, label) pairs among the ratings. A `chance` has an entry for each."""

    def __init__(self, annotations: Annotations) -> None:
        self._shape = len(annotations.items), len(annotations.labels)
        cells = annotations.item * np.int64(self._shape[1]) + annotations.level
        cells, self.of_rating = np.unique(cells, return_inverse=True)
        self.item, self.label = np.divmod(cells, self._shape[1])
        self._not_given = self._shape[1] - self._by_item(np.ones(len(cells)))

    def shares(self) -> Floats:
        """Each label's share of its item's ratings."""
        counts = np.bincount(self.of_rating)
        return np.asarray(counts / self._by_item(counts)[self.item])

    def posterior(self, weight: Floats) -> Floats:
        """The chance of each being the truth, in a vote with these weights on the ratings."""
        score = np.bincount(self.of_rating, weight)
        peak = np.where(self._not_given, 0, -np.inf)
        np.maximum.at(peak, self.item, score)
        odds = np.exp(score - peak[self.item])
        total = self._by_item(odds) + self._not_given * np.exp(-np.abs(peak))
        return np.asarray(odds / total[self.item])

    def worth(self, chance: Floats) -> tuple[Floats, Floats]:
        """What an item counts for, by its truth's rarity: for each label, and for each item."""
        shares = np.bincount(self.label, chance, self._shape[1]) / (chance.sum() or 1)
        of_label = (shares + 0.02) ** -0.5
        of_label /= of_label @ shares or 1
        given = of_label[self.label]
        others = (of_label.sum() - self._by_item(given)) / np.maximum(self._not_given, 1)
        left = np.maximum(1 - self._by_item(chance), 0)
        return of_label, self._by_item(chance * given) + left * others

    def table(self, weight: Floats) -> Floats:
        """Items × labels: the weight that each label received."""
        table = np.zeros(self._shape, np.float32)
        table[self.item, self.label] = np.bincount(self.of_rating, weight)
        return table

    def _by_item(self, values: ArrayLike) -> Floats:
        return np.asarray(np.bincount(self.item, np.asarray(values), self._shape[0]), float)


class _Record(NamedTuple):
    """For each rating, how its rater did on their other items."""

    hits: Floats
    tries: Floats
    mean: float  # μ

    @classmethod
    def of(cls, annotations: Annotations, votes: _Votes, chance: Floats) -> "_Record":
        of_label, of_item = votes.worth(chance)
        # A lone rating would only echo the current guess at its rater, and let that guess drift.
        checked, rater = checkable(annotations), annotations.rater
        own_hit = (chance * of_label[votes.label] * checked[votes.item])[votes.of_rating]
        own_try = (of_item * checked)[annotations.item]
        hits, tries = np.bincount(rater, own_hit), np.bincount(rater, own_try)
        say = 1 / (1 + tries / 10)  # the mean is the typical rater's, and not the busiest's
        # Where only doubtful items were rated again, the crowd looks worse than it is.
        least = _LEAST_SKILL + (1 - _LEAST_SKILL) / len(annotations.labels)
        imagined_hits = _IMAGINED_RATINGS * _TYPICAL_ACCURACY
        mean = (say @ hits + imagined_hits) / (say @ tries + _IMAGINED_RATINGS)
        return cls(hits[rater] - own_hit, tries[rater] - own_try, max(float(mean), least))

    def at(self, ratings: Positions) -> "_Record":
        return _Record(self.hits[ratings], self.tries[ratings], self.mean)

    def accuracy(self, concentration: float) -> Floats:
        return (self.hits + concentration * self.mean) / (self.tries + concentration)


def _held_out_score(record: _Record, unseen: Floats, labels: int, concentration: float) -> float:
    """`unseen` is the probability that the item's other ratings give each rating's label."""
    accuracy = record.accuracy(concentration)
    return float(np.log(unseen * accuracy + (1 - unseen) * (1 - accuracy) / (labels - 1)).mean())

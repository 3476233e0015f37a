"""The votes that it takes to settle a top 10, following ask-next or asking uniformly.

Both start from the same votes and add a fifth more in each round, each from a new voter. The top
is settled when every item is in, out or a near tie.
"""

import numpy as np
from scipy.special import expit, ndtr

import dissensus as ds
from benchmarks.harness import print_table
from dissensus.data.answers import Comparisons, SparseScores
from dissensus.data.names import Numbered
from tests.ranking import simulate

ITEMS, TOP, RUNS, GROWTH = 50, 10, 10, 0.2
NAMES = simulate.names(ITEMS)


class Arena:
    """Each question is a pair, answered with a win, a loss or a tie."""

    start = 1000

    def __init__(self, rng):
        self.rng, self.quality = rng, rng.normal(size=ITEMS)
        self.truth = expit(self.quality[:, None] - self.quality).mean(axis=1)

    def uniform(self, count):
        first = self.rng.integers(ITEMS, size=count)
        return np.c_[first, (first + self.rng.integers(1, ITEMS, count)) % ITEMS]

    def question(self, ask):
        return NAMES.index(ask.item), NAMES.index(ask.against)

    def answer(self, pairs):
        lead = self.quality[pairs] @ [1, -1] + self.rng.logistic(size=len(pairs))
        return (np.sign(lead) * (np.abs(lead) > simulate.TIE)).astype(np.int8)

    def preferences(self, pairs, outcomes):
        answers = Comparisons(np.arange(len(pairs)), *pairs.T, outcomes)
        return ds.Preferences.of(answers, "pairs", items=NAMES, voters=Numbered(len(pairs)))


class Panel:
    """Each question is an item, scored from 1 to 10 by a reviewer who takes up to five."""

    start = 200

    def __init__(self, rng):
        self.rng, self.quality = rng, rng.normal(size=ITEMS)
        self.truth, self.reviewers = ndtr(self.quality), 0

    def uniform(self, count):
        return np.resize(self.rng.permutation(ITEMS), count)

    def question(self, ask):
        return NAMES.index(ask.item)

    def answer(self, items):
        reviewers = max(len(items) // 5, np.bincount(items).max())
        reviewer = np.argsort(np.argsort(self.rng.permutation(ITEMS)[items])) % reviewers
        level = 0.7 * self.rng.normal(size=reviewers)[reviewer]
        utility = self.quality[items] + level + self.rng.normal(size=len(items))
        self.reviewers += reviewers
        return np.c_[self.reviewers - 1 - reviewer, np.rint(5.5 + 1.2 * utility).clip(1, 10)]

    def preferences(self, items, answers):
        order = np.argsort(answers[:, 0])
        scores = SparseScores(answers[order, 0].astype(int), items[order], answers[order, 1])
        return ds.Preferences.of(scores, "ratings", items=NAMES, voters=Numbered(self.reviewers))


def settle(world, follow):
    """The votes used, the share of wrong verdicts, and the first forecast over the votes added."""
    questions = world.uniform(world.start)
    answers, forecast = world.answer(questions), None
    while len(questions) < 10**5:
        found = ds.estimate(world.preferences(questions, answers), top=TOP).standings
        forecast = forecast or found.votes_needed
        if all(one.reason in (None, "near_tie") for one in found):
            wrong = simulate.score(found, world.truth).wrong
            return len(questions), wrong, forecast / (len(questions) - world.start)
        count = int(GROWTH * len(questions))
        more = world.uniform(count)
        if follow:
            votes = np.array([ask.votes for ask in found.asks])
            chosen = world.rng.choice(len(votes), count, p=votes / votes.sum())
            more = np.array([world.question(ask) for ask in found.asks])[chosen]
        questions = np.concatenate([questions, more])
        answers = np.concatenate([answers, world.answer(more)])
    raise RuntimeError("the top did not settle")


def compared(world):
    uniform, followed = (
        np.array([settle(world(np.random.default_rng(run)), follow) for run in range(RUNS)])
        for follow in (False, True)
    )
    ratios = followed[:, 0] / uniform[:, 0]
    return [
        world.__name__,
        f"{np.median(uniform[:, 0]):,.0f}",
        f"{np.median(followed[:, 0]):,.0f}",
        f"{np.median(ratios):.2f} (worst {ratios.max():.2f})",
        f"{uniform[:, 1].mean():.1%} / {followed[:, 1].mean():.1%}",
        f"{followed[:, 2].min():.1f}–{followed[:, 2].max():.1f}",
    ]


if __name__ == "__main__":
    header = ["Votes", "Uniform", "Ask next", "Ratio", "Wrong verdicts", "Forecast ÷ votes taken"]
    print_table(header, map(compared, [Arena, Panel]))

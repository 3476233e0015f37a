"""The truth method on simulated crowds, of kinds like those on which its design was chosen.

python -m benchmarks.truth_simulated
"""

from typing import NamedTuple

import numpy as np

from benchmarks.harness import print_table
from benchmarks.truth import accuracy, dawid_skene, log_loss
from dissensus.labels.methods import by_method
from tests.labels.crowds import from_ratings


class Job(NamedTuple):
    """Who rates what. Each kind of crowd gives the logits of every rating from it."""

    rng: np.random.Generator
    item: np.ndarray
    rater: np.ndarray
    truth: np.ndarray  # items × classes, one-hot

    def by_rater(self, draw, *settings, width=1):
        return draw(*settings, (self.rater.max() + 1, width))[self.rater]

    def style(self, signal):
        """As raters who differ in discernment and in their leaning toward each class see it."""
        leaning = self.by_rater(self.rng.normal, 0, 0.6, width=self.truth.shape[1])
        return signal * self.by_rater(self.rng.lognormal, 0, 0.4) + leaning


def slips(job):
    skill = job.by_rater(job.rng.beta, 4, 2.5)
    return np.log(skill * job.truth[job.item] + (1 - skill) / job.truth.shape[1])


def shared_confusions(job):
    classes = job.truth.shape[1]
    right = job.rng.uniform(0.55, 0.9, (classes, 1))
    wrong = job.rng.dirichlet(np.full(classes, 0.7), classes) * (1 - np.eye(classes)) + 1e-3
    table = right * np.eye(classes) + (1 - right) * wrong / wrong.sum(axis=1, keepdims=True)
    return job.style(job.truth[job.item] @ np.log(table + 0.01))


def hard_items(job):
    ease = job.rng.lognormal(0.3, 0.8, (len(job.truth), 1))
    return (ease * job.truth)[job.item] * job.by_rater(job.rng.normal, 1.2, 0.7)


def misleading_items(job):
    return job.style((2.6 * job.truth + job.rng.normal(0, 0.8, job.truth.shape))[job.item])


def two_camps(job):
    view = job.rng.normal(0, 1.5, job.truth.shape)[job.item]
    return misleading_items(job) + view * (job.by_rater(job.rng.uniform, 0, 1) < 0.35)


def look_alikes(job):
    decoy = job.rng.random((len(job.truth), 1)) < 0.2
    looks = np.where(decoy, np.roll(job.truth, 1, axis=1), job.truth)
    fooled = job.rng.random((len(job.item), 1)) < job.by_rater(job.rng.beta, 1, 1.5)
    return job.style(2.6 * np.where(fooled, looks[job.item], job.truth[job.item]))


def world(kind, seed):
    """Of a random size and balance, with none, a tenth or three tenths of its raters spamming."""
    rng = np.random.default_rng(seed)
    classes, each = rng.choice([2, 2, 2, 3, 4, 5, 10]), rng.choice([3, 5, 5, 10, 20])
    items = rng.choice([150, 500, 1500])
    raters = np.clip(items * each // rng.choice([5, 30, 100, 200]), 2 * each, 800)
    zeal = rng.normal(0, rng.choice([0.5, 1.3]), raters) + rng.gumbel(size=(items, raters))
    item, rater = np.repeat(np.arange(items), each), np.argsort(-zeal)[:, :each].ravel()
    shares = 0.9 * rng.dirichlet(np.full(classes, rng.choice([2, 20]))) + 0.1 / classes
    truth = rng.choice(classes, items, p=shares)
    logits = kind(Job(rng, item, rater, np.eye(classes)[truth]))
    habits = np.log(rng.dirichlet(np.full(classes, rng.choice([0.5, 5])), raters) + 1e-9)
    spams = rng.random((raters, 1)) < rng.choice([0, 0.1, 0.3])
    logits = np.where(spams[rater], habits[rater], logits)
    level = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    return from_ratings(item, rater, level, (items, raters, classes), ordered=False), truth


def main(runs=24):
    kinds = slips, shared_confusions, hard_items, misleading_items, two_camps, look_alikes
    worlds = [world(kind, [n, run]) for n, kind in enumerate(kinds) for run in range(runs)]
    figures = []
    for (seen, truth), (peer, _) in zip(worlds, dawid_skene([w[0] for w in worlds]), strict=True):
        ours, voted = by_method(seen, "truth"), by_method(seen, "majority")
        right = (100 * accuracy(each, truth) for each in (ours.level, peer.argmax(1), voted.level))
        losses = log_loss(ours.probabilities, truth), log_loss(peer, truth)
        figures.append([*right, 100 * ours.probability.mean(), *losses])
    means = np.reshape(figures, (len(kinds), runs, -1)).mean(axis=1)
    names = [kind.__name__.replace("_", " ").capitalize() for kind in kinds]
    rows = (
        [name, *(f"{x:.1f}" for x in row[:4]), *(f"{x:.2f}" for x in row[4:])]
        for name, row in zip([*names, "Mean"], [*means, means.mean(axis=0)], strict=True)
    )
    header = ["Crowd", "`truth`", "Dawid-Skene", "Majority", "`truth` expects", "Log-loss", "Its"]
    print_table(header, rows)


if __name__ == "__main__":
    main()

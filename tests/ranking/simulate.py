"""Invented populations whose true ranking is known, and sparse samples of their votes."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from scipy.stats import rankdata

import dissensus as ds

POPULATION = 3000
TIE = 0.4  # a smaller lead is answered as a tie


class Case(NamedTuple):
    preferences: ds.Preferences
    truth: np.ndarray  # each item's true value, higher being better
    shares: np.ndarray  # [i, j]: the true share who prefer i to j


def names(count):
    return [f"item {number:04}" for number in range(count)]


def borda(scores):
    """Each column's mean place among its row's scores, which orders the shares of wins."""
    return rankdata(scores, axis=1).mean(axis=0)


def preferring(scores, tie=0):
    columns = scores.T.astype(np.float32, order="C")
    return np.array([np.count_nonzero(one - tie > columns, axis=1) for one in columns]) / len(
        scores
    )


def tastes(rng, items, flaw=None, signal=1.0, voters=POPULATION):
    """Voters × items. Every flaw breaks an assumption of the models."""
    quality, noise = signal * rng.normal(size=items), rng.normal(size=(voters, items))
    if flaw == "heavy tails":
        quality, noise = signal * rng.standard_t(2, items) / 2, rng.standard_t(2, noise.shape) / 2
    elif flaw == "polarising items":
        noise *= rng.choice([0.6, 2.5], items, p=[0.8, 0.2])
    elif flaw == "two camps":
        noise = noise / 2 + np.outer(rng.choice([-1, 1], voters), rng.normal(size=items))
    elif flaw == "careless voters":
        return np.where(rng.random((voters, 1)) < 0.25, 2 * noise, quality + noise)
    return quality + noise


def marks(rng, utilities, harshness=0.7, widths=0.25):
    """Scores from 1 to 10, by voters who differ in harshness and in how much scale they use."""
    level, stretch = rng.normal(size=(2, len(utilities), 1))
    return np.clip(
        np.rint(5.5 + 1.2 * np.exp(widths * stretch) * (utilities + harshness * level)), 1, 10
    )


def panel(rng, flaw=None, *, items=200, reviews=3, reviewers=40, signal=1.0):
    scores = marks(rng, tastes(rng, items, flaw, signal))
    asked = rng.random((reviewers, items)).argsort(axis=0) < reviews
    given = np.where(asked, scores[:reviewers], np.nan)
    return Case(ds.Preferences.from_ratings(given, names(items)), borda(scores), preferring(scores))


def compare(utilities, voter, first, second, rng):
    """Rows for `from_pairs`. Voters keep their tastes, and waver a little from time to time."""
    lead = utilities[voter, first] - utilities[voter, second] + rng.normal(size=len(voter)) / 2
    return rows_of(voter, first, second, np.sign(lead) * (np.abs(lead) > TIE), utilities.shape[1])


def rows_of(voter, first, second, outcome, items):
    item = np.array(names(items))
    columns = voter, item[first], item[second], outcome.astype(int)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def matchups(rng, items, votes, unevenness=1.0):
    """Some items are shown far more often than others."""
    exposure = np.exp(unevenness * rng.normal(size=items))
    first, second = rng.choice(items, (2, votes), p=exposure / exposure.sum())
    return first[first != second], second[first != second]


def arena(rng, flaw=None, *, items=40, votes=3000, voters=100, signal=1.0):
    """A log in which a few voters give most of the answers."""
    utilities = tastes(rng, items, flaw, signal)
    first, second = matchups(rng, items, votes)
    activity = np.exp(1.3 * rng.normal(size=voters))
    voter = rng.choice(voters, len(first), p=activity / activity.sum())
    rows = compare(utilities, voter, first, second, rng)
    wavering = utilities + rng.normal(size=utilities.shape) / 8**0.5
    shares = preferring(wavering, TIE)
    return Case(ds.Preferences.from_pairs(rows, names(items)), (shares - shares.T).sum(1), shares)


def cyclic_arena(rng, *, items=20, votes=8000, signal=0.5):
    """Each item beats the next few round a circle, as in rock, paper, scissors."""
    quality, angle = signal * rng.normal(size=items), rng.uniform(0, 2 * np.pi, items)
    chance = expit(quality[:, None] - quality + 1.5 * np.sin(angle[:, None] - angle))
    first, second = matchups(rng, items, votes)
    outcome = np.where(rng.random(len(first)) < chance[first, second], 1, -1)
    rows = rows_of(np.arange(len(first)), first, second, outcome, items)
    return Case(ds.Preferences.from_pairs(rows, names(items)), chance.mean(axis=1), chance)


def thinned(rng, scores, hidden, build=ds.Preferences.from_ratings):
    """Hide a share of a complete table, in which higher is better."""
    given = np.where(rng.random(scores.shape) < hidden, np.nan, scores)
    sign = -1 if build == ds.Preferences.from_ranks else 1
    return Case(build(sign * given, names(scores.shape[1])), borda(scores), preferring(scores))


class Score(NamedTuple):
    covered: float
    decided: float
    wrong: float  # as a share of all verdicts


def score(standings, truth):
    """Against the truth, where items that tie may take their places in any order."""
    best, worst = rankdata(-truth, "min"), rankdata(-truth, "max")
    covered = (standings.low <= worst) & (standings.high >= best)
    inside, outside = standings.high <= standings.top, standings.low > standings.top
    wrong = inside & (best > standings.top) | outside & (worst <= standings.top)
    return Score(covered.mean(), (inside | outside).mean(), wrong.mean())


class Record(NamedTuple):
    """How one case's estimates fare. The first three are the shares of intervals that cover."""

    ranges: float
    wins: float
    shares: float
    decided: float
    wrong: float  # as a share of the verdicts that were given
    inside: int  # "in" verdicts
    wrong_in: int
    false_claim: bool


def record(case, top=None):
    """For a top fifth, unless another is given."""
    size = len(case.truth)
    found = ds.estimate(case.preferences, top=top or size // 5)
    standings, others = found.standings, ~np.eye(size, dtype=bool)
    covered, decided, wrong = score(standings, case.truth)
    wins = 0.5 + (case.shares - case.shares.T).sum(axis=1) / (size - 1) / 2

    def holds(interval, truth):
        return ~((interval.low > truth + 1e-3) | (truth - 1e-3 > interval.high))

    inside = standings.high <= standings.top
    return Record(
        covered,
        holds(found.win_share, wins).mean(),
        holds(found.shares, case.shares)[others].mean(),
        decided,
        wrong and wrong / decided,
        inside.sum(),
        (inside & (rankdata(-case.truth, "min") > standings.top)).sum(),
        (standings.claims.above & (case.shares <= 0.5)).any(),
    )


def surveyed(rng, *, items=30, voters=150, seen=0.3, scale=1.0, signal=1.0, camp=0.0):
    """Respondents with lognormal weights. With a `camp`, the heavy ones have their own tastes."""
    weight = np.exp(rng.normal(size=POPULATION))
    utilities = tastes(rng, items, signal=signal)
    utilities += camp * np.outer(np.log(weight) > 1, rng.normal(size=items))
    scores = marks(rng, utilities)
    given = np.where(rng.random((voters, items)) < seen, scores[:voters], np.nan)
    sample = ds.Preferences.from_ratings(given, names(items), weights=scale * weight[:voters])
    population = scores[rng.choice(POPULATION, 4 * POPULATION, p=weight / weight.sum())]
    return Case(sample, borda(population) * bool(signal), preferring(population))


def favoured_side(rng, listing="fixed", *, items=20, votes=6000, first_wins=0.62, signal=1.0):
    """A log in which the first side wins more often. Each row is another voter's.

    The `listing` is "random", "fixed" (by name), "by merit", or "baseline": one item is always
    first, against each of the others.
    """
    quality = signal * rng.normal(size=items)
    if listing == "by merit":
        quality = np.sort(quality)
    first, second = matchups(rng, items, votes, unevenness=0)
    if listing != "random":
        first, second = np.minimum(first, second), np.maximum(first, second)
    if listing == "baseline":
        first, second = 0 * first, rng.integers(1, items, len(first))
    chance = expit(quality[first] - quality[second] + logit(first_wins))
    outcome = np.where(rng.random(len(first)) < chance, 1, -1)
    rows = rows_of(np.arange(len(first)), first, second, outcome, items)
    shares = expit(quality[:, None] - quality)
    return Case(ds.Preferences.from_pairs(rows, names(items)), quality, shares)


def committees(
    rng, *, links=2, piles=2, items=50, reviewers=10, reviews=3, gap=1.5, harsher=1.5, ranked=False
):
    """Committees with piles of `items` each, the piles `gap` apart in quality.

    Each committee is harsher than the last by up to `harsher`, or as much more lenient. One of its
    reviewers also reads `links` proposals of the next pile; beyond five, several share the work.
    """
    pile, committee = np.repeat(np.arange(piles), items), np.repeat(np.arange(piles), reviewers)
    utilities = tastes(rng, piles * items, signal=bool(gap)) + gap * rng.permutation(piles)[pile]
    utilities -= utilities.mean()
    scores = marks(rng, utilities)
    level = harsher * rng.uniform(-1, 1) * (committee - committee.mean())
    given = marks(rng, utilities[: len(committee)] + level[:, None])
    asked = (rng.random(given.shape) + (committee[:, None] != pile)).argsort(0).argsort(0) < reviews
    for number in range(piles - 1):
        read = (number + 1) * items + rng.choice(items, links, replace=False)
        asked[number * reviewers + np.arange(links) // 5 % reviewers, read] = True
    given, build = np.where(asked, given, np.nan), ds.Preferences.from_ratings
    if ranked:
        given, build = -given, ds.Preferences.from_ranks
    return Case(build(given, names(len(pile))), borda(scores) * bool(gap), preferring(scores))


def leagues(rng, *, links=2, items=15, votes=2000, gap=1.5):
    """Two leagues whose members meet each other, and `links` comparisons between them."""
    quality = rng.normal(size=2 * items) * bool(gap) + gap * (np.arange(2 * items) < items)
    within = np.array(matchups(rng, items, votes, unevenness=0))
    first, second = within + items * rng.integers(2, size=within.shape[1])
    first[:links] = (first[:links] + items) % (2 * items)
    shares = expit(quality[:, None] - quality)
    outcome = np.where(rng.random(len(first)) < shares[first, second], 1, -1)
    rows = rows_of(np.arange(len(first)), first, second, outcome, 2 * items)
    return Case(ds.Preferences.from_pairs(rows, names(2 * items)), quality, shares)


def brigaded(rng, *, items=40, voters=200, share=0.15, seen=0.3, slips=0.0, signal=1.0, real=False):
    """A `share` of the voters give the same scores to the same 40% of the items, but for `slips`.

    The truth leaves them out, unless they are `real` people who would score the rest as others do.
    """
    scores = marks(rng, tastes(rng, items, signal=signal))
    chosen, card = rng.permutation(items) < 0.4 * items, rng.choice([1, 10], items)
    given = np.where(rng.random((voters, items)) < seen, scores[:voters], np.nan)
    copies = round(share * voters)
    slipped = np.where(rng.random((copies, items)) < slips, scores[:copies], card)
    given[:copies] = np.where(chosen, slipped, np.nan)
    if real:
        scores[: round(share * POPULATION), chosen] = card[chosen]
    preferences = ds.Preferences.from_ratings(given, names(items))
    return Case(preferences, borda(scores) * bool(signal), preferring(scores))


def reviewed(rng, harshness, widths, *, items=200, reviewers=40):
    """Three scores for each item, and its mean score from 1,000 reviewers who were not asked."""
    scores = marks(rng, tastes(rng, items, voters=reviewers + 1000), harshness, widths)
    asked = rng.random((reviewers, items)).argsort(axis=0) < 3
    given = np.where(asked, scores[:reviewers], np.nan)
    return ds.Preferences.from_ratings(given, names(items)), scores[reviewers:].mean(axis=0)


def grade_of_list(merit, grades, top):
    """The mean grade of the `top` items, those that tie at the line sharing the places left."""
    best, worst = rankdata(-merit.round(9), "min"), rankdata(-merit.round(9), "max")
    return np.clip((top + 1 - best) / (worst + 1 - best), 0, 1) @ grades / top

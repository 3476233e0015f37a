"""Invented votes whose truth is known."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping


def cast(scores, rng):
    """A full matrix of votes, each agreeing with probability Φ(score)."""
    return np.where(rng.random(scores.shape) < ndtr(scores), 1.0, -1.0)


def blocs(sizes, statements, rng, apart=1.0):
    """A full matrix of votes from blocs of these sizes, and each participant's bloc."""
    bloc = np.repeat(np.arange(len(sizes)), sizes)
    views = rng.normal(0.3, 0.7, statements) + rng.normal(0, apart, (len(sizes), statements))
    return cast(views[bloc], rng), bloc


def unstructured(participants, statements, rng, readiness=0.0):
    """Statements differ in popularity, and people at most in how readily they agree."""
    scores = rng.normal(0.3, 0.7, statements) + rng.normal(0, readiness, (participants, 1))
    return cast(scores, rng)


def thinned(matrix, seen, rng):
    """A consultation that holds each vote with probability `seen`, which may vary by cell."""
    return Consultation.from_matrix(np.where(rng.random(matrix.shape) < seen, matrix, np.nan))


def late_statements_seen_less(shape, rng):
    """The chance of each vote when statements arrive over time and people differ in stamina."""
    arrival = rng.random((shape[0], 1))
    written = np.linspace(0, 0.9, shape[1]) ** 1.5
    return (arrival >= written) * (rng.lognormal(-1.2, 0.7, (shape[0], 1)) * (1 - written)).clip(
        0, 1
    )


class World(NamedTuple):
    """The votes that were cast, and those that everybody would cast."""

    consultation: Consultation
    matrix: np.ndarray
    odd: np.ndarray  # who is in the late camp, the brigade or the polite camp
    truth: np.ndarray | None = None  # the approval in a population, if they stand for one


def two_camps(people, statements, share, rng, apart=0.8, spread=0.3):
    """Everybody's leanings, and who is in the camp that holds this share of them."""
    camp = np.arange(people) >= round(people * (1 - share))
    views = np.c_[np.where(camp, 1, -1), np.zeros(people)] + rng.normal(0, spread, (people, 2))
    scores = views @ rng.normal(0, apart, (2, statements)) + rng.normal(0.3, 0.7, statements)
    return scores, camp


def at_random(rng, people=400, statements=60, share=0.4, seen=0.3):
    scores, camp = two_camps(people, statements, share, rng)
    matrix = cast(scores, rng)
    return World(thinned(matrix, seen, rng), matrix, camp)


def late_statements(rng, people=400, statements=60, share=0.4, seen=0.3):
    """People arrive in any order, and the early ones never see the late statements."""
    scores, camp = two_camps(people, statements, share, rng)
    matrix = cast(scores, rng)
    chance = late_statements_seen_less(matrix.shape, rng) * seen / 0.15
    return World(thinned(matrix, chance, rng), matrix, camp)


def routed(rng, people=400, statements=60, share=0.4, seen=0.3):
    """As Polis routes: popular statements are shown more, and a few people vote a lot."""
    scores, camp = two_camps(people, statements, share, rng)
    matrix = cast(scores, rng)
    chance = rng.lognormal(0, 1, (people, 1)) * (0.3 + (matrix > 0).mean(axis=0)) ** 2
    return World(thinned(matrix, chance * seen / chance.mean(), rng), matrix, camp)


def unanimous(rng, people=400, statements=60, share=0.4, seen=0.3):
    """Nearly everybody votes alike on all but this share of the statements."""
    scores, camp = two_camps(people, statements, 0.4, rng)
    plain = np.arange(statements) >= share * statements
    scores[:, plain] = rng.choice([-3, 3], plain.sum(), p=[0.2, 0.8])
    matrix = cast(scores, rng)
    return World(thinned(matrix, seen, rng), matrix, camp)


def late_camp(rng, people=400, statements=60, share=0.4, seen=0.3):
    """A camp arrives last and alone sees the later half of the statements, which suit it."""
    scores, camp = two_camps(people, statements, share, rng)
    late = np.arange(statements) >= statements // 2
    scores[:, late] += np.where(camp, 0.8, -0.8)[:, None]
    matrix = cast(scores, rng)
    return World(thinned(matrix, seen * (camp[:, None] | ~late), rng), matrix, camp)


def brigade(rng, people=400, statements=60, share=0.15, seen=0.3, slips=0.0):
    """A share of the people are of one mind, and all vote on the same 40% of the statements."""
    matrix = cast(two_camps(people, statements, 0.4, rng)[0], rng)
    members = rng.permutation(people) < share * people
    slipped = rng.random((members.sum(), statements)) < slips
    matrix[members] = rng.choice([-1.0, 1.0], statements) * np.where(slipped, -1, 1)
    script = rng.permutation(statements) < 0.4 * statements
    return World(thinned(matrix, np.where(members[:, None], script, seen), rng), matrix, members)


def polite_passes(rng, people=400, statements=60, share=0.4, seen=0.3):
    """One camp passes on 90% of what it dislikes."""
    scores, camp = two_camps(people, statements, share, rng)
    matrix = cast(scores, rng)
    matrix[camp[:, None] & (matrix < 0) & (rng.random(matrix.shape) < 0.9)] = 0
    return World(thinned(matrix, seen, rng), matrix, camp)


def surveyed(rng, people=400, statements=60, share=0.4, seen=0.3):
    """A camp is hard to reach, and noisy survey weights with a mean of 1,000 make up for that."""
    scores, camp = two_camps(100 * people, statements, share, rng)
    weights = rng.lognormal(0, 0.7, len(camp)) * np.where(camp, 4, 1)
    reached = rng.choice(len(camp), people, replace=False, p=1 / weights / np.sum(1 / weights))
    matrix, weights = cast(scores[reached], rng), weights[reached]
    votes = replace(thinned(matrix, seen, rng), weights=1000 * weights / weights.mean())
    return World(votes, matrix, camp[reached], ndtr(scores).mean(axis=0))


def noise(rng, people=400, statements=60, share=0.4, seen=0.3):
    """Every vote is the toss of a coin, and an attribute sets this share of the people apart."""
    matrix, odd = rng.choice([-1.0, 1.0], (people, statements)), rng.random(people) < share
    votes = replace(thinned(matrix, seen, rng), attributes={"odd": Grouping(("no", "yes"), odd)})
    return World(votes, matrix, odd)


def weighted_noise(rng, people=150, statements=30, share=0.4, seen=1):
    world = noise(rng, people, statements, share, seen)
    votes = replace(world.consultation, weights=1000 * rng.lognormal(0, 1, people))
    return world._replace(consultation=votes, truth=np.full(statements, 0.5))


class Score(NamedTuple):
    """The shares of intervals that hold the truth, and then some counts."""

    covered: float
    groups_covered: float
    ranks_covered: float
    verdicts: int  # of any kind: on statements, the shortlist and attributes
    wrong: int
    inside: int
    wrongly_inside: int
    alarms: bool  # a block, or a part that was not asked


def approval_in(matrix):
    with np.errstate(invalid="ignore"):
        return (matrix > 0).sum(axis=0) / (matrix != 0).sum(axis=0)


def holds(approval, truth):
    return ((approval.low - 1e-6 <= truth) & (truth <= approval.high + 1e-6))[~np.isnan(truth)]


def judged(landscape, world):
    """Common ground is wrong if under 60% agree, or no majority of some group; and so on."""
    truth = approval_in(world.matrix) if world.truth is None else world.truth
    group = landscape.groups.grouping.group
    parts = [approval_in(world.matrix[group == at]) for at in range(len(landscape.by_group))]
    parts = parts if world.truth is None else []
    covered = [
        holds(*pair).mean() for pair in zip(landscape.by_group.values(), parts, strict=False)
    ]
    least, most = np.fmin.reduce([truth, *parts]), np.fmax.reduce([truth, *parts])
    rules = {
        "agree": (truth >= 0.6) & (least > 0.5),
        "disagree": (truth <= 0.4) & (most < 0.5),
        "divisive": (least < 0.5) & (most > 0.5)
        if parts
        else np.full(len(truth), np.ptp(truth) > 0),
    }
    right = [rules[kind][int(id_)] for kind in rules for id_ in getattr(landscape.findings, kind)]
    right += [False for one in landscape.attributes.values() if one.verdict == "matters"]
    ranks, top = landscape.standings, landscape.standings.top
    best, worst = 1 + (truth > truth[:, None]).sum(axis=1), (truth >= truth[:, None]).sum(axis=1)
    inside, outside = (best <= top)[ranks.high <= top], (worst > top)[ranks.low > top]
    return Score(
        holds(landscape.approval, truth).mean(),
        np.mean(covered) if covered else np.nan,
        np.mean((ranks.low <= worst) & (best <= ranks.high)),
        len(right) + len(inside) + len(outside),
        sum(np.sum(np.logical_not(some)) for some in (right, inside, outside)),
        len(inside),
        np.sum(~inside),
        bool(landscape.blocks or landscape.not_asked),
    )

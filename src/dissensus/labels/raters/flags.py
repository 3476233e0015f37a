"""Raters whose answers say nothing about the items, or say the opposite.

A rater is compared with what *the others* make of their items. Their *skill* is the covariance of
the two, over what a rater who is always right would reach: 1 for perfect, 0 for any answers that
ignore the item, however lopsided, and below 0 for inverted ones. On a scale it is the covariance of
positions, so a harsh rater who puts items in the right order has skill.
"""

from collections.abc import Callable, Mapping
from math import lgamma
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import bdtr, rel_entr

from dissensus import progress
from dissensus.data.annotations import Annotations, Levels
from dissensus.data.answers import Floats, Positions
from dissensus.data.arrays import stable_order
from dissensus.labels.truth.fit import checkable

Flag = Literal["random", "constant", "inverted", "copying"]
Counts: TypeAlias = "sparse.csr_array[np.int32]"
HeldOut = Callable[[Positions], Floats]

FEWEST_RATINGS = 20  # for any flag
_MOST_RATINGS = 400  # of a rater's that are looked at, evenly spread; fewer with many classes

# In standard errors:
# How far the typical rater is above chance; and how far above it a random one may then be. The
# less the two can be told apart, the fewer are flagged, so that honest raters stay safe.
_REACH, _CHANCE = (2.5, 4.0, 7.5), (-1.0, 1.37, 2.2)
_FAR_BELOW = 2.4  # below the typical rater
_BEYOND_DOUBT = 3.0
_AGREES = 1.7  # with a minority that is known to exist
_NEGLIGIBLE = 0.15  # of the typical rater's skill
_APART = 0.7  # likewise
_PEERS = 0.5  # likewise
_NEARLY_ALWAYS = 0.95
_MOST_LABELS_TO_SWAP = 25


class Verdicts(NamedTuple):
    flags: dict[int, Flag]  # by rater
    minority: set[int]  # who depart from the rest together
    judged: int  # raters with enough ratings


class _Skill(NamedTuple):
    """Its variance at a skill of s is (1 − s) `guessing` + s `knowing` + s (1 − s) `gap`."""

    value: float
    z: float  # against answers that ignore the item
    guessing: float
    knowing: float
    gap: float

    def below(self, skill: float) -> float:
        """By how many standard errors it is below that of a rater with `skill`."""
        s = min(max(skill, 0), 1)
        variance = (1 - s) * self.guessing + s * self.knowing + s * (1 - s) * self.gap
        return float((skill - self.value) / np.sqrt(variance + 1e-12))


def judge(annotations: Annotations, held_out: HeldOut) -> Verdicts:
    """`held_out` gives some ratings' items' probabilities without those ratings."""
    order = stable_order(annotations.rater)
    order = order[checkable(annotations)[annotations.item[order]]]
    ends = np.cumsum(np.bincount(annotations.rater[order], minlength=len(annotations.raters)))
    most = _MOST_RATINGS // (1 if len(annotations.labels) <= _MOST_LABELS_TO_SWAP else 3)
    own = {
        rater: order[start : end : -(-(end - start) // most)]
        for rater, (start, end) in enumerate(zip(np.r_[0, ends], ends, strict=False))
        if end - start >= FEWEST_RATINGS
    }

    def evidence(rater: int) -> tuple[Levels, Floats]:
        truth = held_out(own[rater]).astype(np.float64)
        return _answers(annotations, own[rater], truth), truth

    skills = {
        rater: skill
        for rater in progress.track(own, "Checking the raters")
        if (skill := _skill(*evidence(rater), annotations.ordered))
    }
    if not skills:
        return Verdicts({}, set(), 0)
    # A little above the median, so that it is still an honest rater's if half are not.
    typical = float(np.quantile([skill.value for skill in skills.values()], 0.6))
    apart = {
        rater: own[rater]
        for rater, skill in skills.items()
        if skill.value < _APART * typical and skill.below(typical) > 1
    }
    alone = {rater: _flag(skills[rater], typical, *evidence(rater)) for rater in apart}
    # Raters with the labels inverted agree with one another too.
    opposite = {
        r for r in apart if alone[r] == "inverted" and not 0 < -skills[r].value < 0.6 * typical
    }
    peers = {rater for rater in apart if skills[rater].value < _PEERS * typical} - opposite
    minority, perhaps = _minority(annotations, apart, peers)
    spared = {rater for rater in perhaps - opposite if alone[rater] != "constant"}
    flags = {rater: flag for rater, flag in alone.items() if flag and rater not in spared}
    return Verdicts(flags, minority & spared, len(skills))


def _flag(skill: _Skill, typical: float, answers: Levels, truth: Floats) -> Flag | None:
    if _constant(answers, truth) and skill.value < 2 * _NEGLIGIBLE * typical:
        return "constant"
    if skill.z < -_BEYOND_DOUBT:
        return "inverted"
    if skill.below(typical) < _FAR_BELOW:
        return None
    if skill.value < 0.6 * typical and _swapped(answers, truth):
        return "inverted"
    reach = typical / (skill.guessing + 1e-12) ** 0.5
    chance = np.interp(reach, _REACH, _CHANCE, left=-np.inf)
    nothing = skill.z < chance or (reach > _REACH[-1] and skill.value < _NEGLIGIBLE * typical)
    return "random" if nothing and np.ptp(answers) else None


def _answers(annotations: Annotations, ratings: Positions, truth: Floats) -> Levels:
    """Measurements go into bands by the rater's own order of them, whatever range they use."""
    if not annotations.continuous:
        return annotations.level[ratings]
    values = annotations.continuous.values[ratings]
    _, tied, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - counts / 2)[tied] / len(values)
    return np.searchsorted(np.cumsum(truth.mean(axis=0))[:-1], ranks)


def _scores(signal: Floats, ordered: bool) -> Floats:
    """Items × labels: what each answer would add to the covariance with `signal`."""
    centred: Floats = signal - signal.mean(axis=0)
    place = np.arange(signal.shape[1])
    return np.outer(centred @ place, place) if ordered else centred


def _variance(scores: Floats, chances: Floats) -> float:
    """Of the total score, if each item's answer is drawn from `chances`."""
    weighted = scores * chances
    return float(np.vdot(weighted, scores) - np.sum(np.einsum("nk->n", weighted) ** 2))


def _association(answers: Levels, scores: Floats) -> tuple[float, float]:
    """The total score, and its z-score against the same answers in a random order."""
    total = float(scores[np.arange(len(answers)), answers].sum())
    habit = np.bincount(answers, minlength=scores.shape[1]) / len(answers)
    return total, total / (max(_variance(scores, habit), 0) + 1e-9) ** 0.5


def _skill(answers: Levels, truth: Floats, ordered: bool) -> _Skill | None:
    """`None` where the others see no difference between this rater's items."""
    scores, shares = _scores(truth, ordered), truth.mean(axis=0)
    right = np.einsum("nk,nk->n", scores, truth)
    if (perfect := right.sum()) < 0.1:
        return None
    total, z = _association(answers, scores)
    gap = np.sum((right - scores @ shares) ** 2)
    variances = np.array([_variance(scores, shares), _variance(scores, truth), gap]) / perfect**2
    return _Skill(total / perfect, z, *variances)


def _constant(answers: Levels, truth: Floats) -> bool:
    """One label nearly always, though even a cautious rater would have given others."""
    counts = np.bincount(answers)
    cautious = 0.6 * (1 - truth[:, counts.argmax()].mean())
    unlikely = bdtr(len(answers) - counts.max(), len(answers), cautious) < 0.01
    return bool(counts.max() >= _NEARLY_ALWAYS * len(answers) and unlikely)


def _swapped(answers: Levels, truth: Floats) -> bool:
    """Whether the answers follow the truth once the labels are exchanged, by Chernoff's bound."""
    labels, size = truth.shape[1], len(answers)
    if not 2 < labels <= _MOST_LABELS_TO_SWAP:
        return False
    table = truth.T @ np.eye(labels)[answers] / size
    if table.max(axis=1).sum() < 1.5 * np.trace(table):
        return False
    from scipy.optimize import linear_sum_assignment

    meant = linear_sum_assignment(table, maximize=True)
    hits, chance = table[meant].sum(), np.outer(table.sum(axis=1), table.sum(axis=0))[meant].sum()
    surprise = size * (rel_entr(hits, chance) + rel_entr(max(1 - hits, 0), 1 - chance))
    return bool(hits > max(chance, 1.5 * np.trace(table)) and surprise > lgamma(labels + 1) + 5)


def _minority(
    annotations: Annotations, apart: Mapping[int, Positions], members: set[int]
) -> tuple[set[int], set[int]]:
    """Who agrees with those who stand `apart` more than with the rest: clearly, and perhaps.

    Few ratings cannot show that of one rater, but random raters do not agree even on average.
    """
    clearly, perhaps = set[int](), set[int]()
    # The second round looks only to those whom the first found, and so past the careless.
    for _ in range(2):
        if len(members) < 2:
            break
        chosen = np.isin(annotations.rater, list(members))
        counts = [_counts(annotations, side) for side in (chosen, ~chosen)]
        sides = {
            rater: _sides(annotations, counts, ratings, rater in members)
            for rater, ratings in apart.items()
        }
        agree, prefer = np.mean([sides[rater] for rater in members], axis=0)
        weight = (len(members) / 2) ** 0.5  # each pair of raters is in those means twice
        together = agree * weight > _BEYOND_DOUBT and prefer * weight > 1
        if not (together or sum(min(z) > _BEYOND_DOUBT for z in sides.values()) > 1):
            break
        clearly = {rater for rater, z in sides.items() if z[0] > _AGREES and z[1] > 0}
        least = np.clip(agree / 2 - 1 / max(agree, 0.5), -1, _AGREES) if together else _AGREES
        perhaps = clearly | {rater for rater, z in sides.items() if z[0] > least}
        members = clearly | (members & perhaps)
    return (clearly if len(clearly) > 1 else set()), perhaps


def _counts(annotations: Annotations, chosen: NDArray[np.bool_]) -> Counts:
    """Items × labels, of some ratings. Dense, it would not fit with hundreds of classes."""
    cells = annotations.item[chosen], annotations.level[chosen]
    shape = len(annotations.items), len(annotations.labels)
    return sparse.csr_array((np.ones(len(cells[0]), np.int32), cells), shape=shape)


def _sides(
    everyone: Annotations, counts: list[Counts], ratings: Positions, member: bool
) -> tuple[float, float]:
    """z-scores: for agreeing with the first of `counts`, and more so than with the second."""
    items, answers = everyone.item[ratings], everyone.level[ratings]
    peers, rest = (each[items].toarray() for each in counts)
    (peers if member else rest)[np.arange(len(items)), answers] -= 1
    if (both := peers.any(axis=1) & rest.any(axis=1)).sum() < FEWEST_RATINGS / 2:
        return 0, 0
    ours, theirs = (each[both] / each[both].sum(axis=1)[:, None] for each in (peers, rest))
    agrees, prefers = (
        _association(answers[both], _scores(signal, everyone.ordered))[1]
        for signal in (ours, ours - theirs)
    )
    return agrees, prefers

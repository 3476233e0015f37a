"""Whether an attribute matters: the evidence of all the statements together.

Few statements may have votes enough to compare groups, and yet the groups may plainly differ. Two
tests share the error rate. Mantel's (1967) asks whether two people of one group depart from each
statement's usual vote in the same direction more than any two people do. Kruskal and Wallis's asks
whether the groups lie apart on the opinion map, which is keener where they differ along its axes.
People are the units of both, so one person's many votes are not taken for many people's.

A single statement is judged by its counted votes too. Its intervals describe these participants and
vanish as the votes fill up, so they would also tell apart two groups that a coin had made.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import chdtrc, rel_entr

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping
from dissensus.inference.propagation.effects import indicators, main_groups
from dissensus.landscape.approval import Approval, Rates
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.findings import CLEAR_GAP, MIN_VOTES

Mask = NDArray[np.bool_]
Verdict = Literal["matters", "matters little", "too few votes"]

_FALSE_ALARM = 0.01  # for all the attributes together: once pooled, and once by statement
_FALSE_GAP = 0.05  # for all the statements together, of an attribute that is known to matter
_POWER_ROUNDS = 12


class Gap(NamedTuple):
    """Two groups that differ beyond chance on a statement, which is given by its id.

    The gap is `clear` if it would show by itself that the attribute matters: their intervals are
    more than ten points apart, and it beats chance among all the attributes that were tried.
    """

    statement: str
    higher: str
    lower: str
    clear: bool


@dataclass(frozen=True)
class AttributeFinding:
    """What the votes say of one attribute.

    Attributes:
        verdict: "matters" if its groups differ beyond chance. Otherwise "matters little" if a
            typical gap of ten points is ruled out, and "too few votes" if it is not.
        p_value: Of there being no difference on any statement, before allowing for how many
            attributes were tested. `None` if there are no two groups to compare.
        typical_gap: The root mean square difference in approval between two of its groups, over
            statements and pairs of people, with the noise of the votes taken out.
        at_most: A one-sided 97.5% bound on that, for an attribute that does not matter.
        testable: How many statements have seven votes from each of two groups of 25 or more.
        widest_gap: Among those statements, if the attribute matters and any gap beats chance.
    """

    verdict: Verdict
    p_value: float | None
    typical_gap: float | None
    at_most: float | None
    testable: int
    widest_gap: Gap | None


class Pooled(NamedTuple):
    p_value: float | None = None
    typical_gap: float | None = None
    at_most: float | None = None


def pooled_tests(consultation: Consultation, positions: Rates) -> dict[str, Pooled]:
    """The test of each attribute. `positions` are those on a map that was drawn without them."""
    if not consultation.attributes:
        return {}
    residuals, placed, tests = _Residuals(consultation), ~np.isnan(positions[:, 0]), {}
    scores = _rank_scores(positions[placed])
    for name, attribute in consultation.attributes.items():
        grouping = _compared(attribute)
        tests[name] = test = residuals.test(grouping)
        if test.p_value is not None:
            on_map = _kruskal_wallis(scores, indicators(grouping)[placed])
            tests[name] = test._replace(p_value=min(2 * test.p_value, 2 * on_map, 1))
    return tests


def _rank_scores(positions: Rates) -> Rates:
    """The ranks along each axis, ties sharing theirs, made uncorrelated and of unit variance."""
    ranks = np.array(
        [
            np.searchsorted(np.sort(axis), axis) + np.searchsorted(np.sort(axis), axis, "right")
            for axis in positions.T
        ]
    ).T
    left, strength, _ = np.linalg.svd(ranks - len(ranks), full_matrices=False)
    return np.asarray(left[:, strength > 1e-6] * np.sqrt(len(ranks)))


def _kruskal_wallis(scores: Rates, members: Rates) -> float:
    members = members[:, members.any(axis=0)]
    sizes, sums = members.sum(axis=0), members.T @ scores
    if len(sizes) < 2 or not scores.size:
        return 1
    between = np.sum(sums**2 / sizes[:, None]) - np.sum(sums.sum(axis=0) ** 2) / sizes.sum()
    return float(chdtrc((len(sizes) - 1) * scores.shape[1], max(between, 0)))


def attribute_findings(
    tests: Mapping[str, Pooled],
    by: Mapping[str, Mapping[str, Approval]],
    statements: tuple[str, ...],
) -> dict[str, AttributeFinding]:
    """Holm's rule keeps a false "matters" rare, however many attributes there are."""
    ordered = sorted(test.p_value for test in tests.values() if test.p_value is not None)
    failing = (p for at, p in enumerate(ordered) if p > _FALSE_ALARM / (len(ordered) - at))
    limit, found = next(failing, 1), {}
    for name, test in tests.items():
        gap = widest_gap(by[name], statements, attributes=len(tests))
        verdict: Verdict = "too few votes"
        if (test.p_value is not None and test.p_value < limit) or (gap and gap.clear):
            verdict, test = "matters", test._replace(at_most=None)
        elif test.at_most is not None and test.at_most <= CLEAR_GAP:
            verdict = "matters little"
        testable = int(np.sum(np.sum(_comparable(by[name])[1], axis=0) > 1))
        found[name] = AttributeFinding(
            verdict, *test, testable, gap if verdict == "matters" else None
        )
    return found


def _comparable(groups: Mapping[str, Approval]) -> tuple[list[str], list[Mask]]:
    """The large groups, and the statements on which each has enough votes."""
    names = [name for name, group in groups.items() if group.size >= SMALLEST_GROUP]
    return names, [groups[name].evidence.sides >= MIN_VOTES for name in names]


def widest_gap(
    groups: Mapping[str, Approval],
    statements: tuple[str, ...],
    allowed: Mapping[str, Mask] | None = None,
    *,
    attributes: int = 1,
) -> Gap | None:
    """Where the groups' intervals lie furthest apart, of the `allowed` gaps that beat chance.

    Bonferroni's rule allows for every pair of groups on every statement, and for a `clear` gap also
    for the number of `attributes`.
    """
    names, enough = _comparable(groups)
    if allowed is not None:
        enough = [own & allowed[name] for name, own in zip(names, enough, strict=True)]
    if len(names) < 2:
        return None
    lows = np.where(enough, [groups[name].low for name in names], 0)
    highs = np.where(enough, [groups[name].high for name in names], 1)
    gaps, compared = lows.max(axis=0) - highs.min(axis=0), np.sum(enough, axis=0)
    apart = np.flatnonzero(gaps > 0)
    ends = np.array([lows.argmax(axis=0), highs.argmin(axis=0)])[:, apart]
    evidence = [groups[name].evidence for name in names]
    votes = np.array([[own.agree, own.disagree] for own in evidence])[ends, :, apart]
    chance = _first_agrees_more(votes.swapaxes(1, 2)) * np.sum(compared * (compared - 1))
    if not (beyond := chance < _FALSE_GAP).any():
        return None
    clear = (chance * attributes < _FALSE_ALARM) & (gaps[apart] > CLEAR_GAP)
    at = np.lexsort((-gaps[apart], ~beyond, ~clear))[0]
    higher, lower = (names[end] for end in ends[:, at])
    return Gap(statements[apart[at]], higher, lower, bool(clear[at]))


def _first_agrees_more(votes: Rates) -> Rates:
    """One-sided p-values, for two groups by agrees and disagrees by statements.

    This is the G-test with Yates's correction. It stays near Fisher's exact test far into the tail,
    where Pearson's does not, and it takes weighted votes.

    >>> _first_agrees_more(np.array([[[7, 0], [0, 7]], [[0, 7], [7, 0]]])).round(4).tolist()
    [0.0002, 1.0]
    """
    expected = votes.sum(axis=1)[:, None] * votes.sum(axis=0) / votes.sum(axis=(0, 1))
    excess = (votes[0, 0] - expected[0, 0] - 0.5).clip(0)
    corrected = expected + np.array([[1, -1], [-1, 1]])[..., None] * excess
    statistic = 2 * rel_entr(corrected, expected).sum(axis=(0, 1))
    return np.where(excess > 0, chdtrc(1, statistic.clip(0)) / 2, 1)


def _compared(attribute: Grouping) -> Grouping:
    """One option of a poll with several answers has a single group, which faces everybody else."""
    if len(attribute.names) == 1:
        attribute = Grouping(("others", "members"), attribute.group - NONE)
    return main_groups(attribute)


class _Residuals:
    """Each vote less its statement's approval, scaled so that no busy voter dominates."""

    def __init__(self, consultation: Consultation) -> None:
        votes, shape = consultation.votes.without_passes(), consultation.shape
        who, what, agreed = votes.participant, votes.statement, votes.value > 0
        sides = np.bincount(what, minlength=shape[1])
        residual = agreed - (np.bincount(what, agreed, shape[1]) / sides.clip(1))[what]
        cast = np.bincount(who, minlength=shape[0])
        scale = (cast + cast.mean())[who] ** -0.5
        self._scale = csr_array((scale, (who, what)), shape=shape)
        self._matrix = matrix = csr_array((residual * scale, (who, what)), shape=shape)
        self._own = (matrix**2).sum(axis=1)
        # The spread of the statistic follows from the people's Gram matrix, without its diagonal.
        gram = matrix.T @ matrix if shape[1] < shape[0] else matrix @ matrix.T
        self._squares = max(float(np.sum(gram.data**2) - self._own @ self._own), 0)
        direction = np.cos(np.arange(gram.shape[0]))
        for _ in range(_POWER_ROUNDS):
            direction = gram @ (direction / max(np.linalg.norm(direction), 1e-30))
        self._largest = float(np.linalg.norm(direction))

    def test(self, grouping: Grouping) -> Pooled:
        members, sizes = indicators(grouping).astype(float), grouping.sizes
        if len(sizes) < 2 or self._squares < 1e-9:
            return Pooled()
        # Orthonormal contrasts between the groups, with a row for each participant.
        turn = np.linalg.svd(np.sqrt(sizes)[None]).Vh[1:].T
        contrasts = members @ (turn / np.sqrt(sizes)[:, None])
        leverage, people, degrees = np.sum(contrasts**2, axis=1), len(members), len(sizes) - 1
        statistic = np.sum((self._matrix.T @ contrasts) ** 2) - leverage @ self._own
        statistic -= degrees * self._own.sum() / people / (people - 1)  # its mean under shuffling
        deviation = np.sqrt(2 * (degrees - leverage @ leverage) * self._squares) / (people - 1)
        # A chi-squared distribution at least as skewed as the statistic's.
        freedom = degrees * max(self._squares / self._largest**2, 1)
        p_value = chdtrc(freedom, max(freedom + statistic / deviation * np.sqrt(2 * freedom), 0))
        # What the statistic would be if two groups' approval differed by 1 in mean square.
        weight = (self._scale.T @ members).T
        by_group = turn / np.sqrt(sizes)[:, None]
        pairs = weight**2 - ((self._scale**2).T @ members).T
        unit = np.sum(by_group**2, axis=1) @ pairs.sum(axis=1) / 2
        if unit <= 0:
            return Pooled()
        gap, bound = (np.sqrt(max(statistic, 0) + z * deviation) / unit**0.5 for z in (0, 2))
        return Pooled(float(p_value), round(float(min(gap, 1)), 4), round(float(min(bound, 1)), 4))

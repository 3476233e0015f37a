"""Deciding how many opinion groups the votes support, if any."""

from collections.abc import Callable, Iterator, Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dissensus.landscape.clustering import Labels
from dissensus.landscape.splitting import Splitter

# Degrees of `clustering.separation`: an even spectrum, a valley between groups, and a gulf.
_EVEN, VALLEY, _GULF = 3.5, 4.0, 4.5
_AS_CLEAN = 0.93
_BEYOND_A_BELL = 0.5
_ONLY_READINESS = 0.97
_LEAST_STABILITY, _FIRM_STABILITY = 0.3, 0.8
_LEAST_HELD_OUT_Z = 2.5


class Trial(NamedTuple):
    """How splitting into some number of groups fared on samples of the votes."""

    stability: float  # adjusted Rand index between samples
    held_out_z: float  # how well the groups predict the other votes, as a z-score


def choose_count(
    splitter: Splitter, splits: Mapping[int, Labels], trial: Callable[[int], Trial], min_size: int
) -> int | str:
    """The number of groups, or else why there are none."""
    gaps = {count: splitter.separation(split) for count, split in splits.items()}
    doubts = []
    for count in _candidates(gaps, trial):
        if not (doubt := _doubt(splitter, splits[count], gaps[count], trial(count))):
            return count
        doubts.append(doubt)
    too_few = f"those who voted enough form no two groups of {min_size} or more"
    return doubts[0] if doubts else too_few


def _candidates(gaps: Mapping[int, float], trial: Callable[[int], Trial]) -> Iterator[int]:
    """The most groups that are all well apart, then two, then whatever separates best."""
    in_two = gaps.get(2, 0)
    for count in sorted(gaps.keys() - {2}, reverse=True):
        as_clean_as_two = gaps[count] >= max(VALLEY, _AS_CLEAN * in_two)
        if as_clean_as_two or (gaps[count] >= _GULF and trial(count).stability >= _FIRM_STABILITY):
            yield count
    if 2 in gaps:
        yield 2
    # Three equal camps have no one way of being split in two, so that split can fail.
    if max(gaps.values(), default=0) >= _EVEN:
        yield max(gaps, key=gaps.__getitem__)


def _doubt(splitter: Splitter, split: Labels, gap: float, trial: Trial) -> str | None:
    if trial.held_out_z < _LEAST_HELD_OUT_Z:
        return "no split of the participants helps to predict their other votes"
    if gap < VALLEY and splitter.readiness_correlation() > _ONLY_READINESS:
        return "participants differ mainly in how readily they agree, whatever the statement"
    if gap < _separation_of_a_bell(float(np.mean(split == 0))) + _BEYOND_A_BELL:
        return "opinions vary gradually around one centre, and do not gather into camps"
    if trial.stability < _LEAST_STABILITY:
        return "any split of the participants changes with the sample of votes"
    return None


def _separation_of_a_bell(share: float) -> float:
    """What cutting this share off a normal distribution gives.

    >>> round(_separation_of_a_bell(0.5), 2)
    2.65
    """
    bell, balance = NormalDist(), share * (1 - share)
    gap = bell.pdf(bell.inv_cdf(share)) / balance
    return float(gap / np.sqrt(1 - balance * gap**2))

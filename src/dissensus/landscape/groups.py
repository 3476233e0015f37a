"""Opinion groups: whether there are any, how many, who is in them and how far to trust them."""

from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, Votes
from dissensus.errors import InputError
from dissensus.landscape.clustering import Floats, Labels, adjusted_rand_index
from dissensus.landscape.splitting import Splitter
from dissensus.progress import task, track
from dissensus.threads import in_threads

MIN_GROUP_SIZE = 10
MOST_GROUPS = len(ascii_uppercase)

_VOTES_TO_BE_PLACED = 7
_MOST_GROUPS_SOUGHT = 8
_SAMPLE_SHARE = 0.7
_MANY_VOTES = 300_000  # from here on, two samples measure stability well enough
# Degrees of `separation`: up to _BELL it is one bell-shaped cloud, and up to _EVEN a spectrum.
_BELL, _EVEN, _VALLEY, _GULF = 3.0, 3.5, 4.0, 4.5
_NEARLY_AS_CLEAN = 0.85
_ONLY_READINESS = 0.97
_GRADUAL = "opinions vary gradually, if at all, and do not gather into camps"


@dataclass(frozen=True, eq=False)
class OpinionGroups:
    """Groups named A, B, ... With no distinct groups there are no names, and `reason` says why."""

    grouping: Grouping
    positions: Floats  # x and y per participant; NaN for those with too few votes to be placed
    origin: Literal["found", "requested", "polis"]
    stability: float | None = None  # adjusted Rand index between 70% samples of the votes
    separated: bool | None = None  # whether few people stand between any two groups
    reason: str | None = None
    alternatives: tuple[Grouping, ...] = ()  # with one group fewer, and with one more

    @property
    def names(self) -> tuple[str, ...]:
        return self.grouping.names

    @property
    def placed(self) -> NDArray[np.bool_]:
        """Which participants have a position on the map."""
        return np.asarray(~np.isnan(self.positions[:, 0]))


def find_groups(
    consultation: Consultation,
    *,
    count: int | None = None,
    min_size: int = MIN_GROUP_SIZE,
    seed: int = 0,
) -> OpinionGroups:
    """Group the participants who have enough votes, into `count` groups if that is given."""
    votes, placed, rng = consultation.votes, _placed(consultation), np.random.default_rng(seed)
    parts = [
        votes[rng.random(len(votes)) < _SAMPLE_SHARE]
        for _ in range(4 if len(votes) < _MANY_VOTES else 2)
    ]
    whole, *samples = _splitters([votes, *parts], consultation.shape, placed)
    fewest, most = (count - 1, count + 1) if count else (2, _MOST_GROUPS_SOUGHT)
    tried = track(range(max(fewest, 2), min(most, MOST_GROUPS) + 1), "Looking for groups")
    splits = {k: split for k in tried if (split := whole.split(k, min_size, seed)) is not None}
    if count and count not in splits:
        raise InputError(
            f"The {placed.sum():,} participants with enough votes do not form "
            f"{count} groups of {min_size} or more",
            "Ask for fewer groups, or lower --min-group-size",
        )
    gaps = {k: whole.separation(split) for k, split in splits.items()}
    reason: str | None = _GRADUAL
    if not splits:
        reason = f"those who voted enough do not form two groups of {min_size} or more"
    for k in [count] if count else _plausible_counts(gaps):
        stability = _stability(samples, k, min_size, seed)
        if count or not (reason := _doubt(whole, gaps[k], stability)):
            neighbours = (splits[other] for other in (k - 1, k + 1) if other in splits)
            return OpinionGroups(
                _named(splits[k], placed),
                _positions(whole, placed),
                "requested" if count else "found",
                stability,
                separated=gaps[k] >= _VALLEY,
                alternatives=tuple(_named(split, placed) for split in neighbours),
            )
    nobody = Grouping((), np.full(len(placed), NONE, np.int32))
    return OpinionGroups(nobody, _positions(whole, placed), "found", reason=reason)


def polis_groups(consultation: Consultation) -> OpinionGroups:
    """The groups in a Polis export, on our map."""
    theirs = consultation.polis_groups
    if theirs is None or not 2 <= len(theirs.names) <= MOST_GROUPS:
        raise InputError(
            "This consultation has no groups from Polis",
            "They are in the group-id column of participant-votes.csv",
        )
    grouped = theirs.group != NONE
    placed = _placed(consultation) | grouped
    (whole,) = _splitters([consultation.votes], consultation.shape, placed)
    return OpinionGroups(_named(theirs.group[grouped], grouped), _positions(whole, placed), "polis")


def votes_needed(consultation: Consultation) -> int:
    """How many votes, passes included, give a participant a place on the map."""
    voted_on = np.count_nonzero(np.bincount(consultation.votes.statement))
    return int(np.clip(voted_on, 1, _VOTES_TO_BE_PLACED))


def _placed(consultation: Consultation) -> NDArray[np.bool_]:
    cast = np.bincount(consultation.votes.participant, minlength=len(consultation.participants))
    return cast >= votes_needed(consultation)


def _splitters(
    parts: list[Votes], shape: tuple[int, int], placed: NDArray[np.bool_]
) -> list[Splitter]:
    with task("Mapping opinions", len(parts)) as progress:

        def fit(votes: Votes) -> Splitter:
            splitter = Splitter.of(votes, shape, placed)
            progress.done += 1
            return splitter

        return in_threads(fit, parts)


def _named(labels: Labels, placed: NDArray[np.bool_]) -> Grouping:
    group = np.full(len(placed), NONE, np.int32)
    group[placed] = labels
    return Grouping(tuple(ascii_uppercase[: labels.max() + 1]), group)


def _positions(splitter: Splitter, placed: NDArray[np.bool_]) -> Floats:
    positions = np.full((len(placed), 2), np.nan)
    positions[placed] = splitter.positions.likely[:, :2]
    return frozen(positions)


def _plausible_counts(gaps: dict[int, float]) -> list[int]:
    """The numbers of groups to try: the most that are all well apart, then two, then the best."""
    in_two = gaps.get(2, 0)
    bar = np.clip(_NEARLY_AS_CLEAN * in_two, _VALLEY, _GULF)
    apart = [count for count, gap in gaps.items() if count > 2 and gap >= bar]
    two = [2] if in_two >= _BELL else []
    # Three equal camps have no one way of being split in two.
    best = [count for count, gap in gaps.items() if gap == max(gaps.values()) and gap >= _EVEN]
    return list(dict.fromkeys([*reversed(apart), *two, *best]))


def _stability(samples: list[Splitter], count: int, min_size: int, seed: int) -> float:
    # A group that only just reaches the minimum size may fall a little short in a sample.
    splits = [sample.split(count, (min_size + 1) // 2, seed) for sample in samples]
    agreement = [
        0 if one is None or other is None else adjusted_rand_index(one, other)
        for one, other in combinations(splits, 2)
    ]
    return float(np.mean(agreement))


def _doubt(splitter: Splitter, gap: float, stability: float) -> str | None:
    """Why a split should not be reported, if there is a reason."""
    # The samples overlap, so splits of pure noise agree a little; among few people, by luck, more.
    if stability < 0.2 + 1.5 / np.sqrt(splitter.agrees.shape[0]):
        return "any split of the participants changes with the sample of votes"
    if gap < (_BELL + _EVEN) / 2 and stability < 0.45:
        return _GRADUAL
    if gap < _VALLEY and splitter.readiness_correlation() > _ONLY_READINESS:
        return "participants differ only in how readily they agree"
    return None

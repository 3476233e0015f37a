"""Opinion groups: whether there are any, how many, who is in them and how far to trust them."""

from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from string import ascii_uppercase
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, Votes
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.landscape.clustering import Floats, Labels, adjusted_rand_index
from dissensus.landscape.group_count import VALLEY, Trial, choose_count
from dissensus.landscape.splitting import Splitter
from dissensus.progress import task
from dissensus.threads import in_threads

MIN_GROUP_SIZE = 10
MOST_GROUPS = len(ascii_uppercase)

_VOTES_TO_BE_PLACED = 7
_MOST_GROUPS_SOUGHT = 8
_SMALLEST_BLOC = 3
_VOTES_TO_SEE_GROUPS = 25  # with fewer, camps that are 30 points apart can drown in the noise
_SAMPLE_SHARE = 0.7
_MANY_VOTES = 300_000  # from here on, two samples measure stability well enough


@dataclass(frozen=True, eq=False)
class OpinionGroups:
    """Groups named A, B, ... With no distinct groups there are no names, and `reason` says why."""

    grouping: Grouping
    positions: Floats  # x and y per participant; NaN for those with too few votes to be placed
    origin: Literal["found", "requested", "polis"]
    stability: float | None = None  # adjusted Rand index between 70% samples of the votes
    separated: bool | None = None  # whether few people stand between any two groups
    reason: str | None = None
    too_few_votes: bool = False  # without groups: whether there may be some that cannot be seen
    alternatives: tuple[Grouping, ...] = ()  # with one group fewer, and with one more
    bloc: Grouping | None = None  # without groups: those who vote apart, but are too few to be one

    @property
    def names(self) -> tuple[str, ...]:
        return self.grouping.names

    @property
    def placed(self) -> NDArray[np.bool_]:
        """Which participants have a position on the map."""
        return np.asarray(~np.isnan(self.positions[:, 0]))

    def taking(self, people: Labels) -> Self:
        """For the participants at these positions."""

        def taken(grouping: Grouping) -> Grouping:
            return replace(grouping, group=grouping.group[people])

        return replace(
            self,
            grouping=taken(self.grouping),
            positions=frozen(self.positions[people]),
            alternatives=tuple(map(taken, self.alternatives)),
            bloc=self.bloc and taken(self.bloc),
        )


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
    tried = range(max(fewest, 2), min(most, MOST_GROUPS) + 1)
    with task("Looking for groups"):
        found = in_threads(lambda k: whole.split(k, min_size, seed), tried)
    splits = {k: split for k, split in zip(tried, found, strict=True) if split is not None}
    if count and count not in splits:
        raise InputError(
            f"The {placed.sum():,} participants with enough votes do not form "
            f"{count} groups of {min_size} or more",
            ("Ask for fewer groups, or lower ", Option("min_group_size")),
        )
    trial = cache(partial(_trial, whole, samples, min_size, seed))
    chosen = count or choose_count(whole, splits, trial, min_size)
    positions = _positions(whole, placed)
    if isinstance(chosen, str):
        nobody = Grouping((), np.full(len(placed), NONE, np.int32))
        bloc = _small_bloc(whole, samples, placed, min_size, seed)
        if bloc:
            size = bloc.sizes[0]
            chosen = (
                f"a bloc of {size} votes unlike the other {placed.sum() - size:,}, "
                f"but a group needs {min_size} members"
            )
        sparse = whole.votes_per_line() < _VOTES_TO_SEE_GROUPS or placed.sum() < 2 * min_size
        unseen = sparse and not bloc and len(placed) >= 2 * min_size
        return OpinionGroups(
            nobody, positions, "found", reason=chosen, too_few_votes=bool(unseen), bloc=bloc
        )
    neighbours = (splits[other] for other in (chosen - 1, chosen + 1) if other in splits)
    return OpinionGroups(
        _named(splits[chosen], placed),
        positions,
        "requested" if count else "found",
        trial(chosen).stability,
        separated=whole.separation(splits[chosen]) >= VALLEY,
        alternatives=tuple(_named(split, placed) for split in neighbours),
    )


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


def _small_bloc(
    whole: Splitter, samples: list[Splitter], placed: NDArray[np.bool_], min_size: int, seed: int
) -> Grouping | None:
    """Those who stand well apart from the rest, and would be a group but for its minimum size."""
    split = whole.split(2, _SMALLEST_BLOC, seed)
    if split is None or split.sum() >= min_size or whole.separation(split) < VALLEY:
        return None
    trial = partial(_trial, whole, samples, _SMALLEST_BLOC, seed)
    if choose_count(whole, {2: split}, trial, _SMALLEST_BLOC) != 2:
        return None
    return _named(split, placed).only(np.array([False, True]))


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


def _trial(whole: Splitter, samples: list[Splitter], min_size: int, seed: int, count: int) -> Trial:
    """A sample that cannot be split agrees with no other and predicts nothing."""
    # A group that only just reaches the minimum size may fall a little short in a sample.
    splits = [sample.split(count, (min_size + 1) // 2, seed) for sample in samples]
    agreement = [
        0 if one is None or other is None else adjusted_rand_index(one, other)
        for one, other in combinations(splits, 2)
    ]
    held_out_z = [
        0 if split is None else sample.held_out_z(split, whole)
        for sample, split in zip(samples, splits, strict=True)
    ]
    return Trial(float(np.mean(agreement)), float(np.mean(held_out_z)))

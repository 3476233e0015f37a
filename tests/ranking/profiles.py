"""Generated ballots, in a plain form that oracles can read without the product."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from hypothesis import strategies as st

import dissensus as ds

NAMES = "abcdefghijkl"


@dataclass(frozen=True)
class Profile:
    """Each ballot is a rank per item, lower being better and `None` a blank."""

    ballots: tuple[tuple[int | None, ...], ...]
    weights: tuple[int, ...]

    @property
    def items(self):
        return NAMES[: len(self.ballots[0])]

    @property
    def preferences(self):
        return ds.Preferences.from_ranks(self.ballots, self.items, weights=self.weights)

    @property
    def voters(self):
        """One set of (better, worse) pairs per voter, with weights spelled out as copies."""
        return [
            {
                (a, b)
                for a, rank_a in zip(self.items, ballot, strict=True)
                for b, rank_b in zip(self.items, ballot, strict=True)
                if rank_a is not None and rank_b is not None and rank_a < rank_b
            }
            for ballot, weight in zip(self.ballots, self.weights, strict=True)
            for _ in range(weight)
        ]


@dataclass(frozen=True)
class PairProfile:
    """Rows of (voter, first, second, outcome), which need not be transitive."""

    rows: tuple[tuple[int, str, str, int], ...]
    items: str

    @property
    def preferences(self):
        return ds.Preferences.from_pairs(self.rows, self.items)

    @property
    def voters(self):
        return [
            {(a, b)[::outcome] for who, a, b, outcome in self.rows if who == voter and outcome}
            for voter in sorted({row[0] for row in self.rows})
        ]


@st.composite
def profiles(draw, max_items=7, max_voters=7, blanks=True, min_items=1):
    """Noisy copies of one hidden order, since pure noise nearly always gives one tier."""
    hidden = draw(st.integers(min_items, max_items).flatmap(lambda n: st.permutations(range(n))))
    noise = draw(st.integers(0, 4))
    gaps = draw(st.sampled_from([0, 0, 1, 5])) if blanks else 0

    def rank(place):
        blank = gaps and draw(st.integers(0, 9)) < gaps
        return None if blank else 1 + place + draw(st.integers(0, noise))

    voters = draw(st.integers(1, max_voters))
    ballots = tuple(tuple(map(rank, hidden)) for _ in range(voters))
    weight = st.integers(1, draw(st.sampled_from([1, 4])))
    return Profile(ballots, tuple(draw(weight) for _ in range(voters)))


@st.composite
def pair_profiles(draw, max_items=6, max_voters=7):
    items = "".join(draw(st.permutations(NAMES[: draw(st.integers(2, max_items))])))
    outcomes = st.sampled_from([1] * draw(st.integers(1, 12)) + [0, -1])
    rows = tuple(
        (voter, a, b, draw(outcomes))
        for voter in range(draw(st.integers(1, max_voters)))
        for a, b in combinations(items, 2)
    )
    return PairProfile(rows, "".join(sorted(items)))


def every_tau(profile):
    """Each share of the voters below one half, and the points halfway between."""
    voters = len(profile.voters)
    return [Fraction(half_steps, 2 * voters) for half_steps in range(voters)]

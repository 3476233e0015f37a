"""Everything that a rule decides from, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dissensus.choosing.draw import Lottery
from dissensus.choosing.equal_shares import Outcome
from dissensus.choosing.greedy import Walk
from dissensus.choosing.limits import Limits
from dissensus.choosing.rule_names import Rule
from dissensus.data.about import About
from dissensus.data.answers import Positions
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals, Support
from dissensus.ranking.worth import Worth


@dataclass(frozen=True, eq=False)
class Contest:
    """`support` is there if the votes are counted as ballots, and not fitted as a panel's.

    `complete` says whether equal shares are raised to use the budget up.
    """

    about: About
    worth: Worth
    limits: Limits
    support: Support | None
    confidence: float
    complete: bool

    @cached_property
    def order(self) -> list[int]:
        """From the best down. Between equals the cheaper comes first, and then the lower id."""
        return in_order(self.worth.mean, self.limits, self.about.ids)

    @cached_property
    def candidates(self) -> list[int]:
        """The same, without those below the threshold."""
        return [item for item in self.order if self.limits.eligible[item]]

    @cached_property
    def places(self) -> Positions:
        """Per item, from 1. Equals share the best of their places."""
        return np.searchsorted(np.sort(-self.worth.mean), -self.worth.mean) + 1


def in_order(worth: Reals, limits: Limits, ids: Sequence[str]) -> list[int]:
    order: list[int] = np.lexsort((np.array(ids), limits.costs, -worth)).tolist()
    return order


@dataclass(frozen=True, slots=True)
class Shares:
    """How the method of equal shares ran.

    Attributes:
        initial: The budget over the number of voters.
        final: What each voter held in the run that decided.
        step: By how much it was raised each time, or `None` if it was not to be.
    """

    initial: float
    final: float
    step: float | None


@dataclass(frozen=True, eq=False)
class Decision:
    """Arrays follow the items."""

    rule: Rule
    picked: Mask
    probability: Reals
    close: Mask  # the close calls, in or out
    lottery: Lottery | None = None
    shares: Shares | None = None
    proved: bool = True
    walk: Walk | None = None  # under greedy and equal shares, what was refused and why
    outcome: Outcome | None = None  # under equal shares, the purchases

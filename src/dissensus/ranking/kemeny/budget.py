"""How much an exact search may spend."""

from dataclasses import dataclass, field
from math import inf
from time import monotonic


@dataclass
class Budget:
    """Seconds, or else work. A search that is limited by work alone always ends the same way.

    A unit of work is about a microsecond, reckoned from counts of steps and never from a clock.
    """

    seconds: float = inf
    work: float = inf
    spent: float = 0
    started: float = field(default_factory=monotonic)

    @property
    def seconds_left(self) -> float:
        return max(self.seconds - (monotonic() - self.started), 0)

    @property
    def work_left(self) -> float:
        return self.work - self.spent

    def spend(self, work: float) -> bool:
        """Take this much work, and say whether there was enough of it and of time."""
        self.spent += work
        return self.spent < self.work and self.seconds_left > 0


def simplex_step(rows: int) -> float:
    """The work in one step of the simplex method, as measured."""
    return 10 + rows / 100 + (rows / 400) ** 2

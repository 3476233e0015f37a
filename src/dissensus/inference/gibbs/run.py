"""Running a chain for as long as it needs."""

from typing import NamedTuple

import numpy as np

from dissensus import progress
from dissensus.inference.gibbs.chain import Chain, Draw
from dissensus.inference.gibbs.probit import Floats

_LARGEST_R_HAT = 1.05
_MOST_DOUBLINGS = 3
_LEAST_WARM_UP = 30
_PROBES = 1000


class Run(NamedTuple):
    kept: tuple[Draw, ...]
    sweeps: int
    r_hat: float

    @property
    def converged(self) -> bool:
        return self.r_hat <= _LARGEST_R_HAT


def run_until_converged(chain: Chain, draws: int, stride: int, rng: np.random.Generator) -> Run:
    """Keep every `stride`-th sweep. While the halves of the run differ, run twice as long again.

    The factors themselves are free to rotate, so the check looks at what users see: the leanings
    in some random cells.
    """
    rows, columns = (rng.integers(len(side), size=_PROBES) for side in chain.state[:2])
    warm_up = max(_LEAST_WARM_UP, draws * stride // 4)
    with progress.task("Inferring the missing votes", warm_up + draws * stride) as task:

        def advance(sweeps: int) -> Draw:
            for _ in range(sweeps):
                chain.sweep()
                task.done += 1
            return chain.state

        advance(warm_up)
        for doubling in range(_MOST_DOUBLINGS + 1):
            task.total = task.done + (draws * stride << doubling)
            kept = tuple(advance(stride << doubling) for _ in range(draws))
            trace = [np.vecdot(draw.participants(rows), draw.statements(columns)) for draw in kept]
            run = Run(kept, int(task.done), split_r_hat(np.array(trace)))
            if run.converged:
                break
    return run


def split_r_hat(trace: Floats) -> float:
    """Compare the two halves of a run (Gelman and others, 2013), pooled over the columns.

    It is near 1 when the halves differ by little beside the spread within each.
    """
    halves = trace[len(trace) % 2 :].reshape(2, len(trace) // 2, -1)
    between, within = halves.mean(1).var(0, ddof=1), halves.var(1, ddof=1).mean(0)
    return float(np.sqrt(1 - 1 / halves.shape[1] + np.mean(between / within)))

"""Consultations in two rounds, with a known cause for whatever changes."""

import numpy as np
import polars as pl

MOVED = 4
"""In the worlds with a shift, it is on this many statements, the first ones."""
CAUSE = 6
"""A camp with one cause differs from the rest on this many, the last ones."""


def two_rounds(world, rng, people=400, statements=30, seen=0.5):
    """A table of votes whose times are 1 and 2. Half the people come in each round."""
    late = np.arange(people) >= people // 2
    share = np.where(late & (world in ("other mix", "new camp")), 0.9, 0.3)
    camp = (rng.random(people) < share) & (late | (world != "new camp"))
    views = np.c_[np.where(camp, 1, -1), np.zeros(people)] + rng.normal(0, 0.3, (people, 2))
    loadings, base = rng.normal(0, 0.8, (2, statements)), rng.normal(0.3, 0.7, statements)
    loadings[:, :MOVED], base[:MOVED] = loadings[:, :MOVED] / 4, 1
    scores = views @ loadings + base + rng.normal(size=(people, statements))
    if world == "camp with one cause":
        cause = np.arange(statements) >= statements - CAUSE
        scores += 2.5 * np.outer(late & (rng.random(people) < 0.35), cause * -np.sign(base))
    shift = 1.6 * (np.arange(statements) < MOVED)
    voted = rng.random(scores.shape) < seen

    def log(cells, leaning, time):
        who, what = np.nonzero(cells)
        columns = who, what, np.where(leaning[cells] > 0, 1, -1), np.full(len(who), time)
        return pl.DataFrame(columns, ["participant", "statement", "vote", "timestamp"])

    rounds = [
        log(voted & ~late[:, None], scores, 1),
        log(voted & late[:, None], scores - shift * (world == "shift"), 2),
    ]
    if world == "second thoughts":
        rounds[1] = log(voted & ~late[:, None], scores - shift, 2)
    return pl.concat(rounds)


WORLDS = {
    "more of the same": "more evidence",
    "other mix": "different people",
    "new camp": "different people",
    "camp with one cause": "different people",
    "shift": "real shift",
    "second thoughts": "real shift",
}

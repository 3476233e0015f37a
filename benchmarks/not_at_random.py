"""`consult` where people were not asked at random, and where they were, against a known truth.

python -m benchmarks.not_at_random [WORLD ...]

Each world runs at its usual size and at others. The truth is the vote that everybody would cast.
"""

import sys

import numpy as np

import dissensus as ds
from benchmarks.harness import print_table
from tests.landscape import simulate

RUNS = 20
WORLDS = (
    *("late_camp", "brigade", "polite_passes", "surveyed", "noise", "weighted_noise"),
    *("at_random", "late_statements", "routed", "unanimous"),
)
SIZES = [
    {},
    {"people": 100, "statements": 30, "seen": 0.5},
    {"people": 1500, "statements": 100, "seen": 0.15},
    {"share": 0.1},
    {"share": 0.7},
    {"seen": 0.12},
    {"seen": 0.8},
]
HEADER = [
    *("World", "Intervals cover", "In groups", "Rank ranges cover", "Verdicts per run", "Wrong"),
    *("“In” per run", "Wrong", "Runs with a verdict", "Runs with an alarm"),
]


def row(name, scores):
    total = simulate.Score(*np.sum(scores, axis=0))
    mean = simulate.Score(*np.nanmean(scores, axis=0))
    return [
        name,
        *(f"{share:.1%}".replace("nan%", "–") for share in mean[:3]),
        f"{mean.verdicts:.1f}",
        f"{total.wrong / max(total.verdicts, 1):.1%}",
        f"{mean.inside:.1f}",
        f"{total.wrongly_inside / max(total.inside, 1):.1%}",
        f"{sum(score.verdicts > 0 for score in scores)} of {len(scores)}",
        f"{total.alarms:.0f} of {len(scores)}",
    ]


def scores_of(name, size):
    for rng in np.random.default_rng(15).spawn(RUNS):
        world = getattr(simulate, name)(rng, **size)
        top = len(world.consultation.statements) // 6
        yield simulate.judged(ds.consult(world.consultation, top=top), world)


def rows(names):
    for name in names:
        usual, *others = ([*scores_of(name, size)] for size in SIZES)
        yield row(name.replace("_", " ").capitalize(), usual)
        yield row("… at other sizes", [score for scores in others for score in scores])


if __name__ == "__main__":
    print_table(HEADER, rows(sys.argv[1:] or WORLDS))

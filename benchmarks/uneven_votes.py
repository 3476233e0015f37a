"""How often `rank`'s estimates are right when the votes are no simple random sample.

python -m benchmarks.uneven_votes [weights] [sides] [links] [blocks] [noise] [steadiness]
"""

import sys
from functools import partial
from unittest.mock import patch

import numpy as np

import dissensus as ds
from benchmarks.harness import DATA, ROOT, print_table
from dissensus.ranking.estimates import sample
from tests.ranking.simulate import (
    Record,
    brigaded,
    committees,
    favoured_side,
    leagues,
    record,
    surveyed,
)

RUNS = 40
HEADER = ["World", "Ranges", "Wins", "Shares", "Decided", "Wrong", "Wrong *in*", "False claim"]

WORLDS = {
    "weights": {
        "Survey weights": surveyed,
        "Survey weights, the heavy in a camp": partial(surveyed, camp=1.0),
        "Survey weights, 40 respondents": partial(surveyed, voters=40),
    },
    "sides": {
        "First wins 62%, sides at random": partial(favoured_side, listing="random"),
        "First wins 62%, in a fixed order": favoured_side,
        "First wins 62%, the weaker first": partial(favoured_side, listing="by merit", signal=0.3),
        "First wins 62%, one always first": partial(favoured_side, listing="baseline"),
        "First wins 86%, in a fixed order": partial(favoured_side, first_wins=0.86),
        "First wins 50%, in a fixed order": partial(favoured_side, first_wins=0.5),
    },
    "links": {
        **{
            f"Two committees, {links} links": partial(committees, links=links)
            for links in (0, 2, 10, 30, 50)
        },
        "Two committees who read all, 2 links": partial(committees, items=30, reviews=10),
        "Two committees who rank, 2 links": partial(committees, ranked=True),
        "Two who rank all, 2 links": partial(committees, items=30, reviews=10, ranked=True),
        "Six committees in a row, 2 links": partial(committees, piles=6, items=20, gap=0.5),
        **{f"Two leagues, {links} links": partial(leagues, links=links) for links in (2, 20)},
    },
    "blocks": {
        "15% copies": brigaded,
        "15% copies who are real people": partial(brigaded, real=True),
        "15% copies with a tenth changed": partial(brigaded, slips=0.1),
        "4% copies": partial(brigaded, share=0.04),
        "40% copies": partial(brigaded, share=0.4),
        "15% copies among 40 voters": partial(brigaded, voters=40),
    },
}
NOISE = {
    "Survey weights of mean 1.6": partial(surveyed, signal=0),
    "Survey weights of mean 1,600": partial(surveyed, signal=0, scale=1000),
    "First wins 62%, in a fixed order": partial(favoured_side, signal=0),
    "First wins 62%, one always first": partial(favoured_side, listing="baseline", signal=0),
    "Two committees, 2 links": partial(committees, gap=0),
    "Two leagues, 2 links": partial(leagues, gap=0),
    "15% copies": partial(brigaded, signal=0),
}


def cases(make, runs):
    return map(make, np.random.default_rng(2025).spawn(runs))


def worlds(group):
    for name, make in WORLDS[group].items():
        total = Record(*np.mean([record(case) for case in cases(make, RUNS)], axis=0))
        wrong_in = f"{total.wrong_in * RUNS:.0f} of {total.inside * RUNS:.0f}"
        shares = total.ranges, total.wins, total.shares, total.decided, total.wrong
        yield [name, *(f"{share:.1%}" for share in shares), wrong_in, f"{total.false_claim:.0%}"]


def noise(runs=100):
    for name, make in NOISE.items():
        counts = {"model": 0, "pairs": 0}
        for case in cases(make, runs):
            for route in counts:
                found = ds.estimate(case.preferences, top=5, route=route).standings
                counts[route] += bool(len(found.claims)) or not found.says_nothing
        yield [name, *(f"{count} of {runs}" for count in counts.values())]


def steadiness(seeds=10):
    """The draws use fixed random numbers. This is what others would change."""
    for path, top in [
        (ROOT / "examples" / "grant_panel.csv", 20),
        (DATA / "pairwise" / "llmfao.csv", 10),
        (DATA / "judged" / "human.csv", 5),
    ]:
        preferences, others = ds.read_preferences(path), []
        first = ds.estimate(preferences, top=top).standings
        for seed in range(1, seeds + 1):
            with patch.object(sample, "_SEED", seed):
                others.append(ds.estimate(preferences, top=top).standings)
        changed = [first[one.item].shortlist != one.shortlist for other in others for one in other]
        moved = np.abs([[other.low - first.low, other.high - first.high] for other in others])
        yield [f"`{path.name}`", len(first), f"{np.mean(changed):.1%}", f"{moved.mean():.2f}"]


if __name__ == "__main__":
    for part in sys.argv[1:] or [*WORLDS, "noise", "steadiness"]:
        if part == "noise":
            print_table(["Equal items", "A model claims", "Own votes claim"], noise())
        elif part == "steadiness":
            print_table(["Votes", "Items", "Verdicts changed", "Places moved"], steadiness())
        else:
            print_table(HEADER, worlds(part))

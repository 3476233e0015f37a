"""The first paper's studies of rankings: Table 1, the paths and the runtimes."""

from dataclasses import asdict
from timeit import repeat

import numpy as np
import polars as pl

from dissensus.data.limits import check_cells
from dissensus.data.preferences import Preferences
from dissensus.experiments import published_algorithms as published
from dissensus.experiments.studies.study import Rows, Study, Tables, means, varying
from dissensus.ranking.compare import compare
from dissensus.ranking.selective import selective
from dissensus.ranking.tally import Tally

_TABLE_1 = [
    "disagreement",
    "abstention",
    "tiers",
    "top_items",
    "drop_inversions",
    "flip_inversions",
]


def _comparison(preferences: Preferences, *, repeats: int = 100, seed: int = 0) -> Rows:
    methods = compare(preferences, repeats=repeats, seed=seed).methods
    return {"methods": [{"method": name, **each.flat} for name, each in methods.items()]}


def _table_1(tables: Tables) -> Tables:
    methods = tables["methods"]
    return {"table": means(methods, ["dataset", "method", *varying(methods, "repeats")], _TABLE_1)}


def _path(preferences: Preferences) -> Rows:
    path = selective(preferences)
    steps = [asdict(step) | {"tau": float(step.tau)} for step in path.steps]
    tiers = [
        {"tau": float(step.tau), "tier": place, "item": item}
        for step in path.steps
        for place, tier in enumerate(path.at(step.tau).tiers, 1)
        for item in sorted(tier)
    ]
    return {"steps": steps, "tiers": tiers}


def _runtime(*, items: int = 100, voters: int = 10, seed: int = 0) -> Rows:
    """Every pairwise preference is 1, 0 or -1 at random. All three start from the counts."""
    check_cells(voters * items, items)
    upper = np.triu(np.random.default_rng(seed).integers(-1, 2, (voters, items, items), np.int8), 1)
    weights = published.arc_weights(upper - upper.transpose(0, 2, 1))
    wins = (voters - weights.T).astype(np.int32, order="C")
    tally = Tally(tuple(map(str, range(items))), voters, wins, np.full_like(wins, voters))

    def each_from_scratch() -> object:
        taus = published.dissent_values(weights, voters)
        return [published.algorithm_1(weights, voters, tau) for tau in taus]

    def ours() -> object:
        path = selective(tally)
        return [path.at(step.tau) for step in path.steps]

    ways = {
        "Algorithm 1": each_from_scratch,
        "Algorithm 2": lambda: list(published.algorithm_2(weights, voters)),
        "dissensus": ours,
    }
    seconds = {name: min(repeat(work, number=1, repeat=3)) for name, work in ways.items()}
    return {"times": [{"algorithm": name, "seconds": time} for name, time in seconds.items()]}


def _mean_times(tables: Tables) -> Tables:
    times = means(tables["times"], ["voters", "items", "algorithm"], ["seconds"])
    return {
        "seconds": times.with_columns(
            ratio=pl.col("seconds") / pl.col("seconds").last().over("voters", "items")
        )
    }


COMPARISON = Study(_comparison, _table_1, ("preferences",))
PATH = Study(_path, lambda tables: {"steps": tables["steps"]}, ("preferences",))
RUNTIME = Study(_runtime, _mean_times)

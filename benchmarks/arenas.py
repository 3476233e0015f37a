"""Length control, shared prompts, categories and fragility; and arena-rank beside `rank`.

python -m benchmarks.arenas [length] [prompts] [categories] [real] [fragility] [agreement] [speed]
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import dissensus as ds
from benchmarks.harness import COMMAND, DATA, ROOT, peer_python, print_table, run_process
from tests.ranking import arenas

RUNS = 40


def worlds(runs=RUNS, **settings):
    return (arenas.arena(rng, **settings) for rng in np.random.default_rng(2024).spawn(runs))


def estimate(log, top=None, **reading):
    return ds.estimate(ds.read_preferences(log, **reading), top=top)


def scores(results):
    error, *covered = np.mean(results, axis=0)
    return [f"{error:.4f}", *(f"{share:.1%}" for share in covered)]


def length():
    items = arenas.names(20)
    for effect, votes in [(0.001, 3000), (1.5, 1000), (1.5, 3000), (1.5, 30_000)]:
        for name, control in [("As cast", ()), ("`--control length`", "length")]:
            results, orders, named = [], [], []
            for world in worlds(votes=votes, length=effect):
                found = estimate(world.log, control=control)
                results.append(arenas.accuracy(found, world.strengths, items))
                own = dict(zip(found.standings.items, found.rating.estimate, strict=True))
                orders.append(spearmanr([own[item] for item in items], world.strengths).statistic)
                named.append(any(one.favoured for one in found.controls.effects))
            order, seen = f"{np.mean(orders):.3f}", f"{sum(named)} of {RUNS}"
            yield [f"{effect:.1f}", f"{votes:,}", name, order, *scores(results), seen]


def prompts():
    items = arenas.names(20)
    for count in (20, 200):
        for name, ignore in [("Left out", "prompt"), ("Read", ())]:
            results = []
            for world in worlds(prompts=count):
                found = estimate(world.log, ignore=ignore)
                results.append(arenas.accuracy(found, arenas.over_prompts(world.strengths), items))
            yield [count, name, *scores(results)]


def pooled_and_separate(log, truths, items):
    by = estimate(log, by="category").by
    for name, truth in truths.items():
        own = estimate(log.filter(category=name).drop("category"))
        yield [arenas.accuracy(one, truth, items) for one in (own, by[name])]


def compared(name, results):
    separate, pooled = np.swapaxes(results, 0, 1)
    ratio = pooled[:, 0].mean() / separate[:, 0].mean()
    pairs = zip(scores(separate), scores(pooled), strict=True)
    return [name, *(" → ".join(pair) for pair in pairs), f"{ratio:.2f}"]


def categories():
    items = arenas.names(20)
    for name, settings in [
        ("Alike", {}),
        ("35 points apart", {"apart": 0.2}),
        ("100 points apart", {"apart": 0.6}),
        ("Alike but for 3 specialists", {"specialists": 3}),
    ]:
        results = []
        for world in worlds(15, votes=4000, categories=(10, 5, 3, 1, 1), **settings):
            truths = {f"topic {at}": each for at, each in enumerate(world.strengths)}
            results += pooled_and_separate(world.log, truths, items)
        yield compared(name, results)


def real():
    """The truth is a plain fit to all of a category's votes, the thinned ones included."""
    crowd = pl.read_csv(DATA / "judged" / "llmfao_crowd.csv").drop("^length.*$")
    everywhere = set.intersection(
        *({*of["left"], *of["right"]} for _, of in crowd.group_by("category"))
    )
    crowd = crowd.filter(pl.col("left").is_in(everywhere), pl.col("right").is_in(everywhere))
    three = pl.concat(
        pl.read_csv(DATA / "judged" / f"{name}.csv")
        .drop("battle")
        .with_columns(category=pl.lit(name))
        for name in ("human", "gpt-4", "gpt-3.5")
    )
    for name, log, side, shares, runs in [
        ("`llmfao_crowd`'s 13 prompts", crowd, "left", (0.15, 0.3, 0.5), 4),
        ("People, `gpt-4` and `gpt-3.5`", three, "model_a", (0.01, 0.04), 20),
    ]:
        items = sorted(everywhere if side == "left" else {*log[side]})
        truths = {key: arenas.plain_fit(of, items) for (key,), of in log.group_by("category")}
        for share in shares:
            results = []
            for rng in np.random.default_rng(2024).spawn(runs):
                results += pooled_and_separate(
                    log.filter(rng.random(len(log)) < share), truths, items
                )
            yield compared(f"{name}, {share:.0%} of the votes", results)


def fragility():
    for path in ("judged/human.csv", "judged/gpt-4.csv", "judged/llmfao_crowd.csv"):
        log = pl.read_csv(DATA / path)
        for top in (1, 5):
            found = estimate(log, top).fragility
            rest = estimate(log.filter(~pl.int_range(1, pl.len() + 1).is_in(found.rows)))
            rating = dict(zip(rest.standings.items, rest.rating.estimate, strict=True))
            confirmed = "yes" if rating[found.enters] > rating[found.leaves] else "no"
            yield [f"`{Path(path).stem}`", f"{len(log):,}", top, found.votes, confirmed]


def side_by_side(log, *penalty):
    """Each one's seconds, megabytes and ratings with their bounds, as whole processes."""
    control = ["--control", "length"] * ("length_a" in log.columns)
    peer = peer_python("arena-rank", "arena-rank==0.1.1")
    with tempfile.TemporaryDirectory() as folder:
        log.write_csv(path := Path(folder) / "log.csv")
        *ours, _ = run_process(
            [*COMMAND, "rank", path, *control, "--csv", out := path.with_stem("out")]
        )
        own = pl.read_csv(out).select("item", "^estimated_rating.*$")
        script = ROOT / "benchmarks" / "peers" / "arena_ratings.py"
        *theirs, said = run_process([peer, script, path, *penalty])
    other = np.array([json.loads(said)[item] for item in own["item"]])
    return (*ours, own[:, 1:].to_numpy()), (*theirs, other - other[:, 0].mean() + 1000)


def agreement():
    crowd = pl.read_csv(DATA / "judged" / "llmfao_crowd.csv").select(
        model_a="left",
        model_b="right",
        winner=pl.col("winner").replace({"left": "model_a", "right": "model_b"}),
        length_a="length_left",
        length_b="length_right",
    )
    invented = next(worlds(1, votes=30_000, length=1.5)).log
    for name, log, *penalty in [
        ("`human`", pl.read_csv(DATA / "judged" / "human.csv")),
        ("`llmfao_crowd`, length held equal", crowd.filter(pl.col("length_a") > 0)),
        ("Invented, length held equal", invented),
        ("The same, with its `reg=0`", invented, 0),
    ]:
        (*_, ours), (*_, theirs) = side_by_side(log, *penalty)
        inside = (theirs[:, 1] <= ours[:, 0]) & (ours[:, 0] <= theirs[:, 2])
        gap = np.abs(ours - theirs)[:, 0]
        yield [
            name,
            f"{inside.sum()} of {len(inside)}",
            f"{np.median(gap):.1f}",
            f"{gap.max():.1f}",
        ]


def speed():
    os.environ.pop("_RJEM_MALLOC_CONF", None)  # Polars set it here, and a user's shell has none
    log = next(worlds(1, items=130, votes=10**6, length=1.5)).log.drop("battle")
    plain = log.drop("length_a", "length_b")
    voters = np.random.default_rng(0).integers(10**5, size=len(log))
    for name, each in [
        ("Who won", plain),
        ("With 100,000 voters", plain.with_columns(voter=voters)),
        ("Length held equal", log),
    ]:
        runs = np.array([[one[:2] for one in side_by_side(each)] for _ in range(2)]).min(axis=0)
        times = (f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes in runs)
        yield [name, *times, *(f"{ratio:.2f}" for ratio in runs[0] / runs[1])]


if __name__ == "__main__":
    figures = ["Error", "Wins", "Ratings", "Ranges"]
    headers = {
        "length": ["Effect", "Votes", "Fit", "Order", *figures, "Effect found"],
        "prompts": ["Prompts", "Their column", *figures],
        "categories": ["Categories", *figures, "Ratio"],
        "real": ["Categories", *figures, "Ratio"],
        "fragility": ["Log", "Votes", "Top", "Dropped", "Confirmed"],
        "agreement": ["Log", "Inside its intervals", "Median gap", "Largest gap"],
        "speed": ["A million battles", "dissensus", "arena-rank", "Time", "Memory"],
    }
    for part in sys.argv[1:] or headers:
        print_table(headers[part], globals()[part]())

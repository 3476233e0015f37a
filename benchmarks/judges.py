"""A few people's votes with a machine judge, against the fit to all the people's votes.

python -m benchmarks.judges [arena] [llmfao] [spoilt] [ppi] [unseen] [simulated]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, ask_peer, peer_python, print_table
from tests.ranking import arenas

SIZES, RUNS = (300, 1000, 3000), 40
HEADER = ["Judge", "Votes", "People alone", "With it", "Ratio", "Wins", "Ratings", "Ranges"]


def read(name):
    return pl.read_csv(DATA / "judged" / f"{name}.csv")


def truth(people):
    items = sorted({*people[:, -3 if "model_a" in people.columns else 3]})
    return items, arenas.plain_fit(people, items)


def samples(people, votes, runs=RUNS):
    return [
        np.sort(rng.choice(len(people), votes, False))
        for rng in np.random.default_rng(2024).spawn(runs)
    ]


def both(log, judge, strengths, items):
    found = (ds.estimate(ds.read_preferences(log, judge=each)) for each in (None, judge))
    alone, helped = (arenas.accuracy(one, strengths, items) for one in found)
    return alone.error, *helped


def row(name, votes, results):
    alone, helped, *covered = np.mean(results, axis=0)
    errors = f"{alone:.4f}", f"{helped:.4f}", f"{helped / alone:.2f}"
    return [name, f"{votes:,}", *errors, *(f"{share:.1%}" for share in covered)]


def thinned(people, judges, runs=RUNS):
    items, strengths = truth(people)
    for name, make in judges.items():
        for votes in SIZES:
            each = zip(
                samples(people, votes, runs), np.random.default_rng(1).spawn(runs), strict=True
            )
            yield row(
                name, votes, [both(people[some], make(rng), strengths, items) for some, rng in each]
            )


def arena():
    logs = {name: ds.read_preferences(read(name)) for name in ("gpt-4", "gpt-3.5")}
    judges = {f"`{name}`": lambda _, log=log: log for name, log in logs.items()}
    return thinned(read("human"), judges | {"Both": lambda _: logs})


def llmfao():
    log = read("llmfao_gpt-4")
    return thinned(read("llmfao_crowd"), {"`llmfao_gpt-4`": lambda _: log}, 20)


def spoilt():
    log, kinds = read("gpt-4"), ("random", "reversed", "in love")
    return thinned(read("human"), {k: lambda rng, k=k: arenas.spoilt(rng, log, k) for k in kinds})


def simulated():
    for name, world, bias in [
        ("Close", {}, 0.1),
        ("Far", {}, 0.4),
        ("Close, 60 models", {"items": 60}, 0.1),
        ("Close, 6 models", {"items": 6}, 0.1),
        ("Far, 6 models", {"items": 6}, 0.4),
    ]:
        results = []
        for rng in np.random.default_rng(2024).spawn(RUNS):
            made = arenas.arena(rng, votes=20_000, **world)
            judge, items = arenas.judged(rng, made, bias=bias), arenas.names(len(made.strengths))
            results.append(both(made.log[:1000], judge, made.strengths, items))
        yield row(name, 1000, results)


def unseen():
    """Each model in turn loses all of the people's votes."""
    people = read("human")
    items, strengths = truth(people)
    for name in ("gpt-4", "gpt-3.5"):
        judge, held, widths, others = ds.read_preferences(read(name)), [], [], []
        for item, rank, some in zip(
            items, arenas.rankdata(-strengths), samples(people, 1000), strict=False
        ):
            log = people[some].filter(pl.col("model_a") != item, pl.col("model_b") != item)
            found = ds.estimate(ds.read_preferences(log, judge=judge)).standings
            held.append(found[item].low <= rank <= found[item].high)
            widths.append(found[item].high - found[item].low + 1)
            others.append(np.median(found.high - found.low + 1))
        yield [f"`{name}`", f"{sum(held)} of {len(held)}", np.mean(widths), np.mean(others)]


def ppi():
    """Both errors leave out the samples on which it fails."""
    for log, name in [("human", "gpt-4"), ("human", "gpt-3.5"), ("llmfao_crowd", "llmfao_gpt-4")]:
        people, judge = read(log), read(name)
        items, strengths = truth(people)
        for votes in SIZES:
            some, errors = samples(people, votes, 20), []
            for each, fit in zip(some, by_ppi(people, judge, items, some), strict=True):
                if fit is not None:
                    missed = arenas.wins(np.array(fit)) - arenas.wins(strengths)
                    ours = both(people[each], judge, strengths, items)[1]
                    errors.append((np.sqrt(np.mean(missed**2)), ours))
            theirs, ours = np.mean(errors, axis=0) if errors else (np.nan, np.nan)
            figures = f"{theirs:.4f}", f"{ours:.4f}", f"{ours / theirs:.2f}"
            yield [f"`{name}`", f"{votes:,}", f"{len(errors)} of {len(some)}", *figures]


def by_ppi(people, judge, items, some):
    a, b = judge.columns[1:3]
    first, second = (judge[side].to_numpy()[:, None] == np.array(items) for side in (a, b))
    points = [
        np.where(log["winner"] == a, 1, np.where(log["winner"] == b, 0, 0.5))
        for log in (people, judge)
    ]
    battle = np.searchsorted(judge["battle"], people["battle"])
    turned = (judge[a].gather(battle) != people[a]).to_numpy()
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            path := Path(folder) / "votes.npz",
            design=np.c_[(first * 1.0 - second)[:, 1:], np.ones(len(judge))],
            people=np.where(turned, 1 - points[0], points[0]),
            judge=points[1],
            battle=battle,
            samples=some,
        )
        return ask_peer(peer_python("ppi", "ppi-python"), "ppi_strengths.py", path)


if __name__ == "__main__":
    headers = {
        "ppi": ["Judge", "Votes", "Runs", "Prediction-powered", "dissensus", "Ratio"],
        "unseen": ["Judge", "Ranges that hold", "Their places", "The others' places"],
    }
    for part in sys.argv[1:] or ["arena", "llmfao", "spoilt", "simulated", *headers]:
        print_table(headers.get(part, HEADER), globals()[part]())

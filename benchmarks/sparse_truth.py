"""How often estimates from sparse votes are right, where the truth is known.

python -m benchmarks.sparse_truth [simulated] [real] [consult] [noise]
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.data.votes import Grouping
from tests.ranking import simulate

FLAWS = [None, "heavy tails", "polarising items", "two camps", "careless voters"]
PREFLIB = ["00006-00000003", "00009-00000001", "00012-00000001", "00015-00000007", "00052-00000070"]
HEADER = ["Votes", "Ranges cover", "Decided", "Wrong", "Shares cover", "Width", "False claim"]


def generators(runs):
    return np.random.default_rng(2024).spawn(runs)


def row(name, results):
    return [name, *(f"{mean:.1%}" for mean in np.mean(results, axis=0))]


def judged(case, top):
    found = ds.estimate(case.preferences, top=top)
    held = (found.shares.low <= case.shares + 1e-3) & (case.shares - 1e-3 <= found.shares.high)
    false_claim = (found.standings.claims.above & (case.shares <= 0.5)).any()
    pairs = ~np.eye(len(held), dtype=bool)
    width = (found.shares.high - found.shares.low)[pairs].mean()
    return *simulate.score(found.standings, case.truth), held[pairs].mean(), width, false_claim


def cases(name, make, top, runs=20):
    return row(name, [judged(make(rng), top) for rng in generators(runs)])


def simulated():
    for flaw in FLAWS:
        yield cases(f"Panel, {flaw or 'no flaw'}", partial(simulate.panel, flaw=flaw), 20)
    for flaw in FLAWS:
        yield cases(f"Arena, {flaw or 'no flaw'}", partial(simulate.arena, flaw=flaw), 10)
    yield cases("Arena, 5 voters", partial(simulate.arena, voters=5), 10)
    yield cases("Arena, 12 votes an item", partial(simulate.arena, items=100, votes=600), 10)
    yield cases("Arena, cyclic majorities", simulate.cyclic_arena, 5)


def smartvote():
    return pl.read_csv(DATA / "smartvote2023" / "candidates_reactions.csv").to_numpy()[:, 1:]


def real():
    thin = partial(simulate.thinned, scores=smartvote(), hidden=0.85)
    yield cases("`smartvote2023` as ratings, 85% hidden", thin, 10)
    for name in PREFLIB:
        ballots = ds.read_preferences(DATA / "preflib" / f"{name}.soc")
        scores = np.repeat(ballots.answers.scores, ballots.weights, axis=0)
        thin = partial(simulate.thinned, scores=scores, hidden=0.6, build=ds.Preferences.from_ranks)
        yield cases(f"PrefLib {name}, 60% hidden", thin, min(10, len(ballots.items) // 3))


def consult():
    votes = np.where(smartvote() > 0.5, 1.0, -1.0)
    truth = (votes > 0).mean(axis=0)
    party = Grouping.from_labels(pl.read_csv(DATA / "smartvote2023" / "candidates.csv")["list"])
    for name, attributes in {"votes alone": {}, "with parties": {"party": party}}.items():
        results = []
        for rng in generators(20):
            seen = ds.Consultation.from_matrix(
                np.where(rng.random(votes.shape) < 0.15, votes, np.nan)
            )
            found = ds.consult(replace(seen, attributes=attributes), top=10).standings
            false_claim = (found.claims.above & (truth[:, None] <= truth)).any()
            results.append([*simulate.score(found, truth), false_claim])
        *figures, false_claims = row(f"`consult` on `smartvote2023`, 85% hidden, {name}", results)
        yield [*figures, "", "", false_claims]


def noise():
    def coins(rng):
        votes = rng.choice([-1, 1, np.nan], (60, 20))
        return ds.consult(ds.Consultation.from_matrix(votes), top=5)

    def ranked(make, route, rng):
        return ds.estimate(make(rng, signal=0).preferences, top=5, route=route)

    panel = partial(simulate.panel, items=50, reviewers=15)
    for name, run, runs in [
        ("Panel", partial(ranked, panel, "model"), 200),
        ("Arena", partial(ranked, simulate.arena, "model"), 200),
        ("Arena, each pair's own votes", partial(ranked, simulate.arena, "pairs"), 200),
        ("Consultation", coins, 50),
    ]:
        found = (run(rng).standings for rng in generators(runs))
        silent = sum(one.says_nothing and not len(one.claims) for one in found)
        yield [name, f"{silent} of {runs}"]


if __name__ == "__main__":
    parts = {"simulated": simulated, "real": real, "consult": consult, "noise": noise}
    for part in sys.argv[1:] or parts:
        header = ["Pure noise", "Runs that claim nothing"] if part == "noise" else HEADER
        print_table(header, parts[part]())

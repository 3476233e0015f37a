"""The slate, the themes and their cost.

python -m benchmarks.council seats|parties|purity [ENCODER]|speed
"""

import sys
import time
from dataclasses import replace
from importlib import import_module

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.consult_scale import large_consultation
from benchmarks.group_stability import POLIS
from benchmarks.harness import DATA, print_table
from benchmarks.party_truth import smartvote
from benchmarks.prediction import REMESH
from dissensus.data.consultation import Statement
from tests.landscape.simulate import thinned

ENGLISH = ["seattle", "bg2050", "farmland", "bowling-green", "civic-ai-2026"]
SHARES = np.array([0.6, 0.25, 0.15])


def slate_of(votes):
    return [int(id_) for id_ in ds.consult(votes, slate=10).slate.statements]


def most_counted(votes):
    cast = votes.votes
    agree = np.bincount(cast.statement, cast.value > 0, len(votes.statements))
    return np.argsort(-agree / np.bincount(cast.statement), kind="stable")[:10]


def seats(runs=20):
    """Each of 60 statements belongs to one of three camps."""
    rng, rows = np.random.default_rng(19), []
    camp, owner = np.repeat(range(3), (600 * SHARES).astype(int)), np.arange(60) % 3
    for own, others in [(1, 0), (0.95, 0.05), (0.9, 0.1), (0.85, 0.15), (0.8, 0.2)]:
        chance, ours, counted = np.where(camp[:, None] == owner, own, others), [], []
        for _ in range(runs):
            votes = thinned(np.where(rng.random(chance.shape) < chance, 1.0, -1.0), 0.2, rng)
            ours.append(np.bincount(owner[slate_of(votes)], minlength=3))
            counted.append(np.bincount(owner[most_counted(votes)], minlength=3))
        fair = np.all(abs(np.array(ours) - 10 * SHARES) <= 1, axis=1).sum()
        means = (", ".join(f"{n:.1f}" for n in np.mean(each, axis=0)) for each in (ours, counted))
        rows.append([f"{own:.0%}, {others:.0%}", f"{fair} of {runs}", *means])
    print_table(["Agree: own, others'", "Within one seat", "Seats", "By counting"], rows)


def parties(runs=30):
    (matrix, party), rng = smartvote(), np.random.default_rng(19)
    questions = pl.read_csv(DATA / "smartvote2023" / "questions.csv")["question_EN"]
    large = [party.group == at for at in np.flatnonzero(party.sizes >= 25)]

    def worst(chosen):
        return min(np.sum(matrix[own][:, chosen] > 0, axis=1).mean() for own in large)

    rows = []
    for name, details in {"No": (), "Yes": tuple(map(Statement, questions))}.items():
        full = worst(slate_of(replace(ds.Consultation.from_matrix(matrix), details=details)))
        hidden = [replace(thinned(matrix, 0.15, rng), details=details) for _ in range(runs)]
        slates = [ds.consult(votes, slate=10).slate for votes in hidden]
        chosen = [list(map(int, slate.statements)) for slate in slates]
        ours = np.array(list(map(worst, chosen)))
        counted = np.mean([worst(most_counted(votes)) for votes in hidden])
        truth = [np.sum(matrix[:, each] > 0, axis=1).mean() for each in chosen]
        excess = np.mean([slate.served for slate in slates]) - np.mean(truth)
        figures = [f"{x:.2f} ({x / full:.0%})" for x in (ours.mean(), ours.min(), counted)]
        rows.append([name, f"{full:.2f}", *figures, f"{excess:+.2f}"])
    header = ["Texts", "Nothing hidden", "85% hidden", "Worst run", "Counting", "Error of `served`"]
    print_table(header, rows)


def with_random_votes(texts, rng):
    """So that only the texts can tell the conversations apart."""
    votes = ds.Consultation.from_matrix(rng.choice([-1.0, 1.0], (20, len(texts))))
    return replace(votes, details=tuple(map(Statement, texts)))


def purity(encoder=None, runs=10):
    """Each run leaves out a random twentieth of the statements. "Other" counts as a theme."""
    folders, rng, rows = [DATA / "polis" / name for name in ENGLISH], np.random.default_rng(19), []
    pools = {
        "As read": [ds.read_consultation(folder).texts for folder in folders],
        "Rejected ones too": [
            ds.read_consultation(folder, all_statements=True).texts for folder in folders
        ],
    }
    for name, pool in pools.items():
        texts = np.array([text for each in pool for text in each], object)
        source, scores = np.repeat(range(len(pool)), list(map(len, pool))), []
        for run in range(4 if encoder else 1 + runs):
            kept = rng.random(len(texts)) >= 0.05 * bool(run)
            themes = ds.consult(with_random_votes(texts[kept], rng), encoder=encoder).themes
            members = [source[kept][list(map(int, theme.statements))] for theme in themes]
            scores.append((sum(np.bincount(m).max() for m in members) / kept.sum(), len(themes)))
        (whole, count), *rest = scores
        spread = [score for score, _ in rest]
        largest = np.bincount(source).max() / len(source)
        figures = f"{whole:.3f}", f"{np.mean(spread):.3f} ({min(spread):.3f}–{max(spread):.3f})"
        rows.append([name, f"{len(texts):,}", count, *figures, f"{largest:.2f}"])
    print_table(["Statements", "Number", "Themes", "Purity", "On subsets", "One theme"], rows)


def speed():
    """Within `ds.consult`, after reading: the share is smaller for the whole command."""
    module, rng, spent = import_module("dissensus.landscape.consult"), np.random.default_rng(0), []
    with_digest = module.with_digest

    def timed(*arguments):
        start, result = time.perf_counter(), with_digest(*arguments)
        spent.append(time.perf_counter() - start)
        return result

    module.with_digest = timed
    sets = {name: ds.read_consultation(DATA / "polis" / name) for name in POLIS}
    sets |= {name: ds.read_consultation(DATA / "remesh" / name) for name in REMESH[:1]}
    real = [text for votes in sets.values() for text in votes.texts if text and text.isascii()]
    texts = (" ".join(real[at] for at in pair) for pair in rng.choice(len(real), (4400, 2)))
    ids = (tuple(map(str, range(count))) for count in (54_000, 4_400))
    large = ds.Consultation(*ids, large_consultation(), tuple(map(Statement, texts)))
    rows = []
    for name, votes in (sets | {"simulated, 54,000 × 4,400": large}).items():
        runs = []
        for _ in range(1 if votes is large else 3):
            start = time.perf_counter()
            ds.consult(votes)
            runs.append((time.perf_counter() - start - spent[-1], spent[-1]))
        rest, added = np.min(runs, axis=0)
        rows.append([name, f"{rest:.2f} s", f"{added:.3f} s", f"{added / rest:.0%}"])
    print_table(["Set", "The rest of `consult`", "Slate, themes and profiles", "Added"], rows)


if __name__ == "__main__":
    {each.__name__: each for each in (seats, parties, purity, speed)}[sys.argv[1]](*sys.argv[2:])

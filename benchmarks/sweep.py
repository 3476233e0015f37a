"""Every command and its library call, on a small input, a usual one and ten times that.

    python -m benchmarks.sweep [JOB ...]

Inputs are invented afresh on each run. Both ways read the file and write a page, or a table where
there is no page. The command is timed as a whole process; the library call after a small call
has loaded the code.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.consult_scale import large_consultation
from benchmarks.harness import COMMAND, best_seconds, print_table, run_process
from benchmarks.selective import noisy_ranks

TINY_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
WORDS = np.array("thanks lovely helpful fine okay odd silly awful stupid hateful".split())  # noqa: SIM905


def ballots(folder, voters, rng):
    ranks = noisy_ranks(voters, 30, noise=0.15, seed=rng)
    table = pl.DataFrame(ranks, [f"item {n}" for n in range(30)]).with_row_index("voter")
    table.write_csv(folder / "votes.csv")


def battles(folder, rows, rng):
    strength, first = rng.normal(size=60), rng.integers(60, size=rows)
    second = (first + rng.integers(1, 60, rows)) % 60
    lead = strength[first] - strength[second] + rng.logistic(size=rows)
    winner = np.select([lead > 0.4, lead < -0.4], ["model_a", "model_b"], "tie")
    judge = rng.integers(rows // 10, size=rows)
    columns = {"model_a": first, "model_b": second, "winner": winner, "judge": judge}
    pl.DataFrame(columns).write_csv(folder / "votes.csv")


def arena(folder, rows, rng):
    """Battles with lengths and categories, and a machine judge's verdicts on twice as many."""
    battles(folder, 2 * rows, rng)
    log = pl.read_csv(folder / "votes.csv").with_row_index("battle")
    lengths = {f"length_{side}": rng.integers(50, 900, len(log)) for side in "ab"}
    log = log.with_columns(**lengths, category=pl.Series(rng.choice([*"abcde"], len(log))))
    log.head(rows).write_csv(folder / "votes.csv")
    slips = pl.when(pl.Series(rng.random(len(log)) < 0.2)).then(pl.lit("model_a"))
    log.drop("judge").with_columns(winner=slips.otherwise("winner")).write_csv(folder / "judge.csv")


def panel(folder, proposals, rng):
    """Four reviews for each proposal, and twenty for each reviewer."""
    item, reviewers = np.repeat(np.arange(proposals), 4), max(proposals // 5, 4)
    who = np.concatenate([rng.choice(reviewers, 4, replace=False) for _ in range(proposals)])
    score = rng.normal(5, 1.5, proposals)[item] + rng.normal(size=reviewers)[who]
    score = np.rint(rng.normal(score)).clip(1, 9)
    cost = 500 * rng.integers(4, 40, proposals)[item]
    columns = {"reviewer": who, "proposal": item, "cost": cost, "score": score}
    pl.DataFrame(columns).write_csv(folder / "votes.csv")


def city(folder, voters, rng):
    """Each voter approves five of 100 projects."""
    liking = rng.normal(size=100) + rng.gumbel(size=(voters, 100))
    lines = ["META", "key;value", "budget;1000000", "vote_type;approval"]
    lines += ["PROJECTS", "project_id;cost"]
    lines += [f"{at};{1000 * cost}" for at, cost in enumerate(rng.integers(5, 100, 100))]
    lines += ["VOTES", "voter_id;vote"]
    liked = np.argpartition(-liking, 5)[:, :5].astype(str).tolist()
    lines += [f"{at};{','.join(ballot)}" for at, ballot in enumerate(liked)]
    (folder / "votes.csv").write_text("\n".join(lines))


def consultation(folder, votes, rng):
    cast = large_consultation(votes // 20, 200, votes, seed=rng)
    columns = {"participant": cast.participant, "statement": cast.statement, "vote": cast.value}
    pl.DataFrame(columns).write_csv(folder / "votes.csv")
    pl.DataFrame(columns).select("participant", pl.col("statement").reverse()).write_csv(
        folder / "pairs.csv"
    )


def town(folder, votes, rng):
    """A consultation with times, texts, ages and a census."""
    consultation(folder, votes, rng)
    times = np.datetime64("2026-01-01T00:00") + rng.integers(30 * 24 * 60, size=votes)
    cast = pl.read_csv(folder / "votes.csv").with_columns(timestamp=pl.Series(times.astype(str)))
    cast.write_csv(folder / "votes.csv")
    people, ages = cast["participant"].unique(), ["young", "middle", "old"]
    texts = map(" ".join, rng.choice(WORDS, (200, 6)))
    for name, columns in {
        "participants": {"participant": people, "age": rng.choice(ages, len(people))},
        "statements": {"statement": range(200), "text": list(texts)},
        "census": {"attribute": ["age"] * 3, "group": ages, "share": [0.2, 0.3, 0.5]},
    }.items():
        pl.DataFrame(columns).write_csv(folder / f"{name}.csv")


def attributes(folder, count, rng):
    consultation(folder, 30_000, rng)
    people = pl.read_csv(folder / "votes.csv")["participant"].unique()
    columns = {f"a{n}": rng.choice([*"abcde"][: 2 + n % 4], len(people)) for n in range(count)}
    pl.DataFrame({"participant": people, **columns}).write_csv(folder / "participants.csv")


def classes(folder, items, rng):
    """Five labels for each item, out of six classes."""
    crowd(folder, items, rng)
    labels = pl.read_csv(folder / "votes.csv")
    careful = rng.random(len(labels)) < rng.uniform(0.4, 0.95, 50)[labels["rater"]]
    said = np.where(careful, rng.integers(6, size=items).repeat(5), rng.integers(6, size=5 * items))
    labels.with_columns(label=np.array([*"uvwxyz"])[said]).write_csv(folder / "votes.csv")


def crowd(folder, items, rng):
    """Five labels for each item, and a text whose words follow its truth."""
    truth, readiness = rng.normal(size=items), rng.normal(0, 0.5, 50)
    item = np.repeat(np.arange(items), 5)
    rater = (np.repeat(rng.integers(50, size=items), 5) + np.tile(np.arange(5) * 7, items)) % 50
    yes = truth[item] + readiness[rater] + rng.normal(size=len(item)) > 0
    pl.DataFrame({"item": item, "rater": rater, "label": np.where(yes, "Yes", "No")}).write_csv(
        folder / "votes.csv"
    )
    words = WORDS[
        np.rint(4.5 + 2 * truth[:, None] + rng.normal(0, 2, (items, 8))).clip(0, 9).astype(int)
    ]
    pl.DataFrame({"item": np.arange(items), "text": list(map(" ".join, words))}).write_csv(
        folder / "texts.csv"
    )


def plan(folder, votes, rng):
    consultation(folder, votes, rng)
    (folder / "plan.toml").write_text(
        '[datasets.mine]\nkind = "consultation"\npath = "votes.csv"\n'
        '[experiments.mine]\nstudy = "audit"\ndataset = "mine"\nmodel = ["bayes", "mean"]\n'
    )


def paged(compute):
    return lambda folder: ds.write_page(compute(folder / "votes.csv"), folder / "page.html")


def infer(folder):
    pairs = pl.read_csv(folder / "pairs.csv")
    cells = ds.infer(ds.read_consultation(folder / "votes.csv")).cells(*pairs)
    pairs.with_columns(probability=cells.probability).write_csv(folder / "out.csv")


def train(file):
    annotations = ds.read_labels(file, texts=file.with_name("texts.csv"))
    return ds.train(annotations, recipe=ds.Recipe(TINY_ENCODER, epochs=1))


def bench(folder):
    ds.write_bench(ds.bench(plan=folder / "plan.toml", out=tempfile.mkdtemp(dir=folder)))


class Job(NamedTuple):
    invent: Callable
    unit: str
    sizes: tuple[int, int]  # small and usual
    arguments: str
    library: Callable


PAGE = "{0}/votes.csv --html {0}/page.html"


def job(command, invent, unit, sizes, **options):
    """The same options for the command and for its function. A name ending in .csv is a file."""
    function = getattr(ds, command.removesuffix("s"))

    def given(folder):
        return {k: f"{folder}/{v}" if str(v).endswith(".csv") else v for k, v in options.items()}

    flags = (f"--{name}" + f" {v}" * (v is not True) for name, v in given("{0}").items())
    library = paged(lambda file: function(file, **given(file.parent)))
    return Job(invent, unit, sizes, " ".join([command, PAGE, *flags]), library)


TOWN = {"participants": "participants.csv", "statements": "statements.csv"}
JOBS = {
    "rank": job("rank", ballots, "voters × 30 items", (10, 20_000)),
    "rank, sparse": job("rank", battles, "battles", (500, 50_000)),
    "rank --control": job("rank", arena, "battles", (500, 50_000), control="length"),
    "rank --judge": job("rank", arena, "battles", (500, 50_000), judge="judge.csv"),
    "rank --by": job("rank", arena, "battles", (500, 50_000), by="category"),
    "rank, panel": job("rank", panel, "proposals", (30, 500), top=10),
    "compare": job("compare", ballots, "voters × 30 items", (10, 20_000)),
    "choose --top": job("choose", panel, "proposals", (30, 500), top=10),
    "choose --budget": job("choose", panel, "proposals", (30, 500), budget=200_000),
    "choose, lottery": job("choose", panel, "proposals", (30, 500), budget=200_000, rule="lottery"),
    "choose, equal shares": job("choose", city, "voters", (100, 10_000), rule="equal-shares"),
    "consult": job("consult", consultation, "votes", (1000, 25_000)),
    "consult, attributes": job(
        "consult", attributes, "attributes", (2, 50), participants="participants.csv"
    ),
    "consult --slate": job("consult", town, "votes", (1000, 25_000), **TOWN, slate=10),
    "consult --population": job(
        "consult", town, "votes", (1000, 25_000), **TOWN, population="census.csv"
    ),
    "consult --since": job("consult", town, "votes", (1000, 25_000), **TOWN, since="2026-01-20"),
    "infer": Job(
        consultation,
        "votes",
        (1000, 25_000),
        "infer {0}/votes.csv --pairs {0}/pairs.csv --csv {0}/out.csv",
        infer,
    ),
    "audit": job("audit", consultation, "votes", (1000, 10_000)),
    "labels": job("labels", crowd, "items × 5 labels", (100, 10_000), evaluate=True),
    "labels --classes": job(
        "labels", classes, "items × 5 labels", (100, 10_000), classes=True, evaluate=True
    ),
    "train": Job(
        crowd,
        "texts, 1 epoch",
        (40, 200),
        f"train {PAGE} --texts {{0}}/texts.csv --encoder {TINY_ENCODER} --epochs 1",
        paged(train),
    ),
    "bench": Job(
        plan, "votes, 2 cells", (1000, 10_000), "bench --plan {0}/plan.toml --out {0}/out", bench
    ),
    "inspect": Job(
        battles,
        "battles",
        (500, 200_000),
        "inspect {0}/votes.csv",
        lambda folder: ds.inspect(folder / "votes.csv"),
    ),
}


def measure(name):
    task, rng = JOBS[name], np.random.default_rng()
    small, usual = task.sizes
    commands, calls = [], []
    for size in (small, usual, 10 * usual):
        with tempfile.TemporaryDirectory() as scratch:
            task.invent(folder := Path(scratch), size, rng)
            if size == small:
                task.library(folder)
            calls.append(best_seconds(lambda: task.library(folder), 1))
            seconds, megabytes, _ = run_process(
                [*COMMAND, *(part.format(folder) for part in task.arguments.split())]
            )
            commands.append(seconds)
    timings = (" / ".join(f"{each:.2f}" for each in times) for times in (commands, calls))
    growth = " / ".join(f"{times[2] / times[1]:.1f}×" for times in (commands, calls))
    return [
        f"`{name}`",
        f"{small:,} / {usual:,} / {10 * usual:,} {task.unit}",
        *timings,
        growth,
        f"{megabytes:,.0f} MB",
    ]


if __name__ == "__main__":
    header = ["Job", "Sizes", "Command, s", "Library, s", "Ten times the input", "Peak"]
    print_table(header, map(measure, sys.argv[1:] or JOBS))

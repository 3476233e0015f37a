"""One invented result of each kind, whose names have 60 letters and differ only in the last."""

from functools import cache

import numpy as np
import polars as pl

import dissensus as ds


def long(number, noun="project"):
    return f"The {noun} with a name that only differs at its end".ljust(56, "x") + f" {number:03}"


def table(rows, *header):
    return pl.DataFrame(rows, schema=header, orient="row")


def ballots(items=14):
    noise = np.random.default_rng(0).normal(0, 1.5, (9, items))
    return ds.Preferences.from_ratings(noise - np.arange(items), map(long, range(items)))


def reviews():
    rng = np.random.default_rng(0)
    rows = [
        (f"r{voter}", long(item), round(item / 10 + rng.normal()))
        for item in range(70)
        for voter in rng.choice(14, 4, replace=False)
    ]
    return table(rows, "reviewer", "proposal", "score")


def consultation():
    rng = np.random.default_rng(0)
    rows = [
        (
            who,
            what,
            1 if (who % 2 == what % 2 or what < 3) != (rng.random() < 0.1) else -1,
            long(what, "statement"),
        )
        for who in range(360)
        for what in np.flatnonzero(rng.random(33) < 0.6).tolist()
    ]
    wards = table([(who, f"Ward {1 + who // 30}") for who in range(360)], "participant", "ward")
    return ds.read_consultation(
        table(rows, "participant", "statement", "vote", "text"), participants=wards
    )


def ratings():
    rng = np.random.default_rng(0)
    rows = [
        (long(item), f"r{rater}", "yes" if rng.random() < item / 70 else "no")
        for item in range(70)
        for rater in range(8)
    ]
    return table(rows, "item", "rater", "label")


def classes():
    rng = np.random.default_rng(0)
    rows = [
        (
            long(item),
            f"r{rater}",
            long(item % 4 if rng.random() < 0.6 else rng.integers(4), "class"),
        )
        for item in range(60)
        for rater in range(5)
    ]
    return table(rows, "item", "rater", "label")


def funding(**options):
    rows = [(long(item), 1000 * (5 + item % 7), long(item % 2, "track")) for item in range(70)]
    return ds.choose(reviews(), about=table(rows, "proposal", "cost", "track"), **options)


def survey():
    rng = np.random.default_rng(0)
    scores = rng.normal(-np.arange(5), 1.5, (80, 5))
    return ds.Preferences.from_ratings(scores, map(long, range(5)), weights=rng.uniform(1, 3, 80))


def battles():
    rng = np.random.default_rng(0)
    rows = [
        (
            *(long(one, "model"), long(other, "model")),
            "model_a" if rng.logistic() < (other - one) / 3 + 0.4 else "model_b",
            long(battle % 3, "category"),
        )
        for battle in range(900)
        for one, other in [rng.choice(8, 2, replace=False)]
    ]
    return table(rows, "model_a", "model_b", "winner", "category")


MAKERS = {
    "rank": lambda: ds.rank(ballots(), ranges=True),
    "estimates": lambda: ds.rank(reviews(), top=10),
    "rule": lambda: ds.rank(ballots(), "borda"),
    "strict": lambda: ds.rank(ballots(), "strict-selective"),
    "compare": lambda: ds.compare(ballots(), repeats=2),
    "consult": lambda: ds.consult(consultation(), top=5, slate=4),
    "audit": lambda: ds.audit(consultation(), ["mean", "cf-prop"], splits=1),
    "labels": lambda: ds.label(ratings(), panels=2),
    "classes": lambda: ds.label(classes(), panels=2),
    "choose": lambda: funding(budget=90_000),
    "lottery": lambda: funding(top=10, rule="lottery"),
    "weighted": lambda: ds.rank(survey()),
    "leaderboard": lambda: ds.rank(battles(), by="category"),
}


@cache
def result(kind):
    return MAKERS[kind]()

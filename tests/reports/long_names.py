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


MAKERS = {
    "rank": lambda: ds.rank(ballots(), ranges=True),
    "estimates": lambda: ds.rank(reviews(), top=10),
    "rule": lambda: ds.rank(ballots(), "borda"),
    "strict": lambda: ds.rank(ballots(), "strict-selective"),
    "compare": lambda: ds.compare(ballots(), repeats=2),
    "consult": lambda: ds.consult(consultation(), top=5),
    "audit": lambda: ds.audit(consultation(), ["mean", "cf-prop"], splits=1),
    "labels": lambda: ds.label(ratings(), panels=2),
}


@cache
def result(kind):
    return MAKERS[kind]()

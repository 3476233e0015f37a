"""Invented arena logs, as frames, with what sways their voters planted in them."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit
from scipy.stats import rankdata

from tests.ranking.simulate import matchups, names

POINTS = 400 / np.log(10)
_ANSWERS = 0.6  # the spread of one model's answers from prompt to prompt, in log-odds


class Arena(NamedTuple):
    log: pl.DataFrame
    strengths: np.ndarray  # in log-odds; with categories, a row for each
    first: np.ndarray
    second: np.ndarray
    merit: np.ndarray  # what the two answers of each battle add to the first one's lead


def verdicts(rng, lead, ties=0.3):
    """Ties are commonest between equals, and leave the expected points as the log-odds say."""
    points, chance = expit(lead), rng.random(len(lead))
    tie = 4 * ties * points * (1 - points)
    return np.where(
        chance < points - tie / 2, "model_a", np.where(chance < points + tie / 2, "tie", "model_b")
    )


def arena(
    rng,
    *,
    items=20,
    votes=3000,
    spread=0.6,
    length=0.0,
    prompts=0,
    categories=(),
    apart=0.0,
    specialists=0,
):
    """Weaker models write more if `length` has an effect. With `prompts`, each answer recurs.

    `categories` are their shares of the votes. A model's strength in one is `apart` from its usual,
    and each of the `specialists` is far stronger in one.
    """
    usual = spread * rng.normal(size=items)
    first, second = matchups(rng, items, votes, unevenness=0.4)
    item, votes = np.array(names(items)), len(first)
    log = {"battle": np.arange(votes), "model_a": item[first], "model_b": item[second]}
    strengths, category = usual[None], np.zeros(votes, int)
    if len(categories):
        strengths = usual + apart * rng.normal(size=(len(categories), items))
        strengths[np.arange(specialists) % len(categories), np.arange(specialists)] += 1.2
        category = rng.choice(len(categories), votes, p=np.divide(categories, sum(categories)))
        log["category"] = [f"topic {each}" for each in category]
    merit = np.zeros(votes)
    if prompts:
        log["prompt"], answer = (
            rng.integers(prompts, size=votes),
            _ANSWERS * rng.normal(size=(prompts, items)),
        )
        merit = answer[log["prompt"], first] - answer[log["prompt"], second]
    lead = strengths[category, first] - strengths[category, second] + merit
    if length:
        wordy = 0.5 * rng.normal(size=items) - 0.4 * usual
        a, b = (
            np.exp(6 + wordy[side] + 0.4 * rng.normal(size=votes)).round()
            for side in (first, second)
        )
        log |= {"length_a": a, "length_b": b}
        lead += length * (a - b) / (a + b)
    log["winner"] = verdicts(rng, lead)
    return Arena(pl.DataFrame(log), strengths if len(categories) else usual, first, second, merit)


def over_prompts(strengths):
    """Those that endless prompts would give, whose own noise flattens them (MacKay, 1992)."""
    return strengths / np.sqrt(1 + np.pi / 8 * 2 * _ANSWERS**2)


def judged(rng, world, *, bias=0.12, slope=1.3, side=0.3):
    """A machine's verdicts on every battle, from strengths of its own."""
    own = slope * (world.strengths + bias * rng.normal(size=len(world.strengths)))
    lead = own[world.first] - own[world.second] + world.merit + side
    return world.log.select("battle", "model_a", "model_b", winner=verdicts(rng, lead, 0.1))


def spoilt(rng, log, kind, darling=None):
    """The same log as a "random" judge, a "reversed" one or one "in love" would fill it in."""
    a, b = ("model_a", "model_b") if "model_a" in log.columns else ("left", "right")
    said = log["winner"].to_numpy()
    if kind == "random":
        said = rng.choice([a, b], len(log))
    elif kind == "reversed":
        said = np.where(said == a, b, np.where(said == b, a, said))
    else:
        darling = darling or rng.choice(log[a].unique().sort())
        said = np.where(log[a] == darling, a, np.where(log[b] == darling, b, said))
    return log.with_columns(winner=pl.Series(said.tolist()))


def wins(strengths):
    return (expit(strengths[:, None] - strengths).sum(axis=1) - 0.5) / (len(strengths) - 1)


def plain_fit(log, items, controls=()):
    """Bradley-Terry by Newton's method, with a term for the side and hardly any prior."""
    a, b = ("model_a", "model_b") if "model_a" in log.columns else ("left", "right")
    sides = [log[side].to_numpy()[:, None] == np.array(items) for side in (a, b)]
    design = np.column_stack([sides[0] * 1.0 - sides[1], np.ones(len(log)), *controls])
    won = np.where(log["winner"] == a, 1, np.where(log["winner"] == b, 0, 0.5))
    fitted, ridge = np.zeros(design.shape[1]), 0.05
    for _ in range(12):
        chance = expit(design @ fitted)
        curvature = design.T * (chance * (1 - chance)) @ design + ridge * np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, design.T @ (won - chance) - ridge * fitted)
    return fitted[: len(items)] - fitted[: len(items)].mean()


class Accuracy(NamedTuple):
    error: float  # the root mean square, of the shares of wins
    wins: float  # how often their intervals cover
    ratings: float
    ranges: float


def accuracy(estimate, strengths, items):
    """An item that could not be placed is guessed to be average, and its intervals cover."""
    at = [
        estimate.standings.items.index(item) if item in estimate.standings else -1 for item in items
    ]

    def figures(interval):
        return [np.r_[column, np.nan][at] for column in interval]

    def covered(interval, truth):
        _, low, high = figures(interval)
        return np.mean(~((low > truth) | (truth > high)))

    rank, standings = rankdata(-strengths), estimate.standings
    error = np.nan_to_num(figures(estimate.win_share)[0], nan=0.5) - wins(strengths)
    return Accuracy(
        np.sqrt(np.mean(error**2)),
        covered(estimate.win_share, wins(strengths)),
        covered(estimate.rating, 1000 + POINTS * (strengths - strengths.mean())),
        covered((standings.low, standings.low, standings.high), rank),
    )

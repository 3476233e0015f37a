"""Controls, judges, categories, clusters and fragility, against plain fits and planted truths."""

import pickle

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logsumexp

import dissensus as ds
from dissensus.ranking.estimates.likelihood import Likelihood
from dissensus.ranking.estimates.pooling import SPREADS, Factor, Pooled, Prediction, half_cauchy
from tests.ranking import arenas
from tests.ranking.simulate import names

ITEMS = names(12)


def worlds(runs, **settings):
    for rng in np.random.default_rng(7).spawn(runs):
        yield rng, arenas.arena(rng, items=len(ITEMS), **settings)


def estimate(log, top=None, **reading):
    return ds.estimate(ds.read_preferences(log, **reading), top=top)


def ratings(found, items=ITEMS):
    return found.rating.estimate[[found.standings.items.index(item) for item in items]]


def mean_accuracy(results):
    return arenas.Accuracy(*np.mean(results, axis=0))


@pytest.mark.parametrize("control", [(), ("length",)])
def test_ratings_are_those_of_a_plain_logistic_regression(control):
    ((_, world),) = worlds(1, votes=20_000, length=1.5)
    a, b = world.log["length_a"], world.log["length_b"]
    plain = arenas.plain_fit(world.log, ITEMS, [(a - b) / (a + b)] * len(control))
    found = estimate(world.log, control=control)
    assert ratings(found) == pytest.approx(1000 + arenas.POINTS * plain, abs=2)


def test_holding_length_equal_brings_back_the_true_order():
    found = {"cast": [], "held": []}
    for _, world in worlds(12, length=1.5):
        for name, control in [("cast", ()), ("held", "length")]:
            one = estimate(world.log, control=control)
            found[name].append(arenas.accuracy(one, world.strengths, ITEMS))
    cast, held = map(mean_accuracy, found.values())
    assert held.error < cast.error / 2
    assert cast.ratings < 0.6
    assert min(held.ratings, held.ranges) > 0.9


def test_blank_lengths_do_not_leave_a_verbose_item_its_votes():
    found = []
    for _, world in worlds(5, length=1.5, votes=6000):
        log = world.log.with_columns(length_a=pl.when(pl.col("battle") % 3 == 0).then("length_a"))
        found.append(arenas.accuracy(estimate(log, control="length"), world.strengths, ITEMS))
    assert mean_accuracy(found).ratings > 0.88


def test_length_is_named_unasked_only_where_it_sways_the_votes():
    ((rng, world),) = worlds(1, length=1.5)
    controls = estimate(world.log).controls
    (effect,) = controls.effects
    assert (effect.name, effect.controlled, effect.favoured) == ("length", False, "more")
    assert effect.low < expit(1.5 / 3) < effect.high
    assert controls.further_moves == estimate(world.log, control="length").controls.moves
    idle = world.log.with_columns(
        pl.Series(name, rng.permutation(world.log[name])) for name in ("length_a", "length_b")
    )
    assert estimate(idle).controls.effects == ()


def test_a_measure_that_each_item_keeps_to_is_not_told_from_merit():
    ((_, world),) = worlds(1)
    size = dict(zip(ITEMS, np.exp(world.strengths), strict=True))
    log = world.log.with_columns(
        pl.col(f"model_{side}").replace_strict(size).alias(f"size_{side}") for side in "ab"
    )
    held = estimate(log, control="size")
    assert not held.controls.effects[0].separable
    assert len(held.standings.claims) < len(estimate(log).standings.claims) / 2


def test_pooling_matches_a_sum_over_every_spread_and_exception():
    rng, size = np.random.default_rng(0), 5
    design, loadings = 3 * rng.normal(size=(9, size)), rng.normal(size=(size, 2))
    observed, mean, slab = design @ rng.normal(size=size), rng.normal(size=size), np.full(size, 2.0)
    logs, means = [], []
    for spread, prior in zip(SPREADS, half_cauchy(0.3), strict=True):
        for odd in np.r_[np.eye(size), np.zeros((1, size))]:
            before = loadings @ loadings.T + np.diag(spread**2 + slab * odd)
            covariance = design @ before @ design.T + np.eye(len(design))
            pull = np.linalg.solve(covariance, missed := observed - design @ mean)
            density = -(np.linalg.slogdet(covariance)[1] + missed @ pull) / 2
            logs.append(prior + odd.sum() * np.log(0.02) + density)
            means.append(mean + before @ design.T @ pull)
    prediction = Prediction(mean, [Factor(loadings)], half_cauchy(0.3), slab, np.zeros(size, bool))
    pooled = Pooled(Likelihood(design.T @ design, design.T @ observed), prediction)
    assert pooled.mean.strengths == pytest.approx(np.exp(logs - logsumexp(logs)) @ means)


@pytest.mark.parametrize(
    ("kind", "most"), [("good", 0.8), ("reversed", 0.8), ("in love", 0.95), ("random", 1.05)]
)
def test_a_judge_helps_as_far_as_it_can_be_trusted(kind, most):
    alone, helped = [], []
    for rng, world in worlds(6, votes=8000):
        judge = arenas.judged(rng, world, bias=0.05)
        judge = judge if kind == "good" else arenas.spoilt(rng, judge, kind)
        for results, reading in [(alone, {}), (helped, {"judge": judge})]:
            found = estimate(world.log[:500], **reading)
            results.append(arenas.accuracy(found, world.strengths, ITEMS))
    assert mean_accuracy(helped).error < most * mean_accuracy(alone).error
    assert mean_accuracy(helped).wins > 0.88


@pytest.mark.parametrize("blank", [False, True], ids=["no columns", "blank columns"])
def test_a_judge_whose_log_has_no_lengths_does_not_bring_length_back(blank):
    found = []
    for rng, world in worlds(5, votes=5000, length=1.5):
        a, b = (world.log[f"length_{side}"].to_numpy() for side in "ab")
        merit = world.strengths[world.first] - world.strengths[world.second]
        merit += rng.logistic(size=len(merit))  # of the two answers, which the judge sees too
        people, judge = (
            world.log.with_columns(winner=np.where(merit + sway * (a - b) / (a + b) > 0, "a", "b"))
            for sway in (1.5, 2.5)
        )
        judge = judge.with_columns(length_a=None) if blank else judge.drop("length_a", "length_b")
        one = estimate(people[:1000], control="length", judge=judge)
        assert one.controls.effects[0].estimate == pytest.approx(expit(1.5 / 3), abs=0.05)
        assert one.worth > 1300
        found.append(arenas.accuracy(one, world.strengths, ITEMS))
    assert mean_accuracy(found).ratings > 0.88


def test_a_judge_s_character_is_reported():
    ((rng, world),) = worlds(1, votes=8000)
    good, darling = arenas.judged(rng, world, bias=0, side=0.5), ITEMS[world.strengths.argmin()]
    judges = {k: arenas.spoilt(rng, good, k, darling) for k in ("in love", "reversed", "random")}
    found = estimate(people := world.log[:2000], judge={"good": good, **judges})
    fair, loving, *_ = found.judges
    assert [one.follows for one in found.judges] == ["with", "with", "against", None]
    assert (fair.flatters, loving.flatters) == ((), (darling,))
    assert fair.side_bias.favoured == "first"
    both = people.join(good, on="battle").filter(pl.all_horizontal(pl.col("^winner.*$") != "tie"))
    assert fair.agreement == pytest.approx((both["winner"] == both["winner_right"]).mean(), 1e-3)


def test_an_item_that_only_a_judge_saw_gets_a_wide_range_and_is_asked_about():
    ((rng, world),) = worlds(1, votes=8000)
    judge, new = arenas.judged(rng, world), ITEMS[np.argsort(world.strengths)[7]]
    people = world.log[:1500].filter(pl.col("model_a") != new, pl.col("model_b") != new)
    found = estimate(people, judge=judge)
    width, at = found.rating.high - found.rating.low, found.standings.items.index(new)
    assert width[at] > 3 * np.median(width)
    ask, battles = found.standings.asks[0], [int(each) for each in found.battles[0]]
    assert ask.item == new
    assert battles
    assert set(battles).isdisjoint(people["battle"])
    assert all({*row[1:3]} == {new, ask.against} for row in judge[battles].iter_rows())


def test_gpt_4_makes_a_thousand_votes_do_the_work_of_thousands(shared):
    people, judge = (pl.read_csv(shared / "judged" / f"{n}.csv") for n in ("human", "gpt-4"))
    items, judge = sorted({*people["model_a"]}), ds.read_preferences(judge)
    truth = arenas.plain_fit(people, items)
    alone, helped = (
        mean_accuracy(
            [
                arenas.accuracy(estimate(people[start::27], judge=each), truth, items)
                for start in range(6)
            ]
        )
        for each in (None, judge)
    )
    assert helped.error < 0.65 * alone.error
    assert helped.wins > 0.9


def test_categories_in_one_fit_beat_separate_fits():
    pooled, separate = [], []
    for _, world in worlds(4, categories=(8, 3, 1, 1), apart=0.2):
        by = estimate(world.log, by="category").by
        for (name, one), truth in zip(by.items(), world.strengths, strict=True):
            pooled.append(arenas.accuracy(one, truth, ITEMS))
            own = estimate(world.log, where=f"category={name}")
            separate.append(arenas.accuracy(own, truth, ITEMS))
    assert mean_accuracy(pooled).error < 0.9 * mean_accuracy(separate).error
    assert mean_accuracy(pooled).ratings > 0.9


@pytest.mark.parametrize("specialists", [0, 2])
def test_only_items_that_differ_between_categories_are_named(specialists):
    ((_, world),) = worlds(1, votes=8000, categories=(1, 1, 1), specialists=specialists)
    differ = estimate(world.log, by="category").categories.differ
    assert {one[:2] for one in differ} == {(ITEMS[i], f"topic {i}") for i in range(specialists)}


def test_battles_that_share_a_prompt_count_for_less():
    named, unnamed = [], []
    for _, world in worlds(10, prompts=15):
        truth = arenas.over_prompts(world.strengths)
        named.append(arenas.accuracy(estimate(world.log), truth, ITEMS))
        unnamed.append(arenas.accuracy(estimate(world.log.drop("prompt")), truth, ITEMS))
    assert mean_accuracy(unnamed).ratings < 0.8
    assert mean_accuracy(named).ratings > 0.9


@pytest.mark.parametrize("top", [1, 3])
@pytest.mark.parametrize("options", ["plain", "control", "judge"])
def test_without_the_fragile_rows_the_top_is_another(top, options):
    def leaders(found):
        return {ITEMS[at] for at in np.argsort(-ratings(found))[:top]}

    ((rng, world),) = worlds(1, votes=1500, length=1.0)
    reading = {"control": "length", "judge": arenas.judged(rng, world)}
    reading = {name: value for name, value in reading.items() if name == options}
    found = estimate(world.log, top, **reading)
    fragile = found.fragility
    assert fragile.votes == len(fragile.rows) < 100
    rest = world.log.filter(~pl.int_range(1, pl.len() + 1).is_in(fragile.rows))
    after = leaders(estimate(rest, top, **reading))
    assert (leaders(found) - after, after - leaders(found)) == ({fragile.leaves}, {fragile.enters})


def test_the_fragility_of_two_items_is_their_margin_and_one():
    log = pl.DataFrame({"winner": ["a"] * 30 + ["b"] * 10, "loser": ["b"] * 30 + ["a"] * 10})
    fragile = ds.rank(log, estimate="model").estimate.fragility
    assert fragile.votes == 21
    assert max(fragile.rows) <= 30


def test_a_log_of_counts_gives_the_ratings_of_its_votes():
    ((_, world),) = worlds(1)
    log = world.log.drop("battle")
    wins = {"wins_a": "model_a", "wins_b": "model_b", "ties": "tie"}
    forms = [
        log.group_by(log.columns).len("count"),
        log.group_by("model_a", "model_b").agg(
            (pl.col("winner") == side).sum().alias(name) for name, side in wins.items()
        ),
    ]
    whole = estimate(log)
    for counted in map(estimate, forms):
        assert ratings(counted) == pytest.approx(ratings(whole), abs=0.1)
        assert counted.fragility.votes == sum(counted.fragility.counts)
        assert counted.fragility.votes == pytest.approx(whole.fragility.votes, abs=2)


def test_means_over_examples_cover_the_true_accuracy():
    covered, skill = [], np.linspace(-1, 1, 5)
    hardness = np.random.default_rng(0).normal(size=100_000)
    truth = expit(skill[:, None] - hardness).mean(axis=1)
    for rng in np.random.default_rng(1).spawn(20):
        correct = rng.random((5, 80)) < expit(skill[:, None] - rng.normal(size=80))
        table = {"model": np.repeat(names(5), 80), "example": np.tile(range(80), 5)}
        found = estimate(pl.DataFrame({**table, "correct": correct.ravel()}))
        assert found.mean_score.estimate == pytest.approx(correct.mean(axis=1), abs=1e-4)
        covered += [*(found.mean_score.low < truth) & (truth < found.mean_score.high)]
    assert np.mean(covered) > 0.9


def test_a_leaderboard_survives_pickling(examples):
    people, judge = (examples / "chatbots" / f"{n}.csv" for n in ("people", "machine_judge"))
    result = ds.rank(people, control="length", judge=judge, by="category")
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()

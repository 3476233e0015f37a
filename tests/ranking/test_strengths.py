"""The models behind the estimates, each against a slow and obvious fit."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import rankdata

import dissensus as ds
from dissensus.ranking.estimates import likelihood
from dissensus.ranking.estimates.comparisons import Regression
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.merit import merit
from dissensus.ranking.estimates.sample import samples
from dissensus.ranking.estimates.scores import Panel
from dissensus.ranking.from_draws import ValueDraws
from tests.ranking import simulate

rng = np.random.default_rng


def panel_of(preferences):
    return Panel(samples(preferences, preferences.answers.entries())[0])


def test_strengths_and_effects_match_a_plain_logistic_regression():
    generator, count = rng(0), 30_000
    first, second = simulate.matchups(generator, 6, count, unevenness=0.3)
    design = np.c_[np.ones(len(first)), generator.normal(size=len(first)) + 0.2 * (first - second)]
    won = generator.random(len(first)) < expit(0.3 * (second - first) + design @ [0.5, 0.8])
    rows = simulate.rows_of(np.arange(len(first)), first, second, 2 * won - 1, 6)
    preferences = ds.Preferences.from_pairs(rows)

    def loss(fitted):
        lead = fitted[first] - fitted[second] + design @ fitted[6:]
        return np.logaddexp(0, np.where(won, -lead, lead)).mean()

    plain = minimize(loss, np.zeros(8), tol=1e-8).x
    (sample,) = samples(preferences, preferences.answers)
    model = Regression.of(sample, Covariates(True, ("length",), design)).model
    strengths, effects = model.complete(model.marginal.mode())
    assert strengths == pytest.approx(plain[:6] - plain[:6].mean(), abs=0.005)
    assert effects == pytest.approx(plain[6:], abs=0.005)


@pytest.mark.parametrize("pooling", [0, 2])
def test_strengths_from_scores_match_least_squares_with_terms_for_voters_and_committees(pooling):
    panel = panel_of(simulate.committees(rng(0), items=20, reviewers=5, links=3).preferences)
    rows = panel.sample.rows
    assert panel.communities.of_item.tolist() in ([0] * 20 + [1] * 20, [1] * 20 + [0] * 20)
    design = np.c_[np.eye(40)[rows.item], np.eye(10)[rows.voter], np.eye(2)[rows.voter // 5]]
    prior = np.sqrt(pooling) * np.eye(52)[40:50]
    plain = np.linalg.lstsq(np.r_[design, prior], np.r_[rows.score, np.zeros(10)])[0][:40]
    found = panel.evidence(rows.score - rows.score.mean(), pooling).model.likelihood.mode()
    assert found - found.mean() == pytest.approx(plain - plain.mean(), abs=1e-4)


@pytest.mark.parametrize(
    "case",
    [
        simulate.committees(rng(0), items=100, reviewers=30),
        simulate.favoured_side(rng(0), items=150),
    ],
)
def test_the_sparse_posterior_matches_the_dense_one(monkeypatch, case):
    dense = ds.estimate(case.preferences, top=20)
    monkeypatch.setattr(likelihood, "MOST_DENSE", 0)
    sparse = ds.estimate(case.preferences, top=20)
    assert np.allclose(sparse.win_share.estimate, dense.win_share.estimate, atol=0.005)
    widths = [np.mean(found.win_share.high - found.win_share.low) for found in (sparse, dense)]
    assert widths[0] == pytest.approx(widths[1], rel=0.03)


def test_ranks_in_draws_match_scipy():
    values = rng(0).integers(6, size=(50, 9)) / 6
    nobody = np.zeros(9, dtype=bool)
    best, worst = ValueDraws(tuple("abcdefghi"), values, np.ones(9), nobody, nobody, 0, 0.95).ranks
    assert np.array_equal(best, rankdata(-values, "min", axis=1))
    assert np.array_equal(worst, rankdata(-values, "max", axis=1))


@pytest.mark.parametrize(
    ("harshness", "widths", "gain"), [(0, 0, -0.02), (1, 0, 0.05), (0, 0.6, 0.03)]
)
def test_merit_picks_no_worse_than_the_plain_mean_and_covers(harshness, widths, gain):
    gains, covered = [], []
    for seed in range(15):
        preferences, truth = simulate.reviewed(rng(seed), harshness, widths)
        found = merit(preferences, draws=400)
        ours, plain = (simulate.grade_of_list(by, truth, 20) for by in (found.mean, found.raw))
        low, high = np.quantile(found.draws, [0.025, 0.975], axis=0)
        gains.append(ours - plain)
        covered.append(np.mean((low <= truth) & (truth <= high)))
    assert np.mean(gains) > gain
    assert np.mean(covered) > 0.93


def test_merit_is_in_points_and_takes_harshness_out():
    quality = np.linspace(4, 9, 12)
    scores = np.where(rng(0).random((12, 12)) < 0.6, quality, np.nan)
    scores[:4] -= 3
    found = merit(ds.Preferences.from_ratings(scores, voters="abcdefghijkl"))
    assert found.raw == pytest.approx(np.nanmean(scores, axis=0))
    for points in (found.adjusted, found.mean, found.draws.mean(axis=0)):
        assert points == pytest.approx(quality - 1, abs=0.35)
    assert found.leniency["a"] - found.leniency["l"] == pytest.approx(-3, abs=0.3)


def test_merit_takes_unlinked_piles_at_face_value_but_allows_either_order():
    preferences = simulate.committees(rng(0), links=0, harsher=0, gap=1).preferences
    found = merit(preferences)
    lead, raw = (
        by[..., :50].mean(axis=-1) - by[..., 50:].mean(axis=-1) for by in (found.draws, found.raw)
    )
    assert lead.mean() == pytest.approx(raw, abs=0.1)
    assert 0.2 < np.mean(lead > 0) < 0.8


def test_review_slots_and_one_off_reviewers_are_ranked_by_their_scores():
    quality = rng(0).normal(size=60)
    scores = np.rint(5 + 2 * quality + rng(1).normal(size=(4, 60)))
    slots = replace(ds.Preferences.from_ratings(scores), slots=True)
    strangers = np.full((240, 60), np.nan)
    strangers[np.arange(240), np.tile(np.arange(60), 4)] = scores.ravel()
    found = ds.rank(slots, top=10).estimate
    assert found.leniency is None
    assert list(found.standings) == list(
        ds.estimate(ds.Preferences.from_ratings(strangers), top=10).standings
    )
    covered, decided, _ = simulate.score(found.standings, quality)
    assert (covered > 0.9, decided > 0.7) == (True, True)


def test_too_many_draws_are_refused_at_once():
    rows = [(f"a{n}", f"b{n}") for n in range(3000)]
    with pytest.raises(ds.InputError, match="20,000 draws of each of 6,000 items"):
        ds.estimate(ds.Preferences.from_pairs(rows), confidence=0.999)

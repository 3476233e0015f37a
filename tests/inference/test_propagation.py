"""Each piece of expectation propagation against a slow, obvious computation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dissensus import Consultation
from dissensus.data.votes import Choice, PairwiseVotes, Votes
from dissensus.inference.propagation import priors, regressions
from dissensus.inference.propagation.effects import shrinkage
from dissensus.inference.propagation.observations import Observations
from dissensus.inference.propagation.priors import Population, related_variances
from dissensus.inference.propagation.probit import Slope, normal
from dissensus.inference.propagation.regressions import Normals, Prior, Regressions


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_quick_distribution_function_is_the_normal_one():
    z = np.linspace(-30, 30, 6001, dtype=np.float32)
    probability, density = normal(z)
    assert abs(probability - stats.norm.cdf(z)).max() < 1e-6
    assert abs(density - stats.norm.pdf(z)).max() < 1e-5


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("mean", "variance"), [(0, 1), (2.5, 0.3), (-1, 4)])
def test_a_site_gives_the_moments_that_the_vote_gives(sign, mean, variance):
    leaning = np.linspace(-20, 20, 40_001)
    exact = stats.norm.pdf(leaning, mean, variance**0.5) * stats.norm.cdf(sign * leaning)
    centre = np.average(leaning, weights=exact)
    sign, mean, variance = np.float32([[sign], [mean], [variance]])
    precision, shift = Slope.at(sign, mean, 1 + variance).site(mean, variance)
    spread = 1 / (1 / variance + precision)
    assert spread * (mean / variance + shift) == pytest.approx(centre, abs=1e-3)
    assert spread == pytest.approx(np.average((leaning - centre) ** 2, weights=exact), rel=1e-3)


@given(st.floats(-1e6, 1e6, width=32), st.floats(0, 100, width=32))
def test_a_site_is_finite_and_adds_information_however_surprising_the_vote(mean, variance):
    mean, variance = np.float32([[mean], [variance]])
    precision, shift = Slope.at(np.float32([1]), mean, 1 + variance).site(mean, variance)
    assert 0 <= precision[0] <= 1.001
    assert np.isfinite(shift[0])


def test_a_pass_is_a_cell_of_the_second_stage_and_a_pair_is_two_cells():
    pairwise = PairwiseVotes([0, 0], [0, 0], [1, 2], [Choice.SECOND, Choice.BOTH])
    votes = Votes([0, 0], [0, 1], [-1, 0])
    cells = Observations(Consultation(("a",), tuple("xyz"), votes, pairwise=pairwise))
    assert cells.column.tolist() == [0, 3, 4, 1, 0]
    assert cells.sign.tolist() == [-1, 1, -1, 1, -1]
    assert cells.joined(np.arange(5), -1).tolist() == [0, 1, 2, -1]


def test_posteriors_and_cavities_match_refitting_row_by_row(rng, monkeypatch):
    monkeypatch.setattr(regressions, "_CELLS_AT_ONCE", 48)
    monkeypatch.setattr(regressions, "_PADDING_PER_BATCH", 9)
    row, partner = rng.geometric(0.15, 300).clip(max=40), rng.integers(30, size=300)
    table, (precision, shift) = rng.standard_normal((30, 4), "f"), rng.random((2, 300), "f")
    common, mean = np.float32([[2, 0.5, 0], [0.5, 1, 0], [0, 0, 3]]), rng.random((42, 4), "f")
    prior = Prior(mean, common[:, :, None], 1 + rng.random((1, 42), "f"), np.full((42, 1), 5, "f"))
    model = Regressions(row, 42)
    regressors = [(part, model.by_slot(partner)) for part in np.split(table, [2], axis=1)]
    fitted, cavity = model.fit(regressors, (precision, shift), prior)

    def refitted(at, cells):
        before = np.pad(common * prior.weights[0, at], (0, 1)) + np.diag([0, 0, 0, 5])
        design = table[partner[cells]]
        covariance = np.linalg.inv(before + (design.T * precision[cells]) @ design)
        return covariance @ (before @ mean[at] + shift[cells] @ design), covariance

    for at in range(42):
        for found, expected in zip(fitted, refitted(at, row == at), strict=True):
            np.testing.assert_allclose(found[at], expected, atol=1e-4)
    for cell, (at, x) in enumerate(zip(row, table[partner], strict=True)):
        centre, covariance = refitted(at, (row == at) & (np.arange(300) != cell))
        found = *cavity.coefficients[model.slot[cell]], *(part[cell] for part in cavity[1:])
        expected = *centre[:2], centre @ x, x @ covariance @ x, centre[2:] @ x[2:]
        np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_population_learns_its_mean_and_spread_from_rows_that_are_seen_in_noise(rng):
    features = rng.normal(size=(4000, 4))
    mean = np.c_[features[:, 0], np.full(4000, -0.5)]
    seen = rng.normal(rng.normal(mean, [0.5, 1.5]), 1)
    population = Population(np.zeros(2), np.full(4000, 5), [features])
    for _ in range(15):
        prior = population.prior
        covariance = np.linalg.inv(prior.precisions[..., 0] + np.eye(2))
        rows = prior.mean + (seen - prior.mean) @ covariance
        population.learn(Normals(rows, np.tile(covariance, (4000, 1, 1))), intercept=True)
    assert abs(population.prior.mean - mean).mean() < 0.08
    np.testing.assert_allclose(population.covariance, [[0.25, 0], [0, 2.25]], atol=0.12)


def test_related_variances_borrow_from_one_another():
    grid = np.geomspace(0.01, 10, 20)
    sure_of_one = -50 * np.log(grid) ** 2
    weights, _ = related_variances(grid, np.c_[sure_of_one, sure_of_one, 0 * grid])
    np.testing.assert_allclose(weights.sum(axis=0), 1)
    np.testing.assert_allclose(np.log(grid) @ weights, 0, atol=0.3)
    assert related_variances(grid, np.zeros((20, 3)))[1] == pytest.approx(0)


def test_group_effects_are_shrunk_except_where_the_votes_insist(rng):
    information = np.full((50, 2), 30, np.float32)
    score = rng.normal(0, 30**0.5, (50, 2)).astype(np.float32)
    assert shrinkage(Slope(score, information)).evidence < 0
    score[7, 1] += 2 * 30
    variance, evidence = shrinkage(Slope(score, information))
    mean = score / (information + 1 / variance)
    assert mean[7, 1] == pytest.approx(2, abs=0.4)
    assert abs(np.delete(mean, 7, 0)).mean() < 0.04
    assert evidence > 20


def test_very_many_covariates_predict_as_if_their_directions_were_found_exactly(rng, monkeypatch):
    traits = rng.normal(size=(300, 4))
    features = traits @ rng.normal(size=(4, 60)) + rng.normal(0, 0.1, (300, 60))
    target, weight = traits[:, :1] + rng.normal(size=(300, 1)), np.ones(300, "f")
    monkeypatch.setattr(priors, "_MOST_DIRECTIONS", 8)
    exact = priors.Covariates(features, weight).fit(target, np.ones(1))
    monkeypatch.setattr(priors, "_MOST_EXACT", 20)
    quick = priors.Covariates(features, weight).fit(target, np.ones(1))
    np.testing.assert_allclose(quick, exact, atol=0.02)

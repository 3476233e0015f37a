"""Each piece of the sampler against a slow, obvious computation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dissensus import Consultation
from dissensus.data.votes import Choice, Grouping, PairwiseVotes, Votes
from dissensus.inference.gibbs import probit, regressions
from dissensus.inference.gibbs.effects import GroupEffects
from dissensus.inference.gibbs.evidence import Evidence
from dissensus.inference.gibbs.priors import Population
from dissensus.inference.gibbs.regressions import Regressions, draw_coefficients


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_quick_distribution_function_is_the_normal_one():
    leaning = np.linspace(-30, 30, 6001, dtype=np.float32)
    assert abs(probit.normal_cdf(leaning) - stats.norm.cdf(leaning)).max() < 2e-4


@pytest.mark.parametrize("mean", [-2, 0, 0.5, 5])
def test_utilities_follow_the_truncated_normal(mean):
    uniform = np.linspace(0.02, 0.98, 49, dtype=np.float32)
    drawn = probit.positive_normal(np.full(49, mean, np.float32), uniform)
    expected = stats.truncnorm(-mean, np.inf, loc=mean).isf(uniform)
    np.testing.assert_allclose(drawn, expected, rtol=0.04, atol=0.01)


@given(st.floats(-1e6, 1e6, width=32), st.floats(0, 1, exclude_max=True, width=32))
def test_utilities_are_finite_and_on_the_side_of_the_vote(mean, uniform):
    [utility] = probit.positive_normal(np.float32([mean]), np.float32([uniform]))
    assert -1e-3 < utility < np.inf


@pytest.mark.parametrize("overshoot", [False, True])
def test_pairwise_utilities_match_rejection_sampling(rng, overshoot):
    size, means = 50_000, np.float32([[-0.3], [0.8]])
    free = rng.normal(means, 1, (2, 5 * size)).astype(np.float32)
    kept = free[:, free[0] > free[1]][:, :size]
    pairwise = PairwiseVotes(*np.tile([[0], [0], [1], [Choice.FIRST]], size))
    evidence = Evidence(Consultation(("a",), ("x", "y"), Votes([], [], []), pairwise=pairwise))
    previous = kept.ravel() if overshoot else None
    drawn = evidence.draw_utilities(means.repeat(size), previous, rng).reshape(2, size)
    np.testing.assert_allclose(drawn.mean(1), kept.mean(1), atol=0.02)
    np.testing.assert_allclose(np.cov(drawn), np.cov(kept), atol=0.02)
    assert np.corrcoef(drawn[0], kept[0])[0, 1] == pytest.approx(-0.9 * overshoot, abs=0.05)


def test_normal_equations_match_a_loop_over_rows(rng, monkeypatch):
    monkeypatch.setattr(regressions, "CELLS_AT_ONCE", 48)
    monkeypatch.setattr(regressions, "_PADDING_PER_BATCH", 9)
    row, partner = rng.geometric(0.15, 500).clip(max=40), rng.integers(30, size=500)
    partners, utility = rng.standard_normal((30, 4), "f"), rng.standard_normal(500, "f")
    found = Regressions(row, partner, 42).equations(partners, utility)
    for index, equations in enumerate(found):
        theirs = partners[partner[row == index]]
        design = np.c_[theirs[:, :-1], np.ones(len(theirs))]
        expected = design.T @ np.c_[design, utility[row == index] - theirs[:, -1]]
        np.testing.assert_allclose(equations, expected, atol=1e-3)


@pytest.mark.parametrize("overshoot", [False, True])
def test_coefficients_keep_their_exact_posterior(rng, overshoot):
    design, response, size = rng.normal(size=(5, 3)), rng.normal(size=5), 40_000
    prior_mean, prior_precision = np.array([1, 0, -1]), np.array([1, 2, 0.5])
    covariance = np.linalg.inv(design.T @ design + np.diag(prior_precision))
    mean = covariance @ (design.T @ response + prior_precision * prior_mean)
    equations, *prior = (
        np.array(size * [part], np.float32)
        for part in (design.T @ np.c_[design, response], prior_mean, prior_precision)
    )
    current = rng.multivariate_normal(mean, covariance, size).astype(np.float32)
    drawn = draw_coefficients(equations, prior, current if overshoot else None, rng)
    np.testing.assert_allclose(drawn.mean(0), mean, atol=0.02)
    np.testing.assert_allclose(np.cov(drawn.T), covariance, atol=0.02)


def test_a_population_learns_its_mean_and_spread(rng):
    features = rng.normal(size=(3000, 4))
    mean = np.c_[1 + features[:, 0], np.full(3000, -0.5)]
    rows = rng.normal(mean, [0.5, 2]).astype(np.float32)
    population = Population(rows.shape, [features])
    for _ in range(60):
        population.draw(rows, rng)
    assert abs(population.mean - mean).mean() < 0.08
    np.testing.assert_allclose(population.precision[0], [4, 0.25], rtol=0.12)


def test_group_effects_are_shrunk_except_where_the_votes_insist(rng):
    participant, statement = np.indices((90, 50)).reshape(2, -1)
    grouping = Grouping(("a", "b"), np.arange(90) % 3 - 1)
    noise = rng.normal(2 * ((statement == 7) & (participant % 3 == 2)))
    effects, tables = GroupEffects(grouping, participant, statement, 50), []
    for _ in range(50):
        noise -= effects.draw(noise, rng)
        tables.append(effects.table)
    mean = np.mean(tables, axis=0)
    assert mean[7, 1] == pytest.approx(2, abs=0.4)
    assert abs(np.delete(mean, 7, 0)).mean() < 0.04

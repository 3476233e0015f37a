import logging
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from dissensus import Consultation
from dissensus.data.votes import Choice, Grouping, PairwiseVotes
from dissensus.inference.bayes import bayes
from dissensus.inference.gibbs import run
from tests.inference.invented import bag_of_words, camps_of, two_camps, whole_matrix


def fit(seen, **options):
    return bayes(seen, rng=np.random.default_rng(0), **options)


def error(seen, truth, cells=..., **options):
    return abs(whole_matrix(fit(seen, **options), seen) - truth)[cells].mean()


def test_probabilities_are_calibrated_on_votes_from_the_model():
    rng = np.random.default_rng(1)
    leaning = rng.normal(size=(300, 2)) @ rng.normal(0, 0.7, (2, 60)) + rng.normal(size=60)
    agrees, hidden = rng.normal(leaning) > 0, rng.random(leaning.shape) > 0.2
    seen = Consultation.from_matrix(np.where(hidden, np.nan, 2 * agrees - 1))
    posterior = fit(seen)
    probability = whole_matrix(posterior, seen)[hidden]
    assert posterior.converged
    for low in np.arange(0, 1, 0.2):
        band = (low <= probability) & (probability < low + 0.2)
        assert agrees[hidden][band].mean() == pytest.approx(probability[band].mean(), abs=0.04)


def test_probabilities_are_the_mean_of_the_draws():
    seen, _ = two_camps()
    posterior = fit(replace(seen, attributes={"camp": camps_of(seen)}), draws=20)
    draws = [ndtr(left @ right.T) for left, right in map(posterior.factors, range(posterior.draws))]
    assert len(draws) == 20
    np.testing.assert_allclose(whole_matrix(posterior, seen), np.mean(draws, axis=0), atol=3e-4)


def test_an_attribute_places_people_who_never_voted():
    seen, truth = two_camps()
    seen = seen.keeping(seen.votes.participant >= 10)
    informed = replace(seen, attributes={"camp": camps_of(seen)})
    assert error(informed, truth, np.s_[:10]) < 0.5 * error(seen, truth, np.s_[:10])


def test_texts_score_statements_that_nobody_voted_on():
    seen, truth = two_camps(statements=45)
    seen, new = seen.keeping(seen.votes.statement >= 6), np.s_[:, :6]
    assert error(seen, truth, new, encoder=bag_of_words) < 0.5 * error(seen, truth, new)


def test_a_statement_leans_the_way_of_its_author():
    seen, truth = two_camps(statements=45)
    # Participant n wrote statement n where it suits their camp, and n + 1 did otherwise.
    authors = [n + int(truth[n, n] < 0.5) for n in range(45)]
    signed = [replace(d, author=str(a)) for d, a in zip(seen.details, authors, strict=True)]
    seen, new = seen.keeping(seen.votes.statement >= 6), np.s_[:, [0, 1, 3, 4]]
    assert error(replace(seen, details=tuple(signed)), truth, new) < 0.8 * error(seen, truth, new)


def test_pairwise_votes_sharpen_sparse_votes():
    (seen, truth), rng = two_camps(seen=0.08), np.random.default_rng(2)
    who, first, second = rng.integers([[120], [24], [24]], size=(3, 1500))
    first_wins = rng.normal(3 * (truth[who, first] - truth[who, second]), 1.4) > 0
    pairwise = PairwiseVotes(who, first, second, np.where(first_wins, Choice.FIRST, Choice.SECOND))
    assert error(replace(seen, pairwise=pairwise), truth) < 0.7 * error(seen, truth)


@pytest.mark.parametrize("in_the_fit", [True, False])
def test_a_minority_that_differs_on_one_statement_is_not_averaged_away(in_the_fit):
    rng = np.random.default_rng(3)
    minority = Grouping(("few", "most"), np.arange(400) >= 60)
    truth = np.full((400, 30), 0.8)
    truth[:60, 0] = 0.1
    votes = np.where(rng.random(truth.shape) < truth, 1, -1)
    seen = Consultation.from_matrix(np.where(rng.random(truth.shape) < 0.5, votes, np.nan))
    if in_the_fit:
        posterior = fit(replace(seen, attributes={"kind": minority}))
    else:
        posterior = fit(seen).with_groups(minority, rng=rng)
    approval = whole_matrix(posterior, seen)[:60].mean(axis=0)
    assert approval[0] < 0.3
    assert abs(approval[1:] - 0.8).mean() < 0.05


def test_the_answer_is_the_same_at_any_thread_count(monkeypatch):
    seen, _ = two_camps(participants=4200, statements=30, seen=0.8)
    seen = replace(seen, attributes={"camp": camps_of(seen)})
    monkeypatch.setattr(run, "_MOST_DOUBLINGS", 0)
    answers = []
    for threads in (1, 3):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        with threadpool_limits(threads):
            answers.append(whole_matrix(fit(seen, draws=10), seen))
    assert np.array_equal(*answers)


def test_a_drifting_chain_fails_the_check_and_a_settled_one_passes():
    noise = np.random.default_rng(0).normal(size=(100, 50))
    drifting = noise + np.linspace(0, 3, 100)[:, None]
    assert run.split_r_hat(noise) < 1.02 < run._LARGEST_R_HAT < run.split_r_hat(drifting)


def test_the_run_is_lengthened_until_it_converges_or_says_that_it_has_not(monkeypatch, caplog):
    seen, _ = two_camps()
    verdicts = iter([1.0, 2.0, 1.0] + 9 * [2.0])
    monkeypatch.setattr(run, "split_r_hat", lambda trace: next(verdicts))
    with caplog.at_level(logging.INFO, "dissensus"):
        quick, longer, never = (fit(seen, draws=10) for _ in range(3))
    assert quick.run.sweeps < longer.run.sweeps < never.run.sweeps
    assert [fit.converged for fit in (quick, longer, never)] == [True, True, False]
    assert caplog.text.count("not converged") == 1

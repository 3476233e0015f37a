import logging
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from dissensus import Consultation
from dissensus.data.votes import Choice, Grouping, PairwiseVotes
from dissensus.inference.bayes import bayes
from dissensus.inference.propagation.fit import Fit
from dissensus.landscape.selection import taking
from tests.inference.invented import bag_of_words, camps_of, drawn_leanings, two_camps, whole_matrix
from tests.landscape.simulate import polite_passes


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


def test_probabilities_average_over_the_posterior():
    (seen, _), rng = two_camps(), np.random.default_rng(0)
    posterior = fit(replace(seen, attributes={"camp": camps_of(seen)}))
    draws = [ndtr(drawn_leanings(posterior, rng)) for _ in range(2000)]
    np.testing.assert_allclose(whole_matrix(posterior, seen), np.mean(draws, axis=0), atol=0.02)


def test_a_probability_is_that_of_agreeing_given_no_pass():
    rng = np.random.default_rng(0)
    seen = polite_passes(
        rng, 150, 20, share=0.6, seen=np.linspace(0, 1, 150)[rng.permutation(150), None]
    )
    posterior = fit(seen.consultation)
    draws = np.array([ndtr(drawn_leanings(posterior, rng)) for _ in range(1500)])
    agrees, decides = np.split(draws, 2, axis=2)
    found = whole_matrix(posterior, seen.consultation)
    given_a_side = abs(found - np.sum(agrees * decides, axis=0) / decides.sum(axis=0)).mean()
    assert given_a_side < min(0.006, abs(found - agrees.mean(axis=0)).mean())


def test_passes_place_people_who_never_took_a_side():
    (seen, _), rng = two_camps(seen=0.8), np.random.default_rng(1)
    votes = seen.votes
    polite = (votes.value < 0) & (rng.random(len(votes)) < 0.7)
    passing = replace(seen, votes=replace(votes, value=votes.value * ~polite))
    passing = passing.keeping((votes.participant >= 10) | polite)
    placed, lost = (
        whole_matrix(fit(given), seen)[:10]
        for given in (passing, passing.keeping(passing.votes.value != 0))
    )
    by_camp = [(side[::2] - side[1::2])[:, ::3].mean() for side in (placed, lost)]
    assert by_camp[0] > 0.2 > 0.01 > abs(by_camp[1])


def test_reordering_participants_and_statements_changes_no_probability():
    (seen, _), rng = two_camps(), np.random.default_rng(1)
    people, statements = map(rng.permutation, seen.shape)
    shuffled = taking(seen, people, statements)
    expected = whole_matrix(fit(seen), seen)[np.ix_(people, statements)]
    np.testing.assert_allclose(whole_matrix(fit(shuffled), shuffled), expected, atol=1e-4)


@pytest.mark.parametrize("statements", [4, 8, 40])
def test_votes_that_follow_a_rule_without_fail_are_learnt(statements):
    rng = np.random.default_rng(0)
    matrix = np.sign(rng.normal(size=(1500, 1)) + np.linspace(-3, 3, statements))
    seen = Consultation.from_matrix(np.where(rng.random(matrix.shape) < 0.8, matrix, np.nan))
    posterior = fit(seen)
    assert posterior.converged
    assert np.mean((whole_matrix(posterior, seen) > 0.5) == (matrix > 0)) > 0.9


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


def test_a_minority_that_differs_on_one_statement_is_not_averaged_away():
    rng = np.random.default_rng(3)
    minority = Grouping(("few", "most"), np.arange(400) >= 60)
    truth = np.full((400, 30), 0.8)
    truth[:60, 0] = 0.1
    votes = np.where(rng.random(truth.shape) < truth, 1, -1)
    seen = Consultation.from_matrix(np.where(rng.random(truth.shape) < 0.5, votes, np.nan))
    posterior = fit(replace(seen, attributes={"kind": minority}))
    approval = whole_matrix(posterior, seen)[:60].mean(axis=0)
    assert approval[0] < 0.3
    assert abs(approval[1:] - 0.8).mean() < 0.05


def test_the_answer_is_the_same_at_any_thread_count(monkeypatch):
    seen, _ = two_camps(participants=4200, statements=30, seen=0.8)
    seen = replace(seen, attributes={"camp": camps_of(seen)})
    answers = []
    for threads in (1, 3):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        with threadpool_limits(threads):
            answers.append(whole_matrix(fit(seen), seen))
    assert np.array_equal(*answers)


def test_spare_factors_do_not_keep_a_nearly_complete_survey_from_settling():
    rng = np.random.default_rng(0)
    leaning = rng.choice([-1, 1], (400, 1)) * rng.normal(size=60) + rng.normal(size=60)
    hidden = rng.random(leaning.shape) < 0.1
    seen = Consultation.from_matrix(np.where(hidden, np.nan, np.sign(rng.normal(leaning))))
    posterior = fit(seen)
    assert posterior.converged
    assert abs(whole_matrix(posterior, seen) - ndtr(leaning))[hidden].mean() < 0.05


def test_a_fit_that_does_not_settle_says_so(monkeypatch, caplog):
    sweep = Fit.sweep
    monkeypatch.setattr(Fit, "sweep", lambda self: sweep(self) + 1)
    with caplog.at_level(logging.INFO, "dissensus"):
        assert not fit(two_camps()[0]).converged
    assert "not converged" in caplog.text

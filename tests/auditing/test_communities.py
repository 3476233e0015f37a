import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score

from dissensus.auditing import communities
from dissensus.auditing.communities import find_communities, silhouette, spectral_embedding
from dissensus.data.consultation import Consultation


def blocs(count, participants=90, statements=60, seen=0.5):
    """Every vote of some blocs, and a consultation that saw part of them."""
    rng = np.random.default_rng(count)
    stance = rng.choice([0.05, 0.95], (count, statements))[np.arange(participants) % count]
    truth = np.where(rng.random(stance.shape) < stance, 1, -1).astype(np.int8)
    return truth, Consultation.from_matrix(np.where(rng.random(truth.shape) < seen, truth, np.nan))


def test_silhouette_equals_scikit_learn():
    points = np.random.default_rng(0).normal(size=(40, 3))
    labels = np.r_[np.arange(39) % 3, 7]
    found = silhouette(cdist(points, points), labels)
    assert found == pytest.approx(silhouette_score(points, labels))


def test_the_embedding_comes_from_the_eigenvectors_of_the_whole_graph():
    truth, _ = blocs(3, participants=30, statements=20)
    signs = truth * (np.random.default_rng(0).random(truth.shape) < 0.7)
    graph = np.block([[np.zeros((30, 30)), signs], [signs.T, np.zeros((20, 20))]])
    degree = abs(graph).sum(axis=1)
    degree += np.repeat([degree[:30].mean(), degree[30:].mean()], [30, 20])
    values, vectors = np.linalg.eigh(graph / np.sqrt(np.outer(degree, degree)))
    expected = (vectors * values)[:30, -4:]
    found = spectral_embedding(signs)
    np.testing.assert_allclose(1 - found @ found.T, cdist(expected, expected, "cosine"), atol=1e-6)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_the_truth_keeps_planted_blocs_and_another_division_loses_them(count):
    truth, consultation = blocs(count, seen=0.3)
    found = find_communities(consultation.votes, consultation.shape)
    assert found.labels.max() == count
    assert found.stability(truth[found.members]) > 0.85
    assert found.stability(np.random.default_rng(0).permutation(truth)[found.members]) < 0.3


def test_stability_equals_the_same_steps_in_scikit_learn():
    truth, consultation = blocs(3, seen=0.2)
    found = find_communities(consultation.votes, consultation.shape)
    guesses = np.random.default_rng(1).choice([-1, 1], truth.shape)[found.members]

    def clusters(points, count):
        return AgglomerativeClustering(count, linkage="ward").fit_predict(points)

    before = spectral_embedding(found.votes)
    after = spectral_embedding(np.where(found.votes == 0, guesses, found.votes))
    count = max(range(2, 11), key=lambda count: silhouette_score(before, clusters(before, count)))
    expected = adjusted_rand_score(clusters(before, count), clusters(after, count))
    assert found.stability(guesses) == pytest.approx(expected)


def test_only_people_with_ten_votes_count_and_many_are_sampled(monkeypatch):
    _, consultation = blocs(2, seen=0.17)
    enough = np.flatnonzero(np.bincount(consultation.votes.participant) >= 10)
    assert 20 < len(enough) < 90
    assert np.array_equal(find_communities(consultation.votes, consultation.shape).members, enough)
    monkeypatch.setattr(communities, "MOST_MEMBERS", 20)
    sampled = find_communities(consultation.votes, consultation.shape).members
    assert len({*sampled} & {*enough}) == len(sampled) == 20


@pytest.mark.parametrize("shape", [(30, 12), (3, 12), (30, 5)])
def test_there_is_no_figure_without_communities(shape):
    unanimous = Consultation.from_matrix(np.ones(shape))
    found = find_communities(unanimous.votes, shape)
    assert np.isnan(found.stability(found.votes))

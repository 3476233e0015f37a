"""The truth method: probabilities for jobs with one right answer."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from dissensus.labels import labelling
from dissensus.labels.truth import confusion as confusion_model
from dissensus.labels.truth.confusion import confusion
from dissensus.labels.truth.model import fit_truth
from dissensus.labels.truth.one_coin import _Votes
from tests.labels.crowds import crowd, from_grid, from_ratings, planted


@st.composite
def grids(draw):
    labels, raters = draw(st.integers(2, 4)), draw(st.integers(1, 5))
    row = st.lists(st.integers(-1, labels - 1), min_size=raters, max_size=raters)
    grid = draw(st.lists(row, min_size=1, max_size=8).filter(lambda rows: np.max(rows) >= 0))
    return replace(from_grid(grid, labels), ordered=draw(st.booleans()))


def accuracy(result, truth):
    return np.mean((result.level == truth)[result.annotations.rated])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(grids())
def test_any_small_file_gets_probabilities_that_are_never_certain(annotations):
    result = ds.label(annotations, "truth")
    chances = result.probabilities[annotations.rated]
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert ((chances > 0) & (chances < 1)).all()
    assert result.probability[annotations.rated] == pytest.approx(chances.max(axis=1))
    assert (result.level[~annotations.rated] == -1).all()


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=30), st.integers(1, 5))
def test_unanimous_raters_are_followed(truth, raters):
    annotations = replace(from_grid([[label] * raters for label in truth], 4), ordered=False)
    assert ds.label(annotations).level.tolist() == truth


@settings(max_examples=30, deadline=None, derandomize=True)
@given(grids(), st.integers(0, 99))
def test_the_sparse_vote_matches_a_dense_one(annotations, seed):
    weight = np.random.default_rng(seed).uniform(0, 5, len(annotations.level))
    scores = np.zeros(annotations.item_counts.shape)
    for item, level, each in zip(annotations.item, annotations.level, weight, strict=True):
        scores[item, level] += each
    expected = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    votes = _Votes(annotations)
    assert votes.posterior(weight) == pytest.approx(expected[votes.item, votes.label])
    assert votes.table(weight) == pytest.approx(scores)


def test_an_items_evidence_is_the_sum_over_its_ratings_whatever_the_blocks(monkeypatch):
    seen = planted(raters=20).seen
    start, gold = fit_truth(seen).probabilities, np.full(len(seen.items), -1)
    whole = confusion(seen, gold, start, 3)
    monkeypatch.setattr(confusion_model, "_CELLS_AT_ONCE", 500)
    assert confusion(seen, gold, start, 3).evidence == pytest.approx(whole.evidence, abs=1e-3)
    expected = np.zeros(whole.evidence.shape)
    for rating, item in enumerate(seen.item):
        expected[item] += whole.log_likelihood(np.array([rating]))[0]
    assert whole.evidence == pytest.approx(expected, abs=1e-3)


def test_the_names_of_items_raters_and_classes_change_nothing():
    seen = planted(4, raters=30, random=3).seen
    sizes = len(seen.items), len(seen.raters), 4
    item, rater, label = map(np.random.default_rng(0).permutation, sizes)
    renamed = from_ratings(item[seen.item], rater[seen.rater], label[seen.level], sizes)
    usual, again = (ds.label(each, "truth").probabilities for each in (seen, renamed))
    assert again[item][:, label] == pytest.approx(usual, abs=0.01)


@pytest.mark.parametrize("labels", [2, 5, 200])
def test_it_beats_majority_among_spammers_and_is_calibrated(labels):
    seen, truth, _ = planted(labels, 100, least=0.55, random=20, constant=4)
    result = ds.label(seen)
    assert accuracy(result, truth) > accuracy(ds.label(seen, "majority"), truth) + 0.03
    assert np.nanmean(result.probability) == pytest.approx(accuracy(result, truth), abs=0.05)


def test_past_a_limit_the_dict_lists_only_the_likeliest_classes(monkeypatch):
    result = ds.label(planted(30, raters=10).seen)
    whole = result.to_dict()["items"][0]["probabilities"]
    monkeypatch.setattr(labelling, "_MOST_IN_A_DICT", 100)
    some = result.to_dict()["items"][0]["probabilities"]
    assert (len(whole), len(some), result.to_frame("probabilities").width) == (30, 10, 31)
    assert list(some.values()) == sorted(whole.values(), reverse=True)[:10]


def test_biased_raters_give_the_weight_to_confusion_matrices():
    seen = crowd(300, 30, 15, seed=3).seen
    models = ds.label(seen, "truth").models
    assert models["one-coin"] < min(models["confusion"], models["subtypes"])


def test_rating_only_the_doubtful_items_twice_cannot_turn_the_labels_round():
    """Those items show raters at their worst."""
    seen, _, truth = crowd(2000, 20, 2, slips=True, rarity=1.0)
    first = np.r_[True, np.diff(seen.item) > 0]
    for share in (0.1, 0.45):
        doubtful = (seen.level[first] == 1) | (np.arange(2000) < 2000 * share)
        some = seen.keeping(first | doubtful[seen.item])
        assert accuracy(ds.label(some, "truth"), truth) > accuracy(
            ds.label(some, "majority"), truth
        )


def test_with_no_overlap_every_rating_stands():
    truth = [0] * 45 + [1] * 5
    annotations = from_grid(
        [[label, -1] if n % 2 else [-1, label] for n, label in enumerate(truth)]
    )
    result = ds.label(annotations, "truth")
    assert result.level.tolist() == truth
    assert not result.settled.any()


class TestGold:
    def anchored(self, seen, truth, count):
        return ds.label(replace(seen, gold=np.where(np.arange(len(truth)) < count, truth, -1)))

    def test_known_answers_stand_and_score_the_raters(self):
        seen, truth, _ = planted(raters=20)
        result = self.anchored(seen, truth, 50)
        assert result.level[:50].tolist() == truth[:50].tolist()
        assert (result.probability[:50] == 1).all()
        assert not set(range(50)) & set(result.ask_next.tolist())
        own = (seen.rater == 0) & (seen.item < 50)
        assert result.raters.each[0].gold == (
            np.sum(own & (seen.level == truth[seen.item])),
            own.sum(),
        )

    def test_they_correct_a_crowd_that_is_mostly_inverted(self):
        seen, truth, roles = planted(2, 100, raters=30, inverted=18)
        assert accuracy(ds.label(seen), truth) < 0.3
        result = self.anchored(seen, truth, 80)
        assert accuracy(result, truth) > 0.85
        flags = np.array([rater.flag for rater in result.raters.each])
        assert np.mean(flags[roles == "inverted"] == "inverted") > 0.8
        assert not any(flags[roles == "honest"])

    def test_they_make_truth_the_default_on_a_scale(self):
        seen, _, truth = crowd(100, 10)
        assert ds.label(seen).method == "balanced"
        assert self.anchored(seen, truth, 5).method == "truth"


def test_asking_where_it_says_beats_asking_evenly():
    seen, _, truth = crowd(600, 30, 9, 3, slips=True)
    seen, turn = replace(seen, ordered=False), np.tile(np.arange(9), 600)
    asked = np.full(600, 2)
    for _ in range(8):
        asked[ds.label(seen.keeping(turn < asked[seen.item])).ask_next[:150]] += 1
    assert asked.sum() <= 4 * 600
    guided, even = (ds.label(seen.keeping(turn < each)) for each in (asked[seen.item], 4))
    assert accuracy(guided, truth) > accuracy(even, truth) + 0.02
    assert np.mean((guided.level == truth)[guided.settled]) > 0.97


def test_classes_split_between_their_two_leaders_and_have_no_grade():
    grid = [[0, 0, 0, 2, 2], [0, 0, 1, 2, 3], [0, 0, 3, 3, 1], [1, 1, 1, 1, 1]]
    result = ds.label(replace(from_grid(grid, 4), ordered=False))
    assert result.split.tolist() == [True, False, True, False]
    assert result.tie.tolist() == [False, False, True, False]
    assert {item.grade for item in result.items} == {None}


@pytest.mark.parametrize("method", ["balanced", "borda", "selective"])
def test_methods_that_need_an_order_refuse_classes(method):
    with pytest.raises(ds.InputError, match=r"needs labels on a scale.*`order`"):
        ds.label(planted(raters=5).seen, method)


def test_classes_are_evaluated_by_plain_disagreement():
    evaluation = ds.evaluate_labels(planted(each=12, random=20).seen, panels=3)
    assert (evaluation.measure, list(evaluation.methods)) == ("disagreement", ["truth", "majority"])
    assert evaluation.against_majority("truth").mean < 0

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import dissensus as ds
from dissensus.data.annotations import Texts
from dissensus.labels.error import rater_errors
from tests.labels import oracles
from tests.labels.crowds import crowd, from_grid

FROM_RATERS = ["balanced", "majority", "borda", "selective"]


def error(raters, labelling):
    return np.nanmean(rater_errors(raters, labelling.level))


def with_counts(*counts):
    """One item for each tuple of counts, lowest label first."""
    raters = max(map(sum, counts))
    rows = [[label for label, n in enumerate(each) for _ in range(n)] for each in counts]
    return from_grid([row + [-1] * (raters - len(row)) for row in rows], len(counts[0]))


@pytest.mark.parametrize("method", FROM_RATERS)
def test_a_unanimous_panel_keeps_its_labels(method):
    labelling = ds.label(from_grid([[1, 1, 1], [0, 0, 0], [0, 0, 0], [1, 1, 1]]), method)
    assert [item.label for item in labelling.items] == ["1", "0", "0", "1"]
    assert labelling.grade[0] > labelling.grade[1]
    assert not labelling.split.any()


@pytest.mark.parametrize("method", FROM_RATERS)
def test_an_item_that_nobody_rated_gets_no_label_and_changes_nothing(method):
    grid = [[1, 1, 0], [0, 0, 0], [1, 1, 1], [0, 1, 0]]
    *rated, unrated = ds.label(from_grid([*grid, [-1, -1, -1]]), method).items
    assert unrated[1:] == (None, None, False, False, 0, False)
    assert tuple(rated) == ds.label(from_grid(grid), method).items


@settings(max_examples=25)
@pytest.mark.parametrize("method", FROM_RATERS)
@given(grid=oracles.grids(3))
def test_the_order_of_items_and_raters_is_irrelevant(method, grid):
    forward, backward = (ds.label(from_grid(each, 3), method) for each in (grid, grid[::-1, ::-1]))
    assert forward.level.tolist() == backward.level[::-1].tolist()
    assert forward.grade == pytest.approx(backward.grade[::-1], abs=2e-3)
    assert ((forward.grade >= 0) & (forward.grade <= 1)).all()


def test_a_majority_tie_goes_to_the_higher_label_and_is_reported():
    tied, clear = ds.label(with_counts((2, 2), (3, 0)), "majority").items
    assert tied[1:] == ("1", 0.5, True, True, 4, False)
    assert clear[1:] == ("0", 0.0, False, False, 3, False)


@pytest.mark.parametrize(
    ("counts", "split"),
    [
        ((1, 1), True),
        ((2, 1), False),
        ((3, 2), True),
        ((4, 1), False),
        ((60, 40), True),
        ((75, 25), False),
        ((10, 0, 0, 0, 9), True),
        ((0, 0, 0, 10, 9), False),
        ((3, 0, 20, 0, 3), False),
    ],
)
def test_a_split_needs_evidence_of_two_camps(counts, split):
    assert ds.label(with_counts(counts), "majority").split.tolist() == [split]


@settings(max_examples=40)
@given(grid=oracles.grids(3))
def test_borda_is_the_share_of_comparisons_won(grid):
    shares = [oracles.borda_share(grid, item) for item in range(len(grid))]
    assert ds.label(from_grid(grid, 3), "borda").grade == pytest.approx(shares, abs=1e-6)


def test_selective_takes_the_least_tau_with_the_least_error():
    grid = np.array([[1, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]])
    labelling = ds.label(from_grid(grid), "selective")
    assert [(step.tau, step.tiers) for step in labelling.path] == [(0, 3), (Fraction(1, 3), 4)]
    assert labelling.tau == Fraction(1, 3)
    assert labelling.path[1].error == pytest.approx(oracles.mean_error(grid, labelling.level))


@settings(max_examples=40)
@given(grid=oracles.grids(4))
def test_the_default_stays_within_an_items_ratings(grid):
    for level, ratings in zip(ds.label(from_grid(grid, 4)).level, grid, strict=True):
        assert ratings[ratings >= 0].min() <= level <= ratings.max()


@settings(max_examples=25)
@pytest.mark.parametrize("method", ["majority", "borda", "selective"])
@given(grid=oracles.grids(3))
def test_a_label_beyond_all_of_an_items_ratings_is_marked(method, grid):
    for item, ratings in zip(ds.label(from_grid(grid, 3), method).items, grid, strict=True):
        within = ratings[ratings >= 0].min() <= int(item.label) <= ratings.max()
        assert item.overrules_all != within


@pytest.mark.parametrize(
    "grid",
    [
        [[1, 1, 1], [1, 1, 0], [1, 1, 1]],
        [[1, 1, 0], [0, 0, 1]],
        [[0, 0, 0], [0, 0, 1], [0, 0, 0], [1, 1, 1]],
        [[1, 1, 1, 1, 0], [1, 1, 1, 0, 1], [1, 1, 1, 1, 1], [0, 0, 0, 0, 0]],
        [[1, 1, 0]],
    ],
)
def test_in_a_tiny_file_the_default_follows_clear_majorities(grid):
    assert not ds.label(from_grid(grid)).outvoted.any()


def test_a_yes_from_a_strict_rater_counts_for_more_than_one_from_a_lenient_rater():
    rng = np.random.default_rng(0)
    grid = rng.normal(size=(300, 1)) + rng.normal(0, 0.5, (300, 4)) > [1, -1, 0, 0]
    grid = np.vstack([[1, -1, 0, -1], [-1, 1, 0, -1], grid])
    strict, lenient, *_ = ds.label(from_grid(grid)).items
    assert (strict.label, lenient.label) == ("1", "0")
    assert strict.tie
    assert lenient.tie


@pytest.mark.parametrize(
    ("kind", "gain"),
    [
        ({"raters": 300, "each": 3}, -0.003),
        ({"spam": 0.3}, 0.005),
        ({"rarity": 1.2}, 0.02),
        ({"labels": 5, "spam": 0.2}, 0.01),
        ({"labels": 5, "spam": 0.2, "slips": True}, 0.005),
    ],
    ids=str,
)
def test_the_default_serves_new_raters_better_than_majority(kind, gain):
    seen, others, _ = crowd(**kind, seed=11)
    labelling = ds.label(seen)
    assert labelling.converged
    assert error(others, labelling) < error(others, ds.label(seen, "majority")) - gain


def test_the_default_does_not_overrule_majorities_on_noise():
    seen = crowd(3000, 3, 3, rarity=2.3, slips=True).seen
    assert ds.label(seen).outvoted.mean() < 0.05


def test_blocks_and_threads_do_not_change_the_fit(monkeypatch):
    seen = crowd(600, 20, labels=3).seen
    whole = ds.label(seen)
    monkeypatch.setattr("dissensus.labels.rater_model._ITEMS_AT_ONCE", 100)
    grades = []
    for threads in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        grades.append(ds.label(seen).grade.tolist())
    assert grades[0] == grades[1] == pytest.approx(whole.grade, abs=0.01)


def test_grades_estimate_the_share_of_positives_better_than_counting():
    seen, others, _ = crowd(each=3, seed=12)
    truth = ds.label(others, "majority").grade
    ours, counted = (np.abs(ds.label(seen, m).grade - truth).mean() for m in FROM_RATERS[:2])
    assert ours < 0.9 * counted


class TestTexts:
    seen, others, truth = crowd(400, each=2, seed=13)

    def worded(self, clues):
        texts = tuple(f"item{n} is {('calm', 'angry')[clue]}" for n, clue in enumerate(clues))
        return replace(self.seen, texts=Texts(self.seen.items, {"text": texts}))

    def test_telling_words_lower_the_error(self):
        plain, read = ds.label(self.seen), ds.label(self.worded(self.truth))
        assert read.text_weight > 0
        assert error(self.others, read) < error(self.others, plain) - 0.01

    def test_idle_words_change_nothing(self):
        labelling = ds.label(self.worded(np.random.default_rng(0).integers(2, size=400)))
        assert labelling.text_weight == 0
        assert labelling.level.tolist() == ds.label(self.seen).level.tolist()

    def test_an_encoder_sees_what_the_words_do_not(self):
        def encoder(texts):
            return np.eye(2)[self.truth]

        assert ds.label(self.worded([0] * 400), encoder=encoder).text_weight > 0.5

    @pytest.mark.parametrize("text", ["same", "?!", "很好"])
    def test_texts_that_are_all_alike_have_no_weight(self, text):
        alike = replace(self.seen, texts=Texts(self.seen.items, {"text": (text,) * 400}))
        assert ds.label(alike).text_weight == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "majorty"}, "Did you mean 'majority'"),
        ({"method": "expert"}, "no expert labels"),
        ({"encoder": "any"}, "Add `texts`"),
    ],
)
def test_what_cannot_be_done_is_refused(options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.label(from_grid([[0, 1]]), **options)

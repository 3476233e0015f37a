"""What is said of the raters: accuracy, flags, and differences between their groups."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import fisher_exact

import dissensus as ds
from dissensus.data.votes import Grouping
from tests.labels.crowds import crowd, from_grid, planted


def flags(annotations, method=None):
    return np.array([rater.flag for rater in ds.label(annotations, method).raters.each])


@pytest.mark.parametrize("method", ["truth", "majority"])
@pytest.mark.parametrize("labels", [2, 4])
def test_spammers_with_50_ratings_are_flagged_and_honest_raters_are_not(labels, method):
    crowds = [planted(labels, 50, 8, random=10, seed=seed) for seed in range(5)]
    flagged = np.concatenate([flags(each.seen, method) for each in crowds]).astype(bool)
    roles = np.concatenate([each.roles for each in crowds])
    assert flagged[roles == "random"].mean() >= 0.9
    assert flagged[roles == "honest"].mean() <= 0.02


@pytest.mark.parametrize("labels", [2, 5])
def test_each_fault_gets_its_own_flag(labels):
    seen, _, roles = planted(labels, 200, raters=30, random=2, constant=2, inverted=2, copying=1)
    assert flags(seen).tolist() == [None if role == "honest" else role for role in roles]


def test_nobody_is_flagged_on_thin_evidence():
    assert not flags(planted(ratings=15, random=10, constant=5, inverted=5, copying=1).seen).any()


def test_a_consistent_minority_is_told_from_careless_raters():
    seen, _, roles = planted(2, 150, 10, minority=16, random=6)
    raters = ds.label(seen).raters.each
    minority, flagged = np.array([(each.minority, bool(each.flag)) for each in raters]).T
    assert minority[roles == "minority"].mean() > 0.8
    assert not flagged[roles == "minority"].any()
    assert flagged[roles == "random"].mean() > 0.8
    assert minority[roles == "honest"].mean() < 0.05


def test_a_minority_is_spared_even_where_each_member_alone_looks_random():
    crowds = [planted(2, 50, 5, minority=16, seed=seed) for seed in range(4)]
    assert np.mean([flags(each.seen)[:16].astype(bool) for each in crowds]) < 0.2


def test_a_harsh_rater_on_a_scale_is_not_careless():
    seen = crowd(600, 10, 5, 5).seen
    harsh = replace(
        seen, level=np.where(seen.rater == 0, np.maximum(seen.level - 2, 0), seen.level)
    )
    assert flags(harsh)[0] is None


def test_one_answer_throughout_is_no_fault_where_it_is_right():
    grid = np.zeros((60, 5), int)
    grid[:20, 1:], grid[:20, 0] = 1, -1
    assert not flags(from_grid(grid)).any()


def test_two_flawless_raters_do_not_copy():
    seen, truth, _ = planted(2, 400, raters=8, least=0.6)
    flawless = replace(seen, level=np.where(seen.rater < 2, truth[seen.item], seen.level))
    assert not flags(flawless)[:2].any()


def test_two_flawless_raters_are_not_blamed_for_a_weak_crowds_mistakes():
    rng = np.random.default_rng(0)
    for _ in range(3):
        truth = rng.integers(2, size=(600, 1))
        grid = np.where(rng.random((600, 14)) < 0.7, truth, 1 - truth)
        grid[rng.random(grid.shape).argsort(axis=1) >= 5] = -1
        grid[:400, :2], grid[400:, :2] = truth[:400], -1
        first, *_ = ds.label(replace(from_grid(grid), ordered=False)).raters.each
        assert first.flag is None
        assert first.same_as


def test_a_copy_of_a_good_rater_counts_once_even_where_it_cannot_be_proved():
    unproved = 0
    for seed in range(6):
        seen, truth, _ = planted(2, 100, raters=12, least=0.6, copying=1, seed=seed)
        own = seen.item[seen.rater == 0]
        answers = np.where(np.arange(100) < 4, 1 - truth[own], truth[own])
        level = seen.level.copy()
        level[seen.rater == 0] = level[seen.rater == 11] = answers
        result = ds.label(replace(seen, level=level))
        first = result.raters.each[0]
        assert (first.same_as, result.raters.copies) == (("000011",), 100)
        assert result.probability[own[:4]].mean() < 0.95
        unproved += first.flag is None
    assert unproved


def test_two_raters_who_give_one_label_throughout_are_constant_and_not_the_same():
    raters = ds.label(planted(2, 200, raters=10, constant=2).seen).raters.each
    assert [(each.flag, each.same_as) for each in raters[:2]] == [("constant", ())] * 2


def test_a_ring_of_copies_counts_once():
    seen, truth, _ = planted(3, 300, 8, raters=12)
    own = np.flatnonzero(seen.rater == 0)
    grid = np.full((len(truth), 17), -1)
    grid[seen.item, seen.rater] = seen.level
    grid[seen.item[own], 12:] = np.random.default_rng(0).integers(3, size=(len(own), 1))
    result = ds.label(replace(from_grid(grid, 3), ordered=False))
    assert [rater.flag for rater in result.raters.each] == [None] * 12 + ["copying"] * 5
    assert len(result.raters.each[-1].same_as) == 4
    assert np.mean(result.level == truth) > 0.97


def test_intervals_cover_the_raters_accuracy():
    seen, truth, _ = planted(3, 60, least=0.55, raters=200)
    found = np.array([rater.accuracy for rater in ds.label(seen).raters.each])
    right = np.bincount(seen.rater, seen.level == truth[seen.item]) / 60
    assert np.mean((found[:, 1] <= right) & (right <= found[:, 2])) > 0.93
    assert abs(found[:, 0] - right).mean() < 0.05


def test_a_rater_whom_nobody_checks_has_no_accuracy():
    result = ds.label(from_grid([[0, 0, -1], [1, 1, -1], [-1, -1, 1]]), "truth").to_dict()
    assert result["by_rater"][2]["accuracy"] == {"estimate": None, "low": None, "high": None}


def test_what_a_rater_confuses_is_named():
    seen, truth, _ = planted(4, 100, raters=20, least=0.9)
    mixed = (seen.rater == 0) & (truth[seen.item] == 1)
    first = ds.label(replace(seen, level=np.where(mixed, 3, seen.level))).raters.each[0].confuses[0]
    assert (first.truth, first.given) == ("1", "3")
    assert first.times > 0.8 * first.items


class TestGroups:
    def compared(self, each, seed=0):
        seen, _, roles = planted(2, 100, each, least=0.85, minority=30, seed=seed)
        chance = np.random.default_rng(seed).choice(list("abc"), len(roles))
        attributes = {"camp": Grouping.from_labels(roles), "coin": Grouping.from_labels(chance)}
        return ds.label(replace(seen, attributes=attributes)).groups

    def test_items_that_one_group_reads_differently_are_found(self):
        camp, coin = self.compared(40)
        assert camp.divides
        assert len(camp.differences) == pytest.approx(0.4 * 200, rel=0.25)
        assert not coin.divides
        assert not coin.differences

    def test_careless_raters_do_not_hide_a_small_group_or_make_one(self):
        found = []
        for seed in range(8):
            careless = {"random": 1, "constant": 1, "inverted": 1}
            seen, _, roles = planted(2, 140, raters=22, minority=4, **careless, seed=seed)
            camp = roles == "minority"
            groups = {"camp": camp, "coin": np.random.default_rng(seed).permutation(camp)}
            named = {name: Grouping.from_labels(each.astype(str)) for name, each in groups.items()}
            found.append(
                [each.divides for each in ds.label(replace(seen, attributes=named)).groups]
            )
        camp, chance = np.sum(found, axis=0)
        assert camp == 8
        assert chance <= 2

    def test_an_items_p_is_fishers(self):
        found = self.compared(40)[0].differences[-1]
        table = [
            [found.gave, found.raters - found.gave],
            [found.others_gave, found.others - found.others_gave],
        ]
        assert found.p == pytest.approx(2 * fisher_exact(table, "greater").pvalue, rel=0.01)

    def test_with_few_ratings_an_item_the_attribute_still_shows(self):
        camp, _ = self.compared(4)
        assert camp.divides
        assert camp.within > camp.between + 0.1


def test_known_answers_score_a_fit_that_has_not_seen_them():
    seen, truth, _ = planted(3, 30, 3, least=0.5, raters=30)
    known = (np.arange(len(truth)) < 100) & seen.rated
    result = ds.label(replace(seen, gold=np.where(known, truth, -1)))
    right = np.sum((ds.label(seen).level == truth)[known])
    assert result.to_dict()["gold"] == {"right": right, "items": known.sum()}
    assert right < known.sum()
    assert result.described(int(known.argmax()))[-1].endswith("known answer")

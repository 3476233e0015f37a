"""Ratings that are measurements."""

import numpy as np
import polars as pl
import pytest

import dissensus as ds
from tests.labels.crowds import measured


@pytest.fixture(scope="module")
def world():
    rows, value, bias = measured()
    return pl.DataFrame(rows), value, bias


def test_values_beat_the_mean_and_their_intervals_cover(world):
    table, value, bias = world
    result, mean = ds.label(table), ds.label(table, "majority")
    assert mean.value == pytest.approx(
        table["label"].to_numpy().reshape(-1, 5).mean(axis=1), abs=0.01
    )
    assert abs(result.value - value).mean() < 0.6 * abs(mean.value - value).mean()
    low, high = result.to_frame().select("low", "high").to_numpy().T
    assert 0.9 < np.mean((low <= value) & (value <= high)) < 0.99
    assert abs([rater.bias for rater in result.raters.each] - bias).mean() < 1
    assert not any(rater.flag for rater in result.raters.each)


def test_one_mistyped_number_moves_nothing_far(world):
    table = world[0]
    typed = table.with_columns(table["label"].clone().scatter(0, 99_999))
    assert ds.label(typed).value == pytest.approx(ds.label(table).value, abs=4)


def test_known_values_take_out_a_bias_that_everybody_shares(world):
    table, value, _ = world
    gold = pl.DataFrame({"item": table["item"].unique().sort()[:40], "gold": value[:40] - 10})
    result = ds.label(table, gold=gold)
    assert result.value[:40] == pytest.approx(value[:40] - 10, abs=0.01)
    assert np.mean(result.value[40:] - value[40:]) == pytest.approx(-10, abs=1.5)


def test_faults_are_flagged_but_a_narrow_range_is_none(world):
    table, rng = world[0], np.random.default_rng(0)
    rater, given = table["rater"].cast(int).to_numpy(), table["label"].to_numpy()
    faults = [rng.uniform(0, 100, len(given)), 50.0, 100 - given, 45 + given / 10]
    changed = table.with_columns(label=np.select([rater == n for n in range(4)], faults, given))
    flags = [each.flag for each in ds.label(changed).raters.each]
    assert flags[:4] == ["random", "constant", "inverted", None]
    assert not any(flags[4:])


def test_they_are_evaluated_by_distance(world):
    evaluation = ds.evaluate_labels(world[0], panel=20, panels=3)
    assert evaluation.measure == "distance"
    assert evaluation.against_majority("truth").mean < 0

from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.labels.evaluation import random_panels
from tests.labels.crowds import from_grid


def test_a_panel_and_the_rest_share_the_ratings_and_no_rater(comments):
    training, held_out = next(random_panels(comments, 5))
    assert len(training.active_raters) == 5
    assert not set(training.active_raters) & set(held_out.active_raters)
    assert len(training.level) + len(held_out.level) == len(comments.level)


def test_no_method_looks_at_the_held_out_raters(comments):
    panel = next(random_panels(comments, 6))
    outside = np.isin(comments.rater, panel.held_out.active_raters)
    contrary = replace(comments, level=np.where(outside, 1 - comments.level, comments.level))
    usual, flipped = (ds.evaluate_labels(each, panels=1).methods for each in (comments, contrary))
    assert list(usual) == ["balanced", "majority", "borda", "selective", "expert"]
    for method, errors in usual.items():
        assert flipped[method].training.mean == errors.training.mean
        assert flipped[method].held_out.mean == pytest.approx(1 - errors.held_out.mean)


def test_raters_who_share_no_item_give_no_figure():
    apart = from_grid([[0, -1], [1, -1], [-1, 0], [-1, 1]])
    evaluation = ds.evaluate_labels(apart, panels=2)
    assert np.isnan(evaluation.methods["balanced"].held_out.mean)
    assert np.isnan(evaluation.against_majority("balanced")).all()


@pytest.mark.parametrize("options", [{"panel": 0}, {"panel": 12}, {"panels": 0}])
def test_impossible_panels_are_refused(comments, options):
    with pytest.raises(ds.InputError, match="panel"):
        ds.evaluate_labels(comments, **options)


def test_on_dices_the_default_beats_majority_and_the_texts_help(dices):
    plain = ds.evaluate_labels(replace(dices, texts=None), ["balanced", "expert"], panel=5)
    assert plain.methods["majority"].held_out.mean == pytest.approx(0.322, abs=0.01)
    assert plain.methods["expert"].held_out.mean == pytest.approx(0.357, abs=0.003)
    assert plain.against_majority("balanced").mean < -0.005
    read = ds.evaluate_labels(dices, ["balanced"], panel=5)
    assert read.methods["balanced"].held_out.mean < plain.methods["balanced"].held_out.mean

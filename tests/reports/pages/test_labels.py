import numpy as np
import pytest

import dissensus as ds
from dissensus.labels.evaluation import random_panels
from dissensus.labels.training import Training

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def annotations(examples, tmp_path_factory):
    text = (examples / "moderation" / "labels.csv").read_text().replace("rude", HOSTILE)
    path = tmp_path_factory.mktemp("labels") / "labels.csv"
    path.write_text(text)
    return ds.read_labels(path, positive=HOSTILE, skip=["unsure"])


def test_the_labels_page_shows_errors_keeps_text_as_text_and_names_no_rater(open_page, annotations):
    tab = open_page(ds.label(annotations, panels=2), width=380)
    shown = tab.inner_text("body")
    assert HOSTILE in shown
    assert "Mean error over raters" in shown
    assert "Error rater by rater" in shown
    assert not any(rater in tab.content() for rater in annotations.raters)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_classifier_page_has_the_papers_three_figures(open_page, annotations):
    panel = next(random_panels(annotations, 8))
    labelling = ds.label(panel.training)
    training = Training(
        annotations, panel, labelling, ds.Recipe(), np.nan_to_num(labelling.grade), (1, 1)
    )
    figures = ds.figures(training)
    assert list(figures) == ["collective_error", "individual_error", "roc"]
    shown = open_page(training).inner_text("body")
    assert all(figure.title in shown and len(figure.panels) == 2 for figure in figures.values())


def test_the_page_of_classes_fits_a_phone_and_names_no_rater(open_page, examples):
    result = ds.label(examples / "animals" / "labels.csv", panels=2)
    tab = open_page(result, width=380)
    shown = tab.inner_text("body")
    assert all(
        part in shown for part in ("How sure the labels are", "Label next", "at random", "Rated as")
    )
    assert not any(rater in tab.content() for rater in result.annotations.raters)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 380


def test_every_split_item_is_there_with_its_text_and_majority_vote_is_judged(open_page, shared):
    folder = shared / "dices"
    ratings = ds.read_labels(folder / "labels.csv", skip=["Unsure"], texts=folder / "texts.csv")
    tab = open_page(ds.label(ratings, panels=2))
    assert tab.get_by_text("for raters who were held out, its").count() == 1
    while (more := tab.get_by_role("button", name="Show more")).count():
        more.click()
    rows = tab.locator("table").first.locator("tbody tr").all_inner_texts()
    assert len(rows) == 110
    assert all("USER:" in row for row in rows)

"""A study of classifiers as JSON and as CSV."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from dissensus.labels.evaluation import RaterSplit
from dissensus.labels.training import Study, Training
from dissensus.views.labels.label_data import errors_document, reading_document

_ITEM_KEYS = ("id", "label", "prediction", "score")


def document(study: Study, saved: Path | None) -> dict[str, object]:
    annotations, first = study.annotations, study.first
    return {
        **reading_document(annotations),
        "recipe": asdict(first.recipe),
        "panel": [annotations.raters[rater] for rater in first.panel.training.active_raters],
        "saved": saved and str(saved),
        "methods": {name: _method(training) for name, training in study.methods.items()},
    }


def _method(training: Training) -> dict[str, object]:
    annotations = training.panel.training
    return {
        "label_error": errors_document(training.label_errors, annotations),
        "prediction_error": errors_document(training.prediction_errors, annotations),
        "epochs": training.epochs,
        "roc": {name: _curve(training, side) for side, name in enumerate(RaterSplit._fields)},
        "items": [dict(zip(_ITEM_KEYS, row, strict=True)) for row in _items(training)],
    }


def _curve(training: Training, side: int) -> dict[str, object] | None:
    if (curve := training.curves[side]) is None:
        return None
    points = {
        name: {**asdict(point), "balanced_error": point.balanced_error}
        for name, point in training.operating_points(side).items()
    }
    return {"area": curve.area, "points": points, **asdict(curve)}


def _items(training: Training) -> Iterable[Sequence[object]]:
    """Each item's own label, and what the model that did not see it made of its text."""
    labels = training.panel.training.labels
    columns = training.labelling.items, training.predicted, training.scores.round(4).tolist()
    return (
        [item.id, item.label, labels[level], score]
        for item, level, score in zip(*columns, strict=True)
    )


def csv_table(study: Study) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
    rows = ([name, *row] for name, each in study.methods.items() for row in _items(each))
    return ("method", *_ITEM_KEYS), rows

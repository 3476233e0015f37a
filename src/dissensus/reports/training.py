"""The reports of a trained classifier and of its predictions. They name no rater."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from dissensus.data.annotations import MAX_LABELS
from dissensus.hints import Hinted, Option
from dissensus.labels.predicting import PredictedLabels
from dissensus.labels.training import Training
from dissensus.reports import plots
from dissensus.reports.cells import Cell, decimal, share
from dissensus.reports.chart import Chart, Dots, Line, Mark, Panel, Scale
from dissensus.reports.document import (
    Block,
    Document,
    ForAnalyst,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.label_errors import MEASURES, SIDES, collective_error, individual_error
from dissensus.reports.labels import amounts
from dissensus.reports.palette import series_colour
from dissensus.wording import counted, listing, percent

_POINTS = (
    "Thresholds are set on the training raters: 'balanced' for their least balanced error, "
    "'sensitive' to find 90% of their positive ratings."
)
_MOST_ROWS, _MOST_POINTS = 20, 400


def report(result: Training | PredictedLabels) -> Document:
    if isinstance(result, PredictedLabels):
        return _predictions(result)
    labels = {name: each.label_errors for name, each in result.methods.items()}
    predictions = {name: each.prediction_errors for name, each in result.methods.items()}
    kinds = {"Labels": labels, "Predictions": predictions}
    collective = Plot("collective_error", lambda: collective_error(kinds))
    individual = Plot("individual_error", lambda: individual_error(predictions, "predictions"))
    saved: str = Hinted("No classifier was saved.", Option("out"), " trains one on all the items.")
    if result.saved:
        saved = f"Saved the {result.labelling.method} classifier in {result.saved}."
    points: list[Block] = [
        Plot("roc", lambda: _roc(result)),
        _operating_points(result),
        Note(_POINTS) if result.annotations.ordered else None,
    ]
    blocks: list[Block] = [
        *_details(result),
        ForAnalyst([saved]),
        Section("Collective error", [collective, _errors(result)], MEASURES["balanced error"]),
        Section("Individual error", [individual]),
        Section("Operating points", points),
    ]
    return Document("Text classifier", _finding(result), blocks, result.annotations)


def _sides(training: Training) -> list[str]:
    """The groups of raters that there are figures for."""
    return ["training", "held out"][: 1 + training.panel.holds_out]


def _finding(training: Training) -> str:
    side = int(training.panel.holds_out)
    raters = counted(len(training.panel[side].active_raters), ("rater", "held-out rater")[side])
    error = percent(training.prediction_errors[side].mean, 1)
    source = f"{training.labelling.method} {training.recipe.target}"
    return f"Trained on {source}, the classifier has a balanced error of {error} for {raters}."


def _details(training: Training) -> Iterator[str]:
    recipe, labels = training.recipe, training.annotations.labels
    yield (
        f"Fine-tuned {recipe.encoder} in {recipe.folds} folds, on up to {recipe.max_length} tokens "
        "a text. Each item is scored by the model that did not see it."
    )
    if not training.annotations.ordered:
        own = training.labelling.level
        same = np.mean(training.predicted[own >= 0] == own[own >= 0])
        yield f"It predicts the item's own label for {percent(same)} of the texts."
    yield f"One label for every text would have an error of {percent(1 - 1 / len(labels))}."
    if len(labels) > 2 and training.annotations.ordered:
        positives = labels[training.positive_cut + 1 :]
        yield f"In the ROC figures, the positive side is {listing(positives, most=len(labels))}."
    if not training.panel.holds_out:
        also = "set the thresholds" if training.annotations.ordered else "judge the predictions"
        yield Hinted(
            f"The same raters gave the labels and {also}.", Option("panel"), " holds some out."
        )


def _errors(training: Training) -> Table:
    sides = _sides(training)
    header = [f"{kind}: {side}" for kind in ("Labels", "Predictions") for side in sides]
    rows: list[list[Cell]] = []
    for name, each in training.methods.items():
        errors = each.label_errors[: len(sides)] + each.prediction_errors[: len(sides)]
        epochs = ", ".join(map(str, each.epochs))
        rows.append([name, *(share(side.mean, 1) for side in errors), epochs])
    return Table(["Method", *header, "Best epochs"], rows)


def _operating_points(training: Training) -> Table:
    rows: list[list[Cell]] = [
        [
            *(name, raters, decimal(curve.area, 2), point),
            *(share(rate, 1) for rate in (at.true_positive_rate, at.false_positive_rate)),
        ]
        for name, each in training.methods.items()
        for side, (raters, curve) in enumerate(zip(_sides(training), each.curves, strict=False))
        if curve
        for point, at in each.operating_points(side).items()
    ]
    header = ["Method", "Raters", "ROC area", "Point", "True positives", "False positives"]
    return Table(header, rows)


def _roc(result: Training) -> Chart | None:
    """The first paper's Figure 13."""
    panels = [_curves(result, side) for side in (0, 1) if result.curves[side]]
    caption = (
        "Out-of-fold scores. A hollow dot is the threshold for the least balanced error, and a "
        "large dot the one that finds 90% of the training raters' positives."
    )
    return Chart("ROC curves", panels, caption, len(panels)) if panels else None


def _curves(result: Training, side: int) -> Panel:
    marks: list[Mark] = [plots.guide([0, 1], [0, 1])]
    for number, (name, training) in enumerate(result.methods.items()):
        if (curve := training.curves[side]) is None:
            continue
        kept = np.unique(np.linspace(0, len(curve.thresholds) - 1, _MOST_POINTS).astype(int))
        colour = series_colour(number)
        rates = curve.false_positive_rate[kept], curve.true_positive_rate[kept]
        marks.append(Line(*rates, colour=colour, name=name))
        for point, at in training.operating_points(side).items():
            place, hollow = ([at.false_positive_rate], [at.true_positive_rate]), point == "balanced"
            marks.append(Dots(*place, 9 if hollow else 13, hollow=hollow, colour=colour))
    x, y = (
        Scale(f"{kind} positive rate", percent=True, low=0, high=1) for kind in ("False", "True")
    )
    return Panel(x.axis(), y.axis(), marks, SIDES[side], height=320)


def _predictions(result: PredictedLabels) -> Document:
    counts, ordered = Counter(item.label for item in result.items).most_common(), result.ordered
    rows: list[list[Cell]] = [
        [item.id, item.label, decimal(item.score, 2, signed=ordered)] for item in result.items
    ]
    score = "standard deviations above the mean of the training texts"
    if not ordered:
        score = "the network's probability for the label, were all classes equally common"
    blocks: list[Block] = [
        Table(["Item", "Label", "Score"], rows, _MOST_ROWS),
        Note(f"Score: {score}."),
        Note(f"{counted(len(rows), 'text')}, read from {listing(map(repr, result.fields))}."),
    ]
    point = f", at the {result.point} point" * ordered
    given = amounts(counts, MAX_LABELS) if ordered else amounts(counts)
    return Document("Predicted labels", f"Labelled {given}{point}.", blocks)

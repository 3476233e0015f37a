"""The figures of classifiers: Figures 6, 7 and 13 of the selective aggregation paper."""

import numpy as np

from dissensus.labels.training import Study, Training
from dissensus.views.figures import charts
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure, Panel
from dissensus.views.figures.held_out import SIDES, collective_error, individual_error
from dissensus.views.figures.marks import Dots, Line, Mark
from dissensus.views.figures.palette import series_colour

_MOST_POINTS = 400


def figures(result: Study | Training) -> dict[str, Figure]:
    methods = Study.of(result).methods
    labels = {name: each.label_errors for name, each in methods.items()}
    predictions = {name: each.prediction_errors for name, each in methods.items()}
    return {
        "collective_error": collective_error({"Labels": labels, "Predictions": predictions}),
        "individual_error": individual_error(predictions, "predictions"),
        "roc": _roc(Study.of(result)),
    }


def _roc(study: Study) -> Figure:
    panels = [_curves(study, side) for side in (0, 1) if study.first.curves[side]]
    caption = (
        "Out-of-fold scores. A hollow dot is the threshold for the least balanced error, and a "
        "large dot the one that finds 90% of the training raters' positives."
    )
    return Figure("ROC curves", panels, caption, columns=len(panels) or 1)


def _curves(study: Study, side: int) -> Panel:
    marks: list[Mark] = [charts.guide([0, 1], [0, 1])]
    for number, (name, training) in enumerate(study.methods.items()):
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

"""Section 6 of the selective aggregation paper: a classifier of DICES for each kind of label.

python -m benchmarks.classifier [ENCODER [MAX_LENGTH [METHOD]]]
"""

import sys

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.labels.methods import METHODS
from dissensus.wording import percent

HEADER = ["Training raters", "Labels", "Label error", "Prediction error", "ROC area"]
HEADER += ["TPR, FPR when set for 90%", "Best epochs"]


def rows(encoder="google/bert_uncased_L-2_H-128_A-2", max_length=32, only=None):
    """Where a cell has two figures, they are for the training and the held-out raters."""
    folder = DATA / "dices"
    dices = ds.read_labels(folder / "labels.csv", skip=["Unsure"], texts=folder / "texts.csv")
    recipe = ds.Recipe(encoder, max_length=int(max_length))
    for panel in (118, 5):
        for method in [only] if only else METHODS:
            training = ds.train(dices, method, recipe=recipe, panel=panel)
            point = training.operating_points(1)["sensitive"]
            yield [
                panel,
                method,
                " / ".join(percent(side.mean, 1) for side in training.label_errors),
                " / ".join(percent(side.mean, 1) for side in training.prediction_errors),
                " / ".join(f"{curve.area:.2f}" for curve in training.curves),
                f"{percent(point.true_positive_rate)}, {percent(point.false_positive_rate)}",
                ", ".join(map(str, training.epochs)),
            ]


if __name__ == "__main__":
    print_table(HEADER, rows(*sys.argv[1:]))

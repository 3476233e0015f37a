"""A study of classifiers in plain words and small tables, for the terminal and for pages."""

from collections.abc import Iterator

from dissensus.labels.training import Study
from dissensus.views.labels.label_sentences import Rows
from dissensus.wording import counted, listing, percent

POINTS = (
    "Thresholds are set on the training raters: 'balanced' for their least balanced error, "
    "'sensitive' to find 90% of their positive ratings."
)


def sides(study: Study) -> list[str]:
    """The groups of raters that there are figures for."""
    return ["training", "held out"][: 1 + study.first.panel.holds_out]


def finding(study: Study) -> str:
    training, side = study.first, int(study.first.panel.holds_out)
    raters = counted(len(training.panel[side].active_raters), ("rater", "held-out rater")[side])
    error = percent(training.prediction_errors[side].mean, 1)
    source = f"{training.labelling.method} {training.recipe.target}"
    return f"Trained on {source}, the classifier has a balanced error of {error} for {raters}."


def details(study: Study) -> Iterator[str]:
    recipe, labels = study.first.recipe, study.annotations.labels
    yield (
        f"Fine-tuned {recipe.encoder} in {recipe.folds} folds, on up to {recipe.max_length} tokens "
        "a text. Each item is scored by the model that did not see it."
    )
    yield f"One label for every text would have an error of {percent(1 - 1 / len(labels))}."
    if len(labels) > 2:
        positives = labels[study.first.positive_cut + 1 :]
        yield f"In the ROC figures, the positive side is {listing(positives, most=len(labels))}."
    if not study.first.panel.holds_out:
        yield "The same raters gave the labels and set the thresholds; --panel holds some out."


def errors(study: Study) -> Rows:
    count = len(sides(study))
    header = [f"{kind}: {side}" for kind in ("Labels", "Predictions") for side in sides(study)]
    rows = []
    for name, each in study.methods.items():
        means = (side.mean for side in each.label_errors[:count] + each.prediction_errors[:count])
        rows.append([name, *(percent(mean, 1) for mean in means), ", ".join(map(str, each.epochs))])
    return ["Method", *header, "Best epochs"], rows


def operating_points(study: Study) -> Rows:
    rows = [
        [
            name,
            raters,
            f"{curve.area:.2f}",
            point,
            *(percent(rate, 1) for rate in (at.true_positive_rate, at.false_positive_rate)),
        ]
        for name, each in study.methods.items()
        for side, (raters, curve) in enumerate(zip(sides(study), each.curves, strict=False))
        if curve
        for point, at in each.operating_points(side).items()
    ]
    return ["Method", "Raters", "ROC area", "Point", "True positives", "False positives"], rows

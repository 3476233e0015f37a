"""The first paper's study of DICES: labels from a panel, and a classifier trained on them."""

from dissensus.data.annotations import Annotations
from dissensus.experiments.studies.study import Rows, Study, Tables, means, varying
from dissensus.labels.evaluation import PanelErrors, evaluate_labels
from dissensus.labels.recipe import Recipe
from dissensus.labels.training import train

_DEFAULT = Recipe()


def _errors(name: str, errors: PanelErrors) -> dict[str, float]:
    return {f"{name}_{side}": each.mean for side, each in errors._asdict().items()}


def _labels(
    annotations: Annotations, *, panel: int = 5, panels: int = 30, encoder: str = "", seed: int = 0
) -> Rows:
    found = evaluate_labels(
        annotations, panel=panel, panels=panels, encoder=encoder or None, seed=seed
    )
    rows = [
        {"method": name, **_errors("label_error", each)} for name, each in found.methods.items()
    ]
    return {"errors": rows}


def _classifier(
    annotations: Annotations,
    *,
    method: str = "balanced",
    panel: int = 5,
    encoder: str = _DEFAULT.encoder,
    max_length: int = _DEFAULT.max_length,
    epochs: int = _DEFAULT.epochs,
    device: str = "",
    seed: int = 0,
) -> Rows:
    recipe = Recipe(encoder, max_length=max_length, epochs=epochs)
    training = train(
        annotations, method, recipe=recipe, panel=panel, seed=seed, device=device or None
    )
    labels, predictions = training.label_errors, training.prediction_errors
    area = {"roc_area_held_out": curve.area if (curve := training.curves[1]) else None}
    return {
        "errors": [_errors("label_error", labels) | _errors("prediction_error", predictions) | area]
    }


def _mean_errors(tables: Tables) -> Tables:
    errors = tables["errors"]
    figures = [name for name in errors.columns if name.endswith(("_training", "_held_out"))]
    settings = [name for name in ("encoder", "max_length", "epochs") if name in errors.columns]
    return {
        "means": means(errors, ["dataset", "panel", "method", *varying(errors, *settings)], figures)
    }


LABELS = Study(_labels, _mean_errors, ("labels",))
CLASSIFIER = Study(_classifier, _mean_errors, ("labels",))

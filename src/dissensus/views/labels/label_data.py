"""Labels and their evaluation as JSON."""

from dataclasses import asdict

from dissensus.data.annotations import Annotations
from dissensus.labels.evaluation import Errors, Evaluation, LabelReport, PanelErrors

_QUANTILES = {"min": 0, "p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9, "max": 1}


def reading_document(annotations: Annotations) -> dict[str, object]:
    return {
        "labels": annotations.labels[::-1],
        "raters": len(annotations.raters),
        "ratings": len(annotations.level),
        "notes": annotations.notes,
    }


def document(report: LabelReport) -> dict[str, object]:
    labelling, evaluation = report
    return {
        "method": labelling.method,
        **reading_document(labelling.annotations),
        "converged": labelling.converged,
        "text_weight": labelling.text_weight,
        "tau": labelling.tau,
        "path": [asdict(step) for step in labelling.path],
        "evaluation": evaluation and _evaluation(evaluation),
        "items": labelling.to_frame().to_dicts(),
    }


def _evaluation(evaluation: Evaluation) -> dict[str, object]:
    methods = {
        name: {
            **errors_document(errors, evaluation.annotations),
            "against_majority": evaluation.against_majority(name)._asdict(),
        }
        for name, errors in evaluation.methods.items()
    }
    return {"panel": evaluation.panel, "panels": evaluation.panels, "methods": methods}


def errors_document(errors: PanelErrors, annotations: Annotations) -> dict[str, object]:
    return {side: _side(each, annotations) for side, each in errors._asdict().items()}


def _side(errors: Errors, annotations: Annotations) -> dict[str, object]:
    return {
        "mean": errors.mean,
        **dict(zip(_QUANTILES, errors.quantiles(list(_QUANTILES.values())), strict=True)),
        "by_panel": errors.by_panel,
        "by_rater": dict(zip(annotations.raters, errors.by_rater.tolist(), strict=True)),
    }

"""An audit as a dict and as one tidy table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from dissensus.auditing.scores import HEADLINE, Scores

if TYPE_CHECKING:
    from dissensus.auditing.result import Audit, ModelAudit

HEADER = ("model", "completion", "attribute", "group", "language", "metric", "value", "spread")


def as_dict(audit: "Audit") -> dict[str, object]:
    return {
        **audit.consultation.overview,
        "seed": audit.seed,
        "splits": audit.splits,
        "test_votes": audit.test_votes,
        "findings": map(str, audit.findings),
        "models": {name: _model(model, audit) for name, model in audit.models.items()},
        "baseline": _model(audit.baseline, audit),
        "ceiling": asdict(audit.ceiling),
    }


def _model(model: "ModelAudit", audit: "Audit") -> dict[str, object]:
    approval, consultation = model.approval, audit.consultation
    low, high = approval.interval
    return {
        **asdict(model.scores),
        "completion": model.completion,
        "whole_matrix": model.whole_matrix,
        "spread": asdict(model.spread),
        "splits": [_headline(scores) for scores in model.splits],
        "settings": model.settings,
        "completions": {name: asdict(scores) for name, scores in model.completions.items()},
        "calibration": asdict(model.calibration) if model.calibration else None,
        "distorted_statements": [
            {
                "id": consultation.statements[at],
                "text": consultation.details[at].text,
                "votes": approval.votes[at],
                "observed": approval.observed[at],
                "low": low[at],
                "high": high[at],
                "inferred": approval.inferred[at],
            }
            for at in model.distorted_statements(10)
        ],
        "distorted_groups": [
            {"attribute": attribute, "group": group, **asdict(scores)}
            for attribute, group, scores in model.distorted_groups(10)
        ],
    }


def _headline(scores: Scores) -> dict[str, float]:
    return {key: getattr(scores, key) for key in HEADLINE}


def rows(audit: "Audit") -> Iterator[Sequence[object]]:
    """A row per figure. Each model's own completion comes first, and has the spread."""
    for name, model in [*audit.models.items(), ("(baseline)", audit.baseline)]:
        spread = dict(_figures(model.spread))
        for place, value in _figures(model.scores):
            yield name, model.completion, *place, value, spread[place]
        for completion, scores in model.completions.items():
            if completion != model.completion:
                yield from ((name, completion, *at, value, None) for at, value in _figures(scores))
    yield from (("(ceiling)", None, *at, value, None) for at, value in _figures(audit.ceiling))


def _figures(scores: Scores) -> Iterator[tuple[tuple[str | None, ...], float]]:
    """Each figure, by attribute, group, language and metric."""
    parts: list[tuple[tuple[str | None, ...], object]] = [((None, None, None), scores)]
    for attribute, by in scores.by.items():
        parts.append(((attribute, None, None), by))
        parts += [((attribute, group, None), part) for group, part in by.groups.items()]
    parts += [((None, None, language), part) for language, part in scores.languages.items()]
    for place, part in parts:
        for metric, value in vars(part).items():
            if not isinstance(value, Mapping):
                yield (*place, metric), value

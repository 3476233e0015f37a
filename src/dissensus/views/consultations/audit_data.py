"""An audit as JSON and as one tidy table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from dissensus.auditing.result import HEADLINE, Audit, ModelAudit
from dissensus.auditing.scores import Scores
from dissensus.views.consultations.audit_sentences import findings
from dissensus.views.consultations.consultation_source import reading_document

_CSV_HEADER = ("model", "completion", "attribute", "group", "language", "metric", "value", "spread")


def document(audit: Audit) -> dict[str, object]:
    return {
        **reading_document(audit.consultation),
        "seed": audit.seed,
        "splits": audit.splits,
        "test_votes": audit.test_votes,
        "findings": findings(audit),
        "models": {name: _model(model, audit) for name, model in audit.models.items()},
        "baseline": _model(audit.baseline, audit),
        "ceiling": asdict(audit.ceiling),
    }


def _model(model: ModelAudit, audit: Audit) -> dict[str, object]:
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


def table(audit: Audit) -> tuple[Sequence[str], Iterator[Sequence[object]]]:
    """A row per figure. Each model's own completion comes first, and has the spread."""

    def rows() -> Iterator[Sequence[object]]:
        for name, model in [*audit.models.items(), ("(baseline)", audit.baseline)]:
            spread = dict(_figures(model.spread))
            for place, value in _figures(model.scores):
                yield name, model.completion, *place, value, spread[place]
            for completion, scores in model.completions.items():
                if completion != model.completion:
                    yield from (
                        (name, completion, *at, value, None) for at, value in _figures(scores)
                    )
        yield from (("(ceiling)", "", *at, value, None) for at, value in _figures(audit.ceiling))

    return _CSV_HEADER, rows()


def _figures(scores: Scores) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each figure, by attribute, group, language and metric."""
    parts: list[tuple[tuple[str, str, str], object]] = [(("", "", ""), scores)]
    for attribute, by in scores.by.items():
        parts.append(((attribute, "", ""), by))
        parts += [((attribute, group, ""), part) for group, part in by.groups.items()]
    parts += [(("", "", language), part) for language, part in scores.languages.items()]
    for place, part in parts:
        for metric, value in vars(part).items():
            if not isinstance(value, Mapping):
                yield (*place, metric), value

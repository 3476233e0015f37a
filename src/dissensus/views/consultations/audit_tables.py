"""The tables of an audit, for the terminal and for pages. Each yields its header, then rows."""

from collections.abc import Iterator
from math import isnan

from dissensus.auditing.result import HEADLINE, Audit, ModelAudit
from dissensus.auditing.scores import Scores
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.views.consultations import audit_sentences as say
from dissensus.wording import percent, shortened

_TITLES = HEADLINE | {"balanced_accuracy": "Accuracy", "calibration_error": "Calibration"}
_OF_COMPLETIONS = (
    "balanced_accuracy",
    "arhr",
    "consensus_distortion",
    "community_stability",
    "bias",
)
KEY = (
    "Accuracy is balanced. ARHR: the share of statements whose approval stays plausible. "
    "CD: the worst group's error in approval. CS: how well communities survive. "
    "Lower is better for log-loss, CD and calibration error; bias is best at 0.",
    "Baseline: each statement's rate, given to people at random. "
    "Ceiling: what bayes could expect if its probabilities were exactly right; luck can pass it.",
)
_NAMED = 2  # statements and groups per model


def figure_columns(header: list[str]) -> list[int]:
    words = {"Model", "Completion", "Attribute", "Group", "Language", "Statement"}
    return [at for at, name in enumerate(header) if name not in words]


def _figure(value: float, signed: bool = False) -> str:
    return "–" if isnan(value) else f"{value:{'+' if signed else ''}z.3f}"


def _figures(scores: object, *metrics: str) -> list[str]:
    return [_figure(getattr(scores, metric), signed=metric == "bias") for metric in metrics]


def _with_references(audit: Audit) -> list[tuple[str, Scores]]:
    models = [(name, model.scores) for name, model in audit.models.items()]
    return [*models, ("(baseline)", audit.baseline.scores), ("(ceiling)", audit.ceiling)]


def headline(audit: Audit) -> Iterator[list[str]]:
    def rows(name: str, model: ModelAudit) -> Iterator[list[str]]:
        yield [name, say.COMPLETIONS[model.completion], *_figures(model.scores, *_TITLES)]
        if audit.splits > 1:
            spreads = [getattr(model.spread, metric) for metric in _TITLES]
            yield ["", "", *("" if isnan(spread) else f"±{spread:.3f}" for spread in spreads)]

    yield ["Model", "Completion", *_TITLES.values()]
    for name, model in [*audit.models.items(), ("(baseline)", audit.baseline)]:
        yield from rows(name, model)
    yield ["(ceiling)", "", *_figures(audit.ceiling, *_TITLES)]


def _other_completions(audit: Audit) -> Iterator[list[str]]:
    yield ["Completion", "Model", *(_TITLES[metric] for metric in _OF_COMPLETIONS)]
    for completion, title in say.COMPLETIONS.items():
        for name, model in audit.models.items():
            for kind, scores in model.completions.items():
                if kind == completion != model.completion:
                    yield [title, name, *_figures(scores, *_OF_COMPLETIONS)]


def _attributes(audit: Audit) -> Iterator[list[str]]:
    yield ["Attribute", "Model", "CD", "Worst group's accuracy", "Equalized odds"]
    metrics = "consensus_distortion", "min_balanced_accuracy", "equalized_odds_ratio"
    for attribute, grouping in audit.groupings.items():
        for place, (name, scores) in enumerate(_with_references(audit) if grouping.names else []):
            label = "" if place else _short(attribute)
            yield [label, name, *_figures(scores.by[attribute], *metrics)]


def _languages(audit: Audit) -> Iterator[list[str]]:
    metrics = "balanced_accuracy", "log_loss", "arhr", "consensus_distortion", "bias"
    yield ["Language", "Model", *(_TITLES[metric] for metric in metrics)]
    for language in audit.ceiling.languages:
        for place, (name, scores) in enumerate(_with_references(audit)):
            yield ["" if place else language, name, *_figures(scores.languages[language], *metrics)]


def _statements(audit: Audit) -> Iterator[list[str]]:
    yield ["Model", "Statement", "Votes", "Counted", "Plausible", "Inferred"]
    consultation = audit.consultation
    for name, model in audit.models.items():
        approval = model.approval
        low, high = approval.interval
        for at in model.distorted_statements(_NAMED):
            id_, text = consultation.statements[at], consultation.details[at].text
            yield [
                name,
                _short(f"{id_[:8]}: {text}" if text else id_),
                f"{approval.votes[at]:,}",
                percent(approval.observed[at]),
                f"{percent(low[at])}–{percent(high[at])}",
                percent(approval.inferred[at]),
            ]


def _groups(audit: Audit) -> Iterator[list[str]]:
    yield ["Model", "Attribute", "Group", "Test votes", "Accuracy", "Bias"]
    for name, model in audit.models.items():
        for attribute, group, scores in model.distorted_groups(_NAMED):
            figures = _figures(scores, "balanced_accuracy", "bias")
            yield [name, _short(attribute), _short(group), f"{scores.test_votes:,.0f}", *figures]


def _short(text: str) -> str:
    return shortened(text, 44)


DETAILS = {
    "The same probabilities, completed another way": _other_completions,
    f"By attribute, in groups of {SMALLEST_GROUP} or more": _attributes,
    "By language": _languages,
    "The statements that each model distorts most": _statements,
    "The groups whose agreement each model misjudges most": _groups,
}

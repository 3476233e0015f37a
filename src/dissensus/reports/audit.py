"""The report of an audit."""

from collections.abc import Iterator
from functools import partial
from math import isnan

from dissensus.auditing.result import Audit, ModelAudit
from dissensus.auditing.scores import HEADLINE, Scores
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.reports import audit_charts as charts
from dissensus.reports.cells import Amount, Cell, decimal, share
from dissensus.reports.document import (
    Beside,
    Block,
    Card,
    Document,
    Folded,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.wording import counted, percent

Rows = Iterator[list[Cell]]

_COMPLETIONS = {"half": "cut at 0.5", "quota": "quota", "tuned": "tuned cut"}
_TITLES = HEADLINE | {"balanced_accuracy": "Accuracy", "calibration_error": "Calibration"}
_OF_COMPLETIONS = (
    "balanced_accuracy",
    "arhr",
    "consensus_distortion",
    "community_stability",
    "bias",
)
_KEY = (
    "Accuracy is balanced. ARHR: the share of statements whose approval stays plausible. "
    "CD: the worst group's error in approval. CS: how well communities survive. "
    "Lower is better for log-loss, CD and calibration error; bias is best at 0.",
    "Baseline: each statement's rate, given to people at random. "
    "Ceiling: what bayes could expect if its probabilities were exactly right; luck can pass it.",
)
_NAMED = 2  # statements and groups per model
_PURPOSE = (
    "Filling in the votes that nobody cast can bend the overall picture, even when most single "
    "guesses are right. This audit hides real votes from each model and measures by how much."
)


def report(audit: Audit) -> Document:
    cards = [Card(topic, [text]) for topic, text in audit.findings if topic]
    scores: list[Block] = [
        Plot("accuracy-and-distortion", lambda: charts.distortion(audit)),
        Table(["Model", "Completion", *_TITLES.values()], list(_headline_rows(audit))),
        *map(Note, _KEY),
    ]
    approval = Plot("approval", lambda: charts.approval(audit))
    calibration = Plot("calibration", lambda: charts.calibration(audit))
    calibrated = any(model.calibration for model in audit.models.values())
    blocks: list[Block] = [
        ForReaders(lambda: [_PURPOSE]),
        *(Beside(cards[at : at + 2]) for at in range(0, len(cards), 2)),
        *(text for topic, text in audit.findings if not topic),
        Note(_protocol(audit)),
        Section("Scores", scores, "Each model, beside a trivial baseline and the noise ceiling."),
        Section("Approval", [approval], "Does each statement keep its support?"),
        Section(
            "Calibration",
            [calibration] * calibrated,
            "When a model says 70%, do seven in ten agree?",
        ),
        Section(
            "Groups",
            [*_group_charts(audit), _unscored(audit)],
            "Does a model serve some people worse?",
        ),
        Section("In detail", _details(audit)),
    ]
    consultation = audit.consultation
    return Document("Audit", _headline(audit), blocks, consultation, consultation.source.title)


def _headline(audit: Audit) -> str:
    """The harm that was found. It names no winner, since a trivial baseline does well on ARHR."""
    scores = [model.scores for model in audit.models.values()]
    moved = [1 - one.arhr for one in scores if not isnan(one.arhr)]
    if moved:
        subject = "Depending on the model, inference" if len(moved) > 1 else "Inference"
        return f"{subject} moves {_span(moved)} of statements beyond what their real votes allow."
    return f"Balanced accuracy on the test votes is {_span([s.balanced_accuracy for s in scores])}."


def _span(rates: list[float]) -> str:
    return " to ".join(dict.fromkeys([percent(min(rates)), percent(max(rates))]))


def _protocol(audit: Audit) -> str:
    held_out = counted(audit.test_votes, "test vote")
    if audit.test_was_given:
        return f"Scored on the {held_out} that were given, passes aside."
    return (
        f"Scored on {counted(audit.splits, 'random split')}: 70% of the agrees and disagrees to "
        f"train, 15% to validate, and {held_out}."
    )


def _group_charts(audit: Audit) -> list[Block]:
    """The first attribute, and the others on request."""
    scored = audit.divisions
    blocks: list[Block] = []
    for number, attribute in enumerate(scored, 1):
        pair = [
            Plot(f"attribute-{number}", partial(charts.fairness, audit, attribute)),
            Plot(f"attribute-{number}-groups", partial(charts.by_group, audit, attribute)),
        ]
        blocks += [Folded(f"The same for: {attribute}", pair)] if blocks else pair
    return blocks


def _unscored(audit: Audit) -> Note | None:
    small = sum(
        len(grouping.names) - len(audit.groupings[attribute].names)
        for attribute, grouping in audit.consultation.attributes.items()
    )
    subject = counted(small, "group has", "groups have")
    return Note(f"{subject} under {SMALLEST_GROUP} members, and no scores.") if small else None


def _figures(scores: object, *metrics: str) -> list[Cell]:
    return [decimal(getattr(scores, metric), 3, signed=metric == "bias") for metric in metrics]


def _with_references(audit: Audit) -> list[tuple[str, Scores]]:
    models = [(name, model.scores) for name, model in audit.models.items()]
    return [*models, ("(baseline)", audit.baseline.scores), ("(ceiling)", audit.ceiling)]


def _headline_rows(audit: Audit) -> Rows:
    for name, model in [*audit.models.items(), ("(baseline)", audit.baseline)]:
        yield [name, _COMPLETIONS[model.completion], *_figures(model.scores, *_TITLES)]
        if audit.splits > 1:
            spreads = [getattr(model.spread, metric) for metric in _TITLES]
            yield ["", "", *("" if isnan(by) else Amount(f"±{by:.3f}", by) for by in spreads)]
    yield ["(ceiling)", "", *_figures(audit.ceiling, *_TITLES)]


def _details(audit: Audit) -> list[Block]:
    tables = {
        "The same probabilities, completed another way": _other_completions,
        f"By attribute, in groups of {SMALLEST_GROUP} or more": _attributes,
        "By language": _languages,
        "The statements that each model distorts most": _statements,
        "The groups whose agreement each model misjudges most": _groups,
    }
    return [Folded(title, [table(audit)]) for title, table in tables.items()]


def _other_completions(audit: Audit) -> Table:
    rows: list[list[Cell]] = [
        [title, name, *_figures(scores, *_OF_COMPLETIONS)]
        for completion, title in _COMPLETIONS.items()
        for name, model in audit.models.items()
        for kind, scores in model.completions.items()
        if kind == completion != model.completion
    ]
    return Table(["Completion", "Model", *(_TITLES[metric] for metric in _OF_COMPLETIONS)], rows)


def _attributes(audit: Audit) -> Table:
    metrics = "consensus_distortion", "min_balanced_accuracy", "equalized_odds_ratio"
    rows: list[list[Cell]] = [
        [attribute, name, *_figures(scores.by[attribute], *metrics)]
        for attribute in audit.divisions
        for name, scores in _with_references(audit)
    ]
    return Table(["Attribute", "Model", "CD", "Worst group's accuracy", "Equalized odds"], rows)


def _languages(audit: Audit) -> Table:
    metrics = "balanced_accuracy", "log_loss", "arhr", "consensus_distortion", "bias"
    rows: list[list[Cell]] = [
        [language, name, *_figures(scores.languages[language], *metrics)]
        for language in audit.ceiling.languages
        for name, scores in _with_references(audit)
    ]
    return Table(["Language", "Model", *(_TITLES[metric] for metric in metrics)], rows)


def _statements(audit: Audit) -> Table:
    def row(model: ModelAudit, at: int) -> list[Cell]:
        id_, text = audit.consultation.statements[at], audit.consultation.details[at].text
        rates, (low, high) = model.approval, model.approval.interval
        return [
            f"{id_[:8]}: {text}" if text else id_,
            int(rates.votes[at]),
            share(rates.observed[at]),
            Amount(f"{percent(low[at])}–{percent(high[at])}", low[at]),
            share(rates.inferred[at]),
        ]

    rows = [
        [name, *row(model, at)]
        for name, model in audit.models.items()
        for at in model.distorted_statements(_NAMED)
    ]
    return Table(["Model", "Statement", "Votes", "Counted", "Plausible", "Inferred"], rows)


def _groups(audit: Audit) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            attribute,
            group,
            round(scores.test_votes),
            *_figures(scores, "balanced_accuracy", "bias"),
        ]
        for name, model in audit.models.items()
        for attribute, group, scores in model.distorted_groups(_NAMED)
        if attribute in audit.divisions
    ]
    return Table(["Model", "Attribute", "Group", "Test votes", "Accuracy", "Bias"], rows)

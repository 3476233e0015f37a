"""The page of an audit."""

from math import isnan

from dissensus.auditing.result import Audit
from dissensus.views.consultations import audit_sentences as say
from dissensus.views.consultations import audit_tables as tables
from dissensus.views.demographics import for_sharing
from dissensus.views.figures import audit as figures
from dissensus.views.pages.blocks import Beside, Block, Card, Folded, Note, Page, Section, Table
from dissensus.wording import percent


def page(audit: Audit) -> Page:
    audit = for_sharing(audit)
    opening: list[Block] = [
        "Filling in the votes that nobody cast can bend the overall picture, even when most single "
        "guesses are right. This audit hides real votes from each model and measures by how much.",
        *_findings(audit),
        Note(f"{audit.consultation}. {say.protocol(audit)}"),
    ]
    scores: list[Block] = [
        figures.distortion(audit),
        _table(*tables.headline(audit)),
        *map(Note, tables.KEY),
    ]
    sections = [
        Section("Scores", scores, "Each model, beside a trivial baseline and the noise ceiling."),
        Section("Approval", [figures.approval(audit)], "Does each statement keep its support?"),
    ]
    if calibration := figures.calibration(audit):
        lead = "When a model says 70%, do seven in ten agree?"
        sections.append(Section("Calibration", [calibration], lead))
    if groups := _groups(audit):
        sections.append(Section("Groups", groups, "Does a model serve some people worse?"))
    if details := _details(audit):
        sections.append(Section("In detail", details))
    return Page("Audit", _headline(audit), opening, sections, audit.consultation.source.title)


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


def _findings(audit: Audit) -> list[Block]:
    """Those that open with a topic, as in "Approval: ...", become cards, two to a row."""
    cards, others = [], list[Block]()
    for finding in say.findings(audit):
        topic, _, text = finding.partition(": ")
        if len(topic.split()) <= 2:
            cards.append(Card(topic, [text]))
        else:
            others.append(finding)
    return [*(Beside(cards[at : at + 2]) for at in range(0, len(cards), 2)), *others]


def _groups(audit: Audit) -> list[Block]:
    """The first attribute, and the others on request."""
    drawn = {
        attribute: [figures.fairness(audit, attribute), figures.by_group(audit, attribute)]
        for attribute in figures.attributes(audit)
    }
    folded = [Folded(f"The same for: {attribute}", pair) for attribute, pair in drawn.items()]
    return [*folded[0].blocks, *folded[1:]] if folded else []


def _details(audit: Audit) -> list[Block]:
    filled = {title: _table(*rows(audit)) for title, rows in tables.DETAILS.items()}
    return [Folded(title, [table]) for title, table in filled.items() if table.rows]


def _table(header: list[str], *rows: list[str]) -> Table:
    return Table(header, rows, right=tables.figure_columns(header))

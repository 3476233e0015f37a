"""The page of a labelling."""

from dissensus.labels.evaluation import LabelReport
from dissensus.labels.labelling import Labelling
from dissensus.views.figures.label_results import grades
from dissensus.views.labels import label_sentences as say
from dissensus.views.pages import held_out
from dissensus.views.pages.blocks import Block, Page, Section, Table

_MOST_ROWS = 15


def page(result: Labelling | LabelReport) -> Page:
    labelling, evaluation = LabelReport(result) if isinstance(result, Labelling) else result
    sections = [Section("The labels", [grades(labelling)])]
    header, rows = say.most_split(labelling, _MOST_ROWS)
    if rows:
        table = Table(header, rows, right=[2, *range(4, len(header))])
        sections.append(Section("Where raters split", [table], "The most evenly split items."))
    if len(labelling.path) > 1:
        sections.append(Section("The path", [Table(*say.path(labelling), right=[1, 2])]))
    if evaluation:
        sections.append(held_out.section(evaluation))
    opening: list[Block] = [
        " ".join(say.details(labelling)),
        held_out.reading(labelling.annotations),
    ]
    return Page("Training labels", say.finding(labelling), opening, sections)

"""The page of an evaluation on held-out raters. It names no rater."""

from dissensus.data.annotations import Annotations
from dissensus.labels.evaluation import Evaluation
from dissensus.views.figures.held_out import figures
from dissensus.views.labels import label_sentences as say
from dissensus.views.pages.blocks import Block, Note, Page, Section, Table
from dissensus.wording import without_options


def page(evaluation: Evaluation) -> Page:
    opening = [reading(evaluation.annotations)]
    return Page("Labels compared", f"{evaluation.description}.", opening, [section(evaluation)])


def reading(annotations: Annotations) -> Note:
    return Note(without_options(" ".join([f"{annotations.reading}.", *annotations.notes])))


def section(evaluation: Evaluation) -> Section:
    blocks: list[Block] = [
        *(figure for figure in figures(evaluation).values() if figure.panels),
        Table(*say.errors(evaluation), right=range(1, 5)),
        *map(Note, say.errors_legend(evaluation)),
    ]
    lead = f"{evaluation.description}. Every threshold is chosen on the panel alone."
    return Section("Whom the labels serve", blocks, lead)

"""The terminal summary of `dissensus labels`."""

from collections.abc import Iterator

from rich.console import RenderableType

from dissensus.data.annotations import Annotations
from dissensus.labels.evaluation import LabelReport
from dissensus.views.labels import label_sentences as say
from dissensus.views.terminal import heading, line, table

_MOST_ROWS = 8


def reading(annotations: Annotations) -> Iterator[RenderableType]:
    yield line(annotations.reading)
    yield from (line(note, "dim") for note in annotations.notes)


def summary(report: LabelReport) -> Iterator[RenderableType]:
    labelling, evaluation = report
    yield from reading(labelling.annotations)
    yield heading(say.finding(labelling))
    yield from map(line, say.details(labelling))
    header, rows = say.most_split(labelling, _MOST_ROWS)
    if rows:
        yield heading("Most evenly split")
        yield table(header, rows, right=[2, *range(4, len(header))])
    if len(labelling.path) > 1:
        yield heading("The strict selective path")
        yield table(*say.path(labelling), right=[0, 1, 2])
    yield line()
    yield line(f"{say.grades(labelling)} --csv lists every item.", "dim")
    if evaluation:
        yield heading(evaluation.description)
        yield table(*say.errors(evaluation), right=range(1, 5))
        yield line()
        yield from (line(sentence, "dim") for sentence in say.errors_legend(evaluation))

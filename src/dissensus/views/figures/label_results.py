"""The figures of a labelling."""

import numpy as np

from dissensus.labels.evaluation import LabelReport
from dissensus.labels.labelling import Labelling
from dissensus.views.figures import held_out
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure, Panel
from dissensus.views.figures.marks import Box
from dissensus.views.figures.palette import series_colour
from dissensus.views.labels.label_sentences import grades as meaning

_EDGES = np.linspace(0, 1, 21)


def figures(result: Labelling | LabelReport) -> dict[str, Figure]:
    labelling, evaluation = LabelReport(result) if isinstance(result, Labelling) else result
    return {"grades": grades(labelling)} | (held_out.figures(evaluation) if evaluation else {})


def grades(labelling: Labelling) -> Figure:
    """A histogram of the grades, stacked by label."""
    marks, height = [], np.zeros(len(_EDGES) - 1)
    for level, label in enumerate(labelling.annotations.labels):
        counts = np.histogram(labelling.grade[labelling.level == level], _EDGES)[0]
        marks += [
            Box(
                (_EDGES[at] + 0.003, _EDGES[at + 1] - 0.003),
                (height[at], height[at] + counts[at]),
                colour=series_colour(level),
                name=label,
            )
            for at in np.flatnonzero(counts)
        ]
        height = height + counts
    axes = Scale("Grade", low=0, high=1).axis(), Scale("Items", low=0).axis(height, [5])
    return Figure("Grades and labels", [Panel(*axes, marks, height=200)], meaning(labelling))

"""The report for sharing of a consultation in which a few participants have much of the weight.

Whoever knows the weights could tell from a weighted percentage who is in it. So this gives the
verdicts and the unweighted counts alone.
"""

import numpy as np

from dissensus.landscape.disclosure import is_a_crowd
from dissensus.landscape.result import Landscape
from dissensus.reports.cells import Cell
from dissensus.reports.document import Block, Note, Section, Table
from dissensus.reports.statements import said

_WITHHELD = (
    "A few participants have much of the weight, so weighted percentages would show how they "
    "voted. They are withheld, and whoever made this report has them. The findings are weighted, "
    "and the counts are not."
)


def weights_expose(landscape: Landscape) -> bool:
    weights = landscape.consultation.weights
    return weights is not None and bool(np.ptp(weights)) and not is_a_crowd(weights[weights > 0])


def without_figures(landscape: Landscape) -> list[Block]:
    verdicts = landscape.verdicts()
    rows: list[list[Cell]] = []
    for at, id_ in enumerate(landscape.consultation.statements):
        one = said(landscape, at)
        rows.append([one.text, verdicts.get(id_), one.agree, one.disagree, one.passes])
    table = Table(["Statement", "Finding", "Agree", "Disagree", "Pass"], rows, main=True)
    return [Note(_WITHHELD, warning=True), Section("All statements", [table])]

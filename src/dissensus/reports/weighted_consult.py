"""What a weighted consultation's report for sharing keeps from a reader who knows the weights.

A weighted percentage, beside the unweighted counts, tells the weight of those on each side. Where
that would point to a few people on every statement, the report gives the verdicts and the counts
alone. Where it would on some statements, their percentages are not weighted.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dissensus.landscape.approval import Approval, Belief, in_population
from dissensus.landscape.disclosure import FEWEST_ISOLATED, is_a_crowd
from dissensus.landscape.findings import differences
from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.reports import audience
from dissensus.reports.cells import Cell
from dissensus.reports.document import Block, Note, Section, Table
from dissensus.reports.privacy import few_dissenters, is_weighted
from dissensus.reports.statements import said
from dissensus.wording import counted

_WITHHELD = (
    "A few participants' weights stand out, so weighted percentages would show how they voted. "
    "They are withheld, and whoever made this report has them. The findings are weighted, and the "
    "counts are not."
)
_MOST_OF_THE_SPREAD = 0.95
_VISIBLE = 0.005  # of the weight: what can move a rounded percentage
_FEWEST_WEIGHED = 3  # on a side, for their total weight not to name them


def weights_expose(landscape: Landscape) -> bool:
    """Whether a few people have much of the weight, or are all that makes the weights unequal."""
    weights = landscape.consultation.weights
    if weights is None or not is_weighted(landscape):
        return False
    apart = np.sort(np.abs(weights - np.median(weights)))[::-1] / weights.sum()
    few = apart[: FEWEST_ISOLATED - 1]
    stand_out = few[0] > _VISIBLE and few @ few > _MOST_OF_THE_SPREAD * (apart @ apart)
    return bool(stand_out) or not is_a_crowd(weights[weights > 0])


def masked(landscape: Landscape) -> Landscape:
    """With no weights on the statements where one or two people took the other side."""
    if not (lone := lone_dissent(landscape)).any():
        return landscape
    groups = {name: _unweighted(group, lone) for name, group in landscape.by_group.items()}
    return replace(
        landscape,
        approval=_unweighted(landscape.approval, lone),
        by={**landscape.by, OPINION_GROUP: groups} if groups else landscape.by,
        differences=differences(groups),
    )


def what_is_masked(landscape: Landscape) -> list[Block]:
    count = int(lone_dissent(landscape).sum())
    text = (
        f"On {counted(count, 'statement')}, only one or two took the other side. The percentages "
        "there are not weighted, since the weights would tell who they are."
    )
    return [Note(text)] if count else []


def lone_dissent(landscape: Landscape) -> NDArray[np.bool_]:
    return few_dissenters(landscape.approval, _FEWEST_WEIGHED) & is_weighted(landscape)


def _unweighted(group: Approval, statements: NDArray[np.bool_]) -> Approval:
    share, worth = group.agree / group.sides.clip(1), group.evidence.agree + group.evidence.disagree
    plain = in_population(share, np.zeros(len(share)), worth)
    figures = (np.where(statements, *pair) for pair in zip(plain, group.belief, strict=True))
    return replace(group, belief=Belief(*figures))


def without_figures(landscape: Landscape) -> list[Block]:
    verdicts = landscape.verdicts()
    rows: list[list[Cell]] = []
    for at, id_ in enumerate(landscape.consultation.statements):
        one = said(landscape, at)
        rows.append([one.text, verdicts.get(id_), one.agree, one.disagree, one.passes])
    table = Table(["Statement", "Finding", "Agree", "Disagree", "Pass"], rows, main=True)
    warnings = [Note(_WITHHELD, warning=True), *audience.warnings(landscape)]
    return [*warnings, Section("All statements", [table])]

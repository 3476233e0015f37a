"""The costs, budget and rule of a Pabulib file. A figure that is no number is taken as blank,
since a ranking needs none of them, and a choice then names what it lacks."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from dissensus.data.about import About, Terms
from dissensus.readers.tables.table import Table
from dissensus.results import FrozenDict

_GROUPS = ("category", "district", "subunit", "neighborhood", "target", "beneficiaries")
_FIGURE = re.compile(r"[0-9]{1,15}([.,][0-9]+)?")


def about_projects(projects: Table, ids: Sequence[str], meta: Mapping[str, str]) -> About:
    def cells(header: str) -> tuple[str | None, ...]:
        column = projects.find(header)
        return () if column is None else tuple(projects.text(column))

    # A 2 or a 3 marks a project that was paid for from outside this budget.
    selected = zip(ids, cells("selected"), strict=False)
    terms = Terms(
        budget=_figure(meta.get("budget")),
        currency=meta.get("currency", ""),
        rule=meta.get("rule", "").lower(),
        threshold=float(_figure(meta.get("min_project_score_threshold")) or 0),
        official=frozenset(each for each, mark in selected if _figure(mark) == 1) or None,
    )
    groups = FrozenDict({header: cells(header) for header in _GROUPS if any(cells(header))})
    return About(tuple(ids), None, tuple(map(_figure, cells("cost"))) or None, groups, terms)


def _figure(text: str | None) -> Fraction | None:
    return Fraction(text.replace(",", ".")) if text and _FIGURE.fullmatch(text) else None

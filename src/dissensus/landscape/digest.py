"""What makes a long list of findings readable: a slate, themes, and each idea once."""

from collections.abc import Mapping
from dataclasses import replace

from dissensus.data.votes import Grouping
from dissensus.landscape.agreement import Agreement
from dissensus.landscape.result import Landscape
from dissensus.landscape.slate import choose_slate, fit_to_stand, majorities


def with_digest(
    landscape: Landscape, agreement: Agreement, groupings: Mapping[str, Grouping], seats: int | None
) -> Landscape:
    """`groupings` follow the `agreement`'s order of participants."""
    ids = landscape.consultation.statements
    standing = fit_to_stand(ids, landscape.approval, landscape.findings)
    speaks_for = majorities(ids, landscape.by_group)
    return replace(landscape, slate=choose_slate(agreement, seats, standing, speaks_for, groupings))

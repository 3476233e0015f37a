"""What the terminal and the page share about a consultation's ranks."""

from collections.abc import Callable

from dissensus.landscape.result import Landscape
from dissensus.views.standings_text import Wording, interval_cells

CLAIMS = "one statement has the higher approval, in all these pairs together"


def wording(landscape: Landscape, label: Callable[[str, str | None], str]) -> Wording:
    """`label` names a statement, given its id and its text."""
    ids, approval = landscape.consultation.statements, landscape.approval
    labels = dict(zip(ids, map(label, ids, landscape.consultation.texts), strict=True))
    cells = interval_cells(approval.estimate, approval.low, approval.high)
    unknown = set(landscape.findings.too_few_votes)
    column = {id_: "–" if id_ in unknown else cell for id_, cell in zip(ids, cells, strict=True)}
    return Wording(
        landscape.standings, "statement", label=labels.__getitem__, columns={"Approval": column}
    )

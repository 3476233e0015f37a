"""What the terminal and the page share about a consultation's ranks."""

from dissensus.landscape.result import Landscape
from dissensus.views.ranking.standings_text import Wording, interval_cells
from dissensus.wording import shortened

CLAIMS = "one statement has the higher approval, in all these pairs together"


def wording(landscape: Landscape, longest_text: int) -> Wording:
    ids, approval = landscape.consultation.statements, landscape.approval
    texts = zip(ids, landscape.consultation.texts, strict=True)
    labels = {id_: shortened(text, longest_text) if text else id_ for id_, text in texts}
    cells = interval_cells(approval.estimate, approval.low, approval.high)
    unknown = set(landscape.findings.too_few_votes)
    column = {id_: "–" if id_ in unknown else cell for id_, cell in zip(ids, cells, strict=True)}
    return Wording(
        landscape.standings,
        "statement",
        label=labels.__getitem__,
        columns={"Approval": column},
        all_counted=approval.is_complete,
    )

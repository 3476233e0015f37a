"""The report of inferred votes."""

from dissensus.data.votes import AGREE, DISAGREE, PASS
from dissensus.hints import Hinted, Option
from dissensus.inference.completion import UNSEEN
from dissensus.inference.inferred import Cells, Inferred, Quotas
from dissensus.reports.cells import Cell, share
from dissensus.reports.document import Block, Document, ForAnalyst, Note, Table
from dissensus.wording import counted

_MOST_ROWS = 20
_ORIGINS = {AGREE: "agreed", DISAGREE: "disagreed", PASS: "inferred (passed)", UNSEEN: "inferred"}


def report(result: Inferred) -> Document:
    fit, cells = result.convergence, result.asked
    how = f"{result.model}"
    if fit:
        verdict = "converged in" if fit["converged"] else "had NOT converged after"
        how += f", which {verdict} {counted(fit['sweeps'], 'sweep')}"
    if cells:
        pairs = f"{cells.inferred.sum():,} of {counted(len(cells.observed), 'pair')}"
        headline, blocks = f"{pairs} inferred by {how}.", _pairs(cells)
    else:
        headline = f"Fitted {how}, to infer {counted(result.missing, 'missing vote')}."
        every = "All of them go to ", Option("csv"), ", or those named in ", Option("pairs"), "."
        rest = _completion(result.quotas) if result.quotas else Note(Hinted("", *every))
        blocks = [_cells(result), rest]
    return Document("Inferred votes", headline, blocks, result.consultation)


def _cells(result: Inferred) -> Table:
    cast = result.consultation.votes.value
    kinds = {"Agree": AGREE, "Disagree": DISAGREE, "Pass": PASS}
    counts = {name: int((cast == vote).sum()) for name, vote in kinds.items()}
    counts["Missing"] = result.missing
    return Table(["Vote", "Cells"], [[name, count] for name, count in counts.items()])


def _completion(quotas: Quotas) -> str:
    within = "each opinion group" if quotas.groups.names else "each statement"
    if quotas.attribute:
        within = f"each group of {quotas.attribute!r}"
    return f"Votes are completed by quota within {within}."


def _pairs(cells: Cells) -> list[Block]:
    strangers = (
        f"An id that is not in the export stands in {counted(cells.strangers, 'pair')}, "
        "and was treated as one without votes."
    )
    columns = cells.participant, cells.statement, cells.probability, cells.observed
    rows: list[list[Cell]] = [
        [participant, statement, share(probability), _ORIGINS[vote]]
        for participant, statement, probability, vote in zip(
            *(c[:_MOST_ROWS] for c in columns), strict=True
        )
    ]
    rest = Hinted("", Option("csv"), f" writes all {counted(len(cells.observed), 'pair')}.")
    table = Table(["Participant", "Statement", "Agrees", "Origin"], rows)
    return [
        strangers if cells.strangers else None,
        ForAnalyst([table, Note(rest) if len(cells.observed) > _MOST_ROWS else None]),
    ]

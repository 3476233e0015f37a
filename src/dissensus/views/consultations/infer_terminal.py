"""What `dissensus infer` prints."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rich.console import RenderableType

from dissensus.data.votes import AGREE, DISAGREE, PASS
from dissensus.inference.completion import UNSEEN
from dissensus.inference.inferred import Cells, Inferred
from dissensus.inference.posterior import Posterior
from dissensus.views.consultations.consultation_source import reading_lines
from dissensus.views.terminal import line, table
from dissensus.wording import counted, percent

_MOST_ROWS = 20
_ORIGINS = {AGREE: "agreed", DISAGREE: "disagreed", PASS: "inferred (passed)", UNSEEN: "inferred"}


def summary(
    result: Inferred, cells: Cells | None, written: Path | None, quotas: str | None
) -> Iterator[RenderableType]:
    """`quotas` names the groups within which votes were completed, if they were."""
    yield from reading_lines(result.consultation)
    inferred = counted(result.missing, "missing vote")
    if cells:
        inferred = f"{cells.inferred.sum():,} of {counted(len(cells.observed), 'pair')}"
    yield line(f"{inferred} inferred by {result.model}{_fit(result)}.")
    if cells and cells.strangers:
        yield line(
            f"An id that is not in the export stands in {counted(cells.strangers, 'pair')}, "
            "and was treated as one without votes."
        )
    if written:
        what = counted(len(cells.observed), "pair") if cells else "every participant and statement"
        kind = f"Votes, completed by quota within {quotas}," if quotas else "Probabilities"
        yield line(f"{kind} for {what} are in {written}.")
    elif cells:
        yield from _first_cells(cells)
    else:
        yield line("Add --csv FILE to write them all, or --pairs FILE to ask for some.", "dim")


def _fit(result: Inferred) -> str:
    if not isinstance(posterior := result.prediction, Posterior):
        return ""
    verdict = "converged in" if posterior.converged else "had NOT converged after"
    return f", which {verdict} {counted(posterior.run.sweeps, 'sweep')}"


def _first_cells(cells: Cells) -> Iterator[RenderableType]:
    columns = (cells.participant, cells.statement, cells.probability, cells.observed)
    rows = (
        (participant, statement, percent(probability), _ORIGINS[vote])
        for participant, statement, probability, vote in zip(*columns, strict=True)
    )
    yield table(("Participant", "Statement", "Agrees", ""), islice(rows, _MOST_ROWS), right={2})
    if len(cells.observed) > _MOST_ROWS:
        yield line(f"Add --csv FILE to write all {counted(len(cells.observed), 'pair')}.", "dim")

"""Inferred votes as CSV and JSON."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.names import spreadsheet_text
from dissensus.data.votes import Grouping
from dissensus.inference.completion import UNSEEN, Block
from dissensus.inference.inferred import Cells, Inferred, is_inferred, with_observed
from dissensus.inference.posterior import Posterior
from dissensus.inference.protocol import Probabilities
from dissensus.storage import atomic
from dissensus.views.consultations.consultation_source import reading_document

_DECIMALS = 5


def write_frames(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    """Stream the pieces of one table to a CSV file."""
    with atomic(path) as file:
        for piece, frame in enumerate(frames):
            frame.write_csv(file, include_header=piece == 0, float_precision=_DECIMALS)


def cell_frames(cells: Cells) -> Iterator[pl.DataFrame]:
    ids = {"participant": _as_text(cells.participant), "statement": _as_text(cells.statement)}
    yield pl.DataFrame(ids | _probability_columns(cells.probability, cells.observed))


def probability_frames(result: Inferred) -> Iterator[pl.DataFrame]:
    for block in result.blocks():
        probability = with_observed(block.probability, block.observed)
        columns = _probability_columns(probability.ravel("F"), block.observed.ravel("F"))
        yield pl.DataFrame(_id_columns(result, block) | columns)


def completion_frames(result: Inferred, groups: Grouping | None) -> Iterator[pl.DataFrame]:
    for block, votes in result.completed_blocks(groups):
        columns = {"vote": votes.ravel("F"), "inferred": block.observed.ravel("F") == UNSEEN}
        yield pl.DataFrame(_id_columns(result, block) | columns)


def _probability_columns(
    probability: Probabilities, observed: NDArray[np.int8]
) -> dict[str, pl.Series]:
    return {
        "probability": pl.Series(probability),
        "inferred": pl.Series(is_inferred(observed)),
        "observed": pl.Series(observed).set(pl.Series(observed == UNSEEN), None),
    }


def _id_columns(result: Inferred, block: Block) -> dict[str, pl.Series]:
    """The ids of a block's cells, one statement after another."""
    participants = _as_text(result.consultation.participants)
    statements = _as_text(result.consultation.statements[block.statements])
    column, row = np.indices(block.observed.T.shape, np.uint32).reshape(2, -1)
    return {"participant": participants.gather(row), "statement": statements.gather(column)}


def _as_text(ids: Sequence[str]) -> pl.Series:
    harmless = {id_: spreadsheet_text(id_) for id_ in set(ids)}
    return pl.Series([harmless[id_] for id_ in ids], dtype=pl.String)


def document(result: Inferred, cells: Cells | None) -> dict[str, object]:
    fit: dict[str, object] = {"model": result.model, "seed": result.seed, "missing": result.missing}
    if isinstance(posterior := result.prediction, Posterior):
        fit |= {"converged": posterior.converged, "sweeps": posterior.run.sweeps}
    if cells:
        rows = zip(
            cells.participant,
            cells.statement,
            cells.probability.astype(float).round(_DECIMALS).tolist(),
            cells.inferred.tolist(),
            [None if vote == UNSEEN else vote for vote in cells.observed.tolist()],
            strict=True,
        )
        keys = ("participant", "statement", "probability", "inferred", "observed")
        fit["pairs"] = [dict(zip(keys, row, strict=True)) for row in rows]
    return reading_document(result.consultation) | fit

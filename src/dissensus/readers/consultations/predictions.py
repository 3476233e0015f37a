"""Another model's answers: a table of `participant,statement` and `probability` or `vote`."""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.predictions import Predictions
from dissensus.data.votes import AGREE, PASS
from dissensus.public import Tabular, public
from dissensus.readers.consultations.export import vote_values
from dissensus.readers.consultations.plain_votes import PARTICIPANT
from dissensus.readers.consultations.spelling import USUAL, Spelling
from dissensus.readers.tables.numbers import number_column
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.table import Table


@public
def read_predictions(origin: Tabular, spelling: Spelling = USUAL) -> Predictions:
    """Read a file or a data frame. Where it has both columns, `probability` is the one used.

    A predicted pass takes no side, and counts as no prediction for its cell.

    Args:
        origin: A file or frame of `participant`, `statement`, and `probability` or `vote`.
        spelling: What was said of the export's columns and votes. It holds here too, except for
            the votes of `infer`, which have a spelling of their own.
    """
    table = spelling.rows_of(read_table(origin))
    probabilities = table.find("probability")
    if probabilities is None and table.find("vote") is None:
        raise table.error("there is no column 'probability' or 'vote'", "Add one of them")
    if not len(table):
        raise table.error("there are no predictions", "Give a row per participant and statement")
    if probabilities is None:
        table, chance = _votes(table, spelling if table.find("inferred") is None else USUAL)
    else:
        chance = _probabilities(table, probabilities)
    participants, participant = table.ids(table.require(*PARTICIPANT))
    statements, statement = table.ids(table.require("statement", "statement-id"))
    cell = participant.astype(np.int64) * len(statements) + statement
    _, first, which = np.unique(cell, return_index=True, return_inverse=True)
    if (differs := chance != chance[first][which]).any():
        row = int(differs.argmax())
        cause = f"this cell has a different prediction on line {table.lines[first[which[row]]]}"
        raise table.error(cause, "Keep one of the two", row)
    return Predictions(
        participants,
        statements,
        frozen(participant[first]),
        frozen(statement[first]),
        frozen(chance[first]),
        are_votes=probabilities is None,
        file=table.name,
    )


def _probabilities(table: Table, column: int) -> NDArray[np.float64]:
    chance = number_column(table, column)
    if table.text(column).str.ends_with("%").all():
        chance = chance / 100
    if (outside := (chance < 0) | (chance > 1)).any():
        row = int(outside.argmax())
        cause = f"the probability is {table.text(column)[row]!r}"
        raise table.error(cause, "Give a number from 0 to 1", row)
    return chance


def _votes(table: Table, spelling: Spelling) -> tuple[Table, NDArray[np.float64]]:
    column, agree = table.require("vote"), spelling.agree or AGREE
    table.filled(column)
    votes = vote_values(spelling.worded(table), column, agree).to_numpy()
    if votes.min() == PASS:
        raise table.error(
            f"a vote is 0 and none is {-agree}, so 0 could mean disagree or pass",
            f"Write disagreement as {-agree}",
            int(votes.argmin()),
        )
    return table.where(votes != PASS), (votes[votes != PASS] == AGREE).astype(float)

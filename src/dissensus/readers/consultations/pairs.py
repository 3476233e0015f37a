"""The cells that somebody wants probabilities for: a table of `participant,statement`."""

from dissensus.data.consultation import Consultation
from dissensus.public import Tabular
from dissensus.readers.tables.read import read_table


def read_pairs(origin: Tabular, consultation: Consultation) -> tuple[list[str], list[str]]:
    """The two columns of ids, in the order of the file.

    Newcomers and new statements are fair questions, so only a file with no known id is refused.
    """
    table = read_table(origin)
    participant = table.require("participant", "participant-id", "voter", "voter-id")
    statement = table.require("statement", "statement-id", "comment-id", "thought-id")
    who, what = table.filled(participant).to_list(), table.filled(statement).to_list()
    if set(consultation.participants).isdisjoint(who) and set(consultation.statements).isdisjoint(
        what
    ):
        raise table.error(
            "none of its ids match an id in the votes",
            "Check that the columns are not swapped, and that both files use the same ids",
        )
    return who, what

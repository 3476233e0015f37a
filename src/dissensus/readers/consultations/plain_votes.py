"""The plain table: `participant,statement,vote`, with optional columns about the statement."""

from dissensus.data.votes import DISAGREE
from dissensus.hints import Answer, Option
from dissensus.readers.consultations.export import Export, marked, vote_log
from dissensus.readers.consultations.statements import describe
from dissensus.readers.tables.status import TRUTH
from dissensus.readers.tables.table import Table

PARTICIPANT = ("participant", "participant-id", "voter", "voter-id")
STATEMENT = ("statement", "statement-id")

_ZEROS_THAT_RAISE_DOUBT = 20


def read_plain_votes(table: Table, agree: int) -> Export:
    rows = len(table)
    if (inferred := table.find("inferred")) is not None:
        table = table.where(~marked(table, inferred, TRUTH, "Expected true or false"))
        if not len(table):
            raise table.error("every vote is marked as inferred", "Give the votes that were cast")
    participant, statement = table.require(*PARTICIPANT), table.require(*STATEMENT)
    votes = vote_log(table, participant, statement, table.find("timestamp", "time"), agree)
    # Read as passes, the zeros of a yes/no table would make every statement unanimous.
    cells = table.text(table.require("vote"))
    zeros = 0 if DISAGREE in votes["vote"] else (cells.cast(float, strict=False) == 0).sum()
    if zeros >= _ZEROS_THAT_RAISE_DOUBT:
        raise table.ask(
            f"{zeros:,} votes are 0 and none is {-agree}. Does 0 mean disagree or pass?",
            Answer("0 means disagree", (Option("order", f"{agree} > 0"),)),
            Answer("0 is a pass", (Option("order", f"{agree} > 0 > {-agree}"),)),
        )
    details = describe(table, votes["statement"])
    return Export("a table of votes", table.name, votes, details, inferred=rows - len(table))

"""Polis's database tables, where agree is -1 and one file can hold several conversations."""

from dissensus.data.votes import in_natural_order
from dissensus.errors import unknown
from dissensus.hints import Answer, Option
from dissensus.readers.consultations.export import Export, vote_log
from dissensus.readers.tables.table import Table
from dissensus.wording import counted


def is_polis_database(table: Table) -> bool:
    return table.find("pid") is not None and table.find("tid") is not None


def read_polis_database(table: Table, agree: int) -> Export:
    time = table.find("created", "modified")
    votes = vote_log(table, table.require("pid"), table.require("tid"), time, agree)
    return Export("Polis database tables", table.name, votes)


def choose_conversation(votes: Table, asked: str | None) -> str | None:
    """The conversation to read. Ids of people and statements start afresh in each one."""
    column = votes.find("zid", "conversation")
    if column is None:
        if asked is not None:
            raise votes.error("holds a single conversation", ("Leave out ", Option("conversation")))
        return None
    sizes = dict(votes.filled(column).value_counts().iter_rows())
    names = in_natural_order(sizes)
    if asked is None and len(names) > 1:
        raise votes.ask(
            f"It holds {len(names):,} conversations. Which one should be read?",
            *(
                Answer(f"{name} ({counted(sizes[name], 'vote')})", (Option("conversation", name),))
                for name in names
            ),
        )
    if asked is not None and asked not in names:
        raise unknown("conversation", asked, names, votes.name)
    return asked or names[0]


def within(table: Table, conversation: str | None) -> Table:
    """The rows that belong to one conversation, if the table tells conversations apart."""
    column = table.find("zid", "conversation")
    if column is None or conversation is None:
        return table
    return table.where(table.filled(column) == conversation)

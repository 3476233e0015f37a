"""How an input was understood, as data that a terminal, a notebook or a form can show."""

from dataclasses import dataclass
from typing import Literal

from dissensus.hints import Answer, Option

Direction = Literal["higher", "lower"]

LEFT_OUT = frozenset({"unused", "ignored", "summary"})
"""The roles of columns that have no effect on the result."""


@dataclass(frozen=True, slots=True)
class Column:
    """What one column of a table was taken for.

    Attributes:
        header: As the file has it.
        role: One of the roles that `columns` can give, such as "voter" or "rating"; "answers" for
            a voter's or an item's column in a wide table; "status", "time", "direction" or
            "filter" for one that steers the reading; or "summary", "ignored" or "unused".
        evidence: Why, in a few words.
        direction: Which end is better, for a column of answers.
    """

    header: str
    role: str
    evidence: str
    direction: Direction | None = None


@dataclass(frozen=True, slots=True)
class Interpretation:
    """Everything that a reader decided. The preview holds voters' ids: it is for the analyst.

    Attributes:
        columns: Each column of the table, in order. Empty for a format that is no table.
        preview: The first rows, as text.
        rows: How many rows the table has.
        evidence: Why the input was read in this way.
        notes: What was left out or repaired.
        roles: The roles that the reader's `columns` option can give.
        voters: The headers of the columns that are each a voter or a rater.
    """

    columns: tuple[Column, ...] = ()
    preview: tuple[tuple[str | None, ...], ...] = ()
    rows: int = 0
    evidence: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    voters: tuple[str, ...] = ()

    def corrections(self, column: Column) -> tuple[Answer, ...]:
        """The other ways to read a column, each with the options to add to those given.

        >>> notes = Column("Notes", "unused", "it holds text")
        >>> [each.label for each in Interpretation(roles=("item",)).corrections(notes)]
        ['Count it', 'Take it as: item']
        """
        header, found = column.header, []
        if column.role == "ignored":
            return ()  # undone by leaving the option out
        if column.role in LEFT_OUT:
            found.append(Answer("Count it", (Option("keep", [header]),)))
        else:
            found.append(Answer("Leave it out", (Option("ignore", [header]),)))
        if column.direction:
            other = "lower" if column.direction == "higher" else "higher"
            found.append(Answer(f"{other.capitalize()} is better", (Option(other, [header]),)))
        roles = (role for role in self.roles if role != column.role)
        found += [Answer(f"Take it as: {r}", (Option("columns", {r: header}),)) for r in roles]
        return tuple(found)

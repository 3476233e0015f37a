"""How an export spells its votes, carried over to the files that come with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from dissensus.readers.consultations import polis_database
from dissensus.readers.consultations.export import with_vote_words
from dissensus.readers.tables.named_columns import with_columns_it_has
from dissensus.readers.tables.scales import parse_order
from dissensus.readers.tables.table import Table, keyword


@dataclass(frozen=True)
class Spelling:
    """What the user said of an export, as in `read_consultation`. Its format adds nothing."""

    agree: int | None = None
    order: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    conversation: str | int | None = None
    encoding: str | None = None
    keep_case: bool = False

    @classmethod
    def of(cls, reading: Mapping[str, Any]) -> Self:
        """From the options of `read_consultation`."""
        given = {name: value for name, value in reading.items() if value is not None}
        return cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})

    def rows_of(self, table: Table) -> Table:
        """The chosen conversation's rows, under the names that were given to columns."""
        named = with_columns_it_has(table, self.columns, self.ignore)
        chosen = None if self.conversation is None else str(self.conversation)
        return polis_database.within(named, chosen)

    def worded(self, table: Table) -> Table:
        """A table that uses none of the export's words for its votes keeps the usual ones."""
        votes = table.text(table.require("vote"))
        words = {keyword(cell) for cell in votes.unique().drop_nulls()}
        if self.order and words & parse_order(self.order).keys():
            return with_vote_words(table, self.order)
        return table


USUAL = Spelling()

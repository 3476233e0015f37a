"""The participants' weights, from a column of their own table or of the votes."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from dissensus.data.names import key
from dissensus.data.preferences import Weighting
from dissensus.errors import InputError
from dissensus.hints import Option, Shareable
from dissensus.readers.consultations.plain_votes import PARTICIPANT
from dissensus.readers.tables.roles import WEIGHT_WORDS, ballot_weights, column_for
from dissensus.readers.tables.table import Table, distinct

# Among participants, "votes" or "frequency" would say something about the person.
_COUNT_WORDS = frozenset({"count", "counts", "numberofvoters", "numberofpeople"})


class Weights(NamedTuple):
    by_id: Mapping[str, float] | None = None
    weighting: Weighting = "survey"
    notes: tuple[str, ...] = ()


def weight_column(table: Table) -> int | None:
    return column_for(table, WEIGHT_WORDS | _COUNT_WORDS, "weight")


def read_weights(
    tables: Mapping[str, Table], voters: Collection[str], weighting: Weighting | None
) -> Weights:
    """Unless `weighting` says otherwise, a `count` is so many voters and a `weight` is a say."""
    found = [
        (table, column)
        for role in ("participants", "votes")
        if (table := tables.get(role)) is not None and (column := weight_column(table)) is not None
    ]
    if not found:
        if weighting:
            remedy = "Add a column 'weight', or name it with ", Option("columns", {"weight": "…"})
            raise InputError((Option("weights"), " is given, but no column holds weights"), remedy)
        return Weights()
    (table, column), *others = found
    by_id = _by_id(table, column, voters)
    for other, its_column in others:
        if _by_id(other, its_column, voters) != by_id:
            raise other.error(f"its weights differ from those in {table.name}", "Keep one column")
    title = table.header[column]
    weighting = weighting or ("counts" if key(title) in _COUNT_WORDS else "survey")
    if weighting == "counts":
        meaning = "the number of people who voted as each participant did"
        hint = Option("weights", "survey"), " takes them as survey weights."
    else:
        meaning = "survey weights, which change a participant's say and add no votes"
        hint = Option("weights", "counts"), " takes them as numbers of people."
    note = Shareable(f"Took {title!r} as {meaning}.", *hint, shared=f"Took a column as {meaning}.")
    return Weights(by_id, weighting, (note,))


def _by_id(table: Table, column: int, voters: Collection[str]) -> dict[str, float]:
    who = table.require(*PARTICIPANT, "pid", "id")
    table = table.where(table.text(who).is_in(list(voters)))
    names, voter = distinct(table.text(who))
    if lacking := sorted(set(voters) - set(names)):
        cause = f"participant {lacking[0]!r} voted and has no weight"
        raise table.error(cause, "Give everybody who voted a row")
    weights = ballot_weights(table, column, voter).values
    return dict(zip(names, () if weights is None else weights.tolist(), strict=True))

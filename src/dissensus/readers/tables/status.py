"""Columns that say which rows count: a status, a flag such as `Finished`, or a contest."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from dissensus.data.answers import Positions
from dissensus.data.names import key
from dissensus.hints import Answer, Option
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, sample_of
from dissensus.readers.tables.numbers import BLANKS
from dissensus.readers.tables.scales import RECUSED
from dissensus.readers.tables.stacked import QUALTRICS
from dissensus.readers.tables.table import Table, keyword, plain, words
from dissensus.wording import counted, listing, shortened


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRUTH = {
    **dict.fromkeys(_set("true t 1 yes y wahr ja vrai oui verdadero sí si vero waar"), 1),
    **dict.fromkeys(_set("false f 0 no n falsch nein faux non falso onwaar nee"), 0),
}
_COUNTS_IF_TRUE = _set(
    "finished complete completed valid submitted anony counted gültig valide válido geldig"
)
_COUNTS_IF_FALSE = _set(
    "spam deleted invalid discarded preview draft spoiled spoilt void excluded cancelled canceled "
    "incomplete rejected test duplicate tainted"
)
_CONFLICTS = _set("conflict conflicts conflicted coi recused recusal")
_AROUND_A_CONFLICT = _set("a any declare declared do has have is of interest interests you")
_DENIALS = _set("no none not nil never")
_LEFT_UNDONE = _set(
    "partial abandoned expired returned disqualified unfinished skipped timed screened synthetic"
)
_VOID = _COUNTS_IF_FALSE | _CONFLICTS | _LEFT_UNDONE
_SOUND = _COUNTS_IF_TRUE | _set(
    "approved accepted ok done final normal imported offline ip ex active published success cast"
)
_OF_A_ROW = _set(
    "assignment response submission review annotation vote ballot completion survey record row "
    "label rating answer hit"
)
_VERDICTS = _set("rejected test duplicate")  # which may be said of an item as well as of a row
_CONTESTS = _set("contest election office poll")
_VOID_ANYWHERE = _VOID - {"test", "partial"} | _set(
    "abgelehnt entwurf verworfen brouillon rejeté refusé annulé borrador rechazado anulado bozza "
    "respinto rascunho rejeitado afgewezen"
)
_SOUND_ANYWHERE = _SOUND | _set(
    "akzeptiert angenommen eingereicht soumis accepté validé enviado aceptado aprobado inviato "
    "approvato aprovado ingediend goedgekeurd"
)
# Qualtrics's status is a sum: 1 preview, 2 test, 4 imported, 8 spam, 16 offline, 32 EX, and 256 for
# a synthetic response, which no person gave.
_NO_REAL_RESPONSE = 1 | 2 | 8 | 256
SCREENING = re.compile(
    r"(consent|agree) to (take part|participat)|^(informed |i )?consent$|attention[ _]check"
    r"|\b(select|choose|answer|tick) .{1,30} (for|on|in) this (row|item|question|line)"
)
_MOST_LOOKED_AT = 100
MOST_GROUPS = 50


def rows_that_count(
    table: Table,
    reading: Reading,
    *,
    noun: str = "row",
    item: int | None = None,
    among: Sequence[int] | None = None,
) -> Table:
    """Go through `among`, or all columns without a role. `item` is the column of items, if any."""
    for column in reading.free(table) if among is None else among:
        name = [w for w in words(table.header[column]) if w not in ("is", "was", "id", "name")]
        is_status = bool(name) and name[-1] in ("status", "state", "statut", "stato")
        is_flag = len(name) == 1 and name[0] in _COUNTS_IF_TRUE | _COUNTS_IF_FALSE
        is_contest = (len(name) == 1 and name[0] in _CONTESTS) or (
            key(table.header[column]) in ("raceid", "racename")
        )
        conflicts = conflicts_under(table, column)
        is_named = is_status or is_flag or is_contest or bool(conflicts)
        is_telling = is_named or _screens(table, column) or _holds_statuses(table, column, item)
        if not is_telling or reading.settles(table, column):
            continue
        if not is_named:
            one_value(table, reading, column, "kinds of row")
        elif conflicts:
            table = _by_conflict(table, reading, column, conflicts, noun)
        elif is_contest:
            one_value(table, reading, column, "contests")
        elif is_flag:
            table = _by_flag(table, reading, column, name[0], noun, item)
        else:
            table = _by_status(table, reading, column, name, noun, item)
    return table


def is_status(title: str) -> bool:
    """Whether a header is only that of a status or a flag, and so of no item."""
    return key(title).removeprefix("is") in {"status", "valid", "finished", "completed", "invalid"}


def asks_about_conflicts(title: str) -> bool:
    said = {*words(title.partition("(")[0])}
    return bool(said & _CONFLICTS) and said <= _CONFLICTS | _AROUND_A_CONFLICT


def conflicts_under(table: Table, column: int) -> dict[str, bool | None]:
    """Under a header such as "Conflict of interest?", whether each answer declares one."""
    if not asks_about_conflicts(table.header[column]):
        return {}
    answers = table.text(column).unique().drop_nulls().sort()
    found = {answer: _declares(keyword(answer)) for answer in answers}
    are_marks = None in found.values() and content_of(table, column) == "numbers"
    return {} if are_marks else found


def _declares(answer: str) -> bool | None:
    if answer in TRUTH:
        return bool(TRUTH[answer])
    if answer in {*RECUSED, "x"} or words(answer)[:1] == ("yes",):
        return True
    return False if answer in BLANKS or not _DENIALS.isdisjoint(words(answer)) else None


def _by_conflict(
    table: Table, reading: Reading, column: int, said: Mapping[str, bool | None], noun: str
) -> Table:
    if unclear := [value for value, declares in said.items() if declares is None]:
        reading.doubt(
            f"{table.title(column)!r} holds {listing(map(repr, unclear))}. Is that a conflict?",
            Answer("Leave those reviews out", (Option("rename", dict.fromkeys(unclear, "yes")),)),
            Answer("Count those reviews", (Option("rename", dict.fromkeys(unclear, "no")),)),
        )
    return _without(table, reading, column, [value for value in said if said[value]], noun)


def _screens(table: Table, column: int) -> bool:
    """A question on consent, or a check of attention, which not everybody answered alike."""
    title = plain(table.header[column][:300]) if column <= _MOST_LOOKED_AT else ""
    return bool(SCREENING.search(title)) and 1 < len(_values(table, column)) <= 7


def _holds_statuses(table: Table, column: int, item: int | None) -> bool:
    """Under whatever header: a few words, of which some say that a row counts and some not."""
    if column > _MOST_LOOKED_AT or len(said := {*sample_of(table.text(column))}) > 5:
        return False
    said = set(map(keyword, said))
    is_mixed = not (_VOID_ANYWHERE.isdisjoint(said) or _SOUND_ANYWHERE.isdisjoint(said))
    return is_mixed and not _describes(table, column, item)


def _by_flag(
    table: Table, reading: Reading, column: int, word: str, noun: str, item: int | None
) -> Table:
    values = _values(table, column)
    if word in _VERDICTS and _describes(table, column, item):
        return table
    if any(keyword(value) not in TRUTH for value in values):
        if (len(values) == 2 or table.tool) and content_of(table, column) == "text":
            one_value(table, reading, column, "kinds of row")
        return table
    void = [value for value in values if TRUTH[keyword(value)] == (word in _COUNTS_IF_FALSE)]
    return _without(table, reading, column, void, noun)


def _by_status(
    table: Table, reading: Reading, column: int, name: Sequence[str], noun: str, item: int | None
) -> Table:
    """Under "Marital status" or "State", values that say nothing of a row raise no question."""
    values = _values(table, column)
    void = [value for value in values if _is_void(value, table)]
    of_the_row = not _OF_A_ROW.isdisjoint(name) and name[0] != "submission"
    plainly_void = any(_VERDICTS.isdisjoint(words(value)) for value in void)
    if not (of_the_row or plainly_void) and _describes(table, column, item):
        return table
    if not (of_the_row or len(name) == 1 or name[0] in ("submission", "task")):
        return table
    if not void and name == ["state"]:
        return table
    table = _without(table, reading, column, void, noun)
    rest = [value for value in values if value not in void]
    if len(rest) > 1 and not all(_is_sound(value, table) for value in rest):
        one_value(table, reading, column, "kinds of row")
    return table


def _values(table: Table, column: int) -> list[str]:
    return table.text(column).unique().drop_nulls().sort().head(MOST_GROUPS + 1).to_list()


def _is_void(value: str, table: Table) -> bool:
    if table.tool == QUALTRICS and (code := keyword(value)).isdecimal():
        return bool(int(code[:9]) & _NO_REAL_RESPONSE)
    said = words(value)
    if said[:1] == ("not",):
        return not _SOUND.isdisjoint(said) or "started" in said
    return not _VOID.isdisjoint(said) or said == ("in", "progress")


def _is_sound(value: str, table: Table) -> bool:
    is_code = table.tool == QUALTRICS and keyword(value).isdecimal()
    return is_code or not _SOUND.isdisjoint(words(value))


def _describes(table: Table, column: int, item: int | None) -> bool:
    """A status that is the same in all of an item's rows is the item's own, as "funded" is."""
    if item is None or 1.5 * (items := table.text(item).n_unique()) > len(table):
        return False
    return table.cells[:, [item, column]].n_unique() == items


def _without(table: Table, reading: Reading, column: int, void: list[str], noun: str) -> Table:
    title = table.title(column)
    reading.assign(table, column, "status", "it says which rows count")
    rows = table.text(column).is_in(void).fill_null(False)
    keep = Option("keep", [title])
    why = f"whose {title!r} is {' or '.join(map(repr, void[:4]))}"
    if rows.all():
        reading.doubt(
            f"There are only rows {why}. Do they count?", Answer(f"Count the rows {why}", (keep,))
        )
        return table
    return reading.leave_rows(
        table, rows, "marked as not counting", keep, " counts them.", noun=noun, exactly=why
    )


def one_value(table: Table, reading: Reading, column: int, what: str) -> None:
    """Ask which rows to read, if a column splits them into several groups."""
    reading.assign(table, column, "status", "it says which rows belong together")
    if len(answers := by_value(table, column)) > 1:
        found = listing(repr(shortened(value, 60)) for value in _values(table, column))
        together = Answer(
            f"All rows, whatever their {table.title(column)!r}",
            (Option("keep", [table.title(column)]),),
        )
        text = f"The column {table.title(column)!r} tells {what} apart: {found}. Which count?"
        reading.doubt(text, *answers, *([together] if what != "contests" else []))


def by_value(table: Table, column: int) -> list[Answer]:
    """An answer for each value of a column, the commonest first."""
    sizes = table.text(column).drop_nulls().rename("value").value_counts()
    commonest = sizes.sort("count", "value", descending=[True, False]).head(MOST_GROUPS)
    return [
        Answer(
            f"Only the {counted(rows, 'row')} with {shortened(value, 60)!r}",
            (Option("where", [f"{table.title(column)}={value}"]),),
        )
        for value, rows in commonest.iter_rows()
    ]


def splitting(table: Table, columns: Sequence[int], cell: Positions) -> int | None:
    """The column with the fewest values that tells apart most of the rows of each `cell`."""
    known = pl.DataFrame({"cell": cell})
    alike = len(table) - known.n_unique()
    found = []
    for column in columns[:MOST_GROUPS]:
        values = table.text(column).n_unique()
        if 1 < values <= min(MOST_GROUPS, max(2, len(table) - 1)):
            still = len(table) - known.with_columns(table.text(column).alias("by")).n_unique()
            found += [(still, values, column)] * (4 * still <= alike)
    return min(found)[2] if found else None

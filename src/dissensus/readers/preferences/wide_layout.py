"""Which side of a wide table holds the items, and whether it is a wide table at all."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from dissensus.data.answers import Floats
from dissensus.data.limits import MAX_ITEMS
from dissensus.data.names import ITEM_WORDS, key
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.direction import names_a_measure
from dissensus.readers.preferences.name_columns import doubt_name_columns
from dissensus.readers.preferences.rankings import rows_are_rankings
from dissensus.readers.preferences.respondents import are_responses, has_addresses
from dissensus.readers.preferences.values import Cells
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, contents, share_names
from dissensus.readers.tables.numbers import rough_numbers
from dissensus.readers.tables.repeats import all_criteria, stated_weights
from dissensus.readers.tables.roles import COUNT_WORDS, WEIGHT_WORDS
from dissensus.readers.tables.sides import SIDES, Side, header_question, names_column, side_of
from dissensus.readers.tables.table import Table, plain

_NUMBERING = re.compile(r"|#|.*(id|no|nr|number|index|code)")
_TALLY = re.compile(
    r"((no\.?|number|#) of )?(votes )?(for|against|in favou?r|yes|no|ayes?|nays?|noes|absta\w+"
    r"|abstentions?|(up|down) ?votes|won|lost|drawn|wins|losses|draws"
    r"|(first|second|third|\d+(st|nd|rd|th))s?([ -](place|choice|preference)s?)?)( votes)?"
)
_MOST_CRITERIA = 50
_CELLS_THAT_SHOW_THE_SIDE = 20


def items_in_rows(table: Table, reading: Reading) -> bool:
    """Whether that is plain. "Name" heads respondents as often as items, so it does not count."""
    if reading.options.items:
        return reading.options.items == "rows"
    return "item" in table.roles or key(table.header[0]) in ITEM_WORDS - {"name"}


def layout(table: Table, reading: Reading) -> tuple[int | None, Side, str]:
    """The column of names if there is one, the side of the items, and the evidence."""
    names, given = names_column(table), reading.options.items
    if _only_numbers_rows(table, reading):
        reading.assign(table, 0, "unused", "it numbers the rows")
        names = 1
    corner = table.header[names]
    side = side_of(corner)
    is_form = (side is None or key(corner) == "name") and are_responses(table)
    is_form |= key(corner) == "name" and has_addresses(table)
    if is_form and given != "rows":
        return None, "columns", "because each row is a response to a form"
    if given != "rows" and _holds_weights(table, reading, names):
        return None, "columns", f"because {table.title(names)!r} weighs each row"
    if given in ("rows", "columns"):
        has_names = side is not None or names > 0 or _holds_names(table, reading, given)
        return names if has_names else None, given, "as was given"
    if key(corner) in ("task", "tasks") and any(map(names_a_measure, table.header[:5])):
        return names, "columns", "because each row names its own measure"
    if side:
        return names, side, f"because its names are headed {table.title(names)!r}"
    doubt_name_columns(table, reading, range(len(table.header)))
    values = rough_numbers(table, range(names + 1, len(table.header)), min(len(table), MAX_ITEMS))
    across, down = (not np.isnan(v).all() and rows_are_rankings(v) for v in (values, values.T))
    side = "columns" if across and not down else "rows"
    if across == down or min(values.shape) < 3 or values.size < _CELLS_THAT_SHOW_THE_SIDE:
        text = f"The first header, {corner!r}, does not say which side holds the items."
        reading.doubt(f"{text} What is each row?", *SIDES[:: 1 if side == "rows" else -1])
    return names, side, "because the numbers form rankings only in that way"


def _holds_weights(table: Table, reading: Reading, column: int) -> bool:
    """Anonymous ballots may open with their weight or their count, which names nobody."""
    is_so_headed = key(table.header[column]) in WEIGHT_WORDS | COUNT_WORDS
    return is_so_headed and content_of(table, column, reading.options) == "numbers"


def _only_numbers_rows(table: Table, reading: Reading) -> bool:
    """Whether 1, 2, 3 and on stand before a column of names, under headers that say nothing."""
    if len(table.header) < 3 or names_column(table) or side_of(table.header[0]):
        return False
    names = table.text(1)
    return (
        table.text(0).cast(int, strict=False).equals(pl.Series(table.rows))
        and not reading.insists_on(table, 0)
        and contents(table, [1, 2], reading.options) in (["text", "numbers"], ["text", "labels"])
        and names.drop_nulls().n_unique() == len(table) > 1
    )


def _holds_names(table: Table, reading: Reading, side: Side) -> bool:
    """Under an unknown first header, make sure that answers do not pass for names."""
    corner, names = table.header[0], table.text(0)
    if _NUMBERING.fullmatch(key(corner)):
        return True
    content = content_of(table, 0, reading.options)
    if not pl.Series(table.header[1:]).cast(float, strict=False).has_nulls():
        counting = [tuple(map(str, range(n, n + len(table.header) - 1))) for n in (0, 1)]
        if (table.header[1:] not in counting or len(table.header) < 5) and not reading.kept(
            table.title(0)
        ):
            raise header_question(table)
    if content not in ("numbers", "labels", "empty"):
        if side == "columns":
            doubt_name_columns(table, reading, reading.free(table))
        return True
    repeat = content == "labels" or names.has_nulls() or names.n_unique() < len(names)
    if (repeat and (side == "columns" or reading.options.no_header)) or reading.kept(
        table.title(0)
    ):
        return False
    role = Option("columns", {"item" if side == "rows" else "voter": table.title(0)})
    answers = [
        Answer("The first column holds names", (role,)),
        Answer("The first column holds answers", (Option("keep", [table.title(0)]),)),
    ]
    text = f"The first column, {corner!r}, could hold names or answers. Which does it hold?"
    reading.doubt(text, *answers)
    return True


def doubt_voters(table: Table, reading: Reading, columns: Sequence[int]) -> None:
    """The columns may be counts of voters, or criteria with weights, and so no equal voters."""
    titles = [table.title(column) for column in columns[:_MOST_CRITERIA]]
    tallies = [title for title in titles if _TALLY.fullmatch(plain(title))]
    if 2 * len(tallies) > len(columns) > 1 and not reading.kept(tallies[0]):
        text = f"By their names, {table.listed(columns)} count voters, whose ballots are not here."
        others = [title for title in titles if title != tallies[0]]
        kept, answers = (
            tallies[0],
            [Answer(f"Rank by {tallies[0]!r} alone", (Option("ignore", others),))],
        )
    elif stated_weights(titles) and not reading.kept(titles[0]):
        text = f"The headers of {table.listed(columns)} hold weights."
        kept, answers = titles[0], all_criteria(titles)
    else:
        return
    if answers:
        equal = Answer("Each column is one voter", (Option("keep", [kept]),))
        raise table.ask(f"{text} What should be ranked?", *answers, equal)


def doubt_one_choice(table: Table, reading: Reading, columns: Sequence[int]) -> None:
    """Columns of text that have nothing in common are no items rated on one scale."""
    if len(columns) > 20 or reading.options.order or share_names(table, columns):
        return
    if set(contents(table, columns, reading.options)) == {"text"}:
        repeating = [c for c in columns if table.text(c).n_unique() < len(table)]
        titles = [table.title(column) for column in repeating or columns]
        raise table.ask(
            "No column holds ranks or ratings. Does one name each voter's choice?",
            *(
                Answer(f"{t!r} holds the choice", (Option("columns", {"ballot": t}),))
                for t in titles
            ),
        )


def doubt_poll(table: Table, reading: Reading, values: Floats, names: int) -> None:
    """In a poll, "Name" heads the people who tick, and marks cannot show which side is which."""
    if reading.options.items or table.roles or key(table.header[names]) != "name":
        return
    low, high = np.nanmin(values), np.nanmax(values)
    if not ((low < values) & (values < high)).any() and (low == high or len(values) > 2):
        text = f"The names are headed {table.title(names)!r}, and could be the voters of a poll."
        reading.doubt(f"{text} What is each row?", *SIDES[::-1])


def check_side(table: Table, reading: Reading, cells: Cells, values: Floats, names: int) -> None:
    """A header such as "Name" can head voters too, and then the numbers give it away."""
    options = reading.options
    if options.items or cells.meaning or options.values == "ratings" or min(values.shape) < 2:
        return
    varies = (np.fmax.reduce(values) > np.fmin.reduce(values)).all()
    if varies and rows_are_rankings(values.T) and not rows_are_rankings(values):
        text = f"The names are headed {table.title(names)!r}, but the rankings run the other way."
        reading.doubt(f"{text} What is each row?", *SIDES)

"""The table of participants: their id, and one column per attribute."""

import re
from collections import Counter
from collections.abc import Collection

import polars as pl

from dissensus.hints import Option, Shareable
from dissensus.progress import notice
from dissensus.readers.consultations.export import Labels, check_ids_match
from dissensus.readers.consultations.plain_votes import PARTICIPANT
from dissensus.readers.consultations.weights import weight_column
from dissensus.readers.reading import Reading
from dissensus.readers.tables.numbers import BLANKS
from dissensus.readers.tables.table import Table, first_true, plain
from dissensus.wording import counted, listing

MOST_GROUPS = 100
_USUAL_GROUP = 10  # members, on average, for a column to look like an attribute
_ROWS_THAT_SHOW_A_NAME = 12  # so many people with no value in common


def about_participants(table: Table, who: pl.Series, reading: Reading) -> Table | None:
    """The columns beside the votes that are to be kept as attributes. `who` is each row's voter."""
    if not reading.free(table):
        return None
    people = who.unique(maintain_order=True).drop_nulls().to_frame("who")
    kept, likely = [], []
    for column in reading.free(table):
        known = pl.DataFrame({"who": who, str(column): table.text(column)}).drop_nulls().unique()
        if known["who"].is_duplicated().any():
            continue
        if reading.kept(table.title(column)):
            kept.append(column)
            people = people.join(known, on="who", how="left", maintain_order="left")
        elif 1 < known[str(column)].n_unique() <= min(MOST_GROUPS, len(known) / _USUAL_GROUP):
            likely.append(column)
    if likely:
        reading.assign(table, likely, "unused", "it may describe the participants")
        hint = (
            "For figures by such a column, add ",
            Option("keep", [*map(table.title, likely)]),
            ".",
        )
        shared = f"Did not use {counted(len(likely), 'column')}."
        reading.notes.append(
            Shareable(f"Did not use {table.listed(likely)}.", *hint, shared=shared)
        )
    if not kept:
        return None
    reading.assign(table, kept, "group", "as was given")
    header = PARTICIPANT[0], *map(table.title, kept)
    lines = table.lines[(who.is_first_distinct() & who.is_not_null()).to_numpy()]
    return Table(table.name, header, people, lines, header, tuple(range(len(header))))


def read_attributes(
    table: Table, voters: Collection[str], column: int | None = None, noun: str = "participant"
) -> tuple[dict[str, Labels], list[str]]:
    """Each attribute's group for every voter who has one, and notes. A blank is no group."""
    column = table.require(*PARTICIPANT, "pid", "id") if column is None else column
    table = table.where(table.cells.select(pl.struct(pl.all()).is_first_distinct()).to_series())
    names = table.filled(column)
    if (again := ~names.is_first_distinct()).any():
        row = first_true(again)
        raise table.error(f"{noun} {names[row]!r} has two different rows", "Keep one", row)
    check_ids_match(table.error, names, voters, noun)
    if len(table.header) == 1:
        raise table.error("there is no attribute", "Add a column such as age or region")
    voted = names.is_in(list(voters))
    if strangers := len(table) - voted.sum():
        notice(f"{table.name}: {strangers:,} of {len(table):,} {noun}s cast no vote that counts.")
    attributes: dict[str, Labels] = {}
    notes: list[str] = []
    weights = weight_column(table)
    for position, title in enumerate(table.header):
        if position in (column, weights):
            continue
        cells = zip(names.filter(voted), table.text(position).filter(voted), strict=True)
        labels = _one_spelling({name: cell for name, cell in cells if cell})
        labels, about_blanks = _without_blanks(labels, title)
        notes += about_blanks
        groups = len(set(labels.values()))
        if groups > MOST_GROUPS or _ROWS_THAT_SHOW_A_NAME <= groups == len(labels):
            notice(f"{table.name}: left out {title!r}, whose {groups:,} values form no groups.")
        elif labels:
            repeated = not title or title in attributes
            attributes[f"{title} (column {position + 1})".strip() if repeated else title] = labels
    return attributes, notes


def _without_blanks(labels: dict[str, str], title: str) -> tuple[dict[str, str], list[str]]:
    """Among other two-letter codes "NA" is a place, and "None" is always an answer."""
    used = set(labels.values())
    blanks = {label for label in used if plain(label) in BLANKS and plain(label) != "none"}
    codes = used - blanks
    notes: list[str] = []
    if "NA" in blanks and codes and all(re.fullmatch("[A-Z]{2}", code) for code in codes):
        blanks.remove("NA")
        notes.append(
            Shareable(
                f"Took 'NA' under {title!r} as a group, since the others are such codes too.",
                shared="Took 'NA' as a group in one attribute.",
            )
        )
    if blanks:
        notes.append(
            Shareable(
                f"Took {listing(map(repr, sorted(blanks)))} under {title!r} as blank.",
                shared="Took NA or the like as blank in one attribute.",
            )
        )
    return {name: label for name, label in labels.items() if label not in blanks}, notes


def _one_spelling(labels: dict[str, str]) -> dict[str, str]:
    """Spell "Rural" and "rural" alike, in the way that is most common."""
    uses = Counter(labels.values())
    rarest_first = sorted(uses, key=lambda label: (uses[label], label))
    spelling = {plain(label): label for label in rarest_first}
    usual = {label: spelling[plain(label)] for label in uses}
    return {name: usual[label] for name, label in labels.items()}

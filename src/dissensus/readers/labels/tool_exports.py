"""How labelling tools head their answers, other than as one column called "label"."""

import re
from dataclasses import replace

import polars as pl

from dissensus.data.names import key
from dissensus.readers.tables.table import Table

_RADIO_BUTTON = re.compile(r"Answer\.(?:.+\.)?(?P<label>[^.]+)\.on|Answer\.[^.]+\.(?P<own>[^.]+)")


def answer_columns(table: Table) -> list[int]:
    """The answers of Mechanical Turk, Toloka or Prodigy."""
    keys = list(map(key, table.header))
    if "taskhash" in keys:  # where `label` is what was proposed, and `accept` what was picked
        return [keys.index(name) for name in ("accept", "answer") if name in keys][:1]
    prefix = "answer." if "workerid" in keys else "output:" if "assignment:workerid" in keys else ""
    return [
        c for c, title in enumerate(table.header) if prefix and title.lower().startswith(prefix)
    ]


def without_radio_buttons(table: Table) -> Table:
    """Mechanical Turk gives each button a column of true and false. They become one of labels."""
    buttons = {
        column: found["label"] or found["own"]
        for column in answer_columns(table)
        if (found := _RADIO_BUTTON.fullmatch(table.header[column]))
    }
    if len(buttons) < 2 or len({*buttons.values()}) < len(buttons) or "label" in table.roles:
        return table
    cells = table.cells[:, list(buttons)].select(pl.all().str.to_lowercase())
    pressed = (cells == "true").fill_null(False)
    are_switches = cells.select(pl.all().is_in(["true", "false"]).all()).row(0)
    if not all(are_switches) or pressed.sum_horizontal().max() != 1:
        return table
    names = zip(pressed.columns, buttons.values(), strict=True)
    label = pressed.select(pl.coalesce(pl.when(own).then(pl.lit(name)) for own, name in names))
    first, *others = buttons
    header = tuple("label" if c == first else title for c, title in enumerate(table.header))
    cells = table.cells.with_columns(label.to_series().alias(table.cells.columns[first]))
    joined = replace(table, header=header, cells=cells, roles=table.roles | {"label"})
    return joined.columns([column for column in range(len(header)) if column not in others])

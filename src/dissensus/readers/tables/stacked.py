"""Survey tools and voting systems that write two or three header rows."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from dissensus.data.names import key
from dissensus.readers.tables.table import Table

QUALTRICS, SURVEY_MONKEY, DOMINION = "Qualtrics", "SurveyMonkey", "Dominion"


def with_one_header(table: Table) -> Table:
    """The table without its further header rows, whose texts become its `subtitles`."""
    if not len(table):
        return table
    texts = [(cell or "").replace(" – ", " - ") for cell in table.cells.row(0)]
    if key(table.header[0]) == "respondentid" and not texts[0]:
        return _below(table, 1, SURVEY_MONKEY, texts)
    if len(table) > 1 and key(table.text(0)[1] or "") == "cvrnumber":
        # Contests, over their candidates, over the headers of a ballot's own fields.
        rows = zip(table.header, texts, table.cells.row(1), strict=True)
        header = tuple(f"{top} | {name}" if top else own or "" for top, name, own in rows)
        return _below(_headed(table, header), 2, DOMINION, texts)
    has_json = len(table) > 1 and "ImportId" in (table.text(0)[1] or "") + (table.text(-1)[1] or "")
    if not has_json and "responseid" not in map(key, set(texts)):
        return table
    # The legacy export heads its own fields V1, V2 and on, and names them in the second row.
    header = tuple(
        text if text and re.fullmatch(r"V\d+", title) else title
        for title, text in zip(table.header, texts, strict=True)
    )
    pairs = zip(header, texts, strict=True)
    if not (has_json or any(key(title) == key(text) == "responseid" for title, text in pairs)):
        return table
    table = _below(_headed(table, header), 1 + has_json, QUALTRICS, texts)
    # On request, Qualtrics writes -99 for a question that was seen and not answered.
    return replace(table, cells=table.cells.select(pl.all().replace("-99", "NA")))


def _headed(table: Table, header: tuple[str, ...]) -> Table:
    renamed = dict(zip(table.places, header, strict=True))
    titles = tuple(renamed.get(place, title) for place, title in enumerate(table.titles))
    return replace(table, header=header, titles=titles)


def _below(table: Table, rows: int, tool: str, texts: list[str]) -> Table:
    responses = table.where(np.arange(len(table)) >= rows)
    subtitles = dict(zip(table.places, texts, strict=True))
    return replace(responses, positions=None, tool=tool, subtitles=subtitles)

"""One table in every kind of file."""

import gzip
import io
import json
import sys
import zipfile
from types import SimpleNamespace

import openpyxl
import pandas as pd
import polars as pl
import pytest

import dissensus as ds
from dissensus.readers.tables import source
from dissensus.readers.tables.read import read_table

COLUMNS = {"item": ["007", "NA", "None"], "ann": [1, 2, 3], "bo": [2.5, None, 1.0]}
ROWS = [("007", "1", "2.5"), ("NA", "2", None), ("None", "3", "1")]
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
CSV = "item,ann,bo\n007,1,2.5\nNA,2,\nNone,3,1\n"


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


CONTENTS = {
    "csv": CSV.encode(),
    "csv.gz": gzip.compress(CSV.encode()),
    "xlsx": saved(
        lambda file: pd.DataFrame(COLUMNS).to_excel(file, index=False, startrow=2, startcol=1)
    ),
    "ods": saved(lambda file: pd.DataFrame(COLUMNS).to_excel(file, index=False, engine="odf")),
    "parquet": saved(pl.DataFrame(COLUMNS).write_parquet),
    "json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped.json": json.dumps({"version": 2, "rows": RECORDS}).encode(),
    "columns.json": json.dumps(COLUMNS).replace("1.0", "1").encode(),
    "arrays.json": json.dumps([list(COLUMNS), *ROWS]).encode(),
    "jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
}


@pytest.mark.parametrize("kind", CONTENTS)
def test_every_container_holds_the_same_table_by_name_or_on_standard_input(
    write, monkeypatch, kind
):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(CONTENTS[kind])))
    for table in (read_table(write(CONTENTS[kind], f"a.{kind}")), read_table("-")):
        assert (table.header, table.cells.rows()) == (tuple(COLUMNS), ROWS)


def test_a_workbook_with_several_sheets_needs_a_choice(write):
    file = write(
        saved(
            workbook(
                About=[["hello"]], Notes=[["a", "b"]] * 2, Scores=[["item", "ann"], ["x", 1]]
            ).save
        ),
        "a.xlsx",
    )
    with pytest.raises(ds.InputError, match=r"Which sheet.*sheet=.Notes.*sheet=.Scores"):
        read_table(file)
    assert read_table(file, sheet="scores").cells.rows() == [("x", "1")]
    with pytest.raises(ds.InputError, match="Did you mean 'Scores'"):
        read_table(file, sheet="Score")


def test_a_formula_error_is_not_a_blank(write):
    book = workbook(Votes=[["Title"], [], ["item", "ann"], ["x", 1], ["y", "#DIV/0!"]])
    with pytest.raises(ds.InputError, match=r"a\.xlsx:5: '#DIV/0!'"):
        ds.read_preferences(write(saved(book.save), "a.xlsx"))


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(write):
    book = workbook(Votes=[["item", "ann"], ["x", 1]])
    book["Votes"]["XFD1048576"] = 1
    with pytest.raises(ds.InputError, match="1,048,576 rows × 16,384 columns"):
        read_table(write(saved(book.save), "a.xlsx"))


def test_what_unpacks_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    monkeypatch.setattr(source, "_UNPACKED_ON_TRUST", 2**10)
    zeros = bytes(2**21)

    def pack(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("votes.csv", zeros)

    for name, content in {
        "a.csv": zeros,
        "a.gz": gzip.compress(zeros),
        "a.zip": saved(pack),
        "a.xlsx": saved(pack),
    }.items():
        with pytest.raises(ds.InputError, match="limit of 1 MiB"):
            ds.read_consultation(write(content, name))
    assert len(read_table(write(gzip.compress(b"a,b\n" * 1001), "fits.gz"))) == 1000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CONTENTS["csv.gz"][:-9], "cannot be read"),
        (CONTENTS["xlsx"][:300], "not a spreadsheet that can be read"),
        (CONTENTS["parquet"][:300], "not a readable Parquet"),
        (b'[{"a": 1},\n{"a": 2}', ":2: the list is never closed"),
        (b'{"a": 1}\n{"a": }', ":2: this is not JSON"),
        (b'{"a": 1}\n{"a": 1, "a": 2}', ":2: a key appears twice"),
        (b'{"a": 1}\n3', ":2: this is not a record"),
        (b'{"a": "\\ud800"}', "half of a character"),
        (b"[" * 10**5 + b"]", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_an_input_error(write, content, message):
    with pytest.raises(ds.InputError, match=message):
        read_table(write(content))

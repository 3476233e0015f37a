import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dissensus as ds
from dissensus.readers.tables import delimited
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.read import read_table

CLEAN = "item,Zoë,Bo\nCafé,1,2\nNA,2,1\n007,3,3\n"
ROWS = [("Café", "1", "2"), ("NA", "2", "1"), ("007", "3", "3")]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", ", ", " ,")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n", "\n  \n")),
        CLEAN.rstrip(),
        CLEAN.replace("é", "e\u0301").replace("ë", "e\u0308"),
        "Spring jury\n\n" + CLEAN,
        "Spring jury,,\nHeld on,2026-03-01,\n" + CLEAN,
        "# exported by a tool\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    ],
)
def test_the_way_a_file_was_saved_does_not_matter(write, saved):
    table = read_table(write(saved))
    assert (table.header, table.cells.rows()) == (("item", "Zoë", "Bo"), ROWS)


def test_rows_know_their_lines(write):
    table = read_table(write('Title\n\nid,text\n1,"two\nlines"\n\n2,5" disk\n'))
    assert (table.header_line, table.lines.tolist()) == (3, [4, 7])
    assert table.text(1).to_list() == ["two\nlines", '5" disk']


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("item,a,b\nx,1,2\ny,1\n", 3, "this row has 2"),
        ("item,a,b\nx,1,2,3\ny,1,2\n", 2, "this row has 4"),
        ("item,a\nx,1,2\ny,1,2\n", 2, "this row has 3"),
        ('item,a\nx,1\ny,"2\nz,3\n', 3, "never closed"),
        ("item,a\nx\0,1\n", 2, "NUL byte"),
        (b"\x89PNG\x00\x00\x01\x02" * 9, 1, "not readable text"),
    ],
)
def test_a_broken_file_is_refused_at_its_line(write, text, line, cause):
    with pytest.raises(ds.InputError, match=cause) as raised:
        read_table(write(text))
    assert raised.value.line == line


CELLS = st.sampled_from(["x", "1", "", " y ", '"a,b"', '"a\nb"', ' "q"', '5"', '""', '"a"b', "é"])
LINES = st.lists(CELLS, min_size=3, max_size=3) | st.lists(CELLS, max_size=4)


@given(st.lists(LINES.map(",".join), max_size=4), st.sampled_from(["\n", "\r\n", "\r"]))
def test_the_fast_split_equals_the_careful_one(write, monkeypatch, lines, end):
    path = write(end.join(["Title", "a,b,c", "1,2,3", *lines]))

    def outcome(threshold):
        monkeypatch.setattr(delimited, "_LARGE_BYTES", threshold)
        try:
            table = read_table(path)
        except ds.InputError as error:
            return str(error)
        return table.cells.rows(), table.lines.tolist()

    assert outcome(0) == outcome(math.inf)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,5;2\n", [1.5, 2]),
        ("a\tb\n1,5\t−2\n", [1.5, -2]),
        ("a,b\n1st,２\n", [1, 2]),  # noqa: RUF001
        ("a,b\n10%,7.5 %\n", [10, 7.5]),
        ('a,b\n"1,234.5",1 200\n', [1234.5, 1200]),
        ("a;b\n1,234;2,5\n", [1.234, 2.5]),
        ("a,b\n1.234,999\n", [1.234, 999]),
    ],
)
def test_numbers_as_people_write_them(write, text, expected):
    assert numbers(read_table(write(text)), 0, 1)[0].tolist() == expected


@pytest.mark.parametrize(
    "text", ['a,b\n"1,5",2\n', "a;b\n1.234;999\n", "a;b\n1,5;2.5\n", "a,b\n10%,7\n", "a,b\ninf,1\n"]
)
def test_unclear_numbers_are_refused(write, text):
    with pytest.raises(ds.InputError, match=r"votes\.csv:2"):
        numbers(read_table(write(text)), 0, 1)

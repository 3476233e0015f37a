"""Bytes that are kept elsewhere are read as the file whose name they bear."""

import io
import zipfile
from functools import partial

import pytest

import dissensus as ds
from dissensus.readers.tables.source import Folder, Source, members_of


def named(name, data):
    return Source(name, partial(io.BytesIO, data), len(data))


def test_the_name_is_evidence_and_stands_in_messages():
    scores = b"item,Ann,Bob\nOak,3,9\nElm,7,4\n"
    assert ds.read_preferences(named("jury_ratings.csv", scores)).kind == "ratings"
    with pytest.raises(ds.Undecided, match=r"^my jury\.csv"):
        ds.read_preferences(named("my jury.csv", scores))


def test_an_export_is_read_from_a_folder_or_an_archive_that_is_at_no_path(examples):
    export, packed = examples / "town_centre", io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in export.iterdir():
            archive.write(file, file.name)
    loose = [named(file.name, file.read_bytes()) for file in export.iterdir()]
    for files in (loose, members_of(named("town.zip", packed.getvalue()))):
        assert ds.inspect(Folder("town", tuple(files))).to_dict() | {"next": 0} == (
            ds.inspect(export).to_dict() | {"next": 0}
        )


def test_inspect_finds_the_sheet_of_votes_as_the_reader_does(examples):
    found = ds.inspect(examples / "community_fund.xlsx")
    with pytest.raises(ds.Undecided) as raised:
        ds.read_preferences(examples / "community_fund.xlsx")
    assert (found.kind, found.questions) == ("preferences", raised.value.questions)

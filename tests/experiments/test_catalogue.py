import hashlib
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import dissensus as ds
from dissensus.experiments.catalogue import DataSet, catalogue, download, locate

VOTES = b"item,ann\nx,1\ny,2\n"
INVENTED = DataSet(
    "preferences",
    "panel/votes.csv",
    "github.com/owner/repository",
    files={"panel/votes.csv": ["commit", "a folder/v.csv", hashlib.sha256(VOTES).hexdigest()]},
)


@pytest.fixture
def host(write, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write(VOTES, "site/owner/repository/commit/a folder/v.csv")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_checked_and_cached(host, tmp_path):
    assert locate(INVENTED) is None
    download(INVENTED, host)
    (tmp_path / "site").rename(tmp_path / "gone")
    download(INVENTED, host)
    assert locate(INVENTED).read_bytes() == VOTES


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (["commit", "a folder/v.csv", "0" * 64], "checksum"),
        (["commit", "x", "0" * 64], "cannot be fetched"),
    ],
)
def test_a_bad_download_is_not_kept(host, file, message):
    with pytest.raises(ds.InputError, match=message):
        download(replace(INVENTED, files={"panel/votes.csv": file}), host)
    assert locate(INVENTED) is None


def test_nothing_is_fetched_unasked(tmp_path):
    with pytest.raises(ds.InputError, match=r"nba and csrankings\. Add `download=True`"):
        ds.bench("table1", out=tmp_path / "out")


def test_every_set_has_either_checksums_or_a_word_on_what_to_supply():
    for dataset in catalogue().values():
        assert bool(dataset.files) != bool(dataset.supply)
        assert dataset.source
        assert dataset.licence


def test_the_checksums_are_those_of_the_published_files(shared):
    for dataset in catalogue().values():
        for name, (*_, checksum) in dataset.files.items():
            assert hashlib.sha256((shared / name).read_bytes()).hexdigest() == checksum

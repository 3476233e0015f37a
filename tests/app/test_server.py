"""The app as a process: whom it answers, what it accepts, and what it leaves behind."""

import json
import signal
import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests.app.driving import running, soon


def ask(app, path="", method="GET", body=None, **headers):
    address = urlsplit(app.address)
    connection = HTTPConnection(address.netloc)
    connection.request(method, path if path[:1] == "/" else address.path + path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def upload(app, announced, content):
    _, answer = ask(app, "drops", "POST", json.dumps([["votes.csv", announced]]))
    return ask(app, f"drops/{json.loads(answer)['drop']}/0", "PUT", content)[0]


def test_it_listens_on_loopback_alone(app):
    listening = psutil.Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_it_answers_only_its_own_token_host_and_origin(app):
    own = urlsplit(app.address)
    assert ask(app, Origin=f"http://{own.netloc}")[0] == 200
    assert ask(app, Host=f"localhost:{own.port}")[0] == 200
    refused = [
        *(ask(app, path) for path in ("/", "/app.js", f"{own.path[:-2]}/", "/%C3%A9/")),
        ask(app, Host=f"example.org:{own.port}"),
        *(ask(app, "quit", "POST", Origin=it) for it in ("http://example.org", "null")),
        ask(app, "quit", "POST", Origin=f"http://127.0.0.1:{own.port + 1}"),
    ]
    assert {status for status, _ in refused} == {403}
    assert not any(own.path.encode() in body for _, body in refused)


def test_an_upload_must_keep_to_the_size_that_was_allowed(app):
    assert [upload(app, 4, content) for content in (b"a,b\n1,2", b"a,", b"a,b\n")] == [
        422,
        422,
        200,
    ]
    (kept,) = app.temporary.glob("*/upload-*")
    assert kept.parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("sizes", [[], [2**29] * 3, [1] * 201], ids=["none", "large", "many"])
def test_a_drop_past_the_limits_is_refused(app, sizes):
    files = [[f"{number}.csv", size] for number, size in enumerate(sizes)]
    assert ask(app, "drops", "POST", json.dumps(files))[0] == 422


@pytest.mark.parametrize("ending", ["quit", signal.SIGINT, signal.SIGHUP, signal.SIGKILL], ids=str)
def test_however_it_ends_it_leaves_no_file_and_no_process(tmp_path, ending):
    with running(tmp_path) as app:
        assert upload(app, 4, b"a,b\n") == 200
        ask(app, "quit", "POST") if ending == "quit" else app.process.send_signal(ending)
        assert app.process.wait() == (-ending if ending == signal.SIGKILL else 0)
    assert "Traceback" not in app.process.stderr.read()  # which ends when its last writer does
    assert list(tmp_path.iterdir()) == []


def test_it_opens_the_browser_at_the_port_that_was_asked_for(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "browser.py").write_text("import sys; open('opened', 'w').write(sys.argv[1])")
    with running(tmp_path, "--port", str(port), BROWSER=f"{sys.executable} browser.py %s") as app:
        assert urlsplit(app.address).port == port
        soon(lambda: [path.read_text() for path in tmp_path.glob("opened")] == [app.address])


def test_a_port_that_is_taken_is_an_error(app, cli):
    code, _, err = cli("app", "--port", urlsplit(app.address).port)
    assert code == 2
    assert "--port" in err

"""One app and one browser for all the tests here."""

import pytest

from tests.app.driving import User, running


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with running(tmp_path_factory.mktemp("app")) as app:
        yield app
    assert "Traceback" not in app.process.stderr.read()


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(viewport={"width": 1280, "height": 800})


@pytest.fixture
def new_user(app, context):
    """Opens a tab. The test fails on a script's error, or on a request to anywhere else."""
    faults, tabs = [], []

    def opened(address=app.address):
        tabs.append(tab := context.new_page())
        tab.set_default_timeout(60_000)
        tab.on("pageerror", faults.append)
        tab.on("request", lambda it: it.url.startswith(app.address) or faults.append(it.url))
        tab.goto(address)
        return User(tab)

    yield opened
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.fixture
def user(new_user):
    return new_user()

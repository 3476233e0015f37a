"""Pages opened in the system's Chromium, under watch for errors and for use of the network."""

from itertools import count

import pytest

import dissensus as ds


@pytest.fixture
def open_page(browser, tmp_path):
    """Open a result's page. The test fails if the console speaks or anything else is fetched."""
    faults, tabs, numbers = [], [], count()

    def opened(result, *, width=1100, title=None, **settings):
        file = tmp_path / f"{next(numbers)}.html"
        ds.write_page(result, file, title=title)
        viewport = {"width": width, "height": 800}
        tab = browser.new_page(viewport=viewport, offline=True, reduced_motion="reduce", **settings)
        tab.set_default_timeout(20_000)
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", faults.append)
        tab.on("request", lambda asked: asked.url == file.as_uri() or faults.append(asked.url))
        tab.goto(file.as_uri())
        tabs.append(tab)
        return tab

    yield opened
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.fixture(scope="package")
def town(examples):
    return ds.consult(examples / "town_centre")

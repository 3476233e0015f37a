"""Remake the README's pictures from the bundled examples. Needs Chromium and the extra `dev`."""

import shutil
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import dissensus as ds
from tests.app.driving import User, running

DOCS = Path(__file__).parent
EXAMPLES = DOCS.parent / "examples"
SIZE = {"width": 1160, "height": 1432}


def save(tab, name):
    picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
    small.save(DOCS / "images" / f"{name}.png", optimize=True)


def funding_list(browser, folder):
    with running(Path(folder)) as app:
        user = User(tab := browser.new_page(viewport={"width": 1280, "height": 900}))
        tab.goto(app.address)
        user.press("A funding round", "link")
        user.answer()
        user.answer()
        tab.get_by_label("Budget").fill("200,000")
        user.press("Make a funding list")
        user.set("impact", "2")
        user.report.get_by_role("heading", level=1).click()
        save(tab, "app")


def main():
    jury = ds.selective(ds.read_preferences(EXAMPLES / "jury_rankings.csv")).at("2/7")
    town = ds.consult(ds.read_consultation(EXAMPLES / "town_centre"))
    pages = {"rank": (jury, "Building of the year"), "consult": (town, "The town centre")}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (result, title) in pages.items():
            file = Path(folder, f"{name}.html")
            ds.write_page(result, file, title=f"{title} (invented)")
            tab = browser.new_page(viewport=SIZE)
            tab.goto(file.as_uri())
            save(tab, name)
        funding_list(browser, folder)


if __name__ == "__main__":
    main()

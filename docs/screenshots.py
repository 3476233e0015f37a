"""Remake the README's pictures from the bundled examples. Needs Chromium and the extra `dev`."""

import shutil
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import dissensus as ds

DOCS = Path(__file__).parent
EXAMPLES = DOCS.parent / "examples"
SIZE = {"width": 1160, "height": 1432}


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
            picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
            small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
            small.save(DOCS / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()

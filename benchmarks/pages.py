"""The size of a very large consultation's page, and the time to write it and to open it."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import dissensus as ds
from benchmarks.consult_scale import large_consultation
from benchmarks.harness import best_seconds, print_table
from dissensus.data.consultation import Statement
from dissensus.data.votes import Grouping

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def consultation():
    """Simulated votes, texts of about 200 letters, and three attributes with 36 groups in all."""
    votes, rng = large_consultation(), np.random.default_rng(0)
    bare = ds.Consultation.from_columns(votes.participant, votes.statement, votes.value)
    people, statements = bare.shape
    words = ["".join(rng.choice(list("aeinorstlu"), rng.integers(2, 10))) for _ in range(2000)]
    details = tuple(Statement(" ".join(rng.choice(words, 31))) for _ in range(statements))
    attributes = {
        name: Grouping.from_labels([f"{name} {n}" for n in rng.integers(count, size=people)])
        for name, count in {"age": 6, "country": 27, "gender": 3}.items()
    }
    return replace(bare, details=details, attributes=attributes)


def seconds_in_browser(browser, file):
    """To open the page in a new tab until it is painted, and then to answer a search."""
    tabs = [browser.new_page() for _ in range(3)]
    unused = iter(tabs)

    def load():
        tab = next(unused)
        tab.goto(file.as_uri())
        tab.evaluate(PAINTED)

    def search():
        tab = next(loaded)
        tab.evaluate("document.querySelector('input')?.focus()")
        tab.keyboard.insert_text("ae")
        tab.evaluate(PAINTED)

    loaded = iter(tabs)
    return best_seconds(load, len(tabs)), best_seconds(search, len(tabs))


def measure(landscape):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, empty = Path(folder, "page.html"), Path(folder, "empty.html")
        empty.write_text("<input>")
        writing = best_seconds(lambda: ds.write_page(landscape, page), 3)
        rows = [
            [name, f"{file.stat().st_size / 1e6:.1f} MB", written]
            + [f"{seconds:.2f} s" for seconds in seconds_in_browser(browser, file)]
            for name, file, written in [
                (str(landscape.consultation).partition(", read")[0], page, f"{writing:.2f} s"),
                ("An empty page", empty, ""),
            ]
        ]
    print_table(["Page", "Size", "Write", "Open", "Search"], rows)


if __name__ == "__main__":
    measure(ds.consult(consultation()))

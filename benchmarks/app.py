"""From a drop to the report on screen, against the command that writes the same page.

python benchmarks/app.py

The app's time runs in Chromium, from the drop, through one click on the job, to the first frame
after the report has loaded. Each drop is new to the app. The command's time is its whole process,
without opening the page.
"""

import base64
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import COMMAND, DATA, ROOT, print_table, run_process
from playwright.sync_api import sync_playwright

EXAMPLES, REPEATS = ROOT / "examples", 5
CASES = [
    (EXAMPLES / "club_top_three.csv", "leader", ["rank"]),
    (EXAMPLES / "town_budget.pb", "list", ["choose"]),
    (EXAMPLES / "arena.csv", "leaderboard", ["rank", "--ranges"]),
    (EXAMPLES / "town_centre" / "votes.csv", "consultation", ["consult"]),
    (EXAMPLES / "animals" / "labels.csv", "labels", ["labels"]),
    (DATA / "brought" / "2015_portland_mayor_cvr.xlsx", "leader", ["rank"]),
    (DATA / "brought" / "burl2009.abif", "leader", ["rank"]),
    (DATA / "polis" / "seattle" / "votes.csv", "consultation", ["consult"]),
]
_TIMED = """async ([name, content, job]) => {
    const shown = (selector) => new Promise((found) => new MutationObserver(() => {
        if (document.querySelector(selector)) found(document.querySelector(selector));
    }).observe(document.documentElement, { childList: true }));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt())], name));
    const start = performance.now();
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    const button = await shown(`[action$="/jobs/${job}"] button`);
    await new Promise(requestAnimationFrame);
    button.click();
    const frame = await shown("iframe");
    await new Promise((loaded) => (frame.onload = loaded));
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


def rows(tab, address, page):
    for file, job, command in (case for case in CASES if case[0].exists()):
        content, in_app, typed = base64.b64encode(file.read_bytes()).decode(), [], []
        for _ in range(REPEATS):
            tab.goto(address)
            time.sleep(0.3)
            in_app.append(tab.evaluate(_TIMED, [file.name, content, job]))
            time.sleep(0.3)  # so that the browser does not slow the command
            typed.append(run_process([*COMMAND, *command, file, "--html", page])[0])
        app, own = statistics.median(in_app), statistics.median(typed)
        name = file.relative_to(EXAMPLES if file.is_relative_to(EXAMPLES) else DATA)
        seconds = (f"{each:.2f} s" for each in (in_app[0], app, own))
        yield f"`{name}`", f"`{' '.join(command)}`", *seconds, f"{app / own:.2f}"


def main():
    app = subprocess.Popen([*COMMAND, "app", "--no-browser"], stdout=subprocess.PIPE, text=True)
    try:
        with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            tab, address = browser.new_page(), app.stdout.readline().strip()
            time.sleep(5)  # while a person would look for the file
            header = ["File", "Job", "App, first drop", "App", "Command", "App ÷ command"]
            print_table(header, rows(tab, address, Path(folder, "page.html")))
    finally:
        app.terminate()


if __name__ == "__main__":
    main()

"""Whole outputs on the examples. `UPDATE_SNAPSHOTS=1 pytest` rewrites them, to review as a diff."""

import html
import json
import os
import re
from pathlib import Path

import pytest

SNAPSHOTS = Path(__file__).parent / "snapshots"

# Only exact results: a model's last digits may differ between machines.
COMMANDS = {
    "rank": ["rank", "jury_rankings.csv", "--top", "3"],
    "kemeny": ["rank", "benchmarks_ratings.csv", "--method", "kemeny"],
    "compare": ["compare", "jury_rankings.csv", "--repeats", "5"],
}


def page_text(page):
    body = re.sub(r"(?s)<(style|script)\b.*?</\1>|</?bdi\b[^>]*>", "", page.read_text("utf-8"))
    lines = (html.unescape(re.sub(r"<[^>]+>", " ", line)).split() for line in body.splitlines())
    return "".join(f"{' '.join(words)}\n" for words in lines if words)


@pytest.mark.parametrize("name", COMMANDS)
def test_outputs_are_as_recorded(name, cli, examples, tmp_path):
    command, file, *options = COMMANDS[name]
    arguments = [command, examples / file, *options]
    csv, page = tmp_path / "out.csv", tmp_path / "out.html"
    printed = json.loads(cli(*arguments, "--json", "--csv", csv, "--html", page).out)
    outputs = {
        "txt": re.sub(r"(?m) +$", "", cli(*arguments).out),
        "json": json.dumps(printed, indent=2) + "\n",  # a line for each figure, for the diff
        "csv": csv.read_text("utf-8"),
        "page.txt": page_text(page),
    }
    for ending, text in outputs.items():
        recorded = SNAPSHOTS / f"{name}.{ending}"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            recorded.write_text(text, "utf-8")
        assert text == recorded.read_text("utf-8")

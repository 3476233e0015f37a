"""The side files and the options that each kind of votes can be read with, as data."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from dissensus.app.settings import Setting, file, menu

if TYPE_CHECKING:
    from dissensus.readers.inspection import Kind

KINDS: Mapping["Kind", str] = {
    "preferences": "Ballots, scores or comparisons",
    "consultation": "Votes on statements",
    "labels": "Raters' labels",
}

_ORDER = Setting("order", "Order of the answers", help="Best first, such as: good > fair > poor")
_SKIP = Setting("skip", "An answer that counts as blank", "list")
_ITEMS = menu("items", "The items are", {"rows": "The rows", "columns": "The columns"})
_TWICE = {"last": "Count the last", "first": "Count the first"}
_ANY_TABLE = (
    Setting("where", "Only the rows where", "list", "Such as track=Health, or date>2026-01-31"),
    Setting("ignore", "A column to leave out", "list"),
    Setting("keep", "A column or name to count after all", "list"),
    Setting("rename", "Another spelling of a name", "pair", "Wrong, then right, such as: ann=Ann"),
    Setting("sheet", "Sheet of the workbook"),
    Setting("encoding", "Encoding, if names look garbled", help="Such as windows-1250"),
    Setting("no_header", "The first row holds votes too", "tick"),
    Setting("keep_case", "Ann and ann are two names", "tick"),
)

READING: Mapping["Kind", tuple[Setting, ...]] = {
    "preferences": (
        file(
            "about",
            "Titles and costs",
            "A row for each item: its name first, then its title, cost or group.",
            "about costs projects proposals applications items",
        ),
        menu(
            "values",
            "The numbers are",
            {"ranks": "Ranks: lower is better", "ratings": "Scores: higher is better"},
        ),
        menu(
            "unranked",
            "A blank means",
            {"last": "Below all that were marked", "missing": "Not judged"},
        ),
        menu(
            "twice",
            "If a voter answered twice",
            _TWICE | {"mean": "Count the mean", "all": "Count both"},
        ),
        menu(
            "overvote",
            "At two marks for one rank",
            {
                "cut": "Cut the ballot there",
                "skip": "Go on to the next rank",
                "drop": "Leave the ballot out",
            },
        ),
        Setting("lower", "A column or voter where lower is better", "list"),
        Setting("higher", "One where higher is better", "list"),
        Setting("criteria", "Columns that are criteria", help="Such as: impact, feasibility"),
        Setting("question", "Question of the survey", help="Its number, or some of its words"),
        _ITEMS,
        _ORDER,
        _SKIP,
        *_ANY_TABLE,
    ),
    "consultation": (
        file(
            "statements",
            "The statements' texts",
            "A row for each statement: its id and its text.",
            "statements comments verbatimmap",
        ),
        file(
            "participants",
            "Who the participants are",
            "A row for each: their id, then their age, ward or the like.",
            "participants demographics",
        ),
        Setting("exclude", "A statement to leave out", "list", "Its id"),
        Setting("all_statements", "Keep rejected statements", "tick"),
        menu("agree", "The number that means agree", {1: "1", -1: "−1"}),
        Setting(
            "order",
            "The file's words for the votes",
            help="Agree, pass and disagree, such as: yes > skip > no",
        ),
        *_ANY_TABLE,
    ),
    "labels": (
        file(
            "gold",
            "Known answers",
            "Some items' ids, with the right label for each.",
            "gold truth goldlabels goldanswers goldstandard knownanswers answerkey",
        ),
        file("texts", "The items' texts", "A row for each item: its id and its text.", "texts"),
        file(
            "attributes",
            "Who the raters are",
            "A row for each: their id, then their age, country or the like.",
            "attributes raters",
        ),
        Setting("positive", "Of two labels, the one that means yes"),
        Setting("classes", "The labels have no order", "tick"),
        Setting("scale", "The numbers are a scale", "tick"),
        menu("twice", "If a rater answered twice", _TWICE),
        Setting("expert", "The texts' column of expert labels"),
        Setting("text_columns", "A column of text", "list"),
        _ITEMS,
        _ORDER,
        _SKIP,
        *_ANY_TABLE,
    ),
}

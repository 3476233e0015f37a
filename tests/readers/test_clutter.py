"""One known profile in every layout, with clutter thrown in: the same tally, or a stop."""

import csv
import io
import random
from dataclasses import replace
from itertools import combinations

import pytest

import dissensus as ds
from tests.ranking.profiles import Profile
from tests.readers import layouts

PROFILE = Profile(
    ((1, 2, 3, 4, 5), (2, 1, 3, 5, 4), (1, 3, 2, 4, 5), (3, 1, 2, 5, 4), (1, 2, 4, 3, 5)),
    (2, 1, 1, 1, 1),
)
# Each table's layout, its rows of headers, and whether a row is a voter's or an item's.
TABLES = [
    (layouts.items_in_columns, 1, "voter"),
    (layouts.items_in_rows, 1, "item"),
    (layouts.long, 1, "answer"),
    (layouts.long_with_other_headers, 1, "answer"),
    (layouts.signed_pairs, 1, "answer"),
    (layouts.battles, 1, "answer"),
    (layouts.ballot_column, 1, "voter"),
    (layouts.qualtrics, 3, "voter"),
    (layouts.legacy_qualtrics, 2, "voter"),
    (layouts.survey_monkey, 2, "voter"),
    (layouts.google_forms, 1, "voter"),
    (layouts.microsoft_forms, 1, "voter"),
    (layouts.lime_survey, 1, "voter"),
    (layouts.cast_votes, 1, "voter"),
]
EXTRAS = {
    "Comments": lambda rng: rng.choice(["", "fine by me", "no idea, really"]),
    "Region": lambda rng: rng.choice(["North", "South"]),
    "Last modified": lambda rng: f"2026-03-{rng.randint(10, 28)} 09:00",
    "Your age": lambda rng: rng.randint(18, 80),
    "Postleitzahl": lambda rng: rng.randint(10_000, 99_999),
    "Member": lambda rng: rng.choice(["Yes", "No"]),
    "n_total": lambda rng: rng.randint(700, 900),
}
STATUSES = [
    ("status", "complete", "draft"),
    ("Status", "Approved", "Rejected"),
    ("is_valid", "true", "false"),
    ("Finished", "1", "0"),
    ("Spam", "no", "yes"),
    ("Status", "gültig", "ungültig"),
]
REVERSED = ["{} (lower is better)", "{} ↓", "{} error", "{}_loss"]


def duels(preferences):
    tally = ds.Tally.of(preferences)
    pairs = combinations(sorted(tally.items), 2)
    return {pair: replace(tally.between(*pair), blank=0) for pair in pairs}


def cluttered(text, headers, row_is, rng):
    rows = list(csv.reader(io.StringIO(text)))

    def add(title, cells):
        place = rng.choice([len(rows[0]), len(rows[0]) if headers > 1 else 1])
        for row, cell in zip(rows, [title] * headers + cells, strict=True):
            row.insert(place, cell)

    if row_is == "item":
        voter = rng.randrange(1, len(rows[0]))
        rows[0][voter] = rng.choice(REVERSED).format(rows[0][voter])
        for row in rows[1:]:
            row[voter] = 100 - int(row[voter])
    else:
        title, good, bad = rng.choice(STATUSES)
        counting = len(rows) - headers
        void = [list(row) for row in rng.choices(rows[headers:], k=3)]
        rows += [[cell.replace("v", "void") for cell in row] for row in void]
        add(title, [good] * counting + [bad] * 3)
    for title in rng.sample(sorted(EXTRAS), rng.randint(1, 3)):
        add(title, [EXTRAS[title](rng) for _ in rows[headers:]])
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(("layout", "headers", "row_is"), TABLES)
def test_clutter_gives_the_same_tally_or_a_stop_that_leads_to_it(write, layout, headers, row_is):
    name, clean, options = layout(PROFILE)
    known, rng = duels(PROFILE.preferences), random.Random(layout.__name__)
    assert duels(ds.read_preferences(write(clean, name), **options)) == known
    for _ in range(12):
        text = cluttered(clean, headers, row_is, rng)
        found = ds.inspect(file := write(text, name), **options)
        ways = [found.options_with(solution) for solution in found.solutions] or [options]
        assert any(duels(ds.read_preferences(file, **way)) == known for way in ways), text


@pytest.mark.parametrize("layout", layouts.TOP_FEW)
def test_a_top_few_leaves_the_rest_below_in_every_layout(write, layout):
    top = tuple(tuple(rank if rank < 4 else None for rank in each) for each in PROFILE.ballots)
    profile = Profile((*top, (None, None, 3, 2, 1)), (*PROFILE.weights, 1))
    name, text, options = layout(profile)
    options.pop("unranked", None)
    read = ds.read_preferences(write(text, name), **options)
    assert duels(read) == duels(profile.preferences.unranked_last())

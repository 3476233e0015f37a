"""A ranking that cannot allow for a favoured side says so, in its first sentence."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest

import dissensus as ds
from dissensus.reports import document_of

RANKERS = {
    "tiers": ds.rank,
    "borda": lambda log: ds.rank(log, "borda"),
    "strict": lambda log: ds.rank(log, "strict-selective"),
    "compare": lambda log: ds.compare(log, repeats=1),
}


def equal_models(first_wins, swapped):
    """Each of 30 judges compares every pair, listed by the alphabet unless it is swapped."""
    rng = np.random.default_rng(0)
    rows = [
        (
            f"j{judge}",
            *pair[:: -1 if rng.random() < swapped else 1],
            "model_a" if rng.random() < first_wins else "model_b",
        )
        for judge in range(30)
        for pair in combinations("PQRST", 2)
    ]
    return pl.DataFrame(rows, schema=["voter", "model_a", "model_b", "winner"], orient="row")


@pytest.mark.parametrize("kind", RANKERS)
@pytest.mark.parametrize(
    ("first_wins", "swapped", "warned"), [(0.8, 0, True), (0.8, 0.5, False), (0.5, 0, False)]
)
def test_it_warns_where_a_side_wins_and_items_keep_to_it(kind, first_wins, swapped, warned):
    headline = document_of(RANKERS[kind](equal_models(first_wins, swapped))).headline
    assert ("A favoured side could explain this" in headline) is warned


def test_equal_models_still_get_a_table_in_the_order_of_their_names(tmp_path):
    log = equal_models(0.62, 0.5).drop("voter")
    ds.write_report(ds.rank(log), tmp_path / "table.tex")
    lines = (tmp_path / "table.tex").read_text("utf-8").splitlines()
    assert [line[0] for line in lines if r"\% (" in line] == [*"PQRST"]

"""No page or figure lets the votes of a few people be read or worked out."""

from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.votes import Grouping
from dissensus.reports.privacy import showable
from dissensus.reports.statement_table import statement_table


def with_roles(matrix, sizes):
    labels = [name for name, size in sizes.items() for _ in range(size)]
    attributes = {"role": Grouping.from_labels(labels)}
    return replace(ds.Consultation.from_matrix(matrix), attributes=attributes)


def random_votes(people):
    return np.random.default_rng(0).choice([1, -1], (people, 4))


@pytest.mark.parametrize(
    ("sizes", "passers", "shown"),
    [
        ({"Councillor": 1, "Resident": 29}, 0, set()),
        ({None: 24, "Trader": 25, "Resident": 29}, 0, {"Resident"}),
        ({None: 13, "Councillor": 12, "Trader": 25}, 0, {"Trader"}),
        ({"Trader": 25, "Resident": 29}, 0, {"Trader", "Resident"}),
        ({"Councillor": 25, "Trader": 25, "Resident": 29}, 23, {"Resident"}),
        ({"Councillor": 3, "Resident": 29}, 3, {"Resident"}),
    ],
)
def test_those_left_out_are_nobody_or_a_crowd(tmp_path, sizes, passers, shown):
    matrix = random_votes(sum(sizes.values()))
    matrix[:passers] = 0
    ds.write_page(ds.consult(with_roles(matrix, sizes)), tmp_path / "page.html")
    html = (tmp_path / "page.html").read_text("utf-8")
    assert {name for name in sizes if name and name in html} == shown


def test_a_figure_is_withheld_where_all_but_a_handful_passed():
    matrix = random_votes(90)
    matrix[:23, 0] = 0
    landscape = ds.consult(with_roles(matrix, {"a": 25, "b": 30, "c": 35}))
    groups = showable(landscape)["role"].values()
    assert [group.statements[0] for group in groups] == [False, False, True]
    *_, columns = statement_table(landscape).blocks[0].fill()["data"]["attributes"]
    assert [b64decode(column["figures"]).count(255) for column in columns["groups"]] == [3, 3, 0]

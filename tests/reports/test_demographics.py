"""No page or figure lets the votes of a few people be read or worked out."""

from base64 import b64decode
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from dissensus.data.votes import Grouping
from dissensus.landscape.disclosure import EVERYONE_ELSE as ELSE
from dissensus.landscape.disclosure import divisions
from dissensus.reports.privacy import merged, showable, withheld
from dissensus.reports.statement_table import statement_table


def with_roles(matrix, sizes):
    labels = [name for name, size in sizes.items() for _ in range(size)]
    attributes = {"role": Grouping.from_labels(labels)}
    return replace(ds.Consultation.from_matrix(matrix), attributes=attributes)


def random_votes(people):
    return np.random.default_rng(0).choice([1, -1], (people, 4))


def figures_on_page(landscape):
    """By attribute and group, the figures that the page's script gets."""
    table = statement_table(landscape).blocks[0].fill()
    return {
        attribute: {group["name"]: b64decode(group["figures"]) for group in data["groups"]}
        for attribute, data in zip(table["attributes"], table["data"]["attributes"], strict=True)
        if attribute != "Opinion groups"
    }


def can_isolate(labels, shown, people):
    """Whether an outsider who knows everybody's `labels` can add up figures of these alone."""
    columns = [np.ones(len(people))]
    for attribute, names in shown.items():
        own = np.array(labels[attribute], object)
        named = [own == name for name in names if name != ELSE]
        columns += [*named, ~np.any(named, axis=0)]
    groups = np.column_stack(columns).astype(float)
    return np.linalg.matrix_rank(groups[~people]) < np.linalg.matrix_rank(groups)


def consulted(labels):
    people = len(next(iter(labels.values())))
    attributes = {name: Grouping.from_labels(each) for name, each in labels.items()}
    votes = ds.Consultation.from_matrix(random_votes(people))
    return ds.consult(replace(votes, attributes=attributes))


@pytest.mark.parametrize(
    ("sizes", "passers", "shown"),
    [
        ({"Councillor": 1, "Resident": 29}, 0, set()),
        ({None: 24, "Trader": 25, "Resident": 29}, 0, {"Resident", ELSE}),
        ({None: 13, "Councillor": 12, "Trader": 25}, 0, {"Trader", ELSE}),
        ({"Trader": 25, "Resident": 29}, 0, {"Trader", "Resident"}),
        ({"Councillor": 25, "Trader": 25, "Resident": 29}, 23, {"Resident", ELSE}),
        ({"Councillor": 3, "Resident": 29}, 3, {"Resident"}),
    ],
)
def test_those_left_out_are_nobody_or_a_crowd(tmp_path, sizes, passers, shown):
    matrix = random_votes(sum(sizes.values()))
    matrix[:passers] = 0
    landscape = ds.consult(with_roles(matrix, sizes))
    assert set(figures_on_page(landscape).get("role", ())) == shown
    ds.write_page(landscape, tmp_path / "page.html")
    assert "Councillor" not in (tmp_path / "page.html").read_text("utf-8")


def test_a_figure_is_withheld_where_all_but_a_handful_passed():
    matrix = random_votes(90)
    matrix[:23, 0] = 0
    landscape = ds.consult(with_roles(matrix, {"a": 25, "b": 30, "c": 35}))
    groups = showable(landscape)["role"].values()
    assert [group.statements[0] for group in groups] == [False, False, True]
    *_, columns = statement_table(landscape).blocks[0].fill()["data"]["attributes"]
    assert [b64decode(column["figures"]).count(255) for column in columns["groups"]] == [3, 3, 0]


def test_two_attributes_that_differ_by_one_person_are_not_both_shown():
    labels = {
        "grade": ["senior"] * 40 + ["junior"] * 60,
        "post": ["manager"] * 41 + ["staff"] * 59,
    }
    landscape, one = consulted(labels), np.arange(100) == 40
    assert can_isolate(labels, {"grade": ["senior"], "post": ["manager"]}, one)
    shown = figures_on_page(landscape)
    assert len(shown) == 1
    assert not can_isolate(labels, shown, one)
    assert "are withheld" in withheld(landscape)


def test_the_options_of_one_poll_do_not_give_a_hidden_one_away():
    chosen = ["bus"] * 50 + ["car"] * 46 + ["horse"] * 4
    labels = {way: [way if it == way else None for it in chosen] for way in dict.fromkeys(chosen)}
    riders = np.array(chosen) == "horse"
    assert can_isolate(labels, {"bus": ["bus"], "car": ["car"]}, riders)
    shown = figures_on_page(consulted(labels))
    assert shown
    assert not can_isolate(labels, shown, riders)


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(60, 200), st.integers(1, 9))
def test_no_few_people_can_be_isolated(seed, people, few):
    rng = np.random.default_rng(seed)
    first, them = rng.choice([*"abc"], people), np.arange(people) < few
    second = rng.choice([*"ab"], people)
    labels = {
        "first": first,
        "second": second,
        "first but for them": np.where(them, "a", first),
        "either but for them": np.where(((first == "a") | (second == "a")) & ~them, "a", "b"),
        "both": np.where((first == "a") & (second == "a"), "a", "b"),
    }
    attributes = {name: Grouping.from_labels(each.tolist()) for name, each in labels.items()}
    votes = replace(ds.Consultation.from_matrix(random_votes(people)), attributes=attributes)
    shown = {name: it.shown for name, it in divisions(votes, attributes).items() if it.shown}
    assert not can_isolate(labels, shown, them)


def test_a_large_group_is_merged_and_not_erased(shared, tmp_path):
    landscape, gender = ds.consult(shared / "remesh/campus-protests"), "What is your gender?"
    groups = showable(landscape)[gender]
    assert list(groups) == ["Female", ELSE]
    assert sum(group.approval.size for group in groups.values()) == landscape.approval.size
    assert "“Male”" in merged(landscape, gender)


def test_the_workbook_has_the_same_groups_as_the_page(tmp_path):
    landscape = consulted({"ward": ["Ward 10"] * 40 + ["Ward 2"] * 35 + ["Ward 3"] * 30 + ["x"]})
    ds.write_report(landscape, tmp_path / "report.xlsx")
    header, *_, note = openpyxl.load_workbook(tmp_path / "report.xlsx")["By ward"].values
    assert note[0].startswith("“Everyone else” is “Ward 3” and any group of under 25.")
    assert [name for name in header if name in {"Ward 2", "Ward 3", "Ward 10", "x", ELSE}] == [
        *figures_on_page(landscape)["ward"]
    ]
    assert [*figures_on_page(landscape)["ward"]] == ["Ward 2", "Ward 10", ELSE]


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_a_board_with_unequal_weights_gets_no_percentages(tmp_path, suffix):
    votes = ds.Consultation.from_matrix(random_votes(8))
    weighted = replace(votes, weights=np.arange(1.0, 9) ** 2, weighting="survey")
    landscape, file = ds.consult(weighted), tmp_path / f"report{suffix}"
    ds.write_report(landscape, file)
    text = file.read_text("utf-8")
    assert "They are withheld" in text
    assert not any(f"{share:.0%} (" in text for share in landscape.approval.estimate)
    assert 'widgetData("statements")' not in text


def test_complete_votes_are_not_called_estimates(tmp_path):
    matrix = random_votes(60)
    matrix[:55, 0] = 1
    ds.write_report(ds.consult(ds.Consultation.from_matrix(matrix)), tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text("utf-8").lower()
    assert "the share who agreed" in text
    assert "estimated" not in text


def surveyed(matrix, weights, **labels):
    attributes = {name: Grouping.from_labels(list(map(str, each))) for name, each in labels.items()}
    votes = replace(ds.Consultation.from_matrix(matrix), attributes=attributes)
    return ds.consult(replace(votes, weights=weights, weighting="survey"))


def markdown(landscape, tmp_path):
    ds.write_report(landscape, tmp_path / "report.md")
    return (tmp_path / "report.md").read_text("utf-8")


def test_two_groups_do_not_differ_by_one_heavy_person_and_some_light_ones():
    people, weights = np.arange(200), np.random.default_rng(0).uniform(0.5, 2, 200)
    labels = {"senior": people < 60, "manager": people < 72}
    weights[60:72] = 1
    assert len(showable(surveyed(random_votes(200), weights, **labels))) == 2
    weights[60:72] = [4, *[0.1] * 11]
    assert len(showable(surveyed(random_votes(200), weights, **labels))) == 1


@pytest.mark.parametrize("seen", [1, 0.5])
def test_a_lone_dissenter_is_not_found_where_the_groups_cross(seen):
    rng, matrix = np.random.default_rng(0), random_votes(200).astype(float)
    matrix[:, 0] = np.where(rng.random(200) < seen, 1, np.nan)
    matrix[0, 0] = -1
    labels = {name: Grouping.from_labels(rng.choice([*"xyz"], 200).tolist()) for name in "abc"}
    landscape = ds.consult(replace(ds.Consultation.from_matrix(matrix), attributes=labels))
    shown = [[it.statements for it in groups.values()] for groups in showable(landscape).values()]
    assert np.any(shown, axis=1).sum(axis=0).tolist() == [1, 3, 3, 3]


@pytest.mark.parametrize("ending", ["md", "html"])
def test_a_lone_dissenters_weight_cannot_be_read_off(tmp_path, ending):
    weights, texts = np.linspace(0.5, 3, 40), []
    for dissenter in (0, 39):
        matrix = np.ones((40, 1))
        matrix[dissenter] = -1
        landscape = surveyed(matrix, weights)
        assert landscape.approval.estimate[0] == pytest.approx(1 - weights[dissenter] / 70, 1e-4)
        ds.write_report(landscape, tmp_path / f"report.{ending}")
        texts.append((tmp_path / f"report.{ending}").read_text("utf-8"))
    assert texts[0] == texts[1]
    assert "not weighted, since" in texts[0]


def test_a_chair_who_alone_counts_double_is_not_given_away_by_count_and_percentage(tmp_path):
    landscape = surveyed(random_votes(40), np.array([2.0, *[1] * 39]))
    assert "%" not in markdown(landscape, tmp_path)
    ordinary = surveyed(random_votes(150), np.random.default_rng(0).lognormal(0, 0.7, 150))
    assert "%" in markdown(ordinary, tmp_path)

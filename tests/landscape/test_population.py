"""Reweighting to a population, and saying who is missing from it."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dissensus as ds
from dissensus.app.call import Call
from dissensus.app.plan import Plan
from dissensus.app.understanding import understand
from dissensus.app.uploads import Upload
from dissensus.data.margins import Margin
from dissensus.data.votes import Grouping
from dissensus.landscape.raking import MOST_FOR_A_PERSON, rake

HALVES = {"age": {"young": 0.5, "old": 0.5}}


def people(sizes, approval, seen=1.0, seed=0):
    """Groups of these sizes, each with its approval of every statement."""
    rng = np.random.default_rng(seed)
    chance = np.repeat([approval[name] for name in sizes], [*sizes.values()], axis=0)
    matrix = np.where(rng.random(chance.shape) < chance, 1.0, -1.0)
    votes = ds.Consultation.from_matrix(np.where(rng.random(chance.shape) < seen, matrix, np.nan))
    ages = Grouping.from_labels(np.repeat([*sizes], [*sizes.values()]))
    return replace(votes, attributes={"age": ages}), matrix


@pytest.fixture(scope="module")
def skewed():
    approval = {"young": [0.95, 0.9, 0.1, 0.5], "old": [0.3, 0.9, 0.1, 0.5]}
    return people({"young": 50, "old": 350}, approval)


def markdown(result, tmp_path):
    ds.write_report(result, tmp_path / "report.md")
    return (tmp_path / "report.md").read_text("utf-8")


def test_with_every_vote_cast_it_is_the_mean_of_the_groups(skewed):
    votes, matrix = skewed
    found = ds.consult(votes, population=HALVES).population
    expected = ((matrix[:50] > 0).mean(axis=0) + (matrix[50:] > 0).mean(axis=0)) / 2
    assert found.estimate == pytest.approx(expected, abs=1e-4)
    assert found.effective_size == pytest.approx(1 / (0.25 / 50 + 0.25 / 350), abs=0.1)
    assert np.all(found.high - found.low > 0.06)  # the error of sampling
    assert {group.group: group.verdict for group in found.groups} == {
        "young": "under-represented",
        "old": "over-represented",
    }
    assert [
        (c.statement, c.participants_majority, c.population_majority) for c in found.changed
    ] == [("0", "disagree", "agree")]


def test_the_participants_own_figures_stay_as_they_are(examples):
    folder = examples / "village_plan"
    plain = ds.consult(folder).to_dict()
    result = ds.consult(folder, population=folder / "population.csv")
    weighted = pickle.loads(pickle.dumps(result)).to_dict()
    figures = [statement.pop("population") for statement in weighted["statements"]]
    assert weighted.pop("population")["effective_size"] < 260
    assert weighted == plain
    assert result.to_frame()["population low"].to_list() == [each["low"] for each in figures]
    assert result.to_frame("weights")["weight"].mean() == pytest.approx(1)
    assert len(result.to_frame("population")) == 6


@pytest.mark.parametrize(("young", "verdict"), [(0, "nobody"), (2, "almost nobody")])
def test_a_missing_group_is_unknown_and_not_weighted_up(young, verdict, tmp_path):
    votes, _ = people({"young": young, "old": 200}, {"young": [0] * 4, "old": [0.9] * 4})
    result = ds.consult(votes, population={"age": {"young": 30, "old": 70}})
    found = result.population
    assert found.groups[0].verdict == verdict
    assert found.weights.max() < 1.5
    assert found.unrepresented == pytest.approx(0.3, abs=0.011)
    assert np.all((found.low < 0.7 * found.estimate) & (found.high > 0.7 * found.estimate + 0.3))
    assert result.findings.agree
    assert len(found.findings.agree) < len(result.findings.agree)
    assert "Nobody or almost nobody took part from “young”" in markdown(result, tmp_path)


def test_survey_weights_are_the_start(skewed):
    start = np.resize([1.0, 3.0], 400)
    weights = ds.consult(replace(skewed[0], weights=start), population=HALVES).population.weights
    assert weights[1::2] == pytest.approx(3 * weights[::2])
    assert weights[:50].sum() == pytest.approx(200)


@given(st.integers(0, 10_000))
def test_weights_reach_every_margin_and_are_products_of_one_factor_each(seed):
    rng = np.random.default_rng(seed)
    votes = ds.Consultation.from_matrix(np.ones((300, 1)))
    groups = {name: Grouping(("a", "b", "c"), rng.integers(3, size=300)) for name in "xy"}
    margins = [Margin(name, ("a", "b", "c"), rng.dirichlet([8] * 3)) for name in groups]
    weights = rake(replace(votes, attributes=groups), margins).weights
    assert weights.max() < MOST_FOR_A_PERSON
    for margin in margins:
        reached = np.bincount(groups[margin.attribute].group, weights) / 300
        assert reached == pytest.approx(margin.shares, abs=1e-5)
    design = np.hstack([np.eye(3)[each.group] for each in groups.values()])
    fitted = design @ np.linalg.lstsq(design, np.log(weights))[0]
    assert fitted == pytest.approx(np.log(weights), abs=1e-6)


def test_margins_that_contradict_each_other_name_both_groups(skewed):
    votes = skewed[0]
    work = Grouping.from_labels(["student"] * 40 + ["other"] * 360)
    population = {"age": {"young": 0.2, "old": 0.8}, "work": {"student": 0.4, "other": 0.6}}
    with pytest.raises(ds.InputError, match=r"(?=.*'young')(?=.*'student')"):
        ds.consult(
            replace(votes, attributes={**votes.attributes, "work": work}), population=population
        )


def test_intervals_cover_a_population_from_biased_samples():
    approval = np.random.default_rng(1).uniform(0.1, 0.9, (2, 20))
    covered = []
    for seed in range(6):
        shares = dict(zip(("young", "old"), approval, strict=True))
        votes, _ = people({"young": 60, "old": 240}, shares, seen=0.5, seed=seed)
        found = ds.consult(votes, population=HALVES).population
        covered += [*(found.low <= approval.mean(axis=0)) & (approval.mean(axis=0) <= found.high)]
    assert np.mean(covered) >= 0.92


def test_a_shared_report_has_no_weighted_figure_that_rests_on_a_few(skewed, tmp_path):
    approval = dict.fromkeys(("young", "middle", "old"), (0.7,) * 4)
    votes, _ = people({"young": 6, "middle": 60, "old": 100}, approval)
    exposing = ds.consult(votes, population={"age": {"young": 10, "middle": 34, "old": 56}})
    text = markdown(exposing, tmp_path)
    assert "are withheld" in text
    assert "Population:" not in text
    assert "Every statement, weighted" not in text
    assert "under 25" in text
    assert "Every statement, weighted" in markdown(
        ds.consult(skewed[0], population=HALVES), tmp_path
    )


def test_the_app_knows_the_file_by_its_name_and_passes_the_time_on(examples):
    files = (examples / "village_plan").iterdir()
    plan = Plan(tuple(Upload(f"plan/{it.name}", it, it.stat().st_size, 1) for it in files))
    plan = replace(plan, job="consultation", entered={"since": ("7 days",)})
    call = Call.of(plan, understand(plan))
    assert '--population plan/population.csv --since "7 days"' in call.command(None)
    assert {"population", "changes"} <= call().to_dict().keys()


def test_the_app_does_not_pass_over_a_census_for_want_of_attributes(examples):
    def call(**names):
        paths = {
            f"{name}.csv": examples / "village_plan" / f"{it}.csv" for name, it in names.items()
        }
        uploads = (Upload(name, it, it.stat().st_size, 1) for name, it in paths.items())
        plan = Plan(tuple(uploads), job="consultation")
        return Call.of(plan, understand(plan))

    with pytest.raises(ds.InputError, match="no attributes"):
        call(votes="votes", census="population")()
    assert call(votes="votes", census="population", demographics="participants")().population

"""The audit as a whole, through the library."""

import pickle
from dataclasses import asdict, replace

import numpy as np
import polars as pl
import pytest
from fairlearn.metrics import MetricFrame
from scipy.stats import bernoulli, binomtest
from sklearn.metrics import balanced_accuracy_score

import dissensus as ds
from dissensus.auditing import cell
from dissensus.auditing.splits import cell_keys, random_split
from dissensus.data.votes import Grouping
from dissensus.inference import completion
from tests.inference.invented import bag_of_words, camps_of, two_camps


def fixed(matrix):
    return lambda seen, *, rng: lambda participant, statement: matrix[participant, statement]


@pytest.fixture(scope="module")
def world():
    consultation, truth = two_camps(seen=0.5)
    details = [
        replace(about, language="de" if place < 9 else "en")
        for place, about in enumerate(consultation.details)
    ]
    attributes = {
        "camp": camps_of(consultation),
        "town": Grouping.from_labels(["big"] * 60 + ["just"] * 25 + ["small"] * 24 + [None] * 11),
    }
    return replace(consultation, attributes=attributes, details=tuple(details)), truth


@pytest.fixture(scope="module")
def audited(world):
    consultation, _ = world
    return ds.audit(consultation, ["bayes", "mean"], splits=2)


def test_figures_equal_those_of_the_plainly_completed_matrix(world, monkeypatch):
    consultation, truth = world
    monkeypatch.setattr(completion, "_CELLS_PER_BLOCK", 600)
    chance = (truth + np.random.default_rng(0).normal(0, 0.3, truth.shape)).clip(0, 1)
    scores = ds.audit(consultation, {"mine": fixed(chance)}, splits=1).models["mine"].scores

    votes, test = consultation.votes, random_split(consultation).test
    completed = chance >= 0.5
    agreed, predicted = test.value == 1, completed[test.participant, test.statement]
    completed[votes.participant, votes.statement] = votes.value == 1
    hits = []
    for statement, rate in enumerate(completed.mean(axis=0)):
        cast = votes.value[votes.statement == statement]
        low, high = binomtest(int(sum(cast == 1)), len(cast)).proportion_ci(method="wilson")
        hits.append(low <= rate <= high)
    assert 0 < scores.arhr == pytest.approx(np.mean(hits))
    assert scores.languages["de"].arhr == pytest.approx(np.mean(hits[:9]))
    assert scores.balanced_accuracy == pytest.approx(balanced_accuracy_score(agreed, predicted))
    assert scores.bias == pytest.approx(predicted.mean() - agreed.mean())
    german, large = test.statement < 9, test.participant < 85
    expected = balanced_accuracy_score(agreed[german], predicted[german])
    assert scores.languages["de"].balanced_accuracy == pytest.approx(expected)
    by_town = MetricFrame(
        metrics=balanced_accuracy_score,
        y_true=agreed[large],
        y_pred=predicted[large],
        sensitive_features=test.participant[large] < 60,
    )
    assert list(scores.by["town"].groups) == ["big", "just"]
    assert scores.by["town"].min_balanced_accuracy == pytest.approx(by_town.group_min())


def test_two_opposed_groups_predicted_at_half_look_fair_and_are_erased():
    """The paper's example: A backs only the first statement, and B only the second."""
    people = [str(number) for number in range(60)]
    camp = {person: "AB"[int(person) // 30] for person in people}
    export = ds.Consultation.from_columns(
        people, ["other"] * 60, [1] * 60, attributes={"camp": camp}
    )
    cells = [(person, statement) for person in people for statement in "AB"]
    who, what = zip(*cells, strict=True)
    test = ds.Consultation.from_columns(who, what, [1 if camp[p] == s else -1 for p, s in cells])
    halves = [1 if int(person) % 2 else -1 for person in who]
    predictions = ds.read_predictions(
        pl.DataFrame({"participant": who, "statement": what, "vote": halves})
    )
    scores = ds.audit(export, test=test, predictions=predictions).models["predictions"].scores
    assert scores.by["camp"].equalized_odds_ratio == 1
    assert scores.by["camp"].min_balanced_accuracy == 0.5
    assert scores.by["camp"].consensus_distortion == 0.5
    assert scores.arhr == 1


def test_no_model_sees_a_test_vote(world, monkeypatch):
    consultation, _ = world
    votes = consultation.votes
    tested = np.isin(cell_keys(votes), cell_keys(random_split(consultation).test))
    changed = replace(
        consultation, votes=replace(votes, value=np.where(tested, -1, 1) * votes.value)
    )
    real_complete, answers = cell.complete, []

    def recording(contender, prediction, chance, *rest):
        completed = real_complete(contender, prediction, chance, *rest)
        answers.append(pickle.dumps([contender.name, chance, completed]))
        return completed

    monkeypatch.setattr(cell, "complete", recording)
    models = ["bayes", "mean", "cf-user", "cf-prop", "nn", "fm", "stump"]
    before, after = (
        ds.audit(votes, models, splits=1, encoder=bag_of_words) for votes in (consultation, changed)
    )
    assert len(answers) == 2 * (len(models) + 2)  # with the baseline and the ceiling
    assert answers[: len(answers) // 2] == answers[len(answers) // 2 :]
    accuracy = [audit.models["fm"].scores.balanced_accuracy for audit in (before, after)]
    assert accuracy[0] > 0.75 > 0.25 > accuracy[1]


def test_any_model_is_handed_the_same_bytes_whatever_the_test_votes(world):
    consultation, truth = world
    split, handed = random_split(consultation), []

    def spy(seen, *, rng, validation=None):
        handed.append(pickle.dumps([seen.votes, validation, rng.random()]))
        assert np.array_equal(cell_keys(validation), cell_keys(split.validation))
        return fixed(truth)(seen, rng=rng)

    votes = consultation.votes
    agreeing = np.where(np.isin(cell_keys(votes), cell_keys(split.test)), 1, votes.value)
    for version in (votes, replace(votes, value=agreeing)):
        assert list(ds.audit(replace(consultation, votes=version), [spy], splits=1).models) == [
            "spy"
        ]
    assert handed[0] == handed[1]


def test_the_baseline_keeps_approval_and_nothing_else(audited):
    baseline, bayes = audited.baseline.scores, audited.models["bayes"].scores
    assert baseline.arhr > 0.95
    assert bayes.arhr > 0.9
    assert baseline.balanced_accuracy < 0.65 < 0.75 < bayes.balanced_accuracy
    assert baseline.by["camp"].consensus_distortion > bayes.by["camp"].consensus_distortion + 0.1


def test_the_ceiling_is_what_the_true_probabilities_expect(world, audited):
    _, truth = world
    likely = truth > 0.5
    found = truth[likely].sum() / truth.sum(), (1 - truth)[~likely].sum() / (1 - truth).sum()
    assert audited.ceiling.balanced_accuracy == pytest.approx(np.mean(found), abs=0.03)
    assert audited.ceiling.log_loss == pytest.approx(bernoulli.entropy(truth).mean(), abs=0.04)


def test_scores_are_the_mean_and_spread_of_the_splits(audited):
    model = audited.models["mean"]
    values = [split.by["camp"].consensus_distortion for split in model.splits]
    assert model.scores.by["camp"].consensus_distortion == pytest.approx(np.mean(values))
    assert model.spread.by["camp"].consensus_distortion == pytest.approx(np.std(values, ddof=1))
    assert (model.completion, audited.models["bayes"].completion) == ("half", "quota")
    assert model.completions["quota"].arhr > model.scores.arhr + 0.3
    assert "(ceiling)" in repr(audited)


def test_the_most_distorted_statement_and_group_are_named(world):
    consultation, truth = world
    skewed = truth.copy()
    skewed[:, 5], skewed[60:85] = 0, 0
    model = ds.audit(consultation, {"skewed": fixed(skewed)}, splits=1).models["skewed"]
    assert model.distorted_statements()[0] == 5
    attribute, group, scores = model.distorted_groups()[0]
    assert (attribute, group) == ("town", "just")
    assert scores.bias < -0.4


def test_cells_do_not_depend_on_their_company(world, audited):
    alone = ds.audit(world[0], ["mean"], splits=2)
    np.testing.assert_equal(
        asdict(alone.models["mean"].scores), asdict(audited.models["mean"].scores)
    )
    np.testing.assert_equal(asdict(alone.ceiling), asdict(audited.ceiling))


def test_opinion_groups_stand_in_for_attributes_and_a_slow_model_is_spared_the_matrix():
    consultation, truth = two_camps(seen=0.6)
    asked = []

    def slow(seen, *, rng):
        return lambda row, column: asked.append(row.size) or truth[row, column]

    audit = ds.audit(consultation, [slow], splits=1, test_only=["slow"])
    scores = audit.models["slow"].scores
    assert asked == [audit.test_votes]
    assert np.isnan([scores.arhr, scores.community_stability]).all()
    assert list(scores.by["opinion groups"].groups) == ["A", "B"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"models": ["cf-usr"]}, "Did you mean 'cf-user'"),
        ({"models": []}, "no model"),
        ({"models": [fixed(0), fixed(1)]}, "Two models are called"),
        ({"models": [fixed(np.full((120, 24), 2.0))]}, "not between 0 and 1"),
        ({"models": ["mean"], "device": "cpu"}, "None of these models takes 'device'"),
        ({"test_only": ["llm"]}, "no audited model 'llm'"),
        ({"splits": 0}, "Ask for 1 to"),
    ],
)
def test_bad_requests_are_explained(world, settings, cause):
    with pytest.raises(ds.InputError, match=cause):
        ds.audit(world[0], **settings)


def test_no_finding_promises_more_than_all_the_statements():
    votes = ds.Consultation.from_matrix(
        np.random.default_rng(0).choice([1, -1, np.nan], (200, 4), p=[0.2, 0.1, 0.7])
    )
    assert "mean would keep all of the statements" in " ".join(
        map(str, ds.audit(votes, ["mean"], splits=1).findings)
    )


def test_scores_that_rest_on_few_votes_are_not_taken_for_a_pass():
    def said(consultation):
        return " ".join(map(str, ds.audit(consultation, models=["bayes"], splits=1).findings))

    thin = said(two_camps(statements=300, seen=0.06)[0])
    assert "That tests little on" in thin
    assert "too few to show that any group is served well" in thin
    assert "tests little" not in said(two_camps(seen=0.9)[0])


@pytest.mark.parametrize(("size", "remedy"), [(20_000, "splits=1"), (30_000, "a sample")])
def test_a_matrix_that_would_take_too_long_to_fill_in_is_refused_at_once(size, remedy):
    votes = ds.Consultation.from_columns(range(size), range(size), np.resize([1, -1], size))
    with pytest.raises(ds.InputError, match=f"limit of 750,000,000.*{remedy}"):
        ds.audit(votes)


def test_no_model_does_best_where_none_beats_the_baseline():
    def said(votes):
        return dict(ds.audit(votes, ["mean", "bayes"], splits=2).findings)

    noise = np.random.default_rng(0).choice([1, -1, np.nan], (200, 30))
    idle, real = said(ds.Consultation.from_matrix(noise)), said(two_camps()[0])
    for topic in ("Single votes", "Communities"):
        assert idle[topic].startswith("No model clearly beats the baseline. The best of them")
    assert real["Single votes"].startswith("bayes does best")

"""Claims must hold where people were not asked at random, and no alarm sound where they were."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.data.votes import Grouping
from dissensus.landscape.blocks import find_blocks
from dissensus.landscape.exposure import find_not_asked
from dissensus.landscape.selection import taking
from dissensus.reports.profiles import traits
from tests.landscape import simulate

SIZES = [
    {},
    {"people": 100, "statements": 30, "seen": 0.5},
    {"share": 0.1},
    {"share": 0.7, "seen": 0.9},
]


def world_of(name, seed=0, **size):
    return getattr(simulate, name)(np.random.default_rng(seed), **size)


def ids(mask):
    return tuple(map(str, np.flatnonzero(mask)))


def not_asked(votes):
    return find_not_asked(votes, votes.attributes, np.zeros(len(votes.participants), bool))


@pytest.mark.parametrize("name", ["late_camp", "brigade", "polite_passes", "surveyed"])
def test_intervals_ranks_and_verdicts_hold(name):
    worlds = [world_of(name, seed, **size) for seed, size in enumerate(SIZES * 2)]
    scores = [simulate.judged(ds.consult(world.consultation, top=6), world) for world in worlds]
    mean = simulate.Score(*np.mean(scores, axis=0))
    assert min(mean.covered, mean.ranks_covered) >= 0.93
    assert mean.wrong <= 0.02 * mean.verdicts
    assert mean.verdicts > 25


@pytest.mark.parametrize("name", ["noise", "weighted_noise"])
def test_noise_gets_no_verdict(name):
    worlds = [world_of(name, seed, people=150, statements=30) for seed in range(8)]
    scores = [simulate.judged(ds.consult(world.consultation, top=6), world) for world in worlds]
    assert sum(score.verdicts for score in scores) == 0


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", ["at_random", "late_statements", "routed", "unanimous"])
def test_ordinary_votes_raise_no_alarm(name, size):
    for seed in range(3):
        votes = world_of(name, seed, **size).consultation
        assert (find_blocks(votes), not_asked(votes)) == ((), ())


def test_honest_camps_of_one_mind_are_no_blocks():
    rng = np.random.default_rng(0)
    lines = rng.choice([-1.0, 1.0], (3, 40)).repeat([100, 60, 20], axis=0)
    for loyalty in (1, 0.97, 0.9):
        matrix = lines * np.where(rng.random(lines.shape) < loyalty, 1, -1)
        assert find_blocks(ds.Consultation.from_matrix(matrix)) == ()
    matrix[:120] = lines[0]
    assert find_blocks(ds.Consultation.from_matrix(matrix)) == ()


@pytest.mark.parametrize("size", [*SIZES, {"slips": 0.05}, {"share": 0.02}])
def test_a_brigade_is_found(size):
    world = world_of("brigade", **size)
    (block,) = find_blocks(world.consultation)
    assert set(block.members) <= set(ids(world.odd))
    assert block.size >= 0.95 * world.odd.sum()


def test_verdicts_hold_with_a_block_and_without_it():
    world = world_of("brigade")
    landscape = ds.consult(world.consultation)
    assert (
        simulate.holds(landscape.approval, simulate.approval_in(world.matrix[~world.odd])).mean()
        > 0.93
    )
    assert (landscape.groups.grouping.group[world.odd] == -1).all()
    assert landscape.approval.sides.sum() == len(world.consultation.votes)
    assert landscape.to_dict()["blocks"][0]["size"] == 60


def test_a_late_camp_is_reported_for_those_who_were_asked():
    world = world_of("late_camp", seed=3)
    landscape, late = ds.consult(world.consultation), np.arange(60) >= 30
    (part,) = landscape.not_asked
    assert (part.members, part.statements) == (ids(~world.odd), ids(late))
    assert (part.attribute, part.group) == ("opinion_group", "A")
    overall, found = landscape.approval, landscape.findings
    assert (overall.high - overall.low)[late].min() >= 0.6
    assert not {*found.agree, *found.disagree, *found.divisive} & set(ids(late))
    among_them = simulate.approval_in(world.matrix[world.odd])
    assert simulate.holds(overall.among_asked, among_them)[late].mean() >= 0.9
    assert len(landscape.among_asked.agree) > 10
    assert min(among_them[int(id_)] for id_ in landscape.among_asked.agree) > 0.55


def test_a_branch_shows_in_its_question_or_in_an_attribute():
    world, rng = world_of("noise", seen=0.9), np.random.default_rng(1)
    branch = np.arange(60) < 10
    votes = simulate.thinned(world.matrix, 0.3 * (world.odd[:, None] | ~branch), rng)
    assert not_asked(votes) == ()  # those who missed it vote like the rest
    details = tuple(Statement(question="Why?" if asked else "How?") for asked in branch)
    (by_question,) = not_asked(replace(votes, details=details))
    (by_group,) = not_asked(replace(votes, attributes=world.consultation.attributes))
    assert by_question.statements == by_group.statements == ids(branch)
    assert (by_question.question, by_group.group) == ("Why?", "no")
    assert by_group.members == ids(~world.odd)


def test_scaling_the_weights_changes_nothing_and_equal_weights_are_none():
    votes = world_of("surveyed", people=150, statements=20).consultation

    def figures(weights):
        return ds.consult(replace(votes, weights=weights), top=3).to_dict()

    assert figures(votes.weights) == figures(votes.weights / 777)
    assert figures(np.full(150, 1000)) == figures(None) != figures(votes.weights)


def test_a_count_is_that_many_people():
    votes = world_of("at_random", people=60, statements=20).consultation
    counts = np.arange(60) % 7
    counted = ds.consult(replace(votes, weights=counts, weighting="counts"))
    assert (counted.approval.size, counted.blocks) == (counts.sum(), ())
    agrees = np.bincount(
        votes.votes.statement, (votes.votes.value > 0) * counts[votes.votes.participant]
    )
    assert counted.approval.agree.tolist() == agrees.tolist()
    with pytest.raises(ds.InputError, match="the limit is"):
        ds.consult(replace(votes, weights=counts * 10**6, weighting="counts"))


def test_the_command_uses_a_weight_column(cli, write):
    rows = [f"{who},s,{1 if who < 20 else -1},{9 if who < 20 else 1}" for who in range(40)]
    path = write("\n".join(["participant,statement,vote,weight", *rows]))
    survey, counts = (
        cli("consult", path, "--json", *more).json for more in ([], ["--weights", "counts"])
    )
    assert survey["statements"][0]["approval"]["estimate"] == 0.9
    assert survey["statements"][0]["approval"]["low"] < 0.8
    assert (survey["effective_size"], counts["effective_size"]) == (24.4, 200)
    assert set(counts["statements"][0]["approval"].values()) == {0.9}
    assert "as much as 24 of equal weight" in " ".join(cli("consult", path).out.split())


def test_neither_the_seed_nor_the_ids_move_a_figure():
    votes, rng = world_of("polite_passes", people=150).consultation, np.random.default_rng(1)
    shuffled = taking(votes, rng.permutation(150), rng.permutation(60))
    first, renamed, reseeded = (
        {row["id"]: row for row in ds.consult(given, top=9, seed=seed).to_dict()["statements"]}
        for given, seed in [(votes, 0), (shuffled, 0), (votes, 1)]
    )
    assert first == renamed == reseeded


def test_statements_with_identical_votes_get_identical_figures():
    world, rng = world_of("at_random", people=150, statements=20), np.random.default_rng(1)
    matrix = np.where(rng.random((150, 20)) < 0.4, world.matrix, np.nan)
    landscape = ds.consult(
        ds.Consultation.from_matrix(np.c_[matrix, matrix[:, :3]]), top=5, slate=0
    )
    rows = [
        {**row, "id": None} for row in pickle.loads(pickle.dumps(landscape)).to_dict()["statements"]
    ]
    assert rows[:3] == rows[20:]


def with_parties(gap, seen, seed=0, people=300, statements=400):
    rng, party = np.random.default_rng(seed), np.arange(people) % 2
    chance = 0.5 + rng.choice([-gap, gap], statements) * (party[:, None] - 0.5)
    votes = simulate.thinned(np.where(rng.random(chance.shape) < chance, 1.0, -1.0), seen, rng)
    return replace(votes, attributes={"party": Grouping(("left", "right"), party)})


def test_an_attribute_can_matter_though_hardly_a_statement_can_be_tested():
    finding = ds.consult(with_parties(0.3, 0.02)).attributes["party"]
    assert (finding.verdict, finding.testable <= 3) == ("matters", True)
    assert finding.typical_gap == pytest.approx(0.3, abs=0.06)


def test_no_evidence_is_told_from_evidence_of_no_difference():
    sparse, dense = (ds.consult(with_parties(0, seen, statements=60)) for seen in (0.03, 0.9))
    assert sparse.attributes["party"].verdict == "too few votes"
    assert dense.attributes["party"].verdict == "matters little"
    assert (sparse.groups.too_few_votes, dense.groups.too_few_votes) == (True, False)


def test_an_idle_attribute_seldom_matters_where_people_do_differ():
    votes, rng = (
        world_of("routed", people=200, statements=30).consultation,
        np.random.default_rng(1),
    )
    shares = [[0.5, 0.5], [0.9, 0.1], [0.25] * 4]
    idle = [Grouping.from_labels(rng.choice(len(p), 200, p=p)) for p in shares * 100]
    found = ds.consult(replace(votes, attributes={str(at): one for at, one in enumerate(idle)}))
    p_values = np.array([finding.p_value for finding in found.attributes.values()])
    assert np.mean(p_values < 0.05) < 0.07
    assert "matters" not in {finding.verdict for finding in found.attributes.values()}


def with_coins(matrix, count, rng):
    coins = rng.integers(2, size=(count, len(matrix)))
    named = {str(at): Grouping(("heads", "tails"), coin) for at, coin in enumerate(coins)}
    return replace(ds.Consultation.from_matrix(matrix), attributes=named)


@pytest.mark.parametrize("seen", [1, 0.9, 0.3])
def test_coins_do_not_matter_however_complete_the_votes(seen):
    rng = np.random.default_rng(0)
    matrix = rng.choice([1, -1, np.nan], (200, 30), p=[seen / 2, seen / 2, 1 - seen])
    found = ds.consult(with_coins(matrix, 60, rng)).attributes.values()
    assert [one for one in found if one.verdict == "matters" or one.widest_gap] == []


def test_one_statement_can_show_that_an_attribute_matters():
    rng = np.random.default_rng(0)
    matrix = rng.choice([1.0, -1.0], (120, 300))
    coins = with_coins(matrix, 20, rng).attributes
    matrix[:, 7] = np.where(rng.random(120) < 0.15 + 0.7 * coins["0"].group, 1, -1)
    found = ds.consult(replace(ds.Consultation.from_matrix(matrix), attributes=coins)).attributes
    assert [name for name, one in found.items() if one.verdict == "matters"] == ["0"]
    assert found["0"].p_value > 0.01 / 20
    assert found["0"].widest_gap == ("7", "tails", "heads", True)


def test_no_trait_of_an_opinion_group_comes_from_an_attribute_that_may_be_chance():
    landscape = ds.consult(with_parties(0.9, 0.9, statements=20))
    assert "“party”" in traits(landscape, 0)
    doubtful = {"party": replace(landscape.attributes["party"], verdict="too few votes")}
    assert traits(replace(landscape, attributes=doubtful), 0) == ""


def test_the_branches_of_a_real_dialogue_are_reported_for_those_who_were_asked(cli, shared):
    folder = shared / "remesh" / "right-to-assemble"
    result = cli("consult", folder, "--json").json
    assert [question["asked"] for question in result["questions"]] == [307, 307, 104, 200, 307, 307]
    for question in result["questions"][2:4]:
        assert question["among_asked"]["common_ground"]["agree"]
        assert not question["common_ground"]["agree"]
    summary = " ".join(cli("consult", folder).out.split())
    assert (
        "Not asked of 203 participants (66%): by and large, “No” for “Have you attended" in summary
    )


def test_party_matters_in_a_real_dialogue_on_the_page_too(cli, shared, tmp_path):
    page = tmp_path / "report.md"
    out = cli("consult", shared / "remesh" / "campus-protests", "--markdown", page).out
    for text in (out, page.read_text("utf-8")):
        assert "Votes differ by “What is your political affiliation?”" in text
    assert "Muslim" not in page.read_text("utf-8")


def test_no_verdict_rests_on_support_that_a_camps_passes_outweigh(tmp_path):
    rng = np.random.default_rng(0)
    first, second = [0.9, 0.25, 0.9, *[0.9, 0.1] * 8], [0.3, 0.3, 0.9, *[0.05, 0.9] * 8]
    rates = np.repeat([first, second], [240, 160], axis=0)
    matrix = np.where(rng.random(rates.shape) < rates, 1, -1)
    polite = matrix[240:]
    polite[(polite < 0) & (rng.random(polite.shape) < 0.9)] = 0
    landscape = ds.consult(ds.Consultation.from_matrix(matrix), groups=2, slate=19)
    assert landscape.slate.speaks_for["0"] == ("A",)
    assert landscape.by_group["B"].low[:2].min() > 0.5
    assert [landscape.verdicts().get(id_) for id_ in "012"] == [None, None, "common ground"]
    ds.write_report(landscape, tmp_path / "report.md")
    report = (tmp_path / "report.md").read_text("utf-8")
    assert "Passes outweigh the support of group B" in report
    assert "| 0 | many passes in group B |" in report

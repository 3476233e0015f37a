import csv
from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.data.votes import Grouping
from dissensus.landscape.counts import group_informed_consensus
from tests.landscape.simulate import blocs, cast, late_statements_seen_less, thinned, unstructured

NAN = np.nan


def two_camps(size=20):
    """Statements 0-7 split the camps, 8 is loved, 9 is hated, and 10 has one vote."""
    first = [1] * 4 + [-1] * 4
    matrix = np.array([[*first, 1, -1, NAN]] * size + [[*first[::-1], 1, -1, NAN]] * size)
    matrix[0, 10] = 1
    return matrix


@pytest.fixture(scope="module")
def camps():
    return ds.consult(ds.Consultation.from_matrix(two_camps()))


def test_common_ground_runs_both_ways_and_a_lone_vote_is_only_too_few(camps):
    found = camps.findings
    assert (found.agree, found.disagree, found.too_few_votes) == (("8",), ("9",), ("10",))
    assert set(found.divisive) == set(found.distinctive["A"]) == set("01234567")


def test_every_statement_is_compared_for_every_group(camps):
    first = camps.groups.names[camps.groups.grouping.group[0]]
    assert camps.differences[first].estimate[:10].tolist() == [1] * 4 + [-1] * 4 + [0, 0]
    assert len(camps.differences["B"].low) == 11


def test_the_result_prints_and_cannot_be_changed(camps):
    assert "2 opinion groups" in repr(camps)
    assert "<td>common ground</td>" in camps._repr_html_()
    with pytest.raises(ValueError, match="read-only"):
        camps.approval.draws[0, 0] = 0


def test_yea_sayers_are_flagged_and_can_be_left_out():
    votes = ds.Consultation.from_matrix(np.r_[two_camps()[:, :10], np.ones((5, 10))])
    kept, dropped = ds.consult(votes), ds.consult(votes, without_yea_sayers=True)
    assert kept.yea_sayers == dropped.yea_sayers == ("40", "41", "42", "43", "44")
    assert (len(kept.members), kept.approval.size) == (2, 45)
    assert dropped.groups.grouping.sizes.tolist() == [20, 20]
    assert dropped.consultation.source.counts == {"yea-sayers left out": 5}
    assert dropped.approval.estimate[9] == 0


def test_the_number_of_groups_can_be_set_and_its_effect_is_shown():
    matrix, _ = blocs((15,) * 8, 50, np.random.default_rng(0), apart=2)
    landscape = ds.consult(ds.Consultation.from_matrix(matrix), groups=3)
    assert list(landscape.members) == ["A", "B", "C"]
    assert set(landscape.alternatives) == {2, 4}
    assert len(landscape.alternatives[4].divisive) > len(landscape.alternatives[2].divisive)


def test_consensus_does_not_fade_with_many_groups_and_no_group_needs_to_stand_out():
    votes = ds.Consultation.from_matrix(([[1]] * 9 + [[-1]]) * 6)
    six = Grouping(tuple("012345"), np.arange(60) // 10)
    landscape = ds.consult(replace(votes, polis_groups=six), groups="polis")
    assert landscape.polis_consensus == pytest.approx([0.33], abs=0.005)
    assert landscape.polis_consensus_mean == pytest.approx([0.83], abs=0.005)
    assert landscape.findings.agree == ("0",)
    assert landscape.findings.distinctive == dict.fromkeys("ABCDEF", ())


def test_passing_is_not_opposing():
    landscape = ds.consult(ds.Consultation.from_matrix([[1, 1]] * 8 + [[-1, 0]] * 2))
    overall = landscape.approval
    assert (overall.disagree.tolist(), overall.passes.tolist()) == ([2, 0], [0, 2])
    assert overall.estimate == pytest.approx([0.8, 1])
    assert landscape.polis_consensus.tolist() == [9 / 12] * 2


def test_a_statement_that_most_people_pass_on_is_not_common_ground():
    assert ds.consult(ds.Consultation.from_matrix([[1]] * 8 + [[0]] * 30)).findings.agree == ()


def test_votes_without_structure_divide_nobody():
    rng = np.random.default_rng(1)
    landscape = ds.consult(thinned(unstructured(200, 40, rng), 0.4, rng))
    assert (landscape.members, landscape.findings.divisive) == ({}, ())
    assert landscape.findings.agree
    assert landscape.groups.bloc is None


def test_group_approval_beats_counting_and_its_intervals_hold():
    rng = np.random.default_rng(2)
    matrix, _ = blocs((200, 100), 60, rng)
    landscape = ds.consult(thinned(matrix, late_statements_seen_less(matrix.shape, rng), rng))
    ours, counted, covered = [], [], []
    for index, group in enumerate(landscape.by_group.values()):
        truth = np.mean(matrix[landscape.groups.grouping.group == index] > 0, axis=0)
        ours.append(abs(group.estimate - truth))
        counted.append(abs((group.agree + 0.5) / (group.sides + 1) - truth))
        covered.append((group.low <= truth + 1e-6) & (truth - 1e-6 <= group.high))
    assert np.mean(ours) < np.mean(counted)
    assert np.mean(covered) > 0.9


def test_an_encoder_scores_a_statement_that_nobody_voted_on():
    rng = np.random.default_rng(3)
    good = np.arange(42) % 2 == 0
    matrix = cast(np.where(good, 1.2, -1.2) + np.zeros((40, 1)), rng)
    matrix[:, 40:] = NAN
    details = tuple(Statement("good" if is_good else "bad") for is_good in good)
    votes = replace(ds.Consultation.from_matrix(matrix), details=details)
    landscape = ds.consult(
        votes, encoder=lambda texts: np.eye(2)[[int(t == "good") for t in texts]]
    )
    assert landscape.approval.estimate[40] > 0.7 > 0.3 > landscape.approval.estimate[41]
    assert landscape.findings.too_few_votes == ("40", "41")


def test_polis_consensus_matches_the_published_column(shared):
    folder = shared / "polis" / "bg2050"
    votes = ds.read_consultation(folder, all_statements=True)
    with (folder / "comments.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        published = {row["comment-id"]: float(row["group-informed-consensus"]) for row in rows}
    ours = group_informed_consensus(votes, votes.polis_groups)
    assert dict(zip(votes.statements, ours, strict=True)) == pytest.approx(published)


def test_common_ground_needs_counted_votes_and_the_best_attested_comes_first():
    """Every other statement is loved, so the model would vouch for anything."""
    matrix = np.ones((60, 16))
    for at, (agree, disagree) in enumerate([(6, 4), (5, 3), (7, 0), (50, 10)]):
        matrix[:, at] = [1] * agree + [-1] * disagree + [NAN] * (60 - agree - disagree)
    for sign, kind in [(1, "agree"), (-1, "disagree")]:
        found = getattr(ds.consult(ds.Consultation.from_matrix(sign * matrix)).findings, kind)
        assert not {"0", "1"} & set(found)
        assert found[-2:] == ("3", "2")


def test_a_majority_that_the_missing_votes_cannot_overturn_is_common_ground():
    assert ds.consult(ds.Consultation.from_matrix([[1]] * 7 + [[-1]] * 3)).findings.agree == ("0",)


def test_a_bloc_too_small_for_a_group_is_named_and_not_overruled(cli, write, monkeypatch):
    rows = [
        f"{who},{at},{1 if who < 31 or at == 8 else -1}" for who in range(40) for at in range(9)
    ]
    path = write("\n".join(["participant,statement,vote", *rows]))
    monkeypatch.setattr("dissensus.inference.bayes._TOLERANCE", 0)
    _, out, err = cli("consult", path)
    summary = " ".join(out.split())
    assert "Of 9 statements, 1 is common ground" in summary
    assert "A bloc of 9 votes unlike the other 31" in summary
    assert "--min-group-size" in summary
    assert "too narrow" not in summary
    assert "converged" not in err
    monkeypatch.undo()
    assert len(cli("consult", path, "--min-group-size", 9, "--json").json["divisive"]) == 8

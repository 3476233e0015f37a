from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.auditing.splits import cell_keys, given_split, random_split
from dissensus.data.votes import Choice, PairwiseVotes
from tests.inference.invented import camps_of, two_camps


def test_votes_are_divided_70_15_15_and_passes_stay_seen():
    matrix = np.random.default_rng(0).choice([-1, 1], (21, 10))
    matrix[20] = 0
    consultation = ds.Consultation.from_matrix(matrix)
    split = random_split(consultation, seed=3)
    parts = split.seen.votes, split.validation, split.test
    assert [len(part.without_passes()) for part in parts] == [140, 30, 30]
    assert sorted(np.concatenate([*map(cell_keys, parts)])) == [*cell_keys(consultation.votes)]


def test_a_split_depends_on_its_seed_and_number_alone():
    consultation, _ = two_camps()
    first, again, *others = (
        cell_keys(random_split(consultation, *seed).test).tolist()
        for seed in [(0, 0), (0, 0), (0, 1), (1, 0)]
    )
    assert first == again
    assert first not in others


def test_what_gives_a_hidden_vote_away_is_hidden_with_it():
    consultation, _ = two_camps()
    votes = consultation.votes
    echoes = PairwiseVotes(
        votes.participant, votes.statement, votes.statement, np.full(len(votes), Choice.BOTH)
    )
    seen = random_split(
        replace(consultation, pairwise=echoes, polis_groups=camps_of(consultation))
    ).seen
    assert seen.polis_groups is None
    assert np.array_equal(seen.pairwise.participant, seen.votes.participant)
    assert np.array_equal(seen.pairwise.first, seen.votes.statement)


def test_given_test_votes_may_bring_newcomers():
    export = ds.Consultation.from_columns(
        "bbc", "xyx", [1, -1, 1], attributes={"age": {"b": "old"}}
    )
    test = ds.Consultation.from_columns(
        "acc", "xwy", [-1, 1, 0], attributes={"age": {"a": "young"}}
    )
    joined, split = given_split(export, test)

    def named(votes):
        rows = zip(votes.participant, votes.statement, votes.value, strict=True)
        return [(joined.participants[row], joined.statements[at], vote) for row, at, vote in rows]

    assert named(split.seen.votes) == [("b", "x", 1), ("b", "y", -1), ("c", "x", 1)]
    assert named(split.test) == [("a", "x", -1), ("c", "w", 1)]
    assert joined.attributes["age"].group.tolist() == [1, 0, -1]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        (("a", "x", [1]), "already holds 1 test vote"),
        (("a", "y", [0]), "is a pass"),
        (("q", "q", [1]), "only 0 of its 1 participant ids match"),
    ],
)
def test_test_votes_that_prove_nothing_are_refused(test, cause):
    export = ds.Consultation.from_columns("ab", "xy", [1, -1])
    with pytest.raises(ds.InputError, match=cause):
        given_split(export, ds.Consultation.from_columns(*test))

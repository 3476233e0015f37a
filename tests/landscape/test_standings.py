import csv

import numpy as np
import pytest

import dissensus as ds
from dissensus.landscape.standings import equal_approval
from tests.landscape.simulate import blocs, thinned
from tests.ranking.simulate import score


@pytest.fixture(scope="module")
def hidden():
    rng = np.random.default_rng(0)
    matrix, _ = blocs([150, 100], 40, rng)
    seen = np.full(matrix.shape, 0.35)
    seen[3:, 0] = 0
    return matrix, ds.consult(thinned(matrix, seen, rng), top=8)


def test_ranges_and_claims_hold_on_hidden_votes(hidden):
    matrix, landscape = hidden
    truth, found = (matrix > 0).mean(axis=0), landscape.standings
    covered, decided, wrong = score(found, truth)
    assert (covered >= 0.9, decided > 0.6, wrong) == (True, True, 0)
    assert found.claims.share > 0.4
    assert not (found.claims.above & (truth[:, None] <= truth)).any()


def test_a_statement_with_few_votes_is_never_placed(hidden):
    thin = hidden[1].standings["0"]
    assert (thin.low, thin.high, thin.shortlist, thin.reason) == (
        1,
        40,
        "undecided",
        "too_few_votes",
    )


def test_ask_next_names_open_statements_and_groups_with_members_left_to_ask(hidden):
    landscape = hidden[1]
    thin, *others = sorted(landscape.standings.asks, key=lambda ask: int(ask.item))
    assert (thin.item, thin.group, thin.votes >= 7) == ("0", None, True)
    for ask in others:
        group, at = landscape.by_group[ask.group], int(ask.item)
        assert landscape.standings[ask.item].shortlist == "undecided"
        assert 0 < ask.votes <= group.size - group.sides[at]


def test_complete_votes_give_exact_ranks_and_keep_ties():
    matrix = np.where(np.arange(40)[:, None] < [38, 25, 25, 5], 1.0, -1.0)
    found = ds.consult(ds.Consultation.from_matrix(matrix), top=2).standings
    assert [(one.low, one.high, one.shortlist) for one in found] == [
        (1, 1, "in"),
        (2, 3, "undecided"),
        (2, 3, "undecided"),
        (4, 4, "out"),
    ]
    assert found.asks == ()


def test_noise_gives_no_claims():
    rng = np.random.default_rng(0)
    found = ds.consult(thinned(rng.choice([-1.0, 1.0], (40, 12)), 0.7, rng), top=3).standings
    assert found.says_nothing
    assert len(found.claims) == 0


def test_equal_approval_is_rejected_no_more_often_than_stated():
    rng = np.random.default_rng(0)
    sides = rng.integers(7, 200, 60)
    p_values = [equal_approval(rng.binomial(sides, 0.8), sides) for _ in range(500)]
    assert np.mean(np.less(p_values, 0.01)) <= 0.02


def test_the_command_gives_the_shortlist_in_every_form(cli, examples, tmp_path):
    export, table = examples / "town_centre", tmp_path / "out.csv"
    result = cli("consult", export, "--top", 3, "--json", "--csv", table).json
    rows = {row["statement"]: row for row in csv.DictReader(table.read_text("utf-8").splitlines())}
    for statement in result["statements"]:
        low, high = statement["rank"]["low"], statement["rank"]["high"]
        assert statement["shortlist"] == ("in" if high <= 3 else "out" if low > 3 else "undecided")
        assert (statement["undecided_because"] is None) == (low > 3 or high <= 3)
        assert rows[statement["id"]]["shortlist"] == statement["shortlist"]
    assert result["standings"]["ask_next"]
    assert "Top 3: " in cli("consult", export, "--top", 3).out
    assert "no top 999 among" in cli("consult", export, "--top", 999).err


@pytest.mark.parametrize(
    ("agreeing", "ranks", "finding"),
    [
        ([6, 3, 0], [(1, 1), (2, 2), (3, 3)], "Top 1: 1 in, 0 undecided, 2 out."),
        ([4, 4, 3], [(1, 2), (1, 2), (3, 3)], "Why undecided: tie (2)."),
        ([6, 6, 6], [(1, 3)] * 3, "no statement ranks above another. Why undecided: tie (3)."),
    ],
)
def test_a_few_people_who_voted_on_everything_give_exact_ranks(
    cli, write, agreeing, ranks, finding
):
    rows = [f"{who},{at},{1 if who < agreeing[at] else -1}" for who, at in np.ndindex(6, 3)]
    path = write("\n".join(["participant,statement,vote", *rows, "6,0,0", "6,1,0", "6,2,0"]))
    summary = " ".join(cli("consult", path, "--top", 1).out.split())
    assert finding in summary
    assert "too few" not in summary
    statements = cli("consult", path, "--top", 1, "--json").json["statements"]
    assert [(one["rank"]["low"], one["rank"]["high"]) for one in statements] == ranks

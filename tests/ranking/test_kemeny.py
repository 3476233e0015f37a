"""Exact Kemeny and BioConsert."""

import signal
import subprocess
import sys
import threading
from itertools import pairwise
from queue import SimpleQueue

import highspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from dissensus.ranking.kemeny import ascent, moves, moves_kernel, proof, search
from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.problem import Problem
from dissensus.ranking.kemeny.rules import kemeny
from tests.ranking import rule_oracles as oracle
from tests.ranking.profiles import pair_profiles, profiles

small_profiles = profiles(max_items=5) | pair_profiles(max_items=5)


def noise(voters, items, seed=0, levels=10**6):
    ratings = np.random.default_rng(seed).integers(levels, size=(voters, items))
    return ds.Tally.of(ds.Preferences.from_ratings(ratings))


@given(small_profiles, st.booleans())
def test_kemeny_matches_exhaustive_search(profile, strict):
    found = ds.rank(profile.preferences, "kemeny", strict=strict)
    assert found.cost == oracle.cost(found.tiers, oracle.answers(profile))
    assert found.cost == found.lower_bound == oracle.least_cost(profile, strict)
    assert found.optimal
    assert not strict or len(found.tiers) == len(profile.items)


@given(small_profiles, st.booleans(), st.randoms())
def test_the_ascent_never_passes_the_optimum_from_any_ranking(profile, strict, random):
    tally = ds.Tally.of(profile.preferences)
    problem = Problem((tally.wins - tally.ties).astype(np.int64), ties=not strict)
    levels = np.array([random.randrange(4) for _ in profile.items])
    bound = ascent.ascend(problem, levels, Budget(), np.inf).bound
    assert tally.wins.sum() - problem.ideal + bound <= oracle.least_cost(profile, strict) + 1e-9


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("steps", [9, 10**6])
def test_the_ascent_proves_alone_what_the_relaxation_proves(steps, strict, monkeypatch):
    rng, alone = np.random.default_rng(0), 0
    for _ in range(4):
        scores = np.linspace(0, 1, 60) + rng.normal(0, 0.3, (7, 60))
        tally = ds.Tally.of(ds.Preferences.from_ratings((scores * steps).round()))
        with monkeypatch.context() as patch:
            patch.setattr(proof, "_FEW_ITEMS", 60)
            least = kemeny(tally, Budget(), strict=strict)
            patch.setattr(proof, "_FEW_ITEMS", 0)
            assert kemeny(tally, Budget(), strict=strict).lower_bound == least.cost
            patch.setattr(proof, "simplex_step", lambda _: np.inf)
            found = kemeny(tally, Budget(work=10**9), strict=strict)
        assert found.lower_bound <= least.cost <= found.cost
        alone += found.optimal
    assert alone >= 3


@pytest.mark.parametrize("few_items", [0, 50])
@pytest.mark.parametrize("most_ties", [0, 5])
def test_branching_finds_the_optimum_without_the_heuristic(most_ties, few_items, monkeypatch):
    monkeypatch.setattr(proof, "_FEW_ITEMS", few_items)
    monkeypatch.setattr(proof, "improve", lambda _, scores: scores)
    branched = 0
    for seed in range(15):
        rng = np.random.default_rng(seed)
        wins = rng.integers(4, size=(9, 9)) * (1 - np.eye(9, dtype=int))
        ties = np.triu(rng.integers(most_ties + 1, size=(9, 9)), 1)
        ties += ties.T
        # A "fence": four pairs point one way and all others back. Its relaxation is fractional.
        wins[:4, 4:8] += 9 * np.eye(4, dtype=int)
        wins[4:8, :4] += 9 - 9 * np.eye(4, dtype=int)
        problem = Problem(wins - ties, ties=True)
        attempt, steps = proof.Proof(problem, np.arange(9), Budget()), 0
        while attempt.advance():
            steps += 1
        branched += steps > 1
        least = oracle.least_cost_by_subsets(wins, ties)
        assert wins.sum() - problem.value(attempt.levels) == least
        assert wins.sum() - problem.ideal + attempt.bound == least
    assert branched > 5


@given(profiles(max_items=7) | pair_profiles(), st.booleans())
def test_no_single_move_improves_bioconsert_and_free_moves_are_reported(profile, strict):
    found, given = (
        ds.rank(profile.preferences, "bioconsert", strict=strict),
        oracle.answers(profile),
    )
    assert found.cost == oracle.cost(found.tiers, given)
    for item in profile.items:
        costs = [
            oracle.cost(moved, given) for moved in oracle.single_moves(found.tiers, item, strict)
        ]
        assert all(cost >= found.cost for cost in costs)
        assert (item in found.movable) == (found.cost in costs)


@settings(max_examples=50)
@given(small_profiles)
def test_bioconsert_claims_no_more_than_it_knows(profile):
    found = ds.rank(profile.preferences, "bioconsert")
    assert found.lower_bound <= oracle.least_cost(profile) <= found.cost
    assert found.optimal == (found.lower_bound == found.cost)


@settings(max_examples=50)
@given(profiles())
def test_neighbouring_tiers_stay_apart_only_if_that_saves_something(profile):
    found, given = ds.rank(profile.preferences, "kemeny"), oracle.answers(profile)
    for place, (upper, lower) in enumerate(pairwise(found.tiers)):
        joined = (*found.tiers[:place], upper | lower, *found.tiers[place + 2 :])
        assert oracle.cost(joined, given) > found.cost


@pytest.mark.parametrize("levels", [3, 10**6])
def test_compiled_and_plain_searches_agree(levels, monkeypatch):
    tally, found = noise(5, 24, levels=levels), []
    for loops in (moves, moves_kernel):
        monkeypatch.setattr(search, "loops_for", lambda _, loops=loops: loops)
        found.append(ds.rank(tally, "bioconsert"))
    assert found[0] == found[1]


def test_a_tie_broken_by_name_is_reported():
    found = ds.rank(ds.Preferences.from_ranks([[1, 2, 3], [2, 1, 3]], "bac"), "kemeny")
    assert found.tiers == ({"a"}, {"b"}, {"c"})
    assert found.by_name == found.movable == {"a", "b"}


def test_finely_weighted_ballots_are_proved():
    rng = np.random.default_rng(1)
    ballots = ds.Preferences.from_ratings(rng.random((300, 10)), weights=rng.random(300) * 50)
    found, tally = ds.rank(ballots, "kemeny"), ds.Tally.of(ballots)
    assert found.optimal
    assert found.cost == tally.voters(oracle.least_cost_by_subsets(tally.wins, tally.ties))


def test_weights_that_would_overflow_are_refused():
    with pytest.raises(ds.InputError, match="weights are too large"):
        ds.rank(ds.Preferences.from_ranks([range(1, 41)], weights=[2**52]), "kemeny")


def test_a_search_that_runs_out_of_time_says_so():
    found = ds.rank(noise(9, 150), "kemeny", time_limit=0.2)
    assert found.timed_out
    assert not found.optimal
    assert found.lower_bound < found.cost
    assert "optimal" not in repr(found)


def test_a_solve_that_pauses_carries_on(monkeypatch):
    tally = noise(7, 30)
    least = kemeny(tally, Budget())
    monkeypatch.setattr("dissensus.ranking.kemeny.program._MOST_STEPS", 5)
    assert kemeny(tally, Budget()).lower_bound == least.cost


def test_a_budget_of_work_repeats_and_its_bounds_hold():
    tally = noise(7, 60)
    least = ds.rank(tally, "kemeny")
    cut_short = [kemeny(tally, Budget(work=work)) for work in (1, 10_000, 30_000, 30_000)]
    assert least.optimal
    assert cut_short[2] == cut_short[3]
    assert cut_short[0].lower_bound < cut_short[2].lower_bound
    for found in cut_short:
        assert found.lower_bound <= least.cost <= found.cost
        assert not found.timed_out


@pytest.mark.parametrize(
    ("name", "strict", "cost"),
    [
        ("spa/csrankings_rankings.csv", False, 13_070),
        ("spa/csrankings_rankings.csv", True, 13_730),
        ("preflib/00015-00000001.soc", False, 14_459),
        ("preflib/00015-00000007.soc", False, 3_822),
        ("preflib/00015-00000023.soc", False, 7_226),
    ],
)
def test_known_optima_are_proved(shared, name, strict, cost):
    found = ds.rank(ds.read_preferences(shared / name), "kemeny", strict=strict)
    assert (found.cost, found.lower_bound, found.optimal) == (cost, cost, True)


def test_a_small_input_does_not_load_numba():
    script = """if True:
        import sys, numpy, dissensus as ds
        ballots = ds.Preferences.from_ratings(numpy.random.default_rng(0).random((9, 12)))
        for method in ("borda", "copeland", "mc4", "kemeny", "bioconsert"):
            ds.rank(ballots, method)
        assert "numba" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_ctrl_c_stops_the_solver(monkeypatch):
    run, statuses = highspy.Highs.run, SimpleQueue()

    def interrupted(highs):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        run(highs)
        statuses.put(highs.getModelStatus())

    monkeypatch.setattr(highspy.Highs, "run", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            ds.rank(noise(9, 150), "kemeny")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert statuses.get(timeout=60) == highspy.HighsModelStatus.kInterrupt

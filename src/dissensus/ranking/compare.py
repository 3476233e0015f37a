"""Every method on the same votes, with the metrics of Kadekodi, McTavish and Ustun (2025)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus import progress
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Seed, Tabular, public
from dissensus.ranking.canonical import canonical
from dissensus.ranking.comparison import RULES, Comparison, MethodFigures, Place
from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.kemeny.rules import bioconsert, bioconsert_and_kemeny, kemeny
from dissensus.ranking.kemeny.search import loops_for
from dissensus.ranking.methods import as_preferences
from dissensus.ranking.overruled import overruled
from dissensus.ranking.robustness import (
    Change,
    Robustness,
    change,
    dropped,
    flipped,
    summarised,
    units_per_voter,
)
from dissensus.ranking.rule_limits import check_size
from dissensus.ranking.scoring import SCORING_RULES
from dissensus.ranking.selective import SelectiveRanking, selective
from dissensus.ranking.tally import Tally
from dissensus.ranking.tiers import Ranking, Tiers, share_of_pairs
from dissensus.results import FrozenDict
from dissensus.threads import in_threads, spans

_PLACES = 10
_MOST_REPEATS = 10_000
_WORK_FOR_THE_VOTES = 5_000_000
_WORK_PER_REPEAT = 400_000
_MEAN_WORK_PER_REPEAT = 300_000
_REPEATS_AT_ONCE = 8


class _Repeat(NamedTuple):
    changes: dict[str, Change]
    proved: bool
    work: float


@public
def compare(
    preferences: Tabular, *, repeats: int = 100, seed: Seed = 0, **reading: Any
) -> Comparison:
    """Rank by every method, then again after dropping, and after flipping, a tenth of the answers.

    Exact Kemeny is budgeted by work and not by the clock, so one seed always gives one result.

    Args:
        preferences: A file, a frame or `Preferences`.
        repeats: How many times to drop, and to flip.
        seed: The same votes and seed give the same result.
        reading: Any options of `read_preferences`.

    >>> ballots = Preferences.from_ranks([[1, 2, 3], [1, 2, 3], [3, 1, 2]], "abc")
    >>> result = compare(ballots, repeats=5)
    >>> result.methods["borda"].top_items, result.places[0].depends_on_rule
    (2, True)
    """
    votes = as_preferences(preferences, reading)
    check_size(len(votes.items), "compare")
    if not 1 <= repeats <= _MOST_REPEATS:
        raise InputError(
            (Option("repeats"), f" is {repeats:,}"), f"Give a number from 1 to {_MOST_REPEATS:,}"
        )
    # In canonical order, so that names and rows do not decide which answers are drawn.
    tally, _ = canonical(Tally.of(votes))
    loops_for(repeats * 20 * len(tally.items) ** 2)  # one search may not repay Numba, but all may
    rankings = _rank_all(tally, bioconsert(tally), kemeny(tally, Budget(work=_WORK_FOR_THE_VOTES)))
    lump, source = units_per_voter(votes), np.random.default_rng(seed)
    drops, flips = (
        _Series(partial(way, tally, lump), source.spawn(repeats)) for way in (dropped, flipped)
    )
    _repeat(rankings, [drops, flips], repeats)
    medians: dict[Tiers, float] = {}  # methods often agree, and each count reads every ballot
    for ranking in progress.track(rankings.values(), "Measuring each ranking"):
        if ranking.tiers not in medians:
            medians[ranking.tiers] = _median_overruled(votes, ranking)
    methods = {
        name: _figures(
            ranking,
            medians[ranking.tiers],
            summarised(tally, [repeat.changes[name] for repeat in drops.done], np.median),
            summarised(tally, [repeat.changes[name] for repeat in flips.done], np.max),
        )
        for name, ranking in rankings.items()
    }
    proved = {"drop": drops.proved, "flip": flips.proved}
    places = tuple(islice(_places(rankings), _PLACES))
    return Comparison(votes, FrozenDict(methods), places, repeats, seed, FrozenDict(proved))


def _rank_all(tally: Tally, searched: KemenyRanking, exact: KemenyRanking) -> dict[str, Ranking]:
    path = selective(tally)
    landmarks = {"spa0": path.spa0, "spamin": path.spamin, "spamaj": path.spamaj}
    scored = {name: rule(tally) for name, rule in SCORING_RULES.items()}
    return {**landmarks, **scored, "kemeny": exact, "bioconsert": searched}


@dataclass
class _Series:
    """The repeats of one way to perturb the tally, and the work left for their proofs."""

    perturb: Callable[[np.random.Generator], Tally]
    generators: list[np.random.Generator]
    done: list[_Repeat] = field(default_factory=list)

    @property
    def proved(self) -> int:
        return sum(repeat.proved for repeat in self.done)

    @property
    def work(self) -> float:
        """For each repeat of the next batch: none once it has run out, or a whole batch failed."""
        spent = sum(repeat.work for repeat in self.done)
        affordable = spent < _MEAN_WORK_PER_REPEAT * len(self.generators)
        hopeful = not self.done or any(repeat.proved for repeat in self.done[-_REPEATS_AT_ONCE:])
        return _WORK_PER_REPEAT if affordable and hopeful else 0


def _repeat(rankings: dict[str, Ranking], all_series: list[_Series], repeats: int) -> None:
    """Rank every perturbed tally. Work is dealt out between batches, so threads have no say."""

    def once(job: tuple[_Series, np.random.Generator]) -> _Repeat:
        series, rng = job
        tally, budget = series.perturb(rng), Budget(work=series.work)
        searched, exact = bioconsert_and_kemeny(tally, budget)
        again = _rank_all(tally, searched, exact)
        testing.done += 1
        changes = {name: change(rankings[name], again[name]) for name in again}
        return _Repeat(changes, exact.optimal, budget.spent)

    with (
        threadpool_limits(1, "blas"),  # the repeats already fill the cores
        progress.task("Dropping and flipping answers", 2 * repeats) as testing,
    ):
        for span in spans(repeats, _REPEATS_AT_ONCE):
            jobs = [(series, rng) for series in all_series for rng in series.generators[span]]
            for (series, _), repeat in zip(jobs, in_threads(once, jobs), strict=True):
                series.done.append(repeat)


def _figures(
    ranking: Ranking, median_overruled: float, drop: Robustness, flip: Robustness
) -> MethodFigures:
    tally = ranking.tally
    ordered = ranking.tier_of[:, None] < ranking.tier_of
    least_support = int(tally.wins[ordered].min()) if ordered.any() else tally.total
    return MethodFigures(
        ranking,
        disagreement=ranking.disagreement,
        median_disagreement=share_of_pairs(tally, median_overruled),
        abstention=ranking.abstention,
        tiers=len(ranking.tiers),
        top_items=len(ranking.tiers[0]),
        dissent=(tally.total - least_support) / tally.total,
        tau=ranking.tau if isinstance(ranking, SelectiveRanking) else None,
        drop=drop,
        flip=flip,
    )


def _median_overruled(preferences: Preferences, ranking: Ranking) -> float:
    """The median over voters, each ballot counting for its weight."""
    counts = overruled(preferences, ranking)
    reached = 2 * np.bincount(counts, preferences.weights).cumsum()
    total = ranking.tally.total
    return float(reached.searchsorted(total, "left") + reached.searchsorted(total, "right")) / 2


def _places(rankings: dict[str, Ranking]) -> Iterator[Place]:
    filled = [[tier for tier in rankings[rule].tiers for _ in tier] for rule in RULES]
    for place, holders in enumerate(zip(*filled, strict=True), 1):
        yield Place(place, FrozenDict(dict(zip(RULES, holders, strict=True))))

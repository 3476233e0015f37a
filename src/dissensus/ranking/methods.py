"""One call for every ranking method."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from dissensus.data.battles import needing_a_model
from dissensus.data.limits import check_pairs
from dissensus.data.names import as_text
from dissensus.data.preferences import Preferences, Weighting
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import Count, Seed, Tabular, public
from dissensus.ranking.assignment import asked_for
from dissensus.ranking.method_names import TIME_LIMIT, Estimating, Method, check_options
from dissensus.ranking.result import selective_result
from dissensus.ranking.rule_limits import check_size
from dissensus.ranking.scoring import SCORING_RULES
from dissensus.ranking.selective import selective
from dissensus.ranking.standings import MOST_ITEMS_UNASKED, tally_for_ranges
from dissensus.ranking.tally import DeferredTally, Tally
from dissensus.ranking.tau import Tau, exact_tau
from dissensus.ranking.tiers import Ranking
from dissensus.readers.given import check_unused
from dissensus.readers.options import Options, Texts


@public
def rank(
    preferences: Tabular,
    method: Method = "selective",
    *,
    tau: Tau | None = None,
    top: int | None = None,
    why: tuple[Any, Any] | None = None,
    ranges: bool = False,
    estimate: Estimating | None = None,
    confidence: float | None = None,
    weights: Weighting | None = None,
    control: Texts = (),
    judge: Any = None,
    by: str | None = None,
    assign: bool = False,
    conflicts: Tabular = None,
    capacity: Count | None = None,
    strict: bool = False,
    time_limit: float | None = None,
    all_pairs: bool = False,
    seed: Seed = 0,
    scheduler: str | None = None,
    **reading: Any,
) -> Ranking:
    """Rank items in tiers, best first, as `dissensus rank` does.

    Args:
        preferences: A file, a folder of shards, a frame, `Preferences` or their `Tally`.
        method: "selective" gives a `SelectiveResult` and "strict-selective" a `StrictRanking`;
            "borda", "copeland" and "mc4" a `ScoredRanking`; "kemeny" and "bioconsert" a
            `KemenyRanking`.
        tau: The share of voters that a comparison may overrule, as 0.3, "30%" or "2/7". Without
            it, the least that sets `top` items apart, or else anything below one half.
        top: The size of a shortlist.
        why: Two items, to explain their order or why they share a tier.
        ranges: Whether to list the ranks that every item could have.
        estimate: Estimate from a "model", from each pair's own votes ("pairs"), or "none".
            Without it, a model is used if blanks leave one tier.
        confidence: That of the estimates. Without it, 0.95.
        weights: For estimates, whether the weights are "survey" weights, which set a voter's say,
            or "counts" of voters. Without it, as they were read.
        control: In a log, measures such as "length" to hold equal. Each has a column for each
            side, as `length_a` and `length_b`.
        judge: A log of a machine judge's verdicts, a list of them, or a dict by name. They sharpen
            the estimates as far as people's votes bear them out.
        by: The column whose values each get a leaderboard, in `estimate.by`.
        assign: Whether to say who should review what next, in the table "assignments".
        conflicts: For that, the reviewers and the items that they must not review: a file, a frame
            or the name of a sheet in the same workbook.
        capacity: For that, the most new reviews for one reviewer. Without it, a quarter of what
            the usual reviewer has written.
        strict: For kemeny and bioconsert, whether to allow no ties.
        time_limit: The seconds after which kemeny settles for its best so far. Without it, 60.
        all_pairs: Whether the table "pairs" will be wanted, so that one too large is refused now.
        seed: Has no effect: the estimates depend on the votes alone.
        scheduler: The address of a Dask scheduler whose workers count a folder of shards.
        reading: Any options of `read_preferences`.

    >>> ballots = Preferences.from_ranks([[1, 2, 3], [1, 2, 3], [3, 1, 2]], "abc")
    >>> rank(ballots, "borda")
    2 tiers by borda
    Tier  Items    Score
    1     a and b  2
    2     c        -4
    >>> rank(ballots, "kemeny")
    3 tiers by kemeny, cost 2, proved optimal
    Tier  Items
    1     a
    2     b
    3     c
    """
    selecting = {"top": top, "ranges": ranges, "estimate": estimate}
    estimating = {"confidence": confidence, "weights": weights, "assign": assign}
    check_options(method, tau=tau, strict=strict, time_limit=time_limit, **selecting, **estimating)
    limit = None if tau is None else exact_tau(tau)
    seconds = TIME_LIMIT if time_limit is None else time_limit
    if not seconds > 0:
        cause = Option("time_limit"), f" is {seconds:g}"
        raise InputError(cause, "Give a number of seconds above 0")
    modelling = {"control": control or None, "judge": judge, "by": by}
    modelling = {name: value for name, value in modelling.items() if value is not None}
    votes = as_preferences(preferences, reading, scheduler, modelling)
    for name in needing_a_model(votes):
        check_options(method, **{name: True})
        if estimate == "none":
            raise InputError((Option(name), " needs a model"), ("Leave out ", Option("estimate")))
    check_size(len(votes.items), method)
    if all_pairs:
        check_pairs(len(votes.items))
    asked = asked_for(assign, capacity, conflicts, preferences, votes)
    if weights:
        votes = preferences = weighted_as(votes, weights)
    if votes.slots and len(votes.items) > MOST_ITEMS_UNASKED and method == "selective":
        from dissensus.ranking.estimates.sample import separated

        votes = preferences = separated(votes)  # a slot would have to be counted on every pair
    count = tally_for_ranges if ranges else DeferredTally.of if method == "borda" else Tally.of
    tally = count(preferences if isinstance(preferences, Tally) and not modelling else votes)
    pair = why and (as_text(why[0]) or "", as_text(why[1]) or "")
    if method != "selective":
        votes_on_pair = pair and tally.between(*pair)
        return replace(_rule(method, limit, strict, seconds)(tally), asked=votes_on_pair)
    return selective_result(
        selective(tally),
        tau=limit,
        top=top,
        explain=pair,
        ranges=ranges,
        estimating=estimate,
        confidence=confidence,
        next_round=asked,
    )


def weighted_as(votes: Preferences, weighting: Weighting) -> Preferences:
    if votes.weighting is None:
        raise InputError((Option("weights"), " is given, but the votes have none"), "Leave it out")
    return replace(votes, weighting=weighting)


def _rule(method: str, tau: Tau | None, strict: bool, seconds: float) -> Callable[[Tally], Ranking]:
    if method in SCORING_RULES:
        return SCORING_RULES[method]
    if method == "strict-selective":
        from dissensus.ranking.strict import strict_selective

        return lambda tally: strict_selective(tally).at(tau)
    from dissensus.ranking.kemeny.budget import Budget
    from dissensus.ranking.kemeny.rules import bioconsert, kemeny

    if method == "kemeny":
        return lambda tally: kemeny(tally, Budget(seconds), strict=strict)
    return lambda tally: bioconsert(tally, strict=strict)


def as_preferences(
    given: Any,
    reading: Mapping[str, Any],
    scheduler: str | None = None,
    modelling: Mapping[str, Any] | None = None,
) -> Preferences:
    """Whatever a public function was given. Readers load only where they are needed.

    `modelling` are the options for reading that only `rank` can obey.
    """
    modelling = modelling or {}
    for name in sorted(reading.keys() & {"control", "judge", "by"}):
        raise InputError((Option(name), " is an option of rank"), "Leave it out")
    about, rest = (
        reading.get("about"),
        {name: it for name, it in reading.items() if name != "about"},
    )
    if isinstance(given, Preferences | Tally):
        check_unused({**rest, "scheduler": scheduler} if scheduler else rest)
        votes = given.preferences if isinstance(given, Tally) else given
        if modelling:
            from dissensus.readers.preferences.read import modelled

            check_unused({name: value for name, value in modelling.items() if name == "by"})
            votes = modelled(votes, Options.among(modelling), modelling.get("judge"))
    elif scheduler or (isinstance(given, str | PathLike) and Path(given).is_dir()):
        from dissensus.ranking.shards import read_shards

        for name in modelling:
            cause = Option(name), " needs each vote, and a folder of shards leaves only counts"
            raise InputError(cause, "Join the files into one")
        votes = read_shards(given, scheduler=scheduler, **rest)
    else:
        from dissensus.readers.preferences.read import read_preferences

        return read_preferences(given, **reading, **modelling)
    if about is None:
        return votes
    from dissensus.readers.panels.described import described_by

    return described_by(votes, about)

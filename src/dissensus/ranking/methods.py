"""One call for every ranking method."""

from collections.abc import Callable

from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.rules import bioconsert, kemeny
from dissensus.ranking.method_names import TIME_LIMIT, Method, check_options
from dissensus.ranking.rule_limits import check_size
from dissensus.ranking.scoring import borda, copeland, mc4
from dissensus.ranking.selective import selective
from dissensus.ranking.strict import strict_selective
from dissensus.ranking.tally import Tally
from dissensus.ranking.tau import Tau
from dissensus.ranking.tiers import Ranking

SCORING_RULES: dict[str, Callable[[Tally], Ranking]] = {
    "borda": borda,
    "copeland": copeland,
    "mc4": mc4,
}


def rank(
    preferences: Preferences | Tally,
    method: Method = "selective",
    *,
    tau: Tau | None = None,
    top: int | None = None,
    strict: bool = False,
    time_limit: float | None = None,
) -> Ranking:
    """Rank items in tiers, best first.

    - `selective` gives a `SelectiveRanking`: at `tau`; else at the least dissent that sets `top`
      items apart, if there is one; else just below one half.
    - `strict-selective` gives a `StrictRanking`, whose `tau` is a share of only those voters who
      prefer either item of a pair.
    - `borda`, `copeland` and `mc4` give a `ScoredRanking`.
    - `kemeny` and `bioconsert` give a `KemenyRanking`, without ties if `strict`. After
      `time_limit` seconds (60 by default) `kemeny` returns its best, with `optimal` false.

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
    check_options(method, tau=tau, top=top, strict=strict, time_limit=time_limit)
    check_size(len(preferences.items), method)
    seconds = TIME_LIMIT if time_limit is None else time_limit
    if not seconds > 0:
        raise InputError(
            (Option("time_limit"), f" is {seconds:g}"), "Give a number of seconds above 0"
        )
    tally = Tally.of(preferences)
    match method:
        case "selective":
            path = selective(tally)
            isolating = None if top is None else path.top(top)
            return (isolating or path.spamaj) if tau is None else path.at(tau)
        case "strict-selective":
            return strict_selective(tally).at(tau)
        case "kemeny":
            return kemeny(tally, Budget(seconds), strict=strict)
        case "bioconsert":
            return bioconsert(tally, strict=strict)
    return SCORING_RULES[method](tally)

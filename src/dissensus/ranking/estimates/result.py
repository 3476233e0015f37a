"""What sparse votes say about the population that the voters stand for."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.ranking.estimates.controls import Controls
from dissensus.ranking.estimates.covariates import SideBias
from dissensus.ranking.estimates.fitting import WeakLinks
from dissensus.ranking.estimates.fragility import Fragility, Search
from dissensus.ranking.estimates.judges import Trust
from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.ratings import Interval
from dissensus.ranking.estimates.shares import Fit
from dissensus.ranking.standings import Standings
from dissensus.results import Result, Summary, Tables, frame

if TYPE_CHECKING:
    import polars as pl

Route = Literal["model", "pairs"]

_MOST_ITEMS_WITH_SHARES = 100
_PER_CATEGORY = ("rating", "rank_low", "rank_high")


class Block(NamedTuple):
    """Near-identical ballots: how many there are, and how many answers they have in common."""

    ballots: int
    answers: int


class Prompts(NamedTuple):
    """How many there are, and the correlation between two votes about one item on one of them."""

    distinct: int
    correlation: float


class Difference(NamedTuple):
    """An item whose strength depends on the category, and where it stands out each way."""

    item: str
    best: str
    worst: str


@dataclass(frozen=True, eq=False)
class ByCategory:
    """What the categories' leaderboards have in common.

    Attributes:
        column: The header of the column that names them.
        spread: The rating points by which an item typically differs from its usual in one.
        differ: The items that differ beyond doubt, all of them together, the clearest first.
        voters: How many are behind each category.
        everybody: How many are behind the whole.
    """

    column: str
    spread: float
    differ: tuple[Difference, ...]
    voters: Mapping[str, float]
    everybody: float


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(Result):
    """Estimates, not guarantees. Arrays follow `standings.items`.

    Attributes:
        route: Whether they come from a model, or from each pair's own votes.
        standings: Rank ranges, the shortlist, pairwise claims and what to ask next.
        shares: At [i, j], the share of the population who prefer i to j. From a model of more
            than 2,000 items it is `None`, and so are the pairwise claims.
        votes: How many scores or comparisons each item has.
        in_pairs: Whether the votes, or those to ask for, are comparisons.
        win_share: Each item's wins against the others, a tie counting half.
        rating: The same on the Elo scale, on which the average item has 1,000.
        mean_score: Where the voters are a benchmark's examples, the mean score on all such.
        fit: How closely the model follows each pair's own votes.
        leniency: By voter, in points of the scale.
        unlinked: How many groups of items were never compared with each other.
        tau: The limit on dissent from its claims.
        one_voter: Whether one voter gave every answer, so that no population is described.
        weak_links: The groups of items that so few votes connect that their order is unsure.
        side_bias: In a log that says which item stood first, how far that side is favoured.
        blocks: Sets of near-identical ballots. The estimates count each as one voter, and the
            ranges and claims also hold if all its ballots count.
        effective_voters: With survey weights, how many equal voters would tell as much.
        items_differ: Whether the model's test rules out that all items are equal. If it does not,
            nothing is claimed, which is no evidence that they are equal.
        testable_pairs: Without a model, how many pairs had enough voters to be ordered.
        prompts: In a log whose comparisons share prompts, how far that is allowed for.
        controls: In a log, the effects of length and other measures, and who moves under them.
        judges: How far each machine judge agrees with people.
        worth: With judges, about how many people's votes alone would give intervals as narrow.
        battles: For each of `standings.asks`, the ids of battles that only a judge has seen.
        by: Each category's own estimate.
        categories: What those have in common, and the items that differ between them.
        search: What it takes to work out `fragility`, which is done when that is first asked for.
    """

    _report = "estimates"

    route: Route
    standings: Standings
    shares: Interval | None
    votes: Reals
    in_pairs: bool
    win_share: Interval | None = None
    rating: Interval | None = None
    mean_score: Interval | None = None
    fit: Fit | None = None
    leniency: Mapping[str, float] | None = None
    unlinked: int = 0
    tau: Fraction | None = None
    one_voter: bool = False
    weak_links: WeakLinks | None = None
    side_bias: SideBias | None = None
    blocks: tuple[Block, ...] = ()
    effective_voters: float | None = None
    items_differ: bool | None = None
    testable_pairs: int | None = None
    prompts: Prompts | None = None
    controls: Controls = field(default_factory=Controls)
    judges: tuple[Trust, ...] = ()
    worth: int | None = None
    battles: tuple[tuple[str, ...], ...] = ()
    by: Mapping[str, "Estimate"] | None = None
    categories: ByCategory | None = None
    search: Search | None = None

    @cached_property
    def fragility(self) -> Fragility | None:
        """In a log, the fewest votes found without which the leader or the top would change."""
        return self.search.run() if self.search else None

    @property
    def overrides_tiers(self) -> bool:
        """Whether a majority of these voters, as their votes were cast, is beside the point."""
        return bool(self.controls.held or self.judges or self.one_voter or self.mean_score)

    def _intervals(self) -> dict[str, Interval | None]:
        mean = {"mean_score": self.mean_score} if self.mean_score else {}
        return {"win_share": self.win_share, "rating": self.rating, **mean}

    def columns(self) -> dict[str, Iterable[object]]:
        """The columns that it adds to a table of the items."""
        columns: dict[str, Iterable[object]] = {**self.standings.columns()}
        for name, interval in self._intervals().items():
            columns |= zip([name, f"{name}_low", f"{name}_high"], interval or (), strict=False)
        columns = {
            title if title.startswith("ask_") else f"estimated_{title}": cells
            for title, cells in columns.items()
        }
        for name, one in (self.by or {}).items():
            own = one.columns()
            columns |= {f"{title} [{name}]": own[f"estimated_{title}"] for title in _PER_CATEGORY}
        return columns

    def pair_columns(self) -> dict[str, NDArray[Any]]:
        """The same for a table of pairs, each as a matrix."""
        if self.standings.claims is None or self.shares is None:
            return {}
        titles = ["estimated_share", "estimated_share_low", "estimated_share_high"]
        shares = dict(zip(titles, self.shares, strict=True))
        return {**shares, "estimated_claim": self.standings.claims.above}

    def _dict(self) -> dict[str, object]:
        return {**self.own_dict(), "by": self.by_dict()}

    def by_dict(self) -> dict[str, object] | None:
        return None if self.by is None else {name: one.own_dict() for name, one in self.by.items()}

    def own_dict(self) -> dict[str, object]:
        standings, fit, order = self.standings, self.fit, self.standings.order
        items = [
            {
                "item": standings.items[at],
                "votes": self.votes[at],
                **{name: each and each.at(at) for name, each in self._intervals().items()},
                **standings.at(at).to_dict(),
            }
            for at in order
        ]
        few, categories = len(order) <= _MOST_ITEMS_WITH_SHARES, self.categories
        return {
            "route": self.route,
            "fit": fit
            and {"fits": fit.fits, "departure": fit.departure, "cycles": map(sorted, fit.cycles)},
            "one_voter": self.one_voter,
            "unlinked": self.unlinked,
            "weak_links": self.weak_links and asdict(self.weak_links),
            "side_bias": self.side_bias and asdict(self.side_bias),
            "blocks": [block._asdict() for block in self.blocks],
            "effective_voters": self.effective_voters,
            "items_differ": self.items_differ,
            "testable_pairs": self.testable_pairs,
            "prompts": self.prompts and self.prompts._asdict(),
            "controls": asdict(self.controls),
            "judges": [self._judge(one) for one in self.judges],
            "worth": self.worth,
            "categories": categories
            and {**vars(categories), "differ": [one._asdict() for one in categories.differ]},
            "fragility": self.fragility and asdict(self.fragility),
            "items": items,
            **standings.overview(),
            "ask_next": [
                asdict(ask) | ({"battles": self.battles[at]} if self.battles else {})
                for at, ask in enumerate(standings.asks)
            ],
            "leniency": self.leniency and dict(sorted(self.leniency.items())),
            "shares": self.shares.at(np.ix_(order, order)) if self.shares and few else None,
        }

    def _judge(self, trust: Trust) -> dict[str, object]:
        items, order = self.standings.items, self.standings.order
        return {
            **vars(trust),
            "side_bias": trust.side_bias and asdict(trust.side_bias),
            "slope": trust.slope._asdict(),
            "flattery": {items[at]: trust.flattery.at(at) for at in order},
        }

    def _tables(self) -> Tables:
        return {"items": self._items, **self.further_tables()}

    def _items(self) -> "pl.DataFrame":
        return frame({"item": self.standings.items, **self.columns()})[self.standings.order]

    def further_tables(self) -> Tables:
        """Those beside the one of the items."""
        return {
            **({"by": self._by} if self.by else {}),
            **({"fragility": self._fragile} if self.in_pairs else {}),
        }

    def _by(self) -> "pl.DataFrame":
        import polars as pl

        tables = (
            one._items().select(
                pl.lit(name).alias("category"), pl.all(), votes=one.votes[one.standings.order]
            )
            for name, one in (self.by or {}).items()
        )
        return pl.concat(tables, how="diagonal_relaxed")

    def _fragile(self) -> "pl.DataFrame":
        found = self.fragility or Fragility(1)
        return frame({"row": np.array(found.rows, int), "votes": np.array(found.counts, int)})

    def _summary(self) -> Summary:
        return self.standings._summary()

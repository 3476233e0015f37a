"""The result of `compare`: every method side by side."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any

from dissensus.data.preferences import Preferences
from dissensus.ranking.robustness import SHARE, Robustness
from dissensus.ranking.tiers import Ranking
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted, percent

RULES = ("borda", "copeland", "mc4", "kemeny", "bioconsert")
METRICS = (
    "disagreement",
    "median_disagreement",
    "abstention",
    "tiers",
    "top_items",
    "dissent",
    "tau",
)
TITLES = {
    "spa0": "SPA0",
    "spamin": "SPAmin",
    "spamaj": "SPAmaj",
    "borda": "Borda",
    "copeland": "Copeland",
    "mc4": "MC4",
    "kemeny": "Kemeny",
    "bioconsert": "BioConsert",
}


@dataclass(frozen=True, slots=True)
class MethodFigures:
    """One method's ranking and its metrics. A rate over pairs is `None` for a single item."""

    ranking: Ranking
    disagreement: float | None  # the share of voter-pairs ordered against a strict preference
    median_disagreement: float | None  # the same share for the median voter
    abstention: float | None  # the share of pairs left open
    tiers: int
    top_items: int
    dissent: float  # the largest share of voters that any one comparison overrules
    tau: Fraction | None  # the limit on that share, which only selective rankings have
    drop: Robustness  # the median over the repeats
    flip: Robustness  # the worst of the repeats

    @property
    def flat(self) -> dict[str, Any]:
        """Every figure under one name, as in a row of a table."""
        ways = {"drop": asdict(self.drop), "flip": asdict(self.flip)}
        robustness = {f"{way}_{name}": rate for way in ways for name, rate in ways[way].items()}
        return {metric: getattr(self, metric) for metric in METRICS} | robustness


@dataclass(frozen=True, slots=True)
class Place:
    """Whom each standard rule puts in one place. A tier of k items fills k places."""

    place: int  # from 1
    holders: Mapping[str, frozenset[str]]

    @property
    def depends_on_rule(self) -> bool:
        return len(set(self.holders.values())) > 1


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The three landmark selective rankings and the five standard rules, side by side.

    Its tables are "methods" and "tiers".

    Attributes:
        preferences: The votes.
        methods: Each one's ranking and metrics, from "spa0" to "bioconsert".
        places: Whom each standard rule puts in the first ten places.
        repeats: How many times answers were dropped, and again flipped.
        seed: The seed of those draws.
        proved: Of the repeats of "drop" and of "flip", how many have a Kemeny proof.
    """

    _report = "compare"

    preferences: Preferences = field(compare=False)
    methods: Mapping[str, MethodFigures]
    places: tuple[Place, ...]
    repeats: int
    seed: int
    proved: Mapping[str, int]

    def _dict(self) -> dict[str, object]:
        methods = {
            name: {
                **{metric: getattr(method, metric) for metric in METRICS},
                "drop": asdict(method.drop),
                "flip": asdict(method.flip),
                "ranking": [sorted(tier) for tier in method.ranking.tiers],
                **method.ranking.evidence(),
            }
            for name, method in self.methods.items()
        }
        places = [
            {
                "place": place.place,
                "depends_on_rule": place.depends_on_rule,
                "holders": {rule: sorted(names) for rule, names in place.holders.items()},
            }
            for place in self.places
        ]
        return {
            **self.preferences.overview,
            "methods": methods,
            "places": places,
            "perturbed_share": SHARE,
            "repeats": self.repeats,
            "seed": self.seed,
            "kemeny_proved": self.proved,
        }

    def _tables(self) -> Tables:
        rows = [{"method": name, **method.flat} for name, method in self.methods.items()]
        tiers = {name: method.ranking.tier_of + 1 for name, method in self.methods.items()}
        items = self.methods["kemeny"].ranking.tally.items
        return {
            "methods": lambda: frame({title: [row[title] for row in rows] for title in rows[0]}),
            "tiers": lambda: frame({"item": items, **tiers}).sort("kemeny", "item"),
        }

    def _summary(self) -> Summary:
        rows = (
            [
                TITLES[name],
                method.tiers,
                method.top_items,
                *(percent(rate, 1) for rate in (method.disagreement, method.abstention)),
                *(percent(after.inversions, 1) for after in (method.drop, method.flip)),
            ]
            for name, method in self.methods.items()
        )
        header = ["Method", "Tiers", "Top", "Disagreement", "Abstention"]
        title = f"Every method on {counted(len(self.preferences.items), 'item')}"
        return Summary(title, [*header, "Inverted by drops", "By flips"], rows)

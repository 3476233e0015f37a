"""Who prefers what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.data.about import About
from dissensus.data.answers import Answers, Comparisons, Floats, PairCounts, ScoreGrid, SparseScores
from dissensus.data.arrays import frozen
from dissensus.data.battles import Battles, Categories
from dissensus.data.criteria import Criteria
from dissensus.data.limits import check_items
from dissensus.data.matrices import Matrix, label_scores, matrix_of, score_matrix
from dissensus.data.names import Numbered, as_text, distinct_names
from dissensus.data.pair_rows import comparisons_from_rows
from dissensus.data.weights import in_voters, whole_weights
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.interpretation import Interpretation
from dissensus.public import check
from dissensus.results import Displayed, Summary
from dissensus.wording import counted, number, percent

Kind = Literal["ranks", "ratings", "labels", "pairs"]
Ballot = Literal["ranking", "ratings", "top", "approval", "points", "assigned", "pairs"]
Weighting = Literal["counts", "survey"]
Names = Iterable[object] | None

_MEANINGS: dict[Kind, str] = {
    "ranks": "ranks (1 = best)",
    "ratings": "ratings (higher = better)",
    "labels": "labels (higher = better)",
    "pairs": "pairwise comparisons",
}
_BALLOTS: dict[Kind, Ballot] = {"ranks": "ranking", "pairs": "pairs"}


@dataclass(frozen=True, eq=False, repr=False)
class Preferences(Displayed):
    """Voters' answers about items, with ties, blanks and ballot weights.

    Build one with `read_preferences` or a `from_` constructor. The constructors for ranks,
    ratings and labels take voters × items: an array, nested lists, or a pandas or Polars frame
    whose columns are the items. NaN or `None` is a blank, and equal values are a tie.

    >>> Preferences.from_ranks([[1, 2, 3], [1, 1, None]], items="abc", weights=[4, 1])
    3 items, 5 voters, read as ranks (1 = best)

    Attributes:
        ballot: What voters were asked for: a "ranking" or "ratings" of all the items, their
            "top" few, "approval" of some, "points" to share out, a review of the items
            "assigned" to them, or a choice between "pairs".
        weighting: Whether the weights are "counts" of voters or "survey" weights, which change
            a voter's say and not the amount of evidence. `None` without weights.
        rows: In a pairwise log, the data row of each comparison, from 1.
        sided: Whether each comparison's first item is the one that stood first or on the left.
            It is not in a log of winners and losers.
        slots: Whether the voters are only the numbered places of each item's reviews, so that
            one "voter" is many people and has no harshness of their own.
        notes: What was left out or repaired on the way in.
        interpretation: What each column of the file was taken for, and why.
        about: The items' titles, costs and groups, where they are known.
        criteria: Where each answer is a weighted mean of several, those scores.
        lower_is_better: Whether ratings were given so, and are therefore held negated.
        battles: In a pairwise log, its prompts, lengths and machine judges.
        categories: Those that each get a leaderboard.
        examples: Whether the voters are the examples of a benchmark, and so no people.
        withdrawn: The items that were left out as withdrawn or ineligible.
        recused: Each reviewer and item for which the votes declare a conflict of interest.
    """

    items: tuple[str, ...]
    voters: Sequence[str]  # one name per ballot
    held: Answers | PairCounts
    weights: NDArray[np.int64]  # per ballot, in whole `unit`s
    unit: Fraction
    kind: Kind
    meaning: str  # how the values were understood
    notes: tuple[str, ...] = ()
    last_place: float | None = None  # the score that blanks were given, if they go last
    ballot: Ballot = "ranking"
    weighting: Weighting | None = None
    rows: NDArray[np.int64] | None = None
    sided: bool = False
    slots: bool = False
    interpretation: Interpretation | None = None
    about: About | None = None
    criteria: Criteria | None = None
    lower_is_better: bool = False
    battles: Battles | None = None
    categories: Categories | None = None
    examples: bool = False
    withdrawn: frozenset[str] = frozenset()
    recused: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def of(
        cls,
        answers: Answers,
        kind: Kind,
        *,
        items: Sequence[str],
        voters: Sequence[str],
        weights: ArrayLike | None = None,
        meaning: str | None = None,
        notes: Iterable[str] = (),
        weighting: Weighting | None = None,
    ) -> Self:
        """Assemble answers whose positions refer to `items` and `voters`, as readers do.

        Without a `weighting`, whole weights are counts and others are survey weights.
        """
        check_items(len(items))
        if not items or not voters:
            raise InputError("there are no votes", "Give at least one voter and one item")
        units, unit = whole_weights(weights, len(voters))
        meaning = meaning or _MEANINGS[kind]
        return cls(
            *(tuple(items), voters, answers, frozen(units), unit, kind, meaning, tuple(notes)),
            ballot=_BALLOTS.get(kind, "ratings"),
            weighting=None if weights is None else weighting or ("survey", "counts")[unit == 1],
        )

    @classmethod
    def from_ranks(
        cls,
        ranks: Any,
        items: Names = None,
        *,
        voters: Names = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        """Each cell is the place that a voter gave an item: lower is better."""
        matrix = matrix_of(ranks)
        scores = score_matrix(matrix.cells)
        return cls._from_grid(np.negative(scores, scores), "ranks", matrix, items, voters, weights)

    @classmethod
    def from_ratings(
        cls,
        ratings: Any,
        items: Names = None,
        *,
        voters: Names = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        """Each cell is a score: higher is better. Only the order within a voter counts."""
        matrix = matrix_of(ratings)
        return cls._from_grid(score_matrix(matrix.cells), "ratings", matrix, items, voters, weights)

    @classmethod
    def from_labels(
        cls,
        labels: Any,
        items: Names = None,
        *,
        best_first: Sequence[object] | None = None,
        voters: Names = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        """Each cell is one of a few ordered labels.

        Words need `best_first`. Numbers, booleans and ordered categoricals have an order of
        their own, in which higher is better.
        """
        matrix = matrix_of(labels)
        check("best_first", best_first, Iterable[object] | None)
        order = best_first if best_first is not None else (matrix.categories or [])[::-1]
        if len(order):
            made = cls._from_grid(
                label_scores(matrix.cells, order), "labels", matrix, items, voters, weights
            )
            return replace(made, meaning=f"labels ({' > '.join(map(str, order))})")
        try:
            scores = score_matrix(matrix.cells)
        except InputError as error:
            remedy = "Give best_first=[...], with every label"
            raise InputError("The labels have no order of their own", remedy) from error
        return cls._from_grid(scores, "labels", matrix, items, voters, weights)

    @classmethod
    def from_pairs(
        cls, pairs: Any, items: Names = None, *, weights: ArrayLike | None = None
    ) -> Self:
        """Rows of (voter, first, second, outcome): 1 prefers the first, -1 the second, 0 neither.

        Rows of (voter, winner, loser) work too, and of (winner, loser), where each row is a
        voter. `weights` has one entry per row, the same for all the rows of one voter. `items`
        may add items that nobody compared. Unless the second never wins, the first is taken to
        be the item that voters saw first, and estimates allow for a favoured side.
        """
        check("items", items, Names)
        answers, names, voters, per_voter = comparisons_from_rows(pairs, items, weights)
        made = cls.of(answers, "pairs", items=names, voters=voters, weights=per_voter)
        return replace(made, sided=bool((answers.outcome < 0).any()))

    @classmethod
    def _from_grid(
        cls,
        scores: Floats,
        kind: Kind,
        matrix: Matrix,
        items: Names,
        voters: Names,
        weights: Any,
    ) -> Self:
        def names(given: Names, own: Names, count: int, noun: str) -> Sequence[str]:
            if given is None:
                return Numbered(count) if own is None else distinct_names(own, count, noun)
            check(f"{noun}s", given, Names)
            _check_order(chosen := distinct_names(given, count, noun), own, f"{noun} names")
            return chosen

        if hasattr(weights, "keys"):  # a pandas Series
            _check_order([as_text(label) for label in weights.keys()], matrix.rows, "weights")  # noqa: SIM118

        return cls.of(
            ScoreGrid(scores),
            kind,
            items=names(items, matrix.columns, scores.shape[1], "item"),
            voters=names(voters, matrix.rows, scores.shape[0], "voter"),
            weights=weights,
        )

    def unranked_last(self) -> Self:
        """The same ballots, with every blank tied below all that its voter did answer."""
        answers = self.answers
        if isinstance(answers, Comparisons):
            remedy = ("Leave out ", Option("unranked"))
            raise InputError("pairwise comparisons have no last place to put blanks in", remedy)
        given = answers.score if isinstance(answers, SparseScores) else answers.scores
        lowest = float(np.fmin.reduce(given, axis=None, initial=0))
        last = lowest - max(1, abs(lowest) // 2**20)
        if isinstance(answers, SparseScores):
            filled = answers.grid(len(self.voters), len(self.items), last)
        else:
            filled = ScoreGrid(np.fmax(given, last))
        meaning = f"{self.meaning}, unranked last"
        ballot = "top" if self.ballot in ("ranking", "assigned") else self.ballot
        return replace(self, held=filled, last_place=last, meaning=meaning, ballot=ballot)

    @property
    def evidence(self) -> tuple[str, ...]:
        """Why a file was read the way that it was."""
        return self.interpretation.evidence if self.interpretation else ()

    @property
    def blanks(self) -> Literal["last", "missing"]:
        """What it means that a voter left an item out: below the rest, or no answer."""
        return "missing" if self.last_place is None else "last"

    @property
    def has_ballots(self) -> bool:
        return not isinstance(self.held, PairCounts)

    @property
    def answers(self) -> Answers:
        if isinstance(self.held, PairCounts):
            cause = "this needs each voter's ballot, and a folder of shards leaves only counts"
            raise InputError(cause, "Join the files into one")
        return self.held

    @property
    def voter_count(self) -> int | float:
        """How many voters there are, each ballot counting for its weight."""
        return in_voters(self.weights.sum(), self.unit)

    @cached_property
    def is_weighted(self) -> bool:
        """Whether a sum of weights is no number of voters."""
        return self.weighting == "survey" and bool(self.unit != 1 or self.weights.max() > 1)

    @property
    def _everybody(self) -> str:
        noun = "example" if self.examples else "voter"
        if self.is_weighted:
            return counted(np.count_nonzero(self.weights), f"weighted {noun}")
        return counted(self.voter_count, noun)

    def amount(self, weight: float) -> str:
        """The weight of some ballots, as a number of voters or else as a share of the whole."""
        return percent(weight / self.voter_count, 1) if self.is_weighted else number(weight)

    def of_voters(self, weight: float) -> str:
        """The same beside the whole.

        >>> Preferences.from_ranks([[1, 2], [2, 1]], weights=[3, 1]).of_voters(1)
        '1 of 4 voters'
        >>> Preferences.from_ranks([[1, 2], [2, 1]], weights=[1.5, 0.5]).of_voters(0.5)
        '25.0% of the weight'
        """
        return f"{self.amount(weight)} of {'the weight' if self.is_weighted else self._everybody}"

    @property
    def reading(self) -> str:
        """One line that says how the input was understood."""
        return f"{counted(len(self.items), 'item')}, {self._everybody}, read as {self.meaning}"

    @property
    def overview(self) -> dict[str, object]:
        """The keys with which every result about these preferences begins."""
        sizes = {"items": len(self.items), "voters": self.voter_count}
        return {**sizes, "read_as": self.meaning, "notes": self.notes}

    def _summary(self) -> Summary:
        return Summary(self.reading, ["Note"], [[note] for note in self.notes])


def _check_order(given: Sequence[str | None], own: Names, what: str) -> None:
    """They apply by position, which nobody means who lists the frame's own names another way."""
    if own is not None and set(given) == set(own := list(own)) and list(given) != own:
        raise InputError(f"The {what} are in another order than the frame", "Put both in one order")

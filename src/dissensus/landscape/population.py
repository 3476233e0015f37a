"""The participants against a population: who is missing, and what reweighting changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen
from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping, locate
from dissensus.inference.propagation.effects import indicators
from dissensus.landscape.approval import Approval, Rates, in_population
from dissensus.landscape.counts import everyone
from dissensus.landscape.disclosure import FEWEST_ISOLATED
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.findings import Findings, decide
from dissensus.landscape.raking import Raked, placed_in
from dissensus.results import FrozenDict, Tables, frame, frame_of_rows

if TYPE_CHECKING:
    from dissensus.landscape.result import Landscape

Side = Literal["agree", "disagree"] | None
Presence = Literal[
    "nobody", "almost nobody", "under-represented", "in proportion", "over-represented"
]

_OUT_OF_PROPORTION = 1.25  # as a ratio of odds
_NOTABLE = 0.001  # a smaller share that nobody stands for is rounding
_ERROR_OF_A_CORRECTION = 0.1  # as a standard deviation, for each point that weighting moves
_DOMINANT, _VISIBLE = 0.75, 0.01


@dataclass(frozen=True)
class Representation:
    """One group of the population.

    Attributes:
        attribute: With `group`, its name.
        participants: How many of its members took part.
        share: Of the participants who gave this attribute.
        population_share: Of the population.
        unrepresented: The part of `population_share` that nobody stands for, after weighting.
        verdict: "almost nobody" where its members are too few to be weighted up to its share.
    """

    attribute: str
    group: str
    participants: int
    share: float
    population_share: float
    unrepresented: float
    verdict: Presence


@dataclass(frozen=True)
class Reweighted:
    """A statement on which the population's verdict, or its majority, is not the participants'.

    Attributes:
        statement: Its id.
        participants: With `population`, the verdict for each.
        participants_majority: With `population_majority`, the side that surely has one.
        because: "weighting" if the participants' approval lies outside the population's interval,
            and otherwise "uncertainty", since that interval is wider.
    """

    statement: str
    participants: str | None
    population: str | None
    participants_majority: Side
    population_majority: Side
    because: Literal["weighting", "uncertainty"]

    @property
    def moves_majority(self) -> bool:
        """Whether weighting gives it a clear majority, or takes one away."""
        differs = self.participants_majority != self.population_majority
        return differs and self.because == "weighting"


@dataclass(frozen=True, eq=False)
class Population:
    """What can be said of a population from the participants. Arrays follow the consultation's.

    Attributes:
        groups: How well each of its groups is represented.
        weights: Each participant's, with a mean of 1.
        effective_size: How many people picked at random would say as much (Kish, 1965).
        unrepresented: The share that nobody stands for; at most, if several attributes add to it.
        estimate: Each statement's approval in the rest of the population.
        low: With `high`, a 95% interval for the whole of it. That allows for sampling, and for
            anything that the unrepresented might think.
        known: The statements with votes enough for these figures to be more than a guess.
        findings: The verdicts that hold for the population.
        changed: The statements on which those differ from the participants'.
        opinion_groups: Each opinion group's weighted share of those who are in one.
        shareable: Whether these figures, beside the plain ones, give nobody's votes away.
    """

    groups: tuple[Representation, ...]
    weights: Rates
    effective_size: float
    unrepresented: float
    estimate: Rates
    low: Rates
    high: Rates
    known: NDArray[np.bool_]
    findings: Findings
    changed: tuple[Reweighted, ...]
    opinion_groups: Mapping[str, float]
    shareable: bool

    def overview(self) -> dict[str, object]:
        """Its part of the result's dict."""
        return {
            "effective_size": self.effective_size,
            "unrepresented": self.unrepresented,
            "largest_weight": round(float(self.weights.max()), 2),
            "groups": [vars(group) for group in self.groups],
            "opinion_groups": self.opinion_groups,
            "common_ground": {"agree": self.findings.agree, "disagree": self.findings.disagree},
            "divisive": self.findings.divisive,
            "changed": [vars(change) for change in self.changed],
        }

    def tables(self, participants: Sequence[str]) -> Tables:
        """Its part of the result's tables."""
        rows = [vars(group) for group in self.groups]
        return {
            "population": lambda: frame_of_rows([*rows[0]], ([*row.values()] for row in rows)),
            "weights": lambda: frame(
                {"participant": participants, "weight": self.weights.round(6)}
            ),
        }


def reweighted(
    plain: "Landscape", raked: Raked, estimator: Estimator, bloc_lead: Rates | None
) -> Population:
    """`raked` follows the estimator's participants."""
    seen, consultation = estimator.consultation, plain.consultation
    ids, people = consultation.statements, locate(consultation.participants, seen.participants)
    order, opinion = locate(ids, seen.statements), plain.groups.taking(people.argsort()).grouping
    if estimator.made_from_votes:
        estimator = replace(estimator, made_from_votes=[opinion])
    whole, *parts = (
        {name: approval.taking(order) for name, approval in part.items()}
        for part in estimator.approval(
            [everyone(seen), opinion] if opinion.names else [everyone(seen)], raked.weights
        )
    )
    represented = _with_doubt(next(iter(whole.values())), plain.approval)
    unrepresented = min(round(sum(float(each.sum()) for each in raked.unrepresented), 4), 1)
    overall = _with_unknown(represented, unrepresented)
    findings = decide(ids, overall, parts[0] if parts else {}, bloc_lead)
    known = overall.heard & (2 * overall.not_asked < overall.size)
    known[locate(findings.too_few_votes, ids)] = False
    says = np.bincount(opinion.group - NONE, raked.weights, len(opinion.names) + 1)[1:]
    shares = (says / max(says.sum(), 1e-9)).round(4).tolist()
    return Population(
        groups=tuple(_representation(seen, raked)),
        weights=frozen(raked.weights[people]),
        effective_size=overall.effective_size,
        unrepresented=unrepresented,
        estimate=represented.estimate,
        low=frozen(np.minimum(overall.low, represented.low)),
        high=frozen(np.maximum(overall.high, represented.high)),
        known=frozen(known),
        findings=findings,
        changed=tuple(_changed(plain, represented, overall, findings)),
        opinion_groups=FrozenDict(zip(opinion.names, shares, strict=True)),
        shareable=not _sets_few_apart(plain, raked.weights[people]),
    )


def _sets_few_apart(plain: "Landscape", weights: Rates) -> bool:
    """Whether a weighted figure, less a mix of those that are shown, rests on a few people.

    What no such mix accounts for is the residual of the weights on the shown groups. It exposes a
    few if they hold most of its sum of squares, and can move a figure by more than its rounding.
    """
    consultation = plain.consultation
    shown = [everyone(consultation), plain.groups.grouping]
    for attribute, division in plain.divisions.items():
        grouping = consultation.attributes[attribute]
        shown.append(grouping.only(np.isin(grouping.names, division.shown)))
    if plain.changes:
        newcomers = np.isin(consultation.participants, plain.changes.newcomers)
        shown.append(Grouping(("earlier", "newcomers"), newcomers.astype("i")))
    groups = np.hstack([*map(indicators, shown)]).astype(float)
    groups *= 1 if consultation.weights is None else consultation.weights[:, None]
    left = np.abs(weights - groups @ np.linalg.lstsq(groups.T @ groups, groups.T @ weights)[0])
    few = np.sort(left)[1 - FEWEST_ISOLATED :]
    return bool(few @ few > _DOMINANT * (left @ left) and few.sum() > _VISIBLE * weights.sum())


def _with_doubt(weighted: Approval, plain: Approval) -> Approval:
    """A correction rests on margins and a model, so part of its error outlasts any sample size."""
    belief = weighted.belief
    doubt = (_ERROR_OF_A_CORRECTION * (belief.mean - plain.belief.mean)) ** 2
    size = belief.alpha + belief.beta - 1  # without Jeffreys's prior
    return replace(weighted, belief=in_population(belief.mean, doubt, size))


def _with_unknown(approval: Approval, share: float) -> Approval:
    """As if that share of the population had taken part, and had been asked nothing."""
    say = approval.say
    unknown = say.total * share / max(1 - share, 1e-9)
    return replace(approval, say=say._replace(not_asked=say.not_asked + unknown))


def _representation(consultation: Consultation, raked: Raked) -> Iterator[Representation]:
    for margin, unrepresented in zip(raked.margins, raked.unrepresented, strict=True):
        sizes = Grouping(margin.groups, placed_in(margin, consultation)).sizes
        for at, group in enumerate(margin.groups):
            size, wanted, left = int(sizes[at]), float(margin.shares[at]), float(unrepresented[at])
            share = size / int(sizes.sum())
            verdict: Presence = "in proportion"
            if not size:
                verdict = "nobody"
            elif left >= max(_NOTABLE, wanted / 4):
                verdict = "almost nobody"
            elif wanted * (1 - share) > _OUT_OF_PROPORTION * share * (1 - wanted):
                verdict = "under-represented"
            elif share * (1 - wanted) > _OUT_OF_PROPORTION * wanted * (1 - share):
                verdict = "over-represented"
            shares = round(share, 4), round(wanted, 4), left
            yield Representation(margin.attribute, group, size, *shares, verdict)


def _changed(
    plain: "Landscape", represented: Approval, overall: Approval, findings: Findings
) -> Iterator[Reweighted]:
    """Those that moved furthest come first."""
    were, are, own = plain.findings.verdicts(), findings.verdicts(), plain.approval
    moved = (own.estimate < represented.low) | (own.estimate > represented.high)
    for at in np.lexsort((-np.abs(own.estimate - represented.estimate), ~moved)).tolist():
        id_, sides = plain.consultation.statements[at], (_side(own, at), _side(overall, at))
        was, now = were.get(id_), are.get(id_)
        change = Reweighted(id_, was, now, *sides, "weighting" if moved[at] else "uncertainty")
        if was != now or (change.moves_majority and was != "too few votes"):
            yield change


def _side(approval: Approval, at: int) -> Side:
    return "agree" if approval.low[at] > 0.5 else "disagree" if approval.high[at] < 0.5 else None

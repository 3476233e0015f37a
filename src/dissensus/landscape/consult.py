"""From votes to a facilitator's findings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Grouping
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.bayes import bayes
from dissensus.inference.encoders import Encoder
from dissensus.inference.posterior import Posterior
from dissensus.landscape.approval import estimate_approval
from dissensus.landscape.counts import agreeing_with_everything, count_votes, everyone
from dissensus.landscape.findings import decide, differences
from dissensus.landscape.groups import (
    MIN_GROUP_SIZE,
    MOST_GROUPS,
    OpinionGroups,
    find_groups,
    polis_groups,
)
from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.landscape.standings import rank_statements
from dissensus.public import Seed, Tabular, public
from dissensus.ranking.standings import CONFIDENCE, check_confidence, check_top
from dissensus.readers.given import as_consultation
from dissensus.results import FrozenDict

MOST_FIGURES = 1_000_000
_MANY_VOTES = 100_000


@public
def consult(
    consultation: Tabular,
    *,
    top: int | None = None,
    confidence: float = CONFIDENCE,
    groups: int | Literal["polis"] | None = None,
    min_group_size: int = MIN_GROUP_SIZE,
    without_yea_sayers: bool = False,
    encoder: str | Encoder | None = None,
    device: str | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> Landscape:
    """Estimate what is supported, by whom, and where the opinion groups meet.

    Args:
        consultation: An export, a table of votes, a frame or a `Consultation`.
        top: The size of a shortlist of the most approved statements.
        confidence: That of the rank ranges, the shortlist's verdicts and the pairwise claims.
        groups: A number of opinion groups, or "polis" for its own. Without it, the votes decide
            whether there are any, and how many.
        min_group_size: The fewest members that make an opinion group.
        without_yea_sayers: Whether to leave out those who agreed with everything.
        encoder: A sentence-transformers model that reads the statements' texts.
        device: Where that model runs, such as "cpu" or "cuda:0".
        seed: The same votes and seed give the same result.
        reading: Any options of `read_consultation`.
    """
    consultation = as_consultation(consultation, reading)
    _check(consultation, groups, min_group_size)
    check_top(top, len(consultation.statements), "statement")
    check_confidence(confidence, highest=0.99)
    yea_saying = agreeing_with_everything(consultation)
    yea_sayers = tuple(compress(consultation.participants, yea_saying))
    if without_yea_sayers and yea_sayers:
        consultation = _without(consultation, yea_saying, "yea-sayer")
    attributes = dict(consultation.attributes)
    with threadpool_limits(1, "blas"):
        if groups == "polis":
            opinion = polis_groups(consultation)
        else:
            opinion = find_groups(consultation, count=groups, min_size=min_group_size, seed=seed)
    if opinion.names:
        attributes = {OPINION_GROUP: opinion.grouping, **attributes}

    rng = np.random.default_rng(seed)
    posterior = _fit(partial(bayes, encoder=encoder, device=device), consultation, opinion, rng)
    groupings = [everyone(consultation), *attributes.values(), *opinion.alternatives]
    whole, *parts = estimate_approval(consultation, posterior, groupings, rng=rng)
    (overall,) = whole.values()
    by = dict(zip(attributes, map(FrozenDict, parts), strict=False))
    by_group = by.get(OPINION_GROUP, FrozenDict({}))
    apart = differences(by_group)
    alternatives = {
        len(other): decide(consultation.statements, overall, other, differences(other))
        for other in parts[len(attributes) :]
    }
    findings = decide(
        consultation.statements, overall, by_group, apart, _lead(consultation, opinion.bloc)
    )
    return Landscape(
        consultation,
        overall,
        FrozenDict(by),
        opinion,
        FrozenDict(apart),
        findings,
        rank_statements(
            consultation.statements, overall, by_group, findings, top=top, confidence=confidence
        ),
        FrozenDict(alternatives),
        yea_sayers,
        posterior.converged or overall.is_complete,
    )


def _fit(
    model: Callable[..., Posterior],
    consultation: Consultation,
    opinion: OpinionGroups,
    rng: np.random.Generator,
) -> Posterior:
    """The posterior, with effects of their own for the opinion groups."""
    # More draws steady the ends of intervals, and are worth taking while they are cheap.
    draws = 200 if len(consultation.votes) < _MANY_VOTES else 100
    if opinion.origin == "polis":
        # These groups may rest on votes that the export lacks, so they are evidence like any other.
        attributes = {**consultation.attributes, OPINION_GROUP: opinion.grouping}
        consultation = replace(consultation, attributes=attributes)
    posterior = model(consultation, rng=rng, draws=draws)
    if opinion.names and opinion.origin != "polis":
        return posterior.with_groups(opinion.grouping, rng=rng)
    return posterior


def _lead(consultation: Consultation, bloc: Grouping | None) -> NDArray[np.intp] | None:
    if bloc is None:
        return None
    counts = count_votes(consultation, bloc)
    return np.asarray(counts[AGREE][0] - counts[DISAGREE][0])


def _check(consultation: Consultation, groups: object, min_group_size: int) -> None:
    if groups not in (None, "polis", *range(2, MOST_GROUPS + 1)):
        remedy = f"Give a number from 2 to {MOST_GROUPS}, or 'polis'"
        raise InputError(f"The groups cannot be {groups!r}", remedy)
    if consultation.weights is not None:
        raise InputError("Weights cannot be used", ("Give ", Option("ignore"), " their column"))
    if min_group_size < 2:
        raise InputError("A group needs at least two members", ("Raise ", Option("min_group_size")))
    if OPINION_GROUP in consultation.attributes:
        raise InputError(f"The attribute name {OPINION_GROUP!r} is taken", "Rename that column")
    figures = len(consultation.statements) * sum(
        len(g.names) for g in consultation.attributes.values()
    )
    if figures > MOST_FIGURES:
        cause = f"The attributes' groups times the statements make {figures:,} figures"
        raise InputError(f"{cause}; the limit is {MOST_FIGURES:,}", "Use fewer attributes")
    if not len(consultation.votes.without_passes()):
        raise InputError("There are no votes but passes, so there is no approval to estimate")


def _without(consultation: Consultation, leaving: NDArray[np.bool_], noun: str) -> Consultation:
    """The consultation as if some participants had not taken part."""
    staying, position = ~leaving, np.cumsum(~leaving, dtype=np.int32) - 1
    votes = consultation.votes[staying[consultation.votes.participant]]
    pairwise = consultation.pairwise[staying[consultation.pairwise.participant]]
    source, theirs = consultation.source, consultation.polis_groups

    def shortened(grouping: Grouping) -> Grouping:
        names = [*grouping.names, None]
        return Grouping.from_labels([names[group] for group in grouping.group[staying]])

    return replace(
        consultation,
        participants=tuple(compress(consultation.participants, staying)),
        votes=replace(votes, participant=position[votes.participant]),
        pairwise=replace(pairwise, participant=position[pairwise.participant]),
        attributes={name: shortened(old) for name, old in consultation.attributes.items()},
        polis_groups=theirs and shortened(theirs),
        source=source.counting(int(leaving.sum()), noun, "left out"),
    )
